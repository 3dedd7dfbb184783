"""A column as numbers, in the user's own units."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...tables.lexicon import is_called, name_words
from ...tables.schema import Table
from ...tables.tidy import require_columns, require_unique_names
from ...tables.variables import KIND_WORDS, Variable
from ...words import counted, quoted
from .settings import EffectSettings

MOST_LEVELS = 12
FEWEST_OF_LEVEL = 3


def has_levels(variable: Variable) -> bool:
    """Whether its values are compared one with another, not along a curve."""
    return variable.kind in ("yes_no", "category")


def is_yes_no(variable: Variable) -> bool:
    return has_levels(variable) and len(variable.levels) == 2


def can_be_lever(variable: Variable) -> bool:
    return variable.kind not in ("date", "text")


def can_be_outcome(variable: Variable) -> bool:
    return variable.kind in ("number", "scale", "duration") or is_yes_no(variable)


def measured(table: Table, name: str) -> Variable:
    """The column's variable. A scale that is written in numbers counts in those, not in its steps."""
    variable = table.schema[name]
    if variable.kind == "scale" and table.frame[name].dtype.kind in "iuf":
        return replace(variable, kind="number", levels=())
    return replace(variable, unit="days") if variable.kind == "duration" else variable


def require_kinds(lever: Variable, outcome: Variable) -> None:
    if not can_be_lever(lever):
        raise InputError(
            f"{quoted(lever.name)} cannot be a lever, as its kind is {quoted(KIND_WORDS[lever.kind])}. "
            "Choose a number, a yes/no column, a scale or a category."
        )
    if not can_be_outcome(outcome):
        raise InputError(
            f"{quoted(outcome.name)} cannot be an outcome, as its kind is "
            f"{quoted(KIND_WORDS[outcome.kind])}. Choose a number, a scale or a column with two values."
        )


def common_levels(values: np.ndarray, lever: Variable, wanted: np.ndarray, notes: list[Note]) -> np.ndarray:
    """The lever's values, NaN for the levels that are too rare or too many. The `wanted` ones come first."""
    counts = pd.Series(values).value_counts()
    counts = counts[counts >= FEWEST_OF_LEVEL]
    kept = sorted(counts.index, key=lambda position: position not in wanted)[:MOST_LEVELS]
    left_out = ~np.isin(values, kept) & ~np.isnan(values)
    if left_out.any():
        text = (
            f"Compared the {len(kept)} commonest values of {quoted(lever.name)}, and left out "
            f"{counted(int(left_out.sum()), 'row')} with others."
        )
        notes.append(Note(text, "rare_levels", Weight.CONTEXT, [lever.name]))
    return np.where(left_out, np.nan, values)


def ends_of(table: Table, settings: EffectSettings) -> tuple[Variable, Variable]:
    """The lever and the outcome, if the question can be asked."""
    require_unique_names(table.frame)
    require_columns(table.frame, settings.columns_used)
    cause, target = measured(table, settings.lever), measured(table, settings.outcome)
    require_kinds(cause, target)
    return cause, target


def usual_pair(lever: Variable, sizes: np.ndarray) -> tuple[int, int]:
    """By their positions: the control, and the commonest other level. `sizes` has an entry for each level."""
    order = [place for place in np.argsort(-sizes, kind="stable").tolist() if sizes[place]]
    named_so = [place for place in order if _is_a_control(lever.levels[place])]
    in_order = not isinstance(lever.levels[0], str) or (len(sizes) == 2 and not lever.either_way)
    control = min(order) if in_order else next(iter(named_so), min(order) if len(sizes) == 2 else order[0])
    return control, next((place for place in order if place != control), control)


def _is_a_control(level: object) -> bool:
    """ "No email" is one, and "Variant A"."""
    words = name_words(level).split() or [""]
    return is_called(words[-1], "control") or (len(words[0]) > 1 and is_called(words[0], "control"))
