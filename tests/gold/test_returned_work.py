"""Work as it really comes back: copied, misnamed, misplaced, annotated, and for texts that have since moved."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest

from presto.formats.tables import read_table
from presto.gold import ids
from presto.gold.anchors import AnchoredText
from presto.gold.open_journal import Edit, OpenJournal
from presto.web.site import Site

ROWS = [("Il", "il", "Pp"), ("vit", "voir", "Vvc"), ("bien", "bien", "Rg")]
OTHER = [ROWS[0], ("vit", "vivre", "Vvc"), ROWS[2]]
# Pastiche.
CONTE = """Le meusnier estoit assis devant sa porte. Il regardoit passer les gens du roy, qui alloient à la chasse.
Sa femme luy apporta du pain et du vin. Ils disnerent ensemble sous le grand orme du village.
"""
LETTRE = "<TEI><text><p>Ie vous escris de la ville, où le gouverneur nous retient depuis trois jours.</p></text></TEI>"


@pytest.fixture
def merge(cli, tmp_path):
    """Merges the folder of `sheet`: gives the lemmas and tags, and the messages."""

    def run(ok=True):
        done = cli("merge", tmp_path, "-o", tmp_path / "out", ok=ok)
        return table(tmp_path / "out/merged.tsv") if ok else None, done.stderr

    return run


def table(path):
    return list(zip(*read_table(path, ["form", "lemma", "pos"]).columns.values(), strict=True))


@pytest.mark.parametrize(
    "copy", ["a (1)", "A - Copie", "Copy of a", "a_v2", "a.bak", "a (Luc's conflicted copy 2024-01-02)"]
)
def test_a_copy_does_not_vote(sheet, merge, copy):
    sheet("a", ROWS), sheet("b", OTHER), sheet(copy, ROWS)
    rows, said = merge()
    assert (rows[1], f"{copy}.tsv: not counted" in said) == (("vit", "", "Vvc"), True)
    sheet(copy, OTHER)
    assert "named as a copy of a.tsv, but their answers differ" in merge(ok=False)[1]


def test_a_longer_name_is_a_copy_only_if_its_answers_are_the_same(sheet, merge):
    sheet("a", ROWS), sheet("b", OTHER), sheet("a 2", ROWS)
    rows, said = merge()
    assert (rows[1][1], "a 2.tsv: not counted" in said) == ("", True)
    sheet("a 2", OTHER)
    assert merge()[0] == OTHER


@pytest.mark.parametrize("name", ["Copy of conflicts", "arbitrage"])
def test_a_conflict_table_is_known_under_another_name(sheet, merge, tmp_path, name):
    sheet("a", ROWS), sheet("b", OTHER), merge()
    filled = (tmp_path / "out/conflicts.tsv").read_text().replace("\t\tVvc", "\tvivre\tVvc")
    (tmp_path / f"{name}.tsv").write_text(filled)
    assert merge()[0] == OTHER
    (tmp_path / "conflicts.tsv").write_text(filled.replace("\tvivre\tVvc", "\tvoir\tVvc"))
    rows, said = merge()
    assert (rows[1][1], "another table decides otherwise" in said) == ("", True)


def test_comments_in_the_conflict_table_are_not_discarded(sheet, merge, tmp_path):
    sheet("a", ROWS), sheet("b", OTHER), merge()
    header, row = (tmp_path / "out/conflicts.tsv").read_text().splitlines()
    (tmp_path / "out/conflicts.tsv").write_text(f"{header}\tnote\n{row}\tà revoir\n", "utf-8")
    assert "conflicts.tsv: was edited" in merge(ok=False)[1]


@pytest.mark.parametrize("remark", [[("Fini le 3 mai, Anne",)], [(), ("Merci",)], [("Merci",)], [("", "", "", "vu")]])
@pytest.mark.parametrize("who", ["a", "b"])
def test_a_closing_remark_is_no_token_and_blames_nobody_else(sheet, merge, remark, who):
    for name in "ab":
        sheet(name, ROWS + remark * (name == who))
    rows, said = merge()
    assert (rows, f"{who}.tsv" in said, f"{'b' if who == 'a' else 'a'}.tsv" in said) == (ROWS, True, False)


def test_sheets_as_excel_saves_them(sheet, merge, tmp_path):
    text = "form\tlemma\tpos\r\nesté\têtre\tGe\r\n"
    (tmp_path / "a.csv").write_bytes(text.replace("\t", ";").encode("cp1252"))
    (tmp_path / "b.txt").write_bytes(text.encode("utf-16"))
    (tmp_path / "lisez-moi.txt").write_text("Bonjour")
    rows, said = merge()
    assert (rows, "lisez-moi.txt: not read" in said) == ([("esté", "être", "Ge")], True)
    assert "a, b" in (tmp_path / "out/agreement.tsv").read_text()


@pytest.mark.parametrize(
    ("form", "answers", "settled"),
    [
        ("vis", "voir/Vvc voir/Ge vit/Nc vis/Nc", ("", "")),
        ("vis", "voir/ voir/Ge vit/Nc vis/Nc", ("", "")),
        ("vis", "voir/Vvc voir/Ge vivre/Vvc", ("voir", "Vvc")),
        ("vis", "voir/ voir/ /Vvc /Vvc", ("voir", "Vvc")),
        ("aagee", "âgé/Ag agé/Ag age/Ag", ("âgé", "Ag")),
        ("aujourd'huy", "aujourd’hui/Rg aujourd'hui/Rg", ("aujourd'hui", "Rg")),
        ("aagee", "age/Ag age/Ag âgé/Ag", ("âgé", "Ag")),
    ],
)
def test_no_answer_is_invented(sheet, merge, tmp_path, form, answers, settled):
    for name, answer in zip("abcd", answers.split(), strict=False):
        sheet(name, [(form, *answer.split("/"))])
    assert merge()[0] == [(form, *settled)]
    assert len(read_table(tmp_path / "out/conflicts.tsv", ["form"])) == (settled == ("", ""))


def said(lemma, pos):
    return {"lemma": lemma, "pos": pos}


@pytest.fixture
def reviewed(pipeline, tmp_path, monkeypatch):
    """Two texts; Zoé has corrected a word of the first."""
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/conte.txt").write_text(CONTE, "utf-8")
    Path("texts/lettre.xml").write_text(LETTRE, "utf-8")
    doc = pipeline.read("texts/conte.txt")
    journal, anchored = Path("annotations/texts/conte/Zoé.jsonl"), AnchoredText(doc.forms, doc.sentences)
    OpenJournal(journal, anchored, "presto", Path(doc.path)).edit([Edit((29, 34), None, said("huis", "Nc"))])
    return journal


def answers(client, name, annotator="Zoé"):
    page = client.get("/review/api/tokens", query_string={"name": name, "annotator": annotator}).json
    return [said(each["lemma"], each["pos"]) for token in page["tokens"] if (each := token["answer"])], page


def rename():
    Path("texts/16").mkdir()
    Path("texts/conte.txt").rename("texts/16/meunier.txt")
    return "16/meunier"


def rename_and_edit():
    Path("texts/conte.txt").unlink()
    Path("texts/meunier.txt").write_text("Chapitre premier.\n\n" + CONTE, "utf-8")
    return "meunier"


def add_a_namesake():
    Path("texts/conte.xml").write_text(LETTRE, "utf-8")
    return "conte.txt"


def give_its_name_to_another():
    Path("texts/conte.txt").rename("texts/ancien.txt")
    Path("texts/conte.txt").write_text("Un tout autre conte, qui a aussi sa porte.")
    return "ancien"


def test_a_backup_does_not_take_the_corrections_from_the_text_in_use(reviewed, cli):
    Path("texts/sauvegarde.txt").write_text(CONTE, "utf-8")
    name = rename_and_edit()
    cli("gold", "correct", "texts", "-o", "out")
    assert ("porte", "huis", "Nc") in table(f"out/{name}.tsv")


@pytest.mark.parametrize("change", [rename, rename_and_edit, add_a_namesake, give_its_name_to_another])
def test_journals_and_sheets_follow_their_text(reviewed, pipeline, cli, desk, change):
    doc = pipeline.read("texts/conte.txt")
    key, version = ids.text_key("conte"), AnchoredText(doc.forms, doc.sentences).version
    rows = [f"{form}\tx{form}\tNc\t{ids.token_id(key, version, at)}" for at, form in enumerate(doc.forms.tolist())]
    Path("merged.tsv").write_text("\n".join(["form\tlemma\tpos\tid", *rows[20:]]), "utf-8")
    name = change()

    assert cli("gold", "correct", "texts", "--merged", "merged.tsv", "-o", "out").stderr == ""
    assert {("porte", "huis", "Nc"), ("orme", "xorme", "Nc")} <= set(table(f"out/{name}.tsv"))
    assert sum("huis" in path.read_text("utf-8") for path in Path("out").rglob("[!.]*.*")) == 1
    cli("merge", reviewed.parent, "-o", "merged")
    assert ("porte", "huis", "Nc") in table("merged/merged.tsv")

    zoe = desk(Site(ids.named([Path("texts")]), pipeline=lambda: pipeline), name, "Zoé")
    assert zoe.client.get("/review/api/list").json["orphans"] == []
    given, page = answers(zoe.client, name)
    assert given == [said("huis", "Nc")]
    assert zoe.type([token["form"] for token in page["tokens"]].index("porte"), lemma="portail").status_code == 200
    cli("gold", "correct", "texts", "-o", "out")
    assert ("porte", "portail", "Nc") in table(f"out/{name}.tsv")
    cli("merge", f"annotations/texts/{name}", "-o", "merged")
    assert ("porte", "portail", "Nc") in table("merged/merged.tsv")
    assert "conte/Zoé" not in Path("merged/agreement.tsv").read_text("utf-8")  # she does not vote against herself


def test_corrections_of_a_text_that_is_gone_are_named(reviewed, cli):
    Path("texts/conte.txt").unlink()
    assert "annotations/texts/conte: not applied" in cli("gold", "correct", "texts", "-o", "out").stderr


def test_a_journal_is_its_owner_s_in_either_unicode_form_and_litter_is_ignored(reviewed, pipeline, cli, visit):
    decomposed = reviewed.rename(reviewed.with_name(unicodedata.normalize("NFD", reviewed.name)))
    reviewed.with_name("._Zoé.jsonl").write_bytes(b"\0\5\x16\7")
    assert answers(visit(Site(ids.named([Path("texts")]), pipeline=lambda: pipeline)), "conte")[0] == [
        said("huis", "Nc")
    ]
    header, line = map(json.loads, decomposed.read_bytes().splitlines())
    line["time"], line["tokens"][0]["lemma"] = "2999", "portail"
    reviewed.write_text(f"{json.dumps(header)}\n{json.dumps(line)}\n")
    shutil.copy(decomposed, reviewed.with_name("Zoé (1).jsonl"))
    assert cli("gold", "correct", "texts", "-o", "out").stderr == ""
    assert ("porte", "portail", "Nc") in table("out/conte.tsv")


def test_the_editor_s_analysis_is_what_annotators_are_shown(pipeline, cli, desk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.xml").write_text('<TEI><text>Le <w lemma="SIRE" pos="NOMpro">roy</w> dort.</text></TEI>')
    luc = desk(Site({"a": Path("a.xml")}, pipeline=lambda: pipeline), "a", "luc")
    assert luc.page()["tokens"][1]["proposed"].items() >= said("SIRE", "NOMpro").items()
    luc.type(1, lemma="Sire")
    cli("gold", "correct", "a.xml", "-o", "out")
    assert 'lemma="Sire"' in Path("out/a.xml").read_text()
    for number, stage in enumerate(["sample", "project", "simplify", "disambiguate"]):
        cli("gold", stage, f"{number - 1}.tsv" if number else "a.xml", "-o", f"{number}.tsv")
    assert table("3.tsv")[1] == ("roy", "SIRE", "Np")


def test_a_full_disk_is_told_on_the_page(reviewed, pipeline, desk, monkeypatch):
    def full(_):
        raise OSError(28, "")

    monkeypatch.setattr("os.fsync", full)
    for who in ("Zoé", "new"):
        refused = desk(Site(ids.named([Path("texts")]), pipeline=lambda: pipeline), "conte", who).type(0)
        assert (refused.status_code, "No space left" in refused.json["error"]) == (507, True)


def test_a_tag_in_other_letter_case_and_a_stray_empty_row_change_nothing(sheet, merge, tmp_path):
    rows = [*ROWS, (".", ".", "Fs"), *ROWS]
    sheet("a", rows), sheet("b", [rows[0], (), ("vit", "voir", "VVC"), *rows[2:]])
    merged, said = merge()
    assert (merged, "b.tsv:4: unknown tag 'VVC'" in said) == (rows, True)
    assert read_table(tmp_path / "out/merged.tsv", ["sentence"]).columns["sentence"] == list("1111222")
