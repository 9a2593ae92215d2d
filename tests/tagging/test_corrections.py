import numpy as np
import pytest

from presto.columns import Column
from presto.errors import InputError
from presto.tagging import corrections
from presto.tagging.corrections import Condition, TagRule

HEAD = "# presto correction rules, format 1\nfrom\tto\twhen\n"


def rules_from(tmp_path, text, tags=None):
    (tmp_path / "rules.tsv").write_text(text, encoding="utf-8")
    return corrections.read(tmp_path / "rules.tsv", tags)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("N\tV\ttag[-1]=P", "P V P N N"),  # the second pronoun ends its sentence
        ("N\tV\ttag[-1]=<edge>", "P N P V N"),
        ("N\tV\tsuffix[0]=OIT", "P N P N V"),
        ("N\tV\tword[-3..-1]=jehan prefix[0]=es", "P N P N V"),
        ("*\tNp\tshape[0]=capital", "Np N P Np N"),
        ("N\tV\ttag[-1]=P\nP\tX\ttag[1]=V", "X V P N N"),
        ("#N\tV\ttag[-1]=P\nN\tV\tword[0]=absent", "P N P N N"),
    ],
)
def test_rules_apply_in_order_within_a_sentence(tmp_path, rules, expected):
    forms, tags = Column.of(["Il", "porte", "-il", "Jehan", "eſtoit"]), Column.of("PNPNN")
    result = corrections.apply(rules_from(tmp_path, HEAD + rules), forms, np.array([0, 3, 5]), tags)
    assert " ".join(result.tolist()) == expected
    assert result.values[:2] == tags.values
    assert tags.tolist() == list("PNPNN")


@pytest.mark.parametrize("word", ["&", '"', "parce que", "%20", "=", "a]=b", "\\"])
def test_any_word_survives_the_file(tmp_path, word):
    rules = [TagRule("A", "B", (Condition("word", -2, -1, word), Condition("tag", 1, 1, "S+Da")), 5, 1)]
    corrections.write(rules, tmp_path / "rules.tsv")
    assert corrections.read(tmp_path / "rules.tsv") == rules


def test_no_rules_make_a_readable_file(tmp_path):
    corrections.write([], tmp_path / "rules.tsv")
    assert corrections.read(tmp_path / "rules.tsv") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD.replace("1", "2"), "rules.tsv:1: .*format 1"),
        (HEAD + "N\tV\tlemma[0]=x", "rules.tsv:3: .*not a condition"),
        (HEAD + "N\tV\ttag[4]=N", "rules.tsv:3: .*between -3 and 3"),
        (HEAD + "N\t\ttag[1]=N", "rules.tsv:3: .*needs a tag"),
        (HEAD + "N\tV\ttag[1]=N\nN\tV\ttag[1]=Q", "rules.tsv:4: 'Q' is not one of the model's tags"),
    ],
)
def test_faults_name_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        rules_from(tmp_path, text, ["N", "V"])
