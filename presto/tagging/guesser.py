"""Lemmas for words that the lexicon lacks: by the ending, then by edit distance to a known lemma."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from presto.lexicon.alphabet import SYMBOLS, codes_of, encode
from presto.lexicon.engine import Engine
from presto.lexicon.rules import Rule
from presto.lexicon.store import Entry
from presto.resources import listed

OPEN_CLASSES = listed("open_classes")
_LONGEST_ENDING = 7
# No lemma is made up with fewer letters, or with three in a row that fewer than one lemma in so many has.
_SHORTEST, _POSSIBLE = 4, 35_000
_SHORTEST_NEAR = 8  # shorter lemmas that differ by a letter are usually different words

Deinflection = tuple[int, str, str]  # letters to cut, letters to add, and the form's morphology
Endings = dict[str, dict[str, Deinflection]]  # by tag, then by ending


def learn_endings(entries: Iterable[Entry]) -> Endings:
    """The commonest change for each ending, where it differs from that of the next shorter ending."""
    from rapidfuzz.distance import Prefix

    counts: dict[tuple[str, str], Counter[Deinflection]] = defaultdict(Counter)
    for form, lemma, pos, morph, *_ in entries:
        if pos in OPEN_CLASSES:
            stem = Prefix.similarity(form, lemma)
            change = len(form) - stem, lemma[stem:], morph
            for size in range(max(change[0], 1), min(_LONGEST_ENDING + 1, len(form))):
                counts[pos, form[len(form) - size :]][change] += 1
    endings: Endings = {pos: {} for pos in OPEN_CLASSES}
    for (pos, ending), changes in sorted(counts.items(), key=lambda item: (len(item[0][1]), item[0])):
        spellings: Counter[tuple[int, str]] = Counter()
        for change, count in changes.items():
            spellings[change[:2]] += count
        spelling, count = spellings.most_common(1)[0]
        best = next(change for change, _ in changes.most_common() if change[:2] == spelling)
        if count >= 8 and best != _change(endings[pos], ending):
            endings[pos][ending] = best
    return endings


def _change(endings: dict[str, Deinflection], form: str) -> Deinflection:
    for start in range(max(len(form) - _LONGEST_ENDING, 0), len(form) + 1):
        if change := endings.get(form[start:]):
            return change
    return 0, "", ""


class Guesser:
    def __init__(self, endings: Endings, lemmas: Sequence[str], rules: Sequence[Rule]) -> None:
        self.endings, self._lemmas = endings, lemmas
        self._rules = [rule for rule in rules if rule.use in ("often", "mostly")]

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._rules)

    @cached_property
    def _counts(self) -> dict[str, int]:
        """How often the lemmas have each three letters in a row, the edges of a word among them."""
        codes = codes_of("\n".join(["", *self._lemmas, ""]).lower()).astype(np.int32)
        counts = np.bincount(codes[:-2] << 12 | codes[1:-1] << 6 | codes[2:])
        keys = counts.nonzero()[0].tolist()
        return {SYMBOLS[key >> 12] + SYMBOLS[key >> 6 & 63] + SYMBOLS[key & 63]: int(counts[key]) for key in keys}

    def _trigrams(self, word: str) -> list[int]:
        edged = f"\n{word}\n"
        return [self._counts.get(edged[at : at + 3], 0) for at in range(len(word))]

    def _likelihood(self, word: str) -> float:
        return sum(map(math.log1p, self._trigrams(word)))

    def _is_consonant(self, word: str, changed: str) -> bool:
        """The u of Verneuil and the i of Niort are not."""
        return word.count("euil") == changed.count("euil") and self._likelihood(changed) > self._likelihood(word)

    def modernise(self, folded: Sequence[str], tags: Sequence[str]) -> list[str]:
        """Applies, from left to right, the rules that hold for most words."""
        words, done = list(folded), [0] * len(folded)
        if not words:
            return words
        codes, starts = encode(words)
        places, rewrites = self._engine.matches(codes)
        owners = starts.searchsorted(places, "right") - 1
        for word, place, number in zip(
            owners.tolist(), (places - starts[owners]).tolist(), rewrites.tolist(), strict=True
        ):
            rule, old, modern, _ = self._engine.rewrites[number]
            suits = rule.use == "mostly" if tags[word] == "NOMpro" else tags[word].startswith(rule.categories or "")
            if suits and place >= done[word]:
                at = place + len(words[word]) - len(folded[word])
                changed = words[word][:at] + modern + words[word][at + len(old) :]
                if old not in ("u", "i") or self._is_consonant(words[word], changed):
                    words[word], done[word] = changed, place + len(old)
        return words

    def lemma(self, modern: str, pos: str) -> tuple[str, str]:
        """The lemma and the morphology of a modernised form."""
        cut, added, morph = _change(self.endings.get(pos, {}), modern[1:])
        lemma = modern[: len(modern) - cut] + added
        if lemma != modern and (len(lemma) < _SHORTEST or min(self._trigrams(lemma)) < len(self._lemmas) // _POSSIBLE):
            return modern, ""
        return (self._nearest(lemma) if len(lemma) >= _SHORTEST_NEAR else lemma), morph

    def _nearest(self, lemma: str) -> str:
        """A known lemma one edit away that starts and ends in the same way, or else this one."""
        from rapidfuzz import distance, process

        first = bisect_left(self._lemmas, lemma[:4])
        similar = self._lemmas[first : bisect_left(self._lemmas, lemma[:4] + "\uffff", first)]
        found = process.extractOne(lemma, similar, scorer=distance.OSA.distance, score_cutoff=1)
        return found[0] if found and found[0][-3:] == lemma[-3:] else lemma
