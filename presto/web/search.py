"""The search page. All its state is in the address, so that any table can be bookmarked and cited."""

import io
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from presto.errors import PrestoError
from presto.files import writing
from presto.search import change, collocations, concordance, counting, frequency, neighbours, passages, results
from presto.search.advice import advice
from presto.search.index import Index
from presto.search.matching import Matches, find
from presto.search.scanner import QueryError
from presto.search.spellings import spellings
from presto.settings import QUERY_TIMEOUT
from presto.translation import LANGUAGE
from presto.web import search_help
from presto.web import search_request as asked

blueprint = Blueprint("search", __name__, url_prefix="/search")

LINES_A_PAGE = 100
TOP = 30
_MARKS = "\ufdd0", "\ufdd1"  # noncharacters, which no text has


def _marked(text: str) -> Markup:
    return escape(text).replace(_MARKS[0], Markup("<mark>")).replace(_MARKS[1], Markup("</mark>"))


def _matches(index: Index) -> tuple[concordance.Searched, Matches]:
    near = None
    if word := request.args.get("near"):
        near = collocations.Near(
            word, asked.text("unit", "lemma"), asked.text("pos"), asked.window(), asked.text("relation")
        )
    asides = asked.asides()
    found = concordance.search(index, asked.typed()["q"], asked.where(), near, asides, asides, QUERY_TIMEOUT)
    matches = concordance.sampled(index, found.matches, asked.number("sample", 0) or None, asked.number("seed", 1))
    return found, concordance.ordered(index, matches, asked.order(concordance.ORDERS))


def _lines(index: Index, _: int | None) -> dict[str, Any]:
    (found, matches), start = _matches(index), asked.number("start", 0)
    shown = matches.take(slice(start, start + LINES_A_PAGE))
    context = max(10, *asked.window()) + 20 * bool(asked.text("relation"))
    table = concordance.lines(index, shown, context, concordance.Marks(found.marked, *_MARKS))
    return {
        "scope": found.scope,
        "table": results.Result(table.columns | {"length": shown.ends - shown.starts}, found.remarks),
        "total": len(found.matches.starts),
        "drawn": len(matches.starts),
        "order": asked.order(concordance.ORDERS),
        "start": start,
        "step": LINES_A_PAGE,
    }


def _unit(index: Index) -> counting.Unit:
    return counting.Unit(index, asked.text("unit", "lemma"), asked.text("pos"))


def _frequency(index: Index, top: int | None) -> dict[str, Any]:
    divided = asked.parts(index)
    if listed := asked.text("list"):
        table = frequency.listed(divided, asked.typed()["q"], listed, top, QUERY_TIMEOUT)
    else:
        table = frequency.rates(divided, asked.queries(), asked.text("against") or None, QUERY_TIMEOUT)
    return {"scope": divided.whole, "divided": divided, "table": table}


def _collocates(index: Index, top: int | None) -> dict[str, Any]:
    divided, query, order = asked.parts(index), asked.typed()["q"], asked.order(collocations.ORDERS)
    matches, unit, relations = find(divided.whole, query), _unit(index), asked.text("relation")
    top = top and top // (3 if relations and divided.is_divided else 1)
    table = collocations.collocates(divided, matches, unit, asked.window(), relations=relations, order=order, top=top)
    table.remarks += advice(index, query, len(matches.starts) > 0)
    found = {"scope": divided.whole, "divided": divided, "unit": unit, "table": table}
    return found | {"total": len(matches.starts), "order": order}


def _specific(index: Index, top: int | None) -> dict[str, Any]:
    divided, unit = asked.parts(index), _unit(index)
    table = change.specificity(divided, unit, top=top)
    return {"scope": divided.whole, "divided": divided, "unit": unit, "table": table}


def _time(index: Index, top: int | None) -> dict[str, Any]:
    divided, unit = asked.parts(index), counting.Unit(index, pos=asked.text("pos"))
    table = change.specificity(divided, unit, words=asked.lemmas())
    spelt = {lemma: spellings(divided, unit, lemma) for lemma in asked.lemmas() if top}
    return {"scope": divided.whole, "divided": divided, "unit": unit, "table": table, "spellings": spelt}


_VIEWS: dict[str, Callable[[Index, int | None], dict[str, Any]]] = dict(
    zip(asked.VIEWS, [_lines, _frequency, _collocates, _specific, _time], strict=True)
)


def _offered(index: Index) -> dict[str, Any]:
    return {
        "filters": search_help.filters(index),
        "tags": search_help.tags(index),
        "relation_name": search_help.relation_name,
        "words": search_help.WORDS,
        "relations": neighbours.relations_of(index) if index.has_trees else [],
        "classes": counting.CLASSES[LANGUAGE.get()],
        "measures": collocations.ORDERS,
    }


@blueprint.get("/")
def page() -> ResponseReturnValue:
    index, view, typed = asked.index(), asked.view(), asked.typed()
    found = _offered(index) if index else {}
    try:
        if index and {"specific": True, "time": typed["lemmas"]}.get(view, typed["q"]):
            found |= _VIEWS[view](index, TOP)
    except PrestoError as error:
        found |= {"error": error, "in_query": isinstance(error, QueryError)}
    found |= {"link": asked.link, "views": asked.VIEWS, "by": asked.by(), "by_part": results.by_part, "marked": _marked}
    return render_template(
        "search.html", index=index, view=view, typed=typed, **found
    ), 400 if "error" in found else 200


@blueprint.get("/build")
def build() -> ResponseReturnValue:
    return redirect(asked.link(keep=("view", "asides"), q=search_help.built(request.args)))


@blueprint.get("/passage")
def passage() -> ResponseReturnValue:
    index, reach = asked.index() or abort(404), min(asked.number("sentences", 3), 1000)
    if text := request.args.get("text"):
        position = passages.position_of(index, text, asked.number("at", 1))
        marked = range(position, position + asked.number("length", 1))
    else:
        marked = range(position := asked.number("position", 0), asked.number("end", position + 1))
    shown = passages.passage(index, position, reach)
    names = {
        "link": asked.link,
        "citation": concordance.citation,
        "tree": Markup(passages.tree(index, position, marked)),
    }
    return render_template("passage.html", passage=shown, marked=marked, reach=reach, **names)


def _exported(index: Index, kind: str) -> Iterable[results.Result]:
    if lemma := asked.text("spellings"):
        return [spellings(asked.parts(index), counting.Unit(index, pos=asked.text("pos")), lemma).table]
    if asked.view() != "lines":
        return [_VIEWS[asked.view()](index, None)["table"]]
    found, matches = _matches(index)
    if kind == "xlsx":
        results.check_workbook_size(len(matches.starts))
    return concordance.line_blocks(index, matches, concordance.CONTEXT, found.remarks)


@blueprint.get("/export.<any(tsv, xlsx):kind>")
def export(kind: str) -> ResponseReturnValue:
    """Every row of the view, not only those on the page."""
    blocks = _exported(asked.index() or abort(404), kind)
    with writing(Path(tempfile.gettempdir())):
        stream = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        results.WRITERS[kind](blocks, stream)
        stream.seek(0)
    name = "spellings" if asked.text("spellings") else asked.view()
    return send_file(stream, as_attachment=True, download_name=f"{name}.{kind}")


@blueprint.get("/plot.png")
def plot() -> ResponseReturnValue:
    from presto.report import plots

    index, picture = asked.index() or abort(404), io.BytesIO()
    if asked.view() == "frequency" and not asked.text("list"):
        plots.plot_frequencies(_frequency(index, None)["table"], picture, "png")
    else:
        found = _time(index, None)
        plots.plot_lemmas(found["table"], change.sizes(found["divided"]), picture, "png")
    picture.seek(0)
    return send_file(picture, "image/png")
