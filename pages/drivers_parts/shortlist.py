"""The open cases, likeliest first."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.project import Project
from core.questions.drivers.result import Drivers
from core.questions.drivers.settings import MAX_LENGTH, ShortlistSettings
from core.questions.drivers.shortlist.analysis import started
from core.questions.drivers.shortlist.answer import shortlist_answer
from core.tables.tidy import number_columns
from core.words import quoted
from pages.widgets import answers, controls, jobs, show, state
from pages.widgets.new_rows import uploaded_rows


def view(project: Project, found: Drivers, work: state.Workspace) -> None:
    with show.refusal():  # The drivers stand.
        settings, uploaded = _controls(project.choices.shortlist or ShortlistSettings(), found, work)
        state.remember(shortlist=settings)
        new = uploaded_rows(found.fit, work.dataset) if uploaded else None
        if uploaded and new is None:
            return
        answer = shortlist_answer(project.choose(shortlist=settings), jobs.run, new)
        (table,) = answer.details.tables.values()

        def picture() -> None:
            looks = {"Chance (%)": "%.0f", "At stake": "localized"}
            config = {name: st.column_config.NumberColumn(format=look) for name, look in looks.items()}
            show.table(
                table,
                "The cases, likeliest first",
                column_config=config,
                height=min(320, 38 + 35 * len(table)),
            )
            show.download("Download the list", table, "whom_to_call")

        if uploaded:  # A project holds one table, so this answer cannot be kept in it.
            show.headline(answer.headline, answer.caveats)
            show.caption(" ".join(answer.context))
            picture()
            answers.grade(answer)
            answers.advice(answer.advice)
        else:
            answers.present(answer, picture)
        if answer.chart:
            answers.further_charts([answer.chart])


def _controls(
    saved: ShortlistSettings, found: Drivers, work: state.Workspace
) -> tuple[ShortlistSettings, bool]:
    frame, yes = work.frame, quoted(found.fit.target.yes)
    label, value = (None if name and name not in frame else name for name in (saved.label, saved.value))
    saved = replace(saved, label=label, value=value)
    start = started(found, work.prepared, saved)
    key = f"shortlist-{found.outcome}-{yes}"
    others = [name for name in frame if name != found.outcome]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        opposite = controls.choose(
            "Put first",
            {False: f"Likeliest {yes}", True: f"Least likely {yes}"},
            bool(start.opposite),
            key=f"{key}-way",
            help="Such as those likeliest to leave, or least likely to renew.",
            width=156,
        )
        kinds = {"all": f"Still {yes}" if opposite else f"Not {yes} so far"}
        kinds |= {"unknown": "No outcome yet"} if frame[found.outcome].hasnans else {}
        tip = "Which cases are still open. An uploaded list needs the same columns, but for the outcome."
        among = controls.choose(
            "Among", kinds | {"new": "An uploaded list"}, start.among, key=f"{key}-among", help=tip, width=156
        )
        length = st.number_input(
            "How many",
            1,
            MAX_LENGTH,
            start.length,
            10,
            key=state.key(f"{key}-length"),
            help="How many you can call.",
            width=124,
        )
        tip = "The column that says who a case is. One with several rows is judged by its latest."
        label = controls.choose_or_none(
            "Named by", others, start.label, none="Row number", key=f"{key}-label", help=tip, width=156
        )
        tip = "Such as a customer's yearly bill. Cases are then ranked by their chance times this."
        amounts = [name for name in number_columns(frame[others]) if not work.prepared.schema[name].levels]
        value = controls.choose_or_none(
            "Value at stake", amounts, start.value, none="None", key=f"{key}-value", help=tip, width=156
        )
    kept: Any = saved.among if among in ("new", start.among) else among
    return ShortlistSettings(length, label or "", value, kept, opposite), among == "new"
