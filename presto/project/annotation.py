"""The jobs of a round of annotation: the steps that the commands take, with the project's texts and settings."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from presto.formats.gold import read_gold
from presto.formats.tables import read_table
from presto.gold import journal, progress, sampling
from presto.gold.checks import Problem
from presto.gold.people import JOURNAL
from presto.gold.projection import Columns
from presto.gold.reviews import Reviews
from presto.gold.rounds import anchor_rounds
from presto.gold.workbook import write_columns, write_tsv
from presto.pipeline import load_with
from presto.project import following, gold, state, training
from presto.project.following import texts
from presto.project.rounds import CORRECTIONS, MODERN, MOVES, NEXT, ROUNDS, UNPLACED, retrains, rounds
from presto.project.settings import Settings
from presto.report import gold as report
from presto.report import page, stored
from presto.settings import PreannotationSettings, SampleSettings
from presto.steps import preannotating


def _general(settings: Settings) -> PreannotationSettings:
    tagset = settings.tagset or load_with(settings.tagger).tagset
    return PreannotationSettings(replace(settings.tagger, tagset=None), tagset, tags=settings.rounds.tags)


def _starting(settings: Settings) -> PreannotationSettings:
    general = _general(settings)
    modern = replace(general, tagger=replace(general.tagger, model=MODERN), modern=True)
    return modern if settings.rounds.start == "modern" else general


def _latest(settings: Settings) -> PreannotationSettings:
    """What pre-annotates the next round."""
    names = rounds(settings) if retrains(settings) else ()
    trained = [ROUNDS / name / progress.MODEL for name in names if progress.has_model(ROUNDS / name)]
    return preannotating.after_training(_general(settings), trained[-1]) if trained else _starting(settings)


def sample(settings: Settings, output: Path) -> None:
    wanted, judge = settings.rounds, _latest(settings).tagger
    chosen = SampleSettings(
        reader=settings.tagger,
        judge=judge if judge.model != settings.model else None,
        metadata=settings.metadata,
        tokens=wanted.tokens,
        passage=wanted.passage,
        strategy=wanted.sampling,
        periods=settings.periods,
        seed=wanted.seed,
    )
    done = [read_table(ROUNDS / name / "merged.tsv", ["form"]).columns["form"] for name in rounds(settings)]
    done += [
        each.forms.tolist() for each in (*map(read_gold, training.gold_files(settings)), *gold.of_reviews(settings))
    ]
    passages = preannotating.sample(texts(settings), chosen, done, lambda error: print(f"presto: left out: {error}"))
    write_columns(output, sampling.table(passages))


def _columns(table: Path) -> Columns:
    return read_table(table, ["form"], others=True).columns


def project(settings: Settings, table: Path, output: Path) -> None:
    write_columns(output, preannotating.project(_columns(table), _general(settings)))


def simplify(settings: Settings, table: Path, output: Path) -> None:
    write_columns(output, preannotating.simplify(_columns(table), _general(settings)))


def disambiguate(settings: Settings, table: Path, output: Path) -> None:
    columns = preannotating.disambiguate(_columns(table), _latest(settings))
    write_columns(output, columns)
    page.write_page(NEXT / "report.html", "The next round", report.sample_sections(columns))


def anchor(settings: Settings) -> None:
    finder = following.finder(settings)
    journals, unplaced = anchor_rounds([ROUNDS / name / "merged.tsv" for name in rounds(settings)], finder)
    for name, each in journals.items():
        journal.write(Reviews(CORRECTIONS).folder(name) / f"sheets{JOURNAL}", each.corrections)
    write_tsv(UNPLACED, Problem._fields, unplaced)
    state.write(MOVES, Reviews(settings.annotations).followed(finder).moves)
    following.remember(finder)


def train_round(settings: Settings, output: Path) -> None:
    """Adapts the starting model to this round and those before it."""
    names = list(rounds(settings))
    golds = gold.of_rounds(names[: names.index(output.parent.name) + 1])
    output.mkdir(exist_ok=True)
    if golds:
        from presto.training import fit

        fit.train(golds, str(_starting(settings).tagger.model), settings.rounds.seed).save(output)


def _rounds_sections(settings: Settings) -> list[page.Section]:
    if not (names := list(rounds(settings))):
        return []
    scores = preannotating.score_rounds([ROUNDS / name for name in names], _starting(settings), retrains(settings))
    return [report.rounds_section(scores, {name: f"../gold/rounds/{name}/report.html" for name in names})]


def rounds_part(settings: Settings, output: Path) -> None:
    warnings = Reviews(settings.annotations, state.read(MOVES)).unapplied(texts(settings))
    for name, folder in rounds(settings).items():
        if waiting := len(read_table(ROUNDS / name / "conflicts.tsv", ["form"])):
            warnings.append(f"{folder}: tokens that wait for the adjudicator: {waiting:,}")
        problems = read_table(ROUNDS / name / "problems.tsv", ["kind"]).columns["kind"]
        if problems:
            warnings.append(f"{folder}: rows to check in {ROUNDS / name / 'problems.tsv'}: {len(problems):,}")
    if rounds(settings):
        if lost := len(read_table(UNPLACED, ["kind"])):
            warnings.append(f"{UNPLACED}: merged tokens that belong to none of the texts: {lost:,}")
        if settings.rounds.retrain and not retrains(settings):
            warnings.append("no model is trained between rounds: install presto with its `train` extra")
    stored.save(output, _rounds_sections(settings), warnings=warnings)


JOBS: dict[str, Callable[..., None]] = {
    "sample": sample,
    "project": project,
    "simplify": simplify,
    "disambiguate": disambiguate,
    "anchor": anchor,
    "train-round": train_round,
    "rounds": rounds_part,
}
