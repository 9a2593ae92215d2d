"""The project's pipelines: a general one, and one for each period that has a model of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from presto.document import Document
from presto.periods import period_of
from presto.pipeline import Pipeline, load_with
from presto.project.settings import Settings
from presto.project.shards import GENERAL


class Taggers:
    def __init__(self, settings: Settings, models: Mapping[str, str]) -> None:
        self._periods = settings.periods
        tagger = replace(settings.tagger, parse=settings.parse or "brackets" in settings.exports)
        self.general = load_with(replace(tagger, model=models[GENERAL]))
        self._own = {
            period: load_with(replace(tagger, model=model, tagset=self.general.tagset))
            for period, model in models.items()
            if period != GENERAL
        }

    def periods(self, document: Document) -> list[str]:
        return [period_of(text.metadata.year, self._periods) for text in document.texts]

    def of(self, document: Document) -> Pipeline:
        """For a collection, that of its first text."""
        return self._own.get(self.periods(document)[0], self.general)

    def tag(self, documents: Sequence[Document], universal: bool) -> None:
        chosen = [[self._own.get(period, self.general) for period in self.periods(doc)] for doc in documents]
        for tagger in (self.general, *self._own.values()):
            if own := [doc for doc, taggers in zip(documents, chosen, strict=True) if tagger in taggers]:
                tagger.prepare(own)
        for document, taggers in zip(documents, chosen, strict=True):
            if len(set(taggers)) > 1:
                _tag_collection(document, taggers, universal)
            else:
                next(iter(taggers), self.general).tag(document, universal)


def _tag_collection(document: Document, taggers: Sequence[Pipeline], universal: bool) -> None:
    """Each text of a collection is tagged by its own period's model."""
    spans = zip(taggers, document.text_bounds(), strict=True)
    texts = [tagger.tag(document.take(np.arange(start, end)), universal) for tagger, (start, end) in spans]
    document.adopt(Document.concat(texts), {name for text in texts for name in text.fields})
