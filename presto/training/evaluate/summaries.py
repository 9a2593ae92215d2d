"""Sums up the tables of tokens that `scoring` makes: by century, by kind of word, and one model against another."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from presto.columns import Array
from presto.training.evaluate import statistics

MEASURES = ("pos", "lemma", "both", "morph")
ALL = "all"

Runs = Mapping[str, pd.DataFrame]  # for each model's name, its table of the same tokens


def by_period(tokens: pd.DataFrame) -> Iterator[tuple[str, Array]]:
    for name in sorted(tokens["century"].unique()):
        yield name, (tokens["century"] == name).to_numpy()
    yield ALL, np.ones(len(tokens), bool)


def by_sentence(sentences: Array, right: Array) -> tuple[Array, Array]:
    """The sum of `right` and the number of scored tokens, in each sentence that has any."""
    scored = ~np.isnan(right)
    total = np.bincount(sentences[scored])
    return np.bincount(sentences[scored], right[scored]).astype(int)[total > 0], total[total > 0]


def scores(runs: Runs) -> pd.DataFrame:
    """Percentages by model and century, then `pos_low`, `pos_high` and so on: their 95% intervals.

    Tables that `run` made also give `division`.
    """
    rows = []
    for model, tokens in runs.items():
        for name, chosen in by_period(tokens):
            row, bounds = {"model": model, "century": name, "tokens": int(chosen.sum())}, {}
            for measure in MEASURES:
                right = tokens[f"{measure}_right"][chosen]
                row[measure] = 100 * right.mean()
                counts = by_sentence(tokens["sentence"].to_numpy()[chosen], right.to_numpy())
                bounds[f"{measure}_low"], bounds[f"{measure}_high"] = statistics.interval(*counts)
            divided = {"division": 100 * tokens["division_right"][chosen].mean()} if "division_right" in tokens else {}
            rows.append(row | bounds | divided)
    return pd.DataFrame(rows)


def word_classes(runs: Runs) -> pd.DataFrame:
    """Percentages for known, unknown and ambiguous words, for the tables that `run` made."""
    rows = []
    for model, tokens in runs.items():
        if "known" not in tokens:
            continue
        classes = {name: tokens[name] for name in ("known", "unknown", "ambiguous")}
        for name, chosen in by_period(tokens):
            for words, among in classes.items():
                both = chosen & among.to_numpy()
                row = {"model": model, "century": name, "words": words, "tokens": int(both.sum())}
                row["share"] = 100 * both.sum() / max((chosen & (tokens["known"] | tokens["unknown"])).sum(), 1)
                rows.append(row | {m: 100 * tokens[f"{m}_right"][both].mean() for m in MEASURES})
    return pd.DataFrame(rows, columns=["model", "century", "words", "tokens", "share", *MEASURES])


def paired(runs: Runs, baseline: str | None = None) -> pd.DataFrame:
    """Each model against the baseline, or the first: the difference in points, its interval, and `p`."""
    others = dict(runs)
    first = others.pop(baseline := baseline or next(iter(runs)))
    rows = []
    for model, tokens in others.items():
        for name, chosen in by_period(first):
            for measure in MEASURES:
                gained = (tokens[f"{measure}_right"] - first[f"{measure}_right"]).to_numpy()[chosen]
                gains, total = by_sentence(first["sentence"].to_numpy()[chosen], gained)
                if len(total):
                    sureness = *statistics.interval(gains, total), statistics.paired_p(gains)
                    rows.append((model, baseline, name, measure, 100 * gains.sum() / total.sum(), *sureness))
    return pd.DataFrame(rows, columns=["model", "against", "century", "measure", "difference", "low", "high", "p"])


def warnings(runs: Runs) -> list[str]:
    """What a reader must know before trusting the scores."""
    found = []
    for model, tokens in runs.items():
        if tokens["gold_pos"].isin([*tokens["pos"].unique(), ""]).mean() < 0.5:
            found.append(f"{model} and the gold seem to have different tagsets, so only lemmas can be compared")
        if "seen" in tokens and tokens["seen"].any():
            seen = tokens[tokens["seen"]]
            count, total = seen["sentence"].nunique(), tokens["sentence"].nunique()
            found.append(
                f"{count:,} of the {total:,} evaluation sentences "
                f"({len(seen) / len(tokens):.1%} of the tokens) occur in the training data of {model}, "
                f"which inflates its scores; the first is at {seen['file'].iloc[0]}:{seen['line'].iloc[0]}"
            )
    first = next(iter(runs.values()))
    for measure, name in [("pos", "tag"), ("lemma", "lemma")]:
        if missing := first[f"{measure}_right"].isna().sum():
            found.append(f"{missing:,} gold token(s) have no {name}, and are left out of that score")
    return found
