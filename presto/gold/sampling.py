"""Chooses the passages to annotate, evenly over periods and genres."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from presto.columns import Array
from presto.document import FOREIGN, GLUED, NOTE, Document, Metadata
from presto.formats.token_table import SHOWN
from presto.gold import ids
from presto.gold.anchors import AnchoredText, spelling
from presto.periods import period_of
from presto.settings import SampleSettings
from presto.tagging.reading import touching

Stratum = tuple[str, str]  # period, genre

SURE = 0.9  # below this confidence a token is marked as doubtful
LONGEST_SENTENCE = 300  # a list or an unpunctuated text is cut, or it would use up the whole sample
SHINGLE = 8
GIVEN = {name: f"editor_{name}" for name in SHOWN}  # columns for what the text itself says, where it says anything
READ = "read_as"  # a column for the pieces of glued forms
# Running text has few figures, abbreviations, stray letters and foreign words, and it has verbs.
_NO_RUNNING_WORD = re.compile(r"\d|[^\W\d]\.$|^[b-np-xzB-NP-XZ]$")
_TITLE = re.compile(r"[MS][^\W\d]*\.")  # before a word: M. de Guise, S. Paul
_WORDS_FOR_EACH_OTHER, _TOKENS_FOR_EACH_VERB, _SHORT = 6, 30, 4


class Excerpt(NamedTuple):
    priority: float
    text: str
    version: str
    starts: list[int]  # of each sentence, in the text: the notes between them are left out
    sentences: list[list[str]]
    year: int | None
    stratum: Stratum
    cells: dict[int, dict[str, str]]  # by token of the text: what it has under GIVEN and READ

    @property
    def size(self) -> int:
        return sum(map(len, self.sentences))

    @property
    def start(self) -> int:
        return self.starts[0]


def doubtful(doc: Document) -> Array:
    """The tokens that deserve a look first: an unsure tag, or a word that no lexicon has."""
    unknown = doc.column("origin").where("guess".__eq__)
    return unknown if doc.confidence is None else unknown | (doc.confidence < SURE)


def shingles(forms: Iterable[str]) -> set[int]:
    """Runs of words, by which a passage is known again in another text or another version of its own."""
    words = list(map(spelling, forms))
    return {hash(tuple(words[at : at + SHINGLE])) for at in range(max(len(words) - SHINGLE + 1, 1))}


def running_sentences(doc: Document) -> Array:
    """For each sentence, whether it is French running text: no note, reference, index, title page or foreign quotation.

    Words with a capital count neither for nor against, so that a speaker's name stays.
    """
    starts, sizes = doc.sentences[:-1], np.diff(doc.sentences)
    is_word = doc.forms.where(lambda form: form[0].islower())
    is_other = doc.forms.where(_NO_RUNNING_WORD.search) & (doc.flags & GLUED == 0) | doc.forms.where(str.isdigit)
    is_other[:-1] &= ~(doc.forms.where(_TITLE.fullmatch)[:-1] & doc.forms.where(str.isalpha)[1:])
    is_other |= (doc.flags & FOREIGN > 0) & is_word
    has_verb = np.ones(len(starts), bool)
    if doc.analysis is not None:
        is_other |= doc.column("origin").where("foreign".__eq__)
        if (verbs := doc.column("morph").where(lambda morph: "MODE=" in morph or "Mood=" in morph)).any():
            has_verb = (
                np.add.reduceat(verbs, starts, dtype=int) * _TOKENS_FOR_EACH_VERB >= sizes - _TOKENS_FOR_EACH_VERB
            )
    balance = np.add.reduceat(np.where(is_other, -_WORDS_FOR_EACH_OTHER, is_word), starts)
    return (balance > (sizes - _SHORT).clip(-1) / 4) & has_verb & (doc.flags[starts] & NOTE == 0)


def _cuts(sentences: Iterable[tuple[int, int]], size: int) -> list[list[tuple[int, int]]]:
    """Passages of these sentences, each with its bounds."""
    passages, filled = list[list[tuple[int, int]]](), size
    for first, last in sentences:
        for start, end in pairwise([*range(first, last, LONGEST_SENTENCE), last]):
            if filled >= size:
                passages.append([])
                filled = 0
            passages[-1].append((start, end))
            filled += end - start
    return passages


def _ranked(name: str, doc: Document, settings: SampleSettings) -> Iterator[Iterator[Excerpt]]:
    """For each text of the document, its passages from the most wanted to the least."""
    version, size, read = AnchoredText.of(doc).version, settings.passage, touching(doc)
    chance = np.random.default_rng([settings.seed, int(ids.text_key(name), 16)])
    running = np.column_stack([doc.sentences[:-1], doc.sentences[1:]])[running_sentences(doc) if len(doc) else []]
    if settings.strategy == "uncertain":
        doubts = doubtful(doc) if doc.confidence is None else 1 - doc.confidence
        doubt = np.append(0, np.cumsum(doubts, dtype=float)).tolist()

    def uncertainty(bounds: list[tuple[int, int]]) -> float:
        """A text's short last passage must not win on one odd word."""
        return sum(doubt[end] - doubt[start] for start, end in bounds) / max(sum(b - a for a, b in bounds), size)

    def cells(token: int) -> dict[str, str]:
        said = doc.given[token][-1].values if token in doc.given else {}
        return {heading: said.get(field, "") for field, heading in GIVEN.items()} | {READ: read.get(token, "")}

    def passages(metadata: Metadata, cuts: list[list[tuple[int, int]]]) -> Iterator[Excerpt]:
        priorities, stratum = chance.random(len(cuts)), (period_of(metadata.year, settings.periods), metadata.genre)
        if settings.strategy == "uncertain":
            priorities = np.array(list(map(uncertainty, cuts))) + priorities * 1e-9
        for at in np.argsort(-priorities).tolist():
            sentences = [doc.forms.take(slice(*bounds)).tolist() for bounds in cuts[at]]
            own = {token: cells(token) for bounds in cuts[at] for token in range(*bounds)}
            starts = [start for start, _ in cuts[at]]
            yield Excerpt(priorities[at], name, version, starts, sentences, metadata.year, stratum, own)

    for text, bounds in zip(doc.texts, doc.text_bounds(), strict=True):
        yield passages(text.metadata, _cuts(running[slice(*running[:, 0].searchsorted(bounds))].tolist(), size))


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
    optional = (*GIVEN.values(), READ)
    names, rows, numbers = ("form", "sentence", "text", "year", "period", "genre", "id", *optional), [], count(1)
    for passage in passages:
        key, about = ids.text_key(passage.text), (passage.text, str(passage.year or ""), *passage.stratum)
        for start, sentence, number in zip(passage.starts, passage.sentences, numbers, strict=False):
            for token, form in enumerate(sentence, start):
                identifier = ids.token_id(key, passage.version, token)
                rows.append((form, str(number), *about, identifier, *map(passage.cells[token].__getitem__, optional)))
    columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    return {name: cells for name, cells in columns.items() if name not in optional or any(cells)}
