"""The tokens that continue the one before them."""

import re

import numpy as np

from presto.columns import Array
from presto.lexicon import numerals
from presto.tagging.types import KnownTypes
from presto.tokenizer import ROMAN, Tokens

# Scores are log frequencies: see lookup.Candidates.
_NO_WORD, _WORD = -6.0, 2.0  # for a piece of a word, and for what two pieces make
_SHORT = 4  # letters: a word is most often broken after a prefix or before an ending
_GROUP = re.compile(rf"(?i:{ROMAN})\.?")
_MOST_PIECES = 12
_ONE_WORD = re.compile(r".+-[dl]['’]\n[^\W\d].*|[A-ZÇ]*E['’]\n[A-Z'’]+|[A-ZÇÉ]{2,}E\n['’]")


def broken_words(tokens: Tokens, types: Array, known: KnownTypes) -> Array:
    """Where a piece that is no word makes a common one with its neighbour, in a spelling that is not today's."""
    is_piece = (known.best_score.take(types) < _NO_WORD) & (known.sign.take(types) == 0)
    seconds = np.flatnonzero((is_piece[:-1] | is_piece[1:]) & (tokens.starts[1:] == tokens.ends[:-1] + 1)) + 1
    pairs = {at: (tokens.forms[at - 1], tokens.forms[at]) for at in seconds.tolist()}
    words = {
        at: first + second
        for at, (first, second) in pairs.items()
        if second.islower() and min(len(first), len(second)) <= _SHORT
        if first.isalpha() and second.isalpha() and (first.islower() or not is_piece[at - 1])
    }
    if not words:
        return seconds[:0]
    seconds, joined = np.array(list(words), int), list(words.values())
    common = known.analyser.plausibility(joined) > _WORD
    seconds = seconds[common]
    whole = known.beside([word for word, kept in zip(joined, common, strict=True) if kept], types[seconds])
    seconds = seconds[known.is_old.take(whole)]
    return seconds[np.diff(seconds, prepend=-1) > 1]


def at_apostrophes(tokens: Tokens) -> Array:
    """The rest of coup-d'œil. Capitals had no accents, so printers set PRE'FACE and LIBERTE'."""
    forms = tokens.forms
    firsts = np.flatnonzero(forms.where(lambda form: form[-1] in "'’E") & tokens.glued)
    pairs = [(forms[at], forms[at + 1]) for at in firsts.tolist()]
    return firsts[np.array([_ONE_WORD.fullmatch("\n".join(pair)) is not None for pair in pairs], bool)] + 1


def signs_in_pieces(tokens: Tokens) -> Array:
    """The rest of ⁊c, and of a numeral with stops inside: M.D.XLVII., or M. DC. XX. with its spaces."""
    forms, found = tokens.forms, list[int]()
    opens = forms.where(lambda form: form[0] in "MmCcXxIi⁊" and (form == "⁊" or _GROUP.fullmatch(form)))
    for first in np.flatnonzero(opens[:-1]).tolist():
        if forms[first] == "⁊":
            found += [first + 1] * bool(tokens.glued[first] and forms[first + 1] == "c")
        elif not found or found[-1] < first:
            found += range(first + 1, _end_of_numeral(tokens, first))
    return np.array(found, int)


def _end_of_numeral(tokens: Tokens, first: int) -> int:
    text, end, spaced = tokens.forms[first], first, tokens.forms[first] == "M." and not tokens.glued[first]
    for at in range(first + 1, min(first + _MOST_PIECES, len(tokens.forms))):
        form, gap = tokens.forms[at], tokens.starts[at] - tokens.ends[at - 1]
        if (form == ".") == text.endswith(".") or gap > spaced or not (form == "." or _GROUP.fullmatch(form)):
            break
        text += form
        if spaced and not (text.isupper() and re.fullmatch(ROMAN, text.lower().replace(".", ""))):
            break
        if "." in text.strip(".") and numerals.roman([text], [text.lower()])[0]:
            end = at + 1
    return end
