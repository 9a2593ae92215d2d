"""The list of texts and rounds, from which the other review pages are opened."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, render_template

from presto.errors import PrestoError
from presto.gold import work
from presto.gold.merge import Merge
from presto.gold.open_journal import stamp
from presto.gold.polling import merge_journals
from presto.gold.reviews import Reviews
from presto.steps.reading import described, sheet_at
from presto.translation import LANGUAGE
from presto.web import review_conflicts, review_text, review_trees
from presto.web.review_state import ReviewState, with_state
from presto.web.site import current_site

blueprint = Blueprint("review", __name__, url_prefix="/review")
blueprint.record(lambda setup: setup.app.extensions.update(review=ReviewState(setup.app.config["SITE"])))
blueprint.register_blueprint(review_text.blueprint)
blueprint.register_blueprint(review_trees.blueprint)
blueprint.register_blueprint(review_conflicts.blueprint)

_READING_TIME = 0.25  # seconds of one request. The page asks again for the rest, and others have their turn.

type Summary = dict[str, Any]


@blueprint.get("/")
def page() -> str:
    return render_template("review_list.html", annotator=current_site().annotator)


def _of_merge(merge: Merge) -> Summary:
    done = merge.asked() if not merge.poll.whole else merge.complete()
    people = [name for name in merge.annotators if name]
    return {"tokens": len(merge), "done": int(done.sum()), "conflicts": len(merge.conflicts()), "annotators": people}


def _of_text(state: ReviewState, reviews: Reviews, name: str, has_work: bool) -> Summary:
    doc = described(state.pipeline.read(state.site.texts[name], force=True), sheet_at(state.site.metadata))
    about = doc.texts[0].metadata
    found: Summary = {"title": about.title, "author": about.author, "year": about.year, "tokens": len(doc), "done": 0}
    if has_work:
        journals = reviews.journals(name)
        tags = next((one.tagset for each in journals for one in each.corrections[-1:]), "")
        found |= _of_merge(merge_journals(doc, tags, journals, state.lemmas))
    return found


def _of_round(state: ReviewState, files: list[Path]) -> Summary:
    poll, decisions = state.poll_round(files)
    return _of_merge(Merge(poll, state.lemmas, decisions))


@blueprint.get("/api/list")
@with_state
def listing(state: ReviewState) -> dict[str, Any]:
    """Each text and round as it is now. One that is `pending` is yet to be read, or read again."""
    state.look_for_texts()
    site, reviews = state.site, state.reviews()
    reviewed, deadline = set(reviews.reviewed(site.texts)), time.monotonic() + _READING_TIME

    def summary(key: str, files: list[Path], make: Callable[[], Summary]) -> Summary:
        stamps = LANGUAGE.get(), [(path, stamp(path)) for path in files]
        former, found = state.summaries.get(key, (None, {}))
        if former != stamps and time.monotonic() > deadline:
            return found | {"pending": True}
        if former != stamps:
            try:
                found = make()
            except PrestoError as error:
                found = {"error": str(error)}
            state.summaries[key] = stamps, found
        return found

    rounds, texts, sheet = {}, {}, [site.metadata] if site.metadata else []
    for folder in work.rounds_in(site.annotations):
        rounds[folder.name] = summary(folder.name, files := work.files_in(folder), partial(_of_round, state, files))
    for name in sorted(site.texts, key=lambda name: name not in reviewed):
        files = [site.texts[name], *sheet, *(reviews.files(name) if name in reviewed else ())]
        texts[name] = summary(f"texts/{name}", files, partial(_of_text, state, reviews, name, name in reviewed))
    return {
        "texts": [{"name": name, **texts[name]} for name in site.texts],
        "rounds": [{"name": name, **found} for name, found in rounds.items()],
        "orphans": [str(reviews.folder(name)) for name in reviews.orphans(site.texts)],
    }
