import krippendorff
import numpy as np
import pytest
from statsmodels.stats import inter_rater

from presto.columns import Column
from presto.gold import agreement
from presto.gold.votes import HOW, Lemmas, Votes, respell, settle


@pytest.mark.parametrize(
    ("answers", "settled", "how"),
    [
        ("a,a,a", "a", "unanimous"),
        ("a,b,a", "a", "majority"),
        ("a,a,b,c", "a", "majority"),
        ("a,a,b,b", "", ""),
        ("a,a,b,b,b", "b", "majority"),
        ("a,b,c", "", ""),
        ("a,,", "", ""),
        (",,", "", ""),
        ("a,,a", "a", "unanimous"),
        ("être,e\u0302tre", "être", "unanimous"),
        ("etre,être", "être", "diacritics"),
        ("etre,etre,être", "être", "diacritics"),
        ("etre,être,être", "être", "majority"),
        ("etre,ètre,avoir", "", ""),
        ("coeur,cœur", "cœur", "diacritics"),
        ("sur,sûr", "", ""),
        ("sûr,sur,sûr", "sûr", "majority"),
        ("zèlu,zelu", "", ""),
        ("Être,être", "", ""),
    ],
)
def test_rule(pipeline, answers, settled, how):
    votes = Votes.of(1, [(np.array([0]), Column.of([answer])) for answer in answers.split(",")])
    codes, ways = settle(votes)
    respell(votes, Column.of(["mot"]), codes, ways, Lemmas(lambda: pipeline))
    assert (votes.values[codes[0]], HOW[ways[0]]) == (settled, how)


@pytest.mark.parametrize(("annotators", "missing"), [(2, 0), (3, 0), (5, 0.2)])
def test_agreement_matches_statsmodels_and_krippendorff(annotators, missing):
    chance = np.random.default_rng(annotators)
    codes = chance.geometric(0.3, 500)[:, None].repeat(annotators, axis=1)
    codes = np.where(chance.random(codes.shape) < 0.2, chance.integers(1, 9, codes.shape), codes)
    codes[chance.random(codes.shape) < missing] = 0
    figures = agreement.figures(Votes([], codes), list("abcde"[:annotators]))
    ours = {(figure.measure, figure.annotators): figure.value for figure in figures}

    counts, _ = inter_rater.aggregate_raters(codes[codes.all(axis=1)])
    assert ours["fleiss_kappa", "all"] == pytest.approx(inter_rater.fleiss_kappa(counts))
    crossed, _ = inter_rater.to_table(codes[codes[:, :2].all(axis=1), :2])
    assert ours["cohen_kappa", "a, b"] == pytest.approx(inter_rater.cohens_kappa(crossed).kappa)
    alpha = krippendorff.alpha(np.where(codes, codes, np.nan).T, level_of_measurement="nominal")
    assert ours["krippendorff_alpha", "all"] == pytest.approx(alpha)


def test_agreement_is_undefined_without_variety():
    figures = agreement.figures(Votes([], np.ones((4, 2), int)), ["a", "b"])
    assert [figure.measure for figure in figures if not np.isnan(figure.value)] == ["same_answer"]
