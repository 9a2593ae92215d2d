"""The alignment that takes linear time, against difflib over the whole of both sequences."""

from difflib import SequenceMatcher

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from presto.gold.alignment import changes

EDITS = st.lists(st.tuples(st.integers(4, 60), st.integers(0, 30), st.integers(0, 30)), max_size=6)


@given(EDITS)
def test_where_no_token_repeats_it_finds_what_difflib_does(edits):
    """An edit is a number of tokens kept, then of tokens deleted, then of rows added."""
    numbers, reference, sheet = iter(range(10**4)), [], []
    for kept, deleted, added in edits:
        same = [next(numbers) for _ in range(kept)]
        reference += same + [next(numbers) for _ in range(deleted)]
        sheet += same + [next(numbers) for _ in range(added)]
    steps = SequenceMatcher(None, reference, sheet, autojunk=False).get_opcodes()
    assert list(changes(np.array(reference), np.array(sheet))) == [step[1:] for step in steps if step[0] != "equal"]


@given(*[st.lists(st.integers(0, 2), max_size=150)] * 2)
def test_whatever_repeats_the_changes_lead_from_one_to_the_other(reference, sheet):
    changed = list(reference)
    for start, end, first, last in reversed(list(changes(np.array(reference), np.array(sheet)))):
        changed[start:end] = sheet[first:last]
    assert changed == sheet
