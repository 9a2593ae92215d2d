"""Proposes one analysis for each token of a sample, and measures the ambiguity left after each stage."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from presto.document import Analysis, Document, Given
from presto.gold.projection import Columns, analyses, items, joined, labelled, with_columns
from presto.gold.sampling import GIVEN, doubtful
from presto.tagging.given import overruled
from presto.tagset import equivalents

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

DOUBT = "?"
_ADDED = ["lemma", "pos", "check", "kept"]
# UD tells these apart by syntax, which a lexicon does not know.
_SAME = {"AUX": "VERB"}


class Ambiguity(NamedTuple):
    stage: str
    analyses_per_token: float  # over the tokens that have any
    ambiguous: float  # shares of all tokens
    unknown: float


def _tag(columns: Columns, name: str, pipeline: Pipeline) -> Document:
    rows = zip(columns["sentence"], columns[name], columns["form"], strict=True)
    sentences = groupby(rows, lambda row: row[0])
    return pipeline.tag_tokens([[word or form for _, word, form in tokens] for _, tokens in sentences])


def by_period_model(columns: Columns, pipeline: Pipeline) -> Columns:
    """The model reads the forms as they are written, and may go beyond the candidates."""
    doc = _tag(columns, "form", pipeline)
    rows = [
        (row.lemma, row.pos, DOUBT * doubt, joined([(row.lemma, row.pos)]))
        for row, doubt in zip(doc, doubtful(doc).tolist(), strict=True)
    ]
    return _with_editors(with_columns(columns, _ADDED, rows), pipeline.tagset)


def by_modern_model(columns: Columns, pipeline: Pipeline, tagset: str) -> Columns:
    """A pipeline with UD tags reads the modern spellings. Candidates that fit its tag are kept."""
    doc = _tag(columns, "modern", pipeline)
    cells = zip(doc, doubtful(doc).tolist(), columns["candidates"], columns["universal"], strict=True)
    return _with_editors(with_columns(columns, _ADDED, [_choose(*row, tagset) for row in cells]), tagset)


def _with_editors(columns: Columns, tagset: str) -> Columns:
    """An editor's analysis is the proposal, or accepting the sheet as it stands would replace it."""
    nothing = [""] * len(columns["form"])
    for row, said in enumerate(zip(*(columns.get(name, nothing) for name in GIVEN), strict=True)):
        if any(said):
            proposed = Analysis(*(columns[name][row] for name in ("form", "lemma", "pos")))
            columns["lemma"][row], columns["pos"][row] = overruled(proposed, Given("editor", *said), tagset, False)[1:3]
    return columns


def _choose(modern: Analysis, doubt: bool, candidates: str, universal: str, tagset: str) -> tuple[str, ...]:
    offered = labelled(candidates, universal)
    if not offered:
        tag = next(iter(equivalents(modern.pos, modern.lemma, "ud", tagset)), "")
        return modern.lemma, tag, DOUBT, ""
    upos, features = _SAME.get(modern.pos, modern.pos), set(modern.morph.split("|"))

    def fit(labels: list[str]) -> tuple[bool, int]:
        same = upos in (_SAME.get(label, label) for label in labels)
        return same, len(features.intersection(labels)) * same

    best = max(fit(labels) for _, labels in offered)
    kept = [analysis for analysis, labels in offered if fit(labels) == best]
    lemma, tag = next((analysis for analysis in kept if analysis[0] == modern.lemma), kept[0])
    if tagset == "ud" and tag in _SAME and best[0]:
        tag = modern.pos
    unsure = len({tag for _, tag in kept}) > 1 or not best[0] or (doubt and len(offered) > 1)
    return lemma, tag, DOUBT * unsure, joined(kept)


def ambiguity(columns: Columns) -> list[Ambiguity]:
    found = []
    for stage, name in [("projected", "analyses"), ("simplified", "candidates"), ("disambiguated", "kept")]:
        sizes = [len(items(cell)) for cell in columns[name]]
        known, total = len(sizes) - sizes.count(0), max(len(sizes), 1)
        ambiguous = known - sizes.count(1)
        found.append(Ambiguity(stage, sum(sizes) / max(known, 1), ambiguous / total, sizes.count(0) / total))
    return found


def choices(columns: Columns) -> list[list[tuple[str, str]]]:
    """For each token, the proposed analysis and then the other candidates."""
    rows = zip(columns["lemma"], columns["pos"], columns["candidates"], strict=True)
    return [list(dict.fromkeys([(lemma, pos), *analyses(cell)])) for lemma, pos, cell in rows]
