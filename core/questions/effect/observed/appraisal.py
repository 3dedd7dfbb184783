"""From a fitted response to the answer: its one number, the raw one beside it, and its checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ....methods.doubly_robust.response import Response
from ....methods.doubly_robust.scales import Amounts, Shares
from ....notes import Note, Weight
from ....stats.bases import SplineBasis
from ....stats.checks import Check
from ....stats.groups import demeaned
from ....stats.intervals import Estimate
from ....tables.variables import Variable
from ....words import named, quoted
from .. import checks as grading
from ..settings import Among
from .confounding import Additive, Sensitivity, balance
from .result import LikeRows, Shape, shape_of
from .segments import EffectSegment, among_whom, for_whom
from .study import TableStudy

USUAL_LEVEL = 0.95
_ROUNDING = 1e-5  # Of the outcome's standard deviation.
_NOTABLE_SWING = 0.25


@dataclass(frozen=True, eq=False)
class Appraisal:
    study: TableStudy
    response: Response
    scale: Amounts
    pair: tuple[int, int] | None
    weighted: bool
    among: Among
    asked: np.ndarray
    """The rows that the question is about."""
    time: tuple[str, ...]

    def result(
        self, lever: Variable, outcome: Variable, doubtful: Sequence[str], notes: list[Note]
    ) -> LikeRows:
        study, response, pair = self.study, self.response, self.pair
        swings = self._swings(doubtful)
        return LikeRows(
            design="observed",
            lever=lever,
            outcome=outcome,
            level=USUAL_LEVEL,
            naive=self._naive(),
            adjusted_for=self._adjusted_for(),
            among=self.among,
            compared=pair and (lever.levels[pair[0]], lever.levels[pair[1]]),
            rows=int(response.compared.sum()),
            rows_asked=int(self.asked.sum()),
            holds_among=among_whom(study, response.compared, self.asked) if self.trimmed else None,
            shape=self.shape,
            gap=self.additive.gap(self._dose(0), (study.outcome - response.explained)[self.paired]),
            swings=swings,
            sides=self.segments,
            sensitivity=self._sensitivity(),
            period=study.timeline.unit if study.timeline and len(study.lever_history) > 1 else None,
            design_checks=self._checks(swings, notes),
            notes=(*notes, *self._group_notes(lever)),
            method="weighting" if self.weighted else "partialling",
            deciders=self.additive.deciders(each.name for each in study.covariates),
            response=response,
            scale=self.scale,
            telling=self.telling,
            contrast=self.contrast,
            seen=study.seen,
            spread=float(self._within(study.outcome).std() or study.outcome.std()),
            usual=self._within(study.lever),
        )

    @cached_property
    def contrast(self) -> np.ndarray:
        """The one number, as a weighted sum of the basis."""
        basis = self.response.basis
        if isinstance(basis, SplineBasis):
            return basis.slopes(self.study.lever).mean(axis=0)
        return np.diff(basis(np.array(self.pair)), axis=0)[0]

    @cached_property
    def change(self) -> Estimate:
        return self.response.estimates.change(self.response.total(self.contrast), USUAL_LEVEL)

    @cached_property
    def shape(self) -> Shape:
        if isinstance(self.scale, Shares):  # Equal shares are unequal amounts.
            return "turning" if shape_of(self.scale.response, self.study.lever) == "turning" else "curved"
        return shape_of(self.response, self.study.lever)

    @cached_property
    def segments(self) -> tuple[EffectSegment, ...]:
        """Sought only where one number sums the effect up."""
        if self.shape != "straight" or self.response.delays:
            return ()
        return for_whom(self.study, self.response, 0 if self.weighted else self.change.estimate)

    @cached_property
    def telling(self) -> np.ndarray:
        """The contrast that the grade is about: for a number, the clearest move across half its range."""
        if self.pair:
            return self.response.total(self.contrast)
        if self.shape == "straight":
            return self.response.total(self.contrast * self.study.lever.std())
        points = self.response.total(
            self.response.basis(np.quantile(self.study.lever, [0.025, 0.25, 0.5, 0.75, 0.975]))
        )
        moves = points[2:] - points[:-2]
        changes = self.response.estimates.changes(moves, USUAL_LEVEL)
        return moves[np.argmax([abs(change.estimate) / (change.margin + 1e-300) for change in changes])]

    @property
    def trimmed(self) -> bool:
        return bool(self.response.compared.sum() < self.asked.sum())

    @cached_property
    def paired(self) -> np.ndarray:
        return np.isin(self.study.lever, self.pair) if self.pair else np.ones(self.study.rows, bool)

    @cached_property
    def additive(self) -> Additive:
        """Of the lever at the delay at which it does most."""
        by_delay = self.response.by_delay(self.contrast) @ self.response.estimates.values
        return Additive(
            self.study,
            self._dose(int(np.abs(by_delay[: len(by_delay) - self.response.fading]).argmax())),
            self.paired,
            self.time,
        )

    def _dose(self, delay: int) -> np.ndarray:
        lever = self.study.lever_history[delay][self.paired]
        return (lever == self.pair[1]).astype(float) if self.pair else lever

    def _naive(self) -> float:
        doses, results = self.study.seen
        if self.pair:
            return float(results[doses == self.pair[1]].mean() - results[doses == self.pair[0]].mean())
        centred = doses - doses.mean()
        return float(centred @ results / (centred @ centred))

    def _within(self, values: np.ndarray) -> np.ndarray:
        """As they would be in an average group."""
        groups = {names: codes for names, codes in self.study.grouping.absorbed.items() if names != self.time}
        return demeaned(values, *groups.values()) + values.mean() if groups else values

    def _adjusted_for(self) -> tuple[str, ...]:
        absorbed = sum(self.study.grouping.absorbed, ())
        return tuple(dict.fromkeys((*(each.name for each in self.study.covariates), *absorbed, *self.time)))

    def _sensitivity(self) -> Sensitivity:
        names = [each.name for each in self.study.covariates]
        if self.shape == "straight":
            return self.additive.sensitivity(names)
        estimates = self.response.estimates
        return self.additive.sensitivity(
            names,
            self.telling @ estimates.values / (np.linalg.norm(estimates.weights @ self.telling) + 1e-300),
        )

    def _swings(self, doubtful: Sequence[str]) -> dict[tuple[str, ...], float]:
        """The doubtful columns that matter, the weightiest first."""
        names = [each.name for each in self.study.covariates if each.name in doubtful]
        notable = max(self.change.margin, _NOTABLE_SWING * abs(self.change.estimate))
        swings = {name: swing for name in names if abs(swing := self.additive.swing([name])) > notable}
        # Columns that stand in for each other matter only together. Then each counts by what it does by
        # itself.
        rest = set(names) - set(swings)
        if abs(together := self.additive.swing(rest)) > notable:
            first = {name: together - self.additive.swing(rest - {name}) for name in names if name in rest}
            largest = max(map(abs, first.values()))
            swings |= {name: each for name, each in first.items() if abs(each) >= min(notable, largest)}
        return {(name,): swings[name] for name in sorted(swings, key=lambda name: -abs(swings[name]))}

    def _checks(self, swings: dict[tuple[str, ...], float], notes: Sequence[Note]) -> tuple[Check, ...]:
        study, response = self.study, self.response
        kinds = {note.kind: note for note in notes}
        checks = []
        if "reversed" in kinds:
            checks.append(Check("direction", "failed"))
        reach = np.abs(response.estimates.change(self.telling, USUAL_LEVEL)).max()
        if "held_formula" in kinds or reach < _ROUNDING * study.outcome.std():
            checks.append(Check("formula", "failed"))
        if "cut_off" in kinds:
            checks.insert(0, Check("cut_off", "failed"))
        if "open" in kinds:
            checks.append(Check("open", "caution"))
        if "part" in kinds:
            checks.append(Check("part", "caution"))
        checks.append(grading.check_overlap(response.overlap, weighted=self.weighted, trimmed=self.trimmed))
        if "held_consequence" in kinds:
            checks.append(Check("consequence", "failed", columns=kinds["held_consequence"].columns))
        if study.yes_no:
            checks += grading.check_cases(study.outcome)
        checks.append(grading.check_size(self._effective_size(), study.grouping.assigned))
        if swings:
            checks.append(Check("held", "caution", columns=sum(swings, ())))
        if study.covariates:
            checks.append(
                grading.check_balance(
                    balance(study, response), weighted=self.weighted, varies=bool(self.segments)
                )
            )
        return tuple(checks)

    def _effective_size(self) -> float:
        """Kish's count of the rows that carry the answer or, if whole groups are compared, of those."""
        weights = self.response.estimates.weights @ self.telling
        if self.study.grouping.assigned:
            weights = pd.Series(weights).groupby(self.study.grouping.clusters).sum().to_numpy()
        return float(np.abs(weights).sum() ** 2 / (weights @ weights + 1e-300))

    def _group_notes(self, lever: Variable) -> list[Note]:
        assigned = self.study.grouping.assigned
        if not assigned:
            return []
        text = (
            f"{quoted(lever.name)} hardly changes within one {named(assigned, joiner='or')}, so whole "
            "groups are compared, and whatever else sets them apart can pass for its effect."
        )
        return [Note(text, "whole_groups", Weight.CONTEXT, assigned)]
