"""Periods as tables write them, from the file to the panel's calendar."""

import calendar

import numpy as np
import pandas as pd
import pytest

from core.tables.time.across import fiscal_notes
from core.tables.time.panels.building import to_panel
from core.tables.time.structure import find_time

from .files import column, kinds, read

FISCAL = [calendar.month_abbr[month % 12 + 1] for month in range(3, 15)]


def panel(rows):
    return to_panel(read("".join(",".join(map(str, row)) + "\n" for row in rows)).frame)


def starts(first, count, step):
    return list(pd.date_range(first, periods=count, freq=step))


@pytest.mark.parametrize("years", [(2019, 2020), ("2019/20", "2020/21"), ("FY2019", "FY2020")])
def test_a_fiscal_years_january_follows_its_december(years):
    across = [["Fiscal year", *FISCAL], [years[0], *range(0, 36, 3)], [years[1], *range(36, 72, 3)]]
    down = [["Year", "Month", "v"], *([years[n // 12], FISCAL[n % 12], 3 * n] for n in range(24))]
    for found in map(panel, (across, down)):
        assert list(found.index) == starts("2019-04", 24, "MS")
        assert found.iloc[:, 0].tolist() == list(range(0, 72, 3))
    (note,) = fiscal_notes(pd.DataFrame({"Year": years}), ["Year"], FISCAL)
    assert "April" in note


def test_a_series_that_starts_in_april_makes_no_fiscal_year():
    rows = [["a", 2019, month, 5] for month in range(4, 13)] + [
        ["b", 2019, month, 7] for month in range(1, 13)
    ]
    assert list(panel([["Shop", "Year", "Month", "v"], *rows]).index) == starts("2019-01", 12, "MS")


@pytest.mark.parametrize(
    "label",
    [
        *("{y}/{n:02}", "{y}-{n:02}", "{y}–20{n:02}", "{s:02}/{n:02}", "FY{y}", "FY{s:02}", "AY {y}-{n:02}"),
        *("{y}年度", "{y} [YR{y}]", "{y}JJ00", "{y}{n:02}", "{y} (p)", "X{y}", "Pupils {y}", "pop_{y}"),
    ],
)
def test_year_labels_down_and_across(label):
    labels = [label.format(y=2000 + short, s=short, n=short + 1) for short in range(8, 14)]
    values = [300, 317, 329, 342, 358, 371]
    tables = [[["School year", "v"], *zip(labels, values, strict=True)]]
    if label != "{y}{n:02}":
        tables.append([["Land", *labels], ["Peru", *values], ["Chad", *values[::-1]]])
    for found in map(panel, tables):
        assert list(found.index) == starts("2008", 6, "YS")
        assert found.iloc[:, 0].tolist() == values


@pytest.mark.parametrize("label", ["Y{}", "{}A", "FY{}"])
def test_year_labels_need_no_telling_name(label):
    found = panel([["Bucket", "v"], *([label.format(2008 + n), n * n] for n in range(6))])
    assert list(found.index) == starts("2008", 6, "YS")


def test_amounts_near_2000_are_no_years():
    rows = [
        ["Day", "Sales year", "Last year"],
        *([f"2024-01-0{n}", 1100 + 150 * n, 1990 + n * n] for n in range(1, 8)),
    ]
    assert list(panel(rows)) == ["Sales year", "Last year"]


def test_shops_numbered_like_years_stay_series():
    rows = [["Day", "Shop 2001", "Shop 2002"], *([f"2024-01-0{day}", 3 * day, 9] for day in range(1, 6))]
    assert list(panel(rows)) == ["Shop 2001", "Shop 2002"]


@pytest.mark.parametrize(
    ("code", "step"),
    [
        (lambda day: f"{day:%Y.%m}", "MS"),
        (lambda day: f"{day:%Y.%m}".rstrip("0"), "MS"),
        (lambda day: f"{day.year}.{day.month}", "MS"),
        (lambda day: f"{day:%Y,%m}", "MS"),
        (lambda day: f"{day:%Y%m}", "MS"),
        (lambda day: f"{day.month}.{day.year}", "MS"),
        (lambda day: f"{day.month}{day.year}", "MS"),
        (lambda day: f"{day:%Y0%m}", "MS"),
        (lambda day: f"{day.year}{day.quarter}", "QS"),
        (lambda day: f"{day.year}.{day.quarter}", "QS"),
        (lambda day: f"{day:%G%V}", "W-MON"),
    ],
)
def test_period_codes_are_known_by_their_values(code, step):
    days = starts("2020-09-15", 20, step)
    assert list(column(map(code, days), "Bucket")[1].frame["Bucket"]) == days


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Order", range(202001, 202040)),
        ("Postcode", [20101, 20144, 20253, 20354, 20457, 20535, 20539]),
        ("Price", [2020.01, 1999.05, 2010.1, 1850.12, 2020.03, 1900.07]),
        ("Dollars per euro", [1.2020, 1.2021, 1.2022, 1.2023, 1.2024, 1.2025, 1.1999]),
        ("Cost to date", [41000, 41037, 41111, 41222, 41370]),
        ("Stock at due date", [41000, 41037, 41111, 41222, 41370]),
        ("Month", [41000, 38037, 45111, 41222, 50370]),
        ("Revenue year-to-date", [1_200_000_123, 1_350_000_456, 1_410_000_789]),
    ],
)
def test_amounts_and_ids_stay_numbers_whatever_their_name(name, cells):
    assert column(cells, name)[0] == list(cells)


def test_day_numbers_become_dates_by_a_dates_name_or_by_their_calendar():
    assert column([45296, 41037, 43111], "Hire date")[0][0] == "2024-01-05"
    assert column([45296, 45303, 45310], "Week")[0][2] == "2024-01-19"
    assert column([25204, 25235, 25263, 25294], "month")[0][1] == "1969-02-01"
    assert column([25204, 25205, 25206, 25207], "period")[0][1] == 25205


@pytest.mark.parametrize("combine", [np.sum, np.mean])
def test_quarters_and_years_among_months_are_subtotals(combine):
    values = np.arange(100, 136, 3)
    cells = []
    for month in range(1, 13):
        cells.append((f"{calendar.month_abbr[month]} 2021", values[month - 1]))
        if month % 3 == 0:
            cells.append((f"Q{month // 3} 2021", combine(values[month - 3 : month])))
    cells.append(("2021", combine(values)))
    names, numbers = zip(*cells, strict=True)
    for found in map(panel, ([["Period", "v"], *cells], [["Shop", *names], ["a", *numbers]])):
        assert list(found.index) == starts("2021", 12, "MS")
        assert found.iloc[:, 0].tolist() == values.tolist()


def test_a_series_that_has_only_quarters_is_kept_with_a_doubt():
    table = read("k,t,v\na,2021-01,5\na,2021-02,7\na,2021-03,4\nb,2021-Q1,90\nb,2021-Q2,95\n")
    assert len(table.frame) == 5 and "mixed_periods" in kinds(table) and table.doubts


@pytest.mark.parametrize("name", ["Paid to date", "Fecha importe"])
@pytest.mark.parametrize(("spread", "decimals"), [(3000, 0), (100, 0), (100, 2)])
def test_amounts_near_45000_stay_numbers(name, spread, decimals):
    cells = np.random.default_rng(0).normal(45_000, spread, 300).round(decimals).tolist()
    assert column(cells, name)[0] == cells


def test_the_values_outvote_a_name_either_way():
    assert column([45296.37, 41037.12, 43111.9], "Hire date")[0][0] == 45296.37
    assert column([45292, 45323, 45352, 45383], "Paid to date")[0][1] == "2024-02-01"


def test_a_weeks_sales_are_no_part_of_the_date():
    sales = np.random.default_rng(0).permutation(53) + 1
    frame = pd.DataFrame({"Day": starts("2024", 53, "W"), "Sales week": sales, "Order week": range(1, 54)})
    assert list(to_panel(frame)) == ["Sales week"]
    yearly = pd.DataFrame({"Year": range(1970, 2023), "Sales week": sales})
    assert to_panel(yearly)["Sales week"].tolist() == sales.tolist()


@pytest.mark.parametrize(
    ("step", "count", "parts"),
    [
        ("MS", 36, lambda day: (day.year, day.month)),
        ("MS", 17, lambda day: (day.year, day.month)),
        ("MS", 30, lambda day: (day.year, f"{day:%b}")),
        ("W-MON", 120, lambda day: day.isocalendar()[:2]),
    ],
)
def test_a_year_and_its_periods_are_joined_whatever_their_names(step, count, parts):
    days = starts("2019", count, step)
    found = panel([["Vuosi", "Jakso", "v"], *([*parts(day), 100 + 3 * n] for n, day in enumerate(days))])
    assert list(found.index) == days and list(found) == ["v"]


def test_shuffled_orders_keep_their_year_and_month():
    rng = np.random.default_rng(0)
    orders = {"Order year": rng.integers(2020, 2023, 300), "Order month": rng.integers(1, 13, 300)}
    assert find_time(pd.DataFrame(orders)) == ("Order year", "Order month")


def test_twelve_plants_or_grades_are_no_months():
    rng = np.random.default_rng(0)
    year, code = np.divmod(np.arange(72), 12)
    made = rng.uniform(100, 900, 12)[code] + rng.normal(0, 20, 72)
    assert find_time(pd.DataFrame({"Year": 2015 + year, "Plant": code + 1, "Made": made})) == ("Year",)
    assert find_time(pd.DataFrame({"Year": 2015 + year, "Grade": rng.permutation(code) + 1})) == ("Year",)


@pytest.mark.parametrize("form", ["{}-P{:02}", "{}P{}", "P{1:02} {0}"])
def test_numbered_periods_are_months_if_a_year_has_twelve(form):
    def codes(per_year, count):
        return [form.format(2020 + n // per_year, 1 + n % per_year) for n in range(count)]

    assert list(column(codes(12, 30))[1].frame["v"]) == starts("2020", 30, "MS")
    for cells in (codes(13, 30), codes(12, 9), codes(4, 12)):
        assert column(cells)[0] == cells


@pytest.mark.parametrize(
    ("name", "side", "first", "step"),
    [
        ("Month", range(1, 13), "2019-01", "MS"),
        ("Kuu", calendar.month_abbr[1:], "2019-01", "MS"),
        ("Month", FISCAL, "2019-04", "MS"),
        ("Part", ["Q1", "Q2", "Q3", "Q4"], "2019-01", "QS"),
    ],
)
def test_months_down_the_side_and_years_across_the_top(name, side, first, step):
    count = len(side)
    rows = [[label, *(100 + n + count * year for year in range(3))] for n, label in enumerate(side)]
    found = panel([[name, 2019, 2020, 2021], *rows])
    assert list(found.index) == starts(first, 3 * count, step)
    assert found.squeeze().tolist() == list(range(100, 100 + 3 * count))


@pytest.mark.parametrize("name", ["Hours/week", "Hours week", "hrs_week"])
@pytest.mark.parametrize("countries", [1, 3])
def test_hours_a_week_are_no_part_of_the_date(name, countries):
    hours = np.linspace(44, 20, 40).round().astype(int)
    rows = [
        (f"c{n}", 1980 + year, hours[year] + n, 9.5 * year) for n in range(countries) for year in range(40)
    ]
    assert find_time(pd.DataFrame(rows, columns=["Country", "Year", name, "Pay"])) == ("Year",)


def test_a_week_that_was_measured_once_a_year_or_within_one_year_is_no_time():
    weeks = np.random.default_rng(0).integers(20, 45, 200)
    assert find_time(pd.DataFrame({"Year": range(1980, 2020), "Week": weeks[:40]})) == ("Year",)
    assert find_time(pd.DataFrame({"Year": 2020, "Hours/week": weeks})) == ("Year",)


def test_day_numbers_of_an_unknown_epoch_are_shown_to_be_confirmed():
    (doubt,) = column([16695, 16880], "Date")[1].doubts
    assert doubt.kind == "epoch" and doubt.columns == ("Date",) and "15 Sep 1945 to 19 Mar 1946" in doubt
    for epoch, first in {
        1900: "1945-09-15",
        1904: "1949-09-16",
        1960: "2005-09-16",
        1970: "2015-09-17",
    }.items():
        dates, table = column([16695, 16880], "Date", epoch=epoch)
        assert dates[0] == first and not table.doubts
    assert column([-1, 0], types={"v": "date"}, epoch=1960)[0] == ["1959-12-31", "1960-01-01"]


def test_the_date_that_is_called_ambiguous_is_so():
    (doubt,) = column(["01/01/2024", "02/02/2024", "03/07/2024", "01/09/2024"])[1].doubts
    assert "“03/07/2024”" in doubt


def test_a_name_in_two_languages_is_no_rate():
    frame = pd.DataFrame({"Jahr/Year": 2020, "Monat/Month": range(1, 11)})
    assert find_time(frame) == ("Jahr/Year", "Monat/Month")
    assert find_time(pd.DataFrame({"v": 1.5, "Rok/Year": range(2000, 2020)})) == ("Rok/Year",)
