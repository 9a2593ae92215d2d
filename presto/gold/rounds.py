"""Ties the merged sheets of each round back to the texts that they were taken from."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from presto.gold import ids
from presto.gold.checks import Problem
from presto.gold.corrections import Correction, Journal
from presto.gold.following import Finder, Lot
from presto.gold.merge import merge_sheets, passage_starts
from presto.gold.returned import read_sheet


def _corrections(path: Path) -> Iterator[tuple[str, Correction]]:
    """Each settled token of a `merged.tsv`, with the key of its text, or "" if its row does not give one."""
    sheet = read_sheet(path)
    merge = merge_sheets([sheet], check=False)
    identifiers, complete = merge.columns.get("id"), merge.complete()
    settled = {name: merge.column(name) for name in merge.votes}
    starts = passage_starts(identifiers).tolist() if identifiers else [0]
    for start, end in pairwise([*starts, len(merge)]):
        for row in (start + np.flatnonzero(complete[start:end])).tolist():
            # Without an identifier, the sheet stands for a version of the text: an export has all of it.
            key, version, position = (identifiers and ids.parse(identifiers[row])) or ("", merge.anchored.version, row)
            anchor = merge.anchored.quote(row, start, end)._replace(version=version, position=position)
            values = {name: column[row] for name, column in settled.items()}
            yield key, Correction(anchor, values, merge.tagset, sheet.line(row), path=path)


def anchor_rounds(merged: Sequence[Path], finder: Finder) -> tuple[dict[str, Journal], list[Problem]]:
    """A journal for each text, in which a later round's word stands; and the rows that no text has."""
    names = {ids.text_key(name): name for name in finder.texts}
    groups: dict[tuple[Path, str, str], list[Correction]] = {}
    for path in merged:
        for key, correction in _corrections(path):
            groups.setdefault((path, key, correction.anchor.version), []).append(correction)
    lots = [Lot.of(names.get(key, ""), [one.anchor for one in each]) for (_, key, _), each in groups.items()]
    journals: dict[str, Journal] = {}
    problems = []
    for ((path, _, _), corrections), owners in zip(groups.items(), finder.owners(lots), strict=True):
        for name in owners:
            journals.setdefault(name, Journal(path)).corrections.extend(corrections)
        for each in () if owners else corrections:
            problems.append(Problem(str(path), each.line, "not applied, as no text has it", str(each.anchor)))
    return journals, problems
