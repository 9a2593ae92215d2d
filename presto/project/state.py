"""The workflow's own notes, as versioned JSON. One that is lost or unreadable only means work to do again."""

import json
from pathlib import Path
from typing import Any

from presto.files import write_text

VERSION = 1


def read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        return stored["entries"] if stored["version"] == VERSION else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def write(path: Path, entries: dict[str, Any]) -> None:
    write_text(path, json.dumps({"version": VERSION, "entries": entries}, separators=(",", ":")))


def checksums(files: dict[str, str] | list[str]) -> dict[str, str]:
    """Release 0.1.0 noted the names of its outputs alone."""
    return files if isinstance(files, dict) else dict.fromkeys(files, "")
