"""What did the test show?"""

from typing import Any

import plotly.graph_objects as go

from ....charts import BLUE, GREY, canvas, error_bars, faded, literal, row_axis, row_bars
from ....tables.roles import Better
from ....words import percent, quoted
from ...answer import Chart, Details
from ..charts import intervals_figure
from . import text as words
from .result import Experiment


def told(result: Experiment, better: Better | None) -> dict[str, Any]:
    """The fields of the answer that depend on the design."""
    arms = words.arms_table(result)
    charts, tables = [], {"Arms": arms}
    if result.by:
        tables["Parts"] = parts = words.segments_table(result)
        figure = intervals_figure(result.outcome, parts, points=words.percent_scale(result) > 1)
        charts.append(Chart(f"The effect by {quoted(result.by)}", figure, words.segments_sentence(result)))
    return {
        "question": f"What did the test of {quoted(result.lever.name)} show?",
        "headline": words.headline(result),
        "chart": Chart("Each arm", arms_figure(result)),
        "notes": (*words.notes(result), *result.notes),
        "checks": words.findings(result),
        "sound": words.sound_reason(result),
        "follows": words.advice(result, better),
        "printed": [
            "effect.estimate, effect.lower, effect.upper",
            "effect.arms",
            *["effect.by_segment"] * bool(result.by),
        ],
        "elaborate": lambda: Details(charts, tables, arms),
    }


def arms_figure(result: Experiment) -> go.Figure:
    scale = words.percent_scale(result)
    means = result.curve.loc[result.arms.index] * scale
    colours = [faded(GREY, 0.6), *[faded(BLUE, 0.5)] * (len(means) - 1)]
    errors = error_bars(means["estimate"], means["lower"], means["upper"], GREY, thickness=2, width=6)
    trace = row_bars(means["estimate"], "", colours, width=0.55, error_x=errors, hoverinfo="x")
    title = (
        f"{result.outcome.name}{' (%)' if scale > 1 else ''}: each arm's average, with its "
        f"{percent(result.level)} interval"
    )
    arms = row_axis([literal(arm) for arm in means.index]) | {"title": {"text": literal(result.lever.name)}}
    return canvas(title, height=130 + 50 * len(means), traces=[trace], yaxis=arms)
