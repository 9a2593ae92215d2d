"""Chooses the passages to annotate, evenly over periods and genres."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from presto.analyses import Given
from presto.columns import Array
from presto.document import FOREIGN, Document, Metadata
from presto.formats.token_table import ASKED
from presto.gold import ids
from presto.gold.anchors import AnchoredText, spelling
from presto.periods import period_of
from presto.settings import SampleSettings

Stratum = tuple[str, str]  # period, genre

SURE = 0.9  # below this confidence a token is marked as doubtful
LONGEST_SENTENCE = 300  # a list or an unpunctuated text is cut, or it would use up the whole sample
SHINGLE = 8
GIVEN = {name: f"editor_{name}" for name in ASKED}  # columns for what the text itself says, where it says anything


class Excerpt(NamedTuple):
    priority: float
    text: str
    version: str
    start: int
    sentences: list[list[str]]
    year: int | None
    stratum: Stratum
    given: dict[int, Given]  # by token of the text

    @property
    def size(self) -> int:
        return sum(map(len, self.sentences))


def doubtful(doc: Document) -> Array:
    """The tokens that deserve a look first: an unsure tag, or a word that no lexicon has."""
    unknown = doc.column("origin").where("guess".__eq__)
    return unknown if doc.confidence is None else unknown | (doc.confidence < SURE)


def shingles(forms: Iterable[str]) -> set[int]:
    """Runs of words, by which a passage is known again in another text or another version of its own."""
    words = list(map(spelling, forms))
    return {hash(tuple(words[at : at + SHINGLE])) for at in range(max(len(words) - SHINGLE + 1, 1))}


def _cuts(doc: Document, start: int, end: int, size: int) -> list[list[int]]:
    """The sentence bounds of each passage of a text."""
    bounds = [start, *doc.sentences[(doc.sentences > start) & (doc.sentences < end)].tolist(), end]
    passages = [[start]]
    for first, last in pairwise(bounds):
        for bound in [*range(first + LONGEST_SENTENCE, last, LONGEST_SENTENCE), last]:
            if passages[-1][-1] - passages[-1][0] >= size:
                passages.append([passages[-1][-1]])
            passages[-1].append(bound)
    return passages if end > start else []


def _ranked(name: str, doc: Document, settings: SampleSettings) -> Iterator[Iterator[Excerpt]]:
    """For each text of the document, its passages from the most wanted to the least."""
    anchored, strategy, size = AnchoredText.of(doc), settings.strategy, settings.passage
    chance = np.random.default_rng([settings.seed, int(ids.text_key(name), 16)])
    foreign = np.append(0, np.cumsum(doc.flags & FOREIGN > 0))
    if strategy == "uncertain":
        doubt = np.append(0, np.cumsum(doubtful(doc) if doc.confidence is None else 1 - doc.confidence, dtype=float))

    def passages(metadata: Metadata, cuts: list[list[int]]) -> Iterator[Excerpt]:
        starts, ends = (np.array([bounds[side] for bounds in cuts], int) for side in (0, -1))
        priorities = chance.random(len(cuts))
        if strategy == "uncertain":
            # A text's short last passage must not win on one odd word.
            priorities = (doubt[ends] - doubt[starts]) / np.maximum(ends - starts, size) + priorities * 1e-9
        for at in np.argsort(-priorities).tolist():
            if foreign[ends[at]] - foreign[starts[at]] <= (ends[at] - starts[at]) / 2:
                sentences = [[doc.forms[token] for token in range(*pair)] for pair in pairwise(cuts[at])]
                stratum = period_of(metadata.year, settings.periods), metadata.genre
                given = {token: doc.given[token][-1] for token in range(starts[at], ends[at]) if token in doc.given}
                place = name, anchored.version, cuts[at][0]
                yield Excerpt(priorities[at], *place, sentences, metadata.year, stratum, given)

    for text, (start, end) in zip(doc.texts, doc.text_bounds(), strict=True):
        yield passages(text.metadata, _cuts(doc, start, end, size))


def _words(passage: Excerpt) -> set[int]:
    return shingles(form for sentence in passage.sentences for form in sentence)


def _fresh(passages: Iterable[Excerpt], tokens: int, seen: set[int], floor: float = -1) -> list[Excerpt]:
    """The first passages up to `tokens`, without those that repeat what is seen or each other."""
    taken, own, total = [], set[int](), 0
    for passage in passages:
        if total >= tokens or passage.priority < floor:
            break
        words = _words(passage)
        if len(words & seen) + len(words & own) <= len(words) / 4:
            taken.append(passage)
            own |= words
            total += passage.size
    return taken


def sample(
    texts: Iterable[tuple[str, Document]], settings: SampleSettings, done: Iterable[Sequence[str]] = ()
) -> list[Excerpt]:
    """Whole sentences, with about as many tokens as are asked. `done` gives the forms of what is annotated already.

    Texts are taken one at a time, and must be tagged for the `uncertain` strategy.
    """
    seen, tokens = set[int]().union(*map(shingles, done)), settings.tokens
    strata: dict[Stratum, list[Excerpt]] = defaultdict(list)
    for name, doc in texts:
        for text, ranked in zip(doc.texts, _ranked(name, doc, settings), strict=True):
            best = strata[period_of(text.metadata.year, settings.periods), text.metadata.genre]
            floor = best[-1].priority if sum(passage.size for passage in best) >= tokens else -1
            if new := _fresh(ranked, tokens, seen, floor):
                best[:] = _fresh(sorted([*best, *new], key=lambda passage: -passage.priority), tokens, set())
    chosen, by_period, by_stratum = [], defaultdict[str, int](int), defaultdict[Stratum, int](int)
    while sum(by_period.values()) < tokens and (left := [key for key in strata if strata[key]]):
        key = min(left, key=lambda key: (by_period[key[0]], by_stratum[key], -strata[key][0].priority))
        if fresh := _fresh([strata[key].pop(0)], 1, seen):
            chosen += fresh
            seen |= _words(fresh[0])
            by_period[key[0]] += fresh[0].size
            by_stratum[key] += fresh[0].size
    return sorted(chosen, key=lambda passage: (ids.text_key(passage.text), passage.start))


def table(passages: Iterable[Excerpt]) -> dict[str, list[str]]:
    names = ("form", "sentence", "text", "year", "period", "genre", "id", *GIVEN.values())
    rows, number = [], 0
    for passage in passages:
        key, position, year = ids.text_key(passage.text), passage.start, str(passage.year or "")
        for sentence in passage.sentences:
            number += 1
            for form in sentence:
                identifier = ids.token_id(key, passage.version, position)
                said = [
                    passage.given[position].values.get(name, "") if position in passage.given else "" for name in GIVEN
                ]
                rows.append((form, str(number), passage.text, year, *passage.stratum, identifier, *said))
                position += 1
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    return {name: cells for name, cells in columns.items() if name not in GIVEN.values() or any(cells)}
