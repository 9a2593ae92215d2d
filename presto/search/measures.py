"""Association measures and Lafon's specificity, on arrays of counts."""

import math

import numpy as np
from numpy.typing import ArrayLike

from presto.columns import Array
from presto.formats.arrow import distinct

MEASURES = ("log_likelihood", "t", "chi_square", "mi", "weighted_mi", "log_dice")


def association(
    together: ArrayLike, window: ArrayLike, word: ArrayLike, total: ArrayLike, node: ArrayLike
) -> dict[str, Array]:
    """The measures for a `word` seen `together` times among the `window` tokens around `node` matches.

    For adjacent words `window` is `node`. The log-likelihood is negative when the two avoid each other.
    """
    o11, r1, c1, n, matches = (np.asarray(count, float) for count in (together, window, word, total, node))
    observed = [o11, r1 - o11, c1 - o11, n - r1 - c1 + o11]
    expected = [r1 * c1 / n, r1 * (n - c1) / n, (n - r1) * c1 / n, (n - r1) * (n - c1) / n]
    cells = list(zip(observed, expected, strict=True))
    excess = o11 - expected[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        mi = np.log2(o11 / expected[0])
        deviance = 2 * sum(np.where(o > 0, o * np.log(o / e), 0) for o, e in cells)
        return {
            "expected": expected[0],
            "log_likelihood": np.sign(excess) * np.abs(deviance),
            "t": excess / np.sqrt(o11),
            "chi_square": np.asarray(sum(np.where(e > 0, excess**2 / e, 0) for e in expected)),
            "mi": mi,
            "weighted_mi": o11 * mi,
            "log_dice": 14 + np.log2(2 * o11 / (matches + c1)),
        }


def specificity(in_part: Array, in_corpus: Array, part: int, corpus: int) -> Array:
    """Lafon's score for words with these frequencies, in a part and a corpus of these sizes.

    It is -log10 P(X >= f) where f is at least the expected frequency, else log10 P(X <= f), with X
    hypergeometric. scipy's `hypergeom.logsf` gives the same, but sums each word's whole tail in turn.
    """
    # Most words are rare, and share their two frequencies with thousands of others.
    pairs, inverse = distinct(in_corpus.astype(np.int64) << 32 | in_part)
    frequency, total = pairs & 0xFFFFFFFF, pairs >> 32
    over = frequency * corpus >= total * part
    # Too few in the part is too many in the rest, so only upper tails are needed.
    drawn = np.where(over, part, corpus - part)
    surprise = -_log_upper_tail(np.where(over, frequency, total - frequency), total, drawn, corpus)
    surprise = np.maximum(surprise, 0) / math.log(10)
    return (np.where(over, surprise, -surprise) + 0.0)[inverse]


def _log_upper_tail(seen: Array, total: Array, drawn: Array, corpus: int) -> Array:
    """ln P(X >= seen): the first term in log space, times a sum of ratios that only shrink."""
    first = _log_choose(total, seen) + _log_choose(corpus - total, drawn - seen)
    first -= _log_choose(np.full(len(seen), corpus), drawn)
    tail, term = np.ones(len(seen)), np.ones(len(seen))
    running, done, block = np.arange(len(seen)), 0, 8
    while len(running):
        k = seen[running, None] + np.arange(done, done + block, dtype=float)
        words, size = total[running, None], drawn[running, None]
        ratios = np.maximum(words - k, 0) * np.maximum(size - k, 0) / (k + 1) / (corpus - words - size + k + 1)
        terms = term[running, None] * ratios.cumprod(axis=1)
        tail[running] += terms.sum(axis=1)
        term[running] = terms[:, -1]
        running = running[terms[:, -1] > 1e-17]
        done, block = done + block, 2 * block
    return first + np.log(tail)


def _log_choose(n: Array, k: Array) -> Array:
    numbers, inverse = distinct(np.concatenate([n, k, n - k]))
    log_factorials = np.fromiter(map(math.lgamma, (numbers + 1).tolist()), float, len(numbers))
    whole, chosen, others = log_factorials[inverse].reshape(3, -1)
    return whole - chosen - others
