"""The commands that take annotators' work back: merge it, put it in the texts, and measure the rounds."""

import gc
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from presto.cli.options import Force, Inputs, Model, Patches, Rules, Tagset
from presto.cli.preannotate import Modern, SheetTagset, disambiguate, project, sample, sheets, simplify
from presto.errors import InputError, PrestoError

if TYPE_CHECKING:
    from presto.document import Document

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
    patches: Patches = None,
    force: Force = False,
) -> None:
    """Merge annotators' work, list the conflicts, and measure agreement.

    Decisions typed into DIR/conflicts.tsv or DIR/conflicts.xlsx are kept when you merge again.
    """
    from presto import load, outputs
    from presto.files import read_text
    from presto.gold import work
    from presto.gold.votes import Lemmas
    from presto.report import gold, page

    gc.disable()  # it would scan a million rows again and again, which doubles the time and frees nothing
    pipeline = cache(lambda: load(model, patches=patches or ()))
    found = work.apart_from(work.find_work(files, leave_out=output), output)
    allowed = read_text(tags).replace(",", " ").split() if tags else ()

    def read(text: Path) -> "Document":
        return pipeline().read(text, force=True)  # only its words are needed

    merged = work.merge_work(found, read, Lemmas(pipeline), quorum=quorum, reference=reference, tags=allowed)
    with outputs.staged(output, "merge", force, spent=work.keep_decisions(merged, output)) as stage:
        work.write_results(merged, stage)
        sections = gold.merge_sections(merged, stage)
        page.write_page(stage / "report.html", "Merge", sections, ", ".join(merged.annotators))
    messages = (
        [("not applied", each) for each in merged.misfits],
        [(each.kind, each) for each in merged.problems],
    )
    _warn([*messages[0], *messages[1]], output / "problems.tsv")
    total, conflicts = int(merged.asked.sum()), len(merged.conflicts())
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
    force: Force = False,
) -> None:
    """Write tagged texts with people's corrections in them, marked as corrected."""
    from tempfile import TemporaryDirectory

    from presto import batch, formats, load, notices, outputs
    from presto.document import CORRECTED
    from presto.formats.inputs import kind_of
    from presto.gold import corrections, ids, rounds
    from presto.gold.following import Finder
    from presto.gold.reviews import Reviews
    from presto.gold.votes import Lemmas
    from presto.progress import track

    if annotations is not None and not annotations.is_dir():
        raise InputError(annotations, "no such folder")
    pipeline, texts, faults = load(model, tagset), ids.named(inputs, leave_out=output), 0
    sources = {path.resolve() for path in [*texts.values(), *(merged or [])]}
    finder, lemmas = Finder(texts, partial(pipeline.read, force=True)), Lemmas(lambda: pipeline)
    reviews = Reviews(annotations or Path("annotations")).followed(finder)
    for message in [*reviews.unapplied(texts), *reviews.unread()]:
        notices.warn(message)
    records = cache(outputs.Record)
    with TemporaryDirectory() as temporary:
        for problem in rounds.anchor_rounds(merged or [], finder, Path(temporary)):
            print(problem, file=sys.stderr)
        for name, path in track(list(texts.items()), "Correcting"):
            format, suffix = ("tsv", ".tsv") if kind_of(path) != "tei" else ("tei", ".xml")
            target = output / f"{name}{suffix}"
            try:
                if target.resolve() in sources:
                    raise InputError(target, "is an input; choose another output folder")
                doc = pipeline.read_tagged(path)
                for each in (Reviews(Path(temporary)), reviews):
                    for misfit in corrections.apply(doc, each, name, lemmas):
                        print(misfit, file=sys.stderr)
                record, count = records(target.parent), int((doc.flags & CORRECTED > 0).sum())
                known = record.known(target.name, batch.TEXTS, batch.CORRECTED_TEXTS)
                checksum = outputs.write(target, partial(formats.write, doc, format), known, force)
                record.add({target.name: outputs.Written(batch.CORRECTED_TEXTS if count else batch.TEXTS, checksum)})
                print(f"{target}\t{count} corrected")
            except InputError as error:
                faults += 1
                print(f"presto: {error}", file=sys.stderr)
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
    from presto import load, outputs
    from presto.formats.tables import read_table
    from presto.gold import disambiguation, progress, projection
    from presto.report import gold, page

    if output.suffix.lower() != ".html":
        raise InputError(output, "the report is a web page; give it a name that ends in .html")

    def by_period_model(folder: str | Path) -> progress.Annotate:
        return partial(disambiguation.by_period_model, pipeline=load(folder, tagset, rules or (), patches or ()))

    def by_modern_model() -> progress.Annotate:
        pipeline = load(model, "ud", rules or (), patches or ())
        return lambda columns: disambiguation.by_modern_model(
            projection.simplify(projection.project(columns, pipeline), tagset), pipeline, tagset
        )

    sections = []
    if folders:
        start = by_modern_model() if modern else by_period_model(model)
        scores = list(progress.score_rounds(folders, start, by_period_model))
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


def gold_step(
    name: Literal["sample", "project", "simplify", "disambiguate", "anchor", "train", "report"],
    paths: Annotated[list[Path] | None, typer.Argument()] = None,
    settings: str = "{}",
) -> None:
    """One job of workflow/rules/gold.smk."""
    from presto.project import annotation, assembly
    from presto.project.settings import Settings

    with assembly.logged():
        annotation.STEPS[name](Settings.model_validate_json(settings), *(paths or []))


COMMANDS = [merge]
HIDDEN = [gold_step]
GROUP = (
    "gold",
    "Build a gold corpus: sample, pre-annotate, hand out sheets, and put corrections back.",
    [sample, project, simplify, disambiguate, sheets, correct, rounds],
)
