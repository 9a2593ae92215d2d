import re
import tracemalloc

import numpy as np
import pytest

import presto
from presto.errors import InputError
from presto.lexicon.engine import Engine
from presto.lexicon.rules import SHIPPED_RULES, fold, read_rules

RULES = read_rules([SHIPPED_RULES])
HEADER = "id\told\tmodern\tcontext\tcategory\tinflection\tperiod\tcost\n"


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_the_analyser_uses_each_rule_on_its_example(pipeline, rule):
    """It does not if a cheaper rule does the same, or if the example is a commoner word as it stands."""
    old, modern = rule.example
    (readings,) = pipeline.candidates([old])
    if rule.use == "always":
        assert fold([old], [rule]) == [modern] != [old]
        assert readings == [each for each in readings if rule in each.rules] != []
    else:
        assert modern in [each.modern for each in readings if rule in each.rules]


def test_what_is_archaised_is_traced_back(pipeline):
    loops = Engine(RULES, forward=True).archaise(["écrivait", "connaître", "enfants"], np.full(3, 3.0), 3)
    spellings = {spelling for _, spelt in loops for spelling in spelt}
    assert {"escriuoit", "cognoistre", "enfans"} <= spellings
    for old, modern in [("escriuoit", "écrivait"), ("cognoistre", "connaître"), ("enfans", "enfants")]:
        assert pipeline.explain(old)[0].modern == modern


def test_conditions(pipeline):
    found = {(each.modern, each.pos) for each in pipeline.explain("aimez")}
    assert {("aimez", "VERcjg"), ("aimés", "VERppe")} <= found
    assert ("aimés", "VERcjg") not in found


def test_a_rule_that_is_always_applied_keeps_to_its_context():
    assert fold(["tẽps", "grãd", "dãner", "raisõ"], RULES) == ["temps", "grand", "damner", "raisõ"]


def test_a_users_rule_needs_no_retraining(pipeline, tmp_path):
    (tmp_path / "picard.csv").write_text("Mes règles\n\nID;Old;Modern;Context;Cost\nk;kk;ch;Initial;0,5\n")
    assert pipeline.tag_text("Le kkeval court.")[1].lemma != "cheval"
    word = presto.load(rules=[tmp_path]).tag_text("Le kkeval court.")[1]
    assert (word.lemma, word.norm, word.origin) == ("cheval", "cheval", "rule")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x\t\tb", "∅"),
        ("x\ta,b,c\td,e", "3 old spellings"),
        ("x\ta\tb\tmiddle", "context"),
        ("x\ta\tb\t_[a", "not a small letter"),
        ("x\ta\tb\t\tVERBE", "category"),
        ("x\ta\tb\t\t\tTEMPS=passé", "inflection"),
        ("x\ta\tb\t\t\t\t1700-1600", "period"),
        ("x\ta\tb\t\t\t\t\t-1", "cost"),
        ("x\tλ\tl", "not a letter"),
        ("ok\ta\tb", "taken"),
    ],
)
def test_a_wrong_rule_is_named(tmp_path, row, cause):
    (tmp_path / "r.tsv").write_text(f"{HEADER}ok\ty\ti\n{row}\n", encoding="utf-8")
    with pytest.raises(InputError, match=cause) as caught:
        read_rules([tmp_path])
    assert (caught.value.path, caught.value.line) == (str(tmp_path / "r.tsv"), 3)


def test_cheap_insertions_are_bounded_and_each_word_is_traced_as_if_alone(pipeline, tmp_path):
    rows = [f"i{letter}\t∅\t{letter}\t\t\t\t\t1\n" for letter in "abcdefghijklmnopqrstuvwxyz"]
    (tmp_path / "mine.tsv").write_text(HEADER + "".join(rows), "utf-8")
    engine, trie = Engine(read_rules([SHIPPED_RULES, tmp_path])), pipeline.analyser.lexicon.trie
    words = ["maisn", *(a + b + c for a in "bcdfglmp" for b in "aeiou" for c in ("", "r", "s", "n", "t"))] * 5
    tracemalloc.start()
    together = engine.trace(words, trie, 8.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 << 20
    alone = engine.trace(words[:1], trie, 8.5)
    assert together.path[together.word == len(words) // 5 * 4].tolist() == alone.path.tolist()
    assert "maison" in trie.words(alone.node)


def test_no_example_is_known_from_the_benchmark_alone(data):
    def words(*folders):
        texts = (path.read_text("utf-8", "ignore") for folder in folders for path in (data / folder).rglob("*.*"))
        return {word for text in texts for word in re.findall(r"\w+", text.lower().replace("ſ", "s"))}

    examples = {rule.example[0].lower().replace("ſ", "s") for rule in RULES}
    assert examples & words("eval") <= words("gold", "silver", "tei", "normalisation/train", "ud")
