"""What the shipped model is taught: each corpus as a stream with its targets, and its share of the training."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from presto import tagset
from presto.document import Document
from presto.fields import Analysis
from presto.recipe import corpora, raw
from presto.recipe.conventions import reconcile
from presto.recipe.sources import Sources
from presto.tagging.network import MAIN, UNIVERSAL
from presto.tagging.types import sign_tag
from presto.tokenizer import is_word
from presto.training.evaluate import overlap
from presto.training.networks.examples import Stream, TrainingTypes, stream

# Whole works, left out of a development run and scored.
DEVELOPMENT = (
    "Saulsaye",
    "Bussy",
    "CORNEILLEP_DONSANCHE",
    "SCARRON_MARQUISRIDICULE",
    "MOLIERE_DOMGARCIEDENAVARRE",
    "CORNEILLET_FESTINPIERRE",
)
UD_LABELS = tagset.TAGS["ud"]

# Each corpus's share of the teacher's batches, then of the student's.
SHARES = {
    "cornmol": (22, 7),
    "presto": (16, 5),
    "profiterole": (4, 2),
    "alts": (5, 3),
    "alts-presto": (4, 0),
    "modern": (4, 3),
    "modern-cattex": (7, 0),
    "presto-silver": (10, 8),
    "frantext": (14, 22),
    "lemmas": (12, 17),
    "foreign": (2, 2),
    "names": (3, 3),
    "raw": (0, 31),
}
_FRENCH = set(tagset.CATTEX) - {"ETR"}
_OPEN = {"NOMcom", "ADJqua", "ADVgen", "INJ", "VERinf"}
_PARTICIPLES = {"VERppe", "VERppa", "ADJqua"}


@dataclass
class Curriculum:
    documents: dict[str, Document]
    development: dict[str, Document]
    streams: list[Stream]
    heads: dict[str, int]
    changes: Counter[str]  # tokens changed by each convention


def _documents(
    sources: Sources, vocabulary: TrainingTypes, held_out: tuple[str, ...], changes: Counter[str]
) -> tuple[dict[str, Document], dict[str, Document]]:
    works = {"cornmol": corpora.cornmol_works(sources, changes), "presto": corpora.presto_works(sources, changes)}
    development = {
        name: Document.from_analyses(sentences, "cattex")
        for corpus in works.values()
        for name, sentences in corpus.items()
        if name in held_out
    }
    sentences = {
        name: list(chain.from_iterable(sentences for work, sentences in corpus.items() if work not in held_out))
        for name, corpus in works.items()
    } | {
        "profiterole": corpora.treebank(sources.files("ud/frm_profiterole-*"), "xpos"),
        "alts": corpora.treebank(sources.files("ud/fr_alts-ud-train*"), "upos"),
        "alts-presto": corpora.treebank(sources.files("ud/fr_alts-ud-train*"), "presto"),
        "modern": corpora.treebank(sources.files("ud/fr_gsd-*", "ud/fr_sequoia-*"), "upos"),
        "modern-cattex": corpora.treebank(sources.files("ud/fr_gsd-*", "ud/fr_sequoia-*"), "cattex"),
        "presto-silver": corpora.silver(sources.files("silver/presto_tags/*"), changes, hyphens_apart=True),
        "frantext": corpora.silver(sources.files("silver/frantext/*"), changes, hyphens_apart=False),
        "lemmas": corpora.silver(sources.files("silver/lemmas/*"), changes, hyphens_apart=True),
        **raw.read(sources.files("tei/*.xml"), vocabulary.describer.analyser.plausibility),
    }
    documents = {name: Document.from_analyses(filter(None, rows), "") for name, rows in sentences.items()}
    if development:
        # The silver corpora quote the gold works.
        hidden = np.sort(np.concatenate([overlap.fingerprints(work) for work in development.values()]))
        for name in ("presto-silver", "lemmas"):
            documents[name] = documents[name].take_sentences(~overlap.seen_sentences(documents[name], hidden))
    documents["profiterole"] = reconcile(documents["profiterole"], "profiterole", changes)
    return documents, development


def load(sources: Sources, vocabulary: TrainingTypes, held_out: tuple[str, ...], seed: int) -> Curriculum:
    changes: Counter[str] = Counter()
    documents, development = _documents(sources, vocabulary, held_out, changes)
    random = np.random.default_rng(seed)
    streams = {name: stream(name, document, vocabulary, random) for name, document in documents.items()}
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
    for name in ("cornmol", "presto", "profiterole", "modern-cattex"):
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
        streams[name].add_morphology(vocabulary.describer.inventory)
    for name, each in streams.items():
        each.modern = name in ("cornmol", "modern", "modern-cattex", "frantext")
        each.own_conventions = name in ("presto", "profiterole", "alts-presto", "modern", "modern-cattex")
    return Curriculum(documents, development, list(streams.values()), heads, changes)
