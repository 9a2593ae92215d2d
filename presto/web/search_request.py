"""What the address of the search page asks for."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex
from flask import request, url_for

from presto.errors import PrestoError
from presto.search import collocations, concordance, subcorpus
from presto.search.index import MANIFEST, Index
from presto.search.neighbours import Window
from presto.search.scanner import literal
from presto.translation import gettext
from presto.web.site import current_site

VIEWS = ("lines", "frequency", "collocates", "specific", "time")
MAX_PARTS = 60
MAX_SERIES = 7  # as many as a plot has colours
_FILTERS = ("from", "to", "where")


@lru_cache(maxsize=1)
def _opened(path: Path, _written: int) -> Index:
    return Index(path)


def index() -> Index | None:
    """The index as it is now: a run may replace it while the server is up."""
    path = current_site().index
    if path is None or not (path / MANIFEST).is_file():
        return None
    return _opened(path, (path / MANIFEST).stat().st_mtime_ns)


def text(name: str, default: str = "") -> str:
    return request.args.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and len(value) <= 10):
        raise PrestoError(gettext("%(value)s is not a whole number.", value=value))
    return int(value)


def view() -> str:
    return text("view") if text("view") in VIEWS else "lines"


def order(own: Collection[str]) -> str:
    """The first is the default, which also stands for one that was chosen under another tab."""
    others = {"", *concordance.ORDERS, *collocations.ORDERS}.difference(own)
    return next(iter(own)) if text("sort") in others else text("sort")


def by() -> str:
    return text("by", {"specific": "century", "time": "50", "frequency": "50"}.get(view(), ""))


def where() -> list[str]:
    years = [f"year{sign}{number(name, 0)}" for name, sign in [("from", ">="), ("to", "<=")] if text(name)]
    part = text("part") * (view() == "lines")  # that of the count whose lines these are
    return [condition for condition in [*years, *text("where").split(";"), part] if condition.strip()]


def asides() -> bool | None:
    return {"with": True, "without": False}.get(text("asides"))


def window() -> Window:
    return Window(number("left", 5), number("right", 5))


def parts(opened: Index) -> subcorpus.Partition:
    """For statistics."""
    whole = subcorpus.select(opened, where(), notes=bool(asides()), foreign=bool(asides()))
    found = subcorpus.partition(whole, None if by() in ("", "nothing") else by())
    if len(found.parts) > MAX_PARTS:
        raise PrestoError(
            gettext(
                "This makes %(parts)s parts, and the page shows %(most)s at most. "
                "Add a filter, or use the command line.",
                parts=len(found.parts),
                most=MAX_PARTS,
            )
        )
    return found


def typed() -> dict[str, str]:
    """The query and the lemmas. One that is empty takes the other's words, as when tabs are switched."""
    words = regex.fullmatch(r"""([\w' -]+)|\[lemma="([\w'-]+)"\]""", text("q"))
    lemmas = literal(*text("lemmas").replace(",", " ").split())
    return {
        "q": text("q", lemmas and f'[lemma="{lemmas}"]'),
        "lemmas": text("lemmas", words[1] or words[2] if words else ""),
    }


def lemmas() -> list[str]:
    found = typed()["lemmas"].replace(",", " ").split()
    if not 0 < len(found) <= MAX_SERIES:
        raise PrestoError(gettext("Give from 1 to %(most)s lemmas.", most=MAX_SERIES))
    return found


def queries() -> list[str]:
    found = list(dict.fromkeys(filter(None, map(str.strip, [typed()["q"], *text("also").splitlines()]))))
    if len(found) > MAX_SERIES:
        raise PrestoError(gettext("give from 1 to %(most)s queries", most=MAX_SERIES))
    return found


def link(endpoint: str = ".page", keep: tuple[str, ...] | None = None, **changes: object) -> str:
    """This page's address with some parameters changed; with `keep`, only those and the filters stay."""
    names = request.args if keep is None else (*keep, *_FILTERS)
    # url_for takes names such as _external as orders, so the request's own are left out.
    kept = {name: request.args.get(name) for name in names if name.isalpha() and name not in ("endpoint", "token")}
    values: dict[str, Any] = kept | {"start": None, "lang": None} | changes
    return url_for(endpoint, **{name: value for name, value in values.items() if value not in (None, "")})
