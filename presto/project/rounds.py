"""Where a project's rounds of annotation are. The Snakefile reads this, so it imports nothing heavy."""

import re
from importlib.util import find_spec
from pathlib import Path

from presto.gold.reviews import Reviews
from presto.project import state
from presto.project.digests import digest
from presto.project.layout import RESULTS
from presto.project.settings import Settings

GOLD = RESULTS / "gold"
NEXT = GOLD / "next"
ROUNDS = GOLD / "rounds"
CORRECTIONS = GOLD / "corrections"  # the merged sheets, by text
MOVES = CORRECTIONS / "moves.json"  # the journals of texts that have changed names
UNPLACED = CORRECTIONS / "unplaced.tsv"
MODERN = GOLD / "modern-model"


def rounds(settings: Settings) -> dict[str, Path]:
    """The folders of sheets, oldest first, by the name of their results: one that a rule can hold."""
    if not settings.annotations.is_dir():
        return {}
    from presto.gold.work import rounds_in

    named = {}
    for folder in rounds_in(settings.annotations):
        plain = re.sub(r"[^A-Za-z0-9_-]+", "_", folder.name)[:40]
        named[plain if plain == folder.name else f"{plain}-{digest(folder.name)[:4]}"] = folder
    return named


def sampled_years(settings: Settings) -> list[int | None]:
    """The years that the sheets give, known before any of them is merged."""
    from presto.formats.tables import read_table
    from presto.gold.work import find_work

    sheets = find_work(list(rounds(settings).values())).sheets
    cells = {cell for path in sheets for cell in read_table(path, ["form"], ["year"]).columns.get("year", ())}
    return [int(cell) for cell in cells if cell.isdecimal()]


def retrains(settings: Settings) -> bool:
    return settings.rounds.retrain and find_spec("torch") is not None


def known_reviews(settings: Settings) -> list[Reviews]:
    """As the last run has tied them to the texts. The review page has the last word, so it comes second."""
    found = Reviews(CORRECTIONS), Reviews(settings.annotations, state.read(MOVES))
    return [each for each in found if each.folder("").is_dir()]
