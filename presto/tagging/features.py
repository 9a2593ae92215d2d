"""What the network sees of a word type: hashed features of its spelling, and what the lexicon offers for it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presto.document import Array
from presto.lexicon.lookup import NUMERAL, Analyser, Candidates, capitalised
from presto.lexicon.store import hashes
from presto.tagging.inventory import Inventory
from presto.tokenizer import code_points, is_word

# Features that identify the word come first: training hides them at random.
SLOTS = [
    "form",
    "entry",
    "lemma",
    "best",
    "second",
    "tags",
    "shape",
    "prefix",
    *(f"suffix{n}" for n in range(1, 5)),
]
IDENTITY = 3
LEVELS = 4  # how finely the lexicon's odds for each tag are told

_ODD = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.full(64, _ODD).cumprod()
_SALTS = _POWERS[-len(SLOTS) :]
_COST_STEPS = np.array([0.01, 2.0, 4.0, 6.0])
_SCORE_STEPS = np.array([-6.0, -3.0, -1.0, 1.0, 4.0])


class Types(NamedTuple):
    folded: list[str]
    candidates: Candidates
    keys: Array  # uint32, a column for each slot
    offers: Array  # uint8, 0 to LEVELS: see Inventory.offers


def morph_table(inflections: Sequence[tuple[str, str]], features: Sequence[str]) -> Array:
    """For each tag with its morphology, a 1 for each feature that it has."""
    rows = [[feature in morph for feature in features] for _, morph in inflections]
    return np.array(rows, np.float32)


def _spelling(folded: Sequence[str], keys: Array) -> None:
    points = code_points("\n" + "\n".join(folded) + "\n").astype(np.uint64)
    points[(points >= ord("0")) & (points <= ord("9"))] = ord("0")
    edges = (points == ord("\n")).nonzero()[0]
    starts, ends = edges[:-1], edges[1:]
    place = np.arange(len(points) - 1) - starts.repeat(ends - starts)
    keys[:, 0] = np.add.reduceat(points[:-1] * _POWERS.take(place, mode="wrap"), starts)
    prefix = points.take(np.minimum(starts[:, None] + np.arange(1, 4), ends[:, None]))
    keys[:, SLOTS.index("prefix")] = prefix @ _POWERS[:3]
    suffix = points.take(np.maximum(ends[:, None] - np.arange(1, 5), starts[:, None]))
    keys[:, -4:] = (suffix * _POWERS[:4]).cumsum(1)


def _shape(form: str, folded: str) -> int:
    if not is_word(form):
        return 1
    case = 0 if form.islower() else 2 if form.isupper() and len(form) > 1 else 1
    kind = 0 if folded.isalpha() else 1 if folded[0] == "-" else 2 if "-" in folded else 3
    return 2 + case + 3 * kind + 12 * (NUMERAL.fullmatch(folded) is not None) + 24 * (folded > "ɐ")


class Describer:
    def __init__(self, analyser: Analyser, inventory: Inventory) -> None:
        self.analyser, self.inventory = analyser, inventory
        inflections = analyser.lexicon.inflections
        self.morph = morph_table(inflections, inventory.features)
        # A patch may use a tag that is newer than the network, to which it is then the commonest.
        categories = {pos: number for number, pos in enumerate(inventory.categories)}
        self._category = np.array([categories.get(pos, 0) for pos, _ in inflections])
        self._hashes = hashes(map(" ".join, inflections)).astype(np.uint64)
        bits = (self.morph.astype(np.uint64) << np.arange(self.morph.shape[1], dtype=np.uint64)).sum(1)
        not_verbs = np.array([pos != "VERcjg" for pos, _ in inflections], np.uint64)
        self._morph_bits = bits << not_verbs * np.uint64(self.morph.shape[1])

    def describe(self, forms: Sequence[str]) -> Types:
        """For at most `lookup.BATCH` forms, none empty."""
        analyser, lexicon = self.analyser, self.analyser.lexicon
        folded = analyser.fold(forms)
        found = analyser.candidates(folded, capitalised(forms))
        keys = np.zeros((len(forms), len(SLOTS)), np.uint64)
        categories, width = len(self.inventory.categories), self.inventory.offers
        offers = np.zeros((len(forms), width), np.uint8)
        _spelling(folded, keys)
        shape = np.fromiter(map(_shape, forms, folded), np.int64, len(forms))

        known = (found.starts[1:] > found.starts[:-1]).nonzero()[0]
        if len(known):
            best = found.starts.take(known)
            entry, inflection = found.entry.take(best), lexicon.inflection.take(found.entry)
            tag = self._category.take(inflection)
            behind = found.score.take(found.starts.take(found.word)) - found.score
            level = np.maximum(LEVELS - (behind * 0.4).astype(np.int8), 1).astype(np.uint8)
            np.maximum.at(offers.reshape(-1), found.word * width + tag, level)
            likely = level > 1
            bits = np.bitwise_or.reduceat(self._morph_bits.take(inflection) * likely, best).astype("<u8")
            features = np.unpackbits(bits.view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
            offers[known, categories:] = features[:, : width - categories] * (LEVELS // 2)

            others = np.where(tag != tag.take(found.starts.take(found.word)), np.arange(len(tag)), len(tag))
            second = np.minimum.reduceat(others, best)
            lemma, kind = lexicon.lemma_hashes.take(lexicon.lemma.take(entry)), self._hashes.take(inflection)
            keys[known, 1] = kind.take(best) << np.uint64(32) | lemma
            keys[known, 2] = lemma
            keys[known, 3] = kind.take(best)
            keys[known, 4] = np.append(kind, np.uint64(1)).take(second)
            keys[known, 5] = np.bitwise_or.reduceat(likely.astype(np.uint64) << tag.astype(np.uint64), best)
            doubt = _COST_STEPS.searchsorted(found.cost.take(best))
            shape[known] += 64 * (1 + doubt + 5 * _SCORE_STEPS.searchsorted(found.score.take(best)))
        keys[:, SLOTS.index("shape")] = shape
        mixed = (keys + _SALTS) * _ODD
        mixed = (mixed ^ mixed >> np.uint64(29)) * _ODD
        return Types(folded, found, (mixed >> np.uint64(32)).astype(np.uint32), offers)
