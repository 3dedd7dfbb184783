"""What the residuals show: missed curves, uneven scatter, heavy tails, dependent rows, odd rows, overlap.

Each measure comes with a p-value or a size, so that a reader can be told of what is both real and large.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from ...stats.arrays import some_rows
from ...stats.collinearity import collinear_clusters
from ...stats.groups import anova, group_codes, group_means, quantile_bins
from ...stats.intervals import critical_value
from .base import Fit
from .terms import Curve, Levels, standard_columns

_MOST_ROWS = 50_000
_ROWS_TO_COMPARE = 5000
_MOST_LEVELS = 200


@dataclass(frozen=True)
class ResidualContrast:
    """How the residuals differ along one input, or along the fitted values when `name` is None."""

    name: Any
    p_value: float
    size: float


def _clearest(contrasts: list[ResidualContrast]) -> ResidualContrast:
    """The strongest contrast, its p-value raised for the number that were looked at (Bonferroni)."""
    found = min(contrasts, key=lambda each: (each.p_value, -each.size))
    return ResidualContrast(found.name, min(1.0, found.p_value * len(contrasts)), found.size)


def _along(fit: Fit, rows: np.ndarray, count: int) -> list[tuple[Any, np.ndarray]]:
    groupings = [
        (
            term.name,
            np.nan_to_num(x[rows] + 1).astype(int)
            if isinstance(term, Levels)
            else quantile_bins(x[rows], count),
        )
        for term, x in zip(fit.terms, fit.values, strict=True)
    ]
    return groupings if len(groupings) == 1 else [*groupings, (None, quantile_bins(fit.fitted[rows], count))]


def missed_pattern(fit: Fit) -> ResidualContrast:
    """Where the residuals' mean strays most from 0. The size is the share of their variance that this is."""
    rows = some_rows(len(fit.observed), _MOST_ROWS)
    residuals = fit.residuals[rows]
    count = int(np.clip(len(rows) // 8, 4, 40))
    tests = [(name, anova(residuals, codes)) for name, codes in _along(fit, rows, count)]
    return _clearest([ResidualContrast(name, float(p), float(share)) for name, (share, p) in tests])


def uneven_scatter(fit: Fit) -> ResidualContrast:
    """Levene's test. The size is the mean absolute residual of the widest group over the narrowest's."""
    rows = some_rows(len(fit.observed), _MOST_ROWS)
    misses = np.abs(fit.studentised[rows])
    contrasts = []
    for name, codes in _along(fit, rows, 3):
        enough = np.bincount(codes)[codes] >= 5
        if enough.any():
            groups = group_codes(codes[enough])
            p_value, means = float(anova(misses[enough], groups)[1]), group_means(misses[enough], groups)
            contrasts.append(ResidualContrast(name, p_value, float(means.max() / max(means.min(), 1e-3))))
    return _clearest(contrasts or [ResidualContrast(None, 1.0, 1.0)])


def shape(fit: Fit) -> tuple[float, float, float]:
    """The residuals' skewness and excess kurtosis, and Jarque and Bera's p-value for their being normal."""
    z = (fit.residuals - fit.residuals.mean()) / fit.residuals.std()
    skew, kurtosis = float(np.mean(z**3)), float(np.mean(z**4) - 3)
    return skew, kurtosis, float(chdtrc(2, len(z) * (skew**2 / 6 + kurtosis**2 / 24)))


def dependence(fit: Fit) -> ResidualContrast:
    """The correlation of each residual with the next: in the table's order, and in that of each date."""
    orders: list[tuple[Any, Any]] = [
        (term.name, np.argsort(x, kind="stable"))
        for term, x in zip(fit.terms, fit.values, strict=True)
        if isinstance(term, Curve) and term.epoch is not None
    ]
    # In a table sorted by the target, neighbours have similar residuals however the rows arose.
    steps = np.diff(fit.observed)
    if steps.min() < 0 < steps.max() or (np.diff(fit.values[0]) >= 0).all():
        orders.append((None, slice(None)))
    contrasts = []
    for name, order in orders:
        residuals = fit.residuals[order]
        correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals))
        contrasts.append(
            ResidualContrast(name, float(ndtr(-correlation * np.sqrt(len(residuals)))), correlation)
        )
    return _clearest(contrasts or [ResidualContrast(None, 1.0, 0.0)])


def oddities(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Which rows lie further out than any should (95%, Bonferroni), and which sway the fit (Cook's D > 1)."""
    rows = len(fit.observed)
    if fit.exact or fit.freedom < 2 or fit.target.is_chance:
        return np.zeros(rows, bool), np.zeros(rows, bool)
    furthest_by_chance = critical_value(1 - 0.05 / rows, fit.freedom - 1)
    far = np.abs(fit.studentised) > furthest_by_chance
    cook = (
        fit.scaled_squares
        * fit.leverage
        / (np.square(np.maximum(1 - fit.leverage, 1e-9)) * fit.leverage.sum())
    )
    return far, cook > 1


def ranking(fit: Fit) -> np.ndarray:
    """The positions of the inputs, from the one that moves the prediction most.

    The automatic fit shares an effect out among inputs that carry the same information, so there the one that
    takes most of it is ranked by the whole.
    """
    values = fit.values[:, some_rows(len(fit.observed), _ROWS_TO_COMPARE)]
    shares = fit.shares(values)
    sizes = shares.std(axis=1)
    if fit.settings.basis == "auto":
        columns = [standard_columns(term, x) for term, x in zip(fit.terms, values, strict=True)]
        for cluster in collinear_clusters(columns, np.zeros(values.shape[1], int)):
            leader = max(cluster, key=sizes.__getitem__)
            sizes[leader] = max(sizes[leader], shares[cluster].sum(axis=0).std())
    return np.argsort(-sizes, kind="stable")


def calibration(chances: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    """For up to ten equally filled stretches of the chances: rows, the mean chance, and the share of yes."""
    stretches = quantile_bins(chances, int(np.clip(len(chances) // 40, 2, 10)))
    rows = pd.DataFrame({"chance": chances, "share": outcomes}).groupby(stretches)
    return rows.mean().assign(rows=rows.size())


def miscalibration(table: pd.DataFrame) -> ResidualContrast:
    """Hosmer and Lemeshow's test of a `calibration`. The size is the mean gap between chance and share."""
    gaps = table["share"] - table["chance"]
    variances = (table["chance"] * (1 - table["chance"]) + 1 / table["rows"]) / table["rows"]
    p_value = chdtrc(len(table), (gaps**2 / variances).sum())
    return ResidualContrast(None, float(p_value), float(np.average(gaps.abs(), weights=table["rows"])))


def overlap(fit: Fit) -> dict[Any, float]:
    """For each number or date, the share of its variance that is linear in the other inputs."""
    rows = some_rows(len(fit.observed), _ROWS_TO_COMPARE)
    columns = [
        np.nan_to_num(term.resized("polynomial", 1).expand(x[rows]))[:, :_MOST_LEVELS]
        for term, x in zip(fit.terms, fit.values, strict=True)
        if np.ptp(term.range)
    ]
    terms = [term for term in fit.terms if np.ptp(term.range)]
    if not terms:
        return {}
    starts = np.cumsum([0, *(each.shape[1] for each in columns)])
    centred = np.hstack(columns) - np.hstack(columns).mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    inflation = np.diag(np.linalg.inv(unit.T @ unit + 1e-9 * np.eye(unit.shape[1])))
    varies = unit.any(axis=0)
    return {
        term.name: float(1 - 1 / inflation[start])
        for term, start in zip(terms, starts, strict=False)
        if isinstance(term, Curve) and varies[start]
    }
