"""What the Snakefile needs to know before any job runs."""

import json
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from presto import __version__, notices
from presto.errors import OutputError, PrestoError
from presto.files import write_text
from presto.project import config, keeping, layout, shards, training
from presto.project.digests import Digests, digest
from presto.project.rounds import GOLD
from presto.project.settings import Settings
from presto.project.unread import unread
from presto.recipe.sources import Sources


def shell_prefix() -> str:
    """What comes before each rule's command."""
    python, data = shlex.quote(sys.executable), shlex.quote(str(Sources().folder))
    # Snakemake gives OpenBLAS all of a job's threads, but each worker has one core: they would spin on it.
    variables = f"PRESTO_DATA={data} OPENBLAS_NUM_THREADS=1"
    # Without -P, a folder named presto in the project would be taken for the package.
    prefix = f'set -euo pipefail; export {variables}; presto() {{ {python} -P -m presto "$@"; }}; '
    return prefix.replace("{", "{{").replace("}", "}}")


class Plan:
    """Rules get only digests and JSON, since Snakemake takes a brace in a user's path for a wildcard."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self._digests = settings, Digests()

    def digest_of(self, *paths: Path) -> str:
        """Of files or folders, which need not exist. A rule with this parameter reruns when they change."""
        return digest(__version__, *map(self._digests.tree, paths))

    @cached_property
    def tagger(self) -> str:
        """The digest of the starting model, with the rules and patches."""
        model = shards.model_digest(self.settings.model, self._digests)
        return digest(model, shards.lexicon_digest(self.settings, self._digests))

    @cached_property
    def gold(self) -> str:
        return self.digest_of(self.settings.gold, *filter(None, [self.settings.metadata]))

    @cached_property
    def texts(self) -> str:
        return digest([(name, self._digests.file(path)) for path, name in shards.find_texts(self.settings)])

    @cached_property
    def unread(self) -> str:
        return digest(unread(self.settings))

    @cached_property
    def has_gold(self) -> bool:
        return bool(training.gold_files(self.settings))

    @cached_property
    def training_sets(self) -> dict[str, training.TrainingSet]:
        """The models to train, by the names of their folders."""
        return training.training_sets(self.settings)

    @property
    def models(self) -> dict[str, str]:
        return training.model_folders(self.training_sets)

    def training_digest(self, name: str) -> str:
        model = shards.model_digest(self.settings.model, self._digests)
        return digest(model, self.digest_of(*self.training_sets[name].files, self.settings.annotations))

    @property
    def lexicon_options(self) -> list[str]:
        """The model, rules and patches, as a command takes them."""
        folders = {"rules": self.settings.rules, "patch": self.settings.patches}
        options = [f"--{option}={path}" for option, path in folders.items() if path.exists()]
        return [f"--model={self.settings.model}", *options]

    def part(self, *names: str) -> Any:
        """A rule's parameter that holds these settings. As a function, it is not searched for wildcards."""
        return lambda wildcards: self.settings.part(*names)

    @property
    def models_json(self) -> Any:
        return lambda wildcards: json.dumps(self.models)

    def reopen_stale_work(self) -> None:
        """Removes the marker of each batch that has a text to tag or an output to remove, so that it runs."""
        chosen = training.chosen_models(self.settings, self.models)
        versions = {period: shards.model_digest(model, self._digests) for period, model in chosen.items()}
        for shard in shards.find_shards(self.settings, self._digests):
            marker = layout.batch_marker(shard.number % self.settings.batches)
            if marker.exists() and not shard.is_current(versions):
                marker.unlink(missing_ok=True)
        if layout.FETCHED.exists() and not Sources().all_there():
            layout.FETCHED.unlink(missing_ok=True)
        self._digests.save()


def make_plan(overrides: Mapping[str, Any], main_process: bool) -> Plan:
    """On a cluster each job reads the Snakefile again, but only the main process looks at the texts."""
    notices.silence()  # the jobs will tell the same, where it is seen
    try:
        plan = Plan(config.load(overrides))
        plan.training_sets  # noqa: B018 (a bad gold file is reported here, not from inside a rule)
        if main_process:
            plan.reopen_stale_work()
    except (PrestoError, OSError) as error:
        sys.exit(f"presto: {error}")
    return plan


def _outputs(jobs: Iterable[Any]) -> list[str]:
    return [str(output) for job in jobs for output in job.output]


def before_jobs(dag: Any) -> None:
    """Saves what a person typed among the results, and removes what a killed run had begun to write."""
    try:
        if kept := "".join(f"presto: {each}\n" for each in keeping.keep_edits(_outputs(dag.needrun_jobs()))):
            write_text(layout.LOGS / "start.log", kept)
            print(kept, end="", file=sys.stderr)
    except PrestoError as error:
        sys.exit(f"presto: {error}")
    for path in list(layout.RESULTS.rglob(f".presto-{'[0-9a-f]' * 12}.part")):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def after_jobs(dag: Any) -> None:
    """Tables to fill in become read-only, so that a spreadsheet asks for another name."""
    for pattern in ("next/sheets/[!.]*", "rounds/*/conflicts.*"):
        for path in GOLD.glob(pattern):
            path.chmod(path.stat().st_mode & ~0o222)
    with suppress(OutputError):  # on a full disk, of which the job that failed has told
        keeping.note_written(_outputs(filter(dag.finished, dag.needrun_jobs(exclude_finished=False))))
