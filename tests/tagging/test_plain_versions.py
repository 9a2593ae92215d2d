"""Each fast path against the same thing said a word at a time."""

import zlib
from functools import cache, partial
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import presto
from presto.document import Document
from presto.files import BUNDLED
from presto.lexicon import lookup, numerals
from presto.tagging import choice, evidence, features, network
from presto.tagging.analysing import RowCache
from presto.tagging.draft import Draft, Proposals
from presto.tagging.scoring import NetworkScorer
from presto.tagging.types import KnownTypes

ODD_FORMS = ["QVAND", "1598", "xiij.", "-t-il", "λόγος", "zorbifloient", "lhomme", "tresbelle", "§", "a" * 70, "Paris"]


@pytest.fixture(scope="module")
def text(pipeline):
    return Document.concat([pipeline.read(path) for path in sorted((BUNDLED / "examples").glob("*.xml"))])


@pytest.fixture(scope="module")
def batch(pipeline, text):
    """Forms, folded forms and candidates."""
    (found,) = pipeline.analyser.batches(list(dict.fromkeys([*text.forms.values, *ODD_FORMS])))
    return found


def candidates(found, word):
    rows = range(found.starts[word], found.starts[word + 1])
    return [SimpleNamespace(entry=int(found.entry[at]), cost=found.cost[at], score=found.score[at]) for at in rows]


def plain_candidates(analyser, form, entries_of, prefixes):
    """Tries every rule at every letter."""
    (word,), lexicon = analyser.fold([form]), analyser.lexicon
    padded, cheapest = f"{chr(10) * 20}{word}{chr(10) * 20}", {}

    @cache
    def rewrites_at(at):
        def fits(start, places):
            return all(padded[20 + start + step] in letters for step, letters in enumerate(places))

        return [
            (each, round(each.rule.cost * 1024) / 1024)
            for each in analyser.engine.rewrites[1:]
            if word.startswith(each.source, at)
            and any(
                fits(at - len(left), left) and fits(at + len(each.source), right) for left, right in each.rule.contexts
            )
        ]

    def walk(at, modern, cost, rules):
        if modern not in prefixes or cost > budget or len(rules) > 5:
            return
        for entry in entries_of.get(modern, ()) if at == len(word) else ():
            pos, morph = lexicon.inflections[lexicon.inflection[entry]]
            is_common = lexicon.weight[entry] >= lookup.SMALL_NAME_WEIGHT
            name_budget = np.clip(lexicon.weight[entry] + 1, *lookup.NAME_BUDGET)
            may_be_name = (form[0].isupper() or is_common) and cost <= name_budget
            if all(rule.admits(pos, morph) for rule in rules) and (pos != "NOMpro" or may_be_name):
                cheapest[entry] = min(cost, cheapest.get(entry, cost))
        if at < len(word):
            walk(at + 1, modern + word[at], cost, rules)
        for rewrite, price in rewrites_at(at):
            walk(at + len(rewrite.source), modern + rewrite.target, cost + price, (*rules, rewrite.rule))

    budget = lookup.BUDGET
    if word in entries_of and lexicon.lemma_and_tag(commonest := entries_of[word][0])[1] != "NOMpro":
        budget = min(max(lookup.USUAL_BUDGET - lexicon.weight[commonest] / 2, np.float32(lookup.LEAST_BUDGET)), budget)
    if not numerals.roman([form], [word])[0]:
        walk(0, "", 0, ())
    scores = {entry: lexicon.weight[entry] - lookup.COST_WEIGHT * cost for entry, cost in cheapest.items()}
    for entry in scores:
        if lexicon.lemma_and_tag(entry)[1] == "NOMpro" and not form[0].isupper():
            scores[entry] -= lookup.SMALL_NAME_LOSS[False]
    best = max(scores.values(), default=0)
    return {entry: score for entry, score in scores.items() if score >= best - lookup.BEAM or not cheapest[entry]}


def test_candidates(pipeline, batch):
    (forms, _, found), lexicon, entries_of = batch, pipeline.analyser.lexicon, {}
    for entry, form in enumerate(lexicon.trie.words(lexicon.nodes)):
        entries_of.setdefault(form, []).append(entry)
    prefixes = {form[:end] for form in entries_of for end in range(len(form) + 1)}
    for word, form in enumerate(forms):
        expected, fast = plain_candidates(pipeline.analyser, form, entries_of, prefixes), candidates(found, word)
        # The fast path compares costs and scores in steps.
        assert {each.entry: each.score for each in fast} == pytest.approx(expected, abs=1.5 / lookup.COST_STEPS), form
        assert (np.diff([each.score for each in fast]) < 1 / lookup.SCORE_STEPS).all()


def plain_features(describer, form, folded, found):
    lexicon, (categories, names, _), base = describer.analyser.lexicon, describer.inventory, int(features.BASE)

    def polynomial(letters):
        return sum(
            ord("0" if each in "0123456789" else each) * base ** (at % 64 + 1) for at, each in enumerate(letters)
        )

    shape = features.shape(form, folded, numerals.roman([form], [folded])[0])
    keys = dict.fromkeys(features.SLOTS, 0) | {"form": polynomial("\n" + folded), "shape": shape}
    keys["prefix"] = polynomial(folded.ljust(3, "\n")[:3])
    keys |= {f"suffix{size}": polynomial(folded[::-1].ljust(size, "\n")[:size]) for size in range(1, 5)}
    offers, kinds = [0] * describer.inventory.offers, []
    for each in found:
        pos, morph = lexicon.inflections[lexicon.inflection[each.entry]]
        kinds.append((pos, zlib.crc32(f"{pos} {morph}".encode())))
        level = max(features.LEVELS - int((found[0].score - each.score) * np.float32(features.LEVELS_A_POINT)), 1)
        offers[categories.index(pos)] = max(offers[categories.index(pos)], level)
        keys["tags"] |= (level > 1) << categories.index(pos)
        for at in (at for at, name in enumerate(names) if name in morph and level > 1):
            offers[len(categories) + len(names) * (pos != "VERcjg") + at] = features.FEATURE_LEVEL
    if found:
        (tag, best), lemma = kinds[0], zlib.crc32(lexicon.lemma_and_tag(found[0].entry)[0].encode())
        second = next((kind for pos, kind in kinds if pos != tag), 1)
        keys |= {"entry": best << 32 | lemma, "lemma": lemma, "best": best, "second": second}
        bands = int((found[0].cost > features.COST_BANDS).sum()) + 5 * int(
            (found[0].score > features.SCORE_BANDS).sum()
        )
        keys["shape"] += features.SHAPES * (1 + bands)
    salted = ((key + base ** (65 - len(keys) + slot)) * base % 2**64 for slot, key in enumerate(keys.values()))
    return [(each ^ each >> 29) * base % 2**64 >> 32 for each in salted], offers


def test_features(pipeline, batch):
    describer, (forms, folded, found) = features.Describer(pipeline.analyser, pipeline.model.network.inventory), batch
    keys, offers = describer.describe(*batch)
    for word, form in enumerate(forms):
        expected = plain_features(describer, form, folded[word], candidates(found, word))
        assert (keys[word].tolist(), offers[word].tolist()) == expected, form


def plain_choice(chooser, learnt, lexicon, names, text, token, odds):
    """The rows and their slots come from the weigher, one token at a time."""
    types, categories, _ = text
    rows, options = chooser.weigher.rows(types[token : token + 1], categories[token : token + 1]), []
    priors = learnt.slopes[0] * rows.weight + learnt.slopes[1] * rows.cost - rows.loss
    kept = [at for at, prior in enumerate(priors) if prior >= priors.max() - choice.WEIGHED_MARGIN]
    lemmas = {at: lexicon.lemma[rows.entry[at]] if rows.candidate[at] >= 0 else None for at in kept}
    for at in kept:
        slots = chooser.weigher.of_spelling(rows.take(np.array([at])))
        options.append((priors[at] + evidence.weight(learnt.choice, slots)[0] * (len(set(lemmas.values())) > 1), at))
    best, winner = max(options, key=lambda option: option[0])
    rivals = [(prior, at) for prior, at in options if not rows.loss[at] and prior >= best - choice.RIVAL_MARGIN]

    def score(rival):
        prior, at = rival
        morph = lexicon.inflections[lexicon.inflection[rows.entry[at]]][1]
        slots = chooser.weigher.of_context(*text, np.array([token]), np.array([1]), rows.candidate[at : at + 1])
        in_context = evidence.weight(learnt.choice, slots)[0] * (len({lemmas[at] for _, at in rivals}) > 1)
        return (
            prior
            + learnt.slopes[2] * sum(odd for odd, name in zip(odds, names, strict=True) if name in morph)
            + in_context
        )

    return rows.candidate[winner if rows.loss[winner] else max(rivals, key=score)[1]]


def test_the_choice_of_entry(pipeline, batch):
    (forms, *_), random, names = batch, np.random.default_rng(0), pipeline.model.network.inventory.features
    types, proposals, learnt = KnownTypes(pipeline.analyser), Proposals(pipeline.model), pipeline.model.evidence
    chooser, numbers = choice.Chooser(types, proposals, learnt, names), types.numbers(forms)
    for _ in range(2):  # the second time, some options are known
        words, odds = random.integers(len(forms), size=800), random.normal(0, 3, (800, len(names))).astype(np.float32)
        categories = random.choice(["NOMcom", "VERcjg", "VERppe", "ADJqua", "NOMpro", "PROper"], len(words)).tolist()
        document = Document.from_tokens([[forms[word] for word in each] for each in words.reshape(-1, 5)])
        draft = Draft(document, numbers[words], False, morphology=odds.__getitem__)
        draft.proposals = np.array(list(map(proposals.of_category.get, categories)))
        chooser(draft)
        text = draft.types, proposals.categories.take(draft.proposals), document.sentences
        plain = partial(plain_choice, chooser, learnt, pipeline.analyser.lexicon, names, text)
        assert chooser.candidate.take(draft.options).tolist() == list(map(plain, range(len(words)), odds))


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2)))))
def test_each_row_is_made_once_and_found_again(calls):
    made = []

    def make(options, variants):
        made.extend(zip(options.tolist(), variants.tolist(), strict=True))
        return np.arange(len(made) - len(options), len(made))

    rows = RowCache(make)
    for pairs in calls:
        assert [made[row] for row in rows.rows(*np.array(pairs, int).reshape(-1, 2).T)] == pairs
    assert len(set(made)) == len(made)


def test_the_network_is_its_torch_original(pipeline, text, monkeypatch):
    torch = pytest.importorskip("torch")
    from presto.training.networks.examples import TrainingTypes
    from presto.training.networks.layers import Student

    shipped = pipeline.model.network
    types = TrainingTypes(features.Describer(pipeline.analyser, shipped.inventory))
    read = np.pad(np.insert(types.known.of(text.forms), text.sentences[1:], 0), network.MARGIN)
    student = Student.from_network(shipped, np.zeros(0, np.uint32)).eval()
    student.vectors.bind(types, np.ones(1), 0)
    table = np.concatenate([shipped.boundary(), shipped.first_layer(types.keys[1:], types.offers[1:])])
    words = read[network.MARGIN : -network.MARGIN] > 0
    with torch.no_grad():
        layers = [
            {name: head(state[0]).numpy()[words] for name, head in student.heads.items()}
            for state in student(torch.tensor(read[None]))
        ]
    # With these thresholds, the second layer reads no token, and then every token.
    for expected, threshold in zip(layers, [-np.inf, np.inf], strict=True):
        monkeypatch.setattr(network, "_SURE_OF_TAG", threshold)
        monkeypatch.setattr(network, "_SURE_OF_MOOD", threshold)
        predictions, states = shipped.predict(
            table, read, [network.MAIN, network.UNIVERSAL], np.ones(len(pipeline.model.labels), bool)
        )
        assert np.abs(shipped.morphology(states[words]) - expected["morph"]).max() < 0.25  # it rounds to int16
        for head, (label, confidence) in zip([network.MAIN, network.UNIVERSAL], predictions, strict=True):
            second, best = np.sort(expected[head])[:, -2:].T
            assert (label[words] == expected[head].argmax(1))[best - second > 0.25].all()
            assert np.abs(confidence[words] - 1 / (1 + np.exp((second - best) / 1.4))).max() < 0.03


def test_a_text_in_pieces_is_tagged_as_in_one(pipeline, text, monkeypatch):
    whole = pipeline.tag(text.untagged(), universal=True)
    monkeypatch.setattr(NetworkScorer, "piece", 5)
    pieces = presto.load().tag(text.untagged(), universal=True)
    assert list(pieces) == list(whole)
    assert pieces.confidence == pytest.approx(whole.confidence, abs=1e-3)
    assert pieces.analyses.used(pieces.universal)[0] == whole.analyses.used(whole.universal)[0]
