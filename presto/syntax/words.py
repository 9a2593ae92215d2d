"""What the parser reads: a document's syntactic words, each described by its UD analysis."""

import re
from typing import NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.contractions import words_of
from presto.document import Document
from presto.fields import Analysis

SLOTS = 8  # keys that describe a word
_AGREEMENT = re.compile(r"(?:Gender|Number|Person)=\w+\|?")


class AnalysedWord(NamedTuple):
    form: str
    norm: str
    lemma: str
    upos: str
    features: str

    def keys(self) -> tuple[str, ...]:
        """Each has an embedding, if it was met often enough. Trained weights depend on them."""
        form, norm, lemma = self.form.lower(), self.norm.lower(), self.lemma.lower()
        shape = "0" if form[:1].isdigit() else "AA" if self.form[1:].isupper() else "A" * self.form[:1].isupper()
        return (
            f"f:{form}",
            f"n:{norm}",
            f"l:{lemma}",
            f"t:{self.upos}",
            f"k:{self.upos} {_AGREEMENT.sub('', self.features).rstrip('|')}",
            f"a:{''.join(_AGREEMENT.findall(self.features)).rstrip('|')}",
            f"s:{norm[-3:]}",
            f"c:{shape}{'*' * (form != norm)}",
        )


class KnownWords:
    """Numbers the distinct words of all the documents that it is shown."""

    def __init__(self) -> None:
        self.words: list[AnalysedWord] = []
        self._numbers: dict[AnalysedWord, int] = {}
        self._of_token: dict[tuple[Analysis, int], list[int]] = {}

    def _number(self, word: AnalysedWord) -> int:
        if (number := self._numbers.setdefault(word, len(self.words))) == len(self.words):
            self.words.append(word)
        return number

    def _numbers_of(self, row: Analysis, size: int) -> list[int]:
        if (found := self._of_token.get((row, size))) is None:
            *others, last = words_of(row, [""] * size)
            words = [AnalysedWord(form, form, lemma, upos, "") for form, lemma, upos in others]
            norm = last.form if others else row.norm or row.form
            words.append(AnalysedWord(last.form, norm, last.lemma, last.upos, row.morph))
            found = self._of_token[row, size] = list(map(self._number, words))
        return found

    def of(self, document: Document) -> tuple[Array, Array]:
        """The number of each word, and `Document.words`. The document has been tagged with `universal`."""
        rows, places = document.analyses.used(document.universal_rows())
        if "word" in document.fields:  # the input's own words stand
            pairs = np.stack([places, np.diff(document.word_bounds())], 1)
            pairs, places = np.unique(pairs, axis=0, return_inverse=True)
            found = [self._numbers_of(rows[row], size) for row, size in pairs.tolist()]
        else:
            found = [self._numbers_of(row, 0) for row in rows]
        sizes = np.fromiter(map(len, found), np.int64, len(found))
        numbers = np.fromiter((number for each in found for number in each), np.int32)
        firsts, sizes = (sizes.cumsum() - sizes)[places], sizes[places]
        return numbers[spread(firsts, sizes)], np.append(0, sizes.cumsum())
