import csv
import datetime as dt
import html
import io
import re
import runpy
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from core.export.record import advice, settings_rows
from core.export.report import report
from core.export.script import script, table_file
from core.export.text import to_csv
from core.export.workbook import workbook
from core.project import Choices
from core.questions.answer import Details
from core.questions.causes.arrow_text import edges_table
from core.questions.effect.by_graph.text import drivers_table, scenario_table
from core.questions.fit.settings import BestSettings, FitSettings
from core.questions.fit.tables import weight_table
from core.questions.forecast.tables import forecast_tables
from core.questions.grading import Finding

from .conftest import COST, PRICE, SALES


def test_the_report_has_the_findings_and_keeps_text_as_text(project, pinned):
    answers = [each.answer for each in pinned]
    page = report(project, pinned).decode()
    body = page[: page.rindex("<script>", 0, page.rindex("<script>"))]
    text = html.unescape(body)
    for answer in answers:
        assert all(line in text for line in (answer.headline, *answer.caveats, *answer.folded))
        assert all(check.text in text for check in answer.checks)
    assert all(name in text for name in (PRICE, COST, SALES, "<i>Q3</i> & more", "<img src=x>"))
    assert not re.search(r"<(i|b|img)\b", body)
    assert body.count("</script>") == sum(1 + len(answer.details.charts[:2]) for answer in answers)


def test_the_workbook_has_real_dates_and_numbers_and_no_formula(project, pinned):
    book = openpyxl.load_workbook(io.BytesIO(workbook(project, pinned)))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert {PRICE, SALES, "{=2+2}", "@Zürich", dt.datetime(2024, 1, 1)} <= {cell.value for cell in cells}
    assert {name for each in pinned for name in each.answer.details.tables} <= set(book.sheetnames)
    weights = [row[1] for row in book["Weights"].iter_rows(min_row=2, values_only=True)]
    assert weights == pytest.approx(list(pinned[0].answer.details.tables["Weights"]["Weight"]), rel=1e-14)


def test_the_workbook_takes_what_excel_cannot_hold_as_it_is(project, pinned, monkeypatch):
    monkeypatch.setattr("core.export.workbook._EXCEL_ROWS", 2)
    table = pd.DataFrame(
        {
            "zoned": pd.date_range("2024-07-01 09:00", periods=3, freq="h", tz="Asia/Tokyo"),
            "old": pd.to_datetime(["1850-01-01", None, "1950-01-01"]),
            "odd": [float("inf"), float("nan"), 1.5],
        }
    )
    answer = replace(pinned[0].answer, elaborate=lambda: Details(tables={"T": table}))
    book = openpyxl.load_workbook(io.BytesIO(workbook(project, [replace(pinned[0], answer=answer)])))
    assert [row for name in ("T", "T 2") for row in book[name].iter_rows(min_row=2, values_only=True)] == [
        (dt.datetime(2024, 7, 1, 9), "1850-01-01 00:00:00", "inf"),
        (dt.datetime(2024, 7, 1, 10), None, None),
        (dt.datetime(2024, 7, 1, 11), dt.datetime(1950, 1, 1), 1.5),
    ]


def test_a_csv_keeps_formulas_inert_and_numbers_and_accents_whole():
    content = to_csv(pd.DataFrame({"=A1": ["+1", "é 売上", "@x"], "n": [-1.5, 2, 3]}))
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows == [["'=A1", "n"], ["'+1", "-1.5"], ["é 売上", "2.0"], ["'@x", "3.0"]]


TABLES = {
    "fit": lambda names: {"Weights": weight_table(names["fit"])},
    "causes": lambda names: {"Arrows": edges_table(names["graph"])},
    "what_if": lambda names: {
        "Drivers": drivers_table(names["result"]),
        "Scenario": scenario_table(names["result"]),
    },
    "forecast": lambda names: forecast_tables(names["result"]),
}


@pytest.mark.parametrize("reopened", [False, True], ids=["upload", "reopened project"])
@pytest.mark.parametrize("question", TABLES)
def test_a_script_gives_the_same_numbers_from_its_table(
    project, pinned, question, reopened, tmp_path, monkeypatch
):
    dataset = replace(
        project.dataset, name="it's new.csv", content=None if reopened else project.dataset.content
    )
    name, content = table_file(dataset)
    (chosen,) = [each for each in pinned if each.pin.question == question]
    (tmp_path / name).write_bytes(content())
    (tmp_path / "script.py").write_text(script(replace(project, dataset=dataset), [chosen]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, table in TABLES[question](runpy.run_path("script.py")).items():
        pd.testing.assert_frame_equal(table, chosen.answer.details.tables[name], check_exact=True)


def test_two_pins_of_one_question_have_sheets_of_their_own(project, pinned):
    book = openpyxl.load_workbook(io.BytesIO(workbook(project, [pinned[0], pinned[0]])))
    assert {"Weights", "Weights 2"} <= set(book.sheetnames)


def test_nothing_follows_from_a_poor_answer(pinned):
    graded = [
        replace(pinned[0], answer=replace(pinned[0].answer, checks=[Finding(status, "", "")], follows="Act."))
        for status in ("passed", "failed")
    ]
    first, second = advice(graded)
    assert first == (1, "Act.") and "Do not act" in second[1]


def test_the_workbook_marks_each_finding_and_shows_no_more_decimals_than_tell(project, pinned):
    table = pd.DataFrame({"long": [1234.56789, 12.3456], "year": [2024.0, 2025.0], "tiny": [1e-7, 0.5]})
    answer = replace(pinned[0].answer, elaborate=lambda: Details(tables={"T": table}))
    book = openpyxl.load_workbook(io.BytesIO(workbook(project, [replace(pinned[0], answer=answer)])))
    assert [cell.number_format for cell in book["T"][2]] == ["#,##0.0", "General", "General"]
    assert book["T"]["A2"].value == 1234.56789
    assert [cell.value for cell in book["Summary"]["B"][1:] if cell.font.bold] == [answer.headline]


def test_settings_are_spelled_out_without_code_or_those_that_do_not_apply():
    choices = Choices(fit=FitSettings("y", ("x",), "auto"), best=BestSettings(fixed={"x": 28.0}))
    said = {name: value for _, name, value in settings_rows(choices)}
    assert said["fixed"] == "x: 28"
    assert not {"limits", "method", "width"} & said.keys()
