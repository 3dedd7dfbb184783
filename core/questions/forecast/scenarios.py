"""`scenario`: a forecast under other plans, from the effects that are already fitted."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.intervals import critical_value
from ...words import named, quoted
from .notes import new_values
from .regressors.drivers import DriverEffect, PlannedDriver
from .regressors.events import cover_of, series_mask
from .regressors.spans import spans_of
from .regressors.table_drivers import coded
from .result import Forecast
from .settings import Change

_DEVIATIONS_PER_MISS = np.sqrt(np.pi / 2)
"""A normal error's standard deviation, over its mean size."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    name: str
    mean: pd.DataFrame
    """Future periods x series, like the forecast's."""
    path: pd.DataFrame
    """For the series asked about: the base, the scenario, their difference, and its lower and upper."""
    difference: float
    """Summed over the periods. `lower` and `upper` hold the forecast's `level`."""
    lower: float
    upper: float
    notes: tuple[Note, ...]


def scenario(
    result: Forecast, changes: Change | Iterable[Change | Mapping[str, Any]], series: Hashable | None = None
) -> Scenario:
    """The forecast with these changes to its drivers, and the difference in one series or in the total."""
    given = [changes] if isinstance(changes, Change) else changes
    listed = [each if isinstance(each, Change) else Change(**each) for each in given]
    if not listed:
        raise InputError("A scenario needs at least one change.")
    changed, notes = _changed_drivers(result, listed)
    together = result.together(series)
    members = together.members
    base = result.mean.to_numpy()
    mean, draws = _outcomes(result, changed, together.shares)
    difference = together.of(mean - base)

    # An effect that multiplies is also as unsure as what it multiplies.
    quantile = critical_value(result.settings.level)
    misses = _DEVIATIONS_PER_MISS * np.nan_to_num(result.together(series).past_errors())
    effects = result.adjusted.adjustment.effects
    of_period, of_sum = misses if effects and effects.scale.logged[members].any() else (0.0, 0.0)
    margin = quantile * np.hypot(draws.std(axis=1), of_period * difference)
    total = float(difference.sum())
    total_margin = float(quantile * np.hypot(draws.sum(axis=0).std(), of_sum * total))
    path = {
        "base": together.of(base),
        "scenario": together.of(mean),
        "difference": difference,
        "lower": difference - margin,
        "upper": difference + margin,
    }
    return Scenario(
        name=listed[0].scenario,
        mean=pd.DataFrame(mean, result.mean.index, result.mean.columns),
        path=pd.DataFrame(path, result.mean.index),
        difference=total,
        lower=total - total_margin,
        upper=total + total_margin,
        notes=tuple(dict.fromkeys(notes)),
    )


def _changed_drivers(result: Forecast, changes: list[Change]) -> tuple[list[DriverEffect], list[Note]]:
    adjustment = result.adjusted.adjustment
    drivers = {driver.name: driver for driver in adjustment.plan.drivers}
    kept = {each.name: each for each in adjustment.effects.drivers} if adjustment.effects else {}
    changed: dict[str, DriverEffect] = {}
    notes = []
    for change in changes:
        subject = f"The scenario {quoted(change.scenario)}"
        if change.driver not in drivers:
            others = f"The drivers are {named(drivers)}." if drivers else "The forecast has none."
            raise InputError(f"{subject} changes {quoted(change.driver)}, which is no driver. {others}")
        cover = _cover(change, result, subject)
        if change.driver not in kept:
            text = f"The history shows no clear effect of {quoted(change.driver)}, so nothing is changed."
            notes.append(Note(text, "no_effect", Weight.CAVEAT, [change.driver]))
            continue
        driver = drivers[change.driver]
        effect, values = _applied(change, driver, changed.get(driver.name, kept[driver.name]), cover, subject)
        changed[driver.name] = effect
        past = np.broadcast_to(driver.values[: adjustment.steps], (adjustment.steps, values.shape[1]))
        notes += new_values(replace(driver, values=np.vstack([past, values])), adjustment.steps)
    if changed:
        text = f"This is how the history has gone with {named(changed)}: an association, not proof of cause."
        notes.append(Note(text, "association", Weight.CONTEXT, changed))
    return list(changed.values()), notes


def _cover(change: Change, result: Forecast, subject: str) -> np.ndarray:
    """Future periods x series: the share of each that the change applies to."""
    index = result.adjusted.adjustment.plan.index
    share = cover_of(change.start, change.end, index, spans_of(index), subject)[len(result.history) :]
    if not share.any():
        raise InputError(
            f"{subject} lies outside the forecast, which runs from {result.panel.extent(result.mean.index)}. "
            "Change its dates, or look further ahead."
        )
    touched = series_mask(change.series, result.panel, subject)
    return np.broadcast_to(share[:, None] * touched, result.mean.shape)


def _applied(
    change: Change, driver: PlannedDriver, effect: DriverEffect, cover: np.ndarray, subject: str
) -> tuple[DriverEffect, np.ndarray]:
    """The effect with its future changed, and the new values where they apply."""
    horizon, count = cover.shape
    inputs = np.repeat(effect.inputs, count // effect.inputs.shape[1], axis=1)
    ahead = inputs[-horizon:]
    if change.how == "set":
        values = np.full(cover.shape, coded(change.amount, driver.variable, subject))
    elif effect.curve is None:
        raise InputError(
            f"{subject} raises {quoted(driver.name)}, which is no number. Set it to a value instead."
        )
    else:
        now = effect.curve.centre + effect.curve.spread * ahead[..., 0]
        amount = float(change.amount)
        values = now + (amount if change.how == "add" else np.abs(now) * amount / 100)
    ahead += cover[..., None] * (effect.coded(values) - ahead)
    return effect.given(inputs), np.where(cover > 0, values, np.nan)


def _outcomes(
    result: Forecast, changed: list[DriverEffect], shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every series' forecast; and periods x draws of the members' sum, as the effects' sizes are in doubt."""
    adjustment = result.adjusted.adjustment
    base = result.mean.to_numpy()
    if adjustment.effects is None or not changed:
        return base, np.zeros((len(base), 1))
    effects = adjustment.effects
    rows = slice(adjustment.steps, adjustment.steps + adjustment.horizon)
    other = replace(adjustment, effects=effects.given(changed, rows))
    mean = np.where(result.panel.running, other.restored(result.adjusted.rest), base)
    stated = adjustment.stated(adjustment.ahead)
    slope = np.where(effects.scale.logged, mean, effects.scale.unit * stated)
    draws = np.zeros((len(base), effects.draws.shape[2]))
    for series in np.flatnonzero(shares.any(axis=0)).tolist():
        draws += slope[:, [series]] * shares[:, [series]] * effects.change_draws(changed, series, rows)
    return mean, draws
