"""Which of two columns is the cause, allowing a curve: y = f(x) + g(x) e, with e independent of x.

Splines give the mean f and the spread g in both directions. Only the true direction should leave a
standardised residual that is independent of the input. An even spread is tried first, and
kept if it settles the matter, since an uneven one also helps the wrong direction to fit.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, as_note
from ...runtime.threads import one_blas_thread
from ...stats.bases import b_splines
from ...stats.independence import Dependence, independence_test
from ...tables.schema import Table, as_table
from ...tables.tidy import complete_rows, require_columns
from ...words import counted, named, quoted
from .checks import MOST_LEVELS

NO_PATTERN = 0.05
CLEAR_PATTERN = 0.001
_FEWEST_ROWS = 20
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Direction:
    """The fit that takes `cause` for the cause."""

    cause: str
    effect: str
    points: pd.DataFrame
    """cause, effect, fitted and residual (standardised), in order of the cause."""
    dependence: Dependence


@dataclass(frozen=True, eq=False)
class PairResult:
    cause: str
    """The best guess."""
    effect: str
    verdict: Literal["confident", "uncertain", "weak"]
    reason: str
    forward: Direction
    backward: Direction
    notes: tuple[Note, ...]


@one_blas_thread()
def pair_direction(frame: pd.DataFrame | Table, a: str, b: str) -> PairResult:
    if a == b:
        raise InputError(f"{quoted(a)} was chosen twice. Choose two different columns.")
    whole, names = as_table(frame), sorted([a, b], key=str)
    require_columns(whole.frame, names)
    whole, wild = whole.screened(names)
    table, notes = complete_rows(whole.frame, names)
    notes += wild
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            raise InputError(f"{quoted(name)} does not hold numbers. Choose another column.")
    if len(table) < _FEWEST_ROWS:
        raise InputError(
            f"There are {counted(len(table), 'row')} with both {named([a, b])}. "
            f"At least {_FEWEST_ROWS} are needed."
        )
    if len(table) > _MOST_ROWS:
        notes.append(f"Used {_MOST_ROWS:,} of the {len(table):,} rows, drawn at random.")
        table = table.sample(_MOST_ROWS, random_state=0)
    levels = table.nunique()
    if levels.min() < 2:
        raise InputError(
            f"{quoted(levels.idxmin())} never changes, so it cannot show a cause. Choose another column."
        )
    table = table.astype(float)
    first, second = table.columns
    for uneven in (False, True):
        fits = [_fit(table, first, second, uneven), _fit(table, second, first, uneven)]
        forward, backward = sorted(fits, key=lambda fit: fit.dependence.strength)
        if forward.dependence.p_value >= NO_PATTERN and backward.dependence.p_value <= CLEAR_PATTERN:
            break
    linked = independence_test(table[first].to_numpy(), table[second].to_numpy()).p_value < 0.01
    reversible = _fit(table, backward.cause, backward.effect, True).dependence.p_value >= NO_PATTERN
    verdict, reason = _judge(
        forward, backward, linked=linked, discrete=levels.min() <= MOST_LEVELS, reversible=reversible
    )
    return PairResult(
        forward.cause, forward.effect, verdict, reason, forward, backward, tuple(map(as_note, notes))
    )


def _judge(
    forward: Direction, backward: Direction, *, linked: bool, discrete: bool, reversible: bool
) -> tuple[Literal["confident", "uncertain", "weak"], str]:
    if not linked:
        return "weak", "The two columns show no clear relation, straight or curved."
    if discrete:
        return "uncertain", "A column with few distinct values misleads this comparison."
    if forward.dependence.p_value < NO_PATTERN:
        return (
            "uncertain",
            "Both directions leave a pattern, as a hidden common cause or a mix of groups would.",
        )
    if backward.dependence.p_value > CLEAR_PATTERN:
        return "uncertain", "Neither direction leaves a clear pattern, so both fit about equally well."
    if reversible:
        return (
            "uncertain",
            "The other direction's pattern is only in its spread, which a true cause can leave too.",
        )
    return "confident", "This direction leaves patternless noise, and the other does not."


def _fit(table: pd.DataFrame, cause: str, effect: str, uneven: bool) -> Direction:
    table = table.sort_values(cause, kind="stable")
    x = table[cause].to_numpy()
    y = table[effect].to_numpy()
    centre = y.mean()
    scale = np.ptp(y)
    target = (y - centre) / scale
    pieces = int(np.clip(len(x) ** (1 / 3) / 1.5, 1, 10))
    mean_basis = b_splines(x, pieces)
    width_basis = b_splines(x, max(1, pieces // 3)) if uneven else np.ones((len(x), 1))
    width = np.ones(len(x))
    for _ in range(3 if uneven else 1):
        fitted = mean_basis @ np.linalg.lstsq(mean_basis / width[:, None], target / width)[0]
        sizes = np.abs(target - fitted)
        width = width_basis @ np.linalg.lstsq(width_basis, sizes)[0]
        width = np.maximum(width, 0.1 * sizes.mean() + 1e-9)
    residual = np.round((target - fitted) / width, 5)  # Rounding error of an exact fit is no pattern.
    residual /= residual.std() or 1
    points = pd.DataFrame({"cause": x, "effect": y, "fitted": centre + scale * fitted, "residual": residual})
    return Direction(cause, effect, points, independence_test(x, residual))
