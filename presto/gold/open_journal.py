"""A journal that is being written to, perhaps from several tabs and several servers at once."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from presto.boundaries import levels_at
from presto.columns import spread
from presto.document import Level
from presto.errors import PrestoError
from presto.fields import TREE
from presto.files import writing
from presto.formats.token_table import SHOWN
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Answer, Journal, Place, Unapplied, combined, corrections_at
from presto.gold.division import Division
from presto.gold.letters import Span, is_undone
from presto.gold.opinions import as_array, implied_levels
from presto.gold.people import JOURNAL, folded, is_journal, owner
from presto.translation import LANGUAGE, gettext

_LONGEST_TOKEN = 200  # letters that are looked back from a boundary, for an answer that it cuts

type Said = Answer | Level | None


class Edit(NamedTuple):
    """An answer for a span, or what starts at a letter. None is no opinion."""

    place: Place
    was: Said  # what the page showed as this person's
    now: Said


class StaleEditError(PrestoError):
    """The page was out of date, so its edit would have overwritten one that its user has not seen."""


def _is_as_shown(saved: Said, shown: Said) -> bool:
    """The page also shows the fields that follow from an answer."""
    if isinstance(saved, Mapping) and isinstance(shown, Mapping):
        return saved.items() <= shown.items()
    return saved == shown


def checked_name(annotator: str) -> str:
    """The name becomes a file's, beside the adjudicator's files."""
    name = unicodedata.normalize("NFC", annotator.strip())
    if not re.fullmatch(r"\w[\w .,'’@-]{0,39}", name) or re.match(
        "(decisions|merged|gold|agreement|differences|problems)$|conflicts", owner(Path(name + JOURNAL))
    ):
        raise PrestoError(
            gettext("%(name)r cannot name an annotator: use up to 40 letters, digits and spaces", name=annotator)
        )
    return name


def journal_path(folder: Path, annotator: str) -> Path:
    name = checked_name(annotator)
    same = (path for path in sorted(folder.glob(f"*{JOURNAL}")) if folded(path.stem) == folded(name))
    return next(same, folder / f"{name}{JOURNAL}")


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file does."""
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


class OpenJournal:
    """It adds to `path`, and shows all the journals that `read` gives: by default, `path` and its copies."""

    def __init__(
        self,
        path: Path,
        anchored: AnchoredText,
        tagset: str,
        text: Path | None,
        read: Callable[[], list[Journal]] | None = None,
    ) -> None:
        self.path, self.anchored, self.tagset, self.text = path, anchored, tagset, text
        self._read = read or (lambda: [journal.read(each) for each in path.parent.glob("*") if self._is_own(each)])
        self.answers: dict[Span, Answer] = {}  # the latest last
        self.arcs: dict[Span, Answer] = {}  # likewise
        self.levels: dict[int, Level] = {}
        self.division = Division(anchored, {})  # the text as this person has divided it
        self.answered = np.zeros(len(anchored.words), np.int32)  # for each token of the text, the answers that touch it
        self.unapplied: list[Unapplied] = []
        self._ends: dict[int, int] = {}  # of the latest answer that starts at each place
        self._stamp: object = None

    def _is_own(self, path: Path) -> bool:
        return is_journal(path) and owner(path) == owner(self.path)

    def _stamps(self) -> object:
        return LANGUAGE.get(), stamp(self.path), sorted(self.path.parent.glob(f"*{JOURNAL}"))

    def refresh(self) -> None:
        if (now := self._stamps()) != self._stamp:
            own = self._read()
            placed = (combined(own) if own else Journal(self.path)).place(self.anchored, self.tagset)
            shown = (
                (span, {name: each.values[name] for name in SHOWN if name in each.values})
                for span, each in placed.values.items()
            )
            self.answers, self.unapplied = {span: answer for span, answer in shown if answer}, placed.unapplied
            self.arcs = placed.arcs
            implied = implied_levels(self.anchored, as_array(list(placed.values)))
            self.levels = {place: level for place, (level, _) in implied.items()} | placed.levels()
            self.division, self._ends = Division(self.anchored, self.levels), dict(self.answers.keys())
            self.answered[:] = 0
            self._count(list(self.answers), 1)
            self._stamp = now

    def _count(self, spans: Sequence[Span], step: int) -> None:
        (starts, ends), edges = as_array(spans).T, self.anchored.letters.starts
        firsts = edges.searchsorted(starts, "right") - 1
        np.add.at(self.answered, spread(firsts, edges.searchsorted(ends) - firsts), step)

    def said(self, place: Place) -> Said:
        return self.levels.get(place) if isinstance(place, int) else self.answers.get(place)

    def usual(self, place: int) -> Level:
        return levels_at([place], self.anchored.letters.starts, self.anchored.sentences)[0]

    def _withdrawals(self, edits: Sequence[Edit]) -> list[Edit]:
        """Of the answers whose tokens these edits split or join."""
        gone = set[Span]()
        for place, _, now in edits:
            if isinstance(place, int):
                is_join, near = (now or self.usual(place)) == "nothing", range(place - _LONGEST_TOKEN, place + 1)
                spans = [span for start in near if (span := (start, self._ends.get(start, 0))) in self.answers]
                gone.update(span for span in spans if is_undone(span, place, is_join))
        return [Edit(span, self.answers[span], None) for span in sorted(gone.difference(each.place for each in edits))]

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(".lock")):
                yield

    def edit(self, edits: Sequence[Edit]) -> list[Edit]:
        """Saves all of them, or none if one place is no longer as the page showed it. Gives all that was changed."""
        with self._lock():
            self.refresh()
            # An edit may be sent again because its confirmation was lost.
            if not all(_is_as_shown(self.said(place), was) or self.said(place) == now for place, was, now in edits):
                raise StaleEditError
            edits = [*self._withdrawals(edits), *edits]
            blank = dict.fromkeys(SHOWN, "")
            said = [
                (at, now if isinstance(at, int) or isinstance(now, str) else {**blank, **(now or {})})
                for at, _, now in edits
            ]
            journal.append(self.path, corrections_at(self.anchored, said, self.tagset), self.text)
            self._stamp = self._stamps()
        for edit in edits:
            self._note(edit.place, edit.now)
        if any(isinstance(edit.place, int) for edit in edits):
            self.division = Division(self.anchored, self.levels)
        return edits

    def edit_arcs(self, edits: Sequence[Edit]) -> list[Edit]:
        """As `edit`, for heads and relations."""
        arcs = {place: now for place, _, now in edits if isinstance(place, tuple) and not isinstance(now, str)}
        with self._lock():
            self.refresh()
            if any(self.arcs.get(place) not in shown for place, *shown in edits if isinstance(place, tuple)):
                raise StaleEditError
            said: list[tuple[Place, Said]] = [
                (span, {**dict.fromkeys(TREE, ""), **(now or {})}) for span, now in arcs.items()
            ]
            journal.append(self.path, corrections_at(self.anchored, said, self.tagset), self.text)
            self._stamp = self._stamps()
        self.arcs = {span: arc for span, arc in self.arcs.items() if span not in arcs} | {
            span: now for span, now in arcs.items() if now
        }
        return list(edits)

    def _note(self, place: Place, now: Said) -> None:
        if isinstance(place, int):
            self.levels.pop(place, None)
            self.levels |= {place: now} if isinstance(now, str) else {}
            return
        if self.answers.pop(place, None):
            self._count([place], -1)
        if isinstance(now, Mapping):
            self.answers[place], self._ends[place[0]] = now, place[1]
            self._count([place], 1)

    def dismiss(self, version: str, position: int) -> None:
        """Stops reporting a correction that no longer fits. Its line stays in the file."""
        with self._lock():
            self.refresh()
            chosen = [one for _, one, _ in self.unapplied if one.anchor[:2] == (version, position)]
            journal.append(self.path, [one.withdrawn() for one in chosen])
        self.refresh()
