"""Each check notices its own broken assumption, and the verdicts follow."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, Knowledge, discover, pair_direction, prepare
from core.causal.remedies import remedies
from core.causal.settings import CausalSettings
from core.causal.simulation import random_problem, score, simulate
from core.figures.causes import check_figure
from core.narration.causes import graph_story
from core.samples import open_sample
from core.settings import arguments
from core.tables.settings import Preparation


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
    graphs = [discover(BROKEN[kind](seed), resamples=20) for seed in range(8)]
    noticed = [graph for graph in graphs if kind in failed(graph)]
    assert len(noticed) >= 7
    assert sum(len(confident(graph)) for graph in graphs) == 0
    graph, check = noticed[0], failed(noticed[0])[kind]
    finding = graph_story(graph).checks[1 + graph.checks.index(check)]
    assert finding.remedy
    assert kind == "size" or f"“{check.columns[0]}”" in finding.text
    assert check_figure(graph, check).data
    assert "does not suit" in graph_story(graph).caveats[0]


def test_where_the_model_holds_checks_pass_and_confident_arrows_are_right():
    problems = [random_problem(6, 1000, arrows_each=1.25, seed=seed) for seed in range(12)]
    graphs = [discover(frame, resamples=40) for frame, _ in problems]
    scores = [score(confident(graph), truth) for graph, (_, truth) in zip(graphs, problems, strict=True)]
    right = sum(each.right for each in scores)
    assert right >= 0.95 * sum(len(confident(graph)) for graph in graphs)
    assert right >= 0.75 * sum(len(truth) for _, truth in problems)
    assert sum(bool(failed(graph)) for graph in graphs) <= 2
    assert "not proof" in graph_story(next(graph for graph in graphs if not failed(graph))).checks[0].text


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


def apply(table, kinds, settings):
    """The graph after clicking each of these remedies in turn."""
    preparation = Preparation()
    for kind in (*kinds, None):
        graph = discover(prepare(table, **arguments(preparation)).frame, **arguments(settings))
        if kind:
            (remedy,) = [each for each in remedies(table, preparation, settings, graph) if each.kind == kind]
            preparation, settings = remedy.preparation, remedy.settings
    return graph


def test_the_remedies_reveal_the_shops_delayed_cause():
    table = open_sample("shops").dataset.table.frame
    graph = apply(table, ["centre", "lags"], CausalSettings(resamples=30))
    weights = confident(graph).set_index(["cause", "effect"])["weight"]
    assert weights["Advertising (1 step earlier)", "Visitors"] > 0 > weights["Price", "Sales"]
    assert not graph.edges["effect"].str.contains("earlier").any()


def test_differences_remove_a_false_arrow_and_carry_the_knowledge_along():
    settings = CausalSettings(("x", "y"), knowledge=Knowledge([["x"], ["y"]]), resamples=20)
    assert len(apply(walks(0), [], settings).edges) == 1
    graph = apply(walks(0), ["differences"], settings)
    assert graph.edges.empty
    assert graph.knowledge.tiers == (("change in x",), ("change in y",))
    assert apply(walks(0), ["differences", "undo"], settings).knowledge == settings.knowledge


def test_calling_a_binary_column_an_outcome_turns_its_arrow():
    graph = apply(BROKEN["discrete"](0), ["outcome"], CausalSettings(resamples=20))
    assert graph.edges[["cause", "effect"]].to_numpy().tolist() == [["x", "y"]]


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
    graph = discover(table.assign(y=table["y"] + 0.3 * table["x"] ** 2), resamples=20)
    assert graph.edges["verdict"].tolist() == ["uncertain", "uncertain"]


def test_logs_are_offered_for_skewed_columns_and_straighten_them():
    table = np.exp(1.2 * pair(0))
    assert "linearity" in failed(apply(table, [], CausalSettings(resamples=20)))
    firm = confident(apply(table, ["logs"], CausalSettings(resamples=20)))
    assert firm[["cause", "effect"]].to_numpy().tolist() == [["log of x", "log of y"]]


def test_no_arrow_can_be_required_into_the_past():
    table = prepare(pair(0), lagged=["x"]).frame
    with pytest.raises(InputError, match="leads into the past"):
        discover(table, knowledge=Knowledge(required=[("y", "x (1 step earlier)")]))


def test_centring_does_not_hide_a_yes_or_no_outcome():
    frame = simulate(["x", "y"], {("x", "y"): 0.8}, 960, noise="uniform")
    frame = frame.assign(y=(frame["y"] > 0) * 1.0, shop=[f"shop {row % 12}" for row in range(960)])
    graph = discover(prepare(frame, centre=["x", "y"], groups="shop").frame, resamples=20)
    assert next(check for check in graph.checks if check.kind == "discrete").status == "failed"
    assert "confident" not in set(graph.edges["verdict"])


def test_a_column_that_is_only_named_like_a_lagged_copy_is_an_ordinary_one():
    graph = discover(pair(0).rename(columns={"x": "Ads", "y": "Ads (1 step earlier)"}), resamples=0)
    assert graph.edges[["cause", "effect"]].to_numpy().tolist() == [["Ads", "Ads (1 step earlier)"]]
