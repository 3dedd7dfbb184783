import json
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pydot
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import discover
from core.questions.causes.drawing.animation import formation_figure
from core.questions.causes.drawing.figure import (
    first_focus,
    graph_figure,
    label_spots,
    layout_for,
    result_figure,
    true_edges,
    visible_part,
)
from core.questions.causes.drawing.files import to_dot, to_graphml, to_svg
from core.questions.causes.drawing.layout import Box, lay_out, wrapped
from core.questions.causes.drawing.strokes import strokes
from core.questions.causes.formation import watch_formation
from core.questions.causes.settings import CausalSettings
from core.questions.causes.simulation import random_problem, simulate

AWKWARD = ['<b>price</b> & "tax"', "back\\", "売上 $x$"]


@given(st.integers(2, 30), st.sampled_from([0, 0.5, 2]), st.integers(0, 999))
def test_causes_stand_above_effects_and_nothing_runs_through_a_node(count, density, seed):
    frame, weights = random_problem(count, 5, arrows_each=density, seed=seed)
    long = {name: name + " of a longer name" * (index % 3) for index, name in enumerate(frame.columns)}
    layout = lay_out(list(long.values()), [(long[cause], long[effect]) for cause, effect in weights])
    boxes = np.array([(box.x, box.y, box.width, box.height) for box in layout.boxes.values()])
    for first, second in combinations(boxes, 2):
        assert (np.abs(first[:2] - second[:2]) >= (first[2:] + second[2:]) / 2).any()
    assert (np.abs(boxes[:, 0] - layout.width / 2) + boxes[:, 2] / 2 <= layout.width / 2 + 1e-6).all()
    assert all(" ".join(box.lines) == name for name, box in layout.boxes.items())
    for (cause, effect), route in layout.routes.items():
        assert layout.boxes[cause].y < layout.boxes[effect].y
        points = np.linspace(route[:-1], route[1:], 8).reshape(-1, 1, 2)
        assert not (np.abs(points - boxes[:, :2]) < boxes[:, 2:] / 2 - 0.01).all(axis=2).any()


def test_only_directed_edges_have_heads():
    edges = true_edges([("a", "b"), ("b", "c")]).assign(directed=[True, False])
    (heads,) = [
        trace for trace in graph_figure(list("abc"), edges).data if trace.marker.symbol == ("arrow-down",)
    ]
    assert len(heads.x) == 1


@pytest.fixture(scope="module")
def awkward():
    a, b, c = AWKWARD
    return discover(simulate(AWKWARD, {(a, b): 1.0, (b, c): -1.0}, 800), resamples=20)


def test_names_are_drawn_as_typed_and_verdicts_show_without_colour(awkward):
    figure = graph_figure(awkward.order, awkward.edges.assign(verdict=["confident", "weak"]))
    texts = [text for trace in figure.data for text in trace.text or ()]
    assert any("&lt;b&gt;price" in text for text in texts)
    assert {"+", "−"} <= set(texts)
    assert (
        len(
            {
                trace.line.dash
                for trace in figure.data
                if trace.line.dash and trace.showlegend is False and len(trace.x)
            }
        )
        == 2
    )


@pytest.mark.filterwarnings("ignore::pyparsing.PyparsingDeprecationWarning")
def test_files_hold_the_graph_with_its_names_intact(awkward):
    read = nx.parse_graphml(to_graphml(awkward.order, awkward.edges))
    assert list(read.edges) == [tuple(AWKWARD[:2]), tuple(AWKWARD[1:])]
    assert read.edges[AWKWARD[1:]]["weight"] == pytest.approx(-1, abs=0.1)
    assert set(AWKWARD) <= {
        element.text for element in ElementTree.fromstring(to_svg(awkward.order, awkward.edges)).iter()
    }
    (dot,) = pydot.graph_from_dot_data(to_dot(awkward.order, awkward.edges))
    assert [json.loads(dot.get_node(str(place))[0].get_label()) for place in range(3)] == AWKWARD
    assert [(edge.get_source(), edge.get_destination()) for edge in dot.get_edges()] == [
        ("0", "1"),
        ("1", "2"),
    ]


def test_a_large_graph_is_drawn_around_one_column():
    graph = discover(random_problem(60, 600)[0], resamples=0)
    centre = first_focus(graph)
    names, edges = visible_part(graph, centre)
    ends = graph.edges[["cause", "effect"]]
    assert set(ends[(ends == centre).any(axis="columns")].to_numpy().flat) <= set(names)
    assert len(names) <= 25
    assert len(edges) < len(graph.edges)
    assert result_figure(graph, centre).layout.height < result_figure(graph).layout.height


@pytest.mark.parametrize(("method", "first"), [("auto", "<b>Round 1"), ("ica", "<b>ICA finds")])
def test_each_stage_is_a_frame_with_its_caption(method, first):
    formation = watch_formation(random_problem(5, 200)[0], CausalSettings(method=method))
    frames = formation_figure(formation).frames
    assert len(frames) == len(formation.stages)
    assert frames[0].layout.title.text.startswith(first)
    assert frames[-1].layout.title.text.startswith("<b>Done")
    signs = [
        len(trace.x) > 0 for trace in frames[-1].data if trace.type == "scatter" and trace.mode == "lines"
    ]
    assert signs == [False, *(sign in np.sign(formation.stages[-1].matrix) for sign in (1, -1))]


def test_links_and_directions_are_drawn_apart():
    edges = true_edges([("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")]).assign(
        verdict=["confident", "confident", "uncertain", "weak"], direction=["roles", "noise", "none", "roles"]
    )
    drawn = {stroke.link[0]: (stroke.dash == "solid", stroke.head) for stroke in strokes(edges)}
    assert drawn == {"a": (True, True), "b": (True, True), "c": (False, False), "d": (False, True)}


def test_delays_are_written_on_one_arrow_a_pair_which_may_run_upwards():
    edges = true_edges([("ads", "sales"), ("ads", "sales"), ("sales", "ads")]).assign(
        delay=[0, 2, 1], weight=1.0
    )
    figure = graph_figure(["ads", "sales"], edges, period="week")
    assert [each.text for each in figure.layout.annotations] == ["up to 2 weeks later", "1 week later"]
    assert ("arrow-down", "arrow-up") in [trace.marker.symbol for trace in figure.data]
    judged = edges.assign(verdict="confident")
    assert nx.parse_graphml(to_graphml(["ads", "sales"], judged)).number_of_edges() == 3
    assert all("1 week later" in write(["ads", "sales"], judged, "week") for write in (to_svg, to_dot))


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("compressive_strength", ["compressive_", "strength"]),
        ("YearsSinceLastPromotion", ["YearsSinceLast", "Promotion"]),
        ("superplasticizer", ["superplasticizer"]),
        ("Engine size (cu in)", ["Engine size", "(cu in)"]),
    ],
)
def test_names_break_between_words(name, lines):
    assert wrapped(name, 15) == lines


def test_no_label_covers_another_among_33_columns():
    arrows = list(random_problem(33, 10, arrows_each=1.5)[1])
    edges = true_edges((f"Reactor {a} valve", f"Reactor {b} valve") for a, b in arrows)
    edges = edges.assign(delay=np.arange(len(edges)) % 5, weight=1.0)
    layout = layout_for([f"Reactor x{n + 1} valve" for n in range(33)], edges)
    labels = label_spots(layout, strokes(edges, period="3-minute period"))
    assert len(labels) > 8 and {stroke.label for stroke, _ in labels} >= {"12 minutes later"}
    signs = [Box(x, y, 12, 12, ()) for x, y in layout.middles.values()]
    boxes = [*layout.boxes.values(), *(spot for _, spot in labels), *signs]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
