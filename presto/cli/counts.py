"""The commands that count in an index: frequency, collocates, specificity, spellings."""

from typing import Annotated

import typer

from presto.cli.asking import (
    TOP,
    By,
    Corpus,
    Foreign,
    Format,
    MaybeBy,
    Notes,
    Output,
    Plot,
    Pos,
    Query,
    Side,
    Timeout,
    Top,
    Unit,
    Where,
    Window,
    format_of,
    opened,
    plot_format,
    say,
    write_table,
)
from presto.cli.options import Force
from presto.errors import PrestoError
from presto.settings import QUERY_TIMEOUT


def frequency(
    corpus: Corpus,
    queries: Annotated[
        list[str], typer.Argument(metavar="QUERY...", help="Words, or CQL. Several stand side by side.")
    ],
    by: MaybeBy = None,
    against: Annotated[
        str | None, typer.Option(metavar="QUERY", help="The competing variant: gives each query's share of the two.")
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="What to call each query, in order. Repeatable.")
    ] = None,
    listed: Annotated[
        str | None, typer.Option("--list", metavar="FIELD", help="List what matched, or the target: by lemma, form...")
    ] = None,
    top: Top = None,
    where: Where = None,
    plot: Plot = None,
    notes: Notes = False,
    foreign: Foreign = False,
    format: Format = None,
    output: Output = None,
    force: Force = False,
    timeout: Timeout = QUERY_TIMEOUT,
) -> None:
    """Count queries in each period or part, with rates and intervals; or list what one matched."""
    from presto.search import frequency as counting
    from presto.search.index import Index
    from presto.search.subcorpus import partition, select

    if (listed and (against or plot or label or len(queries) > 1)) or (top and not listed):
        raise PrestoError("--list takes one query and may take --top, but not --against, --label or --plot")
    if label and not len(label) == len(set(label)) == len(queries):
        raise PrestoError("give each query a --label of its own")
    kind, picture = format_of(format, output), plot_format(plot)
    divided = partition(select(Index(corpus), where or (), notes=notes, foreign=foreign), by)
    if listed:
        result = counting.listed(divided, queries[0], listed, top or (TOP if kind == "table" else None), timeout)
        write_table(result, kind, output, force, "frequency" if by else None)
        return
    result = counting.rates(divided, dict(zip(label or queries, queries, strict=True)), against, timeout)
    write_table(result, kind, output, force)
    if plot:
        from presto.report.plots import plot_frequencies

        with opened(plot, force) as stream:
            plot_frequencies(result, stream, picture)


def collocates(
    corpus: Corpus,
    query: Query,
    where: Where = None,
    unit: Unit = "lemma",
    pos: Pos = None,
    window: Window = 5,
    left: Side = None,
    right: Side = None,
    relation: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="In place of a window: main, or such as nsubj, obj, obj_of. Repeatable."),
    ] = None,
    by: MaybeBy = None,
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
    """Rank the words that occur near a query's matches, or in a relation to them."""
    from presto.search import collocations, counting, neighbours
    from presto.search.advice import advice
    from presto.search.index import Index
    from presto.search.matching import find
    from presto.search.subcorpus import partition, select

    kind, scope = format_of(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    matches, counted = find(scope, query, timeout), counting.Unit(scope.index, unit, pos)
    span, top = neighbours.Window.of(window, left, right), top or (TOP if kind == "table" else None)
    result = collocations.collocates(
        partition(scope, by),
        matches,
        counted,
        span,
        relations=relation or (),
        order=sort,
        min_frequency=min_frequency,
        top=top,
    )
    say([f"Matches: {len(matches.starts):,}.", *advice(scope.index, query, len(matches.starts) > 0)])
    write_table(result, kind, output, force, sort if by or relation else None)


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
    plot: Plot = None,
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

    if (picture := plot_format(plot)) and (top or not lemma):
        raise PrestoError("--plot needs a --lemma, and does not go with --top")
    kind, scope = format_of(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    divided, top = partition(scope, by), top or (TOP if kind == "table" and not lemma else None)
    counted = counting.Unit(scope.index, unit, pos)
    result = change.specificity(divided, counted, words=lemma or (), min_frequency=min_frequency, top=top)
    write_table(result, kind, output, force, None if lemma else "score")
    if plot:
        from presto.report.plots import plot_lemmas

        with opened(plot, force) as stream:
            plot_lemmas(result, change.sizes(divided), stream, picture)


def spellings(
    corpus: Corpus,
    lemma: Annotated[str, typer.Argument(metavar="LEMMA")],
    by: By = "50",
    pos: Pos = None,
    where: Where = None,
    notes: Notes = False,
    foreign: Foreign = False,
    format: Format = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Show how a lemma is written in each period."""
    from presto.search import counting
    from presto.search import spellings as grouping
    from presto.search.index import Index
    from presto.search.subcorpus import partition, select

    kind, scope = format_of(format, output), select(Index(corpus), where or (), notes=notes, foreign=foreign)
    found = grouping.spellings(partition(scope, by), counting.Unit(scope.index, pos=pos), lemma)
    write_table(found.crossed() if kind == "table" else found.table, kind, output, force)


COMMANDS = [frequency, collocates, specificity, spellings]
