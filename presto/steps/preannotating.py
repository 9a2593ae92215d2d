"""From texts to a table that annotators can correct, and how well each round's model filled it in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.gold import disambiguation, progress, projection, sampling
from presto.gold.projection import Columns
from presto.pipeline import load_with
from presto.progress import track
from presto.settings import PreannotationSettings, SampleSettings
from presto.steps.reading import Report, described, sheet_at


def sample(
    texts: Mapping[str, Path], settings: SampleSettings, done: Iterable[Sequence[str]], report: Report
) -> list[sampling.Excerpt]:
    """`done` gives the forms of what is annotated already."""
    reader, sheet = load_with(settings.reader), sheet_at(settings.metadata)
    judge = load_with(settings.judge) if settings.judge else reader

    def documents() -> Iterator[tuple[str, Document]]:
        for name, path in track(list(texts.items()), "Sampling"):
            try:
                document = described(reader.read(path, force=True), sheet)  # nothing is written over it
            except InputError as error:
                report(error)
                continue
            yield name, judge.tag(document) if settings.strategy == "uncertain" else document

    if not (passages := sampling.sample(documents(), settings, done)):
        raise PrestoError("no passage is left to sample: it must be running text, and not yet annotated")
    return passages


def project(columns: Columns, settings: PreannotationSettings) -> Columns:
    return projection.project(columns, load_with(replace(settings.tagger, tagset=None)))


def simplify(columns: Columns, settings: PreannotationSettings) -> Columns:
    return projection.simplify(columns, settings.tagset, settings.tags or projection.SIMPLIFIED_TAGS)


def _disambiguator(settings: PreannotationSettings) -> progress.Annotate:
    pipeline = load_with(replace(settings.tagger, tagset="ud" if settings.modern else settings.tagset))
    if settings.modern:
        return partial(disambiguation.by_modern_model, pipeline=pipeline, tagset=settings.tagset)
    return partial(disambiguation.by_period_model, pipeline=pipeline)


def disambiguate(columns: Columns, settings: PreannotationSettings) -> Columns:
    return _disambiguator(settings)(columns)


def after_training(settings: PreannotationSettings, model: Path) -> PreannotationSettings:
    """With a model that was trained on earlier rounds, and so reads old spelling."""
    return replace(settings, tagger=replace(settings.tagger, model=model), modern=False)


def score_rounds(folders: Sequence[Path], start: PreannotationSettings, retrained: bool = True) -> list[progress.Score]:
    """Of the starting model and, unless `retrained` is false, of those in the rounds' folders."""
    first = _disambiguator(start)

    def from_forms(columns: Columns) -> Columns:
        return first(simplify(project(columns, start), start) if start.modern else columns)

    def after(model: Path) -> progress.Annotate:
        return _disambiguator(after_training(start, model)) if retrained else from_forms

    return list(progress.score_rounds(folders, from_forms, after))
