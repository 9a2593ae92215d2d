"""`presto evaluate`, for models against gold, and `presto compare`, for ways of tagging it."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli.options import Faults, Force, Patches, Rules, tagger
from presto.cli.train import Base, Gold, Seed, Trials
from presto.errors import InputError, PrestoError
from presto.settings import ScoreSettings, TrainSettings


def evaluate(
    gold: Gold,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="DIR", help="A model folder, a .par file or 'default'. Repeat it to compare models."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write the full report here, as HTML and TSV."),
    ] = None,
    rules: Rules = None,
    patches: Patches = None,
    curve: Annotated[
        bool, typer.Option("--curve", help="Add the parser's learning curve to the report. This trains.")
    ] = False,
    force: Force = False,
) -> None:
    """Score models on corrected text, century by century."""
    from presto import outputs
    from presto.formats.gold import find_gold
    from presto.report import evaluation
    from presto.steps.scoring import score
    from presto.tagging.model import model_path
    from presto.training import evaluate as scoring
    from presto.training import tune
    from presto.training.evaluate import trees

    paths, faults = find_gold(gold), Faults()
    if output:
        _protect(paths, output, (*evaluation.TABLES, *evaluation.OCCASIONAL_TABLES))
    taggers = tuple(tagger(name, None, rules, patches) for name in dict.fromkeys(model or ["default"]))
    if curve and not output:
        raise PrestoError("the learning curve goes in the report: add -o DIR")
    scored = score(paths, ScoreSettings(taggers, curve=curve), faults)
    if not (runs := scored.tags):
        raise typer.Exit(1)
    if output:
        trials = {name: tune.read_trials(path) for name in runs if (path := model_path(name) / tune.TRIALS).is_file()}
        with outputs.staged(output, "evaluation", force) as stage:
            scores = evaluation.write(runs, stage, trials, notes=trees.warnings(scored.trees), of_trees=scored.tables)[
                "scores"
            ]
    else:
        scores = scoring.scores(runs)
    sys.stdout.write(evaluation.tsv(evaluation.with_trees(scores, scored.tables)))
    for row in scoring.paired(runs).itertuples():
        if row.century == scoring.ALL and row.measure in ("pos", "lemma"):
            gain = f"{row.difference:+.2f} {row.measure} points against {row.against}"
            print(f"{row.model}: {gain} (p = {row.p:.4f})", file=sys.stderr)
    for warning in scored.warnings():
        print(f"presto: warning: {warning}", file=sys.stderr)
    if output:
        print(f"Report: {output / 'index.html'}", file=sys.stderr)
    if faults:
        raise PrestoError(f"{len(faults)} of {len(paths)} gold files could not be read or scored")


def compare(
    gold: Gold,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Write the report here, as HTML and TSV.")
    ],
    modern: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A model of modern French, or a .par file, for modernised spelling."),
    ] = None,
    base: Base = None,
    tune: Trials = 0,
    seed: Seed = 0,
    curve: Annotated[bool, typer.Option(help="Draw the learning curve, which trains a model for each point.")] = True,
    force: Force = False,
) -> None:
    """Train each kind of tagger on your corrected text, and score them on the same held-out tokens.

    With trees, do the same for the parser, for attachment rules and for brackets.
    """
    from presto import outputs
    from presto.formats.gold import find_gold, read_gold
    from presto.report import evaluation
    from presto.report import trees as tree_report
    from presto.training import comparison
    from presto.training import evaluate as scoring

    paths = find_gold(gold)
    _protect(paths, output, (*evaluation.TABLES, *evaluation.OCCASIONAL_TABLES))
    outputs.check_files(output, ["index.html", *(f"{name}.tsv" for name in evaluation.TABLES)], "evaluation", force)
    golds, work = list(map(read_gold, paths)), output / ".presto-training"
    found = comparison.compare(golds, TrainSettings(base, tune=tune, seed=seed), work, modern, curve)
    of_trees = tree_report.tables(found.parsers) | found.of_trees
    with outputs.staged(output, "evaluation", force) as stage:
        tables = evaluation.write(
            found.runs, stage, found.trials, found.curve, comparison.PERIOD, found.notes, of_trees
        )
    shutil.rmtree(work, ignore_errors=True)
    sys.stdout.write(evaluation.tsv(tables["scores"]))
    for warning in [*found.notes, *scoring.warnings(found.runs)]:
        print(f"presto: warning: {warning}", file=sys.stderr)
    print(f"Report: {output / 'index.html'}", file=sys.stderr)


def _protect(golds: list[Path], output: Path, tables: tuple[str, ...]) -> None:
    written = {(output / f"{name}.tsv").resolve() for name in tables}
    for path in golds:
        if path.resolve() in written:
            raise InputError(path, "is an input that the report would overwrite; choose another output folder")


COMMANDS = [evaluate, compare]
