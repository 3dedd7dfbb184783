import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.export.project_file import open_project, save_project
from core.export.rerun import rerun
from core.project import Dataset, Project
from core.samples import example_files
from core.tables.reading.reader import Reading
from core.tables.settings import Preparation

from .conftest import COST, PRICE, awkward_file, pinned_in

VERSION_1 = Path(__file__).parents[1] / "promises/release_1/projects/awkward.whycast"


def rewritten(content, change=lambda document: None, **members):
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        files = {name: old.read(name) for name in old.namelist()}
    change(document := json.loads(files["project.json"]))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        for name, member in (files | {"project.json": json.dumps(document)} | members).items():
            new.writestr(name, member)
    return buffer.getvalue()


def test_a_saved_project_opens_with_the_same_numbers(project, pinned):
    opened = open_project(save_project(project))
    assert opened.choices == project.choices
    assert opened.dataset.table.notes == project.dataset.table.notes
    for saved, again in zip(pinned, pinned_in(opened), strict=True):
        before, after = saved.answer, again.answer
        assert (before.headline, before.notes, before.checks) == (after.headline, after.notes, after.checks)
        for name, table in before.details.tables.items():
            pd.testing.assert_frame_equal(table, after.details.tables[name], check_exact=True)


def test_a_version_1_file_opens_whole(project):
    """The file stands for what users have saved. Never write it again."""
    opened = open_project(VERSION_1.read_bytes())
    pins = {pin.question: pin.choices for pin in opened.choices.report.pins}
    assert list(pins) == ["fit", "causes", "what_if", "forecast"]
    for part in ("fit", "causes", "panel", "forecast", "plan"):
        assert getattr(opened.choices, part) == getattr(pins["fit"], part) == getattr(project.choices, part)
    assert opened.choices.reading == project.choices.reading
    assert opened.choices.preparation == replace(project.choices.preparation, centre=())
    assert pins["what_if"].preparation == project.choices.preparation
    assert opened.dataset.name == project.dataset.name
    pd.testing.assert_frame_equal(opened.dataset.table.frame, project.dataset.table.frame)


def test_a_key_that_version_1_left_out_keeps_its_meaning_and_a_doubt_stays_one():
    def shorten(document):
        document["choices"] = {"fit": {"target": "y", "inputs": ["x"]}, "panel": {}, "causes": {}}
        document["table"] |= {"notes": ["plain", "check this"], "doubts": ["check this"]}

    opened = open_project(rewritten(VERSION_1.read_bytes(), shorten))
    assert (opened.choices.fit.basis, opened.choices.fit.method) == ("polynomial", "bayes")
    assert (opened.choices.panel.combine, opened.choices.panel.absent) == ("sum", "missing")
    assert opened.choices.causes.resamples == 200
    assert open_project(save_project(opened)).dataset.table.doubts == ("check this",)


def test_every_kind_of_column_survives():
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2024-03-30", periods=3, freq="D", tz="Europe/Berlin"),
            "code": ["007", None, "NA"],
            "count": [2**53 + 1, 0, -1],
            "": [0.1, float("nan"), 1e300],
        }
    )
    opened = open_project(save_project(Project(Dataset("t", Reading(frame)))))
    pd.testing.assert_frame_equal(opened.dataset.table.frame, frame, check_exact=True)


@pytest.mark.parametrize("path", example_files().values(), ids=lambda path: path.stem)
def test_the_examples_open(path):
    opened = open_project(path.read_bytes())
    assert opened.dataset.sample == path.stem
    assert opened.choices.report.title in example_files()


def test_a_template_holds_no_data_and_applies_to_a_new_file(project):
    content = save_project(project, with_data=False)
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["project.json"]
    template = open_project(content)
    assert template.dataset is None
    applied = rerun(template, "next.csv", awkward_file(seed=1))
    assert replace(applied.choices, reading=project.choices.reading) == project.choices
    assert not applied.dataset.table.frame.equals(project.dataset.table.frame)


def test_a_template_names_every_missing_column(project):
    renamed = awkward_file().replace(PRICE.encode(), b"x").replace(COST.encode(), b"y")
    with pytest.raises(InputError, match="lacks columns") as refusal:
        rerun(project, "next.csv", renamed)
    assert set(refusal.value.matches) == {PRICE, COST}


def test_a_template_finds_the_columns_that_its_preparation_makes(project):
    fit = replace(project.choices.fit, inputs=(f"log of {PRICE}",))
    choices = replace(
        project.choices, preparation=Preparation(logs=(PRICE,)), fit=fit, causes=None, what_if=None
    )
    template = open_project(save_project(Project(None, choices)))
    assert replace(rerun(template, "next.csv", awkward_file()).choices, reading=choices.reading) == choices


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda document: document.update(version=4, choices="anything"), "newer Whycast"),
        (lambda document: document.update(version=0), "version 0, which no Whycast"),
        (lambda document: document.update(version=-1), "version -1, which no Whycast"),
        (lambda document: document.update(format="other"), "not a Whycast project"),
        (lambda document: document["choices"]["causes"].update(resamples=10**9), "“resamples”"),
        (lambda document: document["choices"]["forecast"].update(horizon=10**9), "“horizon”"),
        (lambda document: document["choices"]["fit"].update(size="big"), "choices.fit.size"),
        (lambda document: document.update(padding=" " * 2**24), "too large"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(project, change, words):
    with pytest.raises(InputError, match=words):
        open_project(rewritten(save_project(project), change))


def test_a_table_that_unpacks_too_far_is_refused(project, monkeypatch):
    monkeypatch.setattr("core.tables.reading.parquet.MAX_UNPACKED_BYTES", 2**20)
    repeated = pd.DataFrame({"text": ["x" * 1000] * 5000}).to_parquet()
    with pytest.raises(InputError, match="unpacks to more than"):
        open_project(rewritten(save_project(project), **{"table.parquet": repeated}))


@given(st.data())
def test_a_damaged_file_is_refused_or_opens_unchanged(project, data):
    content = bytearray(save_project(project))
    with pytest.raises(InputError):
        open_project(bytes(content[: data.draw(st.integers(0, len(content) - 1))]))
    content[-data.draw(st.integers(1, 150) | st.integers(1, len(content)))] ^= data.draw(st.integers(1, 255))
    with suppress(InputError):
        assert save_project(open_project(bytes(content))) == save_project(project)


def test_a_version_2_search_that_the_report_lacks_is_added_to_it():
    def pin_another(document):
        other = {"causes": {"method": "pc", "plain": True}}
        document["choices"]["report"]["pins"] = [{"question": "causes", "choices": other}]

    content = (VERSION_1.parents[2] / "release_2/projects/plain.whycast").read_bytes()
    pins = open_project(rewritten(content, pin_another)).choices.report.pins
    searches = [(pin.question, pin.choices.causes.method, pin.choices.preparation.lagged) for pin in pins]
    assert searches == [("causes", "pc", ()), ("causes", "auto", ("Price",)), ("what_if", "auto", ("Price",))]
