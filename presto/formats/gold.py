"""Corrected text, from a table or from CoNLL-U, as a tagged Document."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from presto import tagset
from presto.analyses import Analyses
from presto.columns import Column
from presto.document import Document, Metadata, Text
from presto.errors import InputError
from presto.fields import TREE, Analysis
from presto.formats import conllu_reader, dates, table_trees, tables
from presto.formats.token_table import ASKED, FOLLOWING, NEEDED, TokenTable

SUFFIXES = (*tables.SUFFIXES, ".conllu")

# What a spreadsheet leaves of `-il` or `=` once it has taken it for a formula.
_SPOILT = re.compile(r"#(NAME\?|NOM ?\?|VALUE!|VALEUR!|REF!|ERROR!)|Err ?:\d{3}")


def gold_in(path: Path) -> list[Path]:
    return tables.tables_in(path, NEEDED, more=(".conllu",))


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
    table = tables.read_table(path, NEEDED, [*FOLLOWING, *TREE, "id", "sentence", "year"])
    for row, beyond in table.overflow.items():
        if "morph" not in table.columns or not all("=" in cell for cell in beyond):
            cause = f"more cells than the header has names ({beyond[0]!r}); is a separator unquoted?"
            raise InputError(path, cause, table.lines[row])
        table.columns["morph"][row] = "|".join([table.columns["morph"][row], *beyond])
    tokens = TokenTable.of(path, table)
    tokens.refuse(~tokens.columns["form"].where(bool), "the form is empty; fill it in or delete the row")
    for column in (tokens.columns["form"], tokens.columns["lemma"]):
        for cell in filter(_SPOILT.fullmatch, column.values):
            cause = f"a spreadsheet turned this word into {cell}; retype it in a column formatted as text"
            tokens.refuse(column.where(cell.__eq__), cause)
    return as_document(tokens)


def as_document(tokens: TokenTable) -> Document:
    own = tagset.likeliest(tokens.tag_counts())
    columns = {name: tokens.column(name) for name in Analysis._fields}
    columns |= {name: tokens.cleaned(name, own) for name in ASKED if name in columns}
    columns["morph"] = Column(list(map(_morph, columns["morph"].values)), columns["morph"].codes)
    index: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    analysis, texts = np.fromiter(map(index.__getitem__, rows), np.int32, len(tokens)), _texts(tokens)
    document = Document(
        str(tokens.path),
        tokens.columns["form"],
        np.unique([*tokens.sentence_starts().tolist(), *(text.start for text in texts), len(tokens)]),
        np.zeros(len(tokens), np.uint8),
        texts,
        own_ids={row: own_id for row, own_id in enumerate(tokens.column("id").tolist()) if own_id},
        rows=tokens.lines,
        tagset=tagset.detect(columns["pos"].tolist()),
        analyses=Analyses(map(Analysis._make, index)),
        analysis=analysis,
    )
    return table_trees.with_trees(document, tokens)


def _morph(morph: str) -> str:
    """A notation of the user's own, such as `3sg`, is kept as it is."""
    return tagset.canonical_morph(morph) if "=" in morph or morph == "_" else morph


def _texts(tokens: TokenTable) -> list[Text]:
    """A new text starts where the year changes; an empty cell continues the one above."""
    texts, last, title = [], "", tokens.path.stem
    for row, cell in enumerate(tokens.column("year").tolist()):
        if cell and cell != last:
            year = dates.typed_year(cell)
            if year is None:
                raise InputError(tokens.path, f"{cell!r} is not a year such as 1650", tokens.line(row))
            texts.append(Text(row, Metadata(title=title, year=year, date_source="year column")))
            last = cell
    if not texts or texts[0].start:
        texts.insert(0, Text(0, Metadata(title=title)))
    return texts
