"""Gathers the annotators' opinions, from their sheets or from their journals."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from pathlib import Path

import numpy as np

from presto import tagset
from presto.columns import Array, Column
from presto.document import Document, Level
from presto.errors import InputError
from presto.formats.token_table import ASKED, SHOWN, TokenTable
from presto.gold import ids, proposals
from presto.gold.anchors import AnchoredText
from presto.gold.checks import likely_tagset, unknown_values
from presto.gold.corrections import Journal, combined
from presto.gold.merge import Merge
from presto.gold.opinions import Opinion, Poll, as_array, implied_levels
from presto.gold.people import is_decisions, owner
from presto.gold.realign import Realigned, realign
from presto.gold.reference import choose_reference
from presto.gold.votes import Lemmas
from presto.translation import gettext


def annotator_names(paths: Sequence[Path]) -> list[str]:
    for at, path in enumerate(paths):
        if any(map(path.samefile, paths[:at])):
            raise InputError(path, gettext("is given twice, and would vote twice"))
    stems = Counter(path.stem for path in paths)
    return [path.stem if stems[path.stem] == 1 else str(path) for path in paths]


def _sentence_votes(sheet: Realigned, base: AnchoredText, passages: Array) -> dict[int, Level]:
    """Where its sentences are not the base's. What starts after a gap in the rows is not known."""
    places, starts = sheet.spans[:, 0], base.letters.starts
    is_changed = sheet.opens != np.isin(places, starts.take(base.sentences))
    is_changed &= np.append(False, places[1:] == sheet.spans[:-1, 1]) & ~np.isin(places, starts.take(passages))
    rows = zip(places[is_changed].tolist(), sheet.opens[is_changed].tolist(), strict=True)
    return {place: "sentence" if opens else "token" for place, opens in rows}


def poll_sheets(
    sheets: Sequence[TokenTable],
    lemmas: Lemmas | None = None,
    *,
    quorum: int | None = None,
    reference: TokenTable | None = None,
    tags: Collection[str] = (),
    check: bool = True,
) -> Poll:
    """Two annotators must agree unless there is only one sheet. `tags` replaces the tagset's own list."""
    reference, own = reference or choose_reference(sheets), likely_tagset(sheets)
    opens = proposals.sentence_starts(reference)
    passages = ids.passage_starts(reference.column("id"), opens)
    is_numbered = "sentence" in reference.columns
    base = AnchoredText(
        reference.columns["form"], np.unique([*opens, *([0] if is_numbered else passages), len(reference)])
    )
    names = annotator_names([sheet.path for sheet in sheets])
    poll = Poll(base, own, names, [], quorum or min(2, len(sheets)), whole=True)
    poll.columns = {name: reference.columns[name] for name in ("id", "text", "year") if name in reference.columns}
    for sheet in sheets:
        aligned = realign(reference, sheet, base.letters)
        poll.problems += aligned.problems
        poll.redivided += aligned.redivided
        given = [name for name in SHOWN if name in ASKED or name in sheet.columns]
        values = {name: aligned.rows.cleaned(name, "" if tags else own) for name in given}
        if "morph" in values and proposals.COLUMN not in sheet.columns:
            values["morph"] = proposals.answered(values["morph"])
        if lemmas and len(given) > len(ASKED):
            values |= proposals.followed(aligned, values, lemmas.pipeline, own)
        levels = {place: level for place, (level, _) in implied_levels(base, aligned.spans).items()}
        sees_sentences = is_numbered and "sentence" in sheet.columns
        levels |= _sentence_votes(aligned, base, passages) if sees_sentences else {}
        poll.opinions.append(Opinion(sheet.path, aligned.spans, values, levels, sees_sentences))
    if check:
        used = (tag for each in poll.opinions for tag in each.values["pos"].values if tagset.is_tag(tag, own))
        known = tags or list(dict.fromkeys([*tagset.TAGS.get(own, ()), *used]))
        poll.problems += unknown_values(sheets, known, lemmas.known if lemmas else ())
    return poll


def poll_journals(
    doc: Document,
    tags: str,
    files: Sequence[Journal],
    quorum: int | None = None,
    person: Callable[[Path], Hashable] = owner,
    base: AnchoredText | None = None,
) -> tuple[Poll, list[Journal]]:
    """With the adjudicator's journal. Reviewers choose what they look at, so an answer that nobody opposes stands."""
    people: dict[Hashable, list[Journal]] = {}
    for file in files:
        people.setdefault(None if is_decisions(file.path) else person(file.path), []).append(file)
    decisions = [combined(people.pop(None))] if None in people else []
    journals, base = list(map(combined, people.values())), base or AnchoredText.of(doc)
    poll = Poll(base, tags, annotator_names([each.path for each in journals]) or [""], [], quorum or 1, whole=False)
    for journal in journals:
        placed = journal.place(base, tags)
        poll.unapplied += placed.unapplied
        poll.opinions.append(Opinion.of(journal.path, placed, base))
    poll.opinions = poll.opinions or [Opinion(Path(), as_array([]), {}, {})]
    years = Column.of(str(text.metadata.year or "") for text in doc.texts)
    if any(years.values):
        poll.columns["year"] = years.take(doc.text_numbers())
    return poll, decisions


def merge_journals(doc: Document, tags: str, files: Sequence[Journal], lemmas: Lemmas | None) -> Merge:
    poll, decisions = poll_journals(doc, tags, files)
    return Merge(poll, lemmas, decisions)
