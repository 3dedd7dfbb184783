"""Controls that start from the project's settings, and cope when the table no longer has what those name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.words import FRACTION, significant

from . import state

T = TypeVar("T")


def choose(label: str, options: Iterable[T], value: object, *, key: str, help: str, **extra: Any) -> T:
    """One of `options`: at first `value`, or the first option if `value` is not among them.

    A mapping gives each option's name. So does `format_func`.
    """
    if isinstance(options, Mapping):
        extra["format_func"] = options.__getitem__
    offered = list(options)
    index = next((position for position, option in enumerate(offered) if option == value), 0)
    return st.selectbox(label, offered, index, key=state.key(key), help=help, **extra)


def choose_or_none(
    label: str, options: Iterable[Any], value: object, *, none: str = "Automatic", **extra: Any
) -> Any:
    """As `choose`, with a first option that is called `none`, and gives None."""
    names = options if isinstance(options, Mapping) else {option: str(option) for option in options}
    chosen = choose(label, {"": none, **names}, value, **extra)
    return None if chosen == "" else chosen


def choose_many(
    label: str, options: Iterable[T], values: Iterable[T], *, key: str, help: str, **extra: Any
) -> tuple[T, ...]:
    """Any of `options`: at first those of `values` that are among them."""
    offered = dict.fromkeys(options)
    default = [value for value in values if value in offered]
    return tuple(st.multiselect(label, list(offered), default, key=state.key(key), help=help, **extra))


def number(label: str, value: float | None, unit: str, *, step: float | None = None, **extra: Any) -> Any:
    """A number of a column. One that the table writes as 15% is typed as 15."""
    scale = typed_scale(unit)
    typed = st.number_input(
        f"{label} (%)" if scale > 1 else label,
        value=None if value is None else significant(scale * value, 12),
        step=step and significant(scale * step, 12),
        format="%.10g",
        **extra,
    )
    return (
        None
        if typed is None
        else value
        if value is not None and typed == significant(scale * value, 12)
        else typed / scale
    )


def typed_scale(unit: str) -> float:
    return 100.0 if unit == FRACTION else 1.0


def view(names: Sequence[str], *, key: str) -> str:
    """Tabs of which only the open one is computed. Write its content below this call."""
    chosen = (
        st.segmented_control(
            "View",
            names,
            default=None if key in st.session_state else names[0],
            required=True,
            key=key,
            label_visibility="collapsed",
            persist_state="session",
        )
        or names[0]
    )
    state.history().viewing(key, chosen)
    return chosen
