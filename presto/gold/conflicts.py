"""The adjudicator's table: what the votes left open, and the decisions typed into it."""

import re
from collections.abc import Hashable, Sequence
from itertools import pairwise
from pathlib import Path

from presto.document import Level
from presto.errors import InputError
from presto.fields import names_of
from presto.formats.tables import read_table
from presto.formats.token_table import ASKED, NEEDED, as_meant
from presto.gold.anchors import Anchor, spelling
from presto.gold.corrections import Answer, Correction, Journal, Place, Unapplied, as_saved, corrections_at, shown
from presto.gold.letters import Span
from presto.gold.merge import Merge
from presto.gold.opinions import Dispute, Poll
from presto.gold.workbook import write_columns, write_workbook
from presto.translation import gettext

FILES = ("conflicts.tsv", "conflicts.xlsx")
SIGNS = ("place", "agreed")  # the columns that tell this table from an annotator's sheet
DIVISION = "division"
_CORRECTABLE = names_of(lambda field: field.correctable)
_OURS = ("row", "left", "form", "right", *_CORRECTABLE, DIVISION, *SIGNS, "id", "text", "year")
CONTEXT = 8
MAX_WORKBOOK_CONFLICTS = 5000
# A token of the base. Then, counted from its start, the letters of a new token and those of a dispute.
_PLACE = re.compile(r"v([0-9a-f]+)\.(\d{1,9})(?:\+(\d{1,9}):(\d{1,9}))?(?:/(-?\d{1,9}):(\d{1,9}))?")


def _in_one_cell(*values: str) -> str:
    return shown(values) if any(values) else ""


def divisions(merge: Merge, dispute: Dispute) -> list[str]:
    """Each annotator's; empty for one who has no opinion."""
    letters = merge.poll.base.letters
    return [letters.worded(dispute.span, {**dispute.agreed, **vote}) if vote else "" for vote in dispute.votes]


def _place(merge: Merge, token: int, dispute: Dispute | None) -> str:
    base, (start, end) = merge.poll.base, merge.division.span(token)
    origin, offset = base.letters.token_at(start)
    first, is_new = start - offset, offset or end != base.letters.starts[origin + 1]
    own = f"+{offset}:{end - first}" if is_new else ""
    disputed = f"/{dispute.span[0] - first}:{dispute.span[1] - first}" if dispute else ""
    return f"v{base.version}.{origin + 1}{own}{disputed}"


def write(merge: Merge, folder: Path) -> None:
    tokens, division = merge.conflicts().tolist(), merge.division
    disputes = {
        token: each
        for each in merge.open_disputes()
        for token in range(division.token_at(each.span[0]), division.token_at(each.span[1] - 1) + 1)
        if merge.disputed[token]
    }
    settled = {name: [merge.column(name)[token] for token in tokens] for name in merge.votes}
    answers = {name: [votes.answers(token) for token in tokens] for name, votes in merge.votes.items()}
    divided = [divisions(merge, disputes[token]) if token in disputes else [] for token in tokens]
    columns = {
        "row": [str(token + 1) for token in tokens],
        "left": [division.words(token - CONTEXT, token) for token in tokens],
        "form": [merge.forms[token] for token in tokens],
        "right": [division.words(token + 1, token + 1 + CONTEXT) for token in tokens],
        **settled,
        **({DIVISION: [""] * len(tokens)} if disputes else {}),
    }
    for at, annotator in enumerate(merge.annotators):
        own = map(_in_one_cell, *([row[at] for row in rows] for rows in answers.values()))
        columns[f"vote of {annotator}"] = [row[at] if row else cell for row, cell in zip(divided, own, strict=True)]
    columns["agreed"] = list(map(_in_one_cell, *settled.values()))
    columns["place"] = [_place(merge, token, disputes.get(token)) for token in tokens]
    columns |= {name: [column[token] for token in tokens] for name, column in merge.columns.items()}
    write_columns(folder / FILES[0], columns, guarded=True)
    if 0 < len(tokens) <= MAX_WORKBOOK_CONFLICTS:
        offered = answers | ({DIVISION: divided} if disputes else {})
        choices = {name: [tuple(filter(None, dict.fromkeys(row))) for row in rows] for name, rows in offered.items()}
        write_workbook(folder / FILES[1], columns, choices, [True] * len(tokens))


def _decided(path: Path, line: int, row: dict[str, str], values: dict[str, str], poll: Poll) -> list[Correction]:
    base, typed = poll.base, as_saved(row.get(DIVISION, ""))
    if not (match := _PLACE.fullmatch(row["place"])):
        raise InputError(path, gettext("the place %(place)r was changed, so this decision has no token", **row), line)
    anchor = Anchor(match[1], int(match[2]) - 1, row["left"], spelling(row["form"]), row["right"])
    if anchor.version == base.version and 0 <= anchor.position < len(base.words):
        # The place is enough, even if a spreadsheet has turned the form `007` into 7.
        first, end = base.letters.starts[anchor.position : anchor.position + 2].tolist()
        span: Span | None = (first + int(match[3]), first + int(match[4])) if match[3] else (first, end)
    else:
        (span,) = base.spans([anchor])
    if not span or not span[0] < span[1] <= len(base.letters.text):
        return [Correction(anchor._replace(version=""), values, poll.tagset, line)]  # to be kept, and reported
    if not typed:
        return corrections_at(base, [(span, values)], poll.tagset, line)
    first = span[0] - int(match[3] or 0)
    start, end = (max(first + int(match[5]), 0), first + int(match[6])) if match[5] else span
    if (levels := base.letters.levels((start, end), typed)) is None:
        cause = gettext(
            "the division %(typed)r must have the letters of %(letters)r",
            typed=typed,
            letters=base.letters.text[start:end],
        )
        raise InputError(path, cause, line)
    others = [*base.letters.starts[slice(*base.letters.starts.searchsorted([start, end]))].tolist()]
    others += [place for each in poll.opinions for place in each.levels]
    joins: dict[int, Level] = {place: "nothing" for place in others if start < place < end}
    # Values are for the token that now starts where this row's did, or else that holds its start.
    edges = [start, *levels, end]
    own = next((one, other) for one, other in pairwise(edges) if span[0] < other)
    said: list[tuple[Place, Answer | Level]] = [*(joins | levels).items(), *([(own, values)] if values else [])]
    return corrections_at(base, said, poll.tagset, line)


def read_decisions(path: Path, poll: Poll) -> Journal:
    """The rows in which someone has filled in or changed a field, or the division."""
    optional = [name for name in _CORRECTABLE if name not in ASKED]
    journal = Journal(path)
    for line, row in read_table(path, [*NEEDED, *SIGNS, "left", "right"], [*optional, DIVISION]).rows():
        values = {name: row[name] for name in _CORRECTABLE if name in row}
        if _in_one_cell(*values.values()) in ("", row["agreed"]):
            values = {}
        if values or row.get(DIVISION):
            meant = {name: as_meant(name, value, poll.tagset) for name, value in values.items()}
            journal.corrections += _decided(path, line, row, meant, poll)
    return journal


def agreed_decisions(paths: Sequence[Path], poll: Poll) -> list[Journal]:
    """Nothing tells which of two tables is the later, so a token that they decide differently stays open."""
    journals = [read_decisions(path, poll) for path in paths]
    answers: dict[Hashable, set[Hashable]] = {}
    for each in (each for journal in journals for each in journal.corrections):
        answers.setdefault(each.key(), set()).add((each.boundary, *each.values.values()))
    cause = gettext("another table decides otherwise")
    for journal in journals:
        disputed = [each for each in journal.corrections if len(answers[each.key()]) > 1]
        poll.unapplied += [Unapplied(journal.path, each, cause) for each in disputed]
        journal.corrections = [each for each in journal.corrections if len(answers[each.key()]) == 1]
    return journals


def holds_only_decisions(path: Path) -> bool:
    """Whether nobody has added a column of their own, as for comments."""
    table = read_table(path, SIGNS, others=True)
    added = (cells for name, cells in table.columns.items() if name not in _OURS and not name.startswith("vote of "))
    return not table.overflow and not any(map(any, added))
