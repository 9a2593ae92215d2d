import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from presto.errors import InputError
from presto.formats.tables import read_table

EXPECTED = {"form": ["Il", '"', "\\", "_"], "lemma": ["il", '"', "\\", "_"]}


def table(tmp_path, text, name="table.tsv"):
    (tmp_path / name).write_bytes(text.encode())
    return read_table(tmp_path / name, ["form", "lemma"])


@pytest.mark.parametrize(
    "text",
    [
        'form\tlemma\nIl\til\n"\t"\n\\\t\\\n_\t_\n',
        'token_reference\tform\tlemma\r\na\tIl\til\r\nb\t\\"\t\\"\r\nc\t\\\\\t\\\\\r\nd\t_\t_\r\n',
        'form\tlemma\nIl\til\n\\"\t\\"\n\\\t\\\n_\t_',
        'Token\tLEMMA\nIl\til\n""""\t""""\n\\\t\\\n_\t_\n',
        '\ufeffMon corpus, relu;\n;\nLemme ;Forme\nil; Il \n"""";""""\n\\;\\\n_;_\n;\n',
        'form,lemma,note\nIl,il,"two\nlines"\n"""",""""\n\\,\\\n_,_\n',
        'form\tlemma\nIl\til\n"\t"\nform\tlemma\n\\\t\\\n_\t_\n',
    ],
    ids=["tagger", "pyrrha", "old pyrrha", "spreadsheet", "french csv", "csv", "joined"],
)
def test_every_dialect_gives_the_same_cells(tmp_path, text):
    assert table(tmp_path, text).columns == EXPECTED


def test_lines_breaks_and_extra_cells(tmp_path):
    found = table(tmp_path, "title\nform\tlemma\n\na\ta\tx\n\n\nb\tb\t\nc\n")
    assert (found.lines, found.breaks, found.overflow) == ([4, 7, 8], [1], {0: ["x"]})
    assert found.columns["lemma"] == ["a", "b", ""]


def test_workbook_with_the_table_on_a_later_sheet(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [[], ["Form", "Lemma"], [12.0, 12], ["Il", None]]:
        sheet.append(row)
    book.copy_worksheet(sheet).title = "relu"
    book.save(tmp_path / "a.xlsx")
    found = read_table(tmp_path / "a.xlsx", ["form"], ["lemma", "pos"])
    assert ["'relu' is not read" in message for message in caplog.messages] == [True]
    assert (found.columns, found.lines) == ({"form": ["12", "Il"], "lemma": ["12", ""]}, [3, 4])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "", "is empty"),
        ("a.tsv", "title\nform\tpos\n", ":2: no column named lemma"),
        ("a.tsv", "form\tlemma\tLemma\n", "two columns are named"),
        ("a.csv", 'form,lemma\na,a\n"b,b\nc,c\n', ":3: badly quoted"),
        ("a.xlsx", "form,lemma", "not a readable .xlsx"),
        ("a.ods", "", "save the table as"),
    ],
)
def test_faults_are_named(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        table(tmp_path, text, name)


@given(st.lists(st.text('a"\\,;_', min_size=1, max_size=3), max_size=6))
def test_bare_quotation_marks_never_swallow_a_row(tmp_path_factory, forms):
    text = "form\tlemma\n" + "".join(f"{form}\tx\n" for form in [*forms, '"'])
    assert table(tmp_path_factory.getbasetemp(), text).columns["form"] == [*forms, '"']
