"""The review pages: the list of work, a text to correct, and conflicts to settle."""

import unicodedata
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from flask import Blueprint, Response, abort, make_response, render_template, request
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from presto.document import GLUED, Document
from presto.gold import journal, work
from presto.gold.checks import closest_tag
from presto.gold.ledger import Edit, Ledger, StaleEditError, checked_name
from presto.gold.people import owner
from presto.gold.votes import FIELDS
from presto.web.desk import Desk, OpenText, current_desk
from presto.web.language import YEAR, label

blueprint = Blueprint("review", __name__, url_prefix="/review")
blueprint.record(lambda state: state.app.extensions.update(desk=Desk(state.app.config["SITE"])))

MAX_LIKE = 300  # shown at once, and only what has been shown is changed
CONFLICTS_A_PAGE = 50
CONTEXT = 10

Word = Annotated[
    str,
    Field(max_length=200),
    AfterValidator(lambda word: " ".join(unicodedata.normalize("NFC", word).split())),
]


class Save(BaseModel):
    version: str
    edits: list[tuple[int, tuple[str, str] | None, tuple[Word, Word] | None]] = Field(max_length=2000)


def _api(method: str, name: str) -> Callable[[Callable[[Desk], Any]], Any]:
    def register(view: Callable[[Desk], Any]) -> Any:
        @wraps(view)
        def locked() -> Any:
            with current_desk().lock:
                return view(current_desk())

        return blueprint.route(f"/api/{name}", methods=[method])(locked)

    return register


def _annotator() -> str:
    asked = request.args.get("annotator") or request.cookies.get("presto_annotator")
    return (asked or current_desk().site.annotator).strip()


def _open(desk: Desk) -> tuple[OpenText, Ledger]:
    text = desk.text(request.args["name"])
    return text, text.ledger(_annotator())


def _token(size: int, default: int = 0) -> int:
    return max(min(request.args.get("at", default, type=int), size - 1), 0)


def _people(files: list[Path]) -> list[str]:
    """Each under the shortest of their files' names."""
    own = sorted((path for path in files if not journal.is_decisions(path)), key=lambda path: -len(path.stem))
    return sorted({owner(path): path.stem for path in own}.values())


@blueprint.get("/")
def page() -> Response:
    site, annotator = current_desk().site, _annotator()
    if annotator:
        checked_name(annotator)
    reviews = current_desk().reviews()
    reviewed = {name: _people(reviews.files(name)) for name in reviews.reviewed(site.texts)}
    orphans = list(map(reviews.folder, reviews.orphans(site.texts)))
    rounds = {folder.name: _people(work.find_work([folder]).sheets) for folder in work.rounds_in(site.annotations)}
    names = {"site": site, "annotator": annotator, "reviewed": reviewed, "rounds": rounds, "orphans": orphans}
    response = make_response(render_template("review_list.html", **names))
    response.set_cookie("presto_annotator", annotator, max_age=YEAR, samesite="Strict")
    return response


@blueprint.get("/text")
def text_page() -> str:
    return render_template("review_text.html", name=request.args["name"], annotator=_annotator())


@blueprint.get("/conflicts")
def conflicts_page() -> str:
    return render_template("review_conflicts.html", name=request.args["name"])


def _doubts(text: OpenText, ledger: Ledger) -> Any:
    left = text.doubtful.copy()
    left[np.fromiter(ledger.answers, int)] = False
    return np.flatnonzero(left)


def _progress(text: OpenText, ledger: Ledger) -> dict[str, int]:
    return {"reviewed": len(ledger.answers), "doubtful": len(_doubts(text, ledger))}


def _misfits(ledger: Ledger) -> list[dict[str, Any]]:
    return [
        {"place": one.anchor[:2], "context": str(one.anchor), "answer": (one.lemma, one.pos)}
        for _, one, _ in ledger.misfits[:MAX_LIKE]
    ]


@_api("GET", "tokens")
def tokens(desk: Desk) -> dict[str, Any]:
    """The page that holds token `at`; by default, the token that this annotator last corrected."""
    text, ledger = _open(desk)
    doc = text.doc
    if not len(doc):
        abort(400, label("review.empty"))
    at = _token(len(doc), next(reversed(ledger.answers), 0))
    number = int(np.searchsorted(text.pages, at, "right"))
    start, end = text.pages[number - 1 : number + 1].tolist()
    starts = set(doc.sentences[(doc.sentences >= start) & (doc.sentences < end)].tolist())
    rows = [
        {
            "form": doc.forms[token],
            "proposed": doc[token][1:3],
            "answer": ledger.answers.get(token),
            "doubtful": bool(text.doubtful[token]),
            "confidence": None if doc.confidence is None else round(float(doc.confidence[token]), 2),
            "glued": bool(doc.flags[token] & GLUED),
            "opens": token in starts,
        }
        for token in range(start, end)
    ]
    forms = list(dict.fromkeys(map(doc.forms.__getitem__, range(start, end))))
    return {
        "version": text.wording.version,
        "at": at,
        "start": start,
        "total": len(doc),
        "page": number,
        "pages": text.pages[:-1].tolist(),
        "tokens": rows,
        "candidates": list(desk.candidates(forms, doc.tagset).items()),
        "tags": desk.tags(doc.tagset),
        "misfits": _misfits(ledger),
        "progress": _progress(text, ledger),
    }


@_api("GET", "doubtful")
def next_doubtful(desk: Desk) -> dict[str, int | None]:
    """The nearest doubtful token without an answer, going round at the ends."""
    text, ledger = _open(desk)
    doubts, at = _doubts(text, ledger), _token(len(text.doc))
    place = np.searchsorted(doubts, at) - 1 if "back" in request.args else np.searchsorted(doubts, at, "right")
    return {"token": int(doubts[place % len(doubts)]) if len(doubts) else None}


def _in_context(ledger: Ledger, token: int) -> dict[str, Any]:
    span = ledger.wording.span
    left, right = span(token - CONTEXT, token), span(token + 1, token + 1 + CONTEXT)
    return {"token": token, "left": left, "form": span(token, token + 1), "right": right}


@_api("GET", "like")
def like(desk: Desk) -> dict[str, Any]:
    """Like tokens without an answer, from the one after `after`."""
    text, ledger = _open(desk)
    after = request.args.get("after", -1, type=int)
    found = [one for one in text.like(_token(len(text.doc))) if one > after and one not in ledger.answers]
    return {"total": len(found), "tokens": [_in_context(ledger, token) for token in found[:MAX_LIKE]]}


def _save(desk: Desk, ledger: Ledger, doc: Document | None = None) -> None:
    try:
        save = Save.model_validate(request.get_json())
    except ValidationError as error:
        abort(400, error.errors()[0]["msg"])
    edits, tags = [Edit(*edit) for edit in save.edits], desk.tags(ledger.tagset)
    if save.version != ledger.wording.version:
        abort(409, label("review.text_changed"))
    for token, _, now in edits:
        if not 0 <= token < len(ledger.wording.words):
            abort(400, label("review.no_such", name=token))
        if now and not all(word and word.isprintable() for word in now):
            abort(400, label("review.incomplete"))
        # An editor's own tag may be accepted as it stands.
        if now and tags and now[1] not in tags and not (doc and now[1] == doc[token].pos):
            abort(400, label("review.unknown_tag", tag=now[1], suggestion=closest_tag(now[1], tags)))
    try:
        ledger.edit(edits)
    except StaleEditError:
        abort(409, label("review.stale"))


@_api("POST", "edit")
def edit(desk: Desk) -> dict[str, int]:
    text, ledger = _open(desk)
    _save(desk, ledger, text.doc)
    return _progress(text, ledger)


@_api("POST", "dismiss")
def dismiss(desk: Desk) -> dict[str, Any]:
    _, ledger = _open(desk)
    ledger.dismiss(request.args["version"], request.args.get("position", -1, type=int))
    return {"misfits": _misfits(ledger)}


@_api("GET", "conflicts")
def conflicts(desk: Desk) -> dict[str, Any]:
    """The page that holds conflict number `at`; by default, the first one still open."""
    merge, ledger = desk.dispute(request.args["name"])
    disputed = sorted({*merge.conflicts().tolist(), *ledger.answers})
    undecided = [at for at, token in enumerate(disputed) if token not in ledger.answers]
    at = _token(len(disputed), next(iter(undecided), 0))
    start = at - at % CONFLICTS_A_PAGE
    rows = [
        {
            **_in_context(ledger, token),
            "votes": list(zip(*(merge.votes[name].answers(token) for name in FIELDS), strict=True)),
            "agreed": [merge.column(name)[token] for name in FIELDS],
            "answer": ledger.answers.get(token),
        }
        for token in disputed[start : start + CONFLICTS_A_PAGE]
    ]
    return {
        "version": ledger.wording.version,
        "at": at,
        "start": start,
        "total": len(disputed),
        "open": len(undecided),
        "annotators": merge.annotators,
        "conflicts": rows,
        "tags": desk.tags(ledger.tagset),
        "misfits": list(map(str, ledger.misfits[:MAX_LIKE])),
    }


@_api("POST", "decide")
def decide(desk: Desk) -> dict[str, int]:
    merge, ledger = desk.dispute(request.args["name"])
    _save(desk, ledger)
    return {"open": len(set(merge.conflicts().tolist()) - set(ledger.answers))}
