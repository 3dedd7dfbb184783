"""What predicts this column, and along what curve?"""

from dataclasses import replace

from ...errors import InputError
from ...notes import Note, Weight
from ...project import Project
from ...settings import arguments, given
from ...tables.roles import Roles
from ...tables.schema import Table
from ..answer import Answer, Call, Chart, Details, Run
from ..table import FRAME, ReadyTable, ready_table
from . import charts
from .analysis import fit_curve
from .auto import AutoFit
from .base import Fit
from .check_text import restatement_checks
from .predictions import is_logged
from .settings import MAX_AUTO_INPUTS, FitSettings
from .tables import odd_rows, shape_table, weight_table
from .target import proposed_yes
from .text import NOT_A_CAUSE, bands_sentence, fit_advice, fit_story, method_summary
from .wording import name_of, scale_note

MOST_CURVES = 4


def propose_fit(table: Table, roles: Roles) -> FitSettings:
    """The outcome, from all that may explain it."""
    if roles.outcome is None:
        raise InputError(
            "A curve needs a column of numbers, or of yes and no, to predict, and this table has none that "
            "varies. If a column should hold numbers, set its type on the Data page."
        )
    frame = table.frame
    wanted = {*roles.inputs(frame), *roles.time_columns, *roles.groups} or set(frame.columns) - {
        roles.outcome
    }
    if not wanted:
        raise InputError(
            "A curve needs two columns, a target and an input, and this table has one. Add another."
        )
    inputs = tuple(name for name in frame.columns if name in wanted)
    return FitSettings(
        roles.outcome, inputs[:MAX_AUTO_INPUTS], "auto", yes=proposed_yes(table, roles.outcome)
    )


def _with_codes(settings: FitSettings, table: ReadyTable) -> FitSettings:
    """A group's numbers are labels, as are those of a column that the user has called a category."""
    labels = settings.categories
    if labels is None:
        kinds = table.project.choices.preparation.kinds
        labels = (*table.roles.groups, *(said.column for said in kinds if said.kind == "category"))
    return replace(settings, categories=tuple(name for name in settings.inputs if name in labels) or None)


def fit_answer(project: Project, run: Run) -> Answer[Fit]:
    table = ready_table(project, run)
    settings = project.choices.fit or propose_fit(table.prepared, table.roles)
    asked = _with_codes(settings, table)
    fit = run("Fitting the curve", fit_curve, table.prepared, **arguments(asked))
    story = run("Checking the fit", fit_story, fit)
    suspects = restatement_checks(table.roles_about(settings.target), fit.inputs, fit.inputs)
    story = replace(story, checks=(*suspects, *story.checks))
    curves = run("Drawing the curve", charts.effect_figures, fit, table.frame, most=MOST_CURVES)
    caption = f"{bands_sentence(fit)} {NOT_A_CAUSE}"
    first, *others = (
        Chart(f"{name_of(fit.target)} against {name_of(fit.term(name))}", curve, "" if position else caption)
        for position, (name, curve) in enumerate(curves.items())
    )
    notes = [*story.notes, *table.notes_on(settings.columns_used), method_summary(fit), *fit.notes]
    notes += [each.text for each in suspects if each.text != story.verdict.reason]
    if steps := scale_note(fit.target):
        notes.append(Note(steps, "scale", Weight.CONTEXT, [settings.target]))
    if is_logged(fit.target.variable):
        text = f"The log of {name_of(fit.target)} was fitted: its values here are typical ones, not averages."
        notes.append(Note(text, "logs", Weight.CONTEXT, [settings.target]))

    def details() -> Details:
        evidence = []
        if story.verdict.grade != "good" and not fit.target.is_chance:
            residuals = run("Drawing the residuals", charts.residual_figure, fit, table.frame)
            evidence.append(Chart("What the curve misses", residuals))
        tables = {"Shapes": shape_table(fit)} if isinstance(fit, AutoFit) else {"Weights": weight_table(fit)}
        tables["Odd rows"] = run("Finding odd rows", odd_rows, fit, table.frame)
        return Details([*others, *evidence], tables)

    return Answer(
        question=f"What predicts {name_of(fit.target)}?",
        headline=story.answer,
        chart=first,
        verdict=story.verdict,
        notes=notes,
        checks=story.checks,
        advice=fit_advice(fit, story),
        result=fit,
        settings={"fit": settings},
        calls=(*table.calls, Call("fit", "fit_curve", [FRAME], given(asked))),
        printed=("fit.weights", "fit.noise_variance"),
        elaborate=details,
    )
