"""Makes the shipped model from the published sources."""

import hashlib
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import torch

from presto import __version__, tagset
from presto.document import Array, Document
from presto.files import BUNDLED, read_bytes
from presto.folders import all_files, files_in
from presto.formats.gold import find_gold, read_gold
from presto.lexicon.lookup import Analyser
from presto.lexicon.pairs import parallel_lines
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.lexicon.store import Lexicon
from presto.pipeline import Pipeline
from presto.tagging.features import Describer
from presto.tagging.guesser import learn_endings
from presto.tagging.inventory import CURRENT
from presto.tagging.model import Label, Model
from presto.tagging.network import Network
from presto.training import curriculum, distil, memory, overlap
from presto.training.examples import Vocabulary, variants
from presto.training.fit import accuracy
from presto.training.spelling_score import word_accuracy
from presto.workers import all_of, in_parallel

LICENCES = ["CC-BY-NC-SA-4.0", "LGPLLR"]
_SOURCES = ("gold", "silver", "ud", "lexicons", "normalisation/train", "tei")
# The weight of a token in each corpus whose lemmas follow the benchmark's conventions, and the weight that a
# lemma needs to be remembered: one proofread token is enough, one silver token is not.
_LEMMA_WEIGHTS, _ENOUGH = {"cornmol": 4, "presto": 2, "lemmas": 1}, 2


def _checksum(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(hashlib.sha256(read_bytes(path)).digest())
    return digest.hexdigest()


def _lines(folder: Path) -> list[tuple[str, str]]:
    return [line for path in files_in(folder, (".tsv",)) for line in parallel_lines(path)]


def assemble(data: Path, lexicon: Lexicon, network: Network, documents: dict[str, Document]) -> Model:
    """Adds to the network what is learnt by counting: endings, lemmas, spellings."""
    labels = [Label(tag, tag) for tag in tagset.CATTEX]
    model = Model("cattex", labels, curriculum.UD_LABELS, lexicon, network, learn_endings(lexicon))
    corpora = [
        (replace(documents[name], tagset="" if name == "lemmas" else "cattex"), weight)
        for name, weight in _LEMMA_WEIGHTS.items()
    ]
    model.lemmas = memory.lemmas(model, corpora, _ENOUGH, {})
    model.norms, model.phrases = memory.spellings(model, _lines(data / "normalisation" / "train"))
    labelled = (document for name, document in documents.items() if name not in ("raw", "foreign", "names"))
    model.seen = np.unique(np.concatenate([overlap.fingerprints(document) for document in labelled]))
    return model


def scores(data: Path, model: Model, development: dict[str, Document]) -> dict[str, Any]:
    found: dict[str, Any] = {
        "benchmark": accuracy(model, [read_gold(path) for path in find_gold([data / "eval" / "original"])]),
        "alts_dev": accuracy(model, [read_gold(data / "ud" / "fr_alts-ud-dev.conllu")]),
        "normalisation_dev": round(word_accuracy(Pipeline(model), _lines(data / "normalisation" / "dev")), 2),
    }
    return found | {f"held_out_{name}": accuracy(model, [work]) for name, work in development.items()}


def _teach(
    taught: curriculum.Curriculum, vocabulary: Vocabulary, stand_ins: Array, seed: int, stem: Path, number: int
) -> distil.Reading:
    torch.set_num_threads(1)
    # The teachers work side by side, and one progress bar stands for all.
    with redirect_stderr(StringIO() if number else sys.stderr):
        checkpoint = stem.with_suffix(f".{number}.safetensors")
        teacher = distil.train_teacher(taught, vocabulary, stand_ins, seed * distil.TEACHERS + number, checkpoint)
        return distil.read(teacher, taught)


def rebuild(data: Path, lexicon_file: Path, work: Path, seed: int, jobs: int, hold_out: bool) -> Model:
    """`work` keeps the checkpoints. `hold_out` leaves the development works out, and scores them."""
    torch.set_num_threads(1)  # for each network, so that the result does not depend on `jobs`
    lexicon = Lexicon.open(lexicon_file)
    checksums = {name: _checksum(all_files(data / name)) for name in _SOURCES}
    own = [lexicon_file, *files_in(SHIPPED_RULES, (".tsv",)), *files_in(BUNDLED / "lexicons", (".tsv",))]
    run = hashlib.sha256(repr((__version__, checksums, _checksum(own), seed, hold_out)).encode()).hexdigest()[:16]

    vocabulary = Vocabulary(Describer(Analyser(lexicon, read_rules([SHIPPED_RULES])), CURRENT))
    taught = curriculum.load(data, vocabulary, curriculum.DEVELOPMENT if hold_out else (), seed)
    stand_ins = variants(vocabulary, taught.streams, np.random.default_rng(seed))
    teach = partial(_teach, taught, vocabulary, stand_ins, seed, work / f"teacher-{run}")
    lessons = distil.lessons(all_of(in_parallel(teach, range(distil.TEACHERS), jobs), "training"), taught)
    student = distil.train_student(lessons, vocabulary, stand_ins, seed, work / f"student-{run}.safetensors")

    model = assemble(data, lexicon, student.export(), taught.documents)
    model.about = {
        "presto": __version__,
        "seed": seed,
        "data": checksums,
        "tokens": {name: len(document) for name, document in taught.documents.items()},
        "conventions": dict(sorted(taught.changes.items())),
        "scores": scores(data, model, taught.development),
        "licences": LICENCES,
    }
    return model
