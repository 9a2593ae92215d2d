"""Sections on disk, so that each part of a project's report is made again only when its own inputs change."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from presto.errors import InputError
from presto.files import read_bytes, write_text
from presto.report.page import Section

VERSION = 1


def save(path: Path, sections: Iterable[Section], problems: Iterable[str] = (), warnings: Iterable[str] = ()) -> None:
    """`problems` name the files that could not be used, and make the run fail once all else is done."""
    parts = {"sections": list(sections), "problems": list(problems), "warnings": list(warnings)}
    write_text(path, json.dumps({"version": VERSION, **parts}))


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_bytes(path))
        if stored["version"] == VERSION:
            return stored
    except ValueError, KeyError, TypeError:
        pass
    raise InputError(path, "is damaged or from another version of presto; remove it and run again")


def sections(paths: Iterable[Path]) -> list[Section]:
    return [Section(title, Markup(html)) for path in paths for title, html in _read(path)["sections"]]


def messages(paths: Iterable[Path], kind: str) -> list[str]:
    """`kind` is problems or warnings."""
    return [message for path in paths for message in _read(path)[kind]]
