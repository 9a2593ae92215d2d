"""What a person says of a token, and where in a text that holds now."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from presto.document import Level
from presto.errors import InputError
from presto.fields import FIELDS, Kind, names_of
from presto.gold.anchors import Anchor, AnchoredText
from presto.tagset import MORPH_FEATURES, equivalents

Answer = Mapping[str, str]  # values, by the name of their field

WAITS = "it waits for the adjudicator"
DISTANCE = re.compile(r"[-+]?[0-9]{1,9}")
_UD_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*")


class Boundary(NamedTuple):
    """Its anchor is a token of the text as presto divides it."""

    offset: int  # in characters, from the start of the token's form
    level: Level | None  # what starts there; None withdraws an earlier change

    def in_words(self) -> str:
        if not self.offset:
            names = {"nothing": "a join with the token before", "token": "a token's start"}
            return names.get(self.level or "", "a sentence's start")
        names = {"nothing": "no split", "token": "a split"}
        return f"{names.get(self.level or '', 'a new sentence')} after {self.offset} letter(s)"


class Correction(NamedTuple):
    """Values for any fields of a token, or else a change of boundary.

    A value replaces what this person said of that field before. An empty one withdraws it, so a field that is to
    be empty is given as its `blank`.
    """

    anchor: Anchor
    values: Answer
    tagset: str = ""
    line: int = 0
    time: str = ""
    path: Path | None = None  # of its file, where a journal is made of several
    boundary: Boundary | None = None

    def says_something(self) -> bool:
        return bool(self.boundary.level) if self.boundary else any(self.values.values())

    def withdrawn(self) -> Correction:
        boundary = self.boundary and self.boundary._replace(level=None)
        return self._replace(values=dict.fromkeys(self.values, ""), boundary=boundary)

    def in_words(self) -> str:
        return self.boundary.in_words() if self.boundary else shown(self.values.values())


def as_saved(typed: str) -> str:
    """With its accents composed, and single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", typed).split())


def shown(values: Iterable[str]) -> str:
    return " ".join(value or "?" for value in values)


class Unapplied(NamedTuple):
    """A correction that is kept in its file but could not be used."""

    path: Path
    correction: Correction
    cause: str = "its place in the text has changed or is gone"

    def __str__(self) -> str:
        correction = self.correction
        cause = f"{correction.in_words()} for “{correction.anchor}” is not applied: {self.cause}"
        return str(InputError(correction.path or self.path, cause, correction.line))


class Placed(NamedTuple):
    values: dict[int, Correction]  # by token, the latest last, with no empty value
    boundaries: dict[tuple[int, int], Correction]  # by token and offset
    unapplied: list[Unapplied]


def _last_words[Place](placed: Iterable[tuple[Place, Correction]]) -> dict[tuple[Place, int | None], Correction]:
    """One for the values at each place, and one for each offset of a boundary. The latest comes last."""
    found: dict[tuple[Place, int | None], Correction] = {}
    for place, correction in placed:
        key = place, correction.boundary.offset if correction.boundary else None
        if earlier := found.pop(key, None):
            tagset = correction.tagset if "pos" in correction.values else earlier.tagset
            correction = correction._replace(values={**earlier.values, **correction.values}, tagset=tagset)
        found[key] = correction
    return found


def _usable(correction: Correction, tagset: str) -> Answer:
    """Its values, with the tag in this tagset. Raises ValueError with the cause."""
    values = {name: value for name, value in correction.values.items() if value}
    for name, value in values.items():
        if name not in FIELDS or not FIELDS[name].correctable:
            raise ValueError(f"{name} is not one of {', '.join(names_of(lambda field: field.correctable))}")
        if FIELDS[name].kind is Kind.LINK and not DISTANCE.fullmatch(value):
            raise ValueError(f"{name} is a distance in tokens, such as -3")
    for feature in values["morph"].split("|") if values.get("morph", "_") != "_" else ():
        if feature not in MORPH_FEATURES and not (tagset == "ud" and _UD_FEATURE.fullmatch(feature)):
            raise ValueError(f"{feature} is not a feature such as NOMB.=s")
    if "pos" in values:
        tags = equivalents(values["pos"], values.get("lemma", ""), correction.tagset, tagset)
        if len(tags) != 1:
            raise ValueError(f"this {correction.tagset} tag has no single equivalent among the {tagset} tags")
        values["pos"] = tags[0]
    return values


@dataclass
class Journal:
    """One person's corrections, in their order."""

    path: Path
    text: Path | None = None  # the file that was being read
    corrections: list[Correction] = field(default_factory=list)

    def latest(self) -> list[Correction]:
        """The last word at each anchor."""
        return list(_last_words((each.anchor[:2], each) for each in self.corrections).values())

    def place(self, anchored: AnchoredText, tagset: str) -> Placed:
        """The last word on each token, in this tagset, and the corrections that do not fit."""
        latest = self.latest()
        found = list(zip(anchored.find(each.anchor for each in latest), latest, strict=True))
        lost = [Unapplied(self.path, each) for token, each in found if token is None and each.says_something()]
        placed = Placed({}, {}, lost)
        for (token, offset), each in _last_words((at, each) for at, each in found if at is not None).items():
            if not each.says_something():
                continue
            if offset is not None:
                placed.boundaries[token, offset] = each
                continue
            try:
                placed.values[token] = each._replace(values=_usable(each, tagset))
            except ValueError as error:
                placed.unapplied.append(Unapplied(self.path, each, str(error)))
        return placed


def combined(journals: Sequence[Journal]) -> Journal:
    """One person's files as one journal, in order of time."""
    own = ([each._replace(path=journal.path) for each in journal.corrections] for journal in journals)
    text = next(filter(None, (journal.text for journal in journals)), None)
    path = min((journal.path for journal in journals), key=lambda path: len(path.name))
    return Journal(path, text, list(heapq.merge(*own, key=lambda each: each.time)))
