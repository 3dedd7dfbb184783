"""One analysis, ready to be shown in a report or a workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from ..narration.story import Story


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: go.Figure
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    story: Story
    charts: Sequence[Chart]
    tables: Mapping[str, pd.DataFrame]
    """The workbook's sheets, by name."""
    brief: pd.DataFrame | None = None
    """The table that the report shows, if one would help its reader."""
    notes: tuple[str, ...] = ()
    evidence: Sequence[Chart] = ()
    """The pictures of the checks that did not pass, which follow the checks."""
