"""Learns which of its candidates a token has, from corrected lemmas: first by its spelling, then by its context."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.columns import Array
from presto.document import Document
from presto.lexicon.lookup import Analyser
from presto.lexicon.store import hashes
from presto.recipe import fitting
from presto.tagging.cascade import Cascade
from presto.tagging.draft import Draft
from presto.tagging.evidence import CHOICE_BITS, Evidence
from presto.tagging.lemmas import Lemmatiser
from presto.tagging.model import Model
from presto.tagging.types import KnownTypes
from presto.tagging.weighing import Choices

_MORPHOLOGY = 0.7  # the slope of the network's odds. It cannot be learnt from text that the network has seen.
_PLAIN_COST = 1.5  # a reading that costs no more leaves little doubt about its lemma
_RIVALS_WIN, _MOST_EXAMPLES, _AS_IF_WEIGHT = 3, 1000, 0.5  # see _rivalries and _as_if_contested
_SPELLING_PENALTY, _CONTEXT_PENALTY = 0.5, 2.0


class Witness(NamedTuple):
    document: Document
    weight: float
    is_proofread: bool  # if not, it gives a homograph such as vit the same lemma wherever it stands


def _frequencies(known: KnownTypes, texts: Sequence[Document]) -> tuple[Array, Array]:
    pairs = []
    for text in filter(len, texts):
        types = known.of(text.forms)
        is_old = known.in_old_spelling(types, text.sentences).repeat(np.diff(text.sentences))
        best = known.best(types)
        pairs.append((2 * best.lemma.astype(np.int64) + is_old)[best.cost <= _PLAIN_COST])
    keys, counts = np.unique(np.concatenate(pairs), return_counts=True)
    lemmas, places = np.unique(keys // 2, return_inverse=True)
    frequencies = np.zeros((len(lemmas), 2), np.int8)
    frequencies[places, keys % 2] = np.log1p(counts).round()
    return lemmas.astype(np.uint32), frequencies


def _tagged(cascade: Cascade, document: Document) -> tuple[Draft, Array]:
    """With the hash of each token's right lemma; 0 where the corpus has none."""
    draft, lemmas = Draft(document, cascade.types.of(document.forms), False), document.column("lemma")
    for stage in cascade.tag_stages:
        stage(draft)
    return draft, hashes(lemmas.values).take(lemmas.codes)


def _kept_groups(counts: Array, right: Array) -> Array:
    """For each group, whether there is something to learn."""
    found = np.add.reduceat(right, counts.cumsum() - counts, dtype=np.int64)
    return (found > 0) & (found < counts)


def _guesses(lemmatiser: Lemmatiser, known: KnownTypes, rows: Choices) -> Array:
    """The hashes of their lemmas."""
    forms, folded = ([each[number] for number in rows.type.tolist()] for each in (known.forms, known.folded))
    tags = [tagset.CATTEX[category] for category in rows.category.tolist()]
    return hashes(lemmatiser.guessed(forms, folded, tags).lemmas if forms else [])


def _by_spelling(
    cascade: Cascade, lemmatiser: Lemmatiser, start: Array, corpora: Sequence[Witness], seed: int
) -> fitting.Fitted:
    triples, weights = [], []
    for document, weight, _ in corpora:
        draft, lemmas = _tagged(cascade, document)
        categories = cascade.proposals.categories.take(draft.proposals)
        triples.append(((draft.types.astype(np.int64) << 6 | categories) << 32 | lemmas)[lemmas > 0])
        weights.append(np.full(len(triples[-1]), weight))
    keys, places = np.unique(np.concatenate(triples), return_inverse=True)
    counts = np.bincount(places, np.concatenate(weights))
    rows, prior = cascade.chooser.hopeful(keys >> 38, keys >> 32 & 63)
    sizes, is_guess = np.bincount(rows.pair), rows.candidate < 0
    right = ~is_guess & (cascade.chooser.weigher.lemma_hashes(rows.entry) == (keys & 0xFFFFFFFF).take(rows.pair))
    unlisted = (is_guess & (np.bincount(rows.pair, right) == 0).take(rows.pair)).nonzero()[0]
    right[unlisted] = _guesses(lemmatiser, cascade.types, rows.take(unlisted)) == (keys & 0xFFFFFFFF).take(
        rows.pair.take(unlisted)
    )
    kept = _kept_groups(sizes, right)
    chosen = kept.repeat(sizes).nonzero()[0]
    rows, sizes, random = rows.take(chosen), sizes[kept], np.random.default_rng(seed)
    slots = cascade.chooser.weigher.of_spelling(rows)

    def shown() -> Array:
        """What names the word is often hidden, so that the rest is learnt for words that no corpus has."""
        mask = np.ones(slots.shape, np.float32)
        mask[:2] = (random.random((2, len(sizes))) < 0.5).repeat(sizes, 1)
        return mask

    gradient = fitting.one_of(sizes, right.take(chosen), np.log1p(counts[kept]))
    dense = np.column_stack([rows.weight, rows.cost]) / 4
    table, slopes = fitting.fit(slots, CHOICE_BITS, gradient, _SPELLING_PENALTY, prior.take(chosen), dense, shown)
    return fitting.Fitted(table, np.append(start + slopes / 4, _MORPHOLOGY))


class _Examples(NamedTuple):
    """Tokens, each with `sizes` rows."""

    slots: Array
    scores: Array
    right: Array
    sizes: Array
    weights: Array
    candidates: Array

    def take(self, tokens: Array) -> _Examples:
        rows, (slots, scores, right, sizes, weights, candidates) = tokens.repeat(self.sizes), self
        return _Examples(slots[:, rows], scores[rows], right[rows], sizes[tokens], weights[tokens], candidates[rows])


def _contested(cascade: Cascade, draft: Draft, lemmas: Array, weight: float) -> Iterator[_Examples]:
    """The tokens whose form leaves their lemma in doubt."""
    chooser = cascade.chooser
    draft.options = chooser.first_rivals(draft)
    if contest := chooser.contest(draft):
        tokens, rivals = (
            each.take(contest.of_lemmas) for each in (contest.tokens.repeat(contest.counts), contest.rivals)
        )
        candidates, sizes = chooser.candidate.take(rivals), np.unique_counts(tokens).counts
        right = chooser.weigher.lemma_hashes(cascade.types.entry.take(candidates)) == lemmas.take(tokens)
        scores = chooser.prior.take(rivals) + _MORPHOLOGY * contest.morphology.take(contest.of_lemmas)
        examples = _Examples(contest.slots, scores, right, sizes, np.full(len(sizes), weight), candidates)
        yield examples.take(_kept_groups(sizes, right))


def _rivalries(cascade: Cascade, examples: _Examples) -> list[tuple[int, int]]:
    """A candidate for each of two lemmas that share a common form, where each is sometimes the right one."""
    lemmas = cascade.chooser.weigher.lemma_hashes(cascade.types.entry.take(examples.candidates)).tolist()
    wins, candidate = Counter[tuple[int, int]](), dict(zip(lemmas, examples.candidates.tolist(), strict=True))
    for start, end in pairwise([0, *examples.sizes.cumsum().tolist()]):
        winner = lemmas[start + int(examples.right[start:end].argmax())]
        wins.update((winner, other) for other in set(lemmas[start:end]) - {winner})
    pairs = (pair for pair, count in wins.items() if pair[0] < pair[1] and min(count, wins[pair[::-1]]) >= _RIVALS_WIN)
    return [(candidate[first], candidate[second]) for first, second in sorted(pairs)]


def _as_if_contested(cascade: Cascade, draft: Draft, lemmas: Array, pair: Array, seed: int) -> Iterator[_Examples]:
    """The neighbours of voit and vivait tell voir from vivre, for the sake of vit."""
    weigher, analyser, entries = cascade.chooser.weigher, cascade.types.analyser, cascade.types.entry.take(pair)
    categories = cascade.proposals.categories.take(draft.proposals)
    category, random = analyser.tag[analyser.lexicon.inflection[entries[0]]], np.random.default_rng(seed)
    own = [np.flatnonzero(lemmas == lemma) for lemma in weigher.lemma_hashes(entries)]
    own = [random.permutation(tokens[categories.take(tokens) == category])[:_MOST_EXAMPLES] for tokens in own]
    if all(counts := list(map(len, own))):
        tokens, sizes = np.concatenate(own), np.full(sum(counts), 2)
        candidates = np.tile(pair, len(tokens))
        slots = weigher.of_context(draft.types, categories, draft.document.sentences, tokens, sizes, candidates)
        slots[weigher.NEIGHBOURS :] = 0
        right, scores = np.eye(2, dtype=bool).repeat(counts, 0).ravel(), np.tile(np.log(counts), len(tokens))
        yield _Examples(slots, scores, right, sizes, np.full(len(tokens), _AS_IF_WEIGHT), candidates)


def _together(parts: Iterable[_Examples]) -> _Examples:
    return _Examples(*(np.concatenate(each, -1) for each in zip(*parts, strict=True)))


def _without(cascade: Cascade, examples: _Examples, candidates: Array) -> _Examples:
    """But for the tokens that could have the lemma of one of the candidates."""
    own, others = (
        cascade.chooser.weigher.lemma_hashes(cascade.types.entry.take(each))
        for each in (examples.candidates, candidates)
    )
    return examples.take(~np.logical_or.reduceat(np.isin(own, others), examples.sizes.cumsum() - examples.sizes))


def _by_context(cascade: Cascade, corpora: Sequence[Witness], seed: int) -> Array:
    tagged = [(*_tagged(cascade, each.document), each) for each in corpora]
    contested = [
        (examples, corpus.is_proofread)
        for draft, lemmas, corpus in tagged
        for examples in _contested(cascade, draft, lemmas, corpus.weight)
        if len(examples.sizes)
    ]
    if not contested:
        return np.zeros(1 << CHOICE_BITS)
    pairs = np.array(_rivalries(cascade, _together(examples for examples, _ in contested)), int)
    parts = [examples if is_proofread else _without(cascade, examples, pairs) for examples, is_proofread in contested]
    parts += (
        each
        for draft, lemmas, _ in tagged
        for pair in pairs
        for each in _as_if_contested(cascade, draft, lemmas, pair, seed)
    )
    slots, scores, right, sizes, weights, _ = _together(parts)
    return fitting.fit(slots, CHOICE_BITS, fitting.one_of(sizes, right, weights), _CONTEXT_PENALTY, scores).table


def learn(model: Model, analyser: Analyser, corpora: Sequence[Witness], raw: Sequence[Document], seed: int) -> Evidence:
    """For a model whose evidence is `untaught`."""
    first = Cascade(model, analyser, "cattex")
    table, slopes = _by_spelling(first, Lemmatiser(model, analyser), model.evidence.slopes[:2], corpora, seed)
    frequencies = _frequencies(first.types, raw)
    learnt = Evidence(model.evidence.division, fitting.stored(table), slopes.astype(np.float32), *frequencies)
    table += _by_context(Cascade(replace(model, evidence=learnt), analyser, "cattex"), corpora, seed)
    return replace(learnt, choice=fitting.stored(table))
