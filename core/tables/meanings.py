"""What the user says that a column's values mean: its kind, the order of its levels, and its blanks."""

from dataclasses import replace

import pandas as pd

from ..errors import InputError
from ..notes import Note, Weight
from ..words import counted, listed, named, quoted
from .filters import labels
from .levels import MOST_STEPS, word_for_no
from .settings import ColumnKind
from .variables import KIND_WORDS, MOST_CATEGORIES, Kind, Level, Variable, declare, fitted, variable_of


def with_blanks_as_none(frame: pd.DataFrame, name: str, notes: list[Note]) -> pd.DataFrame:
    """A blank becomes zero, no, or a level of its own."""
    column = frame[name]
    if not column.hasnans:
        return frame
    none = _none(column)
    if isinstance(column.dtype, pd.CategoricalDtype) and none not in column.cat.categories:
        column = column.cat.set_categories([none, *column.cat.categories])
    frame = frame.copy(deep=False)
    frame[name] = column.fillna(none)
    text = f"Took {counted(int(column.isna().sum()), 'blank')} in {quoted(name)} as {quoted(none)}."
    notes.append(Note(text, "blanks", columns=[name]))
    return frame


def _none(column: pd.Series) -> object:
    variable = variable_of(column)
    if variable.kind == "date":
        raise InputError(
            f"No date stands for none, so the blanks in {quoted(column.name)} stay unknown. "
            "Add a yes/no column for whether it is blank instead."
        )
    if variable.kind == "duration":
        return pd.Timedelta(0)
    if variable.kind == "yes_no":
        return variable.levels[0]
    if variable.kind == "number" or column.dtype.kind in "iuf":
        return 0
    return (len(variable.levels) == 1 and word_for_no(str(variable.levels[0]))) or "None"


def with_kind(frame: pd.DataFrame, said: ColumnKind, notes: list[Note]) -> pd.DataFrame:
    """The frame with this kind declared. One that the values do not fit gets a warning instead."""
    column = frame[said.column]
    found = variable_of(column)
    kind = KIND_WORDS[said.kind].lower()
    if said.kind == "number" and found.kind in ("yes_no", "scale") and column.dtype.kind not in "iuf":
        frame = frame.copy(deep=False)
        first = 1 if found.kind == "scale" else 0
        frame[said.column] = column = pd.Series(found.numbers(column) + first, frame.index)
    wanted = replace(found, kind=said.kind, levels=_levels(column, said, notes))
    variable = fitted(wanted, column)
    if variable is None:
        text = (
            f"{quoted(said.column)} was set to be {kind}, which its values do not fit. "
            f"It is taken as {KIND_WORDS[found.kind].lower()}."
        )
        notes.append(Note(text, "unfit_kind", Weight.CAVEAT, [said.column]))
        return frame
    order = (
        f", in the order {listed(variable.levels, most=12)}" if variable.kind in ("yes_no", "scale") else ""
    )
    text = f"Took {quoted(said.column)} as {kind}{order}."
    notes.append(Note(text, "kind", columns=[said.column]))
    return declare(frame, [variable])


def possible_kinds(column: pd.Series) -> list[Kind]:
    """The kinds that these values could be taken as, starting with the one that they suggest."""
    found = variable_of(column).kind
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
