"""`presto init` and `presto run`, and the hidden `presto step`, which the workflow's rules call."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli import options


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
    name: str,
    paths: Annotated[list[Path] | None, typer.Argument()] = None,
    settings: str = "{}",
    models: str = "{}",
    batch: int = 0,
    jobs: options.Jobs = 1,
    force: Annotated[bool, typer.Option(envvar="PRESTO_FORCE")] = False,
) -> None:
    """One job of the workflow. Standard output is its log, and progress goes to the terminal."""
    from presto.project import assembly
    from presto.project import jobs as project_jobs

    with assembly.logged():
        project_jobs.run(
            name, project_jobs.RuleArguments(paths or [], settings, json.loads(models), batch, jobs, force)
        )


COMMANDS = [init, run]
HIDDEN = [step]
CONTEXT = {run: {"ignore_unknown_options": True, "allow_interspersed_args": False}}
