"""`presto index`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from presto.cli.options import Faults, Force, Jobs, Model, Parse, Patches, Rules, Tagset, tagger
from presto.errors import PrestoError


def index(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Files or folders: tagged TEI, Parquet, or raw texts."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="CORPUS", help="The folder to write.")],
    metadata: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Years, authors and columns of your own, by file.")
    ] = None,
    model: Model = "default",
    tagset: Tagset = None,
    rules: Rules = None,
    patches: Patches = None,
    parse: Parse = False,
    add: Annotated[bool, typer.Option("--add", help="Keep the texts that the index has besides these.")] = False,
    jobs: Jobs = 1,
    force: Force = False,
) -> None:
    """Index texts for searching. Those not tagged yet are tagged first.

    An index that is there already is brought up to date: only the files that have changed are read.
    """
    from presto.search.index import Index
    from presto.search.inputs import index_files

    faults, tagging = Faults(), replace(tagger(model, tagset, rules, patches), parse=parse)
    done = index_files(inputs, output, faults, tagger=tagging, metadata=metadata, jobs=jobs, force=force, add=add)
    for unused in done.unused:
        print(f"presto: warning: {unused}", file=sys.stderr)
    made = Index(output)
    years = made.metadata["year"]
    sizes = f"Tokens: {len(made):,}. Texts: {len(years):,}, undated: {years.count(''):,}."
    print(f"Indexed in {output}. {sizes} Files read: {done.read:,}.", file=sys.stderr)
    if faults:
        raise PrestoError(f"files that could not be read and are not in the index: {len(faults):,}")


COMMANDS = [index]
