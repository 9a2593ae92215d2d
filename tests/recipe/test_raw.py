import pytest

from presto.recipe import raw


@pytest.mark.parametrize(
    ("counts", "tags"),
    [
        ({"ZORPHANTE": 3, "Zorphante": 1}, ["NOMpro", "NOMpro"]),
        ({"Zorphante": 3}, [""]),
        ({"Zorphante": 2, "zorphante": 2}, [raw.NOT_A_NAME, ""]),
        ({"MADAME": 9, "Eglise": 9, "XLVIII": 9}, ["", "", ""]),
    ],
)
def test_names_are_told_by_their_capitals(pipeline, counts, tags):
    assert raw.name_tags(list(counts), list(counts.values()), pipeline.analyser.plausibility) == tags
