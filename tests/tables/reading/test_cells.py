"""What exporters and publishers add to cells and names, and what they leave out."""

import pandas as pd
import pytest

from core.errors import InputError
from core.export.text import to_csv
from core.tables.reading.encodings import ENCODINGS, some_words
from core.tables.reading.reader import read_table
from core.words import FRACTION
from tests.tables.columns import variable_of

from .files import column, kinds, read, seen


@pytest.mark.parametrize(
    "marked", ["60.7 b", "60.7 ep", "60.7*", "60.7 †", "60.7¹", "60.7 (p)", "60.7[2]", "60.7E"]
)
def test_footnote_marks_are_dropped(marked):
    values, table = column(["60.0", marked, marked, ": c", marked])
    assert values == [60, 60.7, 60.7, None, 60.7]
    assert "footnote_marks" in kinds(table) and not table.doubts


@pytest.mark.parametrize(
    "cells", [["5 a", "5 b", "6 a"], ["900 k", "1.2 m", "3 m"], ["5 kg", "10 kg"], ["'90s", "'til"]]
)
def test_classes_scales_and_sizes_are_not_marks(cells):
    assert column(cells)[0] == cells


@pytest.mark.parametrize(
    "guarded", ["'-12.5", "'-12.5'", '"\t-12.5"', " -12.5", '="-12.5"', "=-12.5", "’-12.5"]
)
def test_a_guard_against_spreadsheets_is_taken_off(guarded):
    assert column(["1.5"] * 300 + ["'+2", *[guarded] * 90])[0][-1] == -12.5


def test_our_own_downloads_come_back_whole():
    frame = pd.DataFrame(
        {
            "=name": ["=1+1", "@home", "'=kept", "-", "+ café"],
            "-change": [-1.5, 2.25, None, 1.234, 1e-9],
            "day": pd.date_range("2024-01-05", periods=5, unit="us"),
            "wait": pd.to_timedelta([90, 3000, None, -5, 1], unit="min").as_unit("us"),
        }
    )
    pd.testing.assert_frame_equal(read_table(to_csv(frame)).frame, frame)


@pytest.mark.parametrize(
    ("name", "cells", "minutes"),
    [
        ("v", ["1:30:00", "36:10:00"], [90, 2170]),
        ("Call duration", ["1:30:00", "0:02:30"], [90, 2.5]),
        ("v", ["1h 30m", "45m", "2h 5m"], [90, 45, 125]),
        ("v", ["PT1H30M", "P1DT1M"], [90, 1441]),
        ("v", ["1 day, 2:00:00", "1:30:00"], [1560, 90]),
    ],
)
def test_durations(name, cells, minutes):
    assert (column(cells, name)[1].frame[name] / pd.Timedelta(minutes=1)).tolist() == minutes


def test_a_time_of_day_is_no_duration():
    assert column(["1:30:00", "23:10:00"], "Start")[0] == ["1:30:00", "23:10:00"]


def test_units_come_from_cells_a_row_of_units_or_a_name():
    names = "k,cost,mass,Heat (°C),Rate (%),Part (%),margin,Sales (net),load"
    rows = "".join(f"k{n},€{n * n},{n},{n},{n},0.{n},{n}%,{n},{n}.5 kg\n" for n in range(1, 15))
    frame = read(f"{names}\n,,[kg],,,,,,\n{rows}").frame
    units = [variable_of(frame[name]).unit for name in frame]
    assert units == ["", "€", "kg", "°C", "%", "", FRACTION, "", "kg"]
    assert frame["load"][0] == 1.5


@pytest.mark.parametrize(
    ("top", "names"),
    [
        (",A,A,B,B\nDate,t,t,t,t\n,,q,,q\n", ["Date", "A t", "A t q", "B t", "B t q"]),
        (
            ",2023,,2024,\n,Sales,,Sales,\nDate,n,s,n,s\n",
            ["Date", *(f"{y} Sales {r}" for y in (2023, 2024) for r in "ns")],
        ),
        ("Report,,,,\nDate,A,,B,\n,x,y,x,y\n", ["Date", "A x", "A y", "B x", "B y"]),
        (",a,a,b,b\n,x,y,x,y\nDate,,,,\n", ["Date", "a x", "a y", "b x", "b y"]),
    ],
)
def test_names_in_several_rows_are_joined(top, names):
    text = top + "".join(f"2023-05-0{n},1.{n},8,2.{n},7\n" for n in range(1, 7))
    table = read(text)
    assert (list(table.frame), len(table.frame), table.doubts) == (names, 6, ())
    assert list(read(text, header_row=table.found.header_row).frame) == names


@pytest.mark.parametrize("outer", [["North", "South"], [2022, 2023], ["2024-01-05", "2024-01-06"]])
def test_labels_written_once_are_filled_down(outer):
    index = pd.MultiIndex.from_product([outer, ["tea", "rice"], ["Jan", "Feb", "Mar"]], names=list("abc"))
    full = pd.DataFrame({"v": [n * n + 0.5 for n in range(12)]}, index).reset_index().astype(object)
    once = full.assign(a=full.a.mask(full.duplicated("a")), b=full.b.mask(full.duplicated(["a", "b"])))
    table = read(once.to_csv(index=False))
    assert seen(table) == full.to_dict("list") and not table.doubts


def test_a_label_that_nothing_proves_is_filled_with_a_doubt_that_can_be_answered():
    text = "kind,item,v\nfruit,fig,5\n,plum,9\n,lime,2\nnut,pecan,8\n,cashew,3\n"
    assert seen(read(text))["kind"] == ["fruit"] * 3 + ["nut"] * 2 and read(text).doubts
    assert seen(read(text, types={"kind": "text"}))["kind"] == ["fruit", None, None, "nut", None]


def test_rare_events_and_gaps_in_amounts_are_not_filled():
    rows = [
        f"2024-01-0{n},{'sale' + str(n) if n % 4 == 1 else ''},{n if n % 3 == 1 else ''},7"
        for n in range(1, 9)
    ]
    frame = read("day,event,v,w\n" + "\n".join(rows)).frame
    assert frame.count().tolist() == [8, 2, 3, 8]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "地区,销售额,北京"),
        ("big5", "地區,銷售額,高雄"),
        ("cp949", "지역,매출,서울"),
        ("cp1250", "Miasto,Sprzedaż,Łódź"),
        ("cp1250", "Město,Tržby,Plzeň"),
        ("cp1251", "Город,Продажи,Москва"),
        ("cp1253", "Πόλη,Πωλήσεις,Αθήνα"),
        ("cp1255", "עיר,מכירות,חיפה"),
        ("cp1256", "المدينة,المبيعات,الرياض"),
        ("cp874", "เมือง,ยอดขาย,กรุงเทพ"),
        ("cp1252", "Region,Größe,Süd"),
    ],
)
def test_an_encoding_is_known_by_a_few_words_among_many_numbers(encoding, words):
    first, second, value = words.split(",")
    text = f"{first},{second}\n" + "".join(f"{value},{n * 37 % 1000}.5\n" for n in range(200))
    frame = read_table(text.encode(encoding)).frame
    assert (*frame.columns, frame.iloc[0, 0]) == (first, second, value)


@pytest.mark.parametrize("names", ["Hélène,Señor", "temp °C,price £", "Quantità,Forlì", "Größe,Süd"])
def test_a_guess_that_is_not_unicode_is_a_warning_that_shows_its_words(names):
    text = f"{names}\n" + "a,1.5\n" * 400
    table = read_table(text.encode("cp1252"))
    (doubt,) = table.doubts
    assert doubt.kind == "encoding" and f"“{table.frame.columns[1].split()[-1]}”" in doubt
    for sure in (read_table(text.encode("cp1252"), encoding="cp1252"), read(text)):
        assert ",".join(sure.frame) == names and not sure.doubts


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_words_far_down_a_file_count_too(encoding):
    table = read_table(("k,v\n" + "abcdefghij,1\n" * 30_000 + "Köln,2\n").encode(encoding))
    assert table.frame["k"].iloc[-1] == "Köln"


def test_an_error_page_is_refused_by_its_title():
    with pytest.raises(InputError, match=r"web page.*“Session expired”.*download"):
        read("<!-- proxy -->\n<head><title>Session expired</title></head>\n<p>a,b</p>")


def test_a_mark_that_is_guessed_means_the_same_in_every_column():
    table = read("rate;income\n635;9.980\n575;4.320\n1.492;10.322\n")
    assert seen(table) == {"rate": [635, 575, 1492], "income": [9980, 4320, 10322]}
    assert {name for doubt in table.doubts for name in doubt.columns} == {"rate", "income"}


def test_the_menu_has_the_big5_that_windows_writes_with_a_euro_sign():
    content = "門市,銷售額€\n台北,5\n".encode("cp950")
    assert ["門市", "銷售額€", "台北"] in [some_words(content, codec) for codec in ENCODINGS]
    assert list(read_table(content, encoding="cp950").frame) == ["門市", "銷售額€"]
