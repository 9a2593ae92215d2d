"""The sheets that annotators get: a workbook, TSV, or Pyrrha's import table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, repeat
from pathlib import Path

import numpy as np

from presto import glossary
from presto.columns import Column
from presto.document import Document
from presto.fields import Analysis
from presto.files import atomic
from presto.formats import pyrrha
from presto.formats.token_table import ASKED, SHOWN
from presto.gold import proposals
from presto.gold.disambiguation import choices
from presto.gold.ids import passage_starts
from presto.gold.projection import Columns, items, joined
from presto.gold.workbook import write_columns, write_workbook
from presto.settings import SheetFormat
from presto.tagset import TAGS, detect

NEEDED = ["form", *ASKED, "check", "candidates", "sentence", "id"]
CONTEXT = 7


def _sheet(columns: Columns) -> Columns:
    """A sentence's number stands on its first row alone, so that one cell splits or joins sentences."""
    forms, numbers, left, right = columns["form"], columns["sentence"], [], []
    opens = list(map(str.__ne__, numbers, ["", *numbers]))
    for start, end in pairwise([*passage_starts(Column.of(columns["id"]), np.flatnonzero(opens)).tolist(), len(forms)]):
        left += [" ".join(forms[max(row - CONTEXT, start) : row]) for row in range(start, end)]
        right += [" ".join(forms[row + 1 : min(row + 1 + CONTEXT, end)]) for row in range(start, end)]
    return {
        "left": left,
        "form": forms,
        "right": right,
        **{name: columns[name] for name in (*SHOWN, "check") if name in columns},
        "candidates": list(map(joined, choices(columns))),
        "sentence": list(map(str.__mul__, numbers, opens)),
        **{name: columns[name] for name in ("text", "year", "id") if name in columns},
        proposals.COLUMN: proposals.cells(dict.fromkeys(SHOWN, [""] * len(forms)) | columns, opens),
    }


def _morphs(columns: Columns) -> list[tuple[str, ...]]:
    """For each token, the proposed morphology and then the lexicon's others."""
    rows = zip(columns.get("morph", ()), columns.get("morphs", repeat("")), strict=False)
    return [tuple(dict.fromkeys([morph, *items(others)])) for morph, others in rows]


def write(columns: Columns, path: Path, format: SheetFormat) -> None:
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
        } | ({"morph": _morphs(columns)} if "morph" in columns else {})
        write_workbook(path, _sheet(columns), lists, list(map(bool, columns["check"])), _legend(tagset, tags))
    else:
        _write_pyrrha(columns, path, tagset)


def _legend(tagset: str, tags: Sequence[str]) -> list[Sequence[str]]:
    """What the tags and the features mean."""
    named = [(tag, *each) for tag in tags if (each := glossary.of_tag(tag, tagset))]
    return [
        ("tag", "English", "français", "example"),
        *named,
        *((name, *each) for name, each in glossary.features().items()),
    ]


def _write_pyrrha(columns: Columns, path: Path, tagset: str) -> None:
    cells = (columns[name] if name in ("form", *SHOWN) and name in columns else repeat("") for name in Analysis._fields)
    rows = zip(columns["sentence"], map(Analysis, *cells), strict=True)
    sentences = [[row for _, row in tokens] for _, tokens in groupby(rows, lambda row: row[0])]
    doc = replace(Document.from_analyses(sentences, tagset), own_ids=dict(enumerate(columns["id"])))
    with atomic(path) as stream:
        pyrrha.write(doc, stream)


def control_lists(columns: Columns) -> dict[str, bytes]:
    """For Pyrrha, by the name of their file."""
    lemmas = [lemma for row in choices(columns) for lemma, _ in row]
    morphs = [*columns.get("morph", ()), *(morph for row in _morphs(columns) for morph in row)]
    return pyrrha.side_files({"": pyrrha.Summary(detect(columns["pos"]), lemmas, columns["pos"], morphs)})
