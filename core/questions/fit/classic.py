"""Fitting with one of the classic bases: the same number of functions for every input."""

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.basis_regression.linear import Method
from ...notes import Note
from ...runtime.progress import Progress, part, silent
from ...stats.arrays import some_rows
from ...stats.bases import Basis
from ...tables.schema import Table
from ...tables.tidy import complete_rows
from ...words import counted, named, quoted
from .cells import numbers
from .classic_result import CurveFit
from .model import Model, count_weights, train
from .settings import BASES, MAX_CATEGORIES, MAX_CELLS, MAX_WEIGHTS, MIN_ROWS, FitSettings
from .sizes import try_sizes
from .target import Target, require_variation
from .terms import Curve, learn_term


def fit_classic(table: Table, settings: FitSettings, basis: Basis, progress: Progress) -> CurveFit:
    table, wild = table.screened(settings.columns_used)
    frame, schema = table.frame, table.schema
    column = frame[settings.target]
    worded = column.dtype.kind not in "biuf" and schema[settings.target].kind in ("yes_no", "scale")
    if settings.yes is not None or (worded and pd.to_numeric(column, errors="coerce").isna().all()):
        raise InputError(
            f"The classic bases predict numbers. To predict {quoted(settings.target)}, choose the "
            "basis “auto”."
        )
    size = 1 if settings.size is None else settings.size
    _refuse_at_once(frame, settings, size)
    data, notes = _tidy(frame, settings)
    y = numbers(data[settings.target])
    data = data.astype({name: "category" for name in settings.categories or () if name in data})
    terms = [
        learn_term(data[name], schema[name], settings.width)
        for name in data.columns
        if name != settings.target
    ]
    _require_room(count_weights([term.resized(basis, size) for term in terms]), len(y), settings.method)
    values = np.array([term.encode(data[term.name]) for term in terms])

    trials = try_sizes(terms, values, y, basis, settings, part(progress, 0.0, 0.3))
    chosen = trials.best if settings.size is None else int(settings.size)
    model = trials.models[chosen]
    if trials.rows < len(y):
        model = train(model.terms, values, y, settings.method, settings.penalty, part(progress, 0.3, 0.7))
        text = f"Sizes were compared on {trials.rows:,} rows drawn at random. The fit uses all {len(y):,}."
        notes.append(Note(text, "sampled"))
    fitted, leverage = model.fitted(values, part(progress, 0.7, 1.0))
    return CurveFit(
        settings=settings,
        target=Target(schema[settings.target]),
        terms=model.terms,
        positions=data.index.to_numpy(),
        values=values,
        observed=y,
        fitted=fitted,
        leverage=leverage,
        notes=(*wild, *notes, *_model_notes(model, chosen)),
        size=chosen,
        model=model,
        plausible=trials.plausible() if settings.size is None and trials.rows == len(y) else (),
        trials=trials,
    )


def compare_bases(fit: CurveFit, progress: Progress = silent) -> pd.DataFrame:
    """By basis and size: weights, training_error, held_out_error and log_evidence, under the fit's method."""
    tables = {}
    for count, basis in enumerate(BASES):
        trials = fit.trials
        if basis != fit.settings.basis:
            stretch = part(progress, count / len(BASES), (count + 1) / len(BASES))
            trials = try_sizes(fit.terms, fit.values, fit.observed, basis, fit.settings, stretch)
        tables[basis] = trials.table.drop(columns="predictive")
    return pd.concat(tables, names=["basis"])


def _refuse_at_once(frame: pd.DataFrame, settings: FitSettings, size: int) -> None:
    """A few rows can show that a fit is too large, before a large table has been gone through."""
    known = frame[list(settings.columns_used)].notna()
    complete = np.flatnonzero(known.loc[:, known.any()].all(axis="columns"))
    sample = frame[list(settings.inputs)].iloc[complete[some_rows(len(complete), 1000)]]
    weights = 1
    for _, column in sample.items():
        differences = max(column.nunique() - 1, 0)
        if column.dtype.kind in "biufMm":
            weights += min(differences, size)
        elif differences < MAX_CATEGORIES:  # Text with more values has a message of its own.
            weights += differences
    _require_room(weights, len(complete), "bayes")


def _tidy(frame: pd.DataFrame, settings: FitSettings) -> tuple[pd.DataFrame, list[str]]:
    """The usable rows and columns, indexed by position in `frame`."""
    target = settings.target
    data = frame[list(settings.columns_used)].reset_index(drop=True).infer_objects()
    data[target] = numbers(data[target])
    # A blank input goes first, or it would take every row with it.
    blank = [name for name in settings.inputs if len(data) and data[name].isna().all()]
    data, notes = complete_rows(data, [name for name in data.columns if name not in blank])
    if len(data) < MIN_ROWS:
        raise InputError(
            f"A curve needs at least {MIN_ROWS} rows with a value in {named(data.columns)}, and the table "
            f"has {len(data)}. Add rows, or leave out the columns with gaps."
        )
    constant = [name for name, column in data.items() if (column == column.iloc[0]).all()]
    require_variation(target, data[target].to_numpy())
    if unusable := blank + constant:
        if len(unusable) == len(settings.inputs):
            raise InputError(
                f"Nothing can be predicted from {named(unusable)}: constant or empty in every row. Choose an "
                "input that varies."
            )
        text = f"Left out {named(unusable)}: constant or empty in every row."
        notes.append(Note(text, "constant", columns=unusable))
    return data.drop(columns=constant), notes


def _require_room(weights: int, rows: int, method: Method) -> None:
    fewer = "Choose a smaller size, or fewer inputs"
    if weights > MAX_WEIGHTS:
        raise InputError(f"This fit would have {weights:,} weights, and the limit is {MAX_WEIGHTS}. {fewer}.")
    if weights * rows > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows times {weights:,} weights is over the limit of {MAX_CELLS:,}. {fewer}, or "
            "filter the rows."
        )
    if method == "ml" and weights > rows:
        raise InputError(
            f"Maximum likelihood cannot find {weights:,} weights from {counted(rows, 'row')}. {fewer}, "
            "or use the Bayesian or ridge method, which can."
        )


def _model_notes(model: Model, size: int) -> list[Note]:
    notes = [
        Note(
            f"{quoted(term.name)} has only {term.size + 1} different values, so it gets "
            f"{counted(term.size, 'function')} rather than {size}.",
            "few values",
            columns=[term.name],
        )
        for term in model.terms
        if isinstance(term, Curve) and 1 < term.size < size
    ]
    spectrum = model.solution.spectrum
    if model.solution.freedom <= 0:
        text = "There are as many weights as rows: the fit passes through every row, and has no bands."
        notes.append(Note(text, "no bands"))
    elif spectrum.rank < min(len(spectrum.singular), spectrum.rows - 1):
        directions = spectrum.axes / np.linalg.norm(spectrum.axes, axis=1, keepdims=True)
        loose = np.linalg.norm(directions[:, spectrum.singular == 0], axis=1) > 1e-3
        tangled = [
            term.name for term, span in zip(model.terms, model.spans, strict=True) if loose[span].any()
        ]
        text = (
            f"Some terms of {named(tangled)} repeat one another, so many sets of weights fit equally well. "
            "The smallest is given: do not read its weights one by one."
        )
        notes.append(Note(text, "repeated terms", columns=tangled))
    return notes
