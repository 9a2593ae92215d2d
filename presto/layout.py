"""The elements of a TEI source that a token stands in, as the field `structure` and as bits."""

import re

import numpy as np

from presto.columns import Array, Column

ELEMENTS = ("text", "p", "lg", "l", "sp", "speaker", "stage", "head")
# In the order in which they stand over each other.
_LAYOUTS = {"stage": "stage", "speaker": "speaker", "head": "heading", "l": "verse", "lg": "verse", "text": "prose"}


def inside(name: str) -> int:
    return 1 << ELEMENTS.index(name)


def opening(name: str) -> int:
    """The bit of an element's first token."""
    return inside(name) << len(ELEMENTS)


def written(bits: Array) -> Column:
    """Such as `text sp <l`, for the first token of a verse in a speech."""

    def label(own: int) -> str:
        return " ".join("<" * bool(own & opening(name)) + name for name in ELEMENTS if own & inside(name))

    values, codes = np.unique(bits, return_inverse=True)
    return Column(list(map(label, values.tolist())), codes.astype(np.int32))


def bits_of(structure: Column) -> Array:
    def bits(label: str) -> int:
        return sum(inside(name) | opening(name) * bool(opens) for opens, name in re.findall(r"(<?)(\w+)", label))

    return np.array(list(map(bits, structure.values)), np.uint16)[structure.codes]


# For each combination of the `inside` bits. Empty for a text that has no markup.
LAYOUTS = Column.of(
    next((layout for name, layout in _LAYOUTS.items() if bits & inside(name)), "") for bits in range(1 << len(ELEMENTS))
)
