"""Augmented inverse-probability weighting, cross-fitted (Robins et al. 1994; Chernozhukov et al. 2018).

E[Y(k)] = E[ mu_k(X) + 1(D = k) (Y - mu_k(X)) / p_k(X) ], which is right if either the outcome's model mu or
the propensity p is. Among the treated, each row also counts by its chance of being treated.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from ...runtime.progress import Progress, Step
from ...stats.arrays import joined
from ...stats.bases import Indicators, Terms
from .learners import cross_fit, fit_ridge
from .response import Estimates, Response
from .study import Study, flexible_terms, tree_features

_NO_OVERLAP = 0.2  # Nothing can be said unless, at one level, this share of the rows has counterparts.
_LEAST_CHANCE = 0.01
_LEAST_OF_SHARE = 0.05  # For a rare level, the least chance is this part of its share of the rows.
_UNDERSMOOTHING = 0.3  # What shrinkage leaves of a confounder biases the effect, most of all in few rows.
_TOLERATED = 0.1  # The outcome's model may speak for this share of rows that have no counterparts.
_FEWEST_COUNTERPARTS = 3
_MOST_PRODUCTS = 250
_NEVER = 1e-9


def weighted_response(
    study: Study, pair: tuple[int, int], among_treated: bool, progress: Progress
) -> Response:
    """`pair` holds the positions of the two levels that matter most: from, and to."""
    basis = Indicators(np.unique(study.lever))
    taken = basis(study.lever)
    before, after = np.searchsorted(basis.codes, pair)
    progress(Step(0.1, "Finding rows that are alike"))
    chances = _propensities(study, taken)
    progress(Step(0.5, "Predicting the outcome"))
    expected = _outcomes(study, taken)
    residuals = study.outcome - np.sum(taken * expected, axis=1)

    least = np.minimum(_LEAST_CHANCE, _LEAST_OF_SHARE * taken.mean(axis=0))
    wanted = taken[:, after] > 0 if among_treated else np.ones(study.rows, bool)
    needed = [before] if among_treated else [before, after]
    possible = chances >= least
    matched = possible[:, needed].all(axis=1)
    overlap = float(matched[wanted].mean())
    counterparts = taken[matched].sum(axis=0)
    of_level = (counterparts / taken.sum(axis=0))[[after] if among_treated else [before, after]]
    if of_level.max() < _NO_OVERLAP or counterparts[[before, after]].min() < _FEWEST_COUNTERPARTS:
        overlap = 0.0
    kept = matched if 0 < overlap < 1 - _TOLERATED else np.ones(study.rows, bool)

    # No row counts for more than the square root of its level's rows (Ionides 2008).
    bound = taken.mean(axis=0) / np.sqrt(taken.sum(axis=0))
    chances = np.maximum(chances, np.maximum(least, bound))
    weights = kept[:, None] * taken / chances
    if among_treated:
        weights *= chances[:, [after]]
    present = weights.any(axis=0)
    weights[:, present] /= weights.sum(axis=0)[present]
    shares = (kept & wanted) / np.sum(kept & wanted)
    if study.yes_no:
        expected = _targeted(expected, study.outcome, weights)
        residuals = study.outcome - np.sum(taken * expected, axis=1)
    corrections = np.zeros(len(least)) if study.yes_no else residuals @ weights
    plain = shares @ expected
    influence = weights * (residuals[:, None] - corrections) + shares[:, None] * (expected - plain)

    # Residuals show nothing of a level with no counterparts, and too little of a rare yes that never came.
    unsupported = ~present | (not overlap)
    unseen = np.where(unsupported, study.outcome.var(), residuals.var() * weights.max(axis=0) ** 2)
    # Rows were kept for the pair's sake, so at a third level many of them may have no counterparts.
    guessed = shares @ ~possible
    guessed[[before, after]] = 0
    unseen += np.where(guessed > _TOLERATED, guessed**2 * study.outcome.var(), 0)
    tilt = weights[:, after] - weights[:, before]
    effects = shares * (expected[:, after] - expected[:, before]) + tilt * residuals
    means = plain + corrections
    return Response(
        basis=basis,
        estimates=Estimates(means, influence, weights, study.grouping.clusterings, np.diag(unseen)),
        delays=0,
        explained=taken @ means,
        compared=kept & wanted,
        overlap=overlap,
        tilt=tilt,
        scores=(effects, shares),
    )


def _targeted(chances: np.ndarray, outcome: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The correction, made to the log-odds, so that a chance stays one (van der Laan and Rubin 2006)."""
    odds = logit(chances.clip(_NEVER, 1 - _NEVER))
    for level in np.flatnonzero(weights.any(axis=0)):
        own = weights[:, level] > 0
        weight, seen = weights[own, level], odds[own, level]
        wanted = np.clip(weight @ outcome[own], _NEVER, 1 - _NEVER)
        odds[:, level] += brentq(
            lambda shift, w, x, y: w @ expit(x + shift) - y, -60, 60, (weight, seen, wanted)
        )
    return expit(odds)


def _propensities(study: Study, taken: np.ndarray) -> np.ndarray:
    """[row, level]: the chance of that level, given what is held fixed."""
    if not study.covariates:
        return np.tile(taken.mean(axis=0), (study.rows, 1))
    if taken.shape[1] == 2:
        second = _chance(taken[:, 1], study)
        return np.column_stack([1 - second, second])
    # One at a time, as each holds a design of its own. The trees within are spread.
    each = np.column_stack([_chance(mark, study) for mark in taken.T]) + 1e-12
    return each / each.sum(axis=1, keepdims=True)


def _chance(mark: np.ndarray, study: Study) -> np.ndarray:
    ridge = fit_ridge(
        flexible_terms(study.covariates, mark) | study.calendar,
        mark,
        logistic=True,
        copies=study.grouping.copies,
    )
    return cross_fit(ridge, mark, study.lever_features, study.grouping.folds, logistic=True)[0]


def _outcomes(study: Study, taken: np.ndarray) -> np.ndarray:
    """[row, level]: the outcome to be expected at that level. Levels share what they have in common."""
    shared = flexible_terms(study.covariates, study.outcome) | study.calendar
    features = tree_features(study.covariates, study.rows)
    count = taken.shape[1]
    lines = [each.straight for each in study.covariates]

    def case(marks: np.ndarray) -> tuple[Terms, np.ndarray]:
        centred = marks - taken.mean(axis=0)
        terms = shared | {"levels": centred[:, 1:]}
        varying = centred[:, 1:] if count == 2 else centred
        if varying.shape[1] * sum(block.shape[1] for block in lines) <= _MOST_PRODUCTS:
            products = [(mark[:, None] * block).astype(np.float32) for mark in varying.T for block in lines]
            terms["lines by level"] = joined(products, study.rows)
        return terms, np.column_stack([features, marks[:, 1:]]) if features.size else features

    terms, observed = case(taken)
    ridge = fit_ridge(terms, study.outcome, free=["levels"], logistic=study.yes_no)
    ridge = replace(ridge, penalties=ridge.penalties * (1 if study.yes_no else _UNDERSMOOTHING))
    del terms
    cases = (case(np.tile(marks, (study.rows, 1))) for marks in np.eye(count))
    predicted = cross_fit(
        ridge, study.outcome, observed, study.grouping.folds, logistic=study.yes_no, cases=cases
    )
    return np.column_stack(predicted[1:])
