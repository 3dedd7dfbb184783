"""Every number in the headline, against the same one from the raw rows."""

import re

import numpy as np
import pandas as pd
import pytest

from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.forecast.answer import forecast_answer
from core.questions.forecast.settings import ForecastSettings, ForecastView
from core.questions.forecast.tables import long_table
from core.tables.reading.reader import Reading
from core.tables.settings import Preparation
from core.tables.time.settings import PanelSettings
from core.words import number, percent

LENGTHS = {None: pd.DateOffset(days=1), "week": pd.DateOffset(weeks=1), "month": pd.DateOffset(months=1)}


def ask(rows, **choices):
    return forecast_answer(Project(Dataset("sales.csv", Reading(rows)), Choices(**choices)), directly)


def untidy(rng, reach):
    """Daily rows, in which a shop opens, one closes, one has a gap and one is late, within the last days."""
    days = pd.date_range("2022-01-01", periods=rng.integers(700, 760))
    gap = len(days) - rng.integers(12, max(reach, 13))
    open_days = {
        "steady": days,
        "new": days[-rng.integers(reach // 2, reach) :],
        "closed": days[: -rng.integers(16, max(reach, 17))],
        "holed": days.delete(slice(gap, gap + rng.integers(3, 10))),
        "late": days[: -rng.integers(2, 12)],
    }
    shops = ["steady", *rng.choice(list(open_days)[1:], rng.integers(2, 5), replace=False)]
    frames = [pd.DataFrame({"date": open_days[shop], "shop": shop}) for shop in shops]
    rows = pd.concat(frames, ignore_index=True)
    sizes = rows["shop"].map(dict(zip(shops, rng.uniform(50, 300, 5), strict=False)))
    return rows.assign(sales=rng.poisson(sizes)).sample(frac=1, random_state=0)


def signed(value):
    return f"+{number(value)}" if value > 0 else number(value)


@pytest.mark.parametrize("seed", range(12))
def test_the_headline_is_what_the_rows_say(seed):
    rng = np.random.default_rng(seed)
    period, horizon, reach = [(None, 28, 28), ("week", 9, 60), ("month", 6, 160)][seed % 3]
    rows = untidy(rng, reach)
    answer = ask(
        rows,
        panel=PanelSettings(("date",), ("shop",), ("sales",), period=period),
        forecast=ForecastSettings(horizon, "exponential_smoothing", seasons=()),
    )
    ahead = answer.result.mean.drop(columns="closed", errors="ignore")
    end = ahead.index[0]
    assert end - pd.Timedelta(days=1) <= rows["date"].max() < end + LENGTHS[period]
    then = rows[rows["date"].between(end - horizon * LENGTHS[period], end, inclusive="left")]
    before = then.groupby("shop")["sales"].sum().reindex(answer.result.mean.columns, fill_value=0)
    now = ahead.sum().reindex(before.index, fill_value=0)
    # The forecast itself is each running shop's daily rate, whatever is missing from its rows.
    days_ahead = (end + horizon * LENGTHS[period] - end).days
    rates = rows.groupby("shop")["sales"].mean()[ahead.columns]
    assert now.sum() == pytest.approx(rates.sum() * days_ahead, rel=0.05)

    edges = [end - back * LENGTHS[period] for back in range(horizon, -1, -1)]
    cells = then.groupby([pd.cut(then["date"], edges, right=False), "shop"], observed=False)["sales"]
    recorded = cells.sum().unstack().reindex(columns=before.index, fill_value=0).to_numpy()
    counts = cells.size().unstack().reindex(columns=before.index, fill_value=0)
    lasting = ~before.index.isin(["new", "closed"])
    short = counts.div(counts["steady"], axis=0).to_numpy() < 0.95
    coming = ahead.reindex(columns=before.index, fill_value=0).to_numpy()
    parts = [
        (now - before).get("new", 0),
        (now - before).get("closed", 0),
        (coming - recorded)[short & lasting].sum(),
    ]
    alike = coming[~short & lasting].sum() / recorded[~short & lasting].sum() - 1
    like_for_like = percent(abs(alike)) if abs(alike) > 0.005 else "about the same"
    first, *rest = answer.headline.split(". ")
    expected = [horizon, ahead.shape[1], number(now.sum() / horizon), number(now.sum())]
    change = now.sum() / before.sum() - 1
    mostly_gaps = abs(parts[2]) / before.sum() > max(abs(change) / 2, 0.005)
    if not mostly_gaps:
        expected += [percent(abs(change))] if abs(change) > 0.005 else []
        expected += [horizon, number(before.sum())]
        assert ("more than" if change > 0.005 else "less than" if change < -0.005 else "the same") in first
    assert re.findall(r"\d[\d,.]*%?", first) == [str(each) for each in expected]
    told = [signed(part / horizon) for part in parts if abs(part) > 0.005 * before.sum() and not mostly_gaps]
    assert re.findall(r"[+−][\d,.]*\d", " ".join(rest)) == (
        [signed((now - before).sum() / horizon), *told] if told else []
    )
    if told or mostly_gaps:
        assert like_for_like in rest[-1]
    drawn = pd.Series(answer.chart.figure.data[0].y, answer.chart.figure.data[0].x)[edges[0] :].dropna()
    assert drawn.to_dict() == pd.Series(recorded.sum(axis=1), edges[:-1])[drawn.index].to_dict()


def shops():
    keys = [pd.date_range("2020-01-01", periods=48, freq="MS"), ["North", "South"], ["Bread", "Milk"]]
    rows = pd.MultiIndex.from_product(keys, names=["month", "shop", "product"]).to_frame(index=False)
    return rows.assign(sales=1000 * 1.2 ** (rows.index // 4 / 12) * (1 + rows.index % 4))


def test_a_logged_column_is_answered_in_its_own_units():
    plain = ask(shops())
    logged = ask(shops(), preparation=Preparation(logs=("sales",)))
    assert logged.headline == plain.headline
    assert "20% more" in logged.headline


def test_the_series_shown_is_a_setting_and_its_keys_stay_columns():
    answer = ask(shops(), forecast_view=ForecastView(("South", "Bread")))
    assert "for “South | Bread”" in answer.headline
    assert answer.settings["forecast_view"] == ForecastView(("South", "Bread"))
    assert long_table(answer.result).iloc[-1, :3].to_dict() == {
        "month": pd.Timestamp("2024-12-01"),
        "shop": "South",
        "product": "Milk",
    }
    assert ask(shops(), forecast_view=ForecastView(("gone",))).settings["forecast_view"] == ForecastView(())


def test_unlike_columns_open_on_the_amount():
    wide = shops().groupby("month", as_index=False)["sales"].sum()
    wide.insert(1, "price", np.random.default_rng(0).uniform(200, 300, 48))
    assert "“sales” is expected" in ask(wide).headline
