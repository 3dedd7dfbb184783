"""How finely numbers were written, which bounds how far a total may be from the sum of its parts."""

import numpy as np

_MOST_DECIMALS = 8


def rounding_step(values: np.ndarray) -> float:
    """1 for whole numbers, 0.01 for cents, and 0 for numbers that were not rounded."""
    known = values[np.isfinite(values)][:1000]
    for decimals in range(_MOST_DECIMALS + 1):
        if np.allclose(known, known.round(decimals), rtol=1e-12, atol=0):
            return 10.0**-decimals
    return 0.0
