"""The stage that puts what people say of a token, as its editor or its corrector, over what the tagger made of it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from presto import tagset
from presto.analyses import Given
from presto.document import CORRECTED, Document
from presto.fields import FIELDS, NO_LINK, TREE, Analysis, Kind, is_shared, names_of
from presto.tagging.agreeing import Alternatives

AlternativesIn = Callable[[str], Alternatives]  # by tagset

_OWN = names_of(lambda field: field.correctable and not is_shared(field) and not field.of_the_tree)
_UNIVERSAL = "universal"  # in place of a tagset: the UD counterpart, which cannot hold any other tag


def overrule(document: Document, given: Mapping[int, Sequence[Given]], lexicon: AlternativesIn) -> None:
    """For a document that has been through the cascade."""
    overrule_analyses(document, given, lexicon)
    overrule_own_fields(document, given)


def _bears_on_analysis(said: Given) -> bool:
    return not (said.values and set(TREE).issuperset(said.values))


def overrule_analyses(document: Document, given: Mapping[int, Sequence[Given]], lexicon: AlternativesIn) -> None:
    given = {at: own for at, each in given.items() if (own := [one for one in each if _bears_on_analysis(one)])}
    if not given:
        return
    table, known = document.analyses, dict[object, int]()
    for name in (document.tagset, *["ud"] * (document.universal is not None)):
        lexicon(name).prepare(table.used(document.tagged().take(list(given)))[0])

    def row_for(row: int, said: Given, target: str, verbatim: bool) -> int:
        if (key := (row, target, said.origin, said.by_hand, *said.values.items())) not in known:
            known[key] = table.add(overruled(table.rows[row], said, target, verbatim, lexicon))
        return known[key]

    analysis = document.tagged().copy()
    universal = None if document.universal is None else document.universal.copy()
    statements = [(token, said) for token, each in given.items() for said in each]
    for token, said in statements:
        # An editor's tag stays in the TEI whatever its tagset, so the other outputs show it too.
        analysis[token] = row_for(analysis[token], said, document.tagset, said.origin == "editor")
        if universal is not None:
            universal[token] = row_for(universal[token], said, _UNIVERSAL, False)
    document.set_analyses(table, analysis, universal)
    document.mark(CORRECTED, np.array([at for at in given if table.rows[analysis[at]].origin == "corrected"], int))
    if document.confidence is not None:
        confidence = document.confidence.copy()
        confidence[[token for token, said in statements if said.values.get("pos")]] = 1
        document.fill("confidence", confidence)


def overrule_own_fields(document: Document, given: Mapping[int, Sequence[Given]]) -> None:
    """The fields that are in no analysis. People's arcs are the parser's business: it builds a tree around them."""
    for name in _OWN:
        if values := {at: said.values[name] for at, each in given.items() for said in each if name in said.values}:
            _overrule_own(document, name, values)


def _overrule_own(document: Document, name: str, values: Mapping[int, str]) -> None:
    if FIELDS[name].kind is not Kind.LINK:
        document.fill_from(name, document.column(name).changed(values))
        return
    links = document.array(name).copy() if name in document.fields else np.full(len(document), NO_LINK, np.int32)
    for token, distance in values.items():
        links[token] = token + int(distance) if distance and 0 <= token + int(distance) < len(document) else NO_LINK
    document.fill(name, links)


def overruled(row: Analysis, said: Given, target: str, verbatim: bool, lexicon: AlternativesIn) -> Analysis:
    """`target` is the tagset of `row`. With `verbatim`, a tag or a morphology of another tagset is not converted."""
    values, name = said.values, "ud" if target == _UNIVERSAL else target
    tag = (name == "ud" and values.get("upos")) or values.get("pos", "")
    source, stated = tagset.detect([tag]) if tag else name, {"lemma": values["lemma"]} if values.get("lemma") else {}
    lemma = stated.get("lemma", row.lemma)
    if tag or said.origin == "editor":  # an editor's lemma may follow other conventions, and so tells no tag
        stated["pos"] = _tag(tag or row.pos, row.pos, lemma, source, target)
    if "morph" in values:
        finest = next(iter(tagset.equivalents(tag or row.pos, lemma, source, "cattex")), "")
        own = lexicon(name).completed(row, stated)
        morph = _morph(values["morph"], own.morph, name == "ud", (finest, lemma, own.pos))
        if not (
            said.by_hand and _morph(values["morph"], row.morph, name == "ud", (finest, lemma, row.pos)) == row.morph
        ):
            stated["morph"] = morph
    result = lexicon(name).completed(row, stated)
    if values.get("norm") and not (said.by_hand and values["norm"] == row.norm):
        result = result._replace(norm=values["norm"])
    if verbatim:
        result = result._replace(pos=tag or result.pos, morph=values.get("morph", result.morph))
    if said.origin != "corrected":
        return result._replace(origin=said.origin) if values.get("lemma") else result
    # A lemma or a tag that was only taken out is no correction.
    return row if result == row and not (values.get("lemma") and tag) else result._replace(origin=said.origin)


def _tag(said: str, own: str, lemma: str, source: str, target: str) -> str:
    """`said` in the tagset of the tagger's `own`, which stands if it can mean the same."""
    tags = tagset.equivalents(said, lemma, source, "ud" if target == _UNIVERSAL else target)
    if "AUX" in tags and source != "ud":
        tags += ("VERB",)  # only the context tells them apart
    return own if own in (said, *tags) or (target == _UNIVERSAL and not tags) else next(iter(tags), said)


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
    return tagset.features(cattex if cattex in tagset.CATTEX else "", ours, lemma, pos) if ud else ours
