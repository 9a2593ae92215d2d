"""Trains large networks on every corpus, then the small one on their reading of much more text."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from presto.columns import Array
from presto.progress import track
from presto.recipe.curriculum import SHARES, Curriculum
from presto.tagging.network import MAIN, UNIVERSAL
from presto.training.networks.examples import MORPH, Stream, TrainingTypes
from presto.training.networks.layers import Student, Teacher, kept_keys
from presto.training.networks.loop import Schedule, predict, train_network


class Recipe(NamedTuple):
    seed: int
    teachers: int = 2
    teacher: Schedule = Schedule(steps=5000, windows=48, length=48, rate=3e-3, embedding_rate=6e-3, decay=0.05)
    student: Schedule = Schedule(steps=16000, windows=32, length=128, rate=4e-3, embedding_rate=6e-3)


# How far the teacher may overrule a corpus: the likelihood of a label that the corpus does not allow.
_DOUBT = {"cornmol": 1e-4, "alts": 1e-4, "foreign": 1e-3, "names": 1e-2}

Predictions = dict[str, dict[str, Array]]  # a teacher's probabilities, by corpus and head


def train_teacher(
    curriculum: Curriculum, vocabulary: TrainingTypes, stand_ins: Array, schedule: Schedule, seed: int, checkpoint: Path
) -> Teacher:
    streams = [replace(each, share=SHARES[each.name][0]) for each in curriculum.streams if SHARES[each.name][0]]
    keys, counts = kept_keys(vocabulary, streams, 4)
    torch.manual_seed(seed)
    teacher = Teacher(keys, vocabulary.describer.inventory, curriculum.heads, streams)
    teacher.vectors.bind(vocabulary, counts, 0.1)
    train_network(teacher, streams, stand_ins, schedule, seed, checkpoint)
    return teacher


def _for_the_student(curriculum: Curriculum) -> list[Stream]:
    return [each for each in curriculum.streams if SHARES[each.name][1]]


def read(teacher: Teacher, curriculum: Curriculum) -> Predictions:
    streams = track(_for_the_student(curriculum), "Reading the corpora")
    return {each.name: predict(teacher, each.types, [MAIN, UNIVERSAL, MORPH], each.vectors) for each in streams}


def student_streams(predictions: Sequence[Predictions], curriculum: Curriculum) -> list[Stream]:
    """Each corpus with the teachers' probabilities, weighed against what the corpus itself says."""
    streams = []
    for each in _for_the_student(curriculum):
        targets = {}
        for head in (MAIN, UNIVERSAL, MORPH):
            odds: Array = np.array(
                np.mean([each_teacher[each.name][head] for each_teacher in predictions], 0, np.float32)
            )
            known = each.targets.get(head)
            if head == MORPH:
                odds = odds if known is None else np.where(known < 0, odds, (odds + known) / 2)
            elif known is not None:
                odds = (odds + 1e-5) * np.maximum(known, np.float32(_DOUBT.get(each.name, 0.05)))
                odds /= odds.sum(1, keepdims=True)
            odds[each.types == 0] = -1 if head == MORPH else 0
            targets[head] = odds.astype(np.float16)
        streams.append(replace(each, share=SHARES[each.name][1], targets=targets, vectors=None))
    return streams


def train_student(
    streams: Sequence[Stream],
    vocabulary: TrainingTypes,
    stand_ins: Array,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
) -> Student:
    keys, counts = kept_keys(vocabulary, streams, 6)
    torch.manual_seed(seed)
    heads = {head: streams[0].targets[head].shape[1] for head in (MAIN, UNIVERSAL)}
    student = Student(keys, vocabulary.describer.inventory, heads)
    student.vectors.bind(vocabulary, counts, 0.03)
    train_network(student, streams, stand_ins, schedule, seed, checkpoint)
    return student
