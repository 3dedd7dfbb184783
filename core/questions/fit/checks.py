"""What the residuals show: missed bends, uneven scatter, heavy tails, dependent rows, odd rows, overlap.

Each measure comes with a p-value or a size, so that a reader can be told of what is both real and large.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, ndtr, stdtrit

from ...stats.arrays import some_rows
from ...stats.collinearity import twin_sets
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


def _groups(x: np.ndarray, count: int) -> np.ndarray:
    """Codes for about `count` equally filled stretches of x. Equal values stay together, and gaps."""
    edges = np.quantile(x[~np.isnan(x)], np.arange(1, count) / count) if not np.isnan(x).all() else []
    return np.searchsorted([*edges, np.inf], x)


def _between_groups(values: np.ndarray, codes: np.ndarray) -> tuple[float, float, np.ndarray]:
    """One-way analysis of variance: the p-value, the share of variance between groups, and the means."""
    groups = np.unique(codes, return_inverse=True)[1]
    means = np.bincount(groups, values) / np.bincount(groups)
    if not 1 < len(means) < len(values) or np.ptp(values) == 0:
        return 1.0, 0.0, means
    share = min(float(means[groups].var() / values.var()), 1 - 1e-15)
    between, within = len(means) - 1, len(values) - len(means)
    return float(fdtrc(between, within, share / (1 - share) * within / between)), share, means


def _clearest(contrasts: list[ResidualContrast]) -> ResidualContrast:
    """The strongest contrast, its p-value raised for the number that were looked at (Bonferroni)."""
    found = min(contrasts, key=lambda each: (each.p_value, -each.size))
    return ResidualContrast(found.name, min(1.0, found.p_value * len(contrasts)), found.size)


def _along(fit: Fit, rows: np.ndarray, count: int) -> list[tuple[Any, np.ndarray]]:
    groupings = [
        (
            term.name,
            np.nan_to_num(x[rows] + 1).astype(int) if isinstance(term, Levels) else _groups(x[rows], count),
        )
        for term, x in zip(fit.terms, fit.values, strict=True)
    ]
    return groupings if len(groupings) == 1 else [*groupings, (None, _groups(fit.fitted[rows], count))]


def missed_pattern(fit: Fit) -> ResidualContrast:
    """Where the residuals' mean strays most from 0. The size is the share of their variance that this is."""
    rows = some_rows(len(fit.observed), _MOST_ROWS)
    residuals = fit.residuals[rows]
    count = int(np.clip(len(rows) // 8, 4, 40))
    return _clearest(
        [
            ResidualContrast(name, *_between_groups(residuals, codes)[:2])
            for name, codes in _along(fit, rows, count)
        ]
    )


def uneven_scatter(fit: Fit) -> ResidualContrast:
    """Levene's test. The size is the mean absolute residual of the widest group over the narrowest's."""
    rows = some_rows(len(fit.observed), _MOST_ROWS)
    misses = np.abs(fit.studentised[rows])
    contrasts = []
    for name, codes in _along(fit, rows, 3):
        enough = np.bincount(codes)[codes] >= 5
        if enough.any():
            p_value, _, means = _between_groups(misses[enough], codes[enough])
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
    furthest_by_chance = -stdtrit(fit.freedom - 1, 0.025 / rows)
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
        for twins in twin_sets(columns, np.zeros(values.shape[1], int)):
            leader = max(twins, key=sizes.__getitem__)
            sizes[leader] = max(sizes[leader], shares[twins].sum(axis=0).std())
    return np.argsort(-sizes, kind="stable")


def calibration(chances: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    """For up to ten equally filled stretches of the chances: rows, the mean chance, and the share of yes."""
    stretches = _groups(chances, int(np.clip(len(chances) // 40, 2, 10)))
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
