"""Ties a project's corrections to its texts, whatever these are named now. What it finds is kept between runs."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from presto import __version__
from presto.document import Document
from presto.gold.following import Finder
from presto.gold.reviews import Reviews
from presto.pipeline import load_with
from presto.project import layout, shards, state
from presto.project.digests import Digests, digest
from presto.project.settings import Settings

_MEMORY = layout.STATE / "fits.json"


def texts(settings: Settings) -> dict[str, Path]:
    return {name.as_posix(): path for path, name in shards.find_texts(settings)}


def finder(settings: Settings) -> Finder:
    pipeline, digests = cache(lambda: load_with(replace(settings.tagger, tagset=None))), Digests()

    def read(path: Path) -> Document:
        return pipeline().read(path, force=True)

    def key(path: Path) -> str:
        return digest(__version__, settings.part("reading"), digests.file(path))

    return Finder(texts(settings), read, key, state.read(_MEMORY))


def remember(used: Finder) -> None:
    state.write(_MEMORY, used.remembered())


def reviews(settings: Settings) -> Reviews:
    return Reviews(settings.annotations).followed(finder(settings))
