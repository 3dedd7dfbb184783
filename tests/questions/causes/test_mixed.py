"""Every kind of column is one node, and links may curve."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.causal_tables import mixed_problem
from core import Knowledge, Roles, discover
from core.methods.order_search.determinants import log_det_falls, log_det_rises
from core.methods.order_search.likelihood import histogram_entropy, loss
from core.questions.causes.arrow_text import arrow_story
from core.questions.causes.charts import arrow_figure
from core.questions.causes.formation import watch_formation
from core.questions.causes.problem import problem_of
from core.questions.causes.settings import CausalSettings
from core.questions.causes.simulation import random_problem, score
from core.questions.causes.text import headline
from core.tables.schema import as_table


@pytest.fixture(scope="module")
def staff():
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 60, 1200).round()
    trained = rng.random(1200) < age / 70
    team = rng.integers(3, size=1200)
    marks = 50 + 0.4 * age + 5 * trained + np.array([0, 6, -4])[team] + rng.normal(0, 3, 1200)
    words = {"Trained": np.where(trained, "Yes", "No"), "Team": np.array(["Ash", "Elm", "Oak"])[team]}
    return pd.DataFrame({"Age": age, **words, "Score": marks})


def test_worded_columns_take_part_with_weights_in_their_own_terms(staff):
    graph = discover(staff, knowledge=Knowledge([["Age"], ["Trained"], ["Score"]]), resamples=20)
    edges = graph.edges.set_index(["cause", "effect"])
    expected = {
        ("Age", "Trained"): 1 / 70,
        ("Age", "Score"): 0.4,
        ("Trained", "Score"): 5,
        ("Team", "Score"): np.nan,
    }
    assert edges["weight"].to_dict() == pytest.approx(expected, rel=0.15, nan_ok=True)
    assert set(edges["link"]) == {"solid"}
    assert edges.loc["Trained", "Score"]["direction"] == "knowledge"
    assert graph.effect("Trained", "Score").estimate == pytest.approx(5, abs=0.5)
    told = {
        (edge["cause"], edge["effect"]): arrow_story(graph, edge).answer
        for edge in graph.edges.to_dict("records")
    }
    assert told["Trained", "Score"].startswith("“Trained” being “Yes”, and not “No”, raises “Score” by")
    assert "raises the chance of “Trained” by 1." in told["Age", "Trained"]
    by_team = arrow_figure(graph, "Team", "Score").data[0]
    assert list(by_team.x) == ["Ash", "Elm", "Oak"]
    assert by_team.y - by_team.y[0] == pytest.approx([0, 6, -4], abs=0.6)


@pytest.mark.parametrize("method", ["direct", "ica", "pc", "ges"])
def test_the_textbook_methods_say_which_columns_they_left_out(staff, method):
    graph = discover(staff, method, resamples=0)
    assert set(graph.order) == {"Age", "Score"}
    assert [note.columns for note in graph.notes if note.kind == "not_numbers"] == [("Trained", "Team")]


def test_a_u_is_a_link_and_is_not_said_to_raise_or_lower():
    x, noise = np.random.default_rng(1).normal(size=(2, 800))
    frame = pd.DataFrame({"heat": x, "power": x**2 + 0.5 * noise})
    graph = discover(frame, resamples=20)
    assert graph.edges[["cause", "shape", "verdict"]].to_numpy().tolist() == [
        ["heat", "turning", "confident"]
    ]
    assert "“heat” moves “power” both ways" in headline(graph)


def test_straight_tables_of_numbers_get_lingams_own_score():
    for seed in range(6):
        frame, _ = random_problem(8, 300, seed=seed)
        assert not discover(frame, resamples=0).model.design.mixed


def test_plain_is_short_for_the_columns_of_numbers_and_no_roles():
    numbers, _ = random_problem(4, 300, seed=0)
    frame = numbers.assign(team=list("abc") * 100)
    graph = discover(frame, resamples=0, roles=Roles(numbers.columns[0]), plain=True)
    assert graph.roles is None and graph.edges.equals(discover(numbers, resamples=0).edges)


def test_simulated_tables_meet_the_targets():
    true = wrong = solid = false = confident = right = 0
    for seed in range(3):
        frame, truth = mixed_problem(seed=50 + seed)
        graph = discover(frame, resamples=20)
        edges = graph.edges
        true += len(truth)
        wrong += score(edges, truth).wrong
        solid += (edges["link"] == "solid").sum()
        false += score(edges[edges["link"] == "solid"], truth).extra
        confident += (edges["verdict"] == "confident").sum()
        right += score(edges[edges["verdict"] == "confident"], truth).right
    assert wrong <= 0.2 * true
    assert false <= 0.05 * solid
    assert solid >= 0.75 * true
    assert right >= 0.95 * confident >= 0.5 * true
    for edge in edges.to_dict("records"):
        layout = arrow_figure(graph, edge["cause"], edge["effect"]).layout
        assert layout.xaxis.title.text == edge["cause"]
        assert edge["effect"] in layout.yaxis.title.text


def test_the_picture_of_an_arrow_shows_its_slope_with_the_other_cause_removed():
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 800))
    graph = discover(pd.DataFrame({"a": a, "b": a + b, "y": 2 * a + 5 * (a + b) + 0.3 * noise}), resamples=0)
    for trace in arrow_figure(graph, "a", "y").data:
        assert np.polyfit(trace.x, trace.y, 1)[0] == pytest.approx(2, abs=0.1)


def test_two_yes_no_columns_alone_are_a_solid_link_with_no_direction():
    first, second = np.random.default_rng(0).random((2, 1000))
    frame = pd.DataFrame({"a": first < 0.3, "b": second < np.where(first < 0.3, 0.7, 0.2)})
    edges = discover(frame, resamples=30).edges
    assert edges[["link", "direction", "verdict"]].to_numpy().tolist() == [["solid", "none", "uncertain"]]


def test_unrelated_mixed_columns_give_no_solid_link():
    frame, _ = mixed_problem(seed=1)
    rng = np.random.default_rng(0)
    shuffled = frame.apply(lambda column: rng.permutation(column.to_numpy()))
    assert "solid" not in set(discover(shuffled, roles=Roles(outcome="outcome"), resamples=20).edges["link"])


def test_units_and_column_order_change_nothing(staff):
    changed = staff.assign(Age=staff["Age"] * 1e200, Score=staff["Score"] * 1e-9).iloc[:, ::-1]
    first, second = (
        discover(each, resamples=10).edges.filter(["cause", "effect", "support", "strength"])
        for each in (staff, changed)
    )
    pd.testing.assert_frame_equal(first, second)


def test_watching_the_mixed_search_ends_on_its_graph():
    frame, _ = mixed_problem(6, 500)
    stages = watch_formation(frame, CausalSettings()).stages
    assert stages[0].kind == "start"
    assert stages[-1].matrix == pytest.approx(discover(frame, resamples=0).model.fit.weights)


@pytest.mark.parametrize("noise", [stats.norm(3, 2), stats.laplace(), stats.t(3), stats.gamma(3)])
def test_the_histograms_entropy_is_the_distributions(noise):
    assert histogram_entropy(noise.rvs(20_000, random_state=0)) == pytest.approx(noise.entropy(), abs=0.04)


def test_the_log_loss_is_that_of_a_full_logistic_fit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1500, 2))
    level = (x @ [[1, 0, -1], [0, 1.5, 0]] + rng.gumbel(size=(1500, 3))).argmax(axis=1)
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "c": np.array(["Ash", "Elm", "Oak"])[level]})
    design = problem_of(as_table(frame), CausalSettings()).design
    full = log_loss(level, LogisticRegression(C=1e6).fit(x, level).predict_proba(x))
    assert loss(design, design.responses[2][0], np.array([0, 1])) == pytest.approx(full, abs=0.003)


def test_the_log_of_an_amount_is_scored_as_the_same_likelihood():
    amount = np.exp(0.5 * np.random.default_rng(0).normal(size=5000))
    design = problem_of(
        as_table(pd.DataFrame({"a": amount, "b": np.arange(5000) % 2})), CausalSettings()
    ).design
    as_it_stands, in_logs = (loss(design, form, np.zeros(0, int)) for form in design.responses[0])
    expected = stats.lognorm(0.5).entropy() - np.log(amount.std())
    assert (as_it_stands, in_logs) == pytest.approx((expected, expected), abs=0.04)


def test_the_determinants_follow_plain_least_squares():
    data = np.random.default_rng(0).normal(size=(50, 8)) @ np.random.default_rng(1).normal(size=(8, 8))
    gram = data.T @ data / 50
    outputs = np.array([6, 7])

    def log_det(features):
        left = data[:, outputs] - data[:, features] @ np.linalg.lstsq(data[:, features], data[:, outputs])[0]
        return np.linalg.slogdet(left.T @ left / 50)[1]

    falls = log_det_falls(gram, np.array([0, 1]), outputs, np.arange(1, 6), np.array([1, 2, 5]), 0.0)
    assert falls == pytest.approx(
        [0, *(log_det([0, 1]) - log_det([0, 1, *more]) for more in ([2], [3, 4, 5]))]
    )
    rises = log_det_rises(gram, np.arange(4), outputs, np.array([1, 4]), 0.0)
    assert rises == pytest.approx([log_det(rest) - log_det([0, 1, 2, 3]) for rest in ([1, 2, 3], [0])])


def test_a_total_that_stands_in_for_its_parts_is_not_a_confident_cause():
    rng = np.random.default_rng(0)
    months, fee = np.exp(rng.normal(2, 0.6, (2, 1500)))
    total = months * fee * rng.uniform(0.98, 1.02, 1500)
    left = rng.random(1500) < 1 / (1 + (total / 50) ** 2)
    frame = pd.DataFrame({"months": months, "fee": fee, "total": total, "left": left})
    edges = discover(frame, knowledge=Knowledge([[], ["left"]]), resamples=20).edges.query("effect == 'left'")
    assert len(edges)
    assert "confident" not in set(edges["verdict"])
