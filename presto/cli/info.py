"""`presto info`: what presto makes of each text's header."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from presto.cli.options import Inputs
from presto.errors import InputError

if TYPE_CHECKING:
    from presto.document import Metadata


def info(
    inputs: Inputs,
    metadata: Annotated[
        Path | None,
        typer.Option(metavar="SHEET", help="Your table (CSV or xlsx): it overrides headers and adds columns."),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Add the genre, and the years found in other centuries.")
    ] = False,
) -> None:
    """List each text's year, the source of that year, its title and its author, as TSV."""
    from presto import formats
    from presto.formats import metadata_sheet
    from presto.formats.lines import one_line
    from presto.formats.tables import as_text
    from presto.progress import track

    def print_row(*cells: object) -> None:
        row = "\t".join(as_text(one_line(str(cell or ""))) for cell in cells)
        sys.stdout.buffer.write(f"{row}\n".encode(errors="surrogateescape"))

    table = metadata_sheet.read_sheet(metadata) if metadata else None
    added = table.columns if table else []
    paths = [path for path, _ in formats.find_inputs(inputs)]
    more = ["genre", "other_years"] if full else []
    print_row("path", "year", "century", "date_source", "title", "author", *more, *added)
    failed, doubtful = False, 0
    for path in track(paths, "Reading headers"):
        try:
            texts = _describe(path)
            if table:
                metadata_sheet.apply(table, path, texts)
        except InputError as error:
            print(f"presto: {error}", file=sys.stderr)
            failed = True
            continue
        for text in texts:
            doubtful += bool(text.other_years)
            more = [text.genre, " ".join(map(str, text.other_years))] if full else []
            cells = [text.year, text.century, text.date_source, text.title, text.author]
            print_row(path, *cells, *more, *map(text.extra.get, added))
    if doubtful and not full:
        print(f"presto: {doubtful} text(s) also have a date in another century; see --full", file=sys.stderr)
    for complaint in metadata_sheet.unused(table, paths) if table else ():
        print(f"presto: warning: {complaint}", file=sys.stderr)
    if failed:
        raise typer.Exit(1)


def _describe(path: Path) -> list[Metadata]:
    from presto.formats import conllu_reader, dates, inputs, metadata, plain, tei

    kind = inputs.kind_of(path)
    if kind == "tei":
        return metadata.describe(tei.parse(path).getroot())
    if kind == "conllu":
        return [text.metadata for text in conllu_reader.read(path).texts]
    plain.running_text(path)  # so that a missing or unreadable file is reported, not listed
    return [dates.named(path)]


COMMANDS = [info]
