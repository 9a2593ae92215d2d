"""The output formats by name. A format's module is imported only when it is asked for."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple

from presto.document import Document
from presto.errors import PrestoError
from presto.formats.inputs import kind_of


class Export(NamedTuple):
    suffix: str
    module: str
    needs_universal: bool = False
    needs_trees: bool = False


EXPORTS = {
    "tei": Export(".xml", "tei"),
    "tsv": Export(".tsv", "tsv"),
    "conllu": Export(".conllu", "conllu", needs_universal=True),
    "vrt": Export(".vrt", "vertical"),
    "txm": Export(".xml", "txm"),
    "pyrrha": Export(".tsv", "pyrrha"),
    "parquet": Export(".parquet", "parquet"),
    "brackets": Export(".mrg", "brackets", needs_trees=True),
}


def usual_format(path: Path) -> str:
    """For the tagged version of this input."""
    return "tei" if kind_of(path) == "tei" else "tsv"


def _module(format: str) -> ModuleType:
    if format not in EXPORTS:
        raise PrestoError(f"no format {format!r}; the formats are {', '.join(EXPORTS)}")
    return import_module(f"presto.formats.{EXPORTS[format].module}")


def write(doc: Document, format: str, stream: BinaryIO) -> None:
    module = _module(format)
    if EXPORTS[format].needs_trees and "head" not in doc.fields:
        raise PrestoError(f"{format} need trees: load the pipeline with parse=True")
    module.write(doc, stream)


def summary(doc: Document, format: str) -> Any:
    """The little that `side_files` needs of a document, made of tuples, lists, dicts and strings."""
    module = _module(format)
    return module.summary(doc) if hasattr(module, "summary") else None


def side_files(format: str, summaries: Mapping[str, Any]) -> dict[str, bytes]:
    """What goes beside the exported files, if anything. Both are named from the output folder."""
    module = _module(format)
    return module.side_files(dict(sorted(summaries.items()))) if summaries and hasattr(module, "side_files") else {}
