"""What a person says of a token, and where in a text that holds now."""

import heapq
import unicodedata
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from presto import tagset
from presto.document import Level
from presto.errors import InputError
from presto.fields import FIELDS, TREE, Kind, names_of
from presto.formats.token_table import ASKED
from presto.gold.anchors import Anchor, AnchoredText
from presto.gold.letters import Span, is_undone
from presto.gold.links import LINK
from presto.translation import gettext

Answer = Mapping[str, str]  # values, by the name of their field
Place = Span | int  # among a text's letters: of a token, or of a boundary

WAITS = "it waits for the adjudicator"


class Boundary(NamedTuple):
    offset: int  # in letters, from the start of the anchor's form
    level: Level | None  # what starts there; None withdraws an earlier change

    def in_words(self) -> str:
        if self.level == "sentence":
            return gettext("a new sentence")
        if self.level == "nothing":
            return gettext("no split") if self.offset else gettext("a join with the token before")
        if self.offset:
            return gettext("a split after %(count)s letter(s)", count=self.offset)
        return gettext("a token's start")


class Correction(NamedTuple):
    """Values for any fields of a token, or else a change of boundary. With neither, it says that it is one token.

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
    letters: Span | None = None  # of a token that was split or joined, counted from the start of the anchor's form

    def says_something(self) -> bool:
        return bool(self.boundary.level) if self.boundary else any(self.values.values()) or not self.values

    def withdrawn(self) -> Correction:
        if self.boundary:
            return self._replace(boundary=self.boundary._replace(level=None))
        return self._replace(values=dict.fromkeys(self.values or ["lemma"], ""))

    def in_words(self) -> str:
        values = (value for name, value in self.values.items() if value or name in ASKED)
        return self.boundary.in_words() if self.boundary else shown(values) or gettext("one token")

    def key(self) -> Hashable:
        """The same for corrections that speak of the same thing, in the same version of a text."""
        return self.anchor[:4], self.boundary and self.boundary.offset, self.letters

    def place(self, span: Span, text: str) -> Place | None:
        """Given its anchor's `span` in the letters of a text."""
        if self.boundary:
            return span[0] + self.boundary.offset
        if self.letters in (None, (0, len(self.anchor.form))):
            return span
        start, end = self.letters
        own = (self.anchor.form + self.anchor.right.replace(" ", ""))[start:end]
        return (span[0] + start, span[0] + end) if text.startswith(own, span[0] + start) else None


def corrections_at(
    base: AnchoredText, said: Sequence[tuple[Place, Answer | Level | None]], tags: str, line: int = 0
) -> list[Correction]:
    """Of places in this text: values for a span, or what starts at a letter."""
    found = [base.letters.token_at(place if isinstance(place, int) else place[0]) for place, _ in said]
    made = []
    for (place, what), (_, offset), anchor in zip(said, found, base.anchors(at for at, _ in found), strict=True):
        if isinstance(place, int):
            assert not isinstance(what, Mapping)
            made.append(Correction(anchor, {}, tags, line, boundary=Boundary(offset, what)))
        else:
            assert isinstance(what, Mapping)
            letters = offset, offset + place[1] - place[0]
            made.append(
                Correction(anchor, what, tags, line, letters=None if letters == (0, len(anchor.form)) else letters)
            )
    return made


def as_saved(typed: str) -> str:
    """With its accents composed, and single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", typed).split())


def shown(values: Iterable[str]) -> str:
    return " ".join(value or "?" for value in values)


class Unapplied(NamedTuple):
    """A correction that is kept in its file but could not be used."""

    path: Path
    correction: Correction
    cause: str

    @classmethod
    def lost(cls, path: Path, correction: Correction) -> Unapplied:
        return cls(path, correction, gettext("its place in the text has changed or is gone"))

    @classmethod
    def divided(cls, path: Path, correction: Correction) -> Unapplied:
        return cls(path, correction, gettext("its token has been split or joined"))

    def __str__(self) -> str:
        each = self.correction
        said = {"answer": each.in_words(), "context": each.anchor, "cause": self.cause}
        message = gettext("%(answer)s for “%(context)s” is not applied: %(cause)s", **said)
        return str(InputError(each.path or self.path, message, each.line))


class Placed(NamedTuple):
    values: dict[Span, Correction]  # the latest last, with no empty value
    boundaries: dict[int, Correction]
    unapplied: list[Unapplied]
    arcs: dict[Span, Answer]  # apart from the values, since they outlast the division of their token

    def levels(self) -> dict[int, Level]:
        return {
            at: each.boundary.level for at, each in self.boundaries.items() if each.boundary and each.boundary.level
        }


def _last_words[Key](placed: Iterable[tuple[Key, Correction]]) -> dict[Key, Correction]:
    """The latest comes last."""
    found: dict[Key, Correction] = {}
    for key, correction in placed:
        if earlier := found.pop(key, None):
            tags = correction.tagset if "pos" in correction.values else earlier.tagset
            correction = correction._replace(values={**earlier.values, **correction.values}, tagset=tags)
        found[key] = correction
    return found


def _usable(correction: Correction, tags: str) -> dict[str, str]:
    """Its values, with the tag in this tagset. Raises ValueError with the cause."""
    values = {name: value for name, value in correction.values.items() if value}
    for name, value in values.items():
        if name not in FIELDS or not FIELDS[name].correctable:
            names = ", ".join(names_of(lambda field: field.correctable))
            raise ValueError(gettext("%(name)s is not one of %(names)s", name=name, names=names))
        if FIELDS[name].kind is Kind.LINK and not LINK.fullmatch(value):
            raise ValueError(gettext("%(name)s is a distance in tokens, such as -3", name=name))
    if "pos" in values:
        found = tagset.equivalents(values["pos"], values.get("lemma", ""), correction.tagset, tags)
        if len(found) != 1:
            both = {"source": correction.tagset, "target": tags}
            raise ValueError(gettext("this %(source)s tag has no single equivalent among the %(target)s tags", **both))
        values["pos"] = found[0]
    return values


def _contradicted(placed: Placed) -> list[Span]:
    """The tokens that the same person has divided otherwise: by a boundary, or by a later answer."""
    ranks, kept, gone = {span: rank for rank, span in enumerate(placed.values)}, list[Span](), set[Span]()
    for span in sorted(ranks):
        while kept and kept[-1][1] > span[0] and ranks[kept[-1]] < ranks[span]:
            gone.add(kept.pop())
        (gone.add if kept and kept[-1][1] > span[0] else kept.append)(span)
    for place, level in placed.levels().items():
        after = bisect_left(kept, (place,))
        near = kept[max(after - 1, 0) : after + 1]
        gone.update(span for span in near if is_undone(span, place, level == "nothing"))
    return sorted(gone)


@dataclass
class Journal:
    """One person's corrections, in their order."""

    path: Path
    text: Path | None = None  # the file that was being read
    corrections: list[Correction] = field(default_factory=list)

    def latest(self) -> list[Correction]:
        """The last word at each anchor."""
        return list(_last_words((each.key(), each) for each in self.corrections).values())

    def place(self, base: AnchoredText, tags: str) -> Placed:
        """The last word on each token and boundary, in this tagset, and the corrections that do not fit."""
        latest, found, placed = self.latest(), [], Placed({}, {}, [], {})
        for each, span in zip(latest, base.spans([each.anchor for each in latest]), strict=True):
            if (place := span and each.place(span, base.letters.text)) is not None:
                found.append((place, each))
            elif each.says_something():
                placed.unapplied.append(Unapplied.lost(self.path, each))
        for place, each in _last_words(found).items():
            if each.says_something() and isinstance(place, int):
                placed.boundaries[place] = each
            elif each.says_something() and isinstance(place, tuple):
                self._add_values(placed, place, each, tags)
        for span in _contradicted(placed):
            placed.unapplied.append(Unapplied.divided(self.path, placed.values.pop(span)))
        return placed

    def _add_values(self, placed: Placed, span: Span, correction: Correction, tags: str) -> None:
        try:
            values = _usable(correction, tags)
        except ValueError as error:
            placed.unapplied.append(Unapplied(self.path, correction, str(error)))
            return
        if feature := tagset.faulty_feature(values.get("morph", "")):  # the rest stands without it
            cause = gettext("%(feature)s is not a feature such as NOMB.=s", feature=feature)
            placed.unapplied.append(
                Unapplied(self.path, correction._replace(values={"morph": values.pop("morph")}), cause)
            )
        if arc := {name: values.pop(name) for name in TREE if name in values}:
            placed.arcs[span] = arc
        if values or not arc:
            placed.values[span] = correction._replace(values=values)


def combined(journals: Sequence[Journal]) -> Journal:
    """One person's files as one journal, in order of time."""
    own = ([each._replace(path=journal.path) for each in journal.corrections] for journal in journals)
    text = next(filter(None, (journal.text for journal in journals)), None)
    path = min((journal.path for journal in journals), key=lambda path: len(path.name))
    return Journal(path, text, list(heapq.merge(*own, key=lambda each: each.time)))
