"""What statistics count: lemmas, forms or another attribute, of every tag or of some."""

import time

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.conditions import meeting
from presto.search.index import ATTRIBUTES, Index
from presto.search.syntax import Test
from presto.settings import QUERY_TIMEOUT

_CLASSES = {
    "noun": {"presto": "Nc", "cattex": "NOMcom", "ud": "NOUN"},
    "verb": {"presto": "V..", "cattex": "VER.*", "ud": "VERB|AUX"},
    "adjective": {"presto": "Ag", "cattex": "ADJqua", "ud": "ADJ"},
    "adverb": {"presto": "R.", "cattex": "ADV.*", "ud": "ADV"},
    "preposition": {"presto": r"S(\+.*)?", "cattex": "PRE.*", "ud": "ADP.*"},
}
CLASSES = tuple(_CLASSES)


class Unit:
    """`pos` is a regular expression on tags, or one of CLASSES, which hold for any of the three tagsets."""

    def __init__(self, index: Index, attribute: str = "lemma", pos: str | None = None) -> None:
        if attribute not in ATTRIBUTES:
            raise PrestoError(f"words are counted by {', '.join(ATTRIBUTES)}; not by {attribute!r}")
        self.attribute = attribute
        self.vocabulary = index.vocabularies[attribute]
        self.codes = index.codes[attribute]  # of each type; one past the vocabulary if it does not count
        self.remarks: list[str] = []
        self._tags = _tag_pattern(index, pos) if pos else ""
        if self._tags:
            kept = _tagged(index, self._tags)
            self.codes = np.where(kept, self.codes, len(self.vocabulary))
            if not kept.any():
                tags = index.vocabularies["pos"].take(np.arange(len(index.vocabularies["pos"])))
                self.remarks.append(f"No tag matches {pos!r}. The tags are {' '.join(tags)}.")

    def total(self, by_type: Array) -> Array:
        """A sum for each word, from a number for each type."""
        return np.bincount(self.codes, by_type, len(self.vocabulary) + 1)[:-1].astype(np.int64)

    def code(self, word: str) -> int:
        code = self.vocabulary.code(word)
        if code is None:
            alike = " or ".join(self.vocabulary[code] for code in self.vocabulary.alike(word))
            raise PrestoError(f"the corpus has no {self.attribute} {word!r}" + (alike and f"; try {alike}"))
        return code

    def query(self, word: str) -> str:
        """The query that finds the tokens counted for a word."""
        tests = {self.attribute: regex.escape(word, literal_spaces=True)}
        tests.setdefault("pos", self._tags)
        quoted = {name: pattern.replace('"', '""') for name, pattern in tests.items() if pattern}
        return "[" + " & ".join(f'{name}="{pattern}"' for name, pattern in quoted.items()) + "]"


def _tag_pattern(index: Index, pos: str) -> str:
    pattern = _CLASSES.get(pos, {}).get(index.tagset, pos)
    if pos in _CLASSES and pattern == pos:
        raise PrestoError(f"this corpus has a tagset of its own: give a pattern on its tags, not {pos!r}")
    return pattern


def _tagged(index: Index, pos: str) -> Array:
    try:
        return meeting(index, Test("pos", pos), time.monotonic() + QUERY_TIMEOUT)
    except (regex.error, TimeoutError, RecursionError, UnicodeError) as error:
        raise PrestoError(f"the tag filter {pos!r} is a wrong regular expression: {error}") from None
