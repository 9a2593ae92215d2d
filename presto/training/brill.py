"""Brill's transformation-based learning: take the rule that removes the most errors, apply it, repeat.

Each candidate rule has an integer key, under which its gains and losses are counted once. Applying a rule
recounts only the tokens within reach of a changed tag (Ngai and Florian's method).
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from presto.columns import Array, Column
from presto.tagging.corrections import NO_OTHERS, REACH, Condition, TagRule, TextFeatures

Template = tuple[tuple[str, int, int], ...]  # feature, first place, last place


def at(feature: str, place: int) -> tuple[str, int, int]:
    return feature, place, place


# Between rules of equal gain the earlier template wins, so the narrow and readable ones come first.
TEMPLATES: list[Template] = [
    (at("word", 0),),
    *((at("word", 0), at(feature, side)) for feature in ("tag", "word") for side in (-1, 1)),
    *((at(feature, side),) for feature in ("tag", "word") for side in (-1, 1)),
    *((at(f"suffix{length}", 0),) for length in (4, 3, 2, 1)),
    *((at(f"prefix{length}", 0),) for length in (3, 2)),
    *((at(f"suffix{length}", 0), at("tag", side)) for length in (3, 2, 1) for side in (-1, 1)),
    (at("shape", 0),),
    (at("shape", 0), at("tag", -1)),
    *((at("tag", one), at("tag", two)) for one, two in ((-1, 1), (-2, -1), (1, 2))),
    *((at("word", 0), ("tag", first, last)) for first, last in ((-3, -1), (1, 3))),
    *(((feature, first, last),) for feature in ("tag", "word") for first, last in ((-2, -1), (1, 2))),
    *((("tag", first, last),) for first, last in ((-3, -1), (1, 3))),
]


def initial_tags(forms: Column, seen_forms: list[str], seen_tags: list[str]) -> Column:
    """Each form's commonest tag in the sample; for a new form, that of rare forms with the same ending."""

    def clues(form: str) -> list[tuple[str, str, bool]]:
        lower, capital = form.lower(), form[:1].isupper()
        endings = [("ending", ending, capital) for ending in (lower[-3:], lower[-2:], "")]
        return [("word", lower, capital), ("word", lower, False), *endings]

    counts: dict[tuple[str, str, bool], Counter[str]] = defaultdict(Counter)
    for (form, tag), count in Counter(zip(seen_forms, seen_tags, strict=True)).items():
        word, _, *endings = clues(form)
        counts[word][tag] += count
        for ending in endings:
            counts[ending][tag] += 1
    overall = Counter(seen_tags)
    by_type = Column.of(
        next((counts[clue] for clue in clues(form) if clue in counts), overall).most_common(1)[0][0]
        for form in forms.values
    )
    return Column(by_type.values, by_type.codes[forms.codes])


def held_out_tags(forms: Column, gold: Column, folds: int = 5) -> Column:
    """The initial tagger's output on its own sample, with the errors that it would make on new text."""
    words, tags, guessed = forms.tolist(), gold.tolist(), []
    bounds = np.linspace(0, len(words), folds + 1).astype(int).tolist()
    for start, end in pairwise(bounds):
        others = words[:start] + words[end:], tags[:start] + tags[end:]
        guessed += initial_tags(Column.of(words[start:end]), *others).tolist()
    return Column.of(guessed)


class _Candidates:
    """For each key (template, tag, values): the right tags it would break and the errors it would fix."""

    def __init__(
        self, context: TextFeatures, gold: Array, templates: Sequence[Template], min_gain: int, min_accuracy: float
    ) -> None:
        self.templates = templates
        self.context, self.gold, self.min_gain, self.min_accuracy = context, gold, min_gain, min_accuracy
        self.fixes: dict[int, dict[int, int]] = defaultdict(dict)
        self.queue: list[tuple[int, int, int, int]] = []
        right, wrong = self.count(np.flatnonzero(gold))
        # Most keys never change, so they stay in arrays; `breaks` holds those that have been looked at.
        self.first_keys, self.first_counts = np.unique(np.append(right, -1), return_counts=True)
        self.breaks: dict[int, int] = {}
        self.recount((right[:0], wrong[:0]), (right[:0], wrong))

    def _shape(self, template: Template) -> list[int]:
        return [len(self.context.feature(name)[1]) for name in ("tag", *(part[0] for part in template))]

    def _keys(self, cells: Array) -> Iterator[tuple[Array, Array]]:
        for number, template in enumerate(self.templates):
            *fixed, (name, first, last) = template
            head = [self.context.tags[cells]]
            head += [self.context.feature(feature)[0][cells + place] for feature, place, _ in fixed]
            seen: list[Array] = []
            for offset in range(first, last + 1):
                values = self.context.feature(name)[0][cells + offset]
                fresh = np.ones(len(cells), bool)
                for earlier in seen:
                    fresh &= values != earlier
                seen.append(values)
                keys = np.ravel_multi_index([*head, values], self._shape(template)) * len(self.templates) + number
                yield keys[fresh], cells[fresh]

    def count(self, cells: Array) -> tuple[Array, Array]:
        """The keys of the tokens that are right, and those of the others combined with their gold tag."""
        keys, owners = map(np.concatenate, zip(*self._keys(cells), strict=True))
        right = self.context.tags[owners] == self.gold[owners]
        return keys[right], keys[~right] * len(self.context.tag_codes) + self.gold[owners[~right]]

    def recount(self, before: tuple[Array, Array], after: tuple[Array, Array]) -> None:
        right, wrong = _changes(before[0], after[0]), _changes(before[1], after[1])
        touched = set(right)
        for combined, change in wrong.items():
            key, new = divmod(combined, len(self.context.tag_codes))
            self.fixes[key][new] = self.fixes[key].get(new, 0) + change
            touched.add(key)
        unseen = np.array([key for key in touched if key not in self.breaks], np.int64)
        places = np.searchsorted(self.first_keys, unseen).clip(max=len(self.first_keys) - 1)
        counts = self.first_counts[places] * (self.first_keys[places] == unseen)
        self.breaks.update(zip(unseen.tolist(), counts.tolist(), strict=True))
        for key, change in right.items():
            self.breaks[key] += change
        for key in touched:
            for new in self.fixes.get(key, ()):
                if gain := self._gain(key, new):
                    heapq.heappush(self.queue, (-gain, key % len(self.templates), key, new))

    def _gain(self, key: int, new: int) -> int:
        fixed, broken = self.fixes[key][new], self.breaks[key]
        worthwhile = fixed - broken >= self.min_gain and fixed >= self.min_accuracy * (fixed + broken)
        return fixed - broken if worthwhile else 0

    def best(self) -> TagRule | None:
        while self.queue:
            loss, number, key, new = heapq.heappop(self.queue)
            if self._gain(key, new) != -loss:
                continue  # the counts have changed since this entry was queued
            template, tags = self.templates[number], list(self.context.tag_codes)
            old, *values = np.unravel_index(key // len(self.templates), self._shape(template))
            conditions = tuple(
                Condition(name.rstrip("1234"), first, last, list(self.context.feature(name)[1])[value])
                for (name, first, last), value in zip(template, values, strict=True)
            )
            # A word shorter than the template's affix would be read back as a shorter, wider affix.
            if [condition.feature for condition in conditions] == [part[0] for part in template]:
                return TagRule(tags[old], tags[new], conditions, self.fixes[key][new], self.breaks[key])
        return None


def _changes(before: Array, after: Array) -> dict[int, int]:
    keys, places = np.unique(np.concatenate([before, after]), return_inverse=True)
    net = np.bincount(places[len(before) :], minlength=len(keys))
    net -= np.bincount(places[: len(before)], minlength=len(keys))
    return dict(zip(keys[net != 0].tolist(), net[net != 0].tolist(), strict=True))


def _example(context: TextFeatures, cell: int) -> str:
    token = int(np.searchsorted(context.cells, cell))
    around = range(max(token - REACH, 0), min(token + REACH + 1, len(context.cells)))
    words = [f"[{context.forms[n]}]" if n == token else context.forms[n] for n in around]
    # The leading dots keep a spreadsheet from reading `-il` or `=` as a formula.
    return " ".join(["…", *" ".join(words).replace('"', "”").split(), "…"])


def learn(
    forms: Column,
    sentences: Array,
    predicted: Column | None,
    gold: Column,
    *,
    templates: Sequence[Template] = TEMPLATES,
    others: Mapping[str, Column] = NO_OTHERS,
    max_rules: int = 200,
    min_gain: int = 3,
    min_accuracy: float = 0.75,
    examples: bool = False,
) -> list[TagRule]:
    """Rules that bring `predicted` closer to `gold`, in the order to apply them.

    `predicted` should come from a tagger that was not trained on these tokens; None starts from the initial
    tagger. Tokens with an empty gold tag serve only as context. `examples` quotes the text beside each rule.
    """
    context = TextFeatures(forms, sentences, held_out_tags(forms, gold) if predicted is None else predicted, others)
    truth, codes = context.spread(gold, context.tag_codes)
    truth[truth == codes.get("", 0)] = 0
    candidates = _Candidates(context, truth, templates, max(min_gain, 1), min_accuracy)
    rules: list[TagRule] = []
    while len(rules) < max_rules and (rule := candidates.best()):
        changed = context.matches(rule)
        near = np.unique(changed[:, None] + np.arange(-REACH, REACH + 1))
        near = near[truth[near] > 0]
        before = candidates.count(near)
        context.tags[changed] = codes[rule.new]
        candidates.recount(before, candidates.count(near))
        if examples:
            rule = rule._replace(example=_example(context, changed[truth[changed] == codes[rule.new]][0]))
        rules.append(rule)
    return rules
