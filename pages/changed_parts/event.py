"""Did that event matter?"""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.questions.impact.answer import completed, impact_answer
from core.questions.impact.settings import ImpactSettings
from core.tables.time.panels.panel import Panel
from core.words import exact_percent
from pages.widgets import answers, controls, jobs, show, state

from .common import moment, rounded

_LEVELS = (0.8, 0.9, 0.95)


def event_view(work: state.Workspace, panel: Panel, sidebar: DeltaGenerator) -> None:
    with sidebar:
        settings = _controls(work, panel)
    # Without a date there is no question yet, and so none for the report.
    state.remember(impact=settings if settings.start else None)
    if settings.start is None:
        show.info(
            "Did a campaign, a price change or a new rule make a difference? In the side panel, give the "
            "date on which it began, and the series that it affected. The others show what would have "
            "happened."
        )
        return
    answer = impact_answer(work.project.choose(impact=settings), jobs.run)
    answers.present(answer)
    tip = "What if measures a start on several dates, or one that a column records."
    st.page_link(
        show.page("what_if"), label="Did it begin on different dates?", icon=":material/stairs:", help=tip
    )

    view = controls.view(["Checks", "Period by period", "The comparison"], key="impact-view")
    differences, placebos = answer.details.charts
    tables = dict(answer.details.tables)
    periods = tables.pop("Impact by period")
    if view == "Checks":
        show.findings(*answer.checks)
        show.chart(placebos.figure, placebos.title)
    elif view == "Period by period":
        show.chart(differences.figure, differences.title)
        show.table(periods, "The impact in each period", column_config=rounded(periods))
        show.download("Download the periods", periods, "impact")
    elif not tables:
        show.text("There is no unaffected series, so the comparison is with the automatic forecast.")
    else:
        for column, (title, table) in zip(st.columns(len(tables)), tables.items(), strict=True):
            with column:
                show.text(title)
                show.table(table, title, column_config=rounded(table))
    answers.footnotes(answer)


def _controls(work: state.Workspace, panel: Panel) -> ImpactSettings:
    choices = panel.names
    saved = work.choices.impact or ImpactSettings()
    saved = replace(saved, treated=tuple(name for name in saved.treated if name in choices))
    start = completed(saved, panel, work.roles.outcome)
    alike = completed(ImpactSettings(), panel, None).controls is None
    began = moment(
        "The event began",
        panel,
        start.start,
        key="impact-start",
        blank="Choose a date",
        help="The first period in which it could have had any effect.",
    )
    ended = moment(
        "It ended",
        panel,
        start.end,
        key="impact-end",
        last=True,
        blank="The end of the table",
        help="The last period that counts. Left empty, it is the table's last.",
    )
    treated: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    if len(choices) > 1:
        treated = controls.choose_many(
            "It affected",
            choices,
            start.treated,
            key="impact-treated",
            placeholder="All the series" if alike else "Choose a series",
            help="Name every series that it touched, even a little. The rest are the comparison.",
        )
        others = controls.choose_many(
            "Compare with",
            [name for name in choices if name not in treated],
            start.controls or (),
            key="impact-controls",
            placeholder="All the others" if alike else "Its own past",
            help="Series that the event did not touch, and that otherwise move with the affected ones.",
        )
    with st.expander("Advanced", icon=":material/tune:"):
        level = controls.choose(
            "Range",
            sorted({*_LEVELS, start.level}),
            start.level,
            key="impact-level",
            format_func=exact_percent,
            help="How often the range should hold the true effect.",
        )
    return ImpactSettings(began, treated, level, ended, others or None)
