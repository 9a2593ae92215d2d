"""Rates, shares and their intervals; spellings; advice; passages. The sentences are pastiche."""

import numpy as np
import pytest

from presto.columns import Column
from presto.errors import PrestoError
from presto.search import concordance, intervals


def text(make_document, name, year, hits, size=200):
    return make_document(name, ["dans/dans/S " * hits + "en/en/S " * 20 + "x/x/Nc " * (size - hits - 20)], year=year)


@pytest.fixture(scope="module")
def peaked(indexed, make_document):
    counts = {1550: [4, 5, 6, 5], 1650: [5, 80, 4, 6], 1750: [9]}
    return indexed(
        [text(make_document, f"{year}-{n}", year, hits) for year, own in counts.items() for n, hits in enumerate(own)]
    )


def test_rates_show_the_text_that_makes_a_peak(peaked):
    table = peaked.frequency(["dans", "en"], "century")
    even, peak, alone = table[table["query"] == "dans"].to_dict("records")
    assert (even["frequency"], even["tokens"], even["per_million"], even["one_text"]) == (20, 800, 25_000, "")
    assert (peak["one_text"], peak["without_it"]) == ("1650-1", 25_000)
    assert peak["low"] < 25_000 < even["high"] < peak["per_million"]
    assert (alone["one_text"], np.isnan(alone["low"])) == ("1750-0", True)
    assert any("1650-1" in remark for remark in table.attrs["remarks"])
    assert list(table[table["query"] == "en"]["per_million"]) == [100_000] * 3


def test_a_share_is_of_the_two_variants(peaked):
    row = peaked.frequency({"new": "dans"}, against="en", where="century=16").iloc[0]
    assert (row["query"], row["part"], row["against"], row["share"]) == ("new", "all", 80, 0.2)
    assert row["low"] < 0.2 < row["high"]


@pytest.mark.parametrize("texts", [3, 8, 40])
def test_intervals_cover_a_rate_that_varies_between_texts(texts):
    rng, covered, naive = np.random.default_rng(1), 0, 0
    for _ in range(400):
        sizes = rng.integers(5_000, 40_000, texts)
        hits = rng.poisson(sizes * rng.gamma(3, 0.002 / 3, texts))
        low, high = intervals.interval(hits, sizes)
        covered += low <= 0.002 <= high
        naive += abs(hits.sum() - 0.002 * sizes.sum()) <= 1.96 * hits.sum() ** 0.5
    assert naive < 200 < 360 < covered < 398


def test_student_s_quantiles():
    stats = pytest.importorskip("scipy.stats")
    for degrees in (1, 4, 5, 9, 300):
        assert intervals.student(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), 0.002)


def test_a_list_of_several_tokens(corpus):
    table = corpus.frequency_list('[pos="S"] [pos="Da"]', by="century")
    assert table[["lemma", "part", "frequency", "texts"]].to_numpy().tolist() == [
        ["en le", "16", 1, 1],
        ["dans le", "17", 2, 1],
    ]


def test_a_named_subcorpus_outlasts_its_index_s_files(peaked):
    peaked.define("early", ["year<1700", "text!=1650-1"])
    assert peaked.count("dans", where="subcorpus=Early") == 35
    assert list(peaked.frequency("dans", "subcorpus")["tokens"]) == [1400]
    with pytest.raises(PrestoError, match="no column"):
        peaked.define("early", "colour=red")
    peaked.define("early", [])
    with pytest.raises(PrestoError, match="name one subcorpus"):
        peaked.count("dans", where="subcorpus=early")


def test_spellings_compete_within_a_modern_form_and_keep_to_the_tags(indexed, make_document):
    tokens = "est/être/Vuc/est " * 5 + "estre/être/Vun/être Eſtre/être/Vun/Être être/être/Vun/être estre/être/Nc/être"
    corpus = indexed([make_document("a", [tokens], year=1630)])
    table = corpus.spellings("être", pos="verbes").set_index("form")
    assert table.loc["estre", ["frequency", "share", "norm_share"]].tolist() == [2, 2 / 8, 2 / 3]


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ('[pos="NOMcom"]', "Try Nc. This corpus has presto tags"),
        ('[lemma="roy"]', "Try roi"),
        ('[lemma="estoit"]', "Try être"),
        ('"Dans"%lc', "%l cancels"),
    ],
)
def test_a_query_that_finds_nothing_gets_advice(corpus, query, told):
    assert told in " ".join(corpus.concordance(query).attrs["remarks"])


def test_an_old_spelling_given_as_a_lemma_leads_to_the_lemma(indexed, make_document):
    corpus = indexed([make_document("a", ["roy/roi/Nc/roi " * 30 + "Roy/Roy/Np/Roy"], year=1600)])
    with pytest.raises(PrestoError, match=r"try roi$"):
        corpus.spellings("roy")
    assert "have the lemma 'roi'" in " ".join(corpus.spellings("Roy").attrs["remarks"])


def test_a_passage_keeps_its_lines_and_its_address(indexed, make_document, documents):
    play = make_document(
        "play",
        ["Acte/acte/Nc Lise/Lise/Np Je/je/Pp pars/partir/Vvc Je/je/Pp meurs/mourir/Vvc"],
        year=1660,
        title="Lise (1660)",
    )
    play.fill("structure", Column.of(["<head", "<sp <speaker", "sp <l", "sp l", "sp <l", "sp l"]))
    play.fill("speaker", Column.of(["", *["Lise"] * 5]))
    line = indexed([play]).concordance("meurs").iloc[0]
    assert concordance.citation(line) == "Lise (1660) (Lise)"
    assert indexed([*documents, play]).passage(line["token"], text=line["text"]) == "Acte\nLise\nJe pars\nJe meurs"
