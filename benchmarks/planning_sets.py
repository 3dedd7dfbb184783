"""The tables with holidays and drivers. The test rows are the last windows x horizon."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from .forecast_sets import OTHER_SPLITS, SPLITS


@dataclass(frozen=True, eq=False)
class Case:
    panel: pd.DataFrame
    windows: int
    horizon: int
    holidays: str | None = "auto"
    drivers: dict[str, pd.Series | pd.DataFrame] = field(default_factory=dict)
    history: int | None = None
    """The most rows that a forecast is given."""

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The first row of each window's history, and its first test row."""
        steps = len(self.panel)
        origins = range(steps - self.windows * self.horizon, steps, self.horizon)
        return [(max(0, origin - (self.history or steps)), origin) for origin in origins]

    def gathered(self, period: str, windows: int, horizon: int) -> "Case":
        """Without the first and last periods, which may be part-filled."""
        drivers = {name: each.resample(period).mean() for name, each in self.drivers.items()}
        return Case(
            self.panel.resample(period).sum(min_count=1)[1:-1], windows, horizon, self.holidays, drivers
        )


def planning_cases(data: Path) -> dict[str, Case]:
    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(data / "planning" / f"{name}.csv", index_col=0, parse_dates=True).astype(float)

    bikes = read("bikes_daily")
    power = read("victoria_power_daily")
    juice = (
        pd.read_csv(data / "planning" / "orange_juice.csv").pivot(index="week", columns="brand").astype(float)
    )
    return {
        "bikes_daily": Case(bikes.iloc[:, :1], 9, 28, "US-DC", dict(bikes.iloc[:, 1:].items())),
        "victoria_power_daily": Case(power.iloc[:, :1], 13, 28, "AU-VIC", dict(power.iloc[:, 1:].items())),
        "chicago_rail_daily": Case(read("chicago_rail_daily"), 13, 28, "US-IL"),
        "orange_juice": Case(juice["units"], 10, 4, None, {"price": juice["price"]}),
    }


def other_cases(data: Path) -> dict[str, Case]:
    """Other periods, short histories, and forecasts that are told nothing."""
    bikes, power, rail, _ = planning_cases(data).values()
    cases = {
        name: Case(each.panel(data), each.windows, each.horizon)
        for name, each in (SPLITS | OTHER_SPLITS).items()
    }
    walkers = pd.read_csv(data / "forecast" / "melbourne_pedestrian_4.csv", index_col=0).astype(float)
    walkers.index = pd.to_datetime(walkers.index, utc=True).tz_convert("Australia/Melbourne")
    parking = pd.read_csv(data / "forecast" / "birmingham_parking.csv", index_col=0, parse_dates=True)
    return cases | {
        "melbourne_pedestrian, hourly": Case(walkers, 9, 168),
        "birmingham_parking, half-hourly": Case(parking.astype(float), 4, 18),
        "bikes_daily, told nothing": Case(bikes.panel, 9, 28),
        "victoria_power_daily, told nothing": Case(power.panel, 13, 28),
        "chicago_rail_daily, two years, told nothing": Case(rail.panel, 13, 28, history=730),
        "victoria_power, weekly": power.gathered("W", 12, 4),
        "chicago_rail, weekly, two years": replace(rail.gathered("W", 13, 4), history=104),
        "chicago_rail, monthly": rail.gathered("MS", 4, 6),
        "victoria_power, monthly, two years": replace(power.gathered("MS", 3, 3), history=24),
        "hospital, two years": replace(cases["hospital"], history=24),
        "aus_retail, yearly": replace(cases["aus_retail"], holidays="AU").gathered("YS", 3, 3),
    }
