"""`net_gain`: an effect in money, less what the action costs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ....errors import InputError
from ....methods.doubly_robust.response import Estimates
from ....stats.groups import grouped_folds
from ....stats.intervals import Estimate, critical_value
from ....words import quoted
from ..experiment.result import Experiment
from ..observed.move import LeverMove, move_of
from ..observed.result import LikeRows
from ..observed.segments import rows_words
from ..observed.text import has_segments
from ..result import EffectEstimate
from ..settings import Value, WorthSettings

_FOLDS = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class NetGain:
    effect: EffectEstimate
    move: LeverMove
    cost: float
    value: float
    cases: int
    per_case: Estimate
    arms: pd.DataFrame
    """For an experiment, by arm against the control: gain, lower, upper and chance, for one case."""
    segments: pd.DataFrame
    """The same by segment, with its share of the cases."""
    targeting: Estimate | None
    """What it adds, for each of all the cases, to act in just the segments that pay, over the better of
    acting in all and in none. The segments are chosen on some rows, and judged on the others."""

    @property
    def total(self) -> Estimate:
        return self.per_case.times(self.cases)

    @property
    def chance(self) -> float:
        """That it pays, going by the interval."""
        return _chance(self.per_case, self.effect.level)

    @property
    def break_even(self) -> Estimate:
        """The cost for one case at which nothing is gained."""
        return self.move.change.times(self.value)


def net_gain(
    effect: EffectEstimate,
    cost: float | None = None,
    value: float | None = None,
    cases: int | None = None,
    *,
    move: tuple[Value, Value] | None = None,
) -> NetGain:
    """The gain from moving the lever, at a `cost` for each case, if one more of the outcome has this `value`.

    By default the move is the one that What if speaks of or, among several arms, to the one that gains most.
    """
    WorthSettings(cost, value, cases)
    if not isinstance(effect, EffectEstimate):
        raise InputError("The gain is worked out from an effect. Pass the result of estimate_effect.")
    if "log" in effect.outcome.transforms:
        raise InputError(
            f"A unit of {quoted(effect.outcome.name)} has no one value. On the Data page, undo its log."
        )
    price, worth, level = cost or 0.0, value or 1.0, effect.level

    def gain(change: Estimate) -> Estimate:
        return Estimate(*(each - price for each in change.times(worth)))

    def table(changes: dict[Value, Estimate]) -> pd.DataFrame:
        lines = [(*each, _chance(each, level)) for each in map(gain, changes.values())]
        return pd.DataFrame(lines, list(changes), ["gain", "lower", "upper", "chance"])

    arms = table({})
    if isinstance(effect, LikeRows):
        made = move_of(effect, move)
    else:
        assert effect.compared
        start, end = move or effect.compared
        if isinstance(effect, Experiment):
            others = (arm for arm in effect.lever.levels if effect.position(arm) != effect.position(start))
            arms = table({arm: effect.between(start, arm) for arm in others})
            end = end if move else arms.index.tolist()[arms["gain"].argmax()]
        made = LeverMove(start, end, None, effect.between(start, end), 1.0, pd.DataFrame())
    parts = _parts(effect, made)
    sizes = np.array([size for size, _, _ in parts.values()])
    shares = sizes / max(sizes.sum(), 1)
    segments = table({name: means.change(contrast, level) for name, (_, means, contrast) in parts.items()})
    strays = [_strays(means, worth * contrast) for _, means, contrast in parts.values()]
    return NetGain(
        effect=effect,
        move=made,
        cost=price,
        value=worth,
        cases=cases or _cases(effect),
        per_case=gain(made.change),
        arms=arms,
        segments=segments.assign(share=shares),
        targeting=_targeting(segments, shares, np.array(strays)) if parts else None,
    )


def _chance(gain: Estimate, level: float) -> float:
    reach = gain.estimate - gain.lower if gain.estimate > 0 else gain.upper - gain.estimate
    return float(ndtr(critical_value(level) * gain.estimate / reach)) if reach else float(gain.estimate > 0)


def _cases(effect: EffectEstimate) -> int:
    if isinstance(effect, Experiment) and effect.trial.per:
        return round(effect.trial.sizes.sum())
    return int(effect.own_figures["size"].iloc[1]) if effect.design == "rollout" else effect.rows


def _parts(effect: EffectEstimate, move: LeverMove) -> dict[str, tuple[float, Estimates, np.ndarray]]:
    """Each segment's size, its estimates, and the contrast of those that is the move's effect."""
    if isinstance(effect, Experiment):
        contrast = effect.contrast(move.start, move.end)
        return {name: (size, means, contrast) for name, (size, means) in effect.parts.items()}
    if isinstance(effect, LikeRows) and has_segments(effect, move):
        units = np.array([move.units])
        return {rows_words(each.split): (each.rows, each.effect, units) for each in effect.segments}
    return {}


def _strays(means: Estimates, contrast: np.ndarray) -> np.ndarray:
    """How far each fold's own estimate lies from that of all rows, by the rows' shares of the error."""
    if means.clusterings:
        folds = grouped_folds(means.clusterings[0], _FOLDS)
        return _FOLDS * np.bincount(folds, means.influence @ contrast, _FOLDS)
    # Of counts there are no rows to deal out, so the folds are drawn as they would fall.
    seed = np.abs(means.values).view(np.uint64)
    noise = np.random.default_rng(seed).normal(
        0, np.sqrt(_FOLDS * contrast @ means.unseen @ contrast), _FOLDS
    )
    return noise - noise.mean()


def _targeting(segments: pd.DataFrame, shares: np.ndarray, strays: np.ndarray) -> Estimate:
    gains = segments["gain"].to_numpy()[:, None]
    # [segment, fold]: where the other folds say to act (1) or not to (-1), against what is best for all.
    departs = (gains - strays / (_FOLDS - 1) > 0) - float(shares @ gains[:, 0] > 0)
    margins = (segments["upper"] - segments["lower"]).to_numpy() / 2
    margin = np.sqrt(np.square(shares * margins) @ np.square(departs).mean(axis=1))
    return Estimate.around(shares @ (departs * (gains + strays)).mean(axis=1), margin)
