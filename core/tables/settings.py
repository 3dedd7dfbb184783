"""Settings for reading a file, preparing its table, and arranging it by time."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from ..errors import InputError
from ..settings import require_choice, require_range
from ..words import counted, quoted

MAX_BYTES = 500 * 2**20
MAX_UNPACKED_BYTES = 1000 * 2**20
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
MAX_COLUMNS = 20_000
MAX_LAG = 1000
MAX_PERIODS = 5_000_000
# Up to this share of the rows may repeat a time within their group, and the time still orders the rows.
MOST_REPEATS = 0.05

ColumnType = Literal["number", "date", "text"]
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]
Period = Literal["hour", "day", "week", "month", "quarter", "year"]
Combine = Literal["sum", "mean"]
Absent = Literal["missing", "zero"]


@dataclass(frozen=True)
class ReadSettings:
    """Overrides of the reader's guesses. None leaves a matter to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character. A space stands for any run of spaces."""
    decimal: DecimalMark | None = None
    header_row: int | None = None
    """The row that holds the names, counted from 1 as in a spreadsheet. 0 says that there is none."""
    date_order: DateOrder | None = None
    types: tuple[tuple[str, ColumnType], ...] = ()
    """Pairs of a column's name and its type."""
    keep_all_rows: bool = False
    """Keep the rows that look like totals, units or footnotes."""
    merge_spellings: bool = False
    """Take categories that differ only in letter case, spacing or a final full stop for the same."""

    def __post_init__(self) -> None:
        require_choice("decimal", self.decimal, (None, *get_args(DecimalMark)))
        require_choice("date_order", self.date_order, (None, *get_args(DateOrder)))
        for _, kind in self.types:
            require_choice("types", kind, get_args(ColumnType))
        if self.header_row is not None:
            require_range("header_row", self.header_row, 0, 10_000)
        separator = self.separator
        if separator is not None and (
            len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
        ):
            raise InputError(
                f"The separator cannot be {quoted(separator)}. Choose one character, such as “;”."
            )


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` is among `values`, or lies from `low` to `high`. Dates are ISO text."""

    column: str
    values: tuple[str, ...] | None = None
    low: float | str | None = None
    high: float | str | None = None
    exclude: bool = False
    """Leave those rows out instead."""


@dataclass(frozen=True)
class Preparation:
    """The steps, in the order in which they are taken. Every name is a column of the table as read."""

    filters: tuple[Filter, ...] = ()
    logs: tuple[str, ...] = ()
    differences: tuple[str, ...] = ()
    centre: tuple[str, ...] = ()
    lagged: tuple[str, ...] = ()
    lags: tuple[int, ...] = (1,)
    """How many periods back each copy of the `lagged` columns looks."""
    leave_out: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    """What orders the rows for differences and lags, as in `PanelSettings`. Empty keeps their order."""
    groups: tuple[str, ...] = ()
    """Differences, centring and lags stay within each combination of these columns."""

    def __post_init__(self) -> None:
        for lag in self.lags:
            require_range("lags", lag, 1, MAX_LAG)

    @property
    def columns_used(self) -> tuple[str, ...]:
        filtered = (rule.column for rule in self.filters)
        changed = (*self.logs, *self.differences, *self.centre, *self.lagged)
        return tuple(dict.fromkeys((*filtered, *changed, *self.time, *self.groups)))

    def name_of(self, column: str) -> str:
        """What `column` is called once prepared. A log or a difference has other units, so another name."""
        name = f"log of {column}" if column in self.logs else column
        return f"change in {name}" if column in self.differences else name

    def copy_name(self, column: str, lag: int) -> str:
        return f"{self.name_of(column)} ({counted(lag, 'step')} earlier)"

    @property
    def copies(self) -> dict[str, tuple[str, int]]:
        """For each lagged copy, by name: the prepared column that it copies, and the lag."""
        return {
            self.copy_name(column, lag): (self.name_of(column), lag)
            for column in self.lagged
            for lag in self.lags
        }


def is_lagged_copy(name: object) -> bool:
    """Whether `Preparation.copy_name` gives names like this one."""
    return bool(re.search(r" \([\d,]+ steps? earlier\)$", str(name)))


@dataclass(frozen=True)
class PanelSettings:
    time: tuple[str, ...] | None = None
    """A column of dates or steps, or a year with its quarter, month, week, or month and day.

    An empty tuple takes the rows as they stand, one step each. None looks for the time.
    """
    series: tuple[str, ...] = ()
    """The columns that say which series a row belongs to."""
    value: tuple[str, ...] = ()
    """The columns of numbers. Empty stands for all of them."""
    across: bool = False
    """The dates are the column names, and each row is a series."""
    combine: Combine = "sum"
    period: Period | None = None
    absent: Absent = "missing"

    def __post_init__(self) -> None:
        require_choice("combine", self.combine, get_args(Combine))
        require_choice("period", self.period, (None, *get_args(Period)))
        require_choice("absent", self.absent, get_args(Absent))

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*(self.time or ()), *self.series, *self.value)))
