import numpy as np
import pytest

from core import discover
from core.lessons.exercises import curves, effects, graphs, series
from core.lessons.exercises.catalogue import EXERCISES, exercise_for
from core.lessons.sandbox.graph import Drawing
from core.lessons.sandbox.points import Points
from core.lessons.sandbox.series import Mixture

SEEDS = range(10)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_seed_makes_one_exercise_whose_answer_varies_and_can_be_missed(name):
    made = [EXERCISES[name](seed) for seed in SEEDS]
    assert EXERCISES[name](3).key == made[3].key
    assert len({each.solution for each in made}) > 1
    for each in made:
        assert all(reply <= set(each.options) for reply in each.right)
        assert each.marking(each.right[0]).startswith("Right.") and "nan" not in each.key.split()
        wrong = [[option] for option in each.options if not each.is_right([option])]
        assert not wrong or each.marking(wrong[0]).startswith("Not quite.")
        assert wrong or each.many


def arrows(edges):
    return {f"{edge.cause} → {edge.effect}" for edge in edges.itertuples() if edge.directed}


@pytest.mark.parametrize(("make", "method"), [(graphs.hidden_graph, "ica"), (graphs.directed_by_pc, "pc")])
def test_the_method_itself_gets_the_graph_right(make, method):
    made = [make(seed) for seed in SEEDS]
    assert sum(each.is_right(arrows(discover(each.table, method, resamples=0).edges)) for each in made) >= 7


def test_the_first_cause_is_directlingams():
    for each in map(graphs.first_cause, SEEDS):
        assert each.is_right(discover(each.table, "direct", resamples=0).order[:1])


def test_just_the_right_columns_to_hold_fixed_give_the_true_effect():
    for each in map(effects.hold_fixed, SEEDS):
        truth = float(each.explanation.split()[4].rstrip("."))
        for reply in each.remarks:
            inputs = each.table[["Training", *reply]].assign(constant=1)
            miss = abs(np.linalg.lstsq(inputs, each.table["Output"])[0][0] - truth)
            assert miss < 0.1 or not each.is_right(reply)


def test_the_rank_stands_out_of_the_noise_and_the_next_point_is_in_the_gap():
    for each in map(series.rank, SEEDS):
        values = each.table.iloc[:, 1:]
        sizes = np.linalg.svd(values - values.mean(), compute_uv=False)
        assert each.is_right([str((sizes > 1.5 * sizes[4]).sum())])
    for each in map(curves.next_point, SEEDS):
        away = [np.abs(each.table["x"] - at).min() for at in (0.1, 0.37, 0.63, 0.9)]
        assert each.is_right(["ABCD"[np.argmax(away)]])


def test_a_drawn_graph_is_marked_arrow_by_arrow():
    made = exercise_for(Drawing(), 0)
    assert made.marking(["Sun → Ice cream", "Swimmers → Sun", "Sun → Rescues"]) == (
        "Not quite. Right: Sun → Ice cream. Reversed: Swimmers → Sun. Missing: Swimmers → Rescues. "
        "Extra: Sun → Rescues."
    )
    assert exercise_for(Mixture(), 0).solution == "2"
    assert exercise_for(Points(((0.0, -1.0), (1.0, 1.0)), "polynomial", 1), 0).is_right(["Size 1"])
