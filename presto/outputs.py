"""An output replaces only what presto wrote and nobody has edited, unless the user insists.

Each folder of outputs has a hidden record, in JSON Lines, of what presto wrote there. Lines are added, so that
commands can share a folder without a lock. A lost line costs a refusal, never a file.
"""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from presto.errors import OutputError
from presto.files import atomic, scratch_folder, swap, write_text, writing
from presto.folders import is_litter

RECORD = ".presto-outputs"
VERSION = 1

_EDITED = "was edited since presto wrote it"
_FOREIGN = "exists, and presto has no record of writing it as this output"


class Written(NamedTuple):
    kind: str  # of output: a search does not replace a merge's gold.tsv
    checksum: str
    note: Any = None  # what a later command needs to know of the file, as JSON


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_unchanged(path: Path, *checksums: str | None) -> bool:
    return path.is_file() and checksum(path) in checksums


def _refusal(path: Path, cause: str) -> OutputError:
    return OutputError(path, f"{cause}, so it is not replaced; move it away, or insist with --force")


def _check(path: Path, known: str | None, new: str | None) -> None:
    if os.path.lexists(path) and not is_unchanged(path, known, new):
        raise _refusal(path, _EDITED if known else _FOREIGN)


def write(path: Path, fill: Callable[[BinaryIO], object], known: str | None, force: bool) -> str:
    """Writes one file over what has the checksum `known`, if anything. Gives the new checksum."""
    with atomic(path) as stream:
        fill(stream)
        stream.flush()
        new = checksum(Path(stream.name))
        if not force:
            _check(path, known, new)
    return new


class Record:
    """Of one folder, without its subfolders."""

    def __init__(self, folder: Path) -> None:
        self.path, self.files = folder / RECORD, dict[str, Written]()
        content = self.path.read_bytes() if self.path.is_file() else b""
        lines = content.splitlines()
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):  # cut short by a crash
                if (entry := json.loads(line))["version"] == VERSION:
                    self.files[entry["name"]] = Written(*map(entry.__getitem__, Written._fields))
        # Mostly of files that were since replaced, or with a last line that the next would be glued to.
        self._untidy = len(lines) > 3 * len(self.files) or content[-1:] not in (b"", b"\n")

    def known(self, name: str, *kinds: str) -> str | None:
        written = self.files.get(name)
        return written.checksum if written and written.kind in kinds else None

    def add(self, files: Mapping[str, Written]) -> None:
        new = {name: each for name, each in files.items() if json.dumps(each) != json.dumps(self.files.get(name))}
        self.files |= new
        if self._untidy:
            self._untidy = False
            write_text(self.path, _lines(self.files))
        elif new:
            with writing(self.path), self.path.open("ab") as stream:
                stream.write(_lines(new).encode())


def _lines(files: Mapping[str, Written]) -> str:
    return "".join(
        json.dumps({"version": VERSION, "name": name, **each._asdict()}) + "\n" for name, each in files.items()
    )


def recorded_below(folder: Path) -> Iterator[tuple[Path, Written]]:
    """The files of the folder and its subfolders that presto wrote, and that are still there."""
    for path in sorted(folder.rglob(RECORD)):
        files = ((path.with_name(name), each) for name, each in Record(path.parent).files.items())
        yield from ((file, each) for file, each in files if file.is_file())


def check_files(folder: Path, names: Iterable[str], kind: str, force: bool) -> None:
    """Refuses before a long run what would be refused after it."""
    record = Record(folder)
    for name in () if force else names:
        _check(folder / name, record.known(name, kind), None)


@contextmanager
def staged(folder: Path, kind: str, force: bool, spent: Collection[str] = ()) -> Iterator[Path]:
    """An empty folder to write in. Its files then move into `folder`: all of them, or none if one is refused.

    `spent` names files there whose edits are safe elsewhere: they are replaced, or else removed.
    """
    with scratch_folder(folder, folder) as stage:
        yield stage
        made = {file.relative_to(stage): checksum(file) for file in sorted(stage.rglob("*")) if file.is_file()}
        records = {parent: Record(folder / parent) for parent in {name.parent for name in made}}
        for name, new in made.items():
            if not force and str(name) not in spent:
                _check(folder / name, records[name.parent].known(name.name, kind), new)
        for name, new in made.items():
            with writing(folder / name):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).replace(folder / name)
            records[name.parent].add({name.name: Written(kind, new)})
        for left in set(map(Path, spent)) - set(made):
            (folder / left).unlink(missing_ok=True)


def write_files(folder: Path, files: Mapping[str, bytes], kind: str, force: bool) -> None:
    with staged(folder, kind, force) as stage:
        for name, content in files.items():
            with atomic(stage / name) as stream:
                stream.write(content)


@contextmanager
def staged_file(path: Path, kind: str, force: bool) -> Iterator[Path]:
    """Where to write what then becomes `path`."""
    with staged(path.parent, kind, force) as stage:
        yield stage / path.name


OwnFiles = Callable[[Path], Iterable[str]]  # in a model or an index, the names of those still as presto wrote them


def _strangers(folder: Path, own: OwnFiles) -> list[Path]:
    names = set(own(folder)) if folder.exists() else set()
    found = sorted(folder.iterdir()) if folder.exists() else []
    return [path for path in found if path.name not in names and not is_litter(path.name)]


def check_folder(folder: Path, own: OwnFiles, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise OutputError(folder, "is a file; name a folder")
    if not force and (strangers := _strangers(folder, own)):
        cause = f"was added or edited by someone else, so {folder} is not replaced"
        raise OutputError(strangers[0], f"{cause}; move it away, choose another folder, or insist with --force")


@contextmanager
def whole_folder(folder: Path, own: OwnFiles, force: bool) -> Iterator[Path]:
    """An empty folder that then takes the place of `folder`, for files that only make sense together.

    Even with `force`, a stranger's file stays, unless one of ours needs its name.
    """
    check_folder(folder, own, force)
    real = folder.resolve()
    with scratch_folder(real.parent, folder) as stage:
        yield stage
        check_folder(folder, own, force)  # a long run leaves time to edit
        if not _strangers(folder, own):
            swap(stage, real)
            return
        for name in list(own(folder)):
            (folder / name).unlink(missing_ok=True)
        for file in sorted(stage.iterdir()):
            file.replace(real / file.name)
