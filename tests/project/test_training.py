from pathlib import Path

import pytest

from presto.errors import InputError
from presto.project import config, reporting, training
from presto.report import stored

NOUNS = [
    "roi",
    "prince",
    "livre",
    "chat",
    "chien",
    "jardin",
    "cheval",
    "père",
    "frère",
    "fils",
    "pain",
    "vin",
]


def write_gold(name, lemma_of_le="le", size=None):
    sentences = [
        f"le\t{lemma_of_le}\tDETdef\n{one}\t{one}\tNOMcom\net\tet\tCONcoo\n"
        f"le\t{lemma_of_le}\tDETdef\n{other}\t{other}\tNOMcom\n.\t.\tPONfrt\n"
        for one in NOUNS
        for other in NOUNS
    ]
    Path("gold").mkdir(exist_ok=True)
    Path("gold", name).write_text("form\tlemma\tpos\n" + "\n".join(sentences[:size]), "utf-8")


def test_a_period_s_model_is_used_only_where_it_wins(project):
    write_gold("own_lemmas_1550.tsv", "LE")
    write_gold("usual_1650.tsv")
    write_gold("tiny_1750.tsv", size=2)
    write_gold("undated.tsv")
    settings = config.load({"training": {"adapt": "periods", "rules_only": True}})
    training_sets = training.training_sets(settings)
    assert list(training_sets) == ["period-16", "period-17", "period-18"]
    trained = {training_set.period: f"models/{name}" for name, training_set in training_sets.items()}
    for folder in trained.values():
        training.train(settings, Path(folder))
    assert training.chosen_models(settings, trained) == {"": "default", "16": "models/period-16"}

    reporting.models_part(trained, Path("part.json"))
    (shown,) = stored.sections([Path("part.json")])
    scores = training.manifest("models/period-16")["scores"]
    assert scores["test"]["tokens"] < len(NOUNS) ** 2
    assert f"{scores['test']['lemma'] - scores['base']['test']['lemma']:+.2f}" in shown.html
    assert "Not trained: the gold has 2 different sentences" in shown.html


def test_training_without_dated_gold_is_refused(project):
    settings = config.load({"training": {"adapt": "periods"}})
    with pytest.raises(InputError, match="no gold file to train on"):
        training.training_sets(settings)
    write_gold("undated.tsv")
    with pytest.raises(InputError, match="put the year in its name"):
        training.training_sets(settings)


def test_accuracy_is_by_period_and_a_bad_gold_file_is_named(project):
    write_gold("a_1550.tsv")
    Path("gold/bad.tsv").write_text("mot\n")
    reporting.accuracy_part(config.load({"periods": {"Early <i>": [1500, 1600]}}), Path("part.json"))
    assert "<td>Early &lt;i&gt;</td>" in stored.sections([Path("part.json")])[0].html
    assert [each.split(":")[0] for each in stored.messages([Path("part.json")], "problems")] == ["gold/bad.tsv"]


def test_a_gain_on_a_few_tokens_is_not_believed(project, capsys):
    write_gold("few.tsv", "LE", size=20)
    settings = config.load({"training": {"adapt": "corpus", "rules_only": True}})
    training.train(settings, Path("models/corpus"))
    scores = training.manifest("models/corpus")["scores"]
    assert scores["development"]["lemma"] > scores["base"]["development"]["lemma"]
    assert training.chosen_models(settings, {"": "models/corpus"}) == {"": "default"}
    reporting.models_part({"": "models/corpus"}, Path("part.json"))
    for said in (capsys.readouterr().out, stored.sections([Path("part.json")])[0].html):
        assert "is not used: " in said
        assert "may be chance" in said
