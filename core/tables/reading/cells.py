"""One column, before and after it is given a type."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ..numerals import DecimalMark
from ..time.spellings import DateOrder
from .remarks import Remark


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    text: pa.ChunkedArray
    stored: np.ndarray | None
    """The numbers that a workbook holds as numbers. NaN elsewhere."""
    name_rows: Callable[[np.ndarray], str]
    unit: str = ""
    """From the row of units, if the table has one."""
    settled: bool = False
    """Whycast itself typed and saved the column, so nothing is left to guess."""


@dataclass(eq=False)
class Typed:
    values: np.ndarray | pd.api.extensions.ExtensionArray
    """A NumPy array if they are numbers."""
    remarks: list[Remark] = field(default_factory=list)
    unit: str | None = None
    """What the cells show. None leaves the matter to the column's heading."""
    decimal: DecimalMark | None = None
    """The mark that the values prove."""
    order: DateOrder | None = None
    """The order in which the dates were read."""
    open_number: str | None = None
    """A value that the column leaves open, such as 1.234."""
    open_date: str | None = None
    """A date that could be read in the `rival` order too."""
    rival: DateOrder | None = None
    bare: bool = False
    """Beside the open values stand whole numbers without any mark."""

    def remark(self, kind: str, text: str) -> "Typed":
        self.remarks.append(Remark(kind, text))
        return self

    def doubt(self, kind: str, text: str) -> "Typed":
        self.remarks.append(Remark(kind, text, doubt=True))
        return self


def whole_if_possible(values: np.ndarray) -> np.ndarray:
    def whole(part: np.ndarray) -> bool:
        return bool(((part == np.rint(part)) & (np.abs(part) < 2**53)).all())

    return values.astype(np.int64) if whole(values[:200]) and whole(values) else values
