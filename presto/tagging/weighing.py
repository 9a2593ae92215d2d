"""The evidence for each of a token's candidates. The chooser weighs it, and training learns the weights."""

from typing import NamedTuple

import numpy as np

from presto import resources, tagset
from presto.columns import Array, spread
from presto.lexicon.engine import PATH_BITS
from presto.lexicon.lookup import COST_WEIGHT
from presto.lexicon.store import hashes
from presto.tagging import evidence
from presto.tagging.evidence import CHOICE_BITS, Evidence
from presto.tagging.types import KnownTypes, neighbours

GUESS = -1  # in place of a candidate

# What an entry loses, before anything is learnt, for a tag that is not the token's; and the score of a guess.
KINDRED_LOSS, OTHER_LOSS, NEVER = 5.0, 10.0, 1000.0
GUESS_LOSS = 12.0
_PLAIN_COST = 2.0
_NAME = tagset.CATTEX.index("NOMpro")
_RULES_WEIGHED = 3  # the last of a path
_OF_RULES, _OF_CONTEXT = 20, 30  # the numbers of those features


def tag_losses(of_first_format: bool) -> Array:
    """For each category of a token, and each of an entry.

    Names and foreign words take no other entry, and only a verb can have a lemma that is its infinitive.
    A model of the first format gives the analyses that it always gave.
    """
    place = tagset.CATTEX.index
    table = np.full((len(tagset.CATTEX),) * 2, OTHER_LOSS, np.float32)
    table[:, list(map(place, ("VERcjg", "VERppe", "VERppa")))] = OTHER_LOSS if of_first_format else NEVER
    for group in resources.groups("kindred_tags"):
        tags = list(map(place, group))
        table[np.ix_(tags, tags)] = KINDRED_LOSS
    table[[place("NOMpro"), place("ETR")]] = NEVER
    table[:, place("NOMpro")] = NEVER
    np.fill_diagonal(table, 0)
    return table


class Choices(NamedTuple):
    """For some pairs of a type and a category: a row for each candidate, then one for the guess."""

    pair: Array
    type: Array
    category: Array
    candidate: Array
    entry: Array  # for the guess, 0, as are the next two
    weight: Array
    cost: Array
    loss: Array

    def take(self, rows: Array) -> Choices:
        return Choices(*(column.take(rows) for column in self))


class Weigher:
    NEIGHBOURS = 6  # the features `of_context` that come first, and tell of the words around

    def __init__(self, types: KnownTypes, learnt: Evidence) -> None:
        self._types, self._learnt, self._losses = types, learnt, tag_losses(not types.tells_bare)
        rewrites = types.analyser.engine.rewrites
        self._rewrites = hashes(f"{each.rule.id} {each.source} {each.target}" for each in rewrites)

    def rows(self, types: Array, categories: Array) -> Choices:
        known, analyser = self._types, self._types.analyser
        starts = known.starts.take(types)
        counts = known.starts.take(types + 1) - starts + 1
        pair, candidate = np.arange(len(types)).repeat(counts), spread(starts, counts)
        guesses = counts.cumsum() - 1
        candidate[guesses] = 0
        entry, cost, category = known.entry.take(candidate), known.cost.take(candidate), categories[pair]
        weight = known.score.take(candidate) + COST_WEIGHT * cost
        loss = self._losses[category, analyser.tag.take(analyser.lexicon.inflection.take(entry))]
        loss[guesses], candidate[guesses] = GUESS_LOSS, GUESS
        # The tag was chosen in context, so an entry that has it and needs little gives way to none that lacks it.
        has_plain = np.zeros(len(types), bool)
        has_plain[pair[(loss == 0) & (cost <= _PLAIN_COST)]] = True
        loss[(loss > 0) & has_plain.take(pair)] = NEVER
        # Nor does a user's own entry for the form give way to any other, whatever has been learnt of that one.
        if len(own := ((entry >= analyser.first_patched) & (cost == 0) & (loss == 0)).nonzero()[0]):
            loss[np.setdiff1d(np.isin(pair, pair.take(own)).nonzero()[0], own)] = NEVER
        return Choices(pair, types.take(pair), category, candidate, entry, weight, cost, loss)

    def lemma_hashes(self, entries: Array) -> Array:
        lexicon = self._types.analyser.lexicon
        return lexicon.lemma_hashes.take(lexicon.lemma.take(entries))

    def of_spelling(self, rows: Choices) -> Array:
        """The slots of what holds for a row wherever its type stands. The first two name the word."""
        known, analyser, real = self._types, self._types.analyser, rows.candidate != GUESS
        distinct, places = np.unique(rows.type, return_inverse=True)
        form = hashes(map(known.folded.__getitem__, distinct.tolist())).take(places)
        capital = np.array([known.forms[each][0].isupper() for each in distinct.tolist()], bool).take(places)
        tag = tagset.HASHES.take(analyser.tag.take(analyser.lexicon.inflection.take(rows.entry))) * real
        lemma, kind = self.lemma_hashes(rows.entry) * real, 2 * rows.loss.astype(int) + (rows.category == _NAME)
        weight, cost = (rows.weight.clip(-8, 12) + 8).astype(int), (2 * rows.cost + 0.9).astype(int)
        features = [
            (form, lemma, kind),
            (lemma, tag, kind),
            (tagset.HASHES.take(rows.category), tag),
            (kind, weight),
            (kind, cost, known.bare.take(rows.type)),
            (kind, weight // 3, cost // 3),
            (kind, capital, cost // 3),
        ]
        paths = known.path.take(rows.candidate * real)
        steps = (paths >> PATH_BITS * step & (1 << PATH_BITS) - 1 for step in range(_RULES_WEIGHED))
        rules = (evidence.slots([(self._rewrites.take(step),)], CHOICE_BITS, _OF_RULES) for step in steps)
        return np.concatenate([evidence.slots(features, CHOICE_BITS), *rules])

    def of_context(
        self, types: Array, categories: Array, sentences: Array, tokens: Array, counts: Array, candidates: Array
    ) -> Array:
        """The slots for some tokens of a text, each with `counts` of the `candidates`. Most name the lemma."""
        known, learnt = self._types, self._learnt
        lemma = self.lemma_hashes(known.entry.take(candidates))
        is_old = (
            known.in_old_spelling(types, sentences).take(sentences.searchsorted(tokens, "right") - 1).repeat(counts)
        )
        place = learnt.lemmas.searchsorted(lemma).clip(max=len(learnt.lemmas) - 1)
        frequency = learnt.frequencies[place, is_old.astype(int)] * (learnt.lemmas.take(place) == lemma)
        words = (known.best_lemma.take(neighbours(types, sentences, tokens, at)) for at in (-2, -1, 1, 2))
        tags = (tagset.HASHES.take(neighbours(categories, sentences, tokens, at)) for at in (-1, 1))
        features = [
            *((lemma, side.repeat(counts)) for side in (*words, *tags)),
            (lemma, is_old),
            (is_old, frequency),
            (is_old, (2 * known.cost.take(candidates) + 0.9).astype(int)),
        ]
        return evidence.slots(features, CHOICE_BITS, _OF_CONTEXT)
