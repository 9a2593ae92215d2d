"""A user's training run: it splits the gold, tunes, scores, and saves the model."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from presto import __version__
from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.outputs import check_folder, whole_folder
from presto.pipeline import load
from presto.settings import TrainSettings
from presto.tagging.manifest import is_better
from presto.tagging.model import Model, model_path, open_model, own_files
from presto.training import engines, evaluate, labels, tune
from presto.training.engines import require_torch, train
from presto.training.evaluate import statistics
from presto.training.splitting import Split, split

__all__ = ["accuracy", "require_torch", "train", "train_to", "tuned", "verdict"]

CHANCE = 0.05  # a gain is believed if chance alone would give it less often than this


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _content(golds: Sequence[Document]) -> str:
    return _digest([(list(gold), gold.sentences.tolist()) for gold in golds])


def _scored(model: Model, golds: Sequence[Document]) -> pd.DataFrame:
    """A model with other tags than the gold's is scored in its own."""
    pipeline = evaluate.pipeline_for(model, labels.gold_tagset(golds))
    pipeline.prepare(golds)
    return evaluate.score(golds, [pipeline.tag(gold.untagged()) for gold in golds])


def accuracy(model: Model, golds: Sequence[Document]) -> dict[str, float]:
    """Percentages of right tags and lemmas."""
    tokens = _scored(model, golds)
    means = {measure: tokens[f"{measure}_right"].astype(float).mean() for measure in ("pos", "lemma")}
    return {
        **{key: round(100 * float(np.nan_to_num(mean)), 2) for key, mean in means.items()},
        "tokens": len(tokens),
    }


def _merit(scores: dict[str, float]) -> float:
    return (scores["pos"] + scores["lemma"]) / 2


def tuned(parts: Split, base: Model | None, options: TrainSettings, work: Path) -> tuple[Model, tune.Tuning | None]:
    """The embedded tagger with its best settings. `work` holds what a stopped run needs to go on."""
    space = engines.space(base, parts.training[0].tagset)
    weights = base.network.weights["narrow"].tobytes() if base and base.network else None
    data = _digest(__version__, _content(parts.training), _content(parts.development), weights, options.seed)

    def trained(settings: tune.Hyperparameters) -> Model:
        checkpoint = work / f"{_digest(data, sorted(settings.items()))}.safetensors"
        return train(parts.training, base, options.seed, settings, checkpoint)

    def objective(settings: tune.Hyperparameters) -> float:
        merit = _merit(accuracy(trained(settings), parts.development))
        for checkpoint in work.glob("*.safetensors"):
            checkpoint.unlink()
        return merit

    tuning = (
        tune.tune(objective, space, options.tune, work / "journal", data=data, seed=options.seed)
        if options.tune
        else None
    )
    return trained(tuning.best if tuning else tune.defaults(space)), tuning


def _check(options: TrainSettings) -> None:
    if options.rules_only and (options.tune or options.engine != "presto"):
        raise PrestoError("--rules-only leaves the tagger as it is, so it takes neither --tune nor --engine")
    if options.engine == "treetagger" and options.base:
        raise PrestoError("TreeTagger is trained from nothing: leave out --from")
    if options.keep_if_better and not (options.base or options.rules_only):
        raise PrestoError("--keep-if-better needs a model to compare with: add --from")


def verdict(model: Model, start: Model, development: Sequence[Document], trials: int) -> dict[str, Any]:
    """Whether `model` gets more tags and lemmas right than `start`, beyond chance; and that in words.

    Tuning has picked the best of its `trials` on the same sentences, so chance has had as many more tries.
    """
    after, before = (_scored(each, development) for each in (model, start))
    gained = sum((after[name] - before[name]).fillna(0).to_numpy() for name in ("pos_right", "lemma_right"))
    gains = np.bincount(after["sentence"], gained).astype(int)
    half = statistics.paired_p(gains) / 2
    p = min((half if gains.sum() > 0 else 1 - half) * (trials + 1), 1)
    evidence = f"{gains.sum():+,} right tags and lemmas on {len(after):,} development tokens"
    if gains.sum() > 0:
        evidence += f", which {'is more than' if p < CHANCE else 'may be'} chance (p = {p:.3f})"
    return {"better": bool(p < CHANCE), "p": round(p, 4), "evidence": evidence}


def train_to(folder: Path, golds: Sequence[Document], options: TrainSettings, force: bool = False) -> dict[str, Any]:
    """Trains on 80% of the gold, tunes on 10%, scores on the rest, saves the model and gives its manifest.

    The manifest's `gain` says whether it beats the model that it started from or, if there is none, the rival.
    """
    _check(options)
    if folder.resolve() in (model_path(options.base or "default").resolve(), model_path("default").resolve()):
        raise InputError(folder, "is the model to start from; choose another output folder")
    check_folder(folder, own_files, force)
    labels.gold_tagset(golds)
    parts = split(golds, options.seed)
    base = load(options.base or "default").model if options.base or options.rules_only else None
    work = folder.resolve().with_name(f".{folder.resolve().name}.training")
    if base and options.rules_only:
        model, tuning = engines.with_rules(parts.training, base), None
    elif options.engine == "treetagger":
        model, tuning = engines.with_treetagger(parts, work, options.tune, options.seed)
    else:
        model, tuning = tuned(parts, base, options, work)

    def scored(each: Model) -> dict[str, Any]:
        return {"development": accuracy(each, parts.development), "test": accuracy(each, parts.test)}

    start = base or (load(options.rival).model if options.rival else None)
    scores = scored(model) | ({"base": scored(start)} if start else {})
    gain = verdict(model, start, parts.development, options.tune) if start else {}
    adapted = not options.keep_if_better or is_better({"gain": gain})
    kept = model if adapted or not base else base
    kept.about = {
        "presto": __version__,
        "options": asdict(replace(options, base=base.name if base else None, rival=start.name if start else None)),
        "seed": options.seed,
        "adapted": adapted,
        "data": [{"name": Path(gold.path).name, "tokens": len(gold), "digest": _content([gold])} for gold in golds],
        "scores": scores,
        "gain": gain,
        "licences": (base or open_model("default")).about.get("licences", []),
    }
    with whole_folder(folder, own_files, force) as partial:
        if tuning:
            tuning.save(partial / tune.TRIALS)
        kept.write(partial)
    shutil.rmtree(work, ignore_errors=True)
    return kept.about
