"""The controls of the Fit a curve page."""

from typing import Any

import streamlit as st

from core.questions.fit.answer import propose_fit
from core.questions.fit.settings import (
    BASES,
    MAX_AUTO_INPUTS,
    MAX_SIZE,
    METHODS,
    PENALTIES,
    WIDTHS,
    FitSettings,
)
from core.questions.fit.text import BASIS_NAMES, METHOD_NAMES
from core.stats.bases import Basis
from pages.widgets import controls, state
from pages.widgets.outcome_controls import choose_outcome

_NAMES: dict[Any, str] = {"auto": "Automatic shapes", **BASIS_NAMES}


def fit_controls(work: state.Workspace, latest_size: int) -> FitSettings:
    """`latest_size` is where the slider starts when the visitor takes over the choice of size."""
    frame = work.frame
    saved = work.choices.fit
    start = saved if saved and saved.target in frame else propose_fit(work.table)
    target, yes = choose_outcome(
        "Predict",
        work.prepared,
        start.target,
        start.yes,
        key="fit-target",
        help="The target: a number, a yes or no, a scale or a category.",
    )
    inputs = controls.choose_many(
        "From",
        [name for name in frame.columns if name != target],
        _starting_inputs(work, start, target),
        key=f"fit-inputs-{target}",
        help="The inputs: numbers, dates, scales or categories. Each gets a curve of its own.",
        max_selections=MAX_AUTO_INPUTS,
    )
    is_worded = yes is not None or frame[target].dtype.kind not in "biufm"
    basis = controls.choose(
        "Build the curve from",
        _NAMES,
        start.basis,
        key="fit-basis",
        help="Automatic shapes give each input the curve that it earns. Of the classic bases, which need a "
        "number to predict, polynomials suit gentle bends, bumps local ups and downs, and steps curves that "
        "level off.",
        disabled=is_worded,
    )
    if basis not in BASES or is_worded:
        return FitSettings(target, inputs, "auto", yes=yes)
    return _classic_controls(FitSettings(target, inputs), basis, start, latest_size)


def _starting_inputs(work: state.Workspace, start: FitSettings, target: str) -> tuple[str, ...]:
    """For another target: its own proposal, unless the visitor has picked inputs that can stay."""

    def proposed(name: str) -> tuple[str, ...]:
        return propose_fit(work.table, name).inputs

    kept = tuple(name for name in start.inputs if name in work.frame and name != target)
    if target != start.target and start.inputs == proposed(start.target):
        return proposed(target)
    # When the only input becomes the target, the two swap places.
    return kept or ((start.target,) if target != start.target else proposed(target))


def _classic_controls(chosen: FitSettings, basis: Basis, start: FitSettings, latest_size: int) -> FitSettings:
    size = None
    if not st.toggle(
        "Choose the size for me",
        start.size is None,
        key=state.key("fit-auto"),
        persist_state="session",
        help="Takes the simplest curve that does about as well as any, by evidence or on held-out rows.",
    ):
        size = st.slider(
            "Size",
            0,
            MAX_SIZE,
            latest_size if start.size is None else start.size,
            key=state.key("fit-size"),
            persist_state="session",
            help="The number of basis functions for each input. More can bend more, and can "
            "follow the noise.",
        )
    width = start.width
    penalty = None
    with st.expander("Advanced"):
        method = controls.choose(
            "Method",
            {name: METHOD_NAMES[name] for name in METHODS},
            start.method,
            key="fit-method",
            persist_state="session",
            help="Maximum likelihood is plain least squares. Ridge and Bayesian fits hold the weights back, "
            "by cross-validation and by the evidence.",
        )
        if basis != "polynomial":
            width = st.slider(
                "Width",
                *WIDTHS,
                float(start.width),
                0.1,
                key=state.key("fit-width"),
                persist_state="session",
                help="The width of each bump or step, in multiples of the distance between their centres.",
            )
        if method == "ridge":
            penalty = st.number_input(
                "Penalty",
                *PENALTIES,
                start.penalty,
                1.0,
                format="%g",
                placeholder="By cross-validation",
                key=state.key("fit-penalty"),
                persist_state="session",
                help="What the squared weights cost, on standardised columns. Leave it empty to "
                "have it chosen.",
            )
    return FitSettings(
        chosen.target, chosen.inputs, basis, size, method, width, penalty, categories=start.categories
    )
