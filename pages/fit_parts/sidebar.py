"""The controls of the Fit a curve page."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.narration.fit import BASIS_NAMES, METHOD_NAMES
from core.regression.proposal import propose_fit
from core.regression.settings import BASES, MAX_INPUTS, MAX_SIZE, METHODS, PENALTIES, WIDTHS, FitSettings
from pages.widgets import controls, jobs, state


def starting_settings(work: state.Workspace) -> FitSettings:
    """The visitor's settings, following any column that a log or a difference has renamed; or a proposal."""
    if saved := work.choices.fit:
        renamed = work.choices.preparation.name_of
        target, *inputs = (name if name in work.frame else renamed(name) for name in saved.columns_used)
        if target in work.frame and target not in inputs:
            return replace(saved, target=target, inputs=tuple(dict.fromkeys(inputs)))
    return jobs.run("Looking at the columns", propose_fit, work.frame)


def fit_controls(frame: pd.DataFrame, start: FitSettings, latest_size: int) -> FitSettings:
    """`latest_size` is where the slider starts when the visitor takes over the choice of size."""
    numbers = [name for name, dtype in frame.dtypes.items() if dtype.kind in "biuf" or name == start.target]
    target = controls.choose(
        "Predict",
        numbers,
        start.target,
        key="fit-target",
        help="The target: the number that the curve should follow.",
    )
    # When the only input becomes the target, the two swap places.
    others = [name for name in frame.columns if name != target]
    inputs = controls.choose_many(
        "From",
        others,
        [name for name in start.inputs if name in others] or [start.target],
        key=f"fit-inputs-{target}",
        help="The inputs: numbers, dates or categories. Each gets a curve of its own, and the curves add up.",
        max_selections=MAX_INPUTS,
    )
    basis = controls.choose(
        "Build the curve from",
        BASES,
        start.basis,
        key="fit-basis",
        names=BASIS_NAMES.__getitem__,
        help="The basis. Polynomials suit gentle bends, bumps suit local ups and downs, and steps suit "
        "curves that level off.",
    )
    size = None
    if not st.toggle(
        "Choose the size for me",
        start.size is None,
        key=state.key("fit-auto"),
        help="Takes the simplest curve that does about as well as any, by evidence or on held-out rows.",
    ):
        size = st.slider(
            "Size",
            0,
            MAX_SIZE,
            latest_size if start.size is None else start.size,
            key=state.key("fit-size"),
            help="The number of basis functions for each input. More can bend more, and can "
            "follow the noise.",
        )
    width, penalty = start.width, None
    with st.expander("Advanced"):
        method = controls.choose(
            "Method",
            METHODS,
            start.method,
            key="fit-method",
            names=METHOD_NAMES.__getitem__,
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
                help="What the squared weights cost, on standardised columns. Leave it empty to "
                "have it chosen.",
            )
    return FitSettings(target, inputs, basis, size, method, width, penalty)
