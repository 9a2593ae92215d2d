"""What the teachers together make of a text, as trees for the student to learn from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from presto.syntax import decoding
from presto.syntax.network import alike
from presto.training.parsing.examples import Trees
from presto.training.parsing.layers import Biaffine

_HEADS = 4  # kept for each word
_DOUBT = 0.1  # the likelihood of a head that a corpus does not have


@torch.no_grad()
def read(teachers: Sequence[Biaffine], text: Trees) -> Trees:
    """In the conventions of ALTS. Heads that the text has weigh in, and the first head of each word makes a tree."""
    size, starts = len(text.words), text.starts
    heads, beliefs = np.zeros((size, _HEADS), np.int32), np.zeros((size, _HEADS), np.float16)
    relations = np.zeros_like(text.relations)
    for group in alike(text.lengths, 3000):
        batch = replace(text, conventions=0).padded(starts[group], text.lengths[group])
        readings = [teacher(batch) for teacher in teachers]
        scores = torch.stack([arcs.log_softmax(2) for arcs, _, _ in readings]).mean(0)
        scores.scatter_add_(2, torch.from_numpy(batch.heads), -np.log(_DOUBT) * torch.from_numpy(batch.beliefs).float())
        best = torch.from_numpy(decoding.trees((scores := scores.log_softmax(2)).numpy(), batch.lengths))
        labels = [each.label(states, best).softmax(2) for each, (_, *states) in zip(teachers, readings, strict=True)]
        width, length = min(_HEADS, best.shape[1]), np.arange(best.shape[1])
        chosen = scores.scatter(2, best[..., None], 1.0).topk(width).indices
        inside = length < batch.lengths[:, None]
        places = (starts[group][:, None] + length)[inside]
        heads[places, :width] = (chosen.numpy() - length[:, None])[inside]
        beliefs[places, :width] = scores.gather(2, chosen).softmax(2).numpy()[inside]
        relations[places] = torch.stack(labels).mean(0).numpy()[inside]
    return replace(text, heads=np.where(beliefs > 0, heads, 0), beliefs=beliefs, relations=relations, vectors=None)
