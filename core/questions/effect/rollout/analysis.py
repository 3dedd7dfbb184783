"""The effect among the treated rows, and by periods since the start, with the periods before as the check."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....errors import InputError
from ....methods.doubly_robust.response import Estimates
from ....methods.rollout import MANY_TREATED, Rows, impute
from ....notes import Note, Weight
from ....runtime.progress import Progress, Step, silent
from ....stats.arrays import joined, standardised
from ....stats.checks import status_of
from ....stats.groups import group_codes, group_count, group_means
from ....stats.intervals import Estimate
from ....tables.lags import timeline_of
from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.variables import Variable
from ....words import counted, named
from ...grading import Finding
from ...impact.analysis import impact
from ...impact.text import SHORT_HISTORY, basis_note, impact_story
from ..checks import check_width
from ..experiment.balance import as_columns
from ..settings import EffectSettings
from ..values import can_be_lever, ends_of, is_yes_no
from ..wording import size
from .result import Rollout
from .schedule import Schedule, schedule_of

FEWEST_BEFORE = 3
_FEWEST_CONTROLS = 3
_MOST_LEADS = 12
_MOST_PERIODS = 60
_MOST_CELLS = 20_000_000
_DRIFT_LEVEL, _NOTABLE_DRIFT = 0.98, 0.15


class _Found(NamedTuple):
    effect: Estimate
    periods: pd.DataFrame
    counted: np.ndarray
    """A mask of the treated rows over which it is averaged."""
    findings: tuple[Finding, ...]
    notes: list[Note]


def analyse_rollout(
    table: Table,
    settings: EffectSettings,
    roles: Roles,
    notes: Sequence[Note] = (),
    progress: Progress = silent,
) -> Rollout:
    progress(Step(0.0, "Finding each start"))
    lever, outcome = ends_of(table, settings)
    table, wild = table.screened([outcome.name])
    table = table.rows(table.frame[outcome.name].notna().to_numpy())
    plan = schedule_of(table, lever.name, roles)
    values = (outcome.numbers(table.frame[outcome.name]) + outcome.origin)[plan.positions]
    apart = (*roles.groups, *roles.time_columns)
    held = [
        name for name in settings.adjust_for or () if name not in apart and can_be_lever(table.schema[name])
    ]
    others = standardised(joined([as_columns(table, name, plan.positions) for name in held], len(values)))
    timeline = timeline_of(table.frame, roles)
    period = timeline.unit if timeline and timeline.spacing == "regular" else "period"
    if not held and not outcome.levels and _is_one_event(plan):
        found = _as_one_event(plan, values, settings.level, progress)
    else:
        found = _by_imputation(plan, values, others, outcome, settings.level, period, progress)
    on = int(table.numbers(lever.name)[plan.positions][plan.treated][0])
    levels = lever.levels[1 - on], lever.levels[on]
    sides = values[~plan.treated], values[found.counted]
    figures = {"size": [len(each) for each in sides], "average": [each.mean() for each in sides]}
    told = (*notes, *wild, *found.notes)
    return Rollout(
        design="rollout",
        lever=lever,
        outcome=outcome,
        level=settings.level,
        naive=float(np.diff(figures["average"])[0]),
        adjusted_for=(*held, *(name for name in apart if name != lever.name)),
        among="treated",
        compared=levels,
        rows=int(found.counted.sum()),
        notes=told,
        effect=found.effect.within(-1, 1, settings.level) if is_yes_no(outcome) else found.effect,
        periods=found.periods.rename_axis("period"),
        figures=pd.DataFrame(figures, pd.Index(levels, name=lever.name)),
        schedule=plan,
        treated=tuple(plan.names[unit] for unit in np.unique(plan.units[found.counted])),
        period=period,
        findings=(
            *found.findings,
            *(Finding("caution", "Warning", note) for note in told if note.weight == Weight.CAVEAT),
        ),
    )


def _is_one_event(plan: Schedule) -> bool:
    """One start in a few groups, after a long and whole history: just what `impact` is for."""
    starts = np.unique((plan.periods - plan.since)[plan.treated])
    cells = np.bincount(group_codes(plan.series, plan.periods))
    whole = len(cells) == group_count(plan.series) * len(plan.times) and np.ptp(cells) == 0
    treated = len(np.unique(plan.units[plan.treated]))
    alike = np.ptp(np.bincount(plan.units)) == 0
    few = treated < min(MANY_TREATED, group_count(plan.units))
    return bool(len(starts) == 1 and starts[0] >= SHORT_HISTORY and plan.stays_on and whole and alike and few)


def _as_one_event(plan: Schedule, values: np.ndarray, level: float, progress: Progress) -> _Found:
    wide = pd.Series(values).groupby([plan.periods, plan.units]).mean().unstack()
    wide = wide.set_axis(plan.times).set_axis(plan.names, axis="columns")
    treated = [plan.names[unit] for unit in np.unique(plan.units[plan.treated])]
    start = plan.times[plan.periods[plan.treated].min()]
    event = impact(wide, start, treated, level, combine="mean", progress=progress)
    path = event.path.set_axis(np.arange(len(event.path)) - event.start).loc[-_MOST_LEADS:]
    gaps = path["actual"] - path["expected"]
    margin = (path["upper"] - path["lower"]).mean() / 2
    ends = {
        "lower": (path["actual"] - path["upper"]).fillna(gaps - margin),
        "upper": (path["actual"] - path["lower"]).fillna(gaps + margin),
    }
    return _Found(
        event.interval,
        pd.DataFrame({"estimate": gaps, **ends}).dropna(),
        plan.treated,
        impact_story(event).checks,
        [basis_note(event)],
    )


def _predictable(plan: Schedule, usual: np.ndarray) -> np.ndarray:
    """The rows whose series and period both have a `usual` row."""
    return (np.bincount(plan.series, usual)[plan.series] > 0) & (
        np.bincount(plan.periods, usual)[plan.periods] > 0
    )


def _gaps(
    plan: Schedule,
    values: np.ndarray,
    others: np.ndarray,
    usual: np.ndarray,
    wanted: np.ndarray,
    level: float,
    logged: bool | None = None,
) -> tuple[Estimates, pd.DataFrame, bool]:
    """The average gap of the `wanted` rows comes first, and then that of each period since the start."""
    kept = usual | wanted
    series, units, periods = (group_codes(each[kept]) for each in (plan.series, plan.units, plan.periods))
    fit = impute(Rows(values[kept], series, units, periods, others[kept]), usual[kept], logged)
    since, wanted = plan.since[kept], wanted[kept]
    steps = np.unique(since[wanted])[: max(min(_MOST_PERIODS, _MOST_CELLS // kept.sum()), 1)]
    shares = np.column_stack([wanted, wanted[:, None] & (since[:, None] == steps)]).astype(float)
    effects = fit.effects(shares / shares.sum(axis=0), since)
    return (
        effects,
        pd.DataFrame(effects.changes(np.eye(1 + len(steps))[1:], level), steps.astype(int)),
        fit.logged,
    )


def _by_imputation(
    plan: Schedule,
    values: np.ndarray,
    others: np.ndarray,
    outcome: Variable,
    level: float,
    period: str,
    progress: Progress,
) -> _Found:
    group = named(plan.unit_columns)
    usual = ~plan.treated
    wanted = plan.treated & _predictable(plan, usual)
    if not wanted.any():
        raise InputError(
            f"No {group} has rows both before and after its start while another is still without, "
            "so nothing shows what would have "
            "happened. If all began together, ask under What changed whether the event mattered."
        )
    progress(Step(0.2, "Predicting the treated rows"))
    effects, periods, logged = _gaps(plan, values, others, usual, wanted, level)
    effect = effects.change(np.eye(len(effects.values))[0], level)
    notes = []
    if lost := int(plan.treated.sum() - wanted.sum()):
        text = (
            f"Left out {counted(lost, 'treated row')}: those with no earlier rows of their own, or from "
            f"when every {group} had begun."
        )
        notes.append(Note(text, "unpredictable", Weight.CONTEXT))
    if logged:
        notes.append(Note(f"Each {group} is taken to move by the same percentage as the others.", "logs"))

    # The start is pretended to be earlier, by up to half of each unit's history.
    history = (
        pd.Series(np.where(plan.since < 0, -plan.since, 0)).groupby(plan.units).transform("max").to_numpy()
    )
    leads = (plan.since < 0) & (-plan.since <= np.minimum(np.ceil(history / 2), _MOST_LEADS)) & (history > 1)
    leads &= _predictable(plan, usual & ~leads)
    shortest = int(np.median(history[wanted]))
    drift, growth = None, 1.0
    if leads.any():
        progress(Step(0.6, "Pretending an earlier start"))
        earlier, before, _ = _gaps(plan, values, others, usual & ~leads, leads, level, logged)
        drift, periods = (
            earlier.change(np.eye(len(earlier.values))[0], _DRIFT_LEVEL),
            pd.concat([before, periods]),
        )

        growth = max(_distance(plan, usual, wanted) / _distance(plan, usual & ~leads, leads), 1)
    controls = int(
        np.median(pd.Series(plan.units[usual]).groupby(plan.periods[usual]).nunique()[plan.periods[wanted]])
    )
    without = abs(values[wanted].mean() - effect.estimate)
    within = values[usual] - group_means(values[usual], plan.series[usual])[plan.series[usual]]
    # Beside a total that hardly moves, what matters is a share of its size.
    width = check_width(effect, max(within.std(), without, 1e-300))
    findings = (
        _drift(drift, growth, effect, outcome, shortest, period),
        Finding(
            status_of(
                caution=controls < _FEWEST_CONTROLS,
                failed=controls < 2 and len(np.unique(plan.units[wanted])) < MANY_TREATED,
            ),
            "Groups to compare with",
            "A treated row is compared with "
            f"{'only ' * (controls < _FEWEST_CONTROLS)}{counted(controls, 'group')} that had not begun.",
        ),
        Finding(
            width.status,
            "Precision",
            "The interval is narrow enough for what is said."
            if width.status == "passed"
            else "The interval tells the direction of the effect, but hardly its size."
            if effect.clear
            else "The groups vary so much that an effect that matters could hide.",
        ),
    )
    return _Found(effect, periods, wanted, findings, notes)


def _distance(plan: Schedule, usual: np.ndarray, wanted: np.ndarray) -> float:
    """The periods from the middle of a series' `usual` rows to a `wanted` one, on average."""
    middles = np.bincount(plan.series, plan.periods * usual) / np.maximum(np.bincount(plan.series, usual), 1)
    return max(float(np.mean((plan.periods - middles[plan.series])[wanted])), 1.0)


def _drift(
    drift: Estimate | None, growth: float, effect: Estimate, outcome: Variable, history: int, period: str
) -> Finding:
    """A drift that went on would be `growth` times as large after the start."""
    title = "Nothing was already happening"
    if drift is None or history < FEWEST_BEFORE:
        text = (
            f"With only {counted(history, period)} before the start, nothing shows that the groups were "
            "moving alike."
        )
        return Finding("caution", title, text, "Add earlier rows.")
    gap = size(outcome, drift.estimate, signed=True)
    share = growth * abs(drift.estimate) / max(abs(effect.estimate), effect.margin, 1e-300)
    if drift.clear and share > _NOTABLE_DRIFT:
        text = (
            f"Before their start, the treated groups had already drifted by {gap} from the others, so "
            "something else may be at work."
        )
        return Finding(
            "failed" if share > 1 else "caution",
            title,
            text,
            "Check the dates.",
        )
    return Finding(
        "passed",
        title,
        f"Before their start, the treated groups moved as the others did: a pretended start shows {gap}.",
    )
