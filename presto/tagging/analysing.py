"""The stage that turns each token's option into its analysis, in the tagset that was asked for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from presto import tagset
from presto.analyses import Analyses
from presto.columns import Array, Growing, one_of_each
from presto.fields import Analysis
from presto.tagging.choice import Chooser
from presto.tagging.draft import NO_PROPOSAL, Draft, Proposal, Proposals
from presto.tagging.lemmas import Lemmatiser
from presto.tagging.model import Model
from presto.tagging.types import KnownTypes
from presto.tagging.universal import as_universal
from presto.tagging.weighing import GUESS

_UD_LABELS = 1 << 8  # more than a UD head has


class RowCache:
    """The row of each pair of an option and a variant. Most options are met with one variant, found by indexing."""

    def __init__(self, make: Callable[[Array, Array], Array]) -> None:
        self._make = make
        self._variant, self._row = Growing(np.int64), Growing(np.int32)
        self._others: dict[int, int] = {}

    def rows(self, options: Array, variants: Array) -> Array:
        size = max(len(self._row), int(options.max(initial=0)) + 1)
        self._variant.pad(size, -1)
        self._row.pad(size, 0)
        if len(new := (self._variant.array.take(options) < 0).nonzero()[0]):
            new = new.take(one_of_each(options.take(new), self._row.array))
            self._variant.array[options.take(new)] = variants.take(new)
            self._row.array[options.take(new)] = self._make(options.take(new), variants.take(new))
        rows = self._row.array.take(options)
        if len(others := (self._variant.array.take(options) != variants).nonzero()[0]):
            rows[others] = self._other_rows(options.take(others), variants.take(others))
        return rows

    def _other_rows(self, options: Array, variants: Array) -> Array:
        pairs = variants.astype(np.int64) * (1 << 31) + options
        keys, examples, places = np.unique(pairs, return_index=True, return_inverse=True)
        if len(new := examples[[key not in self._others for key in keys.tolist()]]):
            made = self._make(options.take(new), variants.take(new))
            self._others.update(zip(pairs.take(new).tolist(), made.tolist(), strict=True))
        return np.array(list(map(self._others.__getitem__, keys.tolist())), np.int32)[places]


class AnalysisFiller:
    """`output` is the model's own tagset, or any of the three, through the proposals' categories."""

    def __init__(self, model: Model, types: KnownTypes, proposals: Proposals, chooser: Chooser, output: str) -> None:
        self._model, self._types, self._proposals, self._chooser = model, types, proposals, chooser
        self._output, self._lemmatiser = output, Lemmatiser(model, types.analyser)
        self._analyses = Analyses()
        self._own, self._ud = RowCache(self._add_own), RowCache(self._add_ud)

    def __call__(self, draft: Draft) -> None:
        ud = None
        if draft.universal or self._output == "ud":
            labels = NO_PROPOSAL if draft.ud_labels is None else draft.ud_labels
            ud = self._ud.rows(draft.options, draft.proposals.astype(np.int64) * _UD_LABELS + labels - NO_PROPOSAL)
        own = ud if ud is not None and self._output == "ud" else self._own.rows(draft.options, draft.proposals)
        draft.document.set_analyses(self._analyses, own, ud if draft.universal else None)
        draft.document.set_tagger(self._model.name, self._output)
        draft.document.fill("confidence", draft.confidence)

    def _add_own(self, options: Array, proposals: Array) -> Array:
        rows = np.empty(len(options), np.int32)
        for places, analyses in self._analysed(options, proposals, self._output):
            rows[places] = self._stored(analyses)
        return rows

    def _add_ud(self, options: Array, variants: Array) -> Array:
        proposals, labels = np.divmod(variants, _UD_LABELS)
        is_own, rows = self._model.tagset == "ud", np.empty(len(options), np.int32)

        def upos(proposal: int, label: int) -> str:
            if label != NO_PROPOSAL:
                return self._model.universal[label]
            return self._proposals.rows[proposal].tag if is_own else ""

        for places, analyses in self._analysed(options, proposals, None):
            tags = map(upos, proposals[places].tolist(), (labels[places] + NO_PROPOSAL).tolist())
            rows[places] = self._stored(list(map(as_universal, analyses, tags, repeat(is_own))))
        return rows

    def _stored(self, analyses: Sequence[Analysis]) -> Array:
        return self._analyses.extend(map(self._model.cased, analyses) if self._model.lemma_case else analyses)

    def _analysed(self, options: Array, numbers: Array, output: str | None) -> Iterator[tuple[Array, list[Analysis]]]:
        """Where the options that have a candidate stand, with their analyses; then those that must be guessed."""
        known, candidates = self._types, self._chooser.candidate.array.take(options)
        for guessed in (False, True):
            if not len(places := ((candidates == GUESS) == guessed).nonzero()[0]):
                continue
            types = self._chooser.type.array.take(options.take(places)).tolist()
            forms, folded = list(map(known.forms.__getitem__, types)), list(map(known.folded.__getitem__, types))
            proposals = list(map(self._proposals.rows.__getitem__, numbers.take(places).tolist()))
            categories = [proposal.category for proposal in proposals]
            if guessed:
                entries, words = None, self._lemmatiser.guessed(forms, folded, categories)
            else:
                found = candidates.take(places)
                entries, paths = known.entry.array.take(found), known.path.array.take(found)
                words = self._lemmatiser.from_entries(forms, folded, categories, entries, paths)
            for at, proposal in enumerate(proposals if self._proposals.have_lemmas else ()):
                if proposal.lemma not in ("", words.lemmas[at]):
                    words.lemmas[at], words.origins[at] = proposal.lemma, "corpus"
            tags = self._tags(proposals, words.lemmas, entries, output)
            rows = zip(forms, words.lemmas, tags, words.morphs, words.norms, words.origins, strict=True)
            # This is Analysis._make, without a Python call for each row.
            yield places, list(map(tuple.__new__, repeat(Analysis), rows))

    def _tags(
        self, proposals: list[Proposal], lemmas: list[str], entries: Array | None, output: str | None
    ) -> list[str]:
        """With no `output`, the categories."""
        if output == self._model.tagset:
            return [proposal.tag for proposal in proposals]
        tags = [proposal.category for proposal in proposals]
        if output != "presto":
            return tags
        if entries is not None:
            # In Presto, an adjective that has the form of a participle is a participle.
            adjectives = [at for at, tag in enumerate(tags) if tag == "ADJqua"]
            for at, participle in zip(adjectives, self._types.analyser.participles(entries[adjectives]), strict=True):
                tags[at] = participle or "ADJqua"
        return tagset.all_to_presto(tags, lemmas)
