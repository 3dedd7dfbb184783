"""Which setting is best?"""

import math
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....project import Project
from ....settings import arguments, given
from ....tables.clues.outcome import named_better
from ....tables.roles import Roles
from ....tables.variables import Variable
from ....words import quoted
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...grading import Story
from ...table import ready_table
from ..answer import fit_answer
from ..auto_charts import best_figure
from ..base import Fit
from ..cells import moment
from ..predictions import beside, is_logged, own_name, own_value, typical_values, without_logs
from ..settings import BestSettings
from ..tables import row_numbers
from ..text import NOT_A_CAUSE, ranked_inputs
from .analysis import BestSetting, best_setting
from .text import best_advice, best_notes, best_story, setting_words

_CAPTION = f"Only combinations like those in the rows are tried. {NOT_A_CAUSE}"


def propose_best(fit: Fit, roles: Roles) -> BestSettings:
    """What nobody can set is held at a typical value, unless that would leave nothing to vary."""
    target = fit.settings.target
    better = (roles.better if target == roles.outcome else None) or named_better(target)
    rare = fit.target.is_chance and fit.observed.mean() < 0.5
    goal = "min" if better == "lower" or (rare and not better) else "max"
    labels = {*roles.time_columns, *roles.groups}
    held = next(names for names in ({*labels, *roles.background}, labels, set()) if set(fit.inputs) - names)
    fixed: dict[str, float | str] = {}
    for term, typical in zip(fit.terms, typical_values(fit), strict=True):
        if term.name in held:
            value = own_value(term, typical)
            is_date = isinstance(value, np.datetime64)
            fixed[term.name] = moment(value) if is_date else value if isinstance(value, str) else float(value)
    return BestSettings(goal, fixed)


def _as_fitted(settings: BestSettings, fit: Fit) -> BestSettings:
    """A project's values are in the file's own units, and so stay true when a column's log is taken."""
    variables = {term.name: term.variable for term in fit.terms}

    def fitted(variable: Variable, value: Any) -> Any:
        if not is_logged(variable) or value is None or isinstance(value, str):
            return value
        if value <= 0:
            raise InputError(f"{quoted(own_name(variable))} must be above 0, since its log is fitted.")
        return math.log(value)

    return BestSettings(
        fitted(fit.target.variable, settings.goal),
        {name: fitted(variables[name], value) for name, value in settings.fixed.items()},
        {
            name: (fitted(variables[name], low), fitted(variables[name], high))
            for name, (low, high) in settings.limits.items()
        },
    )


def _details(best: BestSetting, frame: pd.DataFrame) -> Details:
    fit = best.fit
    terms = ranked_inputs(fit)
    setting = pd.DataFrame(
        {
            "Input": [str(own_name(term.variable)) for term in terms],
            "Best setting": [setting_words(best, term.name).strip("“”") for term in terms],
        }
    )
    columns = [fit.settings.target, *(term.name for term in terms)]
    nearest = without_logs(fit, frame[columns].iloc[best.nearest.index])
    numbers = row_numbers(fit, frame)[fit.places(best.nearest.index)]
    tables = {"Best setting": setting, "Nearest rows": beside(nearest, {"Row": numbers}, first=True)}
    return Details(tables=tables, brief=setting)


def best_answer(project: Project, run: Run) -> Answer[BestSetting]:
    fitted = fit_answer(project, run)
    fit = fitted.result
    table = ready_table(project, run)
    settings = (project.choices.best or propose_best(fit, table.roles)).among(fit.inputs)
    asked = _as_fitted(settings, fit)
    best = run("Looking for the best setting", best_setting, fit, **arguments(asked))
    story = run("Judging the setting", best_story, best, Story(fitted.headline, (), tuple(fitted.checks)))
    printed = ["best.setting", "best.estimate, best.lower, best.upper"]
    if any(map(is_logged, fit.variables)):
        printed.append("best.without_logs")
    return Answer(
        question=f"Which setting is best for {quoted(own_name(fit.target.variable))}?",
        headline=story.answer,
        chart=Chart("The best setting", run("Drawing the setting", best_figure, best), _CAPTION),
        notes=(*best_notes(best), *fitted.notes),
        checks=story.checks,
        follows=best_advice(best, table.roles),
        result=best,
        settings={**fitted.settings, "best": settings},
        calls=(*fitted.calls, Call("best", "best_setting", [Code("fit")], given(asked))),
        printed=printed,
        elaborate=lambda: _details(best, table.frame),
    )
