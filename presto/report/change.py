"""The report's sections on change over time, and the plot that the command and the search page share."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import regex

from presto.errors import PrestoError
from presto.report import page
from presto.report.page import COLOURS, Section, chart, section
from presto.search import change
from presto.search.counting import Unit
from presto.search.index import Index
from presto.search.results import Result, by_part
from presto.search.subcorpus import Partition, partition, select

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SCORE, RATE = "Specificity", "Per million tokens"
_DRAWING = threading.Lock()  # matplotlib's settings are global, and the server has several threads


def sections(
    index: Path,
    *,
    by: str | int = "century",
    years: str | int = 30,
    lemmas: Sequence[str] = ("en", "dans", "dedans"),
    spellings: Sequence[str] = ("être", "roi"),
    top: int = 12,
    notes: bool = False,
    foreign: bool = False,
) -> list[Section]:
    """The sections for `page.write_page`, from the folder that `presto index` wrote.

    They show the `top` nouns and verbs of each part (`by`: century, a metadata column or a number of years),
    then `lemmas` and the `spellings` of other lemmas in slices of `years`. An empty list drops its section.
    What the corpus cannot answer (no dates, one period, a missing lemma) is said in the section, not raised.
    """
    opened = Index(index)
    scope = select(opened, notes=notes, foreign=foreign)
    wanted = [
        ("Most specific nouns and verbs", by, partial(_specific_words, top=top), True),
        ("Lemmas over time", years, partial(_lemmas, lemmas=lemmas), lemmas),
        ("Spellings over time", years, partial(_spellings, lemmas=spellings), spellings),
    ]
    made = []
    for title, parts, values, _ in (each for each in wanted if each[-1]):
        try:
            divided = partition(scope, parts)
            if len(divided.parts) < 2:
                raise PrestoError(f"all the texts are in one part ({''.join(divided.parts)})")
            shown = {"remarks": divided.remarks, "problem": "", **values(opened, divided)}
        except PrestoError as error:
            shown = {"problem": str(error)}
        made.append(section(title, "change.html", **shown))
    return made


def _specific_words(index: Index, divided: Partition, top: int) -> dict[str, object]:
    tables = {
        f"{name.capitalize()}s": by_part(change.specificity(divided, Unit(index, pos=name), top=top))
        for name in ("noun", "verb")
    }
    return {"tables": tables, "parts": list(change.sizes(divided).rows())}


def _present(index: Index, lemmas: Iterable[str]) -> tuple[list[str], list[str]]:
    known = {lemma: index.vocabularies["lemma"].code(lemma) is not None for lemma in lemmas}
    return [lemma for lemma in known if known[lemma]], [lemma for lemma in known if not known[lemma]]


def _lemmas(index: Index, divided: Partition, lemmas: Sequence[str]) -> dict[str, object]:
    present, absent = _present(index, lemmas)
    if not present:
        return {"absent": absent}
    table, sizes = change.specificity(divided, Unit(index), words=present), change.sizes(divided)
    charts = [
        ("", chart(f"{name} of {', '.join(present)}", partial(draw, table=table, sizes=sizes, name=name)))
        for name, draw in [(SCORE, _draw_scores), (RATE, _draw_rates)]
    ]
    return {"charts": charts, "absent": absent, "counts": by_part(table), "parts": list(sizes.rows())}


def _spellings(index: Index, divided: Partition, lemmas: Sequence[str]) -> dict[str, object]:
    present, absent = _present(index, lemmas)
    charts = []
    for lemma in present:
        table = change.spellings(index, divided, lemma)
        if len(table):
            norm = _most_varied(table)
            title = lemma if norm == lemma else f"{lemma}: {norm}"
            charts.append((title, chart(f"Spellings of {title}", partial(_draw_shares, table=table, norm=norm))))
        else:
            absent.append(lemma)
    return {"charts": charts, "absent": absent}


def _most_varied(table: Result) -> str:
    """The inflection most often written otherwise than today. Mixing several would hide their spellings."""
    respelt: Counter[str] = Counter()
    for row in table.rows():
        respelt[row["norm"]] += row["frequency"] * (row["form"] != row["norm"])
    return respelt.most_common(1)[0][0]


def _draw_shares(axes: Axes, table: Result, norm: str) -> None:
    rows = [row for row in table.rows() if row["norm"] == norm]
    parts = list(dict.fromkeys(row["part"] for row in rows))
    counts = {row["form"]: np.zeros(len(parts)) for row in rows}
    for row in rows:
        counts[row["form"]][parts.index(row["part"])] = row["frequency"]
    commonest = sorted(counts, key=lambda form: -counts[form].sum())[: len(COLOURS)]
    _draw(axes, parts, {form: 100 * counts[form] / sum(counts.values()) for form in commonest}, f"% of {norm}")


def _series(table: Result, column: str) -> dict[str, np.ndarray]:
    words = next(iter(table.columns.values()))
    return {word: table.columns[column][words == word] for word in dict.fromkeys(words)}


def _draw_scores(axes: Axes, table: Result, sizes: Result, name: str) -> None:
    axes.axhline(0, color="#b5afa2", linewidth=1)
    _draw(axes, list(sizes.columns["part"]), _series(table, "score"), name)


def _draw_rates(axes: Axes, table: Result, sizes: Result, name: str) -> None:
    millions = np.maximum(sizes.columns["tokens"], 1) / 1e6
    rates = {word: counts / millions for word, counts in _series(table, "frequency").items()}
    _draw(axes, list(sizes.columns["part"]), rates, name)
    axes.set_ylim(bottom=0)


def _draw(axes: Axes, parts: list[str], series: dict[str, np.ndarray], name: str) -> None:
    # Periods stand at their dates, so that one without texts leaves a gap. No line joins authors.
    dated = all(regex.fullmatch(r"[0-9]{1,4}(-[0-9]{1,4})?", part) for part in parts)
    places = [float(np.mean(list(map(int, part.split("-"))))) if dated else n for n, part in enumerate(parts)]
    lines = [
        axes.plot(places, values, "o-" if dated else "o", markersize=4, color=COLOURS[n % len(COLOURS)])[0]
        for n, values in enumerate(series.values())
    ]
    step = len(parts) // 20 + 1
    axes.set_xticks(places[::step], [part[:24] for part in parts[::step]])
    if len("".join(parts)) > 50:
        for tick in axes.get_xticklabels():
            tick.set(rotation=35, ha="right", rotation_mode="anchor")
    axes.set_ylabel(name)
    if lines:
        axes.legend(lines, list(series), loc="upper left", bbox_to_anchor=(1, 1))


def plot_lemmas(
    table: Result, sizes: Result, stream: BinaryIO, format: str, names: tuple[str, str] = (SCORE, RATE)
) -> None:
    """Draws some lemmas' scores above their rates, from `change.specificity` and `change.sizes`."""
    import matplotlib
    from matplotlib.figure import Figure

    with _DRAWING, matplotlib.rc_context(page.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(8.5, 5.2), layout="constrained")
        above, below = figure.subplots(2, sharex=True)
        _draw_scores(above, table, sizes, names[0])
        _draw_rates(below, table, sizes, names[1])
        figure.savefig(stream, format=format, dpi=130)
