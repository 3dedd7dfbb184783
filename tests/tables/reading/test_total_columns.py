import numpy as np
import pandas as pd
import pytest

from core.tables.clues.identities import total_columns


def parts(names, rows=40, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).uniform(10, 900, (rows, len(names))), columns=list(names))


@pytest.mark.parametrize("position", range(4))
def test_a_total_is_found_wherever_it_stands_and_however_it_was_rounded(position):
    frame = parts("abc")
    frame.insert(position, "z", frame.sum(axis=1))
    for decimals in (0, 2, 12):
        assert total_columns(frame.round(decimals).assign(shop="x")) == {"z": ("a", "b", "c")}


def test_blank_parts_count_as_zero_and_one_typing_error_is_forgiven():
    frame = parts("abc").round()
    frame.loc[:20, "c"] = np.nan
    frame["z"] = frame.sum(axis=1)
    frame.loc[30, "z"] += 900
    assert total_columns(frame) == {"z": ("a", "b", "c")}


def test_subtotals_and_their_grand_total():
    frame = parts("abcd", rows=4).round()
    frame.insert(2, "ab", frame.a + frame.b)
    frame = frame.assign(cd=frame.c + frame.d, z=frame.ab + frame.c + frame.d)
    assert total_columns(frame) == {"ab": ("a", "b"), "cd": ("c", "d"), "z": ("a", "b", "c", "d")}


def test_parts_need_not_be_neighbours():
    frame = parts("abcd")
    frame = frame.assign(ac=frame.a + frame.c, bd=frame.b + frame.d)
    assert total_columns(frame) == {"ac": ("a", "c"), "bd": ("b", "d")}


def test_the_total_of_a_wide_table():
    frame = parts(range(2000))
    assert total_columns(pd.concat([frame, frame.sum(axis=1).rename("z")], axis=1)) == {"z": tuple(frame)}


def test_a_subtotal_near_its_parts_in_a_wide_table():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(10, 99, (80, 150)).round(1))
    frame[100] = frame[93] + frame[97] + frame[108]
    assert total_columns(frame) == {100: (93, 97, 108)}


def test_an_average_is_not_a_total():
    frame = parts("abc")
    frame = frame.assign(z=frame.mean(axis=1)).round(1)
    assert (total_columns(frame, average=True), total_columns(frame)) == ({"z": ("a", "b", "c")}, {})


@pytest.mark.parametrize("seed", range(10))
def test_chance_copies_and_a_name_make_no_total(seed):
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(rng.integers(1, 6, (12, 30)))
    rare = pd.DataFrame(rng.poisson(0.05, (100, 100)))
    amounts = parts(["a", "b", "Total"], seed=seed).round()
    copied = amounts.assign(copy=amounts.Total, zero=0, flag=rng.integers(2, size=40), again=amounts.Total)
    for frame in (answers, rare, amounts, copied):
        assert total_columns(frame) == total_columns(frame, average=True) == {}
