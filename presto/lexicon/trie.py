"""A trie held in arrays, so that thousands of words take each step together."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from presto.columns import Array
from presto.lexicon.alphabet import EDGE, SYMBOLS, points_of
from presto.tokenizer import from_code_points

_BIT = np.uint64(1) << np.arange(64, dtype=np.uint64)
_BELOW = _BIT - np.uint64(1)
_TO_CODES = {ord(symbol): code for code, symbol in enumerate(SYMBOLS)}


class Trie:
    """Nodes are numbered breadth first, so a node's children are neighbours. A root's letter is 0."""

    def __init__(self, letters: Array, fanout: Array) -> None:
        self.letters, self.fanout = letters, fanout
        self.roots = np.flatnonzero(letters == 0)
        self.first = fanout.cumsum(dtype=np.int32) - fanout + 1
        for root in self.roots[1:]:
            self.first[root:] += 1
        # The bits of a node's children are distinct, so a running sum gives their union.
        sums = np.zeros(len(letters) + 1, np.uint64)
        _BIT.take(letters).cumsum(out=sums[1:])
        self.children = sums.take(self.first + fanout) - sums.take(self.first)

    @classmethod
    def of(cls, words: Iterable[str]) -> tuple[Trie, dict[str, int]]:
        """A trie of the words, and the node of each."""
        spelt = {word: word.translate(_TO_CODES) for word in words}
        prefixes = {codes[:end] for codes in spelt.values() for end in range(len(codes) + 1)} | {""}
        order = sorted(sorted(prefixes), key=len)
        node = {prefix: number for number, prefix in enumerate(order)}
        letters = np.array([0, *(ord(prefix[-1]) for prefix in order[1:])], np.uint8)
        parents = np.array([node[prefix[:-1]] for prefix in order[1:]], np.int64)
        fanout = np.bincount(parents, minlength=len(order)).astype(np.uint8)
        return cls(letters, fanout), {word: node[codes] for word, codes in spelt.items()}

    def __len__(self) -> int:
        return len(self.letters)

    def beside(self, other: Trie) -> Trie:
        """Both tries as one with two roots; the nodes of `other` come after ours."""
        return Trie(np.append(self.letters, other.letters), np.append(self.fanout, other.fanout))

    def step(self, nodes: Array, letters: Array) -> tuple[Array, Array]:
        """Which of the nodes have a child by their letter, and those children."""
        children = self.children.take(nodes)
        alive = (children & _BIT.take(letters)).astype(bool).nonzero()[0]
        rank = np.bitwise_count(children.take(alive) & _BELOW.take(letters.take(alive)))
        return alive, self.first.take(nodes.take(alive)) + rank

    def find(self, codes: Array, starts: Array) -> Array:
        """The node of each word from `alphabet.encode`, under the first root; 0 where there is none."""
        found = np.zeros(len(starts) - 1, np.int32)
        word, place, node = np.arange(len(found)), starts[:-1], found.copy()
        while len(word):
            letter = codes.take(place)
            found[word] = node * (letter == EDGE)
            alive, node = self.step(node, letter)
            word, place = word.take(alive), place.take(alive) + 1
        return found

    @cached_property
    def _parents(self) -> Array:
        parents = np.arange(len(self), dtype=np.int32).repeat(self.fanout)
        return np.insert(parents, self.roots - np.arange(len(self.roots)), self.roots)

    def words(self, nodes: Array) -> list[str]:
        rows = []
        while (letters := self.letters.take(nodes)).any():
            rows.append(letters)
            nodes = self._parents.take(nodes)
        if not rows:
            return [""] * len(nodes)
        backwards = np.array([*rows, np.zeros(len(nodes), np.uint8)]).T
        return from_code_points(points_of(backwards.ravel()[::-1])).split()[::-1]
