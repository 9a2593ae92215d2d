"""What the review pages keep in memory between requests: the model, the open texts and their journals."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import numpy as np
from flask import abort, current_app

from presto import tagset
from presto.columns import Array, Column
from presto.document import CORRECTED, Document
from presto.errors import InputError, PrestoError
from presto.fields import FIELDS
from presto.formats.token_table import ASKED
from presto.gold import reviews, work
from presto.gold.anchors import AnchoredText
from presto.gold.corrections import Answer
from presto.gold.dividing import as_it_was_corrected
from presto.gold.following import Finder
from presto.gold.merge import Merge, merge_journals
from presto.gold.open_journal import OpenJournal, journal_path, stamp
from presto.gold.people import DECISIONS, is_decisions, owner
from presto.gold.reviews import Reviews
from presto.gold.sampling import doubtful
from presto.gold.votes import Lemmas
from presto.settings import MergeSettings
from presto.tagset import equivalents
from presto.web.language import label
from presto.web.site import Site

if TYPE_CHECKING:
    from presto.pipeline import Pipeline

PAGE_TOKENS = 350
KEPT_OPEN = 4


@dataclass
class OpenText:
    doc: Document
    path: Path
    name: str
    annotations: Path
    finder: Finder
    journals: dict[Path, OpenJournal] = field(default_factory=dict)

    @cached_property
    def anchored(self) -> AnchoredText:
        return AnchoredText.of(self.doc)

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews(self.annotations).of_text(self.name, self.anchored, self.finder)

    @cached_property
    def doubtful(self) -> Array:
        return doubtful(self.doc)

    @cached_property
    def pages(self) -> Array:
        """Page bounds, on a sentence's start wherever one is near."""
        even = np.arange(0, len(self.doc), PAGE_TOKENS)
        starts = self.doc.sentences[np.searchsorted(self.doc.sentences, even)]
        return np.unique([0, *np.where(starts - even < PAGE_TOKENS, starts, even).tolist(), len(self.doc)])

    @cached_property
    def folded(self) -> Column:
        types = Column.of(form.casefold() for form in self.doc.forms.values)
        return types.take(self.doc.forms.codes)

    @cached_property
    def _asked(self) -> dict[str, Column]:
        return {name: self.doc.column(name) for name in ASKED}

    def proposed(self, token: int) -> Answer:
        return {name: column[token] or FIELDS[name].blank for name, column in self._asked.items()}

    def like(self, token: int) -> list[int]:
        """The other tokens with this form, capitals aside, that the tagger analysed in the same way."""
        alike = np.flatnonzero(self.folded.codes == self.folded.codes[token])
        for column in self._asked.values():
            alike = alike[column.codes[alike] == column.codes[token]]
        return alike[alike != token].tolist()

    def opened(self, annotator: str) -> OpenJournal:
        return self.journal_at(journal_path(self.reviews.folder(self.name), annotator))

    def journal_at(self, path: Path) -> OpenJournal:
        read = partial(self.reviews.journals, self.name, lambda other: owner(other) == owner(path))
        opened = self.journals.setdefault(path, OpenJournal(path, self.anchored, self.doc.tagset, self.path, read))
        opened.refresh()
        return opened


class ReviewState:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.lock = RLock()  # the pipeline's caches and the journals are not for two threads at once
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

    def reviews(self) -> Reviews:
        """Enough for a list of the work: only corrections whose text has lost its name are followed."""
        filed = Reviews(self.site.annotations)
        if set(filed.names()) <= set(self.site.texts):
            return filed
        with self.lock:
            return filed.followed(self.finder, (lot for lot in filed.lots() if lot.home not in self.site.texts))

    def _remember(self, key: Hashable, state: object, make: Callable[[], Any]) -> Any:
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
        path = self.site.texts.get(name) or abort(404, label("review.no_such", name=name))

        def opened() -> OpenText:
            text = OpenText(self._read(name, path), path, name, self.site.annotations, self.finder)
            with suppress(InputError):  # a damaged journal is reported where it is shown
                if journals := text.reviews.journals(name):
                    return replace(text, doc=as_it_was_corrected(text.doc, journals, self.pipeline, force=True))
            return text

        return self._remember(path, stamp(path), opened)

    def tags(self, name: str) -> list[str]:
        own = self.pipeline.tags if name == self.pipeline.tagset else []
        return sorted({*own, *tagset.TAGS.get(name, ())})

    def candidates(self, forms: list[str], target: str) -> dict[str, list[Answer]]:
        """The lemmas and tags that the lexicon offers."""
        found: dict[str, list[Answer]] = {}
        for form, readings in zip(forms, self.pipeline.candidates(forms), strict=True):
            pairs = ((one.lemma, tag) for one in readings for tag in equivalents(one.pos, one.lemma, "cattex", target))
            found[form] = [{"lemma": lemma, "pos": tag} for lemma, tag in dict.fromkeys(pairs)]
        return found

    def dispute(self, name: str) -> tuple[Merge, OpenJournal]:
        """The votes on `texts/<text>` or on a round of sheets, and the adjudicator's journal."""
        folder = self.site.annotations / name
        if name.startswith(f"{reviews.FOLDER}/"):
            return self._text_dispute(self.text(name.partition("/")[2]), folder)
        if folder not in work.rounds_in(self.site.annotations):
            abort(404, label("review.no_such", name=name))
        files = [path for path in work.files_in(folder) if not is_decisions(path)]

        def merge() -> tuple[Merge, OpenJournal]:
            merged = work.merge_work(work.find_work(files), lambda: abort(404), self.lemmas, MergeSettings(check=False))
            return merged, OpenJournal(folder / DECISIONS, merged.anchored, merged.tagset, None)

        merged, opened = self._remember(folder, [(path, stamp(path)) for path in files], merge)
        opened.refresh()
        return merged, opened

    def _text_dispute(self, text: OpenText, folder: Path) -> tuple[Merge, OpenJournal]:
        files = [path for path in text.reviews.files(text.name) if not is_decisions(path)]

        def merge() -> Merge:
            journals = text.reviews.journals(text.name, files.__contains__)
            return merge_journals(text.doc, text.doc.tagset, journals, self.lemmas)

        state = [text.anchored.version, *((path, stamp(path)) for path in files)]
        return self._remember(folder, state, merge), text.journal_at(folder / DECISIONS)

    def warm_up(self) -> None:
        """Loads the model and the likeliest text, while the user is still reaching for the browser."""
        with self.lock, suppress(PrestoError):  # the page that needs them will show the fault
            self.candidates(["la"], self.pipeline.tagset)
            found, texts = self.reviews(), self.site.texts
            edits = [(path.stat().st_mtime, name) for name in found.reviewed(texts) for path in found.files(name)]
            if edits or len(texts) == 1:
                self.text(max(edits)[1] if edits else next(iter(texts)))


def current_state() -> ReviewState:
    state: ReviewState = current_app.extensions["review"]
    return state
