"""The settings for reading a file."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError
from ...settings import require_choice, require_range
from ...words import quoted
from ..numerals import DecimalMark
from ..time.period_codes import EPOCHS, Epoch
from ..time.spellings import DateOrder

ColumnType = Literal["number", "date", "text"]
HiddenRows = Literal["keep", "leave_out"]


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
    names: tuple[tuple[str, str], ...] = ()
    """Pairs of a column's name in the file and the name to give it. `types` goes by the latter."""
    hidden_rows: HiddenRows | None = None
    """Those that a sheet's filter or its user hid. None keeps them, with a warning."""
    epoch: Epoch | None = None
    """The year from which day numbers count."""

    def __post_init__(self) -> None:
        require_choice("decimal", self.decimal, (None, *get_args(DecimalMark)))
        require_choice("date_order", self.date_order, (None, *get_args(DateOrder)))
        require_choice("hidden_rows", self.hidden_rows, (None, *get_args(HiddenRows)))
        require_choice("epoch", self.epoch, (None, *EPOCHS))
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
