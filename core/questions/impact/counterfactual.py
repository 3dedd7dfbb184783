"""The counterfactual: from untouched series or, where there are none, a forecast from before the event.

Every member is fitted at the event and at earlier dates, for the treated series and for some donors in its
place. The earlier dates set the blend. The donors' misses after the event set the interval.
"""

import numpy as np
import pandas as pd

from ...methods.rollout import Rows, impute
from ...methods.synthetic_did import simplex_weights
from ...runtime.parallel import spread
from ...runtime.progress import Progress, silent
from ...stats.scales import LogScale
from ..forecast.analysis import forecast
from ..forecast.inputs import FEWEST_STEPS
from .members import Donors, common_scale, counterfactuals
from .placebos import FEWEST_BEFORE, Counterfactual, earlier_windows, miss, placebo_misses

MOST_DONORS = 120
_MOST_PLACEBOS = 49
_FOLDS = 7
"""Placebos are held out a group at a time, so that they share one fit of the donors' patterns."""
_FEWEST_WINDOWS = 3
_MOST_WINDOWS = 12
_TRIALS = 48
_EVENNESS = 9.0
"""How many trials' worth of weight draws the blend towards equal shares."""

_WINDOWS = 8


def from_donors(
    treated: np.ndarray, donors: np.ndarray, start: int, season: int = 0, progress: Progress = silent
) -> Counterfactual:
    """`donors` (periods x series) has no gaps, and `treated` has none before the row `start`."""
    if start < FEWEST_BEFORE:
        return _from_few_periods(np.column_stack([treated, donors]), start)
    logged = bool(min(donors.min(), treated[:start].min()) >= 0)
    kept = _closest(treated[:start], donors[:start], logged)
    values = np.column_stack([treated, donors[:, kept]])
    varied = 1 + np.flatnonzero(np.ptp(values[:start, 1:], axis=0) > 0)
    count = min(len(varied), _MOST_PLACEBOS) if len(kept) > 1 else 0
    placebos = varied[np.linspace(0, len(varied) - 1, count).round().astype(int)]
    groups = [np.array([0]), *(placebos[fold::_FOLDS] for fold in range(min(_FOLDS, count)))]
    horizon = len(values) - start
    windows = earlier_windows(
        start, horizon, int(np.clip(_TRIALS // (count + 1), _FEWEST_WINDOWS, _MOST_WINDOWS))
    )
    stretches = [slice(start, len(values)), *windows]
    fits = spread(
        _fit, groups, values, stretches, logged, season, progress=progress, message="Trying placebos"
    )

    values = values[:, np.concatenate(groups)]
    members = [
        np.concatenate([paths[number][:, stretch] for paths, _ in fits], axis=2)
        for number, stretch in enumerate(stretches)
    ]
    scale = LogScale.shifted(values[:start], logged)
    blend = _blend(values, members, windows, scale)
    noise, earlier, later, single = placebo_misses(
        values, [_mixed(blend, each) for each in members], windows, scale
    )
    paths, slopes = fits[0]
    donor_shares = np.zeros(donors.shape[1])
    donor_shares[kept] = np.maximum(_mixed(blend, slopes)[:, 0], 0)
    donor_shares /= donor_shares.sum() or 1.0
    expected = _mixed(blend, paths[0])[:, 0]
    return Counterfactual(
        expected, scale, noise, windows, earlier, later, single, horizon, blend, donor_shares
    )


def _from_few_periods(values: np.ndarray, start: int) -> Counterfactual:
    """Plain difference in differences, as so few periods cannot tell which donors are like the treated
    series."""
    periods, count = values.shape
    every = np.indices(values.shape).reshape(2, -1)
    usual = (every[0] < start) | (every[1] > 0)
    logged = impute(
        Rows(
            np.nan_to_num(values, nan=np.nanmean(values)).ravel(),
            every[1],
            every[1],
            every[0],
            np.empty((values.size, 0)),
        ),
        usual,
    ).logged
    scale = LogScale.of(np.full(count, logged))
    scaled = scale.forward(values)
    others = scaled[:, 1:].sum(axis=1, keepdims=True)
    common = np.hstack([others / (count - 1), (others - scaled[:, 1:]) / (count - 2)])
    window = slice(start - 1, start)
    paths = [scale.inverse(common + (scaled - common)[:stop].mean(axis=0)) for stop in (start, start - 1)]
    noise, earlier, later, _ = placebo_misses(values, [paths[0][start:], paths[1][window]], [window], scale)
    # One held-out period says little of a series' own noise.
    pooled = np.full(count, np.sqrt(np.mean(noise**2)))
    single = (miss(scale, values, paths[0])[start:, 1:] / pooled[0]).ravel()
    shares = np.full(count - 1, 1 / (count - 1))
    return Counterfactual(
        paths[0][:, 0], scale, pooled, [window], earlier, later, single, periods - start, np.zeros(0), shares
    )


def _closest(treated: np.ndarray, donors: np.ndarray, logged: bool) -> np.ndarray:
    """The donors that ran most nearly parallel to the treated series, in their own order."""
    both = np.column_stack([treated, donors])
    scaled = common_scale(both, logged).forward(both)
    return np.sort(np.argsort((scaled[:, 1:] - scaled[:, :1]).var(axis=0))[:MOST_DONORS])


def _fit(
    group: np.ndarray, values: np.ndarray, stretches: list[slice], logged: bool, season: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """The members' paths up to the end of each stretch, and the donors' slopes at the event."""
    donors = Donors.of(np.delete(values, [0, *group], axis=1), logged, season)
    fits = [counterfactuals(values[: stretch.start, group], donors, stretch.stop) for stretch in stretches]
    return [paths for paths, _ in fits], fits[0][1]


def _mixed(blend: np.ndarray, members: np.ndarray) -> np.ndarray:
    return np.tensordot(blend, members, axes=1)


def _blend(
    values: np.ndarray, members: list[np.ndarray], windows: list[slice], scale: LogScale
) -> np.ndarray:
    """The members' shares that best predicted the earlier windows' averages."""
    noise = placebo_misses(values, [each.mean(axis=0) for each in members], windows, scale)[0]
    misses = np.hstack(
        [
            miss(scale, values[window].mean(axis=0), paths.mean(axis=1)) / noise
            for window, paths in zip(windows, members[1:], strict=True)
        ]
    )
    return simplex_weights(misses.T, _EVENNESS * float(np.median((misses**2).mean(axis=1))))


def from_own_past(
    treated: pd.Series, start: int, holidays: str | None, progress: Progress = silent
) -> Counterfactual:
    """The placebos are the same forecast from earlier dates."""
    horizon = len(treated) - start
    windows = [each for each in earlier_windows(start, horizon, _WINDOWS) if each.start >= FEWEST_STEPS]
    stretches = [slice(start, len(treated)), *windows]
    paths = spread(
        _forecast, stretches, treated, holidays, progress=progress, message="Forecasting from earlier dates"
    )
    values = treated.to_numpy(float)[:, None]
    scale = LogScale.shifted(values[:start], bool(values[:start].min() >= 0))
    noise, earlier, later, single = placebo_misses(values, paths, windows, scale)
    expected = np.r_[np.full(start, np.nan), paths[0][:, 0]]
    nothing = np.zeros(0)
    return Counterfactual(expected, scale, noise, windows, earlier, later, single, horizon, nothing, nothing)


def _forecast(stretch: slice, treated: pd.Series, holidays: str | None) -> np.ndarray:
    history = treated.iloc[: stretch.start].to_frame()
    return forecast(history, stretch.stop - stretch.start, holidays=holidays).mean.to_numpy()
