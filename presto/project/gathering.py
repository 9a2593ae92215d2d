"""What sums up every text after tagging: the index, the side files and the missing forms."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from presto import notices
from presto.files import atomic, link_or_copy
from presto.formats import exports
from presto.gold import workbook
from presto.outputs import checksum, whole_folder
from presto.project import keeping, layout, shards, state
from presto.project.figures import PATCH_FIELDS
from presto.project.settings import Settings

MISSING_COLUMNS = ["action", "form", *PATCH_FIELDS, "count", "context"]
WORKBOOK_ROWS = 2000  # the commonest, which are those worth a person's time
_SIDE_FILES = layout.STATE / "side-files.json"
_KEPT_INDEX = layout.STATE / "index"  # Snakemake deletes an output before its job, so this is the one to update


def write_index(jobs: int) -> None:
    """Without a token to index, the folder is left empty."""
    from presto.search.index import own_files
    from presto.search.inputs import index_files

    def stop(error: Exception) -> None:
        raise error

    texts = (text for noted in shards.all_figures().values() for text in noted["texts"])
    if any(text["tokens"] + text["notes"] for text in texts):
        index_files([layout.TOKENS], _KEPT_INDEX, stop, jobs=jobs)
        with whole_folder(layout.INDEX, own_files, False) as folder:
            for file in _KEPT_INDEX.iterdir():
                link_or_copy(file, folder / file.name)
    layout.INDEX.mkdir(parents=True, exist_ok=True)


def write_side_files(settings: Settings, figures: Mapping[str, Any]) -> None:
    """Such as TXM's metadata.csv. Those of a format no longer asked for go, and so do emptied folders."""
    files: dict[Path, bytes] = {}
    for format, suffix in ((each, exports.EXPORTS[each].suffix) for each in settings.exports):
        summaries = {name + suffix: noted["summaries"][format] for name, noted in figures.items()}
        files |= {layout.EXPORTS / format / name: each for name, each in exports.side_files(format, summaries).items()}
    keeping.remove_unedited(state.checksums(state.read(_SIDE_FILES).get("files", {}), _SIDE_FILES))
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            notices.warn(keeping.copy_aside(path, [path]))
        with atomic(path) as stream:
            stream.write(content)
    state.write(_SIDE_FILES, {"files": {str(path): checksum(path) for path in files}})
    for top in (layout.TAGGED, layout.EXPORTS):
        for folder, _, names in os.walk(top, topdown=False):
            if not names:
                with suppress(OSError):  # it holds a folder that is not empty
                    Path(folder).rmdir()


def missing_forms(figures: Mapping[str, Any]) -> list[list[Any]]:
    """Rows of MISSING_COLUMNS, the commonest first, each with an example from the text that has it most."""
    totals: dict[str, int] = {}
    examples: dict[str, list[Any]] = {}
    for row in (row for noted in figures.values() for row in noted["missing"]):
        form, *_, count, _ = row
        totals[form] = totals.get(form, 0) + count
        if count > examples.setdefault(form, row)[-2]:
            examples[form] = row
    ordered = sorted(totals, key=lambda form: (-totals[form], form))
    return [["skip", *examples[form][:-2], totals[form], examples[form][-1]] for form in ordered]


def write_missing(rows: list[list[Any]]) -> None:
    workbook.write_tsv(layout.MISSING, MISSING_COLUMNS, rows)
    shown = rows[:WORKBOOK_ROWS]
    columns = {name: [str(row[at]) for row in shown] for at, name in enumerate(MISSING_COLUMNS)}
    actions = {"action": [("skip", "add", "set")] * len(shown)}
    workbook.write_workbook(layout.MISSING.with_suffix(".xlsx"), columns, actions, [False] * len(shown))
