"""The identifier that a token carries through a sheet: its text, that text's version, and its position.

It is an XML name, which Pyrrha asks for, and identifiers sort in the order of the sheet.
"""

import re
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

import numpy as np

from presto.columns import Array, Column
from presto.folders import files_in
from presto.formats.inputs import SUFFIXES, find_inputs

_ID = re.compile(r"t([0-9a-f]{10})\.([0-9a-f]{10})\.(\d{1,9})")
_MOST_JOINED = 6  # rows that become one


def text_name(path: str | Path) -> str:
    """Without its suffix, a text's path below the project's `texts/`, or else the name of its file."""
    file, texts = Path(path).absolute(), Path("texts").absolute()
    return file.relative_to(texts).with_suffix("").as_posix() if file.is_relative_to(texts) else file.stem


def named(inputs: Iterable[Path], leave_out: Path | None = None) -> dict[str, Path]:
    """The texts by the names of their tagged files. A project's text keeps its name when given alone."""
    found = {name.as_posix(): path for path, name in find_inputs(inputs, leave_out)}
    renamed = {text_name(path) if name == path.stem else name: path for name, path in found.items()}
    return renamed if len(renamed) == len(found) else found


def named_now(inputs: Iterable[Path]) -> dict[str, Path]:
    """The same, where a file may have gone and a folder may be empty."""
    return named([path for path in inputs if path.exists() and files_in(path, SUFFIXES)])


def text_key(name: str) -> str:
    return blake2b(name.encode(), digest_size=5).hexdigest()


def token_id(key: str, version: str, position: int) -> str:
    return f"t{key}.{version}.{position + 1}"


def parse(identifier: str) -> tuple[str, str, int] | None:
    match = _ID.fullmatch(identifier)
    return (match[1], match[2], int(match[3]) - 1) if match else None


def positions(identifiers: Column) -> Array:
    """For each row, its token's position in its text; -1 where it has no identifier of ours."""
    return np.array([(parse(each) or ("", "", -1))[2] for each in identifiers.values])[identifiers.codes]


def passage_starts(identifiers: Column, sentences: Array) -> Array:
    """The rows whose token does not follow, in its text, that of the row above.

    Splitting a row leaves one without a new identifier, and joining rows leaves a small gap inside a sentence.
    """
    if not any(map(parse, identifiers.values[:100])):
        return np.zeros(1, int)
    rows = np.flatnonzero((numbers := positions(identifiers)) >= 0)
    texts = Column.of(each.rpartition(".")[0] for each in identifiers.values).codes[identifiers.codes[rows]]
    steps, most = np.diff(numbers[rows]), np.where(np.isin(rows[1:], sentences), 1, _MOST_JOINED)
    return np.append(0, rows[1:][(np.diff(texts) != 0) | (steps < 0) | (steps > most)])
