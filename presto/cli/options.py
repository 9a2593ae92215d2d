"""Options that several commands share, so that each has one name and one help text."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from presto import __version__

if TYPE_CHECKING:
    from presto.formats.tei import ReadingSettings

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files or folders: TEI, plain text or CoNLL-U.")]
Model = Annotated[
    str,
    typer.Option(metavar="DIR", help="A model folder, a TreeTagger .par file, or 'default' (the shipped one)."),
]
Tagset = Annotated[
    Literal["presto", "cattex", "ud"] | None,
    typer.Option(help="Tags to give. Default: presto, or the model's own if it was trained on other tags."),
]
Jobs = Annotated[int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Number of cores to use.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace outputs that were edited, or that presto has no record of writing.")
]
Rules = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="PATH", help="Your spelling rules: a file or folder. Repeatable."),
]
Patches = Annotated[
    list[Path] | None,
    typer.Option("--patch", metavar="PATH", help="Your lexicon patch: a file or folder. Repeatable."),
]
Skip = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="TEI elements not to read, with commas. +NAMES adds to the usual ones."),
]
Branches = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES",
        help="Branches of choice and app to prefer, such as reg,sic. Default: orig, corr, expan, lem.",
    ),
]
Notes = Annotated[
    str | None, typer.Option(metavar="NAMES", help="TEI elements that are notes, with commas. Default: note.")
]


def reading(skip: str | None, branches: str | None, notes: str | None) -> "ReadingSettings | None":
    if skip is None and branches is None and notes is None:
        return None
    from presto.formats.tei import ReadingSettings

    def names(given: str | None, usual: tuple[str, ...]) -> tuple[str, ...]:
        listed = tuple(re.findall(r"[^\s,+]+", given or ""))
        return listed + usual if given is None or given.startswith("+") else listed

    usual = ReadingSettings()
    return ReadingSettings(names(skip, usual.skip), names(branches, ()) + usual.branches, names(notes, usual.notes))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"presto {__version__}")
        raise typer.Exit


def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass
