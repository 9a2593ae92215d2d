"""The stage that chooses each token's entry in the lexicon: by its tag, frequency, rule cost and morphology."""

from collections.abc import Sequence

import numpy as np

from presto import resources, tagset
from presto.columns import Array, Growing, one_of_each, spread
from presto.lexicon.lookup import COST_WEIGHT
from presto.tagging.draft import Draft, Proposals
from presto.tagging.features import morph_table
from presto.tagging.types import KnownTypes

GUESS = -1  # in place of a candidate

# An option's prior is its weighted log frequency, less its rules' cost, less a loss for a tag that is not the same.
FREQUENCY_WEIGHT, RULE_WEIGHT = 0.6, 1.8
KINDRED_LOSS, OTHER_LOSS, _NEVER = 5.0, 10.0, 1000.0
GUESS_PRIOR = -12.0
RIVAL_MARGIN = 6.0  # an entry further behind the best cannot win on its morphology
MORPHOLOGY_WEIGHT = 0.5


def tag_losses() -> Array:
    """For each category of a token, and each of an entry. Names and foreign words take no other entry."""
    place = tagset.CATTEX.index
    table = np.full((len(tagset.CATTEX),) * 2, OTHER_LOSS, np.float32)
    for group in resources.groups("kindred_tags"):
        tags = list(map(place, group))
        table[np.ix_(tags, tags)] = KINDRED_LOSS
    table[[place("NOMpro"), place("ETR")]] = _NEVER
    table[:, place("NOMpro")] = _NEVER
    np.fill_diagonal(table, 0)
    return table


def _best_of_each(scores: Array, counts: Array) -> Array:
    """Where each group of `counts` scores has its first highest."""
    firsts = counts.cumsum() - counts
    winners = (scores == np.maximum.reduceat(scores, firsts).repeat(counts)).nonzero()[0]
    return winners.take(winners.searchsorted(firsts))


class Chooser:
    """An option is a type with a category and one of its candidates, or GUESS.

    The options of one type and category are rivals, and are numbered in a row. They are worked out once, so that
    only their morphology is weighed for each token. `features` are those that `Draft.morphology` tells of.
    """

    def __init__(self, types: KnownTypes, proposals: Proposals, features: Sequence[str]) -> None:
        self._types, self._proposals, self._losses = types, proposals, tag_losses()
        # A rule's cost counts for more where morphology can answer it: alone, it would read dist as dît.
        self._rule_weight = RULE_WEIGHT if features else FREQUENCY_WEIGHT * COST_WEIGHT
        self._features_of_inflection = morph_table(types.analyser.lexicon.inflections, features)
        # The first rival: for each type and category, or else for a type and a proposal that has a lemma.
        self._first = Growing(np.int32, len(tagset.CATTEX), room=1 << 18)
        self._first_with_lemma: dict[tuple[int, int], int] = {}
        self.type, self.candidate = Growing(np.int32), Growing(np.int64)
        self._rivals, self._inflection, self._prior = Growing(np.int64), Growing(np.int64), Growing(np.float32)
        for column in (self.type, self.candidate, self._rivals, self._inflection, self._prior):
            column.pad(1, 0)  # so that option 0 can mean "not worked out yet"

    def __call__(self, draft: Draft) -> None:
        options = self._first_rivals_with_lemmas(draft) if self._proposals.have_lemmas else self._first_rivals(draft)
        counts = self._rivals.array.take(options)
        if len(tokens := (counts > 1).nonzero()[0]):
            counts = counts.take(tokens)
            rivals = spread(options.take(tokens).astype(np.intp), counts)
            scores = self._prior.array.take(rivals)
            if draft.morphology:
                features = self._features_of_inflection.take(self._inflection.array.take(rivals), 0)
                odds = draft.morphology(tokens).repeat(counts, 0)
                scores = MORPHOLOGY_WEIGHT * np.einsum("ij,ij->i", features, odds) + scores
            options[tokens] = rivals.take(_best_of_each(scores, counts))
        draft.options = options

    def _first_rivals(self, draft: Draft) -> Array:
        self._first.pad(len(self._types), 0)
        table = self._first.array.reshape(-1)
        cells = draft.types.astype(np.intp) * len(tagset.CATTEX) + self._proposals.categories.array.take(
            draft.proposals
        )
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
            firsts = self._add(types, self._proposals.categories.array.take(proposals), lemmas)
            self._first_with_lemma.update(zip(new, firsts.tolist(), strict=True))
        return np.fromiter(map(self._first_with_lemma.__getitem__, pairs), np.int32, len(pairs))

    def _add(self, types: Array, categories: Array, lemmas: Sequence[str] = ()) -> Array:
        """Works out the rivals for each type with its category and its lemma, if any. Gives the first of each."""
        known, analyser = self._types, self._types.analyser
        # A row for each candidate of each pair, then one for the guess.
        starts = known.starts.array.take(types)
        counts = known.starts.array.take(types + 1) - starts + 1
        pair, candidate = np.arange(len(types)).repeat(counts), spread(starts, counts)
        candidate[counts.cumsum() - 1] = GUESS
        real = (candidate != GUESS).nonzero()[0]
        found = candidate.take(real)
        entries = known.entry.array.take(found)

        inflection = np.zeros(len(pair), np.int64)
        inflection[real] = analyser.lexicon.inflection.take(entries)
        loss = self._losses[categories.take(pair.take(real)), analyser.tag.take(inflection.take(real))]
        if lemmas:
            rows = zip(pair.take(real).tolist(), map(analyser.lexicon.lemma_and_tag, entries.tolist()), strict=True)
            loss[np.array([lemmas[at] not in ("", lemma) for at, (lemma, _) in rows], bool)] = _NEVER
        cost = known.cost.array.take(found)
        frequency = known.score.array.take(found) + COST_WEIGHT * cost
        prior = np.full(len(pair), GUESS_PRIOR, np.float32)
        prior[real] = FREQUENCY_WEIGHT * frequency - self._rule_weight * cost - loss

        # Only entries with the very tag compete on morphology; otherwise the best row stands alone.
        best = _best_of_each(prior, counts)
        exact = np.zeros(len(pair), bool)
        exact[real] = loss == 0
        kept = exact & exact.take(best).repeat(counts) & (prior >= prior.take(best).repeat(counts) - RIVAL_MARGIN)
        kept[best] = True
        pair = pair[kept]
        rivals = np.bincount(pair, minlength=len(types))
        firsts = rivals.cumsum() - rivals + len(self.type)
        self.type.append(types.take(pair))
        self.candidate.append(candidate[kept])
        self._rivals.append(rivals.take(pair))
        self._inflection.append(inflection[kept])
        self._prior.append(prior[kept])
        return firsts
