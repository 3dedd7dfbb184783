"""The settings of a forecast, and its limits."""

from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...settings import MAX_SEED, require_choice, require_range
from ...words import quoted

MAX_SERIES = 20_000
MAX_CELLS = 20_000_000
MAX_HORIZON = 2_000
MAX_FORECAST_CELLS = 2_000_000
MAX_WINDOWS = 30
MAX_RANK = 100
MAX_LAGS = 100
MAX_SEASONS = 3
MAX_PERIOD = 2_500
"""The longest season, and the longest lag."""
LEVELS = (0.5, 0.99)
PENALTIES = (1e-6, 1e6)

METHOD_NAMES = {
    "auto": "Automatic blend",
    "trmf": "Shared patterns (TRMF)",
    "autoregression": "Autoregression",
    "exponential_smoothing": "Exponential smoothing",
    "seasonal_naive": "Same as last season",
    "naive": "Same as last value",
    "deepglo": "DeepGLO (neural)",
    "lstnet": "LSTNet (neural)",
}


@dataclass(frozen=True)
class ForecastSettings:
    """The keyword arguments of `forecast`. None means: choose from the data."""

    horizon: int = 12
    method: str = "auto"
    level: float = 0.8
    seed: int = 0
    seasons: tuple[int, ...] | None = None
    """The lengths of the cycles, in steps. An empty tuple says that there are none."""
    rank: int | None = None
    lags: tuple[int, ...] | None = None
    lambda_f: float | None = None
    """TRMF's penalty on the loadings."""
    lambda_x: float | None = None
    """TRMF's penalty on patterns that stray from their autoregression."""
    lambda_w: float | None = None
    """TRMF's penalty on the lag weights."""

    def __post_init__(self) -> None:
        require_range("horizon", self.horizon, 1, MAX_HORIZON)
        require_choice("method", self.method, METHOD_NAMES)
        require_range("level", self.level, *LEVELS)
        require_range("seed", self.seed, 0, MAX_SEED)
        if self.seasons is not None:
            object.__setattr__(self, "seasons", _periods("seasons", self.seasons, 2, 0, MAX_SEASONS))
        if self.rank is not None:
            require_range("rank", self.rank, 1, MAX_RANK)
        if self.lags is not None:
            object.__setattr__(self, "lags", _periods("lags", self.lags, 1, 1, MAX_LAGS))
        for name in ("lambda_f", "lambda_x", "lambda_w"):
            if getattr(self, name) is not None:
                require_range(name, getattr(self, name), *PENALTIES)


@dataclass(frozen=True)
class ForecastView:
    """Which series the answer is about."""

    series: tuple[str | None, ...] | None = None
    """Its keys, such as a shop and a product. A key of None stands for any, which makes a subtotal.

    An empty tuple is the total, and None leaves it to Whycast.
    """


def _periods(name: str, values: Any, shortest: int, fewest: int, most: int) -> tuple[int, ...]:
    """Numbers of steps, sorted and without repeats."""
    if isinstance(values, str) or not hasattr(values, "__len__") or not fewest <= len(values) <= most:
        raise InputError(f"The setting {quoted(name)} must be a list of {fewest} to {most} whole numbers.")
    for value in values:
        require_range(name, value, shortest, MAX_PERIOD)
    return tuple(sorted({int(value) for value in values}))
