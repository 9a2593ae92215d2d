import lxml.html
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from presto.document import Document
from presto.errors import PrestoError
from presto.fields import Analysis
from presto.formats.gold import read_gold
from presto.report import evaluation
from presto.training import evaluate
from presto.training.evaluate import errors, overlap, statistics


def document(text, year=None, confidence=None):
    rows = [[Analysis(*word.split("/")) for word in sentence.split()] for sentence in text.split(";")]
    doc = Document.from_analyses(rows, "presto", f"{year}.tsv")
    doc.texts[0].metadata.year = year
    doc.fill("confidence", confidence and np.array(confidence, np.float32))
    return doc


@pytest.fixture
def runs():
    golds = [
        document("Tu/tu/Pp/PERS.=2|NOMB.=s portes/porter/Vvc; -il/il/Pp <b>/b/Xs", 1550),
        document("Paris/Paris/Np dort//Vvc"),
    ]
    tagged = [
        document(
            "Tu/tu/Pp/NOMB.=s|PERS.=2|CAS=x portes/porte/Nc/NOMB.=p; -il/Il/Pp <b>/b/Nc",
            None,
            [1, 0.4, 1, 0.4],
        ),
        document("Paris/Paris/Np dort/dormir/Vvc", None, [1, 0.4]),
    ]
    return {"ours": evaluate.score(golds, tagged), "perfect": evaluate.score(golds, golds)}


def test_scores_are_exact_matches_where_the_gold_speaks(runs):
    scores = evaluate.scores(runs).set_index(["model", "century"])[["tokens", *evaluate.MEASURES]].fillna(-1)
    assert scores.loc["ours", "16"].tolist() == [4, 50, 50, 25, 75]
    assert scores.loc["ours", "undated"].tolist() == [2, 100, 100, 100, -1]
    assert scores.loc["ours", "all"].tolist() == pytest.approx([6, 400 / 6, 60, 40, 75])
    assert evaluate.warnings(runs) == ["1 gold token(s) have no lemma, and are left out of that score"]


def test_other_tokens_are_refused():
    with pytest.raises(PrestoError, match="gold's tokens"):
        evaluate.score([document("a/a/X")], [document("b/a/X")])


def test_the_paired_test_counts_sentences(runs):
    row = evaluate.paired(runs).set_index(["century", "measure"]).loc["16", "pos"]
    assert (row["model"], row["difference"], row["p"]) == ("perfect", 50, pytest.approx(0.5, abs=0.02))


def test_errors_and_calibration(runs):
    found = errors.commonest(runs["ours"]).set_index(["measure", "form"])
    assert found.loc["pos", "portes"].tolist() == ["Vvc", "Nc", 1, "Tu", "", "16", "1550.tsv", 2]
    assert errors.confusion(runs["ours"]).iloc[0].tolist() == ["Pp", "Pp", 2]
    bands = errors.calibration(runs["ours"])
    assert bands.to_numpy().ravel().tolist() == pytest.approx([0, 50, 3, 40, 100 / 3, 99, 100, 3, 100, 100])
    assert errors.calibration_error(bands) == pytest.approx(10 / 3)


def test_statistics_agree_with_scipy():
    random = np.random.default_rng(1)
    total = random.integers(3, 40, 200)
    right = random.binomial(total, random.beta(9, 1, 200))
    expected = stats.bootstrap(
        (right, total),
        lambda r, t, axis: 100 * r.sum(axis) / t.sum(axis),
        paired=True,
        method="percentile",
        random_state=1,
    )
    assert statistics.interval(right, total) == pytest.approx(tuple(expected.confidence_interval), abs=0.15)
    gains = np.array([2, 1, 1, 0, -1, 3, 1, -2, 1, 1, 0, 2])
    exact = stats.permutation_test((gains,), np.sum, permutation_type="samples").pvalue
    assert statistics.paired_p(gains) == pytest.approx(exact, abs=0.01)
    assert statistics.paired_p(gains * 0) == 1


def test_overlap_survives_case_punctuation_and_tokenisation():
    training = Document.from_tokens(map(str.split, ["L' esté est très - beau , dit - il .", "Oui ."]))
    texts = ["l’ eſté EST très-beau ; dit -il !", "L' hiver est très beau , dit -il .", "Oui ."]
    seen = np.sort(overlap.fingerprints(training))
    assert seen.dtype == np.uint32
    assert overlap.seen_sentences(Document.from_tokens(map(str.split, texts)), seen).tolist() == [
        True,
        False,
        False,
    ]


def test_the_report_and_its_tables(runs, tmp_path):
    runs["ours"]["seen"] = runs["ours"]["sentence"] == 1
    evaluation.write(runs, tmp_path)
    html = lxml.html.parse(tmp_path / "index.html")
    assert "1 of the 3 evaluation sentences" in html.xpath("string(//p[@class='notice'])")
    assert "<b>" in html.xpath("//mark/text()")
    assert {path.stem for path in tmp_path.glob("*.tsv")} == set(evaluation.TABLES)
    assert "'-il" in pd.read_csv(tmp_path / "errors.tsv", sep="\t")["form"].tolist()


def test_a_report_without_errors_or_confidence(runs, tmp_path):
    evaluation.write({"perfect": runs["perfect"]}, tmp_path)
    assert lxml.html.parse(tmp_path / "index.html").xpath("//h2/text()") == ["Accuracy", "Confusion of tags"]


def test_punctuation_is_neither_known_nor_unknown(pipeline):
    tokens = evaluate.run(pipeline, [document("portes/porte/Nc ,/,/Fw xqzwk/x/Nc estoit/être/Vuc")])
    classes = tokens[["known", "unknown", "ambiguous"]].astype(int).to_numpy().tolist()
    assert classes == [[1, 0, 1], [0, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert evaluate.word_classes({"a": tokens}).groupby("words")["share"].first()[
        ["known", "unknown"]
    ].sum() == pytest.approx(100)
    shown = evaluation.scores_section(evaluate.scores({"a": tokens}), tagsets=evaluation.tagsets({"a": tokens}))
    assert "own tagset: <b>presto</b>" in shown.html


def test_the_learning_curve_has_a_row_for_each_size():
    curve = pd.DataFrame({"words": [0, 0, 1000, 1000], "century": ["16", "all"] * 2, "pos": [60.0, 65, 80, 85]})
    cells = lxml.html.fromstring(evaluation.curve_section(curve).html).xpath("//td/text()")
    assert cells == ["0", "60.00", "65.00", "1,000", "80.00", "85.00"]


def test_tokens_marked_as_corrected_are_not_shown_to_the_model(pipeline, tmp_path):
    (tmp_path / "a.conllu").write_text("1\troy\tsire\tNOUN\tNc\t_\t_\t_\t_\tCorrected=Yes\n")
    assert pipeline.tag(read_gold(tmp_path / "a.conllu").untagged())[0].lemma == "roi"


def test_the_shape_of_an_apostrophe_is_no_error_of_lemma(pipeline, tmp_path):
    (tmp_path / "a.tsv").write_text("form\tlemma\tpos\naujourd'huy\taujourd’hui\tRg\n", "utf-8")
    assert evaluate.run(pipeline, [read_gold(tmp_path / "a.tsv")])["lemma_right"].tolist() == [1]
