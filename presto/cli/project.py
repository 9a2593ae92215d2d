"""`presto init` and `presto run`, and the hidden `presto step`, which the workflow's rules call."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from presto.cli import options

Step = Literal["fetch", "train", "tag", "index", "corpus", "change", "accuracy", "models", "report", "check"]


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")]) -> None:
    """Make a project: a config.yaml, and an empty texts/ folder."""
    from presto.project import launcher

    launcher.init(folder)
    print(f"Put your texts in {folder / 'texts'}, then run `presto run` in {folder}.", file=sys.stderr)


def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ARGUMENT]...",
            help="For Snakemake: a target (sheets, lexicon, model), -n for a dry run, --cores N, --profile slurm... "
            "--force also replaces tagged texts that were edited.",
        ),
    ] = None,
) -> None:
    """Tag the project's texts, index them and write the report. Only what has changed is done again."""
    from presto.project import launcher

    raise typer.Exit(launcher.run(arguments or []))


def step(
    name: Step,
    paths: Annotated[list[Path] | None, typer.Argument()] = None,
    settings: str = "{}",
    models: str = "{}",
    batch: int = 0,
    jobs: options.Jobs = 1,
    force: Annotated[bool, typer.Option(envvar="PRESTO_FORCE")] = False,
) -> None:
    """One job of the workflow. Standard output is its log, and progress goes to the terminal."""
    from presto.project import assembly

    with assembly.logged():
        if name in ("report", "check"):
            (assembly.write_report if name == "report" else assembly.check)(paths or [])
        else:
            _step(name, paths or [], settings, json.loads(models), batch, jobs, force)


def _step(
    name: Step, paths: list[Path], given: str, trained: dict[str, str], batch: int, jobs: int, force: bool
) -> None:
    from presto.project import reporting
    from presto.project.settings import Settings

    settings = Settings.model_validate_json(given)
    match name:
        case "fetch":
            from presto.project.sources import data_folder, fetch

            print(f"Files downloaded: {fetch(data_folder())}")
        case "train":
            from presto.project.training import train

            train(settings, paths[0])
        case "tag":
            from filelock import FileLock

            from presto.project.layout import batch_marker
            from presto.project.tagging import tag_batch
            from presto.project.training import chosen_models

            # When only Snakemake was killed, its job may still be at work.
            with FileLock(batch_marker(batch).with_suffix(".lock")):
                print(f"Texts read: {tag_batch(settings, chosen_models(settings, trained), batch, jobs, force)}")
        case "index":
            from presto.project.gathering import write_index

            write_index(jobs)
        case "corpus":
            reporting.corpus_part(settings, paths[0])
        case "change":
            reporting.change_part(settings, paths[0])
        case "accuracy":
            reporting.accuracy_part(settings, paths[0])
        case "models":
            reporting.models_part(trained, paths[0])


COMMANDS = [init, run]
HIDDEN = [step]
CONTEXT = {run: {"ignore_unknown_options": True, "allow_interspersed_args": False}}
