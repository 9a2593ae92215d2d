"""Every sentence here is our own pastiche."""

import json
import shutil

import pytest

import presto
from presto.files import SHIPPED_MODEL
from presto.formats.gold import read_gold
from presto.tagging import cascade

TEXT = "Les enfans du laboureur estoient allez a la ville. Ilz y ont veu le Roy, qui les a bien receuz."


def test_lemmas_tags_and_spellings(pipeline):
    frame = pipeline.tag_text(TEXT).to_frame()
    assert " ".join(frame["lemma"][:9]) == "le enfant de_le laboureur être aller à le ville"
    assert " ".join(frame["pos"][:9]) == "Da Nc S+Da Nc Vuc Ge S Da Nc"
    assert " ".join(frame["norm"]).endswith("allés à la ville . Ils y ont vu le Roi , qui les a bien reçus .")
    assert frame["morph"][4] == "MODE=ind|TEMPS=ipf|PERS.=3|NOMB.=p"
    assert frame["confidence"].between(0.5, 1).all()


def test_other_tagsets():
    assert [row.pos for row in presto.load(tagset="cattex").tag_text("Il ne dort pas.")] == [
        "PROper", "ADVneg", "VERcjg", "ADVneg", "PONfrt"
    ]  # fmt: skip
    words = list(presto.load(tagset="ud").tag_text("Il a un cheval et il a dormi au logis."))
    assert [words[at].pos for at in (1, 6, 8)] == ["VERB", "AUX", "ADP+DET"]
    assert words[6].morph == "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"


def test_each_lemma_says_where_it_came_from(pipeline):
    words = list(pipeline.tag_text("Les chevaux mangeoient et ils zorbifloient."))
    assert [(words[at].lemma, words[at].origin) for at in (1, 2, 5)] == [
        ("cheval", "lexicon"),
        ("manger", "rule"),
        ("zorbifler", "guess"),
    ]


def test_unmarked_latin_is_foreign(pipeline):
    words = list(pipeline.tag_text("Le curé leur dit : non est hic locus omnibus qui in terra sunt, et il sortit."))
    assert {row.pos for row in words[5:14]} == {"Xe"}
    assert "Xe" not in {row.pos for row in words[:5] + words[15:]}


def test_marks_are_never_words(pipeline):
    assert {row.pos[0] for row in pipeline.tag_tokens([["--", "§", '"', "|", "[", "*"]])} == {"F"}


def test_results_do_not_depend_on_what_was_tagged_before(pipeline, monkeypatch):
    expected = presto.load().tag_text(TEXT)
    pipeline.tag_text("Il estoit une fois un laboureur qui avoit veu trois enfans.")
    assert list(pipeline.tag_text(TEXT)) == list(expected)
    monkeypatch.setattr(cascade, "MAX_TYPES", 3)
    again = pipeline.tag_text(TEXT)
    assert (list(again), again.confidence.tolist()) == (list(expected), expected.confidence.tolist())


def test_nothing_to_tag(pipeline):
    assert len(pipeline.tag_text(" \n", universal=True)) == len(pipeline.tag_tokens([])) == 0


@pytest.mark.parametrize("sentences", [["Il dort"], [["a", ""]], [["a\nb"]]])
def test_wrong_tokens_are_refused(pipeline, sentences):
    with pytest.raises(presto.PrestoError):
        pipeline.tag_tokens(sentences)


def test_normalise(pipeline):
    old = "QVand il eſtoit ieune, il alloit a Paris.\n\n  Puis que i'ay le temps, que voulez vous ?\n"
    modern = "Quand il était jeune, il allait à Paris.\n\n  Puisque j’ai le temps, que voulez-vous ?\n"
    assert pipeline.normalise(old) == modern
    assert pipeline.normalise(modern) == modern


def test_a_later_or_damaged_model_is_refused(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(presto.InputError, match="damaged"):
        presto.load(folder)
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(presto.InputError, match="format 99"):
        presto.load(folder)


def test_the_model_has_the_scores_that_it_claims(pipeline, data):
    from presto.training.fit import accuracy

    golds = [read_gold(data / "ud" / "fr_alts-ud-dev.conllu")]
    assert accuracy(pipeline.model, golds) == pytest.approx(pipeline.model.about["scores"]["alts_dev"], abs=0.05)


def test_ud_tags_never_contradict_the_others(pipeline):
    text = "Il parle du roy. Il boit du vin et voit des hommes. Elle rit des gens. Il paie 5 % et 3 € ou 2 $."
    document = pipeline.tag_text(text, universal=True)
    pairs = [
        (row.form, row.pos, document.analyses.rows[ud].pos)
        for row, ud in zip(document, document.universal, strict=True)
    ]
    assert pairs[2] == ("du", "S+Da", "ADP+DET")
    assert all(("+" in own) == ("+" in ud) for _, own, ud in pairs)
    assert [form for form, _, ud in pairs if ud == "SYM"] == ["%", "€", "$"]
