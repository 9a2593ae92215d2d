import shutil

import pytest

import presto
from presto.document import Document
from presto.errors import InputError, PrestoError
from presto.fields import Analysis
from presto.formats.gold import read_gold
from presto.settings import TrainSettings
from presto.tagging.treetagger import TreeTagger, program
from presto.training import fit, treetagger

SENTENCES = [
    "tu/tu/Pp portes/porter/Vvc les/le/Da portes/porte/Nc ././Fs",
    "il/il/Pp voit/voir/Vvc l'/le/Da esté/été/Nc ././Fs",
    "tu/tu/Pp vois/voir/Vvc les/le/Da prez/pré/Nc ././Fs",
]
ENTRIES = [
    ("moulins", "Nc", "moulin"),
    ("prez", "Nc", "près"),
    ("prez", "Rg", "près"),
    ("moulins", "Nc", "x"),
]


def gold(sentences=SENTENCES * 20):
    return Document.from_analyses([[Analysis(*w.split("/")) for w in s.split()] for s in sentences], "presto")


@pytest.fixture(scope="module")
def par(tmp_path_factory):
    pytest.importorskip("optuna")
    try:
        program("train-tree-tagger")
    except PrestoError:
        pytest.skip("TreeTagger is not installed")
    path = tmp_path_factory.mktemp("model") / "my model.par"
    treetagger.train([gold()], ENTRIES, path)
    return path


def test_the_lexicon_has_each_form_and_tag_once(tmp_path):
    assert treetagger.export([gold()], ENTRIES, tmp_path).sentence_tag == "Fs"
    lines = (tmp_path / "lexicon.txt").read_text().splitlines()
    assert {"moulins\tNc moulin", "prez\tNc pré", "portes\tVvc porter\tNc porte"} <= set(lines)


def test_tags_and_lemmas(par):
    doc = Document.from_tokens([["tu", "portes", "les", "portes"], ["l’", "eſté"], ["les", "moulins"], ["les", "zzz"]])
    found = TreeTagger(par).analyse(doc)
    assert [lemma for _, lemma in found] == [
        "tu",
        "porter",
        "le",
        "porte",
        "le",
        "été",
        "le",
        "moulin",
        "le",
        None,
    ]
    assert found[1][0] == "Vvc"


def test_patches_and_the_lexicon_serve_treetagger_too(par, tmp_path):
    (tmp_path / "patch.tsv").write_text("action\tform\tlemma\tpos\nset\tportes\thuis\tNc\n")
    pipeline = presto.load(par, patches=[tmp_path / "patch.tsv"])
    found = pipeline.tag(Document.from_tokens([["tu", "portes", "les", "chasteaux"]]))
    assert [(token.lemma, token.pos) for token in found][1::2] == [("huis", "Nc"), ("château", "Nc")]


def test_without_scores_for_morphology_the_commoner_reading_wins(tmp_path, needs_treetagger):
    treetagger.train([gold(["il/il/Pp dist/dire/Vvc ././Fs", *SENTENCES] * 20)], ENTRIES, tmp_path / "a.par")
    assert presto.load(tmp_path / "a.par").normalise("il dist.") == "il dit."


def test_a_tag_stands_for_what_it_did_in_the_gold(tmp_path, needs_treetagger):
    nouns = ["roi", "duc", "chat", "chien", "berger", "prince", "moine", "page", "comte", "valet", "loup"]
    sentence = "le\tle\tDET\nroi\troi\tNOUN\nqui\tqui\tPRON\ndort\tdormir\tVERB\n.\t.\tPUNCT\n\n"
    (tmp_path / "gold.tsv").write_text("form\tlemma\tpos\n" + "".join(sentence.replace("roi", noun) for noun in nouns))
    fit.train_to(tmp_path / "model", [read_gold(tmp_path / "gold.tsv")], TrainSettings(engine="treetagger"))
    assert presto.load(tmp_path / "model").tag_text("le roi qui dort.")[2].morph == "PronType=Rel"


def test_every_token_gets_an_answer(par):
    odd = ["<x>", "</s>", "<", " ", "a\tb", "a\u2028b", "a b", "é" * 5000, "12", "\\", '"', "\x1a"]
    found = TreeTagger(par).analyse(Document.from_tokens([[*odd, "tu"]] * 2000))
    assert found[len(odd) :: len(odd) + 1] == [("Pp", "tu")] * 2000
    assert {tag for tag, _ in found} <= {"Pp", "Vvc", "Da", "Nc", "Fs"}


def test_a_damaged_model_is_named(par, tmp_path):
    (tmp_path / "bad.par").write_bytes(b"not a model")
    with pytest.raises(InputError, match=r"bad\.par: TreeTagger stopped"):
        TreeTagger(tmp_path / "bad.par").analyse(Document.from_tokens([["tu"] * 50_000]))


def test_tuning_trains_with_the_best_settings(par, tmp_path):
    development = [gold(["tu/tu/Pp vois/voir/Vvc les/le/Da portes/porte/Nc zzz/z/I"])]
    tuning = treetagger.train([gold()], ENTRIES, tmp_path / "a.par", development=development, trials=3)
    assert list(tuning.best) == ["cl", "dtg", "sw", "ecw", "atg"]
    assert treetagger.accuracy(tmp_path / "a.par", development) == tuning.trials["score"].max() == 80


def test_without_the_program_a_message_says_where_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TREETAGGER_HOME", str(tmp_path))
    with pytest.raises(PrestoError, match=r"get it from https://www\.cis"):
        treetagger.train([gold()], [], tmp_path / "a.par")


def test_the_program_may_be_in_any_folder_of_the_path(needs_treetagger, write_gold, tmp_path, monkeypatch):
    gold = read_gold(write_gold(tmp_path / "gold.tsv"))
    treetagger.train([gold], [], tmp_path / "model.par")
    (tmp_path / "programs").mkdir()
    shutil.copy(program("tree-tagger"), tmp_path / "programs")
    monkeypatch.setenv("PATH", str(tmp_path / "programs"))
    for name in ("TREETAGGER_HOME", "TAGDIR"):
        monkeypatch.delenv(name, raising=False)
    assert treetagger.accuracy(tmp_path / "model.par", [gold]) > 95
