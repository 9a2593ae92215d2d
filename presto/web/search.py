"""The search page. All its state is in the address, so that any table can be bookmarked and cited."""

import io
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from presto.errors import PrestoError
from presto.files import writing
from presto.search import change, collocations, concordance, counting, results, subcorpus
from presto.search.index import MANIFEST, Index
from presto.search.matching import Matches, find
from presto.search.query import QueryError
from presto.settings import QUERY_TIMEOUT
from presto.translation import gettext
from presto.web.site import current_site

blueprint = Blueprint("search", __name__, url_prefix="/search")

VIEWS = ("lines", "collocates", "specific", "time")
LINES_A_PAGE = 100
TOP = 30
MAX_PARTS = 60
MAX_LEMMAS = 7  # as many as the plot has colours
_FILTERS = ("from", "to", "where")


@lru_cache(maxsize=1)
def _opened(path: Path, _written: int) -> Index:
    return Index(path)


def _index() -> Index | None:
    """The index as it is now: a run may replace it while the server is up."""
    path = current_site().index
    if path is None or not (path / MANIFEST).is_file():
        return None
    return _opened(path, (path / MANIFEST).stat().st_mtime_ns)


def _asked(name: str, default: str = "") -> str:
    return request.args.get(name, "").strip() or default


def _number(name: str, default: int) -> int:
    value = _asked(name, str(default))
    if not (value.isdecimal() and len(value) <= 10):
        raise PrestoError(gettext("%(value)s is not a whole number.", value=value))
    return int(value)


def _view() -> str:
    return _asked("view") if _asked("view") in VIEWS else "lines"


def _where() -> list[str]:
    years = [f"year{sign}{_number(name, 0)}" for name, sign in [("from", ">="), ("to", "<=")] if _asked(name)]
    return [condition for condition in [*years, *_asked("where").split(";"), _asked("part")] if condition.strip()]


def _asides() -> bool | None:
    return {"with": True, "without": False}.get(_asked("asides"))


def _counted(index: Index) -> subcorpus.Subcorpus:
    return subcorpus.select(index, _where(), notes=bool(_asides()), foreign=bool(_asides()))


def _window() -> collocations.Window:
    return collocations.Window(_number("left", 5), _number("right", 5))


def _divided(scope: subcorpus.Subcorpus, by: str) -> subcorpus.Partition:
    divided = subcorpus.partition(scope, by)
    if len(divided.parts) > MAX_PARTS:
        raise PrestoError(
            gettext(
                "This makes %(parts)s parts, and the page shows %(most)s at most. "
                "Add a filter, or use the command line.",
                parts=len(divided.parts),
                most=MAX_PARTS,
            )
        )
    return divided


def _lemmas() -> list[str]:
    lemmas = _asked("lemmas").replace(",", " ").split()
    if not 0 < len(lemmas) <= MAX_LEMMAS:
        raise PrestoError(gettext("Give from 1 to %(most)s lemmas.", most=MAX_LEMMAS))
    return lemmas


def _matches(index: Index) -> tuple[subcorpus.Subcorpus, Matches]:
    near = None
    if word := request.args.get("near"):
        near = concordance.Near(word, _asked("unit", "lemma"), _asked("pos"), _window())
    scope, matches = concordance.search(index, _asked("q"), _where(), near, _asides(), _asides(), QUERY_TIMEOUT)
    return scope, concordance.ordered(index, matches, _asked("sort", "year"))


def _lines(index: Index) -> dict[str, Any]:
    scope, matches = _matches(index)
    start = _number("start", 0)
    shown = matches.take(slice(start, start + LINES_A_PAGE))
    table = concordance.lines(index, shown, context=10)
    table.columns["end"] = shown.ends
    return {
        "scope": scope,
        "table": table,
        "total": len(matches.starts),
        "start": start,
        "step": LINES_A_PAGE,
    }


def _statistics(index: Index, top: int | None) -> dict[str, Any]:
    scope, view = _counted(index), _view()
    by = _asked("by", {"specific": "century", "time": "50"}.get(view, ""))
    divided = _divided(scope, by) if by else None
    unit = counting.Unit(index, _asked("unit", "lemma"), _asked("pos"))
    found: dict[str, Any] = {"scope": scope, "divided": divided, "unit": unit, "by": by}
    if divided is None or view == "collocates":
        matches = find(scope, _asked("q"))
        found["total"] = len(matches.starts)
        order = found["order"] = _asked("sort", "log_likelihood")
        found["table"] = collocations.collocates(scope, matches, unit, _window(), by=by or None, order=order, top=top)
    elif view == "specific":
        found["table"] = change.specificity(divided, unit, top=top)
    else:
        found["table"] = change.specificity(divided, unit, words=_lemmas())
        found["spellings"] = {lemma: change.spellings(index, divided, lemma) for lemma in _lemmas()[:3]}
    return found


def _link(endpoint: str = ".page", keep: tuple[str, ...] | None = None, **changes: object) -> str:
    """This page's address with some parameters changed; with `keep`, only those and the filters stay."""
    names = request.args if keep is None else (*keep, *_FILTERS)
    # url_for takes names such as _external as orders, so the request's own are left out.
    kept = {name: request.args.get(name) for name in names if name.isalpha() and name not in ("endpoint", "token")}
    values: dict[str, Any] = kept | {"start": None, "lang": None} | changes
    return url_for(endpoint, **{name: value for name, value in values.items() if value not in (None, "")})


@blueprint.get("/")
def page() -> ResponseReturnValue:
    index, view = _index(), _view()
    found: dict[str, Any] = {}
    try:
        if index and {"specific": True, "time": _asked("lemmas")}.get(view, _asked("q")):
            found = _lines(index) if view == "lines" else _statistics(index, TOP)
    except PrestoError as error:
        found = {"error": error, "in_query": isinstance(error, QueryError)}
    names = {
        "link": _link,
        "views": VIEWS,
        "classes": counting.CLASSES,
        "measures": collocations.ORDERS,
        "by_part": results.by_part,
        "citation": concordance.citation,
    }
    return render_template("search.html", index=index, view=view, **names, **found), 400 if "error" in found else 200


@blueprint.get("/passage")
def passage() -> str:
    position, reach = _number("position", 0), min(_number("sentences", 3), 1000)
    shown = concordance.passage(_index() or abort(404), position, reach)
    marked = range(position, _number("end", position + 1))
    names = {"link": _link, "citation": concordance.citation}
    return render_template("passage.html", passage=shown, marked=marked, reach=reach, **names)


@blueprint.get("/export.<any(tsv, xlsx):kind>")
def export(kind: str) -> ResponseReturnValue:
    """Every row of the view, not only those on the page."""
    index = _index() or abort(404)
    if _view() == "lines":
        scope, matches = _matches(index)
        if kind == "xlsx":
            results.check_workbook_size(len(matches.starts))
        blocks = concordance.line_blocks(index, matches, concordance.CONTEXT, scope.remarks)
    else:
        blocks = iter([_statistics(index, None)["table"]])
    with writing(Path(tempfile.gettempdir())):
        stream = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        results.WRITERS[kind](blocks, stream)
        stream.seek(0)
    return send_file(stream, as_attachment=True, download_name=f"{_view()}.{kind}")


@blueprint.get("/plot.png")
def plot() -> ResponseReturnValue:
    from presto.report.change import plot_lemmas

    index = _index() or abort(404)
    divided = _divided(_counted(index), _asked("by", "50"))
    table = change.specificity(divided, counting.Unit(index, "lemma", _asked("pos")), words=_lemmas())
    picture = io.BytesIO()
    plot_lemmas(table, change.sizes(divided), picture, "png", (gettext("Specificity"), gettext("Per million tokens")))
    picture.seek(0)
    return send_file(picture, "image/png")
