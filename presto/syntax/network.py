"""The parser's network in numpy: summed embeddings, layers of LSTMs in both directions, then arcs and relations.

`training.parsing.layers` is its twin in torch, and has the same names for the weights.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from presto.columns import Array, spread
from presto.errors import InputError
from presto.files import atomic
from presto.syntax.words import SLOTS, AnalysedWord

FORMAT = 1
_REACHES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25, 45])  # where each range of distances starts
DISTANCES = 2 * len(_REACHES) + 1
IMPOSSIBLE = -1e4
_ROWS = 512


def distance_class(offsets: Array) -> Array:
    """A word that is its own head stands for the root, here and in all scores."""
    return len(_REACHES) + np.sign(offsets) * _REACHES.searchsorted(abs(offsets), "right")


@lru_cache(128)
def distance_cells(length: int) -> Array:
    """For each word and each head, the place of their distance in a sentence's table of words by distances."""
    places = np.arange(length)
    return places[:, None] * DISTANCES + distance_class(places - places[:, None])


def alike(lengths: Array, most_words: int, spare: float = 1.25) -> Iterator[Array]:
    """The sentences in groups of about the same length, the longest first."""
    order = (-lengths).argsort(kind="stable")
    descending, start = -lengths[order], 0
    while start < len(order):
        longest = int(-descending[start])
        end = min(int(descending.searchsorted(4 - longest / spare)), start + max(most_words // longest, 1))
        yield order[start:end]
        start = end


def key_numbers(keys: dict[str, int], words: Sequence[AnalysedWord]) -> Array:
    """Of each word's slots; 0 for a key that has no embedding."""
    wanted = (key for word in words for key in word.keys())  # noqa: SIM118
    return np.fromiter(map(keys.get, wanted, repeat(0)), np.int32).reshape(-1, SLOTS)


class States(NamedTuple):
    """What the network has made of each word."""

    dependent: Array
    head: Array
    distances: Array
    labelled: Array
    labelling: Array


class _Layer(NamedTuple):
    """Both directions. Weights are scaled so that one `exp` gives three gates: forgetting, the new value, output."""

    inputs: Array  # the last row is the bias
    recurrent: Array


@dataclass(eq=False)
class ParserNetwork:
    keys: dict[str, int]  # from 1
    relations: list[str]
    weights: dict[str, Array]  # as stored: the embeddings in int8, with their `scales`, and the rest in float16
    seen: Array = field(default_factory=lambda: np.zeros(0, np.uint32))  # see training.evaluate.overlap

    def save(self, path: Path) -> None:
        names = np.frombuffer(json.dumps([list(self.keys), self.relations], ensure_ascii=False).encode(), np.uint8)
        with atomic(path) as stream:
            stream.write(save(self.weights | {"names": names, "seen": self.seen}, {"format": str(FORMAT)}))

    @classmethod
    def open(cls, path: Path) -> ParserNetwork:
        with safe_open(path, "numpy") as file:
            if (version := (file.metadata() or {})["format"]) != str(FORMAT):
                raise InputError(
                    path, f"the parser has format {version} and this presto reads {FORMAT}; upgrade presto"
                )
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        seen = weights.pop("seen")
        keys, relations = json.loads(weights.pop("names").tobytes())
        return cls({key: number for number, key in enumerate(keys, 1)}, relations, weights, seen)

    @property
    def depth(self) -> int:
        return sum(name.endswith("0.recurrent") for name in self.weights)

    @cached_property
    def _dense(self) -> dict[str, Array]:
        return {name: each.T.astype(np.float32, "C") for name, each in self.weights.items() if name != "embeddings"}

    @cached_property
    def _layers(self) -> list[_Layer]:
        def both(layer: int, *names: str) -> Array:
            found = np.stack(
                [np.vstack([self._dense[f"layers.{layer}.{way}.{name}"] for name in names]) for way in (0, 1)]
            )
            return found * np.float32([-1, -2, -1]).repeat(found.shape[-1] // 3)

        return [_Layer(both(at, "inputs", "bias"), both(at, "recurrent")) for at in range(self.depth)]

    def embed(self, words: Sequence[AnalysedWord]) -> Array:
        numbers = key_numbers(self.keys, words)
        return np.einsum("wsd,ws->wd", self.weights["embeddings"][numbers], self._dense["scales"][numbers])

    def read(self, vectors: Array, words: Array, lengths: Array) -> States:
        """`words` are rows of `vectors`, sentence after sentence, the longest first."""
        running = (-lengths).searchsorted(-np.arange(lengths[0]))  # the sentences that reach each step
        sentence, step = spread(np.zeros_like(running), running), np.arange(len(running)).repeat(running)
        ends = lengths.cumsum()[sentence]
        order = np.stack([ends - lengths[sentence] + step, ends - 1 - step])
        steps, width = list(pairwise([0, *running.cumsum().tolist()])), vectors.shape[1]
        back, (distinct, places) = order.argsort(), np.unique(words, return_inverse=True)
        # The stream stays in the order of the onward steps. Its last column is for the bias.
        known = np.column_stack([vectors[distinct], np.ones(len(distinct), np.float32)])
        stream, mirror = known[places[order[0]]], back[0][order[1]]
        found = np.empty((2, len(words), width), np.float32)
        for layer in self._layers:
            for way in (0, 1):
                if layer is self._layers[0]:  # once for each distinct word
                    gates = partial(_rows, known @ layer.inputs[way], places[order[way]])
                else:
                    gates = partial(_products, stream[mirror] if way else stream, layer.inputs[way])
                _recur(gates, layer.recurrent[way], steps, found[way])
            found[1] = found[1][mirror]
            stream[:, :width] += found[0] + found[1]
        return self._states(found.transpose(1, 0, 2)[back[0]].reshape(len(words), -1))

    def _states(self, read: Array) -> States:
        dense = self._dense
        found = read @ dense["output.weight"] + dense["output.bias"]
        arc, label = len(dense["biaffine.weight"]), len(dense["relations.weight"])
        dependent, head, labelled, labelling, distances = np.hsplit(found, np.cumsum([arc, arc, label, label]))
        dependent = np.maximum(dependent, 0) @ dense["biaffine.weight"] + dense["biaffine.bias"]
        return States(dependent, np.maximum(head, 0), distances, labelled, labelling)

    def arcs(self, states: States, words: Array, governs: Array, inside: Array) -> Array:
        """For sentences of `words`, padded where not `inside`: the log probability of each head of each word.

        A word that `governs` not is a head, or the root, only for want of any other.
        """
        scores = states.dependent[words] @ states.head[words].transpose(0, 2, 1)
        scores += states.distances[words].reshape(len(words), -1).take(distance_cells(words.shape[1]), 1)
        scores += (np.float32(IMPOSSIBLE / 10) * ~governs + np.float32(IMPOSSIBLE) * ~inside)[:, None]
        return log_softmax(scores)

    def labels(self, states: States, words: Array, heads: Array) -> Array:
        """The log probability of each relation, for these arcs."""
        dense = self._dense
        hidden = (
            states.labelled[words] + states.labelling[heads] + dense["offsets.weight"].T[distance_class(heads - words)]
        )
        return log_softmax(np.maximum(hidden, 0) @ dense["relations.weight"] + dense["relations.bias"])


def log_softmax(scores: Array) -> Array:
    """In place."""
    scores -= scores.max(-1, keepdims=True)
    scores -= np.log(np.exp(np.maximum(scores, -60)).sum(-1, keepdims=True))
    return scores


def _rows(table: Array, rows: Array, span: slice) -> Array:
    return table[rows[span]]


def _products(values: Array, weights: Array, span: slice) -> Array:
    return values[span] @ weights


@np.errstate(over="ignore")
def _recur(gates: Callable[[slice], Array], recurrent: Array, steps: list[tuple[int, int]], found: Array) -> None:
    """`gates` gives what the inputs add to some rows. It is asked for as many as stay in the processor's cache."""
    width, first, ready = len(recurrent), 0, found[:0]
    state = cell = np.zeros((steps[0][1], width), np.float32)
    for start, end in steps:
        if end > first + len(ready):
            first, ready = start, gates(slice(start, max(end, start + _ROWS)))
        now = state[: end - start] @ recurrent
        now += ready[start - first : end - first]
        np.exp(now, out=now)
        now += 1
        np.divide(1, now, out=now)
        new = now[:, width : 2 * width] * 2
        new -= 1
        cell = cell[: end - start]
        cell -= new
        cell *= now[:, :width]
        cell += new
        state = np.multiply(np.tanh(cell, out=new), now[:, 2 * width :], out=found[start:end])
