"""Collocates, specificity and spellings, against counts made token by token."""

import math
import statistics
from collections import Counter, defaultdict

import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
from scipy.stats import hypergeom

from presto.document import FOREIGN, NOTE
from presto.errors import PrestoError


def counted(tokens):
    return [token for token in tokens if not token["flags"] & (NOTE | FOREIGN)]


def naive_distances(tokens, is_node, left, right):
    """Each token that is no node goes to the nearest node that reaches it without passing another."""
    distances = defaultdict(list)
    for at, token in enumerate(tokens):
        nodes = [i for i, t in enumerate(tokens) if t["sentence"] == token["sentence"] and is_node(t)]
        reaching = [at - node for node in nodes if -left <= at - node <= right]
        beside = [
            at - max((n for n in nodes if n < at), default=-99),
            at - min((n for n in nodes if n > at), default=9999),
        ]
        reaching = [distance for distance in reaching if distance in beside]
        if reaching and at not in nodes:
            distances[token["form"]].append(min(reaching, key=lambda distance: (abs(distance), -distance)))
    return distances


@pytest.mark.parametrize("window", [(5, 5), (0, 1), (3, 0), (1, 4), (4, 2)])
@pytest.mark.parametrize("tag", ["Np", "S"])
def test_collocates_equal_a_naive_count(shuffled, window, tag):
    corpus, tokens = shuffled[0], counted(shuffled[1])
    table = corpus.collocates(f'[pos="{tag}"]', unit="form", window=window, by="century")
    for century in (16, 17, 18):
        part = [token for token in tokens if token["century"] == century]
        distances = naive_distances(part, lambda token: token["pos"] == tag, *window)
        rows = table[table["part"] == str(century)].set_index("form")
        assert rows["frequency"].to_dict() == {form: len(each) for form, each in distances.items()}
        assert rows["log_likelihood"].is_monotonic_decreasing
        for form, each in distances.items():
            in_part = sum(token["form"] == form for token in part)
            variance = statistics.variance(each) if len(each) > 1 else math.nan
            expected = in_part * sum(map(len, distances.values())) / len(part)
            figures = rows.loc[form, ["corpus_frequency", "distance_mean", "distance_variance", "expected"]]
            assert list(figures) == pytest.approx([in_part, statistics.mean(each), variance, expected], nan_ok=True)


def test_adjacent_collocates_equal_nltk_bigrams(indexed, make_document):
    words = "le grand roi et le petit roi et un grand bois et un grand roi dort".split()  # noqa: SIM905
    corpus = indexed([make_document("a", [" ".join(f"{word}/{word}/Nc" for word in words)])])
    row = corpus.collocates("grand", window=(0, 1)).set_index("lemma").loc["roi"]
    finder = BigramCollocationFinder.from_words(words)
    for ours, theirs in [
        ("t", "student_t"),
        ("chi_square", "chi_sq"),
        ("log_likelihood", "likelihood_ratio"),
    ]:
        assert row[ours] == pytest.approx(finder.score_ngram(getattr(BigramAssocMeasures, theirs), "grand", "roi"))


def test_a_collocate_leads_to_its_lines(corpus):
    table = corpus.collocates("roi", pos="verb", window=(0, 2))
    assert dict(zip(table["lemma"], table["frequency"], strict=True)) == {"être": 2}
    assert table.attrs["remarks"] == ["Notes and foreign passages are left out."]
    assert list(corpus.concordance("roi", near="être", window=(0, 2))["match"]) == ["Roy", "roi"]
    assert corpus.collocates("roi", pos="verb", window=(0, 2), notes=True)["frequency"][0] == 3


def test_the_specificity_table_equals_scipy_on_naive_counts(shuffled):
    corpus, tokens = shuffled[0], counted(shuffled[1])
    table = corpus.specificity("century")
    assert list(table) == ["lemma", "part", "frequency", "score"]
    cells = Counter((token["lemma"], str(token["century"])) for token in tokens)
    totals, sizes = Counter(t["lemma"] for t in tokens), Counter(str(t["century"]) for t in tokens)
    assert len(table) == len(totals) * len(sizes)
    for lemma, part, frequency, score in table.itertuples(index=False):
        law = hypergeom(len(tokens), totals[lemma], sizes[part])
        over = frequency * len(tokens) >= totals[lemma] * sizes[part]
        assert frequency == cells[lemma, part]
        assert score == pytest.approx(-math.log10(law.sf(frequency - 1)) if over else math.log10(law.cdf(frequency)))
    assert corpus.parts().set_index("part")["tokens"].to_dict() == sizes


def test_narrowing_the_table_changes_no_score(corpus):
    scores = corpus.specificity().set_index(["lemma", "part"])["score"]
    for narrowed in (
        corpus.specificity(lemmas="dans"),
        corpus.specificity(pos="noun"),
        corpus.specificity(top=2),
    ):
        narrowed = narrowed.set_index(["lemma", "part"])["score"]
        assert 0 < len(narrowed) < len(scores)
        assert list(narrowed) == pytest.approx(list(scores[narrowed.index]))
    assert list(corpus.specificity(top=1, pos="preposition")["lemma"]) == ["en", "dans"]


@pytest.mark.parametrize(
    ("by", "parts"),
    [("century", ["16", "17"]), (30, ["1531-1560", "1681-1710"]), ("LIEU", ["Lyon", "Paris"])],
)
def test_partitions_say_what_they_leave_out(corpus, by, parts):
    table = corpus.specificity(by, lemmas=["roi"])
    assert list(table["part"]) == parts
    assert list(table["frequency"]) == [1, 2]
    assert table.attrs["remarks"][-1].startswith("Texts left out for having no")


def test_spellings_over_time(corpus):
    assert corpus.spellings("roi", "century", notes=True).iloc[:, :5].values.tolist() == [
        ["roy", "roi", "16", 2, 1.0],
        ["roi", "roi", "17", 1, 0.5],
        ["rois", "rois", "17", 1, 0.5],
    ]


def test_nothing_found_is_an_empty_table(corpus):
    assert corpus.collocates("licorne", by="century").empty
    assert corpus.specificity(where="year>2000").empty
    assert "Try Nc. This corpus has presto tags" in corpus.specificity(pos="NOUN").attrs["remarks"][-1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"lemmas": "Foret"}, "no lemma 'Foret'; try forêt"),
        ({"by": "ville"}, "no column 'ville'; they have text, year"),
        ({"by": "genre"}, "no text has a genre"),
        ({"by": 0}, "at least one year"),
        ({"pos": "N("}, "wrong regular expression"),
    ],
)
def test_wrong_requests_are_explained(corpus, arguments, cause):
    with pytest.raises(PrestoError, match=cause):
        corpus.specificity(**arguments)


def test_a_match_inside_another_has_no_window(corpus):
    table = corpus.collocates("la belle forêt | belle", window=(1, 1))
    assert dict(zip(table["lemma"], table["frequency"], strict=True)) == {"dans": 1, ".": 1}
