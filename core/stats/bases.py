"""Basis functions (Bishop, Pattern Recognition and Machine Learning, section 3.1).

Polynomial: u^k, where u is x centred and scaled into [-1, 1].
Gaussian: exp(-(x - m_k)^2 / 2s^2). Sigmoid: logistic((x - m_k) / s). The centres m_k are evenly spaced.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

Basis = Literal["polynomial", "gaussian", "sigmoid"]


@dataclass(frozen=True)
class Functions:
    """`size` functions laid over values that run from `low` to `high` and average `middle`."""

    basis: Basis
    size: int
    low: float
    high: float
    middle: float
    width: float = 1.0

    @property
    def reach(self) -> float:
        return max(self.high - self.middle, self.middle - self.low)

    @property
    def centres(self) -> np.ndarray:
        if self.size == 1:
            return np.array([(self.low + self.high) / 2])
        return np.linspace(self.low, self.high, self.size)

    @property
    def scale(self) -> float:
        """The s of the formulas, in the units of x."""
        return self.width * (self.high - self.low) / (self.size - 1 if self.size > 1 else 2)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """A row for each x and a column for each function, stored by column as LAPACK wants it."""
        if self.basis == "polynomial":
            powers = np.empty((self.size, len(x)))
            powers[:1] = (x - self.middle) / self.reach
            for k in range(1, self.size):
                np.multiply(powers[k - 1], powers[0], out=powers[k])
            return powers.T
        distance = (x - self.centres[:, None]) / self.scale
        if self.basis == "sigmoid":
            return scipy.special.expit(distance).T
        # Beyond this the function is 0 for every purpose, and subnormal numbers would slow the solver.
        return np.exp(-0.5 * np.minimum(distance**2, 200.0)).T

    def as_powers(self, origin: float) -> np.ndarray:
        """Column k holds the coefficients of function k in 1, (x - origin), (x - origin)^2 and so on."""
        shift = np.float64(origin - self.middle) / self.reach
        per_unit = np.float64(self.reach) ** -np.arange(self.size + 1.0)
        matrix = np.zeros((self.size + 1, self.size))
        for k in range(1, self.size + 1):
            matrix[: k + 1, k - 1] = [math.comb(k, j) * shift ** (k - j) * per_unit[j] for j in range(k + 1)]
        return matrix
