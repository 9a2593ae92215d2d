"""Puts people's corrections on a tagged text. They live outside it, so that no rerun can lose them."""

from presto import tagset
from presto.document import Document, Given
from presto.gold.journal import Correction, Misfit
from presto.gold.merge import merge_journals
from presto.gold.reviews import Reviews
from presto.gold.votes import Lemmas
from presto.tagging.given import overrule


def apply(doc: Document, reviews: Reviews, name: str, lemmas: Lemmas | None = None) -> list[Misfit]:
    """Corrects `doc` from the journals of the text `name`, and returns what could not be applied."""
    if not (journals := reviews.journals(name)):
        return []
    merge = merge_journals(doc, journals, lemmas)
    given, left_out, settled = {}, [], (merge.column("lemma"), merge.column("pos"))
    for token in merge.asked.nonzero()[0].tolist():
        lemma, pos = (column[token] for column in settled)
        if lemma and pos and (pos in tagset.TAGS.get(doc.tagset, pos.split()) or pos == doc[token].pos):
            given[token] = Given("corrected", lemma, pos)
        else:
            cause = f"it is not a {doc.tagset} tag" if lemma and pos else "it waits for the adjudicator"
            left_out.append(Misfit(journals[-1].path.parent, Correction(merge.wording.quote(token), lemma, pos), cause))
    overrule(doc, given)
    return [*merge.misfits, *left_out]
