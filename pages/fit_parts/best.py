"""The best setting of a fit's inputs."""

from functools import partial
from typing import Any

import streamlit as st

from core.project import Project
from core.questions.answer import Answer
from core.questions.fit.base import Fit
from core.questions.fit.best.answer import best_answer, propose_best
from core.questions.fit.predictions import own_name, own_value, own_variable, typical_values, unlogged
from core.questions.fit.settings import BestSettings
from core.questions.fit.terms import Curve
from core.tables.roles import Roles
from core.words import FRACTION, significant
from pages.widgets import answers, controls, jobs, show, state

from .inputs import value_control

_GOALS = {"max": "Highest", "min": "Lowest", "aim": "A value"}


def best_view(project: Project, fit: Fit, roles: Roles) -> None:
    start = project.choices.best or jobs.run("Finding a typical row", propose_best, fit, roles)
    start = start.among(fit.inputs)
    goal = _goal(fit, start)
    left, right = st.columns(2)
    with left:
        fixed = _fixed(fit, start)
    with right:
        limits = _limits(fit, start, fixed)
    settings = BestSettings(goal, fixed, limits)
    state.remember(best=settings)
    with show.refusal():  # The fit stands.
        _present(best_answer(project.choose(best=settings), jobs.run))


def _present(answer: Answer[Any]) -> None:
    answers.present(answer)
    setting, nearest = answer.details.tables.values()
    left, right = st.columns([1, 2])
    with left:
        show.table(setting, "The best setting of each input")
        show.download("Download the setting", setting, "best_setting")
    with right:
        show.table(nearest, "The real rows nearest to the best setting")
        show.caption("The real rows that are most like this setting.")


def _goal(fit: Fit, start: BestSettings) -> str | float:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.radio(
            "Goal",
            list(_GOALS),
            list(_GOALS).index(start.goal if isinstance(start.goal, str) else "aim"),
            _GOALS.__getitem__,
            horizontal=True,
            key=state.key(f"best-goal-{fit.settings.target}-{fit.target.yes}"),
            help="What the prediction should be.",
        )
        if kind != "aim":
            return kind
        usual = significant(unlogged(fit.target.variable, fit.observed.mean()), 3)
        return controls.number(
            "Aim for",
            usual if isinstance(start.goal, str) else float(start.goal),
            FRACTION if fit.target.is_chance else own_variable(fit.target.variable).unit,
            key=state.key(f"best-aim-{fit.settings.target}-{fit.target.yes}"),
            help="In the target's own units.",
            width=200,
        )


def _label(fit: Fit, name: Any) -> str:
    return str(own_name(fit.term(name).variable))


def _fixed(fit: Fit, start: BestSettings) -> dict[str, Any]:
    names = controls.choose_many(
        "Hold fixed",
        fit.inputs,
        start.fixed,
        key=f"best-fixed-{fit.settings.target}",
        format_func=partial(_label, fit),
        help="The inputs that you cannot change.",
    )
    typical = jobs.run("Finding typical values", typical_values, fit)
    fixed = {}
    with st.container(horizontal=True):
        for name in names:
            position = fit.inputs.index(name)
            term = fit.terms[position]
            value = start.fixed.get(name, own_value(term, typical[position]))
            fixed[name] = value_control(term, f"{_label(fit, name)} at", value, state.key(f"best-at-{name}"))
    return fixed


def _limits(fit: Fit, start: BestSettings, fixed: dict[str, Any]) -> dict[str, Any]:
    terms = {term.name: term for term in fit.terms if isinstance(term, Curve) or term.ordered}
    names = controls.choose_many(
        "Keep within limits",
        [name for name in terms if name not in fixed],
        start.limits,
        key=f"best-limited-{fit.settings.target}",
        format_func=partial(_label, fit),
        help="The inputs that may only go so low or so high. All stay within the range that was seen.",
    )
    limits = {}
    for name in names:
        term = terms[name]
        saved = start.limits.get(name, (None, None))
        ends = []
        with st.container(horizontal=True):
            for word, own, seen in zip(("from", "to"), saved, term.range, strict=True):
                value, key = own_value(term, seen) if own is None else own, state.key(f"best-{word}-{name}")
                ends.append(value_control(term, f"{_label(fit, name)} {word}", value, key))
        limits[name] = tuple(ends)
    return limits
