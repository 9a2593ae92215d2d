"""The sheets that annotators get: a workbook, TSV, or Pyrrha's import table."""

from itertools import groupby, pairwise
from pathlib import Path
from typing import Literal

from presto.document import Analysis, Column, Document
from presto.files import atomic
from presto.formats import pyrrha
from presto.gold.disambiguation import choices
from presto.gold.merge import passage_starts
from presto.gold.projection import Columns, joined
from presto.gold.workbook import write_columns, write_workbook
from presto.tagset import TAGS, detect

Format = Literal["xlsx", "tsv", "pyrrha"]
NEEDED = ["form", "lemma", "pos", "check", "candidates", "sentence", "id"]
CONTEXT = 7


def _sheet(columns: Columns) -> Columns:
    forms, left, right = columns["form"], [], []
    for start, end in pairwise([*passage_starts(Column.of(columns["id"])).tolist(), len(forms)]):
        left += [" ".join(forms[max(row - CONTEXT, start) : row]) for row in range(start, end)]
        right += [" ".join(forms[row + 1 : min(row + 1 + CONTEXT, end)]) for row in range(start, end)]
    return {
        "left": left,
        "form": forms,
        "right": right,
        **{name: columns[name] for name in ("lemma", "pos", "check")},
        "candidates": list(map(joined, choices(columns))),
        **{name: columns[name] for name in ("sentence", "text", "year", "id") if name in columns},
    }


def write(columns: Columns, path: Path, format: Format) -> None:
    """In a workbook, the tag's drop-down has the candidates first and then the rest of the tagset."""
    tagset = detect(columns["pos"])
    tags = TAGS.get(tagset) or sorted({tag for row in choices(columns) for _, tag in row if tag})
    if format == "tsv":
        write_columns(path, _sheet(columns), guarded=True)
    elif format == "xlsx":
        offered = choices(columns)
        lists = {
            "lemma": [tuple(dict.fromkeys(lemma for lemma, _ in row if lemma)) for row in offered],
            "pos": [tuple(dict.fromkeys([*(tag for _, tag in row if tag), *tags])) for row in offered],
        }
        write_workbook(path, _sheet(columns), lists, list(map(bool, columns["check"])))
    else:
        _write_pyrrha(columns, path, tagset)


def _write_pyrrha(columns: Columns, path: Path, tagset: str) -> None:
    rows = zip(columns["sentence"], map(Analysis, columns["form"], columns["lemma"], columns["pos"]), strict=True)
    sentences = [[row for _, row in tokens] for _, tokens in groupby(rows, lambda row: row[0])]
    doc = Document.from_analyses(sentences, tagset)
    doc.own_ids = dict(enumerate(columns["id"]))
    with atomic(path) as stream:
        pyrrha.write(doc, stream)


def control_lists(columns: Columns) -> dict[str, bytes]:
    """For Pyrrha, by the name of their file."""
    lemmas = [lemma for row in choices(columns) for lemma, _ in row]
    return pyrrha.side_files({"": pyrrha.Summary(detect(columns["pos"]), lemmas, columns["pos"], [])})
