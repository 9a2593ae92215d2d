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
from presto.columns import Array
from presto.document import Document
from presto.files import read_bytes
from presto.folders import files_in
from presto.formats.gold import read_gold
from presto.lexicon.lookup import Analyser
from presto.lexicon.pairs import parallel_lines
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.lexicon.store import Lexicon
from presto.pipeline import Pipeline
from presto.recipe import curriculum, distil, raw
from presto.recipe.sources import Sources
from presto.resources import LEXICONS
from presto.tagging.features import Describer
from presto.tagging.guesser import learn_endings
from presto.tagging.inventory import CURRENT
from presto.tagging.model import Label, Model
from presto.tagging.network import Network
from presto.training import memory
from presto.training.evaluate import overlap
from presto.training.evaluate.spelling import word_accuracy
from presto.training.fit import accuracy
from presto.training.networks.examples import TrainingTypes, variants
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


def _lines(paths: Sequence[Path]) -> list[tuple[str, str]]:
    return [line for path in paths for line in parallel_lines(path)]


def assemble(sources: Sources, lexicon: Lexicon, network: Network, documents: dict[str, Document]) -> Model:
    """Adds to the network what is learnt by counting: endings, lemmas, spellings."""
    labels = [Label(tag, tag) for tag in tagset.CATTEX]
    model = Model("cattex", labels, curriculum.UD_LABELS, lexicon, network, learn_endings(lexicon))
    corpora = [
        (replace(documents[name], tagset="" if name == "lemmas" else "cattex"), weight)
        for name, weight in _LEMMA_WEIGHTS.items()
    ]
    model.lemmas = memory.lemmas(model, corpora, _ENOUGH, {})
    model.norms, model.phrases = memory.spellings(model, _lines(sources.files("normalisation/train/*")))
    labelled = (document for name, document in documents.items() if name not in raw.CORPORA)
    model.seen = np.unique(np.concatenate([overlap.fingerprints(document) for document in labelled]))
    return model


def scores(sources: Sources, model: Model, development: dict[str, Document]) -> dict[str, Any]:
    found: dict[str, Any] = {
        "benchmark": accuracy(model, [read_gold(path) for path in sources.files("eval/original/*")]),
        "alts_dev": accuracy(model, [read_gold(sources.file("ud/fr_alts-ud-dev.conllu"))]),
        "normalisation_dev": round(word_accuracy(Pipeline(model), _lines(sources.files("normalisation/dev/*"))), 2),
    }
    return found | {f"held_out_{name}": accuracy(model, [work]) for name, work in development.items()}


def _teach(
    taught: curriculum.Curriculum,
    types: TrainingTypes,
    stand_ins: Array,
    recipe: distil.Recipe,
    stem: Path,
    number: int,
) -> distil.Predictions:
    torch.set_num_threads(1)
    # The teachers work side by side, and one progress bar stands for all.
    with redirect_stderr(StringIO() if number else sys.stderr):
        checkpoint, seed = stem.with_suffix(f".{number}.safetensors"), recipe.seed * recipe.teachers + number
        return distil.read(distil.train_teacher(taught, types, stand_ins, recipe.teacher, seed, checkpoint), taught)


def make_model(sources: Sources, lexicon_file: Path, work: Path, recipe: distil.Recipe, jobs: int) -> Model:
    """`work` keeps the checkpoints."""
    torch.set_num_threads(1)  # for each network, so that the result does not depend on `jobs`
    lexicon, seed = Lexicon.open(lexicon_file), recipe.seed
    checksums = {name: _checksum(sources.files(f"{name}/*")) for name in _SOURCES}
    own = [lexicon_file, *files_in(SHIPPED_RULES, (".tsv",)), *files_in(LEXICONS, (".tsv",))]
    run = hashlib.sha256(repr((__version__, checksums, _checksum(own), recipe)).encode()).hexdigest()[:16]

    types = TrainingTypes(Describer(Analyser(lexicon, read_rules([SHIPPED_RULES])), CURRENT))
    taught = curriculum.load(sources, types, curriculum.DEVELOPMENT if recipe.hold_out else (), seed)
    stand_ins = variants(types, taught.streams, np.random.default_rng(seed))
    teach = partial(_teach, taught, types, stand_ins, recipe, work / f"teacher-{run}")
    streams = distil.student_streams(all_of(in_parallel(teach, range(recipe.teachers), jobs), "training"), taught)
    checkpoint = work / f"student-{run}.safetensors"
    student = distil.train_student(streams, types, stand_ins, recipe.student, seed, checkpoint)

    model = assemble(sources, lexicon, student.export(), taught.documents)
    model.about = {
        "presto": __version__,
        "seed": seed,
        "data": checksums,
        "tokens": {name: len(document) for name, document in taught.documents.items()},
        "conventions": dict(sorted(taught.changes.items())),
        "scores": scores(sources, model, taught.development),
        "licences": LICENCES,
    }
    return model
