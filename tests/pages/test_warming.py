"""What is shelved at one start is what the pages ask for at the next."""

import pytest

from core.runtime import jobs as running
from core.runtime.jobs import Runner
from core.runtime.shelf import Shelf
from pages.widgets import jobs, warming

from .driver import open_page, words


@pytest.fixture(scope="module")
def warmed(tmp_path_factory):
    """The shelf, and the names of the functions whose results are on it."""
    shelf = Shelf(tmp_path_factory.mktemp("cache"))
    with pytest.MonkeyPatch.context() as patch:
        called = start(patch, shelf)
        warming.warm_up()
    return shelf, set(called)


def start(patch, shelf):
    """As a new server would. The list fills with the names of the functions that it computes."""
    called, call = [], running.call
    patch.setattr(
        running, "call", lambda function, *rest: called.append(function.__name__) or call(function, *rest)
    )
    patch.setattr(jobs, "SHELF", shelf)
    patch.setattr(jobs, "RUNNER", Runner(shelf=shelf))
    return called


@pytest.mark.parametrize(
    ("page", "analysis"),
    [
        ("drivers", "find_drivers"),
        ("fit", "fit_curve"),
        ("causes", "discover"),
        ("what_if", "compare_rows"),
        ("forecast", "forecast_panel"),
        ("changed", "compare"),
        ("report", "fit_curve"),
    ],
)
def test_a_page_opens_without_repeating_its_analysis(warmed, monkeypatch, page, analysis):
    shelf, shelved = warmed
    called = start(monkeypatch, shelf)
    assert "#####" in words(open_page(page))
    assert analysis in shelved
    assert analysis not in called


def test_a_visitors_table_is_never_shelved(tmp_path, monkeypatch):
    called = start(monkeypatch, Shelf(tmp_path / "cache"))
    open_page("fit", b"x,y\n" + b"".join(b"%d,%d\n" % (3 * row, row * row) for row in range(30)))
    assert called
    assert not (tmp_path / "cache").exists()
