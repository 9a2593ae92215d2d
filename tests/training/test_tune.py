import pandas as pd
import pytest

from presto.report.evaluation import tuning_section
from presto.training.tune import Range, tune

pytest.importorskip("optuna")

SPACE = {"x": Range(0.0, 10.0, 1.0), "n": Range(1, 3, 2)}


def hill(settings):
    return 90 - abs(settings["x"] - 7) + (settings["n"] == 3)


def test_the_defaults_come_first_and_are_beaten(tmp_path):
    tuning = tune(hill, SPACE, 12, tmp_path / "journal", data="d")
    assert tuning.trials.iloc[0].tolist() == [0, 84, 0, 1, 2]
    assert hill(tuning.best) == 84 + tuning.gain > 88
    tuning.save(tmp_path / "trials.tsv")
    assert f"{tuning.gain:+.2f}" in tuning_section(pd.read_csv(tmp_path / "trials.tsv", sep="\t")).html


def test_the_defaults_win_a_tie(tmp_path):
    assert tune(lambda _: 1.0, SPACE, 3, tmp_path / "journal", data="d").best == {"x": 1, "n": 2}


def test_a_stopped_search_resumes_to_the_same_end(tmp_path):
    calls = []

    def objective(settings):
        calls.append(settings)
        if len(calls) == 12:
            raise KeyboardInterrupt
        return hill(settings)

    with pytest.raises(KeyboardInterrupt):
        tune(objective, SPACE, 13, tmp_path / "stopped", data="d")
    with (tmp_path / "stopped").open("a") as journal:
        journal.write('{"op_code": 4, "wor')
    resumed = tune(objective, SPACE, 13, tmp_path / "stopped", data="d")
    assert len(calls) == 14 + 1
    assert resumed.trials.equals(tune(hill, SPACE, 13, tmp_path / "whole", data="d").trials)
    tune(objective, SPACE, 1, tmp_path / "stopped", data="other data")
    assert len(calls) == 15 + 2
