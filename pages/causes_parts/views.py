"""The views of Find causes beside the graph itself."""

from typing import Any

import pandas as pd
import streamlit as st

from core.causal.comparison import compare_methods
from core.causal.formation import watch_formation
from core.causal.graph import Graph
from core.causal.pair import pair_direction
from core.causal.remedies import remedies
from core.causal.settings import CausalSettings
from core.errors import InputError
from core.figures.causes import check_figure, comparison_figure, direction_figures
from core.figures.graph_formation import formation_figure
from core.narration.causal_checks import check_finding, remedy_words
from core.narration.causes import comparison_story, direction_caption, pair_story
from core.narration.story import WORST_FIRST, Finding
from core.project import Project
from core.samples import SAMPLES
from pages.widgets import causal_graph, controls, jobs, show, state


def verdict(finding: Finding, work: state.Workspace, settings: CausalSettings, graph: Graph) -> None:
    """Whether the table suits the method, and the remedies that one click can apply."""
    show.finding(finding)
    offers = jobs.run("Looking for remedies", remedies, work.frame, work.choices.remedies, settings, graph)
    row = st.container(horizontal=True) if offers else st
    for remedy in offers:
        label, tip = remedy_words(remedy)
        undo = remedy.kind == "undo"
        look: Any = "tertiary" if undo else "primary" if remedy is offers[0] else "secondary"
        icon = ":material/undo:" if undo else ":material/build:"
        if row.button(show.plain(label), help=tip, icon=icon, type=look):
            # A sample on show becomes the visitor's own table, as it must before it can be prepared.
            project = Project(work.dataset, work.choices)
            state.load(project.choose(remedies=remedy.preparation, causes=remedy.settings))
            st.rerun()


def checks(graph: Graph) -> None:
    if not graph.checks:
        show.info("The checks come with the resamples. Set “Resamples” above 0, under “Advanced”.")
    for check in sorted(graph.checks, key=lambda check: WORST_FIRST.index(check.status)):
        finding = check_finding(graph, check)
        if check.status == "passed":
            show.finding(finding)
            continue
        words, picture = st.container(border=True).columns([2, 3])
        with words:
            show.finding(finding)
        with picture:
            figure = jobs.run(f"Drawing the check of {check.kind}", check_figure, graph, check)
            show.chart(figure, f"The evidence for the check: {finding.title}", key=f"check-{check.kind}")


def formation(frame: pd.DataFrame, settings: CausalSettings) -> None:
    method, knowledge, columns = settings.method, settings.knowledge, settings.columns
    try:
        steps = jobs.run("Recording the steps", watch_formation, frame, method, knowledge, columns=columns)
    except InputError as limit:
        show.info(str(limit))
        return
    causal_graph.graph_chart(
        jobs.run("Drawing the steps", formation_figure, steps), "The method's steps, to play or step through"
    )


def comparison(frame: pd.DataFrame, settings: CausalSettings, sample: str | None) -> None:
    truth = SAMPLES[sample].truth if sample in SAMPLES else ()
    result = jobs.run(
        "Running every method",
        compare_methods,
        frame,
        settings.knowledge,
        columns=settings.columns,
        truth=truth,
    )
    story = comparison_story(result)
    show.text(story.answer)
    for caveat in story.caveats:
        show.caption(caveat)
    if len(result.marks):
        show.chart(comparison_figure(result), "Which methods find each link, and which way they point it")
        show.download("Download every link", result.marks, "comparison")


def pair(frame: pd.DataFrame, graph: Graph) -> None:
    edges, names = graph.edges, graph.order
    start = (
        edges.loc[edges["strength"].abs().idxmax(), ["cause", "effect"]].tolist() if len(edges) else names[:2]
    )
    tip = "The two are compared on their own, allowing a curve. Other columns play no part."
    left, right = st.columns(2)
    with left:
        first = controls.choose("First column", names, start[0], key="pair-first", help=tip)
    with right:
        second = controls.choose(
            "Second column", [name for name in names if name != first], start[1], key="pair-second", help=tip
        )
    result = jobs.run("Fitting both directions", pair_direction, frame, first, second)
    show.story(pair_story(result))
    for side, direction in zip(st.columns(2), (result.forward, result.backward), strict=True):
        with side:
            show.text(direction_caption(direction))
            for figure, shown in zip(direction_figures(direction), ("curve", "noise"), strict=True):
                show.chart(
                    figure,
                    f"The {shown}, if {direction.cause} is the cause",
                    key=f"{shown}-{direction.cause}",
                )
