"""The graph and its table of arrows, and what a click on an arrow opens."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.project import Project
from core.questions.causes.arrow_text import arrow_story, edges_table
from core.questions.causes.charts import arrow_figure
from core.questions.causes.drawing.figure import first_focus, result_figure, visible_part
from core.questions.causes.drawing.files import to_dot, to_graphml, to_svg
from core.questions.causes.graph import Graph
from core.questions.causes.knowledge import arrow_name
from core.questions.causes.settings import CausalSettings
from core.questions.causes.text import outcome_of, tally
from core.questions.causes.trust import MEANINGS
from core.questions.effect.settings import EffectSettings
from pages.widgets import causal_graph, controls, jobs, show, state

from . import knowledge

_FILTERS = {"High and medium trust": ("weak",), "High trust only": ("weak", "uncertain"), "Low trust too": ()}
_FILES = (("Image (SVG)", to_svg, "svg"), ("DOT", to_dot, "dot"), ("GraphML", to_graphml, "graphml"))

Edges = list[dict[Any, Any]]


def drawing(graph: Graph) -> None:
    focus, hidden = _part_to_show(graph)
    names, edges = visible_part(graph, focus, hidden)

    columns = {str(name): name for name in graph.order}
    picked = columns.get(st.session_state.get(pick := state.key("causes-picked"), ""))

    def clicked(selection: Any) -> Edges:
        marks = [point.get("customdata") or [] for point in selection["points"]]
        if name := next((mark[0] for mark in marks if len(mark) == 1), None):
            st.session_state[pick] = name if picked is None else ""
            if picked is not None and columns[name] != picked:
                st.session_state.open_pair = picked, columns[name]
        return [
            edge
            for edge in graph.edges.to_dict("records")
            if [str(edge["cause"]), str(edge["effect"])] in marks
        ]

    if picked is not None:
        show.info(f"From “{picked}” to which column? Click that next, or this one again to cancel.")
    if graph.roles:
        tip = "Say which columns are background, consequences, groups or dates."
        st.page_link(show.page("data"), label="Change the roles", icon=":material/edit:", help=tip)
    alt = "The causal graph, with causes above effects"
    options = partial(_opens_arrow, clicked=clicked, mode="points")
    causal_graph.fitted_chart("graph", alt, result_figure, graph, focus, hidden, picked, options=options)
    links = int(edges["cause"].isin(graph.order).sum())
    among = f", among {len(set(names) & set(graph.order))} of the {len(graph.order)} columns" * (
        focus is not None
    )
    part = f"Showing {links:,}{among}." * (links < len(graph.edges) or bool(among))
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Click a sign for its evidence, or two columns to require or forbid an arrow."
        st.caption(
            show.plain(f"{tally(graph)} {part} {hint}"),
            help=f"{MEANINGS} A line with no head has no known direction.",
        )
        with st.popover("Download", icon=":material/download:"):
            for label, write, suffix in _FILES:
                show.file(label, partial(write, names, edges, graph.period), f"causes.{suffix}")
            show.download("Table of arrows", lambda: edges_table(graph), "arrows")


def _part_to_show(graph: Graph) -> tuple[str | None, tuple[str, ...]]:
    with st.sidebar:
        tip = MEANINGS
        shown = controls.choose(
            "Show", list(_FILTERS), None, key="causes-filter", help=tip, persist_state="session"
        )
        focus = controls.choose_or_none(
            "Focus on",
            sorted(graph.order, key=str),
            first_focus(graph),
            key=f"causes-focus-{first_focus(graph)}",
            help="Draw only one column's nearer causes and effects.",
            none="The whole graph",
            persist_state="session",
        )
    return focus, _FILTERS[shown]


def onward(graph: Graph, project: Project) -> None:
    """The next questions."""
    outcome = outcome_of(graph)
    background = graph.roles.background if graph.roles else ()
    into = graph.edges[(graph.edges["effect"] == outcome) & (graph.edges["link"] != "weak")]
    strongest_first = into.sort_values("strength", key=abs, ascending=False)["cause"]
    wholes = [note.columns[0] for note in graph.notes if note.kind == "part"]
    levers = [name for name in strongest_first if name not in (*background, *wholes)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(show.page("drivers"), label="Rank the drivers", icon=":material/leaderboard:")
        if outcome is not None and levers:
            label = show.plain(f"What if “{levers[0]}” changed?")
            if st.button(label, icon=":material/tune:", type="tertiary"):
                state.switch(project.choose(effect=EffectSettings(levers[0], outcome)), "what_if")


def table(graph: Graph) -> None:
    """The outcome's arrows come first, the strongest on top."""
    into = graph.edges["strength"].abs() * (graph.edges["effect"] == outcome_of(graph))
    ranks = pd.DataFrame({"weak": graph.edges["verdict"] == "weak", "into": -into})
    order = ranks.sort_values(["weak", "into"], kind="stable").index.append(
        pd.RangeIndex(len(graph.hidden)) + len(into)
    )

    def clicked(selection: Any) -> Edges:
        return graph.edges.loc[order[selection["rows"]].intersection(graph.edges.index)].to_dict("records")

    show.caption("Tick a row to see that arrow's evidence, or to correct it.")
    per_unit = partial(st.column_config.NumberColumn, format="%.4g")
    either_way = "Per unit, over the graphs that fit equally well. With no direction: left to right."
    formats = {
        "Support": st.column_config.ProgressColumn(
            format="percent", width="small", help="The share of resamples with this arrow"
        ),
        "Strength (standard deviations)": st.column_config.NumberColumn(
            "Strength", format="%.2f", help="In standard deviations"
        ),
        "Effect per unit": per_unit(
            "Per unit", help="The direct effect of one more unit of the cause. For a curve, on average."
        ),
        "At least": per_unit(help=either_way),
        "At most": per_unit(help=either_way),
    }
    options = _opens_arrow("table", clicked, "single-row")
    show.table(
        jobs.run("Listing the arrows", edges_table, graph).loc[order],
        "The graph's arrows",
        column_config=formats,
        **options,
    )


def _opens_arrow(place: str, clicked: Callable[[Any], Edges], mode: str) -> dict[str, Any]:
    """The key and callback of a selectable element. A new key clears it, so the same click works again."""
    clicks = st.session_state.get("arrow_clicks", 0)
    key = f"causes-{place}-{clicks}"

    def note() -> None:
        st.session_state.open_arrow = clicked(st.session_state[key]["selection"])
        st.session_state.arrow_clicks = clicks + 1

    return {"key": key, "on_select": note, "selection_mode": mode}


def opened_arrow(graph: Graph, settings: CausalSettings) -> None:
    if edges := st.session_state.pop("open_arrow", None):
        _arrow_dialog(graph, settings, edges)
    elif pair := st.session_state.pop("open_pair", None):
        _pair_dialog(settings, pair)


@st.dialog("What do you know of these two?")
def _pair_dialog(settings: CausalSettings, arrow: tuple[str, str]) -> None:
    show.text(arrow_name(*arrow))
    knowledge.arrow_buttons(settings, arrow, "dialog", ("Require", "Forbid", "Require the reverse"))


@st.dialog("The evidence for this arrow", width="medium")
def _arrow_dialog(graph: Graph, settings: CausalSettings, edges: Edges) -> None:
    """`edges` are those of one pair: one for each delay."""
    arrow = edges[0]["cause"], edges[0]["effect"]
    for edge in edges:
        story = arrow_story(graph, edge)
        show.text(story.answer)
        show.caption(" ".join(story.caveats))
        figure = arrow_figure(graph, *arrow, edge["delay"])
        show.chart(figure, "The effect against the cause", key=f"arrow-{edge['delay']}")
    if all(edge["delay"] for edge in edges):
        knowledge.arrow_buttons(settings, arrow, "dialog", ("Forbid",))
    elif edges[0]["verdict"] != "required":
        knowledge.arrow_buttons(settings, arrow, "dialog", ("Require", "Forbid", "Require the reverse"))
