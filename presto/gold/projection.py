"""Projects the lexicon on a sample, with full tags, and simplifies those tags by a table.

Each stage adds columns to the table of the one before. `universal` runs parallel to the analyses, and says
what a tagger of modern French would call each one.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from presto import resources, tagset
from presto.errors import InputError
from presto.formats.tables import read_table
from presto.gold.sampling import READ
from presto.lexicon.lookup import Reading
from presto.tagging.types import sign_tag

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

Columns = dict[str, list[str]]

SIMPLIFIED_TAGS = resources.LEXICONS / "simplified_tags.tsv"
SEPARATOR = " | "

_LETTERS = {
    "gender": ("C", {"GENRE=m": "M", "GENRE=f": "F"}),
    "number": ("N", {"NOMB.=s": "S", "NOMB.=p": "P"}),
    "person": ("0", {"PERS.=1": "1", "PERS.=2": "2", "PERS.=3": "3"}),
    "mood": ("0", {"MODE=ind": "I", "MODE=con": "I", "MODE=sub": "S", "MODE=imp": "M"}),
    "tense": ("0", {"MODE=con": "C", "TEMPS=pst": "P", "TEMPS=ipf": "I", "TEMPS=psp": "S", "TEMPS=fut": "F"}),
    "case": ("0", {"CAS=n": "N", "CAS=r": "A", "CAS=i": "D"}),
}


def items(cell: str) -> list[str]:
    return cell.split(SEPARATOR) if cell else []


def analyses(cell: str) -> list[tuple[str, str]]:
    """The lemmas and tags of `remarque:Nc | remarquer:Vvc`."""
    return [item.rpartition(":")[::2] for item in items(cell)]


def joined(pairs: Iterable[tuple[str, str]]) -> str:
    return SEPARATOR.join(f"{lemma}:{tag}" for lemma, tag in pairs)


@cache
def _patterns() -> dict[tuple[str, str], str]:
    rows = resources.table(resources.LEXICONS / "full_tags.tsv")
    return {(row["cattex"], lemma): row["full"] for row in rows for lemma in row["lemmas"].split() or [""]}


def full_tag(cattex: str, morph: str, lemma: str) -> str:
    parts = morph.split("|")
    letters = {
        name: next((letter for part, letter in known.items() if part in parts), unknown)
        for name, (unknown, known) in _LETTERS.items()
    }
    return (_patterns().get((cattex, lemma)) or _patterns().get((cattex, ""), cattex)).format(**letters)


def _labels(cattex: str, lemma: str) -> list[str]:
    return [tagset.to_ud(cattex, lemma), *filter(None, tagset.features(cattex, "", lemma).split("|"))]


def _cells(labelled: Iterable[tuple[tuple[str, str], Sequence[str]]]) -> tuple[str, str]:
    """Analyses that have become the same are one, with the labels of them all."""
    merged: dict[tuple[str, str], dict[str, None]] = {}
    for analysis, labels in labelled:
        merged.setdefault(analysis, {}).update(dict.fromkeys(labels))
    return joined(merged), SEPARATOR.join(map(",".join, merged.values()))


def with_columns(columns: Columns, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Columns:
    new = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    return {
        "form": columns["form"],
        **new,
        **{name: cells for name, cells in columns.items() if name not in new},
    }


def read_forms(columns: Columns) -> list[str]:
    """With the l of lhomme as l'."""
    return [read or form for read, form in zip(columns.get(READ, columns["form"]), columns["form"], strict=True)]


def readings_of(forms: Sequence[str], pipeline: Pipeline) -> list[list[Reading]]:
    """Figures and punctuation are in no lexicon, yet they are no unknown words."""

    def unlisted(form: str) -> list[Reading]:
        if any(map(str.isalpha, form)):
            return []
        tags = ["DETcar", "ADJcar", "PROcar"] if any(map(str.isdigit, form)) else [sign_tag(form)]
        return [Reading(form, form, tag, "", "rule") for tag in tags]

    return [found or unlisted(form) for form, found in zip(forms, pipeline.candidates(forms), strict=True)]


def project(columns: Columns, pipeline: Pipeline) -> Columns:
    """Adds every analysis that the lexicon has for each form, best first, and the form's modern spelling."""
    read = read_forms(columns)
    forms, found = list(dict.fromkeys(read)), {}
    for form, readings in zip(forms, readings_of(forms, pipeline), strict=True):
        modern = (readings[0].modern if readings else "") or form
        modern = modern[0].upper() + modern[1:] if form[:1].isupper() else modern
        cells = _cells(
            ((one.lemma, full_tag(one.pos, one.morph, one.lemma)), _labels(one.pos, one.lemma)) for one in readings
        )
        found[form] = (modern, *cells)
    return with_columns(columns, ["modern", "analyses", "universal"], [found[form] for form in read])


def simplify(columns: Columns, target: str, path: Path = SIMPLIFIED_TAGS) -> Columns:
    """Adds `candidates`: the analyses with the tags that the table gives in its column `target`."""
    table = read_table(path, ["full", target])
    rules = list(zip(table.columns["full"], table.columns[target], table.lines, strict=True))

    @cache
    def simple(full: str) -> str:
        for pattern, tag, line in rules:
            if fnmatchcase(full, pattern.upper()):
                if len(tag.split()) != 1 or ":" in tag:
                    raise InputError(path, f"the {target} tag must be one word, without a colon", line)
                return tag
        raise InputError(path, f"no row matches the full tag {full}; add one")

    @cache
    def cells(full: str, universal: str) -> tuple[str, str]:
        pairs = labelled(full, universal)
        return _cells(((lemma, simple(tag)), labels) for (lemma, tag), labels in pairs)

    return with_columns(
        columns, ["candidates", "universal"], list(map(cells, columns["analyses"], columns["universal"]))
    )


def labelled(cell: str, universal: str) -> list[tuple[tuple[str, str], list[str]]]:
    """Each analysis with its labels. If someone has added or removed analyses, no label can be trusted."""
    pairs, labels = analyses(cell), [item.split(",") for item in items(universal)]
    return list(zip(pairs, labels if len(labels) == len(pairs) else [[]] * len(pairs), strict=True))
