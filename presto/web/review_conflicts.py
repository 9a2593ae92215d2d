"""The page on which an adjudicator settles what the votes leave open: tokens, and their boundaries."""

from typing import Any

import numpy as np
from flask import Blueprint, render_template, request

from presto.formats.token_table import SHOWN
from presto.gold import conflicts as tables
from presto.gold.letters import Span
from presto.gold.opinions import Dispute, as_array
from presto.web import answers
from presto.web.review_state import Case, ReviewState, with_state

blueprint = Blueprint("conflicts", __name__)

CONFLICTS_A_PAGE = 50


@blueprint.get("/conflicts")
def page() -> str:
    return render_template("review_conflicts.html", name=request.args["name"], fields=SHOWN)


def _listed(case: Case) -> list[tuple[Span, Dispute | None, bool]]:
    """In the order of the text, each with whether it is decided. A token waits for its boundaries."""
    merge, decided = case.merge, case.decisions.answers
    tokens = np.union1d(
        np.flatnonzero(merge.unsettled(SHOWN) & ~merge.held), merge.division.tokens(as_array(list(decided)))
    )
    spans, waiting = (
        map(merge.division.span, tokens[tokens >= 0].tolist()),
        {each.span for each in merge.open_disputes()},
    )
    disputes = [(each.span, each, each.span not in waiting) for each in merge.boundaries.disputes]
    return sorted([*disputes, *((span, None, span in decided) for span in spans)], key=lambda each: each[0][0])


def _progress(listed: list[tuple[Span, Dispute | None, bool]]) -> dict[str, int]:
    return {"open": sum(not is_decided for *_, is_decided in listed), "total": len(listed)}


def _token(case: Case, span: Span) -> dict[str, Any]:
    merge, token = case.merge, case.merge.division.token_at(span[0])
    names = [name for name in SHOWN if name in merge.votes]
    votes = zip(*(merge.votes[name].answers(token) for name in names), strict=True)
    return answers.in_context(merge.division, token, token + 1) | {
        "votes": [{name: value for name, value in zip(names, vote, strict=True) if value} for vote in votes],
        "agreed": {name: value for name in names if (value := merge.column(name)[token])},
        "answer": case.decisions.answers.get(span),
    }


def _dispute(case: Case, dispute: Dispute, is_decided: bool) -> dict[str, Any]:
    merge, (start, end) = case.merge, dispute.span
    usual, worded = {place: dispute.agreed[place] for place in dispute.places}, merge.poll.base.letters.worded
    votes = zip(tables.divisions(merge, dispute), dispute.votes, strict=True)
    return answers.in_context(merge.division, merge.division.token_at(start), merge.division.token_at(end - 1) + 1) | {
        "divisions": [{"words": words, "levels": {**usual, **vote}} for words, vote in votes],
        "levels": {place: case.decisions.levels.get(place) for place in dispute.places},
        "decision": worded(dispute.span, merge.division.levels_in(dispute.span)) * is_decided,
    }


@blueprint.get("/api/conflicts")
@with_state
def conflicts(state: ReviewState) -> dict[str, Any]:
    """The page that holds conflict number `at`; by default, the first one still open."""
    case = state.case(request.args["name"])
    listed = _listed(case)
    undecided = (number for number, (*_, is_decided) in enumerate(listed) if not is_decided)
    at = max(min(request.args.get("at", next(undecided, 0), type=int), len(listed) - 1), 0)
    start = at - at % CONFLICTS_A_PAGE
    rows = listed[start : start + CONFLICTS_A_PAGE]
    return {
        "version": case.decisions.anchored.version,
        "at": at,
        "start": start,
        "progress": _progress(listed),
        "arcs": case.open_arcs(),
        "annotators": case.merge.annotators,
        "conflicts": [_dispute(case, each, done) if each else _token(case, span) for span, each, done in rows],
        "vocabulary": answers.Terms(state.pipeline, case.merge.tagset).described(),
        "unapplied": answers.unapplied(case.decisions.unapplied),
    }


@blueprint.post("/api/decide")
@with_state
def decide(state: ReviewState) -> dict[str, Any]:
    merge, opened = state.case(request.args["name"])

    def own_tag(span: Span) -> str:
        """One that the annotators agree on, though the tagset lacks it."""
        return merge.column("pos")[merge.division.token_at(span[0])]

    vocabulary = answers.Terms(state.pipeline, merge.tagset)
    saved = answers.save(opened, vocabulary, merge.division, lambda asked: asked.now, own_tag)
    return {"edits": saved, "progress": _progress(_listed(state.case(request.args["name"])))}
