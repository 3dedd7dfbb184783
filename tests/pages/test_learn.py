import pytest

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
