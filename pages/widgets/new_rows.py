"""A file of new rows for a fit to judge."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.notes import Weight, weighing
from core.project import Dataset
from core.questions.fit.base import Fit
from core.questions.fit.predictions import own_name
from core.tables.reading.like import read_like
from core.words import named

from . import jobs, show

_UPLOAD = "fit-new-rows"


def uploaded_rows(fit: Fit, dataset: Dataset) -> pd.DataFrame | None:
    """An upload box forgets its file when another view is opened, so the file is kept apart from it."""

    def keep() -> None:
        file = st.session_state["fit-upload"]
        st.session_state[_UPLOAD] = file and (dataset.name, file.name, file.getvalue())

    st.file_uploader(
        show.plain(f"A table with {named(own_name(term.variable) for term in fit.terms)}"),
        key="fit-upload",
        on_change=keep,
        help="A CSV or Excel file, read as the fitted table was. Its other columns are kept.",
    )
    fitted_on, name, content = st.session_state.get(_UPLOAD) or (None, "", b"")
    if fitted_on != dataset.name:
        return None
    show.caption(f"New rows: {name}")
    earlier = replace(dataset.table, frame=dataset.table.frame.iloc[:0])  # Its rows need not be hashed.
    table = jobs.run("Reading the new rows", read_like, content, earlier)
    for doubt in weighing(Weight.CAVEAT, table.notes):
        show.warning(doubt)
    show.notes(table.notes, "Notes on the new rows")
    return table.frame
