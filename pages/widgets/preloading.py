"""Lets the browser start on plotly, its slowest script, while the server is still making the page."""

from pathlib import Path

import streamlit as st

# Streamlit asks for this file only when a chart arrives. A test fails if its name changes.
_SCRIPTS = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
_IMPORTS = ";".join(f"import('./static/js/{script.name}')" for script in _SCRIPTS)
_TAKING_NO_ROOM = "<style>.stElementContainer:has(#preloading) {display: none}</style>"


def preload_charts() -> None:
    st.html(
        f'<i id="preloading"></i>{_TAKING_NO_ROOM}<script>{_IMPORTS}</script>', unsafe_allow_javascript=True
    )
