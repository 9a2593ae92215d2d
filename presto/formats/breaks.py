"""Whether a word runs on across a line end, a page turn or a tag. Where markup does not say, the lexicon does.

A reader puts one of the marks below where each such thing stood, and `mend` settles them all.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from presto.document import Array, spread
from presto.tokenizer import BREAK, LETTER, OPEN, code_points, from_code_points, word_lists

Plausibility = Callable[[Sequence[str]], Array]  # log frequency of each form; minus infinity if unknown
_Question = tuple[Callable[[int, str, str, Callable[[str], float]], bool], int, str, str]  # who decides, on what

EDGE = "\x04"  # ends a word
LINE = "\x05"
PAGE = "\x06"  # also where a note or a gap stands
JOIN = "\x07"  # the markup says that the word goes on
TOUCH = "\x08"  # one element ends and another starts
SEAM = "\x0e"  # any other tag that a word may run through

_SPACE, _BREAK, _EDGE, _LINE, _PAGE, _JOIN, _TOUCH, _SEAM = (1 << bit for bit in range(8))
_KINDS = np.zeros(0xA2, np.uint8)
_KINDS[[ord(space) for space in " \t\r\n\xa0"]] = _SPACE
_KINDS[[ord(mark) for mark in (BREAK, EDGE, LINE, PAGE, JOIN, TOUCH, SEAM)]] = 1 << np.arange(1, 8)
_HYPHENS = [ord(hyphen) for hyphen in "-‐‑⸗"]
JOINERS = "¬\xad"
# Zero-width spaces and joiners, and marks of direction. A word may run through one; none is a token.
INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"

_HALF = re.compile(f"(?:{LETTER}+|[{SEAM}{TOUCH}]+(?={LETTER})){{1,8}}")
_CORPUS = 15.0  # log of the number of words that the lexicon's frequencies were counted on
_ENCLITIC = 6.0  # log frequency of a usual enclitic
_UNKNOWN = -10.0
_ODDS = {_LINE: -7.0, _PAGE: 0.0, _TOUCH: -3.0}  # log odds that a word runs on, before the words are seen


@cache
def _is_letter() -> Array:
    table = np.zeros(0x3041, bool)
    table[[found.start() for found in re.finditer(LETTER, from_code_points(np.arange(len(table))))]] = True
    return table


def _runs_on(kind: int, left: str, right: str, score: Callable[[str], float]) -> bool:
    """For two runs of letters that touch, but for a mark."""
    if left[-1].islower() and right[0].isupper():
        return False
    if kind & _TOUCH and min(len(left), len(right)) == 1 and not kind & (_LINE | _PAGE):
        return score(left + right) > -np.inf or min(score(left), score(right)) < 4
    if not kind & (_LINE | _PAGE | _TOUCH):
        return min(len(left), len(right)) == 1 or score(left + right) > -np.inf or min(score(left), score(right)) < 1
    apart = max(score(left), _UNKNOWN) + max(score(right), _UNKNOWN) - _CORPUS
    return score(left + right) + _ODDS[kind & _PAGE or kind & _LINE or _TOUCH] > apart


@cache
def _listed() -> tuple[re.Pattern[str], re.Pattern[str]]:
    lists = word_lists()
    return re.compile(f"{lists['enclitic']}|{lists['final_enclitic']}|t"), re.compile(lists["hyphenated"])


def _keeps_hyphen(kind: int, left: str, right: str, score: Callable[[str], float]) -> bool:
    """For a hyphen at the end of a line."""
    enclitic, hyphenated = _listed()
    if left[-1].islower() and right[0].isupper():
        return True
    joined = score(left + right)
    if enclitic.fullmatch(right):
        return left in ("t", "T") or score(left) + _ENCLITIC - _CORPUS > joined
    if not kind & _JOIN and hyphenated.fullmatch(f"{left}-{right}"):
        return score(f"{left}-{right}") > joined - 3
    if joined > 2:
        return False
    if score(f"{left}-{right}") > joined:
        return True
    words = min(len(left), len(right)) > 2 and min(score(left), score(right)) > 2
    return words and joined == -np.inf and not kind & _JOIN


def _decide(text: str, places: Array, plausibility: Plausibility) -> list[bool]:
    """Each row of `places` has a kind, a hyphen or not, and the letters that stand left and right."""
    questions: list[_Question] = []
    for kind, hyphen, last, first in places.tolist():
        left, right = (
            _HALF.match(text[max(last - 39, 0) : last + 1][::-1]),
            _HALF.match(text, first, first + 40),
        )
        assert left and right
        before, after = (half.replace(SEAM, "").replace(TOUCH, "") for half in (left[0][::-1], right[0]))
        questions.append((_keeps_hyphen if hyphen else _runs_on, kind, before, after))

    # The lexicon is fast only on many words at once. So each question is put again until it has had every
    # word that it asked for: most need one.
    scores: dict[str, float] = {}
    answers: dict[_Question, bool] = {}
    waiting = list(dict.fromkeys(questions))
    while waiting:
        missing, again = set[str](), []
        for question in waiting:
            rule, kind, left_half, right_half = question
            try:
                answers[question] = rule(kind, left_half, right_half, scores.__getitem__)
            except KeyError:
                joined = left_half + right_half
                missing |= {left_half, right_half, f"{left_half}-{right_half}"} if joined in scores else {joined}
                again.append(question)
        asked = list(missing)
        scores.update(zip(asked, plausibility(asked).tolist(), strict=True))
        waiting = again
    return [answers[question] for question in questions]


def mend(points: Array, plausibility: Plausibility, whole: Array | None = None) -> Array:
    """Which characters to keep. Marks that part two words are changed, in place, to spaces.

    Where `whole` is true, both sides of a mark are known to be one token.
    """
    letter = _is_letter()
    odd = np.flatnonzero(points > 0xAB)
    points[odd[np.isin(points[odd], code_points(INVISIBLE))]] = ord(SEAM)
    joiners = odd[np.isin(points[odd], [ord(joiner) for joiner in JOINERS]) & (odd > 0)]
    before = points[joiners - 1]
    after_mark = (before < 0x0F) & (before != ord(OPEN))
    points[joiners[letter.take(before, mode="clip") | after_mark | (points[joiners] == 0xAD)]] = ord(JOIN)

    kinds = _KINDS.take(points, mode="clip")
    # After a hyphen, the end of a line of the file is a line end too.
    newlines = np.flatnonzero(points == ord("\n"))
    kinds[newlines[np.isin(points[newlines - 1], _HYPHENS)]] |= _LINE

    # A gap is a run of spaces and marks. Those of spaces alone need nothing.
    gap = np.zeros(len(points) + 2, bool)
    gap[1:-1] = kinds
    bounds = np.flatnonzero(gap[1:] != gap[:-1])
    keep = np.ones(len(points), bool)
    if not len(bounds):
        return keep
    kind = np.bitwise_or.reduceat(kinds, bounds[::2])
    marked = np.flatnonzero(kind > _SPACE)
    kind, start, end = kind[marked], bounds[::2][marked], bounds[1::2][marked]

    def at(places: Array) -> Array:
        return points.take(places, mode="clip") * ((places >= 0) & (places < len(points)))

    hyphen = np.isin(at(start - 1), _HYPHENS)
    last = start - 1 - hyphen
    # In <hi>demeu</hi>-<lb/>rer, a tag stands between the word and its hyphen.
    while (behind := hyphen & np.isin(at(last), [ord(SEAM), ord(TOUCH)])).any():
        last -= behind
    letters = letter.take(at(last), mode="clip") & letter.take(at(end), mode="clip")
    unparted = kind & (_BREAK | _EDGE) == 0
    tight = unparted & (kind & _SPACE == 0)
    turn = kind & (_LINE | _PAGE) > 0

    broken = letters & hyphen & ((kind & _JOIN > 0) | (turn & unparted))
    doubtful = letters & ~hyphen & tight & (kind & _JOIN == 0)
    closed = broken | (kind & _JOIN > 0) & (letters | unparted) | tight & (~turn | ~letters & (kind & _LINE == 0))
    # In dit<lb/>-il, the hyphen has gone to the next line.
    carried = np.isin(at(end), _HYPHENS) & letter.take(at(end + 1), mode="clip")
    closed |= tight & carried & letter.take(at(start - 1), mode="clip")
    if whole is not None:
        closed |= whole[start] & (tight | hyphen)
        doubtful &= ~whole[start]
    asked = np.flatnonzero(broken | doubtful)
    if len(asked):
        places = np.column_stack([kind, hyphen, last, end])[asked]
        answers = np.array(_decide(from_code_points(points), places, plausibility))
        closed[asked] = answers | broken[asked]
        keep[start[asked[broken[asked] & ~answers]] - 1] = False
    keep[spread(start[closed], (end - start)[closed])] = False
    points[kinds > _BREAK] = ord(" ")
    return keep
