"""Small corpora. The sentences are pastiche, written for these tests."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from presto.columns import Column
from presto.document import CORRECTED, FOREIGN, GLUED, NOTE, Document, Metadata, Text
from presto.fields import ROOT, Analysis
from presto.search import open_corpus
from presto.search.build import write_index
from presto.search.pieces import reduce_document


def document(path, sentences, **metadata):
    """A token is `form/lemma/pos[/norm]`; a sentence that starts with `N ` is a note, with `F ` foreign."""
    kinds = [{"N ": NOTE, "F ": FOREIGN}.get(sentence[:2], 0) for sentence in sentences]
    split = [
        [token.replace("//", "\0").split("/") for token in sentence.split()[bool(kind) :]]
        for sentence, kind in zip(sentences, kinds, strict=True)
    ]
    split = [[[cell.replace("\0", "/") for cell in token] for token in sentence] for sentence in split]
    rows = [[Analysis(*token[:3], "", *token[3:]) for token in sentence] for sentence in split]
    doc = Document.from_analyses(rows, "presto", path)
    forms = doc.forms.tolist()
    flags = np.array([kind for kind, sentence in zip(kinds, rows, strict=True) for _ in sentence], np.uint8)
    for token, (form, following) in enumerate(zip(forms, [*forms[1:], ""], strict=True)):
        flags[token] |= GLUED * (form.endswith(("'", "’")) or following in (".", ",", "-il"))
    return replace(doc, flags=flags, texts=[Text(0, Metadata(**metadata))])


@pytest.fixture(scope="session")
def make_document():
    return document


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    def build(documents):
        path = tmp_path_factory.mktemp("index")
        write_index(map(reduce_document, documents), path)
        return open_corpus(path)

    return build


@pytest.fixture(scope="session")
def documents():
    old = document(
        "songe.xml",
        [
            "Le/le/Da Roy/roi/Nc/Roi eſtoit/être/Vuc/était en/en/S la/le/Da forest/forêt/Nc/forêt ././Fs",
            "N Ce/ce/Dd roy/roi/Nc/roi est/être/Vuc feint/feindre/Ge ././Fs",
            "L’/le/Da/L' homme/homme/Nc ne/ne/Rp vint/venir/Vvc point/point/Rp en/en/S ville/ville/Nc ././Fs",
            "F in/in/Xe silva/silva/Xe",
        ],
        title="Le Songe",
        author="Anonyme",
        year=1540,
        extra={"Lieu": "Lyon"},
    )
    old.fill("page", Column.of(["3"] * 12 + ["4"] * 10))
    new = document(
        "lettre.xml",
        [
            "Le/le/Da roi/roi/Nc était/être/Vuc dans/dans/S la/le/Da belle/beau/Ag forêt/forêt/Nc ././Fs",
            "Aujourd'hui/aujourd'hui/Rg ,/,/Fw dit/dire/Vvc -il/il/Pp ,/,/Fw les/le/Da rois/roi/Nc "
            "vont/aller/Vvc dans/dans/S la/le/Da ville/ville/Nc ././Fs",
        ],
        title="Lettre à Célimène",
        author="Madame de V.",
        year=1690,
        extra={"Lieu": "Paris"},
    )
    new.mark(CORRECTED, [3])
    hostile = document(
        "<i>sans</i> date.xml",
        ['=1+1/=1+1/Xs <img/<b>/Xs src=x>/"\\/Xs roi/roi/Nc <script>alert(1)<//script>/<u>/Xs'],
        title="<em>Titre</em>",
    )
    return [new, old, hostile]


@pytest.fixture(scope="session")
def corpus(indexed, documents):
    return indexed(documents)


@pytest.fixture(scope="session")
def shuffled(indexed):
    """A random corpus over a tiny vocabulary, and its tokens as plain dicts for naive scans."""
    rng = random.Random(8)
    words = ["a/a/S", "A/a/S", "à/a/S/à", "a/avoir/Vuc", "ab/b/Nc", "b/b/Nc", "É/e/Np", "e/e/Da", "ba/b/Ag"]
    docs, tokens = [], []
    for text in range(6):
        sentences = [
            rng.choice(["", "", "", "", "N ", "F "]) + " ".join(rng.choices(words, k=rng.randint(1, 12)))
            for _ in range(rng.randint(1, 12))
        ]
        docs.append(doc := document(f"{text}.xml", sentences, year=1520 + 45 * text))
        for number, row in enumerate(doc):
            sentence = (text, int(doc.sentences.searchsorted(number, "right")))
            place = {"text": text, "sentence": sentence, "flags": int(doc.flags[number])}
            tokens.append(row._asdict() | place | {"century": doc.texts[0].metadata.century})
    return indexed(docs), tokens


def _marked_up(rng, size):
    """For each token its elements with their numbers, and its speaker."""
    places, number = [], 0
    while len(places) < size:
        number += 1
        kind, speaker = rng.choice(["p", "head", "stage", "sp", "sp"]), rng.choice(["Ariste", "Lise"])
        for verse in range(rng.randint(1, 3) if kind == "sp" else 1):
            place = {"text": 0, kind: number} | ({"l": (number, verse)} if kind == "sp" else {})
            places += [(place, speaker * (kind == "sp"))] * rng.randint(1, 7)
    return places[:size]


@pytest.fixture(scope="session")
def drama(indexed):
    """A random corpus with elements, speakers, confidences and trees, and its tokens as plain dicts."""
    rng, docs, tokens = random.Random(5), [], []
    words = ["a/a/S", "A/a/S", "a/avoir/Vuc", "ab/b/Nc", "b/b/Nc", "É/e/Np", "e/e/Da", "ba/b/Ag"]
    for text in range(5):
        sentences = [" ".join(rng.choices(words, k=rng.randint(1, 14))) for _ in range(14)]
        plain = document(f"{text}.xml", sentences, year=1520 + 45 * text)
        morphs = {"Nc": "GENRE=m|NOMB.=s", "Da": "NOMB.=s", "Vuc": "NOMB.=p|PERS.=3"}
        rows = [row._replace(morph=morphs.get(row.pos, ""), origin=rng.choice(["rule", "guess"])) for row in plain]
        docs.append(doc := plain)
        doc.set_analyses(
            doc.analyses,
            doc.analyses.extend([Analysis(*(getattr(row, name) for name in Analysis._fields)) for row in rows]),
        )
        heads, numbers, first = [], [], len(tokens)
        for number, (start, end) in enumerate(pairwise(doc.sentences.tolist())):
            order = rng.sample(range(start, end), end - start)
            chosen = {token: rng.choice(order[:rank]) if rank else ROOT for rank, token in enumerate(order)}
            heads += map(chosen.get, range(start, end))
            numbers += [number] * (end - start)
        names = ["root" if head == ROOT else rng.choice(["nsubj", "nsubj:pass", "obj", "det"]) for head in heads]
        places, confidence = _marked_up(rng, len(doc)), [rng.choice([0.25, 0.5, 1]) for _ in heads]
        structure = [
            " ".join("<" * (not at or places[at - 1][0].get(name) != own) + name for name, own in place.items())
            for at, (place, _) in enumerate(places)
        ]
        doc.set_tree(np.arange(len(doc) + 1), np.array(heads, np.int32), Column.of(names))
        doc.fill("structure", Column.of(structure))
        doc.fill("speaker", Column.of(speaker for _, speaker in places))
        doc.fill("confidence", np.array(confidence, np.float32))
        for at, row in enumerate(rows):
            regions = {name: (text, own) for name, own in (places[at][0] | {"s": numbers[at]}).items()}
            own = {"at": first + at, "head": None if heads[at] == ROOT else first + heads[at], "relation": names[at]}
            own |= {"confidence": confidence[at], "speaker": places[at][1], "year": 1520 + 45 * text, "in": regions}
            tokens.append(row._asdict() | own)
    return indexed(docs), tokens
