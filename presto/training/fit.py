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
from presto.training.evaluate import statistics, trees
from presto.training.parsing import fit as parsing
from presto.training.splitting import Split, split

__all__ = ["accuracy", "require_torch", "train", "train_to", "tuned", "verdict"]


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
    """Whether `model` gets more tags and lemmas right than `start`."""
    after, before = (_scored(each, development) for each in (model, start))
    gained = sum((after[name] - before[name]).fillna(0).to_numpy() for name in ("pos_right", "lemma_right"))
    gains = np.bincount(after["sentence"], gained).astype(int)
    return statistics.verdict(gains, f"right tags and lemmas on {len(after):,} development tokens", trials)


def _has_tags(gold: Document) -> bool:
    return any(gold.column("pos").values)


def _tagger(
    parts: Split, base: Model | None, start: Model | None, options: TrainSettings, work: Path
) -> tuple[Model, tune.Tuning | None, dict[str, Any]]:
    """With its scores and its gain, for the manifest."""
    parts = Split(*([gold for gold in part if _has_tags(gold)] or part for part in parts))
    if base and options.rules_only:
        model, tuning = engines.with_rules(parts.training, base), None
    elif options.engine == "treetagger":
        model, tuning = engines.with_treetagger(parts, work, options.tune, options.seed)
    else:
        model, tuning = tuned(parts, base, options, work)

    def scored(each: Model) -> dict[str, Any]:
        return {"development": accuracy(each, parts.development), "test": accuracy(each, parts.test)}

    scores = scored(model) | ({"base": scored(start)} if start else {})
    gain = verdict(model, start, parts.development, options.tune) if start else {}
    return model, tuning, {"scores": scores, "gain": gain}


def train_to(folder: Path, golds: Sequence[Document], options: TrainSettings, force: bool = False) -> dict[str, Any]:
    """Trains on 80% of the gold, tunes on 10%, scores on the rest, saves the model and gives its manifest.

    The manifest's `gain` says whether it beats the model that it started from or, if there is none, the rival.
    Gold with trees also adapts the parser, whose own scores and gain are under `parser`.
    """
    _check(options)
    if folder.resolve() in (model_path(options.base or "default").resolve(), model_path("default").resolve()):
        raise InputError(folder, "is the model to start from; choose another output folder")
    check_folder(folder, own_files, force)
    has_trees = options.only != "tagger" and any(map(trees.has_trees, golds))
    if options.only == "parser" and not has_trees:
        raise PrestoError("the gold has no trees: give CoNLL-U, or a table with the columns head and relation")
    tagged = [] if options.only == "parser" else list(filter(_has_tags, golds)) or list(golds) * (not has_trees)
    if tagged:
        labels.gold_tagset(tagged)
    parts = split(golds, options.seed)
    base = load(options.base or "default").model if options.base or options.rules_only else None
    start = base or (load(options.rival).model if options.rival else None)
    work = folder.resolve().with_name(f".{folder.resolve().name}.training")
    found: dict[str, Any] = {"scores": {}, "gain": {}}
    model, tuning = start or open_model("default"), None
    if tagged:
        model, tuning, found = _tagger(parts, base, start, options, work)
    adapted = bool(tagged) and (not options.keep_if_better or is_better(found))
    kept = model if adapted or not base else base
    if has_trees:
        # In a project, as with --keep-if-better, the tagger and the parser must each earn their place.
        is_strict, first = options.keep_if_better or options.rival, start or open_model("default")
        tagger = first if is_strict and not is_better(found) else kept
        parser, found["parser"] = parsing.train_beside(tagger, first, parts, options, work)
        found["parser"]["adapted"] = not is_strict or is_better(found["parser"])
        if found["parser"]["adapted"]:
            kept, adapted = replace(tagger, parser=parser), adapted and tagger is kept
    kept.about = {
        "presto": __version__,
        "options": asdict(replace(options, base=base.name if base else None, rival=start.name if start else None)),
        "seed": options.seed,
        "adapted": adapted,
        "data": [{"name": Path(gold.path).name, "tokens": len(gold), "digest": _content([gold])} for gold in golds],
        **found,
        "licences": (base or open_model("default")).about.get("licences", []),
    }
    with whole_folder(folder, own_files, force) as partial:
        if tuning:
            tuning.save(partial / tune.TRIALS)
        kept.write(partial)
    shutil.rmtree(work, ignore_errors=True)
    return kept.about
