"""Puts what people say of a token, as its editor or its corrector, over what the tagger made of it."""

from collections.abc import Mapping
from functools import cache

from presto import tagset
from presto.document import CORRECTED, Analysis, Document, Given


def overrule(document: Document, given: Mapping[int, Given]) -> None:
    @cache
    def row_for(row: int, said: Given, target: str, verbatim: bool) -> int:
        return document.analyses.add(overruled(document.analyses.rows[row], said, target, verbatim))

    analysis, universal = document.tagged(), document.universal
    for token, said in given.items():
        # An editor's tag stays in the TEI whatever its tagset, so the other outputs show it too.
        analysis[token] = row_for(analysis[token], said, document.tagset, said.origin == "editor")
        if universal is not None:
            universal[token] = row_for(universal[token], said, "universal", False)
        if said.pos and document.confidence is not None:
            document.confidence[token] = 1
        if document.analyses.rows[analysis[token]].origin == "corrected":
            document.flags[token] |= CORRECTED


def overruled(row: Analysis, said: Given, target: str, verbatim: bool) -> Analysis:
    """`target` is a tagset, or "universal" for the UD counterpart, which cannot hold any other tag."""
    lemma, pos, morph = said.lemma or row.lemma, row.pos, row.morph
    name = "ud" if target == "universal" else target
    if name == "ud" and said.upos:
        said = said._replace(pos=said.upos)
    source = tagset.detect([said.pos]) if said.pos else name
    if said.pos and said.pos != row.pos:
        tags = tagset.equivalents(said.pos, lemma, source, name)
        if "AUX" in tags and source != "ud":
            tags += ("VERB",)  # only the context tells them apart, so the tagger's choice stands
        if row.pos not in tags and (tags or target != "universal"):
            pos, morph = next(iter(tags), said.pos), ""  # the morphology went with the former tag
        pos = said.pos if verbatim else pos
    if said.morph is not None:
        finest = next(iter(tagset.equivalents(said.pos or pos, lemma, source, "cattex")), "")
        morph = said.morph if verbatim else _morph(said.morph, morph, name == "ud", (finest, lemma, pos))
    origin = said.origin if said.lemma or said.origin == "corrected" else row.origin
    result = Analysis(row.form, lemma, pos, morph, said.norm or row.norm, origin)
    # A lemma or a tag that was only taken out is no correction.
    return row if said.origin == "corrected" and not (said.lemma and said.pos) and result[:5] == row[:5] else result


def _morph(said: str, own: str, ud: bool, word: tuple[str, str, str]) -> str:
    """`said` as UD or CATTEX writes it, or the tagger's `own` where that says the same, and perhaps more."""
    ours, (cattex, lemma, pos) = tagset.from_features(said), word
    is_cattex = any(part in tagset.MORPH_FEATURES for part in said.split("|"))
    if "=" not in said and said:  # an editor's own scheme
        return own if ud else said
    if said and is_cattex != ud:
        return said
    if tagset.features("", ours, "") == tagset.features("", tagset.from_features(own), ""):
        return own
    return tagset.features(cattex, ours, lemma, pos) if ud else ours
