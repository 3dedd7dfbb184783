"""Where should the budget go?"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...project import Project
from ...runtime.progress import Progress, Step, silent
from ...settings import given
from ...tables.lexicon import mentions
from ...tables.schema import Table
from ...tables.tidy import require_columns
from ...words import listed, named, number, quoted
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import required_outcome, settle_rows
from ..effect.analysis import estimate_effect
from ..effect.observed.agreement import disagree
from ..table import FRAME, ReadyTable, ready_table
from . import charts
from . import text as words
from .analysis import BudgetSplit, Paybacks, fit_paybacks, interval, split_of
from .settings import MAX_LEVERS, BudgetSettings

_COMPARED = 6


def possible_spends(table: ReadyTable, outcome: str) -> list[str]:
    roles = table.roles_about(outcome)
    numbers = (name for name in roles.levers(table.frame) if table.prepared.schema[name].kind == "number")
    return [name for name in numbers if table.frame[name].mean() > 0]


def likely_spends(table: ReadyTable, outcome: str) -> tuple[str, ...]:
    """Those whose names say so."""
    names = (
        name
        for name in possible_spends(table, outcome)
        if mentions(name, "money") and mentions(name, "lever")
    )
    return tuple(name for name in names if not mentions(name, "price", "unclear", "rate", "per"))[:MAX_LEVERS]


def budget_answer(project: Project, run: Run) -> Answer[BudgetSplit]:
    table = ready_table(project, run)
    settings = project.choices.budget or BudgetSettings(
        outcome := required_outcome(table), likely_spends(table, outcome)
    )
    require_columns(table.frame, settings.columns_used)
    settle_rows(table, settings.outcome)
    roles = table.roles_about(settings.outcome)
    slow = replace(settings, budget=None, limits={})
    fitted = run("Fitting the spends", fit_paybacks, table.prepared, slow, roles)
    split = run("Splitting the budget", split_of, fitted, settings)
    brief = words.brief_table(split)
    keywords = {name: value for name, value in given(settings).items() if value != {}} | {"roles": roles}

    def details() -> Details:
        bundles = [fitted.bundle(code) for code in np.argsort(-fitted.mix.spends, kind="stable")]
        drawn = [Chart(f"What {named(each)} brings", charts.curve_figure(split, each)) for each in bundles]
        curves = pd.concat({listed(each): split.curve(each[0]) for each in bundles})
        curves = curves.reset_index().set_axis(
            ["Spend", "Amount", "Brings", "Lower 95%", "Upper 95%"], axis="columns"
        )
        tables = {"Spends": words.spend_table(split), "Response curves": curves}
        return Details([*drawn, Chart("The fit", charts.fit_figure(split))], tables, brief)

    return Answer(
        question=f"Where does spending bring most {quoted(settings.outcome)}?",
        headline=words.headline(split),
        chart=Chart("The split", charts.split_figure(split)),
        notes=(
            *split.notes,
            *run("Comparing with like rows", _disagreements, table.prepared, fitted),
            *words.notes(split),
            *table.notes_on(settings.columns_used),
        ),
        checks=words.findings(split),
        follows=words.advice(split),
        result=split,
        settings={"budget": settings},
        calls=(*table.calls, Call("split", "split_budget", [FRAME], keywords)),
        printed=("split.table", "split.gain, split.lower, split.upper"),
        elaborate=details,
    )


def _disagreements(table: Table, fitted: Paybacks, progress: Progress = silent) -> list[Note]:
    """The largest spends, as the Effect view would judge each with the same columns held fixed."""
    mix, notes = fitted.mix, []
    names = [each.name for each in fitted.levers]
    alone = [code for code in np.argsort(-mix.spends) if len(fitted.bundle(code)) == 1][:_COMPARED]
    for done, code in enumerate(alone):
        progress(Step(done / len(alone), "Estimating each spend's effect on its own"))
        (lever,) = fitted.bundle(code)
        held = [name for name in (*names, *fitted.study.held) if name != lever]
        with suppress(InputError):  # It has limits of its own.
            other = estimate_effect(
                table, lever, fitted.outcome.name, held, design="observed", roles=fitted.roles
            )
            # An average slope lies between the payback on the next unit and that so far.
            own = interval(mix.paybacks[:, code]), interval(mix.brought(mix.spends, 1)[:, code])
            sides = {np.sign(other.estimate - each.estimate) for each in own}
            if (
                other.grade != "poor"
                and len(sides) == 1
                and all(disagree(each, other.change) for each in own)
            ):
                text = (
                    f"For {quoted(lever)}, comparing like rows gives {number(other.estimate, 2)} "
                    "for each 1 spent, "
                    f"where this fit gives {number(own[1].estimate, 2)}. One of the two is wrong."
                )
                notes.append(Note(text, "disagrees", Weight.CAVEAT, [lever]))
    return notes
