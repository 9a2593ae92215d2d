"""Ties a correction to the words around its token, so that it is found again after the text is edited."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from presto.columns import Array, Column
from presto.document import Document
from presto.gold.letters import Letters, Span
from presto.identifiers import Numbering

CONTEXT = 16  # tokens kept on each side
MIN_MATCH = 6  # of those, how many must still stand next to the token
MAX_SENTENCE_CHANGED = 0.25
_NEAR = 200  # letters, between a token and the pieces that it was split or joined into


class Anchor(NamedTuple):
    version: str  # the digest of the text's forms: while it holds, `position` is exact
    position: int
    left: str
    form: str
    right: str
    sentence: tuple[int, int] = (CONTEXT, CONTEXT)  # tokens of the same sentence, to the left and right
    # The most context that another token of the text shared with this one. A match no better than that may
    # be the other token. Where it was not measured, a whole side's worth is asked for.
    rival: int = CONTEXT - 1
    twin: tuple[int, int] = (0, 1)  # among tokens that share all their context: which one, of how many

    def __str__(self) -> str:
        return " ".join([*self.left.split()[-5:], f"[{self.form}]", *self.right.split()[:5]])


def spelling(form: str) -> str:
    """The form as a single word, the same from a TEI file as from a spreadsheet."""
    return "_".join(unicodedata.normalize("NFC", form).split()) or "_"


def spelt(forms: Column) -> Column:
    return Column.of(map(spelling, forms.values)).take(forms.codes)


def _digest(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), "little", signed=True)


def _runs(equal: Array) -> tuple[Array, Array]:
    """For each row of a comparison of windows, how far the match runs to the left and to the right."""
    return equal[:, CONTEXT - 1 :: -1].cumprod(1).sum(1), equal[:, CONTEXT + 1 :].cumprod(1).sum(1)


class AnchoredText:
    """A text's forms, ready to make anchors and to find them."""

    def __init__(self, forms: Column, sentences: Array, numbering: Numbering | None = None) -> None:
        self._numbering = numbering or Numbering()
        self.forms, self.words, self.sentences = forms, spelt(forms), sentences
        self._digests = {word: _digest(word) for word in self.words.values}
        by_type = np.array([self._digests[word] for word in self.words.values], "<i8")
        self._cells = np.pad(by_type[forms.codes], (CONTEXT, CONTEXT + 1))
        self._windows = np.lib.stride_tricks.sliding_window_view(self._cells, 2 * CONTEXT + 1)
        self.version = blake2b(self._cells.tobytes(), digest_size=5).hexdigest()
        self._stretches: dict[tuple[object, ...], list[Span]] = {}
        self._occurrences: dict[int, tuple[Array, Array, Array]] = {}

    @classmethod
    def of(cls, document: Document) -> AnchoredText:
        return cls(document.forms, document.sentences, document.numbering)

    @cached_property
    def letters(self) -> Letters:
        return Letters(self.words)

    def spans(self, anchors: Sequence[Anchor]) -> list[Span | None]:
        """Where each anchor's form stands among `letters`, whether or not it is one token now."""
        tokens = self.find(anchors)
        edges = self.letters.starts.take(np.array([token or 0 for token in tokens], int)[:, None] + [0, 1], mode="clip")
        rows = zip(anchors, tokens, edges.tolist(), strict=True)
        return [self._stretch(anchor) if token is None else (start, end) for anchor, token, (start, end) in rows]

    def _stretch(self, anchor: Anchor) -> Span | None:
        """If all the anchor's context is there, however divided."""
        if (key := anchor[2:5]) not in self._stretches:
            self._stretches[key] = self.letters.spans(*(part.replace(" ", "") for part in key))
        found, (which, twins) = self._stretches[key], anchor.twin
        if anchor.version == self.version and 0 <= anchor.position < len(self.words):  # a row that someone changed
            distances = {span: abs(span[0] - self.letters.starts[anchor.position]) for span in found}
            return min((span for span in found if distances[span] < _NEAR), key=distances.__getitem__, default=None)
        # The text has changed, so a mark inside the form is its editor's, and makes other words of it.
        found = [span for span in found if span[1] - span[0] <= len(anchor.form)]
        if len(found) == twins and len(f"{anchor.left} {anchor.right}".split()) > min(anchor.rival, MIN_MATCH - 1):
            return found[which]
        # The token still has its number, if that was the tokenizer's.
        token = int(self._numbers.searchsorted(anchor.position + 1))
        if self._numbers[token] != anchor.position + 1 or not self._numbering.jumps or len(found) < twins:
            return None
        return next((span for span in found if span[0] == self.letters.starts[token]), None)

    @cached_property
    def _numbers(self) -> Array:
        return np.append(self._numbering.numbers(len(self.words)), np.iinfo(np.int64).max)

    def span(self, start: int, end: int) -> str:
        codes = self.words.codes[max(start, 0) : max(end, 0)].tolist()
        return " ".join(map(self.words.values.__getitem__, codes))

    def quote(self, token: int, start: int = 0, end: int | None = None) -> Anchor:
        """An anchor that knows only the passage from `start` to `end`, and nothing of its look-alikes."""
        after = int(np.searchsorted(self.sentences, token, "right"))
        return Anchor(
            self.version,
            token,
            self.span(max(token - CONTEXT, start), token),
            self.words[token],
            self.span(token + 1, min(token + 1 + CONTEXT, len(self.words) if end is None else end)),
            (token - int(self.sentences[after - 1]), int(self.sentences[after]) - token - 1),
        )

    def anchors(self, tokens: Iterable[int]) -> list[Anchor]:
        made, seen = [], dict[bytes, tuple[Array, int]]()
        for token in tokens:
            window = self._windows[token]
            if (key := window.tobytes()) not in seen:
                places, scores = self._matches(window)
                whole = scores == np.count_nonzero(window) - 1
                seen[key] = places[whole], int(scores[~whole].max(initial=0))
            twins, rival = seen[key]
            twin = int(np.searchsorted(twins, token)), len(twins)
            made.append(self.quote(token)._replace(rival=rival, twin=twin))
        return made

    def find(self, anchors: Iterable[Anchor]) -> list[int | None]:
        """Each anchor's token, or None where it is gone or cannot be told from another."""
        found: list[int | None] = []
        seen: dict[tuple[str, str, str], tuple[Array, Array, Array, Array]] = {}
        for anchor in anchors:
            if anchor.version == self.version and 0 <= anchor.position < len(self.words):
                found.append(anchor.position if self.words[anchor.position] == anchor.form else None)
                continue
            if (key := (anchor.left, anchor.form, anchor.right)) not in seen:
                window = self._window(anchor)
                places, scores = self._matches(window)
                seen[key] = window, places[scores == np.count_nonzero(window) - 1], places, scores
            # Where the words around it are now divided otherwise, their letters are still the same.
            if len(seen[key][1]) == anchor.twin[1] or not (stretch := self._stretch(anchor)):
                found.append(self._choose(anchor, *seen[key]))
            else:
                token, offset = self.letters.token_at(stretch[0])
                found.append(token if not offset and self.words[token] == anchor.form else None)
        return found

    def _window(self, anchor: Anchor) -> Array:
        left = anchor.left.split()[-CONTEXT:]
        words = [*left, anchor.form, *anchor.right.split()[:CONTEXT]]
        window, start = np.zeros(2 * CONTEXT + 1, np.int64), CONTEXT - len(left)
        window[start : start + len(words)] = [self._digests.get(word) or _digest(word) for word in words]
        return window

    def _matches(self, window: Array) -> tuple[Array, Array]:
        """The tokens with this form and two of its neighbours, and how much context each one shares."""
        form = int(window[CONTEXT])
        if form not in self._occurrences:
            at, cells = np.flatnonzero(self._cells == form), self._cells
            before, after = cells[at - 1] ^ cells[at - 2] >> 1, cells[at + 1] ^ cells[at + 2] >> 1
            self._occurrences[form] = at - CONTEXT, before, after
        places, before, after = self._occurrences[form]
        near = before == window[CONTEXT - 1] ^ window[CONTEXT - 2] >> 1
        places = places[near | (after == window[CONTEXT + 1] ^ window[CONTEXT + 2] >> 1)]
        left, right = _runs((self._windows[places] == window) & (window != 0))
        return places, left + right

    def _choose(self, anchor: Anchor, window: Array, whole: Array, places: Array, scores: Array) -> int | None:
        which, twins = anchor.twin
        if len(whole) or twins > 1:
            enough = np.count_nonzero(window) > min(anchor.rival + 1, MIN_MATCH)
            return int(whole[which]) if enough and which < twins == len(whole) else None
        close = places[scores >= max(anchor.rival + 1, MIN_MATCH)].tolist()
        fitting = [token for token in close if _is_same_place(anchor, window, self._windows[token])]
        return fitting[0] if len(fitting) == 1 else None


def _is_same_place(anchor: Anchor, then: Array, now: Array) -> bool:
    """When a sentence is cut out or put in, a like word nearby can slide into half of the token's context."""
    changed = wanted = 0
    sides = slice(CONTEXT - 1, None, -1), slice(CONTEXT + 1, None)
    for side, size in zip(sides, anchor.sentence, strict=True):
        old, new = ([word for word in window[side].tolist() if word] for window in (then, now))
        own = Prefix.similarity(old, new)
        for one, other in ((old, new), (new, old)):
            lookalikes = (at + 1 for at, word in enumerate(one) if word == then[CONTEXT])
            if any(Prefix.similarity(one[at:], other) > own + 1 for at in lookalikes):
                return False
        old = old[:size]
        changed += min(Levenshtein.distance(old, new[:end]) for end in range(len(new) + 1))
        wanted += len(old)
    return changed <= MAX_SENTENCE_CHANGED * wanted
