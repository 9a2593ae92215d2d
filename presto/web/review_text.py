"""The page on which an annotator corrects a text. A token is known by its span among the text's letters."""

from functools import cache
from typing import Any

import numpy as np
from flask import Blueprint, abort, render_template, request
from pydantic import BaseModel

from presto.columns import Array
from presto.document import Level
from presto.formats.token_table import SHOWN
from presto.gold.letters import Span
from presto.gold.open_journal import OpenJournal, checked_name
from presto.tagging.lemmas import recased
from presto.translation import gettext
from presto.web import answers
from presto.web.open_text import OpenText
from presto.web.review_state import ReviewState, with_state
from presto.web.site import current_site

blueprint = Blueprint("text", __name__)


def _open(state: ReviewState) -> tuple[OpenText, OpenJournal, answers.Terms]:
    annotator = checked_name(request.args.get("annotator", ""))
    text = state.text(request.args["name"])
    if not len(text.doc):
        abort(400, gettext("This text has no words."))
    return text, text.opened(annotator), answers.Terms(state.pipeline, text.doc.tagset)


@blueprint.get("/text")
def page() -> str:
    return render_template(
        "review_text.html", name=request.args["name"], annotator=current_site().annotator, fields=SHOWN
    )


@blueprint.get("/api/name")
def name() -> dict[str, str]:
    return {"name": checked_name(request.args["annotator"])}


@blueprint.get("/api/prepare")
@with_state
def prepare(state: ReviewState) -> dict[str, int]:
    """What a page will soon ask for: a long text takes a while to read, and is read again for its `limits`."""
    text = state.text(request.args["name"])
    if "limits" in request.args:
        _ = text.limits
    return {"tokens": len(text.doc)}


def _doubts(text: OpenText, opened: OpenJournal) -> Array:
    return np.flatnonzero(text.doubtful & (opened.answered == 0))


def _progress(text: OpenText, opened: OpenJournal) -> dict[str, int]:
    return {"reviewed": len(opened.answers), "doubtful": len(_doubts(text, opened))}


def _wanted(text: OpenText, opened: OpenJournal) -> int:
    """A `place` among the letters, or token `at` of the text; by default, where this annotator last corrected."""
    if (token := request.args.get("at", type=int)) is not None:
        return int(text.anchored.letters.starts[max(min(token, len(text.doc) - 1), 0)])
    return request.args.get("place", next(reversed(opened.answers), (0, 0))[0], type=int)


@blueprint.get("/api/tokens")
@with_state
def tokens(state: ReviewState) -> dict[str, Any]:
    """One page of the text."""
    text, opened, vocabulary = _open(state)
    division = opened.division
    place = division.span(division.token_at(max(min(_wanted(text, opened), 1 << 62), 0)))[0]
    number = int(text.pages.searchsorted(place, "right"))
    start, end = division.starts.searchsorted(text.pages[number - 1 : number + 1]).tolist()
    shown, opens = text.shown(division, start, end), np.isin(np.arange(start, end), division.sentences).tolist()
    kinds = {row: kind for kind, row in enumerate(dict.fromkeys(each.row for each in shown))}
    vocabulary.lexicon.prepare(kinds)
    rows, origins = [], division.origins(slice(start, end))[0].tolist()
    for token, each, origin, is_first in zip(range(start, end), shown, origins, opens, strict=True):
        answer = opened.answers.get(span := division.span(token))
        rows.append(
            {"span": span, "at": origin, "form": each.row.form, "opens": is_first, "kind": kinds[each.row]}
            | {"answer": answer and vocabulary.completed(each.row.form, each.proposed, answer)}
            | {name: getattr(each, name) for name in ("proposed", "confidence", "doubtful", "glued")}
        )
    first, last = division.starts[[start, end]].tolist()
    return {
        "version": text.anchored.version,
        "place": place,
        "page": number,
        "pages": text.pages.tolist(),
        "tokens": rows,
        "levels": {at: level for at, level in opened.levels.items() if first <= at <= last},
        "kinds": [
            {
                "candidates": list(map(vocabulary.answer, vocabulary.lexicon.of(row))),
                "morphs": vocabulary.lexicon.morphs(row),
            }
            for row in kinds
        ],
        "vocabulary": vocabulary.described() if "vocabulary" in request.args else None,
        "unapplied": answers.unapplied(opened.unapplied),
        "progress": _progress(text, opened),
    }


@blueprint.get("/api/doubtful")
@with_state
def next_doubtful(state: ReviewState) -> dict[str, int | None]:
    """The nearest doubtful token without an answer, from `place` on or `back` from it, going round at the ends."""
    text, opened, _ = _open(state)
    doubts = text.anchored.letters.starts.take(_doubts(text, opened))
    at = doubts.searchsorted(request.args.get("place", 0, type=int)) - ("back" in request.args)
    return {"place": int(doubts[at % len(doubts)]) if len(doubts) else None}


class Like(BaseModel):
    span: Span
    answer: dict[str, str]
    after: int = -1


@blueprint.post("/api/like")
@with_state
def like(state: ReviewState) -> dict[str, Any]:
    """The like tokens after a place that do not have this answer yet, each with what it would get."""
    (text, opened, vocabulary), asked = _open(state), answers.sent(Like)
    division, edges = opened.division, text.anchored.letters.starts
    token = division.token_at(asked.span[0])
    (origin,), (is_new,) = division.origins(slice(token, token + 1))
    others = text.like(origin)[: 0 if is_new else None]
    tokens = division.tokens(edges.take(others[:, None] + [0, 1]))
    kept = (tokens >= 0) & (edges.take(others) > asked.after)
    (own,) = text.own(np.array([origin]))
    changed = {name: value for name, value in asked.answer.items() if value != own.proposed.get(name)}

    @cache
    def answer_for(form: str, *proposed: tuple[str, str]) -> dict[str, str] | None:
        """A token with another morphology takes only a new lemma or tag, and its own fields follow."""
        over, words = dict(proposed), {name: asked.answer.get(name, "") for name in ("lemma", "pos")}
        if over | {"norm": over["norm"].lower()} == {**own.proposed, "norm": own.proposed["norm"].lower()}:
            return asked.answer | {"norm": recased(asked.answer.get("norm", form).lower(), form)}
        return vocabulary.completed(form, over, words) if changed.keys() & words else None

    found = []
    for other, each in zip(tokens[kept].tolist(), text.own(others[kept]), strict=True):
        was, now = opened.answers.get(division.span(other)), answer_for(each.row.form, *each.proposed.items())
        if now and now != was:
            found.append((other, was and vocabulary.completed(each.row.form, each.proposed, was), now))
    listed = found[: answers.MOST_LISTED]
    rows = [answers.in_context(division, at, at + 1) | {"was": was, "now": now} for at, was, now in listed]
    return {"total": len(found), "tokens": rows}


@blueprint.post("/api/edit")
@with_state
def edit(state: ReviewState) -> dict[str, Any]:
    text, opened, vocabulary = _open(state)

    def level(asked: answers.BoundaryEdit) -> Level | None:
        """To put a boundary back is to have no opinion of it."""
        if asked.now in (None, opened.usual(asked.place)):
            return None
        assert asked.now
        if cause := text.limits.cause(asked.place, asked.now):
            abort(400, gettext("This boundary cannot be changed: %(cause)s.", cause=cause))
        return asked.now

    def own_tag(span: Span) -> str:
        return text.doc[text.anchored.letters.token_at(span[0])[0]].pos

    saved = answers.save(opened, vocabulary, opened.division, level, own_tag)
    return {"edits": saved, "progress": _progress(text, opened)}


@blueprint.post("/api/dismiss")
@with_state
def dismiss(state: ReviewState) -> dict[str, Any]:
    _, opened, _ = _open(state)
    opened.dismiss(request.args["version"], request.args.get("position", -1, type=int))
    return {"unapplied": answers.unapplied(opened.unapplied)}
