"""Scores trees as the CoNLL 2018 task does: punctuation counts, and subtypes of relations do not."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from presto import boundaries, relations
from presto.columns import Array
from presto.document import Document
from presto.fields import NO_LINK, ROOT
from presto.formats import plain
from presto.periods import Periods, period_of
from presto.pipeline import Pipeline
from presto.progress import track
from presto.training.evaluate import division, overlap, statistics
from presto.training.evaluate.summaries import Runs, by_period, by_sentence

MEASURES = ("uas", "las")
_UNMATCHED = -3


def has_trees(gold: Document) -> bool:
    return "head" in gold.fields and bool((gold.array("head") != NO_LINK).any())


def _stems(document: Document) -> Array:
    names = document.labels("relation")
    return np.array(list(map(relations.stem, names.values)), object)[names.codes]


def _matched(gold: Document, parsed: Document) -> Array:
    """For each word of the gold, the word of `parsed` that has its letters, if any has.

    If only one of the two takes a token for a contraction, its last word stands for it.
    """
    then, now = boundaries.places(gold.forms), boundaries.places(parsed.forms)
    tokens = now.searchsorted(then).clip(max=len(parsed))
    is_same = (now[tokens] == then)[:-1] & (now[tokens] == then)[1:] & (np.diff(tokens) == 1)
    own, theirs = gold.word_bounds(), parsed.word_bounds()
    sizes = np.diff(own)
    words = np.arange(own[-1]) + (theirs[tokens[1:]] - own[1:]).repeat(sizes)
    return np.where(is_same.repeat(sizes) & (words >= theirs[tokens[:-1]].repeat(sizes)), words, _UNMATCHED)


def compared(gold: Document, parsed: Document) -> dict[str, Array]:
    """For each word of the gold: the relation given, and `uas` and `las`, which are NaN where the gold has no head."""
    words, heads = _matched(gold, parsed), gold.array("head")
    wanted = np.where(heads == ROOT, ROOT, words[heads.clip(0)])
    is_attached = (words >= 0) & (parsed.array("head")[words.clip(0)] == wanted)
    given = np.where(words >= 0, _stems(parsed)[words.clip(0)], "")
    known = np.where(heads == NO_LINK, np.nan, 1)
    return {"relation": given, "uas": is_attached * known, "las": (is_attached & (given == _stems(gold))) * known}


def from_gold_words(pipeline: Pipeline, gold: Document) -> Document:
    return pipeline.parse(gold.untagged())


def _from_raw_text(pipeline: Pipeline, gold: Document) -> dict[str, Array]:
    """Presto finds the words and the sentences. `found` shares out its number of words, for an F1."""
    text = plain.from_text(division.running_text(gold, " "), pipeline.words)
    size = int(gold.word_bounds()[-1])
    if boundaries.size(text.forms) != boundaries.size(gold.forms):  # the gold has characters that no text can
        return dict.fromkeys(("raw_uas", "raw_las", "found"), np.full(size, np.nan))
    scores = compared(gold, parsed := pipeline.parse(text))
    tokens = boundaries.places(gold.forms).searchsorted(boundaries.places(parsed.forms)[:-1], "right") - 1
    found = np.bincount(gold.word_bounds()[tokens], np.diff(parsed.word_bounds()), size)
    return {"raw_uas": scores["uas"], "raw_las": scores["las"], "found": found}


def run(
    pipes: Sequence[Pipeline], golds: Sequence[Document], periods: Periods = "centuries", raw: bool = True
) -> pd.DataFrame:
    """A row for each word of the golds that have trees, each parsed by its pipeline from presto's own tags."""
    frames, sentences = [], 0
    for pipe, gold in track([pair for pair in zip(pipes, golds, strict=True) if has_trees(pair[1])], "Parsing"):
        tokens, parsed = np.arange(len(gold)).repeat(np.diff(gold.word_bounds())), from_gold_words(pipe, gold)
        names = np.array([period_of(text.metadata.year, periods) for text in gold.texts], object)
        values = {
            "century": names[gold.text_numbers()[tokens]],
            "sentence": sentences + gold.sentence_numbers()[tokens],
            "seen": overlap.seen_sentences(gold, pipe.parser.network.seen)[gold.sentence_numbers()[tokens]],
            "gold_relation": _stems(gold),
            **compared(gold, parsed),
            **(_from_raw_text(pipe, gold) if raw else {}),
        }
        frames.append(pd.DataFrame(values).dropna(subset="uas"))
        sentences += len(gold.sentences) - 1
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def _measured(name: str, words: pd.DataFrame, right: Array, counted: Array | None = None) -> dict[str, float]:
    """`counted` is for an F1: twice the right words, over those of the gold and those found."""
    sentences = words["sentence"].to_numpy()
    sums, totals = by_sentence(sentences, right)
    if counted is not None:
        sums, totals = 2 * sums, totals + by_sentence(sentences, counted + 0 * right)[0]
    low, high = statistics.interval(sums, totals)
    return {name: 100 * sums.sum() / totals.sum() if len(totals) else np.nan, f"{name}_low": low, f"{name}_high": high}


def scores(runs: Runs) -> pd.DataFrame:
    """Percentages by model and century, with their 95% intervals. Those from raw text are F1 scores."""
    rows = []
    for model, all_words in runs.items():
        for century, chosen in by_period(all_words):
            row: dict[str, object] = {"model": model, "century": century, "words": len(words := all_words[chosen])}
            for name in MEASURES:
                row |= _measured(name, words, words[name].to_numpy())
            for name in (f"raw_{name}" for name in MEASURES if "found" in words):
                row |= _measured(name, words, words[name].to_numpy(), words["found"].to_numpy())
            rows.append(row)
    return pd.DataFrame(rows)


def by_relation(runs: Runs) -> pd.DataFrame:
    """UAS and LAS over the words that have each relation in the gold; `precision` over those that were given it."""
    rows = []
    for model, all_words in runs.items():
        precision = 100 * all_words.groupby("relation")["las"].mean()
        for name, words in sorted(all_words.groupby("gold_relation"), key=lambda group: -len(group[1])):
            row: dict[str, object] = {"model": model, "relation": name, "words": len(words)}
            for measure in (*MEASURES, *(["raw_las"] if "found" in words else [])):
                row |= _measured(measure, words, words[measure].to_numpy())
            rows.append(row | {"precision": precision.get(name, np.nan)})
    return pd.DataFrame(rows)


def summary(words: pd.DataFrame) -> dict[str, float]:
    return {**{name: round(100 * float(words[name].mean()), 2) for name in MEASURES}, "words": len(words)}


def warnings(runs: Runs) -> list[str]:
    found = []
    for model, words in runs.items():
        if share := words["seen"].mean():
            found.append(f"the parser of {model} was trained on {share:.1%} of the words, which inflates its scores")
        if words["gold_relation"].isin(words["relation"].unique()).mean() < 0.5:
            found.append(f"{model} and the gold seem to have different relations, so only UAS can be compared")
    return found
