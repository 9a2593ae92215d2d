"""Scoring against gold. `run` or `score` makes a table of tokens, and the others sum it up."""

from presto.training.evaluate.scoring import pipeline_for, run, score
from presto.training.evaluate.summaries import ALL, MEASURES, Runs, paired, scores, warnings, word_classes

__all__ = ["ALL", "MEASURES", "Runs", "paired", "pipeline_for", "run", "score", "scores", "warnings", "word_classes"]
