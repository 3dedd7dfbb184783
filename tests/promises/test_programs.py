"""A program written against a release keeps working."""

import re
import shutil

import pytest

from tests.export.conftest import FILE, awkward_file

from .frozen import ANSWERS, ASSERT_SAME, RELEASE_1, SAMPLES

RESULT_NAMES = {"fit": "fit", "causes": "graph", "what_if": "result", "forecast": "result"}


def test_the_examples_of_the_released_manual_run(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    examples = re.findall("```python\n(.*?)```", (RELEASE_1 / "api.md").read_text("utf-8"), re.DOTALL)
    names = {}
    exec("".join(examples).replace("whycast.core", "core"), names)

    assert all(isinstance(note, str) for note in (*names["table"].notes, *names["ready"].notes))
    assert "Price (1 step earlier)" in names["ready"].frame
    assert names["panel"].shape == names["filled"].shape == (182, 8)
    assert isinstance(names["filled"].attrs["notes"], list | tuple)
    assert list(names["fit"].weight_intervals()) == ["weight", "standard_error", "lower", "upper"]
    assert list(names["fit"].predict(names["cars"])) == ["mean", "lower", "upper"]
    edges = "cause effect weight directed support verdict reason strength link_support"
    assert set(edges.split()) <= set(names["graph"].edges)
    assert all(check.kind and check.status and check.columns is not None for check in names["graph"].checks)
    assert names["effect"].lower < ANSWERS["factory"]["what_if"]["estimate"] < names["effect"].upper
    assert names["pair"].cause == names["speed"]
    assert names["result"].mean.shape == (12, 8)
    assert list(names["result"].total) == ["mean", "lower", "upper"]
    errors = "method window cutoff series absolute_error absolute_actual nd"
    assert set(errors.split()) <= set(names["test"].errors)


@pytest.mark.parametrize("path", sorted((RELEASE_1 / "scripts").iterdir()), ids=lambda path: path.stem)
def test_a_released_script_gives_its_numbers(path, tmp_path, monkeypatch):
    project, question = path.stem.split("_", 1)
    shutil.copy(SAMPLES / "shops.csv", tmp_path)
    (tmp_path / "awkward.csv").write_bytes(awkward_file())
    monkeypatch.chdir(tmp_path)
    names = {}
    # Windows allows no quotation mark in a file's name.
    exec(path.read_text("utf-8").replace(repr(FILE), "'awkward.csv'"), names)
    result = names[RESULT_NAMES[question]]
    if expected := ANSWERS[project].get(question):
        ASSERT_SAME[question](result, expected)
    else:
        assert result.mean.shape == (13, 8)
