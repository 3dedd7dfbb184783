import io
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from core.errors import InputError
from core.tables.reading import parquet, workbooks
from core.tables.reading.reader import read_table

from .test_reading import seen

ROWS = [
    ["Plant report"],
    [],
    ["day", "code", "ratio", "typed", 2024],
    [datetime(2024, 1, 5), "007", 1.234, "1.200,5", 1],
    [datetime(2024, 1, 6, 12), "012", 2.345, 3.125, 2],
    [datetime(2024, 1, 7), "NA", 1 / 3, "n/a", 4],
    ["Total", None, 3.912, None, 7],
]
XLS = Path(__file__).with_name("rows.xls")  # ROWS, as the xlwt library writes them.
EXPECTED = {
    "day": ["2024-01-05", "2024-01-06 12:00:00", "2024-01-07"],
    "code": ["007", "012", "NA"],
    "ratio": [1.234, 2.345, 1 / 3],
    "typed": [1200.5, 3.125, None],
    "2024": [1, 2, 4],
}


def xlsx(sheets, corner=(0, 0), extra=None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
            if extra:
                extra(book, sheet)
    return file.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, datetime):
            return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return "<table:table-cell" + (
            f' office:value-type="float" office:value="{value}"/>' if value else "/>"
        )

    body = "".join(f"<table:table-row>{''.join(map(cell, row or [None]))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>',
        )
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [xlsx({"S": ROWS}), xlsx({"S": ROWS}, (3, 2)), ods(ROWS), XLS.read_bytes()],
    ids=["xlsx", "moved", "ods", "xls"],
)
def test_stored_numbers_are_kept_and_typed_ones_are_read(content):
    assert seen(read_table(content)) == EXPECTED
    assert seen(read_table(content, decimal=",")) == EXPECTED


def test_rows_are_numbered_as_in_the_sheet():
    content = xlsx({"S": ROWS}, (3, 2))
    assert read_table(content).found.header_row == 6
    assert seen(read_table(content, header_row=6)) == EXPECTED


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen():
    content = xlsx({"Blank": [], "About": [["Read me"], ["Some words"]], "Data": ROWS, "Other": [["a"], [5]]})
    table = read_table(content)
    assert (table.found.sheet, table.sheets) == ("Data", ("Blank", "About", "Data", "Other"))
    assert seen(read_table(content, sheet="Other")) == {"a": [5]}
    for sheet, words in (("Blank", "empty"), ("Gone", "no sheet “Gone”")):
        with pytest.raises(InputError, match=words):
            read_table(content, sheet=sheet)


def test_a_stray_far_cell_is_refused_but_far_formatting_is_not():
    with pytest.raises(InputError, match="stray cells"):
        read_table(xlsx({"S": ROWS}, extra=lambda book, sheet: sheet.write(9999, 3000, "oops")))
    formatted = xlsx(
        {"S": ROWS},
        extra=lambda book, sheet: sheet.write_blank(9999, 3000, None, book.add_format({"bold": 1})),
    )
    assert seen(read_table(formatted)) == EXPECTED


def test_a_damaged_or_oversized_workbook_is_refused(monkeypatch):
    content = xlsx({"S": ROWS})
    with pytest.raises(InputError, match="damaged"):
        read_table(content[: len(content) // 2])
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read_table(content)


def test_parquet_types_become_numbers_dates_and_text():
    file = io.BytesIO()
    columns = {
        "day": [date(2024, 1, 5), None],
        "price": [Decimal("1.25"), Decimal("2.50")],
        "shop": pa.array(["007", "012"]).dictionary_encode(),
        "open": [True, None],
        "tags": [[1], None],
    }
    pq.write_table(pa.table(columns), file)
    expected = {"day": ["2024-01-05", None], "price": [1.25, 2.5], "shop": ["007", "012"], "open": [1, None]}
    assert seen(read_table(file.getvalue())) == expected | {"tags": ["[1]", None]}


def test_a_parquet_index_becomes_the_first_column():
    frame = pd.DataFrame({"v": [1.5, 2.5]}, pd.period_range("2024-01", periods=2, freq="M", name="month"))
    assert seen(read_table(frame.to_parquet())) == {"month": ["2024-01-01", "2024-02-01"], "v": [1.5, 2.5]}


def test_what_is_read_survives_parquet():
    frame = read_table(
        b"t,u,k,n\n2024-03-30 12:00+01:00,2024-01-05 10:00+05:30,007,1\n2024-03-31 12:00+02:00,,,\n"
    ).frame
    again = pd.read_parquet(io.BytesIO(frame.to_parquet()))
    assert again.astype(str).equals(frame.astype(str)) and again["t"].dtype == frame["t"].dtype


def test_a_name_merged_down_belongs_to_each_of_its_rows():
    rows = [["shop", "v"], [None, 1], [None, 5], ["B", 2]]
    content = xlsx({"S": rows}, extra=lambda book, sheet: sheet.merge_range(1, 0, 2, 0, "A"))
    assert seen(read_table(content)) == {"shop": ["A", "A", "B"], "v": [1, 5, 2]}


def test_parquet_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(parquet, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks"):
        read_table(pd.DataFrame({"k": ["a" * 1000] * 5000}).to_parquet())
