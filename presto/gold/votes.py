"""Presto's rule for merging annotators, applied to one field of every token at once."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from presto.columns import Array, Column

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

# How a value was settled.
HOW = ["", "unanimous", "majority", "diacritics", "alone", "decided"]
OPEN, UNANIMOUS, MAJORITY, DIACRITICS, ALONE, DECIDED = range(len(HOW))


class Lemmas:
    """What the lexicon knows of lemmas. Its pipeline is loaded only when there is something to ask."""

    def __init__(self, pipeline: Callable[[], Pipeline]) -> None:
        self._load = pipeline

    @cached_property
    def pipeline(self) -> Pipeline:
        return self._load()

    @cached_property
    def known(self) -> set[str]:
        return self.pipeline.lemmas()

    def offered(self, forms: Sequence[str]) -> list[set[str]]:
        cased, words = self.pipeline.model.cased_lemma, [" ".join(form.split()) or "_" for form in forms]
        return [{cased(one.lemma) for one in found} for found in self.pipeline.candidates(words)]


@dataclass
class Votes:
    """A row for each token and a column for each annotator, as codes of `values`. Code 0 is no answer."""

    values: list[str]
    codes: Array

    @classmethod
    def of(cls, size: int, answers: Sequence[tuple[Array, Column]]) -> Votes:
        """From each annotator's tokens and the answers given to them."""
        index: dict[str, int] = defaultdict(count().__next__)
        codes = np.full((size, len(answers)), index[""], np.int32)
        for annotator, (tokens, column) in enumerate(answers):
            values = (unicodedata.normalize("NFC", value) for value in column.values)
            codes[tokens, annotator] = np.array([index[value] for value in values], np.int32)[column.codes]
        return cls(list(index), codes)

    def code(self, value: str) -> int:
        if value not in self.values:
            self.values.append(value)
        return self.values.index(value)

    def answers(self, token: int) -> list[str]:
        return [self.values[code] for code in self.codes[token].tolist()]


_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "Œ": "Oe", "Æ": "Ae", "’": "'"})


def without_diacritics(lemma: str) -> str:
    if lemma.isascii():
        return lemma
    letters = unicodedata.normalize("NFD", lemma.translate(_LIGATURES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _winner(answers: Sequence[str]) -> str:
    (first, most), (_, second) = [*Counter(answers).most_common(2), ("", 0)][:2]
    return first if most >= 2 and most > second else ""


def settle(votes: Votes, quorum: int | Array = 2) -> tuple[Array, Array]:
    """Each token's settled code (0 if none) and how. With a `quorum` of 1, an unopposed answer stands."""
    codes, given = votes.codes, votes.codes > 0
    support = np.zeros(codes.shape, np.int16)
    for annotator in codes.T:
        support += (codes == annotator[:, None]) & given
    most, voters = support.max(axis=1, initial=0), given.sum(axis=1)
    # An answer with n votes shows in n columns; any more columns at that level belong to a rival.
    won = (most >= quorum) & ((support == most[:, None]).sum(axis=1) == most)
    settled = np.where(won, codes[np.arange(len(codes)), support.argmax(axis=1)], 0)
    how = np.select([~won, most == 1, most == voters], [OPEN, ALONE, UNANIMOUS], MAJORITY).astype(np.uint8)
    return settled, how


def respell(votes: Votes, forms: Column, settled: Array, how: Array, lemmas: Lemmas) -> None:
    """Among answers that differ only in diacritics, settles on the one that the lexicon has for the form."""
    bare = cache(without_diacritics)

    @cache
    def variants(codes: tuple[int, ...]) -> frozenset[str]:
        answers = [votes.values[code] for code in codes if code]
        words = list(map(bare, answers))
        if len(set(words)) == len(set(answers)):
            return frozenset()
        word = bare(_winner(answers)) or _winner(words)
        return frozenset(answer for answer in answers if bare(answer) == word)

    disputed = np.flatnonzero((how != UNANIMOUS) & ((votes.codes > 0).sum(axis=1) > 1))
    found = zip(disputed.tolist(), map(variants, map(tuple, votes.codes[disputed].tolist())), strict=True)
    if not (spellings := {token: each for token, each in found if len(each) > 1}):
        return
    words = list({forms[token] for token in spellings})
    offered, code = dict(zip(words, lemmas.offered(words), strict=True)), cache(votes.code)
    for token, each in spellings.items():
        # Where the lexicon has both spellings (sur, sûr) they are two words, and it cannot choose.
        choice = each & offered[forms[token]] or each & lemmas.known
        if len(choice) == 1 and (winner := code(min(choice))) != settled[token]:
            settled[token], how[token] = winner, DIACRITICS


def _agreement(votes: dict[str, Votes], settled: dict[str, Array]) -> tuple[Array, Array]:
    """For each token and annotator: whether they gave the settled lemma and tag, and whether they gave no other."""
    bare = Column.of(map(without_diacritics, votes["lemma"].values)).codes
    lemmas, tags = votes["lemma"].codes, votes["pos"].codes
    same_lemma, same_tag = bare[lemmas] == bare[settled["lemma"]][:, None], tags == settled["pos"][:, None]
    return same_lemma & same_tag, (same_lemma | (lemmas == 0)) & (same_tag | (tags == 0))


def agreeing(votes: dict[str, Votes], settled: dict[str, Array]) -> Array:
    return _agreement(votes, settled)[1]


def invented(votes: dict[str, Votes], settled: dict[str, Array]) -> Array:
    """The tokens whose lemma and tag have each won, against other answers, although nobody gave the two together."""
    gave_both, gave_no_other = _agreement(votes, settled)
    return (settled["lemma"] > 0) & (settled["pos"] > 0) & ~gave_both.any(axis=1) & ~gave_no_other.all(axis=1)
