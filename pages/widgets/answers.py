"""An answer on a page. Every page lays it out alike: the words, one picture, the grade, then details."""

import html
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.resources import files
from typing import Any

import streamlit as st

from core.project import Pin
from core.questions.answer import Answer, Chart
from core.questions.grading import GRADE_WORDS
from core.questions.pins import PinnedAnswer, pin_of, with_pins

from . import jobs, show, state

_GRADE_LOOKS = {
    "good": ("green", "check"),
    "fair": ("orange", "warning"),
    "poor": ("red", "close"),
    "open": ("blue", "help"),
}
_COPY_SCRIPT = (files("core.export") / "copy.js").read_text("utf-8")
_BUTTON_STYLE = (
    "min-height: 2.5rem; padding: 0 .75rem; border: 1px solid #80808055; border-radius: .5rem; "
    "background: none; color: inherit; font-size: .875rem; cursor: pointer"
)


def present(answer: Answer[Any], picture: Callable[[], object] | None = None) -> None:
    """`picture` draws in place of the answer's chart, where that has controls or can be clicked."""
    show.headline(answer.headline, answer.caveats)
    if answer.context:
        show.caption(" ".join(answer.context))
    if answer.grade == "poor":  # That changes the answer, so it cannot wait below the picture.
        grade(answer)
    if picture:
        picture()
    elif answer.chart:
        chart(answer.chart)
    if answer.grade != "poor":
        grade(answer)
    project = state.shown()
    pins, pin = [*(project.choices.report.pins or ())], pin_of(project, answer, jobs.run)
    place = next(
        (k for k, each in enumerate(pins) if (each.question, each.choices) == (pin.question, pin.choices)),
        None,
    )
    pin = pin if place is None else pins.pop(place)
    advice(PinnedAnswer(pin, answer).advice)
    with st.container(horizontal=True, vertical_alignment="center"):
        if kept := _pin_buttons(answer, pin, pinned=place is not None):
            pins.insert(len(pins) if place is None else place, kept)
            state.switch(with_pins(project, tuple(pins)))
        copy_button("Copy the answer", answer.headline)


def grade(answer: Answer[Any]) -> None:
    colour, icon = _GRADE_LOOKS[answer.grade]
    reason = "See the warning above." if answer.reason in answer.caveats else answer.reason
    st.markdown(f":{colour}-badge[:material/{icon}: {GRADE_WORDS[answer.grade]}] {show.plain(reason)}")


def advice(text: str) -> None:
    if text:
        st.markdown(f"**What follows:** {show.plain(text)}")


def advice_box(pin: Pin, proposed: str, key: str) -> str | None:
    """What `Pin.advice` is to be."""
    hint = (
        "What the report advises. Empty leaves it out. Your own words stay as they "
        "are when the numbers change."
    )
    text = st.text_area(
        "What follows",
        proposed if pin.advice is None else pin.advice,
        key=f"{key}-advice-{hash(proposed)}",
        help=hint,
    )
    return None if text.strip() == proposed else text


def _pin_buttons(answer: Answer[Any], pin: Pin, *, pinned: bool) -> Pin | None:
    """The pin to keep, if a button says so."""
    pressed = st.button(
        "In the report" if pinned else "Add to report",
        key=f"pin-{pin.question}",
        icon=":material/check:" if pinned else ":material/push_pin:",
        disabled=pinned,
        help="The report, on Save and share, keeps this answer whatever you try next.",
    )
    key = state.key(f"advice-{pin.question}")
    with st.popover("Edit the advice", icon=":material/edit:", key=f"{key}-box"), st.form(key, border=False):
        own = advice_box(pin, answer.advice, key)
        if st.form_submit_button("Keep in the report"):
            return replace(pin, advice=own)
    return pin if pressed else None


def copy_button(label: str, text: str) -> None:
    button = f'<button data-copy="{html.escape(text)}" style="{_BUTTON_STYLE}">{html.escape(label)}</button>'
    st.html(f"{button}<script>{_COPY_SCRIPT}</script>", width="content", unsafe_allow_javascript=True)


def chart(drawn: Chart) -> None:
    show.chart(drawn.figure, drawn.title)
    if drawn.caption:
        show.caption(drawn.caption)


def further_charts(charts: Iterable[Chart]) -> None:
    for each in charts:
        st.subheader(each.title, anchor=False)
        chart(each)


def footnotes(answer: Answer[Any]) -> None:
    """The end of a page: the notes that do not change the answer."""
    show.notes(answer.folded)
