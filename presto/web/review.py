"""The review pages: the list of work, a text to correct, and conflicts to settle."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from flask import Blueprint, Response, abort, make_response, render_template, request
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from presto.document import GLUED, Document
from presto.formats.token_table import ASKED
from presto.gold import work
from presto.gold.checks import closest_tag
from presto.gold.corrections import as_saved
from presto.gold.open_journal import Edit, OpenJournal, StaleEditError, checked_name
from presto.gold.people import is_decisions, owner
from presto.web.language import YEAR, label
from presto.web.review_state import OpenText, ReviewState, current_state

blueprint = Blueprint("review", __name__, url_prefix="/review")
blueprint.record(lambda setup: setup.app.extensions.update(review=ReviewState(setup.app.config["SITE"])))

MAX_LIKE = 300  # shown at once, and only what has been shown is changed
CONFLICTS_A_PAGE = 50
CONTEXT = 10

Typed = Annotated[
    str,
    Field(max_length=200),
    AfterValidator(as_saved),
]


class Save(BaseModel):
    version: str
    edits: list[tuple[int, dict[str, str] | None, dict[str, Typed] | None]] = Field(max_length=2000)


def _api(method: str, name: str) -> Callable[[Callable[[ReviewState], Any]], Any]:
    def register(view: Callable[[ReviewState], Any]) -> Any:
        @wraps(view)
        def locked() -> Any:
            with current_state().lock:
                return view(current_state())

        return blueprint.route(f"/api/{name}", methods=[method])(locked)

    return register


def _annotator() -> str:
    asked = request.args.get("annotator") or request.cookies.get("presto_annotator")
    return (asked or current_state().site.annotator).strip()


def _open(state: ReviewState) -> tuple[OpenText, OpenJournal]:
    text = state.text(request.args["name"])
    return text, text.opened(_annotator())


def _token(size: int, default: int = 0) -> int:
    return max(min(request.args.get("at", default, type=int), size - 1), 0)


def _people(files: list[Path]) -> list[str]:
    """Each under the shortest of their files' names."""
    own = sorted((path for path in files if not is_decisions(path)), key=lambda path: -len(path.stem))
    return sorted({owner(path): path.stem for path in own}.values())


@blueprint.get("/")
def page() -> Response:
    site, annotator = current_state().site, _annotator()
    if annotator:
        checked_name(annotator)
    reviews = current_state().reviews()
    reviewed = {name: _people(reviews.files(name)) for name in reviews.reviewed(site.texts)}
    orphans = list(map(reviews.folder, reviews.orphans(site.texts)))
    rounds = {folder.name: _people(work.find_work([folder]).sheets) for folder in work.rounds_in(site.annotations)}
    names = {"site": site, "annotator": annotator, "reviewed": reviewed, "rounds": rounds, "orphans": orphans}
    response = make_response(render_template("review_list.html", **names))
    response.set_cookie("presto_annotator", annotator, max_age=YEAR, samesite="Strict")
    return response


@blueprint.get("/text")
def text_page() -> str:
    return render_template("review_text.html", name=request.args["name"], annotator=_annotator(), fields=ASKED)


@blueprint.get("/conflicts")
def conflicts_page() -> str:
    return render_template("review_conflicts.html", name=request.args["name"], fields=ASKED)


def _doubts(text: OpenText, opened: OpenJournal) -> Any:
    left = text.doubtful.copy()
    left[np.fromiter(opened.answers, int)] = False
    return np.flatnonzero(left)


def _progress(text: OpenText, opened: OpenJournal) -> dict[str, int]:
    return {"reviewed": len(opened.answers), "doubtful": len(_doubts(text, opened))}


def _unapplied(opened: OpenJournal) -> list[dict[str, Any]]:
    return [
        {"place": one.anchor[:2], "context": str(one.anchor), "answer": one.in_words()}
        for _, one, _ in opened.unapplied[:MAX_LIKE]
    ]


@_api("GET", "tokens")
def tokens(state: ReviewState) -> dict[str, Any]:
    """The page that holds token `at`; by default, the token that this annotator last corrected."""
    text, opened = _open(state)
    doc = text.doc
    if not len(doc):
        abort(400, label("review.empty"))
    at = _token(len(doc), next(reversed(opened.answers), 0))
    number = int(np.searchsorted(text.pages, at, "right"))
    start, end = text.pages[number - 1 : number + 1].tolist()
    starts = set(doc.sentences[(doc.sentences >= start) & (doc.sentences < end)].tolist())
    rows = [
        {
            "form": doc.forms[token],
            "proposed": text.proposed(token),
            "answer": opened.answers.get(token),
            "doubtful": bool(text.doubtful[token]),
            "confidence": None if doc.confidence is None else round(float(doc.confidence[token]), 2),
            "glued": bool(doc.flags[token] & GLUED),
            "opens": token in starts,
        }
        for token in range(start, end)
    ]
    forms = list(dict.fromkeys(map(doc.forms.__getitem__, range(start, end))))
    return {
        "version": text.anchored.version,
        "at": at,
        "start": start,
        "total": len(doc),
        "page": number,
        "pages": text.pages[:-1].tolist(),
        "tokens": rows,
        "candidates": list(state.candidates(forms, doc.tagset).items()),
        "tags": state.tags(doc.tagset),
        "unapplied": _unapplied(opened),
        "progress": _progress(text, opened),
    }


@_api("GET", "doubtful")
def next_doubtful(state: ReviewState) -> dict[str, int | None]:
    """The nearest doubtful token without an answer, going round at the ends."""
    text, opened = _open(state)
    doubts, at = _doubts(text, opened), _token(len(text.doc))
    place = np.searchsorted(doubts, at) - 1 if "back" in request.args else np.searchsorted(doubts, at, "right")
    return {"token": int(doubts[place % len(doubts)]) if len(doubts) else None}


def _in_context(opened: OpenJournal, token: int) -> dict[str, Any]:
    span = opened.anchored.span
    left, right = span(token - CONTEXT, token), span(token + 1, token + 1 + CONTEXT)
    return {"token": token, "left": left, "form": span(token, token + 1), "right": right}


@_api("GET", "like")
def like(state: ReviewState) -> dict[str, Any]:
    """Like tokens without an answer, from the one after `after`."""
    text, opened = _open(state)
    after = request.args.get("after", -1, type=int)
    found = [one for one in text.like(_token(len(text.doc))) if one > after and one not in opened.answers]
    return {"total": len(found), "tokens": [_in_context(opened, token) for token in found[:MAX_LIKE]]}


def _save(state: ReviewState, opened: OpenJournal, doc: Document | None = None) -> None:
    try:
        save = Save.model_validate(request.get_json())
    except ValidationError as error:
        abort(400, error.errors()[0]["msg"])
    edits, tags = [Edit(*edit) for edit in save.edits], state.tags(opened.tagset)
    if save.version != opened.anchored.version:
        abort(409, label("review.text_changed"))
    for token, _, now in edits:
        if not 0 <= token < len(opened.anchored.words):
            abort(400, label("review.no_such", name=token))
        if now is not None and not (
            now and all(name in ASKED and each and each.isprintable() for name, each in now.items())
        ):
            abort(400, label("review.incomplete"))
        # An editor's own tag may be accepted as it stands.
        if now and tags and (tag := now.get("pos")) and tag not in tags and not (doc and tag == doc[token].pos):
            abort(400, label("review.unknown_tag", tag=tag, suggestion=closest_tag(tag, tags)))
    try:
        opened.edit(edits)
    except StaleEditError:
        abort(409, label("review.stale"))


@_api("POST", "edit")
def edit(state: ReviewState) -> dict[str, int]:
    text, opened = _open(state)
    _save(state, opened, text.doc)
    return _progress(text, opened)


@_api("POST", "dismiss")
def dismiss(state: ReviewState) -> dict[str, Any]:
    _, opened = _open(state)
    opened.dismiss(request.args["version"], request.args.get("position", -1, type=int))
    return {"unapplied": _unapplied(opened)}


@_api("GET", "conflicts")
def conflicts(state: ReviewState) -> dict[str, Any]:
    """The page that holds conflict number `at`; by default, the first one still open."""
    merge, opened = state.dispute(request.args["name"])
    disputed = sorted({*merge.conflicts(ASKED).tolist(), *opened.answers})
    undecided = [at for at, token in enumerate(disputed) if token not in opened.answers]
    at = _token(len(disputed), next(iter(undecided), 0))
    start = at - at % CONFLICTS_A_PAGE
    rows = [
        {
            **_in_context(opened, token),
            "votes": [
                dict(zip(ASKED, vote, strict=True))
                for vote in zip(*(merge.votes[name].answers(token) for name in ASKED), strict=True)
            ],
            "agreed": {name: merge.column(name)[token] for name in ASKED},
            "answer": opened.answers.get(token),
        }
        for token in disputed[start : start + CONFLICTS_A_PAGE]
    ]
    return {
        "version": opened.anchored.version,
        "at": at,
        "start": start,
        "total": len(disputed),
        "open": len(undecided),
        "annotators": merge.annotators,
        "conflicts": rows,
        "tags": state.tags(opened.tagset),
        "unapplied": list(map(str, opened.unapplied[:MAX_LIKE])),
    }


@_api("POST", "decide")
def decide(state: ReviewState) -> dict[str, int]:
    merge, opened = state.dispute(request.args["name"])
    _save(state, opened)
    return {"open": len(set(merge.conflicts(ASKED).tolist()) - set(opened.answers))}
