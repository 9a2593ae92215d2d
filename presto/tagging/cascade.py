"""The stages that lead from a document's tokens to all its fields, in their order."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from presto.columns import Array
from presto.document import Document
from presto.lexicon.lookup import Analyser
from presto.tagging import constraints
from presto.tagging.analysing import AnalysisFiller
from presto.tagging.choice import Chooser
from presto.tagging.draft import Draft, Proposals, Stage
from presto.tagging.given import overrule_own_fields, respect_people
from presto.tagging.model import Model
from presto.tagging.scoring import NetworkScorer, Scorer, TreeTaggerScorer
from presto.tagging.types import KnownTypes, with_boundaries

MAX_TYPES = 400_000  # past this, what is kept for each type is dropped, so memory does not grow with the corpus


def _scorer(model: Model, types: KnownTypes, proposals: Proposals, output: str) -> Scorer:
    if model.network:
        return NetworkScorer(model.network, types, proposals, bool(model.universal), output == "ud")
    assert model.treetagger
    return TreeTaggerScorer(model.treetagger, model.labels, types, proposals)


def _stages(model: Model, types: KnownTypes, proposals: Proposals, scorer: Scorer, output: str) -> list[Stage]:
    chooser = Chooser(types, proposals, model.network.inventory.features if model.network else ())
    stages: list[tuple[Stage, object]] = [  # each with whether it is needed
        # Tags.
        (scorer, True),
        (partial(constraints.apply_tag_rules, model.tag_rules, scorer, proposals), model.tag_rules),
        (partial(constraints.tell_marks_from_words, types, proposals), model.network),
        (partial(constraints.complete_latin, types, proposals), model.network),
        (partial(constraints.impose_patches, types, proposals), types.analyser.imposed_tags),
        (partial(constraints.impose_foreign_markup, types, proposals), True),
        # Lemmas, morphology and modern spellings.
        (chooser, True),
        (AnalysisFiller(model, types, proposals, chooser, output), True),
        (respect_people, True),
        # Annotators that read the analyses go here, and so profit from people's corrections.
    ]
    return [stage for stage, needed in stages if needed]


class Cascade:
    """The stages for one model and one tagset. They keep what they work out for each word type."""

    def __init__(self, model: Model, analyser: Analyser, output: str) -> None:
        self._types, proposals = KnownTypes(analyser), Proposals(model)
        scorer = _scorer(model, self._types, proposals, output)
        self.stages, self._piece = _stages(model, self._types, proposals, scorer, output), scorer.piece

    @property
    def is_full(self) -> bool:
        return len(self._types) > MAX_TYPES

    def prepare(self, forms: Sequence[str]) -> None:
        """Types are cheaper by the thousand: this takes those of several small documents at once."""
        self._types.numbers(forms)

    def tag(self, document: Document, universal: bool) -> None:
        types = self._types.numbers(document.forms.values).take(document.forms.codes)
        if self._piece and len(document) > self._piece:
            self._run_in_pieces(document, types, universal, self._piece)
        else:
            self._run(Draft(document, types, universal))
        overrule_own_fields(document, document.given)  # last, so that people stand over every annotator

    def _run_in_pieces(self, document: Document, types: Array, universal: bool, size: int) -> None:
        """Of whole sentences, so that what stages hand on takes little memory."""
        sentences, row = document.sentences, with_boundaries(types, document.sentences)
        cuts = np.union1d(sentences.searchsorted(range(0, len(document), size)), [len(sentences) - 1])
        pieces, filled = [], set[str]()
        for first, last in pairwise(cuts.tolist()):
            start, end = sentences[[first, last]].tolist()
            pieces.append(document.take(slice(start, end)))
            filled |= self._run(Draft(pieces[-1], types[start:end], universal, row[: start + first], row[end + last :]))
        document.adopt(Document.concat(pieces), filled)

    def _run(self, draft: Draft) -> set[str]:
        """Gives the fields that the stages filled."""
        before = draft.document.fields
        for stage in self.stages:
            stage(draft)
        after = draft.document.fields
        return {name for name in {*before, *after} if before.get(name) is not after.get(name)}
