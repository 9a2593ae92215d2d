"""Sentences with their trees as arrays, and the batches that are drawn from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.document import Document
from presto.fields import NO_LINK, ROOT
from presto.syntax.network import alike
from presto.syntax.words import AnalysedWord, KnownWords

_LONGEST = 250  # words: a longer sentence is not learnt from
_MISTAKEN = 0.03  # the share of words that are shown with another analysis of their form


@dataclass
class Trees:
    words: Array  # their numbers in a KnownWords
    lengths: Array  # of the sentences
    heads: Array  # a few for each word, as distances from it; 0 is the root
    beliefs: Array  # in each of these heads; all 0 where the head is not known
    relations: Array  # the belief in each relation, for the first head
    vectors: Array | None = None  # a language model's, for teachers
    conventions: int = 0  # teachers are told which conventions a corpus follows
    share: float = 1  # of the training

    @classmethod
    def of(cls, document: Document, known: KnownWords, relations: Sequence[str]) -> Trees:
        """From a document that has been tagged with `universal`, and may have trees."""
        words, bounds = known.of(document)
        links = document.array("head") if "head" in document.fields else np.full(len(words), NO_LINK)
        names = document.labels("relation") if "head" in document.fields else Column.blank(len(words))
        heads = np.where(links < 0, 0, links - np.arange(len(words))).astype(np.int32)
        believed = (links >= ROOT).astype(np.float16)[:, None]
        labels = np.array([[name == each for each in relations] for name in names.values], np.float16)
        labels = labels.reshape(-1, len(relations))[names.codes] * believed
        return cls(words, np.diff(bounds[document.sentences]), heads[:, None], believed, labels)

    @property
    def starts(self) -> Array:
        return self.lengths.cumsum() - self.lengths

    def of_words(self, words: Array, lengths: Array) -> Trees:
        arrays = {name: getattr(self, name) for name in ("words", "heads", "beliefs", "relations", "vectors")}
        taken = {name: values[words] for name, values in arrays.items() if values is not None}
        return replace(self, lengths=lengths, **taken)

    def padded(self, starts: Array, lengths: Array) -> TreeBatch:
        inside = np.arange(lengths.max()) < lengths[:, None]
        places = starts[:, None] + np.arange(lengths.max()) * inside
        vectors = None if self.vectors is None else self.vectors[places]
        beliefs, relations = (each[places] * inside[..., None] for each in (self.beliefs, self.relations))
        heads = (self.heads[places] * inside[..., None]) + np.arange(lengths.max())[:, None]
        return TreeBatch(
            self.words[places], lengths, heads, beliefs, relations, vectors, np.full(len(starts), self.conventions)
        )


class TreeBatch(NamedTuple):
    """Sentences by words. Heads are places in the sentence, and the root is its own head."""

    words: Array
    lengths: Array
    heads: Array
    beliefs: Array
    relations: Array
    vectors: Array | None
    conventions: Array


def common_keys(words: Sequence[AnalysedWord], corpora: Sequence[Trees], least: int) -> list[str]:
    """A form needs more examples than other keys: it mostly repeats the modern spelling."""
    counts = Counter[str]()
    met = sum(np.bincount(each.words, minlength=len(words)) for each in corpora)
    for word, count in zip(words, np.asarray(met).tolist(), strict=True):
        for key in word.keys() if count else ():
            counts[key] += count
    return sorted(key for key, count in counts.items() if count >= least * (10 if key[0] == "f" else 1))


class Mistakes:
    """The tagger has seen the treebanks, and errs less on them than on new text. This makes up the difference."""

    def __init__(self, words: Sequence[AnalysedWord]) -> None:
        self._forms = Column.of(word.form for word in words).codes
        self._order, self._counts = self._forms.argsort(kind="stable"), np.bincount(self._forms)
        self._firsts = self._counts.cumsum() - self._counts

    def __call__(self, words: Array, random: np.random.Generator) -> Array:
        forms = self._forms[words]
        others = self._order[self._firsts[forms] + random.integers(self._counts[forms])]
        return np.where(random.random(words.shape) < _MISTAKEN, others, words)


def _stacked(parts: Sequence[TreeBatch]) -> TreeBatch:
    def stacked(arrays: Sequence[Array]) -> Array:
        shape = np.max([each.shape for each in arrays], 0)
        found, start = np.zeros((sum(map(len, arrays)), *shape[1:]), arrays[0].dtype), 0
        for each in arrays:
            found[start : start + len(each), *map(slice, each.shape[1:])] = each
            start += len(each)
        return found

    return TreeBatch._make(None if arrays[0] is None else stacked(arrays) for arrays in zip(*parts, strict=True))


def batches(corpora: Sequence[Trees], size: int, random: np.random.Generator) -> Iterator[TreeBatch]:
    """Without end, each of about `size` words, in sentences of like length."""
    starts, total = [each.starts for each in corpora], sum(each.share for each in corpora)
    while True:
        drawn = []
        for number, corpus in enumerate(corpora):
            usable = np.flatnonzero(corpus.lengths <= _LONGEST)
            count = int(100 * size * corpus.share / total / corpus.lengths[usable].mean()) + 1
            chosen = np.resize(random.permutation(usable), count)
            drawn.append(np.stack([np.full(count, number), starts[number][chosen], corpus.lengths[chosen]]))
        sources, firsts, lengths = random.permutation(np.hstack(drawn), axis=1)
        groups = list(alike(lengths, size, spare=3))
        for group in map(groups.__getitem__, random.permutation(len(groups))):
            own = ((corpora[number], group[sources[group] == number]) for number in np.unique(sources[group]))
            yield _stacked([corpus.padded(firsts[each], lengths[each]) for corpus, each in own])
