"""Learns where glued words are cut: from prints that editors have cut, and from texts glued for the purpose."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presto.columns import Array, Column
from presto.document import FOREIGN, Document
from presto.lexicon.lookup import Analyser
from presto.recipe import diplomatic, fitting
from presto.tagging.division.cuts import Cutter
from presto.tagging.division.parts import adverb, cuts_of
from presto.tagging.evidence import DIVISION_BITS
from presto.tagging.types import KnownTypes
from presto.training.networks.examples import bared

Sentence = list[tuple[str, bool | None]]  # each form, and whether it is two words
_PASSAGES = 3000  # of each corpus
_SENTENCES = (1, 1, 2, 12)  # in a passage: users bring single sentences too
_LEFT_ALONE = 0.5  # the share of passages that are not glued
_MODERN_WEIGHT = 4.0  # of a word in such a passage of modern text: to cut it is the worse mistake
_PLUS = 0.05  # how often plus is glued to its adjective, where all else is
_APOSTROPHES, _LAST_GLUING = 0.035, 1650  # a text with so many, printed since, glues next to nothing
_PENALTY = 1.0


class Sample(NamedTuple):
    sentences: list[Sentence]
    weight: float = 1.0
    is_old: bool = False  # an old text has glued words of its own, which nobody has marked


def _glued(forms: Sequence[str], rate: float, random: np.random.Generator) -> Sentence:
    found: Sentence = []
    for form, chance in zip(forms, random.random(len(forms)).tolist(), strict=True):
        last, is_cut = found[-1] if found else (".", False)
        first = last[:-1] if last[-1] in "'’" else last if adverb().fullmatch(last) else ""
        first = "" if last.lower() == "plus" and chance >= _PLUS * rate else first
        if first and not is_cut and chance < rate and cuts_of(first + form)[:1] == (len(first),):
            found[-1] = first + form, True
        else:
            found.append((form, False))
    return found


def _passages(document: Document, is_old: bool, count: int, random: np.random.Generator) -> Iterator[Sample]:
    forms, bounds = document.forms.tolist(), document.sentences.tolist()
    for first in random.integers(len(bounds) - 1, size=min(count, len(bounds) - 1)).tolist():
        edges = bounds[first : first + random.choice(_SENTENCES) + 1]
        sentences = [forms[start : min(end, start + 80)] for start, end in pairwise(edges)]
        rate = 0 if random.random() < _LEFT_ALONE else random.choice([1, 1, 1, 0.5, 0.1])
        if rate and random.random() < 0.7:
            small = random.random() < 0.3
            sentences = [[bared(form.lower() if small else form) for form in each] for each in sentences]
        weight = 1.0 if rate or is_old else _MODERN_WEIGHT
        yield Sample([_glued(each, rate, random) for each in sentences], weight, is_old)


def _printed(path: Path) -> Sample:
    sentences: list[Sentence] = [[]]
    for form, is_cut in chain.from_iterable(diplomatic.cut_lines(path)):
        if form[0].isupper() and sentences[-1] and sentences[-1][-1][0] in ".?":
            sentences.append([])
        sentences[-1].append((form, is_cut))
    return Sample(sentences)


def _examples(passage: Sample, cutter: Cutter, known: KnownTypes) -> tuple[Array, Array, Array]:
    words = list(chain.from_iterable(passage.sentences))
    types = known.of(Column.of(form for form, _ in words))
    tokens, slots = cutter.questions(types, np.array(list(accumulate(map(len, passage.sentences), initial=0))))
    answers = np.array([-1 if words[token][1] is None else words[token][1] for token in tokens.tolist()], int)
    is_adverb = [adverb().match(words[token][0]) is not None for token in tokens.tolist()]
    answers[(answers == 0) & np.array(is_adverb, bool) & (known.best_score.take(types.take(tokens)) < -8)] = -1
    if passage.is_old:
        is_small = np.array([words[token][0].islower() for token in tokens.tolist()], bool)
        answers[(answers == 0) & is_small & (known.best_score.take(types.take(tokens)) < -2)] = -1
    return slots[:, answers >= 0], answers[answers >= 0], np.full((answers >= 0).sum(), passage.weight)


def _own_passages(text: Document, random: np.random.Generator) -> Iterator[Sample]:
    """A text that has its apostrophes, whole: it has speakers' names, Latin and slips that no corpus has."""
    if len(text) and text.forms.where(lambda form: form[-1] in "'’").mean() > _APOSTROPHES:
        is_old, forms = (text.texts[0].metadata.year or 0) < _LAST_GLUING, text.forms.tolist()
        sentences: list[Sentence] = [
            [(form, False) for form in forms[a:b]] for a, b in pairwise(text.sentences.tolist())
        ]
        yield Sample(sentences, is_old=is_old)
        yield from _passages(text, is_old, _PASSAGES // 100, random)


def _foreign(text: Document) -> Sample:
    """Marked Latin, which has no apostrophes and many words that could be cut."""
    is_foreign, forms, bounds = text.flags & FOREIGN > 0, text.forms.tolist(), text.sentences.tolist()
    spans = [(start, end) for start, end in pairwise(bounds) if is_foreign[start:end].any()]
    return Sample([[(forms[at], False if is_foreign[at] else None) for at in range(*span)] for span in spans])


def learn(
    analyser: Analyser,
    prints: Sequence[Path],
    corpora: Iterable[tuple[Document, bool]],
    texts: Iterable[Document],
    seed: int,
) -> Array:
    """Each of the `corpora` comes with whether its spelling is old. Gives `Evidence.division`."""
    known, random = KnownTypes(analyser), np.random.default_rng(seed)
    cutter = Cutter(known, np.zeros(1 << DIVISION_BITS, np.int8))
    passages = [*map(_printed, prints), *(each for corpus in corpora for each in _passages(*corpus, _PASSAGES, random))]
    passages += (each for text in texts for each in (*_own_passages(text, random), _foreign(text)) if each.sentences)
    known.prepare([Column.of(form for each in passage.sentences for form, _ in each) for passage in passages])
    examples = (_examples(passage, cutter, known) for passage in passages)
    found = zip(*(each for each in examples if len(each[1])), strict=True)
    slots, answers, weights = (np.concatenate(parts, -1) for parts in found)
    return fitting.stored(fitting.fit(slots, DIVISION_BITS, fitting.yes_or_no(answers, weights), _PENALTY).table)
