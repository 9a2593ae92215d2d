"""Figures and Roman numerals, which no lexicon can list."""

import re
from collections.abc import Sequence

import numpy as np

from presto.columns import Array
from presto.tokenizer import ROMAN

CARDINAL, ORDINAL = 1, 2
# It may also be a word, as are dix, lui and mil.
NUMERAL = re.compile(rf"\d[\d.,]*(?:e|er|re|ère|ème|eme|me|o|°)?|\.?{ROMAN}\.?")

_SHAPE = re.compile(r"(?m)^([.mdclxvuij]+?)(e|er|[eè]re|i?[eéè]s?me|me|)\.?$")
_GROUPS = re.compile(rf"\.?(?:{ROMAN}\.)*{ROMAN}\.?")
_NO_WORD = re.compile(r"(?<!^di)x(?<!^x$)|i[ij]|cc|^m\.?[dc](?=\.?[a-z])|^\.")
_IN_CAPITALS = re.compile(r"(?:IV|VI|[VX](?=[eᵉ])|I(?=[eèᵉ][rʳ]))(?![A-Z])")


def _kind(form: str, folded: str) -> int:
    found = _SHAPE.fullmatch(folded)
    if not (found and _GROUPS.fullmatch(found[1]) and (_NO_WORD.search(found[1]) or _IN_CAPITALS.match(form))):
        return 0
    return ORDINAL if found[2] else CARDINAL


def roman(forms: Sequence[str], folded: Sequence[str]) -> Array:
    """CARDINAL or ORDINAL for each form that can only be a Roman numeral, such as xij, M.D.L. or XIVe; else 0."""
    kinds, shaped = np.zeros(len(forms), np.uint8), {each[0] for each in _SHAPE.finditer("\n".join(folded))}
    for at in [at for at, key in enumerate(folded) if key in shaped]:
        kinds[at] = _kind(forms[at], folded[at])
    return kinds
