"""Figures by period, for the report, the commands and the search page."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import regex

from presto.columns import Array
from presto.report.page import COLOURS, STYLE
from presto.search.results import Result
from presto.translation import gettext

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DRAWING = threading.Lock()  # matplotlib's settings are global, and the server has several threads
FEWEST = 10  # matches, below which a share is not drawn
_LONGEST_NAME = 60


def _series(table: Result, column: str) -> dict[str, Array]:
    words = next(iter(table.columns.values()))
    return {word: table.columns[column][words == word] for word in dict.fromkeys(words)}


def draw(axes: Axes, parts: list[str], series: dict[str, Array], name: str, apart: float = 0) -> list[Array]:
    """Gives where each series stands. They are set `apart` by this share of a step."""
    # Periods stand at their dates, so that one without texts leaves a gap. No line joins authors.
    dated = all(regex.fullmatch(r"[0-9]{1,4}(-[0-9]{1,4})?", part) for part in parts)
    places = np.array([np.mean(list(map(int, part.split("-")))) if dated else n for n, part in enumerate(parts)])
    shift = apart * (np.diff(places).min() if len(parts) > 1 else 1)
    own = [places + shift * (n - (len(series) - 1) / 2) for n in range(len(series))]
    lines = [
        axes.plot(own[n], values, "o-" if dated else "o", markersize=4, color=COLOURS[n % len(COLOURS)])[0]
        for n, values in enumerate(series.values())
    ]
    step = len(parts) // 20 + 1
    axes.set_xticks(places[::step], [part[:24] for part in parts[::step]])
    if len("".join(parts)) > 50:
        for tick in axes.get_xticklabels():
            tick.set(rotation=35, ha="right", rotation_mode="anchor")
    axes.set_ylabel(name)
    names = [each[:_LONGEST_NAME] + "…" * (len(each) > _LONGEST_NAME) for each in series]
    if any(len(each) > 20 for each in names):
        axes.legend(lines, names, loc="lower left", bbox_to_anchor=(0, 1))
    elif lines:
        axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1))
    return own


def draw_scores(axes: Axes, table: Result, sizes: Result, name: str) -> None:
    axes.axhline(0, color="#b5afa2", linewidth=1)
    draw(axes, list(sizes.columns["part"]), _series(table, "score"), name)


def draw_rates(axes: Axes, table: Result, sizes: Result, name: str) -> None:
    millions = np.maximum(sizes.columns["tokens"], 1) / 1e6
    rates = {word: counts / millions for word, counts in _series(table, "frequency").items()}
    draw(axes, list(sizes.columns["part"]), rates, name)
    axes.set_ylim(bottom=0)


@contextmanager
def _saved(stream: BinaryIO, format: str, height: float) -> Iterator[Figure]:
    import matplotlib
    from matplotlib.figure import Figure

    with _DRAWING, matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield (figure := Figure(figsize=(8.5, height), layout="constrained"))
        figure.savefig(stream, format=format, dpi=130)


def plot_lemmas(table: Result, sizes: Result, stream: BinaryIO, format: str) -> None:
    """Some lemmas' scores above their rates, from `change.specificity` and `change.sizes`."""
    with _saved(stream, format, 5.2) as figure:
        above, below = figure.subplots(2, sharex=True)
        draw_scores(above, table, sizes, gettext("Specificity"))
        draw_rates(below, table, sizes, gettext("Per million tokens"))


def plot_frequencies(table: Result, stream: BinaryIO, format: str) -> None:
    """The rates or the shares of `frequency.rates`, with their intervals."""
    columns, notes = (
        table.columns,
        [gettext("Bars: intervals at 95%. Hollow: one text makes it; ×: without that text.")],
    )
    if is_share := "share" in columns:
        few = columns["frequency"] + columns["against"] < FEWEST
        scaled = {name: np.where(few, np.nan, 100 * columns[name]) for name in ("share", "low", "high", "without_it")}
        table = Result(columns | scaled)
        notes += [gettext("No share is drawn from fewer than %(fewest)s matches.", fewest=FEWEST)] * bool(few.any())
    values = _series(table, "share" if is_share else "per_million")
    low, high, one, without = (_series(table, name) for name in ("low", "high", "one_text", "without_it"))
    with _saved(stream, format, 4.2) as figure:
        axes, name = figure.subplots(), gettext("Share (%)") if is_share else gettext("Per million tokens")
        places = draw(axes, list(dict.fromkeys(columns["part"])), values, name, 0.06)
        for n, (query, at) in enumerate(zip(values, places, strict=True)):
            colour, alone = COLOURS[n % len(COLOURS)], one[query] != ""
            axes.vlines(at, low[query], high[query], colour, alpha=0.45)
            axes.plot(at[alone], values[query][alone], "o", color=colour, markerfacecolor="white")
            axes.plot(at, without[query], "x", color=colour)
        # Two texts give a huge interval, which would flatten the rest.
        highest = np.nan_to_num(np.concatenate(list(values.values()))).max(initial=0)
        axes.set_ylim(0, min(axes.get_ylim()[1], 1.6 * highest or 1, 101 if is_share else np.inf))
        figure.supxlabel(" ".join(notes), fontsize=8, color="#6a655b")
