"""How sure a score is. The unit of chance is the sentence, since errors come in runs."""

from typing import Any

import numpy as np

from presto.columns import Array

CHANCE = 0.05  # a gain is believed if chance alone would give it less often than this
RESAMPLES = 2000
PERMUTATIONS = 10_000
_MOST_CELLS = 2**22


def interval(right: Array, total: Array, seed: int = 0) -> tuple[float, float]:
    """The 95% bootstrap interval of `sum(right) / sum(total)`, in percent, from counts by sentence."""
    if len(total) < 2:
        return np.nan, np.nan
    # Sentences with the same two counts are interchangeable, so the cost hardly grows with the corpus.
    kinds, counts = np.unique(np.column_stack([right, total]), axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    batches = np.array_split(np.arange(RESAMPLES), 1 + RESAMPLES * len(kinds) // _MOST_CELLS)
    sums = np.concatenate([random.multinomial(len(total), counts / len(total), len(b)) @ kinds for b in batches])
    low, high = np.percentile(100 * sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return float(low), float(high)


def paired_p(differences: Array, seed: int = 0) -> float:
    """The two-sided p-value of a permutation test that swaps two models' answers, sentence by sentence."""
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    positive = np.random.default_rng(seed).binomial(counts, 0.5, (PERMUTATIONS, len(counts)))
    as_large = np.abs((2 * positive - counts) @ sizes) >= abs(differences.sum())
    return float((as_large.sum() + 1) / (PERMUTATIONS + 1))


def verdict(gains: Array, what: str, trials: int = 0) -> dict[str, Any]:
    """Whether these gains, by sentence, are more than chance gives; and that in words.

    Tuning has picked the best of its `trials` on the same sentences, so chance has had as many more tries.
    """
    half = paired_p(gains) / 2
    p = min((half if gains.sum() > 0 else 1 - half) * (trials + 1), 1)
    evidence = f"{gains.sum():+,} {what}"
    if gains.sum() > 0:
        evidence += f", which {'is more than' if p < CHANCE else 'may be'} chance (p = {p:.3f})"
    return {"better": bool(p < CHANCE), "p": round(p, 4), "evidence": evidence}
