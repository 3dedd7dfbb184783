import numpy as np
import pandas as pd
import pytest

from core.notes import Weight
from core.tables.preparing import prepare
from core.tables.schema import as_table
from core.tables.settings import ColumnKind
from core.tables.variables import Variable
from tests.tables.columns import declare_units, variable_of


def column(values, name="x"):
    return pd.Series(values, name=name)


@pytest.mark.parametrize(
    "pair",
    [
        ("No", "Yes"),
        ("nein", "ja"),
        ("Non", "Oui"),
        ("No", "Sí"),
        ("Não", "Sim"),
        ("いいえ", "はい"),
        ("×", "○"),
        ("FALSE", "TRUE"),
        ("Stayed", "Left"),
        ("Non-smoker", "Smoker"),
        (0, 1),
        (False, True),
    ],
)
def test_yes_and_no(pair):
    values = column([pair[1], None, pair[0], pair[1]])
    variable = variable_of(values)
    assert (variable.kind, variable.levels) == ("yes_no", pair)
    np.testing.assert_array_equal(variable.numbers(values), [1, np.nan, 0, 1])


def test_spellings_of_one_answer_are_one_level():
    values = column(["Yes", "yes ", "NO", "Yes", "NO", "no"])
    assert variable_of(values).levels == ("NO", "Yes")
    assert list(variable_of(values).numbers(values)) == [1, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    "steps",
    [
        "Low|Medium|High|Very_High",
        "Strongly disagree|Disagree|Neutral|Agree|Strongly agree",
        "Bad|Medium|Good",
        "niedrig|mittel|hoch",
        "不満|やや不満|普通|満足",
        "Non-Travel|Travel_Rarely|Travel_Frequently",
        "1 - Poor|2 - Fair|3 - Good",
        "Under 18|18-24|25-99|100+",
        "$0-$999|$1,000-$9,999|$10,000+",
        "level 2|level 3|level 10",
    ],
)
def test_scales_are_put_in_order(steps):
    steps = tuple(steps.split("|"))
    variable = variable_of(column(sorted(steps * 2)))
    assert (variable.kind, variable.levels) == ("scale", steps)


@pytest.mark.parametrize(
    "values", ["Shop 1|Shop 2|Shop 10", "No|No service|Yes", "High|Low|Street", "E|N|S|W", "A-1|B-2|C-3"]
)
def test_other_words_are_categories(values):
    values = tuple(values.split("|"))
    assert variable_of(column(values[::-1] * 2)) == Variable("x", "category", values)


@pytest.mark.parametrize(
    ("values", "either_way"), [("bad|good", False), ("Low|High", False), ("F|M", True), ("app|web", True)]
)
def test_two_values_are_yes_or_no_whatever_their_words(values, either_way):
    values = tuple(values.split("|"))
    assert variable_of(column(values[::-1] * 2)) == Variable("x", "yes_no", values, either_way=either_way)


def test_text_codes_and_durations():
    assert variable_of(column([f"note {n}" for n in range(40)])).kind == "text"
    assert variable_of(column([f"item {n % 400}" for n in range(4000)])).kind == "category"
    assert variable_of(column([7, 3, 7, 12], "Shop ID")).levels == (3, 7, 12)
    assert variable_of(column([7, 3, 7, 12], "Staff")).kind == "number"
    waits = column(pd.to_timedelta([12, None, 36], "h"))
    assert variable_of(waits).kind == "duration"
    np.testing.assert_array_equal(variable_of(waits).numbers(waits), [0.5, np.nan, 1.5])


def test_a_declaration_holds_only_while_it_fits():
    frame = (
        as_table(pd.DataFrame({"x": list("abca")})).declare([Variable("x", "scale", tuple("cab"))]).to_frame()
    )
    assert variable_of(frame.head(2)["x"]).levels == ("c", "a", "b")
    assert variable_of(frame.assign(x=list("abza"))["x"]).kind == "category"
    assert variable_of(frame.assign(x=[1.5, 2, 3, 4])["x"]) == Variable("x")


def test_a_unit_survives_preparation_and_leaves_the_kind_free():
    frame = declare_units(pd.DataFrame({"x": [1.0, 5.0], "y": [1.0, 2.0]}), {"x": "€"})
    centred = variable_of(prepare(frame, centre=["x"]).frame["x"])
    assert (centred.unit, centred.origin) == ("€", 3.0)
    assert variable_of(prepare(frame, logs=["y"]).frame["x"]).unit == "€"
    assert variable_of(frame.assign(x=[0, 1])["x"]).kind == "yes_no"


def test_the_user_sets_kinds_and_orders():
    frame = pd.DataFrame({"size": list("bacb"), "zone": [3.0, 1.0, 3.0, 2.0], "mood": ["High", "Low"] * 2})
    kinds = [
        ColumnKind("size", "scale", ["c", "b", "a"]),
        ColumnKind("zone", "scale", ["2", "3", "1"]),
        {"column": "mood", "kind": "number"},
    ]
    done = prepare(frame, kinds=kinds).frame
    assert list(variable_of(done["size"]).numbers(done["size"])) == [1, 2, 0, 1]
    assert list(variable_of(done["zone"]).numbers(done["zone"])) == [1, 2, 1, 0]
    assert list(done["mood"]) == [2, 1, 2, 1]


def test_a_new_file_that_outgrows_a_kind_gets_a_warning():
    frame = pd.DataFrame({"size": list("bacd"), "left": list("ynnm")})
    done = prepare(frame, kinds=[ColumnKind("size", "scale", list("cba")), ColumnKind("left", "yes_no")])
    assert [note.columns for note in done.notes if note.weight == Weight.CAVEAT] == [("size",), ("left",)]
    assert variable_of(done.frame["size"]).levels == tuple("cbad")
    assert variable_of(done.frame["left"]).kind == "category"


def test_blanks_that_mean_none():
    frame = pd.DataFrame(
        {"fee": [2.0, None], "left": ["Ja", None], "deal": [None, "Coupon"], "age": [None, 3]}
    )
    done = prepare(frame, blank_means_none=["fee", "left", "deal"]).frame
    assert done.iloc[:, :3].to_numpy().tolist() == [[2, "Ja", "None"], [0, "Nein", "Coupon"]]
    assert done["age"].hasnans and frame["fee"].hasnans
    assert variable_of(done["left"]).kind == "yes_no"
