"""What is worked out once for each word type and kept: its folded form, and its candidates in the lexicon."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat

import numpy as np

from presto import resources
from presto.columns import Array, Growing
from presto.lexicon.lookup import Analyser, Candidates
from presto.tokenizer import is_word

# The tag that a type falls back on: the first for a word, the last for a mark that is not listed.
SIGN_TAGS = ("NOMcom", *(tag for tag, *_ in resources.groups("marks")), "PONpxx")

Listener = Callable[[Sequence[str], list[str], Candidates], None]  # of a batch of forms, folded too


@cache
def _tags_of_marks() -> dict[str, str]:
    return {mark: tag for tag, *marks in resources.groups("marks") for mark in marks}


def sign_tag(form: str) -> str:
    return _tags_of_marks().get(form[0], SIGN_TAGS[-1])


def with_boundaries(types: Array, sentences: Array) -> Array:
    return np.insert(types, sentences[1:], 0)


class KnownTypes:
    """Type 0 is the boundary between sentences."""

    def __init__(self, analyser: Analyser) -> None:
        self.analyser = analyser
        self.listeners: list[Listener] = []  # others that keep something for each type
        self._index: dict[str, int] = {}
        self.forms, self.folded = [""], [""]
        self.starts = Growing(np.int64)  # of each type's candidates, then of the next type's
        self.starts.pad(2, 0)
        self.sign = Growing(np.uint8)  # an index into SIGN_TAGS
        self.sign.pad(1, 0)
        # For each candidate: see lookup.Candidates.
        self.entry, self.path = Growing(np.int32), Growing(np.int64)
        self.cost, self.score = Growing(np.float32), Growing(np.float32)

    def __len__(self) -> int:
        return len(self.forms)

    def numbers(self, forms: Sequence[str]) -> Array:
        """The type of each of these distinct forms."""
        numbers = np.fromiter(map(self._index.get, forms, repeat(0)), np.int32, len(forms))
        missing = (numbers == 0).nonzero()[0]
        numbers[missing] = np.arange(len(self), len(self) + len(missing))
        for batch in self.analyser.batches(list(map(forms.__getitem__, missing.tolist()))):
            self._add(*batch)
        return numbers

    def entries(self, number: int) -> Array:
        """Of one type's candidates, the likeliest first."""
        return self.entry.array[self.starts.array[number] : self.starts.array[number + 1]]

    def _add(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        for listener in self.listeners:
            listener(forms, folded, found)
        self.starts.append(found.starts[1:] + len(self.entry))
        self.entry.append(found.entry)
        self.path.append(found.path)
        self.cost.append(found.cost)
        self.score.append(found.score)
        signs = np.zeros(len(forms), np.uint8)
        for unknown in (~found.exist()).nonzero()[0].tolist():
            if not is_word(forms[unknown]):
                signs[unknown] = SIGN_TAGS.index(sign_tag(forms[unknown]))
        self.sign.append(signs)
        self._index.update(zip(forms, range(len(self), len(self) + len(forms)), strict=True))
        self.forms += forms
        self.folded += folded
