"""From the name that a rule gives to `presto step`, to its function. Each job imports only what it needs."""

from pathlib import Path
from typing import NamedTuple

from presto.errors import PrestoError


class RuleArguments(NamedTuple):
    paths: list[Path]
    settings: str  # see Settings.part
    models: dict[str, str]  # the folder of each trained model, by its period
    batch: int
    cores: int
    force: bool


def run(name: str, given: RuleArguments) -> None:
    from presto.project import assembly

    match name:
        case "report":
            assembly.write_report(given.paths)
        case "check":
            assembly.check(given.paths)
        case "fetch":
            from presto.recipe.sources import Sources

            print(f"Files downloaded: {Sources().fetch()}")
        case _:
            _run_with_settings(name, given)


def _run_with_settings(name: str, given: RuleArguments) -> None:
    from presto.project import reporting
    from presto.project.settings import Settings

    settings = Settings.model_validate_json(given.settings)
    match name:
        case "train":
            from presto.project.training import train

            train(settings, *given.paths)
        case "tag":
            from filelock import FileLock

            from presto.project.layout import batch_marker
            from presto.project.tagging import tag_batch
            from presto.project.training import chosen_models

            models = chosen_models(settings, given.models)
            # When only Snakemake was killed, its job may still be at work.
            with FileLock(batch_marker(given.batch).with_suffix(".lock")):
                print(f"Texts read: {tag_batch(settings, models, given.batch, given.cores, given.force)}")
        case "index":
            from presto.project.gathering import write_index

            write_index(given.cores)
        case "corpus":
            reporting.corpus_part(settings, *given.paths)
        case "change":
            reporting.change_part(settings, *given.paths)
        case "accuracy":
            reporting.accuracy_part(settings, *given.paths)
        case "models":
            reporting.models_part(given.models, *given.paths)
        case _:
            from presto.project.annotation import JOBS

            if name not in JOBS:
                raise PrestoError(f"the workflow has no step {name!r}")
            JOBS[name](settings, *given.paths)
