import io
import json
from pathlib import Path

import pytest

import presto
from presto import formats
from presto.document import Document
from presto.errors import PrestoError
from presto.formats.gold import read_gold
from presto.pipeline import Pipeline
from presto.training import evaluate, fit, splitting
from presto.training.fit import TrainSettings

pytestmark = pytest.mark.usefixtures("short_training")

TEI = Path(__file__).parents[2] / "examples" / "lettre.xml"


def own_lemmas(form, lemma, tag):
    return form, ("me" if form == "me" else lemma).upper(), tag


def own_negation(form, lemma, tag):
    return form, lemma, {"ADVneg": "ADVgen", "Rp": "Rg"}.get(tag, tag) if form == "pas" else tag


def tagged(folder, text, tags=None):
    return {row.form: (row.lemma, row.pos) for row in presto.load(folder, tags).tag_text(text)}


def check_exports(folder):
    pipeline = presto.load(folder)
    document, written = pipeline.tag_file(TEI, universal=True), {}
    for name in ("tei", "conllu"):
        formats.write(document, name, stream := io.BytesIO())
        written[name] = stream.getvalue().decode()
    assert written["tei"].count(" lemma=") > len(document) / 2
    words = [line.split("\t") for line in written["conllu"].splitlines() if line.split("\t")[0].isdigit()]
    assert {"NOUN", "DET", "ADP", "PUNCT"} <= {word[3] for word in words} <= set(presto.tagset.TAGS["ud"])
    formats.write(
        pipeline.tag_text("Il a trouvé la porte du chasteau.", universal=True),
        "conllu",
        stream := io.BytesIO(),
    )
    numbered = [line.split("\t")[:2] for line in stream.getvalue().decode().splitlines() if line[:1] != "#"]
    assert numbered[5:8] == [["6-7", "du"], ["6", "de"], ["7", "le"]]


@pytest.mark.parametrize("base", [None, "default"])
@pytest.mark.parametrize(("tags", "noun"), [("cattex", "NOMcom"), ("presto", "Nc"), ("ud", "NOUN"), ("custom", "nom")])
def test_a_model_has_the_golds_tags_and_lemma_conventions(tmp_path, write_gold, base, tags, noun):
    gold = read_gold(write_gold(tmp_path / "gold.tsv", tags, change=own_lemmas))
    scores = fit.train_to(tmp_path / "model", [gold], TrainSettings(base))["scores"]
    assert min(scores["test"]["pos"], scores["test"]["lemma"]) > 95
    assert ("base" in scores) == bool(base)
    found = tagged(tmp_path / "model", "Le roy me donnoit les maisons du village.", tags)
    assert (found["me"][0], found["maisons"]) == ("ME", ("MAISON", noun))
    check_exports(tmp_path / "model")


def test_a_model_with_its_own_tags_explains_and_normalises(tmp_path, write_gold, cli):
    fit.train([read_gold(write_gold(tmp_path / "gold.tsv", "custom"))], "default").save(tmp_path / "model")
    (tmp_path / "text.txt").write_text("Le roy voyoit le chasteau.\n")
    assert "château" in cli("explain", "chasteau", "--model", tmp_path / "model").stdout
    assert (
        cli("normalise", tmp_path / "text.txt", "--model", tmp_path / "model").stdout == "Le roi voyait le château.\n"
    )


@pytest.mark.parametrize("tags", ["presto", "custom"])
def test_treetagger_takes_conventions_and_then_rules(tmp_path, write_gold, needs_treetagger, tags):
    gold = read_gold(write_gold(tmp_path / "gold.tsv", tags, change=own_lemmas))
    about = fit.train_to(tmp_path / "model", [gold], TrainSettings(engine="treetagger", tune=tags == "presto"))
    assert about["scores"]["test"] | {"tokens": 0} == {"pos": 100, "lemma": 100, "tokens": 0}
    assert (tmp_path / "model" / "trials.tsv").exists() == (tags == "presto")
    assert tagged(tmp_path / "model", "Il voyoit les maisons.")["maisons"][0] == "MAISON"
    check_exports(tmp_path / "model")
    with pytest.raises(PrestoError, match="cannot be adapted"):
        fit.train([gold], str(tmp_path / "model"))
    if tags == "presto":
        other = read_gold(write_gold(tmp_path / "other.tsv", tags, change=own_negation))
        fit.train_to(tmp_path / "ruled", [other], TrainSettings(str(tmp_path / "model"), rules_only=True))
        assert tagged(tmp_path / "ruled", "Il ne cherchoit pas la ville.")["pas"] == ("pas", "Rg")


@pytest.mark.parametrize(("tags", "adverb"), [("cattex", "ADVgen"), ("presto", "Rg")])
def test_rules_leave_the_network_alone(tmp_path, write_gold, tags, adverb):
    gold = read_gold(write_gold(tmp_path / "gold.tsv", tags, change=own_negation))
    fit.train_to(tmp_path / "model", [gold], TrainSettings(rules_only=True))
    assert tagged(tmp_path / "model", "Il ne cherchoit pas la ville.", tags)["pas"] == ("pas", adverb)
    before, after = (presto.load(name).model.network.weights for name in ("default", tmp_path / "model"))
    assert all((before[name] == after[name]).all() for name in before)


def test_ten_sentences_are_enough_and_nine_are_not(tmp_path, write_gold, cli):
    done = cli("train", write_gold(tmp_path / "ten.tsv", size=10), "-o", tmp_path / "model", "--from", "default")
    assert [line.split("\t")[1] for line in done.stdout.splitlines()] == [
        "split",
        *["development", "test"] * 2,
    ]
    assert tagged(tmp_path / "model", "Nous chanterons et ils riront.")["et"] == ("et", "Cc")
    with pytest.raises(PrestoError, match="9 different sentences"):
        fit.train_to(tmp_path / "other", [read_gold(write_gold(tmp_path / "nine.tsv", size=9))], TrainSettings())


def test_a_model_that_gains_nothing_is_not_kept(tmp_path, write_gold, pipeline):
    gold = pipeline.tag(read_gold(write_gold(tmp_path / "gold.tsv", size=20)))
    about = fit.train_to(tmp_path / "model", [gold], TrainSettings("default", keep_if_better=True))
    assert about["adapted"] is False
    kept = presto.load(tmp_path / "model").model.network.weights
    assert (kept["narrow"] == pipeline.model.network.weights["narrow"]).all()


def test_a_stopped_tuning_resumes_and_ends_the_same(tmp_path, write_gold, monkeypatch):
    pytest.importorskip("optuna")
    from presto.training import adaptation
    from presto.training.networks import loop, optimising

    golds, options = [read_gold(write_gold(tmp_path / "gold.tsv", size=30))], TrainSettings(tune=1)
    monkeypatch.setattr(optimising, "_ROUND", 5)
    monkeypatch.setattr(adaptation, "_MIN_STEPS", 20)
    steps, loss = [], loop._batch_loss

    def counted(*arguments):
        steps.append(None)
        if len(steps) == stop:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(loop, "_batch_loss", counted)
    stop = 0
    fit.train_to(tmp_path / "whole", golds, options)
    whole = len(steps)
    stop = 2 * whole - 3
    with pytest.raises(KeyboardInterrupt):
        fit.train_to(tmp_path / "stopped", golds, options)
    fit.train_to(tmp_path / "stopped", golds, options)
    assert len(steps) - stop <= 10
    assert len({(tmp_path / name / "manifest.json").read_text() for name in ("whole", "stopped")}) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gold.tsv", "stopped", "whole"]


def test_only_an_unedited_model_is_replaced(tmp_path, write_gold):
    golds, options = [read_gold(write_gold(tmp_path / "gold.tsv", size=20))], TrainSettings(rules_only=True)
    model = tmp_path / "model"
    fit.train_to(model, golds, options)
    fit.train_to(model, golds, TrainSettings(rules_only=True, seed=7))
    assert json.loads((model / "manifest.json").read_text())["seed"] == 7
    with pytest.raises(PrestoError, match="is the model to start from"):
        fit.train_to(model, golds, TrainSettings(str(model)))
    (model / "corrections.tsv").write_text("mine")
    with pytest.raises(PrestoError, match=r"corrections\.tsv: was added or edited"):
        fit.train_to(model, golds, options)
    (model / "manifest.json").write_text("{")
    for folder in (model, tmp_path, tmp_path / "gold.tsv"):
        with pytest.raises(PrestoError, match=r"is not replaced|is a file"):
            fit.train_to(folder, golds, options)
    assert (model / "corrections.tsv").read_text() == "mine"


def test_the_split_is_seeded_and_keeps_repeated_sentences_together(tmp_path, write_gold):
    gold = read_gold(write_gold(tmp_path / "gold.tsv"))

    def parts(seed):
        found = splitting.split([gold, gold], seed)
        return [{tuple(each) for each in Document.concat(part).by_sentence() if len(each) > 7} for part in found]

    training, development, test = parts(0)
    assert not (training & development or training & test or development & test)
    assert len(training) > 6 * len(test) > 0
    assert parts(0) == [training, development, test] != parts(1)


def test_gold_files_must_share_a_tagset(tmp_path, write_gold):
    golds = [read_gold(write_gold(tmp_path / f"{tags}.tsv", tags)) for tags in ("presto", "ud")]
    with pytest.raises(PrestoError, match=r"ud\.tsv has ud tags"):
        fit.train_to(tmp_path / "model", golds, TrainSettings())


def test_modern_spellings_are_learnt_and_an_unknown_morphology_is_not_scored(tmp_path):
    rows = "Le\tle\tDa\t?\t\nroy\troi\tNc\tNOMB.=s|GENRE=m\trey\ndort\tdormir\tVvc\t?\t\n.\t.\tFs\t_\t\n\n"
    (tmp_path / "gold.tsv").write_text("form\tlemma\tpos\tmorph\tnorm\n" + rows * 20, "utf-8")
    gold = read_gold(tmp_path / "gold.tsv")
    tagged = Pipeline(fit.train([gold], "default")).tag(gold.untagged())
    assert [row.norm for row in tagged][:3] == ["Le", "rey", "dort"]
    assert "PERS.=3" in tagged[2].morph
    assert evaluate.score([gold], [tagged])["morph_right"][:4].fillna(-1).tolist() == [-1, 1, -1, 1]


@pytest.mark.parametrize("settings", [{}, {"base": "default"}, {"base": "default", "rules_only": True}])
@pytest.mark.parametrize("tags", ["cattex", "presto"])
def test_gold_may_keep_whole_a_form_that_presto_would_cut(tmp_path, write_gold, tags, settings):
    path = write_gold(
        tmp_path / "gold.tsv", tags, change=lambda form, *rest: ({"roy": "lhomme"}.get(form, form), *rest)
    )
    gold = read_gold(path)
    assert "le_homme" in presto.load().tag(gold.untagged()).column("lemma").tolist()
    fit.train_to(tmp_path / "model", [gold], TrainSettings(**settings))
    assert tagged(tmp_path / "model", "Il voyoit les maisons.")["maisons"] == ("maison", "Nc")
