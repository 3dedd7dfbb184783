"""Predict, then reveal."""

from collections.abc import Sequence

import streamlit as st

from core.errors import InputError
from core.lessons.exercises.catalogue import EXERCISES, OF_A_WORLD, exercise_for
from core.lessons.exercises.exercise import Exercise
from core.lessons.sandbox.address import decoded
from core.questions.answer import Chart
from pages.widgets import show

from . import common

_MOST_BESIDE = 4


def _charts(charts: Sequence[Chart]) -> None:
    beside = len(charts) if len(charts) <= _MOST_BESIDE else len(charts) // 2
    cells = [cell for _ in range(len(charts) // beside) for cell in st.columns(beside)]
    for place, (cell, chart) in enumerate(zip(cells, charts, strict=True)):
        with cell:
            show.chart(chart.figure, chart.title, key=f"lesson-chart-{place}")


def _made(name: str, code: str, seed: int) -> Exercise:
    if name != OF_A_WORLD:
        return common.simulate(EXERCISES[name], seed)
    if not code:
        raise InputError(
            "This exercise comes with a teacher's link. To make one, open a sandbox, and then “For teachers”."
        )
    return common.simulate(exercise_for, decoded(code), seed)


def lesson() -> None:
    common.begin("What do you predict?")
    name = common.controls().selectbox(
        "Exercise",
        [*EXERCISES, OF_A_WORLD],
        key="exercise",
        **common.SHAREABLE,
        help="Each seed makes another one of its kind.",
    )
    seed, code = common.seed("Another one"), st.query_params.get(common.DRAWN, "")
    replies = st.session_state.setdefault("exercise-replies", {})
    which = name, seed, code * (name == OF_A_WORLD)
    with common.stage():
        exercise = _made(name, code, seed)
        show.headline(exercise.question)
        _charts(exercise.reveal if which in replies else exercise.clues)
        chosen = st.pills(
            "Your answer" + ": choose all that apply" * exercise.many,
            exercise.options,
            selection_mode="multi" if exercise.many else "single",
            default=(replies[which][0] if exercise.many else replies[which][0][0])
            if which in replies
            else None,
            format_func=show.plain,
            key=f"exercise-reply-{which}",
            disabled=which in replies,
        )
        reply = [chosen] if isinstance(chosen, str) else list(chosen or ())
        if which in replies:
            reply, right = replies[which]
            (st.success if right else st.error)(
                show.plain(exercise.marking(reply)), icon=f":material/{'check' if right else 'close'}:"
            )
            show.text(exercise.explanation)
        elif st.button("Reveal", type="primary", disabled=not (reply or exercise.many)):
            replies[which] = reply, exercise.is_right(reply)
            st.rerun()
    with common.controls():
        if replies:
            show.text(f"Right so far: {sum(right for _, right in replies.values())} of {len(replies)}.")
        show.download("Download the data", exercise.table, "exercise")
        show.caption(common.FOR_PRACTICE)
