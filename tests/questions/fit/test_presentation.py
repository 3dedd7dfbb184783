"""What is said and drawn about a fit."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, fit_curve
from core.questions.fit import charts as draw
from core.questions.fit import size_charts as fit_sizes
from core.questions.fit.classic import compare_bases
from core.questions.fit.equation import equation
from core.questions.fit.predictions import prediction_table
from core.questions.fit.settings import BASES, METHODS
from core.questions.fit.tables import odd_rows
from core.questions.fit.text import bases_summary, fit_story, method_summary

from .test_fit import shops, wave

RNG = np.random.default_rng(0)
X, NOISE = RNG.uniform(1, 9, 400), RNG.normal(size=400)


def story(y, x=X, **options):
    return fit_story(fit_curve(pd.DataFrame({"x": x, "y": y}), "y", ["x"], **options))


def raised(told):
    return {check.title for check in told.checks if check.status != "passed"}


@pytest.mark.parametrize(
    ("y", "words"),
    [
        (2 * X, "rises from 2 to 18 .* by 2 a unit. The fit is exact"),
        (50 / X + NOISE, "falls from .* fastest at first"),
        (-((X - 4) ** 2) + NOISE / 10, "peak of .* about (3.9|4)"),
        (np.sin(2 * X) + NOISE / 10, "up and down"),
        (X + 1.5 * np.sin(2 * X) + NOISE / 10, "rises unevenly"),
        (NOISE, "hardly better than the plain average"),
    ],
)
def test_the_answer_describes_the_true_shape(y, words):
    assert re.search(words, story(y).answer)


@pytest.mark.parametrize(
    ("y", "options", "title"),
    [
        ((X - 5) ** 2 + NOISE, {"size": 1}, "Underfitting"),
        ((X - 5) ** 2 + NOISE, {"size": 1}, "Shape of the curve"),
        (X + X * NOISE, {}, "Uneven scatter"),
        (X + NOISE**2, {}, "Errors not bell-shaped"),
        (X + NOISE.cumsum(), {}, "Rows depend on each other"),
        (X + NOISE + 9 * (np.arange(400) == 7), {}, "Odd rows"),
        ((X + NOISE)[:20], {"x": X[:20], "size": 12, "method": "ml"}, "Overfitting"),
        ((X + NOISE)[:6], {"x": X[:6]}, "Few rows"),
    ],
)
def test_each_check_notices_its_fault(y, options, title):
    assert title in raised(story(y, **options))


def test_sound_data_seldom_raises_a_check_even_when_sorted_by_the_target():
    tables = [wave(150, seed).sort_values("y") for seed in range(40)]
    assert np.mean([bool(raised(story(table.y, table.x))) for table in tables]) <= 0.15


def test_overfitting_and_a_two_valued_target_stand_beside_the_answer():
    wild = story(NOISE[:12], X[:12], size=9, method="ml")
    assert (wild.verdict.grade, wild.verdict.reason[:11]) == ("poor", "Overfitting")
    assert "times as badly as the plain average" in wild.answer
    assert "only two values" in story(X + NOISE > 5).caveats[-1]


def test_a_constant_alone_has_no_penalty_to_tell():
    assert "Penalty" not in method_summary(fit_curve(wave(), "y", ["x"], size=0))
    assert "Penalty" in method_summary(fit_curve(wave(), "y", ["x"], size=1))


def test_overlapping_inputs_are_named():
    frame = shops().assign(twin=lambda f: f.price + NOISE[:300] / 10)
    assert (
        "“price” and “twin” can"
        in fit_story(fit_curve(frame, "sales", ["price", "twin", "date"])).checks[-3].text
    )
    assert fit_story(fit_curve(frame, "sales", ["price", "date"])).checks[-1].status == "passed"


@pytest.mark.parametrize("basis", BASES)
@pytest.mark.parametrize("origin", [0, 2000])
def test_the_written_equation_gives_the_fit(basis, origin):
    frame = wave().assign(x=lambda f: 20 * f.x + origin, y=lambda f: 1e6 * f.y)
    fit = fit_curve(frame, "y", ["x"], basis=basis, size=8, method="ml")
    formula = equation(fit).removeprefix("y = ").replace("^", "**")
    values = eval(f"({formula})", {"x": frame.x.to_numpy(), "exp": np.exp})
    assert values == pytest.approx(fit.fitted, abs=1e-3 * frame.y.std())


def test_a_large_table_is_thinned_but_keeps_its_odd_row():
    frame = wave(20_000).rename(columns={"x": "<b>x</b>"})
    frame.loc[12_344, "y"] = 9
    figure = draw.effect_figure(fit_curve(frame, "y", ["<b>x</b>"], size=5), frame, "<b>x</b>")
    assert sum(len(trace.x) for trace in figure.data) < 5000
    assert list(figure.data[1].customdata) == [12_345]
    assert figure.layout.xaxis.title.text == "&lt;b&gt;x&lt;/b&gt;"
    assert figure.layout.shapes[1].x0 == frame["<b>x</b>"].max()


ROWS = st.tuples(
    st.sampled_from([0, 1, 2, 3.5, -1e6, np.nan]),
    st.sampled_from([0, 1, 1e-9, 7, 2024]),
    st.sampled_from(["a", "b", "c", None]),
    st.sampled_from(list(pd.date_range("1999", periods=4, freq="100h"))),
)


@pytest.mark.filterwarnings("error")
@given(
    st.lists(ROWS, min_size=3, max_size=25),
    st.lists(st.sampled_from([1, 2, 3]), min_size=1, unique=True),
    st.sampled_from(BASES),
    st.sampled_from(METHODS),
    st.sampled_from([None, 0, 1, 6]),
)
def test_any_small_table_is_refused_or_told_in_full(rows, inputs, basis, method, size):
    frame = pd.DataFrame(rows)
    try:
        fit = fit_curve(frame, 0, inputs, basis=basis, method=method, size=size)
    except InputError:
        return
    told, comparison = fit_story(fit), compare_bases(fit)
    sentences = [
        told.answer,
        *(check.text for check in told.checks),
        method_summary(fit),
        equation(fit),
        bases_summary(comparison),
    ]
    assert not re.search(r"\b(nan|inf|unknown)\b", " ".join(sentences))
    assert prediction_table(fit, frame)["Predicted 0"][fit.positions].to_numpy() == pytest.approx(
        fit.fitted, abs=1e-3 * fit.observed.std()
    )
    odd = odd_rows(fit, frame)
    assert list(odd["Expected"] + odd["Off by"]) == pytest.approx(list(frame[0][odd["Row"] - 1]), abs=1e-6)
    actual = frame[0].to_numpy()
    for points in draw.residual_figure(fit, frame).data:
        assert np.add(points.x, points.y) == pytest.approx(actual[np.array(points.customdata) - 1], abs=1e-6)
    assert sum(draw.histogram_figure(fit).data[0].y) == len(
        frame[[0, *inputs]].dropna(axis=1, how="all").dropna()
    )
    assert set(draw.effect_figures(fit, frame)) == set(fit.inputs)
    errors = fit_sizes.errors_figure(fit, comparison).data[BASES.index(basis)]
    assert dict(zip(errors.x, errors.y, strict=True))[fit.size] == pytest.approx(
        fit.held_out_error, nan_ok=True
    )
    assert max(max(line.y) for line in fit_sizes.evidence_figure(fit, comparison).data) == 0
