"""The controls for an experiment, and for a start that has no column."""

import datetime as dt
from dataclasses import replace

import pandas as pd
import streamlit as st

from core.questions.effect.experiment.result import Experiment
from core.questions.effect.proposal import levers_in
from core.questions.effect.rollout.schedule import group_columns
from core.questions.effect.settings import EffectSettings
from core.tables.filters import labels
from core.tables.time.times import row_times
from pages.widgets import controls, state


def experiment(work: state.Workspace, settings: EffectSettings) -> EffectSettings:
    lever = settings.lever
    others = [name for name in levers_in(work.prepared, work.roles, settings.outcome) if name != lever]
    tip = (
        "See whether the effect differs between kinds of case. Choose a column "
        "that was known before the test."
    )
    by = controls.choose_or_none(
        "Split by",
        [*others, *work.roles.time_columns],
        settings.by,
        none="Nothing",
        key=f"what-if-by-{lever}",
        help=tip,
    )
    tip = "Whycast checks that the arms were alike in these, and uses them to narrow the interval."
    before = controls.choose_many(
        "Known before the test",
        others,
        settings.adjust_for or (),
        key=f"what-if-before-{lever}",
        help=tip,
        placeholder="Nothing",
    )
    return replace(
        settings,
        by=by,
        adjust_for=before or None,
        after=tuple(name for name in settings.after if name not in before),
    )


def arms(result: Experiment, settings: EffectSettings) -> None:
    """They start from the result, so they are drawn after it."""
    assert result.compared
    levels, (control, arm) = result.lever.levels, result.compared
    key = f"what-if-arms-{settings.lever}-{result.compared}"
    chosen = controls.choose(
        "Control", levels, control, key=f"{key}-control", help="Every other arm is compared with this one."
    )
    others, split = [level for level in levels if level != chosen], arm
    if settings.by and len(others) > 1:
        split = controls.choose(
            "Arm to split", others, arm, key=f"{key}-arm", help="The split is of this arm's effect."
        )
    if (chosen, split) != (control, arm):
        state.override(effect=replace(settings, move=(chosen, split if split in others else control)))
    if settings.planned_split or any(note.kind == "split" for note in result.notes):
        tip = "Tick this if the arms were meant to differ in size."
        if (
            st.checkbox(
                "The split was planned so", settings.planned_split, key=state.key(f"{key}-planned"), help=tip
            )
            != settings.planned_split
        ):
            state.override(effect=replace(settings, planned_split=not settings.planned_split))


def starts(work: state.Workspace, saved: EffectSettings | None) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A name, and each group with its date. There is always room for one more date."""
    frame, roles = work.frame, work.roles
    earlier = saved.starts if saved else ()
    name = st.text_input(
        "Its name",
        saved.lever if saved and earlier else "The event",
        key=state.key("what-if-event"),
        help="Such as a campaign or a law.",
    )
    groups = list(
        dict.fromkeys(
            label
            for column in group_columns(work.prepared, roles, name)
            for label in sorted(set(labels(frame[column].dropna())))
        )
    )
    times = row_times(frame, roles.time_columns)[0].dropna()
    dates = list(dict.fromkeys(start for _, start in earlier))
    found: dict[str, str] = {}
    for place in range(len(groups)):
        date = dates[place] if place < len(dates) else None
        began = _moment(
            "It began" if place == 0 else "It also began", times, date, state.key(f"what-if-start-{place}")
        )
        if began is None:
            break
        own = (group for group, start in earlier if start == date)
        tip = "The groups that it reached on that date. Those that it had not yet reached are the comparison."
        found |= dict.fromkeys(
            controls.choose_many("In", groups, own, key=f"what-if-reached-{place}", help=tip), began
        )
    return name.strip() or "The event", tuple(found.items())


def _moment(label: str, times: pd.Index, value: str | None, key: str) -> str | None:
    tip = "The first date on which it could have had any effect."
    if isinstance(times, pd.DatetimeIndex):
        first, last = times.min().date(), times.max().date()
        start = min(max(dt.date.fromisoformat(value[:10]), first), last) if value else None
        chosen: object = st.date_input(label, start, first, last, key=key, help=tip, format="YYYY-MM-DD")
    else:
        chosen = st.number_input(
            label, value=float(value) if value else None, step=1.0, format="%.10g", key=key, help=tip
        )
    return None if chosen is None else str(chosen)
