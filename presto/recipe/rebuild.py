"""Makes the shipped model from the published sources."""

import hashlib
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from presto import __version__, tagset
from presto.columns import Array
from presto.document import Document
from presto.files import read_bytes
from presto.folders import files_in
from presto.formats import plain, tei
from presto.formats.words import Words
from presto.lexicon.lookup import Analyser
from presto.lexicon.pairs import lines_of
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.lexicon.store import Lexicon
from presto.recipe import choosing, curriculum, diplomatic, distil, encoder, gluing, held_out, raw
from presto.recipe.sources import Sources
from presto.resources import LEXICONS
from presto.tagging.division import Divider
from presto.tagging.evidence import Evidence
from presto.tagging.features import Describer
from presto.tagging.guesser import learn_endings
from presto.tagging.inventory import CURRENT
from presto.tagging.model import Label, Model
from presto.tagging.network import Network
from presto.tagging.types import KnownTypes
from presto.training import memory
from presto.training.evaluate import overlap
from presto.training.networks.examples import TrainingTypes, variants
from presto.workers import all_of, in_parallel

LICENCES = ["CC-BY-NC-SA-4.0", "LGPLLR"]
_SOURCES = (
    "gold",
    "silver",
    "gallicorpora",
    "penn",
    "ud",
    "lexicons",
    "normalisation/train",
    "diplomatic/train",
    "tei",
)
# The corpora that are glued to teach the division of words, and whether their spelling is old.
_TO_GLUE = {"cornmol": False, "frantext": False, "modern": False, "presto": True, "lemmas": True, "penn": True}
# How far each corpus's lemmas are believed in the choice between a form's candidates.
_CHOICE_WEIGHTS = {"cornmol": 2, "presto": 2, "gallicorpora": 1, "lemmas": 1, "presto-silver": 1, "frantext": 0.5}
_PROOFREAD = ("cornmol", "presto", "gallicorpora")
# The weight of a token in each corpus that can say better than a guess, and the weight that a lemma needs to be
# remembered: one proofread token is enough, one silver token is not.
_LEMMA_WEIGHTS, _ENOUGH = {"cornmol": 4, "presto": 2, "lemmas": 1}, 2


class Material(NamedTuple):
    """All that is read before any network is trained."""

    analyser: Analyser
    labelled: dict[str, Document]
    held_out: dict[str, Document]
    changes: Counter[str]  # tokens changed by each convention
    division: Array
    texts: list[Document]  # the TEI files, then the Gothic prints


def _checksum(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(hashlib.sha256(read_bytes(path)).digest())
    return digest.hexdigest()


def _checksums(sources: Sources) -> dict[str, str]:
    return {name: _checksum(sources.files(f"{name}/*")) for name in _SOURCES}


def gather(sources: Sources, lexicon: Lexicon, seed: int) -> Material:
    analyser, changes = Analyser(lexicon, read_rules([SHIPPED_RULES])), Counter[str]()
    (labelled, unseen), prints = curriculum.labelled(sources, changes), sources.files("diplomatic/train/*")

    def read(words: Words) -> list[Document]:
        return [
            replace(tei.read(path, tei.ReadingSettings(), words), source=None) for path in sources.files("tei/*.xml")
        ]

    corpora = ((labelled[name], is_old) for name, is_old in _TO_GLUE.items())
    division = gluing.learn(analyser, prints, corpora, read(Words(analyser.plausibility)), seed)
    divider = Divider(known := KnownTypes(analyser), division)
    words = Words(analyser.plausibility, divider)
    texts = [*read(words), plain.from_text(diplomatic.running_text(prints, analyser.plausibility), words)]
    return Material(
        analyser, labelled, unseen, changes, division, [raw.as_read(each, known, divider.cutter) for each in texts]
    )


def _unlabelled(material: Material) -> dict[str, Document]:
    *files, gothic = material.texts
    lessons = raw.lessons(files, material.analyser.plausibility) | {"gothic": raw.blank(gothic)}
    return {name: Document.from_analyses(sentences, "") for name, sentences in lessons.items()}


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


def train(
    material: Material, recipe: distil.Recipe, encode: encoder.Encode, work: Path, run: str, jobs: int
) -> Network:
    types, seed = TrainingTypes(Describer(material.analyser, CURRENT)), recipe.seed
    taught = curriculum.load(material.labelled | _unlabelled(material), types, seed)
    spellings = encoder.modern_spellings(types.known)
    vectors = encoder.vectors([each.types for each in taught.streams], spellings, encode, work, jobs)
    taught.streams = [replace(each, vectors=own) for each, own in zip(taught.streams, vectors, strict=True)]
    stand_ins = variants(types, taught.streams, np.random.default_rng(seed))
    teach = partial(_teach, taught, types, stand_ins, recipe, work / f"teacher-{run}")
    streams = distil.student_streams(all_of(in_parallel(teach, range(recipe.teachers), jobs), "training"), taught)
    checkpoint = work / f"student-{run}.safetensors"
    return distil.train_student(streams, types, stand_ins, recipe.student, seed, checkpoint).export()


def assemble(sources: Sources, material: Material, network: Network, seed: int) -> Model:
    """Adds to the network what is learnt without it, or from its tags: the choice of lemmas, endings, spellings."""
    labels, lexicon, documents = (
        [Label(tag, tag) for tag in tagset.CATTEX],
        material.analyser.lexicon,
        material.labelled,
    )
    evidence = Evidence.untaught(material.division)
    model = Model("cattex", labels, curriculum.UD_LABELS, lexicon, network, learn_endings(lexicon), evidence)
    corpora = [
        choosing.Witness(documents[name], weight, name in _PROOFREAD) for name, weight in _CHOICE_WEIGHTS.items()
    ]
    model.evidence = choosing.learn(model, material.analyser, corpora, material.texts, seed)
    believed = [
        (replace(documents[name], tagset="" if name == "lemmas" else "cattex"), weight)
        for name, weight in _LEMMA_WEIGHTS.items()
    ]
    model.lemmas = memory.for_guesses(model, believed, _ENOUGH)
    model.norms, model.phrases = memory.spellings(model, lines_of(sources.files("normalisation/train/*")))
    model.seen = np.unique(np.concatenate([overlap.fingerprints(document) for document in documents.values()]))
    return model


def about(sources: Sources, material: Material, model: Model, seed: int) -> dict[str, Any]:
    tokens = {name: len(document) for name, document in material.labelled.items()}
    return {
        "presto": __version__,
        "seed": seed,
        "data": _checksums(sources),
        "tokens": tokens | {"raw": sum(map(len, material.texts))},
        "conventions": dict(sorted(material.changes.items())),
        "held_out": held_out.WORKS,
        "scores": held_out.scores(sources, model, material.held_out),
        "licences": LICENCES,
    }


def make_model(
    sources: Sources,
    lexicon_file: Path,
    work: Path,
    recipe: distil.Recipe,
    jobs: int,
    encode: encoder.Encode = encoder.encode,
) -> Model:
    """`work` keeps the language model's vectors and the checkpoints."""
    torch.set_num_threads(1)  # for each network, so that the result does not depend on `jobs`
    own = [lexicon_file, *files_in(SHIPPED_RULES, (".tsv",)), *files_in(LEXICONS, (".tsv",))]
    run = hashlib.sha256(repr((__version__, _checksums(sources), _checksum(own), recipe)).encode()).hexdigest()[:16]

    material = gather(sources, Lexicon.open(lexicon_file), recipe.seed)
    model = assemble(sources, material, train(material, recipe, encode, work, run, jobs), recipe.seed)
    model.about = about(sources, material, model, recipe.seed)
    return model
