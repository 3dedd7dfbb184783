"""A question to the visitor, where the answer's headline would stand."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.questions.asking import replied
from core.questions.asks import Ask, Unsettled

from . import show, state

_MOST_BUTTONS = 8


def draw(ask: Ask, key: str = "ask") -> None:
    with st.container(border=True):
        show.headline(ask.text)
        if ask.kind == "order" and len(ask.columns) > 1:
            _order(ask, key)
        elif len(ask.options) > _MOST_BUTTONS:
            box = state.key(key)
            st.selectbox(
                "Your reply",
                range(len(ask.options)),
                None,
                ask.options.__getitem__,
                key=box,
                on_change=lambda: _reply(ask, st.session_state[box]),
                placeholder="Choose one",
                label_visibility="collapsed",
                width=380,
            )
        else:
            with st.container(horizontal=ask.kind in ("outcome", "lever"), gap="small"):
                for place, option in enumerate(ask.options):
                    st.button(show.plain(option), key=f"{key}-{place}", on_click=_reply, args=(ask, place))
        st.caption(
            "Whycast asks only once. Every page uses your reply, and you can change it on the Data page."
        )


def _order(ask: Ask, key: str) -> None:
    """A before or an after for each column, which together pick one of the options."""
    boxes = [state.key(f"{key}-{name}") for name in ask.columns]
    with st.form(f"{key}-order", border=False):
        for name, box in zip(ask.columns, boxes, strict=True):
            st.radio(
                show.plain(name),
                (0, 1),
                format_func=("Before", "After").__getitem__,
                key=box,
                horizontal=True,
            )
        show.caption(f"{ask.options[0]}. {ask.options[-1]}.")
        st.form_submit_button(
            "That is the order",
            on_click=lambda: _reply(ask, int("".join(str(st.session_state[box]) for box in boxes), 2)),
        )


@contextmanager
def in_place() -> Iterator[None]:
    """What only the visitor knows ends this part of the page with the question."""
    try:
        yield
    except Unsettled as unsettled:
        draw(unsettled.ask)


def _reply(ask: Ask, place: int) -> None:
    project = replied(state.shown(), ask, place)
    # The pages' proposals follow the outcome and its consequences. No other reply touches them.
    state.load(
        state.with_roles(project, project.choices.roles) if ask.kind in ("outcome", "count") else project
    )
