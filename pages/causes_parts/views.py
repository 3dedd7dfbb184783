"""The views of Find causes beside the graph itself."""

import streamlit as st

from core.errors import InputError
from core.questions.causes.answer import SearchedTable
from core.questions.causes.charts import check_figure, comparison_figure, direction_figures
from core.questions.causes.check_text import check_finding
from core.questions.causes.comparison import compare_methods
from core.questions.causes.drawing.animation import formation_figure
from core.questions.causes.formation import watch_formation
from core.questions.causes.graph import Graph
from core.questions.causes.method_text import comparison_story, direction_caption, pair_story
from core.questions.causes.pair import pair_direction
from core.samples import SAMPLES
from core.stats.checks import WORST_FIRST
from core.tables.schema import Table
from pages.widgets import causal_graph, controls, jobs, show, state


def checks(graph: Graph) -> None:
    if not graph.checks:
        show.info("The checks come with the resamples. Set “Resamples” above 0, under “Advanced”.")
    for check in sorted(graph.checks, key=lambda check: WORST_FIRST.index(check.status)):
        finding = check_finding(graph, check)
        if check.status == "passed":
            show.findings(finding)
            continue
        words, picture = st.container(border=True).columns([2, 3])
        with words:
            show.findings(finding)
        with picture:
            figure = jobs.run(f"Drawing the check of {check.kind}", check_figure, graph, check)
            show.chart(figure, f"The evidence for the check: {finding.title}", key=f"check-{check.kind}")


def formation(search: SearchedTable) -> None:
    try:
        steps = jobs.run("Recording the steps", watch_formation, search.table, search.settings, search.roles)
    except InputError as limit:
        show.info(str(limit))
        return
    alt = "The method's steps, to play or step through"
    causal_graph.fitted_chart("steps", alt, formation_figure, steps)


def comparison(search: SearchedTable, work: state.Workspace) -> None:
    settings = search.settings
    known, sample = work.choices.known_graph, work.dataset.sample
    truth = known.arrows if known else SAMPLES[sample].truth if sample in SAMPLES else ()
    result = jobs.run(
        "Running every method",
        compare_methods,
        search.table,
        settings.knowledge,
        roles=search.roles,
        longest_delay=settings.longest_delay,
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


def pair(table: Table, graph: Graph) -> None:
    names = [name for name in graph.order if table.frame[name].dtype.kind in "biuf"]
    if len(names) < 2:
        show.info("This view compares two columns of numbers, and the graph has fewer.")
        return
    edges = graph.edges[graph.edges["cause"].isin(names) & graph.edges["effect"].isin(names)]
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
    result = jobs.run("Fitting both directions", pair_direction, table, first, second)
    show.story(pair_story(result))
    for side, direction in zip(st.columns(2), (result.forward, result.backward), strict=True):
        with side:
            show.text(direction_caption(direction))
            for figure, shown in zip(direction_figures(direction), ("curve", "noise"), strict=True):
                alt = f"The {shown}, if {direction.cause} is the cause"
                show.chart(figure, alt, key=f"{shown}-{direction.cause}")
