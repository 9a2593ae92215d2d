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
    except OSError, ValueError, KeyError, TypeError:
        return {}


def write(path: Path, entries: dict[str, Any]) -> None:
    write_text(path, json.dumps({"version": VERSION, "entries": entries}, separators=(",", ":")))


def checksums(files: dict[str, str] | list[str], notes: Path) -> dict[str, str]:
    """Release 0.1.0 noted the names of its outputs alone, after writing them: one newer than `notes` was edited."""
    if isinstance(files, dict):
        return files
    noted = notes.stat().st_mtime_ns
    return {name: "edited" * (Path(name).exists() and Path(name).stat().st_mtime_ns > noted) for name in files}
