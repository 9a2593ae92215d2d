"""Finds people's work, and merges it.

Under `annotations/`, `texts/<text>/` holds the journals of the review page, and any other folder the sheets
of one round.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from presto import notices
from presto.errors import InputError, PrestoError
from presto.folders import is_litter, name_unread
from presto.formats import tables
from presto.formats.token_table import NEEDED, SHOWN, TokenTable
from presto.gold import conflicts, journal, returned, reviews
from presto.gold.corrections import Journal, combined
from presto.gold.opinions import Poll
from presto.gold.people import DECISIONS, JOURNAL, extends, is_decisions, is_journal, owner
from presto.gold.polling import poll_journals, poll_sheets
from presto.gold.results import OUTPUTS
from presto.gold.reviewed import with_text
from presto.gold.votes import Lemmas
from presto.pipeline import Pipeline
from presto.settings import MergeSettings
from presto.translation import gettext


class Work(NamedTuple):
    sheets: list[Path]
    journals: list[Path]
    decisions: list[Path]  # filled conflict tables, then journals of decisions


def files_in(folder: Path, leave_out: Path | None = None) -> list[Path]:
    """Formats that we cannot read are kept, to be refused aloud. Any other file is named."""
    found = tables.tables_in(folder, NEEDED, (JOURNAL, *tables.UNREAD_SUFFIXES), leave_out)
    deeper = [path for path in found if path.parent != folder]
    results = [path for path in found if path.parent == folder and owner(path) + ".tsv" in OUTPUTS]
    name_unread(deeper, f"it is in a subfolder; put it in {folder} itself, under its annotator's name")
    name_unread(results, "it is named as a merge's result; if it is someone's sheet, give it their name")
    return [path for path in found if path not in (*deeper, *results)]


def rounds_in(annotations: Path) -> list[Path]:
    """The folders of sheets, `round-2` before `round-10`. Work that is in none is named."""
    folders = [path for path in annotations.glob("[!.]*") if path.is_dir() and path.name != reviews.FOLDER]
    works = {folder: find_work([folder]) for folder in folders if not is_litter(folder.name)}
    strays = [path for work in works.values() if not work.sheets for path in (*work.journals, *work.decisions)]
    strays += [path for path in sorted(annotations.glob("[!.]*")) if not path.is_dir() and not is_litter(path.name)]
    name_unread(strays, f"sheets go in a folder such as {annotations / 'round-1'}, and journals in their text's")
    return sorted(
        (folder for folder, work in works.items() if work.sheets),
        key=lambda folder: re.sub(r"\d+", lambda number: number[0].zfill(9), folder.name),
    )


def find_work(paths: Sequence[Path], leave_out: Path | None = None) -> Work:
    work = Work([], [], [])
    for path in (file for given in paths for file in (files_in(given, leave_out) if given.is_dir() else [given])):
        if is_decisions(path) or owner(path).startswith("conflicts"):
            work.decisions.append(path)
        else:
            (work.journals if is_journal(path) else work.sheets).append(path)
    work.decisions.sort(key=is_journal)
    return work


def _person(path: Path) -> tuple[Path, str]:
    """Files of one name in two folders may well be two people's, but not in the folders of one review page."""
    folder = path.absolute().parent
    filed = (parent for parent in folder.parents if parent.name == reviews.FOLDER and is_journal(path))
    return next(filed, folder), owner(path)


def _answers(sheet: TokenTable) -> list[list[str]]:
    return [sheet.column(name).tolist() for name in ("form", *SHOWN)]


def _one_each(sheets: Sequence[TokenTable]) -> list[TokenTable]:
    """Without the copies, which would vote again."""
    kept: dict[tuple[Path, str], TokenTable] = {}
    for sheet in sorted(sheets, key=lambda sheet: len(sheet.path.name)):
        alike = (each for each in kept.values() if extends(sheet.path, each.path) and _answers(each) == _answers(sheet))
        if (first := next(alike, None) or kept.setdefault(_person(sheet.path), sheet)) is sheet:
            continue
        if first.path.samefile(sheet.path):
            raise InputError(sheet.path, gettext("is given twice, and would vote twice"))
        advice = gettext("if it is another person's, give it their name")
        if _answers(first) != _answers(sheet):
            cause = gettext(
                "is named as a copy of %(name)s, but their answers differ; remove the older or, %(advice)s",
                name=first.path.name,
                advice=advice,
            )
            raise InputError(sheet.path, cause)
        notices.warn(f"{sheet.path}: not counted: it is a copy of {first.path.name}; {advice}")
    return [sheet for sheet in sheets if kept.get(_person(sheet.path)) is sheet]


def _read_sheets(paths: Sequence[Path]) -> tuple[list[TokenTable], list[Path]]:
    """The annotators' sheets, and the files that are conflict tables under another name."""
    sheets, decisions = [], []
    for path in paths:
        table = tables.read_table(path, NEEDED, (*returned.OPTIONAL, *conflicts.SIGNS))
        if None in [table.columns.pop(name, None) for name in conflicts.SIGNS]:
            sheets.append(returned.as_handed_out(TokenTable.of(path, table)))
        else:
            decisions.append(path)
        del table  # before the next is read: it takes far more room than its sheet
    return _one_each(sheets), decisions


def poll_work(
    work: Work, pipeline: Callable[[], Pipeline], lemmas: Lemmas | None, settings: MergeSettings
) -> tuple[Poll, list[Journal]]:
    """With the adjudicator's decisions. `pipeline` gives what reads the text that journals correct."""
    quorum, reference = settings.quorum, settings.reference
    sheets, filled = _read_sheets(work.sheets)
    filled += [path for path in work.decisions if not is_journal(path)]
    decided = [journal.read(path) for path in work.decisions if is_journal(path)]
    if sheets and work.journals:
        raise PrestoError(gettext("merge sheets or journals of the review page, not both at once"))
    if sheets:
        handed_out = returned.read_sheet(reference) if reference else None
        poll = poll_sheets(
            sheets, lemmas, quorum=quorum, reference=handed_out, tags=settings.tags, check=settings.check
        )
        decisions = [combined(decided)] if decided else []
    elif work.journals or decided:
        read = partial(pipeline().read, force=True)  # only its words are needed
        doc, journals = with_text([*map(journal.read, work.journals), *decided], read, reference)
        tags = doc.tagset or next((one.tagset for each in journals for one in each.corrections[-1:]), "")
        poll, decisions = poll_journals(doc, tags, journals, quorum, _person)
    else:
        raise PrestoError(f"nothing to merge: no sheet ({', '.join(tables.SUFFIXES)}) and no journal")
    return poll, [*conflicts.agreed_decisions(filled, poll), *decisions]


def keep_decisions(poll: Poll, folder: Path) -> tuple[list[Journal], list[str]]:
    """Copies what was typed into the folder's conflict tables to its journal.

    Gives that journal, if there is one, and the tables that hold nothing else.
    """
    edited = [folder / name for name in conflicts.FILES if (folder / name).exists()]
    edited.sort(key=lambda path: path.stat().st_mtime)
    kept = folder / DECISIONS
    journal.append(kept, [one for path in edited for one in conflicts.read_decisions(path, poll).corrections])
    spent = [path.name for path in edited if conflicts.holds_only_decisions(path)]
    return [journal.read(kept)] if kept.exists() else [], spent


def apart_from(work: Work, folder: Path) -> Work:
    """The work without the decisions that `keep_decisions` will take from the output folder."""
    for path in work.sheets:
        if path.resolve() in [(folder / name).resolve() for name in OUTPUTS]:
            raise InputError(path, "would be overwritten by the merge; choose another output folder")
    own = [(folder / name).resolve() for name in (*conflicts.FILES, DECISIONS)]
    return work._replace(decisions=[path for path in work.decisions if path.resolve() not in own])
