"""The relations of Universal Dependencies, and how the arcs of a contraction's words are told as its token's."""

from collections.abc import Collection
from typing import NamedTuple

from presto.resources import LEXICONS, table


class Relation(NamedTuple):
    """See lexicons/relations.tsv."""

    en: str = ""
    fr: str = ""
    example: str = ""
    upos: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    follows: str = ""
    one: str = ""
    lemmas: tuple[str, ...] = ()


def _relation(row: dict[str, str]) -> Relation:
    upos, below, lemmas = (tuple(row[name].split()) for name in ("upos", "below", "lemmas"))
    return Relation(row["en"], row["fr"], row["example"], upos, below, row["follows"], row["one"], lemmas)


RELATIONS = {row["relation"]: _relation(row) for row in table(LEXICONS / "relations.tsv")}
_NEVER_GIVEN = ("clf", "compound", "goeswith", "list")  # UD's others


def stem(name: str) -> str:
    return name.partition(":")[0]


def described(name: str) -> Relation:
    return RELATIONS.get(name) or RELATIONS.get(stem(name)) or Relation()


def are_universal(names: Collection[str]) -> bool:
    return "root" in names and all(stem(name) in RELATIONS or stem(name) in _NEVER_GIVEN for name in names)


def fitted(upos: str, lemma: str, relation: str, has_fixed: bool) -> tuple[str, str]:
    """The word's tag, or the one that its relation demands; and its ExtPos, if it starts a fixed phrase."""
    demands = described(relation)
    if upos == "PROPN" and (has_fixed or relation == "fixed"):
        upos = "NOUN"
    is_allowed = upos in (demands.upos or [upos]) or lemma not in (demands.lemmas or [lemma])
    if has_fixed and not demands.lemmas:
        return upos, demands.upos[0] if demands.upos else "PRON" if upos == "PRON" else "ADV"
    return upos if is_allowed else demands.upos[0], ""


def inner_heads(relations: list[str]) -> list[int | None]:
    """For the words of one token: the place of the word that each depends on; None if it has the token's head.

    In duquel (case+obl) the preposition depends on the pronoun, and in au moins (advmod+fixed) the article on it.
    """
    last = len(relations) - 1
    if relations[last] == "fixed" != relations[0]:
        return [None, *[0] * last]
    takes_case = relations[last] not in ("det", "fixed", "case", "mark")
    return [last if name == "case" and takes_case and at < last else None for at, name in enumerate(relations)]
