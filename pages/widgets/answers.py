"""An answer on a page. Every page lays it out alike: the words, one picture, the grade, then details."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.answers.answer import Answer
from core.narration.story import GRADE_WORDS

from . import show

_GRADE_LOOKS = {"good": ("green", "check"), "fair": ("orange", "warning"), "poor": ("red", "close")}


def present(answer: Answer[Any], picture: Callable[[], object] | None = None) -> None:
    """`picture` draws in place of the answer's chart, where that has controls or can be clicked."""
    show.headline(answer.headline, answer.caveats)
    if answer.context:
        show.caption(" ".join(answer.context))
    if picture:
        picture()
    elif chart := answer.chart:
        show.chart(chart.figure, chart.title)
        if chart.caption:
            show.caption(chart.caption)
    grade(answer)


def grade(answer: Answer[Any]) -> None:
    colour, icon = _GRADE_LOOKS[answer.grade]
    st.markdown(f":{colour}-badge[:material/{icon}: {GRADE_WORDS[answer.grade]}] {show.plain(answer.reason)}")


def footnotes(answer: Answer[Any]) -> None:
    """The end of a page: the notes that do not change the answer."""
    show.notes(answer.folded)
