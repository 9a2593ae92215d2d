"""The vectorised work on trees, each against a plain version."""

from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from presto import trees
from presto.syntax import decoding
from presto.training.parsing import bracketing


def above(heads, word):
    chain = [word]
    while heads[chain[-1]] not in chain:
        chain.append(heads[chain[-1]])
    return chain


@st.composite
def any_tree(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = np.empty(len(order), int)
    heads[order] = [order[draw(st.integers(0, max(rank - 1, 0)))] for rank in range(len(order))]
    return heads


@given(st.integers(1, 6), st.integers(0, 10**6))
def test_the_tree_is_the_best_under_its_root(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size))
    words = np.arange(size)
    found = decoding.trees(scores[None].copy(), np.array([size]))[0]
    root = scores.diagonal().argmax()
    choices = [[root] if word == root else [head for head in words if head != word] for word in words]
    possible = [each for each in product(*choices) if all(root in above(each, word) for word in words)]
    assert tuple(found) == max(possible, key=lambda heads: scores[words, heads].sum())


@given(any_tree())
def test_depths_and_spans(heads):
    chains = [above(heads, word) for word in range(len(heads))]
    assert trees.depths(heads).tolist() == [len(chain) - 1 for chain in chains]
    below = [[chain[0] for chain in chains if word in chain] for word in range(len(heads))]
    assert np.array(trees.spans(heads)).T.tolist() == [[min(each), max(each)] for each in below]


@given(any_tree())
def test_uncrossing_only_moves_words_up_and_only_where_arcs_cross(heads):
    def crosses(tree):
        between = ((word, head) for own, head in enumerate(tree) for word in range(min(own, head), max(own, head)))
        return any(head not in above(tree, word) for word, head in between)

    found = trees.uncrossed(heads)
    assert not crosses(found)
    assert all(head in above(heads, word) for word, head in enumerate(found))
    assert crosses(heads) or (found == heads).all()


def test_brackets_that_cross():
    found = [(0, 4), (0, 1), (1, 2), (2, 4), (2, 3), (5, 6)]
    right, counted = bracketing.uncrossing(found, [(0, 4), (0, 1), (3, 4)], np.array([0, 5, 7]))
    assert (right.tolist(), counted.tolist()) == ([3, 1], [5, 1])
