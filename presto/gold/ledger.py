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
from presto.gold import journal
from presto.gold.anchors import Wording
from presto.gold.journal import Correction, Journal, Misfit
from presto.gold.people import folded, owner
from presto.gold.reviews import SUFFIX, is_journal

Answer = tuple[str, str] | None  # lemma and tag; None is no answer


class Edit(NamedTuple):
    token: int
    was: Answer  # what the page showed as this person's answer
    now: Answer


class StaleEditError(PrestoError):
    """The page was out of date, so its edit would have overwritten one that its user has not seen."""


def checked_name(annotator: str) -> str:
    """The name becomes a file's, beside the adjudicator's files."""
    name = unicodedata.normalize("NFC", annotator.strip())
    if not re.fullmatch(r"\w[\w .'’@-]{0,39}", name) or re.match(
        "(decisions|merged|gold|agreement|differences|problems)$|conflicts", owner(Path(name + SUFFIX))
    ):
        raise PrestoError(f"{annotator!r} cannot name an annotator: use up to 40 letters, digits and spaces")
    return name


def journal_path(folder: Path, annotator: str) -> Path:
    name = checked_name(annotator)
    same = (path for path in sorted(folder.glob(f"*{SUFFIX}")) if folded(path.stem) == folded(name))
    return next(same, folder / f"{name}{SUFFIX}")


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file does."""
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


class Ledger:
    """It adds to `path`, and shows all the journals that `read` gives: by default, `path` and its copies."""

    def __init__(
        self,
        path: Path,
        wording: Wording,
        tagset: str,
        text: Path | None,
        read: Callable[[], list[Journal]] | None = None,
    ) -> None:
        self.path, self.wording, self.tagset, self.text = path, wording, tagset, text
        self._read = read or (lambda: [journal.read(each) for each in path.parent.glob("*") if self._is_own(each)])
        self.answers: dict[int, Answer] = {}  # the latest last
        self.misfits: list[Misfit] = []
        self._stamp: object = None

    def _is_own(self, path: Path) -> bool:
        return is_journal(path) and owner(path) == owner(self.path)

    def _stamps(self) -> object:
        return stamp(self.path), sorted(self.path.parent.glob(f"*{SUFFIX}"))

    def refresh(self) -> None:
        if (now := self._stamps()) != self._stamp:
            own = self._read()
            placed, self.misfits = journal.combined(own).place(self.wording, self.tagset) if own else ({}, [])
            self.answers = {token: (each.lemma, each.pos) for token, each in placed.items()}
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
            anchors = self.wording.anchors(edit.token for edit in edits)
            made = zip(anchors, (edit.now or ("", "") for edit in edits), strict=True)
            journal.append(self.path, [Correction(at, *now, self.tagset) for at, now in made], self.text)
            self._stamp = self._stamps()
        for edit in edits:
            self.answers.pop(edit.token, None)
            if edit.now:
                self.answers[edit.token] = edit.now

    def dismiss(self, version: str, position: int) -> None:
        """Stops reporting a correction that no longer fits. Its line stays in the file."""
        with self._lock():
            self.refresh()
            chosen = [one for _, one, _ in self.misfits if one.anchor[:2] == (version, position)]
            journal.append(self.path, [one._replace(lemma="", pos="") for one in chosen])
        self.refresh()
