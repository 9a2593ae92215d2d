"""A journal that is being written to, perhaps from several tabs and several servers at once."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from presto.errors import PrestoError
from presto.files import writing
from presto.formats.token_table import ASKED
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Answer, Correction, Journal, Unapplied, combined
from presto.gold.people import JOURNAL, folded, is_journal, owner


class Edit(NamedTuple):
    token: int
    was: Answer | None  # what the page showed as this person's answer, if they had one
    now: Answer | None


class StaleEditError(PrestoError):
    """The page was out of date, so its edit would have overwritten one that its user has not seen."""


def _asked(values: Answer) -> Answer:
    return {name: values[name] for name in ASKED if name in values}


def checked_name(annotator: str) -> str:
    """The name becomes a file's, beside the adjudicator's files."""
    name = unicodedata.normalize("NFC", annotator.strip())
    if not re.fullmatch(r"\w[\w .'’@-]{0,39}", name) or re.match(
        "(decisions|merged|gold|agreement|differences|problems)$|conflicts", owner(Path(name + JOURNAL))
    ):
        raise PrestoError(f"{annotator!r} cannot name an annotator: use up to 40 letters, digits and spaces")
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
        self.answers: dict[int, Answer] = {}  # for the fields that are asked; the latest last
        self.unapplied: list[Unapplied] = []
        self._stamp: object = None

    def _is_own(self, path: Path) -> bool:
        return is_journal(path) and owner(path) == owner(self.path)

    def _stamps(self) -> object:
        return stamp(self.path), sorted(self.path.parent.glob(f"*{JOURNAL}"))

    def refresh(self) -> None:
        if (now := self._stamps()) != self._stamp:
            own = self._read()
            placed = (combined(own) if own else Journal(self.path)).place(self.anchored, self.tagset)
            asked = ((token, _asked(each.values)) for token, each in placed.values.items())
            self.answers, self.unapplied = {token: answer for token, answer in asked if answer}, placed.unapplied
            self._stamp = now

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(".lock")):
                yield

    def edit(self, edits: Sequence[Edit]) -> None:
        """Saves all of them, or none if one token's answer is no longer what the page showed."""
        with self._lock():
            self.refresh()
            if any(self.answers.get(edit.token) != edit.was for edit in edits):
                raise StaleEditError
            anchors = self.anchored.anchors(edit.token for edit in edits)
            made = zip(anchors, ({**dict.fromkeys(ASKED, ""), **(edit.now or {})} for edit in edits), strict=True)
            journal.append(self.path, [Correction(at, values, self.tagset) for at, values in made], self.text)
            self._stamp = self._stamps()
        for edit in edits:
            self.answers.pop(edit.token, None)
            if edit.now:
                self.answers[edit.token] = edit.now

    def dismiss(self, version: str, position: int) -> None:
        """Stops reporting a correction that no longer fits. Its line stays in the file."""
        with self._lock():
            self.refresh()
            chosen = [one for _, one, _ in self.unapplied if one.anchor[:2] == (version, position)]
            journal.append(self.path, [one.withdrawn() for one in chosen])
        self.refresh()
