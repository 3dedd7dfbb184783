"""New columns from old ones. Each is a choice from a fixed list: nothing that a user types is run."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note
from ..words import FRACTION, counted, listed, quoted
from .bands import banded, round_edges
from .filters import among, comparable, labels
from .roles import Roles
from .settings import ARITHMETIC, CONDITIONS, DATE_PARTS, Calculation
from .tidy import require_columns
from .variables import Variable, declare, declare_cut, declare_units, variable_of

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "times": operator.mul,
    "divided_by": operator.truediv,
    "percent_of": lambda part, whole: 100 * part / whole,
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


def describe(step: Calculation) -> str:
    """The calculation in words, such as "“Sales” minus “Cost”"."""
    column = quoted(step.column)
    values = [quoted(value) if isinstance(value, str) else f"{value:.15g}" for value in step.values]
    operand = listed(values, joiner="or") if step.other is None else quoted(step.other)
    if step.operation in ARITHMETIC:
        return f"{column} {ARITHMETIC[step.operation]} {operand}"
    if step.operation in CONDITIONS:
        return f"whether {column} {CONDITIONS[step.operation]} {operand}".rstrip()
    if step.operation in DATE_PARTS:
        return f"the {DATE_PARTS[step.operation]} of {column}"
    return (
        f"{column} in bands that start at {listed(values)}" if values else f"{column} in bands of like size"
    )


def with_calculation(frame: pd.DataFrame, step: Calculation) -> tuple[pd.DataFrame, Note]:
    require_columns(frame, step.sources)
    if step.name in frame.columns:
        raise InputError(
            f"The table already has a column {quoted(step.name)}. Give the new one another name."
        )
    frame = frame.copy(deep=False)
    text = f"Calculated {quoted(step.name)}: {describe(step)}."
    if step.operation in ARITHMETIC:
        result, unit = _arithmetic(frame, step)
        known = frame[list(step.sources)].notna().all(axis="columns")
        if undefined := int((known & ~np.isfinite(result)).sum()):
            text += f" It is blank in {counted(undefined, 'row')} with no result, as on dividing by zero."
        frame[step.name] = np.where(np.isfinite(result), result, np.nan)
        frame = declare_units(frame, {step.name: unit})
    elif step.operation in CONDITIONS:
        frame[step.name] = _condition(frame, step)
        frame = declare(frame, [Variable(step.name, "yes_no", ("No", "Yes"))])
    elif step.operation in DATE_PARTS:
        frame[step.name] = _date_part(frame[step.column], step.operation)
    else:
        frame[step.name] = _bands(frame[step.column], step)
    if step.operation in (*CONDITIONS, "bands"):
        frame = declare_cut(frame, step.name, step.column)
    return frame, Note(text, "calculated", columns=[step.name])


def with_inherited_role(roles: Roles, step: Calculation) -> Roles:
    """What is made of the outcome follows from it, and what is made of background alone is background."""
    sources = set(step.sources)
    if sources & {roles.outcome, *roles.consequences}:
        return roles.assigned("consequences", (*roles.consequences, step.name))
    if sources <= {*roles.background, *roles.time_columns}:
        return roles.assigned("background", (*roles.background, step.name))
    return roles


def _amounts(column: pd.Series, step: Calculation) -> tuple[np.ndarray, str]:
    """A column's values as numbers, and their unit. Yes is 1, and a duration is in days."""
    variable = variable_of(column)
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan), variable.unit
    if variable.kind not in ("number", "yes_no", "duration"):
        raise InputError(
            f"{quoted(step.name)} cannot be calculated, since {quoted(column.name)} does not hold numbers."
        )
    return variable.numbers(column), variable.unit_of_numbers


def _are_dates(frame: pd.DataFrame, step: Calculation) -> bool:
    return step.other is not None and all(variable_of(frame[name]).kind == "date" for name in step.sources)


def _operands(frame: pd.DataFrame, step: Calculation) -> list[tuple[Any, str]]:
    """Both sides as numbers, each with its unit."""
    if _are_dates(frame, step) and step.operation in ("minus", *CONDITIONS):
        return [(variable_of(frame[name]).numbers(frame[name]), "days") for name in step.sources]
    constants = [(float(value), "") for value in step.values]
    return [*(_amounts(frame[name], step) for name in step.sources), *constants]


def _arithmetic(frame: pd.DataFrame, step: Calculation) -> tuple[np.ndarray, str]:
    (left, left_unit), (right, right_unit) = _operands(frame, step)
    with np.errstate(all="ignore"):
        result = _OPERATORS[step.operation](left, right)
    return result, _unit(step, left_unit, right_unit)


def _unit(step: Calculation, left: str, right: str) -> str:
    """The unit of a result, where that is certain. Multiplying by a constant may well change it."""
    if step.operation == "percent_of":
        return "%"
    if step.operation in ("plus", "minus"):
        return left if right in ("", left) else ""
    if step.other is None or "%" in (left, right):
        return ""
    units = [unit for unit in (left, right) if unit not in ("", FRACTION)]
    return units[0] if len(units) == 1 and (step.operation == "times" or units[0] == left) else ""


def _condition(frame: pd.DataFrame, step: Calculation) -> pd.Series:
    column = frame[step.column]
    unknown = frame[list(step.sources)].isna().any(axis="columns")
    if step.operation == "is_blank":
        return unknown.map({False: "No", True: "Yes"})
    if step.operation == "equals":
        holds = (
            among(column, step.values) if step.other is None else labels(column) == labels(frame[step.other])
        )
    elif step.other is None:
        holds = _OPERATORS[step.operation](*comparable(column, step.values[0]))
    else:
        (left, _), (right, _) = _operands(frame, step)
        holds = pd.Series(_OPERATORS[step.operation](left, right), frame.index)
    return holds.map({False: "No", True: "Yes"}).mask(unknown)


def _date_part(column: pd.Series, part: str) -> Any:
    if column.dtype.kind != "M":
        raise InputError(f"{quoted(column.name)} does not hold dates, so it has no {DATE_PARTS[part]}.")

    def named(positions: pd.Series, names: str) -> pd.Categorical:
        return pd.Categorical.from_codes(positions.fillna(-1).astype(int), names.split())

    match part:
        case "quarter":
            return named(column.dt.quarter - 1, "Q1 Q2 Q3 Q4")
        case "month":
            return named(column.dt.month - 1, _MONTHS)
        case "weekday":
            return named(column.dt.day_of_week, _WEEKDAYS)
        case "week":
            return column.dt.isocalendar().week.astype(float if column.hasnans else int)
    return getattr(column.dt, part)


def _bands(column: pd.Series, step: Calculation) -> pd.Categorical:
    values, unit = _amounts(column, step)
    edges = [float(value) for value in step.values] or round_edges(values)
    if not edges:
        raise InputError(f"{quoted(column.name)} does not vary, so it has no bands.")
    return banded(values, edges, unit)
