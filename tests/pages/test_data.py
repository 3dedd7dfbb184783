import json

import pandas as pd

from core.project import Choices, Pin, ReportSettings
from core.questions.causes.knowledge import Knowledge
from core.questions.causes.settings import CausalSettings
from core.questions.fit.settings import FitSettings
from core.questions.summary.settings import SummarySettings
from core.tables.roles import Roles
from core.tables.settings import Filter, Preparation
from tests.questions.test_wild_values import shops as with_a_slip
from tests.tables.reading.test_workbooks import xlsx

from .driver import PAGES, checked, open_page, widget, words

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
    assert "Price" not in app.dataframe[0].value and "Price]" not in words(app)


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


def press(app, label):
    return checked([button for button in app.button if button.label == label][-1].click().run())


def view(app, name):
    app.session_state["data-view"] = name
    return checked(app.run())


def test_roles_are_confirmed_changed_and_kept_for_the_next_file():
    app = open_page("data", SALES)
    assert "Each row is one “shop” in one “date”. You care about “sales”." in words(app)
    assert project(press(app, "That is right")).choices.roles == Roles(
        "sales", "date", ["shop"], better="higher"
    )
    app.toggle(key="data-roles").set_value(True).run()
    changed = Roles("sales", "date", background=["shop"], better="higher")
    assert project(choose(app, "Background", ["shop"])).choices.roles == changed
    assert "holds neither dates nor step numbers" in words(choose(app, "Time", ["shop"]))
    paste(press(app, "Undo"), "date,shop,sales\n2024-03-01,A,6\n2024-03-01,B,60\n")
    assert project(app).choices.roles == changed and "Kept the roles and settings" in words(app)
    assert list(app.dataframe[0].value["sales"]) == [6, 60]


def test_roles_without_an_outcome_knowledge_and_pins_outlast_a_new_file_and_a_new_reading():
    causes = CausalSettings(knowledge=Knowledge(tiers=[["shop"], ["sales"]], required=[("shop", "sales")]))
    kept = {
        "roles": Roles(time="date", groups=["shop"]),
        "causes": causes,
        "report": ReportSettings(pins=(Pin("causes", Choices(causes=causes), comment="For Monday"),)),
    }
    app = paste(open_page("data", SALES, **kept), "date,shop,sales\n2024-03-01,A,6\n2024-03-01,B,60\n")
    assert list(app.dataframe[0].value["sales"]) == [6, 60]
    assert {name: getattr(project(app).choices, name) for name in kept} == kept
    choose(app, "Header row", 1)
    assert {name: getattr(project(app).choices, name) for name in kept} == kept


def test_a_new_outcome_reaches_the_pages_that_were_only_looked_at():
    app = open_page("fit", pd.DataFrame({"x": [1, 5, 2, 8, 3, 9.5], "y": [2, 9, 5, 15, 7, 21.0]}))
    assert project(app).choices.fit.target == "y" and not app.session_state["history"].past
    app.switch_page(str(PAGES / "data.py")).run().toggle(key="data-roles").set_value(True).run()
    assert project(choose(app, "Outcome", "x")).choices.fit is None


def test_undo_takes_back_each_change_and_a_wrong_file():
    app = choose(open_page("data", SALES), "Take logs of", ["sales"])
    logged = project(app)
    paste(app, "Error,Code\nNot found,404\n")
    assert project(app).choices == Choices() and "Undo brings back" in words(app)
    assert project(press(app, "Undo")) == logged and "log of sales" in app.dataframe[0].value
    assert project(press(app, "Undo")).choices == Choices() and "sales" in app.dataframe[0].value
    assert project(press(app, "Redo")) == logged


def test_trying_another_header_row_loses_nothing():
    chosen = Choices(preparation=Preparation(logs=("sales",)), roles=Roles("sales", ignored=["shop"]))
    app = open_page("data", SALES, preparation=chosen.preparation, roles=chosen.roles)
    assert "were dropped" in words(choose(app, "Header row", 2)) and not app.error
    assert project(choose(app, "Header row", "")).choices == chosen


def test_a_column_is_calculated_summarised_and_removed():
    app = view(open_page("data", SALES, roles=Roles("sales", "date", ["shop"])), "Add a column")
    choose(choose(app, "Operation", "times"), "With", "(a number)")
    widget(app.number_input, "Number").set_value(2).run()
    widget(app.text_input, "Call it").set_value("twice")
    assert project(press(app, "Add the column")).choices.roles.consequences == ("twice",)
    choose(view(app, "Summarise"), "Of", "twice")
    assert "highest for B (90) and lowest for A (12)" in words(app)
    press(view(app, "Add a column"), "Remove")
    assert project(app).choices == Choices(roles=Roles("sales", "date", ["shop"]))


def test_a_columns_kind_order_and_blanks_are_set():
    app = view(open_page("data", b"size,n\nb,1\na,4\n,2\nc,7\n"), "Columns")
    choose(choose(choose(app, "Change a column", "size"), "A blank means", True), "Kind", "scale")
    choose(choose(app, "From low to high", ["None", "c"]), "From low to high", ["None", "c", "a", "b"])
    assert app.dataframe[0].value["Values"][0] == "None < c < a < b"


def test_durations_take_part():
    app = open_page("data", b"wait,n\n1:30:00,3\n26:15:00,8.5\n0:05:10,4\n", roles=Roles("n"))
    assert app.dataframe[0].value["wait"][0] == "0 days 01:30:00"
    assert view(app, "Columns").dataframe[0].value["Values"][0] == "5.167 minutes to 1.094 days"


def test_small_numbers_keep_their_digits():
    formats = json.loads(open_page("data", b"rate,n\n0.000012,3.5\n2.5,4\n").dataframe[0].proto.columns)
    assert formats["rate"]["type_config"]["format"] % 0.000012 == "1.2e-05" and "n" not in formats


def test_every_condition_of_a_filter_is_on_show():
    rule = Filter("sales", (5, 50), high=45.0)
    app = open_page("data", SALES, preparation=Preparation((rule,)))
    assert (
        widget(app.multiselect, "Values").value == ["5", "50"] and widget(app.number_input, "To").value == 45
    )
    checked(widget(app.number_input, "To").set_value(None).run())
    assert list(app.dataframe[0].value["sales"]) == [5, 50]


def test_work_whose_filter_keeps_no_row_can_be_mended_or_saved():
    steps = Preparation((Filter("sales", low=99.0),))
    app = open_page("data", SALES, preparation=steps)
    assert "No row is left" in words(app) and widget(app.number_input, "From").value == 99
    buttons = open_page("report", SALES, preparation=steps).get("download_button")
    assert "Project" in [button.proto.label for button in buttons]


def test_a_far_value_is_left_out_until_the_visitor_keeps_it():
    app = open_page("data", with_a_slip())
    assert "123,456" in words(app)
    app.session_state["data-view"] = "Columns"
    checked(widget(checked(app.run()).selectbox, "Change a column").set_value("Sales").run())
    checked(widget(app.selectbox, "Far values are").set_value(True).run())
    assert app.session_state["project"].choices.preparation.keep_outliers == ("Sales",)
    assert not app.warning


def pinned_total(**choices):
    pin = Pin("summary", Choices(summary=SummarySettings("sales", (), "sum"), **choices))
    return {"report": ReportSettings(pins=(pin,)), "roles": Roles("sales")}


def test_a_new_file_with_a_renamed_column_is_matched_or_starts_afresh():
    kept, june = pinned_total(), "date,shop,turnover\n2024-03-01,A,6\n2024-03-01,B,60\n"
    app = paste(open_page("data", SALES, **kept), june)
    assert widget(app.selectbox, "“sales” is now").value == "turnover"
    assert project(app).dataset.name == "table.csv"
    assert list(project(press(app, "Run with these columns")).dataset.table.frame["sales"]) == [6, 60]
    assert project(app).choices.report == kept["report"] and project(app).earlier.name == "table.csv"
    press(paste(press(app, "Undo"), june), "Start afresh with it")
    assert project(app).choices == Choices() and "1 pinned answer" in words(app)


def test_a_new_file_that_lacks_a_needed_column_names_it():
    app = paste(open_page("data", SALES, **pinned_total()), "date,shop\n2024-03-01,A\n2024-03-02,B\n")
    assert "lacks columns that the project needs: “sales”" in words(app)
    assert project(press(app, "Dismiss")).dataset.name == "table.csv" and not app.error


def test_another_sheet_says_that_pins_follow_it_and_the_report_keeps_the_earlier_figure():
    sheets = {"Budget": (1000, 23), "Actual": (2000, 46)}
    book = xlsx({name: [["shop", "sales"], *zip("AB", sales, strict=True)] for name, sales in sheets.items()})
    app = open_page("data", book, **pinned_total())
    assert "also has “Actual”" in words(app)
    assert "now take its answers from “table.csv, sheet Actual”" in words(choose(app, "Sheet", "Actual"))
    report = open_page("report", project(app))
    assert "2,046" in words(report) and "Before, on table.csv, sheet Budget" in words(report)
    assert "1,023" in words(report)


def test_a_pins_card_shows_its_filter():
    only_b = Preparation((Filter("shop", ("B",)),))
    app = open_page("report", SALES, **pinned_total(preparation=only_b))
    assert "kept 2 of 4 rows: those where “shop” is “B”" in words(app)


def test_the_readers_questions_are_settled_on_the_page():
    rows = [["k", "v"], ["a", 1], ["b", 5], ["c", 9]]
    book = xlsx({"S": rows}, extra=lambda book, sheet: sheet.set_row(2, options={"hidden": True}))
    app = press(open_page("data", book), "Leave them out")
    assert list(app.dataframe[0].value["v"]) == [1, 9] and not app.warning
    app = choose(open_page("data", b"Date,v\n16695,1\n16880,5\n"), "Days count from", 1960)
    assert app.dataframe[0].value["Date"][0] == pd.Timestamp("2005-09-16") and not app.warning
    app = open_page("data", "Año,v\nCoruña,1\nLeón,5\n".encode("cp1252"))
    assert "Año Coruña · Western European (Windows)" in widget(app.selectbox, "Encoding").options
    assert "This gives “Año”, “Coruña” and “León”" in words(choose(app, "Encoding", "cp1252"))
