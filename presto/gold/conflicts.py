"""The adjudicator's table: what the votes left open, and the decisions typed into it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from presto.errors import InputError
from presto.formats.tables import read_table
from presto.gold.anchors import Anchor, spelling
from presto.gold.journal import Correction, Journal, Misfit
from presto.gold.merge import Merge
from presto.gold.votes import FIELDS
from presto.gold.workbook import write_columns, write_workbook
from presto.tagset import respelt

FILES = ("conflicts.tsv", "conflicts.xlsx")
SIGNS = ("place", "agreed")  # the columns that tell this table from an annotator's sheet
_OURS = ("row", "left", "form", "right", *FIELDS, *SIGNS, "id", "text", "year")
CONTEXT = 8
MAX_WORKBOOK_CONFLICTS = 5000


def _pair(lemma: str, pos: str) -> str:
    return f"{lemma or '?'} {pos or '?'}" if lemma or pos else ""


def write(merge: Merge, folder: Path) -> None:
    tokens, wording = merge.conflicts().tolist(), merge.wording
    settled = {name: [merge.column(name)[token] for token in tokens] for name in FIELDS}
    answers = {name: [merge.votes[name].answers(token) for token in tokens] for name in FIELDS}
    columns = {
        "row": [str(token + 1) for token in tokens],
        "left": [wording.span(token - CONTEXT, token) for token in tokens],
        "form": [merge.forms[token] for token in tokens],
        "right": [wording.span(token + 1, token + 1 + CONTEXT) for token in tokens],
        **settled,
    }
    for at, annotator in enumerate(merge.annotators):
        columns[f"vote of {annotator}"] = [
            _pair(lemmas[at], tags[at]) for lemmas, tags in zip(*answers.values(), strict=True)
        ]
    columns["agreed"] = list(map(_pair, *settled.values()))
    columns["place"] = [f"v{wording.version}.{token + 1}" for token in tokens]
    columns |= {name: [column[token] for token in tokens] for name, column in merge.columns.items()}
    write_columns(folder / FILES[0], columns, guarded=True)
    if 0 < len(tokens) <= MAX_WORKBOOK_CONFLICTS:
        choices = {name: [tuple(filter(None, dict.fromkeys(row))) for row in answers[name]] for name in FIELDS}
        write_workbook(folder / FILES[1], columns, choices, [True] * len(tokens))


def read_decisions(path: Path, merge: Merge) -> Journal:
    """The rows in which someone has filled in or changed the lemma or the tag."""
    table = read_table(path, ["form", "lemma", "pos", "place", "agreed", "left", "right"])
    journal = Journal(path)
    for line, form, lemma, pos, place, agreed, left, right in zip(table.lines, *table.columns.values(), strict=True):
        if _pair(lemma, pos) in ("", agreed):
            continue
        if not (match := re.fullmatch(r"v([0-9a-f]+)\.(\d{1,9})", place)):
            raise InputError(path, f"the place {place!r} was changed, so this decision has no token", line)
        anchor = Anchor(match[1], int(match[2]) - 1, left, spelling(form), right)
        if anchor.version == merge.wording.version and 0 <= anchor.position < len(merge):
            # The place is enough, even if a spreadsheet has turned the form `007` into 7.
            (anchor,) = merge.wording.anchors([anchor.position])
        lemma = unicodedata.normalize("NFC", lemma)
        journal.corrections.append(Correction(anchor, lemma, respelt(pos, merge.tagset), merge.tagset, line))
    return journal


def agreed_decisions(paths: Sequence[Path], merge: Merge) -> list[Journal]:
    """Nothing tells which of two tables is the later, so a token that they decide differently stays open."""
    journals = [read_decisions(path, merge) for path in paths]
    answers: dict[tuple[str, int], set[tuple[str, str]]] = {}
    for each in (each for journal in journals for each in journal.corrections):
        answers.setdefault(each.anchor[:2], set()).add((each.lemma, each.pos))
    for journal in journals:
        disputed = [each for each in journal.corrections if len(answers[each.anchor[:2]]) > 1]
        merge.misfits += [Misfit(journal.path, each, "another table decides otherwise") for each in disputed]
        journal.corrections = [each for each in journal.corrections if len(answers[each.anchor[:2]]) == 1]
    return journals


def holds_only_decisions(path: Path) -> bool:
    """Whether nobody has added a column of their own, as for comments."""
    table = read_table(path, SIGNS, others=True)
    added = (cells for name, cells in table.columns.items() if name not in _OURS and not name.startswith("vote of "))
    return not table.overflow and not any(map(any, added))
