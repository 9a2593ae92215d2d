"""The steps that make the parts of the project's report."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from presto.errors import InputError
from presto.project import layout
from presto.project.assembly import printable
from presto.project.settings import Settings
from presto.report import corpus, stored
from presto.settings import ScoreSettings


def _patched(settings: Settings, figures: Mapping[str, Any]) -> list[tuple[str, str, str, str, int]]:
    """Each row of the patches, with the tokens that it has changed."""
    from presto.lexicon.patches import read_patches
    from presto.lexicon.rules import SHIPPED_RULES, read_rules

    counts, tagger = Counter[str](), settings.tagger
    for noted in figures.values():
        counts.update(noted.get("patched", {}))
    patches = read_patches(tagger.patches, read_rules([SHIPPED_RULES, *tagger.rules])) if tagger.patches else []
    return [(printable(each.source), each.action, *each.entry[:2], counts[each.source]) for each in patches]


def corpus_part(settings: Settings, output: Path) -> None:
    from presto.formats.metadata_sheet import unused
    from presto.lexicon.coverage import LEVELS
    from presto.periods import OUTSIDE, UNDATED, in_order, period_of
    from presto.project import gathering, shards, training
    from presto.project.unread import unread
    from presto.steps.reading import sheet_at

    figures = shards.all_figures()
    gathering.write_side_files(settings, figures)
    missing = gathering.missing_forms(figures)
    gathering.write_missing(missing)

    texts = [text | {"path": printable(each["path"])} for each in figures.values() for text in each["texts"]]
    names = in_order([text["year"] for text in texts], settings.periods)
    periods: dict[str, list[Any]] = {name: [] for name in names}
    for text in texts:
        periods[period_of(text["year"], settings.periods)].append(text)
    heading = "Century" if settings.periods == "centuries" else "Period"
    sections = [
        corpus.overview_section(periods, heading),
        *corpus.texts_section(texts),
        *corpus.dates_section(texts),
        *corpus.coverage_section(periods, heading, LEVELS, missing, (UNDATED, OUTSIDE)),
        *corpus.patches_section(_patched(settings, figures)),
    ]
    warnings = unread(settings) + [unapplied for noted in figures.values() for unapplied in noted["unapplied"]]
    if sheet := sheet_at(settings.metadata):
        inputs = [path for path, _ in shards.find_texts(settings)] + training.gold_files(settings)
        warnings += map(str, unused(sheet, inputs))
    stored.save(output, sections, shards.all_errors(), warnings)


def change_part(settings: Settings, output: Path) -> None:
    from presto.report import change
    from presto.search.index import MANIFEST

    sections = []
    if (layout.INDEX / MANIFEST).exists():
        by = "century" if settings.periods == "centuries" else "period"
        sections = change.sections(layout.INDEX, by=by, **settings.report.model_dump())
    stored.save(output, sections)


def accuracy_part(settings: Settings, output: Path) -> None:
    """Scores the starting model. Those trained on this gold are scored on its held-out parts alone."""
    from presto.project import training
    from presto.report import evaluation, trees
    from presto.steps.scoring import score

    problems: list[InputError] = []
    taggers, sections = (replace(settings.tagger, tagset=None),), []
    wanted = ScoreSettings(taggers, settings.periods, settings.metadata, settings.training.curve)
    layout.EVALUATION.mkdir(parents=True, exist_ok=True)
    if (scored := score(training.gold_files(settings), wanted, problems.append)).tags:
        found = evaluation.write(scored.tags, layout.EVALUATION, of_trees=scored.tables)
        more = evaluation.tagsets(scored.tags), f"../{layout.EVALUATION.name}/index.html"
        sections = [
            evaluation.scores_section(found["scores"], scored.warnings(), "Accuracy", *more),
            *trees.sections(found),
        ]
        if len(found["calibration"]):
            sections.append(evaluation.calibration_section(found["calibration"]))
    stored.save(output, sections, map(str, problems))


def models_part(trained: Mapping[str, str], output: Path) -> None:
    from presto.project.training import manifest
    from presto.report import models

    shown = {period or "corpus": (Path(folder), manifest(folder)) for period, folder in trained.items()}
    stored.save(output, models.sections(shown))
