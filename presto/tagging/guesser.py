"""Lemmas for words that the lexicon lacks: by the ending, then by edit distance to a known lemma."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from presto.lexicon.alphabet import encode
from presto.lexicon.engine import Engine
from presto.lexicon.rules import Rule
from presto.lexicon.store import Entry
from presto.resources import listed

OPEN_CLASSES = listed("open_classes")
_LONGEST_ENDING = 7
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
                words[word] = words[word][:at] + modern + words[word][at + len(old) :]
                done[word] = place + len(old)
        return words

    def lemma(self, modern: str, pos: str) -> tuple[str, str]:
        """The lemma and the morphology of a modernised form."""
        cut, added, morph = _change(self.endings.get(pos, {}), modern[1:])
        lemma = modern[: len(modern) - cut] + added
        return (self._nearest(lemma) if len(lemma) >= _SHORTEST_NEAR else lemma), morph

    def _nearest(self, lemma: str) -> str:
        """A known lemma one edit away that starts and ends in the same way, or else this one."""
        from rapidfuzz import distance, process

        first = bisect_left(self._lemmas, lemma[:4])
        similar = self._lemmas[first : bisect_left(self._lemmas, lemma[:4] + "\uffff", first)]
        found = process.extractOne(lemma, similar, scorer=distance.OSA.distance, score_cutoff=1)
        return found[0] if found and found[0][-3:] == lemma[-3:] else lemma
