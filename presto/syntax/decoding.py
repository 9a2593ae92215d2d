"""From the scores of arcs to trees. Arcs may cross. The root is its own head."""

import numpy as np

from presto.columns import Array


def tops(heads: Array) -> Array:
    """Where each word's chain of heads leads: to a root, or into a cycle."""
    for _ in range(heads.shape[-1].bit_length()):
        heads = np.take_along_axis(heads, heads, -1)
    return heads


def _cycle(heads: Array, root: int) -> list[int]:
    ends = tops(heads)
    cycle = ends[ends != root][:1].tolist()
    while cycle and (following := int(heads[cycle[-1]])) != cycle[0]:
        cycle.append(following)
    return cycle


def spanning_tree(scores: Array, root: int) -> Array:
    """The best one under this root, by Chu and Liu's and Edmonds's contraction of cycles. Rows are dependents."""
    scores, contracted = scores.astype(np.float64), []
    np.fill_diagonal(scores, -np.inf)
    scores[root, root] = np.inf
    while cycle := _cycle(heads := scores.argmax(1), root):
        first, inner = cycle[0], heads[cycle]
        leaving = scores[cycle] - scores[cycle, inner][:, None]
        contracted.append((np.array(cycle), inner, leaving.argmax(0), scores[:, cycle].argmax(1)))
        # The first member now stands for the cycle, and the others hang from the root, out of the way.
        scores[first], scores[cycle[1:], root] = leaving.max(0), np.inf
        scores[:, first] = scores[:, cycle].max(1)
        scores[:, cycle[1:]] = scores[first, first] = -np.inf
    for members, inner, leavers, entered in reversed(contracted):
        outer, below = heads[members[0]], heads == members[0]
        heads[below] = members[entered[below]]
        heads[members] = inner
        heads[members[leavers[outer]]] = outer
    return heads


def trees(scores: Array, lengths: Array) -> Array:
    """For padded sentences. The likeliest root is taken first; most sentences then need only each word's best head."""
    rows, places = np.arange(len(scores)), np.arange(scores.shape[1])
    outside, as_root = places >= lengths[:, None], scores[:, places, places]
    roots = np.where(outside, -np.inf, as_root).argmax(1)
    scores[:, places, places] = -np.inf
    heads = np.where(outside, roots[:, None], scores.argmax(2))
    scores[:, places, places], heads[rows, roots] = as_root, roots
    for row in np.flatnonzero((tops(heads) != roots[:, None]).any(1)).tolist():
        length = lengths[row]
        heads[row, :length] = spanning_tree(scores[row, :length, :length], roots[row])
    return heads
