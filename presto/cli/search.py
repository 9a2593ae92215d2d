"""The commands that find places in an index: search, passage, subcorpus."""

from typing import Annotated, Literal

import typer

from presto.cli.asking import (
    Corpus,
    Format,
    Output,
    Pos,
    Query,
    Side,
    Timeout,
    Unit,
    Where,
    Window,
    format_of,
    say,
    write,
    write_table,
)
from presto.cli.options import Force
from presto.errors import PrestoError
from presto.settings import QUERY_TIMEOUT


def search(
    corpus: Corpus,
    query: Query,
    count: Annotated[bool, typer.Option("--count", help="Print the number of matches alone.")] = False,
    where: Where = None,
    sort: Annotated[Literal["year", "left", "right", "match"], typer.Option(help="The order of lines.")] = "year",
    context: Annotated[int, typer.Option(min=0, max=1000, metavar="N", help="Tokens on each side.")] = 8,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="Show only the first lines.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Draw so many matches at random.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed draws the same sample.")] = 1,
    near: Annotated[str | None, typer.Option(metavar="WORD", help="Only the lines of this collocate.")] = None,
    unit: Unit = "lemma",
    pos: Pos = None,
    window: Window = 5,
    left: Side = None,
    right: Side = None,
    relation: Annotated[str | None, typer.Option(metavar="NAME", help="The collocate's relation, such as obj.")] = None,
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
    from presto.search import collocations, concordance, neighbours
    from presto.search.index import Index
    from presto.search.results import check_workbook_size

    if not near and (pos, unit, window, left, right, relation) != (None, "lemma", 5, None, None, None):
        raise PrestoError(
            "--pos, --unit, --relation, --window, --left and --right describe a collocate: add --near WORD"
        )
    kind, index, span = format_of(format, output), Index(corpus), neighbours.Window.of(window, left, right)
    collocate = collocations.Near(near, unit, pos, span, relation) if near else None
    found = concordance.search(index, query, where or (), collocate, notes, foreign, timeout)
    matches = concordance.sampled(index, found.matches, sample, seed)
    say(found.remarks)
    if count:
        write([], [f"{len(matches.starts)}\n"], "table", output, force)
        return
    say([f"Matches: {len(found.matches.starts):,}.", *[f"Drawn: {len(matches.starts):,}."] * bool(sample)])
    matches = concordance.ordered(index, matches, sort).take(slice(limit))
    if kind == "xlsx":
        check_workbook_size(len(matches.starts))
    marks = concordance.Marks(found.marked) if kind == "table" else None
    blocks = concordance.line_blocks(index, matches, context, found.remarks, marks)
    write(blocks, (concordance.as_text(block, context) for block in blocks), kind, output, force)


def passage(
    corpus: Corpus,
    position: Annotated[int, typer.Argument(metavar="POSITION", help="As a line of `presto search` gives it.")],
    sentences: Annotated[int, typer.Option(min=0, metavar="N", help="Sentences on each side.")] = 3,
    text: Annotated[
        str | None, typer.Option(metavar="NAME", help="POSITION is then the line's `token` in this text.")
    ] = None,
) -> None:
    """Show the passage around a concordance line."""
    from presto.search import concordance, passages
    from presto.search.index import Index
    from presto.search.results import printable

    index = Index(corpus)
    shown = passages.passage(index, passages.position_of(index, text, position) if text else position, sentences)
    lines = [concordance.citation(shown.source), "", *shown.text.split("\n")]
    write([], (printable(line) + "\n" for line in lines), "table", None, False)


def subcorpus(
    corpus: Corpus,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
    where: Where = None,
    remove: Annotated[bool, typer.Option("--remove", help="Forget this name.")] = False,
) -> None:
    """Name a subcorpus, for --where subcorpus=NAME and --by subcorpus. Lists them all."""
    from presto.search import change, named
    from presto.search.index import Index
    from presto.search.results import Result
    from presto.search.subcorpus import NAMED, define, partition, select

    if bool(name) != bool(where or remove) or (where and remove):
        raise PrestoError("give a NAME with --where or with --remove, or neither")
    index = Index(corpus)
    if name:
        define(index, name, where or [])
    if not (known := named.read(corpus)):
        say(["No subcorpus has a name."])
        return
    sizes = change.sizes(partition(select(index, notes=True, foreign=True), NAMED))
    filters = Result.of_rows(["where"], [["; ".join(each)] for each in known.values()])
    write_table(Result(sizes.columns | filters.columns), "table", None, False)


COMMANDS = [search, passage, subcorpus]
