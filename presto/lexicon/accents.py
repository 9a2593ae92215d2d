"""Passages that were printed without accents, as Gothic type was. There, a missing accent is no evidence."""

import re
import unicodedata

import numpy as np

from presto.columns import Array, Column, gaps

STRETCH = 300  # tokens. Text that uses accents at all has one far more often.
_ACCENT = re.compile("[éèàêÉÈÀÊ\u0300\u0301]")
_MARKS = re.compile("[\u0300\u0301\u0308\u0327]")  # not the circumflex, for which such prints have an s


def is_bare(forms: Column) -> Array:
    """For each token, whether it is in a long stretch without an accent, or in a text that has none."""
    has_one = np.array([not form.isascii() and _ACCENT.search(form) is not None for form in forms.values], bool)
    accents = has_one.take(forms.codes).nonzero()[0]
    bare = np.full(len(forms), not len(accents))
    for start, end in gaps(accents, len(forms), STRETCH):
        bare[start:end] = True
    return bare


def only_adds_accents(old: str, modern: str) -> bool:
    return old != modern and _MARKS.sub("", unicodedata.normalize("NFD", modern)) == old
