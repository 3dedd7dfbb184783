import numpy as np
import pandas as pd
import pytest

from core import Event, InputError, forecast
from core.notes import Weight

from .tables import days, note, shaken, worst

INDEX = days(420, "2022-01-01")
FLAT = pd.DataFrame({"North": 100.0, "South": 50.0}, INDEX)


def quick(truth, events):
    return forecast(shaken(truth)[:-20], 20, "exponential_smoothing", events=events)


def test_a_closure_that_has_just_ended_is_kept_out_of_the_pattern():
    closed = FLAT.copy()
    closed.loc["2023-01-10":"2023-02-04", "North"] = 10
    result = quick(closed, [Event("Refit", "2023-01-10", "2023-02-04", "North")])
    assert worst(result.mean, FLAT[-20:]) < 0.03
    assert result.trials.error < 0.03
    assert "“Refit”" in note(result, "one_off")
    assert worst(quick(closed, None).mean, FLAT[-20:]) > 0.5


@pytest.mark.parametrize(
    "events",
    [[Event("Fair", "2022-02-12", yearly=True)], {"Fair": ["2022-02-12", pd.Timestamp("2023-02-12")]}],
)
def test_an_event_that_comes_back_is_learnt_from_one_occurrence(events):
    truth = FLAT.mul(np.where((INDEX.month == 2) & (INDEX.day == 12), 2, 1), axis=0)
    assert worst(quick(truth, events).mean, truth[-20:]) < 0.06


def test_a_stated_change_holds_in_the_forecast_its_band_and_its_parts():
    result = quick(FLAT, [Event("Strike", "2023-02-10", "2023-02-11", "South", percent=-100)])
    assert result.path("South").loc["2023-02-10":"2023-02-11"].eq(0).all(axis=None)
    assert result.total.loc["2023-02-10"].between(93, 107).all()
    assert result.parts["event", "Strike"]["South"].sum() == pytest.approx(-100, rel=0.03)


def test_an_event_without_a_past_is_a_caveat():
    assert note(quick(FLAT, {"Launch": "2023-02-10"}), "unseen_event").weight == Weight.CAVEAT


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ({"Flood": "1999-01-01"}, "“Flood” .* lies outside"),
        ({"Flood": "2030-01-01"}, "“Flood” .* lies outside"),
        ({"Flood": "soon"}, "“Flood” has “soon” for a date"),
        ({"Flood": 17}, "“Flood” has 17 for a date"),
        ([{"name": "Flood", "start": "2022-05-05", "end": "2022-05-01"}], "“Flood” ends"),
        ([Event("Flood", "2022-05-05", series="East")], "“Flood” names “East”"),
        (["2022-05-05"], "Events are a list"),
    ],
)
def test_a_bad_event_is_named(events, message):
    with pytest.raises(InputError, match=message):
        quick(FLAT, events)
