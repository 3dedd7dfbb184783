"""The tables with holidays and drivers. The test rows are the last windows x horizon."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Case:
    windows: int
    horizon: int
    holidays: str | None
    value: str | None = None
    """The column to forecast, with the others as its drivers. Without one, every column is a series."""
    series: str | None = None

    def origins(self, steps: int) -> list[int]:
        return list(range(steps - self.windows * self.horizon, steps, self.horizon))


CASES = {
    "bikes_daily": Case(9, 28, "US-DC", "rentals"),
    "victoria_power_daily": Case(13, 28, "AU-VIC", "demand"),
    "chicago_rail_daily": Case(13, 28, "US-IL"),
    "orange_juice": Case(10, 4, None, "units", "brand"),
}


def load(name: str, data: Path) -> tuple[pd.DataFrame, dict[str, pd.Series | pd.DataFrame]]:
    """The panel, and its drivers."""
    case = CASES[name]
    frame = pd.read_csv(data / "planning" / f"{name}.csv", index_col=0)
    if frame.index.dtype.kind != "i":
        frame.index = pd.to_datetime(frame.index)
    if case.value is None:
        return frame, {}
    others = [column for column in frame if column not in (case.value, case.series)]
    if case.series is None:
        return frame[[case.value]].astype(float), {column: frame[column] for column in others}
    wide = frame.pivot(columns=case.series).astype(float)
    return wide[case.value], {column: wide[column] for column in others}
