"""The first stage, which gives each token a proposal: by the network, or by TreeTagger."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from presto import tagset
from presto.columns import Array, Growing
from presto.lexicon.lookup import Candidates
from presto.tagging.draft import Draft, Proposal, Proposals
from presto.tagging.features import Describer
from presto.tagging.model import Label
from presto.tagging.network import MAIN, MARGIN, UNIVERSAL, Network
from presto.tagging.types import SIGN_TAGS, KnownTypes, with_boundaries

if TYPE_CHECKING:
    from presto.tagging.treetagger import TreeTagger


class NetworkScorer:
    """`has_ud` says that the network has a UD head, and `gives_ud` that the output is in UD tags."""

    piece: int | None = 1 << 15  # tokens at a time: fewer are slower, and more take more memory

    def __init__(self, network: Network, types: KnownTypes, proposals: Proposals, has_ud: bool, gives_ud: bool) -> None:
        self._network, self._has_ud, self._gives_ud = network, has_ud, gives_ud
        self._describer = Describer(types.analyser, network.inventory)
        self._of_tag = {row.tag: number for number, row in reversed(list(enumerate(proposals.rows)))}
        self._is_verb = proposals.categories.array == tagset.CATTEX.index("VERcjg")
        # Room that is never written costs nothing, and spares a large corpus the copying.
        self._first_layer = Growing(np.int16, network.width, room=1 << 20)
        self._first_layer.append(network.boundary())
        types.listeners.append(self._add_types)

    def _add_types(self, forms: Sequence[str], folded: list[str], found: Candidates) -> None:
        self._first_layer.append(self._network.first_layer(*self._describer.describe(forms, folded, found)))

    def __call__(self, draft: Draft) -> None:
        own, edge = with_boundaries(draft.types, draft.document.sentences), np.zeros(MARGIN, np.int32)
        before, after = np.append(edge, draft.before[-MARGIN:]), np.append(draft.after[:MARGIN], edge)
        read, places = np.concatenate([before[-MARGIN:], own, after[:MARGIN]]), own.nonzero()[0]
        heads = [MAIN, UNIVERSAL] if self._has_ud and (draft.universal or self._gives_ud) else [MAIN]
        predictions, states = self._network.predict(self._first_layer.array, read, heads, self._is_verb)
        draft.proposals = predictions[0].label.take(places)
        draft.ud_labels = predictions[1].label.take(places) if UNIVERSAL in heads else None
        draft.confidence = predictions[-1 if self._gives_ud else 0].confidence.take(places)
        draft.morphology = partial(self._morphology, states, places)

    def _morphology(self, states: Array, places: Array, tokens: Array) -> Array:
        return self._network.morphology(states.take(places.take(tokens), 0))

    def proposal(self, word_type: int, tag: str) -> int:
        return self._of_tag[tag]


class TreeTaggerScorer:
    piece: int | None = None  # the program is started for each piece, so a document is not cut

    def __init__(self, parameters: Path, labels: Sequence[Label], types: KnownTypes, proposals: Proposals) -> None:
        self._parameters, self._types, self._proposals = parameters, types, proposals
        self._categories: dict[str, list[str]] = {}
        for row in proposals.rows:
            self._categories.setdefault(row.tag, []).append(row.category)
        # What a tag stood for in the model's own gold comes before what it could stand for.
        self._categories |= {tag: [row.category for row in labels if row.tag == tag] for tag, _ in labels}
        self._known: dict[tuple[int, str, str], int] = {}

    @cached_property
    def _program(self) -> TreeTagger:
        """Not before it is needed: a file can be read without it."""
        from presto.tagging.treetagger import TreeTagger

        return TreeTagger(self._parameters)

    def __call__(self, draft: Draft) -> None:
        answers = zip(draft.types.tolist(), self._program.analyse(draft.document), strict=True)
        numbers = (self.proposal(word_type, tag, lemma or "") for word_type, (tag, lemma) in answers)
        draft.proposals = np.fromiter(numbers, np.int32, len(draft.types))

    def proposal(self, word_type: int, tag: str, lemma: str = "") -> int:
        if (key := (word_type, tag, lemma)) not in self._known:
            self._known[key] = self._proposals.number(Proposal(tag, self._category(*key), lemma))
        return self._known[key]

    def _category(self, word_type: int, tag: str, lemma: str) -> str:
        """A tag may stand for several, or be of a tagset that we do not know. Then the lexicon tells."""
        possible = self._categories.get(tag, tagset.CATTEX)
        if len(possible) == 1:
            return possible[0]
        offered = map(self._types.analyser.lexicon.lemma_and_tag, self._types.entries(word_type).tolist())
        fitting = (pos for own, pos in offered if pos in possible and lemma in ("", own))
        fallback = SIGN_TAGS[self._types.sign.array[word_type]]
        return next(fitting, fallback if fallback in possible else possible[0])


Scorer = NetworkScorer | TreeTaggerScorer
