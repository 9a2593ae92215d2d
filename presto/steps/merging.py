"""From people's work to its tables and its report."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from presto import outputs
from presto.gold import results, work
from presto.gold.merge import Merge
from presto.gold.votes import Lemmas
from presto.pipeline import load_with
from presto.report import gold, page
from presto.settings import MergeSettings


def merge(files: Sequence[Path], output: Path, settings: MergeSettings, force: bool) -> results.Results:
    """Decisions that were typed into the conflict tables of `output` are kept."""
    pipeline = cache(partial(load_with, settings.tagger))
    found = work.apart_from(work.find_work(files, leave_out=output), output)
    poll, decisions = work.poll_work(found, pipeline, lemmas := Lemmas(pipeline), settings)
    kept, spent = work.keep_decisions(poll, output)
    merged = Merge(poll, lemmas, [*decisions, *kept])
    with outputs.staged(output, "merge", force, spent=spent) as stage:
        made = results.results_of(merged)
        results.write(made, stage)
        page.write_page(stage / "report.html", "Merge", gold.merge_sections(made), ", ".join(merged.annotators))
    return made
