"""The report's sections on the models that a project trained: held-out scores, gains and tuning trials."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from presto.report.evaluation import tuning_section
from presto.report.page import Section, section
from presto.tagging.manifest import is_better


def sections(models: Mapping[str, tuple[Path, Mapping[str, Any]]]) -> list[Section]:
    """`models` has the folder and the manifest of each, by the name to show."""
    rows = [
        {"scores": {}, "untrained": "", "gain": {}} | dict(about) | {"name": name, "used": is_better(about)}
        for name, (_, about) in models.items()
    ]
    tuned = {name: path for name, (folder, _) in models.items() if (path := folder / "trials.tsv").exists()}
    trials = [tuning_section(pd.read_csv(path, sep="\t"), f"Autotuning: {name}") for name, path in tuned.items()]
    return [section("Trained models", "models.html", models=rows), *trials]
