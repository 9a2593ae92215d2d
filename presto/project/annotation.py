"""The steps of a round of annotation, with the project's texts, models and settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from presto.document import Analysis, Document
from presto.errors import InputError, PrestoError
from presto.formats import sheet
from presto.formats.gold import read_gold
from presto.formats.tables import read_table
from presto.gold import corrections, disambiguation, progress, projection, sampling, work
from presto.gold.checks import Problem
from presto.gold.merge import merge_journals
from presto.gold.projection import Columns
from presto.gold.reviews import Reviews
from presto.gold.rounds import anchor_rounds
from presto.gold.votes import Lemmas
from presto.gold.workbook import write_columns, write_tsv
from presto.pipeline import Pipeline
from presto.project import following, layout, state, training
from presto.project.following import texts
from presto.project.periods import period_of
from presto.project.rounds import CORRECTIONS, MODERN, MOVES, NEXT, ROUNDS, UNPLACED, retrains, rounds
from presto.project.settings import Settings
from presto.project.taggers import Taggers, load_pipeline
from presto.report import gold as report
from presto.report import page, stored
from presto.tagging.model import MANIFEST


def _general(settings: Settings) -> Pipeline:
    return load_pipeline(settings, settings.model, settings.tagset)


def _reader(settings: Settings, pipeline: Pipeline) -> Callable[[Path], Document]:
    rows = training.metadata_sheet(settings)

    def read(path: Path) -> Document:
        document = pipeline.read(path, force=True)  # nothing is written over it
        if rows:
            sheet.apply(rows, document)
        return document

    return read


def _trained(names: list[str]) -> list[Path]:
    models = (ROUNDS / name / progress.MODEL for name in names)
    return [model for model in models if (model / MANIFEST).exists()]


def _model(settings: Settings, after: list[str]) -> tuple[Pipeline, bool]:
    """What pre-annotates the round that follows these, and whether it is the modern model."""
    if trained := _trained(after) if retrains(settings) else []:
        return load_pipeline(settings, trained[-1], _general(settings).tagset), False
    if settings.rounds.start == "modern":
        return load_pipeline(settings, MODERN, "ud"), True
    return _general(settings), False


def _simplify(settings: Settings, columns: Columns) -> Columns:
    table = settings.rounds.tags or projection.SIMPLIFIED_TAGS
    return projection.simplify(columns, _general(settings).tagset, table)


def _annotator(settings: Settings, after: list[str]) -> progress.Annotate:
    pipeline, modern = _model(settings, after)
    if modern:
        return partial(disambiguation.by_modern_model, pipeline=pipeline, tagset=_general(settings).tagset)
    return partial(disambiguation.by_period_model, pipeline=pipeline)


def sample(settings: Settings, output: Path) -> None:
    wanted, names = settings.rounds, list(rounds(settings))
    pipeline, _ = _model(settings, names)
    # Positions must be those of the tagging job, so the project's own model cuts the text into tokens.
    read = _reader(settings, _general(settings))
    done = [read_table(ROUNDS / name / "merged.tsv", ["form"]).columns["form"] for name in names]
    done += [read_gold(path).forms.tolist() for path in training.gold_files(settings)]
    done += [document.forms.tolist() for document in reviewed_gold(settings)]

    def documents() -> Iterator[tuple[str, Document]]:
        for name, path in texts(settings).items():
            try:
                document = read(path)
            except InputError as error:
                print(f"Left out: {error}")
                continue
            yield name, pipeline.tag(document) if wanted.sampling == "uncertain" else document

    period = partial(period_of, periods=settings.periods)
    passages = sampling.sample(
        documents(),
        wanted.tokens,
        wanted.sampling,
        passage_tokens=wanted.passage,
        period=period,
        seed=wanted.seed,
        done=done,
    )
    if not passages:
        raise PrestoError(f"no passage of {settings.texts} is left to sample")
    write_columns(output, sampling.table(passages))


def _columns(table: Path) -> Columns:
    return read_table(table, ["form"], others=True).columns


def project(settings: Settings, table: Path, output: Path) -> None:
    write_columns(output, projection.project(_columns(table), _general(settings)))


def simplify(settings: Settings, table: Path, output: Path) -> None:
    write_columns(output, _simplify(settings, _columns(table)))


def disambiguate(settings: Settings, table: Path, output: Path) -> None:
    columns = _annotator(settings, list(rounds(settings)))(_columns(table))
    write_columns(output, columns)
    page.write_page(NEXT / "report.html", "The next round", report.sample_sections(columns))


def anchor(settings: Settings) -> None:
    finder = following.finder(settings)
    unplaced = anchor_rounds([ROUNDS / name / "merged.tsv" for name in rounds(settings)], finder, CORRECTIONS)
    write_tsv(UNPLACED, Problem._fields, unplaced)
    reviews = Reviews(settings.annotations).followed(finder)
    state.write(MOVES, reviews.moves)
    following.remember(finder)


def _round_gold(names: list[str]) -> list[Document]:
    paths = (ROUNDS / name / "gold.tsv" for name in names)
    return [read_gold(path) for path in paths if len(read_table(path, ["form"]))]


def reviewed_gold(settings: Settings) -> Iterator[Document]:
    """For each text, the sentences whose every token is settled in the review page."""
    pipeline, paths, reviews = cache(lambda: _general(settings)), texts(settings), following.reviews(settings)
    known = Lemmas(pipeline)
    for name in reviews.reviewed(paths):
        document = replace(_reader(settings, pipeline())(paths[name]), tagset=pipeline().tagset)
        merge = merge_journals(document, reviews.journals(name), known)
        lemmas, tags, sentences = merge.column("lemma"), merge.column("pos"), dict[int, list[Analysis]]()
        for token in work.training_tokens(merge).tolist():
            row = Analysis(merge.forms[token], lemmas[token], tags[token])
            sentences.setdefault(int(merge.sentences.searchsorted(token, "right")), []).append(row)
        if sentences:
            gold = Document.from_analyses(sentences.values(), document.tagset, document.path)
            gold.texts[0].metadata = document.texts[0].metadata
            yield gold


def annotated_gold(settings: Settings) -> list[Document]:
    """What the rounds and the review page add to the gold that the project trains on."""
    return [*_round_gold(list(rounds(settings))), *reviewed_gold(settings)]


def train_round(settings: Settings, output: Path) -> None:
    """Adapts the starting model to this round and those before it."""
    names = list(rounds(settings))
    golds = _round_gold(names[: names.index(output.parent.name) + 1])
    output.mkdir(exist_ok=True)
    if golds:
        from presto.training import fit

        fit.train(golds, _model(settings, [])[0].model, settings.rounds.seed).save(output)


def _rounds_sections(settings: Settings) -> list[page.Section]:
    if not (names := list(rounds(settings))):
        return []
    general, start = _general(settings), _annotator(settings, [])

    def from_forms(columns: Columns) -> Columns:
        modern = settings.rounds.start == "modern"
        return start(_simplify(settings, projection.project(columns, general)) if modern else columns)

    def after(model: Path) -> progress.Annotate:
        return _annotator(settings, [model.parent.name]) if retrains(settings) else from_forms

    folders = [ROUNDS / name for name in names]
    links = {name: f"../gold/rounds/{name}/report.html" for name in names}
    return [report.rounds_section(list(progress.score_rounds(folders, from_forms, after)), links)]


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


def review_reader(settings: Settings) -> tuple[Callable[[], Pipeline], Callable[[str, Path], Document]]:
    """For the review page: the general pipeline, and a text as the workflow tags it, before any journal."""

    @cache
    def taggers() -> Taggers:
        folders = {lesson.period: layout.MODELS / name for name, lesson in training.lessons(settings).items()}
        trained = {period: str(folder) for period, folder in folders.items() if (folder / MANIFEST).exists()}
        return Taggers(settings, training.chosen_models(settings, trained))

    def read(name: str, path: Path) -> Document:
        document = _reader(settings, taggers().general)(path)
        taggers().tag([document], universal=False)
        corrections.apply(document, Reviews(CORRECTIONS), name)
        return document

    return lambda: taggers().general, read


STEPS: dict[str, Callable[..., None]] = {
    "sample": sample,
    "project": project,
    "simplify": simplify,
    "disambiguate": disambiguate,
    "anchor": anchor,
    "train": train_round,
    "report": rounds_part,
}
