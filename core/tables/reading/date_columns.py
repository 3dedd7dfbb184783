"""Columns of dates, written as text or as numbers, and columns of durations."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...words import quoted
from ..tidy import name_words
from ..time.dates import ORDER_WORDS, Dates, read_dates
from ..time.period_codes import dates_from_numbers
from ..time.period_labels import are_seasons
from ..time.spellings import DateOrder
from .cells import Cells, Typed
from .distinct import Distinct
from .text_columns import text_column

_CLOCK = r"-?[0-9]+:[0-5][0-9]:[0-5][0-9](?:[.][0-9]+)?"
_WORDED = (
    rf"-?[0-9]+ days?,? [+]?{_CLOCK}|-?P(?:[0-9]+D)?T(?:[0-9.]+[HMS])+"
    r"|(?:[0-9]+ ?(?:h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)\b ?){2,}|[0-9]+h[0-9]+m(?:[0-9]+s)?"
)
_ONE_PART = r"[0-9]+ ?(?:days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
DURATION = re.compile(f"{_CLOCK}|{_WORDED}")
_BEYOND_A_DAY = r"^(?:-|0*(?:2[5-9]|[3-9][0-9]|[1-9][0-9]{2,}):)"
_DURATION_NAME = re.compile(
    r"\b(?:duration|elapsed|length|wait|waiting|spent|taken|worked|runtime|downtime|lap|durée|duración)\b"
    r"|dauer\b|所要時間|経過時間"
)


def date_column(distinct: Distinct, order: DateOrder | None, *, forced: bool) -> Typed:
    dates = read_dates(distinct.texts, order, forced=forced)
    typed = _described(dates, distinct, forced=forced)
    if dates.mixed:
        typed.doubt(
            "other_order",
            "Some dates in {} make sense only in another order of day and month. Check the date order.",
        )
    elif dates.regular_otherwise:
        typed.remark("other_order", "In another order, the dates in {} would follow a regular calendar.")
    return typed


def _described(dates: Dates, distinct: Distinct, *, forced: bool) -> Typed:
    read = np.asarray(dates.values.notna())
    if not read.any() and not forced:
        if are_seasons(distinct.texts[:200].to_pylist()):
            return text_column(distinct.cells).remark("year_labels", "Each value in {} spans two years.")
        return text_column(distinct.cells).remark(
            "kept_as_text", "Kept {} as text, since its values do not clearly give a year and a month."
        )
    typed = Typed(dates.values.array.take(distinct.codes, allow_fill=True), order=dates.order)
    for text in dates.remarks:
        typed.remark("dates", text)
    if dates.rival and not dates.regular:
        typed.rival = dates.rival
        typed.open_date = distinct.first(read)
    elif dates.order:
        reason = ", since only then do its days follow a regular calendar" if dates.regular else ""
        typed.remark("date_order", f"Read the dates in {{}} with the {ORDER_WORDS[dates.order]}{reason}.")
    elif not distinct.match(r"^\d{4}-\d\d-\d\d")[read].all():
        example = dates.values[int(read.argmax())]
        typed.remark("dates", f"Read {{}} as dates: {quoted(distinct.first(read))} is {example.date()}.")
    return distinct.accept(typed, read, "date", forced=forced)


def with_dates(typed: Typed, cells: Cells, *, forced: bool) -> Typed:
    """The column as dates, if it holds numbers that stand for them."""
    if not isinstance(typed.values, np.ndarray) or typed.unit is not None:
        return typed
    found = dates_from_numbers(_padded_months(typed.values, cells), cells.name, forced=forced)
    if not found:
        return typed
    remarks = [remark for remark in typed.remarks if remark.kind not in ("decimal", "other_decimal")]
    return Typed(found.dates.array, remarks).remark(
        "dates", f"Read the numbers in {{}} as dates: {found.how}."
    )


def _padded_months(values: np.ndarray, cells: Cells) -> np.ndarray:
    """2020.1 as 2020.01, where the text goes on to 2020.9 and 2020.10. As numbers, those two are one."""
    if values.dtype.kind != "f" or not 1800 < values[0] < 2100 or cells.text.type != "string":
        return values
    text = cells.text
    if not pc.all(pc.match_substring_regex(text, r"^[0-9]{4}[.,](?:[1-9]|1[0-2])$")).as_py():
        return values
    months = pc.utf8_slice_codeunits(text, 5).cast("float64").to_numpy()
    return np.floor(values) + months / 100 if np.nanmax(months) > 9 else values


def duration_column(distinct: Distinct) -> Typed | None:
    """Elapsed times. 1:30:00 is also a time of day, so other values or the name must rule that out."""
    worded = distinct.match(f"^(?:{_WORDED})$")
    clocks = distinct.match(f"^{_CLOCK}$")
    long = clocks & distinct.match(_BEYOND_A_DAY)
    if not (worded.any() or long.any() or _DURATION_NAME.search(name_words(distinct.cells.name))):
        return None
    readable = worded | clocks | distinct.match(f"^{_ONE_PART}$")
    texts = pc.if_else(readable, distinct.texts, None).to_pylist()
    durations = pd.to_timedelta(texts, errors="coerce").as_unit("us")
    typed = Typed(durations.array.take(distinct.codes, allow_fill=True))
    typed.remark("durations", "Read {} as lengths of time.")
    return distinct.accept(typed, np.asarray(durations.notna()), "duration", forced=False)
