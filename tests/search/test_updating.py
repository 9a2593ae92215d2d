"""An index that is brought up to date answers as one made afresh."""

import pytest

from presto.search import build, open_corpus
from presto.search.inputs import index_files

TEXTS = {
    "a_1550.txt": "Le roy estoit en la forest. Il ne vint point.",
    "b_1650.txt": "La reine est dans la ville, et le roi dans la forêt.",
    "c_1750.txt": "Un zèbre parut dans la cour. Il ne dit rien.",
}


def answers(index):
    corpus = open_corpus(index)
    tables = [
        corpus.concordance(query).drop(columns="position") for query in ("[]", "roi", '"d.*" [pos="D.*"]', "zèbre")
    ]
    tables.append(corpus.specificity().sort_values(["part", "lemma"]))
    return [table.astype(str).to_numpy().tolist() for table in tables]


@pytest.mark.parametrize("unposted", [0, 10**6])
def test_texts_come_change_and_go(tmp_path, monkeypatch, unposted):
    monkeypatch.setattr(build, "_UNPOSTED", unposted)
    (texts := tmp_path / "texts").mkdir()
    steps = [
        ("a_1550.txt", TEXTS["a_1550.txt"]),
        ("c_1750.txt", TEXTS["c_1750.txt"]),
        ("b_1650.txt", TEXTS["b_1650.txt"]),
    ]
    for number, (name, content) in enumerate([*steps, ("c_1750.txt", "Le roi dort."), ("a_1550.txt", None)]):
        before = open_corpus(tmp_path / "kept") if number else None
        seen = before and before.concordance("[]")
        (texts / name).write_text(content, "utf-8") if content else (texts / name).unlink()
        assert index_files([texts], tmp_path / "kept", pytest.fail).read == bool(content)
        index_files([texts], tmp_path / f"fresh{number}", pytest.fail)
        assert answers(tmp_path / "kept") == answers(tmp_path / f"fresh{number}")
        assert not before or before.concordance("[]").equals(seen)


def test_add_keeps_the_others(tmp_path):
    for name, content in TEXTS.items():
        (tmp_path / name).write_text(content, "utf-8")
        index_files([tmp_path / name], tmp_path / "index", pytest.fail, add=True)
    assert list(open_corpus(tmp_path / "index").texts()["year"]) == [1550, 1650, 1750]


def test_the_structure_of_tei_reaches_the_index(tmp_path):
    body = """<pb/><head>Acte premier</head><sp who="#lise"><speaker>Lise</speaker>
    <l>Je pars <note><p>une note</p></note> ce soir,</l>
    <pb/><l>Adieu.</l></sp>
    <sp><speaker>Ariste, seul.</speaker><stage>Il pleure.</stage><p>Elle part.</p></sp>"""
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'
    (tmp_path / "a.xml").write_text(tei, "utf-8")
    index_files([tmp_path / "a.xml"], tmp_path / "index", pytest.fail)
    corpus = open_corpus(tmp_path / "index")
    assert list(corpus.concordance("<l/>", notes=False)["match"]) == ["Je pars ce soir,", "Adieu."]
    assert corpus.concordance("adieu|elle")[["page", "speaker"]].to_numpy().tolist() == [
        ["[2]", "lise"],
        ["[2]", "Ariste"],
    ]
    assert list(corpus.concordance("[] within head", where="layout=heading")["match"]) == ["Acte", "premier"]
    assert list(corpus.concordance('[pos="V.*"]', where="layout=stage")["match"]) == ["pleure"]
