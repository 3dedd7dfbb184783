"""The effects' sizes in every series and period, with how sure they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....stats.scales import LogScale
from .drivers import DriverEffect
from .effects import EffectColumns, Regressor
from .fitting import SampleFit

_DRAWS = 200
_DRAWN_CELLS = 20_000_000
_RECENT = 30
"""A method takes its level from about so many last periods, so an error that they share costs nothing."""


@dataclass(frozen=True, eq=False)
class FittedEffects:
    start: int
    """The panel's row at which the effects begin."""
    design: EffectColumns
    coefficients: np.ndarray
    """Series x columns."""
    scale: LogScale
    lowest: np.ndarray
    total: np.ndarray
    """Periods x series, on `scale`."""
    standard_error: np.ndarray
    """Horizon x series: the standard error of `total` ahead."""
    draws: np.ndarray
    """Series x the drivers' columns x draws from the posterior, less its mean."""

    @property
    def drivers(self) -> list[DriverEffect]:
        return [
            each for each in self.design.effects if isinstance(each, DriverEffect) and each.kind == "driver"
        ]

    def at(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The factor and the offset in these of the panel's rows."""
        total = self.total[np.maximum(rows - self.start, 0)] * (rows >= self.start)[:, None]
        return self.scale.factor_and_offset(total)

    def size(self, effect: Regressor, rows: slice) -> np.ndarray:
        """One effect in these of the panel's rows x series, on `scale`. It may have other inputs."""
        design = self._alone(effect)
        each = enumerate(self.coefficients[:, self._columns_of(effect)])
        sizes = [design.matrix(series, self._own(rows)) @ coefficients for series, coefficients in each]
        return np.pad(np.column_stack(sizes), ((max(0, self.start - rows.start), 0), (0, 0)))

    def given(self, drivers: Sequence[DriverEffect], rows: slice) -> "FittedEffects":
        """With other inputs for some of the drivers, in these of the panel's rows."""
        total = self.total.copy()
        for effect in drivers:
            total[self._own(rows)] += self.size(effect, rows) - self.size(self._as_fitted(effect), rows)
        return replace(self, total=total)

    def change_draws(self, drivers: Sequence[DriverEffect], series: int, rows: slice) -> np.ndarray:
        """Rows x draws: the error in what other inputs change in one series."""
        of_drivers = np.concatenate([self._columns_of(effect) for effect in self.drivers])
        errors = 0.0
        for effect in drivers:
            after, before = (
                self._alone(each).matrix(series, self._own(rows))
                for each in (effect, self._as_fitted(effect))
            )
            errors = (
                errors + (after - before) @ self.draws[series, np.isin(of_drivers, self._columns_of(effect))]
            )
        return np.asarray(errors)

    def _own(self, rows: slice) -> slice:
        return slice(max(0, rows.start - self.start), rows.stop - self.start)

    def _place(self, effect: Regressor) -> int:
        return [(each.name, each.kind) for each in self.design.effects].index((effect.name, effect.kind))

    def _as_fitted(self, effect: Regressor) -> Regressor:
        return self.design.effects[self._place(effect)]

    def _columns_of(self, effect: Regressor) -> np.ndarray:
        return np.flatnonzero(self.design.owners == self._place(effect))

    def _alone(self, effect: Regressor) -> EffectColumns:
        return replace(self.design[self._columns_of(effect)], effects=[effect])


def fitted_effects(fit: SampleFit, start: int, steps: int, lowest: np.ndarray) -> FittedEffects:
    """`steps` of the effects' periods are the past."""
    kinds = np.array([effect.kind for effect in fit.design.effects])[fit.design.owners]
    columns = np.flatnonzero(kinds != "trend")
    design = fit.design[columns]
    of_drivers = np.flatnonzero(kinds == "driver")
    count = fit.data.values.shape[1]
    size = (len(kinds), int(np.clip(_DRAWN_CELLS // (count * len(of_drivers) + 1), 20, _DRAWS)))
    rng = np.random.default_rng(0)
    common = _root(fit.posterior.common_covariance) @ rng.standard_normal(size)
    coefficients, totals, standard_errors, draws = [], [], [], []
    for series in range(count):
        posterior = fit.of_series(series)
        matrix = design.matrix(series)
        coefficients.append(posterior.coefficients[0, columns])
        totals.append(matrix @ coefficients[-1])
        ahead = matrix[steps:] - matrix[max(0, steps - _RECENT) : steps].mean(axis=0)
        covariance = posterior.covariances()[0][np.ix_(columns, columns)]
        standard_errors.append(np.sqrt(np.maximum((ahead @ covariance * ahead).sum(axis=1), 0)))
        following = posterior.following[0, of_drivers]
        own = _root((following * posterior.prior.own)[:, of_drivers])
        draws.append(following @ common + own @ rng.standard_normal((len(of_drivers), size[1])))
    return FittedEffects(
        start=start,
        design=design,
        coefficients=np.array(coefficients),
        scale=fit.data.scale,
        lowest=lowest,
        total=np.column_stack(totals),
        standard_error=np.column_stack(standard_errors),
        draws=np.array(draws, np.float32),
    )


def _root(covariance: np.ndarray) -> np.ndarray:
    """R with R R' = covariance, which may be singular."""
    variances, directions = np.linalg.eigh(covariance)
    return directions * np.sqrt(np.maximum(variances, 0))
