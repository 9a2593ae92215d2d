"""From gold files to the tables of tokens that an evaluation sums up."""

from collections.abc import Sequence
from pathlib import Path

from presto.errors import InputError
from presto.formats.gold import read_gold
from presto.pipeline import load_with
from presto.settings import ScoreSettings
from presto.steps.reading import Report, described, sheet_at
from presto.training import evaluate


def score(paths: Sequence[Path], settings: ScoreSettings, report: Report) -> evaluate.Runs:
    """Each gold is scored in its own tagset, where the model can give that. Empty if no file could be read."""
    golds, sheet = [], sheet_at(settings.metadata)
    for path in paths:
        try:
            golds.append(described(read_gold(path), sheet))
        except InputError as error:
            report(error)
    runs = {}
    for tagger in settings.taggers if golds else ():
        pipeline = load_with(tagger)
        pipelines = [pipeline.giving(gold.tagset) for gold in golds]
        runs[str(tagger.model)] = evaluate.run(pipelines, golds, settings.periods)
    return runs
