"""Tags many files, on one core or several. A bad file is reported and the others are finished."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from presto import notices, outputs
from presto.document import Document
from presto.errors import InputError
from presto.folders import all_files, name_unread
from presto.formats import exports
from presto.formats.inputs import find_inputs, identifiers
from presto.outputs import Record, Written
from presto.pipeline import Pipeline
from presto.progress import track
from presto.workers import Lost, in_parallel

# Kinds of output, in any format. A corrected text replaces a tagged one, but not the other way round.
TEXTS, CORRECTED_TEXTS = "texts", "corrected texts"
_GROUP_BYTES = 1 << 18  # small files are read together, up to this size


class Job(NamedTuple):
    path: Path
    output: Path
    format: str
    identifier: str
    known: str | None  # the checksum of what presto last wrote there


class Done(NamedTuple):
    written: Written
    patched: Counter[str]  # see Pipeline.patched


class Options(NamedTuple):
    format: str | None = None
    tokenized: bool = False
    force: bool = False

    def format_for(self, path: Path) -> str:
        return self.format or ("tsv" if self.tokenized else exports.usual_format(path))


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def groups(paths: Sequence[Path]) -> list[list[int]]:
    """The files by number, in groups of about equal work; the largest first, so that workers end together."""
    sizes = list(map(size_of, paths))
    found: list[list[int]] = []
    room = 0
    for number in sorted(range(len(paths)), key=lambda number: -sizes[number]):
        if sizes[number] > room or not found:
            found.append([])
            room = _GROUP_BYTES
        found[-1].append(number)
        room -= sizes[number] + 1024
    return found


def tag_for(format: str, pipeline: Pipeline, document: Document) -> Document:
    """With all that the format needs."""
    export = exports.EXPORTS[format]
    pipeline.tag(document, export.needs_universal or export.needs_trees)
    return pipeline.parse(document) if export.needs_trees and "head" not in document.fields else document


def _export_group(pipeline: Pipeline, options: Options, jobs: Sequence[Job]) -> list[Done | InputError]:
    documents: list[Document | InputError] = []
    for job in jobs:
        try:
            documents.append(pipeline.read(job.path, options.tokenized, options.force))
        except InputError as error:
            documents.append(error)
    if len(good := [document for document in documents if isinstance(document, Document)]) > 1:
        pipeline.prepare(good)
    pairs = zip(jobs, documents, strict=True)
    return [_export(pipeline, job, read, options.force) if isinstance(read, Document) else read for job, read in pairs]


def _export(pipeline: Pipeline, job: Job, document: Document, force: bool) -> Done | InputError:
    document = replace(document, identifier=job.identifier)
    try:
        tag_for(job.format, pipeline, document)
        checksum = outputs.write(job.output, partial(exports.write, document, job.format), job.known, force)
    except InputError as error:
        return error
    note = {job.format: exports.summary(document, job.format), "input": _seen_from(job.output, job.path)}
    return Done(Written(TEXTS, checksum, note), pipeline.patched(document))


def _seen_from(output: Path, path: Path) -> str:
    try:
        return os.path.relpath(path.resolve(), output.parent.resolve())
    except ValueError:  # on another drive
        return str(path.resolve())


def _exported(folder: Path, format: str | None) -> dict[str, object]:
    """The summaries of the folder's files in this format, by name, whichever command wrote them."""
    if format in (None, "tei", "tsv"):  # these have neither identifiers nor side files
        return {}
    found = ((path, each.note) for path, each in outputs.recorded_below(folder) if format in (each.note or ()))
    return {path.relative_to(folder).as_posix(): note[format] for path, note in found}


def _jobs(inputs: Sequence[Path], folder: Path, options: Options, records: dict[Path, Record]) -> list[Job]:
    found = [(path, name.as_posix()) for path, name in find_inputs(inputs, leave_out=folder)]
    earlier = (name.rpartition(".")[0] for name in _exported(folder, options.format))
    named, sources, jobs = identifiers([*earlier, *(name for _, name in found)]), {p.resolve() for p, _ in found}, []
    for path, name in found:
        format = options.format_for(path)
        output = folder / f"{name}{exports.EXPORTS[format].suffix}"
        if output.resolve() in sources:
            raise InputError(output, "is an input and would be overwritten; choose another folder with -o")
        if output.parent not in records:
            records[output.parent] = Record(output.parent)
        jobs.append(Job(path, output, format, named[name], records[output.parent].known(output.name, TEXTS)))
    return jobs


def tag_files(
    pipeline: Pipeline, inputs: Sequence[Path], folder: Path, options: Options, cores: int
) -> tuple[int, list[InputError], Counter[str]]:
    """Gives the number of inputs, what went wrong, and the tokens that each row of the patches changed."""
    records, patched = dict[Path, Record](), Counter[str]()
    jobs = _jobs(inputs, folder, options, records)
    faults: dict[Job, InputError] = {}
    waiting = [[jobs[number] for number in group] for group in groups([job.path for job in jobs])]
    while waiting:
        done = in_parallel(partial(_export_group, pipeline, options), waiting, cores)
        given, waiting = waiting, []
        for results, group in zip(track(done, "Tagging", len(given)), given, strict=True):
            if not isinstance(results, Lost):
                faults |= _record(group, results, records)
                for each in results:
                    patched.update(each.patched if isinstance(each, Done) else {})
            elif len(group) > 1:
                waiting += [[job] for job in group]  # to find which file it was
            else:
                faults[group[0]] = InputError(group[0].path, f"not tagged: {results.cause}")
    found = [faults[job] for job in jobs if job in faults]
    try:
        if options.format and (files := exports.side_files(options.format, _exported(folder, options.format))):
            outputs.write_files(folder, files, "side files", options.force)
            _name_unlisted(folder, options.format, jobs)
    except InputError as error:
        found.append(error)
    return len(jobs), found, patched


def _name_unlisted(folder: Path, format: str, jobs: Sequence[Job]) -> None:
    suffix, inputs = exports.EXPORTS[format].suffix, {job.path.resolve() for job in jobs}
    listed = {folder / name for name in _exported(folder, format)}
    others = (path for path in all_files(folder) if path.suffix == suffix and path not in listed)
    cause = f"the side files list only what presto has recorded as exported here in {format}; export its text again"
    name_unread((path for path in others if path.resolve() not in inputs), cause)


def _record(
    jobs: Sequence[Job], results: Sequence[Done | InputError], records: dict[Path, Record]
) -> dict[Job, InputError]:
    """Notes the files that were written, and gives the faults of the others."""
    faults = {}
    for job, done in zip(jobs, results, strict=True):
        try:
            if isinstance(done, InputError):
                raise done
            result, record = done.written, records[job.output.parent]
            former = (record.files.get(job.output.name, result).note or {}).get("input", result.note["input"])
            if former != result.note["input"] and (other := job.output.parent.resolve() / former).exists():
                notices.warn(f"{job.output} was made from {os.path.normpath(other)}, and is now made from {job.path}")
            record.add({job.output.name: result})
        except InputError as error:
            faults[job] = error
    return faults
