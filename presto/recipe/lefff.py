"""The open classes of the LEFFF, in CATTEX."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from presto.files import read_text
from presto.lexicon.store import Entry

_CATEGORIES = {"nc": "NOMcom", "adj": "ADJqua", "np": "NOMpro", "adv": "ADVgen", "pres": "INJ"}
_VERBS = ("v", "auxAvoir", "auxEtre")
_TENSES = {
    "P": "MODE=ind|TEMPS=pst",
    "I": "MODE=ind|TEMPS=ipf",
    "J": "MODE=ind|TEMPS=psp",
    "F": "MODE=ind|TEMPS=fut",
    "C": "MODE=con",
    "S": "MODE=sub|TEMPS=pst",
    "T": "MODE=sub|TEMPS=ipf",
    "Y": "MODE=imp",
}
# The LEFFF writes oe for œ. Before u and il it is always the ligature, but in the prefix co-.
LIGATURE = re.compile(r"(?<!\bc)oe(?=u|il)|oe(?=ur)")


def _agreements(code: str) -> list[str]:
    """The LEFFF leaves out a gender or number that can be either."""
    numbers = [number for number in "sp" if number in code] or "sp"
    genders = [gender for gender in "mf" if gender in code] or "mf"
    return [f"NOMB.={number}|GENRE={gender}" for number in numbers for gender in genders]


@cache
def _analyses(category: str, code: str) -> list[tuple[str, str]]:
    if category in ("adv", "pres") or (category == "np" and not code):
        return [(_CATEGORIES[category], "")]
    if category in _CATEGORIES:
        return [(_CATEGORIES[category], morph) for morph in _agreements(code.split("_")[0])]
    if category not in _VERBS:
        return []
    if code in ("W", "G"):
        return [("VERinf" if code == "W" else "VERppa", "")]
    if code.startswith("K"):
        return [("VERppe", morph) for morph in _agreements(code if len(code) > 1 else "ms")]
    return [
        ("VERcjg", f"{_TENSES[tense]}|PERS.={person}|NOMB.={code[-1]}")
        for tense in code
        if tense in _TENSES and code[-1] in "sp"
        for person in code
        if person.isdigit()
    ]


def read_lefff(path: Path) -> Iterator[Entry]:
    rows = [LIGATURE.sub("œ", line).split("\t") for line in read_text(path).splitlines()]
    # The LEFFF gives an adjective made from a participle the verb as its lemma; we give it its masculine.
    masculine = {row[2]: row[0] for row in rows if row[1] == "adj" and row[3] in ("Kms", "Km")}
    for form, category, lemma, code in rows:
        if category == "adj" and code.startswith("K"):
            lemma = masculine.get(lemma, form)
        # A fixed phrase is one token where it was printed with hyphens (tout-à-fait) or as one word (aumoins).
        phrase = form if " " in form and category in ("adv", "nc") else ""
        if phrase:
            form, lemma = form.replace(" ", "-"), lemma.replace(" ", "-")
        if re.fullmatch(r"[\w'-]+", lemma) and "_" not in lemma and not form.startswith("-"):
            for pos, morph in _analyses(category, code):
                yield Entry(form.lower(), lemma if category == "np" else lemma.lower(), pos, morph, phrase.lower())
