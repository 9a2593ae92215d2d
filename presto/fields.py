"""The registry: each thing that a token can have, and where it goes.

Documents, formats, the index, corrections, sheets and pages all follow this table. docs/architecture.md tells how
to add to it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    ANALYSIS = auto()  # a string that depends on the form and its reading, and so is a part of `Analysis`
    LABEL = auto()  # a string of the token's own
    NUMBER = auto()  # float32
    LINK = auto()  # int32: the number of another token of the document or, for a field of words, of another word


ROOT, NO_LINK = -1, -2  # links that lead to no token


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Kind
    of_words: bool = False  # a contraction has a value for each of its words: see `Document.words`
    of_the_tree: bool = False  # the parser fills it
    exported: bool = False  # a column of TSV and vertical files, and an attribute for TXM
    indexed: bool = False  # an analysis field can then be searched, and a label is cited with each line
    correctable: bool = False  # what a person says of it stands over the tagger
    asked: bool = False  # sheets and the review page ask for it, and a token is not settled without it
    blank: str = ""  # stands for an empty value where an empty cell would mean "not known"
    # tei: the attribute of `w`. conllu: the key in MISC. Without that name, the format does not carry the field.
    # pyrrha: the heading, and cql: another name in queries, where those are not `name`.
    names: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] = ()  # others that users' tables may have, the preferred first


class Analysis(NamedTuple):
    """The fields of kind ANALYSIS, in the order of the registry."""

    form: str
    lemma: str
    pos: str
    morph: str = ""
    norm: str = ""
    origin: str = ""  # of the lemma: corpus, lexicon, rule, patch, guess, foreign, editor or corrected


_REGISTRY = [
    Field(
        "form",
        Kind.ANALYSIS,
        exported=True,
        indexed=True,
        names={"cql": "word"},
        headings=("token", "tokens", "forme", "forms", "word", "mot"),
    ),
    Field(
        "lemma",
        Kind.ANALYSIS,
        exported=True,
        indexed=True,
        correctable=True,
        asked=True,
        names={"tei": "lemma", "cql": "frlemma"},
        headings=("lemme", "lemmas", "lemmes"),
    ),
    Field(
        "pos",
        Kind.ANALYSIS,
        exported=True,
        indexed=True,
        correctable=True,
        asked=True,
        names={"tei": "pos", "pyrrha": "POS", "cql": "frpos"},
        headings=("tag", "upos", "xpos", "postag", "partofspeech", "etiquette", "categorie"),
    ),
    Field(
        "morph",
        Kind.ANALYSIS,
        exported=True,
        indexed=True,
        correctable=True,
        blank="_",
        names={"tei": "msd", "cql": "msd"},
        headings=("msd", "morphology", "morphologie", "feats"),
    ),
    Field(
        "norm", Kind.ANALYSIS, exported=True, indexed=True, correctable=True, names={"tei": "norm", "conllu": "Norm"}
    ),
    Field("origin", Kind.ANALYSIS, indexed=True),
    Field("confidence", Kind.NUMBER),  # the probability that the tag is right
    Field("reading", Kind.LABEL),  # how the source's markup says that the token is to be read, if not as it stands
    Field("page", Kind.LABEL, indexed=True),
    Field("line", Kind.LABEL, indexed=True),
    Field("speaker", Kind.LABEL, indexed=True),
    Field("structure", Kind.LABEL),  # see `layout`
    Field("sent_id", Kind.LABEL),
    Field("word", Kind.LABEL, of_words=True),  # the input's own form for a word of a contraction
    Field("head", Kind.LINK, of_words=True, of_the_tree=True, exported=True, correctable=True),
    Field(
        "relation", Kind.LABEL, headings=("deprel",), of_words=True, of_the_tree=True, exported=True, correctable=True
    ),
    # The probability that head and relation are right; then, on request, other heads with theirs.
    *(
        Field(name, kind, of_the_tree=True, exported=True, names={"conllu": name.title().replace("_", "")})
        for name, kind in [
            ("arc_confidence", Kind.NUMBER),
            ("second_head", Kind.LINK),
            ("second_confidence", Kind.NUMBER),
            ("third_head", Kind.LINK),
            ("third_confidence", Kind.NUMBER),
        ]
    ),
    # What other tools wrote in a CoNLL-U file, to be passed on.
    Field("comments", Kind.LABEL),
    Field("misc", Kind.LABEL),
]
FIELDS = {each.name: each for each in _REGISTRY}


def names_of(test: Callable[[Field], object]) -> tuple[str, ...]:
    return tuple(name for name, each in FIELDS.items() if test(each))


TREE = names_of(lambda field: field.correctable and field.of_the_tree)


def is_shared(each: Field) -> bool:
    """Whether it is in the table of analyses, which tokens share."""
    return each.kind is Kind.ANALYSIS


def names_in(format: str, *, shared: bool) -> dict[str, str]:
    """What a format calls the fields that it carries: those of the analysis, or the token's own."""
    return {
        name: each.names[format] for name, each in FIELDS.items() if format in each.names and is_shared(each) == shared
    }
