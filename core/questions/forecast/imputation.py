"""Filling gaps, on arrays. A series is what it shares with the others (TRMF), its seasons, and a remainder
that an autoregression carries across each gap from both sides.

How much to take from the other series depends on the table and on the shape of its gaps. So several versions
are tried on known cells, hidden in runs like the real gaps, and blended by how they did.
"""

import numpy as np
import scipy

from ...methods.profiles import seasonal_part
from ...methods.recursion import conjugate_gradients, innovations, stabilised
from ...methods.trmf.factorisation import Penalties, fit_trmf, leading_patterns
from ...runtime.parallel import spread
from ...runtime.progress import Progress, part
from ...stats.anomalies import ODD, screen
from ...stats.arrays import blocks, ratio
from ...stats.scales import box_cox
from ...stats.series import average, cycles, floor, interpolated, repeated, standardised, value_counts, varies
from .engine.blending import blend_weights
from .history.past import FEWEST_VALUES

_MOST_SHRINKAGE = 30
_VERSIONS = ((0, False), (0, True), (4, False), (15, False), (_MOST_SHRINKAGE, False))
"""Each is a multiple of TRMF's usual penalties, with 0 to leave the other series out, and whether odd values
are set aside. A holiday misleads about other weeks, but tells of the cells beside it."""
_TRUST = 0.9
_MOST_RANK = 24
_HIDDEN_SHARE = 0.15


def imputed(values: np.ndarray, seasons: tuple[int, ...], seed: int, progress: Progress) -> np.ndarray:
    """`values` with every gap filled, except in a series that has no value at all."""
    filled = values.copy()
    groups = list(blocks(values.shape[1], len(values), 1_000_000))
    for number, group in enumerate(groups):
        if np.isnan(values[:, group]).any():
            stretch = part(progress, number / len(groups), (number + 1) / len(groups))
            filled[:, group] = _blended(values[:, group], seasons, seed, stretch)
    return filled


def _blended(values: np.ndarray, seasons: tuple[int, ...], seed: int, progress: Progress) -> np.ndarray:
    hidden = hide_like_gaps(values, np.random.default_rng(seed))
    jobs = [(mask, *version) for mask in (hidden, np.zeros_like(hidden)) for version in _VERSIONS]
    versions = spread(_version, jobs, values, seasons, progress=progress, message="Filling the gaps")
    masked = np.where(hidden, np.nan, values)
    season = max(seasons, default=1)
    trials = np.array([*versions[: len(_VERSIONS)], interpolated(masked), seasonal_mean(masked, season)])
    finals = np.array([*versions[len(_VERSIONS) :], interpolated(values), seasonal_mean(values, season)])
    prior = np.array([1.0] * len(_VERSIONS) + [0.15, 1.0])
    errors = np.where(hidden, trials - values, np.nan)
    weights = blend_weights(errors[:, None], prior / prior.sum(), _TRUST)

    blend = finals[0] + ((finals - finals[0]) * weights[:, None]).sum(axis=0)

    blend = _without_lone_oddities(blend, values, seasons)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    margin = 0.25 * (high - low)
    return np.where(
        np.isnan(values), np.clip(blend, np.maximum(low - margin, floor(values)), high + margin), values
    )


def hide_like_gaps(
    values: np.ndarray, rng: np.random.Generator, wanted: np.ndarray | bool = True
) -> np.ndarray:
    """Known cells to hide, in runs as long as the real gaps: of whole rows, and within single series.

    `wanted` is a mask of the cells that are to be filled.
    """
    gaps = np.isnan(values) & wanted
    steps, series = gaps.shape
    rows = gaps.all(axis=1, keepdims=True)
    lengths = [_run_lengths(rows), _run_lengths(gaps[~rows[:, 0]][:, ~gaps.all(axis=0)])]
    if not any(map(len, lengths)):
        lengths[1] = np.ones(1, int)
    amounts = np.array([lengths[0].sum() * series, lengths[1].sum()])
    hidden = np.zeros_like(gaps)
    for runs, share, width in zip(lengths, amounts / amounts.sum(), (1, series), strict=True):
        if len(runs):
            runs = np.minimum(runs, max(1, steps // 10))
            drawn = rng.choice(runs, int(np.ceil(_HIDDEN_SHARE * share * steps * width / runs.mean())))
            starts = rng.integers(0, steps - drawn + 1)
            columns = rng.integers(0, width, len(drawn))
            edges = np.zeros((steps + 1, width), np.int32)
            np.add.at(edges, (starts, columns), 1)
            np.add.at(edges, (starts + drawn, columns), -1)
            hidden |= np.cumsum(edges[:-1], axis=0) > 0
    known = ~np.isnan(values)
    hidden &= known
    return hidden & ((known & ~hidden).sum(axis=0) >= FEWEST_VALUES)


def _run_lengths(mask: np.ndarray) -> np.ndarray:
    edges = np.diff(np.pad(mask.T.astype(np.int8), ((0, 0), (1, 1))).ravel())
    return np.flatnonzero(edges < 0) - np.flatnonzero(edges > 0)


def _version(job: tuple[np.ndarray, int, bool], values: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
    hidden, shrinkage, screened = job
    values = np.where(hidden, np.nan, values)
    if screened:  # Gaps leave a long season too few cycles to say what is odd.
        values[np.abs(screen(values, seasons[:1], seasons).z_scores) > ODD] = np.nan
    filled = interpolated(values)

    modelled = varies(values) & (value_counts(values) >= FEWEST_VALUES)
    if not modelled.any():
        return filled
    scaled, scale = box_cox(values[:, modelled], seasons)
    steps, series = scaled.shape
    near = {1, 2, *(season + shift for season in seasons[:1] for shift in (-1, 0, 1))}
    lags = np.array(sorted(lag for lag in near if lag <= max(1, steps // 3)), dtype=np.int64)
    known = np.zeros_like(scaled)
    if shrinkage and (rank := min(_MOST_RANK, series // 2, steps // 4)):
        # The most penalised version would shrink the short season too, so that is taken out first.
        known = seasonal_part(scaled, seasons[:1]) if shrinkage == _MOST_SHRINKAGE else known
        usual = Penalties.for_size(steps, series)
        penalties = Penalties(shrinkage * usual.lambda_f, shrinkage * usual.lambda_x, usual.lambda_w)
        rest = standardised(scaled - known)[0]
        seasonal = seasonal_part(rest, seasons)
        start = leading_patterns(seasonal + interpolated(rest - seasonal), rank)
        known = (
            known
            + fit_trmf(scaled - known, rank, lags.tolist(), penalties, iterations=5, start=start).fitted()
        )
    known = known + seasonal_part(scaled - known, seasons)
    own, centre, size = standardised(scaled - known)
    filled[:, modelled] = scale.inverse(known + centre + size * _bridged(own, lags))
    return filled


def _bridged(values: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """The gaps filled so that each series departs from its autoregression as little as possible."""
    weights = stabilised(_yule_walker(values, lags), lags, 10**9)
    # Unknown steps in front give the first real ones a past. Zeros before those keep them in bounds.
    front = np.repeat([0.0, np.nan], lags[-1])
    rows = np.hstack([np.tile(front, (values.shape[1], 1)), values.T])
    gaps = np.isnan(rows)
    rows = np.ascontiguousarray(np.nan_to_num(rows))

    def product(x: np.ndarray) -> np.ndarray:
        return gaps * (innovations(x, weights, lags)[1] + 1e-4 * x)

    fillings = conjugate_gradients(product, -product(rows), np.zeros_like(rows), most=60, tolerance=0.003)
    return (rows + fillings)[:, len(front) :].T


def _yule_walker(values: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """Lag weights from each series' autocorrelation over its observed pairs, drawn towards the table's."""

    def lagged_sums(array: np.ndarray) -> np.ndarray:
        size = scipy.fft.next_fast_len(len(array) + lags[-1], real=True)
        return scipy.fft.irfft(np.abs(scipy.fft.rfft(array, size, axis=0)) ** 2, size, axis=0)[: lags[-1] + 1]

    sums = lagged_sums(np.nan_to_num(values))
    pairs = np.rint(lagged_sums(1.0 * ~np.isnan(values)))
    pooled = ratio(sums.sum(axis=1), pairs.sum(axis=1), 0.0)[:, None]
    correlation = ((sums + 200 * pooled) / (pairs + 200)).T
    # Pairs that differ from lag to lag need not give a positive definite matrix.
    roots, vectors = np.linalg.eigh(correlation[:, np.abs(lags[:, None] - lags)])
    along = correlation[:, None, lags] @ vectors / np.maximum(roots, 0.1)[:, None]
    return np.ascontiguousarray((along @ vectors.transpose(0, 2, 1))[:, 0])


def seasonal_mean(values: np.ndarray, season: int) -> np.ndarray:
    """The mean of each series at the same point of the season."""
    cycle = average(cycles(values, season))
    return repeated(np.where(np.isnan(cycle), average(values), cycle), -len(values), 0)


def _without_lone_oddities(filled: np.ndarray, values: np.ndarray, seasons: tuple[int, ...]) -> np.ndarray:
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
