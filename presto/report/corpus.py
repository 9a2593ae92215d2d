"""The report's sections on the corpus itself: its periods, its dates and the lexicon's coverage of it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from presto.report.page import COLOURS, Section, chart, render, section

_MOST_PATCHES, _MOST_LISTED = 200, 5000
# From these years on, a text with more of its words in an old spelling is likely a reprint of an older one.
_MOST_RESPELT, _FEWEST_WORDS = ((1840, 0.03), (1740, 0.1)), 100

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHOWN = 200  # rows of a list
Text = Mapping[str, Any]  # as project.figures notes it
_COUNTS = ("tokens", "notes", "words", "unknown")


def _totals(name: str, texts: Sequence[Text]) -> dict[str, Any]:
    row: dict[str, Any] = {count: sum(text[count] for text in texts) for count in _COUNTS}
    share = 100 * row["unknown"] / row["words"] if row["words"] else None
    return row | {"name": name, "texts": len(texts), "share": share}


def _label_periods(axes: Axes, names: Sequence[str], heading: str) -> None:
    step = -(-len(names) // 12)
    crowded = max(map(len, names[:-1]), default=0) * len(names[::step]) > 24
    slant: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(0, len(names), step), [name[:24] for name in names[::step]], **slant)
    axes.set_xlabel(heading)
    axes.grid(axis="x", visible=False)


def _bars(axes: Axes, rows: list[dict[str, Any]], count: str, label: str, heading: str) -> None:
    axes.bar(range(len(rows)), [row[count] or 0 for row in rows], 0.65, color=COLOURS[count == "share"])
    axes.set_title(label, loc="left", fontsize=10)
    axes.set_ylim(bottom=0)
    if count != "share":
        axes.locator_params(axis="y", integer=True, nbins=5)
        axes.yaxis.set_major_formatter("{x:,.0f}")
    _label_periods(axes, [row["name"] for row in rows], heading)


def overview_section(periods: Mapping[str, Sequence[Text]], heading: str) -> Section:
    rows = [_totals(name, texts) for name, texts in periods.items()]
    total = _totals("all", [text for texts in periods.values() for text in texts])
    labels = {"texts": "Texts", "tokens": "Tokens", "share": "Unknown words (%)"} if rows else {}
    charts = [
        chart(
            f"{label} by period",
            partial(_bars, rows=rows, count=count, label=label, heading=heading),
            (3.3, 2.7),
        )
        for count, label in labels.items()
    ]
    return section("Corpus", "corpus.html", part="overview", rows=rows, total=total, charts=charts, heading=heading)


def _respelt(text: Text) -> float:
    """The share of its lower-case words that are spelt otherwise today."""
    return text.get("respelt", 0) / max(sum(text["levels"]), 1)


def _looks_older(text: Text) -> bool:
    most = next((share for year, share in _MOST_RESPELT if (text["year"] or 0) >= year), 1)
    return sum(text["levels"]) >= _FEWEST_WORDS and _respelt(text) > most


def texts_section(texts: Sequence[Text]) -> list[Section]:
    rows = [{**text, "share": 100 * _respelt(text)} for text in texts]
    rows.sort(key=lambda text: (text["year"] is None, text["year"] or 0, text["path"]))
    empty, older = [text for text in rows if not text["words"]], list(filter(_looks_older, rows))
    values = {"texts": rows, "empty": empty, "older": older, "shown": _MOST_LISTED}
    return [section("Texts", "corpus.html", part="texts", **values)] if texts else []


def dates_section(texts: Sequence[Text]) -> list[Section]:
    """Nothing, if every text has one clear date."""
    doubtful = [text for text in texts if text["year"] is None or text["other_years"]]
    return [section("Dates to check", "corpus.html", part="dates", texts=doubtful, shown=SHOWN)] if doubtful else []


def coverage_section(
    periods: Mapping[str, Sequence[Text]],
    heading: str,
    levels: Sequence[str],
    missing: Sequence[Sequence[Any]],
    apart: Sequence[str],
) -> list[Section]:
    """The last of the `levels` is that of the missing forms. No line leads to the periods set `apart`."""
    counts = {name: np.sum([text["levels"] for text in texts], axis=0) for name, texts in periods.items()}
    shares = {name: 100 * each.cumsum()[:-1] / each.sum() for name, each in counts.items() if each.sum()}
    if not shares:
        return []

    def draw(axes: Axes) -> None:
        joined = sum(name not in apart for name in shares)
        for level, values in zip(levels, np.array(list(shares.values())).T, strict=False):
            [dots] = axes.plot(values, "o", markersize=4, label=level)
            axes.plot(values[:joined], color=dots.get_color())
        axes.set_ylabel("Words covered (%)")
        axes.set_ylim(top=min(axes.get_ylim()[1], 100.8))
        axes.set_xlim(-0.4, len(shares) - 0.6)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), reverse=True)
        _label_periods(axes, list(shares), heading)

    values = {
        "chart": chart("Share of words that the lexicon covers, by period and level", draw),
        "rows": [(name, int(counts[name].sum()), each.tolist()) for name, each in shares.items()],
    }
    more = {"levels": levels[:-1], "missing": missing, "heading": heading}
    return [section("Lexicon coverage", "corpus.html", part="coverage", **values, **more)]


def patches_section(rows: Sequence[tuple[str, str, str, str, int]]) -> list[Section]:
    """From each row's place, action, form and lemma, and the tokens that it has changed."""
    if not rows:
        return []
    shown = [(*row[:-1], f"{row[-1]:,}") for row in sorted(rows, key=lambda row: -row[-1])[:_MOST_PATCHES]]
    names = ["Row", "Action", "Form", "Lemma", "Tokens changed"]
    table = render("table.html", names=names, numeric=[False] * 4 + [True], rows=shown)
    idle = sum(not row[-1] for row in rows)
    note = f"{sum(row[-1] for row in rows):,} token(s) changed by {len(rows):,} row(s), of which {idle:,} changed none."
    return [section("Patches", "gold.html", parts=[(note, table)], links={})]
