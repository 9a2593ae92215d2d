"""The commands that prepare a round of annotation. Each reads the table of the one before."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from presto.cli.options import Force, Inputs, Model, Patches, Rules
from presto.errors import InputError, PrestoError

if TYPE_CHECKING:
    from presto.document import Document

Stage = Annotated[Path, typer.Argument(metavar="TABLE", help="What the stage before wrote.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The table to write.")]
SheetTagset = Annotated[Literal["presto", "cattex", "ud"], typer.Option(help="The annotators' tagset.")]
Modern = Annotated[bool, typer.Option("--modern", help="The model knows only modern French: give it modernised forms.")]


def _read(table: Path, output: Path, needed: list[str]) -> dict[str, list[str]]:
    from presto.formats.tables import read_table

    if output.exists() and table.exists() and output.samefile(table):
        raise InputError(table, "is both input and output; choose another output file")
    found = read_table(table, needed, others=True)
    if not len(found):
        raise InputError(table, "has a header and no token")
    if "" in found.columns["form"]:
        raise InputError(table, "the form is empty", found.lines[found.columns["form"].index("")])
    return found.columns


def _write(output: Path, columns: dict[str, list[str]], force: bool) -> None:
    from presto import outputs
    from presto.gold.workbook import write_columns

    if output.suffix.lower() != ".tsv":
        raise InputError(output, "the table is written as TSV; give it a name that ends in .tsv")
    with outputs.staged_file(output, "stage", force) as staged:
        write_columns(staged, columns)


def sample(
    inputs: Inputs,
    output: Output,
    tokens: Annotated[int, typer.Option(min=1, max=1_000_000, help="About how many to take.")] = 2000,
    strategy: Annotated[
        Literal["random", "uncertain"], typer.Option(help="At random, or where the model is least sure.")
    ] = "random",
    passage_tokens: Annotated[int, typer.Option(min=1, help="The least length of a passage.")] = 50,
    period_years: Annotated[int, typer.Option(min=1, help="The length of a period, from 1501.")] = 100,
    exclude: Annotated[
        list[Path] | None, typer.Option(metavar="TABLE", help="Passages already annotated. Repeatable.")
    ] = None,
    metadata: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="A sheet of years and genres, over the headers'.")
    ] = None,
    model: Model = "default",
    seed: Annotated[int, typer.Option(min=0)] = 0,
    force: Force = False,
) -> None:
    """Choose passages to annotate, evenly over periods and genres."""
    from presto import load
    from presto.formats import sheet
    from presto.formats.tables import read_table
    from presto.gold import ids, sampling
    from presto.progress import track
    from presto.project.periods import period_of

    pipeline, faults = load(model), []
    overrides = sheet.read_sheet(metadata) if metadata else None
    done = [read_table(path, ["form"]).columns["form"] for path in exclude or []]

    def texts() -> Iterator[tuple[str, "Document"]]:
        for name, path in track(list(ids.named(inputs).items()), "Sampling"):
            try:
                doc = pipeline.read(path, force=True)  # nothing is written over it
                if overrides:
                    sheet.apply(overrides, doc)
            except InputError as error:
                faults.append(error)
                print(f"presto: {error}", file=sys.stderr)
                continue
            yield name, pipeline.tag(doc) if strategy == "uncertain" else doc

    passages = sampling.sample(
        texts(),
        tokens,
        strategy,
        passage_tokens=passage_tokens,
        period=partial(period_of, periods=period_years),
        seed=seed,
        done=done,
    )
    if not passages:
        raise PrestoError("no passage is left to sample")
    _write(output, sampling.table(passages), force)
    print(f"{sum(each.size for each in passages):,} tokens in {len(passages):,} passages", file=sys.stderr)
    if faults:
        raise typer.Exit(1)


def project(
    table: Stage,
    output: Output,
    model: Model = "default",
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Give each token of a sample all its analyses, with full tags."""
    from presto import load
    from presto.gold import projection

    pipeline = load(model, rules=rules or (), patches=patches or ())
    _write(output, projection.project(_read(table, output, ["form"]), pipeline), force)


def simplify(
    table: Stage,
    output: Output,
    tagset: SheetTagset = "presto",
    tags: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Your copy of lexicons/simplified_tags.tsv.")
    ] = None,
    force: Force = False,
) -> None:
    """Turn full tags into the annotators' tags, by a table."""
    from presto.gold import projection

    columns = _read(table, output, ["form", "analyses", "universal"])
    _write(output, projection.simplify(columns, tagset, tags or projection.SIMPLIFIED_TAGS), force)


def disambiguate(
    table: Stage,
    output: Output,
    model: Model = "default",
    modern: Modern = False,
    tagset: SheetTagset = "presto",
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Propose one analysis for each token, and print the ambiguity left after each stage."""
    from presto import load
    from presto.gold import disambiguation

    columns = _read(table, output, ["form", "sentence", "modern", "analyses", "candidates", "universal"])
    if modern:
        columns = disambiguation.by_modern_model(columns, load(model, "ud"), tagset)
    else:
        columns = disambiguation.by_period_model(columns, load(model, tagset, rules or (), patches or ()))
    _write(output, columns, force)
    print(*disambiguation.Ambiguity._fields, sep="\t")
    for stage, *figures in disambiguation.ambiguity(columns):
        print(stage, *(f"{figure:.4f}" for figure in figures), sep="\t")


def sheets(
    table: Stage,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the sheets go.")],
    annotator: Annotated[
        list[str] | None, typer.Option("--annotator", "-a", metavar="NAME", help="Gets a sheet. Repeatable.")
    ] = None,
    format: Annotated[Literal["xlsx", "tsv", "pyrrha"], typer.Option()] = "xlsx",
    force: Force = False,
) -> None:
    """Write a sheet for each annotator. A sheet that exists is replaced only with --force."""
    from presto import outputs
    from presto.gold import sheets
    from presto.gold.ledger import checked_name

    suffix = ".xlsx" if format == "xlsx" else ".tsv"
    paths = [output / f"{checked_name(name)}{suffix}" for name in annotator or ["sheet"]]
    for path in () if force else filter(Path.exists, paths):
        raise InputError(path, "exists and may hold someone's work; move it away, or insist with --force")
    columns = _read(table, output, sheets.NEEDED)
    if format == "pyrrha":
        outputs.write_files(output, sheets.control_lists(columns), "side files", force)
    for path in paths:
        sheets.write(columns, path, format)
        print(path)
