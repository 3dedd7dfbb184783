"""A table and a question about it, turned into what the estimators work on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.grouping import grouping_of
from ....methods.doubly_robust.study import Covariate, Study
from ....notes import Note, Weight
from ....stats.arrays import joined, some_rows, standardised
from ....stats.bases import Terms
from ....stats.groups import group_codes, group_count, values_at
from ....tables.lags import row_groups, timeline_of
from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.variables import Variable
from ....words import counted, named, quoted
from ..values import FEWEST_OF_LEVEL, common_levels, has_levels, is_yes_no, measured

FEWEST_ROWS = 12
MOST_ROWS, MOST_CELLS = 100_000, 1_500_000
MOST_HELD = 100
_MOST_INDICATORS = 60  # A category with more levels is held fixed as groups are.
_ALL_KNOTS, _FEWEST_KNOTS, _MOST_KNOTS = 150, 2, 12
_SMALL_GROUP = 30
_MOST_LAGGED = 12
_NOTABLE_LOSS = 0.1


@dataclass(frozen=True, eq=False)
class TableStudy(Study):
    variables: list[Variable]
    """What each covariate is."""
    seen: tuple[np.ndarray, np.ndarray]
    """The lever and the outcome in every row that has both, with or without a past."""
    notes: tuple[Note, ...]


def study_of(
    table: Table,
    lever: Variable,
    outcome: Variable,
    held: Sequence[str],
    roles: Roles,
    wanted: np.ndarray,
) -> TableStudy:
    """`roles` gives the groups and the time. `wanted` holds positions of levels that must be compared."""
    require_few_held(held)
    table, notes = table.screened([lever.name, outcome.name, *held])
    frame = table.frame
    doses = lever.numbers(frame[lever.name]) + lever.origin
    results = outcome.numbers(frame[outcome.name]) + outcome.origin
    dates = timeline_of(frame, roles)
    timeline = None if dates and dates.spacing == "events" else dates
    usable = ~np.isnan(doses + results + (timeline.periods if timeline else 0))
    _note_gaps(usable, [lever.name, outcome.name, *(roles.time_columns if timeline else ())], notes)
    if lever.kind == "category" and len(lever.levels) > 2:
        doses = common_levels(np.where(usable, doses, np.nan), lever, wanted, notes)
        usable &= ~np.isnan(doses)
    seen = doses[usable], results[usable]
    regular = timeline and timeline.spacing == "regular"
    pasts = [*timeline.lags(~np.isnan(doses), usable, timeline.longest_lag)] if timeline and regular else []
    rows = _rows_in_use(usable, pasts, min(MOST_ROWS, MOST_CELLS // (len(held) + 1)), notes)
    _require_variation(doses[rows], results[rows], lever, outcome)

    labels, columns = _held_columns(table, held, roles.groups)
    if dates and not timeline:
        columns[Variable(roles.time_columns[0], "date")] = dates.times
    knots = np.clip(_ALL_KNOTS // max(len(columns), 1), _FEWEST_KNOTS, _MOST_KNOTS)
    varying = {each: values for each, values in columns.items() if pd.Series(values[rows]).nunique(False) > 1}
    covariates = [
        Covariate(variable.name, values[rows], variable.kind == "category", knots)
        for variable, values in varying.items()
    ]
    _note_filled([each for each in covariates if each.name not in frame or frame[each.name].hasnans], notes)
    dates = dates and dates.take(rows)
    labels = {name: codes[rows] for name, codes in labels.items()}
    earlier = [past[rows] for past in pasts]
    return TableStudy(
        lever_history=[doses[rows], *(doses[past] for past in earlier)],
        outcome=results[rows],
        yes_no=is_yes_no(outcome),
        covariates=covariates,
        variables=list(varying),
        grouping=grouping_of(doses[rows], labels, dates, roles.time_columns),
        timeline=timeline and dates,
        calendar=dates.calendar(np.column_stack([doses, results])[rows], group_codes(dates.series))[0]
        if dates
        else {},
        lagged=_earlier_values(varying, earlier),
        seen=seen,
        notes=tuple(notes),
    )


def require_few_held(held: Sequence[str]) -> None:
    if len(held) > MOST_HELD:
        raise InputError(
            f"At most {MOST_HELD} columns can be held fixed, and there are {len(held):,}. Choose fewer."
        )


def _note_gaps(usable: np.ndarray, names: Sequence[str], notes: list[Note]) -> None:
    if not usable.all():
        text = (
            f"Used {usable.sum():,} of {counted(len(usable), 'row')}. "
            f"The others lack a value in {named(names, joiner='or')}."
        )
        weight = Weight.CONTEXT if 1 - usable.mean() > _NOTABLE_LOSS else Weight.DETAIL
        notes.append(Note(text, "incomplete", weight, names))


def _rows_in_use(usable: np.ndarray, pasts: Sequence[np.ndarray], most: int, notes: list[Note]) -> np.ndarray:
    rows = np.flatnonzero(np.all([usable, *(past >= 0 for past in pasts)], axis=0))
    if lost := int(usable.sum()) - len(rows):
        text = f"To look for delayed effects, {counted(lost, 'row')} with too short a past were left out."
        notes.append(Note(text, "no_past"))
    if len(rows) > most:
        text = f"To stay quick, the estimate rests on a random {most:,} of {len(rows):,} rows."
        notes.append(Note(text, "sampled", Weight.CONTEXT))
    return rows[some_rows(len(rows), most)]


def _require_variation(doses: np.ndarray, results: np.ndarray, lever: Variable, outcome: Variable) -> None:
    if len(doses) < FEWEST_ROWS:
        raise InputError(
            f"An effect needs at least {FEWEST_ROWS} rows with values in both "
            f"{named([lever.name, outcome.name])}, and there are {len(doses)}."
        )
    for variable, values in ((lever, doses), (outcome, results)):
        if not np.ptp(values):
            raise InputError(
                f"{quoted(variable.name)} is the same in every row that can be used, so there is nothing to "
                "compare. Choose another column."
            )
    unusual = len(doses) - np.unique(doses, return_counts=True)[1].max()
    if unusual < FEWEST_OF_LEVEL:
        raise InputError(
            f"{quoted(lever.name)} differs from its usual value in only {counted(unusual, 'row')}. "
            f"An effect needs at least {FEWEST_OF_LEVEL}."
        )


def _held_columns(
    table: Table, held: Sequence[str], groups: Sequence[str]
) -> tuple[dict[str, np.ndarray], dict[Variable, np.ndarray]]:
    """The columns that label groups, and the others."""
    frame = table.frame
    labels = {name: row_groups(frame, [name]) for name in groups}
    columns = {}
    for name in held:
        variable = measured(table, name)
        if variable.kind == "text" or (has_levels(variable) and len(variable.levels) > _MOST_INDICATORS):
            codes = row_groups(frame, [name])
            if variable.levels and all(map(_are_small, (codes, *labels.values()))) and labels:
                # Two sets of small groups, as customers and their cities, would leave only one order's
                # rows to compare.
                values = variable.numbers(frame[name])
                columns[variable] = np.where(
                    pd.Series(values).isin(pd.Series(values).value_counts().index[:_MOST_INDICATORS]),
                    values,
                    np.nan,
                )
            else:
                labels[name] = codes
        else:
            columns[variable] = variable.numbers(frame[name]) + variable.origin
    return labels, columns


def _are_small(groups: np.ndarray) -> bool:
    return len(groups) < _SMALL_GROUP * group_count(groups)


def _note_filled(covariates: Sequence[Covariate], notes: list[Note]) -> None:
    if gappy := [each.name for each in covariates if np.isnan(each.values).any()]:
        worst = max(np.isnan(each.values).mean() for each in covariates)
        text = f"Rows that lack {named(gappy, joiner='or')} are compared with other rows that lack it."
        notes.append(Note(text, "filled", Weight.CONTEXT if worst > _NOTABLE_LOSS else Weight.DETAIL, gappy))


def _earlier_values(columns: dict[Variable, np.ndarray], pasts: Sequence[np.ndarray]) -> Terms:
    """A held-fixed column may act with a delay, too."""
    terms: Terms = {}
    numbers = [variable for variable in columns if variable.kind != "category"][:_MOST_LAGGED]
    for variable in numbers if pasts else ():
        values = np.nan_to_num(columns[variable], nan=np.nanmedian(columns[variable]))
        terms["earlier", variable.name] = standardised(
            joined([values_at(values, past) for past in pasts], len(pasts[0]))
        )
    return terms
