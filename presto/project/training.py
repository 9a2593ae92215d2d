"""Which models a project trains on its gold, and which of them it then uses."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.files import write_text
from presto.formats import gold, sheet
from presto.project.digests import digest
from presto.project.periods import OUTSIDE, UNDATED, in_order, period_of
from presto.project.rounds import sampled_years
from presto.project.settings import Settings
from presto.project.shards import GENERAL

_MANIFEST = "manifest.json"


class Lesson(NamedTuple):
    period: str
    files: list[Path]


def gold_files(settings: Settings) -> list[Path]:
    return gold.gold_in(settings.gold) if settings.gold.exists() else []


def read_gold(path: Path, rows: sheet.Sheet | None) -> Document:
    """The metadata sheet dates gold files as it does texts."""
    document = gold.read_gold(path)
    if rows:
        sheet.apply(rows, document)
    return document


def metadata_sheet(settings: Settings) -> sheet.Sheet | None:
    return sheet.read_sheet(settings.metadata) if settings.metadata else None


def _folder_name(period: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", period)[:40]
    return f"period-{plain}" if re.fullmatch(r"[0-9-]+", period) else f"period-{plain}-{digest(period)[:4]}"


def lessons(settings: Settings) -> dict[str, Lesson]:
    if settings.training.adapt == "none":
        return {}
    if not (files := gold_files(settings)) and not settings.annotations.is_dir():
        raise InputError(settings.gold, "holds no gold file to train on; add some, or set training.adapt to none")
    if settings.training.adapt == "corpus":
        return {"corpus": Lesson(GENERAL, files)}
    rows = metadata_sheet(settings)
    years = {path: [text.metadata.year for text in read_gold(path, rows).texts] for path in files}
    dated = [year for own in years.values() for year in own] + sampled_years(settings)
    periods = in_order(dated, settings.periods)
    found = {
        _folder_name(period): Lesson(
            period, [path for path in files if period in in_order(years[path], settings.periods)]
        )
        for period in periods
        if period not in (UNDATED, OUTSIDE)
    }
    if not found:
        cause = "no gold file is dated within a period; put the year in its name, or in the metadata sheet"
        raise InputError(settings.gold, cause)
    return found


def _within(document: Document, period: str, settings: Settings) -> list[Document]:
    """The parts of a gold file that are of this period."""
    periods = [period_of(text.metadata.year, settings.periods) for text in document.texts]
    if period == GENERAL or set(periods) == {period}:
        return [document]
    rows, bounds = list(document), document.sentences.tolist()
    parts = []
    for own, text, (start, end) in zip(periods, document.texts, document.text_bounds(), strict=True):
        if own == period:
            cuts = [start, *(cut for cut in bounds if start < cut < end), end]
            sentences = map(rows.__getitem__, map(slice, cuts, cuts[1:]))
            parts.append(Document.from_analyses(sentences, document.tagset, document.path))
            parts[-1].texts[0].metadata = text.metadata
    return parts


def train(settings: Settings, folder: Path) -> None:
    """Writes the model, and notes in its manifest whether it beats the starting one beyond chance."""
    from presto.project.annotation import annotated_gold
    from presto.training import fit, splitting

    period, files = lessons(settings)[folder.name]
    rows, wanted = metadata_sheet(settings), settings.training
    documents = [*(read_gold(path, rows) for path in files), *annotated_gold(settings)]
    golds = [part for document in documents for part in _within(document, period, settings)]
    try:
        splitting.split(golds, wanted.seed)
    except PrestoError as error:
        if period == GENERAL:
            raise
        # One period with too little gold does not hold up the others.
        write_text(folder / _MANIFEST, json.dumps({"used": False, "untrained": str(error)}))
        return
    base = None if wanted.from_scratch or wanted.engine == "treetagger" else settings.model
    options = fit.TrainOptions(base, wanted.engine, wanted.tune, wanted.seed, wanted.rules_only)
    gain = fit.train_to(folder, golds, options, rival=settings.model)["gain"]
    print(f"presto: {folder} is {'used' if gain['better'] else 'not used'}: {gain['evidence']}")
    stored = manifest(folder) | {"used": gain["better"]}
    write_text(folder / _MANIFEST, json.dumps(stored, ensure_ascii=False, indent=1) + "\n")


def manifest(folder: str | Path) -> dict[str, Any]:
    path = Path(folder) / _MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def chosen_models(settings: Settings, trained: Mapping[str, str]) -> dict[str, str]:
    """By period, the model that tags its texts: a trained one only if it did better than the starting one."""
    better = {period: folder for period, folder in trained.items() if manifest(folder).get("used")}
    return {GENERAL: settings.model} | better
