import csv
import shutil
import subprocess

import openpyxl
import pytest

from presto.formats.gold import read_gold
from presto.gold import sheets

FORMS = ["Il", "estoit", "à", "la", "porte", ".", "Le", "roy", "parle", "."]
LEMMAS = ["il", "être", "à", "le", "porte", ".", "le", "roi", "parler", "."]
TAGS = ["Pp", "Vuc", "S", "Da", "Nc", "Fs", "Da", "Nc", "Vvc", "Fs"]


def rows(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture
def three(sheet):
    def answers(name, changes):
        return sheet(
            name,
            [(form, *changes.get(at, rest)) for at, (form, *rest) in enumerate(zip(FORMS, LEMMAS, TAGS, strict=True))],
        )

    return [
        answers("anne", {1: ("etre", "Vuc"), 4: ("porter", "Vvc"), 7: ("roi", "NC")}),
        answers("luc", {1: ("avoir", "Vuc"), 4: ("porte", "Ag"), 8: ("parlre", "Vvc")}),
        answers("zoe", {}),
    ]


def test_merge_settles_flags_and_lists_conflicts(cli, three, tmp_path):
    messages = cli("merge", *three, "-o", tmp_path / "out").stderr
    merged = rows(tmp_path / "out/merged.tsv")
    assert [row["lemma"] for row in merged] == LEMMAS
    assert [row["pos"] for row in merged] == [*TAGS[:4], "", *TAGS[5:]]
    (conflict,) = rows(tmp_path / "out/conflicts.tsv")
    assert (conflict["left"], conflict["form"], conflict["vote of luc"]) == (
        "Il estoit à la",
        "porte",
        "porte Ag",
    )
    assert "anne.tsv:9: unknown tag 'NC'; did you mean 'Nc'?" in messages
    assert "luc.tsv:10: unknown lemma 'parlre'; did you mean 'parler'?" in messages
    assert read_gold(tmp_path / "out/gold.tsv").forms.tolist() == FORMS[6:]
    overruled = {(row["annotator"], row["answer"]) for row in rows(tmp_path / "out/differences.tsv")}
    assert ("luc", "avoir") in overruled
    assert ("anne", "NC") not in overruled  # it counts as Nc
    assert "Krippendorff" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["tsv", "xlsx"])
def test_a_decision_outlasts_reruns_and_a_change_of_the_sheets(cli, three, tmp_path, suffix):
    out, table = tmp_path / "out", tmp_path / f"out/conflicts.{suffix}"
    cli("merge", *three, "-o", out)
    if suffix == "tsv":
        table.write_text(table.read_text("utf-8").replace("\tporte\t\t", "\tporte\tNp\t"), "utf-8")
    else:
        book = openpyxl.load_workbook(table)
        book.active["F2"] = "Np"
        book.save(table)
    cli("merge", *three, "-o", out)
    assert rows(out / "conflicts.tsv") == []
    for path in three:
        path.write_text(path.read_text("utf-8").replace("pos\n", "pos\nOr\tor\tCc\n"), "utf-8")
    cli("merge", *three, "-o", out)
    assert [row["pos"] for row in rows(out / "merged.tsv")][5] == "Np"


def test_an_input_is_not_overwritten(cli, three, tmp_path):
    own = three[0].rename(tmp_path / "merged.tsv")
    before = own.read_bytes()
    assert "would be overwritten" in cli("merge", own, three[1], "-o", tmp_path, ok=False).stderr
    assert own.read_bytes() == before


AWKWARD = [
    "-il",
    "=",
    '"',
    "1er",
    "007",
    "=1+1",
    "+",
    "@",
    "1,5",
    "3/4",
    "1e5",
    "VRAI",
    "'",
    "\\",
    "<b>",
    "_x0041_",
]


@pytest.fixture
def awkward():
    size = len(AWKWARD)
    return {
        **{"form": AWKWARD, "lemma": AWKWARD, "pos": ["Nc"] * size, "sentence": ["1"] * size},
        "check": ["?"] + [""] * (size - 1),
        "candidates": [f"{form}:Nc | autre:Vvc" for form in AWKWARD],
        "id": [f"t0123456789.abcdef0123.{at + 1}" for at in range(size)],
    }


def test_a_workbook_has_text_cells_drop_downs_and_marks(awkward, tmp_path):
    sheets.write(awkward, tmp_path / "a.xlsx", "xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    tokens = book["tokens"]
    assert {(cell.data_type, cell.number_format) for cell in tokens["B"]} == {("s", "@")}
    assert tokens["D2"].fill.fgColor.rgb != tokens["D3"].fill.fgColor.rgb
    (rule,) = [rule for rule in tokens.data_validations.dataValidation if "D3" in rule.sqref]
    assert [cell.value for cell in book["choices"][rule.formula1.partition("!")[2]][0]] == ["=", "autre"]


@pytest.mark.parametrize("format", ["xlsx", "tsv", "pyrrha"])
def test_every_format_comes_back_as_it_went(cli, awkward, tmp_path, format):
    path = tmp_path / ("a.xlsx" if format == "xlsx" else "a.tsv")
    sheets.write(awkward, path, format)
    cli("merge", path, "-o", tmp_path / "out")
    merged = rows(tmp_path / "out/merged.tsv")
    assert all([row[name] for row in merged] == awkward[name] for name in ("form", "lemma", "id"))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_workbook_resaved_by_libreoffice_gives_the_same_merge(cli, awkward, tmp_path):
    sheets.write(awkward, tmp_path / "a.xlsx", "xlsx")

    def resave(path, filter, folder):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            filter,
            "--outdir",
            tmp_path / folder,
            path,
        ]
        subprocess.run(command, check=True, capture_output=True)
        return next((tmp_path / folder).iterdir())

    workbook = resave(resave(tmp_path / "a.xlsx", "ods", "ods"), "xlsx", "xlsx")
    semicolons = resave(workbook, "csv:Text - txt - csv (StarCalc):59,34,76", "csv")
    cli("merge", tmp_path / "a.xlsx", workbook, semicolons, "--quorum", 3, "-o", tmp_path / "out")
    merged = rows(tmp_path / "out/merged.tsv")
    assert [row["form"] for row in merged] == [row["lemma"] for row in merged] == AWKWARD
    assert [row["kind"] for row in rows(tmp_path / "out/problems.tsv") if "unknown" not in row["kind"]] == []
    assert openpyxl.load_workbook(workbook)["tokens"].data_validations.count > 0
