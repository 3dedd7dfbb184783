from dataclasses import replace

import numpy as np
import pytest

from core import InputError, Knowledge, discover, prepare
from core.questions.causes import bootstrap
from core.questions.causes.simulation import simulate
from core.questions.effect.by_graph.analysis import what_if
from core.questions.effect.by_graph.text import drivers_table, paths_table, scenario_story, what_if_story

from .tables import WEEKLY, shops, staff

NAMES = ["season", "price", "visits", "sales"]
TRUTH = {
    ("season", "price"): 1.0,
    ("season", "sales"): 3.0,
    ("price", "visits"): -0.8,
    ("visits", "sales"): 0.5,
    ("price", "sales"): -0.6,
}


@pytest.fixture(scope="module")
def frame():
    return simulate(NAMES, TRUTH, 3000, noise="uniform") + 10


@pytest.fixture(scope="module")
def graph(frame):
    return discover(frame, resamples=40)


def test_the_effect_is_the_sum_of_its_paths_and_not_the_naive_slope(graph, frame):
    effect = graph.effect("price", "sales")
    assert effect.lower < -1.0 < effect.upper < effect.lower + 0.25
    assert dict(effect.paths) == pytest.approx(
        {("price", "sales"): -0.6, ("price", "visits", "sales"): -0.4}, abs=0.06
    )
    assert sum(part for _, part in effect.paths) == pytest.approx(effect.estimate)
    assert effect.adjusted_for == ("season",)
    design = frame[["price", "season"]].assign(constant=1)
    assert effect.adjusted == pytest.approx(np.linalg.lstsq(design, frame["sales"])[0][0])
    assert effect.naive == pytest.approx(np.polyfit(frame["price"], frame["sales"], 1)[0])
    story = what_if_story(graph, what_if(graph, "price", "sales"))
    assert story.answer.startswith("By the graph, raising “price” by 1 lowers “sales” by")
    assert [each.title for each in story.checks if each.status != "passed"] == ["Not an experiment"]
    assert paths_table(graph, what_if(graph, "price", "sales"))["Path"].tolist() == [
        "Direct",
        "Through visits",
        "Total",
    ]


def test_only_the_users_knowledge_makes_an_effect_exactly_zero(graph, frame):
    upstream = graph.effect("sales", "price")
    assert -0.05 < upstream.lower < upstream.estimate == 0 < upstream.upper < 0.05
    known = discover(frame, knowledge=Knowledge(tiers=[["price"], ["sales"]]), resamples=0)
    ruled_out = what_if(known, "sales", "price")
    assert (ruled_out.effect.lower, ruled_out.effect.upper) == (0, 0)
    assert "cannot move" in what_if_story(known, ruled_out).answer


@pytest.mark.parametrize("resamples", [0, 20])
def test_an_effect_too_faint_for_an_arrow_is_inside_the_interval(resamples):
    frame = simulate(
        ["hours", "tenure", "output"], {("hours", "output"): 0.05, ("tenure", "output"): 1.0}, 150
    )
    graph = discover(frame, knowledge=Knowledge(tiers=[["hours", "tenure"], ["output"]]), resamples=resamples)
    result = what_if(graph, "hours", "output", {"hours": frame["hours"].mean() + 1})
    assert result.effect.lower < result.effect.estimate == 0 < 0.05 < result.effect.upper < 0.4
    row = result.scenario.loc["output"]
    assert row["upper"] - row["before"] == pytest.approx(result.effect.upper)
    assert what_if_story(graph, result).answer.startswith("No clear effect")


@pytest.mark.parametrize("by", ["roles", "copies"])
def test_a_delayed_arrow_is_followed(by):
    if by == "roles":
        graph = discover(shops(), roles=WEEKLY, resamples=20)
    else:
        steps = {
            "centre": ["ads", "price", "sales"],
            "lagged": ["ads", "sales"],
            "time": ["week"],
            "groups": ["shop"],
        }
        graph = discover(prepare(shops(), **steps).frame, resamples=20, plain=True)
    result = what_if(graph, "ads", "sales")
    assert (result.effect.estimate, result.effect.delay) == (pytest.approx(2, abs=0.1), 1)
    rise = result.scenario["after"] - result.scenario["before"]
    assert rise["sales"] == pytest.approx(result.effect.estimate * rise["ads"])
    assert "later" in what_if_story(graph, result).answer
    assert [name for name in drivers_table(result)["Driver"] if name.startswith("ads")] == ["ads"]


def test_a_yes_no_column_starts_at_yes_and_a_category_is_refused():
    graph = discover(staff().assign(Team=list("abcd") * 200), resamples=0)
    assert what_if(graph, "Trained", "Pay").scenario.loc["Trained", "after"] == 1
    with pytest.raises(InputError, match="“Team” is a category"):
        what_if(graph, "Team", "Pay")


def test_a_wild_value_does_not_erase_an_effect(frame):
    wild = frame.copy()
    wild.loc[7, "sales"] = 3.4e38
    effects = [discover(each, resamples=0).effect("price", "sales") for each in (wild, frame.drop(index=7))]
    assert effects[0].estimate == pytest.approx(effects[1].estimate) != 0


@pytest.mark.parametrize("resamples", [0, 25])
def test_intervals_cover_the_truth_about_as_often_as_they_claim(resamples):
    tables = (simulate(NAMES, TRUTH, 300, noise="exponential", seed=seed) for seed in range(40))
    effects = [
        discover(table, resamples=resamples, plain=True).effect("price", "sales", 0.8) for table in tables
    ]
    assert 0.68 <= np.mean([effect.lower <= -1 <= effect.upper for effect in effects]) <= 0.95
    warned = {"no_resamples" in [note.kind for note in effect.notes] for effect in effects}
    assert warned == {resamples == 0}


def test_resamples_of_part_of_a_long_table_spread_as_those_of_all_of_it(frame, monkeypatch):
    whole = discover(frame, resamples=100).model.slope_draws
    monkeypatch.setattr(bootstrap, "_MOST_ROWS", 750)
    part = discover(frame, resamples=100)
    spreads = [
        np.subtract(*np.quantile(each[:, 0, 3], [0.8, 0.2])) for each in (whole, part.model.slope_draws)
    ]
    assert spreads[1] == pytest.approx(spreads[0], rel=0.3)
    assert any("drew 750 rows" in note for note in part.notes)


def test_doubt_about_the_direction_widens_the_interval_and_is_said_both_ways():
    graph = discover(simulate(["x", "y"], {("x", "y"): 0.8}, 500, noise="gaussian"))
    forward, backward = graph.effect(*graph.order), graph.effect(*graph.order[::-1])
    assert forward.lower == 0 < forward.estimate
    assert backward.estimate == 0 < backward.upper
    assert all("rests on 1 uncertain" in effect.notes[0] for effect in (forward, backward))


def test_an_undirected_edge_leaves_an_effect_undetermined_until_it_is_required():
    frame = simulate(list("abcd"), {("a", "b"): 1.0, ("b", "d"): 1.0, ("c", "d"): 1.0}, 2000)
    graph = discover(frame, "pc", resamples=0)
    result = what_if(graph, "a", "d")
    assert np.isnan(result.effect.estimate)
    assert (result.effect.lower, result.effect.upper) == pytest.approx((0, 1), abs=0.2)
    assert "between “a” and “b”" in what_if_story(graph, result).caveats[0]
    assert "cannot tell" in scenario_story(graph, result).caveats[0]
    assert graph.effect("b", "d").estimate == pytest.approx(1, abs=0.1)
    settled = discover(frame, "pc", Knowledge(required=[("a", "b")]), 0)
    assert settled.effect("a", "d").estimate == pytest.approx(1, abs=0.1)


def test_setting_two_columns_cuts_the_arrow_between_them(graph, frame):
    result = what_if(
        graph, "price", "sales", {"price": frame["price"].mean() + 1, "visits": frame["visits"].mean()}
    )
    change = result.scenario["after"] - result.scenario["before"]
    assert change.to_dict() == pytest.approx({"price": 1, "visits": 0, "sales": result.effect.direct})
    assert not result.notes
    assert (
        "“price” is set to 99, outside the observed range"
        in what_if(graph, "price", "sales", {"price": 99}).notes[0]
    )


def test_drivers_are_ranked_per_standard_deviation(graph, frame):
    drivers = what_if(graph, "price", "sales").drivers
    expected = {"season": 2.0, "price": -1.0 * frame["price"].std(), "visits": 0.5 * frame["visits"].std()}
    assert list(drivers.index) == list(expected)
    assert drivers["estimate"].to_dict() == pytest.approx(expected, abs=0.12)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (("price", "profit"), "“profit” is not in the graph"),
        (("price", "price"), "both"),
        (("price", "sales", 95), "level"),
    ],
)
def test_a_bad_question_is_refused(graph, call, said):
    with pytest.raises(InputError, match=said):
        graph.effect(*call)


def test_no_effect_is_not_claimed_while_an_arrow_in_doubt_could_open_a_path():
    weights = {("visits", "adverts"): 1.0, ("visits", "sales"): 1.0}
    frame = simulate(["visits", "adverts", "sales"], weights, 500, noise="gaussian")
    known = Knowledge(tiers=[["visits"], ["adverts", "sales"]])
    graph = discover(frame, knowledge=known, resamples=20)
    assert graph.effect("adverts", "sales").doubtful == ()
    graph = replace(graph, edges=graph.edges.assign(verdict="uncertain"))
    story = what_if_story(graph, what_if(graph, "adverts", "sales"))
    assert story.verdict.grade == "fair"
    assert "“visits” → “adverts”" in story.verdict.reason
