"""Scores the division of words: the gold is set as running text, and read as any text is."""

import re

import numpy as np

from presto import boundaries, tagset
from presto.columns import Array
from presto.document import GLUED, Document
from presto.formats import plain
from presto.formats.words import Words
from presto.tagging.division.parts import cuts_of
from presto.tokenizer import APOSTROPHE, BREAK, HYPHEN, LETTER

_TOUCHES_NEXT = re.compile(f".*{LETTER}(?:{APOSTROPHE}|{HYPHEN})|[(\\[]")
_TOUCHES_LAST = re.compile(f"{HYPHEN}{LETTER}.*|[.,)\\]]")


def _touching(gold: Document) -> Array:
    """For each token, whether no space follows it. Where the gold does not say, as a printer would have it."""
    if (glued := gold.flags & GLUED > 0).any():
        return glued
    forms = gold.forms.tolist()
    # An l or a qu without its apostrophe was printed with the next word.
    elided = [
        len(form) < 3 and form.isalpha() and cuts_of(form + then)[:1] == (len(form),)
        for form, then in zip(forms, [*forms[1:], ""], strict=True)
    ]
    return gold.forms.where(_TOUCHES_NEXT.fullmatch) | np.roll(gold.forms.where(_TOUCHES_LAST.fullmatch), -1) | elided


def running_text(gold: Document, between_sentences: str) -> str:
    gaps = np.array([" ", ""], object)[_touching(gold).astype(int)]
    gaps[gold.sentences[1:] - 1] = between_sentences
    return "".join(map(str.__add__, map(plain.without_controls, gold.forms.tolist()), gaps))


def found_again(gold: Document, words: Words) -> Array:
    """For each token, 1 if it is a token of the text again, or as many as its compound tag has words; else 0."""
    ours, _ = plain.divided(running_text(gold, BREAK), words)
    then, now = boundaries.places(gold.forms), boundaries.places(ours.forms)
    if then[-1] != now[-1]:  # the gold has characters that no text can
        return np.full(len(gold), np.nan)
    tags, edges = gold.column("pos"), now.searchsorted(then)
    wanted = np.array([len(tagset.words_of_tag(tag, gold.tagset)) for tag in tags.values]).take(tags.codes)
    return ((now[edges] == then)[:-1] & (now[edges] == then)[1:] & (np.diff(edges) == wanted)).astype(float)
