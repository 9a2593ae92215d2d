"""Trains the parser's network."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from presto.syntax.words import AnalysedWord
from presto.training.networks.optimising import Orthogonal, optimise
from presto.training.parsing.examples import Mistakes, TreeBatch, Trees, batches
from presto.training.parsing.layers import Biaffine


class TreeSchedule(NamedTuple):
    steps: int
    words: int = 1500  # in a batch
    rate: float = 1e-2
    embedding_rate: float = 1e-2
    decay: float = 0.05


def _loss(network: Biaffine, batch: TreeBatch) -> Tensor:
    scores, *states = network(batch)
    heads = torch.from_numpy(batch.heads).long()
    arcs = scores.log_softmax(2).gather(2, heads) * torch.from_numpy(batch.beliefs)
    labels = network.label(states, heads[..., 0]).log_softmax(2) * torch.from_numpy(batch.relations)
    return -(arcs.sum() + labels.sum())


def train(
    network: Biaffine,
    corpora: Sequence[Trees],
    words: Sequence[AnalysedWord],
    schedule: TreeSchedule,
    seed: int,
    checkpoint: Path | None = None,
) -> None:
    network.bind(words)
    mistakes = Mistakes(words)

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        for batch in batches(corpora, schedule.words, random):
            yield _loss(network, batch._replace(words=mistakes(batch.words, random))) / schedule.words

    dense = {name: each for name, each in network.named_parameters() if name != "embeddings.weight"}
    is_matrix = {
        name: each.dim() == 2 and name.startswith(("layers", "output", "biaffine", "projection"))
        for name, each in dense.items()
    }
    optimisers = [
        Orthogonal([dense[name] for name in dense if is_matrix[name]], schedule.rate, schedule.decay),
        torch.optim.AdamW(
            [dense[name] for name in dense if not is_matrix[name]], schedule.rate, (0.9, 0.98), fused=True
        ),
        torch.optim.SparseAdam([network.embeddings.weight], schedule.embedding_rate),
    ]
    optimise(network, optimisers, losses, schedule.steps, seed, checkpoint, "Training the parser")
