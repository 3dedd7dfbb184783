"""The default forecast beside repeating last week, on daily sets with about a year of history."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from threadpoolctl import threadpool_limits

from core import forecast
from core.stats.series import relative_error

from .common import parser, print_table

HORIZON = 14
WINDOWS = 4
SHAPE = (365 + WINDOWS * HORIZON, 40)
DAYS = np.arange(SHAPE[0])[:, None]
Random = np.random.Generator


def _sizes(rng: Random) -> np.ndarray:
    return rng.lognormal(5, 1, SHAPE[1])


def _week(rng: Random, strength: float) -> np.ndarray:
    return np.exp(strength * (rng.normal(size=(7, 1)) + rng.normal(size=(7, SHAPE[1]))))[DAYS[:, 0] % 7]


def _fading(shocks: np.ndarray, persistence: float) -> np.ndarray:
    return lfilter([1], [1, -persistence], shocks, axis=0)


def page_views(rng: Random) -> np.ndarray:
    """A wandering level, and bursts that fade."""
    bursts = _fading((rng.random(SHAPE) < 0.015) * rng.lognormal(0.7, 1.2, SHAPE), 0.65)
    level = np.exp(_fading(rng.normal(0, 0.05, SHAPE), 0.99))
    return rng.poisson(_sizes(rng) * level * _week(rng, 0.1) * (1 + bursts) * rng.lognormal(0, 0.1, SHAPE))


def prices(rng: Random) -> np.ndarray:
    return _sizes(rng) * np.exp(
        (0.01 * (rng.standard_t(3, SHAPE) + rng.normal(size=DAYS.shape))).cumsum(axis=0)
    )


def slow_sellers(rng: Random) -> np.ndarray:
    on_sale = _fading(rng.normal(size=SHAPE), 0.98) > -3
    return rng.poisson(rng.lognormal(0, 1, SHAPE[1]) * _week(rng, 0.15) * rng.gamma(2, 0.5, SHAPE) * on_sale)


def stores(rng: Random) -> np.ndarray:
    """Shut on Sundays and a few holidays, with a peak some weeks before the first cut-off."""
    is_open = (DAYS % 7 != 6) & (rng.random(DAYS.shape) > 0.02)
    peak = 1 + 0.8 * np.exp(-(((DAYS - 345) / 10) ** 2))
    return _sizes(rng) * _week(rng, 0.15) * is_open * peak * rng.lognormal(0, 0.06, SHAPE)


def epidemic(rng: Random) -> np.ndarray:
    growth = _fading(rng.normal(0, 0.003, SHAPE) + rng.normal(0, 0.003, DAYS.shape), 0.96)
    return rng.poisson(_sizes(rng) * np.exp(_fading(growth, 0.99)) * _week(rng, 0.3))


def schedules(rng: Random) -> np.ndarray:
    """Each weekday keeps its own value, nearly exactly, until the timetable changes."""
    editions = (rng.random(SHAPE) < 0.015).cumsum(axis=0)
    timetables = rng.lognormal(0, 0.25, (editions.max() + 1, 7, SHAPE[1]))
    return _sizes(rng) * timetables[editions, DAYS % 7, np.arange(SHAPE[1])] * rng.lognormal(0, 0.02, SHAPE)


def weekday_walks(rng: Random) -> np.ndarray:
    """Each weekday wanders by itself, so that nothing can beat repeating last week."""
    steps = rng.normal(0, 0.06, (SHAPE[0] // 7 + 1, 7, SHAPE[1]))
    return _sizes(rng) * _week(rng, 0.2) * np.exp(steps.cumsum(axis=0).reshape(-1, SHAPE[1])[: SHAPE[0]])


SIMULATED: list[Callable[[Random], np.ndarray]] = [
    page_views,
    prices,
    slow_sellers,
    stores,
    epidemic,
    schedules,
    weekday_walks,
]
CUTS = {
    "rail, to spring": ("planning/chicago_rail_daily", "2016-04-30"),
    "rail, to February": ("planning/chicago_rail_daily", "2015-02-28"),
    "pedestrians": ("forecast/melbourne_pedestrian_4", "2016-10-31"),
}


def panels(data: Path | None, seed: int = 0) -> dict[str, pd.DataFrame]:
    index = pd.date_range("2023-01-02", periods=SHAPE[0])
    sets = {
        kind.__name__.replace("_", " "): pd.DataFrame(kind(np.random.default_rng(seed)), index, dtype=float)
        for kind in SIMULATED
    }
    for name, (file, end) in CUTS.items() if data else ():
        frame = pd.read_csv(Path(data or "", f"{file}.csv"), index_col=0).select_dtypes("number")
        daily = frame.groupby(pd.to_datetime(frame.index.str[:10])).sum(min_count=1)
        sets[name] = daily.asfreq("D")[:end].iloc[-SHAPE[0] :]
    return sets


def measure(panel: pd.DataFrame) -> dict[str, float]:
    origins = range(len(panel) - WINDOWS * HORIZON, len(panel), HORIZON)
    own = np.vstack([forecast(panel[:origin], HORIZON).mean for origin in origins])
    weeks = np.vstack([np.tile(panel[origin - 7 : origin], (HORIZON // 7, 1)) for origin in origins])
    actual = np.where(np.isnan(own + weeks), np.nan, panel[origins[0] :])
    errors = [float(relative_error(each - actual, actual)) for each in (own, weeks)]
    return {"auto": errors[0], "last week": errors[1], "ratio": errors[0] / errors[1]}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    args = options.parse_args()
    print_table([{"set": name} | measure(panel) for name, panel in panels(args.data, args.seed).items()])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
