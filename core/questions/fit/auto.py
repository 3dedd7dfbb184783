"""A fit with `basis="auto"`, in which each input has earned its own shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.basis_regression.components import BLANK, Component
from ...methods.basis_regression.design import design
from ...methods.basis_regression.likelihood import (
    IdentityLink,
    Link,
    Log,
    left_out,
    working_residuals,
)
from ...methods.basis_regression.model import AutoModel, levels_allowed, rows_to_search, train
from ...notes import Note, Weight
from ...runtime.progress import Progress, part, row_blocks
from ...stats.arrays import some_rows
from ...stats.intervals import critical_value
from ...tables.schema import Schema, Table
from ...tables.variables import LEVELLED, Variable
from ...words import counted, listed, named, quoted
from .base import Fit, require_level
from .cells import label, numbers
from .settings import MAX_AUTO_CELLS, MIN_ROWS, FitSettings
from .target import read_target, require_variation
from .terms import Levels, Term, learn_curve

_ROWS_IN_A_TAIL = 4  # With fewer left-out errors beyond a band's edge, Student's t places it.
_DAYS_TO_SHOW = {"day of the week": 60, "time of day": 10}  # A cycle blurs on a chart of more days.

_MANY_ROWS_LOST = 0.1


@dataclass(frozen=True, eq=False, kw_only=True)
class AutoFit(Fit):
    model: AutoModel
    sums: np.ndarray
    held_out_sums: np.ndarray

    @staticmethod
    def floor_of(y: np.ndarray, link: Link) -> float:
        """0 for a target that cannot be negative, as its logs or a pile of zeros show."""
        return 0.0 if isinstance(link, Log) or (y.min() == 0 and np.sum(y == 0) > 2) else -np.inf

    @property
    def size(self) -> int:
        """The number of basis functions, over all inputs."""
        return len(self.model.weights) - 1

    @property
    def freedom(self) -> float:
        return max(len(self.observed) - float(self.model.determined.sum()), 1.0)

    @property
    def exact(self) -> bool:
        return not self.target.is_chance and self.held_out_error <= 1e-5 * float(self.observed.std())

    @property
    def beats_chance(self) -> bool:
        """It has had its pick of many shapes and inputs, so it must gain more on the average than luck
        would."""
        gain = -0.5 * len(self.observed) * np.log(max(1 - self.explained, 1e-12))
        return bool(gain > 1 + 0.5 * np.log(len(self.terms)))

    @property
    def noise_variance(self) -> float:
        """On average over the rows, in the target's units."""
        return self.training_error**2 * len(self.observed) / self.freedom

    @property
    def log_evidence(self) -> float:
        """That of the weighted least squares problem which stands for the likelihood."""
        return self.model.log_evidence

    @property
    def held_out(self) -> np.ndarray:
        return self._floored(self.model.link.mean(self.held_out_sums))

    @property
    def held_out_errors(self) -> np.ndarray:
        return (self.observed - self.held_out) * self.model.optimism

    @property
    def weights(self) -> pd.Series:
        """The constant, then each component's weights, on standardised columns and before the link."""
        return self.weight_intervals()["weight"]

    @property
    def scaled_squares(self) -> np.ndarray:
        model = self.model
        return np.square(working_residuals(model.link, self.observed, self.sums)) / model.noise_at(self.sums)

    def is_straight(self, position: int) -> bool:
        kinds = {component.kind for component in self._own_components(position)} - {BLANK}
        return kinds == {"straight"} and isinstance(self.model.link, IdentityLink)

    def weight_intervals(self, level: float = 0.95, *, shifted: bool = False) -> pd.DataFrame:
        require_level(level)
        model = self.model
        labels = ["constant"]
        for number, component in enumerate(model.components, 1):
            name = " × ".join(str(self.inputs[position]) for position in component.positions)
            labels += [
                f"{name}: {component.kind} {number}.{k + 1}" for k in range(model.span(component).sum())
            ]
        error = np.linalg.norm(model.root, axis=1)
        margin = critical_value(level, self.freedom) * error
        table = {"weight": model.weights, "standard_error": error}
        table |= {"lower": model.weights - margin, "upper": model.weights + margin}
        return pd.DataFrame(table, pd.Index(labels, name="term"))

    def interval(
        self, values: np.ndarray, level: float = 0.95, *, noise: bool = True, only: int | None = None
    ) -> pd.DataFrame:
        require_level(level)
        values = self.without_new_levels(values, only)
        noise = noise and not self.target.is_chance
        if only is None or self._own_components(only) == list(self.model.components):
            bands = self._whole(values, level, noise)
        else:
            bands = self._partial(only, values[0], level, noise)
        return pd.DataFrame(dict(zip(("mean", "lower", "upper"), map(self._floored, bands), strict=True)))

    def shares(self, values: np.ndarray) -> np.ndarray:
        """A pair's part is halved between its inputs, and all parts are scaled alike through the link."""
        model = self.model
        values = self.without_new_levels(values)
        parts = np.zeros(values.shape)
        for component in model.components:
            part = model.part(component, values) / len(component.marginals)
            for position in component.positions:
                parts[position] += part
        typical = model.weights[:1]
        total = parts.sum(axis=0)
        change = self._floored(model.link.mean(typical + total)) - self._floored(model.link.mean(typical))
        slope = np.divide(change, total, out=model.link.slope(typical + total), where=np.abs(total) > 1e-9)
        return parts * slope

    def alone(self, position: int) -> np.ndarray:
        if self._own_components(position) == list(self.model.components):
            return self.observed
        x, weights = self.values[position], self.model.weights[self._own_span(position)]
        own = np.concatenate([self._own_columns(position, x[rows]) @ weights for rows in row_blocks(len(x))])
        curve = self._averaged(position, own)
        return curve + self.residuals * self._unit(curve) / self._unit(self.fitted)

    def draws(self, values: np.ndarray, count: int) -> np.ndarray:
        model = self.model
        noise = np.random.default_rng(0).normal(size=(len(model.weights), count))
        weights = model.weights[:, None] + model.root @ noise
        return self._floored(
            model.link.mean(design(model.components, self.without_new_levels(values)) @ weights).T
        )

    def _floored(self, means: np.ndarray) -> np.ndarray:
        return np.maximum(means, self.floor_of(self.observed, self.model.link))

    def _unit(self, means: np.ndarray) -> np.ndarray:
        """What errors are measured against: where effects multiply, the prediction itself."""
        return means if isinstance(self.model.link, Log) else np.ones_like(means)

    def _multiple(self, level: float) -> float:
        """The half-width of an interval, in standard deviations."""
        return self.model.optimism * critical_value(level, np.inf if self.target.is_chance else self.freedom)

    def _edges(self, errors: np.ndarray, level: float) -> np.ndarray:
        """Between what a new error falls, going by left-out ones: lopsided or heavy-tailed as they are."""
        tail = (1 - level) / 2
        seen = np.quantile(errors, [tail, 1 - tail], method="weibull") * self.model.optimism
        if tail * len(errors) >= _ROWS_IN_A_TAIL:
            return np.array([min(seen[0], 0.0), max(seen[1], 0.0)])
        margin = self._multiple(level) * np.sqrt(np.mean(np.square(errors)))
        return np.array([-margin, margin])

    def _whole(self, values: np.ndarray, level: float, noise: bool) -> list[np.ndarray]:
        model = self.model
        link = model.link
        sums, variances = model.sums_and_variances(values)
        variances += self._doubt_from_gaps(values)
        mean = link.mean(sums)
        if not noise:
            margin = self._multiple(level) * np.sqrt(variances)
            return [mean, link.mean(sums - margin), link.mean(sums + margin)]
        deviations = np.sqrt(model.noise_at(self.sums) / np.maximum(1 - self.leverage, 1e-6))
        edges = self._edges(working_residuals(link, self.observed, self.held_out_sums) / deviations, level)
        deviation = link.slope(sums) * np.sqrt(model.noise_at(sums) + variances)
        return [mean, *(mean + edge * deviation for edge in edges)]

    def _doubt_from_gaps(self, values: np.ndarray) -> np.ndarray:
        """The variance that a row's sum owes to inputs that it lacks, and that no fitted row did."""
        doubt = np.zeros(values.shape[1])
        sample = self.values[:, some_rows(len(self.observed), 2000)]
        for position in np.flatnonzero(np.isnan(values).any(axis=1) & ~np.isnan(self.values).any(axis=1)):
            components = [component for component in self.model.components if position in component.positions]
            doubt[np.isnan(values[position])] += np.var(
                sum(self.model.part(each, sample) for each in components)
            )
        return doubt

    def _partial(self, position: int, x: np.ndarray, level: float, noise: bool) -> list[np.ndarray]:
        """The average prediction for the fitted rows, were they all to have each value in `x`."""
        span = self._own_span(position)
        columns = self._own_columns(position, x)
        own = columns @ self.model.weights[span]
        mean = self._averaged(position, own)
        if noise:
            edges = self._edges((self.observed - self.held_out) / self._unit(self.held_out), level)
            return [mean, *(mean + edge * self._unit(mean) for edge in edges)]
        root = self.model.root
        margin = self._multiple(level) * np.linalg.norm(root[0] + columns @ root[span], axis=1)
        return [mean, self._averaged(position, own - margin), self._averaged(position, own + margin)]

    def _own_components(self, position: int) -> list[Component]:
        """The components of one input alone, as far as a chart of its whole range can show them."""
        days = np.ptp(self.terms[position].range)
        return [
            component
            for component in self.model.components
            if component.positions == (position,) and days <= _DAYS_TO_SHOW.get(component.kind, np.inf)
        ]

    def _own_span(self, position: int) -> np.ndarray:
        return np.any([self.model.span(component) for component in self._own_components(position)], axis=0)

    def _own_columns(self, position: int, x: np.ndarray) -> np.ndarray:
        return np.hstack([component.marginals[0](x) for component in self._own_components(position)])

    def _averaged(self, position: int, own: np.ndarray) -> np.ndarray:
        """The mean prediction when one input adds `own`, and the others what they do in the rows."""
        rows = some_rows(len(self.observed), 4000)
        usual = self._own_columns(position, self.values[position, rows])
        others = self.sums[rows] - usual @ self.model.weights[self._own_span(position)]
        strata = np.array_split(np.sort(others), min(len(others), 100))
        means = [self.model.link.mean(own + each.mean()) for each in strata]
        return np.average(means, axis=0, weights=[len(each) for each in strata])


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
    leverage = np.minimum(variances * model.precisions, 1.0)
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
