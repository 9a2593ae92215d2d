"""The commands that ask an index: search, passage, collocates, specificity, spellings."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from presto.cli.options import Force
from presto.errors import PrestoError
from presto.fields import is_shared, names_of
from presto.settings import QUERY_TIMEOUT

if TYPE_CHECKING:
    from presto.search.results import Result

Corpus = Annotated[Path, typer.Argument(metavar="CORPUS", help="A folder that `presto index` wrote.")]
Query = Annotated[str, typer.Argument(metavar="QUERY", help='A word, or CQL: \'[lemma="dans"] [pos="D.*"]\'.')]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="FILTER", help="Keep some texts: century=17, year=1550-1650, author~marot. Repeatable."),
]
By = Annotated[str, typer.Option(metavar="PARTS", help="century, another metadata column, or a number of years.")]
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

_TOP = 20


def _say(messages: Iterable[object]) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def _format(asked: str | None, output: Path | None) -> str:
    format = asked or {".tsv": "tsv", ".xlsx": "xlsx", ".txt": "table"}.get(output.suffix.lower() if output else ".txt")
    if format is None:
        raise PrestoError("give the output file the extension .tsv, .xlsx or .txt, or name a --format")
    if format == "xlsx" and output is None:
        raise PrestoError("a workbook needs a file: add -o FILE.xlsx")
    return format


@contextmanager
def _opened(output: Path | None, force: bool) -> Iterator[BinaryIO]:
    from presto import files, outputs

    if output is None:
        yield sys.stdout.buffer
    else:
        with outputs.staged_file(output, "search", force) as staged, files.atomic(staged) as stream:
            yield stream


def _write(blocks: Iterable[Result], text: Iterable[str], format: str, output: Path | None, force: bool) -> None:
    from presto.search.results import WRITERS

    with _opened(output, force) as stream:
        if format == "table":
            stream.writelines(map(str.encode, text))
        else:
            WRITERS[format](blocks, stream)


def _write_table(result: Result, format: str, output: Path | None, force: bool, score: str | None = None) -> None:
    """With a `score`, the text has the parts side by side."""
    from presto.search.results import aligned, side_by_side

    _say([*result.remarks, *([] if len(result) else ["Nothing was found."])])
    _write(
        [result], (side_by_side(each, score) if score else aligned(each) for each in [result]), format, output, force
    )


def search(
    corpus: Corpus,
    query: Query,
    count: Annotated[bool, typer.Option("--count", help="Print the number of matches alone.")] = False,
    where: Where = None,
    sort: Annotated[Literal["year", "left", "right", "match"], typer.Option(help="The order of lines.")] = "year",
    context: Annotated[int, typer.Option(min=0, max=1000, metavar="N", help="Tokens on each side.")] = 8,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="Show only the first lines.")] = None,
    near: Annotated[str | None, typer.Option(metavar="WORD", help="Only the lines of this collocate.")] = None,
    unit: Unit = "lemma",
    pos: Pos = None,
    window: Window = 5,
    left: Side = None,
    right: Side = None,
    notes: Annotated[
        bool | None, typer.Option("--notes/--no-notes", help="Search the notes. Default: yes, unless --near is given.")
    ] = None,
    foreign: Annotated[
        bool | None, typer.Option("--foreign/--no-foreign", help="Search foreign passages. Same default as --notes.")
    ] = None,
    format: Format = None,
    output: Output = None,
    force: Force = False,
    timeout: Timeout = QUERY_TIMEOUT,
) -> None:
    """Show a query's matches in their context."""
    from presto.search import collocations, concordance
    from presto.search.index import Index
    from presto.search.results import check_workbook_size

    if not near and (pos, unit, window, left, right) != (None, "lemma", 5, None, None):
        raise PrestoError("--pos, --unit, --window, --left and --right describe a collocate: add --near WORD")
    kind, opened = _format(format, output), Index(corpus)
    collocate = concordance.Near(near, unit, pos, collocations.Window.of(window, left, right)) if near else None
    scope, matches = concordance.search(opened, query, where or (), collocate, notes, foreign, timeout)
    _say(scope.remarks)
    if count:
        _write([], [f"{len(matches.starts)}\n"], "table", output, force)
        return
    _say([f"Matches: {len(matches.starts):,}."])
    matches = concordance.ordered(opened, matches, sort).take(slice(limit))
    if kind == "xlsx":
        check_workbook_size(len(matches.starts))
    blocks = concordance.line_blocks(opened, matches, context, scope.remarks)
    _write(blocks, (concordance.as_text(block, context) for block in blocks), kind, output, force)


def passage(
    corpus: Corpus,
    position: Annotated[int, typer.Argument(metavar="POSITION", help="As a line of `presto search` gives it.")],
    sentences: Annotated[int, typer.Option(min=0, metavar="N", help="Sentences on each side.")] = 3,
) -> None:
    """Show the passage around a concordance line."""
    from presto.search import concordance
    from presto.search.index import Index
    from presto.search.results import printable

    shown = concordance.passage(Index(corpus), position, sentences)
    lines = [concordance.citation(shown.source), "", *shown.text.split("\n")]
    _write([], (printable(line) + "\n" for line in lines), "table", None, False)


def collocates(
    corpus: Corpus,
    query: Query,
    where: Where = None,
    unit: Unit = "lemma",
    pos: Pos = None,
    window: Window = 5,
    left: Side = None,
    right: Side = None,
    by: Annotated[str | None, typer.Option(metavar="PARTS", help="Compare centuries, N years, a column.")] = None,
    sort: Annotated[
        str, typer.Option(metavar="COLUMN", help="A measure, frequency or distance_variance.")
    ] = "log_likelihood",
    min_frequency: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 1, or 3 when sorting by mi or variance.")
    ] = None,
    top: Top = None,
    notes: Notes = False,
    foreign: Foreign = False,
    format: Format = None,
    output: Output = None,
    force: Force = False,
    timeout: Timeout = QUERY_TIMEOUT,
) -> None:
    """Rank the words that occur near a query's matches."""
    from presto.search import collocations, counting
    from presto.search.index import Index
    from presto.search.matching import find
    from presto.search.subcorpus import select

    kind, scope = _format(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    matches, counted = find(scope, query, timeout), counting.Unit(scope.index, unit, pos)
    span, top = collocations.Window.of(window, left, right), top or (_TOP if kind == "table" else None)
    result = collocations.collocates(
        scope, matches, counted, span, by=by, order=sort, min_frequency=min_frequency, top=top
    )
    _say([f"Matches: {len(matches.starts):,}."])
    _write_table(result, kind, output, force, sort if by else None)


def specificity(
    corpus: Corpus,
    by: By = "century",
    lemma: Annotated[
        list[str] | None, typer.Option("--lemma", metavar="LEMMA", help="Keep this lemma alone. Repeatable.")
    ] = None,
    where: Where = None,
    unit: Unit = "lemma",
    pos: Pos = None,
    min_frequency: Annotated[int, typer.Option(min=1, metavar="N", help="In all the parts together.")] = 1,
    top: Top = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the lemmas: .png, .svg or .pdf.")] = None,
    notes: Notes = False,
    foreign: Foreign = False,
    format: Format = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Score how much each part over-uses or under-uses each lemma (Lafon's specificity)."""
    from presto.search import change, counting
    from presto.search.index import Index
    from presto.search.subcorpus import partition, select

    if plot and (top or not lemma or plot.suffix.lower() not in (".png", ".svg", ".pdf")):
        raise PrestoError("--plot takes a .png, .svg or .pdf file, needs a --lemma, and does not go with --top")
    kind, scope = _format(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    divided, top = partition(scope, by), top or (_TOP if kind == "table" and not lemma else None)
    counted = counting.Unit(scope.index, unit, pos)
    result = change.specificity(divided, counted, words=lemma or (), min_frequency=min_frequency, top=top)
    _write_table(result, kind, output, force, None if lemma else "score")
    if plot:
        from presto.report.change import plot_lemmas

        with _opened(plot, force) as stream:
            plot_lemmas(result, change.sizes(divided), stream, plot.suffix[1:].lower())


def spellings(
    corpus: Corpus,
    lemma: Annotated[str, typer.Argument(metavar="LEMMA")],
    by: By = "50",
    where: Where = None,
    notes: Notes = False,
    foreign: Foreign = False,
    format: Format = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Show how a lemma is written in each period."""
    from presto.search import change
    from presto.search.index import Index
    from presto.search.subcorpus import partition, select

    kind, scope = _format(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    _write_table(change.spellings(scope.index, partition(scope, by), lemma), kind, output, force, "frequency")


COMMANDS = [search, passage, collocates, specificity, spellings]
