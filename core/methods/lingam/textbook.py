"""DirectLiNGAM as its paper has it, to teach from. `direct.py` is tested to find the same order, far sooner.

Regress an effect on its cause, and the residual is independent of the cause. The other way round it is
not, and the two entropies add up to more (Hyvärinen and Smith 2013).
"""

import numpy as np


def entropy(u: np.ndarray) -> float:
    """Hyvärinen's (1998) approximation for `u` with mean 0, less the entropy of a Gaussian as wide."""
    u = u / u.std()
    tails = np.mean(np.logaddexp(u, -u) - np.log(2)) - 0.37457  # E log cosh u, less a Gaussian's
    skew = np.mean(u * np.exp(-(u**2) / 2))
    return float(-79.047 * tails**2 - 7.4129 * skew**2)


def residual(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    return y - x * (x @ y) / (x @ x)


def evidence(x: np.ndarray, y: np.ndarray) -> float:
    """The log-likelihood ratio, per row, of "x causes y" against "y causes x"."""
    forward = entropy(x) + entropy(residual(y, x))
    backward = entropy(y) + entropy(residual(x, y))
    return backward - forward


def direct_lingam(data: np.ndarray) -> tuple[list[int], list[dict[int, float]]]:
    """The causal order of the centred rows of `data`, and each round's scores."""
    left = dict(enumerate(data))
    order = []
    rounds = []
    while left:
        # A variable's score adds up the evidence that any other one causes it.
        scores = {i: sum(min(0, evidence(left[i], left[j])) ** 2 for j in left if j != i) for i in left}
        first = min(scores, key=scores.__getitem__)
        cause = left.pop(first)
        left = {i: residual(values, cause) for i, values in left.items()}
        order.append(first)
        rounds.append(scores)
    return order, rounds
