"""A chart that takes clicks anywhere, also from the keyboard. Plotly's own take them only on a mark."""

from collections.abc import Callable
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from pages.widgets import show

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STYLE = """<style>
.st-key-pad {position: relative; cursor: crosshair; border-radius: 6px; touch-action: manipulation}
.st-key-pad * {pointer-events: none !important}
.st-key-pad:focus-visible {outline: 2px solid #2E8FCB}
.st-key-pad:focus-visible::after {content: ""; position: absolute; left: var(--x); top: var(--y); width: 18px;
  height: 18px; margin: -9px; border: 3px solid #D55E00; border-radius: 50%; box-sizing: border-box}
</style>"""


def pad(figure: go.Figure, alt: str, clicked: Callable[[float, float], None], steps: tuple[int, int]) -> None:
    """`clicked` gets each place, in the axes' units. The arrow keys cross the chart in so many `steps`."""

    def take() -> None:
        sent = st.session_state["pad-clicks"]["clicks"]
        taken = st.session_state.setdefault("pad-taken", {})
        for count, x, y in sent["clicks"]:
            if count > taken.get(sent["id"], 0):
                taken[sent["id"]] = count
                clicked(float(x), float(y))

    st.html(_STYLE)
    with st.container(key="pad", gap=None):
        show.chart(figure, alt, toolbar=False, key="pad-chart")
        axes = {name: list(figure.layout[f"{name}axis"]["range"]) for name in "xy"}
        listener = st.components.v2.component("pad", js=_SCRIPT)
        listener(
            key="pad-clicks",
            data=axes | {"box": "pad", "label": alt, "steps": steps},
            on_clicks_change=take,
            height=0,
        )
