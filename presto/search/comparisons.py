"""The part of CQL that stands between square brackets, and after `::`."""

from dataclasses import replace

import regex

from presto.fields import FIELDS
from presto.search.index import ATTRIBUTES, PLACES
from presto.search.scanner import Scanner
from presto.search.syntax import ANYTHING, All, Any, Child, Condition, Distance, Not, Number, Reference, Same, Test, Via
from presto.search.vocabulary import compile_pattern
from presto.translation import gettext

# CWB calls the form `word`; TXM names the tagger's columns after the language.
_OF_TYPES = {each: name for name in ATTRIBUTES for each in (name, FIELDS[name].names.get("cql", name))}
OTHERS = ("relation", "confidence", *PLACES, "layout")
OF_THE_TEXT = "text_"  # before a column of the metadata
_ORDER = r"<=|>=|<|>"


class Comparisons(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.labels = {"match"}  # that can be named at this point

    def condition(self) -> Condition:
        """`a -> b` holds unless `a` does and `b` does not."""
        *premises, last = self.separated(self._alternatives, "->")
        return Any((*map(Not, premises), last)) if premises else last

    def _alternatives(self) -> Condition:
        return Any(tuple(self.separated(lambda: All(tuple(self.separated(self._comparison, "&"))), r"\|")))

    def _comparison(self) -> Condition:
        if self.take("!"):
            return Not(self.nested(self._comparison))
        if self.take(r"\("):
            return self.closed(self.condition)
        if function := self.take(r"(distance|distabs)\s*\("):
            ends = self.closed(lambda: self.separated(self._reference, ","))
            if len(ends) != 2 or any(end.attribute for end in ends):
                self.fail(gettext("a distance is between two labels, as in distance(a, b) > 3"), function.start())
            return Distance(ends[0], ends[1], function[1] == "distabs", *self._bound())
        own = self.closed(self._reference) if self.take(r"int\s*\(") else self._reference()
        if own.attribute == "child" or (own.path[-1:] == ("head",) and not own.attribute and self.peek(r"\(")):
            found = self._relative(own.attribute == "child")
        elif own.attribute == "confidence" or self.peek(rf"{_ORDER}|!?=\s*\d"):
            found = self._number(own.attribute)
        elif self._is_another_reference():
            return self._same(own)
        else:
            found = self._test(own.attribute) if own.attribute else ANYTHING
        return Via(own.path, found) if own.path else found

    def _relative(self, is_child: bool) -> Condition:
        self.need(r"\(", gettext('a condition, as in child(relation="nsubj")'))
        labels, self.labels = self.labels, set() if is_child else self.labels
        item = ANYTHING if self.take(r"\)") else self.closed(self.condition)
        self.labels = labels
        return Child(item) if is_child else item

    def _named(self, name: str) -> str:
        """The attribute, if it is one."""
        name = name.lower()
        return _OF_TYPES.get(name) or name * (name in (*OTHERS, "child") or name.startswith(OF_THE_TEXT))

    def _reference(self) -> Reference:
        path: list[str] = []
        while True:
            name = self.need(r"\w+", gettext('an attribute, as in [lemma="roi"]'))
            if not path and name[0] in self.labels:
                path.append(name[0])
            elif name[0].lower() == "head":
                path.append("head")
            elif attribute := self._named(name[0]):
                return Reference(tuple(path), attribute)
            elif self.peek(r"\."):
                self.fail(gettext("no token before this point has the label %(name)s", name=name[0]), name.start())
            else:
                names = ", ".join([*ATTRIBUTES, *OTHERS])
                self.fail(
                    gettext("%(name)s is not an attribute; use %(names)s", name=name[0], names=names), name.start()
                )
            if not self.take(r"\."):
                return Reference(tuple(path))

    def _bound(self) -> tuple[str, float]:
        sign = self.need(f"{_ORDER}|!?=", gettext("a comparison such as < or >="))[0]
        return sign, float(self.need(r"-?(\d{1,9}(\.\d*)?|\.\d+)", gettext("a number, such as 0.5"))[0])

    def _number(self, attribute: str) -> Condition:
        if attribute != "confidence" and not attribute.startswith(OF_THE_TEXT):
            self.expected(gettext("= and a value in quotes"))
        return Number(attribute, *self._bound())

    def _is_another_reference(self) -> bool:
        found = self.peek(r"!?=\s*(\w+)")
        return bool(
            found
            and (found[1] in self.labels or found[1] == "head" or self._named(found[1]) or self.peek(r"!?=\s*\w+\.\w"))
        )

    def _same(self, one: Reference) -> Condition:
        sign = self.need("!?=", "=")
        other = self._reference()
        if not (
            {one.attribute, other.attribute} <= set(ATTRIBUTES) or one.attribute == other.attribute in ("", "relation")
        ):
            self.fail(gettext("these two cannot be compared"), sign.start())
        return Same(one, other, sign[0] != "=")

    def _test(self, attribute: str) -> Condition:
        operator = self.need(r"!?=|(not\s+)?(contains|matches)\b", gettext("= or !="))
        test = self.value(attribute)
        if operator[2]:
            test = replace(test, members="contains" if operator[2] == "contains" else "matches")
        return Not(test) if operator[1] or operator[0] == "!=" else test

    def value(self, attribute: str) -> Test:
        string = self.string()
        quote = string[0][0]
        pattern = regex.sub(rf"(\\.)|{quote}({quote})", r"\1\2", string[0][1:-1])
        flags = self.take(r"%\w*")
        if flags and not regex.fullmatch("%[cdl]+", flags[0]):
            self.fail(gettext("the flags are %c (any case), %d (any accents) and %l (literal)"), flags.start())
        letters = flags[0] if flags else ""
        if "l" in letters:  # as in CQP, it stands over the two others
            return Test(attribute, regex.escape(regex.sub(rf"\\([\\{quote}])", r"\1", pattern)))
        test = Test(attribute, pattern, "c" in letters, "d" in letters)
        try:
            compile_pattern(test.pattern, test.case, test.accents)
        except (regex.error, RecursionError) as error:
            cause = gettext(
                "wrong regular expression: %(cause)s; to take the characters literally, add %%l",
                cause=getattr(error, "msg", "too deep"),
            )
            self.fail(cause, string.start() + 1 + (getattr(error, "pos", 0) or 0))
        return test
