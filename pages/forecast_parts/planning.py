"""The views that say why a forecast is what it is, and that tell it of the visitor's plans."""

import streamlit as st

from core.questions.forecast import planning_text as words
from core.questions.forecast.answer import Asked, shown_series
from core.questions.forecast.planning_charts import parts_figure
from core.questions.forecast.tables import dated
from pages.widgets import jobs, show

from .common import number_table, pick, pick_series
from .planning_events import event_controls
from .planning_grid import grid_controls


def why(asked: Asked) -> tuple[str, ...]:
    result = asked.forecast()
    with st.container(horizontal=True):
        series = pick_series(asked.panel, "why-series", shown_series(asked.table, asked.panel))
        periods = [None, *range(len(result.mean))] if len(result.mean) > 1 else [0]
        labels = [
            f"All {result.unit}s ahead" if at is None else words.period_name(result, at) for at in periods
        ]
        period = periods[pick(labels, "why-period", label="Period")]
    show.headline(words.parts_sentence(result, series, period))
    if (result.panel.members(series) & result.panel.running).any():
        show.chart(jobs.run("Drawing the parts", parts_figure, result, series), "The forecast and its parts")
        show.caption(words.PARTS_MEANING)
        show.download(
            "The parts, period by period", lambda: dated(words.parts_table(result, series)), "forecast-parts"
        )
    if len(result.effects):
        with st.expander("What was tried", icon=":material/fact_check:"):
            show.caption(
                "The later half of the history was forecast with each effect and without it, from earlier "
                "periods alone. One that you did not ask for must gain clearly."
            )
            number_table(words.effects_table(result), "Each effect, and the error that it saved")
    return result.notes


def plans(asked: Asked) -> tuple[str, ...]:
    grid_controls(asked)
    event_controls(asked)
    for note in asked.ready.notes:
        if getattr(note, "kind", "") == "event_outside":
            show.info(note)
    return ()
