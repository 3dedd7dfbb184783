"""A difference, split into parts that add up to it exactly.

All of it works on cells: a row for each combination of keys, with the sums of each span.

    sum        change = sum_i (after_i - before_i)
    average    change = sum_i [ mean share_i * change in rate_i                  rate
                              + change in share_i * (mean rate_i - mean whole) ] mix
    takings    change = sum_i [ q1_i (p1_i - p0_i)                               price
                              + (q1_i - q0_i) P0                                 volume
                              + (q1_i - q0_i) (p0_i - P0) ]                      mix

where P0 is the average price before. Series that opened or closed stand apart, as `new` and `closed`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...stats.arrays import ratio

CONTINUING, NEW, CLOSED = "continuing", "new", "closed"
SUMS = ["before", "after", "weight_before", "weight_after"]
"""The columns of cells, beside `status`. A weight is a count of rows, a row's own weight, or a quantity."""


def gathered(cells: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The cells' numbers summed for each value of the keys `by`, or as one row where there are none."""
    numbers = cells.drop(columns="status")
    if not by:
        return numbers.sum().to_frame("All").T
    return numbers.groupby(level=list(by), sort=False, observed=True).sum()


def sum_parts(cells: pd.DataFrame, by: Sequence[str], priced: bool = False) -> pd.DataFrame:
    change = cells["after"] - cells["before"]
    pieces = _by_status(cells, change) | (_price_volume_mix(cells) if priced else {})
    parts = gathered(cells.assign(contribution=change, **pieces), by)
    if priced:
        return parts.rename(columns={"weight_before": "quantity_before", "weight_after": "quantity_after"})
    return parts.drop(columns=["weight_before", "weight_after"])


def _by_status(cells: pd.DataFrame, change: pd.Series) -> dict[str, pd.Series]:
    names = {"like_for_like": CONTINUING, "new": NEW, "closed": CLOSED}
    return {name: change.where(cells["status"] == status, 0.0) for name, status in names.items()}


def _price_volume_mix(cells: pd.DataFrame) -> dict[str, np.ndarray]:
    before, after, q0, q1 = np.where(cells["status"] == CONTINUING, cells[SUMS].to_numpy().T, 0.0)
    # An item that was sold in only one of the spans has no change of price.
    p0, p1 = ratio(before, q0), ratio(after, q1)
    price = np.nan_to_num(q1 * (p1 - p0)) * ~np.isclose(p1, p0, rtol=1e-12, atol=0)  # Rounding is no change.
    volume = (q1 - q0) * ratio(before.sum(), q0.sum(), 0.0)
    return {"price": price, "volume": volume, "mix": after - before - price - volume}


def mean_parts(cells: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The series that ran throughout are averaged among themselves, and split into rate and mix. The others
    add how far they pull the whole from that average, so that a new shop is never taken for a change of rate.
    """
    running = cells["status"] == CONTINUING
    if not cells.loc[running, ["weight_before", "weight_after"]].sum().all():
        running[:] = True
    kept = gathered(cells.assign(**{name: cells[name].where(running, 0.0) for name in SUMS}), by)
    share0, share1 = (kept[name] / kept[name].sum() for name in ("weight_before", "weight_after"))
    whole0, whole1 = (kept[span].sum() / kept[f"weight_{span}"].sum() for span in ("before", "after"))
    rate0, rate1 = _rates(kept)
    rate0, rate1 = rate0.fillna(rate1).fillna(0.0), rate1.fillna(rate0).fillna(0.0)
    rate = (share0 + share1) / 2 * (rate1 - rate0)
    mix = (share1 - share0) * ((rate0 + rate1) / 2 - (whole0 + whole1) / 2)

    def pull(span: str, whole: float) -> pd.Series:
        weight = cells[f"weight_{span}"]
        return (cells[span] - whole * weight) / weight.sum()

    pulled = (pull("after", whole1) - pull("before", whole0)).where(~running, 0.0)
    parts = gathered(cells.assign(**_by_status(cells, pulled)), by)
    before, after = _rates(parts)
    return pd.DataFrame(
        {
            "before": before,
            "after": after,
            "contribution": rate + mix + parts["new"] + parts["closed"],
            "like_for_like": rate + mix,
            "new": parts["new"],
            "closed": parts["closed"],
            "rate": rate,
            "mix": mix,
            "share_before": parts["weight_before"] / parts["weight_before"].sum(),
            "share_after": parts["weight_after"] / parts["weight_after"].sum(),
        }
    )


def _rates(sums: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    before, after = (
        pd.Series(ratio(sums[span].to_numpy(), sums[f"weight_{span}"].to_numpy()), sums.index)
        for span in ("before", "after")
    )
    return before, after


def sharpness(parts: pd.DataFrame) -> float:
    """How far the part that stands out most is from its proportional share of the change, in real units.

    So a column wins if it isolates where the change happened: the shop if one shop fell, and the region if
    all of its shops did. A column with many values gains nothing by their number.
    """
    averaged = "rate" in parts
    size = parts["share_before"] + parts["share_after"] if averaged else parts["before"].abs()
    size = size.where((parts["like_for_like"] != 0) | (parts["new"] + parts["closed"] == 0), 0.0)
    own = parts["rate" if averaged else "like_for_like"]
    excess = own - own.sum() * ratio(size.to_numpy(), size.sum(), 0.0)
    return float(max(excess.abs().max(), abs(parts["mix"].sum()) if averaged else 0.0))
