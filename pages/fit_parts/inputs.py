"""A control for the value of one of a fit's inputs."""

import math
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.questions.fit.cells import moment
from core.questions.fit.predictions import is_logged, own_variable, unlogged
from core.questions.fit.terms import Levels, Term
from pages.widgets import controls, show

_CENTURY = pd.DateOffset(years=100)


def value_control(term: Term, label: str, value: Any, key: str) -> Any:
    """A category, a number, or a date as ISO text. It keeps its value while another view is open."""
    shared: dict[str, Any] = {"key": key, "persist_state": "session", "width": 200}
    label = show.plain(label)
    if isinstance(term, Levels):
        start = max(int(np.nan_to_num(term.encode(pd.Series([value]))[0])), 0)
        return st.selectbox(label, term.levels, start, help="One of the fitted categories.", **shared)
    if term.epoch is None:
        middle = term.functions.middle
        extent = unlogged(term.variable, middle) if is_logged(term.variable) else term.functions.half_range
        step = 10.0 ** round(math.log10(extent or 10) - 1)
        if term.most is not None and np.ptp(term.range) == term.most:  # A count, or a scale's steps.
            step = max(step, 1.0)
        return controls.number(
            label, float(value), own_variable(term.variable).unit, step=step, help="Any number.", **shared
        )
    first, last = pd.to_datetime(term.decode(np.array(term.range)))
    earliest = min(first - _CENTURY, pd.Timestamp(value))
    latest = max(last + _CENTURY, pd.Timestamp(value))
    return moment(st.datetime_input(label, pd.Timestamp(value), earliest, latest, help="Any date.", **shared))
