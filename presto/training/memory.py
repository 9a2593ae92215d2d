"""What a model remembers of its corpora: the lemmas and spellings on which they disagree with the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from presto import tagset
from presto.document import Document
from presto.lexicon.pairs import aligned
from presto.tagging.guesser import OPEN_CLASSES
from presto.tagging.model import Model, Overrides
from presto.tagging.normaliser import analysed, phrase_keys
from presto.tokenizer import is_word
from presto.training.labels import by_category

Tallies = dict[tuple[str, str, str], Counter[str]]


def _majority(votes: Counter[str], at_least: float) -> str | None:
    (answer, count), *_ = votes.most_common(1)
    return answer if count >= at_least and count > 0.6 * votes.total() else None


def lemmas(model: Model, corpora: Iterable[tuple[Document, int]], at_least: int, base: Overrides) -> Overrides:
    """Each corpus comes with the weight of its tokens; a lemma needs `at_least` that much to be remembered."""
    return _settled(*_votes(model, corpora), at_least, base)


def for_guesses(model: Model, corpora: Iterable[tuple[Document, int]], at_least: int) -> Overrides:
    """The same for corpora that may not overrule the lexicon: only what takes the place of a guess is kept."""
    votes, guessed = _votes(model, corpora)
    found = _settled(votes, guessed, at_least, {})
    return {key: answer for key, answer in found.items() if key in guessed and _is_near(key[0], answer)}


def _votes(model: Model, corpora: Iterable[tuple[Document, int]]) -> tuple[Tallies, set[tuple[str, str, str]]]:
    """The corpora's lemmas for each of our answers, and those of our answers that were guesses."""
    pipeline = by_category(model)
    votes: Tallies = defaultdict(Counter)
    guessed = set()
    for gold, weight in corpora:
        ours = pipeline.tag(replace(gold))
        pairs = Counter(zip(gold.tagged().tolist(), ours.tagged().tolist(), strict=True))
        readings = dict(zip(gold.forms.values, pipeline.candidates(gold.forms.values), strict=True))
        folded = dict(zip(gold.forms.values, pipeline.analyser.fold(gold.forms.values), strict=True))
        for (theirs, mine), count in pairs.items():
            right, given = gold.analyses.rows[theirs], ours.analyses.rows[mine]
            if not right.lemma or given.pos == "ETR" or "|" in right.lemma:
                continue
            # Where the tag was mistaken, the lemma says nothing of the lexicon.
            if right.pos and gold.tagset:
                tags = {label.tag for label in model.labels if label.category == given.pos}
                tags.add(tagset.convert(given.pos, given.lemma, gold.tagset))
                mistaken = not tags.intersection([right.pos, *right.pos.split()])
            else:
                offered = {each.pos for each in readings[right.form] if each.lemma == right.lemma}
                mistaken = right.lemma != given.lemma and bool(offered) and given.pos not in offered
                mistaken |= (given.pos == "NOMpro") != right.lemma[0].isupper()
                # Silver corpora mix the conventions for grammatical words.
                mistaken |= given.pos not in (*OPEN_CLASSES, "NOMpro") or "_" in right.lemma
            if not mistaken:
                key = folded[right.form], given.pos, given.lemma
                votes[key][right.lemma] += count * weight
                if given.origin == "guess":
                    guessed.add(key)
    return votes, guessed


def _is_near(form: str, lemma: str) -> bool:
    return form.isalpha() and Levenshtein.normalized_distance(form, lemma.lower()) <= 0.5


def _settled(votes: Tallies, guessed: set[tuple[str, str, str]], at_least: int, base: Overrides) -> Overrides:
    # A lemma that is always called otherwise, whatever its form, is a convention: it holds for unseen forms too.
    by_lemma: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for key, counts in votes.items():
        if key not in guessed and (answer := _majority(counts, at_least)):
            by_lemma[key[1:]][answer] += 1
    found = dict(base)
    for (pos, lemma), counts in by_lemma.items():
        if len(counts) == 1 and counts.total() >= 2:
            found["", pos, lemma] = next(iter(counts))
    for (form, pos, lemma), counts in votes.items():
        if answer := _majority(counts, at_least):
            found[form, pos, lemma] = answer
    return {
        (form, pos, lemma): answer
        for (form, pos, lemma), answer in found.items()
        if answer != (found.get(("", pos, lemma), lemma) if form else lemma) or (form, pos, lemma) in guessed
    }


def norms(model: Model, gold: Document, base: Overrides) -> Overrides:
    """With the modern spellings that the gold gives, where the lexicon has another."""
    if not any(gold.column("norm").values):
        return base
    pipeline = by_category(model)
    votes: Tallies = defaultdict(Counter)
    ours = pipeline.tag(gold.untagged())
    folded = dict(zip(gold.forms.values, pipeline.analyser.fold(gold.forms.values), strict=True))
    for (right, given), count in Counter(zip(gold, ours, strict=True)).items():
        # Where the lemma was mistaken, the spelling is another word's.
        if right.norm and (right.lemma == given.lemma or given.origin == "guess"):
            votes[folded[right.form], given.pos, given.norm.lower()][right.norm.lower()] += count
    found = dict(base) | {key: answer for key, counts in votes.items() if (answer := _majority(counts, 1))}
    return {key: answer for key, answer in found.items() if answer != key[2]}


def spellings(model: Model, lines: Sequence[tuple[str, str]]) -> tuple[Overrides, dict[str, str]]:
    """From old sentences with their modern spelling: the words that we spell otherwise, and joined phrases."""
    pipeline = by_category(model)
    gaps, analyses = analysed("\n".join(old for old, _ in lines), pipeline.words, pipeline.tag)
    firsts = [0, *(place for place, gap in enumerate(gaps) for _ in range(gap.count("\n"))), len(analyses)]
    folded = pipeline.analyser.fold([analysis.form for analysis in analyses])
    words: Tallies = defaultdict(Counter)
    phrases: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (_, modern), first, last in zip(lines, firsts, firsts[1:], strict=False):
        stretches = aligned([analysis.form for analysis in analyses[first:last]], modern.lower().replace("’", "'"))
        for place, stretch, following in zip(range(first, last), stretches, [*stretches[1:], " "], strict=False):
            analysis = analyses[place]
            if not is_word(analysis.form):
                continue
            spaced = place + 1 < last and gaps[place + 1] == " " and is_word(analyses[place + 1].form)
            joined = spaced and not following.startswith(" ")
            if spaced and not (joined and (" " in (stretch + following).strip() or stretch.startswith("-"))):
                keys = phrase_keys(analyses, place + 1)
                for key in keys:
                    phrases[key, keys[-1]][(stretch + following).strip() if joined else ""] += 1
            if not joined and (stretch.startswith(" ") or gaps[place] != " ") and is_word(stretch):
                words[folded[place], analysis.pos, analysis.norm.lower()][stretch.strip()] += 1
    # The modern side has slips, most often a word left as it was: that answer needs to be seen thrice.
    answers = {key: _majority(counts, 3 if key[0] in counts else 1) for key, counts in words.items()}
    norms = {key: answer for key, answer in answers.items() if answer != key[2] and "ſ" not in (answer or "")}
    joins = {keys: answer for keys, counts in phrases.items() if (answer := _majority(counts, 2)) is not None}
    # Where a context says otherwise than its pair, it is kept even to say that the words stay apart.
    kept = {
        key: answer for (key, pair), answer in joins.items() if answer != joins.get((pair, pair), "") * (key != pair)
    }
    return {key: answer for key, answer in norms.items() if answer}, kept
