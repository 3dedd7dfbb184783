"""`discover`: from a table to a causal graph that says how far to trust each arrow."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...methods.ges import ges_parents
from ...methods.lingam.ica import MOST_ITERATIONS
from ...methods.meek import colliders, propagate
from ...methods.order_search.design import standardise
from ...methods.order_search.linear import longest_move
from ...methods.pc import pc_depth
from ...notes import Note, Weight
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...stats.arrays import some_rows
from ...stats.graphs import leads_to, reachable
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...words import counted, named, quoted
from . import checks
from .arithmetic import part_notes
from .bootstrap import Resamples, resample
from .checks import Outcome, enough_rows
from .edges import edge_table
from .fitting import fit_graph
from .graph import Graph, GraphCheck
from .hidden import contradictions, find_hidden, sharing, without_hidden
from .knowledge import Knowledge
from .model import GraphModel
from .problem import Problem, problem_of
from .row_checks import RowStructure, check_groups, check_time, row_structure
from .selection import default_columns, numbers_only
from .settings import MAX_COLUMNS, CausalSettings, Method

_SAMPLE_ROWS = 2500

_CLEARLY_CAUSES = 0.04
"""The log-likelihood for each row by which an arrow out of the outcome must beat its reverse."""
_MOST_ROWS = 20_000
_MOST_CELLS = 600_000


def propose_causes(table: Table, roles: Roles | None = None) -> CausalSettings:
    columns = default_columns(table, roles)
    return CausalSettings(first_columns(columns, roles, MAX_COLUMNS) if len(columns) > MAX_COLUMNS else None)


def first_columns(columns: list[str], roles: Roles | None, most: int) -> tuple[str, ...]:
    """The outcome, and as many of the first other columns as make `most`."""
    outcome_first = sorted(columns, key=lambda name: roles is None or name != roles.outcome)
    return tuple(name for name in columns if name in outcome_first[:most])


@one_blas_thread()
def discover(
    frame: pd.DataFrame | Table,
    method: Method = "auto",
    knowledge: Knowledge | None = None,
    resamples: int = 200,
    seed: int = 0,
    *,
    columns: Sequence[str] | None = None,
    roles: Roles | None = None,
    longest_delay: int | None = None,
    plain: bool = False,
    progress: Progress = silent,
) -> Graph:
    """Find which columns cause which.

    `roles` are taken as knowledge; with their groups and time, the search is within groups and over delays.
    `resamples=0` is the bare fit, without support, checks or verdicts. `columns=None` takes every usable one.
    `plain` is short for the columns of numbers, and no roles.
    """
    settings = CausalSettings(columns, method, knowledge, resamples, seed, longest_delay)  # type: ignore[arg-type]
    table = as_table(frame)
    if plain:
        columns = settings.columns or numbers_only(table, knowledge)
        settings, roles = replace(settings, columns=columns), None
    problem = problem_of(table, settings, roles)
    return graph_of(problem, settings, progress)


def graph_of(
    problem: Problem, settings: CausalSettings, progress: Progress = silent, *, checked: bool = False
) -> Graph:
    """If `checked`, even a bare fit has no direction where the rows show none."""
    table, names, method, resamples = problem.table, problem.names, settings.method, settings.resamples
    frame = table.frame
    shown = some_rows(len(problem.rows.positions), _SAMPLE_ROWS)
    model = _searched(problem, method, shown, part(progress, 0, 0.15 if resamples else 1))
    refits, structure, outcomes, told = None, RowStructure(), [], []
    hidden = np.zeros(model.fit.weights.shape, bool)
    if resamples:
        refits = resample(problem, model.fit, settings, part(progress, 0.15, 0.85))
        told = contradictions(model, problem.rules)
        hidden, hinted = (
            find_hidden(model, problem.rules, part(progress, 0.85, 0.9))
            if method == "auto"
            else (hidden, hidden)
        )
        if hidden.any():
            model = replace(model, fit=without_hidden(model, hidden))
        model = replace(model, slope_draws=_agreeing(refits.slopes, model, problem))
        set_aside = [name for note in problem.notes if note.kind == "set_aside" for name in note.columns]
        structure = row_structure(table, [*names, *set_aside], problem.roles, problem.rows)
        outcomes = run_checks(problem, model, method, hidden, structure, part(progress, 0.9, 1))
        outcomes[1] = replace(outcomes[1], doubted=outcomes[1].doubted | hinted & (model.fit.weights != 0))
    elif checked:
        outcomes = run_checks(problem, model, method, hidden)[:1]
    fit = model.fit
    positions = problem.rows.positions[shown]
    sample = frame.iloc[positions][[*names, *structure.columns(besides=names)]].set_axis(positions)
    floats = {
        name: float for name, kind in sample[names].dtypes.items() if kind.kind in "biuf" and kind != "f8"
    }
    edges = edge_table(problem, model, method, refits, outcomes)
    outcome = problem.roles and problem.roles.outcome
    causes = edges["cause"][edges["effect"] == outcome].unique().tolist()
    parts = part_notes(table, outcome, causes) if outcome else []
    return Graph(
        method=method,
        order=[names[index] for index in fit.order],
        edges=edges,
        checks=tuple(_named(outcome, problem) for outcome in outcomes if resamples),
        resamples=len(refits.slopes) if refits else 0,
        knowledge=problem.knowledge,
        sample=sample.astype(floats) if floats else sample,
        model=model,
        variables=problem.variables,
        notes=(
            *parts,
            *told,
            *problem.notes,
            *_on_the_past(problem, model),
            *_cautions(settings, model, refits),
        ),
        roles=problem.roles,
        period=problem.rows.period,
        hidden=sharing(names, hidden),
    )


def _searched(problem: Problem, method: Method, shown: np.ndarray, progress: Progress) -> GraphModel:
    """Caring about a column says nothing of what it causes, so the outcome only breaks ties."""
    names, design, rules = problem.names, problem.design, problem.rules
    fit = fit_graph(method, design, rules, part(progress, 0, 0.6))
    model = GraphModel(
        names, problem.summary, design.take(shown), len(problem.rows.positions), fit, None, rules.ruled_out
    )
    if not problem.roles or problem.roles.outcome not in names:
        return model
    outcome = names.index(problem.roles.outcome)
    if method not in ("pc", "ges"):
        model = _last_if_tied(problem, model, method, outcome, part(progress, 0.6, 1))
    pasts = range(outcome + len(names), design.term_count, len(names))
    faint = {
        column: [term for term in pasts if model.fit.slopes[term, column] and model.is_faint(term, column)]
        for column in np.flatnonzero(~rules.ruled_out[outcome]).tolist()
        if column != outcome
    }
    return replace(
        model, fit=model.fit.without(design, {column: terms for column, terms in faint.items() if terms})
    )


def _last_if_tied(
    problem: Problem, model: GraphModel, method: Method, outcome: int, progress: Progress
) -> GraphModel:
    """The outcome comes after every column that it does not clearly cause."""
    names, design, rules, fit = problem.names, problem.design, problem.rules, model.fit
    effects = (fit.weights[outcome] != 0) & rules.allowed[:, outcome]
    if not effects.any():
        return model
    noise, *others = run_checks(problem, model, method, np.zeros(fit.weights.shape, bool))
    links = fit.arrows | fit.arrows.T
    met = propagate(colliders(fit.arrows, links), links, among=links) & (
        method == "auto" and not design.mixed
    )
    tied = effects & np.any([noise.doubted & ~met, *(each.doubted for each in others)], axis=0)[outcome]
    if fit.margins is not None:  # On real tables, a misfit alone can give an arrow a small margin.
        tied |= effects & (fit.margins[outcome] < _CLEARLY_CAUSES * min(model.rows, _SAMPLE_ROWS))
    if not tied.any():
        return model
    following = leads_to(fit.arrows | rules.before)[(effects & ~tied) | rules.before[outcome]].any(axis=0)
    preferred = np.zeros(fit.weights.shape, bool)
    preferred[:, outcome] = ~following & (np.arange(len(names)) != outcome)
    return replace(model, fit=fit_graph(method, design, rules, progress, preferred))


def _agreeing(draws: np.ndarray, model: GraphModel, problem: Problem) -> np.ndarray | None:
    """An effect on the outcome takes its causes as they are drawn, so only resamples that agree bear on
    it."""
    if not problem.roles or problem.roles.outcome not in model.names:
        return draws
    outcome = model.names.index(problem.roles.outcome)
    upstream = reachable(model.fit.arrows)[:, outcome]
    kept = draws[~draws[:, outcome, upstream].any(axis=1)]
    return kept if len(kept) > 1 else None


def _named(outcome: Outcome, problem: Problem) -> GraphCheck:
    subjects = tuple(tuple(problem.names[index] for index in subject) for subject in outcome.subjects)
    doubted = int((outcome.doubted & ~problem.rules.required).sum())
    columns = tuple(dict.fromkeys(name for subject in subjects for name in subject))
    return GraphCheck(
        outcome.kind, outcome.status, columns=columns, subjects=subjects, arrows=doubted, by=outcome.by
    )


def _on_the_past(problem: Problem, model: GraphModel) -> list[Note]:
    """What was held fixed, but is not drawn."""
    count = len(model.names)
    names = np.array(model.names, object)
    foretold = model.fit.slopes[count:].reshape(-1, count, count).any(axis=0)
    notes = []
    if own := names[np.diag(foretold)].tolist():
        notes.append(
            Note(f"Allowed for the way that {named(own)} can follow their own past.", "memory", columns=own)
        )
    for cause, effect in names[np.argwhere(foretold & problem.rules.before.T)][:3]:
        text = (
            f"Earlier values of {quoted(cause)} help to foretell {quoted(effect)}. That was allowed for, "
            "but is not drawn, as the roles or your knowledge rule such an arrow out."
        )
        notes.append(Note(text, "feedback", columns=(cause, effect)))
    return notes


def _cautions(settings: CausalSettings, model: GraphModel, refits: Resamples | None) -> list[Note]:
    method = settings.method
    count = len(model.names)
    rows = model.rows
    notes = []
    if rows < enough_rows(count):
        text = (
            f"Caution: {counted(rows, 'row')} are few for {count} columns, so arrows may be missing "
            f"or point the wrong way. Aim for {enough_rows(count):,} or more."
        )
        notes.append(Note(text, "few_rows"))
    if not model.fit.converged:
        text = (
            f"ICA had not settled after {MOST_ITERATIONS} steps, as happens with bell-shaped noise "
            "or few rows. Try the automatic method."
        )
        notes.append(Note(text, "unsettled", Weight.CAVEAT))
    if method == "ges" and (settings.knowledge or model.ruled_out.any()):
        text = (
            "GES cannot use the roles or your knowledge while it searches, so edges were added, removed "
            "or turned afterwards to agree with them."
        )
        notes.append(Note(text, "knowledge_afterwards", Weight.CONTEXT))
    if model.design.mixed:
        notes.append(
            Note("A link that explains under about 1% of what other causes leave is not drawn.", "faint")
        )
    return notes + [
        Note(f"To stay quick, {text}.", "shortcut") for text in _shortcuts(settings, model, refits)
    ]


def _shortcuts(settings: CausalSettings, model: GraphModel, refits: Resamples | None) -> list[str]:
    count = len(model.names)
    taken = []
    if settings.method == "auto" and longest_move(count) < count - 1:
        taken.append(f"the order search moved a column at most {longest_move(count)} places at a time")
    if settings.method == "pc" and pc_depth(count) < count:
        taken.append(f"PC's tests held at most {pc_depth(count)} other columns fixed")
    if settings.method == "ges" and ges_parents(count) < count:
        taken.append(f"GES added no cause to a column that had over {ges_parents(count)}")
    if refits and len(refits.slopes) < settings.resamples:
        taken.append(
            f"{len(refits.slopes)} resamples were run instead of {settings.resamples:,}, so support and "
            "intervals are coarser. Ask for more to get more"
        )
    if refits and refits.rows < model.rows:
        taken.append(
            f"each resample drew {refits.rows:,} rows, with its variation scaled to all {model.rows:,}"
        )
    return taken


def run_checks(
    problem: Problem,
    model: GraphModel,
    method: str,
    hidden: np.ndarray,
    structure: RowStructure | None = None,
    progress: Progress = silent,
) -> list[checks.Outcome]:
    """That of the noise comes first. Without a `structure`, the rows themselves are not checked."""
    design = problem.design
    data = design.data[: design.count]
    errors = model.errors(design.data)
    standardise(errors)
    rules = problem.rules
    whole = checks.Evidence(
        data, errors, model.fit, rules.allowed.T, rules.given, problem.rows.positions, model.links, hidden
    )
    # Beyond some thousands of rows a test gains only the power to object to what does not matter.
    some = some_rows(model.rows, min(_MOST_ROWS, _MOST_CELLS // design.count))
    sampled = replace(whole, data=data[:, some], errors=errors[:, some], positions=whole.positions[some])
    if design.mixed:  # Curves and levels are part of this model, and no fault.
        steps = [
            lambda: checks.check_margins(sampled),
            lambda: checks.check_mixed_independence(sampled, design.smooth),
        ]
    else:
        steps = [
            lambda: checks.check_noise(sampled, needed=method not in ("pc", "ges")),
            lambda: checks.check_independence(sampled),
            lambda: checks.check_linearity(sampled),
            lambda: checks.check_discrete(sampled, structure.groupings.values() if structure else ()),
        ]
    if structure:
        clocks = np.array([name in structure.time for name in model.names])  # A year trends by definition.
        timed = replace(whole, given=whole.given | clocks)
        steps += [
            lambda: check_time(timed, structure, model, design.data, has_roles=problem.roles is not None),
            lambda: check_groups(sampled, structure),
            lambda: checks.check_size(sampled, model.rows),
        ]
    outcomes = []
    for index, step in enumerate(steps):
        progress(Step(index / len(steps), "Checking the assumptions"))
        outcomes.append(step())
    return outcomes
