"""What only the user knows is asked once, and only if the answer depends on it."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest

from core import InputError, Roles, answer, find_drivers, propose_roles, run_project
from core.export.project_file import open_project, save_project
from core.project import Choices, Dataset, Pin, Project, ReportSettings
from core.questions.answer import directly
from core.questions.asking import ask, replied
from core.questions.pins import answer_pin
from core.samples import SAMPLES, open_sample
from core.tables.reading.reader import Reading

from ..exports import april, customers, headcount, weekly_shops


def houses():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.uniform(1, 9, (200, 3)), columns=["longitude", "rooms", "worth"])
    return rows.assign(worth=rows["worth"] + 3 * rows["rooms"])


def test_the_outcome_is_asked_for_and_never_guessed():
    found = answer(houses(), "drivers")
    (asked,) = found.asks
    assert (found.grade, found.result, asked.kind) == ("open", None, "outcome")
    assert answer(houses(), "drivers", roles=asked.reply("worth")).result.leaders[0].column == "rooms"
    graph = answer(houses(), "causes", resamples=30)
    assert not graph.asks and graph.result.roles.outcome is None
    assert [note.kind for note in find_drivers(houses()).notes if note.weight == 2] == ["open"]


def test_an_open_measure_is_asked_in_the_users_own_numbers():
    rows = headcount().rename(columns={"Headcount": "Belegung"})
    late = april(rows, "Date")["Belegung"]
    found = answer(rows, "change")
    (asked,) = found.asks
    figures = late.sum(), late[-3:].sum(), late.mean()
    assert (found.grade, found.advice, found.result.after) == ("open", "", pytest.approx(late.mean()))
    assert f"{late.sum():,}" in asked.options[0] and f"{late.sum():,}" not in found.headline
    for option, figure in zip(asked.options, figures, strict=True):
        again = answer(rows, "change", roles=asked.reply(option))
        assert not again.asks and again.result.after == pytest.approx(figure)
    assert not answer(rows, "forecast", roles=asked.reply(1), method="naive").asks


def test_nothing_is_asked_where_every_reading_gives_the_same_answer():
    rows = weekly_shops().rename(columns={"Sales": "Zahl"})
    one = rows[rows["Shop"] == "A"].drop(columns="Shop")
    assert not answer(one, "change").asks and answer(rows, "change").asks
    ahead = answer(one, "forecast", method="naive")
    assert not ahead.asks and "in all" not in ahead.headline


def test_a_few_columns_that_look_alike_may_have_a_total():
    wide = weekly_shops().pivot(index="Week", columns="Shop", values="Sales").reset_index()
    (asked,) = answer(wide, "change").asks
    assert answer(wide, "change", roles=asked.reply(0)).result.after == wide.iloc[-1, 1:].sum()
    assert answer(wide, "change", roles=asked.reply("B")).result.after == wide["B"].iloc[-1]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_is_asked_nothing(sample):
    """Every ask comes before the slow work, which is skipped here."""

    class Answered(Exception):
        pass

    def run(label, function, /, *args, **kwargs):
        if function.__name__ in (
            "find_drivers",
            "fit_curve",
            "discover",
            "laid_out",
            "read_plan",
            "compare",
        ):
            raise Answered
        return function(*args, **kwargs)

    project = open_sample(sample)
    for question in (
        "drivers",
        "fit",
        *(("forecast", "change") if project.choices.roles.time else ()),
    ):
        with pytest.raises(Answered):
            import_module(f"core.questions.{question}.answer").__dict__[f"{question}_answer"](project, run)


@pytest.mark.parametrize("sample", sorted(set(SAMPLES) - {"pedestrians", "employment"}))
def test_a_sample_with_a_lever_opens_on_its_effect(sample):
    found = ask("effect", open_sample(sample), directly)
    assert found.grade in ("good", "fair") and "depends" not in found.headline


def leaking(kind, fill):
    rows, random = customers(), np.random.default_rng(1)
    marked = (rows["Churned"] == "Yes") & (random.random(len(rows)) < fill)
    days = pd.Timestamp("2024") + pd.to_timedelta(random.integers(0, 300, len(rows)), "D")
    leak = {
        "reason": pd.Series(random.choice(["Price", "Moved", "Service"], len(rows))).where(marked),
        "interview": pd.Series(np.where(marked, "Yes", "No")).mask(rows.index.isin([0, 7])),
        "date": pd.Series(days.as_unit("us")).where(marked, pd.Timestamp("9999-12-31")),
        "fee": np.where(marked, random.uniform(20, 90, len(rows)), 0),
    }
    return rows.assign(Later=leak[kind])


@pytest.mark.parametrize("roles", [None, Roles("Churned")])
@pytest.mark.parametrize("fill", [0.05, 1])
@pytest.mark.parametrize("kind", ["reason", "interview", "date", "fee"])
def test_a_value_that_occurs_with_only_one_outcome_is_left_out_at_any_fill_rate(kind, fill, roles):
    found = answer(leaking(kind, fill), "drivers", roles=roles)
    assert not found.asks and found.result.roles.time is None
    assert {each.column for each in found.result.drivers} == {"Plan", "Tenure", "Call"}


def test_a_column_that_the_user_vouches_for_stays():
    roles = Roles("Churned", earlier=[("Later", "Churned")])
    assert find_drivers(leaking("interview", 0.5), roles=roles).leaders[0].column == "Later"


def test_an_offer_that_keeps_everyone_is_asked_about_and_a_strong_cause_is_not():
    rows, random = customers(), np.random.default_rng(1)
    offered = (rows["Churned"] == "No") & (random.random(len(rows)) < 0.2)
    (asked,) = answer(rows.assign(Offer=np.where(offered, "Yes", "No")), "drivers").asks
    assert (asked.kind, asked.columns) == ("timing", ("Offer",))
    strong = rows.assign(Strain=(rows["Churned"] == "Yes") + random.normal(0, 0.5, len(rows)))
    assert not propose_roles(strong).consequences and not answer(strong, "drivers").asks


def test_a_saved_project_with_an_open_fact_runs_and_a_reply_reaches_its_pins(tmp_path):
    rows = weekly_shops().rename(columns={"Sales": "Zahl"})
    pin = Pin("change", Choices(roles=Roles("Zahl", "Week", ["Shop"])))
    project = Project(Dataset("t.csv", Reading(rows)), Choices(report=ReportSettings(pins=(pin,))))
    (tmp_path / "t.whycast").write_bytes(save_project(project))
    run_project(tmp_path / "t.whycast", tmp_path / "t.html")
    (asked,) = ask("change", project, directly).asks
    assert asked.text in (tmp_path / "t.html").read_text("utf-8")
    told = open_project(save_project(replied(project, asked, 0)))
    for found in (
        ask("change", told, directly),
        answer_pin(told, told.choices.report.pins[0], directly).answer,
    ):
        assert not found.asks and found.result.after == rows["Zahl"][-4:].sum()


def test_the_keywords_are_the_questions_settings():
    rows = weekly_shops()
    assert answer(rows, "change", within={"Shop": "B"}).result.after == rows["Sales"].iloc[-3]
    assert answer(
        rows, "forecast", horizon=2, period="month", series=[], method="naive"
    ).result.mean.shape == (2, 1)
    with pytest.raises(InputError, match="no setting “horizon”"):
        answer(rows, "change", horizon=2)
    with pytest.raises(InputError, match="no column “Cost”"):
        answer(rows, "change", roles=Roles(measures={"Cost": "level"}))
