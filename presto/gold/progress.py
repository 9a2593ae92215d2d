"""Scores each round's gold against the models that had not yet seen it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto.formats.tables import read_table
from presto.gold.projection import Columns
from presto.tagging.model import MANIFEST

MODEL = "model"  # in a round's folder: the model trained on this round and those before it

Annotate = Callable[[Columns], Columns]


class Score(NamedTuple):
    round: str
    model: str
    tokens: int
    lemma: float
    pos: float


def accuracy(gold: Columns, proposed: Columns) -> tuple[int, float, float]:
    """Over the tokens whose lemma and tag are both settled: their number, then the two accuracies."""
    settled = np.array(list(map(all, zip(gold["lemma"], gold["pos"], strict=True))), bool)
    right = (np.array(list(map(str.__eq__, gold[name], proposed[name])), bool)[settled] for name in ("lemma", "pos"))
    lemma, pos = (float(each.mean()) if len(each) else np.nan for each in right)
    return int(settled.sum()), lemma, pos


def has_model(folder: Path) -> bool:
    """A round without a whole sentence of gold trains none."""
    return (folder / MODEL / MANIFEST).exists()


def score_rounds(folders: Sequence[Path], start: Annotate, load: Callable[[Path], Annotate]) -> Iterator[Score]:
    latest = start
    for folder in folders:
        gold = read_table(folder / "merged.tsv", ["form", "lemma", "pos", "sentence"]).columns
        first = accuracy(gold, start(gold))
        yield Score(folder.name, "starting model", *first)
        yield Score(folder.name, "retrained", *(first if latest is start else accuracy(gold, latest(gold))))
        if folder != folders[-1] and has_model(folder):  # the last one's may still be in the making
            latest = load(folder / MODEL)
