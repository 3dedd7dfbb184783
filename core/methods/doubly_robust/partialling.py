"""Double machine learning for Y = f_0(D) + f_1(D a period earlier) + ... + g(X) + noise: its first stage.

With T the basis of the lever and Z = T - E[T | X], the moment E[Z (Y - T theta - g(X))] = 0 holds if either
E[T | X] or g is right (Robinson 1988; Chernozhukov et al. 2018). A first theta comes from one joint ridge,
and g is cross-fitted to what that leaves. The second stage corrects theta by a regression on Z.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...runtime.progress import Progress, Step
from ...stats.arrays import joined, standardised
from ...stats.bases import Indicators, SplineBasis, Terms, curvature
from ...stats.groups import demeaned, indicators
from ...stats.timeline import Timeline
from .learners import Ridge, boost, cross_fit, fit_ridge, held_out, held_out_weights, predicted_by
from .response import Estimates, Response
from .study import FADES, Study, flexible_terms, tree_features

_NOTABLE_AUTOCORRELATION = 0.2
_WHITENING_ROUNDS = 4
_LEAST_PREDICTABLE = 0.01
_MOST_MODIFIERS = 40
_MOST_TRENDS = 60
_INDEX_KNOTS = 6
_INDEX_PENALTY = 20.0
_UNDERSMOOTHING = 0.1

_FEWEST_SIZED, _SKEWED, _VARIED, _GROWS, _SMALL = 200, 0.8, 0.4, 0.4, 0.1
_ANY_SIGN = 0.8
_FALSE_DELAYS = 0.02  # At most this often, a delay is found where there is none.


@dataclass(frozen=True, eq=False)
class Partialled:
    """The outcome and the lever, each less what the held-fixed columns predict of it."""

    outcome: np.ndarray
    terms: Terms
    """The lever's, by (delay, "free" or "curve"), and then its products with the "modifiers"."""
    dose_residual: np.ndarray
    """What is left of the dose."""
    predicted: np.ndarray
    """What the held-fixed columns predict of the outcome, beyond the groups."""
    share_left: float
    """Of the dose's variance, beyond the groups."""
    modifiers: np.ndarray
    """The columns with which the slope may change, centred so that they leave its average alone."""
    inflation: float
    """Held-out predictions add noise to `terms`, which makes a standard error too small by this factor."""


def free_terms(terms: Terms) -> list[tuple[int, str]]:
    return [key for key in terms if isinstance(key, tuple) and key[1] == "free"]


def partial_out(
    study: Study,
    basis: Indicators | SplineBasis,
    dose: np.ndarray,
    wanted: np.ndarray,
    sizes: np.ndarray | None = None,
) -> Partialled:
    """`dose` is the lever as one standardised number. The effect is averaged with the weights `wanted`.

    If the outcome has been divided by `sizes`, an effect that is the same for all rows goes with their
    inverse.
    """
    folds = study.grouping.folds
    absorbed = study.grouping.absorbed
    held = (
        flexible_terms(study.covariates, demeaned(study.outcome, *absorbed.values()))
        | study.calendar
        | study.lagged
    )
    trends = _own_trends(study.timeline) if study.timeline else {}
    lever = lever_terms(study, basis)
    rho = _autocorrelation(study, held | trends | lever)
    clean = partial(_cleaned, study, rho)
    outcome, own_dose = clean(np.column_stack([study.outcome, dose])).T
    lever_fit = fit_ridge(held, own_dose, copies=study.grouping.copies, clean=clean)
    lever_fit = replace(lever_fit, design=np.empty(0))  # Only its weights and penalties are needed.
    index = _index(lever_fit, held)
    inverse = [] if sizes is None else [standardised(1 / sizes[:, None])]
    # The narrowest first: a category of many levels must not crowd the others out.
    lines = sorted((each.straight for each in study.covariates), key=lambda block: block.shape[1])
    modifiers = joined([*inverse, index, *lines], study.rows)
    most = 0 if rho or study.grouping.assigned else _MOST_MODIFIERS
    modifiers = (modifiers - wanted @ modifiers / wanted.sum())[:, :most]
    lever["modifiers"] = dose[:, None] * modifiers
    # The expected value of a curve in the lever is no sum over the columns, but a curve in their sum.
    held["index"] = curvature(index.sum(axis=1), _INDEX_KNOTS if isinstance(basis, SplineBasis) else 0)
    joint = fit_ridge(held | trends | lever, outcome, free=free_terms(lever), clean=clean)
    del held
    width = joint.blocks[0, "free"].start
    design, columns = np.hsplit(joint.design, [width])
    first = joint.weights[width:]
    penalties = _light_penalties(joint, lever_fit)[:width]
    nuisance = replace(joint, design=design, penalties=penalties, gram=joint.gram[:width, :width])

    dose_residual, left = _unpredicted(study, nuisance, own_dose, columns)
    ends = np.cumsum([block.shape[1] for block in lever.values()])
    terms: Terms = dict(zip(lever, np.hsplit(left, ends[:-1]), strict=True))
    terms["modifiers"] = demeaned(dose_residual[:, None] * modifiers, *absorbed.values())
    rest = outcome - columns @ first
    predicted = cross_fit(nuisance, rest, tree_features(study.covariates, study.rows), folds)[0]
    return Partialled(
        outcome=demeaned(rest - predicted, *absorbed.values()) + np.hstack([*terms.values()]) @ first,
        terms=terms,
        dose_residual=dose_residual,
        predicted=predicted,
        share_left=min(1.0, float(dose_residual.var() / own_dose.var())),
        modifiers=modifiers,
        inflation=study.rows / max(study.rows - nuisance.freedom, 1),
    )


def _own_trends(timeline: Timeline) -> Terms:
    """A slope in time for each of a few series."""
    if not 1 < len(np.unique(timeline.series)) <= _MOST_TRENDS:
        return {}
    return {
        "own trends": indicators(timeline.series)
        * standardised(timeline.periods[:, None]).sum(axis=1, keepdims=True)
    }


def lever_terms(study: Study, basis: Indicators | SplineBasis) -> Terms:
    terms: Terms = {}
    for delay, values in enumerate(study.lever_history):
        columns = basis(values)
        columns -= columns.mean(axis=0)
        free = columns.shape[1] if isinstance(basis, Indicators) else 1 if delay else basis.degree
        terms[delay, "free"], terms[delay, "curve"] = np.hsplit(columns, [free])
    return terms


def _cleaned(study: Study, rho: float, columns: np.ndarray) -> np.ndarray:
    """Each column less its groups' averages, and less what it remembers of the period before."""
    columns = demeaned(columns - columns.mean(axis=0, dtype=float), *study.grouping.absorbed.values())
    return study.timeline.whitened(columns, rho) if rho and study.timeline else columns


def _autocorrelation(study: Study, terms: Terms) -> float:
    """How much of an error lingers a period later (Prais and Winsten 1954).

    Left in, that makes any two drifting series look related.
    """
    if not study.timeline:
        return 0.0
    rho = 0.0
    for _ in range(_WHITENING_ROUNDS):
        clean = partial(_cleaned, study, rho)
        target = clean(study.outcome[:, None])[:, 0]
        weights = fit_ridge(terms, target, free=free_terms(terms), clean=clean).weights
        errors = _cleaned(study, 0, study.outcome - predicted_by(terms, weights))
        rho = study.timeline.autocorrelation(errors - errors.mean())
        if rho < _NOTABLE_AUTOCORRELATION:
            return 0.0
    return rho


def _index(lever_fit: Ridge, terms: Terms) -> np.ndarray:
    """The predicted lever as one column: as none, if nothing predicts it."""
    predicted = predicted_by(terms, lever_fit.weights)
    useful = predicted.var() > _LEAST_PREDICTABLE
    return standardised(predicted[:, None])[:, : int(useful)]


def _light_penalties(joint: Ridge, lever_fit: Ridge) -> np.ndarray:
    """Whatever shrinkage leaves of a confounder is credited to the lever.

    So there is less of it than is best for prediction, and a term stays in if it predicts either of the two.
    """
    penalties = joint.penalties.copy()
    for key, block in lever_fit.blocks.items():
        penalties[joint.blocks[key]] = np.minimum(penalties[joint.blocks[key]], lever_fit.penalties[block])
    penalties[joint.blocks["index"]] = np.minimum(penalties[joint.blocks["index"]], _INDEX_PENALTY)
    return penalties * _UNDERSMOOTHING


def _unpredicted(
    study: Study, ridge: Ridge, dose: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What is left of the dose, and of the lever's columns, which share in what trees find of the dose."""
    folds = study.grouping.folds
    absorbed = study.grouping.absorbed
    targets = np.column_stack([dose, columns])
    weights = held_out_weights(ridge, targets, folds)
    left = demeaned(targets - held_out(ridge.design, weights, folds), *absorbed.values())
    by_trees = demeaned(boost(left[:, 0], [study.lever_features], folds)[0], *absorbed.values())
    left -= np.outer(by_trees, left[:, 0] @ left / (left[:, 0] @ left[:, 0]))
    return left[:, 0], left[:, 1:]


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
    sizes = _sizes(study, partialled, wanted)
    if sizes is not None:
        study = replace(study, outcome=study.outcome / sizes)
        partialled = partial_out(study, basis, (dose - dose.mean()) / dose.std(), wanted * sizes, sizes)
    sizes = np.ones(study.rows) if sizes is None else sizes
    progress(Step(0.7, "Fitting the response"))
    delays = _longest_delay(study, basis, partialled)
    fit = _regress(study, partialled, delays)
    # The modifiers' average is itself an estimate, and the slope shares in its error.
    slope = basis(np.array(pair[1:]))[0] / dose.std() if pair else np.ones(1)
    fit.estimates.influence[:, : len(slope)] += np.outer(
        wanted * sizes * fit.own_slopes / wanted.sum(), slope
    )

    columns = joined([basis(values) for values in study.lever_history[: delays + 1]], study.rows)
    information = partialled.dose_residual**2
    explained = columns @ fit.estimates.values
    usual = np.cov(explained, dose)[0, 1] / dose.std()
    departures = (
        sizes * (partialled.dose_residual * fit.residuals + information * fit.own_slopes)
        + information * (sizes - 1) * usual
    )
    return Response(
        basis=basis,
        estimates=replace(fit.estimates, weights=fit.estimates.weights / sizes[:, None]),
        delays=delays,
        fading=study.fading and delays == len(study.lever_history) - 1,
        explained=explained * sizes,
        compared=wanted,
        overlap=partialled.share_left,
        tilt=information / information.sum() - 1 / study.rows,
        scores=(departures / dose.std(), information),
        summaries=np.column_stack([dose / dose.std() - partialled.dose_residual, partialled.predicted]),
    )


def _sizes(study: Study, partialled: Partialled, wanted: np.ndarray) -> np.ndarray | None:
    """How large each row's outcome tends to be, averaging 1, if its noise grows with that.

    An effect mostly grows with it too. In plain amounts, a few large rows would then decide everything.
    """
    amounts = np.abs(study.outcome)
    if (
        study.timeline
        or study.yes_no
        or not study.covariates
        or study.rows < _FEWEST_SIZED
        or amounts.std() < _SKEWED * amounts.mean()
    ):
        return None
    logs = np.log(amounts + _SMALL * np.median(amounts[amounts > 0]))
    ridge = fit_ridge(flexible_terms(study.covariates, logs), logs)
    logs = held_out(ridge.design, held_out_weights(ridge, logs, study.grouping.folds), study.grouping.folds)
    logs = logs.clip(*np.quantile(logs, [0.01, 0.999]))
    misses = np.abs(_regress(study, partialled, 0).residuals)
    growth = np.cov(logs, np.log(misses + _SMALL * np.median(misses) + 1e-300))[0, 1] / (logs.var() + 1e-300)
    return np.exp(logs) / np.exp(logs)[wanted].mean() if logs.std() > _VARIED and growth > _GROWS else None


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
    if study.fading:
        # An effect that is spread out, or shows any sign after its last clear delay, must not be cut off.
        plain = most - len(FADES)
        found = [delay for delay in range(plain + 1) if clear(steps == delay)]
        last = max(found, default=0)
        rest = by_row.changes(np.kron([steps > last, (steps > last) & (steps <= plain)], moves[0]), _ANY_SIGN)
        return most if last == plain or len(found) > 2 or any(change.clear for change in rest) else last
    last = max((delay for delay in range(1, most + 1) if clear(steps == delay)), default=0)
    while last < most and clear(steps > last):
        last += 1
    return last
