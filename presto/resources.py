"""The tables that ship with the package. Users' own tables are read by `formats.tables`, which forgives more."""

from functools import cache
from itertools import zip_longest
from pathlib import Path

from presto.errors import InputError
from presto.files import BUNDLED, read_text

LEXICONS = BUNDLED / "lexicons"


def table(path: Path) -> list[dict[str, str]]:
    """The rows of a TSV file by the names in its header, without comments. Cells left off a row are empty."""
    lines = enumerate(read_text(path).split("\n"), 1)
    (_, header), *rows = [(number, line.split("\t")) for number, line in lines if line.strip() and line[0] != "#"]
    for number, cells in rows:
        if len(cells) > len(header):
            raise InputError(path, "more cells than the header has names", number)
    return [dict(zip_longest(header, cells, fillvalue="")) for _, cells in rows]


@cache
def _lists() -> dict[str, list[tuple[str, ...]]]:
    found: dict[str, list[tuple[str, ...]]] = {}
    for row in table(LEXICONS / "lists.tsv"):
        found.setdefault(row["list"], []).append(tuple(row["members"].split()))
    return found


def groups(name: str) -> list[tuple[str, ...]]:
    """The members of each row that has this name in lexicons/lists.tsv."""
    return _lists()[name]


def listed(name: str) -> tuple[str, ...]:
    return tuple(member for group in groups(name) for member in group)
