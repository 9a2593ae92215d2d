"""Reading what is to be indexed: Parquet and tagged TEI as they stand, other texts tagged now."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from presto import __version__
from presto.document import Document
from presto.errors import InputError
from presto.files import BUNDLED, SHIPPED_PARSER, writing
from presto.folders import files_in
from presto.formats import metadata_sheet, parquet_reader
from presto.formats.inputs import SUFFIXES
from presto.pipeline import Pipeline, load_with
from presto.progress import track
from presto.search.build import write_index
from presto.search.former import Former
from presto.search.from_parquet import read_pieces
from presto.search.index import MANIFEST
from presto.search.pieces import IndexedDocument, Piece, reduce_document
from presto.settings import TaggerSettings
from presto.tagging.model import model_path
from presto.workers import Lost, in_parallel

_SUFFIXES = (*SUFFIXES, ".parquet")


class _Reader:
    """A worker loads its own pipeline, and only if it meets a text."""

    def __init__(self, tagger: TaggerSettings) -> None:
        self._tagger = tagger

    @cached_property
    def _pipeline(self) -> Pipeline:
        return load_with(self._tagger)

    def _reduced(self, document: Document) -> Piece:
        """Trees that it has stay."""
        if self._tagger.parse and "head" not in document.fields:
            self._pipeline.giving(document.tagset).parse(document)
        return reduce_document(document)

    def __call__(self, path: Path) -> list[Piece] | InputError:
        pipeline = None if _is_parquet(path) else self._pipeline
        try:
            if pipeline:
                return [self._reduced(pipeline.read_tagged(path))]
            return list(map(self._reduced, parquet_reader.read(path))) if self._tagger.parse else read_pieces(path)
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


def _stamp(*paths: Path) -> list[object]:
    """A file's time of change cannot be set back, as that of its modification can."""
    files = sorted(file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    return [
        (str(file), each.st_size, each.st_mtime_ns, each.st_ctime_ns)
        for file in files
        if file.is_file() and (each := file.stat())
    ]


def _stamps(files: Sequence[Path], tagger: TaggerSettings) -> dict[str, str]:
    """What each file's tokens depend on, by its full path."""
    own = model_path(tagger.model), SHIPPED_PARSER, BUNDLED / "lexicons", BUNDLED / "rules_archaism"
    tagging = repr((__version__, tagger, _stamp(*own, *tagger.rules, *tagger.patches)))
    parts = ((file, repr((_stamp(file), tagger.parse if _is_parquet(file) else tagging))) for file in files)
    return {str(file.resolve()): hashlib.sha256(each.encode()).hexdigest()[:24] for file, each in parts}


class Indexed(NamedTuple):
    read: int  # files that had changed
    unused: list[InputError]  # a complaint for each row of the metadata sheet that names no text


def index_files(
    inputs: Sequence[Path],
    output: Path,
    report: Callable[[InputError], None],
    *,
    tagger: TaggerSettings | None = None,
    metadata: Path | None = None,
    jobs: int = 1,
    force: bool = False,
    add: bool = False,
) -> Indexed:
    """Indexes the files that can be read, and passes the fault of each other one to `report`.

    What an index at `output` has of them already is not read again. With `add`, it keeps its other texts too.
    """
    rows, tagger = metadata_sheet.read_sheet(metadata) if metadata else None, tagger or TaggerSettings()
    files = _files(inputs, output)
    for kept in [*files, *filter(None, [metadata])]:
        if kept.resolve().is_relative_to(output.resolve()):
            raise InputError(kept, f"is inside {output}, which the index would replace; choose another output")
    stamps, names = _stamps(files, tagger), list[str]()

    def pieces() -> Iterator[Piece]:
        reading = in_parallel(_Reader(tagger), changed, jobs)
        for read, path in zip(track(reading, "Indexing", len(changed)), changed, strict=True):
            if isinstance(read, InputError | Lost):
                report(InputError(path, read.cause) if isinstance(read, Lost) else read)
                continue
            file = str(path.resolve())
            former.stamps[file] = stamps[file]
            for source in (source for piece in read for source in piece.sources):
                source.file = file
            yield from map(former.without_known, read)

    def describe(sources: list[IndexedDocument]) -> None:
        names.extend(source.path for source in sources)
        if rows:
            for source in sources:
                metadata_sheet.apply(rows, source.path, source.texts)

    with _alone_at(output.resolve()):
        former = Former.open(output)
        if add and (output / MANIFEST).exists() and not former.index:
            raise InputError(
                output, "is damaged or of an older format, and cannot be added to; index all its texts once"
            )
        if add and former.has_sheet and not metadata:
            raise InputError(
                output, "was made with a metadata sheet, whose values it would lose; give --metadata again"
            )
        former.keep_files(lambda file: stamps[file] == former.known[file] if file in stamps else add)
        former.has_sheet, changed = bool(metadata), [file for file in files if str(file.resolve()) not in former.stamps]
        write_index(pieces(), output, force, former, describe)
    return Indexed(len(changed), metadata_sheet.unused(rows, names) if rows else [])


@contextmanager
def _alone_at(output: Path) -> Iterator[None]:
    """Two updates at once would add to the same files."""
    with writing(output):
        lock = (
            FileLock(output.with_name(f".{output.name}.lock")).acquire()
            if (output / MANIFEST).exists()
            else nullcontext()
        )
    with lock:
        yield
