"""A project's texts as its review page shows them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from presto.document import Document
from presto.gold import applying
from presto.gold.reviews import Reviews
from presto.pipeline import Pipeline
from presto.project import gold, training
from presto.project.rounds import CORRECTIONS
from presto.project.settings import Settings
from presto.project.taggers import Taggers
from presto.steps.reading import described, sheet_at


class Reader(NamedTuple):
    pipeline: Callable[[], Pipeline]  # the general one
    read: Callable[[str, Path], Document]  # a text as the workflow tags it, but without the page's own journals
    tagger: Callable[[Document], Pipeline]  # that of its period


def reader(settings: Settings) -> Reader:
    lemmas = gold.lemmas(settings)

    @cache
    def taggers() -> Taggers:
        trained = training.model_folders(training.training_sets(settings))
        return Taggers(
            settings.model_copy(update={"parse": False, "exports": ()}), training.chosen_models(settings, trained)
        )

    def read(name: str, path: Path) -> Document:
        general, work = taggers().general, [Reviews(CORRECTIONS).journals(name)]
        force = True  # nothing is written over it
        document = applying.corrected(general.read(path, force=force), work, general, lemmas, force).document
        taggers().tag([described(document, sheet_at(settings.metadata))], universal=False)
        return document

    return Reader(lambda: taggers().general, read, lambda document: taggers().of(document))
