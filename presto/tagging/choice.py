"""The stage that chooses each token's entry in the lexicon, by learnt weights for the evidence of `weighing`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presto import tagset
from presto.columns import Array, Growing, one_of_each, spread
from presto.tagging import evidence
from presto.tagging.draft import Draft, Proposals
from presto.tagging.evidence import Evidence
from presto.tagging.features import morph_table
from presto.tagging.types import KnownTypes
from presto.tagging.weighing import NEVER, Choices, Weigher

WEIGHED_MARGIN = 11.0  # a row further behind by frequency, cost and tag alone is given up
RIVAL_MARGIN = 6.0  # an entry further behind the best cannot win on its context
SUBJUNCTIVE_LOSS = 3.0  # where no network tells of mood: dist is then dit, though dît is a cheaper rule away


def _best_of_each(scores: Array, counts: Array) -> Array:
    """Where each group of `counts` scores has its first highest."""
    firsts = counts.cumsum() - counts
    winners = (scores == np.maximum.reduceat(scores, firsts).repeat(counts)).nonzero()[0]
    return winners.take(winners.searchsorted(firsts))


def _differ(values: Array, counts: Array) -> Array:
    """For each group of `counts` values, whether they are not all the same."""
    firsts = counts.cumsum() - counts
    return np.logical_or.reduceat(values != values.take(firsts).repeat(counts), firsts)


class Contest(NamedTuple):
    """The tokens that have several rivals, and the evidence on each rival."""

    tokens: Array
    counts: Array
    rivals: Array
    morphology: Array
    of_lemmas: Array  # the rivals of those tokens whose lemma is in doubt, as places among all
    slots: Array  # for these


class Chooser:
    """An option is a type with a category and one of its candidates, or GUESS.

    The options of one type and category are rivals, and are numbered in a row. They are worked out once, so that
    only their context is weighed for each token. `features` are those that `Draft.morphology` tells of.
    """

    def __init__(self, types: KnownTypes, proposals: Proposals, learnt: Evidence, features: Sequence[str]) -> None:
        self._types, self._proposals, self._learnt = types, proposals, learnt
        self.weigher = Weigher(types, learnt)
        self._features_of_inflection = morph_table(types.analyser.lexicon.inflections, features)
        is_subjunctive = morph_table(types.analyser.lexicon.inflections, ["MODE=sub"])[:, 0]
        self._doubt = is_subjunctive * np.float32(0 if features else SUBJUNCTIVE_LOSS)
        # The first rival: for each type and category, or else for a type and a proposal that has a lemma.
        self._first = Growing(np.int32, len(tagset.CATTEX), room=1 << 18)
        self._first_with_lemma: dict[tuple[int, int], int] = {}
        self.type, self.candidate, self.prior = Growing(np.int32), Growing(np.int64), Growing(np.float32)
        self._rivals, self._inflection, self._lemmas_differ = Growing(np.int64), Growing(np.int64), Growing(bool)
        for column in (self.type, self.candidate, self.prior, self._rivals, self._inflection, self._lemmas_differ):
            column.pad(1, 0)  # so that option 0 can mean "not worked out yet"

    def __call__(self, draft: Draft) -> None:
        draft.options = self.first_rivals(draft)
        if contest := self.contest(draft):
            scores = self.prior.take(contest.rivals) + self._learnt.slopes[2] * contest.morphology
            scores[contest.of_lemmas] += evidence.weight(self._learnt.choice, contest.slots)
            draft.options[contest.tokens] = contest.rivals.take(_best_of_each(scores, contest.counts))

    def contest(self, draft: Draft) -> Contest | None:
        """While the draft's options are each token's first rival."""
        counts = self._rivals.take(draft.options)
        if not len(tokens := (counts > 1).nonzero()[0]):
            return None
        counts, firsts = counts.take(tokens), draft.options.take(tokens)
        rivals = spread(firsts.astype(np.intp), counts)
        morphology = np.zeros(len(rivals), np.float32)
        if draft.morphology:
            features = self._features_of_inflection.take(self._inflection.take(rivals), 0)
            morphology = np.einsum("ij,ij->i", features, draft.morphology(tokens).repeat(counts, 0))
        in_doubt = self._lemmas_differ.take(firsts)
        of_lemmas = in_doubt.repeat(counts).nonzero()[0]
        text = draft.types, self._proposals.categories.take(draft.proposals), draft.document.sentences
        candidates = self.candidate.take(rivals.take(of_lemmas))
        slots = self.weigher.of_context(*text, tokens[in_doubt], counts[in_doubt], candidates)
        return Contest(tokens, counts, rivals, morphology, of_lemmas, slots)

    def first_rivals(self, draft: Draft) -> Array:
        if self._proposals.have_lemmas:
            return self._first_rivals_with_lemmas(draft)
        self._first.pad(len(self._types), 0)
        table, categories = self._first.array.reshape(-1), self._proposals.categories.take(draft.proposals)
        cells = draft.types.astype(np.intp) * len(tagset.CATTEX) + categories
        options = table.take(cells)
        if len(tokens := (options == 0).nonzero()[0]):
            empty = cells.take(tokens)
            new = empty.take(one_of_each(empty, table))
            table[new] = self._add(*np.divmod(new, len(tagset.CATTEX)))
            options[tokens] = table.take(empty)
        return options

    def _first_rivals_with_lemmas(self, draft: Draft) -> Array:
        pairs = list(zip(draft.types.tolist(), draft.proposals.tolist(), strict=True))
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._first_with_lemma]:
            types, proposals = np.array(new).T
            lemmas = [self._proposals.rows[number].lemma for number in proposals.tolist()]
            firsts = self._add(types, self._proposals.categories.take(proposals), lemmas)
            self._first_with_lemma.update(zip(new, firsts.tolist(), strict=True))
        return np.fromiter(map(self._first_with_lemma.__getitem__, pairs), np.int32, len(pairs))

    def hopeful(self, types: Array, categories: Array, lemmas: Sequence[str] = ()) -> tuple[Choices, Array]:
        """The rows that are worth weighing, with their scores by frequency, cost and tag."""
        rows, (frequency, cost, _) = self.weigher.rows(types, categories), self._learnt.slopes
        prior = frequency * rows.weight + cost * rows.cost - rows.loss
        prior -= self._doubt.take(self._types.analyser.lexicon.inflection.take(rows.entry)) * (rows.candidate >= 0)
        if lemmas:
            entries = map(self._types.analyser.lexicon.lemma_and_tag, rows.entry.tolist())
            others = [lemmas[at] not in ("", lemma) for at, (lemma, _) in zip(rows.pair.tolist(), entries, strict=True)]
            prior[np.array(others) & (rows.candidate >= 0)] = -NEVER
        counts = np.bincount(rows.pair)
        kept = (prior >= prior.take(_best_of_each(prior, counts)).repeat(counts) - WEIGHED_MARGIN).nonzero()[0]
        return rows.take(kept), prior.take(kept)

    def _add(self, types: Array, categories: Array, lemmas: Sequence[str] = ()) -> Array:
        """Works out the rivals for each type with its category and its lemma, if any. Gives the first of each."""
        lexicon, (rows, prior) = self._types.analyser.lexicon, self.hopeful(types, categories, lemmas)
        counts, lemma = np.bincount(rows.pair), np.where(rows.candidate < 0, -1, lexicon.lemma.take(rows.entry))
        weighed = _differ(lemma, counts).repeat(counts).nonzero()[0]
        prior[weighed] += evidence.weight(self._learnt.choice, self.weigher.of_spelling(rows.take(weighed)))

        # Only entries with the very tag compete on their context; otherwise the best row stands alone.
        best, exact = _best_of_each(prior, counts), rows.loss == 0
        kept = exact & exact.take(best).repeat(counts) & (prior >= prior.take(best).repeat(counts) - RIVAL_MARGIN)
        kept[best] = True
        pair = rows.pair[kept]
        rivals = np.bincount(pair)
        firsts = rivals.cumsum() - rivals + len(self.type)
        self.type.append(rows.type[kept])
        self.candidate.append(rows.candidate[kept])
        self.prior.append(prior[kept])
        self._rivals.append(rivals.take(pair))
        self._inflection.append(lexicon.inflection.take(rows.entry[kept]))
        self._lemmas_differ.append(_differ(lemma[kept], rivals).take(pair))
        return firsts
