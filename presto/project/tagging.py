"""The step that tags: it brings each shard of a batch up to date, and leaves alone the texts that are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from presto import batch, notices, outputs
from presto.document import Document
from presto.errors import InputError, OutputError, UncheckedError
from presto.files import atomic
from presto.formats import exports, parquet
from presto.gold import applying
from presto.progress import track
from presto.project import figures, gold, state
from presto.project.digests import Digests
from presto.project.keeping import remove_unedited
from presto.project.layout import EXPORTS, TAGGED
from presto.project.rounds import known_reviews
from presto.project.settings import Settings
from presto.project.shards import GENERAL, Shard, TextFile, TextStatus, find_shards, model_digest
from presto.project.taggers import Taggers
from presto.steps.reading import described, sheet_at
from presto.workers import Lost, all_of, in_parallel

_GROUP_BYTES = 1 << 20


def _outputs(source: TextFile, formats: Iterable[str]) -> dict[Path, str]:
    places = [(TAGGED, exports.usual_format(source.path)), *((EXPORTS / format, format) for format in formats)]
    return {folder / (source.name + exports.EXPORTS[format].suffix): format for folder, format in places}


def _runs(sources: Sequence[TextFile], current: Mapping[str, TextStatus]) -> Iterator[list[TextFile]]:
    """The sources in their order, in runs small enough to be held in memory together."""
    run: list[TextFile] = []
    size = 0
    for source in sources:
        run.append(source)
        size += 0 if source.name in current else batch.size_of(source.path) + 4096
        if size > _GROUP_BYTES:
            yield run
            run, size = [], 0
    yield run


class Updater:
    """One lives as long as its worker, since what it has worked out for a word type serves every shard."""

    def __init__(self, settings: Settings, models: Mapping[str, str], versions: Mapping[str, str], force: bool) -> None:
        self._settings, self._versions, self._force = settings, versions, force
        self._taggers = Taggers(settings, models)
        self._reviews, self._lemmas = known_reviews(settings), gold.lemmas(settings)
        self._counter = figures.FormCounter(self._taggers.general.analyser)
        self._sheet = sheet_at(settings.metadata)
        self._universal = any(exports.EXPORTS[format].needs_universal for format in settings.exports)

    def __call__(self, shard: Shard) -> int:
        """Gives the number of texts that it read."""
        current, noted = shard.current(self._versions), state.read(shard.figures)
        try:
            return self._update(shard, current, noted)
        except (InputError, LookupError) as error:
            if not current or isinstance(error, OutputError):
                raise
            return self._update(shard, {}, {})  # the stored tokens or figures were damaged

    def _update(self, shard: Shard, current: dict[str, TextStatus], noted: dict[str, Any]) -> int:
        noted = {name: noted[name] for name, entry in current.items() if not entry.error}
        former = {
            file: each
            for name, entry in shard.entries().items()
            if name not in current
            for file, each in entry.files.items()
        }
        edited = remove_unedited(former)
        entries = {source.name: current.get(source.name) or self._begun(source, edited) for source in shard.sources}
        for file in edited:
            notices.warn(f"{file} is no longer an output, but it was edited, so it stays")
        # Until the shard is whole again, one more entry marks it as unfinished.
        shard.write_entries(entries | {"": TextStatus("", {}, {})})

        documents = self._documents(shard, current, entries, noted)
        if (first := next(documents, None)) is None:
            shard.tokens.unlink(missing_ok=True)
        else:
            with atomic(shard.tokens) as stream:
                parquet.write_many(chain([first], documents), stream)
        state.write(shard.figures, noted)
        shard.write_entries(entries)
        return len(entries) - len(current)

    def _begun(self, source: TextFile, edited: dict[str, str]) -> TextStatus:
        """With the outputs that are ours to write, and those of `edited` that are this text's, taken out of it."""
        names = list(map(str, _outputs(source, self._settings.exports)))
        return TextStatus(
            "", {}, {name: edited.pop(name, "") for name in names if name in edited or not Path(name).exists()}
        )

    def _documents(
        self, shard: Shard, current: Mapping[str, TextStatus], entries: dict[str, TextStatus], noted: dict[str, Any]
    ) -> Iterator[Document]:
        """Every good text of the shard, from the former tokens or tagged now. Fills `entries` and `noted`."""
        former = parquet.read(shard.tokens)
        for run in _runs(shard.sources, current):
            read = {source: self._read(source, shard.lost) for source in run if source.name not in current}
            good = [text.document for text in read.values() if not isinstance(text, InputError)]
            self._taggers.tag(good, self._universal)
            self._counter.prepare(good)
            for source in run:
                if source not in read:
                    if source.name in noted:
                        yield _find(former, noted[source.name]["path"])
                    continue
                text, begun = read.pop(source), entries[source.name]
                try:
                    if isinstance(text, InputError):
                        raise text
                    entries[source.name], noted[source.name] = self._write(source, text, begun.files)
                except InputError as error:
                    again = isinstance(error, UncheckedError) or source.name in shard.lost
                    entries[source.name] = TextStatus(
                        "" if again else source.key, {}, remove_unedited(begun.files), str(error)
                    )
                    continue
                yield text.document

    def _read(self, source: TextFile, lost: Mapping[str, str]) -> applying.Corrected | InputError:
        """The text with its metadata and its corrections, ready to be tagged."""
        if source.name in lost:
            return InputError(source.path, f"not tagged: {lost[source.name]}")
        general = self._taggers.general
        try:
            work = [each.journals(source.name) for each in self._reviews]
            document = general.read(source.path, force=self._force)
            document, unapplied = applying.corrected(document, work, general, self._lemmas, self._force)
            document = replace(described(document, self._sheet), identifier=source.identifier)
        except InputError as error:
            return error
        if self._settings.periods != "centuries":
            for text, period in zip(document.texts, self._taggers.periods(document), strict=True):
                text.metadata.extra["period"] = period if text.metadata.year else ""
        return applying.Corrected(document, unapplied)

    def _write(
        self, source: TextFile, text: applying.Corrected, known: dict[str, str]
    ) -> tuple[TextStatus, dict[str, Any]]:
        """Gives the text's status, and what the report needs to know of it."""
        document, unapplied = text
        files, faults = {name: each for name, each in known.items() if each}, []
        for path, format in _outputs(source, self._settings.exports).items():
            try:
                fill = partial(exports.write, document, format)
                files[str(path)] = outputs.write(path, fill, known.get(str(path)), self._force)
            except OutputError as error:
                faults.append(str(error))
                if format == "tei" and known.get(str(path)) and not outputs.is_unchanged(path, known[str(path)]):
                    faults[-1] += f"; to use its edits in every output, move it to {source.path}"
        periods, general = self._taggers.periods(document), self._versions[GENERAL]
        used = {period: self._versions.get(period, general) for period in periods}
        summaries = {each: exports.summary(document, each) for each in self._settings.exports}
        noted = self._counter.count(document) | {"unapplied": list(map(str, unapplied)), "summaries": summaries}
        noted["patched"] = self._taggers.of(document).patched(document)
        return TextStatus("" if faults else source.key, used, files, "\n".join(faults)), noted

    def rehearse(self, source: TextFile) -> None:
        """Takes one text through what needs memory, and keeps nothing."""
        if not isinstance(text := self._read(source, {}), InputError):
            self._taggers.tag([text.document], self._universal)
            for format in _outputs(source, self._settings.exports).values():
                exports.write(text.document, format, BytesIO())


def _find(documents: Iterator[Document], path: str) -> Document:
    for document in documents:
        if document.path == path:
            return document
    raise LookupError(path)


def tag_batch(settings: Settings, models: Mapping[str, str], number: int, jobs: int, force: bool = False) -> int:
    """Gives the number of texts that it read."""
    digests = Digests()
    versions = {period: model_digest(model, digests) for period, model in models.items()}
    shards = find_shards(settings, digests)[number :: settings.batches]
    stale = [shard for shard in shards if not shard.is_current(versions)]
    if not stale:
        return 0
    # The largest first, so that the workers end together.
    stale.sort(key=lambda shard: -sum(batch.size_of(source.path) for source in shard.sources))
    updater = Updater(settings, models, versions, force)
    done = list(track(in_parallel(updater, stale, jobs), "Tagging", len(stale)))
    lost = [shard for shard, count in zip(stale, done, strict=True) if isinstance(count, Lost)]
    for shard in lost:  # which of its texts was it?
        current = shard.current(versions)
        sources = [source for source in shard.sources if source.name not in current]
        tried = zip(sources, in_parallel(updater.rehearse, sources, jobs), strict=True)
        shard.lost = {source.name: result.cause for source, result in tried if result}
    again = all_of(in_parallel(updater, lost, jobs), "tagging")
    return sum(count for count in [*done, *again] if isinstance(count, int))
