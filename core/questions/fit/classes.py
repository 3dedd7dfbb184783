"""An input's values in a few named classes."""

import numpy as np
import pandas as pd

from ...tables.bands import banded, round_edges
from .cells import label, moment, unit_to_add
from .predictions import own_variable, unlogged
from .terms import Curve, Term

BLANK = "blank"
FEW_VALUES = 6


def classes_of(term: Term, x: np.ndarray) -> pd.Categorical:
    """Each row's class: a level, one of a few values, or a band, in the file's own units."""
    x = unlogged(term.variable, x)
    distinct = np.unique(x[~np.isnan(x)])
    if not isinstance(term, Curve):
        classes = pd.Categorical.from_codes(np.nan_to_num(x, nan=-1).astype(int), term.levels)
    elif term.epoch is not None:
        edges = np.unique(np.quantile(distinct, np.linspace(0, 0.8, 5), method="lower"))
        names = [f"from {moment(start)}" for start in term.decode(edges)]
        classes = pd.cut(x, [*edges, np.inf], right=False, labels=names, ordered=False)
    elif len(distinct) <= FEW_VALUES:
        classes = pd.Categorical(x).rename_categories([label(each) for each in distinct.tolist()])
    else:
        count = int(np.clip(len(x) // 8, 2, 5))
        classes = banded(x, round_edges(x, count), unit_to_add(own_variable(term.variable)))
    if classes.isna().any() and BLANK not in classes.categories:
        classes = classes.add_categories(BLANK)
    return classes.fillna(BLANK) if classes.isna().any() else classes
