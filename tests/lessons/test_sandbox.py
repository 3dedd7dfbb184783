from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, Roles, answer, discover
from core.lessons.marking import marked_links
from core.lessons.patterns import complete
from core.lessons.sandbox import discovery, points, series
from core.lessons.sandbox.address import LONGEST, decoded, encoded
from core.lessons.sandbox.graph import Column, Drawing, Edge
from core.lessons.sandbox.points import Points, belief_of
from core.lessons.sandbox.series import Mixture, Pattern, mix
from core.questions.causes.formation import watch_formation
from core.questions.causes.method_text import stage_caption
from core.questions.causes.settings import CausalSettings


@pytest.mark.parametrize("basis", ["polynomial", "gaussian", "sigmoid"])
def test_the_posterior_and_its_kernel_are_bishops(basis):
    world = Points(basis=basis, noise=0.2, alpha=0.1)
    belief = belief_of(world, 1)
    design = world.columns(belief.x)
    covariance = np.linalg.inv(world.alpha * np.eye(7) + world.beta * design.T @ design)
    assert belief.covariance == pytest.approx(covariance, rel=1e-5, abs=1e-7)
    assert belief.found.weights == pytest.approx(world.beta * covariance @ design.T @ belief.y, rel=1e-5)
    assert belief.kernel(0.4, belief.x) @ belief.y == pytest.approx(belief.mean(np.array([0.4]))[0])
    assert np.all(np.diff([np.linalg.det(belief.after(count).covariance) for count in range(6)]) < 0)


def test_a_click_adds_a_point_and_one_on_it_takes_it_away():
    world = Points(noise=0.5)
    more = world.clicked(0.42, 1.7, seed=3)
    x, y = more.seen(3)
    assert more.points[-1] == (0.42, 1.7) and y[:-1].tolist() == world.seen(3)[1].tolist()
    assert more.clicked(x[-1], y[-1], seed=3) == world
    for view, options in (
        (points.fit_view, ()),
        (points.kernel_view, (0.5,)),
        (points.weights_view, (0, (0, 1))),
    ):
        assert "nan" not in view(Points(()), 0, *options)[0]


def test_a_loop_is_refused_by_name():
    with pytest.raises(InputError, match="“Sun” → “Swimmers” → “Rescues” → “Sun”"):
        Drawing().joined("Rescues", "Sun")


def test_the_rows_follow_the_drawn_weights_curves_and_hidden_columns():
    world = Drawing(rows=3000).with_edge("Sun", "Ice cream", weight=-1.5, curve="Levels off")
    table = world.simulate(0)
    assert np.polyfit(table["Swimmers"], table["Rescues"], 1)[0] == pytest.approx(0.7, abs=0.04)
    assert np.polyfit(2 * np.tanh(table["Sun"]), table["Ice cream"], 1)[0] == pytest.approx(-1.5, abs=0.05)
    assert world.simulate(0, 50).equals(table.head(50))
    hidden = world.with_column("Swimmers", hidden=True, name="Bathers")
    assert hidden.simulate(0).equals(table.drop(columns="Swimmers"))
    assert hidden.truth() == [("Sun", "Ice cream"), ("Sun", "Rescues")]


def test_seeing_and_doing_match_their_closed_forms():
    world = Drawing()
    for name in world.names:
        world = world.with_column(name, noise="gaussian")
    seeing, doing = discovery.seeing_and_doing(world, 0, "Ice cream", "Rescues", 2.0)
    assert (seeing, doing) == pytest.approx((2 * 0.8 * 0.7 / 1.64, 0), abs=0.07)
    assert discovery.seeing_and_doing(world, 0, "Sun", "Rescues", 2.0) == pytest.approx((1.4, 1.4), abs=0.07)
    assert "never seen at 3" in discovery.doing_view(Drawing(), 0, "Sun", "Rescues", 3.0)[0]


def test_each_kind_of_mistake_has_its_mark():
    found = discovery.found(Drawing(), "direct", 0)
    other = [("Sun", "Ice cream"), ("Swimmers", "Sun"), ("Ice cream", "Rescues")]
    marks = {(link.cause, link.effect): (link.label, link.directed) for link in marked_links(found, other)}
    assert marks == {
        ("Sun", "Ice cream"): ("", True),
        ("Sun", "Swimmers"): ("↺", True),
        ("Swimmers", "Rescues"): ("✗", True),
        ("Ice cream", "Rescues"): ("", False),
    }


def test_more_rows_make_fewer_mistakes():
    mistakes = discovery.mistakes_by_rows(Drawing(), 0)
    assert mistakes.iloc[0].sum() > 3 > 1 >= mistakes.iloc[-1].sum()


@pytest.mark.parametrize("method", ["pc", "ges"])
def test_pc_and_ges_change_one_link_a_step_and_end_on_their_graph(method):
    table = Drawing().joined("Ice cream", "Rescues").simulate(4)
    steps = watch_formation(table, CausalSettings(method=method))
    counts = [int((stage.matrix != 0).sum()) for stage in steps.stages]
    change = {"unlink": -1, "delete": -1, "insert": 1, "collider": 0, "done": 0}
    assert np.diff(counts).tolist() == [change[stage.kind] for stage in steps.stages[1:]]
    edges, last = discover(table, method, resamples=0).edges, steps.stages[-1].matrix
    arrows = {(steps.names[a], steps.names[b]) for a, b in np.argwhere(np.nan_to_num(last))}
    assert arrows == set(edges[edges["directed"]][["cause", "effect"]].itertuples(index=False))
    assert "2 arrows, and 2 links" in stage_caption(steps, steps.stages[-1])


def test_trmf_needs_the_rank_and_the_lags_of_the_patterns():
    world, future = Mixture(), slice(72, None)
    whole = mix(world, 0)
    assert np.corrcoef(whole.recovered.ravel(), whole.patterns.ravel())[0, 1] > 0.97
    assert whole.error(future)[0] < whole.error(future)[1] / 2
    for worse in (replace(world, rank=1), replace(world, lags=(1,))):
        assert mix(worse, 0).error(future)[0] > 1.3 * whole.error(future)[0]


def test_a_click_hides_a_cell_or_a_month():
    world = Mixture(share=0.0).clicked(10.2, 2.9, whole_month=False).clicked(20, 1, whole_month=True)
    assert np.argwhere(np.isnan(mix(world, 0).seen[:72])).tolist() == [
        [9, 2],
        *([19, each] for each in range(12)),
    ]
    assert world.clicked(20, 5, whole_month=False).cells == ((10, 3),)
    unseen = replace(world, cells=tuple((month, 1) for month in range(1, 73)))
    assert "nan" not in series.factors_view(unseen, 0)[0] + series.series_view(unseen, 0, 1)[0]


@pytest.mark.parametrize(("hidden", "seed"), [(0.4, 4), (0.4, 2), (0.7, 4)])
def test_hidden_cells_are_neither_closed_series_nor_growth(hidden, seed):
    table = complete(hidden, 0.8, seed).table
    names = list(table)[1:]
    found = answer(
        table, "forecast", roles=Roles(time="Month", measures=dict.fromkeys(names, "amount")), value=names
    )
    assert not found.result.panel.ended.any() and not found.caveats
    assert "Like for like" in found.headline and "0% more" not in found.headline


def test_the_largest_worlds_fit_in_an_address():
    rng = np.random.default_rng(0)
    names = ["".join(map(chr, rng.integers(0x4E00, 0x9FFF, 12))) for _ in range(8)]
    worlds = [
        Points(
            tuple(
                zip(
                    rng.uniform(size=100).round(3).tolist(),
                    rng.uniform(-2, 2, 100).round(2).tolist(),
                    strict=True,
                )
            )
        ),
        Drawing(
            tuple(Column(name, *rng.uniform(size=2).round(2).tolist()) for name in names),
            tuple(Edge(a, b, round(rng.uniform(0.1, 2), 1)) for a, b in combinations(names, 2)),
        ),
        Mixture(
            (Pattern(),) * 4,
            cells=tuple(map(tuple, rng.integers(1, [72, 30], (150, 2)).tolist())),
            lags=tuple(range(1, 25)),
        ),
    ]
    for world in worlds:
        assert len(encoded(world)) <= LONGEST and decoded(encoded(world)) == world


@given(st.integers(0, 150), st.text(max_size=3))
def test_a_damaged_address_gives_a_message_or_the_same_world(place, text):
    code = encoded(Drawing())
    try:
        assert decoded(code[:place] + text + code[place + 1 :]) == Drawing()
    except InputError as error:
        assert "damaged" in str(error)
    with pytest.raises(InputError, match="damaged"):
        decoded(code[:place])
