"""New columns from old ones. Each is a choice from a fixed list: nothing that a user types is run."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note
from ..words import FRACTION, counted, listed, quoted
from .bands import banded, round_edges
from .filters import among, comparable, labels
from .roles import Roles
from .schema import Table
from .settings import ARITHMETIC, CONDITIONS, DATE_PARTS, Calculation
from .tidy import require_columns
from .variables import Variable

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


def beside(step: Calculation, steps: Iterable[Calculation]) -> Calculation:
    """Beside a week number, a year is that week's own, unless it has a month or a quarter to go with."""
    parts = {each.operation for each in steps if each.column == step.column}
    weekly = step.operation == "year" and parts & {"week", "month", "quarter"} == {"week"}
    return replace(step, operation="week_year") if weekly else step


def with_calculation(table: Table, step: Calculation) -> tuple[Table, Note]:
    frame, name = table.frame, step.name
    require_columns(frame, step.sources)
    if name in frame.columns:
        raise InputError(f"The table already has a column {quoted(name)}. Give the new one another name.")
    text = f"Calculated {quoted(name)}: {describe(step)}."
    if step.operation in ARITHMETIC:
        result, unit = _arithmetic(table, step)
        known = frame[list(step.sources)].notna().all(axis="columns")
        if undefined := int((known & ~np.isfinite(result)).sum()):
            text += f" It is blank in {counted(undefined, 'row')} with no result, as on dividing by zero."
        table = table.assign({name: np.where(np.isfinite(result), result, np.nan)}).declare(
            units={name: unit}
        )
    elif step.operation in CONDITIONS:
        table = table.assign({name: _condition(table, step)})
        table = table.declare([Variable(name, "yes_no", ("No", "Yes"))], cuts={name: step.column})
    elif step.operation in DATE_PARTS:
        table = table.assign({name: _date_part(frame[step.column], step.operation)})
    else:
        table = table.assign({name: _bands(table, step)}).declare(cuts={name: step.column})
    return table, Note(text, "calculated", columns=[name])


def with_inherited_role(roles: Roles, step: Calculation) -> Roles:
    """What is made of the outcome follows from it, and what is made of background alone is background."""
    sources = set(step.sources)
    if sources & {roles.outcome, *roles.consequences}:
        return roles.assigned("consequences", (*roles.consequences, step.name))
    if sources <= {*roles.background, *roles.time_columns}:
        return roles.assigned("background", (*roles.background, step.name))
    return roles


def _amounts(table: Table, name: str, step: Calculation) -> tuple[np.ndarray, str]:
    """A column's values as numbers, and their unit. Yes is 1, and a duration is in days."""
    column, variable = table.frame[name], table.schema[name]
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan), variable.unit
    if variable.kind not in ("number", "yes_no", "duration"):
        raise InputError(
            f"{quoted(step.name)} cannot be calculated, since {quoted(column.name)} does not hold numbers."
        )
    return variable.numbers(column), variable.unit_of_numbers


def _operands(table: Table, step: Calculation) -> list[tuple[Any, str]]:
    """Both sides as numbers, each with its unit."""
    dates = step.other is not None and all(table.schema[name].kind == "date" for name in step.sources)
    if dates and step.operation in ("minus", *CONDITIONS):
        return [(table.numbers(name), "days") for name in step.sources]
    constants = [(float(value), "") for value in step.values]
    return [*(_amounts(table, name, step) for name in step.sources), *constants]


def _arithmetic(table: Table, step: Calculation) -> tuple[np.ndarray, str]:
    (left, left_unit), (right, right_unit) = _operands(table, step)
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


def _condition(table: Table, step: Calculation) -> pd.Series:
    frame, column = table.frame, table.frame[step.column]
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
        (left, _), (right, _) = _operands(table, step)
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
        case "week" | "week_year":
            return column.dt.isocalendar()[part.split("_")[-1]].astype(float if column.hasnans else int)
    return getattr(column.dt, part)


def _bands(table: Table, step: Calculation) -> pd.Categorical:
    values, unit = _amounts(table, step.column, step)
    edges = [float(value) for value in step.values] or round_edges(values)
    if not edges:
        raise InputError(f"{quoted(step.column)} does not vary, so it has no bands.")
    return banded(values, edges, unit)
