"""An effect between logs, said in the file's own columns."""

import numpy as np

from ..causal.effects.result import EffectEstimate
from ..notes import Note, Weight
from ..regression.predictions import is_logged, own_name
from ..words import amount, percent, quoted
from .effect_move import LeverMove, action
from .effect_words import size, subject

_RISE = 0.1


def log_notes(result: EffectEstimate, move: LeverMove) -> list[Note]:
    lever = result.lever
    outcome = result.outcome
    if not (is_logged(lever) or is_logged(outcome)) or not move.change.clear or result.grade == "poor":
        return []
    doing, change = _own_move(result, move)
    what = quoted(own_name(outcome)) if is_logged(outcome) else subject(outcome)
    by = percent(abs(np.expm1(change))) if is_logged(outcome) else size(outcome, abs(change))
    text = f"Without the logs: {doing} {'raises' if change > 0 else 'lowers'} {what} by about {by}."
    return [Note(text, "logs", Weight.CONTEXT, [lever.name, outcome.name])]


def _own_move(result: EffectEstimate, move: LeverMove) -> tuple[str, float]:
    """The move in words, and what it adds to the outcome as that was fitted."""
    lever = result.lever
    if not is_logged(lever):
        return action(result, move), move.change.estimate
    name = quoted(own_name(lever))
    if move.step:
        return f"raising {name} by {percent(_RISE)}", result.estimate * np.log1p(_RISE)
    start, end = (amount(np.exp(float(each)), lever.unit) for each in (move.start, move.end))
    return f"moving {name} from {start} to {end}", move.change.estimate
