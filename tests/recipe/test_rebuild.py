"""The shipped model's recipe, from end to end, on a pastiche of each of its sources."""

from itertools import product

import numpy as np
import pytest

import presto
from presto import tagset
from presto.errors import InputError
from presto.lexicon.rules import SHIPPED_RULES, read_rules
from presto.recipe.lexicon import build_lexicon

pytest.importorskip("torch")

SUBJECTS = ["Le/le/DETdef roy/roi/NOMcom", "La/le/DETdef dame/dame/NOMcom", "Il/il/PROper"]
VERBS = ["porte/porter/VERcjg", "ferme/fermer/VERcjg", "la/il/PROper monstre/montrer/VERcjg à/à/PRE"]
OBJECTS = ["la/le/DETdef porte/porte/NOMcom", "la/le/DETdef ferme/ferme/NOMcom", "le/le/DETdef monstre/monstre/NOMcom"]
SENTENCES = [
    [word.split("/") for word in f"{' '.join(parts)} du/de_le/PRE.DETdef roy/roi/NOMcom ././PONfrt".split()]
    for parts in product(SUBJECTS, VERBS, OBJECTS)
]


def table(tag=lambda pos, lemma: pos, marker=""):
    blocks = ("".join(f"{form}\t{lemma}\t{tag(pos, lemma)}\n" for form, lemma, pos in rows) for rows in SENTENCES)
    return "form\tlemma\tpos\n" + marker + "\n".join(blocks)


def treebank():
    lines = []
    for rows in SENTENCES:
        words = [*rows[:-3], ["de", "de", "PRE"], ["le", "le", "DETdef"], *rows[-2:]]
        for number, (form, lemma, pos) in enumerate(words, 1):
            lines += [f"{number}-{number + 1}\tdu" + "\t_" * 8] * (form == "de")
            cells = [str(number), form, lemma, tagset.to_ud(pos, lemma), pos, tagset.features(pos, "", lemma) or "_"]
            lines.append("\t".join([*cells, "_", "_", "_", f"prpos={tagset.to_presto(pos, lemma)}"]))
        lines.append("")
    return "\n".join(lines)


def files():
    prose = " ".join(form for rows in SENTENCES for form, _, _ in rows)
    lefff = [f"{noun}\tnc\t{noun}\ts" for noun in ("roi", "dame", "porte", "ferme", "monstre")]
    lefff += [
        f"{stem}{end}\tv\t{stem}er\t{code}"
        for stem in ("port", "ferm", "montr")
        for end, code in [("e", "P3s"), ("er", "W")]
    ]
    return {
        "lexicons/lefff-3.4.mlex": "\n".join(lefff),
        "lexicons/lgerm_lemmas.txt": "guermenter\tverbe",
        "lexicons/lemmas.txt": "roi",
        "lexicons/proper_nouns.txt": "Rome",
        "gold/presto_gold.tsv": table(),
        "gold/cornmol_gold.tsv": table(marker="ANONYME_FARCE_TRAIN\t_\tNOMpro\n"),
        "silver/presto_tags/a.tsv": table(tagset.to_presto),
        "silver/frantext/a.xml.tab": table(tagset.to_ud).partition("\n")[2],
        "silver/lemmas/a.tsv": table(lambda *_: ""),
        **{
            f"ud/{name}.conllu": treebank()
            for name in ("frm_profiterole-ud-dev", "fr_alts-ud-train", "fr_alts-ud-dev", "fr_gsd-ud-dev")
        },
        "normalisation/train/a.tsv": "Le roy puis que il porte.\tLe roi puisqu il porte.\n" * 3,
        "normalisation/dev/a.tsv": "Le roy porte la dame.\tLe roi porte la dame.\n",
        "tei/a.xml": f"<TEI><text><p>{prose} {'Il porte Zorbec. ' * 4}Il <foreign>ad regem</foreign></p></text></TEI>",
        "gallicorpora/15_a.tsv": table(),
        "gallicorpora/16_bpt6k724151.tsv": table().replace("\tmonstre\tNOMcom", "\tmonstre\tNOMpro"),
        "penn/a.psd": "( (IP (PRO Il) (VJ porte) (PP (P d@) (NP (D @u) (NCS roy))) (PONFP .)) (ID a,1))",
        **{
            f"diplomatic/{part}/a.tsv": "Il dit quil porte la da\tIl dit qu’il porte la da¬\nme.\tme.\n" * 9
            for part in ("train", "dev")
        },
    }


@pytest.fixture(scope="module")
def rebuild(tmp_path_factory, sources_of):
    from presto.recipe.distil import Recipe
    from presto.recipe.rebuild import make_model
    from presto.training.networks.loop import Schedule

    folder, short = tmp_path_factory.mktemp("data"), Schedule(60, 16, 32, 1e-2, 2e-2)
    sources = sources_of(folder, files())
    # What else the cache holds would stop the run if it were read.
    for stray in (
        "silver/frantext/b.tsv",
        "ud/frm_profiterole-ud-train.conllu",
        "tei/b.xml",
        "normalisation/train/b.tsv",
    ):
        (folder / stray).write_bytes(b"\0")
    build_lexicon(sources, read_rules([SHIPPED_RULES])).save(folder / "lexicon.safetensors")
    recipe = Recipe(1, teachers=1, teacher=short, student=short)
    return lambda: make_model(sources, folder / "lexicon.safetensors", folder / "work", recipe, 1, encode)


def encode(windows):
    """Stands in for the language model, which is not downloaded here."""
    return np.array([[len(word), word[0].isupper()] for window in windows for word in window], np.int8)


def test_the_recipe_makes_a_model_that_has_learnt_and_a_second_run_resumes(rebuild, tmp_path, monkeypatch):
    model = rebuild()
    assert all(model.about["tokens"].values())
    assert min(model.about["scores"][name]["pos"] for name in ("prints_16", "alts_dev")) > 90
    assert "benchmark" not in model.about["scores"]
    assert model.about["scores"]["normalisation_dev"] == 100
    model.save(tmp_path / "model")
    tagged = presto.load(tmp_path / "model").tag_text("La dame ferme la porte du roy.")
    assert presto.load(tmp_path / "model").tag_text("Il dit quil porte la dame.").forms[2] == "qu"
    assert [row[1:3] for row in tagged][2:5] == [("fermer", "Vvc"), ("le", "Da"), ("porte", "Nc")]

    monkeypatch.setattr("presto.training.networks.loop._batch_loss", None)  # no step is left to take
    again = rebuild().network.weights
    assert all(np.array_equal(again[name], array) for name, array in model.network.weights.items())


def test_a_source_that_the_manifest_lacks_is_named(tmp_path, sources_of):
    with pytest.raises(InputError, match="lists no lexicons/lefff"):
        build_lexicon(sources_of(tmp_path, {"gold/a.tsv": ""}), [])
