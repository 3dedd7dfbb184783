"""Roles are knowledge, and with groups and time the search is within groups and over delays."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.causal_tables import panel_problem
from core import InputError, Knowledge, Roles, discover, prepare
from core.questions.causes.settings import METHODS
from core.questions.causes.simulation import random_problem, simulate
from core.questions.causes.text import headline

PANEL = Roles(outcome="sales", time="week", groups=["shop"])


def solid(graph):
    edges = graph.edges[graph.edges["link"] != "weak"]
    return edges.set_index(["cause", "effect", "delay"])["weight"].to_dict()


def kinds(graph):
    return {note.kind for note in graph.notes}


@settings(max_examples=15)
@given(st.permutations([f"x{n}" for n in range(1, 8)]), st.sampled_from(METHODS), st.integers(0, 99))
def test_every_method_honours_the_roles(names, method, seed):
    first, second, outcome, consequence, ignored = names[:5]
    roles = Roles(outcome, background=[first, second], consequences=[consequence], ignored=[ignored])
    graph = discover(random_problem(7, 200, seed=seed)[0], method, resamples=0, roles=roles)
    edges = graph.edges
    assert ignored not in graph.order
    assert not edges["effect"].isin([first, second]).any()
    assert consequence not in set(edges["cause"])


def test_what_the_user_knows_overrules_a_role():
    frame = simulate(list("abc"), {("a", "b"): 1.0, ("b", "c"): 1.0}, 500)
    roles = Roles(outcome="a", background=["c"])
    graph = discover(frame, knowledge=Knowledge(required=[("a", "b"), ("b", "c")]), roles=roles, resamples=0)
    assert graph.order == ["a", "b", "c"]
    assert "roles_overruled" in kinds(graph)


@pytest.mark.parametrize(
    ("delay", "options"),
    [(1, {}), (2, {"memory": 0.8}), (3, {"memory": 0.8, "echo": 0.6}), (4, {"shops": 40, "weeks": 20})],
)
def test_delays_are_found_exactly_and_nothing_else(delay, options):
    graph = discover(
        panel_problem(delay, **options).sample(frac=1, random_state=0), roles=PANEL, resamples=20
    )
    assert solid(graph) == pytest.approx({("ads", "sales", delay): 2, ("price", "sales", 0): -25}, rel=0.15)
    assert (graph.period, sorted(graph.order)) == ("week", ["ads", "price", "rain", "sales"])
    assert set(graph.edges["direction"][graph.edges["delay"] > 0]) == {"time"}

    model = graph.model
    ads, sales = model.names.index("ads"), model.names.index("sales")
    unit = model.deviation("sales") / model.deviation("ads")
    course = model.course(ads, delay + 1)[:, sales] * unit
    total, lower, upper = model.respond(np.eye(4)[[ads]], 0.95)[:, 0, sales] * unit
    assert course == pytest.approx([*[0] * delay, 2], abs=0.15)
    assert lower < total < upper
    assert total == pytest.approx(2, abs=0.35)


@pytest.mark.parametrize("method", ["direct", "ica", "pc", "ges"])
def test_the_textbook_methods_work_within_groups_and_over_delays_too(method):
    graph = discover(panel_problem(2, memory=0.5), method, resamples=20, roles=PANEL)
    assert solid(graph) == pytest.approx({("ads", "sales", 2): 2, ("price", "sales", 0): -25}, rel=0.15)


def test_a_delay_counts_periods_and_not_rows():
    frame = panel_problem(2).sample(frac=0.93, random_state=1)
    assert ("ads", "sales", 2) in solid(discover(frame, roles=PANEL, resamples=0))


def test_the_longest_delay_can_be_set_and_a_forbidden_arrow_has_no_delay_either():
    frame = panel_problem(6)
    assert ("ads", "sales", 6) in solid(discover(frame, roles=PANEL, resamples=0, longest_delay=8))
    known = Knowledge(forbidden=[("ads", "sales")])
    graph = discover(frame, knowledge=known, roles=PANEL, resamples=0, longest_delay=8)
    assert "ads" not in set(graph.edges["cause"][graph.edges["effect"] == "sales"])


def test_a_shared_trend_and_season_are_no_link():
    rng = np.random.default_rng(0)
    days = np.arange(900)
    common = days / 300 + 2 * (days % 365 > 333) + np.abs(days % 365 - 150) / 120 + (days % 7 == 5)
    frame = pd.DataFrame({name: common + rng.normal(0, 0.5, 900) for name in "ab"})
    graph = discover(
        frame.assign(day=pd.date_range("2021-01-04", periods=900)), roles=Roles("b", "day"), resamples=20
    )
    assert not solid(graph)
    assert headline(graph) == "Found no link into “b” that holds up."


def test_feedback_from_the_outcome_is_held_fixed_and_drawn_only_when_the_roles_allow_it():
    frame = panel_problem(1)
    frame["rain"] += 0.1 * frame.groupby("shop")["sales"].shift(1).bfill()
    graph = discover(frame, roles=replace(PANEL, earlier=[("rain", "sales")]), resamples=20)
    assert set(solid(graph)) == {("ads", "sales", 1), ("price", "sales", 0)}
    assert "feedback" in kinds(graph)
    assert ("sales", "rain", 1) in solid(
        discover(frame, roles=Roles(time="week", groups="shop"), resamples=0)
    )


def test_what_never_changes_within_a_group_is_set_aside():
    frame = panel_problem(1).assign(region=lambda table: np.where(table["shop"] < "Shop 4", "North", "South"))
    graph = discover(frame, roles=PANEL, resamples=0)
    assert [note.columns for note in graph.notes if note.kind == "set_aside"] == [("region",)]


def test_where_no_row_has_one_before_it_the_notes_say_so():
    graph = discover(panel_problem(1), roles=Roles("sales", "week", ignored=["shop"]), resamples=0)
    assert "no_delays" in kinds(graph)
    assert not graph.edges["delay"].any()


def test_with_no_roles_a_panels_key_stays_out_and_lagged_copies_are_nodes():
    frame = prepare(panel_problem(1), lagged=["ads"], time="week", groups="shop").frame
    assert sorted(discover(frame, resamples=0).order) == [
        "ads",
        "ads (1 step earlier)",
        "price",
        "rain",
        "sales",
    ]
    edges = discover(frame, roles=PANEL, resamples=0).edges.set_index(["cause", "effect"])
    assert edges.loc["ads (1 step earlier)", "sales"]["direction"] == "time"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"roles": Roles("profit")}, "no column “profit”"),
        ({"roles": "sales"}, "“roles”"),
        ({"longest_delay": -1}, "“longest_delay”"),
    ],
)
def test_bad_roles_are_refused_by_name(options, said):
    with pytest.raises(InputError, match=said):
        discover(panel_problem(1), **options)


def test_a_long_dated_table_is_sampled_once_whatever_the_method():
    a, noise = np.random.default_rng(0).uniform(size=(2, 60_000))
    frame = pd.DataFrame(
        {"a": a, "b": 2 * a + noise, "at": pd.date_range("2021", periods=60_000, freq="min")}
    )
    for method in ("auto", "direct"):
        graph = discover(frame, method, roles=Roles("b", "at"), resamples=0)
        assert (graph.rows, [note.kind for note in graph.notes].count("sampled")) == (50_000, 1)
        assert graph.edges["weight"].tolist() == pytest.approx([2], rel=0.01)
