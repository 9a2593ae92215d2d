"""On a miniature lexicon of our own."""

import pytest

from presto.lexicon import archaisation, coverage
from presto.lexicon.lookup import Analyser
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.lexicon.store import Lexicon
from presto.recipe.lexicon import build_lexicon


@pytest.fixture(scope="module")
def analyser(tmp_path_factory, sources_of):
    data = tmp_path_factory.mktemp("data")
    rows = [
        f"{stem}{ending}\tv\t{stem}er\t{code}"
        for stem in ("chant", "plant", "vant")
        for ending, code in [("er", "W"), ("ait", "I3s"), ("e", "PS13s")]
    ]
    rows += ["coeur\tnc\tcoeur\tms", "chantée\tadj\tchanter\tKfs", "chanté\tadj\tchanter\tKms"]
    rows += [f"{noun}\tnc\t{noun}\t{gender}s" for noun in ("somme", "mode") for gender in "mf"]
    files = {
        "lexicons/lefff-3.4.mlex": "\n".join(rows),
        "lexicons/lgerm_lemmas.txt": "guermenter\tverbe\rguesterse\tverbe\rParis nom propre",
        "lexicons/lemmas.txt": "chanter",
        "lexicons/proper_nouns.txt": "Rome",
        "silver/lemmas/a.tsv": "chantait\tchanter\n" * 50 + "la\tle\nsomme\tsomme\n" * 5 + "un\tun\nmode\tmode\n" * 5,
    }
    rules = read_rules([SHIPPED_RULES])
    build_lexicon(sources_of(data, files), rules).save(data / "lexicon.safetensors")
    return Analyser(Lexicon.open(data / "lexicon.safetensors"), rules)


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("chantoit", ("chantait", "chanter", "VERcjg", "MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=s")),
        ("guermentoit", ("guermentait", "guermenter", "VERcjg", "MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=s")),
        ("cueur", ("cœur", "cœur", "NOMcom", "NOMB.=s|GENRE=m")),
        ("chantee", ("chantée", "chanté", "ADJqua", "NOMB.=s|GENRE=f")),
        ("somme", ("somme", "somme", "NOMcom", "NOMB.=s|GENRE=f")),
        ("mode", ("mode", "mode", "NOMcom", "NOMB.=s|GENRE=m")),
        ("guester", ("guester", "guester", "VERinf", "")),
        ("Paris", ("paris", "Paris", "NOMpro", "")),
        ("ledict", ("ledit", "ledit", "DETcom", "NOMB.=s|GENRE=m")),
    ],
)
def test_entries(analyser, form, expected):
    assert analyser.readings([form])[0][0][:4] == expected


def test_coverage_levels(analyser):
    forms = ["chantait", "chantoit", "uantoit", "xij", "XIVe", "zzzzz"]
    assert coverage.levels(analyser, forms).tolist() == [0, 1, 2, coverage.FINAL, coverage.FINAL, coverage.MISSING]


def test_the_archaised_lexicon(analyser, tmp_path):
    archaisation.write(archaisation.archaised(analyser), tmp_path / "out")
    table = [line.split("\t") for line in (tmp_path / "out" / "lexicon.tsv").read_text("utf-8").splitlines()]
    (row,) = [dict(zip(table[0], row, strict=True)) for row in table if row[0] == "chãtoit"]
    assert (row["modern"], row["pos"], row["loop"], row["rules"]) == (
        "chantait",
        "Vvc",
        "2",
        "tilde-inside oi-verb",
    )
    lines = [line.split("\t") for line in (tmp_path / "out" / "treetagger.lex").read_text("utf-8").splitlines()]
    assert ["chantoit", "Vvc chanter"] in lines
    # TreeTagger refuses a form given twice, and a tag given twice for a form.
    assert len({line[0] for line in lines}) == len(lines)
    assert all(len({item.split()[0] for item in line[1:]}) == len(line) - 1 for line in lines)
    assert "chãtoit" not in archaisation.archaised(analyser, 1800)["form"].to_pylist()
