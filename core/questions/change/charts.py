"""A change as a waterfall: from the earlier span, through its parts, to the later one."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from ...charts import (
    BLUE,
    GREY,
    PERCENT,
    by_sign,
    canvas,
    dots,
    faded,
    line,
    literal,
    row_axis,
    row_bars,
)
from ...stats.arrays import ratio
from ...words import capitalised, counted, shortened
from .result import ExplainedChange
from .text import explained_parts, gap, measure_name, scale_of, size

MOST_BARS = 8
_LONGEST_LABEL = 32
_EFFECT_WORDS = {
    "rate": "Change within each group",
    "mix": "Mix",
    "price": "Price",
    "volume": "Volume",
    "like_for_like": "Like for like",
    "new": "New series",
    "closed": "Closed series",
}

"""Periods shown on each side."""


@dataclass(frozen=True)
class Bar:
    label: str
    amount: float
    part: str | None = None
    """The one part that it stands for, into which a click can drill."""


def part_bars(change: ExplainedChange) -> list[Bar]:
    """The largest like-for-like parts, the rest of them, and then what opened and closed."""
    parts = change.parts[change.parts["status"] == "continuing"]
    parts = parts.sort_values("like_for_like", key=abs, ascending=False, kind="stable")
    count = len(parts) if len(parts) <= MOST_BARS + 1 else MOST_BARS
    largest = parts.iloc[:count].sort_values("like_for_like", ascending=change.total < 0, kind="stable")
    bars = [Bar(row.part, row.like_for_like, row.part) for row in largest.itertuples()]
    rest = change.like_for_like - sum(bar.amount for bar in bars)
    if len(parts) > count or not np.isclose(rest, 0, atol=1e-9 * abs(change.before)):
        bars.append(Bar(counted(len(parts) - count, "other") if len(parts) > count else "Others", rest))
    for status, names in (("new", change.new), ("closed", change.closed)):
        if amount := change.effects[status]:
            whole = change.parts[change.parts["status"] == status]
            single = len(whole) == 1 and np.isclose(whole["contribution"].iloc[0], amount)
            part = whole["part"].iloc[0] if single else None
            who = part or (names[0] if len(names) == 1 else counted(len(names), "series", "series"))
            bars.append(Bar(f"{status.capitalize()}: {who}", amount, part))
    return bars


def effect_bars(change: ExplainedChange) -> list[Bar]:
    kept = (name for name, amount in change.effects.items() if amount or name not in ("new", "closed"))
    return [Bar(_EFFECT_WORDS[name], change.effects[name]) for name in kept]


def explained_bars(change: ExplainedChange) -> list[Bar]:
    bars = [Bar(capitalised(name), part) for name, part in explained_parts(change).items()]
    bars += [
        Bar(_EFFECT_WORDS[name], part) for name, part in change.effects[["new", "closed"]].items() if part
    ]
    return [*bars, Bar("Not explained", change.total - sum(bar.amount for bar in bars))]


def waterfall(change: ExplainedChange, bars: list[Bar]) -> go.Figure:
    """The axis need not start at zero, so the two totals are points and not bars."""
    factor = scale_of(change)[0]
    amounts = factor * np.array([bar.amount for bar in bars])
    ends = factor * change.before + np.r_[0, np.cumsum(amounts)]
    rows = np.arange(1, len(bars) + 1)
    labels = [*(name.removeprefix("the ") for name in change.names), *(bar.label for bar in bars)]
    labels = [labels[0], *labels[2:], labels[1]]
    texts = [gap(change, bar.amount).replace("percentage ", "") for bar in bars]
    room = 0.22 * (np.ptp(ends) or abs(ends[0]) or 1.0)
    steps = row_bars(amounts.tolist(), "", by_sign(amounts), y=rows, base=ends[:-1].tolist(), width=0.64) | {
        "text": [literal(text) for text in texts],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [literal(f"{bar.label}: {text}") for bar, text in zip(bars, texts, strict=True)],
        "hoverinfo": "text",
    }
    across = [x for end in ends.tolist() for x in (end, end, None)]
    down = [y for row in range(len(ends)) for y in (row, row + 1, None)]
    thread = line(across, down, "", faded(GREY, 0.6), 1, hoverinfo="skip")
    totals = dots(ends[[0, -1]].tolist(), [0, len(bars) + 1], "", GREY, 13, "diamond") | {
        "mode": "markers+text",
        "text": [f"<b>{literal(size(change, total))}</b>" for total in (change.before, change.after)],
        "textposition": ["middle right" if end < ends.mean() else "middle left" for end in ends[[0, -1]]],
        "hoverinfo": "skip",
    }
    names = [literal(shortened(label, _LONGEST_LABEL)) for label in labels]
    names[0], names[-1] = (f"<b>{names[end].replace(' from ', '<br>from ')}</b>" for end in (0, -1))
    return canvas(
        _axis_title(change),
        " | ".join(change.by) if any(bar.part for bar in bars) else "Part of the change",
        height=max(240, 90 + 28 * len(labels)),
        traces=[steps, thread, totals],
        showlegend=False,
        margin={"t": 10, "r": 40},
        xaxis={"range": [float(ends.min() - room), float(ends.max() + room)], "zeroline": False},
        yaxis=row_axis(names),
    )


def own_changes(change: ExplainedChange) -> go.Figure:
    """Each part's change as a share of itself, for parts that cannot be added."""
    parts = change.parts
    shares = ratio((parts["after"] - parts["before"]).to_numpy(), parts["before"].to_numpy(), 0.0)
    bars = row_bars(shares.tolist(), "", by_sign(shares), hovertemplate="%{x:+.1%}<extra></extra>")
    names = [literal(shortened(label, _LONGEST_LABEL)) for label in parts["part"]]
    return canvas(
        f"Change in {measure_name(change)}",
        change.by[0],
        height=120 + 32 * len(names),
        traces=[bars],
        showlegend=False,
        xaxis=PERCENT,
        yaxis=row_axis(names),
    )


def side_by_side(change: ExplainedChange) -> go.Figure:
    """The two spans laid over each other, period by period."""
    factor = scale_of(change)[0]
    panel = change.panel
    traces = [
        line(np.arange(1, len(course) + 1), factor * course, literal(name), colour, 1.5)
        | {
            "mode": "lines" if course.notna().all() else "lines+markers",
            "text": [panel.when(stamp) for stamp in course.index],
            "hovertemplate": "%{text}: %{y:,.4~r}<extra></extra>",
        }
        for course, name, colour in zip(change.courses, change.names, (GREY, BLUE), strict=True)
    ]
    x_title = f"{capitalised(panel.unit)} of each span"
    return canvas(x_title, _axis_title(change), height=320, traces=traces, hovermode="x unified")


def _axis_title(change: ExplainedChange) -> str:
    unit = scale_of(change)[1]
    return f"{measure_name(change)} ({unit})" if unit else measure_name(change)
