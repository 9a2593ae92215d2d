"""The parser's network in torch: the twin of `syntax.network`. A teacher is wider, and reads more."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from presto.relations import stem
from presto.syntax.network import DISTANCES, IMPOSSIBLE, ParserNetwork, distance_cells, distance_class, key_numbers
from presto.syntax.words import SLOTS, AnalysedWord
from presto.training.networks.layers import VECTOR_STEP
from presto.training.parsing.examples import TreeBatch

_OF_THE_WORD = 3  # the first slots, which tell the word itself


class Shape(NamedTuple):
    width: int = 128
    layers: int = 3
    arc: int = 96
    label: int = 96
    dropout: float = 0.1
    vectors: int = 0  # the size of a language model's
    conventions: int = 1

    @classmethod
    def of(cls, network: ParserNetwork) -> Shape:
        sizes = (network.weights[name].shape[1] for name in ("embeddings", "biaffine.weight", "relations.weight"))
        return cls(next(sizes), network.depth, *sizes)


def _dropped(values: Tensor, rate: float) -> Tensor:
    """The same dimensions throughout a sentence."""
    return values * ((torch.rand(len(values), 1, values.shape[2]) >= rate) / (1 - rate)) if rate else values


class Coupled(nn.Module):
    """An LSTM that takes in as much as it forgets (Greff and others, 2017), which spares a quarter of the work."""

    def __init__(self, width: int) -> None:
        super().__init__()
        shapes = [(3 * width, width), (3 * width, width), (3 * width,)]
        self.inputs, self.recurrent, self.bias = (
            nn.Parameter((2 * torch.rand(each) - 1) / width**0.5) for each in shapes
        )

    def forward(self, values: Tensor) -> Sequence[Tensor]:
        width = values.shape[2]
        weights = [torch.cat([-each[:width], each]) for each in (self.inputs, self.recurrent, self.bias)]
        start = [torch.zeros(1, len(values), width)] * 2
        return torch.lstm(values, start, [*weights, torch.zeros(4 * width)], True, 1, 0.0, self.training, False, True)


class Biaffine(nn.Module):
    def __init__(self, keys: Sequence[str], relations: Sequence[str], shape: Shape) -> None:
        super().__init__()
        self.keys, self.names, self.shape = {key: at for at, key in enumerate(keys, 1)}, list(relations), shape
        self.embeddings = nn.Embedding(len(keys) + 1, shape.width, padding_idx=0, sparse=True)
        self.embeddings.weight.data *= torch.tensor([0, *(0.03 if key[0] in "fnls" else 0.3 for key in keys)])[:, None]
        layer = partial(nn.LSTM, shape.width, batch_first=True) if shape.vectors else Coupled
        pairs = ([layer(shape.width) for _ in "><"] for _ in range(shape.layers))
        self.layers = nn.ModuleList(map(nn.ModuleList, pairs))
        self.output = nn.Linear(2 * shape.width, 2 * shape.arc + 2 * shape.label + DISTANCES)
        self.biaffine, self.relations = nn.Linear(shape.arc, shape.arc), nn.Linear(shape.label, len(relations))
        self.offsets = nn.Embedding.from_pretrained(torch.zeros(DISTANCES, shape.label), freeze=False)
        if shape.vectors:
            self.projection = nn.Linear(shape.vectors, shape.width, bias=False)
            self.conventions = nn.Embedding.from_pretrained(torch.zeros(shape.conventions, shape.width), freeze=False)
        self._slots = torch.zeros(0, SLOTS)

    def bind(self, words: Sequence[AnalysedWord]) -> None:
        """To the words that batches number."""
        self._slots = torch.from_numpy(key_numbers(self.keys, words)).long()

    def _inputs(self, batch: TreeBatch, rate: float) -> Tensor:
        slots = self._slots[torch.from_numpy(batch.words).long()]
        if rate:
            hidden = torch.rand(slots.shape) < rate / 2
            hidden[..., :_OF_THE_WORD] |= torch.rand(*slots.shape[:2], 1) < rate / 2
            hidden[..., _OF_THE_WORD : _OF_THE_WORD + 3] |= torch.rand(*slots.shape[:2], 1) < rate / 2
            slots = slots * ~hidden
        bags = nn.functional.embedding_bag(
            slots.flatten(0, 1), self.embeddings.weight, mode="sum", sparse=True, padding_idx=0
        )
        stream = bags.unflatten(0, slots.shape[:2])
        if batch.vectors is not None:
            shown = (torch.rand(*slots.shape[:2], 1) >= rate / 2) * VECTOR_STEP
            stream = stream + self.projection(_dropped(torch.from_numpy(batch.vectors) * shown, rate)) / 2
            stream = stream + self.conventions(torch.from_numpy(batch.conventions))[:, None]
        return stream

    def forward(self, batch: TreeBatch) -> tuple[Tensor, Tensor, Tensor]:
        """The score of each head of each word, and the two states that `label` takes."""
        rate, shape = self.shape.dropout * self.training, self.shape
        stream, lengths = self._inputs(batch, rate), torch.from_numpy(batch.lengths)[:, None]
        places, rows = torch.arange(stream.shape[1]), torch.arange(len(stream))[:, None]
        mirror = (rows * len(places) + torch.where(places < lengths, lengths - 1 - places, places)).ravel()

        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(values.shape)

        for layer in self.layers:
            first, second = layer.children()
            shown = _dropped(stream, rate)
            onward, backward = first(shown)[0], mirrored(second(mirrored(shown))[0])
            stream = stream + onward + backward
        found = self.output(_dropped(torch.cat([onward, backward], 2), rate))
        dependent, head, labelled, labelling, distances = found.split(
            [*[shape.arc] * 2, *[shape.label] * 2, DISTANCES], 2
        )
        scores = self.biaffine(_dropped(dependent.relu(), rate)) @ head.relu().mT
        scores = scores + distances.flatten(1).index_select(1, torch.tensor(distance_cells(len(places))).ravel()).view(
            scores.shape
        )
        return scores + (IMPOSSIBLE * (places >= lengths))[:, None], labelled, labelling

    def label(self, states: Sequence[Tensor], heads: Tensor) -> Tensor:
        """The score of each relation, for one head of each word."""
        offsets = torch.from_numpy(distance_class(heads.numpy() - np.arange(heads.shape[1])))
        hidden = states[0] + states[1].take_along_dim(heads[..., None], 1) + self.offsets(offsets)
        return self.relations(hidden.relu())

    def export(self) -> ParserNetwork:
        weights = {name: each.half().numpy() for name, each in self.state_dict().items()}
        embeddings = weights.pop("embeddings.weight").astype(np.float32)
        scales = abs(embeddings).max(1) / 127 + 1e-12
        return ParserNetwork(
            self.keys,
            self.names,
            weights | {"embeddings": (embeddings / scales[:, None]).round().astype(np.int8), "scales": scales},
        )

    def adopt(self, other: ParserNetwork) -> None:
        """Takes over all that it has in common with a network of its shape. A new subtype starts as its type."""
        weights = {name: torch.tensor(each).float() for name, each in other.weights.items()}
        weights["embeddings.weight"] = weights["embeddings"] * weights["scales"][:, None]
        relations = [{name: at for at, name in enumerate(names)} for names in (self.names, other.relations)]
        relations[1] = {
            name: relations[1][stem(name)] for name in self.names if stem(name) in relations[1]
        } | relations[1]
        for name, own in self.state_dict().items():
            ours, theirs = (self.keys, other.keys) if name.startswith("embeddings") else relations
            if name.startswith(("embeddings", "relations")):
                shared = [key for key in ours if key in theirs]
                own[[ours[key] for key in shared]] = weights[name][[theirs[key] for key in shared]]
            else:
                own.copy_(weights[name])
