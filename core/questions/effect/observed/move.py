"""The move of the lever that an answer speaks of."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....stats.intervals import Estimate
from ....words import quoted, significant, unit_step
from ..result import EffectEstimate
from ..settings import Value
from ..values import is_yes_no
from ..wording import step_words, value_words
from .result import LikeRows


@dataclass(frozen=True, eq=False)
class LeverMove:
    """The change of the lever that an answer speaks of, and what it does."""

    start: Value
    end: Value
    step: float | None
    """If given, the answer is the average slope times this, wherever the lever starts."""
    change: Estimate
    units: float
    """What turns a figure of the result, such as `naive`, into one for this move."""
    delays: pd.DataFrame


def undone(move: LeverMove) -> LeverMove:
    return LeverMove(
        move.end, move.start, move.step and -move.step, move.change.times(-1), -move.units, move.delays
    )


def rounded(value: float, deviation: float) -> float:
    return round(value, -math.floor(math.log10(deviation / 2)))


def _typical_move(result: LikeRows) -> tuple[Value, Value]:
    """Across the middle half of the lever's usual values or, where it turns, along its longer arm."""
    if result.compared:
        return result.compared
    doses = result.seen[0]
    distinct = np.unique(doses)
    quartiles = np.quantile(result.usual, [0.25, 0.75], method="nearest")
    ends = distinct[np.abs(distinct[:, None] - quartiles).argmin(axis=0)]
    if result.shape == "turning":
        low, high = np.quantile(doses, [0.025, 0.975], method="nearest")
        turn, peak = turn_of(result)
        at_low, at_high = (
            result.response.total(result.response.basis(np.array([low, high])))
            @ result.response.estimates.values
        )
        ends = np.array([low, turn] if (at_low < at_high) == peak else [turn, high])
    if ends[0] >= ends[1]:
        others = doses[doses != ends[0]]
        ends = np.sort([ends[0], np.quantile(others, 0.5, method="nearest")])
    if result.lever.levels:
        return result.lever.levels[int(ends[0])], result.lever.levels[int(ends[1])]
    round_ends = (rounded(each, np.ptp(ends) / 2) for each in ends)
    start, end = (
        float(near if doses.min() <= near <= doses.max() else _roundest(each, doses.min(), doses.max()))
        for each, near in zip(ends, round_ends, strict=True)
    )
    return start, end


def _roundest(value: float, low: float, high: float) -> float:
    return next(
        (near for digits in range(2, 12) if low <= (near := significant(value, digits)) <= high), value
    )


def turn_of(result: LikeRows) -> tuple[float, bool]:
    """Where the response turns, and whether that is its peak."""
    heights = result.curve["estimate"].to_numpy()
    ends = heights[[0, -1]]
    peak = heights.max() - ends.max() > ends.min() - heights.min()
    place = result.curve.index[heights.argmax() if peak else heights.argmin()]
    return result.position(place), bool(peak)


def move_of(result: LikeRows, wanted: tuple[Value, Value] | None) -> LeverMove:
    start, end = wanted or _typical_move(result)
    delays = result.delays(start, end)
    if result.compared:
        way = -1.0 if (end, start) == result.compared else 1.0
        return LeverMove(start, end, None, result.between(start, end), way, delays)
    # A chance cannot rise by the same amount wherever the lever starts.
    if wanted or result.shape != "straight" or is_yes_no(result.outcome):
        units = result.position(end) - result.position(start)
        return LeverMove(start, end, None, result.between(start, end), units, delays)
    gaps = np.diff(np.unique(result.seen[0]))
    step = 1.0 if result.lever.levels or gaps.min() == 1 == gaps.max() else unit_step(result.usual.std())
    return LeverMove(start, end, step, result.change.times(step), step, step * result.delays())


def action(result: EffectEstimate, move: LeverMove) -> str:
    """ "raising “Price” from 10 to 12"."""
    lever = result.lever
    if move.step:
        return (
            f"{'raising' if move.step > 0 else 'lowering'} {quoted(lever.name)} by "
            f"{step_words(lever, abs(move.step))}"
        )
    verb = "changing" if result.compared else "raising" if move.units > 0 else "lowering"
    return (
        f"{verb} {quoted(lever.name)} from {value_words(lever, move.start)} to {value_words(lever, move.end)}"
    )
