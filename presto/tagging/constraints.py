"""The stages that change a tagger's proposals, where something else knows better."""

import re
from collections.abc import Sequence

import numpy as np

from presto import tagset
from presto.columns import Column
from presto.document import FOREIGN, NAMED
from presto.lexicon.numerals import CARDINAL, ORDINAL
from presto.tagging import corrections
from presto.tagging.draft import NO_PROPOSAL, Draft, Proposals
from presto.tagging.guesser import OPEN_CLASSES
from presto.tagging.scoring import Scorer
from presto.tagging.types import SIGN_TAGS, TAG_BITS, KnownTypes
from presto.tokenizer import word_lists

_IS_PUNCTUATION = np.array([pos.startswith("PON") for pos in tagset.CATTEX])
_IS_VERB = np.array([pos.startswith("VER") for pos in tagset.CATTEX])
# For each tag, those of which a known word must have one: see KnownTypes.tags.
_NEEDED = np.where(_IS_VERB, TAG_BITS[_IS_VERB].sum(), TAG_BITS * np.equal(tagset.CATTEX, "NOMpro"))
_IS_OPEN = np.isin(tagset.CATTEX, OPEN_CLASSES)
_IS_CONTRACTION = np.array([pos.startswith("PRE.") for pos in tagset.CATTEX])
_ADVERB, _NOUN = map(tagset.CATTEX.index, ("ADVgen", "NOMcom"))
_SURE, _FAR = 0.9, 1.0  # a confidence, and a difference in cost
_FOREIGN = "ETR"
_KNOWN = -6.0  # a score: see lookup.Candidates
_NUMERAL_TAGS = {CARDINAL: ("ADJcar", "DETcar", "PROcar", "ADJord", "PROord"), ORDINAL: ("ADJord", "PROord")}
# A clause may be Latin if it has this many foreign words, and one in so many of its tokens. A longer clause than
# the last figure is a text without punctuation, not a quotation.
_FEWEST_FOREIGN, _ONE_FOREIGN_IN, _LONGEST_CLAUSE = 2, 3, 200


def apply_tag_rules(rules: Sequence[corrections.TagRule], scorer: Scorer, proposals: Proposals, draft: Draft) -> None:
    used, places = np.unique(draft.proposals, return_inverse=True)
    before = Column.of(proposals.rows[number].tag for number in used.tolist()).take(places)
    after = corrections.apply(rules, draft.document.forms, draft.document.sentences, before)
    for token in np.flatnonzero(after.codes != before.codes).tolist():
        draft.proposals[token] = scorer.proposal(int(draft.types[token]), after[token])


def tell_marks_from_words(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """The corpora lack many marks, such as quotes and dashes, so the network can take one for a word."""
    signs = types.sign.take(draft.types)
    as_punctuation = _IS_PUNCTUATION.take(proposals.categories.array).take(draft.proposals)
    mistaken = ((signs > 0) != as_punctuation).nonzero()[0]
    draft.proposals[mistaken] = np.array([proposals.of_category[pos] for pos in SIGN_TAGS]).take(signs.take(mistaken))


def tell_numerals(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """The corpora have few Roman numerals, and some of those as names."""
    kinds = types.roman.take(draft.types)
    if not len(tokens := kinds.nonzero()[0]):
        return
    categories = proposals.categories.take(draft.proposals.take(tokens))
    for kind, tags in _NUMERAL_TAGS.items():
        mistaken = (kinds.take(tokens) == kind) & ~np.isin(categories, list(map(tagset.CATTEX.index, tags)))
        draft.impose(tokens[mistaken], proposals.of_category[tags[0]])


def follow_lexicon(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """A word that the lexicon has, and only as something else, is no verb; nor a name, if it has no capital."""
    categories = proposals.categories.take(draft.proposals)
    tokens = _NEEDED.take(categories).nonzero()[0]
    own = draft.types.take(tokens)
    is_lacking = (types.tags.take(own) & _NEEDED.take(categories.take(tokens)) == 0) & (
        types.best_score.take(own) > _KNOWN
    )
    for token, number in zip(tokens[is_lacking].tolist(), own[is_lacking].tolist(), strict=True):
        if _IS_VERB[categories[token]] or types.forms[number].islower():
            _, tag = types.analyser.lexicon.lemma_and_tag(types.entries(number)[0])
            draft.proposals[token] = proposals.of_category[tag]


def prefer_plain_readings(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """Where the network hesitates, an adverb or a contraction is not taken for a misspelling of another word.

    So guere is guère before guerre, and desdites is no participle. An adverb can be a verb's usual spelling, as peu is.
    """
    assert draft.confidence is not None
    categories, analyser = proposals.categories.take(draft.proposals), types.analyser
    tokens = ((draft.confidence < _SURE) & _IS_OPEN.take(categories)).nonzero()[0]
    own, chosen = draft.types.take(tokens), categories.take(tokens)
    firsts = types.starts.take(own) * (types.best_score.take(own) > _KNOWN)
    best = analyser.tag.take(analyser.lexicon.inflection.take(types.entry.take(firsts)))
    as_noun = (best == _ADVERB) & (chosen == _NOUN) & (types.tags.take(own) & TAG_BITS[_NOUN] > 0)
    for at in ((firsts > 0) & (_IS_CONTRACTION.take(best) | as_noun)).nonzero()[0].tolist():
        entries, costs = types.entries(own[at]), types.cost.array[firsts[at] :]
        is_chosen = analyser.tag.take(analyser.lexicon.inflection.take(entries)) == chosen[at]
        if (costs[: len(entries)][is_chosen] >= costs[0] + _FAR).all():
            draft.proposals[tokens[at]] = proposals.of_category[tagset.CATTEX[best[at]]]
            if draft.ud_labels is not None:
                draft.ud_labels[tokens[at]] = NO_PROPOSAL


def complete_latin(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """The words that the network read as French, such as non and est, in clauses that are foreign otherwise."""
    foreign = draft.proposals == proposals.of_category[_FOREIGN]
    if np.count_nonzero(foreign) < _FEWEST_FOREIGN:
        return
    opens_clause = types.sign.take(draft.types) > 0
    opens_clause[draft.document.sentences[:-1]] = True
    starts = opens_clause.nonzero()[0]
    counts, sizes = np.add.reduceat(foreign, starts, dtype=np.int32), np.diff(starts, append=len(foreign))
    doubtful = (counts >= _FEWEST_FOREIGN) & (_ONE_FOREIGN_IN * counts >= sizes) & (sizes <= _LONGEST_CLAUSE)
    latin = re.compile(word_lists()["latin"])
    for start, size in zip(starts[doubtful].tolist(), sizes[doubtful].tolist(), strict=True):
        others = {token: types.folded[draft.types[token]] for token in range(start, start + size) if not foreign[token]}
        words = [token for token, form in others.items() if form.isalpha()]
        if all(latin.fullmatch(others[token]) for token in words):
            draft.proposals[words] = proposals.of_category[_FOREIGN]


def impose_marked_names(proposals: Proposals, draft: Draft) -> None:
    draft.impose((draft.document.flags & NAMED).nonzero()[0], proposals.of_category["NOMpro"])


def impose_patches(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """The tags that the user has `set`."""
    tags = types.analyser.imposed_tags
    numbers, places = np.unique(draft.types, return_inverse=True)
    by_type = [proposals.of_category.get(tags.get(types.folded[n], ""), NO_PROPOSAL) for n in numbers.tolist()]
    imposed = np.array(by_type, np.int32)[places]
    tokens = np.flatnonzero(imposed != NO_PROPOSAL)
    draft.impose(tokens, imposed[tokens])


def impose_foreign_markup(types: KnownTypes, proposals: Proposals, draft: Draft) -> None:
    """Figures and punctuation are the same in any language."""
    marked = (draft.document.flags & FOREIGN).nonzero()[0]
    marked = marked[types.sign.take(draft.types.take(marked)) == 0]
    is_figure = np.array([types.forms[number].isdigit() for number in draft.types.take(marked).tolist()], bool)
    draft.impose(marked[~is_figure], proposals.of_category[_FOREIGN])
