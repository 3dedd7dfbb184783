"""Which setting is best?"""

import math
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....project import Project
from ....settings import arguments, given
from ....stats.calendar import YEAR, months, seasons
from ....stats.groups import anova
from ....tables.clues.outcome import named_better
from ....tables.roles import Roles
from ....tables.variables import Variable
from ....words import quoted
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...grading import Story
from ...table import ReadyTable, ready_table
from ..answer import fit_answer
from ..auto_charts import best_figure
from ..base import Fit
from ..cells import moment
from ..predictions import beside, is_logged, own_name, own_value, typical_row, typical_values, without_logs
from ..settings import BestSettings
from ..tables import row_numbers
from ..text import NOT_A_CAUSE, ranked_inputs
from .analysis import BestSetting, best_setting
from .text import best_advice, best_notes, best_story, setting_words

_DECIDED = 0.75  # Of an input's variation.
_CAPTION = f"Only combinations like those in the rows are tried. {NOT_A_CAUSE}"


def propose_best(fit: Fit, roles: Roles) -> BestSettings:
    """What nobody can set is held as in a typical row, unless that would leave nothing to vary."""
    target = fit.settings.target
    better = (roles.better if target == roles.outcome else None) or named_better(target)
    rare = fit.target.is_chance and fit.observed.mean() < 0.5
    goal = "min" if better == "lower" or (rare and not better) else "max"
    labels = {*roles.time_columns, *roles.groups}
    given = {*labels, *roles.background}
    choices: tuple[set[str], ...] = ({*given, *_seasonal(fit, roles)}, given, labels, set())
    held = next(names for names in choices if set(fit.inputs) - names).intersection(fit.inputs)
    usual = typical_row(fit) if len(held) > 1 else typical_values(fit)
    fixed: dict[str, float | str] = {}
    for term, typical in zip(fit.terms, usual, strict=True):
        if term.name in held:
            value = own_value(term, typical)
            is_date = isinstance(value, np.datetime64)
            fixed[term.name] = moment(value) if is_date else value if isinstance(value, str) else float(value)
    return BestSettings(goal, fixed)


def started_best(table: ReadyTable, own: Mapping[str, Any]) -> dict[str, Any]:
    """A caller's keywords, over the proposal: to fix one input does not set the weather free."""
    proposed = propose_best(fit_answer(table.project, table.run).result, table.roles)
    held = {name: value for name, value in proposed.fixed.items() if name not in own.get("limits", ())}
    return {"goal": proposed.goal, **own, "fixed": held | dict(own.get("fixed") or {})}


def _seasonal(fit: Fit, roles: Roles) -> list[Any]:
    """The inputs that the time of year all but decides. They are held with the date."""
    for term, x in zip(fit.terms, fit.values, strict=True):
        if term.name in roles.time_columns and term.epoch_day is not None:
            known = ~np.isnan(x)
            days = x[known] + term.epoch_day
            if YEAR in seasons(days):
                values = pd.DataFrame(fit.values[:, known].T)
                shares, p_values = anova(values.fillna(values.mean()).to_numpy(), months(days).argmax(axis=1))
                return list(compress(fit.inputs, (shares > _DECIDED) & (p_values < 0.001)))
    return []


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
    settings = project.choices.best or run("Finding a typical row", propose_best, fit, table.roles)
    settings = settings.among(fit.inputs)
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
