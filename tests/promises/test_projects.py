"""What users stored with a release opens whole, with the columns and settings that it was saved with."""

import pytest

from core.answers.answer import directly
from core.answers.pins import answer_pin, pins_of
from core.answers.table import ready_table
from core.export.project_file import open_project, save_project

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
