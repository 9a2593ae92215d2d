"""Proposes one analysis for each token of a sample, and measures the ambiguity left after each stage."""

from itertools import groupby, repeat
from typing import TYPE_CHECKING, NamedTuple

from presto.analyses import Given
from presto.document import Document
from presto.fields import FIELDS, Analysis
from presto.formats.token_table import ANALYSED, SHOWN
from presto.gold.projection import SEPARATOR, Columns, analyses, items, joined, labelled, read_forms, with_columns
from presto.gold.sampling import GIVEN, READ, doubtful
from presto.tagging.given import overruled
from presto.tagset import equivalents

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

DOUBT = "?"
# UD tells these apart by syntax, which a lexicon does not know.
_SAME = {"AUX": "VERB"}


class Ambiguity(NamedTuple):
    stage: str
    analyses_per_token: float  # over the tokens that have any
    ambiguous: float  # shares of all tokens
    unknown: float


def _tag(columns: Columns, name: str, pipeline: Pipeline) -> Document:
    rows = zip(columns["sentence"], columns.get(name, columns["form"]), columns["form"], strict=True)
    sentences = groupby(rows, lambda row: row[0])
    return pipeline.tag_tokens([[word or form for _, word, form in tokens] for _, tokens in sentences])


def by_period_model(columns: Columns, pipeline: Pipeline) -> Columns:
    """The model reads the forms as they are written, and may go beyond the candidates."""
    doc = _tag(columns, READ, pipeline)
    proposed = [[cell or FIELDS[name].blank for cell in doc.column(name).tolist()] for name in SHOWN]
    checks = [DOUBT * doubt for doubt in doubtful(doc).tolist()]
    rows = list(zip(*proposed, checks, [joined([(row.lemma, row.pos)]) for row in doc], strict=True))
    return _finished(with_columns(columns, [*SHOWN, "check", "kept"], rows), pipeline, pipeline.tagset)


def by_modern_model(columns: Columns, pipeline: Pipeline, tagset: str) -> Columns:
    """A pipeline with UD tags reads the modern spellings. Candidates that fit its tag are kept."""
    doc = _tag(columns, "modern", pipeline)
    cells = zip(doc, doubtful(doc).tolist(), columns["candidates"], columns["universal"], strict=True)
    chosen = with_columns(columns, ["lemma", "pos", "check", "kept"], [_choose(*row, tagset) for row in cells])
    lexicon, words = pipeline.alternatives(tagset), list(map(Analysis, read_forms(columns), repeat(""), repeat("")))
    lexicon.prepare(words)
    rows = [
        lexicon.completed(word._replace(morph=modern.morph, norm=modern.form), {"lemma": lemma, "pos": tag})
        for word, modern, lemma, tag in zip(words, doc, chosen["lemma"], chosen["pos"], strict=True)
    ]
    chosen |= {"morph": [row.morph or "_" for row in rows], "norm": [row.norm for row in rows]}
    return _finished(chosen | {name: [""] * len(doc) for name in SHOWN if name not in chosen}, pipeline, tagset)


def _finished(columns: Columns, pipeline: Pipeline, tagset: str) -> Columns:
    """With the other morphologies that each form can have.

    An editor's analysis is the proposal, or accepting the sheet as it stands would replace it.
    """
    editors = {name: columns[heading] for name, heading in GIVEN.items() if heading in columns}
    lexicon = pipeline.alternatives(tagset)
    rows = list(map(Analysis, read_forms(columns), *map(columns.__getitem__, ANALYSED)))
    lexicon.prepare(rows)
    for at, row in enumerate(rows if editors else ()):
        if said := {name: cells[at] for name, cells in editors.items() if cells[at]}:
            proposed = row._replace(morph=row.morph.strip("_"))
            result = overruled(proposed, Given("editor", said), tagset, False, pipeline.alternatives)
            for name in ANALYSED:
                columns[name][at] = getattr(result, name) or FIELDS[name].blank
    return columns | {"morphs": [SEPARATOR.join(morph or "_" for morph in lexicon.morphs(row)) for row in rows]}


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
