"""The answers in the report, each with the buttons that order, retitle, reopen and remove it."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.export.moved import moved_figures
from core.export.record import source_words
from core.notes import as_note
from core.project import ANALYSES, Pin, Project
from core.questions.pins import PinnedAnswer, answer_pin, draft_pins, reopened, with_pins
from core.questions.table import ready_table
from pages.widgets import answers, asking, jobs, show, state

_ROWS_IN_VIEW = 4
_PLACES = {
    "summary": ("data", {"data-view": "Summarise"}),
    "shortlist": ("drivers", {"drivers-view": "Whom to call"}),
    "best": ("fit", {"fit-view": "Best setting"}),
    "effect": ("what_if", {"what-if-view": "Effect"}),
    "worth": ("what_if", {"what-if-view": "Is it worth it?"}),
    "budget": ("what_if", {"what-if-view": "Where to spend"}),
    "what_if": ("what_if", {"what-if-view": "By the graph"}),
    "forecast": ("forecast", {"forecast-view": "Forecast"}),
    "change": ("changed", {"changed-view": "Up or down"}),
    "causes": ("causes", {"causes-question": "The graph"}),
    "source": ("causes", {"causes-question": "Where did it start?"}),
    "odd": ("changed", {"changed-view": "Odd periods"}),
    "impact": ("changed", {"changed-view": "An event's impact"}),
}
"""The page and the view of each question that is not simply the page of its name."""


def answered(project: Project, pins: Sequence[Pin]) -> list[PinnedAnswer | InputError]:
    results: list[PinnedAnswer | InputError] = []
    for pin in pins:
        try:
            results.append(pinned := answer_pin(project, pin, jobs.run))
            moved_figures(pinned)  # A download is built outside the page's run, where no job can start.
        except InputError as problem:
            results.append(problem)
    return results


def draft_button(project: Project, *, primary: bool) -> None:
    hint = "What changed, the drivers and the outlook, as far as the table allows."
    if st.button(
        "Draft a report", icon=":material/edit_note:", type="primary" if primary else "secondary", help=hint
    ):
        _store(project, draft_pins(project, jobs.run))


def cards(project: Project, pins: Sequence[Pin], results: Sequence[PinnedAnswer | InputError]) -> None:
    exact = [
        each.pin if isinstance(each, PinnedAnswer) else pin for pin, each in zip(pins, results, strict=True)
    ]
    for position, result in enumerate(results):
        with st.container(border=True):
            if isinstance(result, PinnedAnswer):
                _finding(project, result, position)
            else:
                name = exact[position].title or ANALYSES[exact[position].question]
                show.warning(f"{name} is left out of the report. {result}")
            with st.container(horizontal=True):
                _buttons(project, exact, position, result if isinstance(result, PinnedAnswer) else None)


def _finding(project: Project, pinned: PinnedAnswer, position: int) -> None:
    st.subheader(show.plain(f"{position + 1}. {pinned.title}"), anchor=False)
    show.headline(pinned.answer.headline, pinned.answer.caveats)
    prepared = ready_table(Project(project.dataset, pinned.pin.choices), jobs.run).steps
    if filters := [note for note in prepared.notes if as_note(note).kind == "filter"]:
        st.markdown(f":material/filter_alt: {show.plain(' '.join(filters))}")
    if pinned.answer.asks:
        asking.draw(pinned.answer.asks[0], f"ask-{position}")
    else:
        answers.grade(pinned.answer)
        answers.advice(pinned.advice)
    if project.earlier and pinned.before and pinned.changed:
        show.caption(f"Before, on {source_words(project.earlier)}: {pinned.before.headline}")
    if len(moved := moved_figures(pinned)):
        height = "content" if len(moved) <= _ROWS_IN_VIEW else 35 * (_ROWS_IN_VIEW + 1) + 20
        show.table(moved, "The figures that moved", rounded=True, height=height, key=f"moved-{position}")
    if pinned.pin.comment:
        show.text(pinned.pin.comment)


def _buttons(project: Project, pins: list[Pin], position: int, pinned: PinnedAnswer | None) -> None:
    pin, others = pins[position], pins[:position] + pins[position + 1 :]

    def pressed(label: str, icon: str, help: str, *, disabled: bool = False) -> bool:
        key = f"pin-{label}-{position}"
        return st.button(label, key, help, type="tertiary", icon=f":material/{icon}:", disabled=disabled)

    def put(new: Pin, place: int) -> None:
        _store(project, (*others[:place], new, *others[place:]))

    if pressed("Up", "arrow_upward", "Move it earlier in the report.", disabled=position == 0):
        put(pin, position - 1)
    if pressed("Down", "arrow_downward", "Move it later in the report.", disabled=position == len(others)):
        put(pin, position + 1)
    if edited := _edited(pin, position, pinned.answer.advice if pinned else ""):
        put(edited, position)
    if pinned and pressed("Reopen", "open_in_new", "Go to its page, with its settings, filters and roles."):
        page, view = _PLACES.get(pin.question, (pin.question, {}))
        st.session_state.update(view)
        state.switch(reopened(with_pins(project, tuple(pins)), pinned), page)
    if pressed("Remove", "delete", "Take it out of the report."):
        _store(project, others)


def _edited(pin: Pin, position: int, advice: str) -> Pin | None:
    key = state.key(f"pin-text-{position}")
    with (
        st.popover("Edit the words", icon=":material/edit:", type="tertiary", key=f"{key}-box"),
        st.form(key, border=False),
    ):
        title = st.text_input(
            "Title of this finding", pin.title, key=f"{key}-title", help="Heads it in the report."
        )
        comment = st.text_area("Comment", pin.comment, key=f"{key}-comment", help="Your own words, under it.")
        own = answers.advice_box(pin, advice, key)
        return (
            replace(pin, title=title, comment=comment, advice=own) if st.form_submit_button("Save") else None
        )


def _store(project: Project, pins: Sequence[Pin]) -> None:
    state.switch(with_pins(project, tuple(pins)))
