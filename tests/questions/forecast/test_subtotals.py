import numpy as np
import pandas as pd
import pytest

from core import InputError, Subtotal, explain_change, forecast, to_panel
from core.tables.time.panels.frames import as_panel
from core.tables.time.panels.subtotals import levels


def shops(values):
    keys = [(region, f"{region} {number}") for region in ("Together", "Apart") for number in range(9)]
    columns = pd.MultiIndex.from_tuples(keys, names=["Region", "Shop"])
    wide = pd.DataFrame(
        values, pd.date_range("2020-01-06", periods=len(values), freq="W-MON", name="Week"), columns
    )
    return to_panel(wide.stack(columns.names).reset_index(name="Sales"), "Week", ["Region", "Shop"], "Sales")


def test_levels_add_up_and_each_band_follows_how_its_series_move_together():
    reaches = []
    for seed in range(4):
        noise = np.random.default_rng(seed).normal(0, 5, (150, 18))
        noise[:, :9] = noise[:, :1]
        panel = shops(100 + noise)
        result = forecast(panel, 8, "exponential_smoothing")
        regions = result.subtotals("Region")
        np.testing.assert_allclose(regions["mean"].groupby(level=1).sum(), result.total["mean"])
        reaches.append((regions["upper"] - regions["lower"]) / 2)
    reach = pd.concat(reaches).groupby("Region").mean()
    assert reach["Together"] == pytest.approx(1.28 * 5 * 9, rel=0.15)
    assert reach["Apart"] == pytest.approx(1.28 * 5 * 3, rel=0.15)
    assert list(levels(as_panel(panel))) == [("Region",)]
    with pytest.raises(InputError, match="no subtotals by “Town”"):
        result.subtotals("Town")


def trade(states=("North", "South", "West")):
    """Each state's food is its bread and its milk. Toys stand alone."""
    rng = np.random.default_rng(0)
    tables = []
    for state in states:
        bread, milk, toys = rng.integers(200, 900, (3, 60))
        table = pd.DataFrame({"Bread": bread, "Food": bread + milk, "Milk": milk, "Toys": toys})
        table = table.assign(Month=pd.date_range("2020-01-01", periods=60, freq="MS"), State=state)
        tables.append(table.melt(["Month", "State"], var_name="Kind", value_name="Sales"))
    return pd.concat(tables, ignore_index=True)


def last_total(table, **where):
    rows = table[table["Month"] == table["Month"].max()]
    return rows.loc[rows[list(where)].isin(where).all(axis=1), "Sales"].sum()


@pytest.mark.parametrize(
    ("states", "milk_from"), [(("North", "South", "West"), 9999), (("West",), 2024), (("West",), 0)]
)
def test_a_whole_and_its_parts_count_once_even_if_a_part_is_seldom_or_never_given(states, milk_from):
    table = trade(states)
    table = table[
        ~((table["State"] == "West") & (table["Kind"] == "Milk") & (table["Month"].dt.year < milk_from))
    ]
    table = table[~((table["Kind"] == "Milk") & (table["Month"] > "2024-10") & (milk_from == 2024))]
    true = last_total(table, Kind=["Food", "Toys"])
    wide = table.assign(name=table["State"] + "_" + table["Kind"]).pivot(
        index="Month", columns="name", values="Sales"
    )
    for panel in (to_panel(wide), to_panel(table, "Month", ["State", "Kind"], "Sales")):
        result = forecast(panel, 1, "naive")
        assert result.total["mean"].item() == true
        assert any(note.kind == "overlaps" for note in result.notes)
    assert result.path(Subtotal([None, "Food"]))["mean"].item() == last_total(table, Kind=["Food"])
    assert explain_change(table, "Sales", "Month", series=["State", "Kind"], holidays=None).after == true


def test_a_column_that_groups_the_series_gives_subtotals_without_being_a_key():
    table = trade().query("Kind != 'Food'").assign(Shop=lambda rows: rows["State"] + rows["Kind"])
    panel = to_panel(table.drop(columns="Kind"), "Month", "Shop", "Sales")
    assert list(levels(as_panel(panel))) == [("State",)]
    states = forecast(panel, 1, "naive").subtotals("State")["mean"]
    assert states["South"].item() == last_total(table, State=["South"])
