"""What users stored with a release opens whole, with the columns and settings that it was saved with."""

from dataclasses import MISSING, fields, is_dataclass
from typing import get_args, get_type_hints

import pandas as pd
import pytest

from core.export.project_file import open_project, save_project
from core.project import ANALYSES, Choices
from core.questions.answer import directly
from core.questions.pins import answer_pin, pins_of
from core.questions.table import ready_table

from . import version_2
from .frozen import ANSWERS, ASSERT_SAME, RELEASE_1


@pytest.mark.parametrize("name", ANSWERS)
def test_a_version_1_project_gives_its_answers_also_when_saved_again(name):
    expected = ANSWERS[name]
    opened = open_project((RELEASE_1 / "projects" / f"{name}.whycast").read_bytes())
    project = open_project(save_project(opened))
    assert project.choices == opened.choices
    frame = ready_table(project, directly).frame
    assert (list(frame.columns), len(frame)) == (expected["columns"], expected["rows"])
    pins = pins_of(project.choices)
    assert [pin.question for pin in pins] == expected["analyses"]
    for pin in pins:
        ASSERT_SAME[pin.question](answer_pin(project, pin, directly).answer.result, expected[pin.question])


@pytest.fixture(scope="module")
def second():
    return open_project(version_2.FILE.read_bytes())


def test_a_version_2_project_opens_whole(second):
    written = version_2.project()
    assert second.choices == written.choices
    assert second.dataset.table.found == written.dataset.table.found
    pd.testing.assert_frame_equal(second.dataset.table.frame, written.dataset.table.frame)


def test_every_question_of_a_version_2_project_is_answered(second):
    answered = [answer_pin(second, pin, directly) for pin in second.choices.report.pins]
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


def test_the_version_2_project_uses_every_setting(second):
    """If this fails, a setting is new: see `version_2.py`."""
    settings = {(kind.__name__, field.name) for kind in declared(Choices, set()) for field in fields(kind)}
    assert set(used(second.choices)) == settings
