"""From gold files to the tables of tokens that an evaluation sums up."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from presto.errors import InputError
from presto.formats.gold import read_gold
from presto.pipeline import load_with
from presto.report import trees as tree_report
from presto.settings import ScoreSettings
from presto.steps.reading import Report, described, sheet_at
from presto.training import evaluate
from presto.training.evaluate import trees
from presto.training.parsing.comparison import learning_curve


class Scored(NamedTuple):
    tags: evaluate.Runs  # empty if no file could be read
    trees: evaluate.Runs  # or if none has trees
    tables: dict[str, pd.DataFrame]  # the report's, on trees

    def warnings(self) -> list[str]:
        return [*evaluate.warnings(self.tags), *trees.warnings(self.trees)]


def score(paths: Sequence[Path], settings: ScoreSettings, report: Report) -> Scored:
    """Each gold is scored in its own tagset, where the model can give that."""
    golds, sheet = [], sheet_at(settings.metadata)
    for path in paths:
        try:
            golds.append(described(read_gold(path), sheet))
        except InputError as error:
            report(error)
    runs, parsed, curve = {}, {}, dict[str, pd.DataFrame]()
    for tagger in settings.taggers if golds else ():
        pipeline = load_with(tagger)
        pipelines = [pipeline.giving(gold.tagset) for gold in golds]
        runs[str(tagger.model)] = evaluate.run(pipelines, golds, settings.periods)
        if any(map(trees.has_trees, golds)):
            parsed[str(tagger.model)] = trees.run([pipeline] * len(golds), golds, settings.periods)
            if settings.curve and not curve:
                curve["tree_curve"] = learning_curve(pipeline, golds, 0, settings.periods)
    return Scored(runs, parsed, tree_report.tables(parsed) | curve)
