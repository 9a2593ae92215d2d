"""Scoring and training on trees. The treebanks are our own pastiches, made from a few words."""

import io
import json
import re
from itertools import product

import pandas as pd
import pytest

import presto
from presto.formats.gold import read_gold
from presto.training.evaluate import trees

NOUNS = ["roy", "prince", "marchand", "valet", "soldat"]


def treebank(path, names=("det", "nsubj", "root", "det", "obj", "case", "det", "nmod", "punct")):
    """The phrase with avec depends on the noun, which no parser would say."""
    tags, heads, lines = str.split("DET NOUN VERB DET NOUN ADP DET NOUN PUNCT"), [2, 3, 0, 5, 3, 8, 8, 5, 3], []
    for one, other, verb, tool in product(NOUNS, NOUNS, ["frappe", "blessa"], ["baston", "cousteau"]):
        rows = enumerate(
            zip(f"Le {one} {verb} le {other} avec un {tool} .".split(), tags, heads, names, strict=True), 1
        )
        lines += [*(f"{at}\t{form}\t_\t{tag}\t_\t_\t{head}\t{name}\t_\t_" for at, (form, tag, head, name) in rows), ""]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def table(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_scores_count_punctuation_and_not_subtypes(pipeline, tmp_path):
    rows = ["Il 2 nsubj:pass", "dort 0 root", "bien 2 obj", "icy _ _", ". 1 punct"]
    lines = (f"{at} {row.replace(' ', ' _ _ _ _ ', 1)} _ _".replace(" ", "\t") for at, row in enumerate(rows, 1))
    (path := tmp_path / "a_1550.conllu").write_text("\n".join(lines))
    runs = {"ours": trees.run([pipeline], [read_gold(path)])}
    assert trees.scores(runs)[["century", "words", "uas", "las"]].values.tolist() == [
        ["16", 4, 75, 50],
        ["all", 4, 75, 50],
    ]
    assert trees.by_relation(runs).set_index("relation")["las"].to_dict() == {
        "nsubj": 100,
        "root": 100,
        "obj": 0,
        "punct": 0,
    }


def test_from_raw_text_a_word_that_is_divided_otherwise_is_wrong(pipeline, tmp_path):
    rows = ["1\tIl\t_\t_\t_\t_\t2\tnsubj", "2\tdort\t_\t_\t_\t_\t0\troot", "3\ttrès bien\t_\t_\t_\t_\t2\tadvmod"]
    (path := tmp_path / "a.conllu").write_text("".join(f"{row}\t_\t_\n" for row in rows), "utf-8")
    scores = trees.scores({"": trees.run([pipeline], [read_gold(path)])}).iloc[-1]
    assert (scores["uas"], scores["raw_uas"]) == (100, pytest.approx(100 * 2 * 2 / (3 + 4)))


def test_rules_are_learnt_and_used(cli, tmp_path):
    gold = treebank(tmp_path / "gold.conllu")
    scores = table(cli("train", gold, "-o", tmp_path / "m", "--rules-only", "--only", "parser").stdout)
    assert scores["uas"].tolist()[2:] == [100, 100] != scores["uas"].tolist()[:2]
    assert "verb\tnoun\topener=avec\t" in (tmp_path / "m" / "attachments.tsv").read_text()
    assert not (tmp_path / "m" / "parser.safetensors").exists()
    done = cli("evaluate", gold, "--model", "default", "--model", tmp_path / "m", "-o", tmp_path / "report")
    before, after = table(done.stdout).query("century == 'all'")["las"]
    assert before < after == 100
    assert "Trees by relation" in (tmp_path / "report" / "index.html").read_text()


def test_a_parser_learns_relations_of_the_user_s_own(cli, tmp_path):
    pytest.importorskip("torch")
    names = ["DET", "SUJ", "TETE", "DET", "COD", "PREP", "DET", "MOD_N", "PONCT"]
    cli("train", treebank(tmp_path / "gold.conllu", names), "-o", tmp_path / "m", "--from", "default")
    about = json.loads((tmp_path / "m" / "manifest.json").read_text())
    assert about["parser"]["gain"]["better"] and about["scores"]["test"]["pos"] == 100
    document = presto.load(tmp_path / "m", parse=True).tag_text("Le duc tue le loup avec un dard.")
    assert document.column("relation").tolist() == names
    assert "was trained on" in cli("evaluate", tmp_path / "gold.conllu", "--model", tmp_path / "m").stderr


def test_compare_measures_brill_s_methods_beside_the_parser(pipeline, tmp_path):
    pytest.importorskip("torch")
    from presto.report import trees as report
    from presto.training.parsing import comparison

    runs, tables = comparison.compare(pipeline, [read_gold(treebank(tmp_path / "gold.conllu"))], 0, True)
    scores = trees.scores(runs).set_index("model")["las"].groupby("model").last()
    assert scores[comparison.STARTING] < scores[comparison.CORRECTED] == scores[comparison.ADAPTED] == 100
    attached = tables["attachment"].set_index("method")["accuracy"]
    assert attached[comparison.STARTING] < attached["always the noun"] == 100
    branching, by_rules, *_ = tables["brackets"].query("length == 'all'")["accuracy"]
    assert branching < by_rules
    assert tables["tree_curve"]["las"].iloc[0] < tables["tree_curve"]["las"].iloc[-1]
    assert len(report.sections(report.tables(runs) | tables)) == 5


def test_a_project_parses_and_keeps_only_the_part_that_got_better(cli, tmp_path):
    cli("init", tmp_path)
    (tmp_path / "gold").mkdir(exist_ok=True)
    treebank(tmp_path / "gold" / "a.conllu").write_text(
        re.sub(r"\t[A-Z]{3,5}\t", "\t_\t", (tmp_path / "gold" / "a.conllu").read_text())
    )
    (tmp_path / "texts" / "a.txt").write_text("Le duc frappe le loup avec un baston.")
    (tmp_path / "config.yaml").write_text(
        "parse: true\nexports: [conllu]\ntraining: {adapt: corpus, rules_only: true}\n"
    )
    cli("run", cwd=tmp_path)
    assert "\t5\tnmod\t" in (tmp_path / "results" / "exports" / "conllu" / "a.conllu").read_text()
    page = (tmp_path / "results" / "report" / "index.html").read_text()
    assert "The parser of corpus is used" in page and "LAS, raw text" in page
