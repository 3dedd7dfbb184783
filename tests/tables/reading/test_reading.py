"""Files as people save them. Each case is a file's text and the table that a person would see in it."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.tables.reading import grid, reader
from core.tables.reading.reader import read_table

from .files import column, read, seen


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "12", "-0,25"], [1234.5, 12, -0.25]),
        (["1,234.5", "1,200", ".5"], [1234.5, 1200, 0.5]),
        (["1 234,5", "2\u00a0000", "3\u202f000\u2009000"], [1234.5, 2000, 3_000_000]),
        (["1'234.50", "12’000"], [1234.5, 12000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["1.234.567", "2.000"], [1234567, 2000]),
        (["€ 5,10", "-€3,00", "7,25 €", "€-1,5"], [5.1, -3, 7.25, -1.5]),
        (["$(1,200.00)", "($5.00)", "$ -", "(7)"], [-1200, -5, 0, -7]),
        (["CHF 12.50", "Fr. 3.20", "4.10 CHF"], [12.5, 3.2, 4.1]),
        (["−3.5", "–2", "4.5-", "+6", "▲7"], [-3.5, -2, -4.5, 6, -7]),
        (["7.1%", "(2.5%)", "100 %"], [0.071, -0.025, 1]),
        (["1,5E-03", "2E+04"], [0.0015, 20000]),
        (["１２００円", "¥3,400"], [1200, 3400]),
        (["1", "NA", "-", "n.a.", "#DIV/0!", "null", "..", " ", "2.5"], [1, *[None] * 7, 2.5]),
        (["1.5", "inf", "2.5", "NaN"], [1.5, None, 2.5, None]),
        (["TRUE", "false", "", "True"], [1, 0, None, 1]),
        (["0042", "1200", "17"], ["0042", "1200", "17"]),
        (["40000000000000011", "40000000000000012"], ["40000000000000011", "40000000000000012"]),
        (["NA", "SA", "None", "N/A"], ["NA", "SA", "None", None]),
        (["NA", "NA"], ["NA", "NA"]),
        (["101", "102", "103B", "104"], ["101", "102", "103B", "104"]),
        (["0x10", "12", "0xff"], ["0x10", "12", "0xff"]),
        (["2009-10", "2010-11", "2011-12"], ["2009-10", "2010-11", "2011-12"]),
        (["Mar 10", "Mar 11", "Mar 12"], ["Mar 10", "Mar 11", "Mar 12"]),
        (["1-5", "6-10", "11-20"], ["1-5", "6-10", "11-20"]),
        (["1.2.3", "1.4.0"], ["1.2.3", "1.4.0"]),
        (["45296", "45297"], [45296, 45297]),
    ],
)
def test_numbers_and_codes(cells, expected):
    assert column(cells)[0] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-01-02", "2024/3/4", "2024.05.06"], ["2024-01-02", "2024-03-04", "2024-05-06"]),
        (["02/01/2024", "13/01/2024"], ["2024-01-02", "2024-01-13"]),
        (["2/1/24", "1/13/24"], ["2024-02-01", "2024-01-13"]),
        (["15/01/24", "16/01/24", "17/01/24"], ["2024-01-15", "2024-01-16", "2024-01-17"]),
        (["24/01/15", "24/01/16", "24/01/17"], ["2024-01-15", "2024-01-16", "2024-01-17"]),
        (["Friday, March 1st, 2024", "2 Sept. 2024"], ["2024-03-01", "2024-09-02"]),
        (["3. März 2024", "1 août 2024", "5 de enero de 2024"], ["2024-03-03", "2024-08-01", "2024-01-05"]),
        (["05JAN2024", "19FEB2024"], ["2024-01-05", "2024-02-19"]),
        (["Nov-49", "Dec-49", "Jan-50"], ["1949-11-01", "1949-12-01", "1950-01-01"]),
        (["Dec-99", "Jan-00"], ["1999-12-01", "2000-01-01"]),
        (["2024-01", "2024M02", "03/2024", "April 2024"], [f"2024-0{n}-01" for n in (1, 2, 3, 4)]),
        (["11.2023", "12.2023", "01.2024"], ["2023-11-01", "2023-12-01", "2024-01-01"]),
        (["Q1 2024", "2024-Q2", "3Q2024", "2024年第4四半期"], [f"2024-{n:02}-01" for n in (1, 4, 7, 10)]),
        (["2020-W53", "2021W01", "KW 2/2021"], ["2020-12-28", "2021-01-04", "2021-01-11"]),
        (["令和元年5月1日", "H31.4.30", "2024年1月5日(金)"], ["2019-05-01", "2019-04-30", "2024-01-05"]),
        (["2024年1月5日 9時30分", "2024年1月5日13:00"], ["2024-01-05 09:30:00", "2024-01-05 13:00:00"]),
        (["1/13/2024 12:05 AM", "1/13/2024 1:00:30 pm"], ["2024-01-13 00:05:00", "2024-01-13 13:00:30"]),
        (["31.12.2023 23:00", "31.12.2023 24:00"], ["2023-12-31 23:00:00", "2024-01-01"]),
        (["2024-01-05T10:00:00Z"], ["2024-01-05 10:00:00+00:00"]),
        (["2024-01-05 10:00+05:30"], ["2024-01-05 10:00:00+05:30"]),
        (["20240105", "20240229"], ["2024-01-05", "2024-02-29"]),
        (["45296", "45297.75"], ["2024-01-05", "2024-01-06 18:00:00"]),
        (["2024-01-04", "45296", "45297"], ["2024-01-04", "2024-01-05", "2024-01-06"]),
        (["1704448800"], ["2024-01-05 10:00:00"]),
        (["2024-01-05", "2024-02-30", "2024-03-01"], ["2024-01-05", None, "2024-03-01"]),
    ],
)
def test_dates(cells, expected):
    values, table = column(cells, "date")
    assert table.frame["date"].dtype.kind == "M"
    assert values == expected


def test_changing_offsets_keep_the_instant_the_local_hour_and_the_next_change():
    index = pd.date_range("2024-04-06", periods=72, freq="h", tz="Pacific/Auckland")
    dates = column(map(str, index))[1].frame["v"]
    assert list(dates) == list(index) and list(dates.dt.hour) == list(index.hour)
    assert pd.Timestamp("2024-12-01", tz=dates.dt.tz).utcoffset() == pd.Timedelta(hours=13)
    mixed = column(["2024-01-05 10:00+01:00", "2024-01-05 10:00-05:00", "2024-01-05 11:00+01:00"])[0]
    assert mixed == [f"2024-01-05 {hour}:00:00+00:00" for hour in ("09", "15", "10")]


PLAIN = {"shop": ["a", "b", "c"], "x": [1, 2, 4], "y": [10.5, 20, 30]}
BODY = "a,1,10.5\nb,2,20\nc,4,30\n"


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("sep=|\nshop|x|y\n" + BODY.replace(",", "|"), "declares"),
        ("shop  x     y\n  a   1  10.5\n  b   2    20\n  c   4    30\n", "space"),
        ('shop, x, y\n"a", "1", "10.5"\nb, 2, 20\nc , 4 , 30 \n', "comma"),
        (("shop,x,y\n" + BODY).replace("\n", "\r"), "comma"),
        (("shop,x,y\n" + BODY).replace("\n", ",,\n"), "comma"),
        ("shop,x,y\n" + BODY.replace("\n", ",\n"), "comma"),
        (",,,\n,shop,x,y\n,a,1,10.5\n,b,2,20\n,c,4,30\n", "empty column"),
        ("Sales, by shop, for May, 2024\n\nshop;x;y\n" + BODY.replace(",", ";").replace(".", ","), "title"),
        ("Report:,Sales\nYear:,2024\nPrinted:,2024-05-01\nPages:,1\nshop,x,y\n" + BODY, "rows 1, 2, 3 and 4"),
        ("# made by a logger\n# version 2\nshop,x,y\n" + BODY, "title"),
        ("shop,x,y\n,[kg],EUR\n" + BODY, "unit"),
        ("shop,x,y\n,-,-\n" + BODY, "unit"),
        ("shop,x,y\na,1,10.5\n\n , ,\nb,2,20\nc,4,30", "rows 3 and 4"),
        ("shop,x,y\na,1,10.5\nshop,x,y\nb,2,20\nc,4,30\n", "repeated"),
        ("shop,x,y\n" + BODY + "Grand Total,7,60.5\n\nSource: our tills\n", "row 5"),
        ("shop,x,y\n" + BODY + "Average,2.333,20.17\n", "total"),
        ("shop,x,y\n" + BODY + "合計,7,60.5\n", "total"),
        ("shop,x,y\n" + BODY + ",7,60.5\n", "total"),
        ("shop,x,y\nTotal,7,60.5\n" + BODY, "row 2"),
        ("shop,x,y\na,1,10.5\nb,2,20\nSubtotal,3,30.5\nc,4,30\nSubtotal,4,30\nTotal,7,60.5\n", "4, 6 and 7"),
        ("shop,x,y\n" + BODY + "* provisional,,\n", "footnote"),
        ("shop,x,y\n" + BODY + "\nstaff,age,pay\nAl,30,9\n", "second table"),
    ],
)
def test_what_surrounds_a_table_is_left_out_with_a_note(text, mention):
    table = read(text)
    assert seen(table) == PLAIN
    assert mention in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2.5\n3,4.5\n", {"column 1": [1, 3], "column 2": [2.5, 4.5]}),
        ("tea;1,5\nrice;2,5\n", {"column 1": ["tea", "rice"], "column 2": [1.5, 2.5]}),
        ("weight\n1,5\n2,25\n", {"weight": [1.5, 2.25]}),
        ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
        ("x\n5\n7\n", {"x": [5, 7]}),
        ("Title\ny\n5\n7\n", {"y": [5, 7]}),
        ("Exported,2024-02-03\ndate,v\n2024-01-05,1\n", {"date": ["2024-01-05"], "v": [1]}),
        (
            "Place,Oslo\nYear,2024\ndate,v\n2024-01-05,1\n2024-01-06,2\n",
            {"date": ["2024-01-05", "2024-01-06"], "v": [1, 2]},
        ),
        ('k,v\n="007",\u200e1\n="012",2\n', {"k": ["007", "012"], "v": [1, 2]}),
        ("firm,year\nBP,2024\nEni,2024\nTotal,2024\n", {"firm": ["BP", "Eni", "Total"], "year": [2024] * 3}),
        ("order date\n2024-01-05 10:00\n", {"order date": ["2024-01-05 10:00:00"]}),
        ("full name\nAl Li\nBo Ek\n", {"full name": ["Al Li", "Bo Ek"]}),
        ("land,2022,2023\nPeru,5,6\nChad,7,8\n", {"land": ["Peru", "Chad"], "2022": [5, 7], "2023": [6, 8]}),
        ("0,1\n0.5,2.5\n1.5,3.5\n", {"0": [0.5, 1.5], "1": [2.5, 3.5]}),
        ("date,101,205\n2024-01-05,1,2\n", {"date": ["2024-01-05"], "101": [1], "205": [2]}),
        ("a,,a,a (2)\n1,2,3,4\n", {"a": [1], "column 2": [2], "a (3)": [3], "a (2)": [4]}),
        ("x,y\nAl,1,2\nBo,3,4\n", {"column 1": ["Al", "Bo"], "x": [1, 3], "y": [2, 4]}),
        (
            ",May,,June,\nk,a,b,a,b\np,1,2,3,4\n",
            {"k": ["p"], "May a": [1], "May b": [2], "June a": [3], "June b": [4]},
        ),
        ('"net\nsales",note\n1,"a\n\nb"\n2,5" nail\n', {"net sales": [1, 2], "note": ["a\n\nb", '5" nail']}),
        ("k,tags,v\np,a;b;c,1\nq,d;e;f,2\n", {"k": ["p", "q"], "tags": ["a;b;c", "d;e;f"], "v": [1, 2]}),
        ("firm,v\nBP,3\nShell,4\nTotal,5\n", {"firm": ["BP", "Shell", "Total"], "v": [3, 4, 5]}),
        ("k,v\np,closed\nq,1\nr,2\ns,\n", {"k": ["p", "q", "r", "s"], "v": [None, 1, 2, None]}),
        ("k,a,b\np,1\nq,2,3\n", {"k": ["p", "q"], "a": [1, 2], "b": [None, 3]}),
        ("a;b\n1.234;0,5\n2.000;7\n", {"a": [1234, 2000], "b": [0.5, 7]}),
        ("a;b\n1.234;0.5\n2.000;7\n", {"a": [1.234, 2], "b": [0.5, 7]}),
        ("a,b\n01/02/2024,02/13/2024\n", {"a": ["2024-01-02"], "b": ["2024-02-13"]}),
    ],
)
def test_shapes(text, expected):
    assert seen(read(text)) == expected


def test_a_column_is_decided_by_all_its_values():
    assert column(["01/02/2024"] * 3000 + ["01/13/2024"])[0][0] == "2024-01-02"
    assert column(["1.234"] * 3000 + ["1.234,5"])[0][0] == 1234
    assert column(["12"] * 3000 + ["007"])[0][0] == "12"


def test_stray_words_are_shown_with_their_rows():
    values, table = column([*range(10, 30), "broken", 5, "<0.1", "broken"])
    assert values[-4:] == [None, 5, None, None]
    assert "“broken” in rows 22 and 25" in table.doubts[0] and "“<0.1” in row 24" in table.doubts[0]


@pytest.mark.parametrize(
    ("cells", "option", "expected"),
    [
        (["03/04/2024", "07/02/2024"], {"date_order": "mdy"}, ["2024-03-04", "2024-07-02"]),
        (["03/04/2024", "07/02/2024"], {"date_order": "dmy"}, ["2024-04-03", "2024-02-07"]),
        (["1.234", "5.678"], {"decimal": ","}, [1234, 5678]),
        (["1,234", "5,678"], {"decimal": ","}, [1.234, 5.678]),
        (["1,234", "5,678"], {"decimal": "."}, [1234, 5678]),
    ],
)
def test_an_ambiguous_column_says_so_until_the_user_decides(cells, option, expected):
    (doubt,) = column(cells)[1].doubts
    assert "“v”" in doubt and "ambiguous" in doubt
    values, table = column(cells, **option)
    assert values == expected and not table.doubts


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "form",
    ["${},200", "£{},200", "{},200円", "USD {},200", "€{},200", "{}.200\xa0€", "R$ {}.200", "kr. {}.200"],
)
def test_money_is_in_thousands_where_its_currency_is_written_so(form, separator):
    table = read(f'k{separator}v\na{separator}"{form.format(6)}"\nb{separator}"{form.format(4)}"\n')
    assert seen(table)["v"] == [6200, 4200] and not table.doubts


def test_a_whole_column_in_thousands_raises_no_doubt():
    pay = [41_250 + 3_107 * row * row for row in range(10)]
    for separator in ",\t":
        table = read(f"k{separator}v\n" + "".join(f'k{each}{separator}"{each:,}"\n' for each in pay))
        assert seen(table)["v"] == pay and not table.doubts


@pytest.mark.parametrize("form", ["1,{} €", "€1.{}", "$3.{}", "R$ 5,{}", "1,{}", "12.{}"])
def test_what_may_be_a_price_of_fuel_or_a_measurement_stays_open(form):
    assert "ambiguous" in column([form.format(409 + 7 * row * row) for row in range(9)])[1].doubts[0]


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[3].glob("data/*.csv")), ids=lambda path: path.name
)
def test_no_sample_raises_a_doubt(path):
    assert not read_table(path).doubts


@pytest.mark.parametrize(
    "cells", [["$5", "€6"], ["5%", "7"], ["1.5", "2,5"], ["13/01/2024", "01/14/2024"] * 2]
)
def test_a_column_of_mixed_kinds_raises_a_doubt(cells):
    assert column(cells)[1].doubts


def test_overrides():
    assert column(["007", "x1"], types={"v": "number"})[0] == [7, None]
    assert column(["1.50", "n/a"], types={"v": "text"})[0] == ["1.50", "n/a"]
    assert column(["45296"], types={"v": "date"})[0] == ["2024-01-05"]
    assert column(["45296"], "date", types={"date": "number"})[0] == [45296]
    assert seen(read("a:b\n1:2\n", separator=":")) == {"a": [1], "b": [2]}
    assert seen(read("k,7\n5,6\n1,2\n", header_row=2)) == {"5": [1], "6": [2]}
    assert seen(read("a,b\nc,d\n", header_row=0)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert seen(read("k,v\na,1\nb,2\nTotal,3\n", keep_all_rows=True))["v"] == [1, 2, 3]
    assert list(read_table("цена,b\n1,2\n".encode("cp1251"), encoding="cp1251").frame) == ["цена", "b"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8-sig", "温度 °C"),
        ("utf-16", "温度"),
        ("utf-16-be", "Größe"),
        ("cp1252", "Größe €"),
        ("cp932", "売上高"),
        ("euc-jp", "店舗ごとの売上高"),
    ],
)
def test_encodings(encoding, name):
    assert seen(read_table(f"shop,{name}\na,1\nb,2\n".encode(encoding)))[name] == [1, 2]


def test_sources(tmp_path):
    path = tmp_path / "misnamed.xlsx"
    path.write_text("shop,x,y\n" + BODY)
    with path.open("rb") as file:
        for source in (path, str(path), file, io.StringIO(path.read_text())):
            assert seen(read_table(source)) == PLAIN
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b" \n,,\n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"a,b\n", "no rows"),
        (b"x,y\n", "no rows"),
        (bytes(range(256)) * 4, "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "damaged"),
        (b"<html><table><tr><td>1", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (b'k,v\na,1\nb,"2\nc,3\nd,4\n', "line 3"),
        (b'k,v\na,1\n"b,2\nc,3\n"d",4\n', "line 3"),
        (b"k,v\na,1\nb,1,200\nc,3\n", "Row 3 has 3 cells"),
        (b"k,v\na,1,5\nb,2,5\nc,3\n", "Row 2 has 3 cells"),
    ],
)
def test_bad_files_are_refused_with_the_cause(content, words):
    with pytest.raises(InputError, match=words):
        read_table(content)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="20,001 columns"):
        read(",".join(["1"] * 20_001) + "\n")
    with pytest.raises(InputError, match="cells"):
        grid.require_size(10**7, 11)
    monkeypatch.setattr(reader, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="larger"):
        read("a,b\n1,2\n")


def test_a_long_table_can_be_edited():
    frame = read("t,x,n\n\n" + "2024-01-05,1.5,2\n" * 15_000 + "\n" + "2024-01-06,2.5,3\n" * 15_000).frame
    frame.iloc[0] = frame.iloc[-1]
    assert list(frame.iloc[0]) == [pd.Timestamp("2024-01-06"), 2.5, 3]


def test_names_that_look_alike_are_joined_or_pointed_out():
    values, table = column(["Le Café", "Le\u00a0Cafe\u0301"] * 3)
    assert values == ["Le Café"] * 6 and not table.doubts
    assert "“North” and “north.”" in column(["North"] * 5 + ["north."])[1].doubts[0]


def test_a_time_may_be_excels_day_number_or_a_duration():
    assert column(["45296", "45296.25", "45296.5"], "time")[0][1] == "2024-01-05 06:00:00"
    assert column(["45296", "38001.5", "41200"], "time")[0][1] == 38001.5


def test_lookalike_spellings_are_merged_only_on_request():
    raw = b"shop,n\nnorth,1\n" + b"North,2\nSouth,3\n" * 5 + b"South.,4\n,5\n"
    assert read_table(raw).frame["shop"].nunique() == 4
    merged = read_table(raw, merge_spellings=True)
    assert merged.frame["shop"].value_counts().to_dict() == {"North": 6, "South": 6}
    assert not merged.doubts


@pytest.mark.parametrize(
    ("code", "top", "doubted"), [(99, 20, True), (99, 5, False), (-999, 30, True), (99, 90, False)]
)
def test_a_likely_code_for_missing_is_pointed_out(code, top, doubted):
    values = [*np.linspace(1, top, 20).round(), code, code]
    table = read_table(pd.DataFrame({"answer": values, "other": 1}).to_csv(index=False).encode())
    assert any(f"{code} (2 rows)" in doubt for doubt in table.doubts) == doubted
    assert table.frame["answer"].tolist() == values
