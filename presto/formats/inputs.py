"""Finds the input files, and gives each an output name of its own."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from presto.errors import InputError
from presto.folders import files_in
from presto.translation import gettext

_KINDS = {".xml": "tei", ".tei": "tei", ".txt": "text", ".text": "text", ".conllu": "conllu"}
SUFFIXES = tuple(_KINDS)
_LONGEST_NAME = 240  # bytes, leaving room for a suffix


def kind_of(path: Path) -> str:
    """tei, conllu or text. A file with another suffix is TEI if it starts with a tag."""
    if kind := _KINDS.get(path.suffix.lower()):
        return kind
    if path.is_file():
        with path.open("rb") as stream:
            if stream.read(1024).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
                return "tei"
    return "text"


def _clash(name: Path) -> str:
    """Names that differ only in case or in Unicode form are one file on macOS and Windows."""
    return unicodedata.normalize("NFC", name.as_posix()).casefold()


def _shortened(name: Path) -> Path:
    raw = os.fsencode(name.name)
    if len(raw) <= _LONGEST_NAME:
        return name
    return name.with_name(f"{raw[: _LONGEST_NAME - 9].decode(errors='ignore')}~{hashlib.sha256(raw).hexdigest()[:8]}")


def find_inputs(paths: Iterable[str | Path], leave_out: Path | None = None) -> list[tuple[Path, Path]]:
    """Each file once, with the relative name of its output, to which a suffix is to be added.

    The name is the file's stem, under its subfolders. Files that would share one keep their own suffix, then
    their folder's name, then get a number. `leave_out` is a folder of outputs, not to be taken for inputs.
    """
    found: dict[str, tuple[Path, Path]] = {}
    givens = list(map(Path, paths))
    for given in givens:
        files = files_in(given, SUFFIXES, leave_out)
        if not files:
            raise InputError(given, gettext("holds no file to read (%(suffixes)s)", suffixes=", ".join(SUFFIXES)))
        for file in files:
            relative = Path(file.name) if file == given else file.relative_to(given)
            found.setdefault(os.path.abspath(file), (file, relative))  # noqa: PTH100 (links are not followed)
    files = [file for file, _ in found.values()]
    relatives = [relative for _, relative in found.values()]
    same_name = Counter(map(_clash, relatives))
    for place, (file, relative) in enumerate(found.values()):
        if len(givens) > 1 and same_name[_clash(relative)] > 1:
            relatives[place] = file.absolute().parents[len(relative.parts) - 1].resolve().name / relative
    stems = Counter(_clash(relative.with_suffix("")) for relative in relatives)
    names, taken = [], set[str]()
    for relative in relatives:
        stem = relative.with_suffix("")
        name = first = _shortened(stem if stems[_clash(stem)] == 1 else relative)
        number = 1
        while _clash(name) in taken:
            number += 1
            name = first.with_name(f"{first.name}-{number}")
        taken.add(_clash(name))
        names.append(name)
    return list(zip(files, names, strict=True))


def ascii_identifier(name: str) -> str:
    """CQPweb allows nothing else in a text's identifier."""
    return re.sub(r"\W+", "_", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()) or "text"


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """What tells each text from the others in an export: its name, with a hash if another's is the same in ASCII."""
    plain = {name: ascii_identifier(name).strip("_").lower() for name in names}
    counts = Counter(plain.values())
    return {
        name: name if counts[key] == 1 else f"{name}_{hashlib.sha256(os.fsencode(name)).hexdigest()[:6]}"
        for name, key in plain.items()
    }
