"""A `w` or `pc` that a document already has: whose it is, which attributes are presto's, and what people said.

Our elements are known by their identifier. Before another's element, an instruction tells what we changed:

    <?presto added="pos msd" was-lemma="OLD" corrected="yes" token="12"?>

`was-` keeps a value that a correction replaced, `corrected` stands in for a `type` that is taken, and `token`
gives the token's number where its identifier does not. Before any element, `boundaries="0:token 2:nothing"` keeps
what people said starts so many characters into it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from operator import attrgetter
from typing import NamedTuple, get_args

import numpy as np

from presto.analyses import ByField, Given
from presto.columns import Array, Column
from presto.document import Level
from presto.fields import FIELDS, Analysis, Kind, names_in
from presto.formats.lines import attribute_column
from presto.formats.tei.markup import REMARK, Markup
from presto.identifiers import ID_PREFIX, LABEL, parsed

# The attribute for each field that TEI carries: those of the analysis, and the token's own.
ANALYSIS, OWN = names_in("tei", shared=True), names_in("tei", shared=False)
INSTRUCTION = "<?presto added="

_ELEMENT = re.compile(r"(?:<\?presto( [^>]*)\?>(\s*))?<([^ />]+)([^>]*)>")
_ATTRIBUTE = re.compile(r' ([^ =]+)="([^"]*)"')
_NUMBER = re.compile(rf'(?: token="| xml:id="{ID_PREFIX})({LABEL})')
_OUR_ID = re.compile(rf"{ID_PREFIX}\d")
_BOUNDARY = re.compile(rf"(\d{{1,9}}):({'|'.join(get_args(Level))})")
_LINKS = ("part", "prev", "next")
_PICK = attrgetter(*ANALYSIS)

Attributes = dict[str, str]  # with their values as XML spells them


def stored_values(analyses: ByField) -> list[Sequence[str]]:
    """A column for each attribute of ANALYSIS, not escaped."""
    tags = [tag.replace(" ", "_") for tag in analyses["pos"]]
    norms = ["" if norm == form else norm for form, norm in zip(analyses["form"], analyses["norm"], strict=True)]
    return list(map({**analyses, "pos": tags, "norm": norms}.__getitem__, ANALYSIS))


def attributes_of(analyses: ByField, own: ByField | None = None) -> Iterator[str]:
    """For each, our attributes as they stand in a tag. `own` has the values of the tokens' own fields."""
    shared = zip(ANALYSIS.items(), stored_values(analyses), strict=True)
    columns = [attribute_column(attribute, values, FIELDS[name].asked) for (name, attribute), values in shared]
    for name, values in (own or {}).items():
        pointers = [value and f"#{value}" for value in values] if FIELDS[name].kind is Kind.LINK else values
        columns.append(attribute_column(OWN[name], pointers, even_if_empty=False))
    columns.append([' type="corrected"' * (origin == "corrected") for origin in analyses["origin"]])
    return map("".join, zip(*columns, strict=True))


def _joined(attributes: Attributes) -> str:
    return "".join([f' {name}="{value}"' for name, value in attributes.items()])


class Element(NamedTuple):
    name: str
    attributes: Attributes
    others: Attributes  # those that are not presto's, as they were before it came
    ours: bool
    corrected: bool
    space: str = ""  # that an editor has put between the instruction and the tag
    boundaries: Mapping[int, Level] = {}

    @classmethod
    def parse(cls, text: str) -> Element:
        """From an opening tag, with its instruction if it has one."""
        found = _ELEMENT.fullmatch(text)
        assert found
        noted, attributes = (dict(_ATTRIBUTE.findall(part or "")) for part in (found[1], found[4]))
        added, marked = noted.get("added", "").split(), attributes.get("type") == "corrected"
        ours = "xml:id" not in added and _OUR_ID.match(attributes.get("xml:id", "")) is not None
        if ours:
            added = [*ANALYSIS.values(), *OWN.values(), *_LINKS, "xml:id", *["type"] * marked]
        elif not marked and "type" in added:
            added.remove("type")  # someone has put a type of their own in its place
        others = {name: value for name, value in attributes.items() if name not in added}
        others |= {name[4:]: value for name, value in noted.items() if name.startswith("was-")}
        boundaries = {int(offset): level for offset, level in _BOUNDARY.findall(noted.get("boundaries", ""))}
        return cls(found[3], attributes, others, ours, marked or "corrected" in noted, found[2] or "", boundaries)

    def values(self) -> list[str]:
        return [unescape(self.attributes.get(attribute, "")) for attribute in ANALYSIS.values()]

    def own(self, name: str) -> str:
        """The value of one of the token's own fields."""
        return unescape(self.attributes.get(OWN[name], "")).removeprefix("#" * (FIELDS[name].kind is Kind.LINK))

    def _by_field(self, form: str) -> dict[str, str]:
        values = dict(zip(ANALYSIS, self.values(), strict=True))
        return values | {"norm": values["norm"] or form}

    def analysis(self, form: str) -> Analysis:
        values = self._by_field(form)
        origin = "corrected" if self.corrected else "editor" if self.others.get("lemma") else ""
        return Analysis(form, origin=origin, **values | {"lemma": values["lemma"] or form})

    def given(self, form: str) -> Given | None:
        if self.corrected:
            return Given("corrected", self._by_field(form))
        said = {name: unescape(self.others[each]) for name, each in ANALYSIS.items() if self.others.get(each)}
        return Given("editor", said) if said else None

    def undone(self) -> str:
        """Another's element, as it was."""
        return f"{self.space}<{self.name}{_joined(self.others)}>"

    def with_analysis(self, analysis: Analysis, written: str, links: dict[str, str]) -> Element:
        """`written` is from `attributes_of`. `links` are the identifier and, for a part of ours, its neighbours."""
        new = dict(_ATTRIBUTE.findall(written))
        if self.ours:
            attributes = new | self.others | links
        else:
            now = dict(zip(ANALYSIS.values(), _PICK(analysis), strict=True))
            attributes = {name: old for name, old in self.others.items() if now.get(name) in (None, unescape(old))}
            attributes |= {name: value for name, value in (new | links).items() if name not in attributes}
        return self._replace(attributes=attributes, corrected=analysis.origin == "corrected")

    def written(self, number: str) -> str:
        """The opening tag of the token whose label is `number`, with the instruction that it needs."""
        added = [] if self.ours else [name for name in self.attributes if name not in self.others]
        noted = {f"was-{name}": old for name, old in self.others.items() if self.attributes.get(name) != old}
        if self.corrected and self.attributes.get("type") != "corrected":
            noted["corrected"] = "yes"
        if self.boundaries:
            noted["boundaries"] = " ".join(f"{offset}:{level}" for offset, level in self.boundaries.items())
        if (added or noted or self.ours) and self.attributes.get("xml:id", "").split(".")[0] != f"{ID_PREFIX}{number}":
            noted["token"] = number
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
        self.labels: list[str] = []  # of the token when it was written; 0 if unknown

        def without_number(text: str) -> str:
            found = _NUMBER.search(text)
            self.labels.append(found[1] if found else "0")
            return f"{text[: found.start(1)]}0{text[found.end(1) :]}" if found else text

        texts = map(markup.xml.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist()))
        distinct = Column.of(map(without_number, texts))
        self.kinds, self.codes = list(map(Element.parse, distinct.values)), distinct.codes
        self.numbers, self.words = np.array(list(map(parsed, self.labels)), np.int64).reshape(-1, 2).T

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
