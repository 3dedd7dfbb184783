"""An address of a release opens the same page, with the settings that it carries."""

from urllib.parse import parse_qsl

import pytest

from tests.pages.driver import open_page

PAGES = {
    "": "Data",
    "data": "Data",
    "drivers": "Drivers",
    "fit": "Fit a curve",
    "causes": "Find causes",
    "what_if": "What if",
    "forecast": "Forecast",
    "changed": "What changed",
    "learn?lesson=4.+Which+way&rows=700": "Learn",
    "report": "Save and share",
}
LESSONS = [
    "lesson=1. Overfitting&fitting=Fit&basis=Gaussian bumps&size=4&penalty=0.01&points=25&seed=12",
    "fitting=Least squares&tilt=-0.3",
    "fitting=Bias and variance&basis=Sigmoid steps&size=2",
    "fitting=Posterior&arrived=9",
    "fitting=Evidence&points=30",
    "lesson=2. Correlation&causation=Same correlation&effect=0.1",
    "lesson=2. Correlation&causation=Seeing and doing&amount=-1.5&for=One country",
    "lesson=2. Correlation&causation=Experiment&countries=80",
    "lesson=2. Correlation&causation=Adjusting&wealth=true&mood=true&fame=true",
    "lesson=3. Unmixing&sources=Two Gaussian noises&overlap=0.3&loudness=0.75",
    "lesson=4. Which way&shape=Spiky&gaussian=0.5&rows=700",
    "lesson=5. Discovery&fault=A curved link&severity=0.4",
    "lesson=6. Many series&hidden=0.2&zigzag=0.5&series=3",
    "lesson=7. Holding fixed&third=A collider&direct=0.4&seed=7",
    "lesson=8. An event&lift=9&market=5&spillover=0.25",
]


@pytest.mark.parametrize(("path", "title"), PAGES.items())
def test_a_released_address_opens_its_page(page, url, path, title):
    from playwright.sync_api import expect

    page.goto(f"{url}/{path}")
    expect(page).to_have_title(f"{title} · Whycast")


@pytest.mark.parametrize("query", LESSONS)
def test_a_lessons_address_sets_its_controls(query):
    settings = dict(parse_qsl(query))
    app = open_page("learn", query=settings)
    assert {key: str(app.session_state[key]).lower() for key in settings} == {
        key: value.lower() for key, value in settings.items()
    }
