"""Whether a panel's series are amounts of one thing, and so have a total."""

from itertools import compress

import numpy as np

from ...clues.measures import AMOUNTS
from ...lexicon import name_words, pattern
from .panel import Panel

FEW_SERIES = 8
_UNEQUAL = 100


def has_total(panel: Panel) -> bool:
    """While their measure is open, this is only the likeliest reading."""
    members = panel.members()
    measures = set(compress(panel.measures, members))
    if members.sum() < 2 or len({measure.variable.unit for measure in measures}) > 1:
        return False
    if panel.quantity:
        return not panel.quantity.averaged
    if len(panel.key_names) > 1:
        return False
    averages = sum(measure.averaged for measure in measures)
    if len(measures) > FEW_SERIES:
        # Among many places, one may well be called Price Street.
        return 5 * averages < len(measures)
    sizes = panel.frame.loc[:, members].abs().mean().to_numpy()
    unequal = np.fmax.reduce(sizes) > _UNEQUAL * np.fmin.reduce(sizes) > 0
    return not averages and len({_amount_words(measure.name) for measure in measures}) == 1 and not unequal


def has_whole(panel: Panel) -> bool:
    """Whether the series make one figure: a total, or a ratio of two totals."""
    is_ratio = panel.quantity is not None and panel.quantity.derived == "ratio" and panel.volumes is not None
    return has_total(panel) or (is_ratio and len(panel.keys) > 1)


def _amount_words(name: object) -> frozenset[str]:
    """ "Sales North" and "Sales South" are of one kind. "Sales", "Units" and "Staff" are of three."""
    return frozenset(pattern(*AMOUNTS, "level").findall(name_words(name)))
