"""The Python API. Each table is a DataFrame whose `attrs["remarks"]` says what was left out."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from presto.search import change, collocations, concordance, frequency, passages, spellings, subcorpus
from presto.search.counting import Unit
from presto.search.frequency import Queries
from presto.search.index import Index
from presto.search.matching import find
from presto.search.neighbours import Window
from presto.search.results import Result
from presto.search.subcorpus import partition, select

if TYPE_CHECKING:
    import pandas as pd

Where = str | Iterable[str]


class Corpus:
    """An open index.

    `where` takes filters on texts, such as `"century=17"` or `["year<1650", "author~marot"]`.
    `by` divides the texts: `"century"`, another metadata column, or a number of years.
    `notes` and `foreign` say whether those tokens count.
    `pos` is a regular expression on tags, or noun, verb, adjective, adverb or preposition.
    """

    def __init__(self, path: str | Path, timeout: float) -> None:
        self.index = Index(Path(path))
        self.timeout = timeout

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        return f"<Corpus {self.index.path}: {len(self.index.texts) - 1:,} texts, {len(self):,} tokens>"

    def texts(self) -> pd.DataFrame:
        """A row for each text: its metadata and its number of tokens."""
        columns = {name: np.array(cells, object) for name, cells in self.index.metadata.items()}
        columns["year"] = concordance.years(self.index)
        return Result(columns | {"tokens": np.diff(self.index.texts)}).to_frame()

    def count(self, query: str, *, where: Where = (), notes: bool = True, foreign: bool = True) -> int:
        return len(find(select(self.index, where, notes=notes, foreign=foreign), query, self.timeout).starts)

    def concordance(
        self,
        query: str,
        *,
        where: Where = (),
        sort: str = "year",
        context: int = concordance.CONTEXT,
        limit: int | None = None,
        near: str | None = None,
        unit: str = "lemma",
        pos: str | None = None,
        window: tuple[int, int] = (5, 5),
        relation: str | None = None,
        sample: int | None = None,
        seed: int = 1,
        notes: bool | None = None,
        foreign: bool | None = None,
    ) -> pd.DataFrame:
        """A line for each match, sorted by year, left, right or match.

        `near` keeps the lines behind a row of `collocates`, given the same `unit`, `pos` and `window` or `relation`.
        Notes and foreign passages are searched by default, except with `near`.
        """
        collocate = collocations.Near(near, unit, pos, Window(*window), relation) if near else None
        found = concordance.search(self.index, query, where, collocate, notes, foreign, self.timeout)
        matches = concordance.sampled(self.index, found.matches, sample, seed)
        matches = concordance.ordered(self.index, matches, sort).take(slice(limit))
        return Result(concordance.lines(self.index, matches, context).columns, found.remarks).to_frame()

    def passage(self, position: int, sentences: int = 3, *, text: str | None = None) -> str:
        """The text around a line's `position`, or its `token` in a `text`, with as many `sentences` on each side."""
        position = position if text is None else passages.position_of(self.index, text, position)
        return passages.passage(self.index, position, sentences).text

    def frequency(
        self,
        queries: Queries,
        by: str | int | None = None,
        *,
        against: str | None = None,
        where: Where = (),
        notes: bool = False,
        foreign: bool = False,
    ) -> pd.DataFrame:
        """Each query's rate in each part, with its interval; or its share, `against` another. A dict names them."""
        divided = partition(select(self.index, where, notes=notes, foreign=foreign), by)
        return frequency.rates(divided, queries, against, self.timeout).to_frame()

    def frequency_list(
        self,
        query: str,
        unit: str = "lemma",
        *,
        by: str | int | None = None,
        top: int | None = None,
        where: Where = (),
        notes: bool = False,
        foreign: bool = False,
    ) -> pd.DataFrame:
        """What the query matched, or its target, the commonest first."""
        divided = partition(select(self.index, where, notes=notes, foreign=foreign), by)
        return frequency.listed(divided, query, unit, top, self.timeout).to_frame()

    def define(self, name: str, where: Where) -> None:
        """Names a subcorpus, for `where="subcorpus=NAME"` and `by="subcorpus"`. With no filter, removes it."""
        subcorpus.define(self.index, name, [where] if isinstance(where, str) else list(where))

    def collocates(
        self,
        query: str,
        *,
        where: Where = (),
        unit: str = "lemma",
        pos: str | None = None,
        window: tuple[int, int] = (5, 5),
        relations: str | Iterable[str] = (),
        by: str | int | None = None,
        sort: str = "log_likelihood",
        min_frequency: int | None = None,
        top: int | None = None,
        notes: bool = False,
        foreign: bool = False,
    ) -> pd.DataFrame:
        """The words within `window` (left, right) tokens of the matches, or in `relations` to them."""
        scope = select(self.index, where, notes=notes, foreign=foreign)
        matches, counted = find(scope, query, self.timeout), Unit(self.index, unit, pos)
        return collocations.collocates(
            partition(scope, by),
            matches,
            counted,
            Window(*window),
            relations=relations,
            order=sort,
            min_frequency=min_frequency,
            top=top,
        ).to_frame()

    def specificity(
        self,
        by: str | int = "century",
        *,
        lemmas: str | Iterable[str] = (),
        where: Where = (),
        unit: str = "lemma",
        pos: str | None = None,
        min_frequency: int = 1,
        top: int | None = None,
        notes: bool = False,
        foreign: bool = False,
    ) -> pd.DataFrame:
        """`lemma part frequency score`: for every lemma, for `lemmas`, or for the `top` of each part."""
        divided = partition(select(self.index, where, notes=notes, foreign=foreign), by)
        counted = Unit(self.index, unit, pos)
        return change.specificity(divided, counted, words=lemmas, min_frequency=min_frequency, top=top).to_frame()

    def spellings(
        self,
        lemma: str,
        by: str | int = 50,
        *,
        pos: str | None = None,
        where: Where = (),
        notes: bool = False,
        foreign: bool = False,
    ) -> pd.DataFrame:
        """`form norm part frequency share norm_share`: how the lemma is written in each part."""
        divided = partition(select(self.index, where, notes=notes, foreign=foreign), by)
        return spellings.spellings(divided, Unit(self.index, pos=pos), lemma).table.to_frame()

    def parts(
        self, by: str | int = "century", *, where: Where = (), notes: bool = False, foreign: bool = False
    ) -> pd.DataFrame:
        """`part texts tokens`: the sizes that turn frequencies into rates."""
        return change.sizes(partition(select(self.index, where, notes=notes, foreign=foreign), by)).to_frame()
