"""A text's tokens and sentences, as people have divided it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from presto.boundaries import levels_at
from presto.columns import Array, Column
from presto.document import Level
from presto.gold.anchors import AnchoredText
from presto.gold.letters import Span, tokens_of

Levels = Mapping[int, Level]  # what starts at places among the letters


def _changed(places: Array, changes: Mapping[int, bool]) -> Array:
    """Rising places, with some put in and some taken out."""
    changed, are_in = np.array(sorted(changes.items()), np.int64).reshape(-1, 2).T
    at = places.searchsorted(changed)
    others, added = np.delete(places, at[places.take(at) == changed]), changed[are_in > 0]
    return np.insert(others, others.searchsorted(added), added)


class Division:
    """`base` is the text as it was handed to people, and `levels` are their changes. No file is read again."""

    def __init__(self, base: AnchoredText, levels: Levels) -> None:
        self.base, old = base, base.letters.starts
        self.levels = {place: level for place, level in levels.items() if 0 < place < len(base.letters.text)}
        self.starts = _changed(old, {place: level != "nothing" for place, level in self.levels.items()})
        opens = _changed(old.take(base.sentences), {place: level == "sentence" for place, level in self.levels.items()})
        self.sentences = self.starts.searchsorted(opens)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def span(self, token: int) -> Span:
        return int(self.starts[token]), int(self.starts[token + 1])

    def token_at(self, place: int) -> int:
        return min(max(int(self.starts.searchsorted(place, "right")) - 1, 0), len(self) - 1)

    def tokens(self, spans: Array) -> Array:
        return tokens_of(spans, self.starts)

    def level_at(self, place: int) -> Level:
        return levels_at([place], self.starts, self.sentences)[0]

    def levels_in(self, span: Span) -> dict[int, Level]:
        places = self.starts[self.token_at(span[0]) + 1 : self.starts.searchsorted(span[1])].tolist()
        return dict(zip(places, levels_at(places, self.starts, self.sentences), strict=True))

    def origins(self, tokens: slice = slice(None)) -> tuple[Array, Array]:
        """For these tokens, the base's token in which each starts, and whether it is a new one."""
        starts, ends, old = self.starts[:-1][tokens], self.starts[1:][tokens], self.base.letters.starts
        origins = old.searchsorted(starts, "right") - 1
        return origins, (old.take(origins) != starts) | (old.take(origins + 1) != ends)

    def forms_of(self, tokens: slice) -> Column:
        (origins, is_new), text = self.origins(tokens), self.base.letters.text
        old = self.base.forms.take(origins).compact()
        new = (text[slice(*self.span(token))] for token in np.flatnonzero(is_new) + (tokens.start or 0))
        values, codes = Column.of([*old.values, *new]), old.codes
        codes[is_new] = np.arange(len(old.values), len(values))
        return values.take(codes).compact()

    @cached_property
    def forms(self) -> Column:
        return self.forms_of(slice(None)) if self.levels else self.base.forms

    def words(self, start: int, end: int) -> str:
        """Some tokens, as context."""
        edges, text = self.starts[max(start, 0) : max(end + 1, 0)].tolist(), self.base.letters.text
        return " ".join(map(text.__getitem__, map(slice, edges, edges[1:])))
