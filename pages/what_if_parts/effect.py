"""The first view: what one lever does to one outcome, by how the lever was decided."""

from dataclasses import replace

import streamlit as st

from core.project import Project
from core.questions.answer import Answer
from core.questions.effect.answer import design_of, effect_answer, possible_designs, saved_question
from core.questions.effect.asks import outcome_for, required_lever
from core.questions.effect.experiment.result import Experiment
from core.questions.effect.observed.result import LikeRows
from core.questions.effect.proposal import likely_levers, outcomes_in
from core.questions.effect.result import EffectEstimate
from core.questions.effect.settings import EffectSettings
from core.tables.roles import DESIGN_WORDS, Design
from pages.widgets import answers, controls, jobs, show, state

from . import common, designed, observed

_NO_COLUMN = "Something with no column, from a date on"


def asked(work: state.Workspace) -> tuple[Project, Answer[EffectEstimate]] | None:
    """The side panel, and the effect that it asks for."""
    with st.sidebar:
        settings = _pair(work)
    if settings is None:
        show.info(
            "In the side panel, give the date on which it began, and the groups that it reached. "
            "The others show what would have happened."
        )
        return None
    state.remember(effect=settings)
    with st.sidebar:
        design = _design(work, settings)
        from_the_result = st.container()
        if design == "observed":
            settings = observed.held_fixed(work, replace(settings, by=None))
        elif design == "random":
            settings = designed.experiment(work, settings)
        with st.expander("Advanced"):
            settings = observed.among(work, settings) if design == "observed" else settings
            settings = replace(settings, level=common.level(settings.level, "effect"))
    state.remember(effect=settings)

    project = work.project.choose(effect=settings)
    answer = effect_answer(project, jobs.run)
    with from_the_result:
        if isinstance(answer.result, Experiment):
            designed.arms(answer.result, settings)
        elif isinstance(answer.result, LikeRows):
            observed.move(answer.result, settings)
    return project, answer


def view(work: state.Workspace) -> None:
    if not (found := asked(work)):
        return
    answer = found[1]
    answers.present(answer)
    title, table = next(iter(answer.details.tables.items()))
    if isinstance(answer.result, Experiment):
        show.table(table, "Each arm against the control", rounded=True)
    answers.further_charts(answer.details.charts)
    with st.expander(f"The checks ({len(answer.checks)})", icon=":material/fact_check:"):
        show.findings(*answer.checks)
    show.download("Download the figures", table, title.lower().replace(" ", "_"))
    if work.roles.time and answer.result.design != "random":
        tip = (
            "For one start, What changed draws what would have happened, also with no groups to compare with."
        )
        st.page_link(
            show.page("changed"), label="Did an event matter?", icon=":material/compare_arrows:", help=tip
        )
    answers.footnotes(answer)


def _pair(work: state.Workspace) -> EffectSettings | None:
    """The lever and the outcome. What was set for the lever is kept while that stays the same."""
    frame, roles = work.frame, work.roles
    outcomes = jobs.run("Listing the outcomes", outcomes_in, work.prepared, roles)
    table, start = work.table, saved_question(work.choices, frame)
    if start and (start.outcome not in outcomes or not (start.starts or start.lever in frame)):
        start = None
    first = st.container()
    outcome = common.outcome(outcomes, start.outcome, "effect") if start else outcome_for(table)
    levers = [
        *jobs.run("Listing the levers", likely_levers, work.prepared, roles, outcome),
        *[_NO_COLUMN] * bool(roles.time and roles.groups),
    ]
    if start and not start.starts and start.lever not in (*levers, outcome):
        levers.append(start.lever)
    with first:
        saved = (_NO_COLUMN if start.starts else start.lever) if start else roles.lever
        lever = common.lever(levers, saved, "effect")
    lever = lever or required_lever(table, outcome)
    level = start.level if start else 0.95
    if lever == _NO_COLUMN:
        name, starts = designed.starts(work, start)
        return EffectSettings(name, outcome, level=level, starts=starts) if starts else None
    if start is None or lever != start.lever:
        return EffectSettings(lever, outcome, level=level)

    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if name in frame and name != outcome)

    by = next(iter(kept((start.by,) if start.by else ())), None)
    return replace(
        start,
        outcome=outcome,
        adjust_for=start.adjust_for and kept(start.adjust_for),
        after=kept(start.after),
        by=by,
    )


def _design(work: state.Workspace, settings: EffectSettings) -> Design:
    design = design_of(work.table, settings, insist=True)
    if settings.starts:
        return design
    names = {
        each: DESIGN_WORDS[each]
        for each in dict.fromkeys((*possible_designs(work.table, settings.lever), design))
    }
    tip = "This decides which rows can be compared, and how far the answer can be trusted."
    chosen = controls.choose(
        "It was decided", names, design, key=f"what-if-design-{settings.lever}", help=tip
    )
    if chosen != design:
        roles = work.table.stated
        roles = replace(roles, designs={**roles.designs, work.table.own_name(settings.lever): chosen})
        state.override(
            roles=roles, effect=EffectSettings(settings.lever, settings.outcome, level=settings.level)
        )
    return design
