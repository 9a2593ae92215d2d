"""The compiled lexicon: modern forms in a trie, each with its analyses."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save

from presto.columns import Array, Column
from presto.files import atomic
from presto.lexicon.trie import Trie

_WEIGHT_STEP = 0.25


def hashes(strings: Iterable[str]) -> Array:
    return np.array([crc32(string.encode()) for string in strings], np.uint32)


class Entry(NamedTuple):
    form: str  # in lower case
    lemma: str
    pos: str
    morph: str = ""
    norm: str = ""  # only where the form itself is not modern
    weight: float = 0.0  # the log of how often the entry is met


@dataclass
class Lexicon:
    trie: Trie
    sizes: Array  # the number of entries at each node
    inflection: Array  # for each entry, an index into `inflections`
    lemma: Array  # and one into `lemmas`
    weight: Array
    inflections: list[tuple[str, str]]  # CATTEX tag and morphology
    lemmas: list[str]
    lemma_hashes: Array  # features use these, so a network outlives a renumbering of the lexicon
    norms: dict[int, str]

    @classmethod
    def compile(cls, entries: Iterable[Entry]) -> Lexicon:
        empty = np.zeros(0, np.uint8)
        return cls(Trie(empty, empty), empty, empty, empty, empty, [], [], empty, {}).extended(entries)

    def extended(self, entries: Iterable[Entry]) -> Lexicon:
        """With more entries, under a root of their own. Existing numbers do not move."""
        listed = list(entries)
        trie, nodes = Trie.of({entry.form for entry in listed})
        listed.sort(key=lambda entry: (nodes[entry.form], -entry.weight, entry))
        lemmas = Column.of([*self.lemmas, *sorted({entry.lemma for entry in listed})]).values
        inflections = list(dict.fromkeys([*self.inflections, *sorted({entry[2:4] for entry in listed})]))
        lemma_number = {lemma: number for number, lemma in enumerate(lemmas)}
        inflection_number = {inflection: number for number, inflection in enumerate(inflections)}
        sizes = np.bincount(np.array([nodes[entry.form] for entry in listed], int), minlength=len(trie))
        weights = np.round(np.array([entry.weight for entry in listed]) / _WEIGHT_STEP) * _WEIGHT_STEP
        norms = {number: entry.norm for number, entry in enumerate(listed, len(self.lemma)) if entry.norm}
        return Lexicon(
            self.trie.beside(trie),
            np.append(self.sizes, sizes).astype(np.uint8),
            np.append(self.inflection, [inflection_number[entry[2:4]] for entry in listed]).astype(np.uint16),
            np.append(self.lemma, [lemma_number[entry.lemma] for entry in listed]).astype(np.int32),
            np.append(self.weight, weights).astype(np.float32),
            inflections,
            lemmas,
            np.append(self.lemma_hashes, hashes(lemmas[len(self.lemmas) :])),
            self.norms | norms,
        )

    def without(self, numbers: Sequence[int]) -> Lexicon:
        weight = self.weight.copy()
        weight[list(numbers)] = -np.inf
        return replace(self, weight=weight)

    @cached_property
    def firsts(self) -> Array:
        """The first entry of each node."""
        return self.sizes.cumsum(dtype=np.int32) - self.sizes

    @cached_property
    def nodes(self) -> Array:
        """The node of each entry."""
        return np.arange(len(self.sizes), dtype=np.int32).repeat(self.sizes)

    @cached_property
    def is_old(self) -> Array:
        """For each entry, whether its form is not today's. A phrase with hyphens, or a lone letter, may well be."""
        old = np.zeros(len(self.lemma), bool)
        old[[entry for entry, norm in self.norms.items() if norm.isalpha()]] = True
        return old

    @cached_property
    def inflection_hashes(self) -> Array:
        return hashes(map(" ".join, self.inflections))

    def lemma_and_tag(self, entry: int) -> tuple[str, str]:
        return self.lemmas[self.lemma[entry]], self.inflections[self.inflection[entry]][0]

    def __iter__(self) -> Iterator[Entry]:
        columns = zip(self.lemma.tolist(), self.inflection.tolist(), self.weight.tolist(), strict=True)
        forms = self.trie.words(self.nodes)
        for number, (lemma, inflection, weight) in enumerate(columns):
            if weight > -np.inf:
                pos, morph = self.inflections[inflection]
                yield Entry(forms[number], self.lemmas[lemma], pos, morph, self.norms.get(number, ""), weight)

    def save(self, path: Path) -> None:
        tables = json.dumps({"inflections": self.inflections, "norms": self.norms}, ensure_ascii=False)
        arrays = {
            "letters": self.trie.letters,
            "fanout": self.trie.fanout,
            "sizes": self.sizes,
            "inflection": self.inflection,
            "lemma": self.lemma,
            "weight": (self.weight / _WEIGHT_STEP).astype(np.int8),
            "lemmas": np.frombuffer("\n".join(self.lemmas).encode(), np.uint8),
            "lemma_hashes": self.lemma_hashes,
            "tables": np.frombuffer(tables.encode(), np.uint8),
        }
        with atomic(path) as stream:
            stream.write(save(arrays))

    @classmethod
    def open(cls, path: Path) -> Lexicon:
        arrays = load_file(path)
        tables = json.loads(arrays["tables"].tobytes())
        return cls(
            Trie(arrays["letters"], arrays["fanout"]),
            arrays["sizes"],
            arrays["inflection"],
            arrays["lemma"],
            arrays["weight"] * np.float32(_WEIGHT_STEP),
            [(pos, morph) for pos, morph in tables["inflections"]],
            arrays["lemmas"].tobytes().decode().split("\n"),
            arrays["lemma_hashes"],
            {int(number): norm for number, norm in tables["norms"].items()},
        )
