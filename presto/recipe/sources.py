"""The corpora and lexicons that the model is built from: pinned by address and checksum, and fetched once."""

import os
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from presto import resources
from presto.errors import InputError, PrestoError
from presto.files import BUNDLED
from presto.progress import track

MANIFEST = BUNDLED / "workflow" / "sources.tsv"


class Download(NamedTuple):
    path: str
    url: str
    sha256: str
    licence: str


class Sources:
    """The files that a manifest lists. Their folder is a cache, and whatever else it holds is never read."""

    def __init__(self, folder: Path | None = None, manifest: Path = MANIFEST) -> None:
        self.folder = Path(folder or os.environ.get("PRESTO_DATA") or user_cache_path("presto")).expanduser().absolute()
        self._manifest = manifest

    @cached_property
    def downloads(self) -> list[Download]:
        return [Download(**row) for row in resources.table(self._manifest)]

    def files(self, *patterns: str) -> list[Path]:
        """Those that match a pattern such as `silver/*`, in order. `*` reaches into subfolders."""
        found = {each.path for each in self.downloads for pattern in patterns if fnmatchcase(each.path, pattern)}
        if not found:
            raise InputError(self._manifest, f"lists no {' or '.join(patterns)}")
        return sorted(self.folder / path for path in found)

    def file(self, name: str) -> Path:
        return self.files(name)[0]

    def all_there(self) -> bool:
        return all((self.folder / each.path).exists() for each in self.downloads)

    def fetch(self) -> int:
        """Checks what is there and downloads the rest. Gives the number of files downloaded."""
        import pooch

        pooch.get_logger().setLevel("WARNING")
        fetched = 0
        for name, url, sha256, _ in track(self.downloads, "Fetching"):
            path = self.folder / name
            if path.exists():
                # It may be the user's own edit, so it is not replaced.
                if pooch.file_hash(path) != sha256:
                    raise InputError(path, "differs from the pinned version; move it away to have it downloaded")
                continue
            try:
                pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=pooch.HTTPDownloader())
            except PermissionError:
                raise InputError(path, "is missing and cannot be written; set PRESTO_DATA to another folder") from None
            except ValueError:
                raise PrestoError(f"{url} does not have the pinned checksum; it was not kept") from None
            except OSError as error:
                raise PrestoError(f"{url} could not be downloaded ({error}); run again to resume") from None
            fetched += 1
        return fetched
