"""Where words were printed as one (quil, tresbelle), or one word in pieces (a uec, M.D.L.).

The tokenizer goes by spaces and marks. What it cannot know is decided here, as boundaries that stand over its own.
"""

from functools import cache

import numpy as np

from presto.boundaries import places
from presto.columns import Array
from presto.document import Level
from presto.tagging.division import joins
from presto.tagging.division.cuts import Cutter
from presto.tagging.division.parts import cuts_of
from presto.tagging.types import KnownTypes
from presto.tokenizer import Tokens


class Divider:
    def __init__(self, types: KnownTypes, weights: Array) -> None:
        self._types, self.cutter = types, Cutter(types, weights)

    def __call__(self, tokens: Tokens) -> dict[int, Level]:
        """As `boundaries` has them."""
        forms, types = tokens.forms, self._types.of(tokens.forms)
        pieces = (
            joins.broken_words(tokens, types, self._types),
            joins.at_apostrophes(tokens),
            joins.signs_in_pieces(tokens),
        )
        joined = np.unique(np.concatenate(pieces))
        glued = np.setdiff1d(self.cutter.glued(types, tokens.sentences), [joined, joined - 1])
        if not (len(glued) or len(joined)):
            return {}
        starts, cuts = places(forms), cache(cuts_of)
        pairs = zip(glued.tolist(), starts.take(glued).tolist(), strict=True)
        found: dict[int, Level] = {start + cut: "token" for token, start in pairs for cut in cuts(forms[token])}
        return found | dict.fromkeys(starts.take(joined).tolist(), "nothing")
