"""The view that weighs an effect against its cost."""

from dataclasses import replace

import streamlit as st

from core.questions.effect.experiment.result import Experiment
from core.questions.effect.result import EffectEstimate
from core.questions.effect.settings import WorthSettings
from core.questions.effect.worth.answer import one_case, one_unit, worth_answer
from core.words import capitalised, unquoted
from pages.widgets import answers, controls, jobs, show, state

from . import effect as effects


def view(work: state.Workspace) -> None:
    if not (asked := effects.asked(work)):
        return
    project, under = asked
    effect = under.result
    lower = work.table.roles_about(effect.outcome.name).better == "lower"
    settings = _prices(effect, state.shown().choices.worth or WorthSettings(), lower)
    state.remember(worth=settings)
    answer = worth_answer(project.choose(worth=settings), jobs.run)
    if answer.settings["effect"] != under.settings["effect"]:
        state.override(effect=answer.settings["effect"])
    if isinstance(effect, Experiment) and len(arms := answer.result.arms.index) > 1 and not effect.by:
        start, end = answer.result.move.start, answer.result.move.end
        tip = "The arm whose cost is given. At first, the one that did best."
        with st.sidebar:
            chosen = controls.choose(
                "Arm to weigh", arms.tolist(), end, key=f"worth-arm-{start}-{end}", help=tip
            )
        if chosen != end:
            state.override(effect=replace(under.settings["effect"], move=(start, chosen)))
    answers.present(answer)
    answers.further_charts(answer.details.charts)
    with st.expander(f"The checks ({len(answer.checks)})", icon=":material/fact_check:"):
        show.findings(*answer.checks)
    with st.container(horizontal=True):
        for title, table in answer.details.tables.items():
            show.download(f"Download the {title.lower()}", table, title.lower().replace(" ", "_"))
    answers.footnotes(answer)


def _prices(effect: EffectEstimate, start: WorthSettings, lower: bool) -> WorthSettings:
    unit, size = one_unit(effect)
    value = start.value * size if start.value else -1.0 if lower else 1.0
    about = f"{effect.lever.name}-{effect.outcome.name}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tip = show.plain(f"What the change costs for {one_case(effect)}. A saving is negative.")
        cost = controls.number(
            "Cost for one case",
            start.cost,
            "",
            key=state.key(f"worth-cost-{about}"),
            help=tip,
            placeholder="Not known",
            width=170,
        )
        way = controls.choose(
            show.plain(unquoted(capitalised(unit))),
            {1: "earns", -1: "costs"},
            1 if value > 0 else -1,
            key=f"worth-way-{about}",
            help="Whether more of the outcome is a gain or a loss.",
            width=260,
        )
        tip = "In the same money as the cost. For sales, give the margin on them, such as 0.3."
        worth = controls.number(
            "This much for you",
            start.value and abs(value),
            "",
            key=state.key(f"worth-value-{about}"),
            help=tip,
            placeholder="Not known",
            width=170,
        )
        cases = st.number_input(
            "Cases in all",
            1,
            10**12,
            start.cases,
            key=state.key(f"worth-cases-{about}"),
            help="How many cases it would reach.",
            placeholder="As in the table",
            width=170,
        )
    unsaid = worth is None and (way < 0) == lower
    return WorthSettings(cost, None if unsaid else way * (1.0 if worth is None else worth) / size, cases)
