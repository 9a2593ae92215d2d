"""The adjudicator's table: what the votes left open, and the decisions typed into it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from presto.errors import InputError
from presto.fields import names_of
from presto.formats.tables import read_table
from presto.formats.token_table import ASKED, NEEDED
from presto.gold.anchors import Anchor, spelling
from presto.gold.corrections import Correction, Journal, Unapplied, shown
from presto.gold.merge import Merge
from presto.gold.workbook import write_columns, write_workbook
from presto.tagset import respelt

FILES = ("conflicts.tsv", "conflicts.xlsx")
SIGNS = ("place", "agreed")  # the columns that tell this table from an annotator's sheet
_CORRECTABLE = names_of(lambda field: field.correctable)
_OURS = ("row", "left", "form", "right", *_CORRECTABLE, *SIGNS, "id", "text", "year")
CONTEXT = 8
MAX_WORKBOOK_CONFLICTS = 5000


def _in_one_cell(*values: str) -> str:
    return shown(values) if any(values) else ""


def write(merge: Merge, folder: Path) -> None:
    tokens, anchored = merge.conflicts().tolist(), merge.anchored
    settled = {name: [merge.column(name)[token] for token in tokens] for name in merge.votes}
    answers = {name: [votes.answers(token) for token in tokens] for name, votes in merge.votes.items()}
    columns = {
        "row": [str(token + 1) for token in tokens],
        "left": [anchored.span(token - CONTEXT, token) for token in tokens],
        "form": [merge.forms[token] for token in tokens],
        "right": [anchored.span(token + 1, token + 1 + CONTEXT) for token in tokens],
        **settled,
    }
    for at, annotator in enumerate(merge.annotators):
        own = ([row[at] for row in rows] for rows in answers.values())
        columns[f"vote of {annotator}"] = list(map(_in_one_cell, *own))
    columns["agreed"] = list(map(_in_one_cell, *settled.values()))
    columns["place"] = [f"v{anchored.version}.{token + 1}" for token in tokens]
    columns |= {name: [column[token] for token in tokens] for name, column in merge.columns.items()}
    write_columns(folder / FILES[0], columns, guarded=True)
    if 0 < len(tokens) <= MAX_WORKBOOK_CONFLICTS:
        choices = {name: [tuple(filter(None, dict.fromkeys(row))) for row in rows] for name, rows in answers.items()}
        write_workbook(folder / FILES[1], columns, choices, [True] * len(tokens))


def read_decisions(path: Path, merge: Merge) -> Journal:
    """The rows in which someone has filled in or changed a field."""
    table = read_table(path, [*NEEDED, *SIGNS, "left", "right"], [name for name in merge.votes if name not in ASKED])
    journal = Journal(path)
    for line, row in table.rows():
        values = {name: row[name] for name in merge.votes if name in row}
        if _in_one_cell(*values.values()) in ("", row["agreed"]):
            continue
        if not (match := re.fullmatch(r"v([0-9a-f]+)\.(\d{1,9})", row["place"])):
            raise InputError(path, f"the place {row['place']!r} was changed, so this decision has no token", line)
        anchor = Anchor(match[1], int(match[2]) - 1, row["left"], spelling(row["form"]), row["right"])
        if anchor.version == merge.anchored.version and 0 <= anchor.position < len(merge):
            # The place is enough, even if a spreadsheet has turned the form `007` into 7.
            (anchor,) = merge.anchored.anchors([anchor.position])
        values = {name: unicodedata.normalize("NFC", value) for name, value in values.items()}
        values["pos"] = respelt(values["pos"], merge.tagset)
        journal.corrections.append(Correction(anchor, values, merge.tagset, line))
    return journal


def agreed_decisions(paths: Sequence[Path], merge: Merge) -> list[Journal]:
    """Nothing tells which of two tables is the later, so a token that they decide differently stays open."""
    journals = [read_decisions(path, merge) for path in paths]
    answers: dict[tuple[str, int], set[tuple[str, ...]]] = {}
    for each in (each for journal in journals for each in journal.corrections):
        answers.setdefault(each.anchor[:2], set()).add(tuple(each.values.values()))
    for journal in journals:
        disputed = [each for each in journal.corrections if len(answers[each.anchor[:2]]) > 1]
        merge.unapplied += [Unapplied(journal.path, each, "another table decides otherwise") for each in disputed]
        journal.corrections = [each for each in journal.corrections if len(answers[each.anchor[:2]]) == 1]
    return journals


def holds_only_decisions(path: Path) -> bool:
    """Whether nobody has added a column of their own, as for comments."""
    table = read_table(path, SIGNS, others=True)
    added = (cells for name, cells in table.columns.items() if name not in _OURS and not name.startswith("vote of "))
    return not table.overflow and not any(map(any, added))
