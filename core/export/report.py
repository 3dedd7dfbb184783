"""The report: one HTML file that needs no network, written for a reader who has not seen the app."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
import plotly.io as pio
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from ..charts import PICTURE_CONFIG
from ..project import Project
from ..questions.grading import GRADE_WORDS, worst_first
from ..questions.pins import PinnedAnswer
from ..version import VERSION
from ..words import number
from .record import advice, data_notes, rerun_notes, settings_rows, title_of

TABLE_ROWS = 10
APPENDIX_CHARTS = 2
_FONT = {"size": 14, "family": "Helvetica, Arial, sans-serif"}


def _cell(value: Any) -> str:
    return "" if pd.isna(value) else number(value) if isinstance(value, float) else str(value)


def _chart(figure: go.Figure) -> Markup:
    """The figure as JSON for a script element: plotly escapes every "<", so no text can end the element."""
    printed = figure.to_plotly_json()
    printed["layout"] |= {"template": pio.templates["plotly_white"].to_plotly_json(), "font": _FONT}
    for trace in printed["data"]:
        if trace.get("type") == "scattergl":  # A WebGL canvas prints blurred, or not at all.
            trace["type"] = "scatter"
    return Markup(pio.to_json(printed, validate=False))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.filters |= {"cell": _cell, "chart": _chart, "settings": settings_rows, "worst_first": worst_first}


def report(project: Project, pinned: Sequence[PinnedAnswer]) -> bytes:
    page = _TEMPLATES.get_template("report.html").render(
        title=title_of(project),
        remarks=project.choices.report.remarks.strip(),
        source=project.require_dataset().name,
        date=dt.date.today(),
        version=VERSION,
        pinned=pinned,
        advice=advice(pinned),
        rerun_notes=rerun_notes(project, pinned),
        data_notes=data_notes(project),
        grade_words=GRADE_WORDS,
        most_rows=TABLE_ROWS,
        most_charts=APPENDIX_CHARTS,
        plotly=Markup(get_plotlyjs()),
        config=PICTURE_CONFIG,
    )
    return page.encode()
