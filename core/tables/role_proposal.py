"""A first guess at what each column is for, for the user to confirm."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..stats.arrays import some_rows
from ..words import quoted
from .clues.background import background_reason
from .clues.outcome import outcome_scores
from .clues.restatements import Restatement, find_restatements
from .lags import row_groups
from .roles import Roles
from .schema import Table, as_table
from .tidy import as_names, is_identifier, is_scale_name, require_columns, require_unique_names
from .time.structure import find_structure, is_whole
from .variables import Variable

MOST_COLUMNS = 120
"""A wider table is judged by its first columns and its last."""
_MOST_ROWS = 5000
# With fewer other columns than this, one that matches the outcome is the subject of the table.
_FEWEST_OTHERS = 2
_MOST_WARNINGS = 3
# Up to this size, and down to its inverse, the products and squares of numbers stay within a float's range.
_LARGEST = 1e50
# Measurements would be expected to coincide this often, where an ID never does.
_COINCIDENCES = 10


def propose_roles(frame: pd.DataFrame | Table, outcome: str | None = None) -> Roles:
    """The likely roles, with the reasons in `.notes`. A doubtful consequence gets a warning, and no role."""
    table = as_table(frame)
    frame = table.frame
    require_unique_names(frame)
    require_columns(frame, as_names(outcome))
    if frame.empty:
        raise InputError("The table has no rows or no columns, so there is nothing to describe.")
    table = _narrowed(table, outcome)
    frame, variables = table.frame, table.schema
    structure = find_structure(table.drop(as_names(outcome)))
    free = [name for name in frame if name not in (outcome, *structure.time, *structure.groups)]
    ignored = [name for name in free if _says_nothing(frame[name], variables[name])]
    if frame.shape[1] - len(ignored) < 2:
        # A count of 1, 2, 3 beside a single other column is its x.
        ignored = [name for name in ignored if variables[name].kind != "number"]
    free = [name for name in free if name not in ignored]
    reasons = {name: why for name in free if (why := background_reason(frame, variables[name], structure))}
    if outcome is None:
        outcome = _likely_outcome(frame, {name: variables[name] for name in free}, reasons, structure.groups)
    reasons = {name: reason for name, reason in reasons.items() if name != outcome}
    roles = Roles(None, structure.time, structure.groups, tuple(reasons), (), tuple(ignored))
    roles = roles_about(table, roles, outcome)
    background = [
        Note(f"{quoted(name)} is taken as background: it {reason}.", "background", columns=[name])
        for name, reason in reasons.items()
    ]
    return roles.noted([*roles.notes, *background])


def roles_about(table: Table, roles: Roles, outcome: str | None) -> Roles:
    """`roles` for a question about `outcome`, with its warnings. Another outcome has other consequences."""
    require_columns(table.frame, as_names(outcome))
    if outcome is None:
        return replace(roles, outcome=None, consequences=())
    changed = outcome != roles.outcome
    if changed:
        roles = replace(roles.without([outcome]), outcome=outcome, consequences=())
    found = _restatements(_narrowed(table, outcome), roles, outcome)
    if changed:
        sure = (each.columns[0] for each in found if each.sure)
        roles = roles.assigned("consequences", tuple(dict.fromkeys(sure)))
    return roles.noted(_restatement_notes(found, roles))


def _narrowed(table: Table, outcome: str | None) -> Table:
    names = table.frame.columns
    table = table.select(names[names.isin({*names[: MOST_COLUMNS - 1], names[-1], outcome})]).renumbered()
    frame = table.frame
    for name in frame.select_dtypes("float64"):
        sizes = frame[name].abs().to_numpy(float, na_value=np.nan)
        sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
        if len(sizes) and (sizes.min() < 1 / _LARGEST or sizes.max() > _LARGEST):
            usual = float(np.quantile(sizes, 0.5, method="lower"))
            table = table.assign({name: _at_ordinary_size(frame[name], usual)})
    return table


def _at_ordinary_size(column: pd.Series, usual: float) -> pd.Series:
    """Extreme numbers at an ordinary size. A column's role does not depend on its unit."""
    unit = 1.0 if 1 / _LARGEST < usual < _LARGEST else usual
    scaled = column.clip(-unit * _LARGEST, unit * _LARGEST) / unit
    return scaled.mask(scaled.abs() < 1 / _LARGEST, 0.0)


def _says_nothing(column: pd.Series, variable: Variable) -> bool:
    """One value among blanks does say something."""
    constant = all(values.nunique(dropna=False) == 1 for values in (column.head(), column))
    return constant or labels_rows(column, variable)


def _numbers(sample: pd.DataFrame, variables: Mapping[str, Variable]) -> pd.DataFrame:
    columns = {name: variable.numbers(sample[name]) for name, variable in variables.items()}
    return pd.DataFrame(columns).replace([np.inf, -np.inf], np.nan)


def _amounts(variables: Mapping[str, Variable]) -> dict[str, Variable]:
    return {name: each for name, each in variables.items() if each.kind in ("number", "duration")}


def _likely_outcome(
    frame: pd.DataFrame, variables: Mapping[str, Variable], background: Iterable[str], groups: tuple[str, ...]
) -> str | None:
    sample = frame.iloc[some_rows(len(frame), _MOST_ROWS)]
    usable = {
        name: variable
        for name, variable in variables.items()
        if variable.kind != "date" and (variable.kind != "category" or len(variable.levels) == 2)
    }
    numbers = _numbers(sample, usable)
    numbers = numbers.loc[:, numbers.nunique() > 1]
    if numbers.empty:
        return None
    scores = outcome_scores(numbers, usable, row_groups(sample, groups))
    foreground = scores.drop(list(background), errors="ignore")
    return (foreground if len(foreground) else scores).idxmax()


def _restatements(table: Table, roles: Roles, outcome: str) -> list[Restatement]:
    known = _by_calculation(table, roles, outcome)
    rest = table.drop({each.columns[0] for each in known})
    return [*known, *_by_values(rest, roles, outcome)]


def _by_calculation(table: Table, roles: Roles, outcome: str) -> list[Restatement]:
    """For "Sales above 500": the sales, as they are or transformed, and what restates or follows them."""
    frame, cuts = table.frame, table.declared.cuts
    if (source := cuts.get(outcome)) is None:
        return []
    suspects = {*roles.inputs(frame), *roles.consequences}
    found = []
    for name in [name for name in frame if name in suspects]:
        variable = table.schema[name]
        if name == source or (variable.source == source and not variable.delay):
            found.append(Restatement((name,), f"{quoted(name)} is what {quoted(outcome)} is made of", True))
            further = _restatements(table.drop([outcome]), roles.assigned("outcome", name), name)
            found += [each for each in further if each.sure]
        elif cuts.get(name) == source:
            reason = f"{quoted(name)} is made of {quoted(source)}, as {quoted(outcome)} is"
            found.append(Restatement((name,), reason, True))
    return list({each.columns: each for each in found}.values())


def _by_values(table: Table, roles: Roles, outcome: str) -> list[Restatement]:
    frame = table.frame
    suspects = {*roles.levers(frame), *roles.consequences}
    names = [name for name in frame if name in suspects]
    if len(roles.inputs(frame)) + len(roles.consequences) < _FEWEST_OTHERS:
        return []
    target, others = table.schema[outcome], {name: table.schema[name] for name in names}
    sample = frame.iloc[some_rows(len(frame), _MOST_ROWS)]
    return find_restatements(sample, target, others, _numbers(sample, _amounts({outcome: target, **others})))


def _restatement_notes(found: Iterable[Restatement], roles: Roles) -> list[Note]:
    notes, warnings = [], []
    for each in found:
        aside = [name for name in each.columns if name in roles.consequences]
        if aside and len(each.columns) > 1:
            continue  # The user has said which of them follows from the others.
        if aside:
            text = f"{each.reason}, so it is taken as a consequence, and not as a driver."
            notes.append(Note(text, "consequence", Weight.CONTEXT, aside))
        elif each.arithmetic:
            they = "they explain it" if len(each.columns) > 1 else "the two go together"
            text = f"{each.reason}, so {they} by arithmetic alone."
            warnings.append(Note(text, "restatement", Weight.CAVEAT, each.columns))
        else:
            text = f"{each.reason}. If it follows from the outcome, it is a consequence and no driver."
            warnings.append(Note(text, "restatement", Weight.CAVEAT, each.columns))
    return [*warnings[:_MOST_WARNINGS], *notes]


def labels_rows(column: pd.Series, variable: Variable) -> bool:
    """Whether a column is free text or an ID. Whole numbers that crowd together yet never meet are an ID."""
    if variable.kind != "number":
        return variable.kind == "text"
    if is_identifier(column):
        return True
    if is_scale_name(column.name) or not is_whole(column) or not column.dropna().is_unique:
        return False
    pairs = column.count() * (column.count() - 1) / 2
    return bool(pairs / (float(column.max()) - float(column.min()) + 1) >= _COINCIDENCES)
