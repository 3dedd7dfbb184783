"""Asking the user what to hold fixed."""

from dataclasses import replace

import streamlit as st

from core.questions.effect.adjustment import Reason
from core.questions.effect.answer import Question, proposal_of
from core.questions.effect.proposal import by_closeness
from core.questions.effect.settings import EffectSettings
from pages.widgets import jobs, show, state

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


def questions(question: Question) -> EffectSettings:
    """A tick for each column that the lever could have changed. Those without one are held fixed."""
    settings = question.settings
    table = question.table.prepared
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
