"""The Presto project's experiments on any gold: five taggers on the same tokens, and a learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from presto.document import Document
from presto.errors import PrestoError
from presto.pipeline import load
from presto.settings import TrainSettings
from presto.tagging.model import Model
from presto.tagging.treetagger import program
from presto.training import baselines, engines, evaluate, fit, labels
from presto.training.evaluate import trees
from presto.training.parsing import comparison as parsing
from presto.training.splitting import Split, growing, split

PROJECTION, MODERNISED, TREETAGGER = "lexical projection", "modernised spelling", "TreeTagger"
PERIOD, CORRECTED = "period model", "period model with rules"


@dataclass
class Comparison:
    runs: dict[str, pd.DataFrame] = field(default_factory=dict)  # see `evaluate`
    trials: dict[str, pd.DataFrame] = field(default_factory=dict)  # for each tagger that was tuned
    curve: pd.DataFrame | None = None  # words, century, tokens, pos, lemma
    notes: list[str] = field(default_factory=list)  # what was left out, and why
    parsers: dict[str, pd.DataFrame] = field(default_factory=dict)  # runs, if the gold has trees
    of_trees: dict[str, pd.DataFrame] = field(default_factory=dict)  # further tables, likewise


def _scored(model: Model, parts: Split) -> pd.DataFrame:
    return evaluate.run(evaluate.pipeline_for(model, labels.gold_tagset(parts.test)), parts.test)


def learning_curve(parts: Split, base: Model | None, seed: int, work: Path, untrained: pd.DataFrame) -> pd.DataFrame:
    """Scores with the default settings on larger and larger samples. `untrained` is the run with no word."""
    runs = {0: untrained}
    for training in growing(parts.training, seed):
        model, _ = fit.tuned(parts._replace(training=training), base, TrainSettings(seed=seed), work)
        runs[sum(map(len, training))] = _scored(model, parts)
    scores = pd.concat(evaluate.scores({"": run}).assign(words=words) for words, run in runs.items())
    return scores[["words", "century", "tokens", "pos", "lemma"]].reset_index(drop=True)


def compare(
    golds: Sequence[Document],
    options: TrainSettings,
    work: Path,
    modern: str | None = None,
    curve: bool = True,
    treetagger_trials: int | None = None,
) -> Comparison:
    """Every tagger is scored on the test split of `presto train`. `work` lets a stopped run go on."""
    labels.gold_tagset(golds)
    parts, found = split(golds, options.seed), Comparison()
    base, today = (load(name).model if name else None for name in (options.base, modern))
    model, tuning = fit.tuned(parts, base, options, work)
    tunings = {PERIOD: tuning}

    found.runs[PROJECTION] = evaluate.score(parts.test, baselines.projected(parts.test, model, options.seed))
    if today:
        tagged = baselines.modernised(parts.test, today, model, parts.training)
        found.runs[MODERNISED] = evaluate.score(parts.test, tagged)
    else:
        found.notes.append("Modernised spelling is left out: it needs a model of modern French (--modern)")
    try:
        program("train-tree-tagger")
    except PrestoError as error:
        found.notes.append(f"TreeTagger is left out: {error}")
    else:
        trials = options.tune if treetagger_trials is None else treetagger_trials
        external, tunings[TREETAGGER] = engines.with_treetagger(parts, work, trials, options.seed)
        found.runs[TREETAGGER] = _scored(external, parts)
    found.runs[PERIOD] = _scored(model, parts)
    # A tagger makes too few mistakes on its own training text for rules to be learnt there.
    rules = engines.with_rules(parts.development, model).tag_rules
    found.runs[CORRECTED] = _scored(replace(model, tag_rules=rules), parts)

    found.trials = {name: each.trials for name, each in tunings.items() if each}
    if curve:
        found.curve = learning_curve(parts, base, options.seed, work, found.runs[PROJECTION])
    if any(map(trees.has_trees, parts.training)) and any(map(trees.has_trees, [*parts.development, *parts.test])):
        found.parsers, found.of_trees = parsing.compare(load(options.base or "default"), golds, options.seed, curve)
        found.notes += trees.warnings({parsing.STARTING: found.parsers[parsing.STARTING]})
    return found
