"""The query language, CQL, parsed into a tree by recursive descent."""

import unicodedata
from dataclasses import replace

import regex

from presto import layout
from presto.errors import PrestoError
from presto.search.comparisons import Comparisons
from presto.search.scanner import MAX_DEPTH
from presto.search.syntax import (
    ANYTHING,
    Choice,
    Nested,
    Pattern,
    Query,
    Regions,
    Repeat,
    Sequence,
    Series,
    Token,
    Word,
)
from presto.translation import gettext

MAX_LENGTH = 5000
STRUCTURES = ("s", *layout.ELEMENTS)

_WORD = r"-?\w[\w\p{M}'’ʼ-]*"
_OPERATOR = r"(!?)\s*(within|containing)\b"
_LABEL = r"(@)|([^\W\d]\w*):(?!:)"


def parse(query: str) -> Query:
    if len(query) > MAX_LENGTH:
        raise PrestoError(gettext("the query is longer than the limit of %(most)s characters", most=f"{MAX_LENGTH:,}"))
    if regex.search(r"\p{Cs}", query):
        raise PrestoError(gettext("the query is not UTF-8 text"))
    parser = _Parser(unicodedata.normalize("NFC", query))
    found = parser.query()
    parser.take(";")
    parser.need(r"\Z", gettext("the end of the query"))
    return found


class _Parser(Comparisons):
    def query(self) -> Query:
        found, count = self.operand(), 0
        while operator := self.take(_OPERATOR):
            if (count := count + 1) > MAX_DEPTH:
                self.fail(gettext("more than %(most)s levels of nesting", most=MAX_DEPTH), operator.start())
            found = self.restricted(found, operator[2] == "containing", bool(operator[1]))
        return found

    def restricted(self, query: Query, contains: bool, negated: bool) -> Query:
        """After `within` or `containing`."""
        is_plain = isinstance(query, Sequence) and not (contains or negated)
        if isinstance(query, Sequence) and is_plain and (most := self.take(r"[1-9]\d{0,8}")):
            if self.peek(r"(?!within|containing)\w"):
                self.fail(gettext("within takes a number of tokens or a structure, but not both"))
            return replace(query, most=min(query.most, int(most[0]) + 1))  # as in CQP: so many after the first
        other = self.operand() if contains or self.peek(r"""[<(\["']""") else Regions(self.structure(r"(\w+)"))
        if isinstance(query, Sequence) and is_plain and isinstance(other, Regions):
            return replace(query, within=(*query.within, other.structure))
        return Nested(query, other, contains, negated)

    def structure(self, pattern: str) -> str:
        found = self.peek(pattern)
        if not found or found[1] not in STRUCTURES:
            self.fail(gettext("the structures are %(names)s", names=", ".join(STRUCTURES)))
        self.place = found.end()
        return found[1]

    def operand(self) -> Query:
        if self.peek(r"<\w+\s*/>"):
            return Regions(self.structure(r"<(\w+)\s*/>"))
        strategy, start = self.take(r"\(\?(\w*)\)"), self.place
        if strategy and strategy[1] not in ("longest", "standard"):
            self.fail(gettext("the strategies are (?standard) and (?longest)"), strategy.start())
        opens, self.labels = self.structure(r"<(\w+)>") if self.peek(r"<\w+>") else "", {"match"}
        branches = self.separated(self.series, r"\|")
        closes = self.structure(r"</(\w+)>") if self.peek(r"</\w+>") else ""
        if (opens or closes) and len(branches) > 1:
            self.fail(gettext("with a mark such as <s>, put the alternatives in parentheses"), start)
        if (pattern := _grouped(Choice, branches)).shortest == 0:
            self.fail(gettext("every part of the query is optional, so it would match an empty string"), start)
        self.labels.add("matchend")
        constraint, longest = self.condition() if self.take("::") else None, bool(strategy and strategy[1] == "longest")
        return Sequence(pattern, longest, opens, closes, (opens,) * bool(opens == closes != ""), constraint=constraint)

    def series(self) -> Pattern:
        items = [self.repeated()]
        while self.peek(rf"""[\[("'@]|(?!{_OPERATOR}){_WORD}"""):
            items.append(self.repeated())
        return _grouped(Series, items)

    def repeated(self) -> Pattern:
        labels = []
        while label := self.take(_LABEL):
            labels.append(label[2] or "target")
            if self._named(labels[-1]) or labels[-1] in ("head", "match", "matchend"):
                self.fail(
                    gettext("%(name)s cannot be a label, as it has a meaning of its own", name=labels[-1]),
                    label.start(),
                )
        if labels and self.peek(r"\("):
            self.fail(gettext("a label or @ stands before one token, not before a group"))
        item = self.item()
        if labels and isinstance(item, Token):
            item = replace(item, labels=tuple(labels))
            self.labels.update(labels)
        if sign := self.take("[?*+]"):
            return Repeat(item, int(sign[0] == "+"), 1 if sign[0] == "?" else None)
        if not self.peek(r"\{"):
            return item
        counts = self.need(
            r"\{\s*(?=,?\s*\d)(\d{0,6})\s*(,\s*(\d{0,6}))?\s*\}", gettext("a repetition such as {2}, {0,3} or {1,}")
        )
        least = int(counts[1] or 0)
        most = least if not counts[2] else int(counts[3]) if counts[3] else None
        if most is not None and most < least:
            self.fail(gettext("the first number of a repetition is greater than the second"), counts.start())
        return Repeat(item, least, most)

    def item(self) -> Pattern:
        if word := self.take(_WORD):
            # Elsewhere `roi*` is a wildcard. Here it would silently be a repetition.
            if self.text[self.place : self.place + 1] in ("*", "+", "?", ".", "="):
                self.fail(gettext('a bare word is literal; for a pattern write "roi.*" or [lemma="roi.*"]'))
            return Token(Word(word[0]))
        if self.take(r"\("):
            return _grouped(Choice, self.closed(lambda: self.separated(self.series, r"\|")))
        if self.take(r"\[\s*\]"):
            return Token(ANYTHING)
        if self.take(r"\["):
            condition = self.condition()
            self.need(r"\]", gettext("& or | or a closing ]"))
            return Token(condition)
        if self.peek("[\"']"):
            return Token(self.value("form"))
        self.expected(gettext('a word, a "pattern" or a [condition]'))


def _grouped(group: type[Series] | type[Choice], items: list[Pattern]) -> Pattern:
    return items[0] if len(items) == 1 else group(tuple(items))
