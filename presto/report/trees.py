"""The evaluation report's sections on trees."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from presto.report import page
from presto.training import evaluate
from presto.training.evaluate import trees

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TABLES = ("trees", "relations", "tree_curve", "attachment", "brackets")
_MEASURES = {"uas": "UAS", "las": "LAS", "raw_uas": "UAS, raw text", "raw_las": "LAS, raw text"}


def tables(runs: evaluate.Runs) -> dict[str, pd.DataFrame]:
    return {"trees": trees.scores(runs), "relations": trees.by_relation(runs)} if runs else {}


def _with_intervals(frame: pd.DataFrame) -> pd.DataFrame:
    """Each measure and its bounds in one cell."""
    frame = frame.rename(columns={"low": "accuracy_low", "high": "accuracy_high"})
    for name in [name for name in frame if f"{name}_low" in frame]:
        rows = zip(frame[name], frame.pop(f"{name}_low"), frame.pop(f"{name}_high"), strict=True)
        frame[name] = [
            "–" if pd.isna(value) else f"{value:.2f}" + f" ({low:.1f} to {high:.1f})" * pd.notna(low)
            for value, low, high in rows
        ]
    return frame.rename(columns=lambda name: _MEASURES.get(name, name.capitalize()))


def _curve_chart(curve: pd.DataFrame) -> str:
    def draw(axes: Axes) -> None:
        rows = curve[curve["century"] == evaluate.ALL]
        for name in ("uas", "las", "raw_las"):
            axes.plot(places := range(len(rows)), rows[name], "o-", markersize=3.5, label=_MEASURES[name])
            axes.fill_between(places, rows[f"{name}_low"], rows[f"{name}_high"], alpha=0.12)
        axes.set_xticks(places, [f"{size:,}" for size in rows["training"]])
        axes.set(xlabel="Training tokens", ylabel="Right arcs (%)")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)

    return page.chart("UAS and LAS against the number of training tokens", draw)


def sections(found: Mapping[str, pd.DataFrame]) -> list[page.Section]:
    titles = ["Trees", "Trees by relation", "The parser's learning curve", "Prepositional phrases", "Brackets"]
    return [
        page.section(
            title,
            "trees.html",
            part=name,
            table=_with_intervals(found[name]),
            chart=_curve_chart(found[name]) if name == "tree_curve" else "",
        )
        for name, title in zip(TABLES, titles, strict=True)
        if name in found
    ]
