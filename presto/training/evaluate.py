"""Scoring against gold: exact match on every token. `score` makes a table of tokens; the rest sum it up.

A `Runs` maps each model's name to its table of the same tokens.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from presto import tagset
from presto.document import Analyses, Array, Column, Document, Metadata
from presto.errors import PrestoError
from presto.pipeline import Pipeline
from presto.progress import track
from presto.tagging.model import Model
from presto.tokenizer import is_word
from presto.training import overlap, statistics

MEASURES = ("pos", "lemma", "both", "morph")
ALL = "all"

Runs = Mapping[str, pd.DataFrame]
Period = Callable[[Metadata], str]


def century(metadata: Metadata) -> str:
    return str(metadata.century or "undated")


def untagged(gold: Document) -> Document:
    """The gold's tokens, with nothing of its annotation."""
    blank = {"analysis": None, "universal": None, "confidence": None, "tagset": ""}
    return replace(gold, flags=gold.flags.copy(), analyses=Analyses(), given={}, **blank)  # type: ignore[arg-type]


def pipeline_for(model: Model, tags: str) -> Pipeline:
    """Gives this tagset if it follows from the model's, and the model's own otherwise."""
    return Pipeline(model, tags if model.tagset == "cattex" and tags in tagset.TAGS else model.tagset)


def run(pipes: Pipeline | Sequence[Pipeline], golds: Sequence[Document], period: Period = century) -> pd.DataFrame:
    """Tags each gold with its pipeline (or all with one) and scores it, adding what the model knew.

    The added columns are `known`, `unknown`, `ambiguous` (known, with several tags) and `seen` (in a training
    sentence). Punctuation is neither known nor unknown.
    """
    pairs = list(zip(pipes if isinstance(pipes, Sequence) else [pipes] * len(golds), golds, strict=True))
    words = {}
    for pipe in dict.fromkeys(pipe for pipe, _ in pairs):
        own = [gold for each, gold in pairs if each is pipe]
        pipe.prepare(own)
        words[pipe] = _tag_counts(pipe, list(dict.fromkeys(form for gold in own for form in gold.forms.values)))
    tokens = score(golds, [pipe.tag(untagged(gold)) for pipe, gold in track(pairs, "Tagging")], period)
    counts = np.concatenate(
        [np.array([words[pipe][form] for form in gold.forms.values])[gold.forms.codes] for pipe, gold in pairs]
    )
    seen = [overlap.seen_sentences(gold, pipe.model.seen).repeat(np.diff(gold.sentences)) for pipe, gold in pairs]
    return tokens.assign(known=counts > 0, unknown=counts == 0, ambiguous=counts > 1, seen=np.concatenate(seen))


def _tag_counts(pipe: Pipeline, forms: list[str]) -> dict[str, int]:
    """How many tags each form can take: 0 for an unknown word, and -1 for what is no word."""
    counts = dict.fromkeys(forms, -1)
    words = list(filter(is_word, forms))
    for word, known, readings in zip(words, pipe.knows(words), pipe.candidates(words), strict=True):
        # With enough spelling rules, nearly every word could also be another.
        least = min((each.cost for each in readings), default=0)
        tags = {tagset.convert(each.pos, each.lemma, pipe.tagset) for each in readings if each.cost == least}
        counts[word] = max(len(tags), 1) if known else 0
    return counts


def _strings(column: Column, spell: Callable[[str], str] = str) -> Array:
    return np.fromiter(map(spell, column.values), object)[column.codes]


def _straight(lemma: str) -> str:
    """A spreadsheet curls the apostrophe of aujourd'hui as it is typed."""
    return lemma.replace("’", "'")


def _morph(morph: str) -> str:
    return tagset.canonical_morph(morph) if "=" in morph else morph


def score(golds: Sequence[Document], tagged: Sequence[Document], period: Period = century) -> pd.DataFrame:
    """A row for each token: its place, the gold's and the model's analysis, and `pos_right` and the like.

    Those are 1 or 0, or NaN where the gold says nothing: an empty cell, or a file without morphology.
    """
    columns: dict[str, list[Array]] = {}
    sentences = 0
    for gold, doc in zip(golds, tagged, strict=True):
        forms, size = _strings(gold.forms), len(gold)
        if len(doc) != size or (forms != _strings(doc.forms)).any():
            raise PrestoError(f"{gold.path}: the tagged text does not have the gold's tokens")
        lengths = np.diff(gold.sentences)
        periods = np.array([period(text.metadata) for text in gold.texts], object)
        values = {
            "file": np.array([gold.path], object).repeat(size),
            "line": np.arange(1, size + 1) if gold.rows is None else gold.rows,
            "century": periods.repeat([end - start for start, end in gold.text_bounds()]),
            "sentence": np.arange(sentences, sentences + len(lengths)).repeat(lengths),
            "form": forms,
            "confidence": np.full(size, np.nan) if doc.confidence is None else doc.confidence.astype(float),
        }
        for name in ("pos", "lemma", "morph"):
            spell = {"morph": _morph, "lemma": _straight}.get(name, str)
            expected, found = _strings(gold.column(name), spell), _strings(doc.column(name), spell)
            given = expected != ""
            if name == "morph":
                given = given.any() & (values["gold_pos"] != "")
            values |= {f"gold_{name}": expected, name: found}
            values[f"{name}_right"] = np.where(given, expected == found, np.nan)
        values["both_right"] = values["pos_right"] * values["lemma_right"]
        for name, array in values.items():
            columns.setdefault(name, []).append(array)
        sentences += len(lengths)
    if not sentences:
        raise PrestoError("there is no gold token to score")
    tokens = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})
    if (tokens["morph"] == "").all():  # a model without morphology would score on the uninflected words
        tokens["morph_right"] = np.nan
    return tokens


def _periods(tokens: pd.DataFrame) -> Iterator[tuple[str, Array]]:
    for name in sorted(tokens["century"].unique()):
        yield name, (tokens["century"] == name).to_numpy()
    yield ALL, np.ones(len(tokens), bool)


def _by_sentence(sentences: Array, right: Array) -> tuple[Array, Array]:
    """The sum of `right` and the number of scored tokens, in each sentence that has any."""
    scored = ~np.isnan(right)
    total = np.bincount(sentences[scored])
    return np.bincount(sentences[scored], right[scored]).astype(int)[total > 0], total[total > 0]


def scores(runs: Runs) -> pd.DataFrame:
    """Percentages by model and century, then `pos_low`, `pos_high` and so on: their 95% intervals."""
    rows = []
    for model, tokens in runs.items():
        for name, chosen in _periods(tokens):
            row, bounds = {"model": model, "century": name, "tokens": int(chosen.sum())}, {}
            for measure in MEASURES:
                right = tokens[f"{measure}_right"][chosen]
                row[measure] = 100 * right.mean()
                counts = _by_sentence(tokens["sentence"].to_numpy()[chosen], right.to_numpy())
                bounds[f"{measure}_low"], bounds[f"{measure}_high"] = statistics.interval(*counts)
            rows.append(row | bounds)
    return pd.DataFrame(rows)


def word_classes(runs: Runs) -> pd.DataFrame:
    """Percentages for known, unknown and ambiguous words, for the tables that `run` made."""
    rows = []
    for model, tokens in runs.items():
        if "known" not in tokens:
            continue
        classes = {name: tokens[name] for name in ("known", "unknown", "ambiguous")}
        for name, chosen in _periods(tokens):
            for words, among in classes.items():
                both = chosen & among.to_numpy()
                row = {"model": model, "century": name, "words": words, "tokens": int(both.sum())}
                row["share"] = 100 * both.sum() / chosen.sum()
                rows.append(row | {m: 100 * tokens[f"{m}_right"][both].mean() for m in MEASURES})
    return pd.DataFrame(rows, columns=["model", "century", "words", "tokens", "share", *MEASURES])


def paired(runs: Runs, baseline: str | None = None) -> pd.DataFrame:
    """Each model against the baseline, or the first: the difference in points, its interval, and `p`."""
    others = dict(runs)
    first = others.pop(baseline := baseline or next(iter(runs)))
    rows = []
    for model, tokens in others.items():
        for name, chosen in _periods(first):
            for measure in MEASURES:
                gained = (tokens[f"{measure}_right"] - first[f"{measure}_right"]).to_numpy()[chosen]
                gains, total = _by_sentence(first["sentence"].to_numpy()[chosen], gained)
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
