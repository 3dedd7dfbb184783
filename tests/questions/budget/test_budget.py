from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.budget_tables import LEVERS, market
from core import Cancelled, InputError, Roles, answer, estimate_effect, split_budget
from core.questions.budget.analysis import split_of

ROLES = Roles("Revenue", "Week")


@pytest.fixture(scope="module")
def truth():
    """Shapes that the model lacks."""
    return market("other", 0, noise_share=0.01)


@pytest.fixture(scope="module")
def found(truth):
    clicks = truth.frame["Search"] * np.random.default_rng(0).lognormal(0, 0.1, 156)
    frame = truth.frame.assign(**{"Search clicks": clicks.round(), "x7": 3 * truth.frame["TV"] + clicks / 9})
    return answer(frame, "budget", roles=ROLES, levers=LEVERS)


def test_paybacks_and_the_gain_are_those_of_the_simulator(truth, found):
    split, table = found.result, found.result.table
    assert table["payback"].to_numpy() == pytest.approx(truth.paybacks, rel=0.3)
    assert (table["lower"] < truth.paybacks).all() and (truth.paybacks < table["upper"]).all()
    gain = truth.gain(table["proposed"].to_numpy())
    assert split.lower < gain < split.upper and gain > truth.possible(truth.spends) / 2
    assert table["proposed"].sum() == pytest.approx(truth.spends.sum())
    assert (table["proposed"] / table["spend"]).between(0.499, 2.001).all()
    assert found.grade == "fair" and "should raise “Revenue” by about" in found.headline


def test_a_channels_own_measures_are_not_held_fixed(found):
    assert found.result.fitted.study.held == ("Price",)


def test_it_agrees_with_what_if(truth, found):
    for line in found.result.table.itertuples():
        effect = estimate_effect(truth.frame, line.lever, "Revenue", design="observed", roles=ROLES)
        assert effect.lower < line.upper and line.marginal_lower < effect.upper


def test_another_budget_and_limits_are_kept_or_refused(truth, found):
    def again(**settings):
        return split_of(found.result.fitted, replace(found.result.settings, **settings))

    today, total = truth.spends, truth.spends.sum()
    split = again(budget=1.2 * total, limits={"TV": (today[0], today[0]), "Radio": (None, 0.7 * today[3])})
    assert split.proposed.sum() == pytest.approx(1.2 * total) and split.proposed[0] == pytest.approx(today[0])
    assert split.proposed[3] < 0.701 * today[3] and split.lower < truth.gain(split.proposed) < split.upper
    assert "untried" in [note.kind for note in again(budget=3 * total).notes]
    with pytest.raises(InputError, match="beyond 4 times its average"):
        again(budget=5 * total)
    with pytest.raises(InputError, match="The limits come to at least"):
        again(limits={"TV": (2 * total, None)})


def test_channels_that_moved_together_keep_their_proportions():
    found = answer(market("together", 0).frame, "budget", roles=ROLES, levers=LEVERS)
    table = found.result.table.set_index("lever")
    moved = table["proposed"] / table["spend"]
    assert moved["Search"] == pytest.approx(moved["Social"]) and (moved != 1).any()
    assert "“Search” and “Social” always moved together, so the table cannot part them" in found.caveats[0]


@pytest.mark.parametrize("commission", [False, True])
def test_spending_that_does_nothing_gets_no_payback_in_the_headline(commission):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Week": pd.date_range("2023-01-02", periods=80, freq="7D")})
    frame["Revenue"] = random.gamma(20, 500, 80)
    frame["Ads"] = frame["Revenue"] / 20 * random.lognormal(0, 0.02, 80) if commission else random.random(80)
    found = answer(frame, "budget", roles=ROLES, levers="Ads")
    assert found.grade == "poor" and found.headline.startswith("The table cannot tell")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda frame: frame.head(25), "takes at least 32 weeks"),
        (lambda frame: frame.assign(TV=0.0), "Nothing was spent on “TV”"),
        (lambda frame: frame.assign(TV=-frame["TV"]), "has negative values"),
        (lambda frame: frame.assign(TV="much"), "must hold amounts"),
        (
            lambda frame: pd.concat([frame] * 14).assign(Week=pd.date_range("2015", periods=14 * 156)),
            "2,184 days, and the limit is 2,000",
        ),
    ],
)
def test_a_table_that_cannot_serve_is_refused_before_any_fit(truth, change, words):
    steps = []
    with pytest.raises(InputError, match=words):
        split_budget(change(truth.frame), "Revenue", LEVERS, roles=ROLES, progress=steps.append)
    assert not any(step.fraction for step in steps)


def test_a_slip_and_a_gap_cost_only_their_own_weeks(truth):
    frame = truth.frame.copy()
    frame.loc[50, "Revenue"] *= 100
    frame.loc[70, "Search"] = np.nan
    split = split_budget(frame, "Revenue", LEVERS, roles=ROLES)
    assert split.table["payback"].to_numpy() == pytest.approx(truth.paybacks, rel=0.3)
    assert np.isnan(split.fitted.study.y).sum() == 2 and "wild" in [note.kind for note in split.notes]


def test_the_fit_can_be_stopped(truth):
    def stop(step):
        if step.fraction > 0.15:
            raise Cancelled

    with pytest.raises(Cancelled):
        split_budget(truth.frame, "Revenue", LEVERS, roles=ROLES, progress=stop)


def test_a_split_starts_from_what_is_spent_now():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Week": pd.date_range("2021-01-04", periods=156, freq="7D")})
    for name, lately in (("TV spend", 1.0), ("Print spend", 0.0), ("Search spend", 3.0)):
        table[name] = random.gamma(3, 1000, 156) * np.repeat([1, lately], [104, 52])
    table["Revenue"] = 50_000 + table.iloc[:, 1:] @ [1, 2, 3] + random.normal(0, 1000, 156)
    found = split_budget(table, "Revenue", list(table.columns[1:4])).table
    np.testing.assert_allclose(found["spend"], table.iloc[-52:, 1:4].mean(), atol=1e-3)
    assert found["proposed"].sum() == pytest.approx(found["spend"].sum())
    assert found["proposed"][1] < 1 < found["proposed"][2] / found["spend"][2]
