import pytest

from presto.errors import PrestoError
from presto.search import filters

METADATA = {
    "year": ["1534", "1600", "1650", ""],
    "century": ["16", "16", "17", ""],
    "author": ["François Rabelais", "Serres, Olivier de", "Scarron", ""],
    "title": ["a|b", "<b>", "x, y=z", ""],
}


def kept(condition):
    found = [filters.passing(METADATA, each) for each in filters.parse(METADATA, condition)]
    return [at for at in range(4) if all(texts[at] for texts, _ in found)], [one for _, said in found for one in said]


@pytest.mark.parametrize(
    ("condition", "texts"),
    [
        ("century=XVI", [0, 1]),
        ("century = 16|XVIIe siècle", [0, 1, 2]),
        ("century=16,17", [0, 1, 2]),
        ("Century==XVIème-XVII", [0, 1, 2]),
        ("century!=16e", [2, 3]),
        ("century>xvi", [2]),
        ("year=>1600", [1, 2]),
        ("year=<1600", [0, 1]),
        ("year=", [3]),
        ("century=16, author~rabelais", [0]),
        ("author~r and year>1550 & year<1640", [1]),
        ("author=serres, olivier de", [1]),
        ("title=a|b", [0]),
        ("title=<b>", [1]),
        ("title=x, y=z", [2]),
    ],
)
def test_a_filter_is_understood(condition, texts):
    assert kept(condition) == (texts, [])


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("year=1650-1550", "ends before it starts"),
        ("century=1600", "not a century"),
        ("century=seize", "not a century"),
        ("year=16", "not a year"),
        ("year=1550s", "not a year"),
        ("century=16, écrivain~rabelais", "no column 'écrivain'"),
        ("century=16|century=17", "values of one column"),
    ],
)
def test_or_pointed_at(condition, cause):
    with pytest.raises(PrestoError, match=cause):
        kept(condition)


def test_a_value_that_no_text_has_is_remarked_on():
    assert "author~rabelais" in kept("author=rabelais")[1][0]
    assert "'Scarron'" in kept("author!=scaron")[1][0]
