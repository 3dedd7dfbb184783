"""The view that splits a budget among several spends."""

from dataclasses import replace

import streamlit as st

from core.questions.asks import required_outcome
from core.questions.budget.analysis import BudgetSplit
from core.questions.budget.answer import budget_answer, likely_spends, possible_spends
from core.questions.budget.settings import MAX_LEVERS, BudgetSettings
from core.tables.tidy import number_columns
from pages.widgets import answers, controls, jobs, show, state

from . import common

_HOW_TO_READ = (
    "A payback is the outcome gained for each 1 spent, later periods included, with its 95% interval."
)


def view(work: state.Workspace) -> None:
    with st.sidebar:
        settings = _controls(work)
    if settings is None:
        state.remember(budget=None)
        show.info(
            "In the side panel, choose the columns that hold what was spent, such as one for each channel. "
            "To see an example, load the sample “A shop's advertising” on the Data page."
        )
        return
    state.remember(budget=settings)
    answer = budget_answer(work.project.choose(budget=settings), jobs.run)
    with st.sidebar:
        _held_fixed(work, answer.result)
    details = answer.details

    def picture() -> None:
        assert details.brief is not None
        show.table(details.brief, "Each spend, its payback and what is proposed")
        show.caption(_HOW_TO_READ)

    answers.present(answer, picture)
    *curves, fit = details.charts
    st.subheader("What each spend brings", anchor=False)
    for start in range(0, len(curves), 2):
        for place, curve in zip(st.columns(2), curves[start : start + 2], strict=False):
            with place:
                answers.chart(curve)
    with st.expander(f"The checks ({len(answer.checks)})", icon=":material/fact_check:"):
        show.findings(*answer.checks)
        answers.chart(fit)
    show.download("Download the figures", details.tables["Spends"], "spends")
    answers.footnotes(answer)


def _controls(work: state.Workspace) -> BudgetSettings | None:
    frame, saved = work.frame, work.choices.budget
    saved = saved if saved and saved.outcome in frame else None
    outcome = saved.outcome if saved else required_outcome(work.table)
    outcome = common.outcome(list(dict.fromkeys([*number_columns(frame), outcome])), outcome, "budget")
    start = saved.levers if saved else likely_spends(work.table, outcome)
    levers = controls.choose_many(
        "Spending",
        [
            *possible_spends(work.table, outcome),
            *(name for name in start if name in frame and name != outcome),
        ],
        start,
        key="budget-levers",
        help="The columns that hold money spent, all in one currency. Not clicks or impressions.",
        max_selections=MAX_LEVERS,
        placeholder="Choose columns",
    )
    if not levers:
        return None
    same = saved if saved and set(saved.levers) == set(levers) else BudgetSettings(outcome, levers)
    tip = "The total to split, for one period of the table, such as a week."
    budget = controls.number(
        "Budget for one period",
        same.budget,
        "",
        key=state.key(f"budget-total-{sorted(levers)}"),
        help=tip,
        placeholder="As now",
    )
    earlier = saved.limits if saved else {}
    tip = "Such as a contract's minimum. Otherwise a spend stays within half to twice what it is now."
    limits = {}
    for name in controls.choose_many(
        "Keep within limits", levers, earlier, key="budget-limited", help=tip, placeholder="None"
    ):
        ends = []
        for place, word, end in zip(
            st.columns(2), ("from", "to"), earlier.get(name, (None, None)), strict=True
        ):
            with place:
                key, label = state.key(f"budget-{word}-{name}"), show.plain(f"{name} {word}")
                ends.append(
                    controls.number(label, end, "", key=key, help="For one period.", placeholder="Any")
                )
        limits[name] = (ends[0], ends[1])
    held = saved.adjust_for if saved else None
    held = held and tuple(name for name in held if name in frame and name not in (outcome, *levers))
    return BudgetSettings(outcome, levers, budget, limits, held)


def _held_fixed(work: state.Workspace, split: BudgetSplit) -> None:
    """It starts from the result, so it is drawn after it."""
    settings, held = split.settings, split.fitted.study.held
    others = [
        name for name in work.roles.inputs(work.frame) if name not in (settings.outcome, *settings.levers)
    ]
    tip = "What else moves the outcome, such as the price. Not what the spending moves, such as its clicks."
    with st.expander("Advanced"):
        chosen = controls.choose_many(
            "Held fixed", [*held, *others], held, key=f"budget-held-{held}", help=tip, placeholder="Nothing"
        )
    if set(chosen) != set(held):
        state.override(budget=replace(settings, adjust_for=chosen))
