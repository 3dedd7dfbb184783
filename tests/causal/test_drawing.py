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
from core.causal.formation import watch_formation
from core.causal.simulation import random_problem, simulate
from core.figures.graph import graph_figure, hub, result_figure, true_edges, visible_part
from core.figures.graph_files import to_dot, to_graphml, to_svg
from core.figures.graph_formation import formation_figure
from core.figures.graph_layout import lay_out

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
        trace for trace in graph_figure(list("abc"), edges).data if trace.marker.symbol == "arrow-down"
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
        len({trace.line.dash for trace in figure.data if trace.line.dash and trace.showlegend is False}) == 2
    )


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
    centre = hub(graph)
    names, edges = visible_part(graph, centre)
    ends = graph.edges[["cause", "effect"]]
    assert set(ends[(ends == centre).any(axis="columns")].to_numpy().flat) <= set(names)
    assert len(names) <= 25
    assert len(edges) < len(graph.edges)
    assert result_figure(graph, centre).layout.height < result_figure(graph).layout.height


@pytest.mark.parametrize(("method", "first"), [("auto", "<b>Round 1"), ("ica", "<b>ICA finds")])
def test_each_stage_is_a_frame_with_its_caption(method, first):
    formation = watch_formation(random_problem(5, 200)[0], method)
    frames = formation_figure(formation).frames
    assert len(frames) == len(formation.stages)
    assert frames[0].layout.title.text.startswith(first)
    assert frames[-1].layout.title.text.startswith("<b>Done")
