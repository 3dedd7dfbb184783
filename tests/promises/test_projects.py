"""What users stored with a release opens whole, with the columns and settings that it was saved with."""

import io
import json
import zipfile
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import get_args, get_type_hints

import pandas as pd
import pytest

from core.export.project_file import open_project, save_project
from core.export.record import rerun_notes
from core.export.rerun import rerun
from core.project import ANALYSES, Choices
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.pins import answer_pin, pins_of
from core.questions.table import ready_table

from . import version_3
from .frozen import ANSWERS_1, ANSWERS_2, RELEASE_1, RELEASE_2, assert_same

SAVED = {
    f"{release.name}-{name}": (release / "projects" / f"{name}.whycast", expected)
    for release, answers in ((RELEASE_1, ANSWERS_1), (RELEASE_2, ANSWERS_2))
    for name, expected in answers.items()
}
# Their forecasts take ten seconds, and the manual's examples and release 1 make the same ones.
ONLY_OPENED = ("release_2-cafes", "release_2-pedestrians")
# What the migration from version 2 turns into other settings.
CONVERTED = ("remedies", "plain", "uncentred", "undo_logs")


def assert_answers(project, expected, *, computed=True):
    frame = ready_table(project, directly).frame
    assert (list(frame.columns), len(frame)) == (expected["columns"], expected["rows"])
    pins = pins_of(project.choices)
    assert [pin.question for pin in pins] == [each["question"] for each in expected["pins"]]
    for pin, numbers in zip(pins if computed else (), expected["pins"], strict=computed):
        asked = replace(project, choices=replace(pin.choices, reading=project.choices.reading))
        assert_same(ask(pin.question, asked, directly).result, numbers)


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_project_gives_its_answers_also_when_saved_again(name):
    path, expected = SAVED[name]
    opened = open_project(path.read_bytes())
    project = open_project(save_project(opened))
    assert project.choices == opened.choices
    assert_answers(project, expected, computed=name not in ONLY_OPENED)


@pytest.mark.parametrize("name", ["with_outline", "without_outline"])
def test_a_version_2_template_gives_its_projects_answers(name):
    template = open_project((RELEASE_2 / "templates" / f"{name}.whycast").read_bytes())
    project = rerun(template, "shops.csv", (RELEASE_2 / "shops.csv").read_bytes())
    assert_answers(project, ANSWERS_2["plain"])
    assert not rerun_notes(project, [])


def test_the_pages_of_a_converted_project_go_on_with_the_full_search():
    project = open_project(SAVED["release_2-plain"][0].read_bytes())
    assert not project.choices.preparation.centre
    graph = ask("causes", project, directly).result
    assert (graph.roles.outcome, graph.roles.groups) == ("Units", ("Shop",))
    assert ask("what_if", project, directly).result.effect.estimate == pytest.approx(-30, abs=5)


def leaves(value, path=()):
    """Each value of a JSON document, by where it stands."""
    if not isinstance(value, dict | list) or not value:
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {where: leaf for key, part in parts for where, leaf in leaves(part, (*path, key)).items()}


def stored(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        document = json.loads(archive.read("project.json"))
        return leaves({key: document[key] for key in ("table", "choices")}), archive.read("table.parquet")


@pytest.mark.parametrize("name", [name for name in ANSWERS_2 if name not in ("plain", "prepared")])
def test_a_version_2_project_keeps_every_setting_and_cell(name):
    content = (RELEASE_2 / "projects" / f"{name}.whycast").read_bytes()
    (before, table), (after, again) = stored(content), stored(save_project(open_project(content)))
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(again)), pd.read_parquet(io.BytesIO(table)))
    # A pin with a search of its own gets other roles and another preparation. Its answer is compared above.
    searches = {where[:4] for where, value in before.items() if where[-1] == "plain" and value}
    changed = [
        where
        for where, value in before.items()
        if after.get(where, MISSING) != value
        and not set(where) & set(CONVERTED)
        and not (where[:4] in searches and where[5] in ("roles", "preparation"))
    ]
    assert changed == []


@pytest.fixture(scope="module")
def third():
    return open_project(version_3.FILE.read_bytes())


def test_a_version_3_project_opens_whole(third):
    written = version_3.project()
    assert third.choices == written.choices
    assert third.dataset.table.found == written.dataset.table.found
    pd.testing.assert_frame_equal(third.dataset.table.frame, written.dataset.table.frame)


def test_every_question_of_a_version_3_project_is_answered(third):
    answered = [answer_pin(third, pin, directly) for pin in third.choices.report.pins]
    assert {each.pin.question for each in answered if each.answer.headline} == set(ANALYSES)


def declared(kind, found):
    """Adds every settings class that this type can hold to `found`."""
    if not is_dataclass(kind):
        for inner in get_args(kind):
            declared(inner, found)
    elif kind not in found:
        found.add(kind)
        for inner in get_type_hints(kind).values():
            declared(inner, found)
    return found


def used(value):
    """The class and name of each setting, at any depth, that is not at its default."""
    if isinstance(value, tuple):
        for each in value:
            yield from used(each)
    for field in fields(value) if is_dataclass(value) else ():
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if (setting := getattr(value, field.name)) != default:
            yield type(value).__name__, field.name
            yield from used(setting)


def test_the_version_3_project_uses_every_setting(third):
    """If this fails, a setting is new: see `version_3.py`."""
    settings = {(kind.__name__, field.name) for kind in declared(Choices, set()) for field in fields(kind)}
    assert set(used(third.choices)) == settings
