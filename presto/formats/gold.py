"""Corrected text, from a table or from CoNLL-U, as a tagged Document."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path

import numpy as np

from presto import tagset
from presto.document import Analyses, Analysis, Array, Column, Document, Metadata, Text
from presto.errors import InputError
from presto.formats import conllu_reader, dates, sentences, tables

SUFFIXES = (*tables.SUFFIXES, ".conllu")

_STRONG = re.compile(r"[.!?…]+")
_WEAK_TAGS = {"PONfbl", "PONpxx", "Fw", "Fo"}
_CLOSERS = {"»", "”", ")", "]"}
# What a spreadsheet leaves of `-il` or `=` once it has taken it for a formula.
_SPOILT = re.compile(r"#(NAME\?|NOM ?\?|VALUE!|VALEUR!|REF!|ERROR!)|Err ?:\d{3}")


def gold_in(path: Path) -> list[Path]:
    return tables.tables_in(path, ["form", "lemma", "pos"], more=(".conllu",))


def find_gold(paths: Iterable[str | Path]) -> list[Path]:
    """The files named, and the gold files below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        files = gold_in(path)
        if not files:
            raise InputError(path, f"holds no gold file ({', '.join(SUFFIXES)})")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_gold(path: str | Path) -> Document:
    """A lemma or tag that the file leaves empty is empty here too."""
    path = Path(path)
    doc = conllu_reader.read_tagged(path) if path.suffix.lower() == ".conllu" else _read_table(path)
    for text in doc.texts:
        if text.metadata.year is None:
            text.metadata.year, text.metadata.date_source = _year_of_path(path)
    return doc


def _year_of_path(path: Path) -> tuple[int | None, str]:
    if year := dates.year_in_name(path.stem):
        return year, "file name"
    # Only the nearest folders: further up, `20` is as likely a day of the month.
    for folder in path.absolute().parents[:2]:
        if re.fullmatch("1[6-9]|2[01]", folder.name):
            return int(folder.name) * 100 - 50, "folder"
    return None, ""


def _read_table(path: Path) -> Document:
    table = tables.read_table(path, ["form", "lemma", "pos"], ["morph", "norm", "id", "sentence", "year"])
    if not len(table):
        raise InputError(path, "has a header and no token")
    cells, nothing = table.columns, [""] * len(table)
    cells["pos"] = list(map(tagset.respelt, cells["pos"], repeat(tagset.likeliest(Counter(cells["pos"])))))
    morphs = cells.get("morph", nothing)
    for row, beyond in table.overflow.items():
        if "morph" not in cells or not all("=" in cell for cell in beyond):
            cause = f"more cells than the header has names ({beyond[0]!r}); is a separator unquoted?"
            raise InputError(path, cause, table.lines[row])
        morphs[row] = "|".join([morphs[row], *beyond])

    index: dict[tuple[str, ...], int] = {}
    rows = zip(cells["form"], cells["lemma"], cells["pos"], morphs, cells.get("norm", nothing), strict=True)
    analysis = np.array([index.setdefault(row, len(index)) for row in rows], np.int32)
    for number, (form, lemma, *_) in enumerate(index):
        if cause := _fault(form, lemma):
            raise InputError(path, cause, table.lines[int(np.argmax(analysis == number))])
    analyses = Analyses(
        Analysis(form, unicodedata.normalize("NFC", lemma), pos, _morph(morph), norm)
        for form, lemma, pos, morph, norm in index
    )
    texts = _texts(path, table)
    starts = _sentence_starts(table, analyses, analysis)
    return Document(
        str(path),
        Column.of(cells["form"]),
        np.unique([0, *starts, *(text.start for text in texts), len(table)]),
        np.zeros(len(table), np.uint8),
        texts,
        own_ids={row: own for row, own in enumerate(cells.get("id", ())) if own},
        rows=np.array(table.lines, np.int32),
        tagset=tagset.detect(cells["pos"]),
        analyses=analyses,
        analysis=analysis,
    )


def _fault(form: str, lemma: str) -> str:
    if not form:
        return "the form is empty; fill it in or delete the row"
    for cell in (form, lemma):
        if _SPOILT.fullmatch(cell):
            return f"a spreadsheet turned this word into {cell}; retype it in a column formatted as text"
        if "\n" in cell or "\t" in cell:
            return "a form or lemma holds a line break or a tab; is a quotation mark unquoted?"
    return ""


def _morph(morph: str) -> str:
    """A notation of the user's own, such as `3sg`, is kept as it is."""
    return tagset.canonical_morph(morph) if "=" in morph or morph == "_" else morph


def _texts(path: Path, table: tables.Table) -> list[Text]:
    """A new text starts where the year changes; an empty cell continues the one above."""
    texts, last = [], ""
    for row, cell in enumerate(table.columns.get("year", ())):
        if cell and cell != last:
            year = dates.typed_year(cell)
            if year is None:
                raise InputError(path, f"{cell!r} is not a year such as 1650", table.lines[row])
            texts.append(Text(row, Metadata(title=path.stem, year=year, date_source="year column")))
            last = cell
    if not texts or texts[0].start:
        texts.insert(0, Text(0, Metadata(title=path.stem)))
    return texts


def _sentence_starts(table: tables.Table, analyses: Analyses, analysis: Array) -> list[int]:
    if any(numbers := table.columns.get("sentence", [])):
        return [row for row in range(1, len(numbers)) if numbers[row] not in ("", numbers[row - 1])]
    strong = np.array(
        [
            row.pos in ("PONfrt", "Fs") or (row.pos not in _WEAK_TAGS and bool(_STRONG.fullmatch(row.form)))
            for row in analyses.rows
        ]
    )[analysis]
    forms, starts = table.columns["form"], [0]
    for row in (np.flatnonzero(strong) + 1).tolist():
        if row > starts[-1]:
            while row < len(forms) and (strong[row] or forms[row] in _CLOSERS):
                row += 1
            starts.append(row)
    return table.breaks if sentences.believed(table.breaks, starts, len(table)) else starts
