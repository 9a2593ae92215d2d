"""How far one must go to find a form: the modern lexicon, each loop of archaisation, or the final lexicon."""

from collections.abc import Sequence

import numpy as np

from presto.columns import Array
from presto.lexicon.archaisation import BUDGET, LOOPS
from presto.lexicon.engine import PATH_BITS, PATH_STEPS
from presto.lexicon.lookup import Analyser
from presto.lexicon.numerals import NUMERAL

LEVELS = ["modern lexicon", *(f"loop {loop}" for loop in range(1, LOOPS + 1)), "final lexicon", "missing"]
FINAL, MISSING = len(LEVELS) - 2, len(LEVELS) - 1


def levels(analyser: Analyser, forms: Sequence[str]) -> Array:
    """An index into LEVELS for each form. The final lexicon adds costlier rules, numerals and patches."""
    parts = [np.zeros(0, int)]
    for batch, folded, found in analyser.batches(forms):
        rules = sum((found.path >> PATH_BITS * step) > 0 for step in range(PATH_STEPS)) * (found.cost > 0)
        # A letter that is always replaced, such as the long s, takes the first loop.
        letters = np.array([key != form.lower().replace("’", "'") for key, form in zip(folded, batch, strict=True)])
        level = np.maximum(rules, letters[found.word])
        level[(level > LOOPS) | (found.cost > BUDGET) | (found.entry >= analyser.first_patched)] = FINAL
        parts.append(np.array([FINAL if NUMERAL.fullmatch(key) else MISSING for key in folded]))
        parts[-1][found.roman > 0] = FINAL
        np.minimum.at(parts[-1], found.word, level)
    return np.concatenate(parts)
