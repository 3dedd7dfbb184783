"""Cross-fitted regressions: a spline ridge, and gradient boosting on what that leaves.

Each block of terms has its own prior precision, set by the evidence (MacKay 1992), so a curve or a pair that
the rows do not bear out shrinks to nothing. No row is predicted by weights that were fitted to it.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, logit

from ...runtime.parallel import spread
from ...runtime.progress import row_blocks
from ...stats.arrays import some_rows
from ...stats.bases import Terms
from ...stats.ridge import MOST_VARIANCE, Moments, likelier_variances, moments_of, posterior, tuned

_ROUNDS = 15
_FIRST_VARIANCE, _FLAT = 0.1, 1e6  # Of the weights, for a standardised target.
_NEWTON_STEPS = 3
_STEP_SIZES = 0.5 ** np.arange(8)
_FEWEST_BOOSTED, _MOST_BOOSTED = 200, 20_000
_TREE_FOLDS = 5
_MOST_TREES = 60
_WORTHWHILE_GAIN = 0.003
_ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class Ridge:
    """A penalised regression. The design's first column is the constant."""

    design: np.ndarray
    blocks: dict[Hashable, slice]
    penalties: np.ndarray
    weights: np.ndarray
    gram: np.ndarray

    @property
    def freedom(self) -> float:
        """The effective number of weights of a least-squares fit."""
        return float(np.trace(np.linalg.solve(self.gram + np.diag(self.penalties), self.gram)))


def design_of(terms: Terms, clean: Callable[[np.ndarray], np.ndarray] = np.asarray) -> np.ndarray:
    """The blocks are cleaned one at a time, as a second copy of them all can take hundreds of megabytes."""
    blocks = _places(terms)
    design = np.ones((len(next(iter(terms.values()))), max(block.stop for block in blocks.values())))
    for key, block in blocks.items():
        design[:, block] = clean(terms[key])
    return design


def _places(terms: Terms) -> dict[Hashable, slice]:
    ends = np.cumsum([1, *(block.shape[1] for block in terms.values())])
    return {key: slice(start, end) for key, start, end in zip(terms, ends, ends[1:], strict=False)}


def predicted_by(terms: Terms, weights: np.ndarray) -> np.ndarray:
    """`design_of(terms) @ weights`, without the design."""
    return weights[0] + sum(terms[key] @ weights[block] for key, block in _places(terms).items())


def fit_ridge(
    terms: Terms,
    target: np.ndarray,
    *,
    free: Collection[Hashable] = (),
    logistic: bool = False,
    copies: float = 1,
    clean: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> Ridge:
    """The `free` blocks are not shrunk. `copies` is how many rows carry one row's worth of evidence."""
    design = design_of(terms, clean)
    blocks = _places(terms)
    groups = np.zeros(design.shape[1], int)
    for key, block in blocks.items():
        groups[block] = 0 if key in free else groups.max() + 1
    variances = np.append(MOST_VARIANCE if logistic else _FLAT, np.full(groups.max(), _FIRST_VARIANCE))
    if logistic:
        weights = np.append(logit(target.mean()), np.zeros(len(groups) - 1))
        for _ in range(_ROUNDS):
            fit = posterior(_linearised(design, target, weights), groups, variances, copies)
            weights = _damped(design, target, fit.penalties, weights, fit.weights - weights)
            variances = likelier_variances(fit)
    else:
        centre, scale = target.mean(), target.std() or 1.0
        moments = moments_of([(design, (target - centre) / scale)])
        fit = tuned(posterior(moments, groups, variances, copies), _ROUNDS, copies=copies)
        weights = scale * fit.weights
        weights[0] += centre
    gram = fit.moments.gram
    return Ridge(design, blocks, fit.penalties + _ROUNDING * np.diag(gram), weights, gram)


def _linearised(design: np.ndarray, target: np.ndarray, weights: np.ndarray) -> Moments:
    """The weighted least squares that stand for the logistic likelihood near these weights."""

    def weighted(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        scores = design[rows] @ weights
        root = np.sqrt(np.maximum(expit(scores) * expit(-scores), 1e-12))
        return design[rows] * root[:, None], scores * root + (target[rows] - expit(scores)) / root

    return moments_of(map(weighted, row_blocks(len(target))))


def _damped(
    design: np.ndarray,
    target: np.ndarray,
    penalties: np.ndarray,
    weights: np.ndarray,
    step: np.ndarray,
    used: np.ndarray | bool = True,
) -> np.ndarray:
    """The weights after Newton's `step`, halved until it helps: where yes is rare, a whole one overshoots."""
    scores, moves = design @ weights, design @ step

    def loss(size: float) -> float:
        moved = scores + size * moves
        misfit = np.sum(np.logaddexp(0, moved) - target * moved, where=used)
        return misfit + penalties @ (weights + size * step) ** 2 / 2

    now = loss(0)
    return weights + step * next((size for size in _STEP_SIZES if loss(size) <= now), 0)


def _held_out_logistic(ridge: Ridge, target: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """For each fold, the weights from the other folds' rows, by Newton's steps from those of all the rows."""
    design, penalties = ridge.design, ridge.penalties
    whole = _linearised(design, target, ridge.weights).gram + np.diag(penalties)
    found = []
    for fold in range(folds.max() + 1):
        own = folds == fold
        weights = ridge.weights
        curvature = cho_factor(whole - _linearised(design[own], target[own], weights).gram)
        for _ in range(_NEWTON_STEPS):
            gradient = design.T @ (~own * (target - expit(design @ weights))) - penalties * weights
            weights = _damped(design, target, penalties, weights, cho_solve(curvature, gradient), ~own)
        found.append(weights)
    return np.array(found)


def _mean(score: np.ndarray, logistic: bool) -> np.ndarray:
    return expit(score) if logistic else score


def held_out_weights(ridge: Ridge, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """For each fold, the least-squares weights from the other folds' rows."""
    gram = ridge.gram + np.diag(ridge.penalties)
    cross = ridge.design.T @ targets
    parts = ((ridge.design[folds == fold], targets[folds == fold]) for fold in range(folds.max() + 1))
    return np.array([np.linalg.solve(gram - own.T @ own, cross - own.T @ aim) for own, aim in parts])


def held_out(design: np.ndarray, weights: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each row's prediction by its own fold's weights."""
    predicted = np.empty((len(design), *weights.shape[2:]))
    for fold, own in enumerate(weights):
        predicted[folds == fold] = design[folds == fold] @ own
    return predicted


def cross_fit(
    ridge: Ridge,
    target: np.ndarray,
    features: np.ndarray,
    folds: np.ndarray,
    *,
    logistic: bool = False,
    cases: Iterable[tuple[Terms, np.ndarray]] = (),
) -> list[np.ndarray]:
    """Held-out predictions of `target`: for the rows as they are, then for each case's terms and features."""
    weights = (_held_out_logistic if logistic else held_out_weights)(ridge, target, folds)
    scores = [held_out(ridge.design, weights, folds)]
    shown = [features]
    for terms, changed in cases:
        scores.append(predicted_by(terms, weights.T)[np.arange(len(folds)), folds])
        shown.append(changed)
        del terms  # Before the next is built.
    fitted = _mean(scores[0], logistic)
    # For a chance, the trees take one Newton step on the log-odds.
    precision = np.maximum(fitted * (1 - fitted), 1e-3) if logistic else np.ones(len(target))
    corrections = boost((target - fitted) / precision, shown, folds, precision)
    return [_mean(score + more, logistic) for score, more in zip(scores, corrections, strict=True)]


def boost(
    left: np.ndarray, cases: Sequence[np.ndarray], folds: np.ndarray, precision: np.ndarray | None = None
) -> np.ndarray:
    """What trees predict of the residuals `left`, for each case. The first case holds the true features."""
    features = cases[0]
    folds = folds % _TREE_FOLDS
    precision = np.ones(len(left)) if precision is None else precision
    corrections = np.zeros((len(cases), len(left)))
    if len(left) < _FEWEST_BOOSTED or not features.size:
        return corrections
    shared = left, cases, folds, precision
    first, losses = _boosted((0, None), *shared)
    # The first fold settles how many trees to grow: none, if the ridge left them nothing to find.
    if losses.min() >= (1 - _WORTHWHILE_GAIN) * losses[0]:
        return corrections
    others = spread(_boosted, [(fold, int(losses.argmin())) for fold in range(1, folds.max() + 1)], *shared)
    for fold, own in enumerate([first, *(each for each, _ in others)]):
        corrections[:, folds == fold] = own
    fitted = corrections[0]
    trust = np.sum(precision * fitted * left) / (np.sum(precision * fitted**2) + 1e-30)
    return corrections * np.clip(trust, 0, 1)


def _boosted(
    task: tuple[int, int | None],
    left: np.ndarray,
    cases: Sequence[np.ndarray],
    folds: np.ndarray,
    precision: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """One fold's predictions by so many trees. With no number, also its loss after each tree."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    fold, count = task
    trees = HistGradientBoostingRegressor(
        learning_rate=0.2,
        max_iter=count or _MOST_TREES,
        max_leaf_nodes=8,
        l2_regularization=10 * precision.mean(),
        early_stopping=count is None,
        n_iter_no_change=6,
        tol=0,
        random_state=0,
    )
    features = cases[0]
    own = folds == fold
    others = np.flatnonzero(~own)
    others = others[some_rows(len(others), _MOST_BOOSTED)]
    trial: dict[str, Any] = {"X_val": features[own], "y_val": left[own], "sample_weight_val": precision[own]}
    trees.fit(features[others], left[others], precision[others], **({} if count else trial))
    return np.array([trees.predict(case[own]) for case in cases]), -trees.validation_score_
