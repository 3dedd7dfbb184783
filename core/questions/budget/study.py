"""A table as a row for each period: the outcome, the spends, and what else may have moved the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.arrays import joined, orthonormal, ratio, standardised, zscores
from ...stats.calendar import calendar_followed, calendar_terms
from ...stats.intervals import FALSE_ALARMS
from ...tables.adding import addends
from ...tables.clues.units import unit_column
from ...tables.lags import row_periods, timeline_of
from ...tables.lexicon import mentions
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.time.times import row_times
from ...words import counted, listed, named, quoted
from ..effect.experiment.balance import as_columns
from ..effect.observed.adjustment import propose_adjustment
from ..effect.ties import shares_a_word
from .settings import MAX_HELD, MAX_PERIODS, BudgetSettings

_FEWEST_PERIODS, _PERIODS_A_LEVER = 20, 3
_TOGETHER = 0.9
"""Spends that correlate so closely, beyond the trend and the seasons, are fitted as one."""
_ITS_OWN, _ITS_OWN_BY_NAME = 0.8, 0.3
_LONGEST_DAYS, _LONGEST_STEPS = 35, 5
_STEADY = 0.02
_MANY_BLANKS = 0.05  # Fewer are gaps in the record, and not periods without spending.


@dataclass(frozen=True, eq=False)
class Study:
    y: np.ndarray
    spends: np.ndarray
    base: list[np.ndarray]
    unshrunk: list[bool]
    times: pd.Index
    period: str
    longest: float
    bundles: np.ndarray
    """For each lever, a code that it shares with those that always moved with it."""
    steady: np.ndarray
    """For each lever: whether it hardly varied, beyond the trend and the seasons."""
    held: tuple[str, ...]
    notes: tuple[Note, ...]


def study_of(table: Table, settings: BudgetSettings, roles: Roles) -> Study:
    outcome, levers = settings.outcome, settings.levers
    for name in (outcome, *levers):
        _require_amount(table, name, spend=name != outcome)
    timeline = timeline_of(table.frame, roles)
    places, period = _places(table, roles) if timeline else (np.arange(len(table.frame), dtype=float), "row")
    if (count := np.nanmax(places, initial=0) + 1) > MAX_PERIODS:
        raise InputError(
            f"The table spans {counted(int(count), period)}, and the limit is {MAX_PERIODS:,}. "
            "Filter the rows, "
            "or add them up by week."
        )
    notes: list[Note] = []
    y = _by_period(table, outcome, places, notes)
    known = y.dropna().index
    if len(known) < (fewest := _FEWEST_PERIODS + _PERIODS_A_LEVER * len(levers)):
        raise InputError(
            f"Telling {counted(len(levers), 'spend')} apart takes at least "
            f"{counted(fewest, period)} with a value "
            f"in {quoted(outcome)}. The table has {len(known)}."
        )
    every = np.arange(known[0], known[-1] + 1)  # Plans beyond the last outcome are no part of the past.
    spent = pd.DataFrame(
        {k: _by_period(table, name, places, notes, spend=True) for k, name in enumerate(levers)}
    )
    y, spent = y.reindex(every), spent.reindex(every)
    if idle := [name for k, name in enumerate(levers) if not spent[k].sum() > 0]:
        raise InputError(f"Nothing was spent on {named(idle)}, so nothing shows what it does. Leave it out.")
    y = y.mask(spent.isna().any(axis="columns"))
    if y.count() < fewest or not y.std() > 0:
        raise InputError(
            f"{quoted(outcome)} must vary over at least {counted(fewest, period)} whose spends are all known."
        )
    if y.hasnans:
        text = f"Left out {counted(int(y.isna().sum()), period)} without an outcome or a spend."
        notes.append(Note(text, "gaps", Weight.CONTEXT))
    if (np.bincount(places[~np.isnan(places)].astype(int)) > 1).any():
        notes.append(Note(f"The rows of each {period} are added up.", "summed", Weight.CONTEXT))
    spends = spent.fillna(spent.mean()).to_numpy()

    terms, followed, times = {}, {}, pd.Index(every + 1, name="Row")
    if timeline:
        days = pd.Series(timeline.times).groupby(places).min().reindex(every).interpolate().to_numpy()
        terms = calendar_terms(days, dated=timeline.dated)
        followed = calendar_followed(terms, spends, np.zeros(len(days), int))[0]
        times = pd.Index(
            pd.to_datetime(days, unit="D") if timeline.dated else days, name=listed(roles.time_columns)
        )
    else:
        text = "Without a time column, each row stands alone: nothing carries over, and there are no seasons."
        notes.append(Note(text, "no_time", Weight.CONTEXT))
    axes = orthonormal(joined([np.ones(len(every)), *followed.values()], len(every)))

    def own_moves(values: np.ndarray) -> np.ndarray:
        return values - axes @ (axes.T @ values)

    moves = zscores(own_moves(spends))
    steady = own_moves(spends).std(axis=0) < _STEADY * spends.mean(axis=0)
    together = (moves.T @ moves / len(moves) > _TOGETHER) & ~steady & ~steady[:, None]
    held = {}
    for name in _candidates(table, settings, roles, notes):
        columns = pd.DataFrame(as_columns(table.screened([name])[0], name, np.arange(len(places))))
        columns = columns.groupby(places).mean().reindex(every)
        if (block := standardised(columns.fillna(columns.mean()).to_numpy())).size:
            held[name] = block
    if settings.adjust_for is None:
        links = {
            name: np.array([zscores(spends).T @ block[:, 0], moves.T @ zscores(own_moves(block))[:, 0]]).T
            / len(moves)
            for name, block in held.items()
        }
        if own := [name for name in held if _is_own_measure(table, name, levers, links[name], roles)]:
            text = (
                "Not held fixed, as the spending itself seems to move "
                f"{'it' if len(own) == 1 else 'them'}: {named(own, most=4)}."
            )
            notes.append(Note(text, "own_measures", Weight.CONTEXT, own))
        held = {name: block for name, block in held.items() if name not in own}
    if (width := sum(block.shape[1] for block in held.values())) > MAX_HELD:
        raise InputError(
            f"There are {width:,} other columns and categories to hold fixed, and the limit is {MAX_HELD}."
        )
    base = [*terms.values(), *held.values()]
    step = np.median(np.diff(days)) if timeline and timeline.dated else None
    return Study(
        y.to_numpy(),
        spends,
        base,
        _foretelling(base, spends),
        times,
        period,
        float(max(_LONGEST_DAYS / step, 2) if step else _LONGEST_STEPS * bool(timeline)),
        scipy.sparse.csgraph.connected_components(together)[1],
        steady,
        tuple(held),
        tuple(notes),
    )


def _require_amount(table: Table, name: str, *, spend: bool) -> None:
    variable = table.schema[name]
    if variable.kind != "number":
        raise InputError(
            f"{quoted(name)} must hold amounts. Choose another column, or set its kind on the Data page."
        )
    if variable.transforms:
        raise InputError(
            f"A payback needs {quoted(variable.source)} in its own units. On the Data page, undo that step."
        )
    if label := unit_column(table, name):
        raise InputError(f"{quoted(name)} is in several units. On the Data page, filter by {quoted(label)}.")
    values = table.screened([name])[0].numbers(name)
    if spend and np.nansum(np.minimum(values, 0)) < -0.01 * np.nansum(values):  # A few may be refunds.
        raise InputError(f"{quoted(name)} has negative values, so it cannot be what was spent.")


def _places(table: Table, roles: Roles) -> tuple[np.ndarray, str]:
    """Each row's period, from 0, and what a period is called."""
    frame = table.frame
    which = row_times(frame, roles.time_columns)[0].factorize()[0]
    codes, first = np.unique(which, return_index=True)
    periods, unit = row_periods(frame.iloc[first], roles.time_columns, np.zeros(len(first), int))
    places = (periods - np.nanmin(periods))[np.searchsorted(codes, which)]
    return places, "period" if unit in ("row", "step") else unit


def _by_period(
    table: Table, name: str, places: np.ndarray, notes: list[Note], *, spend: bool = False
) -> pd.Series:
    screened, wild = table.screened([name])
    found = addends(screened, name, "sum" if spend else None)
    notes += (*wild, *found.notes)
    amounts, blank = pd.Series(found.amounts), table.frame[name].isna().to_numpy()
    if spend and blank.mean() > _MANY_BLANKS and not (amounts == 0).any():
        amounts[blank] = 0
        text = f"A blank in {quoted(name)} is taken for nothing spent, as it has no zeros."
        notes.append(Note(text, "blank_spend", Weight.CONTEXT, [name]))
    sums = amounts.groupby(places).sum(skipna=False)
    if found.quantity.over_time == "mean":
        weights = pd.Series(np.ones(len(places)) if found.weights is None else found.weights)
        return sums / weights.groupby(places).sum()
    return sums.clip(lower=0) if spend else sums


def _candidates(table: Table, settings: BudgetSettings, roles: Roles, notes: list[Note]) -> Sequence[str]:
    """What What if would hold fixed for every one of the levers."""
    if settings.adjust_for is not None:
        return [name for name in settings.adjust_for if table.schema[name].kind != "text"]
    proposals = [propose_adjustment(table, lever, settings.outcome, roles) for lever in settings.levers]
    others = [name for name in proposals[0].reasons if name not in settings.levers]
    held = [name for name in others if all(name in each.held for each in proposals)]
    if free := [name for name in others if name not in held]:
        text = (
            f"Not held fixed, as following from the spending or from {quoted(settings.outcome)}: "
            f"{named(free, most=4)}."
        )
        notes.append(Note(text, "not_held", Weight.CONTEXT, free))
    return held


def _is_own_measure(table: Table, name: str, levers: Sequence[str], links: np.ndarray, roles: Roles) -> bool:
    """Such as a channel's clicks: a count that moves with its spending, and is no spending itself.

    `links` are its correlations with each lever: plain, and beyond the trend and the seasons.
    """
    if table.schema[name].kind != "number" or name in roles.background or mentions(name, "money", "lever"):
        return False
    return any(
        max(plain, link) > _ITS_OWN_BY_NAME
        if shares_a_word(name, lever, levers)
        else link > (_ITS_OWN_BY_NAME if mentions(name, "events") else _ITS_OWN)
        for lever, (plain, link) in zip(levers, links, strict=True)
        if name not in roles.order_around(lever)[0]
    )


def _foretelling(blocks: Sequence[np.ndarray], spends: np.ndarray) -> list[bool]:
    """The blocks that clearly predict some spend, taken stepwise (after Belloni et al. 2014).

    Were these shrunk, the spending would get the credit for what they do.
    """
    rows, taken = len(spends), [False] * len(blocks)
    known = np.full((rows, 1), rows**-0.5)
    while True:
        left = spends - known @ (known.T @ spends)
        trials = []
        for place, block in enumerate(blocks):
            new = orthonormal(block, known)
            if not taken[place] and new.size and (spare := rows - known.shape[1] - new.shape[1]) > rows / 2:
                share = np.max(ratio(np.square(new.T @ left).sum(axis=0), np.square(left).sum(axis=0), 0.0))
                trials.append(
                    (scipy.special.betainc(spare / 2, new.shape[1] / 2, max(1 - share, 0)), place, new)
                )
        if not trials or (best := min(trials))[0] * len(blocks) * spends.shape[1] > FALSE_ALARMS:
            return taken
        taken[best[1]], known = True, np.hstack([known, best[2]])
