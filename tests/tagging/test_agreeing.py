"""What a correction does not say follows what it says. The sentences are our own pastiche."""

import pytest

from presto.analyses import Given

PRESENT = "MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s"


@pytest.mark.parametrize(
    ("text", "said", "expected"),
    [
        ("Va a Paris.", {"lemma": "avoir", "pos": "Vuc"}, ("avoir", "Vuc", PRESENT, "a")),
        ("Va a Paris.", {"lemma": "avoir"}, ("avoir", "Vuc", PRESENT, "a")),
        ("Il a dit.", {"pos": "S"}, ("à", "S", "", "à")),
        ("La porte est close.", {"pos": "Vvc"}, ("porter", "Vvc", PRESENT, "porte")),
        ("La porte est close.", {"lemma": "huis"}, ("huis", "Nc", "NOMB.=s|GENRE=f", "porte")),
        ("La porte est close.", {"lemma": "PORTER", "pos": "Vvc"}, ("PORTER", "Vvc", PRESENT, "porte")),
        ("Il vit venir la mort.", {"lemma": "vivre", "pos": "Vvc"}, ("vivre", "Vvc", PRESENT, "vit")),
        (
            "Il fust roy.",
            {"morph": "MODE=sub|TEMPS=ipf|PERS.=3|NOMB.=s"},
            ("être", "Vuc", "MODE=sub|TEMPS=ipf|PERS.=3|NOMB.=s", "fût"),
        ),
        ("Les pauures gens.", {"lemma": "pauvre", "pos": "Rg"}, ("pauvre", "Rg", "", "pauvres")),
        ("Va a Paris.", {"lemma": "avoir", "pos": "Vuc", "morph": "", "norm": "ha"}, ("avoir", "Vuc", "", "ha")),
    ],
)
def test_the_other_fields_follow(pipeline, text, said, expected):
    document = pipeline.tag_text(text).untagged()
    document.give({1: Given("corrected", said)})
    assert pipeline.tag(document)[1][1:5] == expected


def test_they_follow_in_the_ud_analysis_too(pipeline):
    document = pipeline.tag_text("Va a Paris.").untagged()
    document.give({1: Given("corrected", {"lemma": "avoir", "pos": "Vuc"})})
    pipeline.tag(document, universal=True)
    row = document.analyses.rows[document.universal[1]]
    assert row[3:5] == ("Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", "a")
