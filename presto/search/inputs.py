"""Reading what is to be indexed: Parquet and tagged TEI as they stand, other texts tagged now."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from presto.errors import InputError
from presto.folders import files_in
from presto.formats import metadata_sheet
from presto.formats.inputs import SUFFIXES
from presto.pipeline import Pipeline, load_with
from presto.progress import track
from presto.search.build import Piece, reduce_document, write_index
from presto.search.from_parquet import read_pieces
from presto.settings import TaggerSettings
from presto.workers import Lost, in_parallel

_SUFFIXES = (*SUFFIXES, ".parquet")


class _Reader:
    """A worker loads its own pipeline, and only if it meets a text."""

    def __init__(self, tagger: TaggerSettings) -> None:
        self._tagger = tagger

    @cached_property
    def _pipeline(self) -> Pipeline:
        return load_with(self._tagger)

    def __call__(self, path: Path) -> list[Piece] | InputError:
        pipeline = None if _is_parquet(path) else self._pipeline
        try:
            return [reduce_document(pipeline.read_tagged(path))] if pipeline else read_pieces(path)
        except InputError as error:
            return error


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _files(inputs: Sequence[Path], output: Path) -> list[Path]:
    files = []
    for path in inputs:
        found = files_in(path, _SUFFIXES, output)
        if not found:
            raise InputError(path, f"holds no file to index ({' '.join(_SUFFIXES)})")
        # A project's results have every text both ways, and would be counted twice.
        if len(set(map(_is_parquet, found))) > 1:
            raise InputError(path, "holds both Parquet files and texts; name the one kind or the other")
        files += found
    return list({file.resolve(): file for file in files}.values())


def index_files(
    inputs: Sequence[Path],
    output: Path,
    report: Callable[[InputError], None],
    *,
    tagger: TaggerSettings | None = None,
    metadata: Path | None = None,
    jobs: int = 1,
    force: bool = False,
) -> list[InputError]:
    """Indexes the files that can be read, and passes the fault of each other one to `report`.

    Returns a complaint for each row of the `metadata` sheet that names no text.
    """
    rows = metadata_sheet.read_sheet(metadata) if metadata else None
    files = _files(inputs, output)
    for kept in [*files, *filter(None, [metadata])]:
        if kept.resolve().is_relative_to(output.resolve()):
            raise InputError(kept, f"is inside {output}, which the index would replace; choose another output")
    names: list[str] = []

    def pieces() -> Iterator[Piece]:
        reading = in_parallel(_Reader(tagger or TaggerSettings()), files, jobs)
        for read, path in zip(track(reading, "Indexing", len(files)), files, strict=True):
            if isinstance(read, InputError | Lost):
                report(InputError(path, read.cause) if isinstance(read, Lost) else read)
                continue
            for source in (source for piece in read for source in piece.sources):
                names.append(source.path)
                if rows:
                    metadata_sheet.apply(rows, source.path, source.texts)
            yield from read

    write_index(pieces(), output, force)
    return metadata_sheet.unused(rows, names) if rows else []
