"""The parts of a change, as a table to read."""

import pandas as pd

from .result import ExplainedChange
from .text import scale_of

_AMOUNTS = {
    "before": "Before",
    "after": "After",
    "contribution": "Part of the change",
    "like_for_like": "Like for like",
    "new": "New",
    "closed": "Closed",
    "rate": "From its own average",
    "price": "From price",
    "volume": "From volume",
    "mix": "From mix",
}
_SHARES = {"share_before": "Weight before (%)", "share_after": "Weight after (%)"}


def parts_table(change: ExplainedChange) -> pd.DataFrame:
    parts = change.parts.reset_index(drop=True)
    if not (change.new or change.closed):
        parts = parts.drop(columns=["like_for_like", "new", "closed"])
    factor = scale_of(change)[0]
    table = {"Part": parts["part"]}
    table |= {title: factor * parts[name] for name, title in _AMOUNTS.items() if name in parts}
    table |= {title: 100 * parts[name] for name, title in _SHARES.items() if name in parts}
    if not change.subject.averaged:
        table["Its own change (%)"] = 100 * parts["contribution"] / parts["before"].where(parts["before"] > 0)
    return pd.DataFrame(table)
