"""From pairs of spellings: the cost that each rule should have, and new rules for what none explains."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from presto.lexicon.alphabet import LETTERS, VOWELS, encode
from presto.lexicon.engine import Engine
from presto.lexicon.rules import COLUMNS, Rule, fold, parse_rule
from presto.lexicon.trie import Trie

Pairs = list[tuple[str, str]]
_BUDGET = 12.0


class Support(NamedTuple):
    row: dict[str, str]  # the rule as it is written; only `id` and `cost` for an existing one
    pairs: int  # that it explains
    precision: float  # of the old spellings in which it could apply, the share in which it does
    cost: float  # minus the log of its share of the modern spellings in which it could apply


def distinct_pairs(pairs: Counter[tuple[str, str]], rules: Sequence[Rule]) -> Pairs:
    """Each pair counts once, however common: rules are for rare words, and common ones would drown them."""
    sides = (fold(side, rules) for side in zip(*pairs, strict=True))
    letters = set(LETTERS)
    return sorted({pair for pair in zip(*sides, strict=True) if letters.issuperset("".join(pair))})


def _explanations(pairs: Pairs, engine: Engine) -> dict[int, list[Rule]]:
    """The cheapest rules that lead from old to modern, for the pairs that have any."""
    trie, nodes = Trie.of(modern for _, modern in pairs)
    traces = engine.trace([old for old, _ in pairs], trie, _BUDGET)
    right = np.flatnonzero(np.array([nodes[modern] for _, modern in pairs])[traces.word] == traces.node)
    right = right[np.argsort(-traces.cost[right], kind="stable")]
    paths = dict(zip(traces.word[right].tolist(), traces.path[right].tolist(), strict=True))
    return {pair: [rewrite.rule for rewrite in engine.rewrites_of(path)] for pair, path in paths.items()}


def _occasions(rules: Sequence[Rule], words: Sequence[str], forward: bool) -> Counter[str]:
    engine = Engine(rules, forward=forward)
    places, rewrites = engine.matches(encode(words)[0])
    found = {
        (place, engine.rewrites[number].rule.id)
        for place, number in zip(places.tolist(), rewrites.tolist(), strict=True)
    }
    return Counter(name for _, name in found)


def _measured(rules: Sequence[Rule], uses: Counter[str], pairs: Pairs) -> dict[str, tuple[int, float, float]]:
    backward = _occasions(rules, [old for old, _ in pairs], forward=False)
    forward = _occasions(rules, [modern for _, modern in pairs], forward=True)
    measures = {}
    for rule in rules:
        count = uses[rule.id]
        share = (count + 0.5) / (max(forward[rule.id], count) + 1)
        measures[rule.id] = (
            count,
            count / max(backward[rule.id], count, 1),
            round(max(-math.log(share), 0.3), 1),
        )
    return measures


def learn_costs(pairs: Pairs, rules: Sequence[Rule]) -> list[Support]:
    """For each rule that the pairs use."""
    uses = Counter(rule.id for used in _explanations(pairs, Engine(rules)).values() for rule in used)
    measures = _measured(rules, uses, pairs)
    return [Support({"id": rule.id, "cost": str(rule.cost)}, *measures[rule.id]) for rule in rules if uses[rule.id]]


def _differences(old: str, modern: str) -> list[tuple[int, int, str]]:
    """Each stretch of the old spelling that differs, and what stands for it."""
    found: list[tuple[int, int, str]] = []
    for kind, start, end, first, last in Levenshtein.opcodes(old, modern).as_list():
        if kind != "equal" and found and found[-1][1] == start:
            found[-1] = found[-1][0], end, found[-1][2] + modern[first:last]
        elif kind != "equal":
            found.append((start, end, modern[first:last]))
    return found


def _contexts(letter: str) -> list[str]:
    return ["", letter] if letter == "#" else ["", "V" if letter in VOWELS else "C", letter]


def propose(pairs: Pairs, rules: Sequence[Rule], min_count: int, min_precision: float) -> list[Support]:
    """Rules for the differences that remain in unexplained pairs; for each change, the best context."""
    explained = _explanations(pairs, Engine(rules))
    # A pair may have several differences, of which the rules lack only one.
    changes = [
        (old, modern, start, end, new)
        for number, (old, modern) in enumerate(pairs)
        if number not in explained and Levenshtein.normalized_similarity(old, modern) >= 0.6
        for start, end, new in _differences(old, modern)
        if max(end - start, len(new)) <= 4
    ]
    alone = (
        _explanations([(old, old[:start] + new + old[end:]) for old, _, start, end, new in changes], Engine(rules))
        if changes
        else {}
    )
    uses: Counter[str] = Counter()
    rows: dict[str, dict[str, str]] = {}
    for number, (old, modern, start, end, new) in enumerate(changes):
        for before in _contexts(f"#{old}"[start]) if number not in alone else ():
            for after in _contexts(f"{old}#"[end]):
                cells = {"old": old[start:end] or "∅", "modern": new or "∅", "context": f"{before}_{after}"}
                name = "{old}>{modern}/{context}".format(**cells)
                uses[name] += 1
                rows.setdefault(name, dict.fromkeys(COLUMNS, "") | cells | {"id": name, "example": f"{old} > {modern}"})
    drafts = [parse_rule(rows[name]) for name, count in uses.most_common(3000) if count >= min_count]
    measures = _measured([replace(draft, cost=0) for draft in drafts], uses, pairs)
    best: dict[tuple[str, str], Support] = {}
    for draft in sorted(drafts, key=lambda draft: (-measures[draft.id][0], -measures[draft.id][1], len(draft.id))):
        count, precision, cost = measures[draft.id]
        if precision >= min_precision:
            best.setdefault(draft.rewrites[0], Support(rows[draft.id] | {"cost": str(cost)}, count, precision, cost))
    return list(best.values())
