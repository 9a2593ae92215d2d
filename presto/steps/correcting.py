"""From texts and people's corrections to tagged files, outside a project."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from presto import batch, notices, outputs
from presto.document import CORRECTED, Document
from presto.errors import InputError
from presto.formats import exports
from presto.gold import applying, rounds
from presto.gold.following import Finder
from presto.gold.reviews import Reviews
from presto.gold.votes import Lemmas
from presto.pipeline import Pipeline, load_with
from presto.progress import track
from presto.settings import TaggerSettings

_KEPT_BYTES = 20 << 20  # of files; a document takes some 25 times the room


class CorrectedFile(NamedTuple):
    path: Path
    tokens: int  # that are marked as corrected
    messages: list[str]  # on the corrections that were not applied


class _Reader:
    """Keeps the texts that were read to see whose the corrections are, until their turn comes, if there is room."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._kept, self._room = pipeline, dict[Path, Document](), _KEPT_BYTES

    def look(self, path: Path) -> Document:
        if path in self._kept:
            return self._kept[path]
        document = self._pipeline.read_as_it_stands(path)
        if batch.size_of(path) <= self._room or not self._kept:
            self._kept[path], self._room = document, self._room - batch.size_of(path)
        return document

    def take(self, path: Path) -> Document:
        return self._kept.pop(path) if path in self._kept else self._pipeline.read_as_it_stands(path)


def correct(
    texts: Mapping[str, Path],
    merged: Sequence[Path],
    annotations: Path,
    output: Path,
    tagger: TaggerSettings,
    force: bool,
) -> Iterator[CorrectedFile | InputError]:
    """From the `merged.tsv` of each round, oldest first, and then the review page's journals."""
    pipeline, sources = load_with(tagger), {path.resolve() for path in [*texts.values(), *merged]}
    reader, lemmas, records = _Reader(pipeline), Lemmas(lambda: pipeline), cache(outputs.Record)
    finder = Finder(texts, reader.look)
    reviews = Reviews(annotations).followed(finder)
    from_sheets, unplaced = rounds.anchor_rounds(merged, finder)
    for message in [*reviews.unapplied(texts), *reviews.unread(), *unplaced]:
        notices.warn(message)

    def written(name: str, path: Path) -> CorrectedFile:
        format = exports.usual_format(path)
        target = output / f"{name}{exports.EXPORTS[format].suffix}"
        if target.resolve() in sources:
            raise InputError(target, "is an input; choose another output folder")
        document, work = reader.take(path), [[from_sheets[name]] if name in from_sheets else [], reviews.journals(name)]
        document, unapplied = applying.corrected(document, work, pipeline, lemmas, force)
        if document.analysis is None:
            pipeline.tag(document)
        record, count = records(target.parent), int((document.flags & CORRECTED > 0).sum())
        known = record.known(target.name, batch.TEXTS, batch.CORRECTED_TEXTS)
        checksum = outputs.write(target, partial(exports.write, document, format), known, force)
        record.add({target.name: outputs.Written(batch.CORRECTED_TEXTS if count else batch.TEXTS, checksum)})
        return CorrectedFile(target, count, list(map(str, unapplied)))

    for name, path in track(list(texts.items()), "Correcting"):
        try:
            yield written(name, path)
        except InputError as error:
            yield error
