"""The gold that a project's rounds and its review page have settled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from presto.document import Document
from presto.formats.gold import as_document, read_gold
from presto.formats.tables import read_table
from presto.gold import results
from presto.gold.polling import merge_journals
from presto.gold.votes import Lemmas
from presto.pipeline import load_with
from presto.project import following
from presto.project.rounds import ROUNDS, rounds
from presto.project.settings import Settings
from presto.steps.reading import described, sheet_at


def lemmas(settings: Settings) -> Lemmas:
    """What chooses between spellings of a lemma, in every vote: rounds are merged before any model is trained."""
    return Lemmas(partial(load_with, settings.tagger))


def of_rounds(names: Sequence[str]) -> list[Document]:
    paths = (ROUNDS / name / "gold.tsv" for name in names)
    return [read_gold(path) for path in paths if len(read_table(path, ["form"]))]


def of_reviews(settings: Settings) -> Iterator[Document]:
    """For each text, the sentences whose every token is settled in the review page; then those whose tree is."""
    paths, reviews = following.texts(settings), following.reviews(settings)
    if not (names := reviews.reviewed(paths)):
        return
    pipeline, sheet, known = load_with(settings.tagger), sheet_at(settings.metadata), lemmas(settings)
    for name in names:
        document = described(pipeline.read(paths[name], force=True), sheet)
        merge = merge_journals(document, pipeline.tagset, reviews.journals(name), known)
        for settled in (results.gold_of, results.trees_of):
            if len(tokens := settled(merge, paths[name])):
                yield replace(as_document(tokens), tagset=pipeline.tagset)


def annotated(settings: Settings) -> list[Document]:
    """What the rounds and the review page add to the gold that the project trains on."""
    return [*of_rounds(list(rounds(settings))), *of_reviews(settings)]
