"""What becomes of a document's values when it is cut, or joined to others: tokens and words get new numbers."""

from collections.abc import Mapping, Sequence

import numpy as np

from presto.columns import Array, Column
from presto.fields import FIELDS, NO_LINK, Kind

Values = Column | Array  # of a field: a Column for labels, an array for numbers and links


def taken_by_token[Value](by_token: Mapping[int, Value], numbers: Array) -> dict[int, Value]:
    return {new: by_token[old] for new, old in enumerate(numbers.tolist() if by_token else ()) if old in by_token}


def joined_by_token[Value](parts: Sequence[Mapping[int, Value]], starts: Sequence[int]) -> dict[int, Value]:
    return {start + token: value for start, part in zip(starts, parts, strict=False) for token, value in part.items()}


def taken_field(name: str, values: Values, numbers: Array) -> Values:
    """A link to what is left out is lost."""
    if isinstance(values, Column):
        return values.take(numbers)
    taken = values[numbers]
    if FIELDS[name].kind is not Kind.LINK:
        return taken
    places = numbers.searchsorted(taken)
    is_kept = numbers.take(places, mode="clip") == taken
    return np.select([taken < 0, is_kept], [taken, places], NO_LINK).astype(np.int32)


def joined_field(name: str, parts: Sequence[Mapping[str, Values]], sizes: Sequence[int]) -> Values | None:
    """From each part's fields. One that lacks this field has empty labels or no links; numbers have no such value."""
    kind = FIELDS[name].kind
    if kind is Kind.NUMBER:
        return end_to_end([np.asarray(part[name]) if name in part else None for part in parts])
    found = list(zip((part.get(name) for part in parts), sizes, strict=True))
    if kind is Kind.LABEL:
        return Column.concat([own if isinstance(own, Column) else Column.blank(size) for own, size in found])
    links = np.concatenate([own if isinstance(own, np.ndarray) else np.full(size, NO_LINK) for own, size in found])
    return (links + np.cumsum([0, *sizes[:-1]]).repeat(sizes) * (links >= 0)).astype(np.int32)


def end_to_end(arrays: Sequence[Array | None]) -> Array | None:
    """None unless every part has one."""
    present = [array for array in arrays if array is not None]
    return np.concatenate(present) if len(present) == len(arrays) else None
