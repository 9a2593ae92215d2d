"""`presto index`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli.options import Faults, Force, Jobs, Model, Patches, Rules, Tagset, tagger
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
    jobs: Jobs = 1,
    force: Force = False,
) -> None:
    """Index texts for searching. Those not tagged yet are tagged first."""
    from presto.search.index import Index
    from presto.search.inputs import index_files

    faults, tagging = Faults(), tagger(model, tagset, rules, patches)
    for unused in index_files(inputs, output, faults, tagger=tagging, metadata=metadata, jobs=jobs, force=force):
        print(f"presto: warning: {unused}", file=sys.stderr)
    made = Index(output)
    years = made.metadata["year"]
    sizes = f"Tokens: {len(made):,}. Texts: {len(years):,}, undated: {years.count(''):,}."
    print(f"Indexed in {output}. {sizes}", file=sys.stderr)
    if faults:
        raise PrestoError(f"files that could not be read and are not in the index: {len(faults):,}")


COMMANDS = [index]
