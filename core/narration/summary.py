"""A summary in words."""

from typing import Any

import pandas as pd

from ..notes import Note, Weight
from ..tables.summary import Summary
from ..tables.summary_keys import Key
from ..words import FRACTION, amount, counted, listed, named, quoted

FEW_ROWS = 5
_PERIOD_FORMATS = {
    "hour": "%Y-%m-%d %H:00",
    "day": "%Y-%m-%d",
    "week": "the week of %Y-%m-%d",
    "month": "%B %Y",
    "year": "%Y",
}


def summary_title(summary: Summary) -> str:
    keys = listed(key.period or quoted(key.name) for key in summary.keys)
    return f"{summary.values.name} by {keys}" if keys else str(summary.values.name)


def group_label(key: Key, group: Any) -> str:
    if key.period is None:
        return str(group)
    return (
        f"Q{group.quarter} {group.year}"
        if key.period == "quarter"
        else group.strftime(_PERIOD_FORMATS[key.period])
    )


def summary_headline(summary: Summary) -> str:
    subject = f"The {str(summary.values.name)[0].lower()}{str(summary.values.name)[1:]}"
    values = _comparable(summary)
    overall = _say(summary, summary.overall)
    if len(summary.values) == 1:
        return f"{subject} is {overall}."
    if summary.how == "share" and len(summary.keys) == 2:
        return _split_headline(summary, subject, values)
    whole = "" if summary.how == "share" else f" Over all the rows it is {overall}."
    if len(values) == 1:
        return f"{subject} is {_say(summary, values.iloc[0])} {_where(summary, values.index[0])}.{whole}"
    if values.max() == values.min():
        return f"{subject} is {_say(summary, values.max())} in every group.{whole}"
    highest, lowest = (_extreme(summary, values, end) for end in (values.max(), values.min()))
    return f"{subject} is highest {highest}, and lowest {lowest}.{whole}"


def _split_headline(summary: Summary, subject: str, values: pd.Series) -> str:
    """Shares within each group: the part whose share differs most from one group to another."""
    shares = values.unstack(fill_value=0.0)
    part = (shares.max() - shares.min()).idxmax()
    outer, inner = summary.keys
    low, high = (
        f"{_say(summary, shares.loc[group, part])} {_at(outer, group)}"
        for group in (shares[part].idxmin(), shares[part].idxmax())
    )
    return f"{subject} {_at(inner, part)} ranges from {low} to {high}."


def _say(summary: Summary, value: float) -> str:
    return amount(value, summary.unit, 3 if summary.unit in ("%", FRACTION) else 4)


def _extreme(summary: Summary, values: pd.Series, end: float) -> str:
    groups = values.index[values == end]
    ties = f" and in {counted(len(groups) - 1, 'other group')}" if len(groups) > 1 else ""
    return f"{_where(summary, groups[0])}{ties} ({_say(summary, end)})"


def _where(summary: Summary, group: Any) -> str:
    parts = group if isinstance(group, tuple) else (group,)
    levels = [
        f"{quoted(key.name)} is {part}"
        for key, part in zip(summary.keys, parts, strict=True)
        if not key.period
    ]
    periods = [_at(key, part) for key, part in zip(summary.keys, parts, strict=True) if key.period]
    return " ".join([*periods, f"where {' and '.join(levels)}"] if levels else periods)


def _at(key: Key, group: Any) -> str:
    if key.period is None:
        return f"where {quoted(key.name)} is {group}"
    return f"{ {'hour': 'at', 'day': 'on'}.get(key.period, 'in') } {group_label(key, group)}"


def _adds_up(summary: Summary) -> bool:
    """Whether a figure grows with its number of rows."""
    return summary.how in ("sum", "count", "share")


def _partial(summary: Summary) -> pd.Series:
    partial = pd.Series(False, summary.values.index)
    for level, key in enumerate(summary.keys if _adds_up(summary) else ()):
        partial |= summary.values.index.get_level_values(level).isin(key.partial)
    return partial


def _comparable(summary: Summary) -> pd.Series:
    """The figures without those of partial periods, which are low for that reason alone."""
    whole = summary.values[~_partial(summary)]
    return whole if len(whole) else summary.values


def summary_caveats(summary: Summary) -> list[Note]:
    notes = []
    for key in summary.keys:
        if key.partial and _adds_up(summary):
            periods = listed(group_label(key, start) for start in key.partial)
            text = f"The table covers only a part of {periods}, so that is no match for a whole {key.period}."
            notes.append(Note(text, "partial_period", Weight.CONTEXT, [key.name]))
    ends = summary.rows[summary.values.isin([summary.values.min(), summary.values.max()])]
    # Where no group has more than a row or so, the figures are the rows themselves.
    if not _adds_up(summary) and ends.min() < FEW_ROWS <= summary.rows.max():
        text = (
            f"The figure {_where(summary, ends.idxmin())} rests on only {counted(int(ends.min()), 'row')}, "
            "so it may stand out by chance."
        )
        notes.append(Note(text, "few_rows", Weight.CAVEAT, [key.name for key in summary.keys]))
    return notes


def summary_advice(summary: Summary) -> str:
    if not (names := [key.name for key in summary.keys if not key.period]):
        return ""
    return f"These groups may differ in other ways too, so this does not show what {named(names)} causes."
