"""Fitting a curve to a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note
from ..parallel import one_blas_thread
from ..progress import Progress, part, silent
from ..tables.tidy import as_names, complete_rows, require_columns
from ..words import counted, named, quoted
from .model import Model, count_weights, train
from .result import CurveFit
from .settings import BASES, MAX_CELLS, MAX_WEIGHTS, MIN_ROWS, Basis, FitSettings, Method
from .sizes import try_sizes
from .terms import Curve, Term, learn_term, numbers


@one_blas_thread()
def fit_curve(
    frame: pd.DataFrame,
    target: Any,
    inputs: Iterable[Any],
    *,
    basis: Basis = "polynomial",
    size: int | None = None,
    method: Method = "bayes",
    width: float = 1.0,
    penalty: float | None = None,
    yes: str | None = None,
    progress: Progress = silent,
) -> CurveFit:
    """Fit target = constant + a curve for each number or date + an offset for each category + noise.

    `size` is the number of basis functions per input; None has it chosen, by evidence for "bayes" and by
    leave-one-out error for "ml" and "ridge". `width` is that of a Gaussian or sigmoid function, in multiples
    of the distance between centres. `penalty` is ridge's; None has it chosen by leave-one-out error.
    """
    names = tuple(dict.fromkeys(as_names(inputs)))
    settings = FitSettings(target, names, basis, size, method, width, penalty, yes)
    data, notes = _tidy(frame, settings)
    y = numbers(data[target])
    terms = [learn_term(data[name], width) for name in data.columns if name != target]
    values = np.array([term.encode(data[term.name]) for term in terms])

    _require_room([term.resized(basis, 1 if size is None else size) for term in terms], len(y), method)
    trials = try_sizes(terms, values, y, settings, part(progress, 0.0, 0.3))
    chosen = trials.best if size is None else int(size)
    model = trials.models[chosen]
    if trials.rows < len(y):
        _require_room(model.terms, len(y), method)
        model = train(model.terms, values, y, method, penalty, part(progress, 0.3, 0.7))
        text = f"Sizes were compared on {trials.rows:,} rows drawn at random. The fit uses all {len(y):,}."
        notes.append(Note(text, "sampled"))
    plausible = trials.plausible() if size is None and trials.rows == len(y) else ()
    fitted, leverage = model.fitted(values, part(progress, 0.7, 1.0))
    notes += _model_notes(model, chosen)
    positions = data.index.to_numpy()
    return CurveFit(
        settings, chosen, model, plausible, trials, positions, values, y, fitted, leverage, tuple(notes)
    )


def compare_bases(fit: CurveFit, progress: Progress = silent) -> pd.DataFrame:
    """By basis and size: weights, training_error, held_out_error and log_evidence, under the fit's method."""
    tables = {}
    for count, basis in enumerate(BASES):
        stretch = part(progress, count / len(BASES), (count + 1) / len(BASES))
        settings = replace(fit.settings, basis=basis)
        same = basis == fit.settings.basis
        trials = fit.trials if same else try_sizes(fit.terms, fit.values, fit.observed, settings, stretch)
        tables[basis] = trials.table.drop(columns="predictive")
    return pd.concat(tables, names=["basis"])


def _tidy(frame: pd.DataFrame, settings: FitSettings) -> tuple[pd.DataFrame, list[str]]:
    """The usable rows and columns, indexed by position in `frame`."""
    target = settings.target
    require_columns(frame, settings.columns_used)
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
    if target in constant:
        raise InputError(f"{quoted(target)} is constant: the same in every row. Choose a target that varies.")
    if unusable := blank + constant:
        if len(unusable) == len(settings.inputs):
            raise InputError(
                f"Nothing can be predicted from {named(unusable)}: constant or empty in every row. Choose an "
                "input that varies."
            )
        text = f"Left out {named(unusable)}: constant or empty in every row."
        notes.append(Note(text, "constant", columns=unusable))
    return data.drop(columns=constant), notes


def _require_room(terms: Sequence[Term], rows: int, method: Method) -> None:
    weights = count_weights(terms)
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
