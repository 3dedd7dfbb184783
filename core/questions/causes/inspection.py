"""Running the checks that bear on a fitted graph."""

from dataclasses import replace

import numpy as np

from ...methods.order_search.design import standardise
from ...runtime.progress import Progress, Step
from ...stats.arrays import some_rows
from . import checks
from .model import GraphModel
from .problem import Problem
from .row_checks import RowStructure, check_groups, check_time

_MOST_ROWS = 20_000
_MOST_CELLS = 600_000


def run_checks(
    problem: Problem, model: GraphModel, structure: RowStructure, method: str, progress: Progress
) -> list[checks.Outcome]:
    design = problem.design
    data = design.data[: design.count]
    errors = model.errors(design.data)
    standardise(errors)
    rules = problem.rules
    whole = checks.Evidence(
        data, errors, model.fit, rules.allowed.T, rules.given, problem.rows.positions, model.links
    )
    # Beyond some thousands of rows a test gains only the power to object to what does not matter.
    some = some_rows(model.rows, min(_MOST_ROWS, _MOST_CELLS // design.count))
    sampled = replace(whole, data=data[:, some], errors=errors[:, some], positions=whole.positions[some])
    clocks = np.array([name in structure.time for name in model.names])  # A year trends by definition.
    if design.mixed:  # Curves and levels are part of this model, and no fault.
        smooth = np.array([forms[0].blur is not None for forms in design.responses])
        steps = [
            lambda: checks.check_margins(sampled),
            lambda: checks.check_mixed_independence(sampled, smooth),
        ]
    else:
        steps = [
            lambda: checks.check_noise(sampled, needed=method not in ("pc", "ges")),
            lambda: checks.check_independence(sampled),
            lambda: checks.check_linearity(sampled),
            lambda: checks.check_discrete(sampled, structure.groupings.values()),
        ]
    steps += [
        lambda: check_time(
            replace(whole, given=whole.given | clocks), structure, has_roles=problem.roles is not None
        ),
        lambda: check_groups(sampled, structure),
        lambda: checks.check_size(sampled, model.rows),
    ]
    outcomes = []
    for index, step in enumerate(steps):
        progress(Step(index / len(steps), "Checking the assumptions"))
        outcomes.append(step())
    return outcomes
