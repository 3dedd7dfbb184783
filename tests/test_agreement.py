"""Drivers, Fit, Find causes and What if never say opposite things about two columns without saying why."""

import numpy as np
import pandas as pd
import pytest

from core import Roles, discover, estimate_effect, find_drivers
from core.project import Dataset, Project
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.causes.settings import CausalSettings
from core.questions.drivers.settings import DriverSettings
from core.questions.effect.observed.move import move_of
from core.questions.effect.observed.text import raw_sentence
from core.questions.effect.settings import EffectSettings, WhatIfSettings
from core.questions.fit.settings import FitSettings
from core.questions.table import ready_table
from core.runtime.jobs import call_key
from core.samples import open_sample
from core.tables.reading.reader import Reading
from tests.questions.effect.tables import WEEKLY, chain, doses, shops, staff


def simulated(frame, roles):
    return Project(Dataset("table.csv", Reading(frame, ()))).choose(roles=roles)


# Each case: the project, the lever, the outcome, and the views that are opposite to What if's by design.
CASES = {
    "factory": (lambda: open_sample("factory"), "Line speed (m/min)", "Defects per 1,000", set()),
    "shops": (lambda: open_sample("shops"), "Price", "Sales", {"fit"}),
    "cars": (lambda: open_sample("cars"), "Weight (lb)", "Miles per gallon", set()),
    "confounder": (
        lambda: simulated(staff(effect=-2), Roles("Pay", background="Age")),
        "Trained",
        "Pay",
        {"fit"},
    ),
    "groups": (lambda: simulated(shops(), WEEKLY), "price", "sales", {"fit"}),
    "mediator": (
        lambda: simulated(chain(), Roles("sales", earlier=[("ads", "visits")])),
        "ads",
        "sales",
        {"drivers"},
    ),
    "U shape": (lambda: simulated(doses(np.square), Roles("y", background="x")), "dose", "y", set()),
}

AFTER = {"factory": open_sample("factory").choices.effect.after}


def remembering():
    results = {}

    def run(label, function, *args, **kwargs):
        key = call_key(function, args, kwargs)
        if key not in results:
            results[key] = directly(label, function, *args, **kwargs)
        return results[key]

    return run


def moved(fit, rows, lever, move):
    """What a fit predicts for the move, on average over the rows."""
    before, after = (
        fit.predict(rows.assign(**{lever: value}))["mean"].mean() for value in (move.start, move.end)
    )
    return after - before


@pytest.mark.parametrize("case", CASES)
def test_a_view_that_opposes_what_if_is_explained(case):
    make, lever, outcome, by_design = CASES[case]
    project = make().choose(
        effect=EffectSettings(lever, outcome, design="observed", after=AFTER.get(case, ())),
        what_if=WhatIfSettings(lever, outcome),
        drivers=DriverSettings(outcome),
        fit=FitSettings(outcome, (lever,), "auto"),
        causes=CausalSettings(resamples=20),
    )
    run = remembering()
    effect, paths, drivers, fit = (
        ask(each, project, run) for each in ("effect", "what_if", "drivers", "fit")
    )
    rows = ready_table(project, run).frame
    move = move_of(effect.result, None)
    change = effect.result.between(move.start, move.end)
    assert change.clear
    claims = pd.Series(
        {
            "fit": moved(fit.result, rows, lever, move),
            "drivers": moved(drivers.result.fit, rows, lever, move),
            "graph": paths.result.effect.estimate * move.units,
        }
    )
    opposite = set(claims.index[claims * np.sign(change.estimate) < -change.margin])
    assert opposite >= by_design

    beside = [*effect.caveats, *effect.context]
    kinds = {note.kind for note in beside}
    if "fit" in opposite:
        why = raw_sentence(effect.result, move)
        assert why in " ".join([effect.headline, *beside])
        assert "also differ in" in why
    if "drivers" in opposite:
        assert "direct" in kinds
    if "graph" in opposite or case == "U shape":
        assert "The graph differs, as" in " ".join([paths.reason, *paths.caveats])


def test_numbered_weeks_are_weeks_in_every_answer():
    rng = np.random.default_rng(0)
    ads = rng.uniform(0, 10, 201)
    frame = pd.DataFrame(
        {"week": range(1, 201), "ads": ads[1:], "sales": 2 * ads[:-1] + rng.normal(size=200)}
    )
    roles = Roles("sales", "week")
    assert discover(frame, roles=roles, resamples=0).period == "week"
    assert estimate_effect(frame, "ads", "sales", roles=roles).period == "week"


@pytest.mark.parametrize(("step", "rows"), [("MS", 120), ("7D", 156), ("D", 730)])
@pytest.mark.parametrize("slope", [0, 12])
def test_a_shared_peak_in_december_is_no_effect_in_any_answer_and_hides_none(step, rows, slope):
    rng = np.random.default_rng(1)
    dates = pd.date_range("2019-01-07", periods=rows, freq=step)
    ads = 50 + 30 * (dates.month == 12) + rng.uniform(-6, 6, rows)
    sales = 1000 + 400 * (dates.month == 12) + slope * ads + rng.uniform(-60, 60, rows)
    frame, roles = pd.DataFrame({"When": dates, "Ads": ads, "Sales": sales}), Roles("Sales", "When")
    edges = discover(frame, roles=roles, resamples=20).edges
    assert list(edges["weight"][edges["link"] == "solid"]) == pytest.approx([slope] * bool(slope), rel=0.2)
    effect = estimate_effect(frame, "Ads", "Sales", roles=roles)
    assert effect.lower < slope < effect.upper < effect.lower + 6
    drivers = find_drivers(frame, roles=roles)
    assert slope or not drivers.table["clear"].any()
    more, less = (drivers.fit.predict(frame.assign(Ads=each))["mean"].mean() for each in (80, 50))
    assert (more - less) / 30 == pytest.approx(slope, abs=2.5)
