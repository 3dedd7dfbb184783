"""A project that pins every question, with every kind of setting, is saved, reopened and exported."""

import io
import runpy

import openpyxl
import pytest

from core import Calculation, Change, ColumnKind, Event, Filter, Planned, Roles
from core.export.project_file import open_project, save_project
from core.export.report import report
from core.export.script import script, table_file
from core.export.workbook import workbook
from core.project import ANALYSES
from core.questions.answer import directly
from core.questions.budget.settings import BudgetSettings
from core.questions.causes.settings import CausalSettings
from core.questions.change.settings import ChangeSettings, OddSettings, Within
from core.questions.drivers.settings import DriverSettings, ShortlistSettings
from core.questions.effect.settings import EffectSettings, WhatIfSettings, WorthSettings
from core.questions.fit.settings import BestSettings, FitSettings
from core.questions.forecast.settings import ForecastSettings, ForecastView, PlanSettings
from core.questions.impact.settings import ImpactSettings
from core.questions.pins import answer_pin, pins_of, with_pins
from core.questions.source.settings import SourceSettings
from core.questions.summary.settings import SummarySettings
from core.samples import open_sample
from core.tables.settings import Preparation

SETTINGS = {
    "preparation": Preparation(
        filters=(Filter("Region", ("North", "East")),),
        blank_means_none=("Units",),
        calculated=(
            Calculation("Year", "Week", "year"),
            Calculation("Busy", "Units", "above", values=(1500,)),
        ),
        kinds=(ColumnKind("Year", "category"),),
    ),
    "roles": Roles("Units", "Week", ("Shop",), ("Region",), ("Sales", "Busy"), ("Year",)),
    "summary": SummarySettings("Sales", ("Region", "Year"), "sum"),
    "drivers": DriverSettings("Units", leave_out=("Region",)),
    "fit": FitSettings("Units", ("Price", "Region"), "auto"),
    "best": BestSettings("max", {"Region": "North"}, {"Price": (4.0, None)}),
    "causes": CausalSettings(resamples=10, longest_delay=1),
    "effect": EffectSettings("Price", "Units", (), move=(4.0, 4.2)),
    "worth": WorthSettings(-300.0, 2.5, 40),
    "budget": BudgetSettings("Units", ("Price",), 16.0, {"Price": (1.0, None)}),
    "what_if": WhatIfSettings("Price", "Units", (("Price", 4.0),)),
    "forecast": ForecastSettings(4, "exponential_smoothing"),
    "forecast_view": ForecastView(("North",)),
    "plan": PlanSettings(
        "GB",
        drivers=("Price",),
        planned=(Planned("Price", "2025-07-14", 4.5),),
        events=(Event("Flood", "2024-10-07", "2024-10-20", ("Riverside",)),),
        scenarios=(Change("Dearer", "Price", 5),),
    ),
    "change": ChangeSettings(("Sales",), period="quarter", by=("Shop",), within=(Within("Region", "North"),)),
    "source": SourceSettings(("2025-04-07", "2025-05-05")),
    "odd": OddSettings(("Sales",)),
    "impact": ImpactSettings("2025-04-07", ("North",)),
}
LISTED = ShortlistSettings(5, "", "Sales", opposite=False)
# For each question, a number of its result, and that result's name in the script.
NUMBERS = {
    "summary": ("summary", lambda result: result.overall),
    "drivers": ("found", lambda result: result.table["importance"].sum()),
    "shortlist": ("cases", lambda result: result.catch.estimate + result.table["at_stake"].sum()),
    "fit": ("fit", lambda result: result.held_out_error),
    "best": ("best", lambda result: result.estimate),
    "causes": ("graph", lambda result: len(result.edges)),
    "effect": ("effect", lambda result: result.estimate),
    "worth": ("gain", lambda result: result.total.lower),
    "budget": ("split", lambda result: result.gain + result.table["payback"].sum()),
    "what_if": ("result", lambda result: result.effect.upper),
    "forecast": ("result", lambda result: result.mean.to_numpy().sum()),
    "change": ("change", lambda result: result.total),
    "source": ("source", lambda result: result.table["score"].sum()),
    "odd": ("odd", lambda result: result.table["actual"].sum()),
    "impact": ("event", lambda result: result.estimate),
}


@pytest.fixture(scope="module")
def reopened():
    project = open_sample("campaign").choose(**SETTINGS)
    # A list needs another outcome than the drivers above.
    busy = project.choose(drivers=DriverSettings("Busy", leave_out=("Units",)), shortlist=LISTED).choices
    pins = {pin.question: pin for pin in (*pins_of(busy), *pins_of(project.choices))}
    project = with_pins(project, tuple(pins.values()))
    opened = open_project(save_project(project))
    assert opened.choices == project.choices
    return opened


@pytest.fixture(scope="module")
def answers(reopened):
    return {pin.question: answer_pin(reopened, pin, directly) for pin in pins_of(reopened.choices)}


def test_the_report_and_the_workbook_cover_every_pin(reopened, answers):
    assert list(answers) == list(ANALYSES)
    pinned = list(answers.values())
    assert report(reopened, pinned).count(b'<article class="finding">') == len(ANALYSES)
    book = openpyxl.load_workbook(io.BytesIO(workbook(reopened, pinned)))
    assert {each.answer.headline for each in pinned} <= {cell.value for cell in book["Summary"]["B"]}
    assert len(book.sheetnames) == 2 + sum(len(each.answer.details.tables) for each in pinned)


@pytest.mark.parametrize("question", ANALYSES)
def test_a_pin_is_saved_with_its_settings_and_its_script_gives_its_numbers(
    reopened, answers, question, tmp_path, monkeypatch
):
    pinned = answers[question]
    saved = open_project(save_project(with_pins(reopened, (pinned.pin,)), with_data=False))
    assert saved.choices.report.pins == (pinned.pin,)

    name, content = table_file(reopened.dataset)
    (tmp_path / name).write_bytes(content())
    (tmp_path / "script.py").write_text(script(reopened, [pinned]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    variable, number = NUMBERS[question]
    assert number(runpy.run_path("script.py")[variable]) == pytest.approx(number(pinned.answer.result))
