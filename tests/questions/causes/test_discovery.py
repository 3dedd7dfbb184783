import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Cancelled, InputError, Knowledge, discover
from core.questions.causes.comparison import compare_methods
from core.questions.causes.formation import watch_formation
from core.questions.causes.settings import METHODS, CausalSettings
from core.questions.causes.simulation import random_problem, score, simulate

TRUTH = {("a", "c"): 0.8, ("b", "c"): -0.7, ("c", "d"): 0.9, ("a", "e"): 0.6}
LINGAMS = ("auto", "direct", "ica")


@pytest.fixture(scope="module")
def frame():
    return simulate(list("abcde"), TRUTH, 1500, seed=3)


def arrows(graph):
    return set(zip(graph.edges["cause"], graph.edges["effect"], strict=True))


@pytest.mark.parametrize("method", LINGAMS)
def test_lingam_recovers_the_graph_and_its_weights_in_the_users_units(frame, method):
    graph = discover(frame.assign(d=1000 * frame["d"] + 5), method, resamples=30)
    weights = graph.edges.set_index(["cause", "effect"])["weight"].to_dict()
    assert weights == pytest.approx(TRUTH | {("c", "d"): 900}, rel=0.12)
    assert all(graph.order.index(cause) < graph.order.index(effect) for cause, effect in TRUTH)
    assert set(graph.edges["verdict"]) == {"confident"}
    assert pickle.loads(pickle.dumps(graph)).edges.equals(graph.edges)


@pytest.mark.parametrize("method", ["pc", "ges"])
def test_pc_and_ges_direct_only_what_the_equivalence_class_does(frame, method):
    graph = discover(frame, method, resamples=20)
    loose = graph.edges[~graph.edges["directed"]]
    assert score(graph.edges, TRUTH).right == 3
    assert [{*row} for row in loose[["cause", "effect"]].to_numpy()] == [{"a", "e"}]
    assert loose["verdict"].item() == "uncertain"


def test_the_order_search_makes_far_fewer_mistakes():
    problems = [random_problem(12, 150, seed=seed) for seed in range(12)]
    auto, direct = (
        sum(score(discover(frame, method, resamples=0).edges, truth).wrong for frame, truth in problems)
        for method in ("auto", "direct")
    )
    assert auto < 0.6 * direct


def test_the_bare_fit_has_no_support_checks_or_verdicts(frame):
    graph = discover(frame, resamples=0)
    assert arrows(graph) == set(TRUTH)
    assert not graph.checks
    assert graph.edges[["support", "verdict"]].isna().all(axis=None)


@pytest.mark.parametrize("method", METHODS)
def test_units_and_column_order_change_nothing(method):
    frame, _ = random_problem(5, 150, seed=1)
    changed = frame.assign(x2=frame["x2"] * 1e8, x3=frame["x3"] * 1e-200).iloc[:, ::-1]
    first, second = (
        discover(each, method, resamples=10).edges.drop(columns=["weight", "weight_low", "weight_high"])
        for each in (frame, changed)
    )
    pd.testing.assert_frame_equal(first, second)


def test_the_seed_alone_decides_the_resamples_also_in_concurrent_calls():
    frame, _ = random_problem(6, 90, seed=2)
    with ThreadPoolExecutor(3) as pool:
        first, again, other = pool.map(lambda seed: discover(frame, resamples=40, seed=seed).edges, (0, 0, 1))
    assert first.equals(again)
    assert not first["support"].equals(other["support"])


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        (lambda f: 7.0, "never changes"),
        (lambda f: f["a"], "repeats “a”"),
        (lambda f: 1.8 * f["a"] + 32, "repeats “a”"),
        (lambda f: f["a"] + f["b"] + f["d"], "is the sum of “a”, “b” and “d”"),
        (lambda f: (f["a"] + f["b"]).round(3), "is the sum of “a” and “b”"),
        (lambda f: 2 * f["a"] - 3 * f["e"], "can be worked out from “a” and “e”"),
        (lambda f: f["a"].where(f.index < 20), "most rows lack a value"),
    ],
)
def test_a_column_that_adds_nothing_is_set_aside_with_a_note(frame, extra, said):
    graph = discover(frame.assign(extra=extra), resamples=0)
    assert arrows(graph) == set(TRUTH)
    assert any("“extra”" in note and said in note for note in graph.notes)


def test_a_total_is_set_aside_wherever_it_stands(frame):
    table = frame.assign(total=frame["a"] + frame["b"]).iloc[:, ::-1]
    assert set(discover(table, resamples=0).order) == set("abcde")


def test_incomplete_rows_text_and_counters_are_left_out_and_the_table_is_untouched(frame):
    table = frame.assign(id=range(1, 1501), label="x").set_axis([0] * 1500)
    table.iloc[:10, 0], table.iloc[10, 1] = np.nan, np.inf
    before = table.copy()
    graph = discover(table, resamples=5)
    assert (graph.rows, set(graph.order)) == (1489, set("abcde"))
    assert any("1,489 of 1,500" in note for note in graph.notes)
    assert table.equals(before)
    assert "id" in discover(table, columns=["id", "a"], resamples=0).order


def test_columns_may_be_numbered(frame):
    graph = discover(
        frame.set_axis(range(5), axis="columns"), knowledge=Knowledge([[0, 1], [2]]), resamples=5
    )
    assert arrows(graph) == {(0, 2), (1, 2), (2, 3), (0, 4)}
    assert graph.effect(0, 3).estimate == pytest.approx(0.72, abs=0.08)


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (lambda f: random_problem(12, 12)[0], {}, "at least 14 are needed"),
        (lambda f: f.head(0), {}, "too few rows"),
        (lambda f: f[["a"]].assign(b=1), {}, "only “a” is usable"),
        (lambda f: f.assign(a=f["a"].astype(str)), {"columns": ["a", "b"]}, "none in “a”"),
        (lambda f: f, {"columns": ["a", "z"]}, "no column “z”"),
        (lambda f: f, {"knowledge": Knowledge(required=[("a", "z")])}, "no column “z”"),
        (lambda f: f.assign(z=1), {"knowledge": Knowledge(required=[("a", "z")])}, "“z” cannot be used"),
        (lambda f: f.set_axis(list("aabcd"), axis="columns"), {}, "called “a”"),
        (lambda f: f, {"method": "magic"}, "“method”"),
        (lambda f: f, {"resamples": -1}, "“resamples”"),
        (lambda f: pd.DataFrame(np.ones((3, 201))), {}, "at most 200"),
        (lambda f: random_problem(31, 99)[0], {"method": "ges"}, "beyond 30 columns"),
    ],
)
def test_bad_input_is_refused_by_name(frame, change, options, said):
    with pytest.raises(InputError, match=said):
        discover(change(frame), **options)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [9, 36])
def test_few_rows_give_a_result_with_a_caution(method, rows):
    frame, _ = random_problem(5, rows)
    graph = discover(frame.assign(rare=np.arange(rows) == 3), method, resamples=20)
    assert any(note.kind == "few_rows" for note in graph.notes)
    assert "confident" not in set(graph.edges["verdict"])
    assert np.isfinite(graph.model.slope_draws).all()


def test_a_large_graph_scales_down_and_says_so():
    frame, truth = random_problem(90, 900, arrows_each=1)
    graph = discover(frame, resamples=21)
    assert score(graph.edges, truth).wrong < 0.2 * len(truth)
    assert graph.resamples == 20
    assert any("resamples were run instead" in note for note in graph.notes)
    assert any("places at a time" in note for note in graph.notes)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_stopped(frame, method):
    def stop(step):
        raise Cancelled

    with pytest.raises(Cancelled):
        discover(frame, method, resamples=0, progress=stop)


@given(st.permutations(["x1", "x2", "x3", "x4", "x5"]), st.sampled_from(METHODS), st.integers(0, 99))
def test_every_method_honours_any_knowledge(names, method, seed):
    a, b, c, d, e = names
    knowledge = Knowledge(tiers=[[a], [b, c]], forbidden=[(a, b), (e, c)], required=[(c, d), (d, e)])
    graph = discover(random_problem(5, 200, seed=seed)[0], method, knowledge, resamples=0)
    loose = graph.edges[~graph.edges["directed"]]
    possible = arrows(graph) | set(zip(loose["effect"], loose["cause"], strict=True))
    required = graph.edges[graph.edges["verdict"] == "required"]
    assert set(zip(required["cause"], required["effect"], strict=True)) == {(c, d), (d, e)}
    assert not possible & {(a, b), (e, c), (b, a), (c, a), (d, c), (e, d), (d, a), (e, a)}
    assert graph.order.index(a) < min(graph.order.index(b), graph.order.index(c))
    assert any("GES cannot" in note for note in graph.notes) == (method == "ges")


@pytest.mark.parametrize(
    ("knowledge", "said"),
    [
        ({"tiers": [["a"], ["b", "a"]]}, "“a” is in tiers 1 and 2"),
        ({"required": [("a", "b")], "forbidden": [["a", "b"]]}, "“a” → “b” is both"),
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "“c” → “a” is required"),
        (
            {"tiers": [["a"], ["b"]], "required": [("b", "x"), ("x", "a")]},
            "“a” is in an earlier tier than “b”",
        ),
        ({"forbidden": [("a", "a")]}, "to itself"),
        ({"tiers": ["ab", "c"]}, "lists of column names"),
    ],
)
def test_contradictions_are_refused_by_name(knowledge, said):
    with pytest.raises(InputError, match=said):
        Knowledge(**knowledge)


@pytest.mark.parametrize("method", LINGAMS)
def test_watching_ends_on_the_graph_that_is_found(method):
    frame, _ = random_problem(10, 100, seed=4)
    graph, formation = (
        discover(frame, method, resamples=0),
        watch_formation(frame, CausalSettings(method=method)),
    )
    last = formation.stages[-1]
    assert [formation.names[each] for each in last.order] == graph.order
    assert last.matrix == pytest.approx(graph.model.fit.weights)
    assert any(stage.kind == "move" for stage in formation.stages) == (method == "auto")


def test_the_comparison_shows_agreement_and_the_truth(frame):
    comparison = compare_methods(frame, truth=TRUTH)
    assert set(comparison.marks.loc["c", "d"]) == {"forward"}
    assert comparison.marks.loc["a", "e"].tolist() == [
        *["forward"] * 3,
        "undirected",
        "undirected",
        "forward",
    ]
    assert [comparison.scores[method].wrong for method in METHODS] == [0, 0, 0, 1, 1]


def test_one_code_for_missing_erases_no_arrow(frame):
    graph = discover(frame.assign(c=frame["c"].mask(frame.index == 7, 3.4e38)), resamples=0)
    assert arrows(graph) == set(TRUTH)
    assert [note.columns for note in graph.notes if note.kind == "wild"] == [("c",)]
