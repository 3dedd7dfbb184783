"""The roles that a table's values and plain names settle."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight, open_note
from ..stats.arrays import some_rows
from ..words import quoted
from .cases import tidied
from .clues.background import background_reason
from .clues.counts import count_of
from .clues.leaks import find_leaks
from .clues.outcome import possible_outcomes, sure_outcome
from .clues.restatements import Restatement, find_restatements
from .lexicon import ends_with, means, mentions
from .limits import COINCIDENCES
from .roles import Roles
from .schema import Table, as_table
from .tidy import as_names, is_identifier, is_named_code, require_columns, require_unique_names
from .time.structure import Structure, find_structure, is_whole
from .time.times import row_times
from .variables import Variable

MOST_COLUMNS = 120
"""A wider table is judged by its first columns and its last."""
IF_AFTERWARDS = " If it was known only afterwards, it is a consequence and no driver."
_MOST_ROWS = 5000
# With fewer other columns than this, one that matches the outcome is the subject of the table.
_FEWEST_OTHERS = 2
_FEW_LABELS = 12
_FEW_PERIODS = 50
# Up to this size, and down to its inverse, the products and squares of numbers stay within a float's range.
_LARGEST = 1e50


def propose_roles(frame: pd.DataFrame | Table, outcome: str | None = None) -> Roles:
    """The likely roles, with the reasons in `.notes`. What the table leaves open gets a note of weight 2."""
    table = as_table(frame)
    roles = settled_roles(table, outcome)
    if roles.outcome is not None or not (possible := possible_outcomes(_narrowed(table, None), roles)):
        return roles
    roles = settled_roles(table, possible[0])
    text = f"The table does not say which column matters. {quoted(possible[0])} is a guess: name the outcome."
    return roles.noted([open_note(text, possible[:1]), *roles.notes])


def settled_roles(table: Table, outcome: str | None = None) -> Roles:
    """Without any guess, so often without an outcome."""
    require_unique_names(table.frame)
    require_columns(table.frame, as_names(outcome))
    if table.frame.empty:
        raise InputError("The table has no rows or no columns, so there is nothing to describe.")
    table = _narrowed(tidied(table)[0], outcome)
    frame, variables = table.frame, table.schema
    structure = find_structure(table.drop(as_names(outcome)))
    free = [name for name in frame if name not in (outcome, *structure.time, *structure.groups)]
    if structure.time and not structure.groups and (person := recurring_person(table, free)):
        structure = Structure(structure.time, (person,))
        free.remove(person)
    ignored = [name for name in free if _says_nothing(table, name, structure)]
    if frame.shape[1] - len(ignored) < 2:
        # A count of 1, 2, 3 beside a single other column is its x.
        ignored = [name for name in ignored if variables[name].kind != "number"]
    free = [name for name in free if name not in ignored]
    reasons = {name: why for name in free if (why := background_reason(frame, variables[name], structure))}
    roles = Roles(None, structure.time, structure.groups, tuple(reasons), (), tuple(ignored))
    if outcome is None:
        outcome = sure_outcome(table, possible_outcomes(table, roles))
    roles = roles_about(table, roles, outcome)
    background = [
        Note(f"{quoted(name)} is taken as background: it {reasons[name]}.", "background", columns=[name])
        for name in roles.background
    ]
    return roles.noted([*roles.notes, *background])


def roles_about(table: Table, roles: Roles, outcome: str | None) -> Roles:
    """`roles` for a question about `outcome`, with its warnings. Another outcome has other consequences."""
    require_columns(table.frame, as_names(outcome))
    changed = outcome != roles.outcome
    if changed and roles.outcome is not None:
        roles = replace(roles, consequences=(), better=None)
    roles = replace(roles.without(as_names(outcome)) if changed else roles, outcome=outcome)
    table = _narrowed(table, outcome)
    count = count_of(table.stating(roles), outcome)
    if count.column in roles.levers(table.frame) and not count.is_open:
        roles = replace(roles, count=count.column)
    if outcome is None:
        return roles
    before = {first for first, then in roles.earlier if then == outcome}
    after = [then for first, then in roles.earlier if first == outcome and then in table.frame]
    # The day on which somebody left is no time axis for asking who leaves.
    timed = roles.time_columns if changed and len(roles.time_columns) == 1 else ()
    leaks = find_leaks(table, outcome, [*roles.levers(table.frame), *roles.consequences, *timed])
    leaks = [each for each in leaks if each.sure or each.columns[0] not in timed]
    rest = table.drop(each.columns[0] for each in leaks)
    found = [*leaks, *_restatements(rest, roles, outcome)]
    found = [each for each in found if each.arithmetic or each.columns[0] not in before]
    sure = [each.columns[0] for each in found if each.sure and (changed or each.leak)]
    roles = roles.assigned("consequences", tuple(dict.fromkeys((*roles.consequences, *sure, *after))))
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


def _says_nothing(table: Table, name: str, structure: Structure) -> bool:
    """One value among blanks does say something."""
    column = table.frame[name]
    constant = all(values.nunique(dropna=False) == 1 for values in (column.head(), column))
    return constant or labels_rows(column, table.schema[name]) or _marks_a_period(table, name, structure)


def _marks_a_period(table: Table, name: str, structure: Structure) -> bool:
    """Whether it is the dummy for one year or step, which says the time again."""
    if table.schema[name].kind != "yes_no" or not (structure.time and structure.groups):
        return False
    times = row_times(table.frame, structure.time)[0]
    marked = table.numbers(name) == 1
    if times.nunique() > _FEW_PERIODS and isinstance(times, pd.DatetimeIndex):
        times = times.year
    return 2 < times.nunique() <= _FEW_PERIODS and bool((marked == (times == times[marked.argmax()])).all())


def recurring_person(table: Table, names: Sequence[str]) -> str | None:
    """In a list of events, the customer or user who has several of them."""
    frame = table.frame
    people = (name for name in names if means(re.sub("(?i)name", "", str(name)), "person"))
    labels = (name for name in people if table.schema[name].kind in ("category", "text"))
    return next(
        (name for name in labels if _FEW_LABELS < frame[name].nunique() <= 0.8 * frame[name].count()), None
    )


def _numbers(sample: pd.DataFrame, variables: Mapping[str, Variable]) -> pd.DataFrame:
    columns = {name: variable.numbers(sample[name]) for name, variable in variables.items()}
    return pd.DataFrame(columns).replace([np.inf, -np.inf], np.nan)


def _amounts(variables: Mapping[str, Variable]) -> dict[str, Variable]:
    return {name: each for name, each in variables.items() if each.kind in ("number", "duration")}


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
            text = f"{each.reason}.{IF_AFTERWARDS}"
            warnings.append(Note(text, "restatement" if each.sure else "timing", Weight.CAVEAT, each.columns))
    return [*warnings, *notes]


def is_label(column: pd.Series, variable: Variable) -> bool:
    """Whether it plainly holds IDs, postcodes or people's names, which nobody could change to any effect."""
    if variable.kind == "number":
        return is_identifier(column) and column.is_unique
    named = is_named_code(column.name) or ends_with(column.name, "name")
    return (
        named
        and variable.kind in ("category", "text")
        and (column.nunique() > _FEW_LABELS or (mentions(column.name, "postcode") and _has_digits(column)))
    )


def _has_digits(column: pd.Series) -> bool:
    return bool(column.dropna().head(100).astype(str).str.contains(r"\d").any())


def labels_rows(column: pd.Series, variable: Variable) -> bool:
    """Whether a column is free text, names or an ID. Whole numbers that crowd together yet never meet are
    an ID."""
    if variable.kind != "number":
        return variable.kind == "text" or is_label(column, variable)
    if is_identifier(column):
        return True
    if mentions(column.name, "scale") or not is_whole(column) or not column.dropna().is_unique:
        return False
    pairs = column.count() * (column.count() - 1) / 2
    return bool(pairs / (float(column.max()) - float(column.min()) + 1) >= COINCIDENCES)
