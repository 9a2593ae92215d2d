"""Training text as arrays: the word types with their features, and streams of tokens with their targets."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from presto import tagset
from presto.columns import Array
from presto.document import Document
from presto.fields import Analysis
from presto.lexicon.alphabet import VOWELS
from presto.lexicon.engine import Engine, path_holds
from presto.tagging.features import SLOTS, Describer
from presto.tagging.inventory import Inventory

MORPH = "morph"
# For each kind of stand-in: the share of windows that get it, the share of their tokens, and whether it is an
# old spelling, for modern text only.
_STAND_INS = {
    "capitals": (0.012, 1.0, False),
    "capitalised": (0.1, 0.08, False),
    "garbled": (0.12, 0.2, False),
    "accentless": (0.16, 0.85, True),
    "plural in -ez": (0.3, 1.0, True),  # the rule until about 1770, which makes a participle look like a finite verb
    "archaised": (0.1, 0.6, True),
    "archaised again": (0.1, 0.6, True),
}
_ACCENTS = str.maketrans("àâéèêîôùûÀÉ", "aaeeeiouuAE")


class TrainingTypes:
    """Type 0 is the boundary between sentences."""

    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self.forms, self.folded = [""], [""]
        self.index = {"": 0}
        self.keys = np.zeros((1, len(SLOTS)), np.uint32)
        self.offers = np.zeros((1, describer.inventory.offers), np.uint8)
        self.lemmas: list[list[tuple[int, int]]] = [[]]  # each candidate's lemma and inflection

    def add(self, forms: Sequence[str]) -> Array:
        new = [form for form in dict.fromkeys(forms) if form not in self.index]
        self.index.update((form, number) for number, form in enumerate(new, len(self.forms)))
        self.forms += new
        lexicon = self.describer.analyser.lexicon
        described = []
        for batch, folded, found in self.describer.analyser.batches(new):
            described.append(self.describer.describe(batch, folded, found))
            self.folded += folded
            pairs = list(
                zip(lexicon.lemma[found.entry].tolist(), lexicon.inflection[found.entry].tolist(), strict=True)
            )
            self.lemmas += map(pairs.__getitem__, map(slice, found.starts[:-1].tolist(), found.starts[1:].tolist()))
        self.keys = np.concatenate([self.keys, *(types.keys for types in described)])
        self.offers = np.concatenate([self.offers, *(types.offers for types in described)])
        return np.array([self.index[form] for form in forms], np.int32)

    def tags_by_lemma(self, row: Analysis) -> tuple[set[str], set[str]]:
        """The tags that the lexicon offers for the form with this lemma, and with any."""
        lexicon = self.describer.analyser.lexicon
        found = [
            (lexicon.lemmas[lemma], lexicon.inflections[kind][0]) for lemma, kind in self.lemmas[self.index[row.form]]
        ]
        return {pos for lemma, pos in found if lemma == row.lemma}, {pos for _, pos in found}


@dataclass
class Stream:
    """A corpus as one row of tokens.

    A target has a row for each token. Booleans say which labels are right (all of them, where nothing is
    known); floats are probabilities to imitate. For `MORPH`, a negative row is unknown.
    """

    name: str
    types: Array
    rows: Array  # each token's analysis; -1 at a boundary
    analyses: Sequence[Analysis]
    share: float = 1.0  # of each batch
    modern: bool = False  # in today's spelling, so that it may be archaised
    own_conventions: bool = False
    targets: dict[str, Array] = field(default_factory=dict)

    def allow(self, head: str, labels: Sequence[str], allowed: Callable[[Analysis], Iterable[str]]) -> None:
        table = np.zeros((len(self.analyses) + 1, len(labels)), bool)
        columns = {label: [at for at, other in enumerate(labels) if other == label] for label in labels}
        for number, row in enumerate(self.analyses):
            for label in allowed(row):
                table[number, columns.get(label, [])] = True
        table[~table.any(1)] = True
        self.targets[head] = table[self.rows]

    def add_morphology(self, inventory: Inventory) -> None:
        def features(row: Analysis) -> list[float]:
            parts = tagset.from_features(row.morph).split("|")
            return [float(feature in parts) if row.pos else -1.0 for feature in inventory.features]

        table = np.array([*map(features, self.analyses), features(Analysis("", "", ""))], np.float16)
        if (table > 0).any():
            self.targets[MORPH] = table[self.rows]


def stream(name: str, document: Document, vocabulary: TrainingTypes, random: np.random.Generator) -> Stream:
    """Some sentence ends get no boundary: users' token lists often have none."""
    ends = document.sentences[1:-1]
    stops = np.array([form in (".", "!", "?") for form in document.forms.values])[document.forms.codes[ends - 1]]
    places = np.concatenate([[0] * 8, ends[~stops | (random.random(len(ends)) < 0.8)], [len(document)] * 8])
    types = np.insert(vocabulary.add(document.forms.values)[document.forms.codes], places, 0)
    analyses, rows = document.analyses.used(document.tagged())
    return Stream(name, types, np.insert(rows, places, -1), analyses)


def _archaised(vocabulary: TrainingTypes, types: Array, random: np.random.Generator) -> list[str]:
    """For each type, a spelling drawn from the rules: the cheaper, the likelier."""
    analyser = vocabulary.describer.analyser
    engine = Engine(analyser.rules, forward=True)
    admitted = engine.admitted(analyser.lexicon.inflections)
    inflections = np.array([vocabulary.lemmas[number][0][1] for number in types])
    spellings = [vocabulary.folded[number].removeprefix("-t").removeprefix("-") or "-" for number in types]
    best = random.gumbel(size=len(types)) - 1.0
    for traces, words in engine.archaise(list(spellings), np.full(len(types), 3.2), 3):
        score = random.gumbel(size=len(words)) - 1.5 * traces.cost
        score[~path_holds(admitted, traces.path, inflections[traces.word])] = -np.inf
        np.maximum.at(best, traces.word, score)
        for row in np.flatnonzero(score == best[traces.word]).tolist():
            spellings[traces.word[row]] = words[row] or spellings[traces.word[row]]
    capitals = (vocabulary.forms[number][0].isupper() for number in types)
    return [word.capitalize() if capital else word for word, capital in zip(spellings, capitals, strict=True)]


def _plural_in_z(form: str) -> str:
    return re.sub("és$", "ez", form)


def _accentless(form: str) -> str:
    """As most 16th-century printers would have it: an accent on final é only, and no hyphen before a pronoun."""
    stem = _plural_in_z(re.sub("^-(t-)?(?=.)", "", form))
    return stem[:-1].translate(_ACCENTS) + (stem[-1] if stem[-1] == "é" else stem[-1].translate(_ACCENTS))


def _garbled(form: str, random: np.random.Generator) -> str:
    """A word that the lexicon lacks but that is French all the same: one letter of its stem is changed."""
    if len(form) < 6 or not form.isalpha():
        return form
    place = random.integers(1, len(form) - 3)
    letters = "aeiouy" if form[place] in VOWELS else "bcdglmnprstv"
    return form[:place] + letters[random.integers(len(letters))] + form[place + 1 :]


def variants(vocabulary: TrainingTypes, streams: Sequence[Stream], random: np.random.Generator) -> Array:
    """A row for each kind of _STAND_INS, which leads from a type to the type that stands in for it."""
    size = len(vocabulary.forms)
    counts = np.bincount(np.concatenate([each.types for each in streams]), minlength=size)
    counts[0] = 0
    common = np.flatnonzero(counts >= 8)
    known = np.array([number for number in np.flatnonzero(counts >= 4) if vocabulary.lemmas[number]])
    rows = np.tile(np.arange(size, dtype=np.int32), (len(_STAND_INS), 1))
    changes: list[Callable[[str], str]] = [str.upper, str.capitalize, partial(_garbled, random=random)]
    for row, change in enumerate(changes):
        rows[row, common] = vocabulary.add([change(vocabulary.forms[number]) for number in common])
    respellings = [_accentless, _plural_in_z]
    for row, change in enumerate(respellings, len(changes)):
        rows[row, known] = vocabulary.add([change(vocabulary.forms[number]) for number in known])
    for row in range(len(changes) + len(respellings), len(rows)):
        rows[row, known] = vocabulary.add(_archaised(vocabulary, known, random))
    return rows


@dataclass
class Batch:
    types: Array  # windows by tokens
    parts: list[tuple[Stream, slice, Array]]  # which windows come from which tokens of each stream


def batches(
    streams: Sequence[Stream], stand_ins: Array | None, windows: int, length: int, random: np.random.Generator
) -> Iterator[Batch]:
    shares = np.array([each.share for each in streams])
    while True:
        parts, rows = [], list[Array]()
        for each, count in zip(streams, random.multinomial(windows, shares / shares.sum()), strict=True):
            if not count:
                continue
            tokens = (random.integers(len(each.types), size=(count, 1)) + np.arange(length)) % len(each.types)
            types = each.types[tokens]
            if stand_ins is not None:
                odds, rates, old = np.array(list(_STAND_INS.values())).T
                odds = odds * np.where(old, each.modern, 1)
                kind = random.choice(len(odds) + 1, count, p=[*odds, 1 - odds.sum()])
                rate = np.append(rates, 0)[kind, None]
                types = np.where(random.random(types.shape) < rate, stand_ins[kind[:, None] % len(odds), types], types)
            first = sum(map(len, rows))
            parts.append((each, slice(first, first + count), tokens))
            rows.append(types)
        yield Batch(np.concatenate(rows), parts)
