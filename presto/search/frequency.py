"""How often queries match in each part of a corpus, and what they match."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from presto.columns import Array, Column
from presto.errors import PrestoError
from presto.search import intervals
from presto.search.advice import advice
from presto.search.concordance import running_text
from presto.search.counting import Unit
from presto.search.index import enclosing
from presto.search.matching import Matches, find
from presto.search.results import Result, constant
from presto.search.subcorpus import Partition, Subcorpus
from presto.translation import gettext

Queries = str | Iterable[str] | Mapping[str, str]  # by their names, if they have any

MAX_QUERIES = 50
_MILLION = 1e6
# One text makes a figure if it would be a third lower without it, and the text has this many matches.
_KEPT_WITHOUT, _FEWEST = 2 / 3, 5
_MOST_REMARKS = 5
_COLUMNS = ("texts", "low", "high", "one_text", "without_it")


def _by_text(part: Subcorpus, matches: Matches) -> Array:
    return np.diff(matches.starts.compress(part.holds(matches.starts, matches.ends)).searchsorted(part.index.texts))


def _spread(part: Subcorpus, hits: Array, trials: Array, scale: float) -> tuple[int, float, float, str, float]:
    """The values of _COLUMNS."""
    texts = np.flatnonzero(trials)
    hits, trials, name, without = hits[texts], trials[texts], "", math.nan
    if len(texts) > 1:
        top = (others := intervals.without_each(hits, trials)).argmin()
        if others[top] < _KEPT_WITHOUT * hits.sum() / trials.sum() and hits[top] >= _FEWEST:
            name, without = part.index.metadata["text"][texts[top]], others[top]
    elif len(texts):
        name = part.index.metadata["text"][texts[0]]
    low, high = intervals.interval(hits, trials)
    return len(texts), scale * low, scale * high, name, scale * without


def _peaks(table: Result, figure: str) -> list[str]:
    rows = [row for row in table.rows() if not math.isnan(row["without_it"])]
    rows.sort(key=lambda row: row["without_it"] - row[figure])
    shown = "{:.1%}" if figure == "share" else "{:,.0f}"
    return [
        gettext(
            "%(part)s, %(query)s: %(figure)s, but %(without)s without the one text %(text)s.",
            part=row["part"],
            query=row["query"],
            figure=shown.format(row[figure]),
            without=shown.format(row["without_it"]),
            text=row["one_text"],
        )
        for row in rows[:_MOST_REMARKS]
    ]


def rates(divided: Partition, queries: Queries, against: str | None, timeout: float) -> Result:
    """Of each query in each part. With `against`, the interval and `without_it` are the share's."""
    if not isinstance(queries, Mapping):
        queries = {query: query for query in ([queries] if isinstance(queries, str) else queries)}
    if not 0 < len(queries) <= MAX_QUERIES:
        raise PrestoError(gettext("give from 1 to %(most)s queries", most=MAX_QUERIES))
    scope, remarks, counts = divided.whole, list(divided.remarks), {}
    for query in dict.fromkeys([*queries.values(), *filter(None, [against])]):
        matches = find(scope, query, timeout)
        counts[query] = [_by_text(part, matches) for part in divided.parts.values()]
        remarks += advice(scope.index, query, len(matches.starts) > 0)
    sizes, rows = [part.sizes() for part in divided.parts.values()], []
    for name, query in queries.items():
        for number, (label, part) in enumerate(divided.parts.items()):
            hits, tokens = counts[query][number], int(sizes[number].sum())
            row = [name, label, total := int(hits.sum()), tokens, _MILLION * total / tokens if tokens else math.nan]
            trials = hits + counts[against][number] if against else sizes[number]
            if against:
                row += [int(trials.sum()) - total, total / trials.sum() if trials.any() else math.nan]
            rows.append([*row, *_spread(part, hits, trials, 1 if against else _MILLION)])
    names = ["query", "part", "frequency", "tokens", "per_million", *["against", "share"] * bool(against), *_COLUMNS]
    table = Result.of_rows(names, rows)
    return Result(table.columns, remarks + _peaks(table, "share" if against else "per_million"))


def _matched(matches: Matches, unit: Unit) -> Column:
    index = unit.index
    if (matches.ends - matches.starts > 1).any():
        return Column.of(running_text(index, matches.starts, matches.ends, unit.attribute).tolist())
    used, codes = np.unique(unit.codes.take(index.types.take(matches.starts)), return_inverse=True)
    return Column(unit.vocabulary.take(used).tolist(), codes)


def listed(divided: Partition, query: str, attribute: str, top: int | None, timeout: float) -> Result:
    """What the query matched, or its target, in each part. The commonest come first."""
    index, blocks = divided.whole.index, []
    unit, matches = Unit(index, attribute), find(divided.whole, query, timeout)
    remarks = divided.remarks + advice(index, query, len(matches.starts) > 0)
    shown = matches
    if (targets := matches.targets) is not None:
        matches, shown = matches.take(targets >= 0), Matches(targets, targets + 1).take(targets >= 0)
    values, texts, size = _matched(shown, unit), enclosing(index.texts, matches.starts), len(index.texts)
    words = np.array(values.values, object)
    for name, part in divided.parts.items():
        own = part.holds(matches.starts, matches.ends)
        codes, frequencies = np.unique(values.codes[own], return_counts=True)
        _, spread = np.unique(
            np.unique(values.codes[own].astype(np.int64) * size + texts[own]) // size, return_counts=True
        )
        best, tokens = np.argsort(-frequencies, stable=True)[:top], part.sizes().sum()
        blocks.append(
            {
                attribute: words[codes[best]],
                "part": constant(name, len(best)),
                "frequency": frequencies[best],
                "tokens": np.full(len(best), tokens),
                "per_million": _MILLION * frequencies[best] / tokens,
                "share": frequencies[best] / own.sum(),
                "texts": spread[best],
            }
        )
    return Result.stacked(blocks, [attribute, "part", "frequency", "tokens", "per_million", "share", "texts"], remarks)
