"""The stages that lead from a document's tokens to all its fields, in their order."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from presto.columns import Array
from presto.document import Document
from presto.lexicon.lookup import Analyser
from presto.tagging import constraints
from presto.tagging.agreeing import Alternatives
from presto.tagging.analysing import AnalysisFiller
from presto.tagging.choice import Chooser
from presto.tagging.division import Divider
from presto.tagging.draft import Draft, Proposals, Stage
from presto.tagging.given import overrule_analyses, overrule_own_fields
from presto.tagging.model import Model
from presto.tagging.phrases import Phrases
from presto.tagging.reading import AsRead
from presto.tagging.scoring import NetworkScorer, Scorer, TreeTaggerScorer
from presto.tagging.types import KnownTypes, with_boundaries

MAX_TYPES = 400_000  # past this, what is kept for each type is dropped, so memory does not grow with the corpus

# Once a document has its analyses, each of these fills its own fields of it. They profit from people's corrections.
ANNOTATORS: list[Callable[[Document], None]] = []


def _scorer(model: Model, types: KnownTypes, proposals: Proposals, output: str) -> Scorer:
    if model.network:
        return NetworkScorer(model.network, types, proposals, bool(model.universal), output == "ud")
    assert model.treetagger
    return TreeTaggerScorer(model.treetagger, model.labels, types, proposals)


def _tag_stages(model: Model, types: KnownTypes, proposals: Proposals, scorer: Scorer) -> list[Stage]:
    stages: list[tuple[Stage, object]] = [  # each with whether it is needed
        (scorer, True),
        (partial(constraints.apply_tag_rules, model.tag_rules, scorer, proposals), model.tag_rules),
        (partial(constraints.tell_marks_from_words, types, proposals), model.network),
        (partial(constraints.tell_numerals, types, proposals), model.network),
        (partial(constraints.follow_lexicon, types, proposals), model.network and types.tells_bare),
        (partial(constraints.prefer_plain_readings, types, proposals), model.network and types.tells_bare),
        (partial(constraints.complete_latin, types, proposals), model.network),
        (partial(constraints.impose_marked_names, proposals), True),
        (partial(constraints.impose_patches, types, proposals), types.analyser.imposed_tags),
        (partial(constraints.impose_foreign_markup, types, proposals), True),
    ]
    return [stage for stage, needed in stages if needed]


class Cascade:
    """The stages for one model and one tagset. They keep what they work out for each word type."""

    def __init__(self, model: Model, analyser: Analyser, output: str) -> None:
        inventory = model.network.inventory if model.network else None
        self.types, self.proposals = KnownTypes(analyser, not inventory or inventory.tells_bare), Proposals(model)
        self.divider = Divider(self.types, model.evidence.division)
        self.chooser = Chooser(self.types, self.proposals, model.evidence, inventory.features if inventory else ())
        scorer = _scorer(model, self.types, self.proposals, output)
        self.tag_stages, self._piece = _tag_stages(model, self.types, self.proposals, scorer), scorer.piece
        self._filler = AnalysisFiller(model, self.types, self.proposals, self.chooser, output)
        self._alternatives = cache(partial(Alternatives, model, analyser))
        self._phrases = Phrases(analyser) if analyser.phrases else None

    @property
    def is_full(self) -> bool:
        return len(self.types) > MAX_TYPES

    def prepare(self, documents: Sequence[Document]) -> None:
        self.types.prepare([document.forms for document in documents])

    def tag(self, document: Document, universal: bool) -> None:
        read = AsRead(document, self.types, self.divider.cutter)
        if self._piece and len(read.document) > self._piece:
            self._run_in_pieces(read.document, read.types, universal, self._piece)
        else:
            self._run(Draft(read.document, read.types, universal))
        read.hand_back()
        if self._phrases:
            given = self._phrases.given(document, self._alternatives(document.tagset))
            overrule_analyses(document, given, self._alternatives)
        overrule_analyses(document, document.given, self._alternatives)
        for annotator in ANNOTATORS:
            annotator(document)
        overrule_own_fields(document, document.given)  # last, so that people stand over every annotator

    def _run_in_pieces(self, document: Document, types: Array, universal: bool, size: int) -> None:
        """Of whole sentences, so that what stages hand on takes little memory."""
        sentences, row = document.sentences, with_boundaries(types, document.sentences)
        cuts = np.union1d(sentences.searchsorted(range(0, len(document), size)), [len(sentences) - 1])
        plain, pieces = Document(document.path, document.forms, sentences, document.flags), []
        for first, last in pairwise(cuts.tolist()):
            start, end = sentences[[first, last]].tolist()
            pieces.append(plain.take(slice(start, end)))
            self._run(Draft(pieces[-1], types[start:end], universal, row[: start + first], row[end + last :]))
        document.adopt(Document.concat(pieces), ["confidence"])

    def _run(self, draft: Draft) -> None:
        for stage in self.tag_stages:
            stage(draft)
        self.chooser(draft)
        self._filler(draft)
