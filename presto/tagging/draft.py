"""What the stages of the cascade hand on to each other, and the one protocol that they follow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.columns import Array, Growing
from presto.document import Document
from presto.tagging.model import Model

NO_PROPOSAL = -1


class Proposal(NamedTuple):
    """What a tagger says of a token, before its entry in the lexicon is chosen."""

    tag: str  # in the model's own tagset
    category: str  # the CATTEX tag whose entries it stands for
    lemma: str = ""  # TreeTagger has one of its own


class Proposals:
    """Numbers them. The model's labels come first, so the network's outputs are these numbers already."""

    def __init__(self, model: Model) -> None:
        self.rows = [Proposal(*label) for label in model.labels]
        self.categories = Growing(np.int32)  # of each, as an index into tagset.CATTEX
        self.categories.append(np.array([tagset.CATTEX.index(row.category) for row in self.rows]))
        self.have_lemmas = False
        self._numbers = {row: number for number, row in enumerate(self.rows)}
        # Foreign text and patches can call for a category that the model's corpus never had.
        usual = {row.category: row for row in reversed(self.rows)}
        self.of_category = {
            pos: self.number(usual.get(pos) or Proposal(tagset.convert(pos, "", model.tagset), pos))
            for pos in tagset.CATTEX
        }

    def number(self, proposal: Proposal) -> int:
        if proposal not in self._numbers:
            self._numbers[proposal] = len(self.rows)
            self.rows.append(proposal)
            self.have_lemmas |= bool(proposal.lemma)
            self.categories.append(np.array([tagset.CATTEX.index(proposal.category)]))
        return self._numbers[proposal]


def _empty() -> Array:
    return np.zeros(0, np.int32)


@dataclass
class Draft:
    """Some whole sentences on their way through the cascade. Each array has a cell for each token."""

    document: Document
    types: Array  # see KnownTypes
    universal: bool  # whether the document is to have UD analyses beside its own
    # If it is a piece of a longer document: the types that stand around it, with a boundary after each sentence.
    before: Array = field(default_factory=_empty)
    after: Array = field(default_factory=_empty)

    # Filled by the stage that scores tags, and changed by those that constrain them.
    proposals: Array = field(default_factory=_empty)
    ud_labels: Array | None = None  # from the network's UD head; NO_PROPOSAL leaves the tag to the table
    confidence: Array | None = None
    morphology: Callable[[Array], Array] | None = None  # for some of the tokens, the log odds of each feature
    # Filled by the stage that chooses entries: see Chooser.
    options: Array = field(default_factory=_empty)

    def impose(self, tokens: Array, proposals: Array | int) -> None:
        """For what markup or a patch decides, and leaves no doubt about."""
        self.proposals[tokens] = proposals
        if self.confidence is not None:
            self.confidence[tokens] = 1
        if self.ud_labels is not None:
            self.ud_labels[tokens] = NO_PROPOSAL


# A stage fills its own part of the draft, and the last one gives the document its analyses.
Stage = Callable[[Draft], None]
