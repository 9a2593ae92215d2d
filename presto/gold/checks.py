"""Flags tags and lemmas that look mistyped, with their rows and what was probably meant."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from presto import glossary, tagset
from presto.columns import Array, Column
from presto.formats.token_table import TokenTable
from presto.gold.votes import without_diacritics

# No lexicon lists every name, number and foreign word.
_UNLISTED = {"Np", "Mc", "Xa", "Xe", "NOMpro", "ABR", "ETR", "DETcar", "ADJcar", "PROPN", "NUM", "X"}
MAX_SUGGESTIONS = 5000  # distinct lemmas; beyond that the team follows other conventions than the lexicon


class Problem(NamedTuple):
    path: str
    line: int
    kind: str
    value: str
    suggestion: str = ""
    other_lines: str = ""

    def __str__(self) -> str:
        advice = "did you mean {!r}?" if self.kind.startswith("unknown") else "expected {!r}"
        found = f"{self.path}:{self.line}: {self.kind}" + (f" {self.value!r}" if self.value else "")
        return f"{found}; {advice.format(self.suggestion)}" if self.suggestion else found


def likely_tagset(sheets: Sequence[TokenTable]) -> str:
    return tagset.likeliest(sum((sheet.tag_counts() for sheet in sheets), Counter[str]()))


def _plain(word: str) -> str:
    return without_diacritics(word).lower()


def closest_tag(tag: str, tags: Collection[str]) -> str:
    return glossary.named(tag, tags) or min(
        tags, key=lambda known: (OSA.distance(tag.lower(), known.lower()), OSA.distance(tag, known), known)
    )


def _ends(word: str, length: int) -> list[tuple[str, str, int]]:
    return [(word[:2], "", length), ("", word[-3:], length)]


def _lemma_index(lemmas: Collection[str]) -> dict[tuple[str, str, int], dict[str, str]]:
    """A typo spares the start or the end of a word, so only lemmas that share one need comparing."""
    index: dict[tuple[str, str, int], dict[str, str]] = defaultdict(dict)
    for lemma in sorted(lemmas, reverse=True):
        plain = _plain(lemma)
        for key in _ends(plain, len(plain)):
            index[key][lemma] = plain
    return index


def _flag(sheet: TokenTable, column: Column, flagged: Array) -> Iterator[tuple[str, int, str]]:
    rows = np.flatnonzero(flagged)
    rows = rows[np.argsort(column.codes[rows], kind="stable")]
    for same in np.split(rows, np.flatnonzero(np.diff(column.codes[rows])) + 1) if len(rows) else ():
        first, *others = np.sort(sheet.lines[same]).tolist()
        yield column[same[0]], first, " ".join(map(str, others[:50])) + " …" * (len(others) > 50)


def unknown_values(sheets: Sequence[TokenTable], tags: Collection[str], lemmas: Collection[str]) -> list[Problem]:
    """A problem for each sheet and value. Nothing is checked against an empty list."""
    index, suggested, problems = cache(lambda: _lemma_index(lemmas)), dict[str, str](), []
    used = {lemma for sheet in sheets for lemma in sheet.columns["lemma"].values}

    def closest_lemma(lemma: str) -> str:
        if lemma not in suggested and len(suggested) < MAX_SUGGESTIONS:
            plain = _plain(lemma)
            keys = [key for change in (0, 1, -1, 2, -2) for key in _ends(plain, len(plain) + change)]
            close = [
                (distance, OSA.distance(lemma, known), known not in used, known)
                for key in keys
                for _, distance, known in process.extract(plain, index()[key], scorer=OSA.distance, score_cutoff=2)
            ]
            suggested[lemma] = min(close)[-1] if close else ""
        return suggested.get(lemma, "")

    for sheet in sheets:
        path, lemma, pos = str(sheet.path), sheet.columns["lemma"], sheet.columns["pos"]
        strange = pos.where(lambda tag: tags and tag and tag not in tags)
        for tag, line, others in _flag(sheet, pos, strange):
            problems.append(Problem(path, line, "unknown tag", tag, closest_tag(tag, tags), others))
        morph = sheet.cleaned("morph")
        for value, line, others in _flag(sheet, morph, morph.where(tagset.faulty_feature)):
            feature = tagset.faulty_feature(value)
            problems.append(
                Problem(path, line, "unknown feature", feature, closest_tag(feature, tagset.MORPH_FEATURES), others)
            )
        strange = lemma.where(lambda word: lemmas and word not in lemmas and any(map(str.isalpha, word)))
        strange &= ~pos.where(_UNLISTED.__contains__)
        for word, line, others in _flag(sheet, lemma, strange):
            problems.append(Problem(path, line, "unknown lemma", word, closest_lemma(word), others))
    return problems
