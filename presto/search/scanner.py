"""Reads through a query's text, and says just what is wrong and where."""

from collections.abc import Callable
from typing import NoReturn

import regex

from presto.errors import PrestoError
from presto.translation import gettext

MAX_DEPTH = 20
STRING = r"""(?s)"((?:[^"\\]|\\.|"")*)"|'((?:[^'\\]|\\.|'')*)'"""
# How a string ends that has run on to the quote which opens the next one.
_RAN_ON = regex.compile(r"""(?s)(?<=^.[^\s\])&|]*)(?:\s*[\])&|].*=\s*|.*[\s(])["']$""")


def quoted(pattern: str) -> str:
    return '"' + pattern.replace('"', '""') + '"'


def literal(*values: str) -> str:
    """The pattern that finds just these."""
    return "|".join(regex.escape(value, literal_spaces=True) for value in values)


class QueryError(PrestoError):
    def __init__(self, query: str, place: int, cause: str) -> None:
        self.query, self.place, self.cause = query, place, cause
        shown = regex.sub(r"\s", " ", query)
        super().__init__(f"query, character {place + 1}: {cause}\n  {shown}\n  {' ' * place}^")


class Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.place, self.depth = text, 0, 0
        self._unclosed: int | None = None  # where a quote seems to be missing, should anything go wrong later

    def peek(self, pattern: str) -> regex.Match[str] | None:
        while self.text[self.place : self.place + 1].isspace():
            self.place += 1
        return regex.match(pattern, self.text, pos=self.place)

    def take(self, pattern: str) -> regex.Match[str] | None:
        if found := self.peek(pattern):
            self.place = found.end()
        return found

    def need(self, pattern: str, what: str) -> regex.Match[str]:
        return self.take(pattern) or self.expected(what)

    def fail(self, cause: str, place: int | None = None) -> NoReturn:
        if self._unclosed is not None:
            raise QueryError(self.text, self._unclosed, gettext("a closing quote seems to be missing here"))
        raise QueryError(self.text, self.place if place is None else place, cause)

    def expected(self, what: str) -> NoReturn:
        if self.peek("[“”«»‘’]"):
            self.fail(gettext('use straight quotes, as in [lemma="roi"]'))
        if self.peek(r"</?\w+/?>"):
            self.fail(gettext("a mark such as <s> or </l> stands at the start of a query or at its end"))
        if found := self.peek(r"\w+|\S"):
            self.fail(gettext("expected %(what)s, but found %(found)s", what=what, found=found[0]))
        self.fail(gettext("expected %(what)s, but the query ends", what=what))

    def string(self) -> regex.Match[str]:
        if self.peek("[\"']") and not self.peek(STRING):
            self.fail(gettext("this quote is never closed"))
        found = self.need(STRING, gettext("a value in quotes"))
        is_odd = regex.sub(r"\\.", "", self.text).count(found[0][0]) % 2
        if is_odd and self._unclosed is None and (ran_on := _RAN_ON.search(found[0])):
            self._unclosed = found.start() + ran_on.start()
        return found

    def separated[Node](self, item: Callable[[], Node], separator: str) -> list[Node]:
        items = [item()]
        while self.take(separator):
            items.append(item())
        return items

    def nested[Node](self, inside: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(gettext("more than %(most)s levels of nesting", most=MAX_DEPTH))
        node = inside()
        self.depth -= 1
        return node

    def closed[Node](self, inside: Callable[[], Node]) -> Node:
        """What follows an opening parenthesis."""
        node = self.nested(inside)
        self.need(r"\)", gettext("a closing )"))
        return node
