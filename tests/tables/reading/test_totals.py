import numpy as np
import pandas as pd
import pytest

from .files import read


def shops(rows, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"ads": rng.uniform(50, 2000, rows).round(2), "visits": rng.integers(300, 1300, rows)}
    )
    return frame.set_axis([f"shop {n}" for n in range(rows)]).rename_axis("shop")


def names_read(*frames):
    text = pd.concat(frames).rename_axis("shop").round(2).to_csv()
    return read(text).frame["shop"].tolist()


def summary(frame, how, label):
    return pd.DataFrame([frame.agg(how)], [label])


@pytest.mark.parametrize("rows", [5, 60, 2500])
@pytest.mark.parametrize("label", ["Yhteensä", "Итого", ""])
def test_a_sum_is_known_in_any_language_at_either_end(rows, label):
    data = shops(rows)
    total = summary(data, "sum", label)
    assert names_read(data, total) == names_read(total, data) == list(data.index)


def test_averages_and_rows_that_mix_sums_with_averages():
    data = shops(40)
    mean = summary(data, "mean", "Keskiarvo")
    mixed = summary(data, {"ads": "sum", "visits": "mean"}, "Total")
    for closing in ([mean], [mixed], [summary(data, "sum", "Yhteensä"), mean]):
        assert names_read(data, *closing) == list(data.index)


def test_a_ratio_beside_the_sums_does_not_hide_a_total():
    data = shops(30)
    both = pd.concat([data, summary(data, "sum", "Celkem")])
    assert names_read(both.assign(each=both.ads / both.visits)) == list(data.index)


@pytest.mark.parametrize("above", [False, True])
def test_subtotals_and_their_grand_total(above):
    data = shops(12)
    rows = []
    for block in (data[:3], data[3:8], data[8:]):
        pair = [block, summary(block, "sum", "Välisumma")]
        rows += pair[::-1] if above else pair
    assert names_read(*rows, summary(data, "sum", "Yhteensä")) == list(data.index)


def test_sums_with_thousands_points():
    assert len(read("k;v\na;921\nb;1.407\nc;764\nd;1.361\nRazem;4.453\n").frame) == 4


def test_rows_of_data_are_not_taken_for_totals():
    rng = np.random.default_rng(1)
    columns = [[1, 2, 3] * 6, [10, 20, 30] * 6, [2**n for n in range(12)], [100, 200, 400, 700], [5] * 9]
    columns += [
        rng.integers(0, top, rows) for top in (2, 6, 30, 1000) for rows in (4, 7, 25) for _ in range(5)
    ]
    for values in columns:
        assert len(read("k,v\n" + "".join(f"k{n},{value}\n" for n, value in enumerate(values))).frame) == len(
            values
        )
