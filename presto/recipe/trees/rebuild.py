"""Makes the shipped parser from the published sources: treebanks, then teachers, then the student that ships."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from presto import __version__
from presto.columns import Array
from presto.document import Document
from presto.files import write_text
from presto.formats import conllu_reader
from presto.formats.gold import read_gold
from presto.outputs import checksum, whole_folder
from presto.pipeline import Pipeline
from presto.progress import track
from presto.recipe import encoder
from presto.recipe.rebuild import LICENCES
from presto.recipe.sources import Sources
from presto.recipe.trees import reading, teaching, treebanks, variants
from presto.syntax.network import ParserNetwork
from presto.syntax.parser import Parser
from presto.syntax.words import KnownWords
from presto.tagging.manifest import MANIFEST
from presto.tagging.model import PARSER, own_files
from presto.training.evaluate import overlap, trees
from presto.training.parsing.examples import Trees, common_keys
from presto.training.parsing.layers import Biaffine, Shape
from presto.training.parsing.loop import TreeSchedule, train
from presto.workers import all_of, in_parallel


class ParserRecipe(NamedTuple):
    seed: int
    teachers: int = 3
    teacher: Shape = Shape(width=160, arc=160, label=128, dropout=0.25, conventions=5)
    teaching: TreeSchedule = TreeSchedule(steps=2000, words=1800, rate=7e-3, decay=0.1)
    helpings: int = 4  # of raw text
    student: Shape = Shape()
    studying: TreeSchedule = TreeSchedule(steps=12000, words=2200, rate=6e-3)


# The teachers are told which corpora keep conventions of their own, and read for the student in those of the others.
_CONVENTIONS = {"profiterole": 1, "partut": 2, "speech": 3, "penn": 4}
# Each corpus's share of the teachers' batches, then of the student's.
SHARES = {
    "alts": (14, 7),
    "alts-exchanged": (11, 12),
    "sequoia": (15, 7),
    "sequoia-dev": (3, 1.5),
    "sequoia-exchanged": (4, 7),
    "gsd": (8, 4),
    "gsd-archaised": (4, 1),
    "gsd-exchanged": (0, 4),
    "fqb": (2, 1),
    "profiterole": (14, 5),
    "partut": (5, 3),
    "speech": (5, 2),
    "penn": (15, 11),
    "tei": (0, 23),
    "frantext": (0, 12),
}
_COPIES = {"alts": 12, "sequoia": 8, "gsd": 5}  # with phrases exchanged


class TreeMaterial(NamedTuple):
    corpora: dict[str, Trees]  # the treebanks
    known: KnownWords
    relations: list[str]
    seen: Array
    changes: Counter[str]  # words changed by each convention
    digest: str  # of all that teachers learn from


def _as_trees(
    documents: Mapping[str, Document],
    known: KnownWords,
    relations: Sequence[str],
    encode: encoder.Encode,
    work: Path,
    jobs: int,
) -> dict[str, Trees]:
    vectors = reading.vectors(list(documents.values()), encode, work, jobs)
    return {
        name: replace(Trees.of(document, known, relations), vectors=own.repeat(np.diff(known.of(document)[1]), 0))
        for (name, document), own in zip(documents.items(), vectors, strict=True)
    }


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def gather(sources: Sources, tagger: Pipeline, encode: encoder.Encode, work: Path, jobs: int) -> TreeMaterial:
    paths, known = treebanks.write(sources, work, changes := Counter[str]()), KnownWords()
    documents = {name: tagger.tag(conllu_reader.read(path), universal=True) for name, path in paths.items()}
    relations = sorted({name for each in documents.values() for name in each.labels("relation").values} - {"_"})
    corpora = _as_trees(documents, known, relations, encode, work, jobs)
    seen = np.unique(np.concatenate(list(map(overlap.fingerprints, documents.values()))))
    return TreeMaterial(
        corpora, known, relations, seen, changes, _digest(list(map(checksum, paths.values())), known.words)
    )


def _with_variants(
    material: TreeMaterial, corpora: Mapping[str, Trees], copies: Mapping[str, int], seed: int
) -> dict[str, Trees]:
    words, relations = material.known.words, material.relations
    made = {
        f"{name}-exchanged": variants.exchanged(corpora[name], words, relations, count, seed)
        for name, count in copies.items()
    }
    return {**corpora, **made, "gsd-archaised": variants.archaised(corpora["gsd"], words, relations, seed)}


def _teacher(material: TreeMaterial, recipe: ParserRecipe, work: Path, number: int) -> Biaffine:
    torch.set_num_threads(1)
    seed, words = recipe.seed * 100 + number, material.known.words
    corpora = _with_variants(material, material.corpora, {"alts": 8, "sequoia": 3}, seed)
    taught = [
        replace(each, share=SHARES[name][0], conventions=_CONVENTIONS.get(name, 0)) for name, each in corpora.items()
    ]
    assert taught[0].vectors is not None
    torch.manual_seed(seed)
    keys = common_keys(words, list(material.corpora.values()), 3)
    teacher = Biaffine(keys, material.relations, recipe.teacher._replace(vectors=taught[0].vectors.shape[1]))
    run = _digest(material.digest, recipe.teacher, recipe.teaching, [share for share, _ in SHARES.values()], seed)
    # The teachers work side by side, and one progress bar stands for all.
    with redirect_stderr(StringIO() if number else sys.stderr):
        train(teacher, taught, words, recipe.teaching, seed, work / f"teacher-{run}.safetensors")
    return teacher


def lessons(material: TreeMaterial, teachers: Sequence[Biaffine], raw: Mapping[str, Trees], seed: int) -> list[Trees]:
    """What the student learns from. Treebanks with conventions of their own come to it through the teachers."""
    for teacher in teachers:
        teacher.bind(material.known.words)
    plain = {name: replace(each, vectors=None) for name, each in material.corpora.items()}
    corpora = _with_variants(material, plain, _COPIES, seed)
    to_read = {name: material.corpora[name] for name in _CONVENTIONS} | dict(raw)
    corpora |= {name: teaching.read(teachers, each) for name, each in track(to_read.items(), "Reading the texts")}
    kinds = {name: name.rstrip("0123456789").rstrip("-") for name in corpora}
    helpings = Counter(kinds.values())
    return [replace(each, share=SHARES[kinds[name]][1] / helpings[kinds[name]]) for name, each in corpora.items()]


def _student(material: TreeMaterial, taught: Sequence[Trees], recipe: ParserRecipe, work: Path) -> ParserNetwork:
    words = material.known.words
    torch.manual_seed(recipe.seed)
    student = Biaffine(common_keys(words, taught, 5), material.relations, recipe.student)
    checkpoint = work / f"student-{_digest(material.digest, words, recipe, SHARES)}.safetensors"
    train(student, taught, words, recipe.studying, recipe.seed, checkpoint)
    return replace(student.export(), seen=material.seen)


def _scores(sources: Sources, tagger: Pipeline, network: ParserNetwork) -> dict[str, Any]:
    (pipeline := Pipeline(tagger.model)).parser = Parser(network)
    golds = {name: read_gold(sources.file(path)) for name, path in treebanks.SCORED.items()}
    return {name: trees.summary(trees.run([pipeline], [gold], raw=False)) for name, gold in golds.items()}


def make_parser(
    sources: Sources,
    tagger: Pipeline,
    output: Path,
    work: Path,
    recipe: ParserRecipe,
    jobs: int,
    encode: encoder.Encode = encoder.encode,
) -> None:
    """`work` keeps the treebanks as they are learnt, the language model's vectors and the checkpoints."""
    torch.set_num_threads(1)
    material = gather(sources, tagger, encode, work, jobs)
    teachers = all_of(in_parallel(partial(_teacher, material, recipe, work), range(recipe.teachers), jobs), "training")
    texts = {
        name: tagger.tag(each, True) for name, each in reading.unlabelled(sources, tagger, recipe.helpings).items()
    }
    raw = _as_trees(texts, material.known, material.relations, encode, work, jobs)
    network = _student(material, lessons(material, teachers, raw, recipe.seed), recipe, work)
    about = {
        "presto": __version__,
        "seed": recipe.seed,
        "words": {name: len(each.words) for name, each in (material.corpora | raw).items()},
        "conventions": dict(sorted(material.changes.items())),
        "scores": _scores(sources, tagger, network),
        "licences": LICENCES,
    }
    with whole_folder(output, own_files, False) as folder:
        network.save(folder / PARSER)
        about["files"] = {PARSER: checksum(folder / PARSER)}
        write_text(folder / MANIFEST, json.dumps(about, ensure_ascii=False, indent=1) + "\n")
