"""How the parts of a corpus differ: specific words, and the spellings of a lemma."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from presto.columns import Array
from presto.errors import PrestoError
from presto.formats.arrow import distinct
from presto.progress import track
from presto.search import measures
from presto.search.counting import Unit
from presto.search.index import Index
from presto.search.results import Result, constant
from presto.search.subcorpus import Partition
from presto.search.vocabulary import untypeset

MAX_ROWS = 10_000_000


def sizes(divided: Partition) -> Result:
    parts = divided.parts.values()
    columns = {
        "part": np.array(list(divided.parts), object),
        "texts": np.array([part.texts.sum() for part in parts], np.int64),
        "tokens": np.array([part.type_frequencies().sum() for part in parts], np.int64),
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
    chosen = [unit.code(word) for word in dict.fromkeys([words] if isinstance(words, str) else words)]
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
            f"{len(codes):,} words in {len(counted):,} parts make more than {MAX_ROWS:,} rows; "
            "ask for some lemmas, the top of each part or a minimum frequency"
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
    remarks = divided.remarks + unit.remarks
    if len(counted) == 1:
        remarks.append("There is only one part, so nothing is specific to it.")
    result = Result.stacked(blocks, [unit.attribute, "part", "frequency", "score"], remarks)
    used, result.columns[unit.attribute] = distinct(result.columns[unit.attribute])
    result.spell_out(unit.attribute, unit.vocabulary.take(used))
    result.spell_out("part", np.array(list(divided.parts), object))
    return result


def spellings(index: Index, divided: Partition, lemma: str) -> Result:
    """The forms of a lemma in each part, with their share of the lemma there. Case and long s are ignored."""
    unit = Unit(index)
    types = np.flatnonzero(unit.codes == unit.code(lemma))
    forms, norms = (
        [untypeset(word.lower()) for word in index.vocabularies[name].take(index.codes[name][types])]
        for name in ("form", "norm")
    )
    blocks: list[dict[str, Array]] = []
    for name, part in divided.parts.items():
        counts: Counter[tuple[str, str]] = Counter()
        for form, norm, frequency in zip(forms, norms, part.type_frequencies()[types].tolist(), strict=True):
            counts[form, norm] += frequency
        rows = sorted((+counts).items(), key=lambda row: (-row[1], row[0]))
        frequencies = np.array([frequency for _, frequency in rows], np.int64)
        blocks.append(
            {
                "form": np.array([form for (form, _), _ in rows], object),
                "norm": np.array([norm for (_, norm), _ in rows], object),
                "part": constant(name, len(rows)),
                "frequency": frequencies,
                "share": frequencies / frequencies.sum(),
            }
        )
    return Result.stacked(blocks, ["form", "norm", "part", "frequency", "share"], divided.remarks)
