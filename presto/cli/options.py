"""Options that several commands share, so that each has one name and one help text."""

import re
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from presto import __version__
from presto.errors import InputError
from presto.settings import ReadingSettings, TaggerSettings

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files or folders: TEI, plain text or CoNLL-U.")]
Model = Annotated[
    str,
    typer.Option(metavar="DIR", help="A model folder, a TreeTagger .par file, or 'default' (the shipped one)."),
]
Tagset = Annotated[
    Literal["presto", "cattex", "ud"] | None,
    typer.Option(help="Tags to give. Default: presto, or the model's own if it was trained on other tags."),
]
Parse = Annotated[bool, typer.Option("--parse", help="Give each word a head and a relation too.")]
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
    str | None, typer.Option(metavar="NAMES", help="TEI elements not to read, with commas, besides the usual ones.")
]
Keep = Annotated[
    str | None, typer.Option(metavar="NAMES", help="Usually skipped TEI elements to read after all, such as del.")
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


def reading(skip: str | None, keep: str | None, branches: str | None, notes: str | None) -> ReadingSettings:
    def names(given: str | None) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\s,+]+", given or ""))

    usual_notes = ReadingSettings.notes if notes is None or notes.startswith("+") else ()
    return ReadingSettings(names(skip), names(branches), names(notes) + usual_notes, names(keep))


def tagger(
    model: str,
    tagset: str | None = None,
    rules: list[Path] | None = None,
    patches: list[Path] | None = None,
    reading: ReadingSettings = TaggerSettings.reading,
) -> TaggerSettings:
    return TaggerSettings(model, tagset, tuple(rules or ()), tuple(patches or ()), reading)


class Faults(list[InputError]):
    """Tells of each file that is left out, at once, and keeps it for the exit status."""

    def __call__(self, error: InputError) -> None:
        self.append(error)
        print(f"presto: {error}", file=sys.stderr)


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
