import pandas as pd

from core.regression.settings import FitSettings
from core.tables.settings import Filter, Preparation
from tests.tables.reading.test_workbooks import xlsx

from .driver import checked, open_page, widget, words

SALES = b"date,shop,sales\n2024-01-01,A,5\n2024-01-01,B,50\n2024-02-01,A,7\n2024-02-01,B,40\n"


def project(app):
    return app.session_state["project"]


def paste(app, text):
    app.text_area(key="pasted").set_value(text)
    return checked(widget(app.button, "Use these cells").click().run())


def choose(app, label, value):
    return checked(widget([*app.selectbox, *app.multiselect], label).set_value(value).run())


def test_a_newcomer_sees_a_sample_which_becomes_theirs_once_prepared():
    app = open_page("data")
    assert "Showing a sample" in words(app) and app.get("plotly_chart") and project(app).dataset is None
    choose(app, "Leave out columns", ["Price"])
    assert project(app).dataset.sample == "shops"
    assert "Price" not in app.dataframe[0].value


def test_a_sample_comes_with_its_credit():
    app = choose(open_page("data"), "Sample", "sachs")
    checked(widget(app.button, "Use this sample").click().run())
    assert project(app).dataset.sample == "sachs" and "Licence:" in words(app)


def test_a_bad_file_leaves_the_table_and_can_be_rescued():
    app = paste(open_page("data", SALES), "k,v\na,1\nb,2,3\nc,4\nd,5\n")
    assert "Row 3 has 3 cells" in words(app) and project(app).dataset.name == "table.csv"
    choose(app, "Header row", 0)
    assert not app.error and project(app).dataset.name == "pasted.txt"


def test_an_override_reads_the_file_again_and_keeps_the_other_choices():
    fit = FitSettings(target="v", inputs=("k",))
    app = open_page("data", b"day,k,v\n03/04/2024,1,5\n07/02/2024,4,9\n", fit=fit)
    assert "ambiguous" in app.warning[0].value
    choose(app, "Date order", "mdy")
    assert not app.warning and app.dataframe[0].value["day"][0] == pd.Timestamp("2024-03-04")
    choose(choose(app, "Change the type of", "k"), "Type", "text")
    assert list(app.dataframe[0].value["k"]) == ["1", "4"]
    assert project(app).choices.fit == fit and project(app).choices.reading.date_order == "mdy"


def test_the_sheet_picker_survives_an_empty_sheet():
    app = open_page("data", xlsx({"One": [["a"], [1], [5], [2]], "Blank": [], "Two": [["b"], [7]]}))
    assert "is empty" in words(choose(app, "Sheet", "Blank"))
    assert list(choose(app, "Sheet", "Two").dataframe[0].value) == ["b"]


def test_differences_start_from_the_dates_and_groups_that_were_found():
    app = choose(open_page("data", SALES), "Take differences of", ["sales"])
    assert project(app).choices.preparation == Preparation(
        differences=("sales",), time=("date",), groups=("shop",)
    )
    assert list(app.dataframe[0].value["change in sales"].dropna()) == [2, -10]


def test_saved_filters_are_shown_and_kept():
    rules = (Filter("shop", ("A",)), Filter("date", low="2024-02-01"), Filter("sales", high=45.0))
    app = open_page("data", SALES, preparation=Preparation(rules))
    assert project(app).choices.preparation.filters == rules
    assert list(app.dataframe[0].value["sales"]) == [7]


def test_every_view_copes_with_an_odd_table():
    for frame in (pd.DataFrame({"**k**": ["a", None]}), pd.DataFrame({"a": [1.0], "b": [float("nan")]})):
        app = open_page("data", frame)
        assert "upload its file again" in words(app)
        for view in ("Columns", "Correlations"):
            app.session_state["data-view"] = view
            assert not checked(app.run()).error
        assert "need two columns" in words(app)
