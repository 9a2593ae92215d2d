"""The shipped parser's recipe, on a pastiche of each of its sources."""

import json
from collections import Counter

import numpy as np
import pytest

from presto import trees
from presto.formats import conllu_reader
from presto.recipe.trees import nodes, penn, treebanks
from presto.recipe.trees.conventions import reconcile

PENN = """( (IP-MAT (NP-SBJ (D Le@) (VPP @dit) (NCS roy) (CP-REL (WNP-1 (WPRO que))
   (IP-SUB (NP-ACC *T*-1) (NP-SBJ (PRO j#)) (AJ ay) (VPP veu))))
  (VJ est) (ADJP-PRD (ADJ bon) (CONJO et) (ADJ sage)) (PONFP ,)) (ID A,1))

( (IP-MAT (CONJO et) (NP-SBJ *con*) (VJ va) (CODE <lb$$>) (PP (P a@) (NP (D @u) (NCS port))) (PONFP .)) (ID A,2))
"""
ROWS = """1 Il il PRON 3 nsubj:pass|2 peut pouvoir1 AUX 3 aux|3 aller aller VERB 0 root|4 au à.le ADP 5 case:det
5 port port NOUN 3 obl:arg|6 . . PUNCT 3 punct"""
CONLLU = "".join(
    "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in ROWS.replace("\n", "|").split("|")
)


def arcs(tree):
    return [f"{node.form}<{node.relation}<{node.head.form if node.head else ''}" for node in tree]


def test_phrase_structure_becomes_dependencies(tmp_path):
    (path := tmp_path / "a.psd").write_text(PENN, "utf-8")
    (tree,) = penn.trees([path])
    assert " ".join(arcs(tree)) == (
        "Ledit<det<roy roy<nsubj<bon que<obj<veu j'<nsubj<veu ay<aux<veu veu<acl:relcl<roy est<cop<bon bon<root<"
        " et<cc<sage sage<conj<bon ,<_< et<cc<va va<conj<bon a<case<port u<det<port port<obl<va .<_<"
    )
    assert "14-15\tau\t" in nodes.as_conllu(tree)


def test_conventions_are_applied_and_counted(tmp_path):
    (path := tmp_path / "a.conllu").write_text(CONLLU, "utf-8")
    reconcile(read := list(nodes.read([path])), "profiterole", counts := Counter())
    assert " ".join(arcs(read[0])) == (
        "Il<nsubj<peut peut<root< aller<xcomp<peut à<case<port le<det<port port<obl<aller .<punct<peut"
    )
    assert counts == {"whole-contraction": 1, "modal": 1, "subtype": 2}


def test_variants_are_trees_of_the_same_words(pipeline, tmp_path):
    from presto.recipe.trees import variants
    from presto.syntax.words import KnownWords
    from presto.training.parsing.examples import Trees

    (path := tmp_path / "a.conllu").write_text(
        f"{CONLLU}\n{CONLLU.replace('Il', 'Elle').replace('port', 'bois')}\n" * 20
    )
    document, known = pipeline.tag(conllu_reader.read(path), True), KnownWords()
    names = ["nsubj", "aux", "root", "case", "obl", "punct"]
    document.fill("relation", document.labels("relation").changed(dict(enumerate(names * 40))))
    corpus = Trees.of(document, known, names)
    exchanged, archaised = (
        variants.exchanged(corpus, known.words, names, 2, 0),
        variants.archaised(corpus, known.words, names, 0),
    )
    for made in (exchanged, archaised):
        heads = made.heads[:, 0] + np.arange(len(made.words))
        assert (trees.depths(heads) == np.array([1, 1, 0, 2, 1, 1])[made.relations.argmax(1)]).all()
    assert len({tuple(row) for row in exchanged.words.reshape(-1, 6)}) == 4
    assert set(archaised.lengths) == {5, 6}


def test_the_recipe_makes_a_parser_that_has_learnt_and_a_second_run_resumes(
    pipeline, sources_of, tmp_path, monkeypatch
):
    pytest.importorskip("torch")
    from presto.recipe.trees.rebuild import ParserRecipe, make_parser
    from presto.training.parsing.layers import Shape
    from presto.training.parsing.loop import TreeSchedule

    plain = f"{CONLLU.replace('aux', 'dep').replace('case:det', 'case')}\n" * 3
    names = [name.replace("*", "x.conllu") for each in treebanks.TREEBANKS.values() for name in each]
    files = dict.fromkeys([*names, *treebanks.SCORED.values()], plain) | {
        "penn/1500-a.psd": PENN,
        "tei/a.xml": "<TEI><text><p>Il peut aller au port.</p></text></TEI>",
        "silver/frantext/a.xml.tab": "Il\til\tCLS\nva\taller\tV\n.\t.\tPONCT\n" * 3,
    }
    sources, small, short = sources_of(tmp_path, files), Shape(16, 1, 16, 16, 0, 0, 5), TreeSchedule(60, 200, 2e-2)

    def make(output):
        def encode(windows):
            return np.array([[len(word), word[0].isupper()] for window in windows for word in window], np.int8)

        make_parser(
            sources, pipeline, output, tmp_path / "work", ParserRecipe(1, 2, small, short, 1, small, short), 1, encode
        )
        return json.loads((output / "manifest.json").read_text())

    about = make(tmp_path / "first")
    assert about["scores"]["alts_dev"]["las"] == 100 and all(about["words"].values())
    monkeypatch.setattr("presto.training.parsing.loop._loss", None)  # no step is left to take
    assert make(tmp_path / "second") == about
