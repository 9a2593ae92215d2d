"""Each way of making a model from gold data: the embedded tagger, correction rules, and TreeTagger."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from presto.columns import Column
from presto.document import Document
from presto.errors import PrestoError
from presto.pipeline import Pipeline, load
from presto.tagging.model import Model, open_model
from presto.tagging.treetagger import program
from presto.training import brill, labels, memory, treetagger, treetagger_lexicon, tune
from presto.training.evaluate import overlap
from presto.training.splitting import Split


def require_torch() -> None:
    if not find_spec("torch"):
        raise PrestoError("training needs an extra: in presto's folder, pip install '.[train]'")


def space(base: Model | None, gold_tagset: str) -> dict[str, tune.Range]:
    """The settings of the embedded tagger, with their defaults."""
    require_torch()
    from presto.training.adaptation import FROM_A_MODEL, FROM_NOTHING, TO_OTHER_TAGS

    if base is None:
        return FROM_NOTHING
    return FROM_A_MODEL if base.tagset in ("cattex", gold_tagset) else TO_OTHER_TAGS


def _successor(base: Model, gold: Document, lemma_case: str) -> Model:
    seen = np.union1d(overlap.fingerprints(gold), base.seen).astype(np.uint32)
    return replace(base, seen=seen, lemma_case=lemma_case, about={}, name="new")


def _blank(gold: Document, lemma_case: str, base: Model | None) -> Model:
    """A model with its labels and no tagger yet. From nothing, it takes the shipped lexicon and spellings."""
    start = base or replace(open_model("default"), lemmas={}, seen=np.zeros(0, np.uint32))
    model = _successor(start, gold, lemma_case)
    if base and labels.stays_cattex(gold, base):
        return model
    linked = labels.link(gold, start)
    if base and base.tagset == gold.tagset:
        return replace(model, labels=list(dict.fromkeys([*base.labels, *linked])))
    if base:
        linked += labels.unmet(linked, base, gold.tagset)
    return replace(model, tagset=gold.tagset, labels=linked, universal=[], tag_rules=[])


def train(
    golds: Sequence[Document],
    base: str | Model | None = None,
    seed: int = 0,
    settings: tune.Hyperparameters | None = None,
    checkpoint: Path | None = None,
) -> Model:
    """The embedded tagger, trained on all of `golds`: from nothing, or going on from the model `base`."""
    require_torch()
    from presto.training.adaptation import fit_network

    start = load(base).model if isinstance(base, str) else base
    if start and not start.network:
        raise PrestoError("a TreeTagger model cannot be adapted; --rules-only learns corrections on top of it")
    gold, lemma_case = labels.one_gold(golds)
    settings = tune.defaults(space(start, gold.tagset)) | (settings or {})
    model = _blank(gold, lemma_case, start)
    model.network = fit_network(gold, model, start, settings, seed, checkpoint)
    model.lemmas = memory.lemmas(model, [(gold, 1)], 1, model.lemmas)
    model.norms = memory.norms(model, gold, model.norms)
    return model


def _in_cattex(gold: Document, predicted: Column, pipeline: Pipeline) -> Column:
    """For each Presto tag, a CATTEX tag that leads to it: the tagger's own if that will do."""
    offered = [[each.pos for each in found] for found in pipeline.candidates(gold.forms.values)]
    right = []
    for row, tag, form in zip(gold, predicted.tolist(), gold.forms.codes.tolist(), strict=True):
        possible = labels.cattex_sources(row, set(offered[form]))
        right.append(next((pos for pos in [tag, *offered[form], *possible] if pos in possible), ""))
    return Column.of(right)


def with_rules(golds: Sequence[Document], base: Model) -> Model:
    """The base, with the correction rules and the lemmas that the gold calls for."""
    gold, lemma_case = labels.one_gold(golds)
    if gold.tagset != base.tagset and (base.tagset, gold.tagset) != ("cattex", "presto"):
        wanted = "cattex or presto" if base.tagset == "cattex" else base.tagset
        raise PrestoError(f"rules for this model need gold with {wanted} tags; this gold has {gold.tagset} tags")
    pipeline = Pipeline(base, base.tagset)
    predicted, truth = pipeline.tag(gold.untagged()).column("pos"), gold.column("pos")
    if gold.tagset != base.tagset:
        truth = _in_cattex(gold, predicted, pipeline)
    if base.network:  # a rule can only choose among the network's labels
        known = {label.tag for label in base.labels}
        truth = Column.of(tag if tag in known else "" for tag in truth.tolist())
    rules = brill.learn(gold.forms, gold.sentences, predicted, truth, examples=True)
    model = replace(_successor(base, gold, lemma_case), tag_rules=[*base.tag_rules, *rules])
    if base.network:
        model.lemmas = memory.lemmas(model, [(gold, 1)], 1, base.lemmas)
        model.norms = memory.norms(model, gold, base.norms)
    return model


def with_treetagger(parts: Split, work: Path, trials: int = 0, seed: int = 0) -> tuple[Model, tune.Tuning | None]:
    """TreeTagger on our archaised lexicon. Its parameter file stays in `work` until the model is saved."""
    program("train-tree-tagger")
    gold, lemma_case = labels.one_gold(parts.training)
    model = _blank(gold, lemma_case, None)
    entries = treetagger_lexicon.entries(model)
    par = work / "treetagger.par"
    tuning = treetagger.train(
        [gold],
        entries,
        par,
        development=parts.development,
        trials=trials,
        journal=work / "journal",
        seed=seed,
    )
    return replace(model, network=None, treetagger=par), tuning
