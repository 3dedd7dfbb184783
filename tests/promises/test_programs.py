"""A program written against a release keeps working."""

import re
import shutil

import pytest

from tests.export.conftest import FILE, awkward_file

from .frozen import ANSWERS_1, ANSWERS_2, RELEASE_1, RELEASE_2, SAMPLES, assert_same

RESULT_NAMES = {
    "causes": "graph",
    "drivers": "found",
    "what_if": "result",
    "forecast": "result",
    "impact": "event",
}


def run_examples(page, names):
    examples = re.findall("```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    exec("".join(examples).replace("whycast.core", "core"), names)
    return names


def run_script(path, question):
    names = {}
    # Windows allows no quotation mark in a file's name.
    exec(path.read_text("utf-8").replace(repr(FILE), "'awkward.csv'"), names)
    return names[RESULT_NAMES.get(question, question)]


@pytest.mark.parametrize("release", [RELEASE_1, RELEASE_2], ids=lambda path: path.name)
def test_the_examples_of_a_released_manual_run(release, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    names = run_examples(release / "api.md", {})

    assert all(isinstance(note, str) for note in (*names["table"].notes, *names["ready"].notes))
    assert "Price (1 step earlier)" in names["ready"].frame
    assert names["panel"].shape == names["filled"].shape == (182, 8)
    assert isinstance(names["filled"].attrs["notes"], list | tuple)
    assert list(names["fit"].weight_intervals()) == ["weight", "standard_error", "lower", "upper"]
    assert list(names["fit"].predict(names["cars"])) == ["mean", "lower", "upper"]
    edges = "cause effect weight directed support verdict reason strength link_support"
    assert set(edges.split()) <= set(names["graph"].edges)
    assert all(check.kind and check.status and check.columns is not None for check in names["graph"].checks)
    assert names["effect"].lower < ANSWERS_1["factory"]["what_if"]["estimate"] < names["effect"].upper
    assert names["pair"].cause == names["speed"]
    assert names["result"].mean.shape == (12, 8)
    assert list(names["result"].total) == ["mean", "lower", "upper"]
    errors = "method window cutoff series absolute_error absolute_actual nd"
    assert set(errors.split()) <= set(names["test"].errors)
    if release == RELEASE_2:
        assert_further_examples(names)


def assert_further_examples(names):
    """What the second manual shows beyond the first."""
    assert {"delay", "link", "direction", "shape"} <= set(names["graph"].edges)
    assert names["found"].table["column"][0] == names["found"].strongest_lever == "Overtime"
    assert 10 <= names["best"].setting["Commute (minutes)"] <= 40
    assert names["price"].lower < ANSWERS_2["shops"]["pins"][1]["estimate"] < names["price"].upper
    assert names["event"].lower > 0 > names["dearer"].upper
    assert names["change"].parts["contribution"].sum() == pytest.approx(names["change"].total)
    # The page on planning asks for the same forecast as the manual, which has just been made.
    names["forecast"] = lambda *_, **__: names["planned"]
    run_examples(RELEASE_2 / "planning.md", names)
    assert names["refit"].series == ("Station",) and names["dearer"].upper < 0


@pytest.mark.parametrize("path", sorted((RELEASE_1 / "scripts").iterdir()), ids=lambda path: path.stem)
def test_a_script_of_release_1_gives_its_numbers(path, tmp_path, monkeypatch):
    project, question = path.stem.split("_", 1)
    shutil.copy(SAMPLES / "shops.csv", tmp_path)
    (tmp_path / "awkward.csv").write_bytes(awkward_file())
    monkeypatch.chdir(tmp_path)
    result = run_script(path, question)
    if expected := ANSWERS_1[project].get(question):
        assert_same(result, {"question": question, **expected})
    else:
        assert result.mean.shape == (13, 8)


@pytest.mark.parametrize("path", sorted((RELEASE_2 / "scripts").iterdir()), ids=lambda path: path.stem)
def test_a_script_of_release_2_gives_its_numbers(path, monkeypatch):
    project, place, question = path.stem.split("-")
    monkeypatch.chdir(RELEASE_2)
    result, expected = run_script(path, question), ANSWERS_2[project]["pins"][int(place)]
    if question == "what_if" and "uncentred" not in path.read_text("utf-8"):
        # Its value of 0.6 was a distance from the average price, and is now a price: see CHANGELOG.md.
        assert result.scenario.loc["Price", "after"] == 0.6 and result.notes[0].kind == "outside"
        expected = expected | {"rises": {}}
    assert_same(result, expected)
