"""The design matrix X: a constant, and then each component's columns.

A category of hundreds of levels would be most of X and nearly all of the work, though each row has but one
level. Its indicators are kept sparse, and centred only within the products that a fit needs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ...stats.bases import Indicators
from ...stats.ridge import Moments, moments_of
from .components import Component

_MANY_LEVELS = 64  # With fewer, dense products are as quick.


@dataclass(frozen=True, eq=False)
class Dense:
    x: np.ndarray

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return self.x @ weights

    def scaled(self, factors: np.ndarray) -> "Dense":
        """With each row multiplied by its factor."""
        return Dense(self.x * factors[:, None])

    def beside(self, parts: Sequence[np.ndarray]) -> "Dense":
        return Dense(np.hstack([self.x, *parts]))

    def only(self, columns: np.ndarray) -> "Dense":
        return Dense(self.x[:, columns])

    def moments(self, z: np.ndarray) -> Moments:
        return moments_of([(self.x, z)])

    def variances(self, root: np.ndarray) -> np.ndarray:
        """Of each row's sum, if the weights have the covariance root @ root.T."""
        return np.square(self.x @ root).sum(axis=1)

    def products(self, root: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The function that gives rows @ X @ root in single precision, or a rotation of that."""
        whitened = (self.x @ root).astype(np.float32)
        return lambda rows: rows @ whitened


@dataclass(frozen=True, eq=False)
class Sparse:
    """X = [indicators, dense] @ centring, with the methods of `Dense`."""

    places: np.ndarray
    """By row and category: the one indicator that may be other than 0."""
    entries: np.ndarray
    """Its value."""
    dense: np.ndarray
    """The other components' columns, and for each category whether it is known."""
    centring: Any

    @property
    def _levels(self) -> int:
        return self.centring.shape[0] - self.dense.shape[1]

    @cached_property
    def _indicators(self) -> Any:
        rows, categories = self.places.shape
        content = self.entries.ravel(), self.places.ravel(), categories * np.arange(rows + 1)
        return scipy.sparse.csr_array(content, (rows, self._levels))

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        of_levels, of_dense = np.split(self.centring @ weights, [self._levels])
        return self._indicators @ of_levels + self.dense @ of_dense

    def scaled(self, factors: np.ndarray) -> "Sparse":
        return replace(self, entries=self.entries * factors[:, None], dense=self.dense * factors[:, None])

    def beside(self, parts: Sequence[np.ndarray]) -> "Sparse":
        own = scipy.sparse.eye_array(sum(part.shape[1] for part in parts))
        centring = scipy.sparse.block_diag([self.centring, own], "csr")
        return replace(self, dense=np.hstack([self.dense, *parts]), centring=centring)

    def only(self, columns: np.ndarray) -> "Sparse":
        centring = self.centring[:, columns]
        used = np.diff(centring.indptr) > 0
        used[: self._levels] = True
        return replace(self, dense=self.dense.compress(used[self._levels :], axis=1), centring=centring[used])

    def moments(self, z: np.ndarray) -> Moments:
        levels, dense = self._indicators, self.dense
        between = levels.T @ dense
        gram = np.block([[(levels.T @ levels).toarray(), between], [between.T, dense.T @ dense]])
        cross = self.centring.T @ np.append(levels.T @ z, z @ dense)
        return Moments(len(z), self.centring.T @ (self.centring.T @ gram).T, cross, float(z @ z))

    def variances(self, root: np.ndarray) -> np.ndarray:
        of_levels, of_dense = np.split(self.centring @ root, [self._levels])
        among = (of_levels @ of_levels.T)[self.places[:, :, None], self.places[:, None, :]]
        pulls = self.dense @ (of_dense @ of_dense.T)
        pulls += self._indicators @ (2 * of_levels @ of_dense.T)
        own = np.einsum("ia,iab,ib->i", self.entries, among, self.entries)
        return np.maximum(own + np.einsum("ij,ij->i", pulls, self.dense), 0.0)

    def products(self, root: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """Turned so that only the first few columns of X @ root need be dense."""
        of_levels, of_dense = np.split(self.centring @ root, [self._levels])
        axes = np.linalg.qr(of_dense.T)[0]
        whitened = (self @ (root @ axes)).astype(np.float32)
        rest = (of_levels - of_levels @ axes @ axes.T).astype(np.float32)
        levels = self._indicators.astype(np.float32)
        return lambda rows: np.hstack([rows @ whitened, rows @ levels @ rest])


Design = Dense | Sparse


def design(components: Sequence[Component], values: np.ndarray) -> Design:
    dense, places, entries = [np.ones((values.shape[1], 1))], [], []
    means: dict[int, np.ndarray] = {}

    @cache
    def factorized(position: int) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(values[position], use_na_sentinel=False)

    for component in components:
        first, *rest = component.marginals
        if not rest and isinstance(first.shape, Indicators) and len(first.shape.codes) >= _MANY_LEVELS:
            x = values[first.position]
            level = pd.Index(first.shape.codes).get_indexer(x)
            places.append(np.maximum(level, 0) + sum(map(len, means.values())))
            entries.append((level >= 0) / first.scale)
            means[sum(part.shape[1] for part in dense)] = np.asarray(first.mean)
            dense.append(~np.isnan(x)[:, None] / first.scale)
        elif not rest and np.size(first.mean) > 1:  # Dates and prices recur, so each is expanded once.
            codes, distinct = factorized(first.position)
            dense.append(first(distinct).take(codes, axis=0))
        else:
            dense.append(component(values))
    x = np.hstack(dense)
    if not means:
        return Dense(x)
    return Sparse(np.column_stack(places), np.column_stack(entries), x, _centring(means, x.shape[1]))


def _centring(means: dict[int, np.ndarray], dense: int) -> Any:
    """`means` has each category's, under the dense column that says whether it is known."""
    widths = [len(means[column]) if column in means else 1 for column in range(dense)]
    source = np.arange(dense).repeat(widths)
    wide = np.flatnonzero(np.isin(source, [*means]))
    factors = np.ones(len(source))
    factors[wide] = -np.concatenate([*means.values()])
    rows = np.append(np.arange(len(wide)), len(wide) + source)
    columns = np.append(wide, np.arange(len(source)))
    return scipy.sparse.csr_array((np.append(np.ones(len(wide)), factors), (rows, columns)))
