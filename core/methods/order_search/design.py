"""The standardised arrays that the methods work on, their Gram matrix, and the rules that bind a search.

A *term* is a possible cause: a column, or a column some periods earlier. Term `delay * count + column` is
that column at that delay. Feature `t` is term `t`'s own value. Any further features are the terms' logs,
curves and levels.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

_RIDGE = 1e-9
"""Keeps the Gram matrix invertible where the levels of two categories coincide."""


@dataclass(frozen=True, eq=False)
class EffectForm:
    """One form in which a column can be an effect: as it stands, in logs, or as a choice among levels."""

    outputs: np.ndarray
    """The features that are regressed on its causes."""
    log_slopes: np.ndarray | None = None
    """Each row's log of the slope from the value to this form, which makes likelihoods comparable."""
    blur: np.ndarray | None = None
    """Noise that undoes the values' rounding. None if the shape of the residuals is not to be judged."""
    levels: np.ndarray | None = None
    level_values: np.ndarray | None = None
    """[level, output]."""
    log_shares: np.ndarray | None = None
    """[row, level]: how common each level is in the row's group and season."""

    def take(self, rows: np.ndarray) -> "EffectForm":
        by_row = {name: getattr(self, name) for name in ("log_slopes", "blur", "levels", "log_shares")}
        return replace(self, **{name: each[rows] for name, each in by_row.items() if each is not None})


@dataclass(frozen=True, eq=False)
class Design:
    data: np.ndarray
    """[feature, row]."""
    gram: np.ndarray
    rows: int
    """How many rows `gram` speaks for, less those spent on the groups and the calendar."""
    count: int
    """How many columns there are."""
    delays: int
    terms: np.ndarray
    """The term of each feature."""
    pieces: tuple[np.ndarray, ...] = ()
    """The sets of features that are taken or left together. Empty if all links are straight."""
    responses: tuple[tuple[EffectForm, ...], ...] = ()

    @property
    def mixed(self) -> bool:
        return bool(self.pieces)

    @property
    def smooth(self) -> np.ndarray:
        """For each column, whether what its causes leave is a noise with a shape, and not a few levels."""
        if not self.mixed:
            return np.ones(self.count, bool)
        return np.array([forms[0].blur is not None for forms in self.responses])

    @property
    def term_count(self) -> int:
        return self.count * (self.delays + 1)

    def take(self, rows: np.ndarray) -> "Design":
        """Only these rows, under the same Gram matrix."""
        responses = tuple(tuple(each.take(rows) for each in forms) for forms in self.responses)
        return replace(self, data=np.take(self.data, rows, axis=1), responses=responses)

    def solve(self, features: np.ndarray, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Least squares: the coefficients [feature, output], and the covariance that they leave."""
        across = self.gram[features]
        coefficients = np.linalg.solve(self.ridged(features), across[:, outputs])
        return coefficients, self.gram[outputs][:, outputs] - across[:, outputs].T @ coefficients

    def ridged(self, features: np.ndarray) -> np.ndarray:
        block = self.gram[features][:, features]
        block.flat[:: len(features) + 1] += _RIDGE if len(self.gram) > self.count else 0
        return block

    def averaging(self, features: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """The matrix that turns the coefficients of `features` into each term's best straight slope."""
        slopes = self.gram[terms][:, features] / np.maximum(self.gram[terms, terms], _RIDGE)[:, None]
        return (self.terms[features] == terms[:, None]) * slopes


def standardise(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each row mean 0 and variance 1, in place, and return what they were. A constant row becomes 0."""
    mean = data.mean(axis=1)
    data -= mean[:, None]
    deviation = np.sqrt(np.einsum("ij,ij->i", data, data) / data.shape[1])
    data /= np.where(deviation > 0, deviation, 1)[:, None]
    return mean, deviation


def correlate(data: np.ndarray) -> np.ndarray:
    correlation = data @ data.T / data.shape[1]
    np.fill_diagonal(correlation, 1)
    return correlation


@dataclass(frozen=True, eq=False)
class Rules:
    """Square Boolean matrices, indexed [cause, effect] like every matrix in this package."""

    before: np.ndarray
    """The first must come before the second in the causal order. Closed under chaining."""
    required: np.ndarray
    barred: np.ndarray
    """Forbidden, or leading into a column that is taken as given. That holds at every delay."""
    stated: np.ndarray
    """The user's own knowledge, and not the roles, keeps this arrow from being turned round."""
    given: np.ndarray
    """For each column, whether it is background or a lagged copy, which the graph does not explain."""

    @classmethod
    def none(cls, count: int) -> "Rules":
        nothing = np.zeros((count, count), bool)
        return cls(nothing, nothing, nothing, nothing, np.zeros(count, bool))

    @property
    def allowed(self) -> np.ndarray:
        return ~(self.barred | self.before.T | np.eye(len(self.given), dtype=bool))

    @property
    def ruled_out(self) -> np.ndarray:
        """No path at all may lead this way."""
        return self.before.T | self.given

    def allowed_terms(self, design: Design) -> np.ndarray:
        """[term, column]. A later tier's past is allowed, to be held fixed: it never becomes an arrow."""
        return np.vstack([self.allowed, *[~self.barred] * design.delays])

    def shuffled(self, order: np.ndarray) -> "Rules":
        parts = (getattr(self, each.name) for each in fields(self))
        return Rules(*(part[np.ix_(*[order] * part.ndim)] for part in parts))
