"""A `w` or `pc` that a document already has: whose it is, which attributes are presto's, and what people said.

Our elements are known by their identifier. Before another's element, an instruction tells what we changed:

    <?presto added="pos msd" was-lemma="OLD" corrected="yes" token="12"?>

`was-` keeps a value that a correction replaced, `corrected` stands in for a `type` that is taken, and `token`
gives the token's number where its identifier does not.
"""

import re
from html import unescape
from typing import NamedTuple

import numpy as np

from presto.document import ID_PREFIX, Analysis, Array, Column, Given
from presto.formats.lines import xml_value
from presto.formats.tei.markup import REMARK, Markup

ANALYSIS = ("lemma", "pos", "msd", "norm")  # in the order of Analysis
INSTRUCTION = "<?presto added="

_ELEMENT = re.compile(r"(?:<\?presto( [^>]*)\?>(\s*))?<([^ />]+)([^>]*)>")
_ATTRIBUTE = re.compile(r' ([^ =]+)="([^"]*)"')
_NUMBER = re.compile(rf'(?: token="| xml:id="{ID_PREFIX})(\d{{1,9}})')
_OUR_ID = re.compile(rf"{ID_PREFIX}\d")
_LINKS = ("part", "prev", "next")

Attributes = dict[str, str]  # with their values as XML spells them


def values_of(analysis: Analysis) -> tuple[str, str, str, str]:
    """Of the attributes ANALYSIS, not escaped."""
    form, lemma, pos, morph, norm, _ = analysis
    return lemma, pos.replace(" ", "_"), morph, "" if norm == form else norm


def attributes_of(analysis: Analysis) -> dict[str, str]:
    lemma, pos, morph, norm = values_of(analysis)
    values = {"lemma": lemma, "pos": pos}
    if morph:
        values["msd"] = morph
    if norm:
        values["norm"] = norm
    if analysis.origin == "corrected":
        values["type"] = "corrected"
    return values


def _joined(attributes: Attributes) -> str:
    return "".join([f' {name}="{value}"' for name, value in attributes.items()])


class Element(NamedTuple):
    name: str
    attributes: Attributes
    others: Attributes  # those that are not presto's, as they were before it came
    ours: bool
    corrected: bool
    space: str = ""  # that an editor has put between the instruction and the tag

    @classmethod
    def parse(cls, text: str) -> "Element":
        """From an opening tag, with its instruction if it has one."""
        found = _ELEMENT.fullmatch(text)
        assert found
        noted, attributes = (dict(_ATTRIBUTE.findall(part or "")) for part in (found[1], found[4]))
        added, marked = noted.get("added", "").split(), attributes.get("type") == "corrected"
        ours = "xml:id" not in added and _OUR_ID.match(attributes.get("xml:id", "")) is not None
        if ours:
            added = [*ANALYSIS, *_LINKS, "xml:id", *["type"] * marked]
        elif not marked and "type" in added:
            added.remove("type")  # someone has put a type of their own in its place
        others = {name: value for name, value in attributes.items() if name not in added}
        others |= {name[4:]: value for name, value in noted.items() if name.startswith("was-")}
        return cls(found[3], attributes, others, ours, marked or "corrected" in noted, found[2] or "")

    def values(self) -> list[str]:
        return [unescape(self.attributes.get(name, "")) for name in ANALYSIS]

    def analysis(self, form: str) -> Analysis:
        lemma, pos, morph, norm = self.values()
        origin = "corrected" if self.corrected else "editor" if self.others.get("lemma") else ""
        return Analysis(form, lemma or form, pos, morph, norm or form, origin)

    def given(self, form: str) -> Given | None:
        if self.corrected:
            lemma, pos, morph, norm = self.values()
            return Given("corrected", lemma or None, pos or None, morph, norm or form)
        said = [unescape(self.others.get(name, "")) or None for name in ANALYSIS]
        return Given("editor", *said) if any(said) else None

    def undone(self) -> str:
        """Another's element, as it was."""
        return f"{self.space}<{self.name}{_joined(self.others)}>"

    def with_analysis(self, analysis: Analysis, links: dict[str, str]) -> "Element":
        """`links` are the identifier and, for a part of ours, its place among the parts."""
        new = {name: xml_value(value) for name, value in attributes_of(analysis).items()}
        if self.ours:
            attributes = new | self.others | links
        else:
            now = dict(zip(ANALYSIS, analysis[1:5], strict=True))
            attributes = {name: old for name, old in self.others.items() if now.get(name) in (None, unescape(old))}
            attributes |= {name: value for name, value in (new | links).items() if name not in attributes}
        return self._replace(attributes=attributes, corrected=analysis.origin == "corrected")

    def written(self, number: int) -> str:
        """The opening tag of token `number`, counted from 1, with the instruction that it needs."""
        added = [] if self.ours else [name for name in self.attributes if name not in self.others]
        noted = {f"was-{name}": old for name, old in self.others.items() if self.attributes.get(name) != old}
        if self.corrected and self.attributes.get("type") != "corrected":
            noted["corrected"] = "yes"
        if (added or noted or self.ours) and self.attributes.get("xml:id", "").split(".")[0] != f"{ID_PREFIX}{number}":
            noted["token"] = str(number)
        instruction = f'{INSTRUCTION}"{" ".join(added)}"{_joined(noted)}?>' if added or noted else ""
        return f"{instruction}{self.space}<{self.name}{_joined(self.attributes)}>"


class Elements:
    """Every `w` and `pc` of a document. Those that differ only in their number share one `Element`."""

    def __init__(self, markup: Markup) -> None:
        self.markup = markup
        self.tags = np.flatnonzero(markup.named(["w", "pc"]) & markup.opens)
        self.starts, self.ends = markup.starts[self.tags], markup.ends[self.tags]
        for at in np.flatnonzero(markup.named([REMARK])[self.tags - 1]).tolist():
            start, end = markup.starts[self.tags[at] - 1], markup.ends[self.tags[at] - 1]
            if markup.xml.startswith(INSTRUCTION, start) and not markup.xml[end : self.starts[at]].strip():
                self.starts[at] = start
        numbers = []

        def without_number(text: str) -> str:
            found = _NUMBER.search(text)
            numbers.append(int(found[1]) if found else 0)
            return f"{text[: found.start(1)]}0{text[found.end(1) :]}" if found else text

        texts = map(markup.xml.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist()))
        distinct = Column.of(map(without_number, texts))
        self.kinds, self.codes = list(map(Element.parse, distinct.values)), distinct.codes
        self.numbers = np.array(numbers, np.int64)  # of the token when it was written; 0 if unknown

    def having(self, quality: list[bool]) -> Array:
        """For each element, from an answer for each of `kinds`."""
        return np.array(quality, bool)[self.codes]

    def whole(self, at: int) -> Element:
        """With its own number."""
        return Element.parse(self.markup.xml[self.starts[at] : self.ends[at]])

    def mark_corrected(self, chosen: Array) -> None:
        kinds, places = np.unique(self.codes[chosen], return_inverse=True)
        self.codes[chosen] = places + len(self.kinds)
        self.kinds += [self.kinds[kind]._replace(corrected=True) for kind in kinds.tolist()]
