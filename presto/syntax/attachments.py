"""Rules that move a phrase to another head, after Brill and Resnik (1994).

A phrase that follows its head could depend on any word that is still open where it starts. The rules name four.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presto import trees
from presto.columns import Array, Column
from presto.syntax.words import AnalysedWord
from presto.tagging import corrections
from presto.tagging.corrections import Subject, TagRule

SITES = ("noun", "higher-noun", "verb", "higher-verb")
OTHER = "other"
SUBJECT = Subject("attachment", ("opener", "word", "upos", "noun", "verb"), "opener=avec, verb=parler, upos=propn", 0)
_NOUNS, _VERBS = ("NOUN", "PROPN", "PRON", "NUM"), ("VERB", "AUX", "ADJ")
_OPENERS, _MOVABLE = ("ADP", "SCONJ", "CCONJ", "PRON"), ("NOUN", "PROPN", "PRON", "NUM", "VERB", "ADJ", "ADV")
_DEEPEST = 12  # heads above the word before the phrase


class MovablePhrases(NamedTuple):
    """Those that could be moved."""

    words: Array  # the head word of each
    firsts: Array
    sites: Array  # a word, or -1, for each of SITES
    lemmas: Column
    features: dict[str, Column]

    def named(self, heads: Array) -> Column:
        """The site at which each has its head."""
        matches = np.column_stack([self.sites == heads[self.words, None], np.ones(len(self.words), bool)])
        return Column([*SITES, OTHER], matches.argmax(1).astype(np.int32))


def phrases(known: Sequence[AnalysedWord], words: Array, heads: Array) -> MovablePhrases:
    """`words` are numbers in `known`, and a root is its own head."""
    distinct, codes = np.unique(words, return_inverse=True)
    tags = Column.of(known[word].upos for word in distinct.tolist()).take(codes)
    lemmas = Column.of(["-", *(corrections.fold(known[word].lemma) for word in distinct.tolist())])
    lemmas, places = lemmas.take(np.append(codes + 1, 0)), np.arange(len(heads))
    is_word = tags.where("PUNCT".__ne__)
    firsts = trees.spans(heads, is_word)[0]
    chosen = np.flatnonzero((heads < firsts) & tags.where(_MOVABLE.__contains__))
    firsts, sites = firsts[chosen], np.full((len(chosen), len(SITES)), -1)
    above = np.maximum.accumulate(np.where(is_word, places, 0))[firsts - 1]
    kinds, is_open = [tags.where(each.__contains__) for each in (_NOUNS, _VERBS)], np.ones(len(chosen), bool)
    for _ in range(_DEEPEST):
        for nearest, is_kind in zip((0, 2), kinds, strict=True):
            for site in (nearest + 1, nearest):
                is_next = (sites[:, site] < 0) & ((site == nearest) | (sites[:, nearest] >= 0))
                sites[:, site] = np.where(is_next & is_open & is_kind[above] & (above < firsts), above, sites[:, site])
        is_open &= heads[above] != above
        above = heads[above]
    features = {
        "opener": lemmas.take(np.where(tags.where(_OPENERS.__contains__)[firsts] & (firsts < chosen), firsts, -1)),
        "upos": Column([tag.lower() for tag in tags.values], tags.codes[chosen]),
        "noun": lemmas.take(sites[:, 0]),
        "verb": lemmas.take(sites[:, 2]),
    }
    return MovablePhrases(chosen, firsts, sites, lemmas.take(chosen), features)


def moved(rules: Sequence[TagRule], found: MovablePhrases, heads: Array) -> Array:
    """The heads after the rules. A site lies left of the whole phrase, so no cycle can come of it."""
    before, heads = found.named(heads), heads.copy()
    after = corrections.apply(rules, found.lemmas, np.array([0, len(before)]), before, found.features).codes
    chosen = np.flatnonzero((after != before.codes) & (after < len(SITES)))
    sites = found.sites[chosen, after[chosen]]
    heads[found.words[chosen[sites >= 0]]] = sites[sites >= 0]
    return heads
