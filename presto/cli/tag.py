"""`presto tag`, `strip` and `normalise`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from presto.cli import options
from presto.errors import InputError, PrestoError

ExportFormat = Literal["tei", "tsv", "conllu", "vrt", "txm", "pyrrha", "parquet", "brackets"]


def tag(
    inputs: options.Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="Where to write. One file without it goes to standard output.",
        ),
    ] = None,
    format: Annotated[ExportFormat | None, typer.Option(help="Default: tei for TEI, else tsv.")] = None,
    tagset: options.Tagset = None,
    model: options.Model = "default",
    tokenized: Annotated[
        bool,
        typer.Option("--tokenized", help="The input has one token a line, and a blank line after a sentence."),
    ] = False,
    parse: options.Parse = False,
    next_heads: Annotated[
        bool, typer.Option("--next-heads", help="Parse, and give the two next best heads too.")
    ] = False,
    jobs: options.Jobs = 1,
    rules: options.Rules = None,
    patches: options.Patches = None,
    skip: options.Skip = None,
    keep: options.Keep = None,
    branches: options.Branches = None,
    notes: options.Notes = None,
    force: options.Force = False,
) -> None:
    """Give every word a lemma and a part of speech, and with --parse a head and a relation."""
    from presto import batch, pipeline
    from presto.formats import exports
    from presto.steps import patching

    if output is None and (len(inputs) > 1 or inputs[0].is_dir()):
        raise PrestoError("several files need a folder to go to: add -o DIR")
    reading = options.reading(skip, keep, branches, notes)
    tagger = pipeline.load_with(
        replace(options.tagger(model, tagset, rules, patches, reading), parse=parse, next_heads=next_heads)
    )
    asked = batch.Options(format, tokenized, force)
    if output is None:
        chosen = asked.format_for(inputs[0])
        document = batch.tag_for(chosen, tagger, tagger.read(inputs[0], tokenized, force))
        exports.write(document, chosen, sys.stdout.buffer)
        count, faults, patched = 1, list[InputError](), tagger.patched(document)
    else:
        count, faults, patched = batch.tag_files(tagger, inputs, output, asked, jobs)
    for message in [*patching.summary(tagger.analyser.all_patches, patched), *faults]:
        print(f"presto: {message}", file=sys.stderr)
    if faults:
        raise PrestoError(f"{len(faults)} fault(s) with {count} input(s); all else is done")


def strip(file: Annotated[Path, typer.Argument(metavar="FILE", help="TEI that presto tagged.")]) -> None:
    """Print tagged TEI without what presto added."""
    from presto.formats import tei

    sys.stdout.buffer.write(tei.strip(file).encode())


def normalise(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Plain text.")],
    model: options.Model = "default",
    rules: options.Rules = None,
    patches: options.Patches = None,
) -> None:
    """Print a text in modern spelling, line for line."""
    from presto import pipeline
    from presto.formats.plain import running_text

    if file.suffix.lower() in (".xml", ".tei"):
        raise InputError(file, "normalise reads plain text; for TEI, `presto tag` gives each word its `norm`")
    text = running_text(file)
    sys.stdout.buffer.write(pipeline.load_with(options.tagger(model, None, rules, patches)).normalise(text).encode())


COMMANDS = [tag, strip, normalise]
