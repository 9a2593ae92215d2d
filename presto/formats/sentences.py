"""Where the sentences of a table start: at its blank rows, or else after . ! and ?.

Pyrrha drops blank rows but gives each token's reference back. So where punctuation misleads, a suffix there says so.
"""

from collections.abc import Sequence

import numpy as np

from presto.columns import Array, Column
from presto.document import Document

STARTS, CONTINUES = ".start", ".more"


def after_stops(forms: Column) -> Array:
    stops = forms.where(lambda form: form in (".", "!", "?"))
    return np.flatnonzero(stops[:-1] & ~stops[1:]) + 1


def marked(doc: Document) -> dict[int, str]:
    """The references that are not the token's plain number."""
    usual, true = after_stops(doc.forms), doc.sentences[1:-1]
    exceptions = [(STARTS, np.setdiff1d(true, usual)), (CONTINUES, np.setdiff1d(usual, true))]
    return {**doc.own_ids} | {at: doc.token_id(at) + suffix for suffix, tokens in exceptions for at in tokens.tolist()}


def unmark(references: list[str], forms: list[str]) -> list[int] | None:
    """Takes the suffixes off, and gives the rows that start a sentence; None if there was no suffix."""
    rows = [row for row, each in enumerate(references) if each.endswith((STARTS, CONTINUES))]
    if not rows:
        return None
    starts = set(after_stops(Column.of(forms)).tolist())
    for row in rows:
        (starts.add if references[row].endswith(STARTS) else starts.discard)(row)
        references[row] = references[row].rpartition(".")[0]
    return sorted(starts - {0})


def believed(breaks: Sequence[int], stops: Sequence[int], rows: int) -> bool:
    """Whether a table's blank rows are its sentence bounds, given the rows that follow strong punctuation.

    Stray ones miss most full stops, and one after every row is double spacing.
    """
    inner = {stop for stop in stops if 0 < stop < rows}
    return 0 < len(breaks) < rows - 1 and len(inner.intersection(breaks)) >= len(inner) / 3
