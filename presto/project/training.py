"""Which models a project trains on its gold, and which of them it then uses."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.files import write_text
from presto.formats.gold import gold_in, read_gold
from presto.periods import OUTSIDE, UNDATED, in_order, period_of
from presto.project.digests import digest
from presto.project.layout import MODELS
from presto.project.rounds import sampled_years
from presto.project.settings import Settings
from presto.project.shards import GENERAL
from presto.settings import TrainSettings
from presto.steps.reading import described, sheet_at
from presto.tagging.manifest import MANIFEST, is_better


class TrainingSet(NamedTuple):
    period: str
    files: list[Path]


def gold_files(settings: Settings) -> list[Path]:
    return gold_in(settings.gold) if settings.gold.exists() else []


def _folder_name(period: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", period)[:40]
    return f"period-{plain}" if re.fullmatch(r"[0-9-]+", period) else f"period-{plain}-{digest(period)[:4]}"


def training_sets(settings: Settings) -> dict[str, TrainingSet]:
    if settings.training.adapt == "none":
        return {}
    if not (files := gold_files(settings)) and not settings.annotations.is_dir():
        raise InputError(settings.gold, "holds no gold file to train on; add some, or set training.adapt to none")
    if settings.training.adapt == "corpus":
        return {"corpus": TrainingSet(GENERAL, files)}
    sheet = sheet_at(settings.metadata)
    years = {path: [text.metadata.year for text in described(read_gold(path), sheet).texts] for path in files}
    dated = [year for own in years.values() for year in own] + sampled_years(settings)
    periods = in_order(dated, settings.periods)
    found = {
        _folder_name(period): TrainingSet(
            period, [path for path in files if period in in_order(years[path], settings.periods)]
        )
        for period in periods
        if period not in (UNDATED, OUTSIDE)
    }
    if not found:
        cause = "no gold file is dated within a period; put the year in its name, or in the metadata sheet"
        raise InputError(settings.gold, cause)
    return found


def model_folders(sets: Mapping[str, TrainingSet]) -> dict[str, str]:
    """The folder of each model to train, by its period."""
    return {each.period: str(MODELS / name) for name, each in sets.items()}


def _within(document: Document, period: str, settings: Settings) -> Document:
    """The texts of a gold file that are of this period."""
    wanted = np.array([period in (GENERAL, period_of(each.metadata.year, settings.periods)) for each in document.texts])
    return document if wanted.all() else document.take(np.flatnonzero(wanted[document.text_numbers()]))


def train(settings: Settings, folder: Path) -> None:
    """Writes the model, whose manifest says whether it beats the starting one beyond chance."""
    from presto.project.gold import annotated
    from presto.training import fit, splitting

    period, files = training_sets(settings)[folder.name]
    sheet, wanted = sheet_at(settings.metadata), settings.training
    documents = [*(described(read_gold(path), sheet) for path in files), *annotated(settings)]
    golds = [part for document in documents if len(part := _within(document, period, settings))]
    try:
        splitting.split(golds, wanted.seed)
    except PrestoError as error:
        if period == GENERAL:
            raise
        # One period with too little gold does not hold up the others.
        write_text(folder / MANIFEST, json.dumps({"untrained": str(error)}))
        return
    base = None if wanted.from_scratch or wanted.engine == "treetagger" else settings.model
    chosen = TrainSettings(base, wanted.engine, wanted.tune, wanted.seed, wanted.rules_only, rival=settings.model)
    about = fit.train_to(folder, golds, chosen)
    evidence = "; ".join(each["gain"]["evidence"] for each in (about, about.get("parser", {})) if each.get("gain"))
    print(f"presto: {folder} is {'used' if is_better(about) else 'not used'}: {evidence}")


def manifest(folder: str | Path) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def chosen_models(settings: Settings, trained: Mapping[str, str]) -> dict[str, str]:
    """By period, the model that tags its texts: a trained one only if it did better than the starting one."""
    better = {period: folder for period, folder in trained.items() if is_better(manifest(folder))}
    return {GENERAL: settings.model} | better
