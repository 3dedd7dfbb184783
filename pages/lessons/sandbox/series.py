"""Build series from patterns, and see TRMF take them apart."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.lessons.patterns import HORIZON, STEPS, monthly_table
from core.lessons.sandbox import series
from core.lessons.sandbox.series import Mixture, Pattern

from .. import common
from ..patterns import send_series
from .bench import Bench


def _pattern_controls(bench: Bench[Mixture], place: int, pattern: Pattern) -> None:
    def control(widget: Any, label: str, name: str, *args: Any, **options: Any) -> None:
        bench.control(
            widget,
            label,
            getattr(pattern, name),
            lambda world, value: world.with_pattern(place, **{name: value}),
            *args,
            key=f"{name}-{place}",
            **options,
        )

    control(st.selectbox, f"Pattern {place + 1}", "kind", series.KINDS, help="Every series holds some of it.")
    with st.container(horizontal=True):
        control(
            st.number_input,
            "Months",
            "period",
            3,
            series.LONGEST_LAG,
            width=105,
            disabled=pattern.kind not in series.PERIODIC,
            help="How often it repeats.",
        )
        control(
            st.number_input,
            "Strength",
            "strength",
            0.1,
            2.0,
            step=0.1,
            format="%.1f",
            width=105,
            help="Its standard deviation.",
        )


def _controls(bench: Bench[Mixture]) -> int:
    world = bench.world
    patterns, table, method = common.controls().tabs(["Patterns", "Table", "TRMF"])
    with patterns:
        for place, pattern in enumerate(world.patterns):
            _pattern_controls(bench, place, pattern)
        with st.container(horizontal=True):
            count = len(world.patterns)
            bench.button(
                "Add one",
                lambda world: replace(world, patterns=(*world.patterns, Pattern("Trend"))),
                disabled=count == series.MOST_PATTERNS,
            )
            bench.button(
                "Remove the last",
                lambda world: replace(world, patterns=world.patterns[:-1]),
                disabled=count == 1,
            )
    with table:
        bench.field(
            st.slider,
            "Series",
            "series",
            series.HIGHEST_RANK,
            series.MOST_SERIES,
            help="Each mixes the patterns in its own way.",
        )
        bench.field(
            st.slider, "Noise", "noise", 0.0, 1.0, step=0.1, help="Its standard deviation, in every cell."
        )
        bench.field(
            st.slider,
            "Share of cells hidden",
            "share",
            0.0,
            0.8,
            step=0.1,
            help="At random, beside those that you click.",
        )
        st.toggle(
            "A click hides the whole month", key="sandbox-months", help="Then only the lags can fill it."
        )
        with st.container(horizontal=True):
            bench.button("Undo my clicks", lambda world: replace(world, cells=()), disabled=not world.cells)
            bench.button("Start again", lambda _: Mixture())
    with method:
        bench.field(
            st.slider, "Rank", "rank", 1, series.HIGHEST_RANK, help="How many patterns TRMF looks for."
        )
        bench.control(
            st.multiselect,
            "Lags",
            list(world.lags),
            lambda world, value: replace(world, lags=tuple(sorted(value))),
            range(1, series.LONGEST_LAG + 1),
            help="How many months back a pattern may look.",
        )
        for label, name, tip in (
            ("Penalty on F", "lambda_f", "What large mixes cost."),
            ("Penalty on X", "lambda_x", "What it costs a pattern to stray from its own rhythm."),
            ("Penalty on the lag weights", "lambda_w", "What large lag weights cost."),
        ):
            bench.field(st.select_slider, label, name, series.PENALTIES, format_func="{:g}".format, help=tip)
    return common.seed()


def _factors(bench: Bench[Mixture]) -> int:
    seed = _controls(bench)

    def clicked(x: float, y: float) -> None:
        bench.edit(
            lambda world: world.clicked(x, y, whole_month=st.session_state.get("sandbox-months", False))
        )

    bench.present(
        series.factors_view,
        seed,
        cells=lambda: [*st.columns(2), *st.columns([1, 3])],
        alts=["The table Y", "F times X", "The mixes F", "The patterns X"],
        clicked=clicked,
        steps=(STEPS + HORIZON, bench.world.series),
        hint="Click a cell of Y to hide it. Blue is high, and orange is low.",
    )
    return seed


def _patterns(bench: Bench[Mixture]) -> int:
    seed = _controls(bench)
    alts = ["The true patterns, and those recovered", "The lag weights of each of TRMF's patterns"]
    bench.present(series.patterns_view, seed, cells=lambda: st.columns([3, 2]), alts=alts)
    return seed


def _one(bench: Bench[Mixture]) -> int:
    shown = common.controls().slider("Series to show", 1, bench.world.series, help="Its row in the table.")
    seed = _controls(bench)
    bench.present(
        series.series_view,
        seed,
        shown,
        cells=lambda: st.columns(1),
        alts=["One series, with TRMF's estimate"],
    )
    return seed


def lesson() -> None:
    common.begin("Can your patterns be found in their mixes?")
    bench = Bench(Mixture)
    views = {"Y and F times X": _factors, "Patterns and lags": _patterns, "One series": _one}
    seed = views[common.part("building-series", views)](bench)
    common.follow_up(
        [
            "Lower the rank to 1. Which pattern is lost? Then raise it to 6, and add noise.",
            "Take away a lag that a pattern repeats at. What suffers: the hidden cells, or the future?",
            "Hide some whole months. What fills them, when no series has a value?",
        ],
        r"""
TRMF standardises each series, and minimises, over the cells that it sees,
$$
\sum (Y - F X)^2 + \lambda_f \lVert F \rVert^2
+ \frac{\lambda_x}{2} \sum_{r, t} \Big(x_{rt} - \sum_l w_{rl}\, x_{r, t-l}\Big)^2
+ \lambda_w \lVert W \rVert^2 ,
$$
with a small cost on the size of $X$ too. For any invertible $A$, $F X = (F A^{-1})(A X)$, so the cells fix
the patterns only up to a mix. The lags prefer mixes that each have a simple rhythm. "Recovered" is the mix
of TRMF's patterns that is nearest to each true one.
""",
    )
    bench.for_teachers(seed)
    send_series("Built series", monthly_table(common.simulate(series.mix, bench.world, seed).seen[:STEPS]))
