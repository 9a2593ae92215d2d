"""Which tokens are several words. lexicons/tokens.tsv says where a form could be cut, and learnt weights if it is."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from presto.columns import Array, Growing
from presto.lexicon.lookup import Candidates
from presto.lexicon.store import hashes
from presto.tagging import evidence
from presto.tagging.types import KnownTypes, neighbours
from presto.tokenizer import HYPHEN, listed_words, word_lists

# Scores are log frequencies: see lookup.Candidates.
_COMMON, _PLAIN = 1.0, 1.5  # a form with a better or a cheaper reading is only cut in old spelling that glues
_SURE_LEAD = 8.0  # of the second word over the whole form, for a form in small letters to show such a passage
_MOST_BEHIND = 6.0  # that a rare second word may be behind the whole form
_NEAR_GLUED, _FAR_FROM_APOSTROPHE = 40, 100  # tokens
_NOWHERE = 1 << 30
_DISTANCES = np.array([4, 12, 40, 100, _NOWHERE // 2])
_MAY, _MUST, _HAS_APOSTROPHE = 1, 2, 3  # what a form's spelling says


@cache
def _first_word() -> re.Pattern[str]:
    lists = word_lists()
    return re.compile(f"{lists['glued_adverb']}{HYPHEN}?+(?=..)|{lists['glued_elided']}(?={lists['glued_before']})")


@cache
def _adverb() -> re.Pattern[str]:
    return re.compile(word_lists()["glued_adverb"])


@cache
def _phrases() -> dict[str, list[str]]:
    return {phrase.replace("+", ""): phrase.split("+") for phrase in listed_words()["glued_phrases"]}


def cuts_of(form: str) -> tuple[int, ...]:
    """The number of characters before each word that the form could hold, but for the first."""
    found = None if form.lower() in _phrases() else _first_word().match(form)
    start = found.end() if found else 0
    return tuple(filter(None, accumulate([start, *map(len, _phrases().get(form[start:].lower(), [])[:-1])])))


def words_in(form: str) -> list[str]:
    return [form[start:end] for start, end in pairwise((0, *cuts_of(form), len(form)))]


def _spelling(form: str) -> int:
    if form[-1] in "'’ʼ":
        return _HAS_APOSTROPHE
    if form.lower() in _phrases():
        return _MUST
    if not (found := _first_word().match(form)):
        return 0
    return _MUST if found[0][-1] in "-‐‑" or form[found.end() :].lower() in _phrases() else _MAY


def _distances(tokens: Array, marked: Array) -> Array:
    """From each of the tokens to the nearest other that is marked."""
    padded = np.concatenate([[-_NOWHERE], marked, [_NOWHERE]])
    before, after = padded.searchsorted(tokens) - 1, padded.searchsorted(tokens, "right")
    return np.minimum(tokens - padded.take(before), padded.take(after) - tokens)


def _band(scores: Array) -> Array:
    return (scores.clip(-16, 12) // 2 + 8).astype(np.int64)


class Cutter:
    def __init__(self, types: KnownTypes, weights: Array) -> None:
        self._types, self._weights = types, weights
        self._spelling = Growing(np.uint8)
        self._spelling.pad(1, 0)
        types.listeners.append(self._add_types)

    def _add_types(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        self._spelling.append(np.fromiter(map(_spelling, forms), np.uint8, len(forms)) * (found.roman == 0))

    def glued(self, types: Array, sentences: Array) -> Array:
        """The tokens that are the `words_in` their form. A form that a user has put in the lexicon is one word."""
        asked, slots = self.questions(types, sentences)
        certain = (self._spelling.take(types) == _MUST).nonzero()[0]
        found = np.union1d(asked[evidence.weight(self._weights, slots) > 0], certain)
        return found[~self._types.best(types.take(found)).is_patch]

    def questions(self, types: Array, sentences: Array) -> tuple[Array, Array]:
        """The tokens that may be two words, and the slots of the evidence on each."""
        known, spelling = self._types, self._spelling.take(types)
        tokens, apostrophes = (spelling == _MAY).nonzero()[0], (spelling == _HAS_APOSTROPHE).nonzero()[0]
        scores = known.best_score.take(types.take(tokens))
        rare = (scores < _COMMON).nonzero()[0]
        best = known.best(types.take(tokens.take(rare)))
        rare = rare[(best.cost > _PLAIN) | (best.score == -np.inf)]
        rests = known.best_score.take(self._second_words(types.take(tokens.take(rare))))
        sure = tokens.take(rare[rests > np.maximum(scores.take(rare), -12) + _SURE_LEAD])
        sure = sure[np.array([known.forms[each][0].islower() for each in types.take(sure).tolist()], bool)]

        asked = np.zeros(len(types), bool)
        for start, end in _gluing(len(types), apostrophes, sure):
            asked[start:end] = True
        asked, old = asked.take(tokens), known.is_old.take(types).nonzero()[0]
        near_old = _distances(tokens[asked], np.union1d(old, sure)) < _NEAR_GLUED if asked.any() else asked[:0]
        asked[asked] = near_old | known.is_old.take(types.take(tokens[asked]))
        asked[rare] = True
        tokens = tokens[asked]
        rests = self._second_words(types.take(tokens))
        possible = known.best_score.take(rests) > np.minimum(scores[asked] - _MOST_BEHIND, _COMMON)
        tokens, rests = tokens[possible], rests[possible]
        near = (_DISTANCES.searchsorted(_distances(tokens, marked)) for marked in (apostrophes, sure))
        return tokens, evidence.slots(self._features(types, sentences, tokens, rests, *near), evidence.DIVISION_BITS)

    def _second_words(self, types: Array) -> Array:
        distinct, places = np.unique(types, return_inverse=True)
        forms = map(self._types.forms.__getitem__, distinct.tolist())
        return self._types.beside([form[cuts_of(form)[0] :] for form in forms], distinct).take(places)

    def _features(
        self, types: Array, sentences: Array, tokens: Array, rests: Array, apostrophe: Array, glued: Array
    ) -> list[evidence.Feature]:
        known = self._types
        distinct, places = np.unique(types.take(tokens), return_inverse=True)
        forms = list(map(known.forms.__getitem__, distinct.tolist()))
        form = hashes(map(known.folded.__getitem__, distinct.tolist())).take(places)
        first = hashes(known.analyser.fold([each[: cuts_of(each)[0]] for each in forms])).take(places)
        is_elided = np.array([not _adverb().match(each) for each in forms], bool).take(places)
        capitals = np.array([each[0].isupper() + 2 * (not each[1:].islower()) for each in forms], int).take(places)
        whole, rest, bare = known.best(types.take(tokens)), known.best(rests), known.bare.take(rests)
        before, after = (known.best(neighbours(types, sentences, tokens, offset)) for offset in (-1, 1))
        score, lead = _band(whole.score), _band(rest.score - np.maximum(whole.score, -12))
        return [
            (first,),
            (form,),
            (is_elided, score, _band(rest.score)),
            (first, lead),
            (first, rest.inflection),
            (first, rest.tag),
            (first, rest.lemma),
            (whole.cost.astype(int), rest.cost.astype(int)),
            (is_elided, apostrophe, glued),
            (is_elided, apostrophe, score),
            (is_elided, glued, score),
            (is_elided, apostrophe, bare),
            (capitals, before.tag == 0, apostrophe),
            (capitals, whole.tag, score),
            *((form, side) for side in (before.lemma, before.tag, after.lemma, after.tag, after.inflection)),
            *((first, rest.tag, side) for side in (before.lemma, before.tag, after.tag)),
            *((whole.tag, side) for side in (before.lemma, before.tag, after.tag)),
        ]


def _gluing(size: int, apostrophes: Array, sure: Array) -> list[tuple[int, int]]:
    """The passages where even a common word may be two: far from any apostrophe, or near words that are glued."""
    edges = np.concatenate([[-1], apostrophes, [size]])
    gaps = (np.diff(edges) > (_FAR_FROM_APOSTROPHE if len(apostrophes) else 0)).nonzero()[0]
    starts = np.append(edges.take(gaps) + 1, (sure - _NEAR_GLUED).clip(0))
    return list(zip(starts.tolist(), np.append(edges.take(gaps + 1), sure + _NEAR_GLUED).tolist(), strict=True))
