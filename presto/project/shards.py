"""The texts, dealt out to shards by a hash of their names, and which of them have to be tagged again.

Users' file names never reach a Snakemake rule, where a brace would be a wildcard and each job costs a start.
Instead each shard has a ledger of what its outputs were made from.
"""

import os
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from presto import __version__
from presto.files import BUNDLED, SHIPPED_MODEL, SHIPPED_PARSER
from presto.folders import files_in
from presto.formats import metadata_sheet as sheets
from presto.formats.inputs import SUFFIXES, find_inputs, identifiers
from presto.project import state
from presto.project.digests import Digests, digest
from presto.project.layout import RESULTS, STATE, TOKENS
from presto.project.rounds import known_reviews
from presto.project.settings import Settings
from presto.tagging.manifest import MANIFEST

SHARDS = 64  # fixed, so that a text stays in its shard however the corpus grows
GENERAL = ""  # among the models by period: the one for every other text


class TextFile(NamedTuple):
    path: Path
    name: str  # of its outputs, without their suffixes
    key: str  # the digest of all that they depend on, but the model
    identifier: str  # in exports


class TextStatus(NamedTuple):
    """A text in the ledger. Its key is empty while it is being tagged, or must be tried again."""

    key: str
    models: dict[str, str]  # for each period that the text is in, the digest of the model used
    files: dict[str, str]  # with their checksums, once they are written
    error: str = ""  # a line for each fault


@dataclass
class Shard:
    number: int
    sources: list[TextFile]
    lost: dict[str, str] = field(default_factory=dict)  # the texts that a worker has died on, and how

    @property
    def tokens(self) -> Path:
        return TOKENS / f"{self.number:02}.parquet"

    @property
    def ledger(self) -> Path:
        return STATE / "ledgers" / f"{self.number:02}.json"

    @property
    def figures(self) -> Path:
        return STATE / "figures" / f"{self.number:02}.json"

    def entries(self) -> dict[str, TextStatus]:
        stored = state.read(self.ledger).items()
        return {
            name: TextStatus(key, models, state.checksums(files, self.ledger), error)
            for name, (key, models, files, error) in stored
        }

    def write_entries(self, entries: Mapping[str, TextStatus]) -> None:
        state.write(self.ledger, dict(sorted(entries.items())))

    def current(self, models: Mapping[str, str]) -> dict[str, TextStatus]:
        """The entries of the texts whose outputs are there and up to date."""
        entries = self.entries()
        if not self.figures.exists():
            return {}
        has_tokens = self.tokens.exists()
        return {
            name: entry
            for _, name, key, _ in self.sources
            if (entry := entries.get(name))
            and entry.key == key
            and (has_tokens or entry.error)
            and all(models.get(period, models[GENERAL]) == used for period, used in entry.models.items())
            and all(map(os.path.exists, entry.files))
        }

    def is_current(self, models: Mapping[str, str]) -> bool:
        return len(self.current(models)) == len(self.sources) == len(self.entries())


def all_figures() -> dict[str, Any]:
    """What was noted of each tagged text, by name."""
    found = (state.read(Shard(number, []).figures) for number in range(SHARDS))
    return dict(sorted(each for figures in found for each in figures.items()))


def all_errors() -> list[str]:
    entries = (entry for number in range(SHARDS) for entry in Shard(number, []).entries().values())
    return sorted(line for entry in entries for line in entry.error.splitlines())


def model_digest(model: str | Path, digests: Digests) -> str:
    return digests.tree(SHIPPED_MODEL if model == "default" else Path(model))


def lexicon_digest(settings: Settings, digests: Digests) -> str:
    """Of what shapes every analysis besides the model."""
    folders = (
        BUNDLED / "rules_archaism",
        BUNDLED / "lexicons",
        SHIPPED_PARSER / MANIFEST,
        settings.rules,
        settings.patches,
    )
    return digest(__version__, *map(digests.tree, folders))


def find_texts(settings: Settings) -> list[tuple[Path, Path]]:
    folder = settings.texts
    return find_inputs([folder], leave_out=RESULTS) if files_in(folder, SUFFIXES, RESULTS) else []


def find_shards(settings: Settings, digests: Digests) -> list[Shard]:
    sheet = sheets.read_sheet(settings.metadata) if settings.metadata else None
    chosen = settings.part("tagset", "parse", "exports", "periods", "reading")
    common = digest(chosen, lexicon_digest(settings, digests), sheet and sheet.columns)
    corrected, texts = known_reviews(settings), {stem.as_posix(): path for path, stem in find_texts(settings)}
    shards = [Shard(number, []) for number in range(SHARDS)]
    for (name, path), identifier in zip(texts.items(), identifiers(texts).values(), strict=True):
        rows = [row.cells for row in sheets.rows_for(sheet, path)] if sheet else []
        edits = [(file, digests.file(file)) for each in corrected for file in each.files(name)]
        moves = [each.moves.get(home) for each in corrected for home in each.homes(name) if home in each.moves]
        key = digest(common, path, identifier, digests.file(path), rows, edits, moves)
        # Names that a file system may take for one go to one shard, so that no two jobs touch a file.
        number = zlib.crc32(os.fsencode(unicodedata.normalize("NFC", name).casefold())) % SHARDS
        shards[number].sources.append(TextFile(path, name, key, identifier))
    return shards
