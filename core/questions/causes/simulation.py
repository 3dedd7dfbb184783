"""Tables drawn from a known graph, and the count of an estimate's mistakes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .knowledge import Arrow

NOISES: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "uniform": lambda rng, rows: rng.uniform(-(3**0.5), 3**0.5, rows),
    "laplace": lambda rng, rows: rng.laplace(0, 0.5**0.5, rows),
    "exponential": lambda rng, rows: rng.exponential(1, rows) - 1,
    "student": lambda rng, rows: rng.standard_t(5, rows) * 0.6**0.5,
    "gumbel": lambda rng, rows: (rng.gumbel(0, 1, rows) - np.euler_gamma) * 6**0.5 / np.pi,
    "gaussian": lambda rng, rows: rng.standard_normal(rows),
}
"""Each has mean 0 and variance 1."""


def simulate(
    names: Sequence[str], weights: Mapping[Arrow, float], rows: int, *, noise: str = "mixed", seed: int = 0
) -> pd.DataFrame:
    """Rows of x = Bx + e. `noise` is a key of `NOISES`, or "mixed" for any non-Gaussian one per column."""
    rng = np.random.default_rng(seed)
    kinds = [kind for kind in NOISES if kind != "gaussian"] if noise == "mixed" else [noise]
    errors = np.array([NOISES[rng.choice(kinds)](rng, rows) for _ in names])
    system = np.eye(len(names))
    for (cause, effect), weight in weights.items():
        system[names.index(effect), names.index(cause)] = -weight
    return pd.DataFrame((np.linalg.inv(system) @ errors).T, columns=list(names))


def random_problem(
    count: int, rows: int, *, arrows_each: float = 2.0, noise: str = "mixed", seed: int = 0
) -> tuple[pd.DataFrame, dict[Arrow, float]]:
    """A standardised table from a random graph, and the graph's weights in the table's units."""
    rng = np.random.default_rng([seed, count])
    names = [f"x{index + 1}" for index in range(count)]
    order = rng.permutation(names).tolist()
    weights = {
        (cause, effect): rng.uniform(0.3, 1.0) * rng.choice([-1, 1])
        for place, effect in enumerate(order)
        for cause in order[:place]
        if rng.random() < 2 * arrows_each / (count - 1)
    }
    frame = simulate(names, weights, rows, noise=noise, seed=seed)
    deviation = frame.std()
    scaled = {(a, b): float(weight * deviation[a] / deviation[b]) for (a, b), weight in weights.items()}
    return (frame - frame.mean()) / deviation, scaled


@dataclass(frozen=True)
class Score:
    """How the edges of an estimate compare with the true arrows."""

    right: int
    reversed: int
    undirected: int
    extra: int
    missing: int

    @property
    def wrong(self) -> int:
        """The structural Hamming distance: a reversed or undirected edge counts once."""
        return self.reversed + self.undirected + self.extra + self.missing


def score(edges: pd.DataFrame, truth: Iterable[Arrow]) -> Score:
    """`edges` has the columns cause, effect and directed."""
    true = set(truth)
    found = list(zip(edges["cause"], edges["effect"], edges["directed"], strict=True))
    linked = [(a, b, directed) for a, b, directed in found if (a, b) in true or (b, a) in true]
    right = sum(directed and (a, b) in true for a, b, directed in linked)
    undirected = sum(not directed for _, _, directed in linked)
    return Score(
        right, len(linked) - right - undirected, undirected, len(found) - len(linked), len(true) - len(linked)
    )
