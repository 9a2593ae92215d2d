import random

import pytest

from presto.document import Document
from presto.fields import Analysis

WORDS = [
    *[("le", "le", "Da"), ("la", "le", "Da"), ("de", "de", "S"), ("et", "et", "Cc"), ("il", "il", "Pp")],
    *[
        ("estoit", "être", "Vuc"),
        ("porte", "porte", "Nc"),
        ("roy", "roi", "Nc"),
        ("parloit", "parler", "Vvc"),
    ],
    *[("beau", "beau", "Ag"), ("maison", "maison", "Nc"), ("bien", "bien", "Rg"), (",", ",", "Fw")],
]


@pytest.fixture
def sentences():
    """Sixty sentences of random words: rows of form, lemma and tag."""
    chance = random.Random(1)
    return [[*chance.choices(WORDS, k=chance.randint(6, 14)), (".", ".", "Fs")] for _ in range(60)]


@pytest.fixture
def tagged():
    def make(sentences, path="texts/essai.xml", tagset="presto"):
        return Document.from_analyses([[Analysis(*row) for row in rows] for rows in sentences], tagset, path)

    return make


@pytest.fixture
def sheet(tmp_path):
    def write(name, rows, header=("form", "lemma", "pos")):
        path = tmp_path / f"{name}.tsv"
        path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")
        return path

    return write
