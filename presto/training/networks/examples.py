"""Training text as arrays: the word types with their features, and streams of tokens with their targets."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from presto import tagset
from presto.columns import Array, Column, Growing
from presto.document import Document
from presto.fields import Analysis
from presto.lexicon.alphabet import VOWELS
from presto.lexicon.engine import Engine, path_holds
from presto.lexicon.lookup import Candidates
from presto.tagging.features import SLOTS, Describer
from presto.tagging.inventory import Inventory
from presto.tagging.types import KnownTypes

MORPH = "morph"
# For each kind of stand-in: the share of windows that get it, the share of their tokens, and whether it is an
# old spelling, for modern text only. The last ones are as in a Gothic print.
_STAND_INS = {
    "capitals": (0.012, 1.0, False),
    "capitalised": (0.1, 0.08, False),
    "garbled": (0.1, 0.2, False),
    "accentless": (0.12, 0.85, True),
    "plural in -ez": (0.22, 1.0, True),  # the rule until about 1770, which makes a participle look like a finite verb
    "archaised": (0.08, 0.6, True),
    "archaised again": (0.08, 0.6, True),
    "of either mood": (0.08, 1.0, False),  # so that puisse and peut teach what calls for a subjunctive
    "bare": (0.11, 1.0, False),
    "bare, in small letters": (0.05, 1.0, False),
    "bare, with no apostrophe": (0.03, 1.0, False),
}
_EITHER_MOOD = (
    "cherche",
    "trouve",
    "laisse",
    "pense",
    "parle",
    "semble",
    "passe",
    "arrive",
    "donne",
    "aime",
    "regarde",
)
_ACCENTS = str.maketrans("àâçéèêîôùûÀÉ", "aaceeeiouuAE")


class TrainingTypes:
    """The types of `known`, with what the network sees of each."""

    def __init__(self, describer: Describer) -> None:
        self.describer, self.known = describer, KnownTypes(describer.analyser, describer.inventory.tells_bare)
        self._keys, self._offers = Growing(np.uint32, len(SLOTS)), Growing(np.uint8, describer.inventory.offers)
        self._keys.pad(1, 0)
        self._offers.pad(1, 0)
        self.known.listeners.append(self._describe)

    def _describe(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        keys, offers = self.describer.describe(forms, folded, found)
        self._keys.append(keys)
        self._offers.append(offers)

    @property
    def keys(self) -> Array:
        return self._keys.array

    @property
    def offers(self) -> Array:
        return self._offers.array

    def shown_by(self, form: str) -> str:
        """The morphology on which the finite verbs agree that are spelt so today."""
        known, inflections = self.known, self.describer.analyser.lexicon.inflections
        found = [
            set(morph.split("|"))
            for number in known.met(form)
            for at, entry in enumerate(known.entries(number).tolist(), known.starts.array[number])
            for pos, morph in [inflections[self.describer.analyser.lexicon.inflection[entry]]]
            if pos == "VERcjg" and known.cost.array[at] == 0
        ]
        return "|".join(sorted(set.intersection(*found))) if found else ""

    def tags_by_lemma(self, row: Analysis) -> tuple[set[str], set[str]]:
        """The tags that the lexicon offers for the form with this lemma, and with any."""
        entries = (entry for number in self.known.met(row.form) for entry in self.known.entries(number).tolist())
        found = list(map(self.describer.analyser.lexicon.lemma_and_tag, entries))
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
    vectors: Array | None = None  # for a teacher: what a language model makes of each token

    def allow(self, head: str, labels: Sequence[str], allowed: Callable[[Analysis], Iterable[str]]) -> None:
        table = np.zeros((len(self.analyses) + 1, len(labels)), bool)
        columns = {label: [at for at, other in enumerate(labels) if other == label] for label in labels}
        for number, row in enumerate(self.analyses):
            for label in allowed(row):
                table[number, columns.get(label, [])] = True
        table[~table.any(1)] = True
        self.targets[head] = table[self.rows]

    def add_morphology(
        self, inventory: Inventory, says: Callable[[str, str], bool] = lambda feature, morph: True
    ) -> None:
        """`says` tells whether a morphology is to be believed on a feature, such as MODE=sub, that it has or lacks."""

        @cache
        def of(morph: str) -> list[float]:
            parts = tagset.from_features(morph).split("|")
            return [float(each in parts) if says(each, morph) else -1.0 for each in inventory.features]

        def features(row: Analysis) -> list[float]:
            return of(row.morph) if row.pos and row.morph != tagset.UNKNOWN else [-1.0] * len(inventory.features)

        table = np.array([*map(features, self.analyses), features(Analysis("", "", ""))], np.float16)
        if (table > 0).any():
            self.targets[MORPH] = table[self.rows]


def stream(name: str, document: Document, vocabulary: TrainingTypes, random: np.random.Generator) -> Stream:
    """Some sentence ends get no boundary: users' token lists often have none."""
    ends = document.sentences[1:-1]
    stops = np.array([form in (".", "!", "?") for form in document.forms.values])[document.forms.codes[ends - 1]]
    places = np.concatenate([[0] * 8, ends[~stops | (random.random(len(ends)) < 0.8)], [len(document)] * 8])
    types = np.insert(vocabulary.known.of(document.forms), places, 0)
    analyses, rows = document.analyses.used(document.tagged())
    return Stream(name, types, np.insert(rows, places, -1), analyses)


def _archaised(vocabulary: TrainingTypes, types: Array, random: np.random.Generator) -> list[str]:
    """For each type, a spelling drawn from the rules: the cheaper, the likelier."""
    analyser = vocabulary.describer.analyser
    engine = Engine(analyser.rules, forward=True)
    admitted = engine.admitted(analyser.lexicon.inflections)
    known = vocabulary.known
    inflections = analyser.lexicon.inflection.take(known.entry.take(known.starts.take(types)))
    spellings = [known.folded[number].removeprefix("-t").removeprefix("-") or "-" for number in types]
    best = random.gumbel(size=len(types)) - 1.0
    for traces, words in engine.archaise(list(spellings), np.full(len(types), 3.2), 3):
        score = random.gumbel(size=len(words)) - 1.5 * traces.cost
        score[~path_holds(admitted, traces.path, inflections[traces.word])] = -np.inf
        np.maximum.at(best, traces.word, score)
        for row in np.flatnonzero(score == best[traces.word]).tolist():
            spellings[traces.word[row]] = words[row] or spellings[traces.word[row]]
    capitals = (known.forms[number][0].isupper() for number in types)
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


def _of_either_mood(known: KnownTypes, types: Array, random: np.random.Generator) -> tuple[Array, list[str]]:
    """Verbs, each with a form that does not show its mood: another verb's in the present, and fust for fut or fût."""
    lexicon, found = known.analyser.lexicon, {}
    for number in types.tolist():
        (lemma, _), form = lexicon.lemma_and_tag(best := known.entries(number)[0]), known.forms[number]
        morph = lexicon.inflections[lexicon.inflection[best]][1]
        present = re.search(r"TEMPS=pst\|PERS.=(.)\|NOMB.=(.)", morph)
        ending = present and {"1s": "", "2s": "s", "3s": "", "3p": "nt"}.get(present[1] + present[2])
        if ending is not None and lemma not in tagset.AUXILIARIES and form.islower():
            found[number] = random.choice(_EITHER_MOOD) + ending
        elif re.search("TEMPS=psp|sub.TEMPS=ipf", morph) and re.search("[iuîû]n?t$", form):
            found[number] = form[:-3] + form[-3:-1].translate(_ACCENTS) + "st"
    return np.array(list(found), int), list(found.values())


def bared(form: str) -> str:
    """As Gothic type would have it."""
    return _accentless(form).translate(_ACCENTS)


def variants(vocabulary: TrainingTypes, streams: Sequence[Stream], random: np.random.Generator) -> Array:
    """A row for each kind of _STAND_INS, which leads from a type to the type that stands in for it."""
    known = vocabulary.known
    counts = np.bincount(np.concatenate([each.types for each in streams]), minlength=len(known))
    counts[0] = 0
    common, met = np.flatnonzero(counts >= 8), np.flatnonzero(counts)
    listed = np.flatnonzero((counts >= 4) & (known.best_score.array > -np.inf))

    def changed(types: Array, change: Callable[[str], str]) -> tuple[Array, list[str]]:
        return types, [change(known.forms[number]) for number in types.tolist()]

    kinds = [
        *(changed(common, change) for change in (str.upper, str.capitalize, partial(_garbled, random=random))),
        *(changed(listed, change) for change in (_accentless, _plural_in_z)),
        *((listed, _archaised(vocabulary, listed, random)) for _ in range(2)),
        _of_either_mood(known, listed, random),
        changed(met, bared),
        changed(met, lambda form: bared(form).lower()),
        changed(met, lambda form: bared(form).rstrip("'’") or form),
    ]
    rows = np.tile(np.arange(len(known), dtype=np.int32), (len(_STAND_INS), 1))
    for row, name, (types, forms) in zip(rows, _STAND_INS, kinds, strict=True):
        row[types] = known.typed(Column.of(forms), known.bare.take(types) | name.startswith("bare"))
    return rows


@dataclass
class Batch:
    types: Array  # windows by tokens
    parts: list[tuple[Stream, slice, Array]]  # which windows come from which tokens of each stream
    altered: Array  # for each window, whether it has stand-ins


def batches(
    streams: Sequence[Stream], stand_ins: Array | None, windows: int, length: int, random: np.random.Generator
) -> Iterator[Batch]:
    shares = np.array([each.share for each in streams])
    while True:
        parts, rows, altered = [], list[Array](), list[bool]()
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
            altered += (types != each.types[tokens]).any(1).tolist()
            parts.append((each, slice(first, first + count), tokens))
            rows.append(types)
        yield Batch(np.concatenate(rows), parts, np.array(altered))
