"""Keeps what people have changed among the results.

Snakemake deletes a job's outputs before it starts, so those that were edited are first copied aside.
The tagged texts are not its outputs: one that was edited stays where it is.
"""

import shutil
from collections.abc import Iterable, Mapping
from math import inf
from pathlib import Path

from presto.files import atomic
from presto.folders import all_files
from presto.outputs import checksum, is_unchanged
from presto.project import layout, state
from presto.project.digests import digest

_NOTES = layout.STATE / "outputs.json"
_FORMER_NOTES = layout.STATE / "sheets.json"  # release 0.1.0 watched the lists of missing forms alone
_ARRAYS = (".npy", ".arrow", ".safetensors", ".par")  # large, and nobody edits them


def _contents(output: Path) -> dict[str, str]:
    files = all_files(output) if output.is_dir() else [output] * output.exists()
    return {str(file): "" if file.suffix in _ARRAYS else checksum(file)[:24] for file in files}


def _watched(outputs: Iterable[str]) -> list[Path]:
    return [path for path in map(Path, outputs) if not path.is_relative_to(layout.STATE)]


def copy_aside(output: Path, files: Iterable[Path]) -> str:
    """Copies these files of an output, which is a file or a folder, beside it. Gives what to tell the user."""
    edited = {file: checksum(file) for file in files}
    copy = output.with_stem(f"{output.stem}-edited-{digest(list(edited.values()))[:6]}")
    for file in edited:
        with file.open("rb") as original, atomic(copy / file.relative_to(output)) as stream:
            shutil.copyfileobj(original, stream)
    return f"{output} is made again, and what was edited or added in it is kept in {copy}"


def _former_notes(outputs: Iterable[Path]) -> dict[str, dict[str, str]]:
    """Of its other results, a file that is newer than every log counts as edited."""
    if not (lists := state.read(_FORMER_NOTES)):
        return {}
    ended = max((log.stat().st_mtime for log in layout.LOGS.rglob("*")), default=inf)
    notes = {
        str(output): {file: each for file, each in _contents(output).items() if Path(file).stat().st_mtime <= ended}
        for output in outputs
    }
    return notes | {name: {name: each} for name, each in lists.items()}


def keep_edits(outputs: Iterable[str]) -> list[str]:
    """For the outputs that a run is about to replace. Gives what to tell the user."""
    watched, messages = _watched(outputs), []
    notes = state.read(_NOTES) or _former_notes(watched)
    for output in watched:
        if (written := notes.pop(str(output), None)) is not None:
            edited = [Path(file) for file, now in _contents(output).items() if written.get(file) != now]
            messages += [copy_aside(output, edited)] if edited else []
    state.write(_NOTES, notes)
    _FORMER_NOTES.unlink(missing_ok=True)
    return messages


def note_written(outputs: Iterable[str]) -> None:
    state.write(_NOTES, state.read(_NOTES) | {str(output): _contents(output) for output in _watched(outputs)})


def remove_unedited(files: Mapping[str, str]) -> dict[str, str]:
    """Of tagged texts and exports, by their checksums; one without was still being written. Gives the others.

    The names come from the workflow's notes, which are trusted no further than its own folders.
    """
    edited = {}
    for name, written in files.items():
        file = Path(name)
        if ".." not in file.parts and (file.is_relative_to(layout.TAGGED) or file.is_relative_to(layout.EXPORTS)):
            if not written or not file.exists() or is_unchanged(file, written):
                file.unlink(missing_ok=True)
            else:
                edited[name] = written
    return edited
