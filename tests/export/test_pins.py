from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.export.project_file import open_project, save_project
from core.export.record import advice
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.effect.settings import EffectSettings, WhatIfSettings
from core.questions.fit.settings import FitSettings
from core.questions.pins import answer_pin, draft_pins, pin_of, pins_of, reopened, with_pins
from core.tables.reading.reader import Reading
from core.tables.roles import Roles
from core.tables.settings import Filter, Preparation
from core.tables.time.settings import PanelSettings

FIT = FitSettings("y", ("x",), "polynomial", size=1, method="ml")
SLOPES = {"north": 2.0, "south": 5.0}


@pytest.fixture
def regions():
    x = np.linspace(1, 9, 30)
    parts = [
        pd.DataFrame({"region": name, "x": x, "y": slope * x + np.cos(9 * x) / 99})
        for name, slope in SLOPES.items()
    ]
    return Project(Dataset("t.csv", Reading(pd.concat(parts, ignore_index=True))), Choices(fit=FIT))


def pinned_in(project, region):
    project = project.choose(preparation=Preparation(filters=(Filter("region", (region,)),)))
    return pin_of(project, ask("fit", project, directly), directly)


def test_pins_keep_their_own_settings_through_later_changes_and_a_saved_file(regions):
    pins = tuple(replace(pinned_in(regions, name), title=name) for name in SLOPES)
    later = with_pins(regions, pins).choose(
        fit=FitSettings("x", ("y",)), preparation=Preparation(logs=("y",))
    )
    opened = open_project(save_project(later))
    answers = [answer_pin(opened, pin, directly) for pin in pins_of(opened.choices)]
    assert {each.title: each.answer.result.weights.iloc[1] for each in answers} == pytest.approx(
        SLOPES, abs=0.01
    )

    back = reopened(opened, answers[1])
    assert ask("fit", back, directly).headline == answers[1].answer.headline
    assert back.choices.report.pins == pins


def test_settings_follow_a_column_into_its_log_and_back(regions):
    logged = regions.choose(preparation=Preparation(logs=("y",)))
    assert logged.choices.fit.target == "log of y"
    assert answer_pin(logged, *pins_of(logged.choices), directly).answer.result.size == 1
    assert logged.choose(preparation=Preparation()).choices.fit == FIT


def test_a_value_set_for_a_column_is_not_carried_into_its_log(regions):
    asked = regions.choose(
        effect=EffectSettings("x", "y", move=(2.0, 4.0)), what_if=WhatIfSettings("x", "y", (("x", 4.0),))
    )
    logged = asked.choose(preparation=Preparation(logs=("x",))).choices
    assert (logged.effect, logged.what_if) == (
        EffectSettings("log of x", "y"),
        WhatIfSettings("log of x", "y"),
    )


def test_an_option_is_not_renamed_with_a_column_of_its_name():
    dataset = Dataset("t.csv", Reading(pd.DataFrame({"sum": [1.0, 2.0]})))
    choices = Choices(
        preparation=Preparation(logs=("sum",)), panel=PanelSettings(value=("sum",), combine="sum")
    )
    panel = Project(dataset, choices).choices.panel
    assert (panel.value, panel.combine) == (("log of sum",), "sum")


def drafted(frame):
    project = Project(Dataset("t.csv", Reading(frame)))
    return [answer_pin(project, pin, directly) for pin in draft_pins(project, directly)]


def test_a_draft_picks_no_lever_and_its_advice_can_be_rewritten_or_dropped():
    price, noise = np.random.default_rng(0).normal(size=(2, 120))
    (drivers,) = drafted(pd.DataFrame({"Price": price, "Sales": 50 - 3 * price + noise}))
    assert advice([drivers]) == [(1, drivers.answer.advice)] and "Price" not in drivers.advice
    own, none = (replace(drivers, pin=replace(drivers.pin, advice=text)) for text in ("Ask finance.", ""))
    assert advice([none, own]) == [(2, "Ask finance.")]


def test_a_draft_gives_the_reason_for_its_refusal():
    frame = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(30, 260)))
        .add_prefix("c")
        .rename(columns={"c259": "Sales"})
    )
    project = Project(Dataset("t.csv", Reading(frame)), Choices(roles=Roles("Sales")))
    with pytest.raises(InputError, match="259 columns to consider"):
        draft_pins(project, directly)
