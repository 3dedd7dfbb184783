"""The panels that forecasts are measured on. The test rows are the last windows x horizon."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Split:
    file: str
    windows: int
    horizon: int
    rows: int | None = None
    complete: bool = True
    """Whether series with gaps are left out."""
    seasons: tuple[int, ...] = (12,)
    """What the peer is told. Whycast finds its own."""
    published_trmf: float | None = None
    """The ND of the TRMF authors' own code."""

    def panel(self, data: Path) -> pd.DataFrame:
        frame = pd.read_csv(data / "forecast" / f"{self.file}.csv", index_col=0, parse_dates=True)
        frame = frame.iloc[: self.rows].astype(float)
        return frame.dropna(axis="columns") if self.complete else frame

    def origins(self, steps: int) -> list[int]:
        return list(range(steps - self.windows * self.horizon, steps, self.horizon))


SPLITS = {
    "electricity": Split("electricity_321_hourly_35d", 7, 24, 648, seasons=(24, 168), published_trmf=0.076),
    "tourism": Split("tourism_304_monthly", 3, 12, published_trmf=0.353),
    "hospital": Split("hospital", 2, 12, published_trmf=0.100),
    "aus_retail": Split("aus_retail", 3, 12, published_trmf=0.041),
}
OTHER_SPLITS = {
    "electricity with Christmas": Split("electricity_321_hourly_35d", 7, 24),
    "ili_states_weekly": Split("ili_states_weekly", 13, 4, complete=False),
    "carparts": Split("carparts", 2, 6),
}
