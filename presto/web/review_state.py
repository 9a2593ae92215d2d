"""What the review pages keep in memory between requests: the model, the open texts and their votes."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, wraps
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from flask import abort, current_app

from presto.document import CORRECTED, Document
from presto.errors import PrestoError
from presto.fields import TREE
from presto.gold import reviews, work
from presto.gold.corrections import Journal, corrections_at
from presto.gold.following import Finder
from presto.gold.merge import Merge
from presto.gold.open_journal import OpenJournal, stamp
from presto.gold.opinions import Poll
from presto.gold.people import DECISIONS, is_decisions
from presto.gold.polling import poll_journals
from presto.gold.reviews import Reviews
from presto.gold.votes import Lemmas
from presto.settings import MergeSettings
from presto.translation import gettext
from presto.web.open_text import OpenText
from presto.web.site import Site

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

KEPT_OPEN = 6


class Case(NamedTuple):
    """What an adjudicator has to settle."""

    merge: Merge  # with their boundaries, but without their answers
    decisions: OpenJournal

    def open_arcs(self) -> dict[str, int]:
        tokens = np.flatnonzero(self.merge.unsettled(TREE)).tolist()
        return {"open": len(tokens - self.merge.linker.arcs(self.decisions.arcs).keys()), "total": len(tokens)}


class ReviewState:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.lock = RLock()  # the pipeline's caches and the journals are not for two threads at once
        self.summaries: dict[str, tuple[object, dict[str, Any]]] = {}  # see `listing`
        self._open: dict[Hashable, tuple[object, Any]] = {}

    @cached_property
    def pipeline(self) -> Pipeline:
        from presto.pipeline import load

        return self.site.pipeline() if self.site.pipeline else load()

    @cached_property
    def finder(self) -> Finder:
        def read(path: Path) -> Document:
            return self.pipeline.read(path, force=True)

        return self.site.finder or Finder(self.site.texts, read, lambda path: f"{path} {stamp(path)}")

    @cached_property
    def lemmas(self) -> Lemmas:
        return self.site.lemmas or Lemmas(lambda: self.pipeline)

    def look_for_texts(self) -> None:
        if self.site.find_texts and (texts := self.site.find_texts()) != self.site.texts:
            self.site.texts = self.finder.texts = texts
            self._open.clear()  # corrections may now be another text's

    def reviews(self) -> Reviews:
        """Enough for a list of the work: only corrections whose text has lost its name are followed."""
        filed = Reviews(self.site.annotations)
        if set(filed.names()) <= set(self.site.texts):
            return filed
        return filed.followed(self.finder, (lot for lot in filed.lots() if lot.home not in self.site.texts))

    def _remember[Kept](self, key: Hashable, state: object, make: Callable[[], Kept]) -> Kept:
        entry = self._open.pop(key, None)
        self._open[key] = entry if entry and entry[0] == state else (state, make())
        if len(self._open) > KEPT_OPEN:
            del self._open[next(iter(self._open))]
        return self._open[key][1]

    def _read(self, name: str, path: Path) -> Document:
        if self.site.read:
            return self.site.read(name, path)
        doc = self.pipeline.read_tagged(path)
        if doc.confidence is None and doc.tagset == self.pipeline.tagset:
            # TEI does not store confidences. Where the model would now say otherwise, it has none in the tag.
            again = self.pipeline.tag(replace(doc))
            if again.confidence is not None:
                same = np.array(doc.column("pos").tolist(), object) == again.column("pos").tolist()
                doc.fill("confidence", np.where(doc.flags & CORRECTED, 1, again.confidence * same))
        return doc

    def text(self, name: str) -> OpenText:
        if name not in self.site.texts:
            self.look_for_texts()
        path = self.site.texts.get(name) or abort(404, gettext("%(name)s was not found.", name=name))

        def opened() -> OpenText:
            doc = self._read(name, path)
            tagger = self.site.tagger or (lambda piece: self.pipeline.giving(doc.tagset))
            return OpenText(doc, path, name, self.site.annotations, self.finder, self.pipeline, tagger)

        return self._remember(path, stamp(path), opened)

    def poll_round(self, files: list[Path]) -> tuple[Poll, list[Journal]]:
        return work.poll_work(work.find_work(files), lambda: abort(404), self.lemmas, MergeSettings(check=False))

    def case(self, name: str) -> Case:
        """Of `texts/<text>`, or of a round of sheets."""
        folder = self.site.annotations / name
        if name.startswith(f"{reviews.FOLDER}/"):
            text = self.text(name.partition("/")[2])
            files = [path for path in text.reviews.files(text.name) if not is_decisions(path)]

            def polled() -> tuple[Poll, list[Journal], OpenJournal]:
                journals = text.reviews.journals(text.name, files.__contains__)
                poll, tables = poll_journals(text.doc, text.doc.tagset, journals, base=text.anchored)
                return poll, tables, text.journal_at(folder / DECISIONS)

            version = text.anchored.version
        elif folder in work.rounds_in(self.site.annotations):
            files, version = [path for path in work.files_in(folder) if not is_decisions(path)], ""

            def polled() -> tuple[Poll, list[Journal], OpenJournal]:
                poll, tables = self.poll_round(files)
                return poll, tables, OpenJournal(folder / DECISIONS, poll.base, poll.tagset, None)
        else:
            abort(404, gettext("%(name)s was not found.", name=name))
        state = [version, *((path, stamp(path)) for path in files)]
        poll, tables, opened = self._remember(folder, state, polled)
        opened.refresh()

        def merged() -> Merge:
            levels = Journal(opened.path, None, corrections_at(poll.base, list(opened.levels.items()), poll.tagset))
            return Merge(poll, self.lemmas, [*tables, levels])

        return Case(self._remember((folder, "merged"), (state, dict(opened.levels)), merged), opened)

    def warm_up(self) -> None:
        """Loads the model and the likeliest text, while the user is still reaching for the browser."""
        with self.lock, suppress(PrestoError):  # the page that needs them will show the fault
            self.pipeline.candidates(["la"])
            found, texts = self.reviews(), self.site.texts
            edits = [(path.stat().st_mtime, name) for name in found.reviewed(texts) for path in found.files(name)]
            if edits or len(texts) == 1:
                self.text(max(edits)[1] if edits else next(iter(texts)))


def with_state(view: Callable[[ReviewState], Any]) -> Callable[[], Any]:
    """For a view that needs the state, which one request has at a time."""

    @wraps(view)
    def locked() -> Any:
        state: ReviewState = current_app.extensions["review"]
        with state.lock:
            return view(state)

    return locked
