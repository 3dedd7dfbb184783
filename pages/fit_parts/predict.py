"""Predicting from a fit, for typed values or an uploaded table."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from core.errors import InputError
from core.narration.fit import prediction_story
from core.regression.result import CurveFit
from core.regression.tables import prediction_table, typical_row
from core.regression.terms import Levels
from core.tables.reading.reader import read_table
from core.words import named
from pages.widgets import controls, jobs, show, state


def predict(fit: CurveFit) -> None:
    source = st.radio(
        "Predict for",
        ["Typed values", "An uploaded table"],
        horizontal=True,
        key="fit-source",
        persist_state="session",
        help="One case, or a file with a row for each case.",
    )
    try:
        frame = _typed(fit) if source == "Typed values" else _uploaded(fit)
        if frame is None:
            return
        table = jobs.run("Predicting", prediction_table, fit, frame)
    except InputError as problem:  # The fit stands, whatever is wrong with the new rows.
        show.error(str(problem))
        return
    show.story(prediction_story(fit, table))
    # To about a hundredth of the noise, beyond which digits mean nothing.
    places = int(np.clip(2 - np.log10(max(fit.training_error, 1e-9)), 0, 8))
    rounded = {
        name: st.column_config.NumberColumn(format=f"%,.{places}f")
        for name in table.select_dtypes(float)
        if name not in frame
    }
    st.dataframe(table.head(1000), hide_index=True, column_config=rounded, alt="Predictions")
    if len(table) > 1000:
        show.caption("These are the first 1,000 rows. The download has them all.")
    show.download("Download the predictions", table, "predictions")


def _typed(fit: CurveFit) -> pd.DataFrame:
    typical = jobs.run("Finding typical values", typical_row, fit)
    row: dict[str, object] = {}
    with st.container(horizontal=True):
        for term in fit.terms:
            label, value, key = show.plain(term.name), typical[term.name], f"fit-value-{term.name}"
            if isinstance(term, Levels):
                row[term.name] = controls.choose(
                    label, term.levels, value, key=key, help="One of the fitted categories.", width=220
                )
            elif term.epoch is None:
                step = 10.0 ** round(math.log10(term.functions.reach) - 1)
                row[term.name] = st.number_input(
                    label,
                    value=float(value),
                    step=step,
                    format="%g",
                    key=state.key(key),
                    help="Any number.",
                    width=220,
                )
            else:
                moment, century = pd.Timestamp(value), pd.DateOffset(years=100)
                ends = pd.to_datetime(term.decode(np.array(term.range)))
                row[term.name] = pd.Timestamp(
                    st.datetime_input(
                        label,
                        moment,
                        ends[0] - century,
                        ends[1] + century,
                        key=state.key(key),
                        help="Any date.",
                        width=220,
                    )
                )
    return pd.DataFrame([row])


def _uploaded(fit: CurveFit) -> pd.DataFrame | None:
    file = st.file_uploader(
        show.plain(f"A table with {named(fit.inputs)}"),
        key="fit-upload",
        help="A CSV or Excel file. Its other columns are kept beside the predictions.",
    )
    if file is None:
        return None
    table = jobs.run("Reading the new rows", read_table, file.getvalue())
    show.notes(table.notes, "Notes on the new rows")
    return table.frame
