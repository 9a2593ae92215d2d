"""Names the arcs, and keeps to what Universal Dependencies demands of a tree: see lexicons/relations.tsv.

Words are numbered through a batch of sentences, and a root is its own head.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from presto import relations, tagset
from presto.columns import Array
from presto.syntax.network import IMPOSSIBLE
from presto.syntax.words import AnalysedWord

_TAGS = tagset.TAGS["ud"]
_NOMINALS = ("NOUN", "PROPN", "PRON")
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod")


class Kinds(NamedTuple):
    """What is known of each word before it has a head."""

    is_mark: Array
    is_nominal: Array
    allowed: Array  # for each relation


class Demands:
    def __init__(self, names: Sequence[str]) -> None:
        self._each, stems = list(map(relations.described, names)), np.array(list(map(relations.stem, names)))
        self._is_root, self._is_punct, self._is_obl = stems == "root", stems == "punct", stems == "obl"
        self._follows = np.array([bool(each.follows) for each in self._each])
        self._takes = np.array([np.isin(stems, each.below or stems) for each in self._each])
        self._single = np.array([["", "subject", "object"].index(each.one) for each in self._each])
        self._is_argument, self._is_expl = np.isin(stems, _ARGUMENTS), stems == "expl"
        self._makes_clause = np.isin(stems, ["cop", "nsubj", "csubj"])
        self._lemmas = ["", *sorted({lemma for each in self._each for lemma in each.lemmas})]
        self._by_lemma = np.array([[own in (each.lemmas or [own]) for each in self._each] for own in self._lemmas])
        self._by_tag = np.array([[own in (each.upos or [own]) for each in self._each] for own in _TAGS])

    def codes(self, word: AnalysedWord) -> tuple[int, int]:
        lemma = word.lemma.lower()
        return _TAGS.index(word.upos), self._lemmas.index(lemma) if lemma in self._lemmas else 0

    def kinds(self, codes: Array, is_certain: Array) -> Kinds:
        """Only a tag that `is_certain` rules relations out: the parser sees further than the tagger."""
        tags, lemmas = codes.T
        is_mark = tags == _TAGS.index("PUNCT")
        allowed = self._by_lemma[lemmas] & (self._by_tag[tags] | ~is_certain[:, None])
        allowed &= self._is_punct == is_mark[:, None]
        return Kinds(is_mark, np.isin(_TAGS, _NOMINALS)[tags], allowed | self._is_root)

    def label(
        self, heads: Array, kinds: Kinds, scores: Callable[[Array, Array], Array], held: Array
    ) -> tuple[Array, Array]:
        """The relations, with their log probabilities. Dependents that a function word cannot have go to its head.

        `scores` takes words and their heads. The words that are `held` keep their heads.
        """
        words, allowed = np.arange(len(heads)), kinds.allowed.copy()
        labels, found, changed = np.zeros(len(heads), int), np.zeros(len(heads), np.float32), words
        while len(changed):
            own, above = scores(changed, heads[changed]), heads[changed]
            fits = allowed[changed] & (self._is_root == (above == changed)[:, None])
            fits &= ~(self._follows & (above > changed)[:, None])
            labels[changed] = (own + np.float32(IMPOSSIBLE) * ~fits).argmax(1)
            found[changed] = own[np.arange(len(changed)), labels[changed]]
            lifted = ~self._takes[labels[heads], labels] & (heads != words) & (heads[heads] != heads) & ~held
            if lifted.any():
                heads[lifted], changed = heads[heads[lifted]], np.flatnonzero(lifted)
                continue
            changed = np.union1d(
                self._second_ones(heads, labels, found + held * 99), self._obliques(heads, labels, kinds)
            )
            changed = changed[allowed[changed, labels[changed]]]
            allowed[changed, labels[changed]] = False
        return labels, found

    def _second_ones(self, heads: Array, labels: Array, scores: Array) -> Array:
        """The subjects and objects of a head, but for the likeliest of each."""
        words = np.flatnonzero(self._single[labels])
        words = words[(-scores[words]).argsort(kind="stable")]
        return np.delete(words, np.unique(3 * heads[words] + self._single[labels[words]], return_index=True)[1])

    def _obliques(self, heads: Array, labels: Array, kinds: Kinds) -> Array:
        """Those that depend on a noun which is no predicate."""
        is_noun = kinds.is_nominal & self._is_argument[labels] | self._is_expl[labels]
        is_noun[heads[self._makes_clause[labels]]] = False
        return np.flatnonzero(self._is_obl[labels] & is_noun[heads])


def _crossed(heads: Array, words: Array) -> Array:
    """For each of these words, whether another arc, or the root's from outside the sentence, crosses its arc."""
    places = np.arange(len(heads))
    lows, highs = np.where(heads == places, -1, heads), heads.copy()
    np.minimum.at(lows, heads, places)
    np.maximum.at(highs, heads, places)
    starts, ends = np.minimum(words, heads[words]), np.maximum(words, heads[words])
    edges = np.column_stack([starts + 1, ends]).ravel()
    leaves = (np.minimum.reduceat(lows, edges)[::2] < starts) | (np.maximum.reduceat(highs, edges)[::2] > ends)
    return leaves & (ends - starts > 1)


def uncross_marks(heads: Array, is_mark: Array, firsts: Array, others: Array, held: Array) -> None:
    """A mark whose arc crosses another tries its `others` heads in turn, and then takes the nearest word.

    `firsts` has the first word of each word's sentence.
    """
    places = np.arange(len(heads))
    takes = ~is_mark | (heads == places)
    before = np.maximum.accumulate(np.where(takes, places, -1))
    after = np.minimum.accumulate(np.where(takes, places, len(heads))[::-1])[::-1]
    choices = np.column_stack([others, np.where(before >= firsts, before, after)])
    marks, tried = np.setdiff1d(np.flatnonzero(~takes & ~held), heads[held]), np.zeros(len(heads), int)
    while len(marks) and len(wrong := marks[_crossed(heads, marks)]):
        choice = choices[wrong, tried[wrong]]
        heads[wrong] = np.where(takes[choice], choice, heads[wrong])
        tried[wrong] += 1
        marks = marks[tried[marks] < choices.shape[1]]
