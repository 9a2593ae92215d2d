import pytest

import presto
from presto.errors import InputError


@pytest.fixture
def patched(tmp_path):
    def load(*rows):
        lines = ["action\tform\tlemma\tpos\tnorm", *("\t".join(row.split(",")) for row in rows)]
        (tmp_path / "patch.tsv").write_text("\n".join(lines), encoding="utf-8")
        return presto.load(patches=[tmp_path / "patch.tsv"])

    return load


def test_add_gives_the_lemma_for_old_spellings_too(patched):
    pipeline = patched("add,Zorbilles,zorbille,Nc,zorbilles", "skip,truc,,")
    words = list(pipeline.tag_text("Il vend des zorbilles et des zorbillez."))
    assert [(words[at].lemma, words[at].origin) for at in (3, 6)] == [("zorbille", "patch")] * 2


def test_remove_holds_for_modern_and_old_forms(patched):
    pipeline = patched("remove,portes,porte,", "remove,estoit,ester,")
    assert "porte" not in {each.lemma for each in pipeline.explain("portes") if not each.cost}
    assert {each.lemma for each in pipeline.explain("estoit")} == {"être"}


def test_set_overrules_the_context(patched):
    word = patched("set,portes,Portes,NOMpro").tag_text("Tu portes un sac.")[1]
    assert (word.lemma, word.pos) == ("Portes", "Np")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("drop,a,b,Nc", "action"),
        ("add,a,,Nc", "needs a lemma"),
        ("add,a,b,Nom", "tag"),
        ("add,a+b,c,Nc", "letters of French"),
        ("remove,a b,c,Nc", "is a phrase"),
    ],
)
def test_a_wrong_row_is_named(patched, row, cause):
    with pytest.raises(InputError, match=f"patch.tsv:2: .*{cause}"):
        patched(row)


PHRASES = "form\tlemma\tpos\nparce que\tparce que\tCs\npomme de terre\tpomme de Terre\tNc S Np\nd'abord\td'abord\tRg\n"


@pytest.mark.parametrize("tags", ["presto", "ud"])
def test_a_phrase_gets_its_analysis_in_any_spelling(tmp_path, tags):
    (tmp_path / "a.tsv").write_text(PHRASES, "utf-8")
    tagger = presto.load(tagset=tags, patches=[tmp_path])
    rows = tagger.tag_text("Parce qu'il veut d'abord vne pomme de terre, parce. Que dit-il de la terre ?")
    patched = [row for row in rows if row.origin == "patch"]
    assert [row.lemma for row in patched] == [*["parce que"] * 2, *["d'abord"] * 2, "pomme", "de", "Terre"]
    assert [row.pos for row in patched[::5]] == {"presto": ["Cs", "S"], "ud": ["SCONJ", "ADP"]}[tags]
    assert tagger.tag_tokens([["parce que", "il", "dort"]])[0].lemma == "parce que"


def test_a_phrase_with_too_few_tags_is_named(tmp_path):
    (tmp_path / "a.tsv").write_text(PHRASES.replace("Nc S Np", "Nc S"), "utf-8")
    with pytest.raises(presto.InputError, match=r"a\.tsv:3: .* has 3 words"):
        presto.load(patches=[tmp_path])


@pytest.mark.parametrize("output", [[], ["-o", "out", "--jobs", "2"]])
def test_a_patch_says_how_many_tokens_it_changed(cli, tmp_path, output):
    rows = ["\tparce que\tparce que\tCs", "set\troy\tsire\tNc", "remove\tdormoit\tdormir\t", "add\tzorbe\tzorbe\tNc"]
    (tmp_path / "p.tsv").write_text("\n".join(["action\tform\tlemma\tpos", *rows]), "utf-8")
    (tmp_path / "a.txt").write_text("Le roy dormoit parce que le Roy estoit las. Le roy parle.", "utf-8")
    said = cli("tag", "a.txt", "--patch", "p.tsv", *output, cwd=tmp_path).stderr.splitlines()
    counts = [("parce que", 2), ("roy", 3), ("dormoit", 1), ("zorbe", 0)]
    assert said == [
        f"presto: p.tsv:{at}: {form}: {count} token(s) changed" for at, (form, count) in enumerate(counts, 2)
    ]
