"""What people have done to a tagged file, or its editor to the source, outlasts tagging. The texts are pastiche."""

import io
from pathlib import Path

import pytest
from lxml import etree

import presto
from presto import formats
from presto.analyses import Given
from presto.document import CORRECTED
from presto.formats import tei
from presto.formats.tei import ReadingSettings
from presto.tagging.given import overrule

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
BODY = "<p>Le roy a uec la gouver-<fw>1</fw><pb/>nante <stage>bas</stage> dort.</p>"
RELEASED = Path(__file__).parents[2] / "released/v1"


def written(document, format="tei"):
    stream = io.BytesIO()
    formats.write(document, format, stream)
    return stream.getvalue()


def words(xml):
    return {"".join(w.itertext()): dict(w.attrib) for w in etree.fromstring(xml).iter("{*}w")}


def canonical(xml):
    return etree.tostring(etree.fromstring(xml), method="c14n")


@pytest.fixture
def edited(saved, tagged):
    """The tagged BODY, with attributes set on some of its words."""

    def edit(**changes):
        root = etree.fromstring(tagged(saved(BODY)))
        for w in root.iter("{*}w"):
            w.attrib.update(changes.get(w.text, {}))
        return saved(etree.tostring(root))

    return edit


@pytest.mark.parametrize("mark", [{"type": "corrected"}, {}, {"type": "mine"}], ids=["marked", "unmarked", "own type"])
@pytest.mark.parametrize("word", ["roy", "nante"])
def test_an_edit_is_kept_in_every_format_and_tagset(pipeline, saved, tagged, edited, mark, word):
    path = edited(**{word: {"lemma": "Sire", "pos": "Np", **mark}})
    once = tagged(path)
    assert words(once)[word].items() >= {"lemma": "Sire", "pos": "Np", "type": mark.get("type", "corrected")}.items()
    assert tagged(saved(once)) == once
    assert (pipeline.read_tagged(saved(once)).flags & CORRECTED > 0).sum() == 1
    for format in ("tsv", "conllu", "vrt", "txm", "pyrrha"):
        assert b"Sire" in written(pipeline.tag_file(path, universal=True), format)
    assert ("Sire", "NOMpro") in [row[1:3] for row in presto.load(tagset="cattex").tag_file(path)]
    assert canonical(tei.strip(saved(once)).encode()) == canonical(saved(BODY).read_bytes())


def test_another_model_replaces_all_but_the_edits(edited):
    path = edited(dort={"lemma": "sommeiller"})
    tiny = presto.load(RELEASED / "model", "cattex")
    again, fresh = list(tiny.tag_file(path)), list(tiny.tag_text("Le roy a uec la gouvernante\n\nbas\n\ndort."))
    assert [new.form for new, old in zip(again, fresh, strict=True) if new != old] == ["dort"]
    assert again[-2].lemma == "sommeiller"


def test_an_added_attribute_stays_and_its_token_is_tagged_afresh(edited):
    again = words(written(presto.load(tagset="cattex").tag_file(edited(roy={"ana": "#a&b"}, nante={"n": "1"}))))
    assert again["roy"].items() >= {"ana": "#a&b", "pos": "NOMcom", XML_ID: "presto-2"}.items()
    assert (again["nante"]["n"], again["nante"]["prev"], again["roy"].get("type")) == ("1", "#presto-6", None)


def test_words_joined_by_hand_stay_one_and_move_no_other(saved, tagged):
    root = etree.fromstring(tagged(saved("<p>Le roy par tout dort.</p>")))
    _, _, par, tout, _ = root.iter("{*}w")
    par.text, par.tail = "par tout", tout.tail
    tout.getparent().remove(tout)
    again = words(tagged(saved(etree.tostring(root))))
    assert [again[form][XML_ID] for form in ("par tout", "dort")] == ["presto-3", "presto-5"]


def test_pointers_follow_their_tokens_when_a_word_is_put_in(saved, tagged):
    root = etree.fromstring(tagged(saved("<p>Le roy dit quil dort.</p>")))
    le, roy, *_ = root.iter("{*}w")
    le.tail = " bon "
    roy.set("corresp", "#presto-4-2 #presto-5")
    again = words(tagged(saved(etree.tostring(root))))
    assert [again[form][XML_ID] for form in ("il", "dort")] == ["presto-5-2", "presto-6"]
    assert again["roy"]["corresp"] == "#presto-5-2 #presto-6"


@pytest.mark.parametrize("word", ["qu", "il", "a uec"])
def test_an_edit_to_a_word_that_was_cut_or_joined_is_found_and_moves_no_other(pipeline, saved, tagged, word):
    first = tagged(saved("<p>Il dit quil vient a uec lhomme.</p>"))
    root = etree.fromstring(first)
    next(w for w in root.iter("{*}w") if w.text == word).set("lemma", "X")
    again = tagged(saved(etree.tostring(root)))
    assert [form for form, each in words(again).items() if each.get("type") == "corrected"] == [word]
    assert [each[XML_ID] for each in words(again).values()] == [each[XML_ID] for each in words(first).values()]
    assert pipeline.read_tagged(saved(again)).forms.tolist()[2:6] == ["qu", "il", "vient", "auec"]
    assert tagged(saved(again)) == again


def test_a_correction_that_is_no_longer_read_stays_in_the_file(edited):
    skipping = presto.load(reading=ReadingSettings(skip=("stage", "fw")))
    again = words(written(skipping.tag_file(edited(bas={"lemma": "BAS"}))))
    assert again["bas"]["lemma"] == "BAS"
    assert len({each[XML_ID] for each in again.values()}) == len(again)


def test_two_tagged_files_joined_into_one_hold_no_edit(pipeline, saved, tagged):
    first, second = (tagged(saved(body)).partition(b"?>")[2] for body in (BODY, "<p>Il vient.</p>"))
    document = pipeline.tag_file(saved(b"<teiCorpus>%s%s</teiCorpus>" % (first, second)))
    assert not (document.flags & CORRECTED).any()


EDITED = '<p>Le <w lemma="OLD" pos="SUBST" msd="m.s." type="t" xml:id="a">roy</w> <w lemma="">dort</w></p>'


def test_every_output_has_the_editor_s_analysis(pipeline, saved, tagged):
    source = saved(EDITED)
    document, back = pipeline.tag_file(source, universal=True), pipeline.read_tagged(saved(tagged(source)))
    assert document[1] == back[1] == ("roy", "OLD", "SUBST", "m.s.", "roi", "editor")
    assert document[2].lemma == back[2].lemma == "dormir"
    assert b"\troy\tOLD\tNOUN\tSUBST\t" in written(document, "conllu")


def test_a_correction_wins_over_the_editor_and_strip_gives_the_source_back(pipeline, saved, tagged):
    source = saved(EDITED)
    document = pipeline.tag_file(source)
    overrule(document, {1: [Given("corrected", {"lemma": "Sire", "pos": "Np"})]}, pipeline.alternatives)
    output = saved(written(document))
    assert words(output.read_bytes())["roy"].items() >= {"lemma": "Sire", "pos": "Np", "type": "t", XML_ID: "a"}.items()
    assert pipeline.read_tagged(output)[1].origin == "corrected"
    assert tagged(output) == output.read_bytes()
    assert canonical(tei.strip(output).encode()) == canonical(source.read_bytes())


def test_an_edit_to_what_presto_added_to_the_editor_s_word_is_kept(saved, tagged):
    output = tagged(saved('<p>Le <w xml:id="a">roy</w> dort</p>'))
    assert words(tagged(saved(output.replace(b'lemma="roi"', b'lemma="sire"'))))["roy"]["lemma"] == "sire"


def test_a_file_without_checksums_is_refused_if_it_may_hold_edits(cli):
    own = "--model", RELEASED / "model"
    refused = cli("tag", RELEASED / "tagged.xml", *own, ok=False)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "tagged.xml: " in refused.stderr
    assert "--force" in refused.stderr
    assert words(cli("tag", RELEASED / "tagged.xml", *own, "--force").stdout.encode())["jardin"]["lemma"] == "courtil"


def test_a_file_without_checksums_is_taken_if_the_model_agrees_and_never_gains_false_ones(pipeline, saved, tagged):
    output = tagged(saved(BODY.replace("a uec", "et")))
    bare = output[: output.index(b"<?presto checks")] + b"</TEI>"
    assert tagged(saved(bare)) == output
    changed = saved(bare.replace(b'lemma="roi"', b'lemma="sire"'))
    for path in (changed, saved(written(pipeline.read_tagged(changed)))):
        with pytest.raises(presto.InputError, match=r"1 token.*'roy' \(presto-2\)"):
            pipeline.read(path)


def test_conllu_keeps_corrections_comments_and_other_values(pipeline, tmp_path):
    document = pipeline.tag_text("Le roy parle du roy.", universal=True)
    overrule(document, {1: [Given("corrected", {"lemma": "Sire", "pos": "Np"})]}, pipeline.alternatives)
    text = written(document, "conllu").decode().replace("# text", "# relu = oui\n# text")
    (tmp_path / "a.conllu").write_text(text.replace("Norm=du", "Norm=du|Ana=x"), "utf-8")
    again = written(pipeline.tag_file(tmp_path / "a.conllu", universal=True), "conllu").decode()
    assert "\troy\tSire\tPROPN\tNp\t" in again
    assert "# relu = oui\n" in again
    assert "Norm=du|Ana=x\n" in again


@pytest.mark.parametrize(
    ("old", "new"),
    [("\troi\t", "\tSire\t"), ("\tNOUN\t", "\tADJ\t"), ("\tNc\t", "\tNp\t"), ("Masc", "Fem"), ("=roi", "=Roi")],
)
def test_an_unmarked_edit_to_conllu_is_kept(pipeline, tmp_path, old, new):
    path = tmp_path / "a.conllu"
    path.write_bytes(text := written(pipeline.tag_text("Ce roy parle aux gens.", universal=True), "conllu"))
    assert not pipeline.read(path).given
    line = next(line for line in text.decode().splitlines() if line.startswith("2\troy"))
    path.write_bytes(text.replace(line.encode(), line.replace(old, new).encode()))
    again = written(pipeline.tag_file(path, universal=True), "conllu").decode()
    assert [each for each in again.splitlines() if "Corrected" in each] == [line.replace(old, new) + "|Corrected=Yes"]


def test_corrected_morphology_is_converted_both_ways(pipeline, saved, edited):
    path = edited(roy={"msd": "NOMB.=p|GENRE=f"})
    assert b"\tGender=Fem|Number=Plur\t" in written(pipeline.tag_file(path, universal=True), "conllu")
    in_ud = written(presto.load(tagset="ud").tag_file(path))
    assert words(in_ud)["roy"]["msd"] == "Gender=Fem|Number=Plur"
    assert pipeline.tag_file(saved(in_ud))[1].morph == "NOMB.=p|GENRE=f"


def test_a_lemma_that_was_taken_out_is_filled_in_and_is_no_correction(saved, tagged, edited):
    assert tagged(edited(roy={"lemma": ""})) == tagged(saved(BODY))


def test_a_kept_token_leaves_its_neighbours_as_they_were(pipeline, saved, tagged):
    output = tagged(saved("<p>Oui, dit-il.</p>")).replace(b'lemma="dire"', b'lemma="parler"')
    assert [row.lemma for row in pipeline.tag_file(saved(output))] == ["oui", ",", "parler", "il", "."]


def test_what_was_left_follows_a_lemma_and_a_tag_edited_by_hand(pipeline, saved):
    output = written(pipeline.tag_file(saved("<p>Il va a Paris.</p>"))).decode()
    edited = saved(output.replace('lemma="à" pos="S"', 'lemma="avoir" pos="Vuc"').encode())
    assert pipeline.tag_file(edited)[2][1:5] == ("avoir", "Vuc", "MODE=ind|TEMPS=pst|PERS.=3|NOMB.=s", "a")
