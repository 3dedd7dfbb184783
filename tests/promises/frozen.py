"""What release 1.0.0 gave its users. Nothing in its folder is ever written again.

`api.md` is its manual, `scripts/` are scripts that it exported, `projects/` are files that it saved, and
`answers.json` holds the numbers that it computed from them.
"""

import json
from pathlib import Path

import pytest

RELEASE_1 = Path(__file__).with_name("release_1")
SAMPLES = Path(__file__).resolve().parents[2] / "data"
ANSWERS = json.loads((RELEASE_1 / "answers.json").read_text("utf-8"))


def assert_same_fit(fit, expected):
    assert fit.size == expected["size"]
    assert list(fit.weights) == pytest.approx(expected["weights"], rel=1e-4)


def assert_same_graph(graph, expected):
    assert sorted(graph.order) == expected["columns"]
    weights = graph.edges.set_index(["cause", "effect"])["weight"].to_dict()
    assert weights == pytest.approx({(cause, effect): weight for cause, effect, weight in expected["arrows"]})


def assert_same_what_if(result, expected):
    assert result.effect.estimate == pytest.approx(expected["estimate"])


def assert_same_forecast(result, expected):
    """The models may improve, so the values need only be close."""
    assert list(result.mean.columns) == expected["series"]
    assert (str(result.mean.index[0]), len(result.mean)) == (expected["first"], expected["periods"])
    assert result.mean.sum().sum() == pytest.approx(expected["sum"], rel=0.05)


ASSERT_SAME = {
    "fit": assert_same_fit,
    "causes": assert_same_graph,
    "what_if": assert_same_what_if,
    "forecast": assert_same_forecast,
}
