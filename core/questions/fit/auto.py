"""From a table to a fit with `basis="auto"`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.basis_regression.likelihood import left_out, row_weights
from ...methods.basis_regression.model import levels_allowed, rows_to_search, train
from ...notes import Note, Weight
from ...runtime.progress import Progress, part
from ...tables.schema import Schema, Table
from ...tables.variables import LEVELLED, Variable
from ...words import counted, listed, named, quoted
from .auto_result import AutoFit
from .cells import label, numbers
from .settings import MAX_AUTO_CELLS, MIN_ROWS, FitSettings
from .target import read_target, require_variation
from .terms import Levels, Term, learn_curve

_MANY_ROWS_LOST = 0.1


def fit_auto(table: Table, settings: FitSettings, progress: Progress) -> AutoFit:
    table, wild = table.screened(settings.columns_used)
    frame = table.frame
    if len(frame) * len(settings.inputs) > MAX_AUTO_CELLS:
        raise InputError(
            f"{len(frame):,} rows times {counted(len(settings.inputs), 'input')} is over the limit of "
            f"{MAX_AUTO_CELLS:,}. Choose fewer inputs, or filter the rows."
        )
    if len(frame) < MIN_ROWS or frame[settings.target].count() < MIN_ROWS:
        raise InputError(
            f"A curve needs at least {MIN_ROWS} rows with a value in {quoted(settings.target)}, and the "
            f"table has {frame[settings.target].count()}. Add rows."
        )
    target, y = read_target(
        frame[settings.target].infer_objects(), table.schema[settings.target], settings.yes
    )
    positions = np.flatnonzero(~np.isnan(y))
    y = y[positions]
    require_variation(settings.target, y)
    data = frame[list(settings.inputs)].iloc[positions].infer_objects()
    terms, notes = _learn_terms(data, table.schema)
    values = np.array([term.encode(data[term.name]) for term in terms])

    model = train(terms, values, y, target.is_chance, part(progress, 0.0, 0.9))
    sums, variances = model.sums_and_variances(values, part(progress, 0.9, 1.0))
    leverage = np.minimum(
        variances * row_weights(model.link, sums, model.noise_scale(sums)) / model.noise, 1.0
    )
    return AutoFit(
        settings=settings,
        target=target,
        terms=tuple(terms),
        positions=positions,
        values=values,
        observed=y,
        fitted=np.maximum(model.link.mean(sums), AutoFit.floor_of(y, model.link)),
        leverage=leverage,
        notes=(
            *wild,
            *_row_notes(settings, len(y), len(frame), rows_to_search(terms)),
            *notes,
            *_input_notes(terms, values),
        ),
        model=model,
        sums=sums,
        held_out_sums=left_out(model.link, y, sums, leverage),
    )


def _learn_terms(data: pd.DataFrame, schema: Schema) -> tuple[list[Term], list[Note]]:
    terms = []
    unusable: dict[str, list[str]] = {}
    for name, column in data.items():
        found = _learn_term(column, schema[name])
        if isinstance(found, str):
            unusable.setdefault(found, []).append(name)
        else:
            terms.append(found)
    if not terms:
        reasons = "; ".join(f"{named(names)}: {why}" for why, names in unusable.items())
        raise InputError(f"Nothing can be predicted from {reasons}. Choose another input.")
    notes = [
        Note(f"Left out {named(names)}: {why}.", "left out", Weight.CONTEXT, names)
        for why, names in unusable.items()
    ]
    return terms, notes


def _learn_term(column: pd.Series, variable: Variable) -> Term | str:
    """The column's term, or why it cannot have one. Whether a value is missing can itself tell."""
    constant = "constant or empty in every row"
    if variable.kind == "text":
        return "too many different texts to compare as categories"
    if variable.kind == "number":
        column = pd.Series(numbers(column), name=column.name)
    if not column.count():
        return constant
    term: Term
    if variable.kind in LEVELLED:
        seen = np.unique(variable.numbers(column))
        levels = [label(variable.levels[int(code)]) for code in seen[~np.isnan(seen)]]
        term = Levels(variable, tuple(dict.fromkeys(levels)), ordered=variable.kind == "scale")
    else:
        term = learn_curve(column, variable)
    return term if np.ptp(term.range) > 0 or column.hasnans else constant


def _row_notes(settings: FitSettings, used: int, rows: int, searched: int) -> list[Note]:
    notes = []
    if used < rows:
        text = (
            f"Used {used:,} of {counted(rows, 'row')}. The others lack a value in {quoted(settings.target)}."
        )
        weight = Weight.CONTEXT if used < (1 - _MANY_ROWS_LOST) * rows else Weight.DETAIL
        notes.append(Note(text, "rows", weight, [settings.target]))
    if used > searched:
        text = f"Shapes were chosen on {searched:,} rows drawn at random. The fit uses all {used:,}."
        notes.append(Note(text, "sampled"))
    if replace(settings, yes=None, categories=None) != FitSettings(settings.target, settings.inputs, "auto"):
        text = "The size, method, width and penalty apply only to the classic bases."
        notes.append(Note(text, "unused settings"))
    return notes


def _input_notes(terms: Sequence[Term], values: np.ndarray) -> list[Note]:
    notes = []
    gaps = {
        term.name: count for term, count in zip(terms, np.isnan(values).sum(axis=1), strict=True) if count
    }
    if gaps:
        where = listed(f"{quoted(name)} ({count:,})" for name, count in gaps.items())
        text = f"Rows with a gap in {where} are kept: being blank has an effect of its own."
        notes.append(Note(text, "gaps", columns=gaps))
    most = levels_allowed(terms)
    if crowded := [term.name for term in terms if term.size >= most]:
        text = (
            f"In {named(crowded)}, the {most} commonest categories each have an effect. The rest share one."
        )
        notes.append(Note(text, "many levels", Weight.CONTEXT, crowded))
    return notes
