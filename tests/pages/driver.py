"""Running a page without a browser."""

import json
import re
from functools import cache
from pathlib import Path

import plotly.graph_objects as go
from streamlit.testing.v1 import AppTest

from core.project import Choices, Dataset, Project, read_dataset
from core.tables.reading.reader import Reading

PAGES = Path(__file__).resolve().parents[2] / "pages"


def open_page(name, table=None, *, query=None, **choices):
    """The page after its first run. `table` is a frame, a file's bytes, a project or None."""
    app = AppTest.from_string("from app import main\nmain()", default_timeout=300)
    if isinstance(table, Project):
        app.session_state["project"] = table.choose(**choices)
    elif isinstance(table, bytes):
        app.session_state["project"] = Project(
            read_dataset("table.csv", table, Choices().reading), Choices(**choices)
        )
    else:
        dataset = None if table is None else Dataset("table.csv", Reading(table, ()))
        app.session_state["project"] = Project(dataset, Choices(**choices))
    app.run()
    app.query_params.update(query or {})
    return checked(app.switch_page(str(PAGES / f"{name}.py")).run())


def checked(app):
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    for chart in app.get("plotly_chart"):
        _validate(chart.proto.spec)
    return app


@cache
def _validate(spec):
    """The app skips plotly's validation, which also expands shorthands that the browser would not know."""
    layout = json.loads(spec)["layout"]
    assert go.Figure(**json.loads(spec)).to_dict()["layout"].keys() | {"template"} == layout.keys() | {
        "template"
    }


def widget(widgets, label):
    """The one of `app.selectbox`, `app.slider` and so on that has this label."""
    (found,) = [each for each in widgets if each.label == label]
    return found


def unescaped(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def words(app):
    """All the page's prose, as the visitor reads it."""
    kinds = (app.markdown, app.caption, app.info, app.success, app.warning, app.error)
    return "\n".join(unescaped(element.value) for kind in kinds for element in kind)
