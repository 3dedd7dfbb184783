"""The views of a fitted curve."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.questions.fit import charts as draw
from core.questions.fit import size_charts as fit_sizes
from core.questions.fit.answer import MOST_CURVES
from core.questions.fit.auto import AutoFit
from core.questions.fit.auto_charts import calibration_figure, slice_figure
from core.questions.fit.base import Fit
from core.questions.fit.check_text import size_check
from core.questions.fit.classic import CurveFit, compare_bases
from core.questions.fit.equation import equation
from core.questions.fit.slices import slices
from core.questions.fit.tables import odd_rows, shape_table, size_table, weight_table
from core.questions.fit.terms import Curve
from core.questions.fit.text import bands_sentence, bases_summary
from core.questions.grading import Finding, worst_first
from core.words import number
from pages.widgets import controls, jobs, show

_SHARE = "Share of the fit"


def effects(fit: Fit, frame: pd.DataFrame) -> None:
    """A curve for each of the inputs that matter most, and for any other on request."""
    figures = jobs.run("Drawing the curve", draw.effect_figures, fit, frame, most=MOST_CURVES)
    columns = st.columns(min(2, len(figures)))
    for count, (name, figure) in enumerate(figures.items()):
        with columns[count % 2]:
            show.chart(figure, f"The fit of {fit.settings.target} against {name}")
    rest = [name for name in fit.inputs if name not in figures]
    if rest and (
        name := st.selectbox(
            "Another input",
            rest,
            None,
            key="fit-other",
            placeholder="Show another input",
            label_visibility="collapsed",
            help="The inputs that matter less.",
            width=320,
        )
    ):
        figure = jobs.run("Drawing another input", draw.effect_figure, fit, frame, name)
        show.chart(figure, f"The effect of {name}")
    if len(figures) > 1:
        show.caption(
            "Each chart varies one input; any crosses are odd rows. The other inputs' effects are taken out "
            "of the curve and the points."
        )
    show.caption(bands_sentence(fit))


def checks(fit: Fit, frame: pd.DataFrame, findings: Sequence[Finding]) -> None:
    words, pictures = st.columns(2, gap="large")
    with words:
        show.findings(*worst_first(findings))
    if isinstance(fit, AutoFit) and fit.target.is_chance:
        with pictures:
            show.chart(calibration_figure(fit), "Predicted chances against how often it happened")
        return
    with pictures:
        show.chart(
            jobs.run("Drawing the residuals", draw.residual_figure, fit, frame),
            "Residuals against predictions",
        )
        show.chart(
            jobs.run("Counting the residuals", draw.histogram_figure, fit),
            "The distribution of the residuals",
        )
    odd = jobs.run("Finding odd rows", odd_rows, fit, frame)
    if len(odd):
        st.subheader("Odd rows", anchor=False)
        show.table(odd, "Rows that lie far from the fit, or sway it")
        show.download("Download the odd rows", odd, "odd_rows")


def shapes(fit: AutoFit) -> None:
    table = jobs.run("Listing the shapes", shape_table, fit)
    shown = table.drop(columns="Weights in effect").assign(**{_SHARE: 100 * table[_SHARE]})
    formats = {
        "Shape": st.column_config.TextColumn(width="large"),
        _SHARE: st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100),
    }
    show.table(shown, "The shape that each input earned", column_config=formats)
    show.caption(
        "Every input starts straight, or with an offset for each category. It gets a curve, a step or a "
        "partner (×) only where the evidence pays for it, and shrinks to nothing where it is of no use."
    )
    show.download("Download the shapes", table, "shapes")
    if found := {each.title: each for each in jobs.run("Looking at the pairs", slices, fit)}:
        title = controls.choose(
            "Pair or cycle",
            list(found),
            None,
            key="fit-slice",
            help="What the curves of single inputs do not show. Lines that are not parallel interact.",
            width=420,
        )
        show.chart(slice_figure(fit, found[title]), f"The fit by {title}")


def sizes(fit: CurveFit) -> None:
    comparison = jobs.run("Comparing sizes and bases", compare_bases, fit)
    show.findings(jobs.run("Judging the size", size_check, fit))
    left, right = st.columns(2)
    with left:
        show.chart(
            jobs.run("Drawing the errors", fit_sizes.errors_figure, fit, comparison),
            "Error by size and basis",
        )
    with right:
        show.chart(
            jobs.run("Drawing the evidence", fit_sizes.evidence_figure, fit, comparison),
            "Evidence by size and basis",
        )
    show.text(bases_summary(comparison))
    show.caption(
        "Held-out error: each row is predicted by a fit to all the others. "
        "Evidence: how probable a curve of that size makes the data, before its weights are tuned."
    )
    show.download("Download the comparison", size_table(comparison), "sizes")


def weights(fit: CurveFit) -> None:
    st.code(equation(fit), language=None, wrap_lines=True)
    table = weight_table(fit)
    written = table.set_index("Term").map(number, digits=4).reset_index()
    right = {name: st.column_config.TextColumn(alignment="right") for name in written.columns[1:]}
    show.table(written, "The weights, with intervals", column_config=right)
    show.caption(
        "An interval that holds 0 leaves the sign in doubt. A category is compared with the commonest one."
    )
    show.download("Download the weights", table, "weights")
    if curves := [term.name for term in fit.terms if isinstance(term, Curve)]:
        st.subheader("The pieces of the curve", anchor=False)
        name = curves[0]
        if len(curves) > 1:
            name = controls.choose("Input", curves, name, key="fit-parts", help="The curve to take apart.")
        show.chart(
            jobs.run("Drawing the basis", fit_sizes.basis_figure, fit, name), "The weighted basis functions"
        )
        show.caption(
            "Each thin line is a basis function times its weight. Powers count from the input's average."
        )
