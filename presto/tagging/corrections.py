"""Correction rules in Brill's manner: change this tag to that one where these conditions hold."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from presto.columns import Array, Column
from presto.errors import InputError
from presto.files import read_text, write_text
from presto.formats.tables import read_table
from presto.translation import gettext

VERSION = 1
REACH = 3  # tokens that a condition can see on each side
EDGE = "<edge>"  # every attribute's value outside the sentence
ANY_TAG = "*"
NO_OTHERS: Mapping[str, Column] = {}
SHAPES = ("lower", "capital", "upper", "digit", "other")

_CONDITION = re.compile(r"([a-z]+)(?:\[([+-]?\d+)(?:\.\.([+-]?\d+))?\])?=(.+)", re.IGNORECASE)


class Subject(NamedTuple):
    """What a file of rules is about."""

    name: str
    attributes: tuple[str, ...]
    examples: str  # of conditions
    reach: int


TAGS = Subject(
    "correction", ("tag", "word", "prefix", "suffix", "shape"), "tag[-1]=Da, word[1..2]=pas, suffix[0]=oit", REACH
)


class Condition(NamedTuple):
    """Some token, from `first` to `last` places away, has this value."""

    attribute: str
    first: int
    last: int
    value: str

    def written(self, subject: Subject) -> str:
        place = f"[{self.first}]" if self.first == self.last else f"[{self.first}..{self.last}]"
        value = re.sub(r'[\s%"]', lambda match: quote(match[0]), self.value)
        return f"{self.attribute}{place if subject.reach else ''}={value}"

    def __str__(self) -> str:
        return self.written(TAGS)

    @property
    def feature(self) -> str:
        """The attribute, with the length of an affix: `suffix3`."""
        if not self.attribute.endswith("fix"):
            return self.attribute
        return f"{self.attribute}{1 if self.value == EDGE else len(self.value)}"


class TagRule(NamedTuple):
    old: str
    new: str
    conditions: tuple[Condition, ...]
    fixed: int = 0  # tokens that it put right, and wrong, in the sample it was learned from
    broken: int = 0
    example: str = ""


def _shape(form: str) -> str:
    if any(map(str.isdigit, form)):
        return "digit"
    if form[:1].isupper():
        return "upper" if len(form) > 1 and form.isupper() else "capital"
    return "lower" if any(map(str.isalpha, form)) else "other"


def fold(form: str) -> str:
    return form.lower().replace("’", "'").replace("ſ", "s")


def _extractor(feature: str) -> Callable[[str], str]:
    if feature in ("word", "shape"):
        return fold if feature == "word" else _shape
    length = int(feature[len("suffix") :])
    part = slice(length) if feature.startswith("prefix") else slice(-length, None)
    return lambda form: fold(form)[part]


class TextFeatures:
    """A text's features as integers, with `REACH` cells of `EDGE` (code 0) around each sentence."""

    def __init__(self, forms: Column, sentences: Array, tags: Column, others: Mapping[str, Column] = NO_OTHERS) -> None:
        """`others` are features that the forms do not give."""
        sizes = np.diff(sentences)
        self.forms = forms
        self.cells = np.arange(len(forms)) + REACH * np.arange(1, len(sizes) + 1).repeat(sizes)
        self.size = len(forms) + REACH * (len(sizes) + 1)
        self._features: dict[str, tuple[Array, dict[str, int]]] = {"tag": self.spread(tags, {EDGE: 0})}
        self.tags, self.tag_codes = self._features["tag"]
        self._features |= {name: self.spread(column, {EDGE: 0}) for name, column in others.items()}

    def spread(self, column: Column, codes: dict[str, int]) -> tuple[Array, dict[str, int]]:
        by_value = np.array([codes.setdefault(value, len(codes)) for value in column.values], np.int32)
        cells = np.zeros(self.size, np.int32)
        cells[self.cells] = by_value[column.codes]
        return cells, codes

    def feature(self, name: str) -> tuple[Array, dict[str, int]]:
        if name not in self._features:
            values = list(map(_extractor(name), self.forms.values))
            self._features[name] = self.spread(Column(values, self.forms.codes), {EDGE: 0})
        return self._features[name]

    def matches(self, rule: TagRule) -> Array:
        found = self.cells if rule.old == ANY_TAG else np.flatnonzero(self.tags == self.tag_codes.get(rule.old, -1))
        for condition in rule.conditions:
            if not len(found):
                break
            cells, codes = self.feature(condition.feature)
            wanted, offsets = codes.get(condition.value, -1), range(condition.first, condition.last + 1)
            found = found[np.logical_or.reduce([cells[found + offset] == wanted for offset in offsets])]
        return found


def apply(
    rules: Sequence[TagRule], forms: Column, sentences: Array, tags: Column, others: Mapping[str, Column] = NO_OTHERS
) -> Column:
    """The tags after each rule in turn. `tags.values` keep their codes; any new tag comes after them."""
    if not rules:
        return tags
    context = TextFeatures(forms, sentences, tags, others)
    for rule in rules:
        context.tags[context.matches(rule)] = context.tag_codes.setdefault(rule.new, len(context.tag_codes))
    values = tags.values + [tag for tag in list(context.tag_codes)[1:] if tag not in tags.values]
    codes = np.array([0, *map(values.index, list(context.tag_codes)[1:])], np.int32)
    return Column(values, codes[context.tags[context.cells]])


def _parse_condition(text: str, subject: Subject) -> Condition:
    match = _CONDITION.fullmatch(text)
    if not match or match[1].lower() not in subject.attributes or bool(match[2]) != bool(subject.reach):
        raise ValueError(
            gettext("'%(text)s' is not a condition such as %(examples)s", text=text, examples=subject.examples)
        )
    attribute, first, last, value = (
        match[1].lower(),
        int(match[2] or 0),
        int(match[3] or match[2] or 0),
        unquote(match[4]),
    )
    if not -REACH <= first <= last <= REACH:
        raise ValueError(
            gettext(
                "in '%(text)s', places must run from left to right, between -%(reach)s and %(reach)s",
                text=text,
                reach=REACH,
            )
        )
    value = value if attribute == "tag" else fold(value)
    if attribute == "shape" and value not in (*SHAPES, EDGE):
        raise ValueError(
            gettext("in '%(text)s', the shape must be one of %(shapes)s", text=text, shapes=", ".join(SHAPES))
        )
    return Condition(attribute, first, last, value)


def _first_line(subject: Subject) -> str:
    return f"# presto {subject.name} rules, format {VERSION}"


def read(path: Path, tags: Collection[str] | None = None, subject: Subject = TAGS) -> list[TagRule]:
    """The rules in file order. Given the model's `tags`, a rule that names another tag is refused."""
    version = re.search(rf"(?i)presto {subject.name} rules\W+format (\d+)", read_text(path))
    if version is None or int(version[1]) != VERSION:
        cause = gettext("this presto reads files that start with '%(line)s'", line=_first_line(subject))
        raise InputError(path, cause, 1)
    table = read_table(path, required=["from", "to", "when"], optional=["fixed", "broken", "example"])
    rules = []
    for line, cells in table.rows():
        if cells["from"].startswith("#"):
            continue
        try:
            rules.append(_parse_rule(cells, tags, subject))
        except ValueError as error:
            raise InputError(path, str(error), line) from None
    return rules


def _parse_rule(cells: dict[str, str], tags: Collection[str] | None, subject: Subject) -> TagRule:
    old, new = cells["from"], cells["to"]
    if not old or not new or old == EDGE or new in (ANY_TAG, EDGE):
        raise ValueError(gettext("a rule needs a tag (or *) under 'from' and a tag under 'to'"))
    conditions = tuple(_parse_condition(each, subject) for each in cells["when"].split())
    for tag in [old, new, *(condition.value for condition in conditions if condition.attribute == "tag")]:
        if tags is not None and tag not in tags and tag not in (ANY_TAG, EDGE):
            raise ValueError(
                gettext("'%(tag)s' is not one of the model's tags: %(tags)s", tag=tag, tags=" ".join(tags))
            )
    # The counts only inform the reader, so whatever else was typed there is no fault.
    fixed, broken = (int(n) if (n := cells.get(name, "")).isdecimal() else 0 for name in ("fixed", "broken"))
    return TagRule(old, new, conditions, fixed, broken, cells.get("example", ""))


def write(rules: Sequence[TagRule], path: Path, subject: Subject = TAGS) -> None:
    lines = [_first_line(subject), "from\tto\twhen\tfixed\tbroken\texample"]
    for rule in rules:
        when = " ".join(each.written(subject) for each in rule.conditions)
        lines.append(f"{rule.old}\t{rule.new}\t{when}\t{rule.fixed}\t{rule.broken}\t{rule.example}")
    write_text(path, "\n".join(lines) + "\n")
