"""One Undo for every change of the project, at the top of every page's sidebar."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from . import state
from .undo_history import UndoHistory


@contextmanager
def offered(page: str) -> Iterator[None]:
    """Wraps the drawing of a page. All that it changes is one step."""
    history = state.history()
    slot = st.sidebar.empty()
    before = _buttons(slot, history)
    with history.drawing((page, state.key("widgets"))):
        yield
    if before != (bool(history.past), bool(history.future)):
        _buttons(slot, history)


def _buttons(slot: st.delta_generator.DeltaGenerator, history: UndoHistory) -> tuple[bool, bool]:
    """Draws the buttons, and says which of the two can be pressed."""
    able = bool(history.past), bool(history.future)
    with slot.container(horizontal=True, gap="medium"):
        st.button(
            "Undo",
            key=f"undo-{able}",
            on_click=state.undo,
            disabled=not history.past,
            type="tertiary",
            icon=":material/undo:",
            help="Takes back the latest change of the table or of a setting, on any page.",
        )
        st.button(
            "Redo",
            key=f"redo-{able}",
            on_click=state.redo,
            disabled=not history.future,
            type="tertiary",
            icon=":material/redo:",
            help="Makes the change again.",
        )
    return able
