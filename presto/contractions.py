"""The words of a token. A contraction such as du has two; `Document.words` says how they are numbered."""

import re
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


def words_of(universal: Analysis) -> list[SyntacticWord]:
    """From a token's UD analysis. Only its tag says that du or des is a contraction."""
    tags = [tag if tag in _UPOS else "X" for tag in universal.pos.split("+")]
    if len(tags) > 1:
        lemmas, spelling = universal.lemma.split("_"), (universal.norm or universal.form).lower().replace("ſ", "s")
        spelt = re.findall(r"[^' ]+'?", spelling)  # a glued form's words: see tagging.reading
        if len(spelt) == len(lemmas) == len(tags):
            return list(map(SyntacticWord, spelt, lemmas, tags))
        if len(tags) == 2 and (words := _preposition_and_article(spelling, lemmas, tags)):
            return words
        if len(lemmas) == len(tags):
            return list(map(SyntacticWord, lemmas, lemmas, tags))
    is_verb = tags[0] == "AUX" and universal.lemma.lower() not in tagset.AUXILIARIES
    return [SyntacticWord(universal.form, universal.lemma, "VERB" if is_verb else tags[0])]
