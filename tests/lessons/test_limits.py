from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.lessons.limits import HEAT, LOAD, SUN, compare


@cache
def runs(fault, severity=1.0):
    return [compare(fault, severity, seed) for seed in range(3)]


def mostly(outcomes):
    return np.mean(list(outcomes)) > 0.6


def test_pc_and_ges_find_the_class_and_lingam_the_graph():
    results = runs("none")
    for method in ("PC", "GES"):
        assert mostly(
            each.score(method).right == 2 and each.score(method).undirected == 3 for each in results
        )
    assert mostly(each.score("LiNGAM").wrong == 0 and not each.alarms for each in results)


@pytest.mark.parametrize(
    ("fault", "alarm"),
    [("gaussian", "noise"), ("hidden", "independence"), ("curved", "linearity"), ("few", "size")],
)
def test_the_checks_notice(fault, alarm):
    assert mostly(alarm in each.alarms and not each.fooled for each in runs(fault))


def test_cancelling_paths_mislead_pc_and_ges_but_not_lingam():
    results = runs("cancelling")
    assert max(abs(each.table[SUN].corr(each.table[HEAT])) for each in results) < 0.08
    assert mostly(
        each.mistakes("PC") and each.mistakes("GES") and not each.mistakes("LiNGAM") for each in results
    )


def test_a_hidden_cause_in_disguise_passes_every_check():
    assert mostly(not each.alarms and each.fooled == [(SUN, LOAD)] for each in runs("disguised"))


def test_a_warning_of_a_fault_that_is_not_there_is_called_a_false_alarm():
    assert all(
        each.false_alarms == ["independence"] and "false alarm" in each.summary for each in runs("curved")
    )
    hidden = runs("hidden")[0]
    assert "false alarm" not in hidden.summary
    assert replace(hidden, fault="none").summary.endswith("That is a false alarm.")


def test_a_hidden_cause_too_faint_to_mislead_is_not_said_to_be_found():
    assert "LiNGAM finds every arrow but the season's" in compare("hidden", 0.1, 0).summary
