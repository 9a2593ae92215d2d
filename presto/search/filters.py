"""Filters on the texts' metadata, such as `century=XVI` or `year>=1600, author~marot`."""

import operator
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import regex

from presto.columns import Array
from presto.errors import PrestoError
from presto.search.vocabulary import fold
from presto.translation import gettext

Metadata = Mapping[str, list[str]]  # by column, a cell for each text

_SIGNS = {
    "==": "=",
    "=>": ">=",
    "=<": "<=",
    "<>": "!=",
    "=!": "!=",
    "=~": "~",
    "~=": "~",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
}
_SIGN = "|".join([*_SIGNS, "!=", "!~", "<=", ">=", "=", "~", "<", ">"])
_FILTER = regex.compile(rf"(?s)\s*([^=!<>~≥≤≠]+?)\s*({_SIGN})\s*(.*?)\s*")
_NEXT_FILTER = regex.compile(rf"(?i)(?:\s*[,;&]+\s*|\s+(?:and\s+|et\s+)?)(?=\w+\s*(?:{_SIGN}))")
_OR = regex.compile(rf"(?i)(?:\||\s(?:or|ou)\s)\s*\w+\s*(?:{_SIGN})")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_IN_FRENCH = {
    "texte": "text",
    "annee": "year",
    "siecle": "century",
    "titre": "title",
    "auteur": "author",
    "locuteur": "speaker",
}
_ROMAN = "x xi xii xiii xiv xv xvi xvii xviii xix xx xxi"
_CENTURIES = {numeral: number for number, numeral in enumerate(_ROMAN.split(), 10)}
_CENTURY = regex.compile(r"([0-9]{1,2}|[xvi]+)(?:i?eme|e|ᵉ|th|st)?(?: ?(?:s\.?|siecle|c\.?|century))?")


class Filter(NamedTuple):
    column: str
    sign: str
    value: str
    written: str


def told(column: str) -> str:
    """In the reader's language."""
    names = {
        "year": gettext("year"),
        "century": gettext("century"),
        "author": gettext("author"),
        "title": gettext("title"),
    }
    return names.get(column, column)


def column_named(metadata: Metadata, name: str) -> str:
    for wanted in (fold(name), _IN_FRENCH.get(fold(name))):
        for column in metadata:
            if fold(column) == wanted:
                return column
    raise PrestoError(
        gettext("the texts have no column %(name)r; they have %(names)s", name=name, names=", ".join(metadata))
    )


def parse(metadata: Metadata, condition: str) -> Iterator[Filter]:
    """One condition may hold several filters, unless all that follows its sign is some text's value."""
    if not (parsed := _FILTER.fullmatch(condition)):
        raise PrestoError(
            gettext("%(filter)r is not a filter; write it as century=17, year<1650 or author~marot", filter=condition)
        )
    column, sign, value = column_named(metadata, parsed[1]), _SIGNS.get(parsed[2], parsed[2]), parsed[3]
    if parsed[2][0] == "=" and (rest_of_it := condition.partition("=")[2]) in metadata[column]:
        sign, value = "=", rest_of_it  # the page links to a part by its name, which may start with <
    literal = any(fold(value) in fold(cell) for cell in set(metadata[column]))
    if not literal and _OR.search(value):
        raise PrestoError(
            gettext(
                "in the filter %(filter)r, a choice is between values of one column: century=16|17", filter=condition
            )
        )
    first, *rest = [value] if literal else _NEXT_FILTER.split(value, 1)
    yield Filter(column, sign, first, f"{parsed[1]}{parsed[2]}{first}")
    for more in rest:
        yield from parse(metadata, more)


def _number(asked: Filter, value: str) -> int:
    word, said = fold(value.strip(" \"'")), {"filter": asked.written, "value": value}
    if asked.column == "century":
        found = _CENTURY.fullmatch(word)
        if found and (found[1].isdecimal() or found[1] in _CENTURIES):
            return _CENTURIES.get(found[1]) or int(found[1])
        raise PrestoError(gettext("in the filter %(filter)r, %(value)r is not a century such as 16 or XVI", **said))
    if not regex.fullmatch("[0-9]{1,18}", word) or (asked.column == "year" and int(word) in _CENTURIES.values()):
        if asked.column == "year":
            raise PrestoError(gettext("in the filter %(filter)r, %(value)r is not a year such as 1650", **said))
        raise PrestoError(gettext("in the filter %(filter)r, %(value)r is not a whole number", **said))
    return int(word)


def _span(asked: Filter, value: str) -> tuple[int, int]:
    ends = [_number(asked, end) for end in regex.split(r"\s*(?:-|–|\.\.)\s*", value, maxsplit=1)]
    if ends[0] > ends[-1]:
        raise PrestoError(gettext("in the filter %(filter)r, the range ends before it starts", filter=asked.written))
    return ends[0], ends[-1]


def numbers(cells: list[str]) -> Array:
    return np.array([float(cell) if cell.isdecimal() else np.nan for cell in cells])


def passing(metadata: Metadata, asked: Filter) -> tuple[Array, list[str]]:
    """For each text, whether it passes; and a remark on each value that no text has, as it may be a slip."""
    cells = metadata[asked.column]
    values = numbers(cells)
    if asked.sign in _COMPARISONS:
        return _COMPARISONS[asked.sign](values, _number(asked, asked.value)), []
    keys, dated = list(map(fold, cells)), asked.column in ("year", "century") and "=" in asked.sign
    # The whole value counts first, since a title may have a | in it.
    choices = [asked.value] if fold(asked.value) in keys else regex.split("[|,]" if dated else r"\|", asked.value)
    found, remarks = np.zeros(len(cells), bool), []
    for choice in (each if fold(each) in keys else each.strip(' "') for each in choices):
        value = fold(choice)
        fitting = np.array([value in key if "~" in asked.sign else value == key for key in keys], bool)
        is_range = "=" in asked.sign and regex.fullmatch(r"[0-9]+\s*(?:-|–|\.\.)\s*[0-9]+", value) and not fitting.any()
        if value and (dated or is_range):
            first, last = _span(asked, choice)
            fitting = (values >= first) & (values <= last)
        if not fitting.any():
            remarks.append(
                gettext("No text has %(column)s %(value)r", column=told(asked.column), value=choice)
                + f"{_hint(asked, value, cells, keys)}."
            )
        found |= fitting
    return ~found if "!" in asked.sign else found, remarks


def _hint(asked: Filter, value: str, cells: list[str], keys: list[str]) -> str:
    if asked.column in ("year", "century") or not value:
        return ""
    if any(value in key for key in keys):
        return gettext(
            "; %(filter)s finds it inside a longer one", filter=f"{asked.column}{asked.sign.replace('=', '~')}{value}"
        )
    close = get_close_matches(value, keys, 1)
    return gettext("; there is %(value)r", value=cells[keys.index(close[0])]) if close else ""
