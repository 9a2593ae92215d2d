"""Reads users' files for a step, with the years and titles of their metadata sheet."""

from collections.abc import Callable
from pathlib import Path

from presto.document import Document
from presto.errors import InputError
from presto.formats import metadata_sheet
from presto.formats.metadata_sheet import MetadataSheet

Report = Callable[[InputError], object]  # is told of each file that is left out, while the others are finished


def sheet_at(path: Path | None) -> MetadataSheet | None:
    return metadata_sheet.read_sheet(path) if path else None


def described(document: Document, sheet: MetadataSheet | None) -> Document:
    if sheet:
        metadata_sheet.apply(sheet, document)
    return document
