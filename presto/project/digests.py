"""Digests of contents. Dates do not do: a text may be replaced by an older file, or copied unchanged."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any

from presto.folders import all_files
from presto.project import state
from presto.project.layout import STATE

_CACHE = STATE / "digests.json"
_SETTLED = 2 * 10**9  # nanoseconds; within one tick of a file system's clock, a file can change unseen


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, default=str).encode()).hexdigest()[:24]


class Digests:
    """Reads a file again only if it has been written since. Unlike its date, that cannot be set back."""

    def __init__(self) -> None:
        self._former: dict[str, list[Any]] = state.read(_CACHE)
        self._known: dict[str, list[Any]] = {}

    def file(self, path: Path) -> str:
        name = os.fspath(path)
        try:
            status = path.stat()
            stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
            entry = self._former.get(name)
            if not entry or entry[1:] != stamp:
                if not path.is_file():  # a pipe would never end
                    return "not a file"
                with path.open("rb") as stream:
                    entry = [hashlib.file_digest(stream, "sha256").hexdigest()[:24], *stamp]
        except OSError as error:  # whatever reads the file will report it
            return str(error.strerror)
        if time.time_ns() - status.st_ctime_ns > _SETTLED:
            self._known[name] = entry
        return entry[0]

    def tree(self, path: Path) -> str:
        """Of a file, or of the names and contents of what is under a folder. Empty if there is nothing."""
        files = all_files(path) if path.is_dir() else [path] * path.exists()
        return digest([(file.relative_to(path), self.file(file)) for file in files]) if files else ""

    def save(self) -> None:
        if self._known != self._former and STATE.is_dir():
            state.write(_CACHE, self._known)
