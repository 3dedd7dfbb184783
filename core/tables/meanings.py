"""What the user says that a column's values mean: its kind, the order of its levels, and its blanks."""

from dataclasses import replace

import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..words import counted, listed, named, quoted
from .filters import labels
from .levels import MOST_STEPS, scale_order, word_for_no
from .schema import Table
from .settings import ColumnKind
from .variables import KIND_WORDS, MOST_CATEGORIES, Kind, Level, Variable, fitted


def with_blanks_as_none(table: Table, name: str, notes: list[Note]) -> Table:
    """A blank becomes zero, no, or a level of its own."""
    column = table.frame[name]
    if not column.hasnans:
        return table
    none = _none(column, table.schema[name])
    if isinstance(column.dtype, pd.CategoricalDtype) and none not in column.cat.categories:
        column = column.cat.set_categories([none, *column.cat.categories])
    text = f"Took {counted(int(column.isna().sum()), 'blank')} in {quoted(name)} as {quoted(none)}."
    notes.append(Note(text, "blanks", columns=[name]))
    return table.assign({name: column.fillna(none)})


def _none(column: pd.Series, variable: Variable) -> object:
    if variable.kind == "date":
        raise InputError(
            f"No date stands for none, so the blanks in {quoted(column.name)} stay unknown. "
            "Add a yes/no column for whether it is blank instead."
        )
    if variable.kind == "duration":
        return pd.Timedelta(0)
    if variable.kind == "yes_no" and not variable.either_way:
        return variable.levels[0]
    if variable.kind == "number" or column.dtype.kind in "iuf":
        return 0
    return (len(variable.levels) == 1 and word_for_no(str(variable.levels[0]))) or "None"


def with_kind(table: Table, said: ColumnKind, notes: list[Note]) -> Table:
    """The table with this kind declared. One that the values do not fit gets a warning instead."""
    column, found = table.frame[said.column], table.schema[said.column]
    kind = KIND_WORDS[said.kind].lower()
    if said.kind == "number" and found.kind in ("yes_no", "scale") and column.dtype.kind not in "iuf":
        first = 0 if found.kind == "yes_no" and not scale_order([*map(str, found.levels)]) else 1
        table = table.assign({said.column: found.numbers(column) + first})
        column = table.frame[said.column]
    wanted = replace(found, kind=said.kind, levels=_levels(column, said, notes), either_way=False)
    variable = fitted(wanted, column)
    if variable is None:
        text = (
            f"{quoted(said.column)} was set to be {kind}, which its values do not fit. "
            f"It is taken as {KIND_WORDS[found.kind].lower()}."
        )
        notes.append(Note(text, "unfit_kind", Weight.CAVEAT, [said.column]))
        return table
    order = (
        f", in the order {listed(variable.levels, most=12)}" if variable.kind in ("yes_no", "scale") else ""
    )
    text = f"Took {quoted(said.column)} as {kind}{order}."
    notes.append(Note(text, "kind", columns=[said.column]))
    return table.declare([variable])


def possible_kinds(table: Table, name: str) -> list[Kind]:
    """The kinds that these values could be taken as, starting with the one that they suggest."""
    column, found = table.frame[name], table.schema[name].kind
    if found in ("date", "duration"):
        return [found]
    distinct = column.nunique()
    possible: dict[Kind, bool] = {
        "number": column.dtype.kind in "biuf" or found in ("yes_no", "scale"),
        "yes_no": distinct == 2,
        "scale": 2 <= distinct <= MOST_STEPS,
        "category": distinct <= MOST_CATEGORIES,
        "text": True,
    }
    return list(dict.fromkeys([found, *(kind for kind in possible if possible[kind])]))


def _levels(column: pd.Series, said: ColumnKind, notes: list[Note]) -> tuple[Level, ...]:
    """The column's own values, in the order said. A new file's further steps are put last, with a warning."""
    if not said.levels:
        return ()
    values = column.dropna().drop_duplicates()
    by_label = dict(zip(labels(values), values.tolist(), strict=True))
    levels = tuple(dict.fromkeys(by_label.get(str(level), level) for level in said.levels))
    positions = Variable(said.column, said.kind, levels).positions(values)
    unplaced = values[pd.isna(positions)].tolist()
    if unplaced and said.kind == "scale":
        text = f"The order of {quoted(said.column)} does not include {named(unplaced)}, which was put last."
        notes.append(Note(text, "unplaced_level", Weight.CAVEAT, [said.column]))
    return (*levels, *unplaced)


def with_outliers_kept(table: Table, name: str, notes: list[Note]) -> Table:
    notes.append(
        Note(f"Kept every value of {quoted(name)}, however far out.", "outliers_kept", columns=[name])
    )
    return table.declare([replace(table.schema[name], keep_outliers=True)])
