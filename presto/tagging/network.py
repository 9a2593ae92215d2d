"""The network, in numpy. A first layer reads five words; where it leaves a doubt, a second reads further.

The first layer is linear in each word, so it is worked out once for each type and a token costs five sums.
Its weights are small integers, whose products are exact in float32: a type's result does not depend on the
batch that it came in, and so neither does any output.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save

from presto.columns import Array
from presto.files import atomic
from presto.tagging.inventory import Inventory
from presto.translation import gettext

MAIN, UNIVERSAL = "main", "ud"  # the heads
WINDOW = (-2, -1, 0, 1, 2)
WIDER = (-4, -2, -1, 0, 1, 2, 4)  # the first layer's results that the second reads
MARGIN = WINDOW[-1] + WIDER[-1]
_SURE_OF_TAG = 3.0  # with this lead in log odds, the first layer's answer stands
_SURE_OF_MOOD = 2.5  # log odds: the que that calls for a subjunctive is often out of the first layer's sight
_TEMPERATURE = 1.4  # the network is surer than it should be: this fits works held out of its training
_CHUNK = 1024
MAX_LABELS = 1024
_LABEL_BITS = MAX_LABELS - 1
_LABELS = np.arange(MAX_LABELS, dtype=np.int32)[:, None]
_WIDER = np.array(WIDER) + WIDER[-1]


class Prediction(NamedTuple):
    label: Array
    confidence: Array  # the probability that the label is right, from its lead over the next


@dataclass
class Network:
    """The arrays of `weights`:

    keys             sorted feature hashes; row `i + 1` of `embeddings` is for `keys[i]`, and row 0 is zero
    embeddings, offers, boundary     integers that add up to a type's vector, in units of `scales[0]`
    window           integers, in units of `scales[1]`: from a type's vector to its part in each neighbour
    window_bias, widen_bias          added before each layer is rectified
    widen, narrow    the second layer; `morph` and one `head.NAME` for each tagset read either layer
    """

    weights: dict[str, Array]
    inventory: Inventory

    @cached_property
    def _unit(self) -> float:
        """The first layer's results are kept as int16, in this unit."""
        return float(self.weights["scales"][2])

    @cached_property
    def _floats(self) -> dict[str, Array]:
        floats = {
            name: array.astype(np.float32) for name, array in self.weights.items() if name not in ("keys", "embeddings")
        }
        for name in floats:
            if name in ("widen", "morph") or name.startswith("head."):
                floats[name] *= np.float32(self._unit)
        floats["narrow"] /= np.float32(self._unit)
        return floats

    @cached_property
    def _subjunctive(self) -> Array:
        return self._floats["morph"][:, self.inventory.features.index("MODE=sub")].copy()

    @cached_property
    def _zeros(self) -> Array:
        """numpy takes the maximum of two int16 arrays much faster than that of an array and a number."""
        return np.zeros((_CHUNK + 2 * MARGIN, self.width), np.int16)

    @property
    def width(self) -> int:
        return int(self.weights["narrow"].shape[1])

    def rows(self, keys: Array) -> Array:
        return embedding_rows(self.weights["keys"], keys)

    def _spread(self, vectors: Array) -> Array:
        embedding, window, unit = self.weights["scales"]
        parts = np.maximum(vectors, 0, out=vectors) @ self._floats["window"]
        parts *= np.float32(embedding * window / unit)
        parts[:, : self.width] += self._floats["window_bias"] / unit
        limit = np.iinfo(np.int16).max // len(WINDOW)
        return parts.clip(-limit, limit, out=parts).astype(np.int16).reshape(-1, self.width)

    def first_layer(self, keys: Array, offers: Array) -> Array:
        """For each type, one row for each place in the window."""
        rows, embeddings = self.rows(keys), self.weights["embeddings"]
        summed = embeddings.take(rows.T, 0).sum(0, dtype=np.int16)
        return self._spread(offers.astype(np.float32) @ self._floats["offers"] + summed)

    def boundary(self) -> Array:
        """The first layer of what stands between sentences."""
        return self._spread(self._floats["boundary"][None].copy())

    def predict(
        self, table: Array, types: Array, heads: Sequence[str], is_verb: Array
    ) -> tuple[list[Prediction], Array]:
        """Each head's answers, and the states that the first head read, from which `morphology` follows.

        `table` holds the types' first layers, and `types` has MARGIN boundaries at each end.
        `is_verb` says which of the first head's labels have a mood.
        """
        size, reach = len(types) - 2 * MARGIN, WIDER[-1]
        states = np.empty((size, self.width), np.float32)
        results = [Prediction(np.empty(size, np.int32), np.empty(size, np.float32)) for _ in heads]
        rows = types.astype(np.intp) * len(WINDOW)
        places = [rows + place for place in range(len(WINDOW))]
        for start in range(0, size, _CHUNK):
            end = min(start + _CHUNK, size)
            sums = table.take(rows[start : end + 2 * reach], 0)
            for place in range(1, len(WINDOW)):
                sums += table.take(places[place][start + place : end + 2 * reach + place], 0)
            hidden = np.maximum(sums, self._zeros[: len(sums)], out=sums).astype(np.float32)
            states[start:end] = hidden[reach:-reach]
            for head, result in zip(heads, results, strict=True):
                label, lead = self._read(hidden[reach:-reach], head)
                unsure = lead < _SURE_OF_TAG
                if result is results[0]:
                    verbs = is_verb.take(label).nonzero()[0]
                    unsure[verbs[np.abs(hidden.take(verbs + reach, 0) @ self._subjunctive) < _SURE_OF_MOOD]] = True
                doubtful = np.logical_and(unsure, rows[start + MARGIN : end + MARGIN]).nonzero()[0]
                if len(doubtful):
                    refined = self._refine(hidden, doubtful)
                    label[doubtful], lead[doubtful] = self._read(refined, head)
                    if result is results[0]:
                        states[start + doubtful] = refined
                result.label[start:end], result.confidence[start:end] = label, lead
        for result in results:
            np.divide(1, 1 + np.exp(result.confidence / -_TEMPERATURE), out=result.confidence)
        return results, states

    def morphology(self, states: Array) -> Array:
        """The log odds of each feature."""
        return states @ self._floats["morph"]

    def _refine(self, hidden: Array, tokens: Array) -> Array:
        wide = hidden.take(tokens[:, None] + _WIDER, 0).reshape(len(tokens), -1) @ self._floats["widen"]
        wide += self._floats["widen_bias"]
        return np.maximum(wide, 0, out=wide) @ self._floats["narrow"] + hidden.take(tokens + WIDER[-1], 0)

    def _read(self, hidden: Array, head: str) -> tuple[Array, Array]:
        """The best label, and its lead over the next, in log odds."""
        # With a row for each label, and the label's number in the last bits of each score, one pass of
        # `max` does what `argmax` and a softmax over short rows take several times longer to do.
        scores = self._floats[f"head.{head}"].T @ hidden.T
        bits = scores.view(np.int32)
        bits &= ~_LABEL_BITS
        bits |= _LABELS[: len(bits)]
        best = scores.max(0)
        label = best.view(np.int32) & _LABEL_BITS
        scores.ravel()[label * len(label) + np.arange(len(label))] = -np.inf
        return label, best - scores.max(0)

    def save(self, path: Path) -> None:
        with atomic(path) as stream:
            stream.write(save({name: np.ascontiguousarray(array) for name, array in self.weights.items()}))

    @classmethod
    def open(cls, path: Path, inventory: Inventory) -> Network:
        weights = load_file(path)
        if (len(weights["offers"]), weights["morph"].shape[1]) != (inventory.offers, len(inventory.features)):
            raise ValueError(gettext("its weights do not fit its categories and features"))
        return cls(weights, inventory)


def embedding_rows(known: Array, keys: Array) -> Array:
    """The row of each feature; 0 for one that training did not keep."""
    found = known.searchsorted(keys)
    return (found + 1) * (known.take(found, mode="clip") == keys)
