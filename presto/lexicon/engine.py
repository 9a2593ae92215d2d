"""The rule engine. It finds where rules apply in many words at once, in either direction.

Backward, `trace` follows those places through the trie of modern forms. Forward, `archaise` combines them.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.lexicon.alphabet import EDGE, MARGIN, SYMBOLS, codes_of, encode
from presto.lexicon.rules import Rule
from presto.lexicon.trie import Trie

PATH_BITS = 12
PATH_STEPS = 5  # rules in one word, at most
_PATH_FULL = 1 << PATH_BITS * (PATH_STEPS - 1)
# Ways of reading one word that are followed at a time, the cheapest first. The shipped rules need under 100.
MAX_WAYS = 160
_MAX_TRIES = 1 << 21  # rewrites tried in one step; past this, the words are traced in two halves
_SHIFTS = PATH_BITS * np.arange(PATH_STEPS)
_SILENT = np.uint64(1 << EDGE)  # the first letter of a rewrite that writes nothing
_CODE = {symbol: code for code, symbol in enumerate(SYMBOLS)}


class Rewrite(NamedTuple):
    rule: Rule
    source: str
    target: str
    aside: str  # see Rule.sets_aside


class Traces(NamedTuple):
    word: Array
    node: Array
    cost: Array
    path: Array  # the rewrites used: see Engine.rewrites_of


class Engine:
    def __init__(self, rules: Sequence[Rule], *, forward: bool = False) -> None:
        self.rewrites = [Rewrite(Rule("none", (), cost=0), "", "", "")]  # 0 ends a path
        for rule in rules:
            for old, modern in rule.rewrites:
                # Backward, such a rule has been applied already.
                if rule.use == "always" and not (forward and rule.cost and set(old + modern) <= set(SYMBOLS)):
                    continue
                if not rule.sets_aside(modern):
                    self.rewrites.append(Rewrite(rule, *((modern, old) if forward else (old, modern)), ""))
                elif not forward:
                    self.rewrites.append(Rewrite(rule, old, "", modern))
        # On a binary grid, costs add up to the same in any order.
        self.costs = np.array([round(rewrite.rule.cost * 1024) / 1024 for rewrite in self.rewrites], np.float32)
        self.consumed = np.array([len(rewrite.source) for rewrite in self.rewrites])
        width = max(len(rewrite.target) for rewrite in self.rewrites) + 1
        targets = "".join(rewrite.target.ljust(width, "\n") for rewrite in self.rewrites)
        self._targets = codes_of(targets).reshape(-1, width).T.copy()
        self._openings = np.uint64(1) << self._targets[0].astype(np.uint64)
        self._compile_patterns()

    def cheaper(self, applies: Callable[[str, str], bool], cost: float) -> Engine:
        """The same engine, where the rewrites from an old to a modern spelling that pass cost no more than this."""
        chosen, other = [applies(each.source, each.target) for each in self.rewrites], copy(self)
        other.costs = np.where(chosen, np.minimum(self.costs, np.float32(cost)), self.costs)
        return other

    def _compile_patterns(self) -> None:
        """A pattern is a rewrite in one of its contexts. `_fits[offset][letter]` has a bit for each."""
        patterns = [
            (number, MARGIN - len(before), (*before, *rewrite.source, *after))
            for number, rewrite in enumerate(self.rewrites[1:], 1)
            for before, after in rewrite.rule.contexts
        ]
        fits = np.ones((2 * MARGIN, len(SYMBOLS), (len(patterns) // 64 + 1) * 64), bool)
        fits[MARGIN, :, len(patterns) :] = False
        sets: dict[str, Array] = {}
        for bit, (_, first, places) in enumerate(patterns):
            for offset, letters in enumerate(places, first):
                if letters not in sets:
                    sets[letters] = np.zeros(len(SYMBOLS), bool)
                    sets[letters][[_CODE[letter] for letter in letters]] = True
                fits[offset, :, bit] = sets[letters]
        packed = np.packbits(fits, axis=2, bitorder="little").view("<u8")
        self._fits = {offset - MARGIN: packed[offset] for offset in range(2 * MARGIN) if not fits[offset].all()}
        self._pattern_rewrite = np.array([number for number, _, _ in patterns], np.int64)

    def matches(self, codes: Array) -> tuple[Array, Array]:
        """Each place where a rewrite applies, in order, and that rewrite."""
        size, letters = len(codes) - 2 * MARGIN, codes.astype(np.intp)
        tables = (fits.take(letters[MARGIN + at : MARGIN + at + size], 0) for at, fits in self._fits.items())
        fitting = next(tables)
        for table in tables:
            fitting &= table
        cells = fitting.ravel().astype(bool).nonzero()[0]
        bits = fitting.ravel().take(cells)
        counts = np.bitwise_count(bits).astype(np.intp)
        found = np.empty(counts.sum(), np.int64)
        slots = counts.cumsum() - counts
        while len(bits):
            rest = bits & (bits - np.uint64(1))
            found[slots] = cells * 64 + np.bitwise_count((bits ^ rest) - np.uint64(1))
            more = rest.astype(bool).nonzero()[0]
            bits, cells, slots = rest.take(more), cells.take(more), slots.take(more) + 1
        places, patterns = np.divmod(found, fitting.shape[1] * 64)
        return places + MARGIN, self._pattern_rewrite.take(patterns)

    def trace(self, words: Sequence[str], trie: Trie, budget: float | Callable[[Array], Array]) -> Traces:
        """Every node of the trie that rules lead to from each word, within the budget.

        A function gives each word's budget from the node that it has as it stands, or 0 if it has none.
        """
        codes, starts = encode(words)
        budgets = budget(trie.find(codes, starts)) if callable(budget) else np.full(len(words), budget)
        if traces := self._traced(codes, starts, budgets, trie):
            return traces
        half = len(words) // 2
        first, second = (self.trace(part, trie, budget) for part in (words[:half], words[half:]))
        return Traces(*map(np.concatenate, zip(first, second._replace(word=second.word + half), strict=True)))

    def _traced(self, codes: Array, starts: Array, budgets: Array, trie: Trie) -> Traces | None:
        """None if there are too many words for these rules."""
        places, rewrites = self.matches(codes)
        counts = np.bincount(places, minlength=len(codes))
        word_at = np.arange(len(budgets), dtype=np.int32).repeat(np.diff(starts))
        firsts = counts.cumsum() - counts
        openings = np.zeros(len(codes), np.uint64)
        np.bitwise_or.at(openings, places, self._openings.take(rewrites))

        # A state is a place in a word, with the node that the letters before it have led to.
        place = starts[:-1].repeat(len(trie.roots))
        node = np.tile(trie.roots, len(budgets))
        left, path = budgets.astype(np.float32).repeat(len(trie.roots)), np.zeros(len(place), np.int64)
        arrived = [(place[:0], node[:0], path[:0])]
        while len(place):
            if len(place) > MAX_WAYS and (kept := _cheapest(word_at.take(place - MARGIN), left)) is not None:
                place, node, left, path = place[kept], node[kept], left[kept], path[kept]
            letter = codes.take(place)
            done = (letter == EDGE).nonzero()[0]
            if len(done):
                arrived.append((place.take(done), node.take(done), path.take(done)))
            same, same_node = trie.step(node, letter)

            # Most states are in a thin branch of the trie, where no rewrite that fits here can go.
            hopeful = ((trie.children.take(node) | _SILENT) & openings.take(place)).astype(bool)
            state = (hopeful & (path < _PATH_FULL)).nonzero()[0]
            options = counts.take(place.take(state))
            if len(budgets) > 1 and options.sum() > _MAX_TRIES:
                return None
            rewrite = rewrites.take(spread(firsts.take(place.take(state)), options))
            state = state.repeat(options)
            affordable = (self.costs.take(rewrite) <= left.take(state)).nonzero()[0]
            spelt, new_node = self._spell(trie, node.take(state.take(affordable)), rewrite.take(affordable))
            chosen = affordable.take(spelt)
            state, rewrite = state.take(chosen), rewrite.take(chosen)

            place = np.concatenate([place.take(same) + 1, place.take(state) + self.consumed.take(rewrite)])
            node = np.concatenate([same_node, new_node])
            left = np.concatenate([left.take(same), left.take(state) - self.costs.take(rewrite)])
            path = np.concatenate([path.take(same), path.take(state) << PATH_BITS | rewrite])
        ends, nodes, paths = map(np.concatenate, zip(*arrived, strict=True))
        costs = self.costs.take(paths[:, None] >> _SHIFTS & (1 << PATH_BITS) - 1) @ np.ones(PATH_STEPS, np.float32)
        return Traces(starts.searchsorted(ends, "right") - 1, nodes, costs, paths)

    def _spell(self, trie: Trie, nodes: Array, rewrites: Array) -> tuple[Array, Array]:
        """Walks each rewrite's target from its node: which ones stay in the trie, and where they end."""
        which = np.arange(len(nodes))
        spelt, ends = [], []
        for targets in self._targets:
            letters = targets.take(rewrites)
            done = (letters == EDGE).nonzero()[0]
            spelt.append(which.take(done))
            ends.append(nodes.take(done))
            if len(done) == len(letters):
                break
            alive, nodes = trie.step(nodes, letters)
            which, rewrites = which.take(alive), rewrites.take(alive)
        return np.concatenate(spelt), np.concatenate(ends)

    def rewrites_of(self, path: int) -> list[Rewrite]:
        """The rewrites of a path, from the start of the word."""
        steps = (path >> PATH_BITS * step & (1 << PATH_BITS) - 1 for step in reversed(range(PATH_STEPS)))
        return [self.rewrites[step] for step in steps if step]

    def admitted(self, inflections: Sequence[tuple[str, str]]) -> Array:
        """For each rewrite and each tag with its morphology, whether the rule's conditions hold."""
        table = np.ones((len(self.rewrites), len(inflections)), bool)
        rows: dict[object, list[bool]] = {}
        for number, (rule, *_) in enumerate(self.rewrites):
            if rule.categories or rule.inflection:
                key = rule.categories, rule.inflection
                if key not in rows:
                    rows[key] = [rule.admits(*inflection) for inflection in inflections]
                table[number] = rows[key]
        return table

    def archaise(
        self, words: Sequence[str], budgets: Array, loops: int, widths: Array | None = None
    ) -> Iterator[tuple[Traces, list[str]]]:
        """For each loop, the spellings that one more rule makes, to the right of those already applied.

        With `widths`, each word keeps only that many of a loop's spellings, the cheapest.
        In these traces `node` is the place in the word, counted from its end, where the last rule stops.
        """
        codes, starts = encode(words)
        places, rewrites = self.matches(codes)
        # A hyphen or an apostrophe may turn up anywhere: such rules serve to read words, not to spell them.
        spelt = np.array([not {"-", "'"} & set(rewrite.target) for rewrite in self.rewrites])[rewrites]
        places, rewrites = places[spelt], rewrites[spelt]
        word, place = np.arange(len(words)), starts[:-1]
        cost, path = np.zeros(len(words), np.float32), np.zeros(len(words), np.int64)
        spellings = list(words)
        for _ in range(loops):
            first = places.searchsorted(place)
            options = places.searchsorted(starts[word + 1]) - first
            state, match = np.arange(len(word)).repeat(options), spread(first, options)
            total = cost[state] + self.costs[rewrites[match]]
            kept = (total <= budgets[word[state]]).nonzero()[0]
            if widths is not None:
                kept = kept[(word[state[kept]] << 32 | (total[kept] * 1024).astype(np.int64)).argsort(kind="stable")]
                owners = word[state[kept]]
                kept = kept[np.arange(len(kept)) - owners.searchsorted(owners) < widths[owners]]
            state, rewrite, at = state[kept], rewrites[match[kept]], places[match[kept]]
            word, cost, path = word[state], total[kept], path[state] << PATH_BITS | rewrite
            left = starts[word + 1] - 1 - at
            spellings = [
                self._splice(spellings[before], rest, number)
                for before, rest, number in zip(state.tolist(), left.tolist(), rewrite.tolist(), strict=True)
            ]
            # An insertion moves on a letter too, or it would apply again where it stands.
            place = at + np.maximum(self.consumed[rewrite], 1)
            yield Traces(word, left - self.consumed[rewrite], cost, path), spellings

    def _splice(self, spelling: str, from_end: int, rewrite: int) -> str:
        _, source, target, _ = self.rewrites[rewrite]
        at = len(spelling) - from_end
        return spelling[:at] + target + spelling[at + len(source) :]


def _cheapest(words: Array, left: Array) -> Array | None:
    """Which states stay, if some word has over MAX_WAYS: those with the most of their budget left."""
    if np.bincount(words).max() <= MAX_WAYS:
        return None
    order = (words.astype(np.int64) << 32 | ((1024 - left) * 1024).astype(np.int64)).argsort(kind="stable")
    ranks = np.arange(len(order)) - words[order].searchsorted(words[order])
    return np.sort(order[ranks < MAX_WAYS])


def path_holds(admitted: Array, paths: Array, inflections: Array) -> Array:
    """Whether every rule of each path admits the inflection; `admitted` is from `Engine.admitted`."""
    holds = np.ones(len(paths), bool)
    which = paths.nonzero()[0]
    paths = paths.take(which)
    while len(which):
        holds[which] &= admitted[paths & (1 << PATH_BITS) - 1, inflections.take(which)]
        paths = paths >> PATH_BITS
        more = paths.nonzero()[0]
        which, paths = which.take(more), paths.take(more)
    return holds
