"""The words of a token. A contraction such as du has two; `Document.words` says how they are numbered."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from presto import tagset
from presto.fields import Analysis
from presto.resources import LEXICONS, table

_UPOS = {tag for tag in tagset.TAGS["ud"] if "+" not in tag}
_ROWS = table(LEXICONS / "contractions.tsv")
_STARTS, _FOLLOWING = ([row for row in _ROWS if row["part"] == part] for part in ("start", "follows"))


class SyntacticWord(NamedTuple):
    form: str
    lemma: str
    upos: str


def _preposition_and_article(spelling: str, lemmas: list[str], tags: list[str]) -> list[SyntacticWord]:
    for start in _STARTS:
        if found := re.match(start["letters"], spelling):
            rest = spelling[found.end() :]
            if len(lemmas) != 2:
                article = next(row["article"] for row in _FOLLOWING if re.fullmatch(row["letters"], rest))
                lemmas = [start["preposition"], article]
            return list(map(SyntacticWord, [lemmas[0].lower(), start["article"] + rest], lemmas, tags))
    return []


def words_of(universal: Analysis, own: Sequence[str] = ()) -> list[SyntacticWord]:
    """From a token's UD analysis, whose tag says if du or des is a contraction, unless the input has its `own` words.

    An empty one of these has the form that presto would give it.
    """
    words = _by_tag(universal)
    if len(own) == 1 < len(words):
        return [_as_one(universal, words)]
    if own and len(own) != len(words):
        forced = _preposition_and_article(_spelling(universal), [], ["ADP", "DET"])
        unknown = [SyntacticWord(form or universal.form, form.lower() or universal.lemma, "X") for form in own]
        words = forced if len(forced) == len(own) else unknown
    return [word._replace(form=form or word.form) for word, form in zip_longest(words, own)]


def _spelling(universal: Analysis) -> str:
    return (universal.norm or universal.form).lower().replace("ſ", "s")


def _as_one(universal: Analysis, words: list[SyntacticWord]) -> SyntacticWord:
    """UD's partitive and indefinite articles, or else a word of the kind of the first."""
    if lemma := {"du": "du", "des": "un"}.get(_spelling(universal)):
        return SyntacticWord(universal.form, lemma, "DET")
    return SyntacticWord(universal.form, universal.lemma, words[0].upos)


def _by_tag(universal: Analysis) -> list[SyntacticWord]:
    tags = [tag if tag in _UPOS else "X" for tag in universal.pos.split("+")]
    if len(tags) > 1:
        lemmas, spelling = universal.lemma.split("_"), _spelling(universal)
        spelt = re.findall(r"[^' ]+'?", spelling)  # a glued form's words: see tagging.reading
        if len(spelt) == len(lemmas) == len(tags):
            return list(map(SyntacticWord, spelt, lemmas, tags))
        if len(tags) == 2 and (words := _preposition_and_article(spelling, lemmas, tags)):
            return words
        if len(lemmas) == len(tags):
            return list(map(SyntacticWord, lemmas, lemmas, tags))
    is_verb = tags[0] == "AUX" and universal.lemma.lower() not in tagset.AUXILIARIES
    return [SyntacticWord(universal.form, universal.lemma, "VERB" if is_verb else tags[0])]
