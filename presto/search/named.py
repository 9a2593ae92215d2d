"""Named subcorpora: a table of filters beside the index, so that it outlasts the index's every update."""

import re
from pathlib import Path

from presto.errors import InputError, PrestoError
from presto.files import read_text, write_text
from presto.search.vocabulary import fold
from presto.translation import gettext

_FIRST_LINE = "# presto subcorpora, format 1"
_ROW = re.compile(r"([\w.-]+)[\t ]+(\S.*)")


def file_of(index: Path) -> Path:
    return index.resolve().with_name(f"{index.resolve().name}.subcorpora.txt")


def _lines(path: Path) -> list[str]:
    lines = ((path.exists() and read_text(path).rstrip()) or _FIRST_LINE).split("\n")
    if lines[0].strip() != _FIRST_LINE:
        raise InputError(path, gettext("this presto reads files that start with '%(line)s'", line=_FIRST_LINE), 1)
    return lines


def read(index: Path) -> dict[str, list[str]]:
    """A line has a name and a filter. A text must pass all those of its subcorpus."""
    found: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, _lines(path := file_of(index))), 1):
        if row := _ROW.fullmatch(line):
            found.setdefault(next((name for name in found if fold(name) == fold(row[1])), row[1]), []).append(row[2])
        elif line[:1] not in ("", "#"):
            raise InputError(path, gettext("a line is a name and a filter, such as: early year<1600"), number)
    return found


def write(index: Path, name: str, filters: list[str]) -> None:
    """In place of any of that name; with no filter, it is removed. Other lines stay as they are."""
    if not re.fullmatch(r"[\w.-]+", name):
        raise PrestoError(gettext("a subcorpus is named with letters, digits, dots and hyphens"))
    lines = _lines(path := file_of(index))
    kept = [line for line in lines if not ((row := _ROW.fullmatch(line.strip())) and fold(row[1]) == fold(name))]
    added = "".join(f"{name}\t{' '.join(each.split())}\n" for each in filters)
    write_text(path, "\n".join(kept).rstrip("\n") + "\n" + added, durable=True)
