"""Learns rules that move an attachment, with Brill's learner, and scores them on prepositional phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presto import trees
from presto.columns import Array, Column
from presto.document import Document
from presto.fields import NO_LINK
from presto.syntax import attachments
from presto.syntax.attachments import OTHER, SITES, MovablePhrases
from presto.syntax.words import KnownWords
from presto.tagging import corrections
from presto.tagging.corrections import TagRule
from presto.training import brill
from presto.training.brill import at

_TEMPLATES: list[brill.Template] = [
    (at("opener", 0),),
    *((at("opener", 0), at(name, 0)) for name in ("upos", "verb", "noun", "word")),
    *((at(name, 0),) for name in ("word", "verb", "noun")),
    (at("opener", 0), at("upos", 0), at("verb", 0)),
    (at("opener", 0), at("upos", 0), at("noun", 0)),
]
_NOUN, _VERB = SITES.index("noun"), SITES.index("verb")


def _learn(found: MovablePhrases, start: Column, right: Column, min_gain: int) -> list[TagRule]:
    whole = np.array([0, len(start)])
    return brill.learn(
        found.lemmas, whole, start, right, templates=_TEMPLATES, others=found.features, min_gain=min_gain
    )


def learn(gold: Document, parsed: Document) -> list[TagRule]:
    """`parsed` has the gold's words, from a parser that was not trained on them."""
    known, heads = KnownWords(), trees.rooted(parsed.array("head"))
    words = known.of(parsed)[0]
    found = attachments.phrases(known.words, words, heads)
    start, right = found.named(heads), found.named(trees.rooted(gold.array("head")))
    # Where the right head is at none of the sites, a rule can mend nothing, and breaks only what was right.
    is_unknown = (right.codes == len(SITES)) & (heads != gold.array("head"))[found.words]
    rules = _learn(found, start, right.changed(dict.fromkeys(np.flatnonzero(is_unknown).tolist(), "")), 2)
    return [rule for rule in rules if rule.new != OTHER]


class Attachments(NamedTuple):
    """Brill and Resnik's task: a prepositional phrase after a verb and a noun, which depends on one of the two."""

    phrases: MovablePhrases
    right: Column

    @classmethod
    def of(cls, gold: Document, tagged: Document) -> Attachments:
        known, heads = KnownWords(), trees.rooted(gold.array("head"))
        words = known.of(tagged)[0]
        found = attachments.phrases(known.words, words, heads)
        sites, relations = found.named(heads).codes, gold.labels("relation")
        kept = relations.where("case".__eq__)[found.firsts] & np.isin(sites, [_NOUN, _VERB])
        kept &= (found.sites[:, _VERB] >= 0) & (found.sites[:, _VERB] < found.sites[:, _NOUN])
        kept &= (
            relations.where(lambda name: not name.startswith("conj"))[found.words]
            & (gold.array("head") != NO_LINK)[found.words]
        )
        features = {name: each.take(kept) for name, each in found.features.items()}
        chosen = MovablePhrases(
            found.words[kept], found.firsts[kept], found.sites[kept], found.lemmas.take(kept), features
        )
        return cls(chosen, chosen.named(heads))

    def always_the_noun(self) -> Column:
        return Column(self.right.values, np.full(len(self.right), _NOUN, np.int32))

    def rules(self) -> list[TagRule]:
        return _learn(self.phrases, self.always_the_noun(), self.right, 2) if len(self.right) else []

    def by_rules(self, rules: Sequence[TagRule]) -> Array:
        """Whether each is attached rightly."""
        whole, found = np.array([0, len(self.right)]), self.phrases
        return (
            corrections.apply(rules, found.lemmas, whole, self.always_the_noun(), found.features).codes
            == self.right.codes
        )

    def by_parser(self, parsed: Document) -> Array:
        return self.phrases.named(trees.rooted(parsed.array("head"))).codes == self.right.codes
