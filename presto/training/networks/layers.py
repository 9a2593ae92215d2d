"""The networks in torch: the small one that ships (see tagging.network), and the large one that teaches it."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_linear_bn_eval

from presto.columns import Array
from presto.tagging.features import IDENTITY, LEVELS, SLOTS
from presto.tagging.inventory import Inventory
from presto.tagging.network import WIDER, WINDOW, Network, embedding_rows
from presto.training.networks.examples import MORPH, Stream, TrainingTypes

_UNIT = 1 / 256
VECTOR_STEP = 1 / 24  # a language model's vectors are int8, in this share of their standard deviation


def kept_keys(vocabulary: TrainingTypes, streams: Sequence[Stream], at_least: int) -> tuple[Array, Array]:
    """The features met often enough to learn, and how often each type is met."""
    counts = np.bincount(np.concatenate([each.types for each in streams]), minlength=len(vocabulary.known))
    keys, which = np.unique(vocabulary.keys[1:], return_inverse=True)
    seen = np.bincount(which.ravel(), counts[1:].repeat(len(SLOTS)))
    return keys[seen >= at_least], counts


class TypeVectors(nn.Module):
    def __init__(self, keys: Array, inventory: Inventory, size: int) -> None:
        super().__init__()
        self.keys, self.inventory = keys, inventory
        self.embeddings = nn.EmbeddingBag(len(keys) + 1, size, mode="sum", sparse=True, padding_idx=0)
        self.offers = nn.Linear(inventory.offers, size, bias=False)
        self.boundary = nn.Parameter(torch.randn(size) * 0.3)
        nn.init.normal_(self.embeddings.weight[1:].data, std=0.03)

    def bind(self, vocabulary: TrainingTypes, counts: Array, hiding: float) -> None:
        """`hiding` is the chance that a common word's identity is hidden; a rare word's is higher."""
        self._rows = torch.from_numpy(embedding_rows(self.keys, vocabulary.keys))
        self._offers = torch.from_numpy(vocabulary.offers)
        counts = np.pad(counts, (0, len(vocabulary.known) - len(counts)), constant_values=10)
        self._hidden = torch.from_numpy(hiding + 0.5 / (1 + counts / 2)).float()

    def forward(self, types: Tensor) -> Tensor:
        distinct, places = types.unique(return_inverse=True)
        rows = self._rows[distinct]
        if self.training:
            chance = self._hidden[distinct, None]
            rows[:, :IDENTITY] *= torch.rand(len(rows), 1) > chance / 2
            rows[:, :IDENTITY] *= torch.rand(len(rows), IDENTITY) > chance
        vectors = self.embeddings(rows) + self.offers(self._offers[distinct] / LEVELS)
        vectors = torch.where(distinct[:, None] == 0, self.boundary, vectors)
        return functional.embedding(places, vectors.relu())


class Tagger(nn.Module):
    """`forward` gives one or more states for each token; every head reads each of them."""

    in_bfloat16 = False  # whether it may compute so, where that is faster
    margin = 0  # tokens at each end of a window that have no state

    def __init__(self, vectors: TypeVectors, width: int, heads: Mapping[str, int], *, bias: bool) -> None:
        super().__init__()
        self.vectors = vectors
        sizes = {**heads, MORPH: len(vectors.inventory.features)}
        self.heads = nn.ModuleDict({name: nn.Linear(width, size, bias) for name, size in sizes.items()})

    def logits(self, state: Tensor, head: str, stream: Stream) -> Tensor:
        return self.heads[head](state)

    def kind_of(self, stream: Stream) -> tuple[str, ...]:
        """The same for streams that `logits` treats alike."""
        return tuple(stream.targets)


def _neighbours(states: Tensor, offsets: Sequence[int]) -> Tensor:
    reach, length = max(offsets), states.shape[1]
    return torch.cat([states[:, reach + offset : length - reach + offset] for offset in offsets], -1)


class Layer(nn.Module):
    """Linear, then rectified. All inputs are positive, so without normalisation most units die early on."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)
        self.norm: nn.BatchNorm1d | None = nn.BatchNorm1d(outputs, momentum=0.02)

    def forward(self, states: Tensor) -> Tensor:
        sums = self.linear(states)
        return (self.norm(sums.flatten(0, 1)).view_as(sums) if self.norm else sums).relu()

    def folded(self) -> tuple[Array, Array]:
        """The weights and bias, with the normalisation worked into them."""
        linear = fuse_linear_bn_eval(self.linear.eval(), self.norm.eval()) if self.norm else self.linear
        return linear.weight.detach().numpy(), linear.bias.detach().numpy()


class Student(Tagger):
    margin = WINDOW[-1] + WIDER[-1]

    def __init__(
        self,
        keys: Array,
        inventory: Inventory,
        heads: Mapping[str, int],
        size: int = 64,
        width: int = 64,
        wide: int = 128,
    ) -> None:
        super().__init__(TypeVectors(keys, inventory, size), width, heads, bias=False)
        self.window = Layer(len(WINDOW) * size, width)
        self.widen = Layer(len(WIDER) * width, wide)
        self.narrow = nn.Linear(wide, width, bias=False)
        self.dropout = nn.Dropout(0.0)

    def forward(self, types: Tensor, vectors: Tensor | None = None) -> list[Tensor]:
        first = self.dropout(self.window(_neighbours(self.dropout(self.vectors(types)), WINDOW)))
        centre = first[:, WIDER[-1] : -WIDER[-1]]
        return [centre, centre + self.narrow(self.widen(_neighbours(first, WIDER)))]

    def export(self) -> Network:
        state = {name: tensor.detach().numpy() for name, tensor in self.state_dict().items()}
        embeddings, size = state["vectors.embeddings.weight"], len(state["vectors.boundary"])
        (window, window_bias), (widen, widen_bias) = self.window.folded(), self.widen.folded()
        window = window.reshape(-1, len(WINDOW), size).transpose(2, 1, 0).reshape(size, -1)
        scales = np.array([np.quantile(np.abs(embeddings), 0.99999) / 127, np.abs(window).max() / 127, _UNIT])
        weights = {
            "keys": self.vectors.keys,
            "scales": scales.astype(np.float32),
            "embeddings": (embeddings / scales[0]).round().clip(-127, 127).astype(np.int8),
            "offers": (state["vectors.offers.weight"].T / LEVELS / scales[0]).round().astype(np.int16),
            "boundary": (state["vectors.boundary"] / scales[0]).round().astype(np.int16),
            "window": (window / scales[1]).round().astype(np.int8),
            "window_bias": window_bias,
            "widen": widen.T,
            "widen_bias": widen_bias,
            "narrow": state["narrow.weight"].T,
        }
        for head in self.heads:
            weights[head if head == MORPH else f"head.{head}"] = state[f"heads.{head}.weight"].T
        return Network({name: array.copy() for name, array in weights.items()}, self.vectors.inventory)

    @classmethod
    def from_network(cls, network: Network, more_keys: Array) -> Student:
        """To go on training; the features in `more_keys` are added, at zero."""
        weights = network.weights
        heads = {name.removeprefix("head."): array for name, array in weights.items() if name.startswith("head.")}
        (size, _), (wide, width) = weights["window"].shape, weights["narrow"].shape
        keys = np.union1d(weights["keys"], more_keys)
        sizes = {name: array.shape[1] for name, array in heads.items()}
        student = cls(keys, network.inventory, sizes, size, width, wide)
        student.window.norm = student.widen.norm = None
        unit, step, _ = weights["scales"]
        window = weights["window"].reshape(size, len(WINDOW), width).transpose(2, 1, 0).reshape(width, -1)
        state = {
            "vectors.embeddings.weight": weights["embeddings"][np.append(0, network.rows(keys))] * unit,
            "vectors.offers.weight": weights["offers"].T * LEVELS * unit,
            "vectors.boundary": weights["boundary"] * unit,
            "window.linear.weight": window * step,
            "window.linear.bias": weights["window_bias"],
            "widen.linear.weight": weights["widen"].T,
            "widen.linear.bias": weights["widen_bias"],
            "narrow.weight": weights["narrow"].T,
            **{f"heads.{name}.weight": array.T for name, array in (heads | {MORPH: weights[MORPH]}).items()},
        }
        student.load_state_dict({name: torch.tensor(array, dtype=torch.float32) for name, array in state.items()})
        return student


class Teacher(Tagger):
    """A BiLSTM over the types and a language model's `vectors`.

    A corpus with conventions of its own has a term added to the heads, used for it alone.
    """

    in_bfloat16 = True

    def __init__(self, keys: Array, inventory: Inventory, heads: Mapping[str, int], streams: Sequence[Stream]) -> None:
        size, hidden, read = 128, 160, 192
        super().__init__(TypeVectors(keys, inventory, size), 2 * hidden, heads, bias=True)
        assert streams[0].vectors is not None
        self.read = nn.Linear(streams[0].vectors.shape[1], read, bias=False)
        self.lower = nn.LSTM(size + read, hidden, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * hidden, hidden, batch_first=True, bidirectional=True)
        self.skip = nn.Linear(size + read, 2 * hidden)
        self.dropout = nn.Dropout(0.25)
        self.departures = nn.ModuleDict()
        for stream in streams:
            for head in sorted(stream.targets.keys() - {MORPH}) if stream.own_conventions else ():
                departure = nn.Linear(2 * hidden, heads[head], bias=False)
                nn.init.zeros_(departure.weight)
                self.departures[f"{stream.name} {head}"] = departure

    def forward(self, types: Tensor, vectors: Tensor) -> list[Tensor]:
        both = self.dropout(torch.cat([self.vectors(types), self.read(vectors * VECTOR_STEP / 4)], -1))
        lower = self.dropout(self.lower(both)[0] + self.skip(both))
        return [lower + self.dropout(self.upper(lower)[0])]

    def logits(self, state: Tensor, head: str, stream: Stream) -> Tensor:
        logits = super().logits(state, head, stream)
        if self.training and (name := f"{stream.name} {head}") in self.departures:
            return logits + self.departures[name](state)
        return logits

    def kind_of(self, stream: Stream) -> tuple[str, ...]:
        return stream.name * stream.own_conventions, *stream.targets
