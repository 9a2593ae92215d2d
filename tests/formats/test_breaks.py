"""The mending of broken words, against the same rules applied to one gap at a time."""

import re
import zlib

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from presto.formats import breaks
from presto.formats.breaks import EDGE, JOIN, LINE, PAGE, SEAM, TOUCH
from presto.tokenizer import BREAK, code_points, from_code_points

MARKS = [BREAK, EDGE, LINE, PAGE, JOIN, TOUCH, SEAM]
WORDS = ["de", "meu", "rer", "Roy", "il", "t", "long", "temps", "a"]
SCORES = [-np.inf, -np.inf, 0.0, 1.5, 3.0, 9.0]


def score(word):
    return SCORES[zlib.crc32(word.encode()) % len(SCORES)]


def answer(left, right, marks, hyphen):
    """With every word looked up, and no shortcut."""
    if left[-1].islower() and right[0].isupper():
        return hyphen
    halves = breaks.Halves(left, right, sum(2 << at for at, mark in enumerate(MARKS) if mark in marks), hyphen)
    scores = breaks.Scores(*map(score, [left, right, left + right, f"{left}-{right}"]))
    if not hyphen:
        return breaks._runs_on(halves, scores)
    return not breaks._plainly_one_word(halves, scores.joined) and breaks._keeps_hyphen(halves, scores)


def plain_mend(text):
    def half(letters):
        found = re.match(f"(?:[a-zA-Z]+|[{SEAM}{TOUCH}]+(?=[a-zA-Z])){{1,8}}", letters[:40])
        return re.sub(f"[{SEAM}{TOUCH}]", "", found[0]) if found and letters[0].isalpha() else ""

    dropped = set()
    for gap in re.finditer(f"[ \n{''.join(MARKS)}]+", text):
        before, marks, after = text[: gap.start()], set(gap[0]), text[gap.end() :]
        hyphen = before.endswith("-")
        marks |= {LINE} if hyphen and gap[0][0] == "\n" else set()
        left, right = half((before[:-1].rstrip(SEAM + TOUCH) if hyphen else before)[::-1])[::-1], half(after)
        parted, turns = marks & {BREAK, EDGE}, marks & {LINE, PAGE}
        tight = not parted and not marks & {" ", "\n"}
        if left and right and hyphen and (JOIN in marks or (turns and not parted)):
            closes = True
            dropped |= set() if answer(left, right, marks, True) else {gap.start() - 1}
        elif JOIN in marks:
            closes = (left and right) or not parted
        elif left and right and not hyphen:
            closes = tight and answer(left, right, marks, False)
        else:
            carried = before[-1:].isalpha() and re.match("-[a-zA-Z]", after)
            closes = tight and (LINE not in marks or carried)
        dropped |= set(range(*gap.span())) if closes else set()
    return "".join(
        " " if each in MARKS[1:] or (each == "\n" and text[at - 1 : at] == "-") else each
        for at, each in enumerate(text)
        if at not in dropped
    )


@settings(max_examples=500)
@given(
    st.lists(
        st.tuples(st.sampled_from([*WORDS, ","]), st.lists(st.sampled_from([*MARKS, " ", "\n", "-", "-"]), max_size=3))
    )
)
def test_all_gaps_at_once_are_mended_as_each_alone(pieces):
    text = "".join(word + "".join(marks) for word, marks in pieces) + "."
    points = code_points(text).copy()
    keep = breaks.mend(points, lambda words: np.array(list(map(score, words))))
    assert from_code_points(points[keep]) == plain_mend(text)
