"""The seasonal mean: what one would fill in by hand, and what a filling has to beat."""

import numpy as np

from ....stats.arrays import ratio
from ....stats.series import average, cycles, repeated, standardised


def seasonal_mean(values: np.ndarray, season: int) -> np.ndarray:
    """The mean of each series at the same point of the season."""
    cycle = average(cycles(values, season))
    return repeated(np.where(np.isnan(cycle), average(values), cycle), -len(values), 0)


def best_mean_season(masked: np.ndarray, values: np.ndarray, seasons: tuple[int, ...]) -> int:
    """The season, or 1 for none, whose mean comes nearest to the cells that `masked` hides."""
    hidden = np.where(np.isnan(masked), values, np.nan)
    scale = standardised(values)[2]
    return min(
        (1, *seasons), key=lambda season: np.nansum(np.abs(seasonal_mean(masked, season) - hidden) / scale)
    )


def without_lone_oddities(filled: np.ndarray, values: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
    """If the only Thursday on record is Christmas Day, no test on hidden cells shows that it misleads.

    So an empty row whose place in the long season was seen just once is drawn to the short season's mean, if
    that one sighting strayed further from the mean than most rows do.
    """
    if len(seasons) < 2:
        return filled
    usual = seasonal_mean(values, seasons[0])
    departures = average(np.abs(values - usual) / standardised(values)[2], 1)[:, None]
    folded = cycles(departures, seasons[-1])
    lone = np.where((~np.isnan(folded)).sum(axis=0) == 1, average(folded), np.nan)
    trust = ratio(np.nanquantile(departures, 0.75), repeated(lone, -len(values), 0), 1.0).clip(max=1) ** 2
    return np.where(np.isnan(departures), usual + trust * (filled - usual), filled)
