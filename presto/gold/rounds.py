"""Ties the merged sheets of each round back to the texts that they were taken from."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from presto.gold import ids, journal
from presto.gold.checks import Problem
from presto.gold.following import Finder, Lot
from presto.gold.journal import Correction
from presto.gold.merge import merge_sheets, passage_starts
from presto.gold.returned import read_sheet
from presto.gold.reviews import SUFFIX, Reviews


def _corrections(path: Path) -> Iterator[tuple[str, Correction]]:
    """Each settled token of a `merged.tsv`, with the key of its text, or "" if its row does not give one."""
    sheet = read_sheet(path)
    merge = merge_sheets([sheet], check=False)
    identifiers, complete = merge.columns.get("id"), merge.complete()
    lemmas, tags = merge.column("lemma"), merge.column("pos")
    starts = passage_starts(identifiers).tolist() if identifiers else [0]
    for start, end in pairwise([*starts, len(merge)]):
        for row in (start + np.flatnonzero(complete[start:end])).tolist():
            # Without an identifier, the sheet stands for a version of the text: an export has all of it.
            key, version, position = (identifiers and ids.parse(identifiers[row])) or ("", merge.wording.version, row)
            anchor = merge.wording.quote(row, start, end)._replace(version=version, position=position)
            yield key, Correction(anchor, lemmas[row], tags[row], merge.tagset, sheet.line(row))


def anchor_rounds(merged: Sequence[Path], finder: Finder, folder: Path) -> list[Problem]:
    """Writes journals under `folder`, and gives the rows that no text has. A later round's word stands."""
    names = {ids.text_key(name): name for name in finder.texts}
    groups: dict[tuple[Path, str, str], list[Correction]] = {}
    for path in merged:
        for key, correction in _corrections(path):
            groups.setdefault((path, key, correction.anchor.version), []).append(correction)
    lots = [Lot.of(names.get(key, ""), [one.anchor for one in each]) for (_, key, _), each in groups.items()]
    found: dict[str, list[Correction]] = {}
    problems = []
    for ((path, _, _), corrections), owners in zip(groups.items(), finder.owners(lots), strict=True):
        for name in owners:
            found.setdefault(name, []).extend(corrections)
        for each in () if owners else corrections:
            problems.append(Problem(str(path), each.line, "not applied, as no text has it", str(each.anchor)))
    for name, corrections in found.items():
        journal.write(Reviews(folder).folder(name) / f"sheets{SUFFIX}", corrections)
    return problems
