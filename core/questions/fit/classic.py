"""Fitting with one of the classic bases: the same number of functions for every input."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from ...errors import InputError
from ...methods.basis_regression.linear import EXACT, Method, left_out_errors
from ...notes import Note
from ...runtime.progress import Progress, part, row_blocks, silent
from ...stats.arrays import some_rows
from ...stats.bases import Basis
from ...tables.schema import Table
from ...tables.tidy import complete_rows
from ...words import counted, named, quoted
from .base import Fit, require_level
from .cells import numbers
from .classic_model import Model, SizeTrials, count_weights, train, try_sizes
from .settings import BASES, MAX_CATEGORIES, MAX_CELLS, MAX_WEIGHTS, MIN_ROWS, FitSettings
from .target import Target, require_variation
from .terms import Curve, Levels, learn_term


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(Fit):
    size: int
    """Basis functions per input: as asked for, or as chosen."""
    model: Model
    plausible: tuple[tuple[float, Model], ...]
    """When the size was chosen: the models whose disagreement the bands allow for, each with its share."""
    trials: SizeTrials

    @property
    def freedom(self) -> float:
        return self.model.solution.freedom

    @property
    def noise_variance(self) -> float:
        return self.model.solution.noise_variance

    @property
    def log_evidence(self) -> float:
        return self.model.solution.log_evidence

    @property
    def penalty(self) -> float:
        """The ridge penalty, or the Bayesian fit's alpha / beta, on standardised columns."""
        return self.model.solution.penalty

    @property
    def exact(self) -> bool:
        return self.training_error <= 10 * EXACT * float(self.observed.std())

    @property
    def held_out_errors(self) -> np.ndarray:
        return left_out_errors(self.residuals, self.leverage, self.observed - self.observed.mean())

    @property
    def weights(self) -> pd.Series:
        """The constant, then each input's weights. A polynomial's are those of raw powers of the input."""
        return self.weight_intervals()["weight"]

    def weight_intervals(self, level: float = 0.95, *, shifted: bool = False) -> pd.DataFrame:
        """By term: weight, standard_error, lower and upper, given the size.

        `shifted` writes the powers of an input far from 0 about its middle, as in (year - 2010)^2.
        """
        require_level(level)
        solution = self.model.solution
        origins = [term.origin if shifted else 0.0 for term in self.terms]
        # The raw weights of a tiny input's high powers overflow. Predictions do not use them.
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [term.written_weights(origin) for term, origin in zip(self.terms, origins, strict=True)]
            constant = np.concatenate([part[0] for part in parts]) - solution.spectrum.x_mean
            rewrite = np.vstack([constant, block_diag(*(part[1:] for part in parts))])
            weights = rewrite @ solution.weights
            variance = np.square(rewrite @ solution.root).sum(axis=1)
            weights[0] += solution.spectrum.y_mean
            variance[0] += solution.band_variance / len(self.observed)
            margin = solution.margin(variance, level)
            error = np.sqrt(variance) if solution.freedom > 0 else margin
            table = {
                "weight": weights,
                "standard_error": error,
                "lower": weights - margin,
                "upper": weights + margin,
            }
        labels = [
            label for term, origin in zip(self.terms, origins, strict=True) for label in term.labels(origin)
        ]
        return pd.DataFrame(table, pd.Index(["constant", *labels], name="term"))

    def predict(self, frame: pd.DataFrame, level: float = 0.95, *, noise: bool = True) -> pd.DataFrame:
        """As for any fit, but a missing input gives missing values, and a new category is refused."""
        for term, codes in zip(self.terms, self.encode(frame), strict=True):
            if isinstance(term, Levels) and (codes < 0).any():
                raise InputError(
                    f"The fit has seen no rows where {quoted(term.name)} is "
                    f"{named(frame[term.name][codes < 0].unique(), joiner='or')}. "
                    f"Use {named(term.levels, joiner='or')}."
                )
        return super().predict(frame, level, noise=noise)

    @property
    def scaled_squares(self) -> np.ndarray:
        return np.square(self.residuals) / self.model.solution.band_variance

    def is_straight(self, position: int) -> bool:
        term = self.terms[position]
        return isinstance(term, Curve) and term.size == 1 and term.functions.basis == "polynomial"

    def shares(self, values: np.ndarray) -> np.ndarray:
        return np.array([self.model.contribution(position, x) for position, x in enumerate(values)])

    def alone(self, position: int) -> np.ndarray:
        own = self.model.contribution(position, self.values[position])
        return self.observed.mean() + own + self.residuals

    def draws(self, values: np.ndarray, count: int) -> np.ndarray:
        solution = self.model.solution
        columns = self.model.centred(values)
        noise = np.random.default_rng(0).normal(size=(solution.root.shape[1], count))
        return solution.mean(columns) + (columns @ (solution.root @ noise)).T

    def interval(
        self, values: np.ndarray, level: float = 0.95, *, noise: bool = True, only: int | None = None
    ) -> pd.DataFrame:
        require_level(level)
        values = self.without_new_levels(values, only)
        mean, margin = np.empty((2, values.shape[1]))
        with np.errstate(over="ignore", invalid="ignore"):  # Absurdly far from the data, a power overflows.
            for rows in row_blocks(len(mean)):
                mean[rows], own = self.model.band(values[:, rows], level, noise, only)
                margin[rows] = np.sqrt(own**2 + self._size_doubt(values[:, rows], level, noise, only))
            mean[np.isnan(values).any(axis=0)] = np.nan
            return pd.DataFrame({"mean": mean, "lower": mean - margin, "upper": mean + margin})

    def _size_doubt(
        self, values: np.ndarray, level: float, noise: bool, only: int | None
    ) -> np.ndarray | float:
        """What the other plausible sizes add to the square of a band's half-width.

        It stops growing just past the data, where another row might still fall. Further out a high power,
        however implausible, would swamp everything, so there the band supposes that the fitted shape goes on.
        """
        if not self.plausible:
            return 0.0
        low, high = np.array([term.range for term in (self.terms if only is None else [self.terms[only]])]).T
        slack = 2 * (high - low) / len(self.observed)
        inside = np.clip(values, (low - slack)[:, None], (high + slack)[:, None])
        centre, own = self.model.band(inside, level, noise, only)
        mixed = sum(
            share * model.band(inside, level, noise, only, centre)[1] ** 2 for share, model in self.plausible
        )
        return np.fmax(mixed - own**2, 0.0)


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
