"""The evaluation report: sections for any page, and the same figures as TSV."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from presto.files import write_text
from presto.formats.tables import as_text
from presto.report import page, trees
from presto.training import evaluate
from presto.training.evaluate import errors

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAMES = {"pos": "POS", "lemma": "Lemma", "both": "Both", "morph": "Morphology"}
MATRIX_TAGS = 16
TABLES = ("scores", "words", "paired", "confusion", "errors", "calibration")
OCCASIONAL_TABLES = ("tuning", "curve", *trees.TABLES)

Tables = Mapping[str, pd.DataFrame]


def tables(runs: evaluate.Runs, baseline: str | None = None) -> dict[str, pd.DataFrame]:
    """Every figure of the report, by the name of its TSV file."""
    found = {
        "scores": evaluate.scores(runs),
        "words": evaluate.word_classes(runs),
        "paired": evaluate.paired(runs, baseline),
    }
    makers: dict[str, Any] = {
        "confusion": errors.confusion,
        "errors": errors.commonest,
        "calibration": errors.calibration,
    }
    for name, make in makers.items():
        stacked = pd.concat({model: make(tokens) for model, tokens in runs.items()}, names=["model"])
        found[name] = stacked.reset_index(level="model").reset_index(drop=True).infer_objects()
    return found


def tsv(frame: pd.DataFrame) -> str:
    """Decimals have two places and p-values four. A word such as `-il` stays text in a spreadsheet."""
    frame = frame.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    if "p" in frame:
        frame["p"] = frame["p"].map("{:.4f}".format)
    return str(frame.to_csv(sep="\t", index=False, float_format="%.2f", lineterminator="\n"))


def with_trees(scores: pd.DataFrame, found: Tables) -> pd.DataFrame:
    """The scores of any trees, as further columns."""
    return (
        scores.merge(found["trees"], how="left", on=["model", "century"]).astype({"words": "Int64"})
        if "trees" in found
        else scores
    )


def write_tables(found: Tables, folder: Path) -> None:
    for name, frame in found.items():
        write_text(folder / f"{name}.tsv", tsv(frame))


def write(
    runs: evaluate.Runs,
    folder: Path,
    trials: Tables | None = None,
    curve: pd.DataFrame | None = None,
    baseline: str | None = None,
    notes: Iterable[str] = (),
    of_trees: Tables | None = None,
) -> Tables:
    """Writes `index.html` and a TSV file for each table. `trials` has those of each tuned model."""
    found = tables(runs, baseline)
    shown = sections(found, [*notes, *evaluate.warnings(runs)], tagsets(runs))
    found |= of_trees or {}
    shown[1:1] = trees.sections(found)
    if curve is not None:
        found["curve"] = curve
        shown.insert(1, curve_section(curve))
    if trials:
        stacked = pd.concat(each.assign(model=model) for model, each in trials.items())
        found["tuning"] = stacked[["model", "trial", "score", "gain"]]
        shown += [tuning_section(each, f"Autotuning: {model}") for model, each in trials.items()]
    write_tables(found, folder)
    first = next(iter(runs.values()))
    sentences, files = first["sentence"].nunique(), first["file"].nunique()
    subtitle = f"{len(first):,} tokens in {sentences:,} sentences and {files:,} file(s)"
    page.write_page(folder / "index.html", "Evaluation", shown, subtitle)
    return found


def sections(found: Tables, warnings: Iterable[str] = (), tagsets: Iterable[str] = ()) -> list[page.Section]:
    """Those for which there is something to show."""
    makers = {
        "paired": paired_section,
        "words": words_section,
        "confusion": confusion_section,
        "errors": errors_section,
        "calibration": calibration_section,
    }
    others = [make(found[name]) for name, make in makers.items() if len(found[name])]
    return [scores_section(found["scores"], warnings, tagsets=tagsets), *others]


def _section(title: str, part: str, **values: Any) -> page.Section:
    return page.section(title, "evaluation.html", part=part, names=NAMES, **values)


def _by_model(frame: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(str(model), rows.drop(columns="model")) for model, rows in frame.groupby("model", sort=False)]


def scores_chart(scores: pd.DataFrame, measure: str, size: tuple[float, float] = (5, 3.2)) -> Markup:
    models = _by_model(scores)

    def draw(axes: Axes) -> None:
        for number, (model, rows) in enumerate(models):
            places = np.arange(len(rows)) + (number - (len(models) - 1) / 2) * 0.6 / max(len(models), 3)
            [dots] = axes.plot(places, rows[measure], "o", markersize=5, label=f" {model}")
            axes.vlines(places, rows[f"{measure}_low"], rows[f"{measure}_high"], dots.get_color(), linewidth=1.2)
        axes.set_xticks(range(len(rows)), rows["century"])
        axes.set(xlabel="Century", ylabel=f"{NAMES[measure]} accuracy (%)", xlim=(-0.5, len(rows) - 0.5))
        axes.grid(False, axis="x")
        if len(models) > 1:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)

    return page.chart(f"{NAMES[measure]} accuracy by century: {', '.join(m for m, _ in models)}", draw, size)


def tagsets(runs: evaluate.Runs) -> list[str]:
    return sorted({name for tokens in runs.values() if "tagset" in tokens for name in tokens["tagset"].unique()})


def scores_section(
    scores: pd.DataFrame,
    warnings: Iterable[str] = (),
    title: str = "Accuracy",
    tagsets: Iterable[str] = (),
    link: str = "",
) -> page.Section:
    measures = [measure for measure in NAMES if scores[measure].notna().any()]
    charts = [scores_chart(scores, measure) for measure in measures if measure in ("pos", "lemma")]
    models = [(model, rows.to_dict("records")) for model, rows in _by_model(scores)]
    return _section(
        title,
        "scores",
        models=models,
        measures=measures,
        charts=charts,
        warnings=list(warnings),
        tagsets=list(tagsets),
        link=link,
    )


def paired_section(paired: pd.DataFrame) -> page.Section:
    models = [
        (
            model,
            rows["against"].iloc[0],
            [
                (c, {r["measure"]: r for r in part.to_dict("records")})
                for c, part in rows.groupby("century", sort=False)
            ],
        )
        for model, rows in _by_model(paired)
    ]
    return _section("Differences between models", "paired", models=models, measures=list(paired["measure"].unique()))


def words_section(words: pd.DataFrame) -> page.Section:
    shown = words.dropna(axis="columns", how="all").rename(columns=NAMES | {"share": "Share (%)"})
    shown = shown.rename(columns={name: name.title() for name in ("century", "words", "tokens")})
    overall = shown["Century"] == evaluate.ALL
    return _section(
        "Known and unknown words",
        "words",
        overall=shown[overall].drop(columns="Century").rename(columns={"model": "Model"}),
        models=_by_model(shown[~overall]),
    )


def confusion_section(confusion: pd.DataFrame) -> page.Section:
    models = []
    for model, pairs in _by_model(confusion):
        wrong = pairs[pairs["gold"] != pairs["given"]]
        involved = wrong.melt("count", ["gold", "given"]).groupby("value")["count"].sum()
        tags = sorted(involved.nlargest(MATRIX_TAGS).index)
        counts = pairs.set_index(["gold", "given"])["count"].to_dict()
        totals = pairs.groupby("gold")["count"].sum().to_dict()
        models.append((model, tags, counts, totals, wrong["count"].max()))
    return _section("Confusion of tags", "confusion", models=models)


def errors_section(commonest: pd.DataFrame) -> page.Section:
    models = []
    for model, rows in _by_model(commonest):
        rows = rows.assign(word=rows["form"].str.lower(), name=rows["file"].map(lambda file: Path(file).name))
        for measure, kind in rows.groupby("measure", sort=False):
            groups = kind.groupby(["word", "gold", "given"], sort=False)
            models.append((model, measure, [examples.to_dict("records") for _, examples in groups]))
    return _section("Commonest errors", "errors", models=models)


def calibration_section(calibration: pd.DataFrame) -> page.Section:
    models = _by_model(calibration)

    def draw(axes: Axes) -> None:
        lowest = min(calibration["confidence"].min(), 50) - 5
        axes.plot([lowest, 100], [lowest, 100], "--", color="#b5afa2", linewidth=1, label="perfect calibration")
        for model, bands in models:
            axes.plot(bands["confidence"], bands["accuracy"], "o-", markersize=4, label=f" {model}")
        axes.set(xlabel="Confidence (%)", ylabel="Right tags (%)")
        axes.legend()

    chart = page.chart("Share of right tags against confidence", draw, (5, 3.6))
    shown = [(model, errors.calibration_error(bands), bands.rename(columns=str.title)) for model, bands in models]
    return _section("Confidence", "calibration", chart=chart, models=shown)


def tuning_section(trials: pd.DataFrame, title: str = "Autotuning") -> page.Section:
    """`trials` is `Tuning.trials`, or the TSV that `Tuning.save` wrote, read back."""

    def draw(axes: Axes) -> None:
        axes.plot(trials["trial"], trials["score"], "o", markersize=4, label="trial")
        axes.step(trials["trial"], trials["score"].cummax(), where="post", label="best so far")
        axes.axhline(trials["score"].iloc[0], linestyle="--", color="#6a655b", linewidth=1, label="defaults")
        axes.locator_params(axis="x", integer=True)
        axes.set(xlabel="Trial", ylabel="Development accuracy (%)")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)

    best = trials.to_dict("records")[int(trials["score"].argmax())]
    formats = {name: ".3g" for name in trials.columns[3:] if trials[name].dtype.kind == "f"} | {"gain": "+.2f"}
    chart = page.chart(f"{title}: score of each trial", draw)
    return _section(title, "tuning", chart=chart, trials=trials, best=best, formats=formats)


def curve_section(curve: pd.DataFrame) -> page.Section:
    """`curve` has the columns `words` (of training), `century` and `pos`."""

    def draw(axes: Axes) -> None:
        for name, rows in curve.groupby("century", sort=False):
            style: Any = {"color": "#23211d", "linewidth": 2.2} if name == evaluate.ALL else {"linewidth": 1.2}
            axes.plot(rows["words"], rows["pos"], "o-", markersize=3.5, label=name, **style)
        axes.set_xscale("symlog", linthresh=max(1, curve["words"][curve["words"] > 0].min()))
        steps = curve["words"].unique()
        axes.set_xticks(steps, [f"{words:,}" for words in steps])
        axes.minorticks_off()
        axes.set(xlabel="Training words", ylabel="POS accuracy (%)")
        axes.legend(title="Century", loc="lower right", ncols=2)

    wide = curve.pivot(index="words", columns="century", values="pos")[curve["century"].unique()]
    chart = page.chart("POS accuracy against the number of training words", draw, (7.5, 4))
    return _section("Learning curve", "curve", chart=chart, wide=wide.rename_axis("Training words").reset_index())
