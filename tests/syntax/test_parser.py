"""The texts are our own pastiches."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import presto
from presto import Document, trees
from presto.analyses import Given
from presto.fields import ROOT
from presto.syntax import attachments, pieces
from presto.syntax.parser import Parser
from presto.tagging import corrections
from presto.training.parsing.fit import with_parser

WORDS = str.split(
    "le roy du duquel a est et , . ( ) qu' il quil ne pas au moins afin que trois Paris Jehan se dit tout y"
)


def arcs(document):
    forms = document.forms.tolist()
    heads = [forms[head] if head >= 0 else "" for head in document.linked_tokens("head")]
    return dict(zip(forms, zip(heads, document.column("relation").tolist(), strict=True), strict=True))


def assert_one_tree_a_sentence(document):
    for links, bounds in [
        (document.array("head"), document.word_bounds()[document.sentences]),
        (document.linked_tokens("head"), document.sentences),
    ]:
        assert trees.depths(trees.rooted(links)).max() < len(links)
        for start, end in pairwise(bounds):
            own = links[start:end]
            assert (own == ROOT).sum() == 1
            assert (((start <= own) & (own < end)) | (own == ROOT)).all()


def test_a_sentence_in_old_spelling(parser):
    found = arcs(parser.tag_text("Le filz du roy, duquel nous parlions, auoit donné son espee à vn cheualier."))
    assert found["filz"] == ("donné", "nsubj")
    assert found["du"] == ("roy", "case+det")
    assert found["duquel"] == ("parlions", "case+obl")
    assert found["donné"] == ("", "root")
    assert (found["espee"], found["cheualier"]) == (("donné", "obj"), ("donné", "obl"))


def test_any_words_give_trees_that_the_validator_accepts(parser, written, validate):
    random = np.random.default_rng(1)
    sentences = [random.choice(WORDS, size).tolist() for size in [*random.integers(1, 30, 400), 700, 1300]]
    document = parser.tag_tokens([*sentences, ["."], [",", "."], ["."] * 600 + ["roy"]])
    assert_one_tree_a_sentence(document)
    assert ((document.array("arc_confidence") >= 0) & (document.array("arc_confidence") <= 1)).all()
    validate(written(document, "conllu"))


def test_real_texts_pass_the_validator(parser, data, written, validate):
    documents = [parser.read(path) for path in sorted((data / "tei").rglob("*.xml"))[::20]]
    whole = Document.concat([each.take_sentences(each.sentences[1:] < 1200) for each in documents])
    validate(written(parser.tag(whole), "conllu"))


def test_a_tree_does_not_depend_on_the_sentences_beside_it(parser):
    sentences = [each.split() for each in ["Il prit son cheual & s' en alla vers la forest .", "Helas !", "le " * 60]]
    together = parser.tag_tokens(sentences).take(slice(12))
    assert arcs(together) == arcs(parser.tag_tokens(sentences[:1]))


def test_an_endless_sentence_is_read_in_pieces(parser, monkeypatch):
    longest, read = [], parser.parser.network.read
    monkeypatch.setattr(parser.parser.network, "read", lambda *given: longest.append(given[2][0]) or read(*given))
    assert_one_tree_a_sentence(parser.tag_tokens([str.split("le roy vint , & dit que tout estoit perdu ;") * 500]))
    assert max(longest) <= pieces.LONGEST


def test_nothing_to_parse(parser, written):
    document = parser.parse(parser.tag_text(""), next_heads=True)
    assert written(document, "conllu") == written(document, "brackets") == ""


def test_the_next_heads_are_other_tokens_and_less_likely():
    document = presto.load(next_heads=True).tag_text("Il vit la fille du marchand auec vne lunette de Hollande.")
    rows = np.column_stack(
        [trees.rooted(document.linked_tokens("head")), *map(document.array, ["second_head", "third_head"])]
    )
    assert all(len(set(own := row[row >= 0].tolist())) == len(own) for row in rows)
    second, third = map(document.array, ["second_confidence", "third_confidence"])
    assert second.any() and (second >= third).all() and (second + document.array("arc_confidence") <= 1.001).all()


@settings(max_examples=60)
@given(st.dictionaries(st.integers(0, 6), st.integers(0, 6), max_size=7))
def test_the_arcs_that_people_give_stand_as_far_as_a_tree_can_hold_them(pipeline, heads):
    document = Document.from_tokens([str.split("Le roy vit la fille , hier"), ["Ha"]])
    document.give({at: Given("corrected", {"head": str(head - at)}) for at, head in heads.items()})
    assert len(pipeline.tag(document)) == 8
    if heads:
        assert_one_tree_a_sentence(document)
        wanted = np.array([heads.get(at, at) for at in range(7)])
        fits = trees.depths(wanted).max() < 7 and sum(at == head for at, head in heads.items()) < 2
        found = trees.rooted(document.linked_tokens("head"))
        assert all(found[at] == head for at, head in heads.items()) == fits
        assert "corrected" not in document.column("origin").values


def test_an_arc_that_cannot_stand_is_reported(pipeline, caplog):
    document = Document.from_tokens([["Il", "dort"]])
    document.give({0: Given("corrected", {"head": "1"}), 1: Given("corrected", {"head": "-1"})})
    pipeline.tag(document)
    assert "1 corrected arc(s) would make a cycle" in caplog.text


def test_a_rule_moves_a_phrase(parser, tmp_path):
    def parsed(*rules):
        (path := tmp_path / "a.tsv").write_text(
            "\n".join(["# presto attachment rules, format 1", "from\tto\twhen", *rules])
        )
        own = Parser(parser.parser.network, corrections.read(path, subject=attachments.SUBJECT))
        return arcs(with_parser(parser, own).tag_text("Il frappa le fils du roy avec une épée."))["épée"]

    assert parsed("*\tnoun\topener=avec") == ("roy", "nmod")
    assert parsed("*\thigher-noun\topener=avec verb=frapper") == ("fils", "nmod")
    assert parsed("*\tnoun\topener=avec", "noun\tverb\tword=épée") == ("frappa", "obl")
    with pytest.raises(presto.InputError, match=r"a.tsv:3: 'prep=avec' is not a condition such as opener="):
        parsed("*\tnoun\tprep=avec")


def test_numpy_reads_as_torch_does(parser):
    torch = pytest.importorskip("torch")
    from presto.syntax.words import KnownWords
    from presto.training.parsing.examples import Trees
    from presto.training.parsing.layers import Biaffine, Shape

    network, known = parser.parser.network, KnownWords()
    text = Trees.of(parser.tag_text("Le filz du roy vint, & parla. Il dort."), known, network.relations)
    twin = Biaffine(list(network.keys), network.relations, Shape.of(network)).eval()
    twin.adopt(network)
    twin.bind(known.words)
    with torch.no_grad():
        scores, *states = twin(batch := text.padded(text.starts, text.lengths))
        labels = twin.label(states, torch.from_numpy(batch.heads[..., 0])).log_softmax(2).numpy()
    inside = np.arange(text.lengths[0]) < text.lengths[:, None]
    read, words = network.read(network.embed(known.words), text.words, text.lengths), np.arange(len(text.words))
    found = network.arcs(read, text.starts[:, None] + np.arange(text.lengths[0]) * inside, inside, inside)
    assert np.exp(found[inside]) == pytest.approx(scores.softmax(2).numpy()[inside], abs=1e-4)
    assert network.labels(read, words, words + text.heads[:, 0]) == pytest.approx(labels[inside], abs=1e-2)
