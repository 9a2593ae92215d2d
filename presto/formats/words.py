"""What a reader needs to know of words, which it is told by a layer above."""

from collections.abc import Callable
from typing import NamedTuple

from presto.boundaries import Boundaries
from presto.formats.breaks import Plausibility
from presto.tokenizer import Tokens


class Words(NamedTuple):
    plausibility: Plausibility
    divide: Callable[[Tokens], Boundaries] = lambda tokens: {}  # where the tokenizer's tokens are not the words
