"""Making a table ready for analysis."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Prepared:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()


def prepare(frame: pd.DataFrame, **settings: Any) -> Prepared:
    return Prepared(frame)
