"""Scores against gold, by exact match on every token."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from presto import tagset
from presto.columns import Array, Column
from presto.document import Document
from presto.errors import PrestoError
from presto.periods import Periods, period_of
from presto.pipeline import Pipeline
from presto.progress import track
from presto.tagging.model import Model
from presto.tokenizer import is_word
from presto.training.evaluate import division, overlap


def pipeline_for(model: Model, tags: str) -> Pipeline:
    """Gives this tagset if it follows from the model's, and the model's own otherwise."""
    return Pipeline(model).giving(tags)


def run(
    pipes: Pipeline | Sequence[Pipeline], golds: Sequence[Document], periods: Periods = "centuries"
) -> pd.DataFrame:
    """Tags each gold with its pipeline (or all with one) and scores it, adding what the model knew.

    The added columns are `known`, `unknown`, `ambiguous` (known, with several tags) and `seen` (in a training
    sentence). Punctuation is neither known nor unknown. `division_right` is from reading the gold as raw text.
    """
    pairs = list(zip(pipes if isinstance(pipes, Sequence) else [pipes] * len(golds), golds, strict=True))
    words = {}
    for pipe in dict.fromkeys(pipe for pipe, _ in pairs):
        own = [gold for each, gold in pairs if each is pipe]
        pipe.prepare(own)
        words[pipe] = _tag_counts(pipe, list(dict.fromkeys(form for gold in own for form in gold.forms.values)))
    tokens = score(golds, [pipe.tag(gold.untagged()) for pipe, gold in track(pairs, "Tagging")], periods)
    counts = np.concatenate(
        [np.array([words[pipe][form] for form in gold.forms.values])[gold.forms.codes] for pipe, gold in pairs]
    )
    seen = [overlap.seen_sentences(gold, pipe.model.seen).repeat(np.diff(gold.sentences)) for pipe, gold in pairs]
    tokens["division_right"] = np.concatenate([division.found_again(gold, pipe.words) for pipe, gold in pairs])
    tokens["tagset"] = np.repeat([gold.tagset for gold in golds], list(map(len, golds)))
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


def score(golds: Sequence[Document], tagged: Sequence[Document], periods: Periods = "centuries") -> pd.DataFrame:
    """A row for each token: its place, the gold's and the model's analysis, and `pos_right` and the like.

    Those are 1 or 0, or NaN where the gold says nothing: an empty cell, or a file without morphology.
    """
    columns: dict[str, list[Array]] = {}
    sentences = 0
    for gold, doc in zip(golds, tagged, strict=True):
        forms, size = _strings(gold.forms), len(gold)
        if len(doc) != size or (forms != _strings(doc.forms)).any():
            raise PrestoError(f"{gold.path}: the tagged text does not have the gold's tokens")
        names = np.array([period_of(text.metadata.year, periods) for text in gold.texts], object)
        values = {
            "file": np.array([gold.path], object).repeat(size),
            "line": np.arange(1, size + 1) if gold.rows is None else gold.rows,
            "century": names[gold.text_numbers()],
            "sentence": sentences + gold.sentence_numbers(),
            "form": forms,
            "confidence": np.full(size, np.nan) if doc.confidence is None else doc.confidence.astype(float),
        }
        for name in ("pos", "lemma", "morph"):
            spell = {"morph": _morph, "lemma": _straight}.get(name, str)
            expected, found = _strings(gold.column(name), spell), _strings(doc.column(name), spell)
            given = expected != ""
            if name == "morph":
                given = given.any() & (values["gold_pos"] != "") & (expected != tagset.UNKNOWN)
            values |= {f"gold_{name}": expected, name: found}
            values[f"{name}_right"] = np.where(given, expected == found, np.nan)
        values["both_right"] = values["pos_right"] * values["lemma_right"]
        for name, array in values.items():
            columns.setdefault(name, []).append(array)
        sentences += len(gold.sentences) - 1
    if not sentences:
        raise PrestoError("there is no gold token to score")
    tokens = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})
    if (tokens["morph"] == "").all():  # a model without morphology would score on the uninflected words
        tokens["morph_right"] = np.nan
    return tokens
