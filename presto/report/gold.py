"""Reports on building a gold corpus: ambiguity, agreement, and accuracy round by round."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from presto.gold.disambiguation import ambiguity
from presto.gold.merge import Merge
from presto.gold.projection import Columns
from presto.gold.results import Results
from presto.gold.votes import HOW
from presto.report.page import Section, chart, render, section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from presto.gold.progress import Score

SHOWN = 12  # rows of a long table; the file beside the report has them all


_MEASURES = {
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "same_answer": "Share of equal answers",
}


def _table(formats: Mapping[str, str], rows: Iterable[Sequence[object]]) -> Markup:
    """Not `page.table`, since importing pandas would take longer than a whole small merge."""
    cells = [
        ["–" if cell != cell else format(cell, spec) for cell, spec in zip(row, formats.values(), strict=True)]
        for row in rows
    ]
    return render("table.html", names=list(formats), numeric=list(map(bool, formats.values())), rows=cells)


def _section(title: str, *parts: tuple[str, Markup]) -> Section:
    return section(title, "gold.html", parts=parts, links={})


def sample_sections(columns: Columns) -> list[Section]:
    strata = sorted(Counter(zip(columns["period"], columns["genre"], strict=True)).items())
    sizes = _table({"period": "", "genre": "", "tokens": ","}, [(*key, size) for key, size in strata])
    formats = {"stage": "", "analyses a token": ".2f", "ambiguous": ".1%", "without analysis": ".1%"}
    doubts = sum(map(bool, columns["check"]))
    note = f"{len(columns['form']):,} tokens, of which {doubts:,} are marked as doubtful in the sheets."
    return [
        _section("Sample", ("", sizes)),
        _section("Ambiguity", (note, _table(formats, ambiguity(columns)))),
    ]


def _ways(merge: Merge) -> Section:
    asked = merge.asked()
    total = int(asked.sum())
    rows = [
        (how or "not yet", *((merge.how[name][asked] == code).sum() / max(total, 1) for name in merge.votes))
        for code, how in sorted(enumerate(HOW), key=lambda pair: not pair[1])
    ]
    summary = f"{total:,} tokens; {len(merge.conflicts()):,} wait for the adjudicator in conflicts.tsv."
    return _section("Merge", (summary, _table({"settled": "", **dict.fromkeys(merge.votes, ".1%")}, rows)))


def _agreement(results: Results) -> list[Section]:
    by_measure = zip(*results.figures.values(), strict=True)
    rows = [(_MEASURES[row[0].measure], row[0].annotators, *(each.value for each in row)) for row in by_measure]
    note = "1 is full agreement. For kappa and alpha, 0 is what chance alone would give."
    formats = {"measure": "", "annotators": "", **dict.fromkeys(results.figures, ".4f")}
    return [_section("Agreement", (note, _table(formats, rows)))] if rows else []


def _differences(results: Results) -> list[Section]:
    by_annotator: dict[str, list[tuple[int, str, str, str, str]]] = {}
    for name, rows in results.differences.items():
        for row in rows:
            by_annotator.setdefault(row.annotator, []).append((row.tokens, name, row.answer, row.settled, row.forms))
    formats = {"tokens": "d", "field": "", "answer": "", "settled": "", "forms": ""}
    parts = [
        (
            f"{annotator}: {sum(row[0] for row in rows):,} answers overruled.",
            _table(formats, sorted(rows, key=lambda row: -row[0])[:SHOWN]),
        )
        for annotator, rows in by_annotator.items()
    ]
    return [_section("Where each annotator differs", *parts)] if parts else []


def _problems(results: Results) -> list[Section]:
    by_kind: dict[str, list[tuple[str, int, str, str]]] = {}
    for each in results.problems:
        by_kind.setdefault(each.kind, []).append((each.path, each.line, each.value, each.suggestion))
    formats = {"path": "", "line": "d", "value": "", "suggestion": ""}
    parts = [
        (f"{kind.capitalize()}: {len(rows):,} in problems.tsv.", _table(formats, rows[:SHOWN]))
        for kind, rows in by_kind.items()
    ]
    return [_section("To check", *parts)] if parts else []


def merge_sections(results: Results) -> list[Section]:
    return [_ways(results.merge), *_agreement(results), *_differences(results), *_problems(results)]


def rounds_section(scores: Sequence[Score], links: Mapping[str, str] | None = None) -> Section:
    """`links` lead to the report of each round's merge."""
    rounds = list(dict.fromkeys(score.round for score in scores))

    def draw(axes: Axes) -> None:
        for colour, model in enumerate(dict.fromkeys(score.model for score in scores)):
            own = [score for score in scores if score.model == model]
            for name, line in (("pos", "o-"), ("lemma", "s--")):
                points = (
                    [rounds.index(score.round) for score in own],
                    [100 * getattr(score, name) for score in own],
                )
                axes.plot(*points, line, color=f"C{colour}", label=f"{model}: {name}")
        axes.set_xticks(range(len(rounds)), rounds)
        axes.set_ylabel("accuracy (%)")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    note = (
        "Each model is scored on a round's settled tokens, which it was not trained on. Rounds differ in "
        "difficulty, so the gain is the distance between the two models within a round. It is "
        "overstated wherever annotators have let a wrong proposal stand."
    )
    formats = {"round": "", "model": "", "tokens": ",", "lemma": ".2%", "pos": ".2%"}
    plot = chart("Accuracy of the starting and the retrained model in each round", draw)
    parts = [(note, plot), ("", _table(formats, scores))]
    return section("Accuracy round by round", "gold.html", parts=parts, links=links or {})
