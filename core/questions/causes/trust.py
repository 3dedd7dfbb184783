"""The one scale on which pages and pictures tell how far an edge can be trusted."""

import pandas as pd

TRUST = {"confident": "High", "uncertain": "Medium", "weak": "Low", "required": "Yours"}
"""By the edge's verdict."""
MEANINGS = (
    "High trust: the link and its direction both hold up. Medium: the link does, but its direction or its "
    "size is in doubt. Low: it may be chance."
)


def has_head(edges: pd.DataFrame) -> pd.Series:
    """Which edges are arrows. The others are only listed the way that fits best."""
    return edges["directed"] & (edges["direction"] != "none" if "direction" in edges else True)
