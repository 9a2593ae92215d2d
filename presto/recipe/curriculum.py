"""What the shipped model is taught: each corpus as a stream with its targets, and its share of the training."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from presto import tagset
from presto.document import Document
from presto.fields import Analysis
from presto.recipe import corpora, held_out, penn, raw
from presto.recipe.conventions import modern_lemma, reconcile
from presto.recipe.sources import Sources
from presto.tagging.network import MAIN, UNIVERSAL
from presto.tagging.types import sign_tag
from presto.tokenizer import is_word
from presto.training.evaluate import overlap
from presto.training.networks.examples import Stream, TrainingTypes, stream

UD_LABELS = tagset.TAGS["ud"]

# Each corpus's share of the teacher's batches, then of the student's.
SHARES = {
    "cornmol": (16, 6),
    "presto": (12, 4),
    "gallicorpora": (9, 3),
    "penn": (9, 5),
    "profiterole": (3, 1),
    "alts": (5, 4),
    "alts-presto": (3, 0),
    "modern": (5, 4),
    "modern-cattex": (7, 0),
    "presto-silver": (8, 7),
    "frantext": (11, 17),
    "lemmas": (9, 13),
    "foreign": (2, 2),
    "names": (3, 3),
    "raw": (0, 28),
    "gothic": (0, 5),
}
_MOST_TOKENS = 600_000  # of a silver corpus, for the networks
_MODERN_TREEBANKS = ("ud/fr_gsd-*", "ud/fr_sequoia-ud-train*", "ud/fr_sequoia-ud-dev*", "ud/fr_partut-*", "ud/fr_fqb-*")
_OWN_CONVENTIONS = ("presto", "gallicorpora", "penn", "profiterole", "alts-presto", "modern", "modern-cattex")
_FRENCH = set(tagset.CATTEX) - {"ETR"}
_OPEN = {"NOMcom", "ADJqua", "ADVgen", "INJ", "VERinf"}
_PARTICIPLES = {"VERppe", "VERppa", "ADJqua"}


@dataclass
class Curriculum:
    streams: list[Stream]
    heads: dict[str, int]


def labelled(sources: Sources, changes: Counter[str]) -> tuple[dict[str, Document], dict[str, Document]]:
    """The corpora, and the works that are held out of them. `changes` counts what each convention changes."""
    works = {
        "cornmol": corpora.cornmol_works(sources, changes),
        "presto": corpora.presto_works(sources, changes),
        "gallicorpora": corpora.gallicorpora_works(sources, changes),
    }
    unseen = {
        name: Document.from_analyses(sentences, "cattex")
        for corpus in works.values()
        for name, sentences in corpus.items()
        if any(name in group for group in held_out.WORKS.values())
    }
    sentences = {
        name: list(chain.from_iterable(sentences for work, sentences in corpus.items() if work not in unseen))
        for name, corpus in works.items()
    } | {
        "penn": penn.sentences(sources.files("penn/*")),
        "profiterole": corpora.treebank(sources.files("ud/frm_profiterole-*"), "xpos"),
        "alts": corpora.treebank(sources.files("ud/fr_alts-ud-train*"), "upos"),
        "alts-presto": corpora.treebank(sources.files("ud/fr_alts-ud-train*"), "presto"),
        "modern": corpora.treebank(sources.files(*_MODERN_TREEBANKS), "upos"),
        "modern-cattex": corpora.treebank(sources.files(*_MODERN_TREEBANKS), "cattex"),
        "presto-silver": corpora.silver(sources.files("silver/presto_tags/*"), changes, hyphens_apart=True),
        "frantext": corpora.silver(sources.files("silver/frantext/*"), changes, hyphens_apart=False),
        "lemmas": corpora.silver(sources.files("silver/lemmas/*"), changes, hyphens_apart=True),
    }
    documents = {name: Document.from_analyses(filter(None, rows), "") for name, rows in sentences.items()}
    if unseen:
        # The silver corpora quote the gold works.
        hidden = np.sort(np.concatenate([overlap.fingerprints(work) for work in unseen.values()]))
        for name in ("presto-silver", "lemmas"):
            documents[name] = documents[name].take_sentences(~overlap.seen_sentences(documents[name], hidden))
    for name in ("profiterole", "presto-silver", "lemmas"):
        documents[name] = reconcile(documents[name], name, changes)
    return _with_modern_lemmas(documents), _with_modern_lemmas(unseen)


def _with_modern_lemmas(documents: dict[str, Document]) -> dict[str, Document]:
    def modern(row: Analysis) -> Analysis:
        return row._replace(lemma=modern_lemma(row.lemma))

    return {name: document.with_each(modern) for name, document in documents.items()}


def _excerpt(name: str, document: Document) -> Document:
    """Runs of sentences from all over it."""
    share = 1 if name == "raw" else _MOST_TOKENS / len(document)
    return document.take_sentences(np.arange(len(document.sentences) - 1) // 50 * share % 1 < share)


def _has(feature: str, morph: str) -> bool:
    """Where morphology was proofread, a feature that is not given is one that the word does not show."""
    return feature.partition("=")[0] in morph


def _is_not_in_doubt(feature: str, morph: str) -> bool:
    """Where nobody proofread it, half the subjunctives are indicatives, and nous and vous have no case."""
    if feature.startswith("CAS"):
        return _has(feature, morph)
    return feature not in ("MODE=ind", "MODE=sub") and not (feature.startswith("TEMPS") and "MODE=sub" in morph)


def load(documents: dict[str, Document], vocabulary: TrainingTypes, seed: int) -> Curriculum:
    streams = {
        name: stream(name, _excerpt(name, document), vocabulary, np.random.default_rng(seed))
        for name, document in documents.items()
    }
    heads = {MAIN: len(tagset.CATTEX), UNIVERSAL: len(UD_LABELS)}

    def own_tags(row: Analysis) -> list[str]:
        return row.pos.split()

    def by_lemma(row: Analysis) -> set[str]:
        """The tags that go with a corrected lemma, and those that such words take when used otherwise."""
        if not is_word(row.form):
            return {sign_tag(row.form)}
        if row.pos in ("Xe", "ET"):
            return set()
        right, offered = vocabulary.tags_by_lemma(row)
        if not right:
            return _FRENCH if row.lemma and (offered or row.pos or row.lemma != row.form.lower()) else set()
        kindred = (_OPEN - offered if right & _OPEN else set()) | (_PARTICIPLES if right & _PARTICIPLES else set())
        return right | kindred | ({"NOMpro"} if row.form[0].isupper() and right & _OPEN else set())

    def marked_foreign(row: Analysis) -> set[str]:
        """In a sentence where foreign words are marked, the others are French."""
        return {row.pos} if row.pos else _FRENCH

    streams["foreign"].allow(MAIN, tagset.CATTEX, marked_foreign)
    common = set(tagset.CATTEX) - {"NOMpro"}
    streams["names"].allow(MAIN, tagset.CATTEX, lambda row: common if row.pos == raw.NOT_A_NAME else own_tags(row))
    streams["names"].allow(UNIVERSAL, UD_LABELS, lambda row: ["PROPN"] if row.pos == "NOMpro" else [])
    for name in ("cornmol", "presto", "gallicorpora", "penn", "profiterole", "modern-cattex"):
        streams[name].allow(MAIN, tagset.CATTEX, own_tags)
    streams["alts-presto"].allow(MAIN, tagset.CATTEX, lambda row: corpora.presto_to_cattex(row).split())
    for name in ("alts", "modern"):
        streams[name].allow(UNIVERSAL, UD_LABELS, own_tags)
    for name in ("presto-silver", "frantext", "lemmas"):
        streams[name].allow(MAIN, tagset.CATTEX, by_lemma)
    # Automatic tags get a head of their own: they shape the network without being imitated.
    for name in ("presto-silver", "frantext"):
        labels = sorted({row.pos for row in streams[name].analyses} - {""})
        streams[name].allow(name, labels, own_tags)
        heads[name] = len(labels)
    for name in ("cornmol", "presto"):
        streams[name].add_morphology(vocabulary.describer.inventory, _is_not_in_doubt)
    # Most verbs show their mood, and so teach what calls for it.
    streams["frantext"].analyses = [
        row._replace(morph=vocabulary.shown_by(row.form) if row.pos == "V" else "")
        for row in streams["frantext"].analyses
    ]
    for name in ("gallicorpora", "profiterole", "alts", "modern", "modern-cattex", "frantext"):
        streams[name].add_morphology(vocabulary.describer.inventory, _has)
    for name, each in streams.items():
        each.modern = name in ("cornmol", "modern", "modern-cattex", "frantext")
        each.own_conventions = name in _OWN_CONVENTIONS
    return Curriculum(list(streams.values()), heads)
