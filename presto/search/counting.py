"""What statistics count: lemmas, forms or another attribute, of every tag or of some."""

import time

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.search import advice
from presto.search.conditions import types_meeting
from presto.search.index import ATTRIBUTES, Index
from presto.search.scanner import literal, quoted
from presto.search.syntax import Test
from presto.search.vocabulary import fold
from presto.settings import QUERY_TIMEOUT
from presto.translation import gettext

_CLASSES = {
    "noun": {"presto": "Nc", "cattex": "NOMcom", "ud": "NOUN"},
    "verb": {"presto": "V..", "cattex": "VER.*", "ud": "VERB|AUX"},
    "adjective": {"presto": "Ag", "cattex": "ADJqua", "ud": "ADJ"},
    "adverb": {"presto": "R.", "cattex": "ADV.*", "ud": "ADV"},
    "preposition": {"presto": r"S(\+.*)?", "cattex": "PRE.*", "ud": "ADP.*"},
}
CLASSES = {"en": tuple(_CLASSES), "fr": ("nom", "verbe", "adjectif", "adverbe", "préposition")}
_BY_NAME = {fold(name): tags for names in CLASSES.values() for name, tags in zip(names, _CLASSES.values(), strict=True)}


class UnknownWord(PrestoError):
    def __init__(self, attribute: str, word: str, others: list[str]) -> None:
        cause = gettext("the corpus has no %(attribute)s %(word)r", attribute=attribute, word=word)
        super().__init__(cause + gettext("; try %(values)s", values=" | ".join(others)) * bool(others))
        self.word, self.others = word, others


class Unit:
    """`pos` is a regular expression on tags, or one of CLASSES, which hold for any of the three tagsets."""

    def __init__(self, index: Index, attribute: str = "lemma", pos: str | None = None) -> None:
        if attribute not in ATTRIBUTES:
            names = ", ".join(ATTRIBUTES)
            raise PrestoError(gettext("words are counted by %(names)s; not by %(name)r", names=names, name=attribute))
        self.index, self.attribute = index, attribute
        self.vocabulary = index.vocabularies[attribute]
        self.codes = index.codes[attribute]  # of each type; one past the vocabulary if it does not count
        self.remarks: list[str] = []
        self._tags = _tag_pattern(index, pos) if pos else ""
        if pos:
            kept = _tagged(index, self._tags)
            self.codes = np.where(kept, self.codes, len(self.vocabulary))
            if not kept.any():
                self.remarks.append(advice.of_tags(index, pos))

    def total(self, by_type: Array) -> Array:
        """A sum for each word, from a number for each type."""
        return np.bincount(self.codes, by_type, len(self.vocabulary) + 1)[:-1].astype(np.int64)

    def code(self, word: str) -> int:
        code = self.vocabulary.code(word)
        if code is None:
            raise UnknownWord(self.attribute, word, advice.close_values(self.index, self.attribute, word))
        return code

    def doubts(self, word: str) -> list[str]:
        """An old spelling may be the lemma of a few stray tokens, which is not what was meant."""
        others = advice.close_values(self.index, "lemma", word) if self.attribute == "lemma" else []
        if not others or word in others:
            return []
        return [gettext("Most tokens spelt %(word)r have the lemma %(lemma)r.", word=word, lemma=others[0])]

    def query(self, word: str, **others: list[str]) -> str:
        """The query that finds the tokens counted for a word; of these, those that have one of some other values."""
        tests = {name: literal(*own) for name, own in ({self.attribute: [word]} | others).items()}
        tests.setdefault("pos", self._tags)
        return "[" + " & ".join(f"{name}={quoted(pattern)}" for name, pattern in tests.items() if pattern) + "]"


def _tag_pattern(index: Index, pos: str) -> str:
    # In capitals it is a tag of UD.
    if pos.isupper() or not (tags := _BY_NAME.get(fold(pos.strip()).removesuffix("s"))):
        return pos
    if index.tagset not in tags:
        cause = gettext("this corpus has a tagset of its own: give a pattern on its tags, not %(name)r", name=pos)
        raise PrestoError(cause)
    return tags[index.tagset]


def _tagged(index: Index, pos: str) -> Array:
    try:
        return types_meeting(index, Test("pos", pos), time.monotonic() + QUERY_TIMEOUT)
    except (regex.error, TimeoutError, RecursionError, UnicodeError) as error:
        cause = gettext("the tag filter %(tags)r is a wrong regular expression: %(error)s", tags=pos, error=error)
        raise PrestoError(cause) from None
