"""Autotuning with optuna, for any engine. A stopped search resumes, and ends as it would have."""

import hashlib
import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from presto.errors import InputError, PrestoError
from presto.files import read_text, write_text
from presto.progress import track

TRIALS = "trials.tsv"  # in the folder of a tuned model

Hyperparameters = dict[str, Any]


class Range(NamedTuple):
    """Whole numbers if both ends are whole."""

    low: float
    high: float
    default: float
    log: bool = False


class Tuning(NamedTuple):
    trials: pd.DataFrame  # trial, score, gain over trial 0 (the defaults), then a column for each setting
    best: Hyperparameters

    @property
    def gain(self) -> float:
        return float(self.trials["gain"].max())

    def save(self, path: Path) -> None:
        write_text(path, self.trials.to_csv(sep="\t", index=False, float_format="%.6g"))


def read_trials(path: Path) -> pd.DataFrame:
    """What `Tuning.save` wrote."""
    try:
        trials = pd.read_csv(io.StringIO(read_text(path)), sep="\t")
        if len(trials):
            return trials.astype({"trial": int, "score": float, "gain": float})
    except KeyError, ValueError:
        pass
    raise InputError(path, "is not the table of trials that presto wrote; restore or delete it")


def defaults(space: Mapping[str, Range]) -> Hyperparameters:
    return {name: each.default for name, each in space.items()}


def tune(
    objective: Callable[[Hyperparameters], float],
    space: Mapping[str, Range],
    trials: int,
    journal: Path,
    *,
    data: str,
    seed: int = 0,
) -> Tuning:
    """Scores the defaults, then `trials` other settings; the highest wins, and the earliest among equals.

    `objective` must score on development data only. `data` is a digest of all else that the score depends
    on: the journal's trials are reused only for the same data, space and seed.
    """
    try:
        import optuna
        from optuna.storages import journal as journals
    except ImportError:
        raise PrestoError("tuning needs an extra: in presto's folder, pip install '.[train]'") from None

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    journal.parent.mkdir(parents=True, exist_ok=True)
    _drop_torn_line(journal)
    study = optuna.create_study(
        storage=journals.JournalStorage(journals.JournalFileBackend(str(journal))),
        study_name=hashlib.sha256(repr((data, dict(space), seed)).encode()).hexdigest(),
        direction="maximize",
        load_if_exists=True,
    )
    distributions = {name: _distribution(each) for name, each in space.items()}
    done = study.trials[: trials + 1]
    for number in track(range(len(done), trials + 1), "Tuning"):
        settings = defaults(space)
        if number:
            # Each proposal depends on the seed and on the finished trials alone, and only finished trials
            # reach the journal: so being stopped changes nothing.
            sampler = optuna.samplers.TPESampler(seed=(seed * 100_003 + number) % 2**32)
            proposer = optuna.create_study(direction="maximize", sampler=sampler)
            proposer.add_trials(done)
            settings = proposer.ask(distributions).params
        trial = optuna.trial.create_trial(params=settings, distributions=distributions, value=objective(settings))
        study.add_trial(trial)
        done.append(trial)
    table = pd.DataFrame([{"trial": at, "score": t.value, **t.params} for at, t in enumerate(done)])
    table.insert(2, "gain", table["score"] - table["score"][0])
    return Tuning(table, dict(done[int(table["score"].idxmax())].params))


def _drop_torn_line(journal: Path) -> None:
    """A run killed while writing leaves half a line, to which optuna would append."""
    if journal.exists():
        with journal.open("r+b") as stream:
            stream.truncate(stream.read().rfind(b"\n") + 1)


def _distribution(setting: Range) -> Any:
    from optuna import distributions

    if isinstance(setting.low, int) and isinstance(setting.high, int):
        return distributions.IntDistribution(setting.low, setting.high, log=setting.log)
    return distributions.FloatDistribution(setting.low, setting.high, log=setting.log)
