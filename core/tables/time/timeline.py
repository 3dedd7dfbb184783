"""The stamps of a timeline, dates or step numbers: as an index, and in words."""

import re

import numpy as np
import pandas as pd

from ...errors import InputError
from ...words import named
from ..lexicon import bare_words, ends_with, is_called, pattern

_UNITS = ("year", "quarter", "month", "week", "day", "hour")


def as_stamps(index: pd.Index) -> pd.Index:
    """Dates as a DatetimeIndex, and steps as numbers, whole where they can be."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        return index
    if pd.api.types.is_numeric_dtype(index):
        values = index.to_numpy(float, na_value=np.nan)
        whole = np.isfinite(values).all() and (values == np.rint(values)).all()
        return (
            index.astype(np.int64) if whole else pd.Index(values, name=index.name).where(np.isfinite(values))
        )
    try:
        return pd.DatetimeIndex(pd.to_datetime(index, format="ISO8601"))
    except (ValueError, TypeError):
        raise InputError(
            f"The rows are labelled {named(index[:2])} and so on, which are neither dates nor step numbers. "
            "Choose a time column."
        ) from None


def uncounted(name: object) -> str:
    """A name's words, without the "no" of "Week no"."""
    return re.sub(rf" (?:{pattern('number').pattern}|name|index|of year)$", "", bare_words(name))


def counted_unit(index: pd.Index) -> str:
    """What step numbers count, as far as their name says."""
    words = uncounted(index.name)
    if is_called(words, "period"):
        return "period" if words.startswith("period") else "step"
    return next((unit for unit in _UNITS if ends_with(words, unit) and words.count(" ") < 2), "step")


def when(stamp: object, unit: str = "step") -> str:
    """A date, with its time of day if it has one, or a numbered `unit`."""
    if stamp is pd.NaT:
        return "no date"
    if not isinstance(stamp, pd.Timestamp):
        return f"{unit} {stamp}"
    day = f"{stamp.day} {stamp.month_name()[:3]} {stamp.year}"
    if stamp.second or stamp.microsecond:
        return f"{day} {stamp.time().isoformat('microseconds').rstrip('0').rstrip('.')}"
    return f"{day} {stamp.hour:02}:{stamp.minute:02}" if stamp.hour or stamp.minute else day


def like(stamps: pd.Index, model: pd.Index) -> pd.Index:
    """The stamps with the name and the resolution of `model`."""
    return (stamps.as_unit(model.unit) if isinstance(model, pd.DatetimeIndex) else stamps).rename(model.name)
