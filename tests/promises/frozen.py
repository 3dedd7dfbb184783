"""What each release gave its users. Nothing in its folder is ever written again.

The `.md` files are from its manual, `scripts/` are scripts that it exported, `projects/` and `templates/` are
files that it saved, and `answers.json` holds the numbers that it computed from them. Release 1 is 1.0.0, with
format version 1; release 2 is 1.1.0, with version 2.
"""

import json
from pathlib import Path

import pytest

RELEASE_1 = Path(__file__).with_name("release_1")
RELEASE_2 = Path(__file__).with_name("release_2")
SAMPLES = Path(__file__).resolve().parents[2] / "data"
ANSWERS_1, ANSWERS_2 = (
    json.loads((each / "answers.json").read_text("utf-8")) for each in (RELEASE_1, RELEASE_2)
)
# Release 1 asked each question at most once.
for project in ANSWERS_1.values():
    project["pins"] = [{"question": question, **project[question]} for question in project["analyses"]]


def assert_same(result, expected):
    """Arithmetic and the textbook methods are exact. Where Whycast chooses the model, that may improve."""
    _ASSERTIONS[expected["question"]](result, expected)


def _summary(summary, expected):
    assert [*summary.values, summary.overall] == pytest.approx([*expected["values"], expected["overall"]])


def _drivers(found, expected):
    """The weaker ones are clear only by a narrow margin."""
    assert found.table["column"][found.table["clear"]].tolist()[:2] == expected["clear"][:2]


def _fit(fit, expected):
    if "held_out_error" in expected:
        assert fit.held_out_error == pytest.approx(expected["held_out_error"], rel=0.05)
    else:
        assert fit.size == expected["size"]
        assert list(fit.weights) == pytest.approx(expected["weights"], rel=1e-4)


def _best(best, expected):
    assert best.estimate == pytest.approx(expected["estimate"], rel=1e-3)


def _graph(graph, expected):
    assert sorted(graph.order) == expected["columns"]
    if "arrows" in expected:
        # The outcome's past may now be drawn as a cause: see CHANGELOG.md.
        edges = graph.edges[graph.edges["cause"] != (graph.roles and graph.roles.outcome)]
        weights = edges.set_index(["cause", "effect"])["weight"].to_dict()
        assert weights == pytest.approx({(cause, effect): size for cause, effect, size in expected["arrows"]})
    else:
        weights = graph.edges.set_index(["cause", "effect", "delay"])["weight"].to_dict()
        confident = {tuple(arrow): weight for *arrow, weight in expected["confident"]}
        assert {arrow: weights.get(arrow) for arrow in confident} == pytest.approx(confident, rel=0.1)


def _estimate(result, expected):
    """Within half of the released margin, and about as sure."""
    margin = (expected["upper"] - expected["lower"]) / 2
    assert result.estimate == pytest.approx(expected["estimate"], abs=margin / 2)
    if len(getattr(result, "units", ())) < len(getattr(result, "treated", ())):
        # Placebos that are whole regions give a wider interval than their shops did.
        assert margin <= (result.upper - result.lower) / 2 < 3 * margin
    else:
        assert (result.upper - result.lower) / 2 == pytest.approx(margin, rel=0.5)


def _what_if(result, expected):
    if "rises" not in expected:
        assert result.effect.estimate == pytest.approx(expected["estimate"])
        return
    assert result.effect.estimate == pytest.approx(expected["estimate"], rel=0.05)
    rises = result.scenario["after"] - result.scenario["before"]
    assert rises.reindex(expected["rises"]).to_dict() == pytest.approx(expected["rises"], rel=0.05)


def _forecast(result, expected):
    assert [list(key) if isinstance(key, tuple) else key for key in result.mean] == expected["series"]
    assert (str(result.mean.index[0]), len(result.mean)) == (expected["first"], expected["periods"])
    assert result.mean.sum().sum() == pytest.approx(expected["sum"], rel=0.05)


def _change(change, expected):
    assert change.total == pytest.approx(expected["total"])


_ASSERTIONS = {
    "summary": _summary,
    "drivers": _drivers,
    "fit": _fit,
    "best": _best,
    "causes": _graph,
    "effect": _estimate,
    "what_if": _what_if,
    "forecast": _forecast,
    "change": _change,
    "impact": _estimate,
}
