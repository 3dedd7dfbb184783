"""The response to a lever, by regressing what is left of the outcome on what is left of the lever's basis."""

from dataclasses import dataclass, replace

import numpy as np

from ...methods.doubly_robust.learners import fit_ridge
from ...runtime.progress import Progress, Step
from ...stats.arrays import joined
from ...stats.bases import Indicators, SplineBasis
from .partialling import Partialled, free_terms, partial_out
from .response import Estimates, Response
from .study import Study

_FALSE_DELAYS = 0.02  # At most this often, a delay is found where there is none.


@dataclass(frozen=True, eq=False)
class _Regression:
    estimates: Estimates
    residuals: np.ndarray
    own_slopes: np.ndarray
    """How far each row's slope, per standardised dose, is from the average."""


def partialled_response(
    study: Study, pair: tuple[int, int] | None, wanted: np.ndarray, progress: Progress
) -> Response:
    """`pair` holds the positions of two levels, from and to, and is None for a number."""
    units = study.rows / study.grouping.copies
    basis = Indicators(np.setdiff1d(study.lever, pair[:1])) if pair else SplineBasis.over(study.lever, units)
    dose = (study.lever == pair[1]).astype(float) if pair else study.lever
    progress(Step(0.1, "Taking out what the other columns explain"))
    partialled = partial_out(study, basis, (dose - dose.mean()) / dose.std(), wanted)
    progress(Step(0.7, "Fitting the response"))
    delays = _longest_delay(study, basis, partialled)
    fit = _regress(study, partialled, delays)
    # The modifiers' average is itself an estimate, and the slope shares in its error.
    slope = basis(np.array(pair[1:]))[0] / dose.std() if pair else np.ones(1)
    fit.estimates.influence[:, : len(slope)] += np.outer(wanted * fit.own_slopes / wanted.sum(), slope)

    columns = joined([basis(values) for values in study.lever_history[: delays + 1]], study.rows)
    information = partialled.dose_residual**2
    departures = partialled.dose_residual * fit.residuals + information * fit.own_slopes
    return Response(
        basis=basis,
        estimates=fit.estimates,
        delays=delays,
        explained=columns @ fit.estimates.values,
        compared=wanted,
        overlap=partialled.share_left,
        tilt=information / information.sum() - 1 / study.rows,
        scores=(departures / dose.std(), information),
    )


def _regress(study: Study, partialled: Partialled, delays: int) -> _Regression:
    """With the lever's terms up to that delay. Its curvature is shrunk as far as the evidence says."""
    terms = {
        key: block
        for key, block in partialled.terms.items()
        if not isinstance(key, tuple) or key[0] <= delays
    }
    ridge = fit_ridge(terms, partialled.outcome, free=free_terms(terms), copies=study.grouping.copies)
    residuals = partialled.outcome - ridge.design @ ridge.weights
    modifiers = ridge.blocks["modifiers"]
    own = slice(1, modifiers.start)
    inverse = np.linalg.inv(ridge.gram + np.diag(ridge.penalties))[:, own]
    weights = ridge.design @ inverse
    influence = weights * residuals[:, None] * partialled.inflation
    smoothing_bias = residuals.var() * (inverse.T * ridge.penalties) @ inverse
    estimates = Estimates(ridge.weights[own], influence, weights, study.grouping.clusterings, smoothing_bias)
    return _Regression(estimates, residuals, partialled.modifiers @ ridge.weights[modifiers])


def _longest_delay(study: Study, basis: Indicators | SplineBasis, partialled: Partialled) -> int:
    """The last delay that has a clear effect, alone or together with the later ones."""
    most = len(study.lever_history) - 1
    if not most:
        return 0
    if isinstance(basis, Indicators):
        moves = np.eye(len(basis.codes))
    else:
        low, middle, high = basis(np.quantile(study.lever, [0.05, 0.5, 0.95]))
        moves = np.array([basis.slopes(study.lever).mean(axis=0), middle - low, high - middle])
    by_row = replace(_regress(study, partialled, most).estimates, clusterings=[np.arange(study.rows)])
    level = 1 - _FALSE_DELAYS / (2 * most * len(moves))

    def clear(delays: np.ndarray) -> bool:
        return any(change.clear for change in by_row.changes(np.kron(delays, moves), level))

    steps = np.arange(most + 1)
    last = max((delay for delay in range(1, most + 1) if clear(steps == delay)), default=0)
    while last < most and clear(steps > last):
        last += 1
    return last
