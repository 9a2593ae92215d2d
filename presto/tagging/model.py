"""A model and its folder. The format is in docs/training.md."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError

from presto.columns import Array
from presto.errors import InputError
from presto.fields import Analysis
from presto.files import SHIPPED_MODEL, read_bytes, read_text, write_text
from presto.lexicon.store import Lexicon
from presto.outputs import checksum, is_unchanged, whole_folder
from presto.tagging import corrections
from presto.tagging.evidence import Evidence
from presto.tagging.guesser import Endings
from presto.tagging.inventory import FORMAT_1, Inventory
from presto.tagging.manifest import MANIFEST
from presto.tagging.network import Network
from presto.translation import gettext

FORMAT = 3
TREETAGGER, EVIDENCE = "treetagger.par", "evidence.safetensors"
PARSER, ATTACHMENTS = "parser.safetensors", "attachments.tsv"


class Label(NamedTuple):
    """An output of the network. One of a user's tags may have several, such as a label for each kind of pronoun."""

    tag: str
    category: str  # the CATTEX tag whose entries in the lexicon it stands for


# What the corpora say where the lexicon says otherwise: from the folded form, the category and the lexicon's
# answer, to theirs. An empty form stands for every form.
Overrides = dict[tuple[str, str, str], str]


@dataclass
class Model:
    tagset: str
    labels: list[Label]
    universal: list[str]  # the labels of the network's UD head, if it has one
    lexicon: Lexicon
    network: Network | None  # None when TreeTagger does the tagging
    endings: Endings
    evidence: Evidence
    lemmas: Overrides = field(default_factory=dict)
    norms: Overrides = field(default_factory=dict)
    phrases: dict[str, str] = field(default_factory=dict)  # words in a row, and their modern spelling together
    tag_rules: list[corrections.TagRule] = field(default_factory=list)
    seen: Array = field(default_factory=lambda: np.zeros(0, np.uint32))  # see training.evaluate.overlap
    treetagger: Path | None = None  # its parameter file
    about: dict[str, Any] = field(default_factory=dict)  # data, seed, scores, licences
    name: str = ""
    lemma_case: str = ""  # "upper" or "lower", if its gold has all lemmas so
    parser: Path | None = None  # the folder with its own PARSER or ATTACHMENTS, if it has any

    def cased_lemma(self, lemma: str) -> str:
        return lemma.upper() if self.lemma_case == "upper" else lemma.lower() if self.lemma_case else lemma

    def cased(self, row: Analysis) -> Analysis:
        return row._replace(lemma=self.cased_lemma(row.lemma))

    def save(self, folder: str | Path, force: bool = False) -> None:
        with whole_folder(Path(folder), own_files, force) as partial:
            self.write(partial)

    def write(self, folder: Path) -> None:
        self.lexicon.save(folder / "lexicon.safetensors")
        self.evidence.save(folder / EVIDENCE)
        if self.network:
            self.network.save(folder / "weights.safetensors")
        if self.treetagger:
            (folder / TREETAGGER).write_bytes(read_bytes(self.treetagger))
        for name in (PARSER, ATTACHMENTS):
            if self.parser and (self.parser / name).exists():
                (folder / name).write_bytes(read_bytes(self.parser / name))
        (folder / "seen.u32").write_bytes(self.seen.astype("<u4").tobytes())
        corrections.write(self.tag_rules, folder / "corrections.tsv")
        tables = {
            "labels": self.labels,
            "universal": self.universal,
            "endings": self.endings,
            "lemmas": sorted([*key, value] for key, value in self.lemmas.items()),
            "norms": sorted([*key, value] for key, value in self.norms.items()),
            "phrases": self.phrases,
            "lemma_case": self.lemma_case,
            **(self.network.inventory._asdict() if self.network else {}),
        }
        write_text(folder / "tables.json", json.dumps(tables, ensure_ascii=False, separators=(",", ":")))
        engine = "presto" if self.network else "treetagger"
        manifest = {"format": FORMAT, "engine": engine, "tagset": self.tagset, **self.about}
        manifest["files"] = {path.name: checksum(path) for path in sorted(folder.iterdir())}
        write_text(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1) + "\n")


def own_files(folder: Path) -> list[str]:
    try:
        files = dict(json.loads(read_text(folder / MANIFEST))["files"])
    except InputError, KeyError, TypeError, ValueError:
        return []
    return [MANIFEST, *(path.name for path in folder.iterdir() if is_unchanged(path, files.get(path.name)))]


def model_path(model: str | Path) -> Path:
    return SHIPPED_MODEL if str(model) == "default" else Path(model)


def _inventory(version: int, tables: dict[str, Any]) -> Inventory:
    if version == 1:
        return FORMAT_1
    return Inventory(tuple(tables["categories"]), tuple(tables["features"]), version > 2 and tables["tells_bare"])


def _evidence(version: int, folder: Path) -> Evidence:
    """The shipped weights divide words with any lexicon, but choose among the entries of their own."""
    if version > 2:
        return Evidence.open(folder / EVIDENCE)
    return Evidence.untaught(Evidence.open(SHIPPED_MODEL / EVIDENCE).division)


def open_model(model: str | Path) -> Model:
    """`default` is the shipped model."""
    folder = model_path(model)
    if not (folder / MANIFEST).is_file():
        raise InputError(folder, gettext("not a model: no such folder, or no %(manifest)s in it", manifest=MANIFEST))
    try:
        about = json.loads(read_text(folder / MANIFEST))
        if (version := about.pop("format")) not in range(1, FORMAT + 1):
            cause = gettext(
                "the model has format %(version)s and this presto reads 1 to %(format)s; upgrade presto",
                version=version,
                format=FORMAT,
            )
            raise InputError(folder, cause)
        embedded = about.pop("engine") == "presto"
        tables = json.loads(read_bytes(folder / "tables.json"))
        rules = folder / "corrections.tsv"
        return Model(
            about.pop("tagset"),
            [Label(*label) for label in tables["labels"]],
            tables["universal"],
            Lexicon.open(folder / "lexicon.safetensors"),
            Network.open(folder / "weights.safetensors", _inventory(version, tables)) if embedded else None,
            tables["endings"],
            _evidence(version, folder),
            {(form, pos, ours): theirs for form, pos, ours, theirs in tables["lemmas"]},
            {(form, pos, ours): theirs for form, pos, ours, theirs in tables["norms"]},
            tables["phrases"],
            corrections.read(rules, [label[0] for label in tables["labels"]] if embedded else None)
            if rules.exists()
            else [],
            np.frombuffer(read_bytes(folder / "seen.u32"), "<u4"),
            None if embedded else folder / TREETAGGER,
            about,
            "default" if folder == SHIPPED_MODEL else folder.resolve().name,
            tables.get("lemma_case", ""),
            folder.resolve(),
        )
    except (KeyError, TypeError, ValueError, AttributeError, OSError, SafetensorError) as error:
        raise InputError(folder, gettext("the model is damaged or incomplete (%(error)s)", error=error)) from None
