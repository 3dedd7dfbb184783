"""Whycast's entry point: navigation only. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.widgets import server

MENUS = {
    "": [("data", "Data", "table", "Load a table, and say what its columns mean")],
    "What drives it": [
        ("drivers", "Drivers", "leaderboard", "What goes with my outcome, and for whom?"),
        ("fit", "Fit a curve", "show_chart", "What is the shape? Which setting is best?"),
        ("causes", "Find causes", "account_tree", "How is it all connected?"),
        ("what_if", "What if", "tune", "What would a change do?"),
    ],
    "Over time": [
        ("forecast", "Forecast", "trending_up", "What comes next?"),
        ("changed", "What changed", "compare_arrows", "Why is it up or down? Did that event matter?"),
    ],
    "Share and learn": [
        ("report", "Save and share", "description", "Report, workbook, project file and code"),
        ("learn", "Learn", "school", "Lessons on how the methods work"),
    ],
}


def main() -> None:
    folder = Path(__file__).resolve().parent / "pages"
    # A Material icon in the browser's tab would be fetched from the internet.
    st.set_page_config(page_icon=folder / "icon.svg", layout="wide")
    st.logo(folder / "logo.svg", size="large", icon_image=folder / "icon.svg")
    pages = {
        menu: [
            st.Page(folder / f"{name}.py", title=title, icon=f":material/{icon}:", help=question)
            for name, title, icon, question in entries
        ]
        for menu, entries in MENUS.items()
    }
    server.serve(st.navigation(pages, position="top"))


app = st.App(main, lifespan=server.lifespan, middleware=server.MIDDLEWARE, on_script_error=server.apologise)
