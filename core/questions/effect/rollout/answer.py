"""What did the start do, where it began?"""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import BLUE, GREY, canvas, dots, error_bars, faded, vertical_line
from ....notes import Note, Weight
from ....tables.roles import Better
from ....tables.time.timeline import when
from ....words import FRACTION, capitalised, counted, named, percent, quoted, significant
from ...answer import Chart, Details
from ..charts import change_title
from ..wording import moves_words, shown_scale, size, span, subject
from .result import Rollout

_NAMED = 4


def told(result: Rollout, better: Better | None) -> dict[str, Any]:
    """The fields of the answer that depend on the design."""
    table = (result.by_period * shown_scale(result.outcome)).set_axis(
        ["Effect", "From", "To"], axis="columns"
    )
    table = table.rename_axis(f"{capitalised(result.period)}s since the start").reset_index()
    caption = "Before the start, the effect should be near zero: that is the check."
    return {
        "question": f"What did {quoted(result.lever.name)} do?",
        "headline": headline(result),
        "chart": Chart("The effect, by time since the start", periods_figure(result, table), caption),
        "notes": (*_notes(result), *result.notes),
        "checks": result.checks,
        "sound": (
            "The groups moved alike before the start, and those without it show what would have happened."
        ),
        "follows": _advice(result, better),
        "printed": ["effect.estimate, effect.lower, effect.upper", "effect.by_period"],
        "elaborate": lambda: Details((), {"By period": table}),
    }


def _where(result: Rollout) -> str:
    if len(result.treated) <= _NAMED:
        return f"in {named(result.treated)}"
    return f"in the {len(result.treated):,} {named(result.schedule.unit_columns)} groups that got it"


def headline(result: Rollout) -> str:
    effect, outcome, lever = result.effect, result.outcome, quoted(result.lever.name)
    plan = result.schedule
    single = len(plan.series) == len(np.unique(plan.units * len(plan.times) + plan.periods))
    each = (
        ""
        if outcome.levels
        else f" per {named(plan.unit_columns)} in an average {result.period}"
        if single and len(result.treated) > 1
        else f" in an average {result.period if single else 'row'}"
    )
    if not effect.clear:
        return (
            f"No clear effect: {_where(result)}, {lever} changed {subject(outcome)} by between "
            f"{span(outcome, effect.lower, effect.upper, 'and')}{each} (best estimate "
            f"{size(outcome, effect.estimate, signed=True)})."
        )
    moved = moves_words(outcome, effect, result.level, past=True)
    natural = result.expected > 0 and not (
        outcome.levels or outcome.transforms or outcome.unit in ("%", FRACTION) or "°" in outcome.unit
    )
    share = f", or {percent(abs(effect.estimate) / result.expected)}," if natural else ""
    return (
        f"{capitalised(_where(result))}, {lever} {moved}{share if each else share.rstrip(',')}{each}. "
        f"{_course(result)}"
    ).strip()


def _course(result: Rollout) -> str:
    """Whether the first and the last third of the periods differ beyond their intervals."""
    later = result.by_period.loc[0:]
    if len(later) < 6:
        return ""
    first, last = later.iloc[: len(later) // 3].mean(), later.iloc[-(len(later) // 3) :].mean()
    if first["upper"] >= last["lower"] and last["upper"] >= first["lower"]:
        return ""
    verb = "grew" if abs(last["estimate"]) > abs(first["estimate"]) else "faded"
    start, end = (
        size(result.outcome, significant(each["estimate"], 2), signed=True) for each in (first, last)
    )
    return (
        f"The effect {verb}, from about {start} in the first {counted(len(later) // 3, result.period)} "
        f"to {end} around {result.period} {int(np.median(later.index[-(len(later) // 3) :])) + 1}."
    )


def _notes(result: Rollout) -> list[Note]:
    plan = result.schedule
    starts = plan.times[np.unique((plan.periods - plan.since)[plan.treated]).astype(int)]
    first, last = (when(each, result.period) for each in starts[[0, -1]])
    dates = f"on {first}" if len(starts) == 1 else f"on {len(starts)} dates, from {first} to {last}"
    never = len(plan.names) - len(np.unique(plan.units[plan.treated]))
    return [
        Note(
            f"It began {dates}. {capitalised(counted(never, 'group')) if never else 'No group'} "
            "never got it.",
            "starts",
            Weight.CONTEXT,
        )
    ]


def _advice(result: Rollout, better: Better | None) -> str:
    lever, effect = quoted(result.lever.name), result.effect
    if not effect.clear:
        return (
            f"Do not count on {lever} to move {subject(result.outcome)}. An effect within the range "
            "given is still possible."
        )
    if better is None:
        return ""
    least = size(result.outcome, significant(min(effect.lower, effect.upper, key=abs), 2), signed=True)
    if (effect.estimate > 0) == (better == "higher"):
        return (
            f"It helped. To be careful, count on {least} where it has begun: other groups may respond "
            "differently."
        )
    return f"It made {subject(result.outcome)} worse. Do not extend it for that sake."


def periods_figure(result: Rollout, table: pd.DataFrame) -> go.Figure:
    traces = []
    for name, colour, rows in (
        ("Before the start", GREY, table[table.iloc[:, 0] < 0]),
        ("From the start on", BLUE, table[table.iloc[:, 0] >= 0]),
    ):
        errors = error_bars(
            rows["Effect"], rows["From"], rows["To"], faded(colour, 0.6), thickness=1.5, width=0
        )
        traces.append(dots(rows.iloc[:, 0], rows["Effect"], name, colour, 7) | {"error_y": errors})
    axes: dict[str, Any] = {
        "yaxis": {"zeroline": True, "zerolinecolor": GREY},
        "xaxis": {"dtick": 1} if len(table) < 15 else {},
    }
    return canvas(
        table.columns[0],
        change_title(result.outcome),
        traces=traces,
        shapes=[vertical_line(-0.5, dash="dot")],
        **axes,
    )
