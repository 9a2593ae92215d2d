"""Fits the small network to a user's gold, from nothing or from a model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from presto.document import Document
from presto.fields import Analysis
from presto.pipeline import Pipeline
from presto.tagging.features import Describer
from presto.tagging.inventory import CURRENT
from presto.tagging.model import Model, open_model
from presto.tagging.network import MAIN, UNIVERSAL, Network
from presto.training import labels as linking
from presto.training.networks.examples import MORPH, Stream, TrainingTypes, stream
from presto.training.networks.layers import Student, kept_keys
from presto.training.networks.loop import Schedule, predict, train_network
from presto.training.tune import Hyperparameters, Range

FROM_NOTHING = {
    "epochs": Range(4, 40, 10, log=True),
    "rate": Range(1e-3, 1e-2, 4e-3, log=True),
    "embedding_rate": Range(2e-3, 4e-2, 1e-2, log=True),
    "dropout": Range(0.0, 0.4, 0.15),
    "hiding": Range(0.02, 0.4, 0.15),
}
FROM_A_MODEL = FROM_NOTHING | {
    "epochs": Range(2, 40, 10, log=True),
    "rate": Range(1e-4, 4e-3, 1e-3, log=True),
    "embedding_rate": Range(5e-4, 2e-2, 3e-3, log=True),
    "dropout": Range(0.0, 0.3, 0.05),
    "hiding": Range(0.0, 0.3, 0.05),
}
# From a coarser tagset than CATTEX, the network has distinctions to learn that small steps do not reach.
TO_OTHER_TAGS = FROM_NOTHING | {"epochs": Range(8, 100, 60, log=True)}
_WINDOWS, _LENGTH = 12, 76
_MIN_STEPS, _MAX_STEPS = 40, 12_000
_FIRST_STEPS = 240  # a new network needs these on top of its epochs, however small the gold


def _targets(tokens: Stream, gold: Document, model: Model, vocabulary: TrainingTypes) -> None:
    """A tag with several labels allows those whose category has the gold's lemma in the lexicon."""
    names = {label: " ".join(label) for label in model.labels}

    def allowed(row: Analysis) -> list[str]:
        right, offered = vocabulary.tags_by_lemma(row)
        tags = linking.cattex_sources(row, offered) if gold.tagset != model.tagset else [row.pos]
        found = [label for label in model.labels if label.tag in tags]
        return [names[label] for label in [label for label in found if label.category in right] or found]

    tokens.allow(MAIN, list(names.values()), allowed)
    tokens.add_morphology(vocabulary.describer.inventory)


def _narrow(tokens: Stream, gold: Document, model: Model, guide: Model) -> None:
    """A coarse tag, such as DET, does not tell its labels apart: the guide's category does."""
    given = linking.categories(gold, guide)
    same = np.array([[label.category == pos for label in model.labels] for pos in given.values])
    allowed = tokens.targets[MAIN][tokens.rows >= 0]
    agreed = allowed & same[given.codes]
    tokens.targets[MAIN][tokens.rows >= 0] = np.where(agreed.any(1, keepdims=True), agreed, allowed)


def _continued(base: Model, model: Model, keys: np.ndarray) -> Student:
    """The base's network. A new label starts as a copy of the base's label for the same category."""
    assert base.network
    labels = model.labels
    student = Student.from_network(base.network, keys)
    categories = [label.category for label in base.labels]
    old = student.state_dict()[f"heads.{MAIN}.weight"]
    head = nn.Linear(old.shape[1], len(labels), bias=False)
    for row, label in enumerate(labels):
        if label in base.labels:
            head.weight.data[row] = old[base.labels.index(label)]
        elif label.category in categories:
            head.weight.data[row] = old[categories.index(label.category)]
        # What the base knows of UD tags is worth a point on a small gold.
        if model.tagset == "ud" and label.tag in base.universal:
            known = student.state_dict()[f"heads.{UNIVERSAL}.weight"][base.universal.index(label.tag)]
            head.weight.data[row] = head.weight.data[row] / 2 + known
    student.heads[MAIN] = head
    return student


def fit_network(
    gold: Document, model: Model, base: Model | None, settings: Hyperparameters, seed: int, checkpoint: Path | None
) -> Network:
    """A network for `model`, whose labels are set."""
    torch.set_num_threads(1)  # the matrices are too small to share, and results then repeat on any machine
    inventory = base.network.inventory if base and base.network else CURRENT
    vocabulary = TrainingTypes(Describer(Pipeline(model).analyser, inventory))
    tokens = stream("gold", gold, vocabulary, np.random.default_rng(seed))
    _targets(tokens, gold, model, vocabulary)
    if gold.tagset in ("ud", "custom"):
        _narrow(tokens, gold, model, base or open_model("default"))
    keys, counts = kept_keys(vocabulary, [tokens], 2)
    torch.manual_seed(seed)
    student = _continued(base, model, keys) if base else Student(keys, inventory, {MAIN: len(model.labels)})
    student.vectors.bind(vocabulary, counts, settings["hiding"])
    if base and not model.universal and UNIVERSAL in student.heads:
        del student.heads[UNIVERSAL]
    if base:
        # What the gold says nothing of is held to the base's own answers, or it would drift.
        held = predict(student.eval(), tokens.types, [head for head in student.heads if head not in tokens.targets])
        tokens = replace(tokens, targets=held | tokens.targets)
    elif MORPH not in tokens.targets:
        nn.init.zeros_(student.get_parameter(f"heads.{MORPH}.weight"))
    student.dropout.p = settings["dropout"]
    steps = settings["epochs"] * len(tokens.types) // (_WINDOWS * (_LENGTH - 2 * Student.margin))
    steps += 0 if base else _FIRST_STEPS
    schedule = Schedule(
        min(max(steps, _MIN_STEPS), _MAX_STEPS),
        _WINDOWS,
        _LENGTH,
        settings["rate"],
        settings["embedding_rate"],
    )
    train_network(student, [tokens], None, schedule, seed, checkpoint)
    return student.export()
