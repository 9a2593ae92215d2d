"""What the network sees of a word type: hashed features of its spelling, and what the lexicon offers for it.

Trained weights depend on every number here. tests/tagging/test_plain_versions.py says the same a word at a time.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presto.columns import BASE, Array
from presto.lexicon.lookup import Analyser, Candidates
from presto.lexicon.numerals import NUMERAL
from presto.tagging.inventory import Inventory
from presto.tokenizer import code_points, is_word

PREFIX_LETTERS, SUFFIX_LETTERS = 3, 4
SLOTS = [
    # These identify the word, and training hides them at random.
    "form",
    "entry",  # the best candidate's lemma, tag and morphology
    "lemma",
    # These hold for many words.
    "best",  # the best candidate's tag and morphology
    "second",  # those of the best that has another tag
    "tags",  # the set of likely ones
    "shape",  # with how sure the lexicon is
    "prefix",
    *(f"suffix{letters}" for letters in range(1, SUFFIX_LETTERS + 1)),
]
IDENTITY = 3
_SLOT = {name: column for column, name in enumerate(SLOTS)}

# The lexicon offers each tag at a level: LEVELS for the best, one less for each 2.5 of score behind it, at least 1.
LEVELS, LEVELS_A_POINT = 4, 0.4
FEATURE_LEVEL = LEVELS // 2  # at which it offers each feature of a candidate above level 1
# Bands of the best candidate's cost and score.
COST_BANDS = np.array([0.01, 2.0, 4.0, 6.0])
SCORE_BANDS = np.array([-6.0, -3.0, -1.0, 1.0, 4.0])
SHAPES = 64  # more than `shape` gives

# A string's key is a polynomial in BASE. It is then salted by its slot, and mixed.
_POWERS = np.full(64, BASE).cumprod()
_SALTS = _POWERS[-len(SLOTS) :]
_NO_SECOND = np.uint64(1)


class Features(NamedTuple):
    keys: Array  # uint32, a column for each slot
    offers: Array  # uint8, 0 to LEVELS: see Inventory.offers


def morph_table(inflections: Sequence[tuple[str, str]], features: Sequence[str]) -> Array:
    """For each tag with its morphology, a 1 for each feature that it has."""
    rows = [[feature in morph for feature in features] for _, morph in inflections]
    return np.array(rows, np.float32)


def shape(form: str, folded: str, roman: int) -> int:
    """1 for a mark. For a word: its case, then its hyphens, whether it is a numeral, and whether it is Greek."""
    if not is_word(form):
        return 1
    case = 0 if form.islower() else 2 if form.isupper() and len(form) > 1 else 1
    kind = 0 if folded.isalpha() else 1 if folded[0] == "-" else 2 if "-" in folded else 3
    is_numeral, is_past_latin = bool(roman or NUMERAL.fullmatch(folded)), "ɐ" < folded < "ꝑ"
    return 2 + case + 3 * kind + 12 * is_numeral + 24 * is_past_latin


def _fill_spelling(keys: Array, folded: Sequence[str]) -> None:
    """All digits count as one. A line end stands before each word, and for the letters that a short word lacks."""
    points = code_points("\n" + "\n".join(folded) + "\n").astype(np.uint64)
    points[(points >= ord("0")) & (points <= ord("9"))] = ord("0")
    edges = (points == ord("\n")).nonzero()[0]
    starts, ends = edges[:-1], edges[1:]
    place_in_word = np.arange(len(points) - 1) - starts.repeat(ends - starts)
    keys[:, _SLOT["form"]] = np.add.reduceat(points[:-1] * _POWERS.take(place_in_word, mode="wrap"), starts)
    first_letters = points.take(np.minimum(starts[:, None] + np.arange(1, PREFIX_LETTERS + 1), ends[:, None]))
    keys[:, _SLOT["prefix"]] = first_letters @ _POWERS[:PREFIX_LETTERS]
    last_letters = points.take(np.maximum(ends[:, None] - np.arange(1, SUFFIX_LETTERS + 1), starts[:, None]))
    keys[:, _SLOT["suffix1"] :] = (last_letters * _POWERS[:SUFFIX_LETTERS]).cumsum(1)


def _mixed(keys: Array) -> Array:
    salted = (keys + _SALTS) * BASE
    return ((salted ^ salted >> np.uint64(29)) * BASE >> np.uint64(32)).astype(np.uint32)


class _Offered(NamedTuple):
    """A batch's candidates, as the features see them."""

    words: Array  # those that have any
    best: Array  # the first candidate of each of these
    inflection: Array  # of each candidate, as are the rest
    category: Array
    level: Array


class Describer:
    def __init__(self, analyser: Analyser, inventory: Inventory) -> None:
        self.analyser, self.inventory = analyser, inventory
        inflections = analyser.lexicon.inflections
        # A patch may use a tag that is newer than the network, to which it is then the commonest.
        categories = {pos: number for number, pos in enumerate(inventory.categories)}
        self._category = np.array([categories.get(pos, 0) for pos, _ in inflections])
        self._hashes = analyser.lexicon.inflection_hashes.astype(np.uint64)
        # A bit for each feature of a finite verb, then one for each feature of any other word.
        count = len(inventory.features)
        bits = (
            morph_table(inflections, inventory.features).astype(np.uint64) << np.arange(count, dtype=np.uint64)
        ).sum(1)
        self._feature_bits = bits << np.array([0 if pos == "VERcjg" else count for pos, _ in inflections], np.uint64)

    def describe(self, forms: Sequence[str], folded: Sequence[str], found: Candidates) -> Features:
        """For one of `Analyser.batches`."""
        keys = np.zeros((len(forms), len(SLOTS)), np.uint64)
        offers = np.zeros((len(forms), self.inventory.offers), np.uint8)
        _fill_spelling(keys, folded)
        keys[:, _SLOT["shape"]] = np.fromiter(map(shape, forms, folded, found.roman.tolist()), np.int64, len(forms))
        if self.inventory.tells_bare:
            offers[:, -1] = LEVELS * found.bare
        if len(found.entry):
            offered = self._offered(found)
            self._fill_offers(offers, found, offered)
            self._fill_candidates(keys, found, offered)
        return Features(_mixed(keys), offers)

    def _offered(self, found: Candidates) -> _Offered:
        words = found.exist().nonzero()[0]
        inflection = self.analyser.lexicon.inflection.take(found.entry)
        behind = found.score.take(found.starts.take(found.word)) - found.score
        level = np.maximum(LEVELS - (behind * LEVELS_A_POINT).astype(np.int8), 1).astype(np.uint8)
        return _Offered(words, found.starts.take(words), inflection, self._category.take(inflection), level)

    def _fill_offers(self, offers: Array, found: Candidates, offered: _Offered) -> None:
        categories, width = len(self.inventory.categories), self.inventory.offers
        np.maximum.at(offers.reshape(-1), found.word * width + offered.category, offered.level)
        likely_bits = self._feature_bits.take(offered.inflection) * (offered.level > 1)
        bits = np.bitwise_or.reduceat(likely_bits, offered.best).astype("<u8")
        features = np.unpackbits(bits.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
        count = 2 * len(self.inventory.features)
        offers[offered.words, categories : categories + count] = features[:, :count] * FEATURE_LEVEL

    def _fill_candidates(self, keys: Array, found: Candidates, offered: _Offered) -> None:
        lexicon, (words, best, inflection, category, level) = self.analyser.lexicon, offered
        lemma = lexicon.lemma_hashes.take(lexicon.lemma.take(found.entry.take(best)))
        kind = self._hashes.take(inflection)
        keys[words, _SLOT["entry"]] = kind.take(best) << np.uint64(32) | lemma
        keys[words, _SLOT["lemma"]] = lemma
        keys[words, _SLOT["best"]] = kind.take(best)

        has_another_tag = category != category.take(found.starts.take(found.word))
        second = np.minimum.reduceat(np.where(has_another_tag, np.arange(len(kind)), len(kind)), best)
        keys[words, _SLOT["second"]] = np.append(kind, _NO_SECOND).take(second)
        tag_bits = (level > 1).astype(np.uint64) << category.astype(np.uint64)
        keys[words, _SLOT["tags"]] = np.bitwise_or.reduceat(tag_bits, best)

        cost_band = COST_BANDS.searchsorted(found.cost.take(best))
        score_band = SCORE_BANDS.searchsorted(found.score.take(best))
        sureness = 1 + cost_band + (len(COST_BANDS) + 1) * score_band
        keys[words, _SLOT["shape"]] += (SHAPES * sureness).astype(np.uint64)
