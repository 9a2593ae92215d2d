"""New trees from those of a treebank: with phrases exchanged, or without the words that older French could omit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from presto import trees
from presto.columns import Array
from presto.syntax.words import AnalysedWord
from presto.training.parsing.examples import Trees

_EXCHANGED = ("nsubj", "obj", "obl", "nmod", "conj", "appos", "advcl", "ccomp", "xcomp", "acl", "acl:relcl")
_EXCHANGES = 0.25  # the share of such phrases
_OMITTED = {("nsubj", "PRON"): 0.3, ("expl", "PRON"): 0.2, ("det", "DET"): 0.15, ("advmod", "pas"): 0.4}

Sentence = list[tuple[int, int]]  # for each word: the one that it is a copy of, and its head's place in the sentence


def _made(corpus: Trees, sentences: Iterable[Sentence]) -> Trees:
    listed = list(sentences)
    sources, offsets = np.array([(word, head - at) for each in listed for at, (word, head) in enumerate(each)]).T
    copy = corpus.of_words(sources, np.array(list(map(len, listed))))
    return replace(copy, heads=offsets[:, None].astype(np.int32))


def _columns(
    corpus: Trees, words: Sequence[AnalysedWord], relations: Sequence[str]
) -> tuple[Array, list[str], list[AnalysedWord]]:
    names = [relations[label] for label in corpus.relations.argmax(1).tolist()]
    return corpus.heads[:, 0] + np.arange(len(corpus.words)), names, [words[each] for each in corpus.words.tolist()]


def exchanged(corpus: Trees, words: Sequence[AnalysedWord], relations: Sequence[str], copies: int, seed: int) -> Trees:
    """A phrase gives way to another of the same relation, tag and form of verb, on the same side of a like head."""
    (heads, names, read), random = _columns(corpus, words, relations), np.random.default_rng(seed)
    firsts, lasts = trees.spans(heads)
    kinds, alike = dict[int, tuple[object, ...]](), defaultdict(list)
    for word in (word for word, name in enumerate(names) if name in _EXCHANGED):
        above = heads[firsts[word] : lasts[word] + 1]
        if (
            np.flatnonzero((above < firsts[word]) | (above > lasts[word])).tolist() == [word - firsts[word]]
            and "root" not in names[firsts[word] : lasts[word] + 1]
        ):
            own, head = read[word], read[heads[word]]
            edges = (read[edge].upos == "PUNCT" for edge in (firsts[word], lasts[word]))
            kinds[word] = names[word], own.upos, "Fin" in own.features, head.upos, word < heads[word], *edges
            alike[kinds[word]].append(word)

    def varied(start: int, end: int) -> Sentence:
        swaps, taken = dict[int, tuple[int, int]](), np.zeros(end - start, bool)
        for word in random.permutation(np.arange(start, end)).tolist():
            span = slice(firsts[word] - start, lasts[word] + 1 - start)
            if word in kinds and random.random() < _EXCHANGES and not taken[span].any() and len(taken[span]) < 25:
                swaps[firsts[word]], taken[span] = (word, random.choice(alike[kinds[word]])), True
        # Each word is known by its number, and by the phrase that it stands in for, if any.
        arcs = dict[tuple[int, int], tuple[int, int]]()
        for place in range(start, end):
            if place in swaps:
                word, other = swaps[place]
                for each in range(firsts[other], lasts[other] + 1):
                    arcs[word, each] = (-1, heads[word]) if each == other else (word, heads[each])
            elif not taken[place - start]:
                arcs[-1, place] = -1, heads[place]
        places = {key: at for at, key in enumerate(arcs)}
        return [(key[1], places[head]) for key, head in arcs.items()]

    spans = [(start, start + length) for start, length in zip(corpus.starts.tolist(), corpus.lengths, strict=True)]
    return _made(corpus, (varied(*span) for span in spans * copies))


def archaised(corpus: Trees, words: Sequence[AnalysedWord], relations: Sequence[str], seed: int) -> Trees:
    """The parser reads modern spellings, so what is left to archaise is the syntax."""
    heads, names, read = _columns(corpus, words, relations)
    odds = [
        _OMITTED.get((name, word.upos)) or _OMITTED.get((name, word.lemma), 0)
        for name, word in zip(names, read, strict=True)
    ]
    kept = np.random.default_rng(seed).random(len(heads)) >= odds
    kept[heads] = True
    places = kept.cumsum() - 1
    copy = corpus.of_words(np.flatnonzero(kept), np.add.reduceat(kept.astype(int), corpus.starts))
    return replace(copy, heads=(places[heads] - places)[kept, None].astype(np.int32))
