"""An estimate with its interval, and how wide that interval is."""

from typing import Any, NamedTuple, Self

import numpy as np
import scipy


def critical_value(level: Any, freedom: Any = np.inf) -> Any:
    """How many standard errors an interval spans on each side: Student's t, which tends to the normal."""
    return -scipy.special.stdtrit(freedom, (1 - level) / 2)


class Estimate(NamedTuple):
    estimate: float
    lower: float
    upper: float

    @classmethod
    def around(cls, estimate: float, margin: float) -> Self:
        return cls(float(estimate), float(estimate - margin), float(estimate + margin))

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.lower > 0 or self.upper < 0

    @property
    def margin(self) -> float:
        return (self.upper - self.lower) / 2
