"""The commonest analyses of a corpus that the lexicon does not simply list: where one mistake costs the most."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto.errors import InputError
from presto.fields import Analysis
from presto.formats.lines import quoted
from presto.pipeline import load_with
from presto.progress import track
from presto.settings import TaggerSettings

ORIGINS = ("rule", "corpus", "guess")


class Pair(NamedTuple):
    """A form in small letters and a lemma, with their commonest analysis and the first passage that has it."""

    tokens: int
    analysis: Analysis
    context: str


def audit(paths: Sequence[Path], tagger: TaggerSettings, fault: Callable[[InputError], None]) -> list[Pair]:
    """The commonest first. What people have given a lemma is left out."""
    pipeline, counts, contexts = load_with(tagger), Counter[Analysis](), dict[Analysis, str]()
    for path in track(paths, "Tagging"):
        try:
            document = pipeline.tag_file(path)
        except InputError as error:
            fault(error)
            continue
        for number, first, count in zip(*np.unique(document.tagged(), True, return_counts=True), strict=True):
            if (row := document.analyses.rows[number]).origin in ORIGINS and any(map(str.isalpha, row.form)):
                counts[row] += int(count)
                contexts[row] = contexts.get(row) or quoted(document, int(first))
    pairs: dict[tuple[str, str], Pair] = {}
    for row, count in counts.most_common():
        pair = pairs.get(key := (row.form.lower(), row.lemma), Pair(0, row, contexts[row]))
        pairs[key] = pair._replace(tokens=pair.tokens + count)
    return sorted(pairs.values(), key=lambda pair: (-pair.tokens, pair.analysis))
