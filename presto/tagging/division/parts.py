"""The words that a form could hold, by its spelling alone. They are listed in lexicons/tokens.tsv."""

import re
from functools import cache
from itertools import accumulate, pairwise

from presto.tokenizer import HYPHEN, listed_words, word_lists

MAY, MUST, HAS_APOSTROPHE = 1, 2, 3  # what a form's spelling says of cutting it


@cache
def _first_word() -> re.Pattern[str]:
    lists = word_lists()
    return re.compile(f"{lists['glued_adverb']}{HYPHEN}?+(?=..)|{lists['glued_elided']}(?={lists['glued_before']})")


@cache
def adverb() -> re.Pattern[str]:
    return re.compile(word_lists()["glued_adverb"])


@cache
def _phrases() -> dict[str, list[str]]:
    return {phrase.replace("+", ""): phrase.split("+") for phrase in listed_words()["glued_phrases"]}


def cuts_of(form: str) -> tuple[int, ...]:
    """The number of characters before each word that the form could hold, but for the first."""
    found = None if form.lower() in _phrases() else _first_word().match(form)
    start = found.end() if found else 0
    return tuple(filter(None, accumulate([start, *map(len, _phrases().get(form[start:].lower(), [])[:-1])])))


def words_in(form: str) -> list[str]:
    return [form[start:end] for start, end in pairwise((0, *cuts_of(form), len(form)))]


def by_spelling(form: str) -> int:
    if form[-1] in "'’ʼ":
        return HAS_APOSTROPHE
    if form.lower() in _phrases():
        return MUST
    if not (found := _first_word().match(form)):
        return 0
    return MUST if found[0][-1] in "-‐‑" or form[found.end() :].lower() in _phrases() else MAY
