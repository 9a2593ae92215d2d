"""The commands that take annotators' work back: merge it, put it in the texts, and measure the rounds."""

import gc
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from presto.cli.options import Faults, Force, Inputs, Model, Patches, Rules, Tagset, tagger
from presto.cli.preannotate import Modern, SheetTagset, disambiguate, project, sample, sheets, simplify
from presto.errors import InputError, PrestoError
from presto.settings import MergeSettings, PreannotationSettings

Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
Merged = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="The merged.tsv of a round, oldest first. Repeatable."),
]
SHOWN = 5  # messages of a kind


def _warn(found: Sequence[tuple[str, object]], rest: object) -> None:
    counts = Counter[str]()
    for kind, message in found:
        counts[kind] += 1
        if counts[kind] <= SHOWN:
            print(message, file=sys.stderr)
    for kind, count in counts.items():
        if count > SHOWN:
            print(f"{kind}: {count - SHOWN:,} more in {rest}", file=sys.stderr)


def merge(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="SHEET...", help="Sheets, journals of the review page, or folders."),
    ],
    output: Folder,
    quorum: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Equal answers needed. Default: 2; for journals or one sheet, 1."),
    ] = None,
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The sheet as handed out; for journals, their text.")
    ] = None,
    tags: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The allowed tags, between commas or spaces.")
    ] = None,
    model: Model = "default",
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Merge annotators' work, list the conflicts, and measure agreement.

    Decisions typed into DIR/conflicts.tsv or DIR/conflicts.xlsx are kept when you merge again.
    """
    from presto.files import read_text
    from presto.steps import merging

    gc.disable()  # it would scan a million rows again and again, which doubles the time and frees nothing
    allowed = tuple(read_text(tags).replace(",", " ").split()) if tags else ()
    settings = MergeSettings(tagger(model, None, rules, patches), quorum, reference, allowed)
    merged = merging.merge(files, output, settings, force).merge
    unapplied = [("not applied", each) for each in merged.unapplied]
    _warn([*unapplied, *((each.kind, each) for each in merged.problems)], output / "problems.tsv")
    total, conflicts = int(merged.asked().sum()), len(merged.conflicts())
    print(
        f"{total:,} tokens: {total - conflicts:,} settled, {conflicts:,} in {output / 'conflicts.tsv'}",
        file=sys.stderr,
    )


def correct(
    inputs: Inputs,
    output: Folder,
    merged: Merged = None,
    annotations: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The review page's folder. Default: annotations.")
    ] = None,
    model: Model = "default",
    tagset: Tagset = None,
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Write tagged texts with people's corrections in them, marked as corrected."""
    from presto.gold import ids
    from presto.steps import correcting

    if annotations is not None and not annotations.is_dir():
        raise InputError(annotations, "no such folder")
    texts, tagging, faults = ids.named(inputs, leave_out=output), tagger(model, tagset, rules, patches), Faults()
    for done in correcting.correct(texts, merged or [], annotations or Path("annotations"), output, tagging, force):
        if isinstance(done, InputError):
            faults(done)
            continue
        for message in done.messages:
            print(message, file=sys.stderr)
        print(f"{done.path}\t{done.tokens} corrected")
    if faults:
        raise typer.Exit(1)


def rounds(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML page to write.")],
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="Each round's merge, with in DIR/model the model trained after it."),
    ] = None,
    model: Model = "default",
    modern: Modern = False,
    tagset: SheetTagset = "presto",
    next: Annotated[Path | None, typer.Option(metavar="TABLE", help="The next round's disambiguated table.")] = None,
    rules: Rules = None,
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Print and plot the accuracy, round by round, of the starting --model and of the retrained ones."""
    from presto import outputs
    from presto.formats.tables import read_table
    from presto.gold import progress
    from presto.report import gold, page
    from presto.steps import preannotating

    if output.suffix.lower() != ".html":
        raise InputError(output, "the report is a web page; give it a name that ends in .html")

    sections = []
    if folders:
        start = PreannotationSettings(tagger(model, None, rules, patches), tagset, modern)
        scores = preannotating.score_rounds(folders, start)
        print(*progress.Score._fields, sep="\t")
        for score in scores:
            print(*score[:3], f"{score.lemma:.4f}", f"{score.pos:.4f}", sep="\t")
        sections.append(gold.rounds_section(scores))
    if next:
        needed = ["form", "analyses", "candidates", "kept", "check", "period", "genre"]
        sections += gold.sample_sections(read_table(next, needed).columns)
    if not sections:
        raise PrestoError("nothing to report: name the folders of merged rounds, or --next")
    with outputs.staged_file(output, "rounds", force) as staged:
        page.write_page(staged, "Gold corpus", sections)


COMMANDS = [merge]
GROUP = (
    "gold",
    "Build a gold corpus: sample, pre-annotate, hand out sheets, and put corrections back.",
    [sample, project, simplify, disambiguate, sheets, correct, rounds],
)
