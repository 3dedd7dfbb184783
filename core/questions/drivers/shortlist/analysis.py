"""`rank_cases`: the open cases, likeliest first, each by a fit that has not seen it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....runtime.parallel import spread
from ....runtime.progress import Progress, silent
from ....runtime.threads import one_blas_thread
from ....settings import arguments
from ....stats.arrays import ratio
from ....stats.groups import group_sums, grouped_folds, quantile_bins
from ....stats.intervals import Estimate, clustered_mean, critical_value
from ....tables.lags import row_groups, timeline_of
from ....tables.lexicon import mentions
from ....tables.role_proposal import labels_rows
from ....tables.schema import Table, as_table
from ....tables.tidy import require_columns
from ....words import counted, quoted, unquoted
from ...fit.auto import AutoFit
from ...fit.cells import numbers
from ...fit.prediction_text import row_value
from ...fit.predictions import encode_new
from ...fit.terms import Curve
from ..analysis import row_designs
from ..design import FOLDS
from ..importance import fit_fold
from ..result import Drivers
from ..settings import Among, ShortlistSettings

_MANY_UNKNOWN = 0.05  # Fewer blank outcomes are gaps in the record, and not the cases that are waiting.
_ROWS_A_CLASS, _MOST_CLASSES = 100, 20
_REASONS = 3
_NOTABLE = 0.15  # Of the first reason.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each array has an entry for each of the fit's rows."""

    fits: Sequence[AutoFit]
    folds: np.ndarray
    """Which of `fits` has not seen the row, nor any other row of its case."""
    chances: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class Shortlist:
    drivers: Drivers
    settings: ShortlistSettings
    """With what was proposed filled in."""
    table: pd.DataFrame
    """Indexed as the cases' rows are: label, chance, reasons and, with a value, value and at_stake."""
    catch: Estimate
    """To how many of the listed cases it should happen, going by held-out rows."""
    curve: np.ndarray
    """The same for a list of every length, from 1 to all the open cases."""
    at_stake: tuple[float, float] | None
    """The value that should be affected, among the listed cases and among all."""
    ranks: bool
    """Whether the chances put held-out rows in order beyond chance."""
    notes: tuple[Note, ...]

    @property
    def open_cases(self) -> int:
        return len(self.curve)

    @property
    def expected(self) -> float:
        """To how many of all the open cases it should happen."""
        return float(self.curve[-1])


def rank_cases(
    drivers: Drivers,
    frame: pd.DataFrame | Table,
    length: int = 100,
    *,
    label: Any = None,
    value: Any = None,
    among: Among | None = None,
    opposite: bool | None = None,
    new: pd.DataFrame | None = None,
    progress: Progress = silent,
) -> Shortlist:
    """The cases of `frame`, the table that `drivers` came from, that are still open. Or else all of `new`."""
    table = as_table(frame)
    settings = started(drivers, table, ShortlistSettings(length, label, value, among, opposite))
    held = held_out(drivers, table, settings.label, progress)
    return shortlist(drivers, table, held, new, **arguments(settings))


def started(drivers: Drivers, table: Table, settings: ShortlistSettings) -> ShortlistSettings:
    fit, frame = drivers.fit, table.frame
    if not fit.target.is_chance:
        raise InputError(
            f"A list needs an outcome that happens or not, and {quoted(drivers.outcome)} is a number. "
            "On the Data page, add a column that says whether it is above some value."
        )
    if len(np.unique(fit.positions)) < len(fit.positions):
        raise InputError("A list of cases needs a row for each case, and here a row stands for several.")
    require_columns(frame, (drivers.outcome, *fit.inputs, *settings.columns_used))
    if fit.positions.max() >= len(frame) or frame[drivers.outcome].iloc[fit.positions].hasnans:
        raise InputError("This is not the table that the drivers were found in. Pass other rows as `new`.")
    label = settings.label
    if label is None:
        roles = drivers.roles
        names = [
            name for name in roles.ignored if name in frame and labels_rows(frame[name], table.schema[name])
        ]
        # A shop has many cases, but a person or a machine that is seen again and again is one.
        alone = roles.time and not frame.duplicated([*roles.groups, *roles.time_columns]).any()
        recurring = [
            name for name in roles.groups if mentions(name, "person") or (alone and len(roles.groups) == 1)
        ]
        whole = [name for name in (*recurring, *names) if not frame[name].hasnans]
        label = next((name for name in whole if name in recurring or frame[name].is_unique), "")
    waiting = frame[drivers.outcome].isna().mean() >= _MANY_UNKNOWN
    opposite = settings.opposite
    if opposite is None:
        opposite = bool(fit.observed.mean() > 0.5) and drivers.roles.better != "lower"
    among = settings.among or ("unknown" if waiting else "all")
    return replace(settings, label=label, among=among, opposite=opposite)


@one_blas_thread()
def held_out(drivers: Drivers, table: Table, label: Any, progress: Progress = silent) -> HeldOut:
    fit = drivers.fit
    rows = table.frame.iloc[fit.positions]
    if label and not rows[label].is_unique and rows[label].nunique() >= FOLDS:
        folds = grouped_folds(row_groups(rows, [label]), FOLDS, fit.observed)
    else:
        folds = row_designs(rows, fit.observed, drivers.roles, drivers.held).usual.folds
    masks = [folds == fold for fold in range(folds.max() + 1)]
    fitted = spread(
        fit_fold,
        masks,
        fit.terms,
        fit.values,
        fit.observed,
        True,
        progress=progress,
        message="Holding rows out",
    )
    chances = np.empty(len(folds))
    for each in fitted:
        chances[each.rows] = each.model.link.mean(each.sums)
    return HeldOut([replace(fit, model=each.model) for each in fitted], folds, chances)


def shortlist(
    drivers: Drivers, table: Table, held: HeldOut, new: pd.DataFrame | None, **asked: Any
) -> Shortlist:
    fit, settings = drivers.fit, ShortlistSettings(**asked)
    happened, past = (1 - each if settings.opposite else each for each in (fit.observed, held.chances))
    notes: list[Note] = []
    if new is None:
        table = table.screened(fit.inputs)[0]
        frame, folds = table.frame, np.full(len(table.frame), -1)
        folds[fit.positions] = held.folds
        rows = _open_rows(drivers, frame, happened, settings, notes)
        frame, folds = frame.iloc[rows], folds[rows]
        values = fit.encode(frame)
    else:
        frame, folds, values = new, np.full(len(new), -1), encode_new(fit, new)
        require_columns(new, [settings.value] if settings.value else [])
    if not len(frame):
        raise InputError(
            f"No case is still open: {quoted(drivers.outcome)} is settled for all. Upload a list of others."
        )
    judges = [
        (each, folds == fold) for fold, each in enumerate([fit, *held.fits], -1) if (folds == fold).any()
    ]
    chances = np.empty(len(frame))
    for judge, own in judges:
        chances[own] = judge.model.link.mean(judge.model.sums(judge.without_new_levels(values[:, own])))
    chances = 1 - chances if settings.opposite else chances

    stakes = numbers(frame[settings.value]) if settings.value else np.ones(len(frame))
    if blank := int(np.isnan(stakes).sum()):
        text = f"Put last, for lack of a value in {quoted(settings.value)}: {counted(blank, 'case')}."
        notes.append(Note(text, "no_value", Weight.CONTEXT, settings.columns_used))
    order = np.argsort(-chances * stakes, kind="stable")
    top = order[: settings.length]
    if odd := int(fit.neighbours().outside(values[:, top]).any(axis=0).sum()):
        text = (
            f"The chance is a guess for {counted(odd, 'listed case')} with a value that no settled one had."
        )
        notes.append(Note(text, "unusual", Weight.CAVEAT if 4 * odd > len(top) else Weight.CONTEXT))

    reasons = np.empty(len(top), object)
    for judge, own in judges:
        reasons[own[top]] = _reasons(drivers, judge, values[:, top[own[top]]], bool(settings.opposite))
    listed = frame.iloc[top]
    numbered = listed.index + 1 if listed.index.dtype.kind in "iu" else listed.index
    columns = {"label": listed[settings.label].array if settings.label in listed else numbered}
    columns |= {"chance": chances[top], "reasons": reasons}
    rates, catch = _calibrated(chances, top, past, happened)
    at_stake = None
    if settings.value:
        columns |= {"value": stakes[top], "at_stake": (chances * stakes)[top]}
        at_stake = float(np.nansum((rates * stakes)[top])), float(np.nansum(rates * stakes))
    agreement = (pd.Series(past).groupby(held.folds).rank(pct=True).to_numpy() - 0.5) * (
        happened - happened.mean()
    )
    return Shortlist(
        drivers=drivers,
        settings=settings if settings.label in listed else replace(settings, label=""),
        table=pd.DataFrame(columns, listed.index),
        catch=catch,
        curve=np.cumsum(rates[order]),
        at_stake=at_stake,
        ranks=clustered_mean(agreement, []).p_value < 0.05,
        notes=tuple(notes),
    )


def _open_rows(
    drivers: Drivers,
    frame: pd.DataFrame,
    happened: np.ndarray,
    settings: ShortlistSettings,
    notes: list[Note],
) -> np.ndarray:
    """A case with several rows is as its latest one has it."""
    is_open = frame[drivers.outcome].isna().to_numpy(copy=True)
    if settings.among == "all":
        is_open[drivers.fit.positions] = happened == 0
    if settings.label and not frame[settings.label].dropna().is_unique:
        timeline = timeline_of(frame, drivers.roles)
        order = (
            np.argsort(np.nan_to_num(timeline.times, nan=-np.inf), kind="stable")
            if timeline
            else np.arange(len(frame))
        )
        labels = frame[settings.label].iloc[order]
        is_open[order[(labels.duplicated(keep="last") & labels.notna()).to_numpy()]] = False
        text = f"Each {quoted(settings.label)} is judged by its {'latest' if timeline else 'last'} row."
        notes.append(Note(text, "latest", Weight.CONTEXT, [settings.label]))
    return np.flatnonzero(is_open)


def _calibrated(
    chances: np.ndarray, top: np.ndarray, past: np.ndarray, happened: np.ndarray
) -> tuple[np.ndarray, Estimate]:
    """Each chance, scaled by how held-out rows with such chances turned out, and the sum of the `top` ones.

    The interval allows for the luck of the listed cases, and for that of the held-out ones.
    """
    classes = quantile_bins(past, int(np.clip(len(past) // _ROWS_A_CLASS, 1, _MOST_CLASSES)))
    own = np.searchsorted(pd.Series(past).groupby(classes).max().to_numpy()[:-1], chances)
    promised = group_sums(past, classes)
    rates = np.minimum(chances * ratio(group_sums(happened, classes), promised, 1.0)[own], 1)
    weights = ratio(np.bincount(own[top], chances[top], len(promised)), promised, 0.0)
    variance = rates[top] @ (1 - rates[top]) + weights**2 @ group_sums((happened - past) ** 2, classes)
    catch = Estimate.around(rates[top].sum(), critical_value(0.95) * np.sqrt(variance))
    return rates, Estimate(*np.clip(catch, 0, len(top)).tolist())


def _reasons(drivers: Drivers, fit: AutoFit, values: np.ndarray, opposite: bool) -> list[str]:
    """For each case, the clear drivers that raise its chance most."""
    clear = np.isin(np.arange(len(values)), [each.position for each in drivers.drivers if each.clear])
    shares = fit.shares(values) * (-1 if opposite else 1) * clear[:, None]
    thirds = np.nanquantile(fit.values, [1 / 3, 2 / 3], axis=1)

    def side(k: int, value: float) -> str:
        term = fit.terms[k]
        if not isinstance(term, Curve) or term.variable.kind != "number":
            return ""
        return "low " if value < thirds[0, k] else "high " if value > thirds[1, k] else ""

    return [
        ", ".join(
            side(k, row[k]) + unquoted(row_value(fit, k, row[k]))
            for k in np.argsort(-own, kind="stable")[:_REASONS]
            if own[k] > _NOTABLE * own.max() > 0
        )
        for own, row in zip(shares.T, values.T, strict=True)
    ]
