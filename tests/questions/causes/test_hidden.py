"""The outcome as a mere tie-breaker, hidden causes, memory, and knowledge that the table contradicts."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.causal_hidden import problem
from core import InputError, Knowledge, Roles, answer, compare_methods, discover
from core.methods.hidden_cause import one_way, shared_cause
from core.questions.causes.arrow_text import edges_table
from core.questions.causes.drawing.figure import visible_part
from core.questions.causes.drawing.files import to_dot, to_graphml, to_svg
from core.questions.causes.known_graph import read_arrows
from core.questions.causes.simulation import simulate

FUNNEL = {("ads", "sales"): 0.8, ("price", "sales"): -0.6, ("sales", "calls"): 0.8}
NAMES = ["ads", "price", "sales", "calls"]


def pairs(edges):
    return set(zip(edges["cause"], edges["effect"], strict=True))


@pytest.mark.parametrize("noise", ["uniform", "gaussian"])
def test_an_outcome_that_causes_something_is_drawn_so(noise):
    graph = discover(simulate(NAMES, FUNNEL, 1500, noise=noise), roles=Roles("sales"), resamples=40)
    assert pairs(graph.edges) == set(FUNNEL)


@pytest.mark.parametrize("outcome", "ab")
def test_a_tie_goes_to_the_outcome_and_is_not_trusted(outcome):
    frame = simulate(["a", "b"], {("a", "b"): 0.8}, 600, noise="gaussian")
    graph = discover(frame, roles=Roles(outcome), resamples=40)
    assert graph.edges[["effect", "verdict", "direction"]].to_numpy().tolist() == [
        [outcome, "uncertain", "none"]
    ]
    assert edges_table(graph)["Cause"].isna().all() and "dir=none" in to_dot(graph.order, graph.edges)
    assert set(compare_methods(frame).marks.iloc[0]) == {"undirected"}


def test_the_pair_tests_hold_their_level_and_tell_a_shared_cause_from_a_curve():
    draws = np.random.default_rng(0).exponential(size=(200, 3, 1000))
    assert 0.01 < np.mean([one_way(x, x + noise) < 0.05 for x, noise, _ in draws]) < 0.1
    assert np.mean([max(one_way(h + a, h + b), one_way(h + b, h + a)) < 0.05 for h, a, b in draws]) > 0.9
    assert np.mean([shared_cause(h + a, h + b)[0] < 0.05 for h, a, b in draws[:50]]) < 0.15
    x, noise = np.random.default_rng(1).normal(size=(2, 3000))
    assert shared_cause(x, x + x**2 + noise / 2)[0] < 1e-4


def test_a_hidden_cause_is_an_answer_and_is_drawn_as_one():
    weights = {("h", "a"): 1.0, ("h", "b"): 1.0, ("c", "a"): 0.8, ("b", "d"): 0.8}
    found = answer(simulate(list("habcd"), weights, 2000, noise="uniform").drop(columns="h"), "causes")
    graph = found.result
    assert graph.hidden == (("a", "b"),) and pairs(graph.edges) == {("c", "a"), ("b", "d")}
    assert "“a” and “b” seem to share a cause that is not in the table" in found.headline
    assert graph.effect("a", "b").estimate == 0
    assert all("Not in the" in write(*visible_part(graph)) for write in (to_svg, to_dot, to_graphml))
    assert set(read_arrows("a.dot", to_dot(*visible_part(graph)).encode(), "abcd")) == pairs(graph.edges)


def test_confident_arrows_stay_right_where_causes_are_hidden():
    right = []
    for seed in range(200, 212):
        frame, truth = problem(8, 1500, seed)
        firm = discover(frame, resamples=30).edges.query("verdict == 'confident'")
        right += [truth.get(frozenset(pair)) == pair[0] for pair in pairs(firm)]
    assert len(right) > 40 and np.mean(right) > 0.93


def test_memory_costs_only_the_links_that_do_not_show_in_the_changes():
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(0.05, 1, (3, 500)).cumsum(axis=1)
    found = answer(pd.DataFrame({"a": a, "b": b, "y": 2 * a + c}), "causes", roles=Roles("y"), resamples=20)
    firm = found.result.edges.query("verdict != 'weak'")
    assert {frozenset(pair) for pair in pairs(firm)} == {frozenset("ay")} and found.grade == "fair"


def test_knowledge_that_the_table_clearly_contradicts_is_followed_and_pointed_out():
    frame = simulate(NAMES, FUNNEL, 1500, noise="uniform")

    def warned(**known):
        notes = discover(frame, knowledge=Knowledge(**known), resamples=20).notes
        return {frozenset(note.columns) for note in notes if note.kind in ("contradicted", "unsupported")}

    assert frozenset(["sales", "calls"]) in warned(required=[("calls", "sales")])
    assert frozenset(["sales", "calls"]) in warned(forbidden=[("calls", "sales"), ("sales", "calls")])
    assert warned(required=[("ads", "price")]) == {frozenset(["ads", "price"])}
    assert not warned(tiers=[["ads", "price"], ["sales"], ["calls"]], required=[("sales", "calls")])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "From,To\nAds,sales\nprice,sales\n"),
        ("a.csv", "ads;sales;0.8\nprice;sales;-1\n"),
        ("a.dot", 'digraph { {ads price} -> "sales"; sales -> calls [dir=none] }'),
    ],
)
def test_a_known_graph_is_read(name, content):
    assert set(read_arrows(name, content.encode(), NAMES)) == {("ads", "sales"), ("price", "sales")}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "ads,profit", "no column “profit”"),
        ("a.dot", "digraph {", "cannot be read"),
        ("a.csv", "ads\nsales", "no arrow"),
    ],
)
def test_a_known_graph_that_does_not_fit_is_refused(name, content, words):
    with pytest.raises(InputError, match=words):
        read_arrows(name, content.encode(), NAMES)
