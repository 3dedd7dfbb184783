"""GES (Chickering 2002) with BIC, through causal-learn, which takes seconds to import."""

import numpy as np

from ..runtime.progress import Progress, Step


def ges_parents(count: int) -> int:
    """GES adds no parent to a variable that has more than this."""
    return count if count <= 12 else 5


class _WatchedParameters(dict[str, float]):
    """GES has no callback, but reads its parameters for each new score: there it can be stopped.

    That is no promise of the library's. The test that stops every method fails if it changes.
    """

    progress: Progress

    def __getitem__(self, key: str) -> float:
        self.progress(Step(0.5, "Adding and removing edges"))
        return super().__getitem__(key)


def ges(correlation: np.ndarray, rows: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The links, and the arrows [cause, effect] among them."""
    from causallearn.search.ScoreBased.GES import ges as search

    parameters = _WatchedParameters(lambda_value=0.5)
    parameters.progress = progress
    found = search(cov=correlation, n=rows, parameters=parameters, maxP=ges_parents(len(correlation)))
    ends = found["G"].graph  # -1 is a tail, and 1 a head.
    return ends != 0, (ends == -1) & (ends.T == 1)
