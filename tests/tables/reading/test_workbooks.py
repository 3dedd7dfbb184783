import io
import re
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from core.errors import InputError
from core.notes import Weight
from core.tables.reading import parquet, sheet_survey, workbooks
from core.tables.reading.reader import read_table
from core.tables.schema import as_table
from core.words import FRACTION

from .files import kinds, ods, ods_of, seen, xlsb, xlsx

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


def test_a_binary_workbook_is_measured_before_it_is_expanded(monkeypatch):
    cells = {(0, 0): "k", (0, 1): "v", (1, 0): "a" * 200, (1, 1): 1.5, (2, 0): "b", (2, 1): 4}
    assert seen(read_table(xlsb(cells))) == {"k": ["a" * 200, "b"], "v": [1.5, 4]}
    monkeypatch.setattr(workbooks, "sheet_grid", lambda *_: pytest.fail("the sheet was expanded"))
    with pytest.raises(InputError, match=r"10,000 rows and 3,001 columns.*stray cells"):
        read_table(xlsb(cells | {(9999, 3000): "oops"}))
    monkeypatch.setattr(sheet_survey, "MAX_SHEET_TEXT_BYTES", 10**6)
    with pytest.raises(InputError, match="of text"):
        read_table(xlsb({(row, 0): "a" * 30_000 for row in range(50)}))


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


def rewritten(content, old, new):
    """The workbook with a change to its first sheet's XML."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, re.sub(old, new, part) if name.endswith("sheet1.xml") else part)
    return file.getvalue()


def ods_row(*cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'


def ods_cell(value, more=""):
    kind = 'value-type="string"' if isinstance(value, str) else f'value-type="float" office:value="{value}"'
    return f"<table:table-cell office:{kind} {more}><text:p>{value}</text:p></table:table-cell>"


ODS_NAMES = ods_row(ods_cell("k"), ods_cell("v"))


@pytest.mark.parametrize("name", ["Index", "Sheet1"])
def test_a_sheet_of_contents_is_passed_over(name):
    contents = [["What", "Series", "Start"], *([f"Item {n}", f"A{n}", 2021] for n in range(5))]
    data = [["t", "v"], *([n, n * n] for n in range(36))]
    table = read_table(xlsx({name: contents, "Data": data, "More": data * 2}))
    assert (table.found.sheet, len(table.frame)) == ("Data", 36) and name in table.notes[0]


def test_merged_cells_in_ods_are_read_as_in_xlsx():
    merged = ods_row(ods_cell("A", 'table:number-rows-spanned="2"'), ods_cell(1))
    rows = [
        ODS_NAMES,
        merged,
        ods_row("<table:covered-table-cell/>", ods_cell(5)),
        ods_row(ods_cell("B"), ods_cell(2)),
    ]
    assert seen(read_table(ods_of("".join(rows)))) == {"k": ["A", "A", "B"], "v": [1, 5, 2]}


def test_formulas_without_saved_values_are_named():
    zeros = xlsx({"S": [["v", "w"], [1, "=A2*2"], [5, "=A3*2"]]})
    formula = '<table:table-cell table:formula="of:=1"/>'
    in_ods = ods_of(
        ods_row(ods_cell("v"), ods_cell("w")) + ods_row(ods_cell(1), formula) + ods_row(ods_cell(5), formula)
    )
    for content in (zeros, rewritten(zeros, rb"</f><v>0</v>", b"</f><v/>"), in_ods):
        table = read_table(content)
        assert seen(table) == {"v": [1, 5], "w": [None, None]}
        assert table.doubts[0].kind == "unsaved_formulas"
        assert "2 formulas" in table.doubts[0] and "B2" in table.doubts[0]
    assert "unsaved_formulas" not in kinds(read_table(rewritten(zeros, rb"A2\*2</f><v>0", b"A2*2</f><v>2")))
    with pytest.raises(InputError, match="no saved value"):
        read_table(xlsx({"S": [["w"], ["=1+1"]]}))


def test_elapsed_time_in_a_workbook_is_a_duration():
    def elapsed(book, sheet):
        sheet.write_column(1, 1, [1 / 16, 0.25], book.add_format({"num_format": "[h]:mm:ss"}))

    frame = read_table(xlsx({"S": [["k", "v"], ["a"], ["b"]]}, extra=elapsed)).frame
    assert frame["v"].tolist() == [timedelta(minutes=90), timedelta(hours=6)]


def test_parquet_keeps_a_named_counter_and_durations():
    frame = pd.DataFrame(
        {"wait": pd.to_timedelta([90, 5], unit="min")}, pd.RangeIndex(10, 20, 5, name="step")
    )
    assert seen(read_table(frame.to_parquet())) == {"step": [10, 15], "wait": frame["wait"].tolist()}


def test_a_typed_table_comes_back_from_parquet_as_it_was():
    frame = read_table(b"k,date,v\n120,45296,$5\nn/a,45297,$6\n", types={"k": "text", "date": "number"}).frame
    again = read_table(frame.to_parquet()).frame
    pd.testing.assert_frame_equal(again, frame)
    assert again.attrs == frame.attrs


def test_a_stale_declared_size_is_not_believed():
    declared = rb'dimension ref="[^"]*"'
    assert (
        seen(read_table(rewritten(xlsx({"S": ROWS}), declared, b'dimension ref="A1:XFD1048576"'))) == EXPECTED
    )
    stray = xlsx({"S": ROWS}, extra=lambda book, sheet: sheet.write(9999, 3000, "oops"))
    with pytest.raises(InputError, match="stray cells"):
        read_table(rewritten(stray, declared, b'dimension ref="A1:E7"'))


def test_repeats_in_ods_are_counted_before_they_are_made():
    data = ODS_NAMES + ods_row(ods_cell("a"), ods_cell(5), repeats=2)
    blanks = ods_row('<table:table-cell table:number-columns-repeated="1024"/>', repeats=1_000_000)
    assert seen(read_table(ods_of(data + blanks))) == {"k": ["a", "a"], "v": [5, 5]}
    for more, words in (
        (blanks + ods_row(ods_cell(1, 'table:number-columns-repeated="30"')), "stray cells"),
        (ods_row(ods_cell(1, 'table:number-columns-repeated="3"'), repeats=1_000_000), "repeats cells"),
        (ods_row(ods_cell("a" * 30_000), repeats=10_000), "MB of text"),
    ):
        with pytest.raises(InputError, match=words):
            read_table(ods_of(data + more))


def test_one_long_text_in_many_cells_is_refused(monkeypatch):
    monkeypatch.setattr(sheet_survey, "MAX_SHEET_TEXT_BYTES", 10**6)
    with pytest.raises(InputError, match="of text"):
        read_table(xlsx({"S": [["a" * 30_000]] * 50}))


def formatted(codes, values=(7, 12, -1.234)):
    """A column of these values, each in its number format, away from the sheet's corner."""

    def write(book, sheet):
        for row, (code, value) in enumerate(zip(codes, values, strict=True), 3):
            sheet.write(row, 2, value, book.add_format({"num_format": code}))

    return xlsx({"S": [["k", "v"], *([name] for name in "abc")]}, (2, 1), write)


@pytest.mark.parametrize(
    ("code", "unit"),
    [
        *((code, FRACTION) for code in ("0.0%", 9, 10, "0%;[Red]-0%")),
        *((code, "€") for code in ("[$€-407] #,##0.00", '#,##0.00\\ "€"')),
        ('_("$"* #,##0.00_)', "$"),
        *((code, "") for code in ('0.0"%"', "0\\%", "[$-409]0.00", "#,##0\\ _€", "0", "0.00E+00")),
    ],
)
def test_a_number_format_gives_the_unit_and_leaves_the_number(code, unit):
    table = read_table(formatted([code] * 3), decimal=",")
    assert seen(table)["v"] == [7, 12, -1.234] and not table.doubts
    assert as_table(table.frame).schema["v"].unit == unit


def test_formats_show_codes_and_mixed_currencies():
    codes = formatted(["000"] * 3, (7, 12, 120))
    assert seen(read_table(codes))["v"] == ["007", "012", "120"]
    assert seen(read_table(codes, types={"v": "number"}))["v"] == [7, 12, 120]
    assert seen(read_table(formatted(["[$€-407]0", "[$$-409]0", "[$€-407]0"])))["v currency"] == list("€$€")


def test_a_typed_number_that_equals_a_stored_one_is_kept():
    assert seen(read_table(xlsx({"S": [["k", "v"], ["a", 5], ["b", "5"], ["c", 8]]})))["v"] == [5, 5, 8]


def test_ods_tells_its_formats_and_hidden_rows_too():
    def cell(kind, value, shown=""):
        start = f'<table:table-cell office:value-type={kind} office:value="{value}">'
        return f"{start}<text:p>{shown}</text:p></table:table-cell>"

    row = ods_row(
        cell('"float"', 7, "007"), cell('"percentage"', 0.3), cell('"currency" office:currency="EUR"', 5)
    )
    hidden = row.replace("table:number-rows", 'table:visibility="filter" table:number-rows')
    table = read_table(ods_of(ods_row(*map(ods_cell, "kmp")) + row + hidden), hidden_rows="leave_out")
    assert seen(table) == {"k": ["007"], "m": [0.3], "p": [5]}
    assert as_table(table.frame).declared.units == {"m": FRACTION, "p": "EUR"}


@pytest.mark.parametrize("total_of", [slice(None), slice(None, None, 2)], ids=["all", "shown"])
def test_hidden_rows_are_counted_and_read_either_way(total_of):
    sales = [103, 250, 317, 180, 441, 96, 275, 129]
    rows = [["k", "v"], *zip("abcdefgh", sales, strict=True), ["Total", sum(sales[total_of])]]

    def hide(book, sheet):
        for row in (4, 6, 8, 10, 40):
            sheet.set_row(row, options={"hidden": True})

    content = xlsx({"S": rows}, (2, 0), hide)
    (doubt,) = read_table(content).doubts
    assert "hides 4 of its 8 rows" in doubt and seen(read_table(content))["v"] == sales
    for choice, expected in (("keep", sales), ("leave_out", sales[::2])):
        table = read_table(content, hidden_rows=choice)
        assert seen(table)["v"] == expected and not table.doubts


@pytest.mark.parametrize(("mac", "day"), [(True, 43830), (False, 45292)])
def test_day_numbers_count_from_the_workbooks_own_epoch(mac, day):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"date_1904": mac}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Date", day, day + 1])
        sheet.write_column(0, 1, ["Due", day, "2024-01-02"])
    table = read_table(file.getvalue())
    assert list(seen(table).values()) == [["2024-01-01", "2024-01-02"]] * 2 and not table.doubts


@pytest.mark.parametrize("count", [3, 25])
def test_a_list_of_variables_is_passed_over_and_the_other_sheets_are_named_in_view(count):
    listing = [["No", "Variable", *["Min", "Max"] * (count == 3)]]
    listing += [[n, f"x{n}", *[0, 9] * (count == 3)] for n in range(count)]
    data = [["t", "v", "w", "x"], *([n, n * n, n % 7, n % 5] for n in range(36))]
    content = xlsx({"First": listing, "Second": data, "Third": data * 9})
    for table in (read_table(content), read_table(content, sheet="Second")):
        assert table.frame.shape == (36, 4)
        assert table.notes[0].weight == Weight.CONTEXT and "“First” and “Third”" in table.notes[0]


def test_a_parquet_scale_keeps_its_order_under_any_name():
    sizes = ("XS", "Tall", "Grande", "Large")
    frame = pd.DataFrame({"size": pd.Categorical(sorted(sizes) * 3, sizes, ordered=True), "v": range(12)})
    table = read_table(frame.to_parquet(row_group_size=5), names={"size": "Cup"})
    variable = as_table(table.frame).schema["Cup"]
    assert (variable.kind, variable.levels) == ("scale", sizes)


@pytest.mark.parametrize("spelled", ["%Y-%m", "%b %Y"])
def test_a_short_series_is_not_passed_over_for_a_long_lookup(spelled):
    months = pd.date_range("2024-01", periods=12, freq="MS").strftime(spelled)
    sales = [["Month", "Sales"], *zip(months, range(12), strict=True)]
    lookup = [["Code", "Name"], *([n, f"n{n}"] for n in range(200))]
    assert read_table(xlsx({"Sales": sales, "Products": lookup})).found.sheet == "Sales"
