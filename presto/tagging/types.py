"""What is worked out once for each word type and kept: its folded form, and its candidates in the lexicon."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from presto import resources, tagset
from presto.columns import Array, Column, Growing
from presto.lexicon import accents
from presto.lexicon.lookup import BARE_COST, Analyser, Candidates
from presto.tokenizer import is_word

# The tag that a type falls back on: the first for a word, the last for a mark that is not listed.
SIGN_TAGS = ("NOMcom", *(tag for tag, *_ in resources.groups("marks")), "PONpxx")
TAG_BITS = np.uint64(1) << np.arange(len(tagset.CATTEX), dtype=np.uint64)

Listener = Callable[[Sequence[str], list[str], Candidates], None]  # of a batch of forms, folded too


@cache
def _tags_of_marks() -> dict[str, str]:
    return {mark: tag for tag, *marks in resources.groups("marks") for mark in marks}


def sign_tag(form: str) -> str:
    return _tags_of_marks().get(form[0], SIGN_TAGS[-1])


def with_boundaries(types: Array, sentences: Array) -> Array:
    return np.insert(types, sentences[1:], 0)


def neighbours(values: Array, sentences: Array, tokens: Array, offset: int) -> Array:
    """The value so many places from each of the tokens; 0 outside its sentence."""
    after, others = sentences.searchsorted(tokens, "right"), tokens + offset
    inside = others >= sentences.take(after - 1) if offset < 0 else others < sentences.take(after)
    return values.take(others, mode="clip") * inside


class Best(NamedTuple):
    """Some types' likeliest readings. The hashes are 0 for a boundary, and small for marks and unknown words."""

    score: Array
    cost: Array
    is_patch: Array
    lemma: Array
    tag: Array
    inflection: Array


class KnownTypes:
    """A type is a form, in a text with accents or in a `bare` one. Type 0 is the boundary between sentences.

    Without `tells_bare`, every text is taken to have accents, and every name its capital.
    """

    def __init__(self, analyser: Analyser, tells_bare: bool = True) -> None:
        self.analyser, self.tells_bare = analyser, tells_bare
        self.listeners: list[Listener] = []  # others that keep something for each type
        self._indexes: tuple[dict[str, int], ...] = {}, {}
        self.forms, self.folded = [""], [""]
        self.starts = Growing(np.int64)  # of each type's candidates, then of the next type's
        self.starts.pad(2, 0)
        self.sign = Growing(np.uint8)  # an index into SIGN_TAGS
        self.roman, self.bare = Growing(np.uint8), Growing(bool)
        self.best_score, self.best_lemma = Growing(np.float32), Growing(np.uint32)  # see Best
        self.is_old = Growing(bool)  # whether its best reading is spelt otherwise today
        self.tags = Growing(np.uint64)  # the TAG_BITS of all its candidates
        for column in (self.sign, self.roman, self.bare, self.best_score, self.best_lemma, self.is_old, self.tags):
            column.pad(1, 0)
        # For each candidate: see lookup.Candidates. The first belongs to no type.
        self.entry, self.path = Growing(np.int32), Growing(np.int64)
        self.cost, self.score = Growing(np.float32), Growing(np.float32)
        for column in (self.entry, self.path, self.cost, self.score):
            column.pad(1, 0)
        self.starts.array[:] = 1

    def __len__(self) -> int:
        return len(self.forms)

    def of(self, forms: Column) -> Array:
        """The type of each token of a text."""
        return self.typed(forms, accents.is_bare(forms) & self.tells_bare)

    def beside(self, forms: Sequence[str], others: Array) -> Array:
        """The type that each form has in the same text as one of the other types."""
        return self.typed(Column.of(forms), self.bare.take(others))

    def prepare(self, texts: Sequence[Column]) -> None:
        """Types are cheaper by the thousand: this takes those of several small texts at once."""
        if texts:
            bare = np.concatenate(list(map(accents.is_bare, texts))) & self.tells_bare
            self.typed(Column.concat(texts), bare)

    def met(self, form: str) -> list[int]:
        """The types that a form has had so far."""
        return [index[form] for index in self._indexes if form in index]

    def typed(self, forms: Column, bare: Array) -> Array:
        """`bare` says of each token whether its text is."""
        if not (count := np.count_nonzero(bare)) or count == len(bare):
            return self.numbers(forms.values, bool(count)).take(forms.codes)
        cells = forms.codes + bare * np.int32(len(forms.values))
        types = np.zeros((2, len(forms.values)), np.int32)
        types.reshape(-1)[cells] = 1
        for is_bare, own in enumerate(types):
            used = own.nonzero()[0]
            own[used] = self.numbers(list(map(forms.values.__getitem__, used.tolist())), bool(is_bare))
        return types.take(cells)

    def numbers(self, forms: Sequence[str], bare: bool = False) -> Array:
        """The type of each of these distinct forms."""
        numbers = np.fromiter(map(self._indexes[bare].get, forms, repeat(0)), np.int32, len(forms))
        if not len(missing := (numbers == 0).nonzero()[0]):
            return numbers
        numbers[missing] = np.arange(len(self), len(self) + len(missing))
        new = list(map(forms.__getitem__, missing.tolist()))
        for batch in self.analyser.batches(new, bare=bare, small_names=self.tells_bare):
            self._add(*batch)
        return numbers

    def in_old_spelling(self, types: Array, sentences: Array) -> Array:
        """For each sentence, whether one of its words is."""
        return np.logical_or.reduceat(self.is_old.take(types), sentences[:-1])

    def entries(self, number: int) -> Array:
        """Of one type's candidates, the likeliest first."""
        return self.entry.array[self.starts.array[number] : self.starts.array[number + 1]]

    def best(self, types: Array) -> Best:
        analyser, lexicon, score = self.analyser, self.analyser.lexicon, self.best_score.take(types)
        exists = (score > -np.inf) & (types > 0)
        candidate = self.starts.take(types) * exists
        entry, other = self.entry.take(candidate), (self.sign.take(types) + 1) * (types > 0)
        inflection = lexicon.inflection.take(entry)
        hashed = tagset.HASHES.take(analyser.tag.take(inflection)), lexicon.inflection_hashes.take(inflection)
        cost = self.cost.take(candidate)
        is_patch = (entry >= analyser.first_patched) & (cost == 0)
        lemma = self.best_lemma.take(types)
        return Best(score, cost, is_patch, lemma, *(np.where(exists, each, other) for each in hashed))

    def score_as(self, number: int, tag: str) -> float:
        """That of one type's best candidate with this tag."""
        tags = (self.analyser.lexicon.lemma_and_tag(entry)[1] for entry in self.entries(number).tolist())
        scores = self.score.array[self.starts.array[number] :]
        return next((float(score) for score, each in zip(scores, tags, strict=False) if each == tag), -np.inf)

    def _add(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        for listener in self.listeners:
            listener(forms, folded, found)
        exists, lexicon, entries = found.exist(), self.analyser.lexicon, found.of_best(found.entry, 0)
        self.best_score.append(found.of_best(found.score, -np.inf))
        self.is_old.append(exists & ((found.of_best(found.cost, 0) > BARE_COST) | lexicon.is_old.take(entries)))
        self.tags.pad(len(self.is_old), 0)
        bits = TAG_BITS.take(self.analyser.tag.take(lexicon.inflection.take(found.entry)))
        self.tags.array[len(self) :][exists] = np.bitwise_or.reduceat(bits, found.starts[:-1][exists])
        self.starts.append(found.starts[1:] + len(self.entry))
        self.entry.append(found.entry)
        self.path.append(found.path)
        self.cost.append(found.cost)
        self.score.append(found.score)
        self.roman.append(found.roman)
        self.bare.pad(len(self.roman), found.bare)
        signs = np.zeros(len(forms), np.uint8)
        for unknown in (~exists).nonzero()[0].tolist():
            if not is_word(forms[unknown]):
                signs[unknown] = SIGN_TAGS.index(sign_tag(forms[unknown]))
        self.sign.append(signs)
        lemmas = lexicon.lemma_hashes.take(lexicon.lemma.take(entries))
        self.best_lemma.append(np.where(exists, lemmas, signs + 1))
        self._indexes[found.bare].update(zip(forms, range(len(self), len(self) + len(forms)), strict=True))
        self.forms += forms
        self.folded += folded
