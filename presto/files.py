"""Reading within the limits, writing atomically, and finding the data that ships with the package."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress, count
from math import inf
from pathlib import Path
from typing import BinaryIO
from unicodedata import combining

from presto.errors import InputError, OutputError
from presto.translation import gettext

MAX_BYTES = 256 * 2**20
MAX_ACCENTS = 100  # on one letter: Unicode normalisation sorts them, in quadratic time

_PACKAGE = Path(__file__).parent
# The Snakefile, rules_archaism/ and lexicons/ stand at the root of a checkout, and in bundled/ in a wheel.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
SHIPPED_MODEL = _PACKAGE / "models" / "default"
SHIPPED_PARSER = _PACKAGE / "models" / "parser"

# The preferred first. Left to its own ranking, the library reads a short UTF-8 line with ¬ as Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                path, gettext("larger than the limit of %(most_bytes)s MB; split the file", most_bytes=MAX_BYTES >> 20)
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, gettext("cannot be read: %(cause)s", cause=_cause(error))) from None


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 with a byte order mark, or Windows-1252; without the mark, and every line ending in `\\n`."""
    from charset_normalizer import from_bytes

    readings = from_bytes(read_bytes(path), cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    if not readings or "\0" in (text := str(min(readings, key=lambda each: _ENCODINGS.index(each.encoding)))):
        raise InputError(
            path, gettext("not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark; save it as UTF-8")
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if (pile := piled_accents(text)) is not None:
        raise InputError(path, too_many_accents(), text.count("\n", 0, pile) + 1)
    return text


def too_many_accents() -> str:
    return gettext("a letter has more than the limit of %(most)s accents", most=MAX_ACCENTS)


def _cause(error: OSError) -> str:
    """The system's own words, for the faults that are not among the commonest."""
    known = {
        errno.ENOENT: gettext("No such file or directory"),
        errno.EACCES: gettext("Permission denied"),
        errno.ENOSPC: gettext("No space left on device"),
        errno.EROFS: gettext("Read-only file system"),
    }
    return known.get(error.errno, os.strerror(error.errno)) if error.errno else str(error)


def piled_accents(text: str) -> int | None:
    """A place inside the first run of more than MAX_ACCENTS. Few characters need a look to find one."""
    for at in compress(count(0, MAX_ACCENTS), map(combining, text[::MAX_ACCENTS])):
        around = text[max(at - MAX_ACCENTS, 0) : at + MAX_ACCENTS + 1]
        if b"\1" * (MAX_ACCENTS + 1) in bytes(map(bool, map(combining, around))):
            return at
    return None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Tells a full disk, or any such failure, as a fault of this output."""
    try:
        yield
    except OSError as error:
        raise OutputError(path, gettext("cannot be written: %(cause)s", cause=_cause(error))) from None


def partial_name(folder: Path) -> Path:
    """For a file or folder that is not whole yet."""
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f".presto-{secrets.token_hex(6)}.part"


@contextmanager
def atomic(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A stream whose bytes appear under `path` whole or not at all; `durable` also outlasts a power cut.

    It replaces whatever is there. For a path that a user chose, see `presto.outputs`.
    """
    with writing(path):
        partial = partial_name(path.parent)
        try:
            with partial.open("xb") as stream:
                yield stream
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, durable: bool = False) -> None:
    with atomic(path, durable=durable) as stream:
        stream.write(text.encode())


@contextmanager
def scratch_folder(parent: Path, purpose: Path) -> Iterator[Path]:
    """Where the files of the folder `purpose` are made, and under which name their faults are told."""
    with writing(purpose):
        scratch = partial_name(parent)
        scratch.mkdir()
        try:
            yield scratch
        except OutputError as error:
            raise OutputError(error.path.replace(str(scratch), str(purpose)), error.cause) from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def link_or_copy(source: Path, target: Path) -> None:
    """Some disks have no links."""
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copyfile(source, target)


def swap(new: Path, folder: Path) -> None:
    """Puts one folder in the place of another beside it, which is deleted."""
    former = partial_name(folder.parent)
    if folder.exists():
        folder.rename(former)
    new.rename(folder)
    shutil.rmtree(former, ignore_errors=True)
