"""Trains either of the tagger's networks, and has it read."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from presto.columns import Array
from presto.training.networks.examples import MORPH, Batch, Stream, batches
from presto.training.networks.layers import Tagger
from presto.training.networks.optimising import optimise

_MORPH_WEIGHT = 0.3


class Schedule(NamedTuple):
    steps: int
    windows: int
    length: int
    rate: float
    embedding_rate: float
    decay: float = 0.01


def _loss(logits: Tensor, target: Tensor, head: str) -> Tensor:
    if head == MORPH:
        losses = functional.binary_cross_entropy_with_logits(logits, target.float(), reduction="none")
        return _MORPH_WEIGHT * (losses * (target >= 0)).sum()
    if target.dtype == torch.bool:
        return (logits.logsumexp(-1) - logits.masked_fill(~target, -1e4).logsumexp(-1)).sum()
    return -(logits.log_softmax(-1) * target).sum()


def fast_precision(wanted: bool = True) -> torch.autocast:
    """bfloat16 is several times faster on a processor that has it, and far slower on any other."""
    has_it = wanted and any(has for name, has in torch.cpu.get_capabilities().items() if name.endswith("bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=has_it)


def _states(network: Tagger, types: Array, vectors: Array | None) -> list[Tensor]:
    with fast_precision(network.in_bfloat16):
        states = network(torch.tensor(types).long(), None if vectors is None else torch.tensor(vectors).float())
    return [state.float() for state in states]


def _vectors(batch: Batch) -> Array | None:
    """They were made from the words as they stood, and would give away what stand-ins hide."""
    parts = [stream.vectors[tokens] for stream, _, tokens in batch.parts if stream.vectors is not None]
    return np.concatenate(parts) * ~batch.altered[:, None, None] if parts else None


def _batch_loss(network: Tagger, batch: Batch) -> Tensor:
    """Streams in a row that are taught alike are scored together, since each call costs more than its arithmetic."""
    states, total = _states(network, batch.types, _vectors(batch)), torch.zeros(())
    inner = slice(network.margin, batch.types.shape[1] - network.margin)
    runs = [list(run) for _, run in groupby(batch.parts, lambda part: network.kind_of(part[0]))]
    sizes = [sum(len(tokens) for _, _, tokens in run) for run in runs]
    for run, *parts in zip(runs, *(state.split(sizes) for state in states), strict=True):
        first = run[0][0]
        for head in first.targets:
            target = torch.from_numpy(np.concatenate([each.targets[head][tokens[:, inner]] for each, _, tokens in run]))
            for part in parts:
                total = total + _loss(network.logits(part, head, first), target, head)
    return total / batch.types.size


def train_network(
    network: Tagger,
    streams: Sequence[Stream],
    stand_ins: Array | None,
    schedule: Schedule,
    seed: int,
    checkpoint: Path | None = None,
) -> None:
    embeddings = network.vectors.embeddings.weight
    dense = [parameter for parameter in network.parameters() if parameter is not embeddings]
    optimisers = [
        torch.optim.AdamW(dense, schedule.rate, (0.9, 0.98), weight_decay=schedule.decay, fused=True),
        torch.optim.SparseAdam([embeddings], schedule.embedding_rate),
    ]

    def losses(random: np.random.Generator) -> Iterator[Tensor]:
        return map(
            partial(_batch_loss, network), batches(streams, stand_ins, schedule.windows, schedule.length, random)
        )

    description = f"Training the {type(network).__name__.lower()}"
    optimise(network, optimisers, losses, schedule.steps, seed, checkpoint, description)


@torch.no_grad()
def predict(network: Tagger, types: Array, heads: Sequence[str], vectors: Array | None = None) -> dict[str, Array]:
    """The network's probabilities for each token, read in overlapping windows."""
    inner, margin = 128, 16
    cut = margin - network.margin
    results: dict[str, list[Array]] = {head: [] for head in heads}
    for start in range(0, len(types), 64 * inner):
        tokens = np.arange(start, min(start + 64 * inner, len(types)), inner)[:, None] + np.arange(
            -margin, inner + margin
        )
        inside = (tokens >= 0) & (tokens < len(types))
        read = None if vectors is None else vectors[tokens * inside]
        state = _states(network, types[tokens * inside] * inside, read)[-1][:, cut:-cut].flatten(0, 1)
        for head in heads:
            logits = network.heads[head](state)
            results[head].append((logits.sigmoid() if head == MORPH else logits.softmax(-1)).half().numpy())
    return {head: np.concatenate(parts)[: len(types)] for head, parts in results.items()}
