"""A text as its letters, which stay the same wherever its words are divided."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from presto.columns import BASE, Array, Column
from presto.document import Level
from presto.tokenizer import code_points

Span = tuple[int, int]  # where a token starts and ends among the letters

NEW_SENTENCE = "¶"
_MARKS = "'’ʼ-‐‑_"  # that people add or drop when they split or join words
_WITHOUT_MARKS = str.maketrans("", "", _MARKS)
_KEY = 8  # letters that the index sorts by
_POWERS = np.full(_KEY, BASE).cumprod()


def is_undone(span: Span, place: int, is_join: bool) -> bool:
    """Whether a token is one no more, once the text is joined or else split at this place."""
    return place in span if is_join else span[0] < place < span[1]


def bare(text: str) -> str:
    return text.translate(_WITHOUT_MARKS)


def cuts(letters: str, words: Sequence[str]) -> list[int]:
    """Where each word starts among the letters, and then their end; nothing if the words have other letters.

    So qu' and il fit quil. A mark that no word claims goes with the word before it.
    """
    if bare("".join(words)) != bare(letters):
        return []
    found, at, marks = [0], 0, set(_MARKS)
    for word, following in zip(words, [*words[1:], ""], strict=True):
        for letter in word:
            while letter not in marks and letters[at] in marks:
                at += 1
            at += letter not in marks or letters[at : at + 1] in marks
        while letters[at : at + 1] in marks and following[:1] not in marks:
            at += 1
        found.append(at)
    return found


def _keys(text: str) -> Array:
    """For each place that has enough letters after it."""
    points = code_points(text).astype(np.uint64)
    keys = np.zeros(max(len(points) - _KEY + 1, 0), np.uint64)
    for at in range(_KEY):
        keys += points[at : at + len(keys)] * _POWERS[at]
    return keys


def tokens_of(spans: Array, starts: Array) -> Array:
    """The token that each span is, among those that have these `starts`; -1 if it is none."""
    tokens = starts.searchsorted(spans[:, 0])
    return np.where((starts.take(tokens[:, None] + [0, 1], mode="clip") == spans).all(1), tokens, -1)


class Letters:
    """A text's words with nothing between them."""

    def __init__(self, words: Column) -> None:
        self.text = "".join(words.tolist())
        self.starts = np.append(0, np.array(list(map(len, words.values)), np.int64)[words.codes].cumsum())

    @cached_property
    def _index(self) -> tuple[str, Array, Array, Array]:
        """The text without marks, where each of its letters stands in the whole, and its keys with their places."""
        keys = _keys(text := bare(self.text))
        places = np.flatnonzero(~np.isin(code_points(self.text), code_points(_MARKS)))
        return text, places, keys.take(order := keys.argsort(kind="stable")), order

    def spans(self, left: str, form: str, right: str) -> list[Span]:
        """Each place where the form stands between these letters. Very few are only found as the whole text."""
        (text, places, keys, order), whole = self._index, left + form + right
        if len(passage := bare(whole)) < _KEY:
            return [(len(left), len(left + form))] * (whole == self.text)
        own = _keys(passage)
        firsts, lasts = keys.searchsorted(own), keys.searchsorted(own, "right")
        rarest, found = int((lasts - firsts).argmin()), []
        for at in (order[firsts[rarest] : lasts[rarest]] - rarest).tolist():
            if at < 0 or not text.startswith(passage, at):
                continue
            start = int(places[at])
            if self.text.startswith(whole, exact := start - whole.index(passage[0])):
                found.append((exact + len(left), exact + len(left + form)))
                continue
            _, first, last, _ = cuts(self.text[start : places[at + len(passage) - 1] + 1], [left, form, right])
            found += [(start + first, start + last)] * (first < last)
        return found

    def token_at(self, place: int) -> tuple[int, int]:
        """With the number of its letters before the place."""
        token = int(self.starts.searchsorted(place, "right")) - 1
        return token, place - int(self.starts[token])

    def worded(self, span: Span, levels: Mapping[int, Level]) -> str:
        """A stretch as people write its division: a space between tokens, and a sign between sentences."""
        edges = sorted({*span, *(place for place, level in levels.items() if level != "nothing")})
        signs = {place: f"{NEW_SENTENCE} " for place, level in levels.items() if level == "sentence"}
        return " ".join(signs.get(start, "") + self.text[start:end] for start, end in pairwise(edges))

    def levels(self, span: Span, worded: str) -> dict[int, Level] | None:
        """What starts inside a stretch that is `worded` so; None if it has other letters."""
        sentences = [each.split() for each in worded.split(NEW_SENTENCE)]
        edges = cuts(self.text[slice(*span)], [word for words in sentences for word in words])
        if not edges or len(set(edges)) < len(edges):
            return None
        levels: list[Level] = ["token" if at else "sentence" for words in sentences for at in range(len(words))]
        return {span[0] + edge: level for edge, level in zip(edges[1:-1], levels[1:], strict=True)}
