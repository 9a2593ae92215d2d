"""Whether a word runs on across a line end, a page turn or a tag. Where markup does not say, the lexicon does.

A reader puts one of the marks below where each such thing stood, and `mend` settles them all.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from presto.columns import Array, spread
from presto.tokenizer import BREAK, LETTER, OPEN, code_points, from_code_points, word_lists

Plausibility = Callable[[Sequence[str]], Array]  # log frequency of each form; minus infinity if unknown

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

_LONGEST_HALF = 40  # letters that are read on each side of a mark
_HALF = re.compile(f"(?:{LETTER}+|[{SEAM}{TOUCH}]+(?={LETTER})){{1,8}}")

# Scores are log frequencies.
_CORPUS = 15.0  # of all the words that the lexicon's frequencies were counted on
_VERY_COMMON, _COMMON, _NOT_RARE = 4.0, 2.0, 1.0
_ENCLITIC = 6.0  # of a usual enclitic
_UNKNOWN = -10.0  # stands for that of a half which the lexicon lacks
_HYPHEN_FAVOUR = 3.0  # for a compound that is listed as hyphenated
_ODDS = {_LINE: -7.0, _PAGE: 0.0, _TOUCH: -3.0}  # log odds that a word runs on, before the words are seen


class Halves(NamedTuple):
    """Two runs of letters, and what stands between them."""

    left: str
    right: str
    kind: int  # of the marks, as bits
    hyphen: bool


class Scores(NamedTuple):
    """The plausibility of each way to read two halves."""

    left: float
    right: float
    joined: float
    hyphenated: float


@cache
def _is_letter() -> Array:
    table = np.zeros(0x3041, bool)
    table[[found.start() for found in re.finditer(LETTER, from_code_points(np.arange(len(table))))]] = True
    return table


def _runs_on(halves: Halves, scores: Scores) -> bool:
    """For two runs of letters that touch, but for a mark."""
    kind, has_lone_letter = halves.kind, min(len(halves.left), len(halves.right)) == 1
    is_word, weaker = scores.joined > -np.inf, min(scores.left, scores.right)
    if kind & _TOUCH and has_lone_letter and not kind & (_LINE | _PAGE):  # a drop capital
        return is_word or weaker < _VERY_COMMON
    if not kind & (_LINE | _PAGE | _TOUCH):
        return has_lone_letter or is_word or weaker < _NOT_RARE
    apart = max(scores.left, _UNKNOWN) + max(scores.right, _UNKNOWN) - _CORPUS
    return scores.joined + _ODDS[kind & _PAGE or kind & _LINE or _TOUCH] > apart


@cache
def _listed() -> tuple[re.Pattern[str], re.Pattern[str]]:
    lists = word_lists()
    return re.compile(f"{lists['enclitic']}|{lists['final_enclitic']}|t"), re.compile(lists["hyphenated"])


def _plainly_one_word(halves: Halves, joined: float) -> bool:
    """For a hyphen at the end of a line. This settles most, with no need to look up the halves."""
    enclitic, hyphenated = _listed()
    is_listed = not halves.kind & _JOIN and hyphenated.fullmatch(f"{halves.left}-{halves.right}")
    return joined > _COMMON and not is_listed and not enclitic.fullmatch(halves.right)


def _keeps_hyphen(halves: Halves, scores: Scores) -> bool:
    (left, right, kind, _), (enclitic, hyphenated) = halves, _listed()
    if enclitic.fullmatch(right):
        return left in ("t", "T") or scores.left + _ENCLITIC - _CORPUS > scores.joined
    if not kind & _JOIN and hyphenated.fullmatch(f"{left}-{right}"):
        return scores.hyphenated >= scores.joined - _HYPHEN_FAVOUR
    if scores.hyphenated > scores.joined:
        return True
    are_words = min(len(left), len(right)) > 2 and min(scores.left, scores.right) > _COMMON
    return are_words and scores.joined == -np.inf and not kind & _JOIN


def _settled_at_once(halves: Halves, joined: float) -> bool | None:
    """The answer, where the halves need not be looked up."""
    if halves.left[-1].islower() and halves.right[0].isupper():
        return halves.hyphen
    if halves.hyphen:
        return False if _plainly_one_word(halves, joined) else None
    return True if joined > -np.inf and not halves.kind & (_LINE | _PAGE | _TOUCH) else None


def decide(questions: Sequence[Halves], plausibility: Plausibility) -> list[bool]:
    """Where there is a hyphen, whether it stays; elsewhere, whether the word runs on.

    The lexicon is fast only on many words at once, so it is asked twice: for the halves joined, then for the rest.
    """

    def scored(words: Iterable[str]) -> dict[str, float]:
        distinct = list(dict.fromkeys(words))
        return dict(zip(distinct, plausibility(distinct).tolist(), strict=True))

    def readings(halves: Halves) -> tuple[str, ...]:
        left, right = halves.left, halves.right
        return left, right, left + right, f"{left}-{right}" if halves.hyphen else left + right

    joined = scored(each.left + each.right for each in questions)
    answers = {each: _settled_at_once(each, joined[each.left + each.right]) for each in questions}
    doubtful = [each for each, answer in answers.items() if answer is None]
    scores = joined | scored(word for each in doubtful for word in readings(each) if word not in joined)
    for each in doubtful:
        answers[each] = (_keeps_hyphen if each.hyphen else _runs_on)(
            each, Scores(*map(scores.__getitem__, readings(each)))
        )
    return [bool(answers[each]) for each in questions]


def _halves(text: str, last: int, first: int, kind: int, hyphen: bool) -> Halves:
    """`last` and `first` are where the letters stand on each side."""
    left = _HALF.match(text[max(last + 1 - _LONGEST_HALF, 0) : last + 1][::-1])
    right = _HALF.match(text, first, first + _LONGEST_HALF)
    assert left and right
    before, after = (half.replace(SEAM, "").replace(TOUCH, "") for half in (left[0][::-1], right[0]))
    return Halves(before, after, kind, hyphen)


def _characters_to_marks(points: Array) -> None:
    """An invisible character becomes a seam. A soft hyphen, or ¬ after a letter or a mark, says that a word goes on."""
    odd = np.flatnonzero(points >= min(map(ord, JOINERS)))
    points[odd[np.isin(points[odd], code_points(INVISIBLE))]] = ord(SEAM)
    joiners = odd[np.isin(points[odd], code_points(JOINERS)) & (odd > 0)]
    before = points[joiners - 1]
    after_mark = (before <= ord(SEAM)) & (before != ord(OPEN))
    points[joiners[_is_letter().take(before, mode="clip") | after_mark | (points[joiners] == ord("\xad"))]] = ord(JOIN)


def _kinds(points: Array) -> Array:
    """A bit for each space and mark. After a hyphen, the end of a line of the file is a line end too."""
    kinds = _KINDS.take(points, mode="clip")
    newlines = np.flatnonzero(points == ord("\n"))
    kinds[newlines[np.isin(points[newlines - 1], _HYPHENS)]] |= _LINE
    return kinds


class _Gaps:
    """The runs of spaces and marks, but for those of spaces alone, and what stands around each."""

    def __init__(self, points: Array, kinds: Array) -> None:
        self._points = points
        inside = np.zeros(len(points) + 2, bool)
        inside[1:-1] = kinds
        starts, ends = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T
        kind = np.bitwise_or.reduceat(kinds, starts) if len(starts) else kinds[:0]
        marked = np.flatnonzero(kind > _SPACE)
        self.kind, self.start, self.end = kind[marked], starts[marked], ends[marked]

        self.after_hyphen = np.isin(self.at(self.start - 1), _HYPHENS)
        self.last = self.start - 1 - self.after_hyphen  # where the word before ends
        # In <hi>demeu</hi>-<lb/>rer, a tag stands between the word and its hyphen.
        while (behind := self.after_hyphen & np.isin(self.at(self.last), [ord(SEAM), ord(TOUCH)])).any():
            self.last -= behind

    def at(self, places: Array) -> Array:
        """The characters there; 0 outside the text."""
        return self._points.take(places, mode="clip") * ((places >= 0) & (places < len(self._points)))

    def has_letter_at(self, places: Array) -> Array:
        return _is_letter().take(self.at(places), mode="clip")

    def have(self, kinds: int) -> Array:
        return self.kind & kinds > 0


def _by_markup(gaps: _Gaps, whole: Array | None) -> tuple[Array, Array, Array]:
    """The gaps that close; those of them that break a word after a hyphen; and those that the lexicon must settle."""
    between_letters = gaps.has_letter_at(gaps.last) & gaps.has_letter_at(gaps.end)
    unparted = ~gaps.have(_BREAK | _EDGE)
    tight = unparted & ~gaps.have(_SPACE)
    turns, joins = gaps.have(_LINE | _PAGE), gaps.have(_JOIN)

    broken = between_letters & gaps.after_hyphen & (joins | (turns & unparted))
    doubtful = between_letters & ~gaps.after_hyphen & tight & ~joins
    said_to_join = joins & (between_letters | unparted)
    only_tags = tight & ~turns
    page_turn_by_a_sign = tight & ~between_letters & ~gaps.have(_LINE)
    # In dit<lb/>-il, the hyphen has gone to the next line.
    hyphen_follows = np.isin(gaps.at(gaps.end), _HYPHENS) & gaps.has_letter_at(gaps.end + 1)
    hyphen_carried = tight & hyphen_follows & gaps.has_letter_at(gaps.start - 1)
    closed = broken | said_to_join | only_tags | page_turn_by_a_sign | hyphen_carried
    if whole is not None:
        closed |= whole[gaps.start] & (tight | gaps.after_hyphen)
        doubtful &= ~whole[gaps.start]
    return closed, broken, doubtful


def mend(points: Array, plausibility: Plausibility, whole: Array | None = None) -> Array:
    """Which characters to keep. Marks that part two words are changed, in place, to spaces.

    Where `whole` is true, both sides of a mark are known to be one token.
    """
    _characters_to_marks(points)
    kinds, keep = _kinds(points), np.ones(len(points), bool)
    gaps = _Gaps(points, kinds)
    closed, broken, doubtful = _by_markup(gaps, whole)
    if len(asked := np.flatnonzero(broken | doubtful)):
        places = (column[asked].tolist() for column in (gaps.last, gaps.end, gaps.kind, gaps.after_hyphen))
        answers = np.array(decide(list(map(partial(_halves, from_code_points(points)), *places)), plausibility))
        closed[asked] = answers | broken[asked]
        keep[gaps.start[asked[broken[asked] & ~answers]] - 1] = False
    keep[spread(gaps.start[closed], (gaps.end - gaps.start)[closed])] = False
    points[kinds > _BREAK] = ord(" ")
    return keep
