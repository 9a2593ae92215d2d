"""Experiments on a gold's trees: the parser as it is, with rules and adapted; Brill's baselines; a learning curve."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from presto.columns import Array
from presto.document import Document
from presto.errors import PrestoError
from presto.periods import Periods
from presto.pipeline import Pipeline
from presto.training.evaluate import statistics, trees
from presto.training.parsing import bracketing, fit
from presto.training.parsing.rules import Attachments
from presto.training.splitting import growing, split

STARTING, CORRECTED, ADAPTED = "starting parser", "starting parser with rules", "adapted parser"
_SHORT = (15, 20)  # words: Brill gives his figures for sentences up to these lengths
_SAMPLES = (250, 500, 1000)  # sentences that brackets are learnt from


def parts_of(golds: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """What `presto train` learns from, and what it holds out. Nothing is tuned here, so all of that is scored."""
    training, development, test = (list(filter(trees.has_trees, part)) for part in split(golds, seed))
    if not training or not development + test:
        raise PrestoError("the gold has too few trees to learn from some and score on others")
    return training, development + test


def _run(pipeline: Pipeline, golds: Sequence[Document], periods: Periods = "centuries") -> pd.DataFrame:
    return trees.run([pipeline] * len(golds), golds, periods)


def learning_curve(
    pipeline: Pipeline, golds: Sequence[Document], seed: int, periods: Periods = "centuries"
) -> pd.DataFrame:
    """The pipeline's parser, adapted to larger and larger samples."""
    training, test = parts_of(golds, seed)
    runs = {0: _run(pipeline, test, periods)}
    for sample in growing(training, seed):
        runs[sum(map(len, sample))] = _run(
            fit.with_parser(pipeline, fit.adapted(pipeline, sample, seed)), test, periods
        )
    scores = pd.concat(trees.scores({"": run}).assign(training=size) for size, run in runs.items())
    return scores[["training", *scores.columns[1:-1]]].reset_index(drop=True)


def _measured(right: Array, total: Array) -> dict[str, float]:
    low, high = statistics.interval(right[total > 0], total[total > 0])
    return {"accuracy": 100 * right.sum() / total.sum() if total.any() else np.nan, "low": low, "high": high}


def _attachment(
    training: Document, test: Document, parsed: Mapping[str, Document], tagger: Pipeline
) -> Iterator[dict[str, object]]:
    choices, rules = (
        Attachments.of(test, parsed[STARTING]),
        Attachments.of(training, tagger.tag(training.untagged(), True)).rules(),
    )
    methods = {"always the noun": choices.by_rules([]), f"{len(rules)} rules alone": choices.by_rules(rules)}
    for method, right in (methods | {name: choices.by_parser(each) for name, each in parsed.items()}).items():
        yield {"method": method, "phrases": len(right), **_measured(right.astype(int), np.ones(len(right), int))}


def _brackets(
    training: Document, test: Document, parsed: Mapping[str, Document], tagger: Pipeline
) -> Iterator[dict[str, object]]:
    text, right = bracketing.TaggedWords(parsed[STARTING]), bracketing.of_tree(test)
    methods = {"branching to the right": text.by_rules([])}
    # Brill learns from short sentences too.
    order = np.flatnonzero(np.diff(training.word_bounds()[training.sentences]) <= 2 * _SHORT[-1])
    for size in sorted({min(size, len(order)) for size in _SAMPLES} - {0}):
        sample = training.take_sentences(
            np.isin(np.arange(len(training.sentences) - 1), np.random.default_rng(0).permutation(order)[:size])
        )
        rules = bracketing.TaggedWords(tagger.tag(sample.untagged(), True)).learn(bracketing.of_tree(sample))
        methods[f"{len(rules)} rules from {size:,} sentences"] = text.by_rules(rules)
    methods |= {name: text.by_phrases(bracketing.of_tree(each)) for name, each in parsed.items()}
    lengths = np.diff(text.sentences)
    for method, found in methods.items():
        counts = bracketing.uncrossing(found, right, text.sentences)
        for longest in (*_SHORT, None):
            chosen = (lengths > 1) & (lengths <= (longest or lengths.max()))
            row = {"method": method, "length": f"2 to {longest}" if longest else "all", "sentences": int(chosen.sum())}
            yield row | _measured(*(each[chosen] for each in counts))


def compare(
    pipeline: Pipeline, golds: Sequence[Document], seed: int, curve: bool
) -> tuple[dict[str, pd.DataFrame], dict[str, pd.DataFrame]]:
    """The runs of the three parsers, and the other tables of the report."""
    training, test = parts_of(golds, seed)
    parsers = {CORRECTED: fit.with_rules(pipeline, training), ADAPTED: fit.adapted(pipeline, training, seed)}
    pipelines = {STARTING: pipeline} | {name: fit.with_parser(pipeline, each) for name, each in parsers.items()}
    learnt, scored = fit.treebank(training), fit.treebank(test)
    parsed = {name: trees.from_gold_words(each, scored) for name, each in pipelines.items()}
    tables = {
        "attachment": pd.DataFrame(_attachment(learnt, scored, parsed, pipeline)),
        "brackets": pd.DataFrame(_brackets(learnt, scored, parsed, pipeline)),
    }
    tables |= {"tree_curve": learning_curve(pipeline, golds, seed)} if curve else {}
    return {name: _run(each, test) for name, each in pipelines.items()}, tables
