"""The one use of plotly that its manual does not promise: building a figure without validation."""

import json

import plotly.graph_objects as go
import pytest

from core.charts import canvas


def test_a_canvas_skips_validation_and_is_what_validation_would_give():
    line = {"type": "scatter", "x": [1, 2], "y": [3, 4], "mode": "lines"}
    figure = json.loads(canvas("x", "y", traces=[line]).to_json())
    assert json.loads(go.Figure(**figure).to_json())["data"] == figure["data"] == [line]

    unchecked = canvas(height=-1).to_dict()
    with pytest.raises(ValueError, match="height"):
        go.Figure(**unchecked)
