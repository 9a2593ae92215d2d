"""The commands that prepare a round of annotation. Each reads the table of the one before."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from presto.cli.options import Faults, Force, Inputs, Model, Patches, Rules, tagger
from presto.errors import InputError
from presto.settings import PreannotationSettings, SampleSettings, SheetFormat, Strategy

StageTable = Annotated[Path, typer.Argument(metavar="TABLE", help="What the stage before wrote.")]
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
    tokens: Annotated[int, typer.Option(min=1, max=1_000_000, help="About how many to take.")] = SampleSettings.tokens,
    strategy: Annotated[
        Strategy, typer.Option(help="Where the model is least sure, or at random.")
    ] = SampleSettings.strategy,
    passage_tokens: Annotated[int, typer.Option(min=1, help="The least length of a passage.")] = SampleSettings.passage,
    period_years: Annotated[
        int | None, typer.Option(min=1, help="The length of a period, from 1501. Default: centuries.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, typer.Option(metavar="TABLE", help="Passages already annotated. Repeatable.")
    ] = None,
    metadata: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="A sheet of years and genres, over the headers'.")
    ] = None,
    model: Model = "default",
    rules: Rules = None,
    patches: Patches = None,
    seed: Annotated[int, typer.Option(min=0)] = SampleSettings.seed,
    force: Force = False,
) -> None:
    """Choose passages to annotate, evenly over periods and genres."""
    from presto.formats.tables import read_table
    from presto.gold import ids, sampling
    from presto.steps import preannotating

    settings = SampleSettings(
        reader=tagger(model, None, rules, patches),
        metadata=metadata,
        tokens=tokens,
        passage=passage_tokens,
        strategy=strategy,
        periods=period_years or SampleSettings.periods,
        seed=seed,
    )
    done, faults = [read_table(path, ["form"]).columns["form"] for path in exclude or []], Faults()
    passages = preannotating.sample(ids.named(inputs), settings, done, faults)
    _write(output, sampling.table(passages), force)
    print(f"{sum(each.size for each in passages):,} tokens in {len(passages):,} passages", file=sys.stderr)
    if faults:
        raise typer.Exit(1)


def project(
    table: StageTable,
    output: Output,
    model: Model = "default",
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Give each token of a sample all its analyses, with full tags."""
    from presto.steps import preannotating

    settings = PreannotationSettings(tagger(model, None, rules, patches))
    _write(output, preannotating.project(_read(table, output, ["form"]), settings), force)


def simplify(
    table: StageTable,
    output: Output,
    tagset: SheetTagset = "presto",
    tags: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Your copy of lexicons/simplified_tags.tsv.")
    ] = None,
    force: Force = False,
) -> None:
    """Turn full tags into the annotators' tags, by a table."""
    from presto.steps import preannotating

    columns = _read(table, output, ["form", "analyses", "universal"])
    _write(output, preannotating.simplify(columns, PreannotationSettings(tagset=tagset, tags=tags)), force)


def disambiguate(
    table: StageTable,
    output: Output,
    model: Model = "default",
    modern: Modern = False,
    tagset: SheetTagset = "presto",
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Propose one analysis for each token, and print the ambiguity left after each stage."""
    from presto.gold import disambiguation
    from presto.steps import preannotating

    columns = _read(table, output, ["form", "sentence", "modern", "analyses", "candidates", "universal"])
    settings = PreannotationSettings(tagger(model, None, rules, patches), tagset, modern)
    columns = preannotating.disambiguate(columns, settings)
    _write(output, columns, force)
    print(*disambiguation.Ambiguity._fields, sep="\t")
    for stage, *figures in disambiguation.ambiguity(columns):
        print(stage, *(f"{figure:.4f}" for figure in figures), sep="\t")


def sheets(
    table: StageTable,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the sheets go.")],
    annotator: Annotated[
        list[str] | None, typer.Option("--annotator", "-a", metavar="NAME", help="Gets a sheet. Repeatable.")
    ] = None,
    format: Annotated[SheetFormat, typer.Option()] = "xlsx",
    force: Force = False,
) -> None:
    """Write a sheet for each annotator. A sheet that exists is replaced only with --force."""
    from presto import outputs
    from presto.gold import sheets
    from presto.gold.open_journal import checked_name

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
