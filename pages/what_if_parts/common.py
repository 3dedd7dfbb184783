"""The controls that every view of What if has."""

from collections.abc import Sequence

import streamlit as st

from core.words import exact_percent
from pages.widgets import controls, state


def outcome(options: Sequence[str], start: str, view: str) -> str:
    tip = "The outcome that you care about."
    return controls.choose("What happens to", options, start, key=f"what-if-{view}-outcome", help=tip)


def lever(options: Sequence[str], start: str | None, view: str) -> str | None:
    """None until the visitor has chosen one."""
    index = options.index(start) if start in options else None
    tip = "The lever: what you could set or choose."
    return st.selectbox(
        "If I change",
        options,
        index,
        key=state.key(f"what-if-{view}-lever-{start}"),
        help=tip,
        placeholder="Choose a column",
    )


def level(start: float, view: str) -> float:
    return st.select_slider(
        "Interval",
        sorted({0.8, 0.9, 0.95, 0.99, start}),
        start,
        exact_percent,
        key=state.key(f"what-if-{view}-level"),
        help="How often such an interval should hold the true effect.",
    )
