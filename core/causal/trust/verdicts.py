"""The table of edges: each with its weight, its support, and a verdict with the reason."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ...words import counted
from ..knowledge import Rules
from ..model import Model
from .bootstrap import FEWEST, Resamples
from .checks import Outcome

VERDICTS = ("confident", "uncertain", "weak", "required")
RECURS = 0.85
"""The share of resamples from which a link, or its direction, counts as recurring."""

_DOUBTS = {
    "size": "there are too few rows for the checks to notice a problem",
    "time": "the rows trend or follow one another, which can link unrelated columns",
    "groups": "the rows come in groups whose differences may be the common cause",
    "discrete": "a column with few distinct values, here or upstream, may have turned it round",
    "linearity": "this relation, or another with the same effect, is curved",
    "independence": "the effect's noise is tied to another column's, as if by a hidden common cause",
    "noise": "the noise in both columns is bell-shaped, so either direction fits",
}


def edge_table(
    model: Model, rules: Rules, resamples: Resamples | None, checks: Sequence[Outcome]
) -> pd.DataFrame:
    """A row for each edge, causes first. Without resamples, only a required arrow has a verdict."""
    fit = model.fit
    deviation = model.deviations
    places = fit.order[np.argwhere(fit.weights[np.ix_(fit.order, fit.order)])]
    at = causes, effects = tuple(places.T)
    directed = ~fit.undirected[at]
    link = resamples.links[at] if resamples else np.full(len(places), np.nan)
    support = np.where(directed, resamples.arrows[at], link) if resamples else link
    judged: list[tuple[str | None, str | None]] = []
    count = len(model.names)
    for index, place in enumerate(map(tuple, places)):
        if rules.required[place]:
            judged.append(("required", "You required this arrow. It is your knowledge, not a finding."))
        elif resamples is None:
            judged.append((None, None))
        else:
            z = abs(fit.weights[place]) / model.weight_error(*place)
            by_chance = ndtr(-z) * count * (count - 1) > 0.01
            doubts = [_DOUBTS[check.kind] for check in checks if check.doubted[place]]
            if len(resamples.weights) < FEWEST:
                doubts.append(f"that is of only {counted(len(resamples.weights), 'resample')}")
            way = support[index] if directed[index] else None
            judged.append(_judge(link[index], way, by_chance, doubts, given=not rules.allowed[place[::-1]]))
    labels = pd.Index(model.names, tupleize_cols=False)
    required = rules.required[at]
    return pd.DataFrame(
        {
            "cause": labels[causes],
            "effect": labels[effects],
            "weight": fit.weights[at] * deviation[effects] / deviation[causes],
            "directed": directed,
            "support": np.where(required, np.nan, support),
            "verdict": pd.Series([verdict for verdict, _ in judged], dtype="str"),
            "reason": pd.Series([reason for _, reason in judged], dtype="str"),
            "strength": fit.weights[at],
            "link_support": np.where(required, np.nan, link),
        }
    )


def _judge(
    link: float, way: float | None, by_chance: bool, doubts: list[str], *, given: bool
) -> tuple[str, str]:
    if link < RECURS:
        return "weak", f"The link comes and goes: it is in only {link:.0%} of resamples."
    seen = f"The link is in {link:.0%} of resamples"
    if by_chance:
        return "weak", f"{seen}, but it is so faint that chance could give one like it among these columns."
    if way is None:
        doubts = ["this method cannot tell its direction", *doubts]
    elif way < RECURS:
        doubts = [f"it points this way in only {way:.0%}", *doubts]
    if doubts:
        return "uncertain", f"{seen}, but {'; and '.join(doubts)}."
    direction = "its direction follows from what you know" if given else f"points this way in {way:.0%}"
    return "confident", f"{seen} and {direction}. No check objects to it."
