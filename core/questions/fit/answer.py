"""What predicts this column, and along what curve?"""

from dataclasses import replace

from ...errors import InputError
from ...notes import Note, Weight
from ...project import Project
from ...settings import arguments, given
from ...tables.tidy import require_columns
from ...words import named
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import required_outcome, settle_rows, settle_timing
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
SOUND = "It predicts unseen rows better than their plain average does, and its errors show no fault."


def propose_fit(table: ReadyTable, target: str | None = None) -> FitSettings:
    """The outcome, from all that may explain it."""
    target = required_outcome(table) if target is None else target
    frame, roles = table.frame, table.roles_about(target)
    wanted = {*roles.inputs(frame), *roles.time_columns, *roles.groups} or set(frame.columns) - {target}
    if not wanted:
        raise InputError(
            "A curve needs two columns, a target and an input, and this table has one. Add another."
        )
    # Two columns that sort the rows alike, as a name and its code do, would each show half of the effect.
    sortings: dict[object, str] = {}
    for name in [name for name in frame.columns if name in wanted][: 2 * MAX_AUTO_INPUTS]:
        alike = table.prepared.schema[name].levels and frame[name].factorize()[0].tobytes()
        sortings.setdefault(alike or name, name)
    inputs = tuple(sortings.values())
    return FitSettings(target, inputs[:MAX_AUTO_INPUTS], "auto", yes=proposed_yes(table.prepared, target))


def _with_codes(settings: FitSettings, table: ReadyTable) -> FitSettings:
    """A group's numbers are labels, as are those of a column that the user has called a category."""
    labels = settings.categories
    if labels is None:
        kinds = table.project.choices.preparation.kinds
        labels = (*table.roles.groups, *(said.column for said in kinds if said.kind == "category"))
    return replace(settings, categories=tuple(name for name in settings.inputs if name in labels) or None)


def fit_answer(project: Project, run: Run) -> Answer[Fit]:
    table = ready_table(project, run)
    settings = project.choices.fit or propose_fit(table)
    require_columns(table.frame, settings.columns_used)
    settle_rows(table, settings.target, settings.inputs[0] if len(settings.inputs) == 1 else None)
    roles = table.roles_about(settings.target)
    settle_timing(table, roles, settings.inputs if len(settings.inputs) > 1 else ())
    later = [name for name in settings.inputs if (settings.target, name) in roles.earlier]
    inputs = tuple(name for name in settings.inputs if name not in later) or settings.inputs
    asked = _with_codes(replace(settings, inputs=inputs), table)
    fit = run("Fitting the curve", fit_curve, table.prepared, **arguments(asked))
    story = run("Checking the fit", fit_story, fit)
    suspects = restatement_checks(roles, fit.inputs, fit.inputs)
    story = replace(story, checks=(*suspects, *story.checks))
    curves = run("Drawing the curve", charts.effect_figures, fit, table.frame, most=MOST_CURVES)
    caption = f"{bands_sentence(fit)} {NOT_A_CAUSE}"
    first, *others = (
        Chart(f"{name_of(fit.target)} against {name_of(fit.term(name))}", curve, "" if position else caption)
        for position, (name, curve) in enumerate(curves.items())
    )
    notes = [*story.notes, *table.notes_on(settings.columns_used), method_summary(fit), *fit.notes]
    notes += [each.text for each in suspects if each.text != story.verdict.reason]
    if inputs != settings.inputs:
        text = f"Left out, as known only after {name_of(fit.target)}: {named(later)}."
        notes.append(Note(text, "left out", Weight.CONTEXT, later))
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
        sound=SOUND,
        notes=notes,
        checks=story.checks,
        follows=fit_advice(fit),
        result=fit,
        settings={"fit": settings},
        calls=(*table.calls, Call("fit", "fit_curve", [FRAME], given(asked) | table.script_roles)),
        printed=("fit.weights", "fit.noise_variance"),
        elaborate=details,
    )
