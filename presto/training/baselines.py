"""Two ways to tag old text without a model of its period, against which such a model is measured."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from presto import tagset
from presto.analyses import Analyses
from presto.columns import Column
from presto.document import Document
from presto.fields import Analysis
from presto.pipeline import Pipeline
from presto.tagging.guesser import OPEN_CLASSES
from presto.tagging.lemmas import recased
from presto.tagging.model import Model
from presto.tagging.types import sign_tag
from presto.tokenizer import is_word
from presto.training import evaluate, labels


def projected(golds: Sequence[Document], model: Model, seed: int) -> list[Document]:
    """For each token, one of its analyses in the model's lexicon, at random."""
    pipeline, random, name = Pipeline(model), np.random.default_rng(seed), labels.gold_tagset(golds)

    def tags(pos: str, lemma: str) -> list[str]:
        if name in tagset.TAGS:
            return [tagset.convert(pos, lemma, name)]
        return [label.tag for label in model.labels if label.category == pos] or [pos]

    tagged = []
    for gold in golds:
        rows, counts = list[Analysis](), []
        for form, readings in zip(gold.forms.values, pipeline.candidates(gold.forms.values), strict=True):
            # With enough spelling rules, nearly every word could also be another.
            least = min((each.cost for each in readings), default=0)
            found = [(each.pos, each.lemma) for each in readings if each.cost == least]
            if not is_word(form):
                found = [(sign_tag(form), form)]
            found = found or [(pos, form.lower()) for pos in OPEN_CLASSES]
            choices = sorted({(lemma, tag) for pos, lemma in found for tag in tags(pos, lemma)})
            rows += (model.cased(Analysis(form, *choice)) for choice in choices)
            counts.append(len(choices))
        firsts, codes = np.cumsum([0, *counts]), gold.forms.codes
        drawn = firsts[codes] + random.integers(np.array(counts)[codes])
        tagged.append(replace(gold, analyses=Analyses(rows), analysis=drawn))
    return tagged


def _in_modern_spelling(gold: Document, speller: Pipeline, tagger: Pipeline) -> Document:
    """Each form takes its likeliest modern spelling, out of context, and is tagged so."""
    forms = gold.forms.values
    modern = Column.of(
        recased(readings[0].modern, form) if readings else form
        for form, readings in zip(forms, speller.candidates(forms), strict=True)
    )
    respelt = replace(gold.untagged(), forms=modern.take(gold.forms.codes))
    tagger.tag(respelt).fill("confidence", None)
    return replace(respelt, forms=gold.forms)


def modernised(golds: Sequence[Document], modern: Model, model: Model, training: Sequence[Document]) -> list[Document]:
    """Modern spelling, by the lexicon of `model`, then a model of modern French.

    If no table leads from its tags to the gold's, each becomes the tag that it meets most in `training`.
    """
    name, speller = labels.gold_tagset(golds), Pipeline(model)
    if modern.network and modern.tagset not in ("cattex", name):
        modern = labels.by_category(modern).model
    tagger = evaluate.pipeline_for(modern, name)
    pairs = Counter[tuple[str, str]]()
    for gold in training if tagger.tagset != name or name == "custom" else ():
        given = _in_modern_spelling(gold, speller, tagger).column("pos").tolist()
        pairs.update(zip(given, gold.column("pos").tolist(), strict=True))
    table = {theirs: ours for (theirs, ours), _ in reversed(pairs.most_common()) if ours}
    tagged = (_in_modern_spelling(gold, speller, tagger) for gold in golds)
    return [each.with_each(lambda row: model.cased(row._replace(pos=table.get(row.pos, row.pos)))) for each in tagged]
