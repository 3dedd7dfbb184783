"""A summary in words."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...notes import Note, Weight
from ...words import amount, counted, listed, named, quoted, uncapitalised
from .analysis import Key, Summary

FEW_ROWS = 5
_PREPOSITIONS = {"hour": "at", "day": "on"}
_PERIOD_FORMATS = {
    "hour": "%Y-%m-%d %H:00",
    "day": "%Y-%m-%d",
    "week": "the week of %Y-%m-%d",
    "month": "%B %Y",
    "year": "%Y",
}


def summary_title(summary: Summary) -> str:
    return f"{summary.values.name} by {_by(summary.keys)}" if summary.keys else str(summary.values.name)


def group_label(key: Key, group: Any) -> str:
    if key.period is None:
        return str(group)
    return (
        f"Q{group.quarter} {group.year}"
        if key.period == "quarter"
        else group.strftime(_PERIOD_FORMATS[key.period])
    )


def summary_headline(summary: Summary) -> str:
    subject = f"the {uncapitalised(str(summary.values.name))}"
    if summary.apart:
        figures = (
            f"{_say(summary, value)} {_where(summary.keys, group)}" for group, value in summary.values.items()
        )
        return f"Each {quoted(summary.apart)} stands apart: {subject} is {listed(figures, most=4)}."
    overall = _say(summary, summary.overall)
    if len(summary.values) == 1:
        return f"Overall, {subject} is {overall}."
    values = _comparable(summary)
    if summary.how == "share" and len(summary.keys) == 2:
        return _split_headline(summary, subject, values)
    if len(values) == 1:
        finding = f"{_say(summary, values.iloc[0])} {_where(summary.keys, values.index[0])}"
    elif values.max() == values.min():
        finding = f"always {_say(summary, values.max())}"
    else:
        highest, lowest = (_extreme(summary, values, end) for end in (values.max(), values.min()))
        finding = f"highest {highest} and lowest {lowest}"
    whole = "" if summary.how == "share" else f" Overall it is {overall}."
    return f"By {_by(summary.keys)}, {subject} is {finding}.{whole}"


def _split_headline(summary: Summary, subject: str, values: pd.Series) -> str:
    """Shares within each group: the part whose share differs most from one group to another."""
    shares = values.unstack(fill_value=0.0)
    # Of two parts, which vary alike, the later is the one of interest: yes, and not no.
    part = (shares.max() - shares.min()).round(9)[::-1].idxmax()
    outer, inner = summary.keys
    low, high = (
        f"{_say(summary, shares.loc[group, part])} {_where([outer], group)}"
        for group in (shares[part].idxmin(), shares[part].idxmax())
    )
    which = _where([inner], part) if inner.period else f"where {quoted(inner.name)} is {part}"
    return f"By {_by([outer])}, {subject} {which} ranges from {low} to {high}."


def _by(keys: Sequence[Key]) -> str:
    return listed(key.period or quoted(key.name) for key in keys)


def _say(summary: Summary, value: float) -> str:
    return amount(value, summary.unit, 3 if summary.unit == "%" else 4)


def _extreme(summary: Summary, values: pd.Series, end: float) -> str:
    groups = values.index[values == end]
    ties = f", as in {counted(len(groups) - 1, 'other group')}" if len(groups) > 1 else ""
    return f"{_where(summary.keys, groups[0])} ({_say(summary, end)}{ties})"


def _where(keys: Sequence[Key], group: Any) -> str:
    """A group in words, such as "for North / Yes" or "for North in May 2024"."""
    parts = list(zip(keys, group if isinstance(group, tuple) else (group,), strict=True))
    levels = " / ".join(str(part) for key, part in parts if not key.period)
    periods = [
        f"{_PREPOSITIONS.get(key.period, 'in')} {group_label(key, part)}" for key, part in parts if key.period
    ]
    return " ".join([f"for {levels}", *periods] if levels else periods)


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
            they = "they are" if len(key.partial) > 1 else "it is"
            text = f"The table covers only a part of {periods}, so {they} not compared."
            notes.append(Note(text, "partial_period", Weight.CONTEXT, [key.name]))
    sizes = [summary.values.index.get_level_values(key.name).nunique() + key.empty for key in summary.keys]
    if _adds_up(summary) and (empty := math.prod(sizes) - len(summary.values)):
        text = f"{counted(empty, 'further group has', 'further groups have')} no rows, and so no figure."
        notes.append(Note(text, "empty_groups", Weight.CONTEXT, [key.name for key in summary.keys]))
    ends = summary.rows[summary.values.isin([summary.values.min(), summary.values.max()])]
    # Where no group has more than a row or so, the figures are the rows themselves.
    if not _adds_up(summary) and ends.min() < FEW_ROWS <= summary.rows.max():
        where, rows = _where(summary.keys, ends.idxmin()), counted(int(ends.min()), "row")
        text = f"The figure {where} rests on only {rows}, so it may stand out by chance."
        notes.append(Note(text, "few_rows", Weight.CAVEAT, [key.name for key in summary.keys]))
    return notes


def summary_advice(summary: Summary) -> str:
    if not (names := [key.name for key in summary.keys if not key.period]):
        return ""
    return f"These groups may differ in other ways too, so this does not show what {named(names)} causes."
