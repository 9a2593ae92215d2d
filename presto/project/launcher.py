"""Makes a project, and runs Snakemake on it."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from presto.errors import InputError, PrestoError
from presto.files import BUNDLED, read_text, write_text
from presto.project.layout import CONFIG, LOGS, REPORT

PREFIX = "presto: "  # starts each message to the user in a job's log
FORCE = "PRESTO_FORCE"
_MOST_MESSAGES = 30


def init(folder: Path) -> None:
    if os.path.lexists(folder / CONFIG):
        raise InputError(folder / CONFIG, "exists already, and is left as it is")
    (folder / "texts").mkdir(parents=True, exist_ok=True)
    write_text(folder / CONFIG, read_text(BUNDLED / CONFIG).replace("texts: examples", "texts: texts"))


def _arguments(given: Sequence[str]) -> tuple[Path, list[str]]:
    """The project's folder, and Snakemake's arguments. The user's come last, and so prevail."""
    parser = argparse.ArgumentParser("presto run", add_help=False, allow_abbrev=False)
    parser.add_argument("-d", "--directory", type=Path, default=Path())
    parser.add_argument("--profile")
    parser.add_argument("--force", action="store_true")
    known, _ = parser.parse_known_args(given)
    os.environ[FORCE] = "1" if known.force else "0"  # not in a rule's command, or all would be done again
    bundled = BUNDLED / "workflow" / "profiles" / "slurm"
    if known.profile == "slurm" and not Path("slurm").exists():
        at = next(at for at, each in enumerate(given) if each.startswith("--profile"))
        given = [*given[:at], f"--profile={bundled}", *given[at + 1 + (given[at] == "--profile") :]]
    # Snakemake's own lock would outlive a killed run. Ours is the system's, and goes with the process.
    ours = [
        "--snakefile",
        str(BUNDLED / "Snakefile"),
        "--scheduler",
        "greedy",
        "--rerun-incomplete",
        "--nolock",
    ]
    return known.directory.absolute(), [*ours, *given]


def _logs(folder: Path) -> dict[Path, int]:
    return {log: log.stat().st_mtime_ns for log in sorted((folder / LOGS).glob("*.log"))}


def _repeat_messages(logs: Sequence[Path]) -> None:
    """Snakemake's account of a run is long, so what the user must read comes after it."""
    lines = (line for log in logs for line in log.read_text("utf-8", "replace").splitlines())
    messages = list(dict.fromkeys(line for line in lines if line.startswith(PREFIX)))
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES - 1 : -1] = [f"{PREFIX}and {len(messages) - _MOST_MESSAGES:,} more"]
    for message in messages:
        print(message, file=sys.stderr)


def run(given: Sequence[str]) -> int:
    """Gives the exit status."""
    import filelock

    folder, arguments = _arguments(given)
    if not (folder / CONFIG).is_file():
        raise PrestoError(f"no {CONFIG} in {folder}; go to a project's folder, or make one with `presto init DIR`")
    from snakemake.cli import main

    report = folder / REPORT
    before, status = _logs(folder), 0
    try:
        with filelock.FileLock(folder / ".snakemake" / "presto.lock", blocking=False):
            main(arguments)
    except filelock.Timeout:
        raise PrestoError("another `presto run` is at work in this project") from None
    except SystemExit as end:
        if isinstance(end.code, str):
            raise
        status = end.code or 0
    written = [log for log, time in _logs(folder).items() if time != before.get(log)]
    _repeat_messages(written)
    if not status and report.exists() and folder / LOGS / "check_inputs.log" in written:
        print(f"Report: {report}", file=sys.stderr)
    return status
