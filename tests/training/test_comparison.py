import io

import pandas as pd

from presto.cli.evaluate import compare, evaluate
from presto.formats.gold import read_gold
from presto.settings import TrainSettings
from presto.training import baselines, comparison, splitting
from presto.training import evaluate as scoring


def test_projection_draws_among_the_lexicons_analyses(tmp_path, write_gold, pipeline):
    golds = [read_gold(write_gold(tmp_path / "gold.tsv", "presto"))]
    first, again, other = (list(baselines.projected(golds, pipeline.model, seed)[0]) for seed in (0, 0, 1))
    assert first == again != other
    assert {("porte", "Nc"), ("porter", "Vvc")} <= {(row.lemma, row.pos) for row in first if row.form == "porte"}
    assert {row.pos for row in first if row.form == "."} == {"Fs"}


def test_a_modern_models_tags_are_renamed_as_the_golds(tmp_path, write_gold, pipeline):
    golds = [read_gold(write_gold(tmp_path / "gold.tsv", "custom"))]
    tagged = baselines.modernised(golds, pipeline.model, pipeline.model, golds)
    assert {("voyait", "voir", "ver"), ("roi", "roi", "nom")} <= {row[:3] for row in tagged[0]}
    assert scoring.score(golds, tagged)["pos_right"].mean() > 0.95


def test_a_sample_holds_the_smaller_ones(tmp_path, write_gold):
    golds = [read_gold(write_gold(tmp_path / "gold.tsv"))]
    (small,), (large,) = (splitting.sample(golds, size, 0) for size in (200, 500))
    assert 200 <= len(small) < 220 and 500 <= len(large) < 520
    assert set(small.rows) < set(large.rows)


def test_five_taggers_and_a_curve_by_century(tmp_path, write_gold, needs_treetagger, short_training, capsys):
    golds = [write_gold(tmp_path / f"{year}.tsv", "presto") for year in (1550, 1650)]
    compare(golds, tmp_path / "out", modern="default")
    scores = pd.read_csv(io.StringIO(capsys.readouterr().out), sep="\t").set_index(["century", "model"])
    assert scores.groupby("century")["tokens"].agg(["nunique", "size"]).values.tolist() == [[1, 5]] * 3
    assert scores.loc["all", comparison.PROJECTION]["pos"] < 90 < scores.loc["all", comparison.PERIOD]["pos"]
    curve = pd.read_csv(tmp_path / "out" / "curve.tsv", sep="\t").query("century == 'all'")
    assert curve["words"].floordiv(1000).tolist()[:2] == [0, 1]
    ends = [scores.loc["all", name]["pos"] for name in (comparison.PROJECTION, comparison.PERIOD)]
    assert curve["pos"].iloc[[0, -1]].tolist() == ends
    assert "Learning curve" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert [path.name for path in (tmp_path / "out").glob(".*")] == [".presto-outputs"]


def test_what_cannot_be_compared_is_named(tmp_path, write_gold, short_training, monkeypatch):
    monkeypatch.setenv("TREETAGGER_HOME", str(tmp_path))
    golds = [read_gold(write_gold(tmp_path / "gold.tsv", "custom", 30))]
    found = comparison.compare(golds, TrainSettings(), tmp_path / "work", curve=False)
    assert list(found.runs) == [comparison.PROJECTION, comparison.PERIOD, comparison.CORRECTED]
    assert [note.split()[0] for note in found.notes] == ["Modernised", "TreeTagger"]


def test_the_report_shows_a_tuned_models_trials(tmp_path, write_gold, pipeline):
    pipeline.model.save(tmp_path / "model")
    (tmp_path / "model" / "trials.tsv").write_text("trial\tscore\tgain\trate\n0\t90\t0\t0.1\n1\t91.5\t1.5\t0.2\n")
    evaluate([write_gold(tmp_path / "gold.tsv", size=5)], [str(tmp_path / "model")], tmp_path / "out")
    assert "<b>+1.50</b> gain" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    assert pd.read_csv(tmp_path / "out" / "tuning.tsv", sep="\t")["score"].tolist() == [90, 91.5]
