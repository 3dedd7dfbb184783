import numpy as np
import pandas as pd
import pytest

from benchmarks.source import ODD, faulty
from core import Filter, InputError, Roles, answer, find_source, odd_periods
from core.methods.root_cause import normal_scores
from core.questions.source.charts import path_figure
from core.stats.shifts import lasting_shifts, memory
from tools.samples.dairy import FAULT, table

AIR = "Air flow (m³/min)"


@pytest.mark.parametrize("kind", ["level", "spread", "relationship"])
def test_the_source_comes_first_with_its_kind_of_change(kind):
    cases = [faulty(kind, seed, count=8) for seed in range(8)]
    firsts = [(find_source(frame, ODD).table.iloc[0], truth) for frame, truth in cases]
    named = [(first["column"], first["kind"]) == (truth, kind) for first, truth in firsts if first["clear"]]
    assert len(named) >= 5 and np.mean(named) > 0.8


@pytest.mark.parametrize("odd", [ODD, [500], None])
def test_with_nothing_wrong_nothing_is_named(odd):
    alarms = [
        find_source(faulty("nothing", seed, count=8)[0], odd).table["clear"].any() for seed in range(15)
    ]
    assert sum(alarms) <= 2


def test_a_span_is_found_and_followers_are_told_apart():
    frame = table()
    found = answer(frame, "source", roles=Roles("Lumps per kg", "Time"))
    source = found.result
    true = frame["Time"][FAULT].iloc[[0, -1]]
    assert abs(pd.Series([source.start, source.end], true.index) - true).max() <= pd.Timedelta(minutes=30)
    assert source.table["column"][source.table["clear"]].tolist() == [AIR] and found.grade == "good"
    assert source.table["score"].is_monotonic_decreasing
    assert (source.table["actual"] - source.table["expected"])[0] == pytest.approx(-4, abs=0.5)
    assert "“Lumps per kg” moved too" in found.context[0]
    signs = next(trace for trace in path_figure(source, "Lumps per kg").data if trace.hovertext)
    assert {link[1] for link, sign in zip(signs.customdata, signs.text, strict=True) if sign} == {
        "Outlet temperature (°C)",
        "Powder moisture (%)",
        "Lumps per kg",
    }


def test_a_span_labels_a_mask_and_a_batch_name_the_same_rows():
    frame = table().set_axis(range(1000, 1864))
    mask = frame.index.isin(range(1620, 1700))
    ends = tuple(frame["Time"][mask].iloc[[0, -1]])
    lots = frame.assign(Lot=np.where(mask, "bad", "fine"))
    every = [find_source(frame, odd) for odd in (ends, range(1620, 1700), mask)]
    for found in (*every, find_source(lots, Filter("Lot", ("bad",)))):
        assert (found.odd == mask).all() and (found.start, found.end) == ends
        pd.testing.assert_frame_equal(found.table, every[0].table)


def test_the_first_hour_is_enough_although_the_fault_goes_on():
    frame = table()[:700]
    assert find_source(frame, range(620, 626)).table["column"][0] == AIR


def test_a_setting_that_never_changed_or_a_new_supplier_can_be_the_source():
    rng, bad = np.random.default_rng(0), np.arange(400) >= 370
    supplier = np.where(bad, "C", rng.choice(["A", "B", "C"], 400, p=[0.45, 0.45, 0.1]))
    frame = pd.DataFrame({"Supplier": supplier, "Heat": rng.uniform(size=400)})
    frame["Waste"] = 3 * (supplier == "C") + frame["Heat"] + rng.uniform(size=400)
    assert (
        "“Supplier”. It was “C” in 100%"
        in answer(frame, "source", roles=Roles("Waste"), odd=range(370, 400)).headline
    )
    assert (
        find_source(frame[["Heat"]].assign(Set=5.0 + bad, Other=rng.normal(size=400)), bad).table["column"][0]
        == "Set"
    )


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (range(5, 864), "too few"),
        (("2030-01-01", "2030-02-01"), "No row"),
        ([5, 9, 9999], "no row"),
        (("x", "y"), "cannot be compared"),
    ],
)
def test_rows_that_cannot_be_used_are_refused(odd, words):
    with pytest.raises(InputError, match=words):
        find_source(table(), odd)


def test_normal_scores_make_a_skewed_noise_no_more_surprising_than_a_normal_one():
    usual, fresh = np.random.default_rng(0).lognormal(size=(2, 20_000))
    scores = normal_scores(fresh, usual)
    assert scores.std() == pytest.approx(1, abs=0.05) and np.mean(abs(scores) > 2.58) < 0.015


def test_memory_is_that_of_an_autoregression():
    values = pd.Series(np.random.default_rng(0).normal(size=40_000)).ewm(alpha=0.2).mean()
    assert memory(values.to_numpy()) == pytest.approx(1.8 / 0.2, rel=0.15)


def test_noise_trends_and_spikes_are_no_shift_and_a_step_on_a_trend_is():
    noise, steps = np.random.default_rng(0).normal(size=(200, 100)), np.arange(200)[:, None]
    for quiet in (noise, noise + steps / 40, np.exp(noise), noise + np.exp(steps / 80)):
        assert sum(each.chance < 0.05 for each in lasting_shifts(quiet)) <= 8
    found = [
        each
        for each in lasting_shifts(noise + steps / 40 + 4 * ((steps >= 120) & (steps < 160)))
        if each.chance < 0.01
    ]
    assert len(found) > 90
    assert np.median([(each.start, each.stop, each.size) for each in found], axis=0) == pytest.approx(
        [120, 160, 4], abs=0.5
    )


def test_odd_periods_finds_a_lasting_shift_in_any_column_and_keeps_a_chosen_one():
    frame = table()
    frame.loc[500:, "Steam pressure (bar)"] += 3
    found = answer(frame.drop(columns="Lumps per kg"), "odd")
    assert "Since 6 Mar 2025 11:20, “Steam pressure (bar)” averaged 11" in found.headline
    assert found.grade == "good" and len(found.chart.figure.data[0].x) == len(frame)
    assert answer(frame, "odd", value=AIR).result.table["series"].tolist() == [(AIR,)]


def test_shops_that_shift_together_are_one_entry_after_their_season():
    days = pd.date_range("2024-01-01", periods=300)
    noise = np.random.default_rng(0).normal(0, 4, (300, 5))
    panel = pd.DataFrame(100 + 30 * (days.day_of_week.to_numpy()[:, None] > 4) + noise, days).add_prefix(
        "Shop "
    )
    panel.iloc[150:210, :2] -= 25
    (entry,) = odd_periods(panel, holidays=None).table.to_dict("records")
    assert (entry["start"], entry["end"], entry["series"]) == (days[150], days[209], ("Shop 0", "Shop 1"))
    assert entry["difference"] == pytest.approx(-25 * 120, rel=0.08)


def test_a_span_found_in_one_series_names_it_and_its_own_usual_level():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"Day": np.repeat(pd.date_range("2024-01-01", periods=300), 3), "Shop": ["A", "B", "C"] * 300}
    )
    frame["Price"] = rng.uniform(3, 5, 900)
    frame["Sales"] = np.tile([500, 200, 100], 300) - 10 * frame["Price"] + rng.normal(0, 5, 900)
    frame.loc[(frame["Shop"] == "A") & frame["Day"].between("2024-09-01", "2024-09-14"), "Sales"] = 0
    headline = answer(frame, "source", roles=Roles("Sales", "Day", ("Shop",))).headline
    assert "of “A” from 1 Sep 2024 to 14 Sep 2024, it started in “Sales”. It averaged 0" in headline
    assert headline.endswith(("459.", "460.", "461."))


def test_two_summers_are_no_lasting_shift():
    days = pd.date_range("2023-06-01", periods=760)
    wave = 100 + 30 * np.cos(2 * np.pi * np.arange(760) / 365.25)
    panel = pd.DataFrame({"Cups": wave + np.random.default_rng(0).normal(0, 4, 760)}, days)
    assert not odd_periods(panel).table["lasting"].any()


def test_every_slow_stage_reports_its_progress():
    steps = []
    find_source(faulty("level", 0, count=8)[0], progress=steps.append)
    stages = {"Looking for shifts", "Testing the shifts", "Holding each column against its causes"}
    assert stages <= {step.message for step in steps}
