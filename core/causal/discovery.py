"""`discover`: from a table to a causal graph that says how far to trust each arrow."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..parallel import one_blas_thread
from ..progress import Progress, Step, part, silent
from ..sampling import some_rows
from ..tables.variables import variable_of
from ..words import counted
from .columns import default_columns
from .graph import Check, Graph
from .knowledge import Knowledge
from .methods.fitting import Fit, fit_graph
from .methods.ges import ges_parents
from .methods.ica import MOST_ITERATIONS
from .methods.pc import pc_depth
from .methods.search import reach_for
from .model import Model
from .problem import Problem, pose
from .settings import MAX_COLUMNS, CausalSettings, Method
from .trust import checks
from .trust.bootstrap import Resamples, resample
from .trust.rows import RowStructure, check_groups, check_time, row_structure
from .trust.verdicts import edge_table

_CHECKED_ROWS, _CHECKED_CELLS = 20_000, 600_000
_SAMPLE_ROWS = 2500


def propose_causes(frame: pd.DataFrame) -> CausalSettings:
    columns = default_columns(frame)
    return CausalSettings(tuple(columns[:MAX_COLUMNS]) if len(columns) > MAX_COLUMNS else None)


@one_blas_thread()
def discover(
    frame: pd.DataFrame,
    method: Method = "auto",
    knowledge: Knowledge | None = None,
    resamples: int = 200,
    seed: int = 0,
    *,
    columns: Sequence[str] | None = None,
    plain: bool = False,
    progress: Progress = silent,
) -> Graph:
    """Find which columns cause which.

    `resamples=0` is the bare fit, without support, checks or verdicts. `columns=None` takes every usable
    column of numbers.
    """
    settings = CausalSettings(columns, method, knowledge, resamples, seed, plain)  # type: ignore[arg-type]
    problem = pose(frame, settings)
    table, rules = problem.table, problem.rules
    count, rows = table.data.shape
    fit = fit_graph(
        method, table.data, table.correlation, rules, progress=part(progress, 0, 0.1 if resamples else 1)
    )
    refits, outcomes, arrangement = None, [], RowStructure()
    if resamples:
        refits = resample(table, fit, rules, settings, part(progress, 0.1, 0.9))
        arrangement = row_structure(frame, table.names)
        outcomes = _check(problem, fit, arrangement, method, part(progress, 0.9, 1))
    draws = refits.weights if refits else None
    model = Model(
        table.names,
        table.summary,
        table.correlation,
        rows,
        fit,
        draws,
        np.zeros((0, count, count)),
        rules.before.T,
    )
    found = tuple(
        Check(
            outcome.kind,
            outcome.status,
            tuple(tuple(table.names[index] for index in subject) for subject in outcome.subjects),
            int((outcome.doubted & ~rules.required).sum()),
            outcome.by,
        )
        for outcome in outcomes
    )
    shown = table.positions[some_rows(rows, _SAMPLE_ROWS)]
    sample = frame.iloc[shown][[*table.names, *arrangement.columns(besides=table.names)]].set_axis(shown)
    floats = {name: float for name, kind in sample.dtypes.items() if name in table.names and kind != "f8"}
    return Graph(
        method,
        [table.names[index] for index in fit.order],
        edge_table(model, rules, refits, outcomes),
        found,
        len(refits.weights) if refits else 0,
        problem.knowledge,
        sample.astype(floats),
        model,
        {name: variable_of(frame[name]) for name in table.names},
        (*problem.notes, *_cautions(settings, fit, refits, count, rows)),
    )


def _check(
    problem: Problem, fit: Fit, arrangement: RowStructure, method: Method, progress: Progress
) -> list[checks.Outcome]:
    table = problem.table
    count, rows = table.data.shape
    errors = checks.errors_of(table.data, fit.weights)
    whole = checks.Evidence(table.data, errors, fit, problem.rules.allowed.T, problem.past, table.positions)
    # Beyond some thousands of rows a test gains only the power to object to what does not matter.
    some = some_rows(rows, min(_CHECKED_ROWS, _CHECKED_CELLS // count))
    sampled = replace(
        whole, data=table.data[:, some], errors=errors[:, some], positions=table.positions[some]
    )
    clocks = np.array([name in arrangement.time for name in table.names])  # A year trends by definition.
    steps = (
        lambda: checks.check_noise(sampled, needed=method not in ("pc", "ges")),
        lambda: checks.check_independence(sampled),
        lambda: checks.check_linearity(sampled),
        lambda: checks.check_discrete(sampled, arrangement.groupings.values()),
        lambda: check_time(replace(whole, past=whole.past | clocks), arrangement),
        lambda: check_groups(sampled, arrangement),
        lambda: checks.check_size(sampled, rows),
    )
    outcomes = []
    for index, step in enumerate(steps):
        progress(Step(index / len(steps), "Checking the assumptions"))
        outcomes.append(step())
    return outcomes


def _cautions(
    settings: CausalSettings, fit: Fit, refits: Resamples | None, count: int, rows: int
) -> list[str]:
    method, notes = settings.method, []
    if rows < checks.enough_rows(count):
        notes.append(
            f"Caution: {counted(rows, 'row')} are few for {count} columns, so arrows may be missing "
            f"or point the wrong way. Aim for {checks.enough_rows(count):,} or more."
        )
    if not fit.converged:
        notes.append(
            f"ICA had not settled after {MOST_ITERATIONS} steps, as happens with bell-shaped noise "
            "or few rows. Try the automatic method."
        )
    if method == "ges" and settings.knowledge:
        notes.append(
            "GES cannot use your knowledge while it searches. It was applied to the result instead: "
            "edges were added, removed or turned to agree with it. The other methods search with it."
        )
    if method == "auto" and reach_for(count) < count - 1:
        notes.append(
            f"To stay quick, the order search moved a column at most {reach_for(count)} places at a time."
        )
    if method == "pc" and pc_depth(count) < count:
        notes.append(f"To stay quick, PC's tests held at most {pc_depth(count)} other columns fixed.")
    if method == "ges" and ges_parents(count) < count:
        notes.append(f"To stay quick, GES added no cause to a column that had over {ges_parents(count)}.")
    if refits and len(refits.weights) < settings.resamples:
        notes.append(
            f"To stay quick, {len(refits.weights)} resamples were run instead of {settings.resamples:,}, so "
            "support and intervals are coarser. Ask for more to get more."
        )
    if refits and refits.rows < rows:
        notes.append(
            f"To stay quick, each resample drew {refits.rows:,} rows, with its spread scaled to all {rows:,}."
        )
    return notes
