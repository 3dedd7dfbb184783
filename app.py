"""Whycast's entry point: navigation only. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.widgets import server

PAGES = [
    ("data", "Data", "table", "Load a table, and make it ready"),
    ("fit", "Fit a curve", "show_chart", "What curve fits?"),
    ("causes", "Find causes", "account_tree", "What causes what?"),
    ("what_if", "What if", "tune", "What would a change do?"),
    ("forecast", "Forecast", "trending_up", "What comes next?"),
    ("learn", "Learn", "school", "Six lessons on how the methods work"),
    ("report", "Save and share", "description", "Project file, report, workbook and code"),
]


def main() -> None:
    folder = Path(__file__).resolve().parent / "pages"
    # A Material icon in the browser's tab would be fetched from the internet.
    st.set_page_config(page_icon=folder / "icon.svg", layout="wide")
    st.logo(folder / "logo.svg", size="large", icon_image=folder / "icon.svg")
    pages = [
        st.Page(folder / f"{name}.py", title=title, icon=f":material/{icon}:", help=question)
        for name, title, icon, question in PAGES
    ]
    server.serve(st.navigation(pages, position="top"))


app = st.App(main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=server.apologise)
