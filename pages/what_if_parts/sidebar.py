"""The controls of What if."""

import math
from dataclasses import replace

import streamlit as st

from core.causal.effects.settings import WhatIfSettings
from core.causal.effects.what_if import usual_high
from core.causal.graph import Graph
from core.words import number
from pages.widgets import controls, show, state

_METHOD_HELP = """\
**Automatic** runs DirectLiNGAM, then searches for a better order. It makes the fewest mistakes.

**DirectLiNGAM** and **ICA-LiNGAM** are the textbook methods.

**PC** and **GES** also work with bell-shaped noise, but leave some edges without a direction."""


def what_if_settings(graph: Graph, start: WhatIfSettings) -> WhatIfSettings:
    names = graph.order
    cause = controls.choose("If I change", names, start.cause, key="what-if-cause", help="The cause.")
    outcome = controls.choose(
        "What happens to",
        [name for name in reversed(names) if name != cause],
        start.outcome,
        key="what-if-outcome",
        help="The outcome.",
    )
    level = st.expander("Advanced").select_slider(
        "Interval",
        sorted({0.8, 0.9, 0.95, 0.99, start.level}),
        start.level,
        lambda share: f"{100 * share:g}%",
        key=state.key("what-if-level"),
        help="How often such an interval should hold the true effect.",
    )
    kept = [(name, value) for name, value in start.values if name in names and cause == start.cause]
    return WhatIfSettings(cause, outcome, tuple(kept), level)


def set_values(graph: Graph, settings: WhatIfSettings) -> WhatIfSettings:
    """The columns to set by hand, at first the cause, each with a box for its value."""
    earlier, row = dict(settings.values), st.container(horizontal=True)
    with row:
        chosen = controls.choose_many(
            "Columns to set",
            graph.order,
            earlier or [settings.cause],
            key=f"what-if-set-{settings.cause}",
            help="Each is held at your value, whatever its own causes do. With none, the cause is set.",
            width=380,
        )
        values = tuple((name, _value(graph, name, earlier)) for name in chosen or [settings.cause])
    return replace(settings, values=values)


def _value(graph: Graph, name: str, earlier: dict[str, float]) -> float:
    mean, spread, low, high = graph.model.summary.loc[name]
    return st.number_input(
        show.plain(f"Set {name} to"),
        value=float(earlier.get(name, usual_high(graph, name))),
        step=10.0 ** math.floor(math.log10(spread)),
        format="%.10g",
        key=state.key(f"what-if-value-{name}"),
        help=f"It averages {number(mean)}, and runs from {number(low)} to {number(high)}.",
        width=200,
    )
