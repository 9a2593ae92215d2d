"""How a lemma is written in each part of a corpus. Case, the long s and the shape of the apostrophe are ignored."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from presto.search.counting import Unit
from presto.search.results import Result
from presto.search.subcorpus import Partition
from presto.search.vocabulary import lowered

Spelling = tuple[str, str]  # the modern form, and the written one


class Spellings(NamedTuple):
    table: Result  # `share` is of the lemma in the part, and `norm_share` of its modern form
    queries: dict[Spelling, str]

    def by_norm(self) -> dict[str, dict[str, dict[str, dict[str, Any]]]]:
        """Rows by modern form, by spelling and by part. The forms most often spelt otherwise than today come first."""
        respelt, totals, spelt, rows = Counter[str](), Counter[str](), Counter[Spelling](), list(self.table.rows())
        for row in rows:
            respelt[row["norm"]] += row["frequency"] * (row["form"] != row["norm"])
            totals[row["norm"]] += row["frequency"]
            spelt[row["norm"], row["form"]] += row["frequency"]
        found: dict[str, dict[str, dict[str, dict[str, Any]]]] = {}
        for row in sorted(
            rows, key=lambda row: (-respelt[row["norm"]], -totals[row["norm"]], -spelt[row["norm"], row["form"]])
        ):
            found.setdefault(row["norm"], {}).setdefault(row["form"], {})[row["part"]] = row
        return found

    def crossed(self) -> Result:
        """A row for each spelling and a column for each part."""
        parts = list(dict.fromkeys(self.table.columns["part"]))
        rows = [
            [norm, form, *(own[part]["frequency"] if part in own else 0 for part in parts)]
            for norm, forms in self.by_norm().items()
            for form, own in forms.items()
        ]
        return Result(
            Result.of_rows(["norm", "form", *(f" {part}" for part in parts)], rows).columns, self.table.remarks
        )


def spellings(divided: Partition, unit: Unit, lemma: str) -> Spellings:
    index, types = unit.index, np.flatnonzero(unit.codes == unit.code(lemma))
    norms, forms = (index.vocabularies[name].take(index.codes[name][types]).tolist() for name in ("norm", "form"))
    keys = [(lowered(norm), lowered(form)) for norm, form in zip(norms, forms, strict=True)]
    written, rows = defaultdict[Spelling, set[Spelling]](set), []
    for key, norm, form in zip(keys, norms, forms, strict=True):
        written[key].add((norm, form))
    for name, part in divided.parts.items():
        counts, totals = Counter[Spelling](), Counter[str]()
        for key, frequency in zip(keys, part.type_frequencies()[types].tolist(), strict=True):
            counts[key] += frequency
            totals[key[0]] += frequency
        ranked, total = sorted((+counts).items(), key=lambda row: (-row[1], row[0][::-1])), counts.total()
        rows += [[form, norm, name, count, count / total, count / totals[norm]] for (norm, form), count in ranked]
    table = Result.of_rows(["form", "norm", "part", "frequency", "share", "norm_share"], rows)
    queries = {
        key: unit.query(lemma, form=sorted({form for _, form in own}), norm=sorted({norm for norm, _ in own}))
        for key, own in written.items()
    }
    return Spellings(Result(table.columns, divided.remarks + unit.remarks + unit.doubts(lemma)), queries)
