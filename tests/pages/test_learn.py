import pytest

from core.lessons.exercises.graphs import first_cause

from ..questions.fit.test_fit import wave
from .driver import checked, open_page, widget, words

SCREENS = [
    *({"fitting": part} for part in ("Fit", "Least squares", "Bias and variance", "Posterior", "Evidence")),
    *(
        {"lesson": "2. Correlation", "causation": part}
        for part in ("Same correlation", "Seeing and doing", "Experiment", "Adjusting")
    ),
    *(
        {"lesson": lesson}
        for lesson in (
            "3. Unmixing",
            "4. Which way",
            "5. Discovery",
            "6. Many series",
            "7. Holding fixed",
            "8. An event",
        )
    ),
]


def charts(app):
    return [chart.proto.spec for chart in app.get("plotly_chart")]


@pytest.mark.parametrize("query", SCREENS, ids=str)
def test_each_screen_holds_still_until_asked_and_works_at_its_extremes(query):
    app = open_page("learn", query=query)
    first = charts(app)
    assert app.title[0].value.endswith("?")
    assert first and charts(app.run()) == first
    assert charts(checked(widget(app.button, "New noise").click().run())) != first
    for end in ("min", "max"):
        for slider in app.slider:
            slider.set_value(type(slider.value)(getattr(slider, end)))
        assert len(charts(checked(app.run()))) == len(first)
        assert "nan" not in words(app).split()


def test_the_address_sets_the_controls_within_their_ranges():
    app = open_page("learn", query={"size": "1", "points": "100000", "seed": "12", "penalty": "-3"})
    assert [each.value for each in (*app.slider, *app.select_slider, *app.number_input)] == [
        1,
        10,
        "None",
        12,
    ]
    assert "Underfitting" in words(app)
    assert open_page("learn", query={"fitting": "Least squares", "tilt": "nan"}).slider[0].value == 0.5


def test_a_fault_at_no_strength_is_not_told_as_a_fault():
    app = open_page("learn", query={"lesson": "5. Discovery", "fault": "Gaussian noise", "severity": "0.0"})
    assert "Nothing is broken" in words(app) and "bell-shaped" not in words(app)
    checked(widget(app.slider, "How badly").set_value(1.0).run())
    assert "bell-shaped" in words(app) and "What to try" not in words(app)


def test_simulated_data_goes_to_an_analysis_page_with_its_settings():
    app = open_page("learn", query={"size": "3"})
    checked(widget(app.button, "Open this data in Fit a curve").click().run())
    assert app.title[0].value == "Fit a curve"
    assert "Noisy sine (simulated)" in words(app)
    assert app.session_state["project"].choices.fit.size == 3


def test_a_visitors_table_is_replaced_only_when_they_agree():
    app = open_page("learn", wave())
    assert "This replaces your table, table.csv" in words(app)
    assert not [button for button in app.button if button.label.startswith("Open this data")]
    checked(widget(app.button, "Replace my table").click().run())
    assert len(app.session_state["project"].dataset.table.frame) == 10


SANDBOXES = [
    {"lesson": lesson, key: part}
    for lesson, key, parts in (
        ("Draw points", "drawing-points", ("Fit", "Two weights", "Kernel")),
        ("Draw a graph", "drawing-graph", ("Draw", "Compare", "Step by step", "More rows", "Set a column")),
        ("Build series", "building-series", ("Y and F times X", "Patterns and lags", "One series")),
    )
    for part in parts
]


@pytest.mark.parametrize("query", SANDBOXES, ids=str)
def test_each_part_of_a_sandbox_works_at_its_extremes(query):
    app = open_page("learn", query=query)
    count = len(charts(app))
    for end in ("min", "max"):
        for slider in app.slider:
            slider.set_value(type(slider.value)(getattr(slider, end)))
        for slider in app.select_slider:
            slider.set_value(
                float(slider.options[-(end == "max")])
                if slider.label != "Rows"
                else int(slider.options[-(end == "max")])
            )
        assert len(charts(checked(app.run()))) == count > 0
        assert "nan" not in words(app).split() and not app.error


def test_the_address_carries_a_drawing_and_a_damaged_one_says_so():
    app = open_page("learn", query={"lesson": "Draw a graph"})
    checked(widget(app.text_input, "Name").set_value("<b>$x$").run())
    code = "".join(app.query_params["drawn"])
    other = open_page("learn", query={"lesson": "Draw a graph", "drawn": code})
    assert charts(other) == charts(app) and "<b>$" not in charts(other)[0].replace("\\u003c", "<")
    for lesson in ({"lesson": "Draw a graph"}, {"lesson": "Exercises", "exercise": "From a sandbox"}):
        assert "damaged" in words(open_page("learn", query=lesson | {"drawn": code[:-9]}))


def test_a_loop_is_refused_and_the_weight_goes_back():
    app = open_page("learn", query={"lesson": "Draw a graph"})
    widget(app.selectbox, "From").set_value(3)
    checked(widget(app.selectbox, "To").set_value(0).run())
    checked(widget(app.slider, "Weight").set_value(1.0).run())
    assert "That would make a loop" in words(app) and widget(app.slider, "Weight").value == 0


def test_an_exercise_hides_its_truth_until_it_is_answered():
    app = open_page("learn", query={"lesson": "Exercises", "exercise": "Graphs: the first cause"})
    assert "Only" not in words(app) and not any("The truth" in chart for chart in charts(app))
    checked(app.pills[0].set_value(first_cause(4).solution).run())
    checked(widget(app.button, "Reveal").click().run())
    assert "Right." in words(app) and "1 of 1" in words(app) and "The truth" in charts(app)[0]


def test_the_campaigns_data_opens_on_its_impact():
    app = open_page("learn", query={"lesson": "8. An event"})
    assert "90% interval" in words(app)
    checked(widget(app.button, "Open this data in What changed").click().run())
    assert app.session_state["changed-view"] == "An event's impact"
