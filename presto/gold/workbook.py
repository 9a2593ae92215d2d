"""Tables for people to open: TSV, and workbooks in which every cell stays text."""

from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain, islice
from pathlib import Path

from presto.errors import PrestoError
from presto.files import atomic
from presto.formats.lines import one_line
from presto.formats.tables import as_text

# A spreadsheet holds at most 65,534 drop-down lists, and is slow to scroll well before that.
MAX_WORKBOOK_ROWS = 100_000
_MAX_LISTS = 30_000
_WIDTHS = {"left": 42, "right": 42, "form": 16, "lemma": 16, "pos": 11, "morph": 38, "candidates": 50, "check": 7}
_LOOKS: dict[str, dict[str, object]] = {
    "left": {"align": "right", "font_color": "#6a655b"},
    "right": {"font_color": "#6a655b"},
    "proposed": {"font_color": "#6a655b"},
    "form": {"bold": True, "align": "center"},
}


def _write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with atomic(path) as stream:
        pending = chain([header], rows)
        while batch := list(islice(pending, 500)):
            text = "\n".join(map("\t".join, batch))
            if text.count("\t") != len(batch) * (len(header) - 1) or text.count("\n") >= len(batch):
                text = "\n".join("\t".join(map(one_line, row)) for row in batch)
            stream.write(text.encode() + b"\n")


def write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """For people to read: no word becomes a formula or a quotation in a spreadsheet."""
    _write_rows(path, header, ([as_text(cell) if isinstance(cell, str) else str(cell) for cell in row] for row in rows))


def write_columns(path: Path, columns: Mapping[str, Sequence[str]], *, guarded: bool = False) -> None:
    """`guarded` is for a table that people fill in, and not for one that programs read."""
    (write_tsv if guarded else _write_rows)(path, list(columns), zip(*columns.values(), strict=True))


def write_workbook(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    choices: Mapping[str, Sequence[tuple[str, ...]]],
    marked: Sequence[bool],
    legend: Sequence[Sequence[str]] = (),
) -> None:
    """`choices` gives some columns a drop-down on each row; in those, the `marked` rows are coloured.

    `legend` has the rows of a second tab.
    """
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

    if len(marked) > MAX_WORKBOOK_ROWS:
        raise PrestoError(f"a workbook is limited to {MAX_WORKBOOK_ROWS:,} tokens; sample fewer, or use TSV")
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet, lists = book.add_worksheet("tokens"), book.add_worksheet("choices")
        head = book.add_format({"bold": True, "bg_color": "#e1ecf7", "num_format": "@"})
        for at, (name, cells) in enumerate(columns.items()):
            # The text format also keeps what is typed later, such as `007` or `-ci`, from being converted.
            look = {"num_format": "@", **_LOOKS.get(name, {})}
            plain = book.add_format(look)
            coloured = book.add_format({**look, "bg_color": "#fcefcd"}) if name in choices else plain
            sheet.set_column(at, at, _WIDTHS.get(name, 14), plain)
            sheet.write_string(0, at, name, head)
            for row, (cell, mark) in enumerate(zip(cells, marked, strict=True), 1):
                write = sheet.write_string if cell else sheet.write_blank
                write(row, at, cell, coloured if mark else plain)
        # Lists stand on a sheet of their own: one written inline is cut at commas and at 255 characters.
        line = 0
        for name, offered in choices.items():
            at, rows = list(columns).index(name), dict[tuple[str, ...], list[int]]()
            for row, values in enumerate(offered, 1):
                rows.setdefault(values, []).append(row)
            rows.pop((), None)
            for values in sorted(rows, key=len, reverse=True)[:_MAX_LISTS]:
                for place, value in enumerate(values):
                    lists.write_string(line, place, value)
                rule = {
                    "validate": "list",
                    "source": f"=choices!{xl_range_abs(line, 0, line, len(values) - 1)}",
                    "multi_range": " ".join(xl_rowcol_to_cell(row, at) for row in rows[values]),
                    "show_error": False,  # the right answer may be none of them
                }
                sheet.data_validation(rows[values][0], at, rows[values][0], at, rule)
                line += 1
        lists.hide()
        if legend:
            tab = book.add_worksheet("legend")
            tab.set_column(0, 0, 14)
            tab.set_column(1, 3, 44)
            for row, cells in enumerate(legend):
                for at, cell in enumerate(cells):
                    tab.write_string(row, at, cell, None if row else head)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(marked), len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    with atomic(path) as stream:
        stream.write(content.getbuffer())
