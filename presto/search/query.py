"""The query language, CQL, parsed into a tree. The parser is recursive descent, to say just what is wrong."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NoReturn

import regex

from presto.errors import PrestoError
from presto.fields import FIELDS
from presto.search.index import ATTRIBUTES
from presto.search.syntax import All, Any, Choice, Condition, Not, Pattern, Repeat, Series, Test, Token, Word
from presto.search.vocabulary import compile_pattern

MAX_LENGTH = 5000
MAX_DEPTH = 20

# CWB calls the form `word`; TXM names the tagger's columns after the language.
_ATTRIBUTES = {each: name for name in ATTRIBUTES for each in (name, FIELDS[name].names.get("cql", name))}
_STRING = r"""(?s)"((?:[^"\\]|\\.|"")*)"|'((?:[^'\\]|\\.|'')*)'"""
_WORD = r"-?\w[\w\p{M}'’ʼ-]*"
_WITHIN = r"within\b"


class QueryError(PrestoError):
    def __init__(self, query: str, place: int, cause: str) -> None:
        self.query, self.place, self.cause = query, place, cause
        shown = regex.sub(r"\s", " ", query)
        super().__init__(f"query, character {place + 1}: {cause}\n  {shown}\n  {' ' * place}^")


@dataclass(frozen=True)
class Query:
    pattern: Pattern
    longest: bool = False
    within_sentence: bool = False
    opens_sentence: bool = False
    closes_sentence: bool = False


def parse(query: str) -> Query:
    if len(query) > MAX_LENGTH:
        raise PrestoError(f"the query is longer than the limit of {MAX_LENGTH:,} characters")
    if regex.search(r"\p{Cs}", query):
        raise PrestoError("the query is not UTF-8 text")
    return _Parser(unicodedata.normalize("NFC", query)).query()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.place = 0
        self.depth = 0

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
        raise QueryError(self.text, self.place if place is None else place, cause)

    def expected(self, what: str) -> NoReturn:
        if self.peek("[“”«»‘’]"):
            self.fail('use straight quotes, as in [lemma="roi"]')
        if self.peek("::"):
            self.fail("global constraints (::) are not supported; choose texts with a filter (--where)")
        if self.peek("[<@]"):
            self.fail("the only marks supported are <s> at the start of a query and </s> at its end")
        found = self.peek(r"\w+|\S")
        self.fail(f"expected {what}, but " + (f"found {found[0]}" if found else "the query ends"))

    def query(self) -> Query:
        strategy = self.take(r"\(\?(\w*)\)")
        if strategy and strategy[1] not in ("longest", "standard"):
            self.fail("the strategies are (?standard) and (?longest)", strategy.start())
        opens = self.take("<s>")
        branches = self.separated(self.series, r"\|")
        closes = self.take("</s>")
        if (mark := opens or closes) and len(branches) > 1:
            self.fail(f"with {mark[0]}, put the alternatives in parentheses", mark.start())
        within = self.take(_WITHIN)
        unit = within and self.need(r"(s|text)\b", "s or text after within")
        self.take(";")
        self.need(r"\Z", "the end of the query")
        pattern = _grouped(Choice, branches)
        if pattern.shortest == 0:
            self.fail("every part of the query is optional, so it would match an empty string", 0)
        longest = bool(strategy and strategy[1] == "longest")
        return Query(pattern, longest, bool(unit and unit[0] == "s"), bool(opens), bool(closes))

    def separated[Node](self, item: Callable[[], Node], separator: str) -> list[Node]:
        items = [item()]
        while self.take(separator):
            items.append(item())
        return items

    def nested[Node](self, inside: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"more than {MAX_DEPTH} levels of nesting")
        node = inside()
        self.depth -= 1
        return node

    def series(self) -> Pattern:
        items = [self.repeated()]
        while self.peek(rf"""[\[("']|(?!{_WITHIN}){_WORD}"""):
            items.append(self.repeated())
        return _grouped(Series, items)

    def repeated(self) -> Pattern:
        if word := self.take(_WORD):
            # Elsewhere `roi*` is a wildcard. Here it would silently be a repetition.
            if self.text[self.place : self.place + 1] in ("*", "+", "?", ".", "="):
                self.fail('a bare word is literal; for a pattern write "roi.*" or [lemma="roi.*"]')
            item: Pattern = Token(Word(word[0]))
        else:
            item = self.item()
        if sign := self.take("[?*+]"):
            return Repeat(item, int(sign[0] == "+"), 1 if sign[0] == "?" else None)
        if not self.peek(r"\{"):
            return item
        counts = self.need(
            r"\{\s*(?=,?\s*\d)(\d{0,6})\s*(,\s*(\d{0,6}))?\s*\}", "a repetition such as {2}, {0,3} or {1,}"
        )
        least = int(counts[1] or 0)
        most = least if not counts[2] else int(counts[3]) if counts[3] else None
        if most is not None and most < least:
            self.fail("the first number of a repetition is greater than the second", counts.start())
        return Repeat(item, least, most)

    def item(self) -> Pattern:
        if self.take(r"\("):
            branches = self.nested(lambda: self.separated(self.series, r"\|"))
            self.need(r"\)", "a closing )")
            return _grouped(Choice, branches)
        if self.take(r"\[\s*\]"):
            return Token(All(()))
        if self.take(r"\["):
            condition = self.condition()
            self.need(r"\]", "& or | or a closing ]")
            return Token(condition)
        if self.peek("[\"']"):
            return Token(self.value("form"))
        self.expected('a word, a "pattern" or a [condition]')

    def condition(self) -> Condition:
        branches = self.separated(lambda: All(tuple(self.separated(self.comparison, "&"))), r"\|")
        return Any(tuple(branches))

    def comparison(self) -> Condition:
        if self.take("!"):
            return Not(self.nested(self.comparison))
        if self.take(r"\("):
            condition = self.nested(self.condition)
            self.need(r"\)", "a closing )")
            return condition
        name = self.need(r"\w+", 'an attribute, as in [lemma="roi"]')
        if name[0].lower() not in _ATTRIBUTES:
            self.fail(f"{name[0]} is not an attribute; use {', '.join(ATTRIBUTES)}", name.start())
        operator = self.need("!?=", "= or !=")
        test = self.value(_ATTRIBUTES[name[0].lower()])
        return test if operator[0] == "=" else Not(test)

    def value(self, attribute: str) -> Test:
        if self.peek("[\"']") and not self.peek(_STRING):
            self.fail("this quote is never closed")
        string = self.need(_STRING, "a value in quotes")
        quote = string[0][0]
        pattern = regex.sub(rf"(\\.)|{quote}({quote})", r"\1\2", string[0][1:-1])
        flags = self.take(r"%\w*")
        if flags and not regex.fullmatch("%[cdl]+", flags[0]):
            self.fail("the flags are %c (any case), %d (any accents) and %l (literal)", flags.start())
        letters = flags[0] if flags else ""
        test = Test(attribute, pattern, "c" in letters, "d" in letters)
        if "l" in letters:
            return replace(test, pattern=regex.escape(regex.sub(rf"\\([\\{quote}])", r"\1", pattern)))
        try:
            compile_pattern(test.pattern, test.case, test.accents)
        except (regex.error, RecursionError) as error:
            cause = f"wrong regular expression: {getattr(error, 'msg', 'too deep')}"
            place = string.start() + 1 + (getattr(error, "pos", 0) or 0)
            self.fail(f"{cause}; to take the characters literally, add %l", place)
        return test


def _grouped(group: type[Series] | type[Choice], items: list[Pattern]) -> Pattern:
    return items[0] if len(items) == 1 else group(tuple(items))
