"""The works that the shipped model never learns from, and its scores on them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from presto.document import Document
from presto.fields import Analysis
from presto.formats.gold import read_gold
from presto.lexicon.pairs import lines_of
from presto.pipeline import Pipeline
from presto.recipe.sources import Sources
from presto.tagging.model import Model
from presto.tokenizer import is_word
from presto.training.evaluate.spelling import word_accuracy
from presto.training.fit import accuracy

# Of Gallicorpora, whose names start with the century, and of CornMol.
WORKS = {
    "gothic_15": ("15_bpt6k1057726c",),
    "prints_16": ("16_bpt6k3041989v", "16_bpt6k724151"),
    "prints_17_18": ("17_bpt6k6509381p", "18_bpt6k6495917k"),
    "comedies_17": ("SCARRON_MARQUISRIDICULE", "MOLIERE_DOMGARCIEDENAVARRE"),
}


def _percent(right: Sequence[bool]) -> float:
    return round(100 * sum(right) / max(len(right), 1), 2)


def _is_subjunctive(row: Analysis) -> bool:
    return "MODE=sub" in row.morph


def on_gold(pipeline: Pipeline, works: Sequence[Document]) -> dict[str, float]:
    """Where a convention leaves several tags, any is right. A tag or a lemma that it leaves unknown is not counted."""
    pairs = [pair for work in works for pair in zip(work, pipeline.tag(work.untagged()), strict=True)]
    moods = [(_is_subjunctive(gold), _is_subjunctive(ours)) for gold, ours in pairs if gold.pos]
    return {
        "pos": _percent([ours.pos in gold.pos.split() for gold, ours in pairs if gold.pos]),
        "lemma": _percent([ours.lemma == gold.lemma for gold, ours in pairs if gold.lemma]),
        "subjunctive_f1": round(200 * sum(map(all, moods)) / max(sum(map(sum, moods)), 1), 1),
        "tokens": len(pairs),
    }


def lemma_agreement(pipeline: Pipeline, lines: Sequence[tuple[str, str]]) -> float:
    """The share of the lemmas of the editors' words that the print gives too, in their place on the line."""

    def lemmas(line: str) -> list[str]:
        return [row.lemma for row in pipeline.tag_text(line) if is_word(row.form)]

    right = total = 0
    for printed, edited in lines:
        wanted = lemmas(edited)
        blocks = SequenceMatcher(None, lemmas(printed), wanted, autojunk=False).get_matching_blocks()
        right, total = right + sum(block.size for block in blocks), total + len(wanted)
    return round(100 * right / total, 2)


def scores(sources: Sources, model: Model, works: dict[str, Document]) -> dict[str, Any]:
    """The benchmark is not among them, so that no rebuild is chosen by it."""
    pipeline = Pipeline(model, "cattex")
    groups = {name: [works[work] for work in own if work in works] for name, own in WORKS.items()}
    return {
        **{name: on_gold(pipeline, own) for name, own in groups.items() if own},
        "diplomatic_dev": lemma_agreement(pipeline, lines_of(sources.files("diplomatic/dev/*"))),
        "alts_dev": accuracy(model, [read_gold(sources.file("ud/fr_alts-ud-dev.conllu"))]),
        "normalisation_dev": round(word_accuracy(pipeline, lines_of(sources.files("normalisation/dev/*"))), 2),
    }
