"""The page on which a sentence's tree is corrected or, with `settle`, adjudicated."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from pydantic import BaseModel, Field

from presto import relations
from presto.formats import drawing
from presto.gold import links
from presto.gold.checks import closest_tag
from presto.gold.corrections import Answer
from presto.gold.letters import Span
from presto.gold.open_journal import Edit, checked_name
from presto.gold.reviews import FOLDER
from presto.translation import gettext
from presto.web import answers
from presto.web.open_tree import OpenTree
from presto.web.review_state import Case, ReviewState, with_state
from presto.web.site import current_site

blueprint = Blueprint("trees", __name__)

LONGEST = 1500  # tokens of a sentence that is drawn
_PICTURES = {"svg": (drawing.svg, "image/svg+xml"), "tex": (drawing.latex, "application/x-tex")}


@blueprint.get("/trees")
def page() -> str:
    name, settles = request.args["name"], "settle" in request.args
    return render_template(
        "review_trees.html", name=name, annotator=current_site().annotator, fields=["relation"], settles=settles
    )


def _open(state: ReviewState) -> OpenTree:
    text = state.text(name := request.args["name"])
    if not len(text.doc):
        abort(400, gettext("This text has no words."))
    if "settle" in request.args:
        merge, decisions = state.case(f"{FOLDER}/{name}")
        return OpenTree(text, decisions, merge)
    return OpenTree(text, text.opened(checked_name(request.args.get("annotator", ""))))


def _wanted(tree: OpenTree) -> int:
    """A `place` among the letters, or token `at` of the text; by default, the last arc given or the first doubt."""
    edges = tree.text.anchored.letters.starts
    if (origin := request.args.get("at", type=int)) is not None:
        return tree.division.token_at(edges[max(min(origin, len(edges) - 2), 0)])
    if (place := request.args.get("place", type=int)) is not None:
        return tree.division.token_at(max(min(place, int(edges[-1])), 0))
    return (
        next(reversed(tree.own)) if tree.own and not tree.merge else tree.next_doubt(len(tree.division) - 1, False) or 0
    )


def _sentence(tree: OpenTree, token: int) -> tuple[int, int]:
    start, end = tree.sentence_at(token)
    if end - start > LONGEST:
        abort(
            400,
            gettext(
                "This sentence has %(count)s tokens, too many to draw. Divide it on the page of the words.",
                count=end - start,
            ),
        )
    return start, end


def _names(tree: OpenTree) -> list[str]:
    own = tree.text.tagger(tree.text.doc).parser.network.relations
    return list(dict.fromkeys([*(relations.RELATIONS if relations.are_universal(own) else ()), *own]))


def _progress(tree: OpenTree) -> dict[str, int]:
    return Case(tree.merge, tree.journal).open_arcs() if tree.merge else {"reviewed": len(tree.own)}


@blueprint.get("/api/tree")
@with_state
def sentence(state: ReviewState) -> dict[str, Any]:
    tree = _open(state)
    start, end = _sentence(tree, token := _wanted(tree))
    parsed, sentences = tree.parsed(start, end, tree.own), tree.division.sentences
    is_aided = not tree.merge and any(start <= each < end for each in tree.own)
    candidates = tree.candidates(start, tree.parsed(start, end, {}) if is_aided else parsed)
    doubts, rows = tree.doubts(start, parsed).tolist(), []
    for at, arc in parsed.arcs(range(len(parsed))).items():
        span, (origin, piece) = tree.division.span(start + at), tree.linker.address(start + at)
        rows.append(
            {"span": span, "at": origin, "piece": piece, "form": parsed.forms[at], "doubt": doubts[at]}
            | {"head": at + int(arc["head"]), "relation": arc["relation"], "own": start + at in tree.own}
            | {"answer": tree.journal.arcs.get(span)}
            | {
                "candidates": [
                    each._replace(head=each.head - start)._asdict()
                    for each in candidates[at]
                    if start <= each.head < end
                ]
            }
        )
    names = ((name, relations.described(name)) for name in _names(tree) if name != "root")
    return {
        "version": tree.text.anchored.version,
        "selected": token - start,
        "number": int(sentences.searchsorted(start)) + 1,
        "sentences": len(sentences) - 1,
        "tokens": rows,
        "picture": drawing.svg(parsed, 0),
        "vocabulary": {"tags": [{"value": name, **answers.named(each[:3])} for name, each in names], "features": {}},
        "unapplied": answers.unapplied(tree.journal.unapplied),
        "progress": _progress(tree),
    }


@blueprint.get("/api/sentence")
@with_state
def other_sentence(state: ReviewState) -> dict[str, int | None]:
    """The place of sentence `number`; or of the next doubt from a `place`, or `back` from it."""
    tree = _open(state)
    if (number := request.args.get("number", type=int)) is not None:
        token: int | None = tree.division.sentences[max(min(number, len(tree.division.sentences) - 1), 1) - 1]
    else:
        token = tree.next_doubt(_wanted(tree), "back" in request.args)
    return {"place": None if token is None else tree.division.span(token)[0]}


@blueprint.get("/tree")
@with_state
def picture(state: ReviewState) -> Response:
    tree, kind = _open(state), request.args.get("format", "")
    draw, media = _PICTURES.get(kind) or abort(404)
    parsed = tree.parsed(*_sentence(tree, _wanted(tree)), tree.own)
    return Response(
        draw(parsed, 0), mimetype=media, headers={"Content-Disposition": f"attachment; filename=tree.{kind}"}
    )


class TreeEdit(BaseModel):
    version: str
    edits: list[answers.AnswerEdit] = Field(min_length=1, max_length=2 * LONGEST)


def _checked(tree: OpenTree, edit: answers.AnswerEdit, said: Answer, names: list[str]) -> Answer:
    """Its head is named from the edit's own span, which may be that of a token since divided."""
    token, head = tree.linker.token_of(edit.place), tree.linker.head(edit.place, said.get("head", ""))
    if head is None or tree.sentence_at(head) != _sentence(tree, token):
        abort(400, gettext("The head must be another word of the same sentence."))
    relation, is_typed = said.get("relation", ""), edit.over is not None
    if is_typed:
        relation = "+".join(name if name in names else name.lower() for name in map(str.strip, relation.split("+")))
        if unknown := [name for name in relation.split("+") if relations.stem(name) not in names and name not in names]:
            abort(
                400,
                gettext(
                    "%(name)s is not a relation. Did you mean %(suggestion)s?",
                    name=unknown[0] or "∅",
                    suggestion=closest_tag(unknown[0], names),
                ),
            )
        if "root" in names and (head == token) != ("root" in relation.split("+")):
            abort(400, gettext("Only the root has the relation root. Choose the head first."))
    if not relation.isprintable():
        abort(400, gettext("A value has a character that cannot be printed."))
    return {
        "head": said["head"],
        "relation": tree.completed(token, head, relation).relation if is_typed or not relation else relation,
    }


@blueprint.post("/api/arcs")
@with_state
def edit(state: ReviewState) -> dict[str, Any]:
    """An arc of this person's that the new ones contradict is withdrawn, and the parser attaches its word again."""
    tree, body = _open(state), answers.sent(TreeEdit)
    answers.check_version(tree.journal, body.version)
    names, said = _names(tree), dict[Span, Answer | None]()
    for each in body.edits:
        if not each.place[0] < each.place[1] <= tree.division.starts[-1]:
            abort(400)
        said[each.place] = each.now and _checked(tree, each, {**(each.over or {}), **each.now}, names)
    edits, tokens = (
        [Edit(each.place, each.was, said[each.place]) for each in body.edits],
        set(map(tree.linker.token_of, said)),
    )
    others = {span: arc for span, arc in tree.journal.arcs.items() if span not in said}
    after = tree.linker.arcs(others | {span: arc for span, arc in said.items() if arc})
    tokens.update(links.contradicted(after, tree.division.sentences))
    edits[:0] = [Edit(span, arc, None) for span, arc in others.items() if tree.linker.token_of(span) in tokens]
    return {"edits": answers.saved(tree.journal.edit_arcs, edits), "progress": _progress(_open(state))}
