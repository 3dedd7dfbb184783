"""A first fit for a table that nobody has described."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..sampling import some_rows
from ..tables.tidy import number_columns
from .settings import MIN_ROWS, FitSettings
from .terms import usable_as_category

_OUTCOME = re.compile(
    r"^y$|(?<![a-z])(target|outcome|response|sales|revenue|profit|yield)(?![a-z])", re.IGNORECASE
)


def propose_fit(frame: pd.DataFrame) -> FitSettings:
    """A number that looks like an outcome, against the one column that best predicts it."""
    numbers = number_columns(frame)
    if not numbers:
        raise InputError(
            "A curve needs a column of numbers to predict, and this table has none. "
            "If a column should hold numbers, set its type on the Data page."
        )
    sample = frame.iloc[some_rows(len(frame), 2000)]
    target = max(numbers, key=lambda name: _outcome_rank(sample, name, numbers))
    others = [name for name in frame.columns if name != target]
    if not others:
        raise InputError(
            "A curve needs two columns, a target and an input, and this table has one. Add another."
        )
    best = max(others, key=lambda name: _promise(sample[name], sample[target], name in numbers))
    return FitSettings(target, (best,))


def _outcome_rank(sample: pd.DataFrame, name: Any, numbers: list[Any]) -> tuple[int, ...]:
    """Ties go to the first column."""
    column = sample[name].dropna()
    distinct = column.nunique()
    return (
        distinct > 1,
        bool(_OUTCOME.search(str(name))),
        len(numbers) == 2 and name == numbers[1],  # Pairs are written x, y.
        distinct > min(10, len(column) / 2),
        not (column.is_monotonic_increasing or column.is_monotonic_decreasing),
        distinct
        * (name in (numbers[0], numbers[-1])),  # Outcomes are put first or last, and take many values.
    )


def _promise(column: pd.Series, target: pd.Series, is_measure: bool) -> tuple[int, float]:
    """How well a column would draw a curve: first by its kind, then by the share that it explains."""
    both = (column.notna() & target.notna()).to_numpy()
    x, y = column[both], target[both].rank().to_numpy(dtype=float)
    distinct = x.nunique()
    if len(x) < MIN_ROWS or distinct < 2 or np.ptp(y) == 0:
        return 0, 0.0
    if x.dtype.kind in "biufMm":
        ranks = x.rank(pct=True).to_numpy(dtype=float)
        powers = np.vander(ranks - 0.5, 4)
        fitted = powers @ np.linalg.lstsq(powers, y)[0]
        kind = 2 if not is_measure and x.dtype.kind != "M" else 4 if distinct > min(10, len(x) / 2) else 3
    elif usable_as_category(distinct, len(x)):
        fitted, kind = pd.Series(y).groupby(x.to_numpy()).transform("mean").to_numpy(), 2
    else:
        return 1, 0.0
    share = float(fitted.var() / y.var())
    # The target again in other units would make a dull picture; a column that is mostly gaps, a thin one.
    return kind, 0.0 if share > 1 - 1e-9 and len(x) > 30 else share * both.mean()
