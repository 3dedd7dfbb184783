"""From a wide, long or dates-across-the-top table to a panel: periods down, series across."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...errors import InputError
from ...words import named, quoted
from ..tidy import as_names, is_identifier, name_words, number_columns, require_columns
from .across import cell_times, dated_columns, is_part_of_year
from .settings import Absent, Combine, PanelSettings, Period
from .structure import find_groups
from .time_columns import find_time
from .timeline import Timeline, arrange, when
from .times import part_of, row_times

_LEVEL_NAME = re.compile(
    r"%|\b(?:temp|temperature|price|rate|ratio|share|percent|pct|mean|average|avg|pressure|discount)\b"
)
_AMOUNT_NAMES = (
    re.compile(r"\b(?:sales|value|revenue|turnover|demand|amount)\b"),
    re.compile(r"\b(?:units|quantity|qty|count|y)\b"),
)


class Quantity(NamedTuple):
    """The column that a long table's series were made from."""

    name: str
    adds_up: bool


def quantity_of(panel: pd.DataFrame) -> Quantity | None:
    return Quantity(*panel.attrs["quantity"]) if "quantity" in panel.attrs else None


def is_level(name: object) -> bool:
    """Whether a name suggests a price, a rate or the like, which it makes no sense to add up."""
    return bool(_LEVEL_NAME.search(name_words(name).replace("%", "% ")))


def likeliest_amount(names: Sequence[Any]) -> Any:
    """The column that somebody would most likely want to forecast: by its name, or else the first."""
    amounts = (
        name
        for kind in _AMOUNT_NAMES
        for name in names
        if kind.search(name_words(name)) and not is_level(name)
    )
    return next(amounts, names[0])


def to_panel(
    frame: pd.DataFrame,
    time: str | Sequence[str] | None = None,
    series: str | Sequence[str] | None = (),
    value: str | Sequence[str] | None = (),
    *,
    across: bool = False,
    combine: Combine = "sum",
    period: Period | None = None,
    absent: Absent = "missing",
) -> pd.DataFrame:
    """A sorted frame with a row for each period of the table's calendar. NaN is missing.

    `series` and `value` are omitted for a wide table. Without `time`, the layout is found from the table.
    Rows of the same period and series are combined, also when `period` asks for a coarser calendar.
    """
    options = {"across": across, "combine": combine, "period": period, "absent": absent}
    return build_panel(frame, time=time, series=series, value=value, **options).frame


def build_panel(frame: pd.DataFrame, **options: Any) -> Timeline:
    """As `to_panel`, with the calendar and the notes."""
    for key in ("series", "value") if options.get("time") is None else ("time", "series", "value"):
        options[key] = as_names(options.get(key))
    settings = PanelSettings(**options)
    if not len(frame):
        raise InputError("The table has no rows. Loosen the filters on the Data page, or load another table.")
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and not settings.time:
        name = frame.index.name or "date"
        frame = frame.drop(columns=name, errors="ignore").reset_index(names=name)
    require_columns(frame, settings.columns_used)
    if settings.time is None:
        settings = _completed(frame, settings)
    time, keys = settings.time or (), settings.series
    if both := [name for name in keys + settings.value if (time + keys + settings.value).count(name) > 1]:
        raise InputError(
            f"{named(both[:1])} is chosen twice. A column is the time, a series name or a value."
        )

    codes: np.ndarray | None
    if settings.across:
        values, times, codes, labels, notes = _unfolded(frame, settings)
    else:
        times, notes = row_times(frame, time)
        values, unused = _values(frame, settings)
        codes, labels = _series(frame, keys) if keys else (None, [])
        notes += unused
    timeline = arrange(
        times, values, codes, combine=settings.combine, period=settings.period, absent=settings.absent
    )
    panel = timeline.frame
    if labels:
        several = values.shape[1] > 1
        columns = [f"{label} | {name}" if several else label for label in labels for name in values.columns]
        panel = panel.set_axis(columns, axis="columns")
        if not several and not settings.across:
            panel.attrs["quantity"] = [str(values.columns[0]), settings.combine == "sum"]
    return replace(timeline, frame=panel, notes=(*notes, *timeline.notes))


def propose_panel(frame: pd.DataFrame) -> PanelSettings:
    """The likeliest reading of a table. Its `time` is None if the table has no time."""
    time = find_time(frame)
    headers = dated_columns(frame)
    if len(headers) >= max(2, len(number_columns(frame)) / 2):
        if is_part_of_year(headers[0]):
            time = tuple(name for name in frame.columns if part_of(frame[name]) == "year")[:1]
            if time:
                others = frame.drop(columns=[*headers, *time])
                return PanelSettings(
                    time, () if frame[time[0]].is_unique else _row_names(others), across=True
                )
        else:
            return PanelSettings((), _row_names(frame.drop(columns=headers)), across=True)
    if not time:
        return PanelSettings()
    series = find_groups(frame, time)
    numbers = value_columns(frame, time + series)
    # A list of orders, like a long table, has one amount to follow among columns of other kinds.
    one = bool(series) or frame.duplicated(list(time)).mean() > 0.5
    if one and numbers:
        counts = frame[numbers].count()
        numbers = [likeliest_amount(list(counts.index[counts >= counts.max() / 2]))]
    levels = numbers and all(map(is_level, numbers))
    return PanelSettings(time, series, tuple(numbers) if one else (), combine="mean" if levels else "sum")


def value_columns(frame: pd.DataFrame, taken: Sequence[str]) -> list[str]:
    """The columns of numbers that can be series: neither `taken`, nor empty, nor parts of the date."""
    # Row counters come first. Further right, a column that rises by one is more likely a series.
    start = min((list(frame.columns).index(name) for name in taken), default=1)
    names = [
        name
        for position, (name, column) in enumerate(frame.items())
        if name not in taken
        and column.dtype.kind in "iufb"
        and not is_identifier(column, by_name=position >= start)
    ]
    return [name for name in names if frame[name].notna().any() and not part_of(frame[name])]


def _completed(frame: pd.DataFrame, settings: PanelSettings) -> PanelSettings:
    found = propose_panel(frame)
    if found.time is None and not settings.across:
        raise InputError(
            "The table has no time column. Choose one, set a column's type to date on the Data page, or take "
            "the rows in their order as steps."
        )
    named_any = settings.series or (settings.value and not found.series)
    return replace(
        settings,
        time=found.time or (),
        across=settings.across or found.across,
        series=settings.series if named_any else found.series,
        value=settings.value or found.value,
    )


def _row_names(others: pd.DataFrame) -> tuple[str, ...]:
    """The first columns that give each row a name of its own."""
    names: list[str] = []
    count = 0
    for name, column in sorted(others.items(), key=lambda item: item[1].dtype.kind != "O"):
        label = column.dtype.kind == "O" or (not names and column.dtype.kind in "iu")
        if label and (column.nunique() > 1 or len(others) == 1):
            distinct = len(others[[*names, name]].drop_duplicates())
            names, count = ([*names, name], distinct) if distinct > count else (names, count)
    return tuple(names)


def _values(frame: pd.DataFrame, settings: PanelSettings) -> tuple[pd.DataFrame, list[str]]:
    taken = (*(settings.time or ()), *settings.series)
    names = list(settings.value or value_columns(frame, taken))
    if words := [name for name in names if not pd.api.types.is_numeric_dtype(frame[name])]:
        raise InputError(
            f"{named(words)} must hold numbers to be a series. Choose another column, or set its type to "
            "number on the Data page."
        )
    if not names:
        raise InputError(
            "The table has no column of numbers to use as a series. Check its types on the Data page."
        )
    unused = [] if settings.value else frame.columns.difference([*names, *taken], sort=False)
    return frame[names], [f"Not used as series: {named(unused)}."] * bool(len(unused))


def _series(frame: pd.DataFrame, keys: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each row's series as a number, and the names of the series in the order of their first rows."""
    if not keys:
        return np.arange(len(frame)), [f"row {number}" for number in range(1, len(frame) + 1)]
    codes = frame.groupby(list(keys), sort=False, dropna=False, observed=True).ngroup().to_numpy()
    firsts = frame[list(keys)].iloc[np.unique(codes, return_index=True)[1]].convert_dtypes().astype(object)
    labels = [" | ".join(map(str, row)) for row in firsts.where(firsts.notna(), "(blank)").to_numpy()]
    merged, distinct = pd.factorize(pd.Index(labels))
    return merged[codes], list(distinct)


def _unfolded(
    frame: pd.DataFrame, settings: PanelSettings
) -> tuple[pd.DataFrame, pd.Index, np.ndarray, list[str], list[str]]:
    """The cells under dated column names as one long column, with the time and series of each."""
    time = list(settings.time or ())
    headers = list(settings.value or dated_columns(frame))
    if not headers:
        raise InputError(
            "No column of numbers is named by a date. Choose a layout with the dates in a column."
        )
    cells = _values(frame, replace(settings, value=tuple(headers)))[0].to_numpy(float, na_value=np.nan)
    rows = np.arange(cells.size) // len(headers)
    times = cell_times(frame, time, headers)
    single = time and not settings.series
    codes, labels = (np.zeros(len(frame), int), ["value"]) if single else _series(frame, settings.series)
    # The months before a first year's start, and those still to come, are not part of the record.
    filled = times[~np.isnan(cells.ravel())]
    keep = ~((times < filled.min()) | (times > filled.max()))
    unused = frame.columns.difference([*headers, *time, *settings.series], sort=False)
    notes = [
        f"Took the dates from the column names: {quoted(headers[-1])} is {when(times[len(headers) - 1])}."
    ]
    notes += [f"Not used: {named(unused)}."] * bool(len(unused))
    return pd.DataFrame({"value": cells.ravel()[keep]}), times[keep], codes[rows][keep], labels, notes
