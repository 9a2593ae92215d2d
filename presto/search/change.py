"""How the parts of a corpus differ: their sizes and their specific words."""

from collections.abc import Iterable

import numpy as np

from presto.errors import PrestoError
from presto.formats.arrow import distinct
from presto.progress import track
from presto.search import measures
from presto.search.counting import Unit
from presto.search.results import Result
from presto.search.subcorpus import Partition
from presto.translation import gettext

MAX_ROWS = 10_000_000
_MOST_DOUBTED = 20  # words


def sizes(divided: Partition) -> Result:
    counts = [part.sizes() for part in divided.parts.values()]
    columns = {
        "part": np.array(list(divided.parts), object),
        "texts": np.array([np.count_nonzero(each) for each in counts], np.int64),
        "tokens": np.array([each.sum() for each in counts], np.int64),
    }
    return Result(columns, divided.remarks)


def specificity(
    divided: Partition,
    unit: Unit,
    *,
    words: str | Iterable[str] = (),
    min_frequency: int = 1,
    top: int | None = None,
) -> Result:
    """Each word's score in each part, against all the parts together. `top` keeps the most over-used.

    Sizes count every token whatever the tag filter, so that a word has one score in every table.
    """
    words = list(dict.fromkeys([words] if isinstance(words, str) else words))
    chosen = list(map(unit.code, words))
    in_corpus, corpus, counted = np.zeros(len(unit.vocabulary), np.int64), 0, []
    for part in track(divided.parts.values(), "Counting"):
        by_type = part.type_frequencies()
        in_part, size = unit.total(by_type), int(by_type.sum())
        present = np.flatnonzero(in_part > 0)
        counted.append((present, in_part[present], size))
        in_corpus += in_part
        corpus += size
    codes = np.array(chosen) if chosen else np.flatnonzero(in_corpus >= max(min_frequency, 1))
    if top is None and len(codes) * len(counted) > MAX_ROWS:
        raise PrestoError(
            gettext(
                "%(words)s words in %(parts)s parts make more than %(most)s rows; "
                "ask for some lemmas, the top of each part or a minimum frequency",
                words=f"{len(codes):,}",
                parts=f"{len(counted):,}",
                most=f"{MAX_ROWS:,}",
            )
        )
    blocks = []
    for number, (present, frequencies, size) in enumerate(counted):
        in_part = np.zeros(len(in_corpus), np.int64)
        in_part[present] = frequencies
        rows = codes if top is None else codes[in_part[codes] * corpus > in_corpus[codes] * size]
        scores = measures.specificity(in_part[rows], in_corpus[rows], size, corpus)
        order = np.arange(len(rows)) if chosen and top is None else np.argsort(-scores, stable=True)[:top]
        rows, parts = rows[order], np.full(len(order), number)
        blocks.append({unit.attribute: rows, "part": parts, "frequency": in_part[rows], "score": scores[order]})
    remarks = divided.remarks + unit.remarks + [doubt for word in words[:_MOST_DOUBTED] for doubt in unit.doubts(word)]
    if len(counted) == 1:
        remarks.append(gettext("There is only one part, so nothing is specific to it."))
    result = Result.stacked(blocks, [unit.attribute, "part", "frequency", "score"], remarks)
    used, result.columns[unit.attribute] = distinct(result.columns[unit.attribute])
    result.spell_out(unit.attribute, unit.vocabulary.take(used))
    result.spell_out("part", np.array(list(divided.parts), object))
    return result
