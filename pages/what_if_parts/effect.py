"""The first view: one lever's effect among rows that are otherwise alike, and what to hold fixed for that."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.questions.effect.adjustment import Reason
from core.questions.effect.answer import Question, effect_answer, proposal_of, question_of, starting_settings
from core.questions.effect.move import move_of
from core.questions.effect.proposal import by_closeness, levers_in, outcomes_in, propose_effect
from core.questions.effect.result import EffectEstimate
from core.questions.effect.settings import EffectSettings
from core.questions.effect.values import has_levels, is_yes_no, measured
from core.words import quoted, unit_step
from pages.widgets import answers, controls, jobs, show, state

from . import common

_MOST_SHOWN = 6
_ASKED: tuple[Reason, ...] = ("doubtful", "follows_lever", "after_background")
_WHY: dict[Reason, str] = {
    "doubtful": "The table cannot tell. Until you say so, Whycast takes it that it could not.",
    "follows_lever": "The graph of causes has the lever acting on it.",
    "after_background": "The lever is background, so it came first.",
    "background": "It is background: nothing in the table changes it.",
    "earlier": "It comes before the lever.",
    "follows_outcome": "It follows from the outcome.",
    "restates": "It is made from the lever or the outcome.",
}


def view(work: state.Workspace) -> None:
    with st.sidebar:
        settings = _pair(work)
        moving = st.container()
        undoing = st.container()
        settings = _held_fixed(question_of(work.project.choose(effect=settings), jobs.run))
        with st.expander("Advanced"):
            settings = _advanced(work, settings)
    state.remember(effect=settings)
    if settings.move is not None:
        undoing.button(
            "Use a typical change",
            on_click=_forget_move,
            args=(settings,),
            type="tertiary",
            icon=":material/undo:",
        )

    answer = effect_answer(work.project.choose(effect=settings), jobs.run)
    with moving:
        _move(answer.result, settings)
    answers.present(answer)
    if work.roles.time:
        tip = "A law or a campaign that began on a date needs no column."
        st.page_link(
            show.page("changed"), label="Did an event matter?", icon=":material/compare_arrows:", help=tip
        )
    answers.further_charts(answer.details.charts)
    with st.expander(f"The checks ({len(answer.checks)})", icon=":material/fact_check:"):
        show.findings(*answer.checks)
    show.download("Download the response", lambda: answer.details.tables["Response"], "response")
    answers.footnotes(answer)


def _pair(work: state.Workspace) -> EffectSettings:
    """The lever and the outcome. The other settings are kept while those stay the same."""
    frame = work.frame
    start = starting_settings(work.table, work.choices)
    outcomes = jobs.run("Listing the outcomes", outcomes_in, work.prepared, work.roles)
    if start.outcome not in outcomes or start.lever not in frame:
        start = propose_effect(work.prepared, work.roles)
    first = st.container()
    outcome = common.outcome(outcomes, start.outcome, "effect")
    levers = jobs.run("Listing the levers", levers_in, work.prepared, work.roles, outcome)
    if start.lever not in (*levers, outcome):
        levers = [*levers, start.lever]
    with first:
        lever = common.lever(levers, start.lever, "effect")
    if (lever, outcome) != (start.lever, start.outcome):
        return EffectSettings(lever, outcome, level=start.level)
    if start.adjust_for is None:
        return start
    return replace(start, adjust_for=tuple(name for name in start.adjust_for if name in frame))


def _advanced(work: state.Workspace, settings: EffectSettings) -> EffectSettings:
    lever = measured(work.prepared, settings.lever)
    among = None
    if has_levels(lever):
        treated = quoted(lever.levels[1]) if is_yes_no(lever) else "the second value"
        names = {None: "As the rows allow", "all": "All rows", "treated": f"The rows that have {treated}"}
        among = controls.choose(
            "Among",
            names,
            settings.among,
            key=f"what-if-among-{settings.lever}-{settings.outcome}",
            help="Whom the effect is averaged over: everyone (the ATE), or the treated (the ATT).",
        )
    return replace(settings, among=among, level=common.level(settings.level, "effect"))  # type: ignore[arg-type]


def _forget_move(settings: EffectSettings) -> None:
    state.load(state.project().choose(effect=replace(settings, move=None)))


def _move(result: EffectEstimate, settings: EffectSettings) -> None:
    """From and to. They start from the result, so they are drawn after it, and act through a callback."""
    lever = result.lever
    move = move_of(result, settings.move)
    ends = move.start, move.end
    keys = [state.key(f"what-if-{end}-{settings.lever}-{settings.outcome}-{ends}") for end in ("from", "to")]

    def store() -> None:
        typed = [st.session_state[key] for key in keys]
        start, end = (usual if own is None else own for own, usual in zip(typed, ends, strict=True))
        if start == end:  # Choosing the other end's value swaps the two.
            start, end = ends[::-1]
        state.load(state.project().choose(effect=replace(settings, move=(start, end))))

    for column, label, value, key in zip(st.columns(2), ("From", "To"), ends, keys, strict=True):
        options: dict[str, Any] = {
            "key": key,
            "on_change": store,
            "help": f"The effect is that of moving {show.plain(lever.name)} from one value to the other.",
        }
        options["placeholder"] = "Any"  # An answer per unit holds wherever the lever starts.
        if lever.levels:
            levels = list(result.curve.index)
            column.selectbox(label, levels, None if move.step else levels.index(value), str, **options)
        else:
            step = unit_step(result.seen[0].std())
            column.number_input(
                label, value=None if move.step else float(value), step=step, format="%.10g", **options
            )


def _held_fixed(question: Question) -> EffectSettings:
    """A tick for each column that the lever could have changed. Those without one are held fixed."""
    settings = question.settings
    table = question.cases.table
    pair = settings.lever, settings.outcome
    proposal = proposal_of(question, jobs.run)
    if not proposal.reasons:
        return settings
    held = proposal.held if settings.adjust_for is None else settings.adjust_for
    asked = jobs.run("Sorting the columns", by_closeness, table, proposal.because(*_ASKED), settings.lever)
    st.markdown(
        f"**{show.plain(f'Could {settings.lever} have changed this?')}**",
        help="Tick what follows from the lever or the outcome. It is "
        "left free, as holding it fixed would hide "
        "part of the effect. The other columns are held fixed, so that like rows are compared with like.",
    )

    def ticked(name: str) -> bool:
        key = state.key(f"what-if-free-{pair}-{name}")
        return st.checkbox(show.plain(name), name not in held, key=key, help=_WHY[proposal.reasons[name]])

    with st.container(gap=None):
        free = {name: ticked(name) for name in asked[:_MOST_SHOWN]}
    if rest := [name for name in dict.fromkeys((*asked, *proposal.reasons)) if name not in free]:
        with (
            st.expander(f"{'Other columns' if asked else 'Settled already'} ({len(rest)})"),
            st.container(gap=None),
        ):
            free |= {name: ticked(name) for name in rest}
    chosen = tuple(name for name in proposal.reasons if not free[name])
    if settings.adjust_for is None and chosen == proposal.held:
        confirmed = "doubtful" in proposal.reasons.values() and st.button(
            "These ticks are right", icon=":material/check:", help="The answer then no longer doubts them."
        )
        if confirmed:
            state.override(effect=replace(settings, adjust_for=chosen))
        return settings
    if st.button("Use Whycast's ticks", type="tertiary", icon=":material/undo:"):
        state.override(effect=replace(settings, adjust_for=None))
    return replace(settings, adjust_for=chosen)
