import pickle

import msgspec
import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.notes import Weight
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.summary.table_text import roles_sentence
from core.questions.table import ready_table
from core.tables.preparing import prepare
from core.tables.reading.reader import Reading
from core.tables.role_proposal import propose_roles, roles_about
from core.tables.roles import Roles
from core.tables.schema import as_table
from core.tables.settings import Calculation, Preparation

JAPANESE = {"week": "週", "shop": "店", "price": "単価", "ads": "宣伝", "heat": "外", "sales": "実績"}


def shops(seed=0, count=8, weeks=60):
    rng = np.random.default_rng(seed)
    week, shop = np.divmod(np.arange(weeks * count), count)
    heat = (15 - 10 * np.cos(week / 52.2 * 2 * np.pi) + rng.normal(0, 2, weeks)[week]).round(1)
    price, ads = rng.normal(4, 0.3, len(week)).round(2), rng.integers(0, 200, len(week))
    size = rng.uniform(2000, 4000, count)[shop]
    sales = (size - 400 * price + 2 * ads + 20 * heat + rng.normal(0, 60, len(week))).round(2)
    dates = pd.Timestamp("2023-01-02") + pd.to_timedelta(week, "W")
    return pd.DataFrame(
        {"week": dates, "shop": 101 + shop, "price": price, "ads": ads, "heat": heat, "sales": sales}
    )


def staff(seed=0, rows=400):
    rng = np.random.default_rng(seed)
    age, overtime = rng.integers(20, 60, rows), rng.random(rows) < 0.5
    commute = rng.integers(1, 30, rows)
    left = rng.logistic(size=rows) < -1.5 - (age - 40) / 12 + 1.5 * overtime + (commute - 15) / 8 - 0.7
    return pd.DataFrame(
        {
            "Staff": rng.permutation(rows) * 2 + 5000,
            "Age": age,
            "Left": np.where(left, "Yes", "No"),
            "Department": rng.choice(["Sales", "Shop floor", "Finance"], rows),
            "Who": rng.choice(["Female", "Male"], rows),
            "Overtime": overtime.astype(int),
            "Commute": commute,
            "Remark": [f"remark {row}" for row in range(rows)],
        }
    )


def blind(frame, seed, outcome=None):
    """The proposal for the table with meaningless names, and its columns and rows shuffled."""
    frame = frame.sample(frac=1, axis="columns", random_state=seed).sample(frac=1, random_state=seed)
    codes = {name: f"c{position}" for position, name in enumerate(frame)}
    roles = propose_roles(frame.rename(columns=codes), codes.get(outcome))
    return roles.renamed({code: name for name, code in codes.items()})


def orders(rows=300):
    rng = np.random.default_rng(1)
    price, units = rng.uniform(2, 30, rows).round(2), rng.integers(1, 40, rows)
    sales = (price * units).round(2)
    cost = (sales * rng.uniform(0.4, 0.9, rows)).round(2)
    return pd.DataFrame({"price": price, "units": units, "sales": sales, "cost": cost, "n": rng.random(rows)})


def warned(roles):
    return {name for note in roles.notes if note.weight == Weight.CAVEAT for name in note.columns}


def test_a_panel_is_understood_in_any_language():
    frame = shops().rename(columns=JAPANESE)
    roles = propose_roles(frame)
    assert roles == Roles("実績", "週", ["店"], background=["外"])
    assert [note.kind for note in roles.notes if note.weight == Weight.CAVEAT] == ["open"]
    sentence = roles_sentence(as_table(frame), roles)
    assert sentence == "Each row is one “店” in one “週”. You care about “実績”."


@pytest.mark.parametrize("seed", range(4))
def test_codes_that_repeat_over_time_are_groups_even_with_rows_missing(seed):
    frame = shops(seed).sample(frac=0.8, random_state=seed)
    roles = blind(frame.assign(area=frame["shop"] * 37 % 1000), seed, "sales")
    assert (roles.time, roles.groups, set(roles.background)) == ("week", ("shop",), {"heat", "area"})


def test_two_codes_and_numbered_weeks_are_told_apart():
    frame = shops(count=12)
    frame = frame.assign(week=frame["week"].factorize()[0], shop=frame["shop"] % 4, item=frame["shop"] % 3)
    roles = blind(frame.assign(ads=frame["ads"] % 7), 0)
    assert (roles.time, set(roles.groups)) == ("week", {"shop", "item"})


def test_a_staff_list_has_background_and_ids_but_no_groups():
    expected = Roles("Left", background=["Age", "Who"], ignored=["Staff", "Remark"])
    assert propose_roles(staff()) == expected
    assert expected.levers(staff()) == ["Department", "Overtime", "Commute"]
    unnamed = blind(staff(), 1)
    assert (unnamed.groups, set(unnamed.ignored)) == ((), {"Staff", "Remark"})


def test_an_experiment_has_no_time_groups_or_background():
    grid = pd.MultiIndex.from_product([[3, 7, 28, 365], [10, 20, 30], range(1, 6)])
    frame = grid.to_frame(False, ["age", "temperature", "dose"])
    frame["z"] = frame.sum(axis="columns") + np.random.default_rng(0).normal(0, 60, len(frame))
    assert propose_roles(frame) == Roles("z")


def test_events_have_a_time_and_no_groups():
    frame = staff().assign(Hired=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(400) % 37, "D"))
    roles = propose_roles(frame)
    assert (roles.time, roles.groups) == ("Hired", ())
    assert roles_sentence(as_table(frame), roles).startswith("Each row is one record, dated by “Hired”.")


def test_a_label_with_numbers_of_its_own_is_a_group():
    frame = shops().drop(columns="week").sample(frac=0.7, random_state=0)
    assert propose_roles(frame.rename(columns={"shop": "k"})).groups == ()
    described = frame.assign(area=frame["shop"] * 37 % 1000, floors=frame["shop"] % 3)
    assert propose_roles(described.rename(columns={"shop": "k"})).groups == ("k",)


@pytest.mark.parametrize("seed", range(3))
def test_a_product_follows_from_its_factors(seed):
    frame = orders()
    assert blind(frame, seed, "units").consequences == ("sales",)
    of_sales = propose_roles(frame, "sales")
    assert of_sales.consequences == () and warned(of_sales) == {"price", "units"}


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("profit", lambda t: t.sales - t.cost),
        ("margin", lambda t: (100 * (1 - t.cost / t.sales)).round(1)),
        ("net", lambda t: (t.sales - t.cost - 50 * t.n).round(2)),
        ("q", lambda t: t.cost / t.sales),
        ("euros", lambda t: (0.91 * t.sales).round(2)),
        ("size", lambda t: pd.cut(t.sales, [0, 100, 400, 2000], labels=list("xyz")).astype(str)),
    ],
)
def test_what_is_worked_out_from_the_outcome_is_a_consequence(name, make):
    frame = orders().drop(columns="price")
    roles = propose_roles(frame.assign(**{name: make}), "sales")
    assert roles.consequences == (name,) and not warned(roles)


def test_where_the_direction_is_unknown_there_is_a_warning_and_no_role():
    frame = orders().drop(columns="price").assign(rest=lambda t: t.sales - t.cost)
    for outcome in ("sales", "cost", "rest"):
        roles = propose_roles(frame, outcome)
        assert roles.consequences == () and warned(roles) == {"sales", "cost", "rest"} - {outcome}


def test_a_fee_and_a_date_follow_from_leaving_but_a_strong_cause_does_not():
    frame, rng = staff(), np.random.default_rng(0)
    left = frame["Left"] == "Yes"
    frame["Fee"] = np.where(left, rng.uniform(20, 90, len(frame)), 0)
    frame["End"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["Age"], "D")).where(left)
    frame["Strain"] = left + rng.normal(0, 0.5, len(frame))
    roles = propose_roles(frame, "Left")
    assert roles.consequences == ("Fee", "End") and roles.time is None and not warned(roles)
    jobs = np.where(left, rng.choice(["a", "b"], len(frame)), rng.choice(["c", "d"], len(frame)))
    labelled = propose_roles(staff().assign(Job=jobs, Reason=np.where(left, jobs, "none")), "Left")
    assert labelled.consequences == ("Job", "Reason")
    graded = propose_roles(frame.assign(Far=frame["Commute"] > 20), "Far")
    assert graded.consequences == () and warned(graded) == {"Commute"}


def test_a_close_cause_stays_a_lever():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": np.arange(1, 61), "y": 2 * np.arange(1, 61) + rng.normal(0, 1, 60)})
    assert propose_roles(frame) == Roles("y") and not propose_roles(frame).notes
    wider = propose_roles(frame.assign(x=frame.x / 7, z=rng.random(60)).sample(frac=1, random_state=0), "y")
    assert wider == Roles("y") and warned(wider) == {"x"}


def test_another_outcome_has_other_consequences():
    frame = orders()
    roles = propose_roles(frame, "units")
    assert roles_about(as_table(frame), roles, "sales") == Roles("sales")
    assert roles_about(as_table(frame), Roles("units"), "units").consequences == ()


def test_notes_are_neither_compared_nor_saved():
    roles = propose_roles(staff())
    saved = msgspec.json.decode(msgspec.json.encode(roles), type=Roles)
    assert saved == roles and hash(saved) == hash(roles) and not saved.notes
    assert [note.kind for note in pickle.loads(pickle.dumps(roles)).notes] == ["background"] * 2


def test_roles_follow_the_preparation():
    steps = Preparation(
        logs=("sales",),
        lagged=("heat",),
        leave_out=("ads",),
        calculated=(Calculation("takings", "sales", "times", "price"),),
    )
    roles = Roles("sales", "week", ["shop"], ["heat", "ads"], ["takings"])
    project = Project(Dataset("t", Reading(shops(), ())), Choices(preparation=steps, roles=roles))
    assert ready_table(project, directly).roles == Roles(
        "log of sales", "week", ["shop"], ["heat", "heat (1 step earlier)"], ["takings"]
    )


def test_refusals():
    frame = staff()
    with pytest.raises(InputError, match="no column “Pay”"):
        propose_roles(frame, "Pay")
    with pytest.raises(InputError, match="More than one column is called “Age”"):
        propose_roles(frame.rename(columns={"Commute": "Age"}))
    with pytest.raises(InputError, match="More than one role is given to “Age”"):
        Roles("Age", ignored=["Age"]).check(frame)


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ({"a": [1.0]}, None),
        ({"a": ["x", "y", "z"], "b": [None] * 3}, None),
        ({0: [1, 5, 2, 8], 1: [0.5, np.inf, 2.5, 1.5]}, 1),
        ({"a": pd.array([1, None, 7, 3], "Int64"), "b": pd.array([True, None, True, True], "boolean")}, "a"),
        ({"d": pd.period_range("2020", periods=4, freq="M"), "t": pd.to_timedelta([1, 4, 2, 9], "h")}, "t"),
    ],
)
def test_odd_tables(columns, outcome):
    assert propose_roles(pd.DataFrame(columns)).outcome == outcome


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["price", "sales"])
@pytest.mark.parametrize("factor", [1e-200, 1e-20, 1e300])
def test_roles_do_not_depend_on_a_columns_size(name, factor):
    frame = shops(count=3, weeks=20)
    expected = propose_roles(frame)
    assert propose_roles(frame.assign(**{name: frame[name] * factor})) == expected
    frame.loc[7, name] *= factor
    assert propose_roles(frame) == expected


@pytest.mark.parametrize("logs", [(), ("sales",)])
def test_what_a_calculated_outcome_is_made_of_is_no_lever(logs):
    steps = (
        Calculation("good", "sales", "above", values=2000),
        Calculation("poor", "sales", "below", values=1200),
    )
    frame = prepare(shops(), calculated=steps, logs=logs).frame
    for roles in (
        propose_roles(frame, "good"),
        roles_about(as_table(frame), propose_roles(frame, "ads"), "good"),
    ):
        assert set(roles.consequences) == {"log of sales" if logs else "sales", "poor"}
        assert roles.levers(frame) == ["price", "ads"] and not warned(roles)


def test_a_profit_follows_from_sales_if_the_values_agree():
    frame = shops()
    noise = np.random.default_rng(1).normal(0, 100, len(frame))
    assert propose_roles(frame.assign(profit=frame["sales"] / 4 + noise), "sales").consequences == ("profit",)
    assert propose_roles(frame.assign(profit=noise), "sales").consequences == ()
    assert propose_roles(frame.assign(profit=frame["sales"] / 4 + noise), "profit").consequences == ()


def test_a_count_that_contains_the_outcome_gets_a_warning_and_a_count_that_drives_it_none():
    rng = np.random.default_rng(0)
    injured, staff = rng.integers(1000, 2500, (2, 200))
    frame = pd.DataFrame({"injured": injured, "staff": staff, "killed": rng.binomial(injured, 0.07)})
    roles = propose_roles(frame, "killed")
    (warning,) = [note for note in roles.notes if note.kind == "restatement"]
    assert warning.columns == ("injured",) and "a part of “injured” (about 7%)" in warning
    assert not roles.consequences
    for driven in (0.07 * staff + rng.normal(0, 25, 200), 400 + 0.1 * staff + rng.normal(0, 20, 200)):
        assert not propose_roles(frame.assign(killed=driven.round()), "killed").notes
