import json
import os
import shutil
import time
from pathlib import Path

import pytest

from presto.files import SHIPPED_MODEL
from presto.formats import parquet
from presto.gold import journal
from presto.gold.anchors import AnchoredText
from presto.project import config, gathering, reporting, shards, state, tagging
from presto.report import stored


def outputs():
    folders = (Path("results", name) for name in ("tagged", "exports", "tokens"))
    return {str(path): path.read_bytes() for top in folders for path in top.rglob("*") if path.is_file()}


def documents():
    found = (doc for path in Path("results/tokens").glob("*.parquet") for doc in parquet.read(path))
    return {Path(doc.path).stem: doc for doc in found}


def lemma_of(form, text):
    return next(row.lemma for row in documents()[text] if row.form == form)


def tei(body, year=1650):
    header = f'<teiHeader><profileDesc><creation><date when="{year}"/></creation></profileDesc></teiHeader>'
    return f"<TEI>{header}<text><body><p>{body}</p></body></text></TEI>"


@pytest.fixture
def one_shard(monkeypatch):
    monkeypatch.setattr(shards, "SHARDS", 1)


def test_only_what_changed_is_read_and_the_result_is_that_of_a_fresh_run(update, one_shard):
    assert (update(exports=["tsv"]), update(exports=["tsv"])) == (3, 0)
    untouched = Path("results/tagged/voyage.xml").stat().st_mtime_ns
    Path("texts/mot.txt").write_text("Il vient.")
    Path("texts/comedie.xml").unlink()
    assert update(exports=["tsv"]) == 1
    assert Path("results/tagged/voyage.xml").stat().st_mtime_ns == untouched
    assert sorted(os.listdir("results/tagged")) == ["lettre.xml", "mot.tsv", "voyage.xml"]  # noqa: PTH208
    piecemeal = outputs()
    shutil.rmtree("results")
    update(exports=["tsv"])
    assert outputs() == piecemeal


def test_the_bytes_do_not_depend_on_jobs_or_batches(update):
    update()
    alone = outputs()
    shutil.rmtree("results")
    update(jobs=2, batches=2)
    assert outputs() == alone


def test_contents_count_and_dates_do_not(update):
    text = Path("texts/lettre.xml")
    update()
    text.touch()
    assert update() == 0
    before = text.stat()
    text.write_bytes(text.read_bytes().replace(b"arbres", b"ormaux"))
    os.utime(text, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert update() == 1
    assert b"ormaux" in Path("results/tagged/lettre.xml").read_bytes()


def test_lost_and_damaged_outputs_are_made_again(update, one_shard):
    update()
    whole = outputs()
    Path("results/tagged/lettre.xml").unlink()
    Path("results/tokens/00.parquet").write_bytes(b"PAR1")
    update()
    assert outputs() == whole


def test_a_text_that_goes_bad_loses_its_outputs_and_is_named(update, one_shard):
    update()
    Path("texts/lettre.xml").write_text("<TEI>\n<text></TEI>")
    update()
    assert sorted(documents()) == ["comedie", "voyage"]
    assert not Path("results/tagged/lettre.xml").exists()
    assert [error.split(" ")[0] for error in shards.all_errors()] == ["texts/lettre.xml:2:"]


def test_a_step_stopped_halfway_leaves_nothing_that_passes_for_current(update, one_shard, monkeypatch):
    update()
    whole, text = outputs(), Path("texts/lettre.xml")
    original = text.read_bytes()
    text.write_bytes(original.replace(b"arbres", b"ormaux"))
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(tagging.state, "write", _failing_on_figures(tagging.state.write))
        update()
    text.write_bytes(original)
    assert update() == 1
    assert Path("results/tagged/lettre.xml").read_bytes() == whole["results/tagged/lettre.xml"]
    assert "ormaux" not in documents()["lettre"].forms.values


def _failing_on_figures(write):
    return lambda path, entries: 1 / 0 if "figures" in path.parts else write(path, entries)


def test_a_sheet_row_redoes_its_own_text_alone(update):
    sheet = Path("sheet.csv")
    sheet.write_text("path;year\nvoyage.xml;1540\n")
    update(metadata=sheet, periods=50)
    sheet.write_text("path;year\nvoyage.xml;1540\nlettre.xml;1801\n")
    assert update(metadata=sheet, periods=50) == 1
    about = documents()["lettre"].texts[0].metadata
    assert (about.year, about.extra["period"]) == (1801, "1801-1850")


def test_a_missing_form_goes_back_in_as_a_patch(update):
    Path("texts/neuf.xml").write_text(tei("Le zorglubeur et le zorglubeur. <note>Un kwyjibo.</note>"))
    update()
    reporting.corpus_part(config.load(), Path("part.json"))
    header, *rows = Path("results/lexicon/missing.tsv").read_text("utf-8").splitlines()
    assert header.split("\t") == gathering.MISSING_COLUMNS
    assert not any("kwyjibo" in row.split("\t")[1] for row in rows)
    (cells,) = [row.split("\t") for row in rows if row.startswith("skip\tzorglubeur\t")]
    assert (cells[6], cells[7][:16]) == ("2", "Le [zorglubeur] ")
    Path("patches").mkdir()
    cells[:4] = "add", "zorglubeur", "zorglub", "Nc"
    Path("patches/mine.tsv").write_text("\n".join([header, "\t".join(cells), *rows]), "utf-8")
    assert update() == 4
    assert lemma_of("zorglubeur", "neuf") == "zorglub"


def test_missing_forms_stay_text_in_a_spreadsheet(update):
    gathering.write_missing([["skip", "-x", "x", "Nc", "", "x", 1, "=[-x]"]])
    assert Path("results/lexicon/missing.tsv").read_text().splitlines()[1] == "skip\t'-x\tx\tNc\t\tx\t1\t'=[-x]"


def test_a_correction_reaches_every_output(update):
    update(exports=["tsv"])
    doc = documents()["lettre"]
    (anchor,) = AnchoredText(doc.forms, doc.sentences).anchors([doc.forms.tolist().index("arbres")])
    journal.append(
        Path("annotations/texts/lettre/a.jsonl"), [journal.Correction(anchor, {"lemma": "orme", "pos": "Nc"}, "presto")]
    )
    assert update(exports=["tsv"]) == 1
    assert lemma_of("arbres", "lettre") == "orme"
    assert 'lemma="orme"' in Path("results/tagged/lettre.xml").read_text("utf-8")
    assert "arbres\torme\t" in Path("results/exports/tsv/lettre.tsv").read_text("utf-8")


def test_reading_settings_and_notes(update):
    def counts():
        (text,) = shards.all_figures()["neuf"]["texts"]
        return text["tokens"], text["words"], text["notes"]

    Path("texts/neuf.xml").write_text(tei("Il vient. <note>Ou non.</note> <quote>Va</quote> <del>ici</del>"))
    update()
    assert counts() == (4, 3, 3)
    update(reading={"skip": ["note"], "keep": ["del"], "notes": ["quote"]})
    assert counts() == (4, 3, 1)


def test_an_export_no_longer_asked_for_goes_with_its_side_files(update):
    for formats, present in [(["txm"], True), ([], False)]:
        update(exports=formats)
        reporting.corpus_part(config.load({"exports": formats}), Path("part.json"))
        assert Path("results/exports/txm/metadata.csv").exists() == Path("results/exports").exists() == present


def test_each_text_is_tagged_by_its_period_s_model_if_that_was_kept(update):
    model = Path(shutil.copytree(SHIPPED_MODEL, "own"))
    tables, about = (json.loads((model / name).read_bytes()) for name in ("tables.json", "manifest.json"))
    tables["lemmas"].append(["", "NOMcom", "maison", "logis"])
    (model / "tables.json").write_text(json.dumps(tables))
    sentence = "Il est dans la maison."
    Path("texts/deux.xml").write_text(f"<teiCorpus>{tei(sentence, 1650)}{tei(sentence, 1550)}</teiCorpus>")
    for used, read, lemmas in [(False, 4, ["maison", "maison"]), (True, 2, ["maison", "logis"])]:
        (model / "manifest.json").write_text(json.dumps(about | {"gain": {"better": used}}))
        assert update({"16": "own"}) == read
        assert [row.lemma for row in documents()["deux"] if row.form == "maison"] == lemmas
    assert (documents()["voyage"].model, documents()["lettre"].model) == ("own", "default")


def test_a_project_without_texts_gets_a_report(update):
    update()
    for text in Path("texts").iterdir():
        text.unlink()
    update()
    gathering.write_index(1)
    reporting.corpus_part(config.load(), Path("part.json"))
    assert outputs() == {}
    assert "No text has been tagged" in stored.sections([Path("part.json")])[0].html


def test_an_edited_output_stays_until_the_user_insists(update):
    update()
    output, text = Path("results/tagged/lettre.xml"), Path("texts/lettre.xml")
    output.write_bytes(mine := output.read_bytes().replace(b'lemma="arbre"', b'lemma="orme"'))
    text.write_bytes(text.read_bytes().replace(b"Valcour", b"Valmont"))
    for _ in range(2):
        update()
        assert [error.split(",")[0] for error in shards.all_errors()] == [f"{output}: was edited since presto wrote it"]
        assert shards.all_errors()[0].endswith(f"move it to {text}")
        assert (output.read_bytes(), "Valmont" in documents()["lettre"].forms.values) == (mine, True)
    tagging.tag_batch(config.load(), {"": "default"}, 0, 1, force=True)
    assert (shards.all_errors(), b"Valmont" in output.read_bytes(), update()) == ([], True, 0)


def test_an_output_of_the_first_release_that_was_edited_stays(update):
    update()
    for ledger in Path("results/.state/ledgers").iterdir():
        entries = state.read(ledger).items()
        state.write(ledger, {name: ["0.1.0", models, list(files), ""] for name, (_, models, files, _) in entries})
    edited, other = Path("results/tagged/lettre.xml"), Path("results/tagged/voyage.xml")
    for path, seconds in [(edited, 60), (other, -60)]:
        path.write_text("as it was")
        os.utime(path, (time.time() + seconds,) * 2)
    update()
    assert [error.split(":")[0] for error in shards.all_errors()] == [str(edited)]
    assert (edited.read_text(), "<w " in other.read_text("utf-8")) == ("as it was", True)


def test_an_edited_output_outlasts_its_text_and_as_a_text_keeps_its_edits(update):
    update()
    output = Path("results/tagged/lettre.xml")
    output.write_bytes(output.read_bytes().replace(b'lemma="arbre"', b'ana="#x" lemma="orme"'))
    Path("texts/lettre.xml").unlink()
    update()
    output.rename("texts/relue.xml")
    update()
    assert lemma_of("arbres", "relue") == "orme"
    assert 'ana="#x"' in Path("results/tagged/relue.xml").read_text("utf-8")


def test_a_text_that_kills_its_worker_is_named_and_tried_again(update, one_shard, forking, monkeypatch):
    read = tagging.Updater._read

    def fatal(self, source, lost):
        return os._exit(9) if source.name == "lettre" and not lost else read(self, source, lost)

    with monkeypatch.context() as patched:
        patched.setattr(tagging.Updater, "_read", fatal)
        update(jobs=2)
    assert sorted(documents()) == ["comedie", "voyage"]
    assert [error.split(":")[0] for error in shards.all_errors()] == ["texts/lettre.xml"]
    assert (update(), shards.all_errors()) == (1, [])
