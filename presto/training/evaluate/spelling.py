"""Word accuracy of modernised text."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from presto.pipeline import Pipeline

_WORD = re.compile(r"\w+['’]?|\S")


def line_pairs(pipeline: Pipeline, lines: Sequence[tuple[str, str]]) -> Iterator[tuple[list[str], list[str]]]:
    """The tokens of our spelling and of the reference, for each line."""
    ours = pipeline.normalise("\n".join(old for old, _ in lines)).split("\n")
    for given, (_, reference) in zip(ours, lines, strict=True):
        yield _WORD.findall(given), _WORD.findall(reference)


def word_accuracy(pipeline: Pipeline, lines: Sequence[tuple[str, str]]) -> float:
    """100, less the token edits that turn our text into the reference, per hundred tokens of the reference.

    Case and accents count, and punctuation marks and hyphens are tokens.
    """
    pairs = list(line_pairs(pipeline, lines))
    return 100 - 100 * sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(right) for _, right in pairs)
