"""Predicting from a fit, for typed values or an uploaded table."""

import numpy as np
import pandas as pd
import streamlit as st

from core.project import Dataset
from core.questions.fit.auto_charts import why_figure
from core.questions.fit.base import Fit
from core.questions.fit.prediction_text import prediction_story
from core.questions.fit.predictions import (
    encode_new,
    own_name,
    own_value,
    prediction_table,
    predictions,
    typical_row,
)
from core.questions.fit.text import ranked_inputs
from pages.widgets import jobs, show
from pages.widgets.new_rows import uploaded_rows

from .inputs import value_control

_ROWS_SHOWN = 1000
_INPUTS_SHOWN = 8


def predict(fit: Fit, dataset: Dataset) -> None:
    source = st.radio(
        "Predict for",
        ["Typed values", "An uploaded table"],
        horizontal=True,
        key="fit-source",
        persist_state="session",
        help="One case, which starts as the most typical real row, or a file with a row for each case.",
    )
    with show.refusal():  # The fit stands, whatever is wrong with the new rows.
        frame = _typed(fit, dataset) if source == "Typed values" else uploaded_rows(fit, dataset)
        if frame is not None:
            _present(fit, frame, jobs.run("Predicting", predictions, fit, frame))


def _present(fit: Fit, frame: pd.DataFrame, results: pd.DataFrame) -> None:
    show.story(prediction_story(fit, results))
    one_case = len(frame) == 1 and np.isfinite(results["mean"]).all()
    if one_case and len(fit.terms) > 1:
        show.chart(why_figure(fit, encode_new(fit, frame)), "What each input adds to this prediction")

    table = prediction_table(fit, frame, results)
    # To about a hundredth of the interval, beyond which digits mean nothing.
    width = np.nan_to_num((results["upper"] - results["lower"]).median(), nan=1.0, posinf=1.0)
    places = int(np.clip(2.6 - np.log10(max(width, 1e-9)), 0, 8))
    shown = st.column_config.NumberColumn(format="percent" if fit.target.is_chance else f"%,.{places}f")
    rounded = {name: shown for name in table.select_dtypes(float) if name not in frame}
    show.table(table.head(_ROWS_SHOWN), "Predictions", column_config=rounded)
    if len(table) > _ROWS_SHOWN:
        show.caption(f"These are the first {_ROWS_SHOWN:,} rows. The download has them all.")
    show.download("Download the predictions", table, "predictions")


def _typed(fit: Fit, dataset: Dataset) -> pd.DataFrame:
    typical = dict(zip(fit.inputs, jobs.run("Finding a typical row", typical_row, fit), strict=True))
    ranked = jobs.run("Ranking the inputs", ranked_inputs, fit)
    places = [st.container(horizontal=True)]
    if len(ranked) > _INPUTS_SHOWN:
        places.append(st.expander("The inputs that matter less").container(horizontal=True))
    row = {}
    for rank, term in enumerate(ranked):
        name = own_name(term.variable)
        value = own_value(term, typical[term.name])
        key = f"fit-value-{dataset.name}-{type(term).__name__}-{term.variable.kind}-{name}"
        with places[rank >= _INPUTS_SHOWN]:
            row[name] = value_control(term, name, value, key)
    return pd.DataFrame([row])
