"""One Undo for every change of the project, at the top of every page's sidebar."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from . import state
from .undo_history import UndoHistory

_BUTTONS = (
    ("undo", state.undo, "Takes back the latest change of the table or of a setting, on any page."),
    ("redo", state.redo, "Makes the change again."),
)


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
    row = slot.container(horizontal=True, gap="medium")
    for (name, travel, tip), can in zip(_BUTTONS, able, strict=True):
        look: dict[str, Any] = {"type": "tertiary", "icon": f":material/{name}:", "disabled": not can}
        row.button(name.capitalize(), f"{name}-{able}", tip, travel, **look)
    return able
