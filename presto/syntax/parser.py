"""The stage that gives each word of a tagged document its head and its relation."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from presto import notices, relations, trees
from presto.arcs import TokenArcs, of_words
from presto.columns import Array, Column, Growing, spread
from presto.document import CORRECTED, Document
from presto.fields import NO_LINK, ROOT, TREE
from presto.formats.lines import quoted
from presto.syntax import attachments, decoding, pieces, wellformed
from presto.syntax.network import IMPOSSIBLE, ParserNetwork, States, alike, log_softmax
from presto.syntax.words import KnownWords
from presto.tagging.corrections import TagRule

MAX_WORDS = 200_000  # distinct ones: past this, what is kept for each is dropped
_BATCH, _CELLS = 4000, 2000  # words that are read together, and scored together
_KEPT, _LEAST = 3, 0.001  # heads for each word; the probability that one needs to be told


class _Arcs(NamedTuple):
    """For each word. A root is its own head."""

    heads: Array
    likeliest: Array  # heads, before a tree is made of them
    odds: Array  # of each of these
    labels: Array
    confidence: Array

    @classmethod
    def blank(cls, size: int) -> _Arcs:
        shapes = [(size, int), ((size, _KEPT), int), ((size, _KEPT), np.float32), (size, int), (size, np.float32)]
        return cls._make(np.zeros(shape, kind) for shape, kind in shapes)


class Parser:
    """Keeps what it has worked out for each distinct word."""

    def __init__(self, network: ParserNetwork, rules: Sequence[TagRule] = ()) -> None:
        self.network, self.rules = network, rules
        self._demands = wellformed.Demands(network.relations) if relations.are_universal(network.relations) else None
        self._forget()

    def _forget(self) -> None:
        self.known, self._codes = KnownWords(), Growing(np.int8, 2)
        self._vectors = Growing(np.float32, self.network.weights["embeddings"].shape[1])

    def _meet(self, document: Document) -> tuple[Array, Array]:
        if len(self.known.words) > MAX_WORDS:
            self._forget()
        found = self.known.of(document)
        if self._demands and (new := self.known.words[len(self._codes) :]):
            self._codes.append(np.array(list(map(self._demands.codes, new))))
        for start in range(len(self._vectors), len(self.known.words), _BATCH):
            self._vectors.append(self.network.embed(self.known.words[start : start + _BATCH]))
        return found

    def __call__(self, document: Document, keep: bool = False, next_heads: bool = False) -> None:
        """People's arcs stand, in so far as they make a tree; and after them, with `keep`, the document's own."""
        words, bounds = self._meet(document)
        said, sentences = document.given_values(TREE), bounds[document.sentences]
        given, names = of_words(document, said, bounds)
        wanted, weights = given.copy(), 2 * (given != NO_LINK)
        former = document.fields.get("arc_confidence")
        if keep and "head" in document.fields and np.array_equal(bounds, document.word_bounds()):
            kept = np.flatnonzero((given == NO_LINK) & (document.array("head") != NO_LINK))
            wanted[kept], weights[kept] = trees.rooted(document.array("head"))[kept], 1
            names = dict(zip(kept.tolist(), document.labels("relation").take(kept).tolist(), strict=True)) | names
        cuts = pieces.cut(self.known.words, words, sentences)
        arcs = self._parse_pieces(
            words, cuts, (document.flags & CORRECTED > 0).repeat(np.diff(bounds)), wanted, weights
        )
        labels = self._joined(arcs, words, sentences, wanted) if len(cuts) > len(sentences) else {}
        is_root, stands = arcs.heads == np.arange(len(words)), wanted == arcs.heads
        for word, name in names.items():
            fits = stands[word] or (wanted[word] == NO_LINK and is_root[word] == (name == "root"))
            labels |= {word: name} if fits and name.strip("_") else {}
        arcs.confidence[stands] = 1
        if former is not None:
            arcs.confidence[stands & (weights == 1)] = np.repeat(former, np.diff(bounds))[stands & (weights == 1)]
        column = Column(self.network.relations, arcs.labels.astype(np.int32)).changed(labels)
        document.set_tree(bounds, np.where(is_root, ROOT, arcs.heads).astype(np.int32), column)
        lowest = np.minimum.reduceat(arcs.confidence, bounds[:-1]) if len(words) else arcs.confidence
        document.fill("arc_confidence", lowest)
        if next_heads:
            _fill_next_heads(document, arcs)
        _tell_of_overruled(document, said)

    def _parse_pieces(self, words: Array, cuts: Array, is_certain: Array, wanted: Array, weights: Array) -> _Arcs:
        arcs = _Arcs.blank(len(words))
        for group in alike(lengths := np.diff(cuts), _BATCH, np.inf):
            places = spread(cuts[group], lengths[group])
            shift = places - np.arange(len(places))
            is_near = cuts.searchsorted(wanted[places], "right") == (group + 1).repeat(lengths[group])
            found = self._parse(
                words[places], lengths[group], is_certain[places], wanted[places] - shift, weights[places] * is_near
            )
            found = found._replace(heads=found.heads + shift, likeliest=found.likeliest + shift[:, None])
            for whole, part in zip(arcs, found, strict=True):
                whole[places] = part
        return arcs

    def _joined(self, arcs: _Arcs, words: Array, sentences: Array, given: Array) -> dict[int, str]:
        """Gives the relations of the arcs between pieces, which are no more than a guess."""
        later = pieces.join(arcs.heads, sentences, given)
        arcs.confidence[later] = 0
        tags = {word: self.known.words[words[word]].upos for word in later.tolist()}
        return {word: "punct" if tag == "PUNCT" else "parataxis" for word, tag in tags.items()}

    def _parse(self, words: Array, lengths: Array, is_certain: Array, wanted: Array, weights: Array) -> _Arcs:
        states, held = self.network.read(self._vectors.array, words, lengths), weights > 0
        kinds = self._demands and self._demands.kinds(self._codes.take(words), is_certain)
        arcs = self._attach(states, lengths, kinds.is_mark if kinds else np.zeros(len(words), bool), wanted, weights)
        heads, scores = arcs.heads, partial(self.network.labels, states)
        if self.rules:
            moved = attachments.moved(self.rules, attachments.phrases(self.known.words, words, heads), heads)
            heads[~held] = moved[~held]
        if self._demands and kinds:
            labels, odds = self._demands.label(heads, kinds, scores, held)
            firsts = (lengths.cumsum() - lengths).repeat(lengths)
            wellformed.uncross_marks(heads, kinds.is_mark, firsts, arcs.likeliest[:, 1:], held)
        else:
            every = scores(np.arange(len(words)), heads)
            labels, odds = every.argmax(1), every.max(1)
        confidence = (arcs.odds * (arcs.likeliest == heads[:, None])).max(1) * np.exp(odds)
        return arcs._replace(labels=labels, confidence=confidence)

    def _attach(self, states: States, lengths: Array, is_mark: Array, wanted: Array, weights: Array) -> _Arcs:
        arcs, starts = _Arcs.blank(len(wanted)), lengths.cumsum() - lengths
        for group in alike(lengths, _CELLS):
            offsets, firsts = np.arange(lengths[group[0]]), starts[group, None]
            inside = offsets < lengths[group, None]
            words = firsts + offsets * inside
            scores = self.network.arcs(states, words, inside & ~is_mark[words], inside)
            if (rows := np.argwhere(inside & (weights[words] > 0)).T).size:
                scores[*rows, (wanted[words] - firsts)[*rows]] -= IMPOSSIBLE * weights[words][*rows]
                log_softmax(scores)
            places = words[inside]
            arcs.heads[places] = (decoding.trees(scores, lengths[group]) + firsts)[inside]
            scores, cells = scores[inside], np.arange(len(places))
            for rank in range(_KEPT):
                best = scores.argmax(1)
                arcs.odds[places, rank], scores[cells, best] = np.exp(scores[cells, best]), -np.inf
                arcs.likeliest[places, rank] = starts[group].repeat(lengths[group]) + best * (
                    arcs.odds[places, rank] > 0
                )
        return arcs


def _tell_of_overruled(document: Document, said: TokenArcs) -> None:
    found = document.arcs(said) if said else {}
    if lost := [token for token, arc in said.items() if arc.get("head", found[token]["head"]) != found[token]["head"]]:
        notices.warn(
            f"{document.path}: {len(lost):,} corrected arc(s) would make a cycle or a second root, or leave their"
            f" sentence, and are not applied; the first is that of “{quoted(document, lost[0])}”"
        )


def _fill_next_heads(document: Document, arcs: _Arcs) -> None:
    """For a contraction, those of the word that has its head. A word that might be the root has itself."""
    words, rows = document.linking_words("head"), np.arange(len(document))
    tokens, odds = document.word_bounds().searchsorted(arcs.likeliest[words], "right") - 1, arcs.odds[words]
    last = trees.rooted(document.linked_tokens("head"))
    for name in ("second", "third"):
        odds = odds * ((tokens != last[:, None]) & (odds >= _LEAST))
        last, best = tokens[rows, odds.argmax(1)], odds.max(1, initial=0)
        document.fill(f"{name}_head", np.where(best > 0, last, NO_LINK).astype(np.int32))
        document.fill(f"{name}_confidence", best)
