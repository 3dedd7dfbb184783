"""Draw a graph, and see the methods look for it."""

import streamlit as st

from core.lessons.marking import KEY
from core.lessons.sandbox import discovery, graph
from core.lessons.sandbox.graph import Drawing
from core.questions.causes.drawing.animation import formation_figure
from core.questions.causes.formation import watch_formation
from core.questions.causes.settings import METHOD_NAMES, CausalSettings, Method
from pages.widgets import causal_graph, show

from .. import common
from .bench import Bench

_PICKED, _COLUMN, _FROM, _TO = "sandbox-picked", "sandbox-column", "sandbox-from", "sandbox-to"
_MATHEMATICS: dict[Method, str] = {
    "ica": r"""
The graph says $\mathbf x = B \mathbf x + \mathbf e$, so $\mathbf e = (I - B)\, \mathbf x$. ICA finds a
matrix $W$ that makes $W \mathbf x$ independent. But independent noises stay so if they are swapped or
rescaled, so $W = P D\, (I - B)$ for an unknown permutation $P$ and diagonal $D$.

**Permuting.** No column causes itself, so $I - B$ has ones on its diagonal. With no loop, it is triangular in
some order of the columns, and then every other order of its rows puts a zero on the diagonal. So just one
order of $W$'s rows has no zero there, and that undoes $P$. Estimates are never quite zero, so the method
takes the order with the least $\sum_i 1 / |W_{ii}|$, in which one small entry is costly.

**Scaling.** Row $i$ is now $d_i$ times column $i$'s equation, and its diagonal entry, which should be 1, is
$d_i$ itself. Dividing by it undoes $D$, sign and all. Then $B = I - W$.

For $x \to y$ with a weight of 0.8, $W$ might be $\begin{pmatrix} 1.6 & -2 \\ 3 & 0 \end{pmatrix}$.
The 0 cannot stand on the diagonal, so the rows are swapped. Divided by 3 and by $-2$,
they are $(1, 0)$ and $(-0.8, 1)$:
$e_x = x$, and $e_y = y - 0.8\,x$.
""",
    "direct": r"""
Regress every other column on a candidate. Only a column with no cause leaves residuals that are all
independent of it, unless the noise is Gaussian. Each bar adds up the evidence against one candidate. The
winner is regressed out of the rest, which again follow a linear graph, and the next round begins. Once the
order is known, each column keeps the earlier ones that it needs.
""",
    "pc": r"""
Two columns with no arrow between them become independent once the right others are held fixed. PC tries none,
then one, then two, and removes each link that it can part. If $x$ and $z$ were parted without their shared
neighbour $y$, then $x \to y \leftarrow z$. Further arrows follow wherever the reverse would make a loop or
another such collider.
""",
    "ges": r"""
A graph's score is its log-likelihood, less $\frac12 \ln n$ for each edge. Graphs with the same links
and colliders score alike, so GES moves among whole classes of them. It adds the best edge while any helps,
and then removes the worst while any does not pay.
""",
}


def _clicked(bench: Bench[Drawing], x: float, y: float) -> None:
    name, picked = bench.world.at(x, y), st.session_state.pop(_PICKED, None)
    if picked not in bench.world.names:
        if name is None:
            bench.edit(lambda world: world.added((x, y)))
        st.session_state.update(
            {_PICKED: name, _COLUMN: bench.world.names.index(name) if name else len(bench.world.names) - 1}
        )
    elif name is None:
        bench.edit(
            lambda world: world.with_column(
                picked, x=round(min(max(x, 0.05), 0.95), 2), y=round(min(max(y, 0.06), 0.94), 2)
            )
        )
    elif name != picked:
        bench.edit(lambda world: world.joined(picked, name))
        st.session_state.update({_FROM: bench.world.names.index(picked), _TO: bench.world.names.index(name)})


def _one_of(label: str, names: list[str], key: str, start: int, help: str) -> str:
    """Kept by its place, so that it outlives a new name."""
    st.session_state[key] = min(st.session_state.get(key, start), len(names) - 1)
    return names[st.selectbox(label, range(len(names)), key=key, format_func=names.__getitem__, help=help)]


def _arrow_controls(bench: Bench[Drawing]) -> None:
    names = bench.world.names
    with st.container(horizontal=True):
        cause, effect = (
            _one_of("From", names, _FROM, 0, "The cause."),
            _one_of("To", names, _TO, 1, "The effect."),
        )
    edge = bench.world.edge(cause, effect)
    bench.control(
        st.slider,
        "Weight",
        edge.weight,
        lambda world, value: world.with_edge(cause, effect, weight=round(value, 1)),
        -2.0,
        2.0,
        step=0.1,
        disabled=cause == effect,
        help="What one unit of the cause adds. At 0 there is no arrow.",
    )
    bench.control(
        st.selectbox,
        "Shape of the link",
        edge.curve,
        lambda world, value: world.with_edge(cause, effect, curve=value),
        list(graph.CURVES),
        disabled=not edge.weight,
        help="All four methods assume straight links. A curve is marked ~.",
    )


def _column_controls(bench: Bench[Drawing]) -> None:
    name = _one_of("Column", bench.world.names, _COLUMN, 0, "The column to change.")
    column = bench.world.columns[bench.world.names.index(name)]
    shapes = {noise: shape for shape, noise in graph.SHAPES.items()}
    bench.control(
        st.text_input,
        "Name",
        name,
        lambda world, value: world.with_column(name, name=value.strip()),
        max_chars=graph.LONGEST_NAME,
        help="Call it what you like.",
    )
    bench.control(
        st.selectbox,
        "Its noise",
        column.noise,
        lambda world, value: world.with_column(name, noise=value),
        list(shapes),
        format_func=shapes.get,
        help="What its causes do not explain. It has a variance of 1.",
    )
    bench.control(
        st.checkbox,
        "Hidden",
        column.hidden,
        lambda world, value: world.with_column(name, hidden=value),
        help="It still acts, but is left out of the table.",
    )
    with st.container(horizontal=True):
        bench.button("Add a column", lambda world: world.added())
        bench.button("Remove it", lambda world: world.without(name))


def _method() -> Method:
    names = {METHOD_NAMES[method]: method for method in discovery.METHODS}
    return names[
        common.controls().selectbox(
            "Method",
            list(names),
            key="method",
            **common.SHAREABLE,
            help="As on Find causes, without resamples.",
        )
    ]


def _rows(bench: Bench[Drawing]) -> int:
    with common.controls():
        bench.field(
            st.select_slider, "Rows", "rows", graph.ROWS, help="How many rows are simulated from your graph."
        )
    return common.seed()


def _draw(bench: Bench[Drawing]) -> int:
    method = _method()
    with common.controls():
        arrow, column = st.tabs(["An arrow", "A column"])
        with arrow:
            _arrow_controls(bench)
        with column:
            _column_controls(bench)
    seed, picked = _rows(bench), st.session_state.get(_PICKED)
    with common.controls():
        bench.button("Start again", lambda _: Drawing(), help="Return to the first graph.")
    hint = (
        f"From “{picked}” to which column? Or click an open place to move it there."
        if picked in bench.world.names
        else "Click two columns to add or remove an arrow, or an open place to add a column."
    )
    alts = ["Your graph", "The graph that the method finds"]
    bench.present(
        discovery.draw_view,
        seed,
        method,
        picked,
        cells=lambda: st.columns(2),
        alts=alts,
        clicked=lambda x, y: _clicked(bench, x, y),
        hint=hint,
    )
    show.caption(KEY)
    common.follow_up(
        [
            (
                "Give every column Gaussian noise. Which arrows does the method still get right, and is "
                "that luck?"
            ),
            "Hide a column with two effects. What does the method draw in its place?",
            "Make two paths cancel: 1 and 1 along one, and −1 directly. Try PC, and then DirectLiNGAM.",
        ],
        r"""
Each column is the sum of its causes, times their weights, and its own noise:
$x_j = \sum_i b_{ji}\, g_{ji}(x_i) + e_j$, where $g$ is the link's shape. The method sees only the rows.
""",
    )
    return seed


def _compare(bench: Bench[Drawing]) -> int:
    seed = _rows(bench)
    alts = ["The true graph", *(f"{METHOD_NAMES[method]}'s graph" for method in discovery.METHODS)]
    bench.present(
        discovery.compare_view, seed, cells=lambda: [*st.columns(3), *st.columns(3)[1:]], alts=alts, hint=KEY
    )
    return seed


def _watch(bench: Bench[Drawing]) -> int:
    method, seed = _method(), _rows(bench)
    with common.stage():
        steps = common.simulate(watch_formation, bench.world.simulate(seed), CausalSettings(method=method))
        causal_graph.fitted_chart(
            "steps", "The method's steps, to play or step through", formation_figure, steps
        )
    st.markdown(_MATHEMATICS[method])
    return seed


def _more_rows(bench: Bench[Drawing]) -> int:
    seed = common.seed()
    hint = "A link that PC or GES leaves without a direction is no mistake here."
    bench.present(
        discovery.rows_view,
        seed,
        cells=lambda: st.columns([3, 2]),
        alts=["Mistakes by rows", "Your graph"],
        hint=hint,
    )
    return seed


def _doing(bench: Bench[Drawing]) -> int:
    names = bench.world.seen
    with common.controls():
        lever = _one_of("Set", names, "sandbox-lever", 1, "The column that you set by hand.")
        value = common.slider("To", "to", -3.0, 3.0, 2.0, 0.5, "Its causes no longer count.")
        outcome = _one_of(
            "And look at",
            [name for name in names if name != lever],
            "sandbox-outcome",
            len(names),
            "The outcome.",
        )
    seed = _rows(bench)
    alts = ["Seeing against doing", "The graph, without the arrows into the column that is set"]
    bench.present(
        discovery.doing_view, seed, lever, outcome, value, cells=lambda: st.columns([3, 2]), alts=alts
    )
    common.follow_up(
        [
            "Set an effect, and look at its cause.",
            "Find a pair for which seeing and doing agree. What do such pairs share?",
        ],
        r"""
Seeing is $\mathbb E[y \mid x = d]$. Doing is $\mathbb E[y \mid \operatorname{do}(x = d)]$: the equation
of $x$ is replaced by $x = d$, and the others stay. Both averages come from 100,000 rows of your graph.
""",
    )
    return seed


def lesson() -> None:
    common.begin("Can your graph be found from its rows?")
    bench = Bench(Drawing)
    views = {
        "Draw": _draw,
        "Compare": _compare,
        "Step by step": _watch,
        "More rows": _more_rows,
        "Set a column": _doing,
    }
    seed = views[common.part("drawing-graph", views)](bench)
    bench.for_teachers(seed)
    common.send("Drawn graph", bench.world.simulate(seed), "causes", "Find causes")
