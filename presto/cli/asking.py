"""What the commands that ask an index share: their options, and the ways out for a table."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from presto.errors import PrestoError
from presto.fields import is_shared, names_of

if TYPE_CHECKING:
    from presto.search.results import Result

Corpus = Annotated[Path, typer.Argument(metavar="CORPUS", help="A folder that `presto index` wrote.")]
Query = Annotated[str, typer.Argument(metavar="QUERY", help='A word, or CQL: \'[lemma="dans"] [pos="D.*"]\'.')]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILTER", help="Keep some: century=17, year=1550-1650, author~marot, layout=verse. Repeatable."
    ),
]
_BY = typer.Option(metavar="PARTS", help="century, a number of years, a metadata column, layout, speaker or subcorpus.")
By = Annotated[str, _BY]
MaybeBy = Annotated[str | None, _BY]
Format = Annotated[
    Literal["table", "tsv", "xlsx"] | None, typer.Option(help="Default: table, or the extension of --output.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")]
_UNITS = ", ".join(names_of(lambda field: field.indexed and is_shared(field)))
Unit = Annotated[str, typer.Option(metavar="FIELD", help=f"What to count: {_UNITS}.")]
Pos = Annotated[
    str | None,
    typer.Option(metavar="TAGS", help="A pattern on tags, or noun, verb, adjective, adverb or preposition."),
]
Window = Annotated[int, typer.Option(min=0, metavar="N", help="Tokens on each side, within the sentence.")]
Side = Annotated[int | None, typer.Option(min=0, metavar="N", help="The window on this side alone.")]
Notes = Annotated[bool, typer.Option("--notes/--no-notes", help="Count the tokens of notes.")]
Foreign = Annotated[bool, typer.Option("--foreign/--no-foreign", help="Count the tokens of foreign passages.")]
Top = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Rows in each part. Default: 20 in a table, else all.")
]
Timeout = Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Stop a query that takes longer.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it: .png, .svg or .pdf.")]

TOP = 20


def say(messages: Iterable[object]) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def format_of(asked: str | None, output: Path | None) -> str:
    format = asked or {".tsv": "tsv", ".xlsx": "xlsx", ".txt": "table"}.get(output.suffix.lower() if output else ".txt")
    if format is None:
        raise PrestoError("give the output file the extension .tsv, .xlsx or .txt, or name a --format")
    if format == "xlsx" and output is None:
        raise PrestoError("a workbook needs a file: add -o FILE.xlsx")
    return format


@contextmanager
def opened(output: Path | None, force: bool) -> Iterator[BinaryIO]:
    from presto import files, outputs

    if output is None:
        yield sys.stdout.buffer
    else:
        with outputs.staged_file(output, "search", force) as staged, files.atomic(staged) as stream:
            yield stream


def write(blocks: Iterable[Result], text: Iterable[str], format: str, output: Path | None, force: bool) -> None:
    from presto.search.results import WRITERS

    with opened(output, force) as stream:
        if format == "table":
            stream.writelines(map(str.encode, text))
        else:
            WRITERS[format](blocks, stream)


def write_table(result: Result, format: str, output: Path | None, force: bool, score: str | None = None) -> None:
    """With a `score`, the text has the parts side by side."""
    from presto.search.results import aligned, side_by_side

    say([*result.remarks, *([] if len(result) else ["Nothing was found."])])
    write([result], (side_by_side(each, score) if score else aligned(each) for each in [result]), format, output, force)


def plot_format(plot: Path | None) -> str:
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise PrestoError("--plot takes a .png, .svg or .pdf file")
    return plot.suffix[1:].lower() if plot else ""
