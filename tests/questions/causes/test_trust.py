"""Each check notices its own broken assumption, and the verdicts follow."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.causal_tables import panel_problem
from core import InputError, Knowledge, discover, pair_direction, prepare
from core.questions.causes.arrow_text import edges_table
from core.questions.causes.charts import check_figure
from core.questions.causes.check_text import check_finding
from core.questions.causes.simulation import random_problem, score, simulate
from core.questions.causes.trust_text import headline_check


def failed(graph):
    return {check.kind: check for check in graph.checks if check.status == "failed"}


def confident(graph):
    return graph.edges[graph.edges["verdict"] == "confident"]


def pair(seed, noise="uniform"):
    return simulate(["x", "y"], {("x", "y"): 0.8}, 1000, noise=noise, seed=seed)


def hidden(seed):
    weights = {("h", "x"): 1.0, ("h", "y"): 1.0}
    return simulate(["h", "x", "y"], weights, 1000, noise="exponential", seed=seed)[["x", "y"]]


def walks(seed):
    return (
        pd.DataFrame(
            np.random.default_rng(seed).exponential(size=(500, 2)).cumsum(axis=0), columns=["x", "y"]
        )
        - np.arange(500)[:, None] * 0.9
    )


def grouped(seed):
    shop = np.random.default_rng(seed).integers(5, size=1000)
    return (
        simulate(["x", "y"], {}, 1000, seed=seed)
        .add(shop**2, axis="index")
        .assign(shop=[f"s{n}" for n in shop])
    )


BROKEN = {
    "noise": lambda seed: pair(seed, "gaussian"),
    "independence": hidden,
    "linearity": lambda seed: pair(seed).assign(y=lambda f: f["y"] + 0.7 * f["x"] ** 2),
    "discrete": lambda seed: pair(seed).assign(y=lambda f: (f["y"] > 0).astype(int)),
    "time": walks,
    "groups": grouped,
    "size": lambda seed: pair(seed).head(40),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_assumption_is_named_pictured_and_leaves_nothing_confident(kind):
    graphs = [discover(BROKEN[kind](seed), "direct", resamples=20) for seed in range(8)]
    noticed = [graph for graph in graphs if kind in failed(graph)]
    assert len(noticed) >= 7
    assert sum(len(confident(graph)) for graph in graphs) == 0
    graph, check = noticed[0], failed(noticed[0])[kind]
    finding = check_finding(graph, check)
    assert finding.remedy
    assert kind == "size" or f"“{check.columns[0]}”" in finding.text
    figure = check_figure(graph, check)
    if kind == "size":
        assert list(figure.data[0].x) == [100, graph.rows]
    else:
        assert check.columns[0] in f"{figure.layout.xaxis.title.text} {figure.layout.yaxis.title.text}"
        assert np.ptp(np.asarray(figure.data[0].y, float)) > 0
    assert headline_check(graph).status == ("failed" if kind in ("size", "groups") else "caution")


def test_where_the_model_holds_checks_pass_and_confident_arrows_are_right():
    problems = [random_problem(6, 1000, arrows_each=1.25, seed=seed) for seed in range(12)]
    graphs = [discover(frame, resamples=40) for frame, _ in problems]
    scores = [score(confident(graph), truth) for graph, (_, truth) in zip(graphs, problems, strict=True)]
    right = sum(each.right for each in scores)
    assert right >= 0.95 * sum(len(confident(graph)) for graph in graphs)
    assert right >= 0.75 * sum(len(truth) for _, truth in problems)
    assert sum(bool(failed(graph)) for graph in graphs) <= 2
    assert "not set at random" in headline_check(next(graph for graph in graphs if not failed(graph))).text


def test_noise_gives_no_confident_arrow():
    for seed in range(5):
        noise = pd.DataFrame(np.random.default_rng(seed).exponential(size=(300, 15)))
        assert confident(discover(noise, "direct", resamples=30)).empty


def test_a_binary_outcome_makes_no_wrong_arrow_confident_among_its_causes():
    truth = {("w", "x"): 0.8, ("x", "z"): 0.8, ("y", "z"): 0.8}
    for seed in range(6):
        frame = simulate(list("wxyz"), truth, 1000, seed=seed).assign(z=lambda f: f["z"] > 0)
        firm = confident(discover(frame, resamples=30))
        assert score(firm, truth).right == len(firm)


def test_sorting_a_table_is_not_taken_for_a_trend():
    assert not failed(discover(pair(0).sort_values("y"), resamples=20))


def test_memory_is_found_along_the_dates_in_shuffled_rows():
    table = walks(0).assign(day=pd.date_range("2020-01-01", periods=500)).sample(frac=1, random_state=0)
    assert failed(discover(table, resamples=20))["time"].by == ("day",)


def test_knowing_the_direction_settles_a_gaussian_pair():
    graph = discover(pair(0, "gaussian"), knowledge=Knowledge([["x"], ["y"]]), resamples=20)
    assert "follows from what you know" in confident(graph)["reason"].item()


def test_a_few_resamples_vouch_for_nothing():
    assert discover(pair(0), resamples=3).edges["verdict"].item() == "uncertain"


@pytest.mark.parametrize("curve", [np.sin, np.square, np.exp])
def test_pair_direction_sees_through_a_curve_either_way_round(curve):
    x, noise = np.random.default_rng(0).normal(size=(2, 800))
    for cause, effect in ("ab", "ba"):
        result = pair_direction(
            pd.DataFrame({cause: 1e6 * x, effect: curve(1.5 * x) + 0.3 * noise}), "a", "b"
        )
        assert (result.cause, result.verdict) == (cause, "confident")


def test_pair_direction_admits_what_it_cannot_tell():
    assert pair_direction(pair(0, "gaussian"), "x", "y").verdict == "uncertain"
    assert pair_direction(pair(0).assign(y=lambda f: 2 * f["x"]), "x", "y").verdict == "uncertain"
    assert pair_direction(simulate(["x", "y"], {}, 500), "x", "y").verdict == "weak"
    for table, said in ((pair(0).head(5), "At least 20"), (pair(0).assign(y=1), "“y” never changes")):
        with pytest.raises(InputError, match=said):
            pair_direction(table, "x", "y")


def test_a_curve_casts_doubt_on_the_other_arrows_into_its_effect():
    table = simulate(list("xzy"), {("x", "y"): 1.0, ("z", "y"): 1.0}, 1000, noise="uniform")
    graph = discover(table.assign(y=table["y"] + 0.3 * table["x"] ** 2), "direct", resamples=20)
    assert graph.edges["verdict"].tolist() == ["uncertain", "uncertain"]


def test_no_arrow_can_be_required_into_the_past():
    table = prepare(pair(0), lagged=["x"]).frame
    with pytest.raises(InputError, match="leads into the past"):
        discover(table, knowledge=Knowledge(required=[("y", "x (1 step earlier)")]))


def test_centring_does_not_hide_a_yes_or_no_outcome():
    frame = simulate(["x", "y"], {("x", "y"): 0.8}, 960, noise="uniform")
    frame = frame.assign(y=(frame["y"] > 0) * 1.0, shop=[f"shop {row % 12}" for row in range(960)])
    graph = discover(prepare(frame, centre=["x", "y"], groups="shop").frame, resamples=20, plain=True)
    assert next(check for check in graph.checks if check.kind == "discrete").status == "failed"
    assert "confident" not in set(graph.edges["verdict"])


def test_a_column_that_is_only_named_like_a_lagged_copy_is_an_ordinary_one():
    graph = discover(pair(0).rename(columns={"x": "Ads", "y": "Ads (1 step earlier)"}), resamples=0)
    assert graph.edges[["cause", "effect"]].to_numpy().tolist() == [["Ads", "Ads (1 step earlier)"]]


def test_a_hidden_cause_is_still_doubted_where_curves_are_allowed():
    assert not any(len(confident(discover(hidden(seed), resamples=20))) for seed in range(8))


def test_an_arrow_that_rests_on_a_doubted_one_is_not_confident():
    """Undated, the weeks' ads seem an effect of sales, and holding sales fixed links them to the price."""
    for seed in range(4):
        frame = panel_problem(1, memory=0.8, seed=seed)
        frame = prepare(frame, centre=["ads", "price", "sales", "rain"], groups="shop").frame
        assert not len(confident(discover(frame, resamples=20)).query("effect != 'sales'"))


@pytest.mark.parametrize("method", ["pc", "ges"])
def test_an_undirected_edge_fails_no_check_and_has_a_range(method):
    chain = simulate(list("cab"), {("c", "a"): 0.9, ("a", "b"): 0.9}, 2000, noise="exponential")
    graph = discover(chain, method, resamples=20)
    assert not failed(graph)
    assert graph.edges["weight_low"].tolist() == [0, 0]
    assert graph.edges["weight_high"].tolist() == pytest.approx([0.9, 0.9], abs=0.06)
    table = edges_table(graph)
    assert table[["Cause", "Effect", "Effect per unit"]].isna().all(axis=None)


def test_a_weight_that_depends_on_an_undirected_edge_is_not_confident():
    weights = {("a", "v"): 2.0, ("t", "v"): 1.0, ("v", "s"): 1.0, ("a", "s"): 1.0, ("t", "s"): 2.0}
    graph = discover(simulate(list("atvs"), weights, 3000, noise="uniform"), "pc", resamples=20)
    edge = graph.edges.set_index(["cause", "effect"]).loc["a", "v"]
    # Given s as well, v = (2a + t + (s - a - 2t)) / 2.
    assert (edge["weight_low"], edge["weight_high"]) == pytest.approx((0.5, 2.0), abs=0.1)
    assert edge["directed"]
    assert edge["verdict"] == "uncertain"
