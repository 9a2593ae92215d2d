"""Tokens and sentences of old French. The word lists are in lexicons/tokens.tsv."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from presto import resources
from presto.columns import Array, Column, spread

# Marks that a reader may put in the text. XML cannot hold these characters, so they never clash with it.
BREAK = "\x01"  # ends the sentence
OPEN, CLOSE = "\x02", "\x03"  # around a token that the source has already delimited
INNER_SPACE = "\uffff"  # stands for a space inside a token: it counts as a letter, and is a space again in the form

# Anything but space, punctuation and symbols: so combining marks and private-use glyphs stay in their word.
# Spelt as ranges because `re` tests these several times faster than Unicode categories.
LETTER = (
    r"[^\x00-/:-@\[-`{-\xa9\xab-\xb1\xb4\xb6-\xb8\xbb\xbf×÷\u02bc\u037e\u0387\u1680"
    r"\u2000-\u200b\u200e-\u206f\u20a0-\u20cf\u2190-\u2bff\u2e00-\u2e7f\u3000-\u303f]"
)
APOSTROPHE = "['’ʼ]"
HYPHEN = "[-‐‑]"
ROMAN = "(?=[mdclxvij])m{0,4}(?:cm|cd|d?c{0,4})(?:xc|xl|l?x{0,4})(?:ix|i[vu]|[vu]?i{0,4}j?)"

_DELIMITED = re.compile(f"{OPEN}[^{CLOSE}]*+{CLOSE}")
_SPACE = re.compile(r"\s")
_CHUNK = 1 << 20
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_HAS_LETTER = re.compile(f"{LETTER}|[&⁊]")
_NUMBER = re.compile(rf"\d[\d.]*|{ROMAN.upper()}")

_STOP, _CLOSER, _QUOTE, _CONTINUES, _NUMERAL, _BREAK, _CITED = 1, 2, 4, 8, 16, 32, 64


class Tokens(NamedTuple):
    forms: Column
    starts: Array  # character offsets in the text
    ends: Array
    sentences: Array  # as in Document
    glued: Array  # whether the next token follows with no space


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: Array) -> str:
    return str(codes.astype(np.uint32, copy=False).data, "utf-32-le", "surrogatepass")


def is_word(form: str) -> bool:
    """Whether the token is a word (`w` in TEI) and not punctuation (`pc`)."""
    return form.isalnum() or _HAS_LETTER.search(form) is not None


@cache
def listed_words() -> dict[str, list[str]]:
    """Each kind of word in lexicons/tokens.tsv."""
    words: dict[str, list[str]] = defaultdict(list)
    for row in resources.table(resources.LEXICONS / "tokens.tsv"):
        words[row["kind"]] += row["words"].replace("'", APOSTROPHE).split()
    return words


@cache
def word_lists() -> dict[str, str]:
    """A regular expression for each of them."""
    return {kind: f"(?i:{'|'.join(entries)})" for kind, entries in listed_words().items()}


@cache
def _pattern() -> re.Pattern[str]:
    lists = word_lists()
    end = f"(?!{LETTER})"
    euphonic = f"[tT](?:{HYPHEN}|{APOSTROPHE}){lists['after_t']}{end}"
    final = f"{lists['final_enclitic']}{end}"
    elided = f"(?i:[tml]){APOSTROPHE}(?=(?i:en|y){end})"
    strong = f"{euphonic}|{elided}|{lists['enclitic']}{end}"
    enclitic = f"(?:{strong}|{final}(?!{HYPHEN}(?!{strong}|{final}){LETTER}))"
    kinds = [
        # Nine tokens in ten are one of these two, so they come first.
        rf"{LETTER}++(?![-‐‑'’ʼ.]|,\d)",
        "[,;:]",
        _DELIMITED.pattern,
        # Elision before the lists: it is common, and the few words that it would cut are named here.
        f"[cdjilmnstCDJILMNST]{APOSTROPHE}(?!(?i:est-[aà]-dire))",
        rf"(?={LETTER}++{HYPHEN}?{LETTER}*+{APOSTROPHE}|\w+-d{APOSTROPHE}){lists['fixed']}{end}",
        rf"(?=\w{{1,5}}\.|&)(?:{lists['abbreviation']}|{lists['final_abbreviation']}|[A-HJ-UWYZÉ])\.(?!\.\.)",
        rf"(?<!{LETTER})\.(?i:{ROMAN})\.",
        r"\d++(?:[.,]\d++)++",
        f"&c{end}",
        f"(?<={LETTER}){HYPHEN}{enclitic}",
        f"(?={LETTER}++{APOSTROPHE}){lists['elided']}{APOSTROPHE}",
        f"{LETTER}++(?:{HYPHEN}(?!{enclitic}){LETTER}++)*+(?:{APOSTROPHE}(?={LETTER}))?",
        r"\.{2,}+|-{2,}+",
        r"\S",
    ]
    return re.compile(f" ?({'|'.join(kinds)})")


def forms_in(text: str) -> list[str]:
    """The forms that `tokenize` gives, for a few words."""
    return _pattern().findall(" ".join(text.split()))


def _stretches(text: str) -> Iterator[list[str]]:
    """What stands between spaces, a piece of the text at a time: a huge text never has all of it in memory."""
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + _CHUNK)
        end = space.start() if space else len(text)
        yield text[start:end].split()
        start = end


def _raw_tokens(text: str) -> tuple[Column, Array]:
    """The tokens and marks, and the length of each. No token spans a space, so a stretch is cut only once."""
    stretches = Column.of(chain.from_iterable(_stretches(text)))
    pieces = Column.of(_pattern().findall(" ".join(stretches.values)))
    lengths = np.fromiter(map(len, pieces.values), np.int32, len(pieces.values))[pieces.codes]
    bounds = np.fromiter(map(len, stretches.values), np.int64, len(stretches.values)).cumsum()
    lasts = lengths.cumsum().searchsorted(bounds, "right").astype(np.int32)
    counts = np.diff(lasts, prepend=np.int32(0))
    tokens = spread((lasts - counts)[stretches.codes], counts[stretches.codes])
    return Column(pieces.values, pieces.codes[tokens]), lengths[tokens]


@lru_cache(1 << 16)
def _role(form: str) -> int:
    """What a token means for sentence ends."""
    if _NUMBER.fullmatch(form):
        return _NUMERAL
    if form == BREAK:
        return _BREAK
    if not form.strip(".!?…") or (form[-1] == "." and re.fullmatch(word_lists()["final_abbreviation"] + r"\.", form)):
        return _STOP | _CONTINUES
    if form in ("»", ")", "]", "”", "›"):
        return _CLOSER
    if form in ('"', "'", "’"):
        return _QUOTE
    is_cited = _cited().fullmatch(form) is not None
    return _CITED * is_cited | _CONTINUES * (form in (",", ";", ":") or form[:1].islower())


@cache
def _cited() -> re.Pattern[str]:
    return re.compile(rf"{word_lists()['cited']}\.?|\w+[\u0303\u0304\u0308ł]")


def _roles(forms: list[str]) -> Array:
    return np.array([_CONTINUES if form.isalpha() and form[0].islower() else _role(form) for form in forms], np.uint8)


def _without_stops_in_references(row: Array) -> Array:
    """As in Rom. 7. Gal. 3. 5."""
    is_number, is_stop, is_cited = (np.append(row, [0, 0]) & role > 0 for role in (_NUMERAL, _STOP, _CITED))
    cites = is_cited[:-2] & (is_number[1:-1] | (is_stop[1:-1] & is_number[2:]))
    inside = (cites[:-2] & is_number[2:-2]) | (is_number[:-4] & (is_number[2:-2] | cites[2:]))
    row[1:-1][inside] &= ~np.uint8(_STOP)
    return row


def _opens_sentence(roles: Array, glued: Array) -> Array:
    """For each token, whether a sentence starts there. `glued` says that it touches the token before."""
    closes = (roles & _CLOSER > 0) | ((roles & _QUOTE > 0) & glued)
    solid = np.flatnonzero(~closes)
    # Each solid token with the three before it; a text starts as if after a break.
    row = _without_stops_in_references(np.concatenate([np.full(3, _BREAK, np.uint8), roles[solid]]))
    here, before, second, third = row[3:], row[2:-1], row[1:-2], row[:-3]
    # "II. Comment..." numbers a sentence and does not end one.
    numbering = (second & _NUMERAL > 0) & (third & (_BREAK | _STOP) > 0)
    opens = np.zeros(len(roles), bool)
    opens[solid] = (before & _STOP > 0) & (here & _CONTINUES == 0) & ~numbering
    opens[1:] |= roles[:-1] == _BREAK
    opens[:1] = True
    return opens


def tokenize(text: str) -> Tokens:
    """Every character that is not a space or a mark ends up in exactly one token."""
    if OPEN in text:
        text = _DELIMITED.sub(lambda token: _SPACE.sub(INNER_SPACE, token[0]), text)
    marked = OPEN in text or INNER_SPACE in text
    raw, sizes = _raw_tokens(text)
    forms = raw.values
    for number, form in enumerate(forms if marked else ()):
        if form[0] == OPEN or INNER_SPACE in form:
            inside = form[1:-1] if form[0] == OPEN else form
            forms[number] = " ".join(re.sub(f"[{BREAK}{INNER_SPACE}]", " ", inside).split()) or BREAK

    # Tokens tile the characters that are not spaces, so their offsets follow from their lengths.
    inked = np.flatnonzero(~_IS_SPACE.take(code_points(text), mode="clip")).astype(np.int32)
    last = sizes.cumsum(dtype=np.int32) - 1
    starts, ends = inked[last - sizes + 1], inked[last] + 1
    touches = np.zeros(len(starts), bool)
    touches[1:] = starts[1:] == ends[:-1]

    roles = _roles(forms)[raw.codes]
    kept = roles != _BREAK
    sentences = np.append(np.flatnonzero(_opens_sentence(roles, touches)[kept]), kept.sum())
    glued = np.zeros(len(starts), bool)
    glued[:-1] = touches[1:] & kept[1:]

    codes = raw.codes[kept]
    if marked:
        distinct = Column.of(forms)
        forms, codes = distinct.values, distinct.codes[codes]
    if BREAK in forms:
        gone = forms.index(BREAK)
        del forms[gone]
        codes -= codes > gone
    column = Column(forms, codes)
    return Tokens(column, starts[kept], ends[kept], sentences, glued[kept])
