import numpy as np
import pandas as pd
import pytest

from core.questions.fit.settings import BestSettings, FitSettings
from core.tables.settings import Preparation

from ..questions.fit.test_fit import shops, wave
from .driver import checked, open_page, widget, words


def view(app, name):
    return checked(app.segmented_control(key="fit-view").set_value(name).run())


def test_the_page_opens_on_a_sample_and_points_to_causes():
    text = words(open_page("fit"))
    assert "“Miles per gallon” falls" in text
    assert "A fit is not a cause" in text


def test_controls_reach_the_project_and_overfitting_is_named():
    app = open_page("fit", wave(15))
    assert app.session_state["project"].choices.fit == FitSettings("y", ("x",), "auto")
    widget(app.selectbox, "Build the curve from").set_value("polynomial").run()
    widget(app.toggle, "Choose the size for me").set_value(False).run()
    widget(app.slider, "Size").set_value(11)
    widget(app.selectbox, "Method").set_value("ml")
    checked(widget(app.selectbox, "Build the curve from").set_value("gaussian").run())
    assert app.session_state["project"].choices.fit == FitSettings("y", ("x",), "gaussian", 11, "ml")
    assert "Overfitting: at size 11" in words(app)
    assert "least held-out error" in words(view(app, "Size and overfitting"))


def test_choosing_the_input_as_target_swaps_them():
    app = open_page("fit", wave())
    checked(widget(app.selectbox, "Predict").set_value("x").run())
    assert checked(app.run()).session_state["project"].choices.fit.columns_used == ("x", "y")


def test_the_settings_follow_a_column_whose_log_is_taken():
    saved = FitSettings("sales", ("date", "price"), size=2)
    app = open_page("fit", shops(), fit=saved, preparation=Preparation(logs=("sales",)))
    assert app.session_state["project"].choices.fit == FitSettings("log of sales", ("date", "price"), size=2)


def test_weights_and_typed_predictions_for_mixed_inputs():
    app = open_page("fit", shops(), fit=FitSettings("sales", ("price", "date", "region", "gone")))
    assert "[region = south]" in view(app, "Equation and weights").code[0].value
    view(app, "Predict")
    before = app.dataframe[0].value["Predicted sales"][0]
    checked(widget(app.selectbox, "region").set_value("south").run())
    assert app.dataframe[0].value["Predicted sales"][0] - before == pytest.approx(8, abs=0.3)
    assert "extrapolation: the intervals" in words(
        checked(widget(app.number_input, "price").set_value(50.0).run())
    )


def test_typed_values_are_in_the_files_own_units_and_outlast_another_view():
    size = np.linspace(1, 100, 60)
    table = pd.DataFrame({"Size": size, "Cost": 40 * size**1.5 * np.exp(0.01 * np.cos(size))})
    saved = FitSettings("Cost", ("Size",), "auto")
    app = view(open_page("fit", table, fit=saved, preparation=Preparation(logs=("Size", "Cost"))), "Predict")
    checked(widget(app.number_input, "Size").set_value(25.0).run())
    view(view(app, "Shapes"), "Predict")
    assert app.dataframe[0].value["Predicted Cost"][0] == pytest.approx(5000, rel=0.01)
    view(app, "Best setting")
    checked(widget(app.multiselect, "Keep within limits").set_value(["log of Size"]).run())
    assert widget(app.number_input, "Size to").value == 100
    checked(widget(app.number_input, "Size to").set_value(25.0).run())
    assert "“Cost” is highest with “Size” at 25." in words(app)


def test_the_best_setting_follows_its_controls():
    app = view(
        open_page("fit", shops(), fit=FitSettings("sales", ("price", "region"), "auto")), "Best setting"
    )
    assert "“region” at “south”" in words(app)
    checked(widget(app.multiselect, "Keep within limits").set_value(["price"]).run())
    checked(widget(app.number_input, "price from").set_value(3.0).run())
    assert "is highest with “price” at 3 and" in words(app)
    limits = {"price": (3.0, shops().price.max())}
    assert app.session_state["project"].choices.best == BestSettings("max", {}, limits)


def test_a_category_as_target_asks_which_is_meant():
    app = open_page("fit", shops().assign(sales=lambda f: f.sales + 60 * (f.region == "south")))
    checked(widget(app.selectbox, "Predict").set_value("region").run())
    checked(widget(app.selectbox, "Which one").set_value("south").run())
    assert "the chance that “region” is “south” rises" in words(app)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"a": ["x", "y", "z"], "b": ["u", "v", "w"]}), "column of numbers"),
        (pd.DataFrame({"x": [3.0, 5.0], "y": [4.0, 2.0]}), "at least 3 rows"),
        (pd.DataFrame({"a": [3.0, 5.0, 2.0], "b": 1.0}), "constant"),
    ],
)
def test_a_table_that_cannot_be_fitted_says_why_and_stays(table, message):
    app = open_page("fit", table)
    assert message in words(app)
    assert app.session_state["project"].dataset.table.frame is table


def test_a_percentage_is_typed_as_it_is_written_and_an_aim_stays_with_its_target():
    rows = "".join(f"{k % 21}%,{50 + k * 7 % 90},{(50 + k * 7 % 90) * (100 - k % 21)}\n" for k in range(200))
    fit = FitSettings("Price", ("Discount", "Area"), "auto")
    app = view(open_page("fit", f"Discount,Area,Price\n{rows}".encode(), fit=fit), "Best setting")
    checked(widget(app.multiselect, "Hold fixed").set_value(["Discount"]).run())
    checked(widget(app.number_input, "Discount at (%)").set_value(15.0).run())
    checked(widget(app.radio, "Goal").set_value("aim").run())
    checked(widget(app.number_input, "Aim for").set_value(9000.0).run())
    assert "For “Discount” at 15%, “Price” comes nearest to 9,000" in words(app)
    checked(widget(app.selectbox, "Predict").set_value("Area").run())
    assert "9,000" not in words(app)
