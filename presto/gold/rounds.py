"""Ties the merged sheets of each round back to the texts that they were taken from."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from presto.columns import Array
from presto.formats.token_table import ASKED, SHOWN
from presto.gold import ids
from presto.gold.anchors import AnchoredText
from presto.gold.checks import Problem, likely_tagset
from presto.gold.corrections import Boundary, Correction, Journal
from presto.gold.following import Finder, Lot
from presto.gold.returned import read_sheet


def _redivided(positions: Array) -> Array:
    """The rows that were split or joined, by their identifiers: they are tokens even if they have no answer yet."""
    steps = np.diff(positions)
    return np.append(steps != 1, False) | np.append(False, steps != 1) if positions.max() >= 0 else positions >= 0


def _corrections(path: Path) -> Iterator[tuple[str, Correction]]:
    """What a `merged.tsv` has settled, each with the key of its text, or "" if its passage does not give one."""
    sheet = read_sheet(path)
    tags, opens, identifiers = likely_tagset([sheet]), sheet.sentence_starts(), sheet.column("id")
    passages, positions = ids.passage_starts(identifiers, opens), ids.positions(identifiers)
    anchored = AnchoredText(sheet.columns["form"], np.unique([*opens, *passages, len(sheet)]))
    settled = {name: sheet.cleaned(name, tags) for name in SHOWN if name in sheet.columns}
    complete, levels = np.logical_and.reduce([settled[name].where(bool) for name in ASKED]), sheet.column("boundary")
    changed = levels.where(("sentence", "token").__contains__)
    for start, end in pairwise([*passages.tolist(), len(sheet)]):
        # Without an identifier, the sheet stands for a version of the text: an export has all of it.
        named = next(filter(None, map(ids.parse, identifiers.take(slice(start, end)).tolist())), None)
        key, version, _ = named or ("", anchored.version, 0)
        numbers = np.maximum.accumulate(positions[start:end].clip(named[2])) if named else np.arange(start, end)
        is_token = complete[start:end] | _redivided(positions[start:end])
        for at in np.flatnonzero(is_token | changed[start:end]).tolist():
            anchor = anchored.quote(row := start + at, start, end)._replace(version=version, position=int(numbers[at]))
            values = {name: column[row] for name, column in settled.items() if complete[row]}
            if is_token[at]:
                yield key, Correction(anchor, values, tags, sheet.line(row), path=path)
            if changed[row]:
                boundary = Boundary(0, "sentence" if levels[row] == "sentence" else "token")
                yield key, Correction(anchor, {}, tags, sheet.line(row), path=path, boundary=boundary)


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
