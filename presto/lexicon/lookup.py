"""From forms as they are written to the entries of the modern lexicon, likeliest first."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.columns import Array, spread
from presto.lexicon import accents, numerals
from presto.lexicon.engine import PATH_BITS, Engine, path_holds
from presto.lexicon.patches import Patch
from presto.lexicon.rules import Rule, fold
from presto.lexicon.store import Lexicon

BUDGET = 8.5  # what the rules applied to one word may cost together
# A form that is a word as it stands gets this budget less half its log frequency, and at least the second figure.
USUAL_BUDGET, LEAST_BUDGET = 3.0, 2.6
# Less for names: many differ by a letter, and are other people. The commonest get the second figure.
NAME_BUDGET = 2.5, 4.0
# What a name loses when it has no capital, in a text with accents and in one without. Rare names then have no chance.
SMALL_NAME_LOSS, SMALL_NAME_WEIGHT = (7.0, 3.0), 0.0
BARE_COST = 0.5  # of a missing accent, in a text without any
_JOINING_BUDGET = 4.5  # and for the two halves of what may be one word
COST_WEIGHT = 1.5  # a unit of cost against a unit of log frequency
BEAM = 13.0  # candidates further than this below the best are dropped, unless they need no rule
PATCH_WEIGHT = 14.0  # a user's entry outweighs the commonest word's
BATCH = 4096  # words at a time, so that the search stays in the processor's cache
_MOST_PLAUSIBILITIES = 200_000  # that are remembered

# Costs and scores are compared as whole numbers of these steps, packed with the word so that one sort does it all.
COST_STEPS, SCORE_STEPS = 20, 100
_COST_BITS, _HIGHEST_SCORE = 10, 100

_PARTICIPLE = np.array([{"VERppa": 1, "VERppe": 2}.get(tag, 0) for tag in tagset.CATTEX])


class Candidates(NamedTuple):
    """The analyses of word `i` are rows `starts[i]` to `starts[i + 1]`, best first."""

    starts: Array
    bare: bool  # whether the words come from a text without accents
    roman: Array  # for each word: see numerals.roman. Such a word has no analysis but a user's.
    word: Array
    entry: Array
    cost: Array
    score: Array
    path: Array

    def exist(self) -> Array:
        """For each word, whether it has any."""
        return self.starts[1:] > self.starts[:-1]

    def of_best(self, column: Array, otherwise: float) -> Array:
        """For each word, its first row's value."""
        return np.append(column, np.array([otherwise], column.dtype)).take(np.where(self.exist(), self.starts[:-1], -1))


class _Reached(NamedTuple):
    """A row for each way from a word to an entry."""

    word: Array
    entry: Array
    cost: Array
    score: Array
    path: Array


class Reading(NamedTuple):
    modern: str
    lemma: str
    pos: str
    morph: str
    origin: str
    cost: float = 0.0
    rules: tuple[Rule, ...] = ()


class Analyser:
    def __init__(self, lexicon: Lexicon, rules: Sequence[Rule], patches: Sequence[Patch] = ()) -> None:
        self.rules, self.engine, self.all_patches = rules, Engine(rules), patches
        self.phrases = [patch for patch in patches if patch.words]
        self.patches = patches = [patch for patch in patches if " " not in patch.entry.form]
        self._folding = [rule for rule in rules if rule.use == "always"]
        self.imposed_tags = {entry.form: entry.pos for action, entry, *_ in patches if action == "set"}
        self._plausibilities: dict[str, float] = {}
        self.first_patched = len(lexicon.lemma)
        self.lexicon = self._patched(lexicon) if patches else lexicon
        inflections = self.lexicon.inflections
        self._admitted = self.engine.admitted(inflections)
        self.tag = np.array([tagset.CATTEX.index(pos) for pos, _ in inflections])  # of each inflection
        self._is_name = self.tag == tagset.CATTEX.index("NOMpro")

    def _patched(self, lexicon: Lexicon) -> Lexicon:
        replacing = [patch for patch in self.patches if patch.action != "add"]
        found = Engine([]).trace([patch.entry.form for patch in replacing], lexicon.trie, 0)
        removed = []
        for word, node in zip(found.word, found.node, strict=True):
            patch = replacing[word]
            for entry in range(lexicon.firsts[node], lexicon.firsts[node] + lexicon.sizes[node]):
                if patch.action == "set" or patch.removes(patch.entry.form, *lexicon.lemma_and_tag(entry)):
                    removed.append(entry)
        added = [entry._replace(weight=PATCH_WEIGHT) for action, entry, *_ in self.patches if action != "remove"]
        return lexicon.without(removed).extended(added)

    @cached_property
    def _removals(self) -> dict[str, list[Patch]]:
        removals: dict[str, list[Patch]] = {}
        for patch in self.patches:
            if patch.action == "remove":
                removals.setdefault(patch.entry.form, []).append(patch)
        return removals

    def is_removed(self, folded: str, lemma: str, pos: str) -> bool:
        """Whether a patch forbids this analysis of an old form, by whatever way it was reached."""
        return any(patch.removes(folded, lemma, pos) for patch in self._removals.get(folded, ()))

    def fold(self, forms: Sequence[str]) -> list[str]:
        return fold(forms, self._folding)

    @cached_property
    def _bare_engine(self) -> Engine:
        return self.engine.cheaper(accents.only_adds_accents, BARE_COST)

    def batches(
        self, forms: Sequence[str], budget: float = BUDGET, bare: bool = False, small_names: bool = True
    ) -> Iterator[tuple[Sequence[str], list[str], Candidates]]:
        """The forms, BATCH at a time, each batch with its folded forms and its candidates. No form is empty.

        `bare` says that they come from a text without accents. Without `small_names`, a name needs its capital.
        """
        for start in range(0, len(forms), BATCH):
            batch = forms[start : start + BATCH]
            folded = self.fold(batch)
            reached, roman = self._reached(folded, budget, bare), numerals.roman(batch, folded)
            allowed = self._allowed(reached, folded, roman)
            names = self._is_name.take(self.lexicon.inflection.take(reached.entry)).nonzero()[0]
            small = names[np.array([not batch[word][0].isupper() for word in reached.word.take(names).tolist()], bool)]
            name_budgets = (self.lexicon.weight.take(reached.entry.take(names)) + 1).clip(*NAME_BUDGET)
            allowed[names] &= reached.cost.take(names) <= name_budgets
            allowed[small] &= small_names & (self.lexicon.weight.take(reached.entry.take(small)) >= SMALL_NAME_WEIGHT)
            reached.score[small] -= SMALL_NAME_LOSS[bare]
            rows = _in_beam(reached, _best_first(reached, _cheapest_ways(reached, allowed.nonzero()[0])), len(batch))
            starts = reached.word.take(rows).searchsorted(np.arange(len(batch) + 1))
            yield batch, folded, Candidates(starts, bare, roman, *(column.take(rows) for column in reached))

    def _reached(self, folded: Sequence[str], budget: float, bare: bool) -> _Reached:
        lexicon, engine = self.lexicon, self._bare_engine if bare else self.engine
        traces = engine.trace(folded, lexicon.trie, partial(self._budgets, budget))
        sizes = lexicon.sizes.take(traces.node)
        trace = np.arange(len(sizes)).repeat(sizes)
        entry = spread(lexicon.firsts.take(traces.node), sizes.astype(np.int32))
        cost = traces.cost.take(trace)
        # A user's entry is for the form that they wrote; its variants get no more than an ordinary weight.
        weight = np.where((entry >= self.first_patched) & (cost > 0), 0, lexicon.weight.take(entry))
        return _Reached(traces.word.take(trace), entry, cost, weight - COST_WEIGHT * cost, traces.path.take(trace))

    def _allowed(self, reached: _Reached, folded: Sequence[str], roman: Array) -> Array:
        """Whether the rules' conditions hold and no patch forbids it."""
        inflection = self.lexicon.inflection.take(reached.entry)
        allowed = path_holds(self._admitted, reached.path, inflection) & (reached.score > -np.inf)
        allowed &= (roman.take(reached.word) == 0) | (reached.score == PATCH_WEIGHT)
        if self._removals:
            for row in np.flatnonzero(np.array([form in self._removals for form in folded])[reached.word]):
                allowed[row] &= not self.is_removed(
                    folded[reached.word[row]], *self.lexicon.lemma_and_tag(reached.entry[row])
                )
        return allowed

    def _budgets(self, most: float, nodes: Array) -> Array:
        """The commoner a form is as it stands, the less it is worth tracing to others."""
        lexicon = self.lexicon
        commonest = lexicon.firsts.take(nodes)
        weight = lexicon.weight.take(commonest, mode="clip")
        is_word = (lexicon.sizes.take(nodes) > 0) & ~self._is_name.take(lexicon.inflection.take(commonest, mode="clip"))
        return np.where(is_word, (USUAL_BUDGET - weight / 2).clip(LEAST_BUDGET, most), most)

    def moderns(self, entries: Array, paths: Array) -> list[str]:
        """The modern spelling, in lower case, of each entry as its path reached it."""
        words = self.lexicon.trie.words(self.lexicon.nodes.take(entries))
        if self.lexicon.norms:
            words = list(map(self.lexicon.norms.get, entries.tolist(), words))
        while len(paths) and paths.max() >> PATH_BITS:
            paths = np.where(paths >> PATH_BITS, paths >> PATH_BITS, paths)
        for row in self._sets_aside.take(paths).nonzero()[0].tolist():
            words[row] = self.engine.rewrites[paths[row]].aside + words[row]
        return words

    @cached_property
    def _sets_aside(self) -> Array:
        return np.array([bool(rewrite.aside) for rewrite in self.engine.rewrites])

    def participles(self, entries: Array) -> list[str]:
        """For each entry, VERppe or VERppa if its form is also such a participle; else nothing."""
        lexicon = self.lexicon
        nodes = lexicon.nodes.take(entries)
        sizes = lexicon.sizes.take(nodes).astype(np.int32)
        tags = self.tag.take(lexicon.inflection.take(spread(lexicon.firsts.take(nodes), sizes)))
        kinds = np.maximum.reduceat(_PARTICIPLE.take(tags), sizes.cumsum() - sizes)
        return [("", "VERppa", "VERppe")[kind] for kind in kinds.tolist()]

    def readings(self, forms: Sequence[str]) -> list[list[Reading]]:
        """Every analysis of each form, with the rules that lead to it."""
        result: list[list[Reading]] = []
        for batch, _, found in self.batches(forms):
            by_word: list[list[Reading]] = [[] for _ in batch]
            folding = list(map(self._folding_rules, batch))
            columns = found.word, found.entry, found.cost, found.path
            rows = zip(self.moderns(found.entry, found.path), *(column.tolist() for column in columns), strict=True)
            for modern, word, entry, cost, path in rows:
                rules = (*folding[word], *(rewrite.rule for rewrite in self.engine.rewrites_of(path)))
                pos, morph = self.lexicon.inflections[self.lexicon.inflection[entry]]
                origin = "patch" if entry >= self.first_patched else "rule" if cost else "lexicon"
                lemma = self.lexicon.lemmas[self.lexicon.lemma[entry]]
                by_word[word].append(Reading(modern, lemma, pos, morph, origin, round(cost, 2), rules))
            result += by_word
        return result

    def _folding_rules(self, form: str) -> list[Rule]:
        if form.isascii() and form.isalpha():
            return []
        steps = accumulate(self._folding, lambda forms, rule: fold(forms, [rule]), initial=fold([form], []))
        return [rule for rule, (old, new) in zip(self._folding, pairwise(steps), strict=True) if old != new]

    def knows(self, forms: Sequence[str]) -> Array:
        """Whether each form is a numeral, or has an entry by itself or through rules."""
        known = [np.zeros(0, bool)]
        for _, folded, found in self.batches(forms):
            known.append(found.exist() | (found.roman > 0) | [bool(numerals.NUMERAL.fullmatch(key)) for key in folded])
        return np.concatenate(known)

    def plausibility(self, forms: Sequence[str]) -> Array:
        """The score of each form's best analysis, or minus infinity: evidence for joining a broken word."""
        scores = self._plausibilities
        if len(scores) > _MOST_PLAUSIBILITIES:
            scores.clear()
        for batch, _, found in self.batches([form for form in forms if form not in scores], _JOINING_BUDGET):
            scores.update(zip(batch, found.of_best(found.score, -np.inf).tolist(), strict=True))
        return np.array([scores[form] for form in forms])


def _first_of_each(keys: Array) -> Array:
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    return first


def _cheapest_ways(reached: _Reached, rows: Array) -> Array:
    """One of the rows for each word and entry, in that order."""
    pair = reached.word.take(rows) << 32 | reached.entry.take(rows)
    order = (pair << _COST_BITS | (reached.cost.take(rows) * COST_STEPS).astype(np.int64)).argsort(kind="stable")
    return rows.take(order[_first_of_each(pair.take(order))])


def _best_first(reached: _Reached, rows: Array) -> Array:
    """Word by word. Equal scores stay in the order of their entries, so the order does not depend on the batch."""
    rank = ((_HIGHEST_SCORE - reached.score.take(rows)) * SCORE_STEPS).astype(np.int64)
    return rows.take((reached.word.take(rows) << 32 | rank).argsort(kind="stable"))


def _in_beam(reached: _Reached, rows: Array, words: int) -> Array:
    word, score = reached.word.take(rows), reached.score.take(rows)
    leaders, best = _first_of_each(word), np.zeros(words, np.float32)
    best[word[leaders]] = score[leaders]
    return rows[(score >= best.take(word) - BEAM) | (reached.cost.take(rows) == 0)]
