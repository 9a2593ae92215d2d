"""Which tokens are several words: of those that could be, the ones that learnt weights say are."""

from collections.abc import Sequence

import numpy as np

from presto.columns import Array, Growing, gaps
from presto.lexicon.lookup import Candidates
from presto.lexicon.store import hashes
from presto.tagging import evidence
from presto.tagging.division.parts import HAS_APOSTROPHE, MAY, MUST, adverb, by_spelling, cuts_of
from presto.tagging.types import KnownTypes, neighbours

# Scores are log frequencies: see lookup.Candidates.
_COMMON, _PLAIN = 1.0, 1.5  # a form with a better or a cheaper reading is only cut in old spelling that glues
_SURE_LEAD = 8.0  # of the second word over the whole form, for a form in small letters to show such a passage
_MOST_BEHIND = 6.0  # that a rare second word may be behind the whole form
_NEAR_GLUED, _FAR_FROM_APOSTROPHE = 40, 100  # tokens
_NOWHERE = 1 << 30
_DISTANCES = np.array([4, 12, 40, 100, _NOWHERE // 2])
_SUSPECT, _SUSPECT_NAME = 4, 5  # in place of MAY: a form with no such reading, and one with a capital too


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
        self._kind = Growing(np.uint8)
        # Once a type has been asked about: its second word's type, and what `_add_parts` says of its spelling.
        self._rest, self._spelling = Growing(np.int32), Growing(np.uint32, 4)
        self._kind.pad(1, 0)
        types.listeners.append(self._add_types)

    def _add_types(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        kinds = np.fromiter(map(by_spelling, forms), np.uint8, len(forms)) * (found.roman == 0)
        is_rare = (found.of_best(found.score, -np.inf) < _COMMON) & (found.of_best(found.cost, np.inf) > _PLAIN)
        for at in ((kinds == MAY) & is_rare).nonzero()[0].tolist():
            kinds[at] = _SUSPECT if forms[at][0].islower() or adverb().match(forms[at]) else _SUSPECT_NAME
        self._kind.append(kinds)

    def glued(self, types: Array, sentences: Array) -> Array:
        """The tokens that are the `words_in` their form. A form that a user has put in the lexicon is one word."""
        asked, slots = self.questions(types, sentences)
        found = (self._kind.take(types) == MUST).nonzero()[0]
        if len(asked):
            found = np.sort(np.append(asked[evidence.weight(self._weights, slots) > 0], found))
        return found[~self._types.best(types.take(found)).is_patch] if len(found) else found

    def questions(self, types: Array, sentences: Array) -> tuple[Array, Array]:
        """The tokens that may be two words, and the slots of the evidence on each."""
        scores, kinds = self._types.best_score, self._kind.take(types)
        apostrophes, suspects = (kinds == HAS_APOSTROPHE).nonzero()[0], (kinds == _SUSPECT).nonzero()[0]
        own = types.take(suspects)
        sure = suspects[scores.take(self._second_words(own)) > np.maximum(scores.take(own), -12) + _SURE_LEAD]

        tokens = np.sort(np.append(suspects, self._in_passages(types, kinds, apostrophes, sure)))
        own = types.take(tokens)
        rests = self._second_words(own)
        possible = scores.take(rests) > np.minimum(scores.take(own) - _MOST_BEHIND, _COMMON)
        if not len(tokens := tokens[possible]):
            return tokens, np.zeros((0, 0), np.intp)
        near = (_DISTANCES.searchsorted(_distances(tokens, marked)) for marked in (apostrophes, sure))
        features = self._features(types, sentences, tokens, rests[possible], *near)
        return tokens, evidence.slots(features, evidence.DIVISION_BITS)

    def _in_passages(self, types: Array, kinds: Array, apostrophes: Array, sure: Array) -> Array:
        """Far from any apostrophe, or near words that are glued, even a name or a common word may be two."""
        passages = gaps(apostrophes, len(types), _FAR_FROM_APOSTROPHE if len(apostrophes) else 0)
        passages += ((max(token - _NEAR_GLUED, 0), token + _NEAR_GLUED) for token in sure.tolist())
        if not passages:
            return sure
        inside = np.zeros(len(types), bool)
        for start, end in passages:
            inside[start:end] = True
        tokens = inside.nonzero()[0]
        kinds, is_old = kinds.take(tokens), self._types.is_old.take(types.take(tokens))
        common = tokens[kinds == MAY]
        near_old = _distances(common, np.sort(np.append(tokens[is_old], sure))) < _NEAR_GLUED
        return np.append(tokens[kinds == _SUSPECT_NAME], common[near_old | is_old[kinds == MAY]])

    def _second_words(self, types: Array) -> Array:
        self._rest.pad(len(self._types), 0)
        self._spelling.grow(len(self._types) - len(self._spelling))
        if len(new := types[self._rest.take(types) == 0]):
            self._add_parts(np.unique(new))
        return self._rest.take(types)

    def _add_parts(self, types: Array) -> None:
        known = self._types
        forms = list(map(known.forms.__getitem__, types.tolist()))
        cuts = [cuts_of(form)[0] for form in forms]
        self._rest.array[types] = known.beside([form[cut:] for form, cut in zip(forms, cuts, strict=True)], types)
        self._spelling.array[types] = np.column_stack(
            [
                hashes(map(known.folded.__getitem__, types.tolist())),
                hashes(known.analyser.fold([form[:cut] for form, cut in zip(forms, cuts, strict=True)])),
                [not adverb().match(form) for form in forms],
                [form[0].isupper() + 2 * (not form[1:].islower()) for form in forms],
            ]
        )

    def _features(
        self, types: Array, sentences: Array, tokens: Array, rests: Array, apostrophe: Array, glued: Array
    ) -> list[evidence.Feature]:
        known = self._types
        form, first, is_elided, capitals = self._spelling.take(types.take(tokens)).T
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
