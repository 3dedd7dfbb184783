"""Controls that start from the project's settings, and cope when the table no longer has what those name."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import streamlit as st

from . import state

T = TypeVar("T")


def choose(
    label: str,
    options: Sequence[T],
    value: object,
    *,
    key: str,
    help: str,
    names: Callable[[T], str] = str,
    **extra: Any,
) -> T:
    """One of `options`: at first `value`, or the first option if `value` is not among them."""
    options = list(options)
    index = next((position for position, option in enumerate(options) if option == value), 0)
    return st.selectbox(label, options, index, names, key=state.key(key), help=help, **extra)


def choose_many(
    label: str,
    options: Sequence[T],
    values: Iterable[T],
    *,
    key: str,
    help: str,
    names: Callable[[T], str] = str,
    **extra: Any,
) -> tuple[T, ...]:
    """Any of `options`: at first those of `values` that are among them."""
    offered = set(options)
    default = [value for value in values if value in offered]
    return tuple(st.multiselect(label, list(options), default, names, key=state.key(key), help=help, **extra))


def view(names: Sequence[str], *, key: str) -> str:
    """Tabs of which only the open one is computed. Write its content below this call."""
    chosen = st.segmented_control(
        "View",
        names,
        default=names[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    state.history().viewing(key, chosen)
    return chosen
