"""The rows of two spans, summed by whichever of their labels a split needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...errors import InputError
from ...stats.arrays import ratio
from ...tables.adding import closing_rows
from ...tables.tidy import is_named_code
from ...tables.time.spans import Span, span_name
from .ledger import Ledger
from .measure import Subject
from .splitting import CLOSED, CONTINUING, NEW, mean_parts, sharpness, sum_parts

_FEWEST_ROWS_AN_ITEM = 3
_LIKE_PRICES = 0.25
_MOST_PARTS = 60
"""With more, the part that stands out is mostly one large row."""


@dataclass(frozen=True, eq=False)
class SpanCells:
    ledger: Ledger
    """Of the entries in either span."""
    sums: pd.DataFrame
    """Each entry's amount and weight, under the span that holds it."""
    status: pd.Categorical
    labels: dict[str, pd.Categorical]
    priced: bool

    def whole(self, span: str, *, continuing: bool = False) -> float:
        sums = self.sums[self.status == CONTINUING] if continuing else self.sums
        return float(ratio(sums[span].sum(), sums[f"weight_{span}"].sum() if self.ledger.averaged else 1.0))

    def course(self, name: str, span: Span) -> pd.Series:
        """`whole`, period by period."""
        panel, rows = self.ledger.panel, span.rows(self.ledger.panel)
        if self.ledger.is_level:
            return panel.frame.iloc[rows].loc[:, self.ledger.members].sum(axis="columns", min_count=1)
        sums = self.sums.groupby(self.ledger.entries["period"].to_numpy()).sum().reindex(rows)
        weights = sums[f"weight_{name}"].to_numpy() if self.ledger.averaged else 1.0
        return pd.Series(ratio(sums[name].to_numpy(), weights), panel.frame.index[rows])

    def ranking(self, columns: Iterable[str]) -> pd.Series:
        """The columns that part these rows, sharpest first."""
        parting = (name for name in columns if self._parts_the_rows(name))
        scores = {name: sharpness(self._split(self._summed([name]), [name])) for name in parting}
        return pd.Series(scores, dtype=float).sort_values(ascending=False, kind="stable")

    def _parts_the_rows(self, name: str) -> bool:
        """A column that only says which span a row is in, as a year's dummy does, explains nothing."""
        labels = self.labels[name]
        if name in self.ledger.key_names:
            return len(labels.unique()) > 1
        before, after = (
            set(labels[self.sums[f"weight_{span}"].to_numpy() != 0].unique()) for span in ("before", "after")
        )
        return 1 < len(before | after) <= _MOST_PARTS and bool(before & after) and not is_named_code(name)

    def keeps_its_rows(self, name: str) -> bool:
        """Where a series has one row a period, a label that it changes only hands its whole figure across."""
        entries = self.ledger.entries
        if name in self.ledger.key_names or entries.duplicated(["holder", "period"]).any():
            return True
        return bool(
            pd.Series(self.labels[name].codes).groupby(entries["holder"].to_numpy()).nunique().max() == 1
        )

    @property
    def like_prices(self) -> bool:
        entries = self.ledger.entries
        prices = (entries["amount"] / entries["weight"].where(entries["weight"] > 0)).reset_index(drop=True)
        keys = [self.sums["weight_after"] != 0, *(self.labels[name] for name in self._items())]
        usual = prices.groupby(keys, observed=True).transform("median")
        return bool((prices - usual).abs().sum() <= _LIKE_PRICES * usual.abs().sum())

    def parts(self, by: Sequence[str]) -> pd.DataFrame:
        cells = self._summed([*by, *self._items()] if self.priced else by)
        parts = sum_parts(cells, by, priced=True) if self.priced else self._split(cells, by)
        keys = [key if isinstance(key, tuple) else (key,) for key in parts.index]
        parts.insert(0, "part", [" | ".join(key) for key in keys])
        parts.insert(1, "status", _status_of(cells, by))
        return parts.sort_values("contribution", key=abs, ascending=False, kind="stable")

    def _split(self, cells: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
        return mean_parts(cells, by) if self.ledger.averaged else sum_parts(cells, by)

    def _summed(self, columns: Sequence[str]) -> pd.DataFrame:
        columns = list(dict.fromkeys(columns))
        keys = [self.status, *(self.labels[name] for name in columns)]
        cells = self.sums.groupby(keys, observed=True, sort=False).sum()
        levels = [np.asarray(cells.index.get_level_values(place), object) for place in range(len(keys))]
        index = pd.MultiIndex.from_arrays(levels[1:], names=columns) if columns else range(len(cells))
        return cells.set_axis(index).assign(status=levels[0])

    def _items(self) -> list[str]:
        """What has a price of its own: each series, and each value of the column that tells prices best."""
        entries = self.ledger.entries
        sold = (entries["weight"] > 0).to_numpy()
        prices = (entries["amount"] / entries["weight"])[sold]

        def unexplained(name: str) -> float:
            groups = prices.groupby(self.labels[name][sold], observed=True)
            enough = len(prices) >= _FEWEST_ROWS_AN_ITEM * groups.ngroups
            return float((prices - groups.transform("mean")).abs().sum()) if enough else np.inf

        keys = self.ledger.key_names
        others = {name: unexplained(name) for name in self.labels if name not in keys}
        halving = (prices - prices.mean()).abs().sum() / 2
        return [
            *keys,
            *sorted((name for name in others if others[name] < halving), key=others.__getitem__)[:1],
        ]


def cells_of(
    ledger: Ledger, spans: tuple[Span, Span], status: np.ndarray, columns: Iterable[str], subject: Subject
) -> SpanCells:
    """`status` is that of each series."""
    before, after = (span.holds(ledger.entries["time"]) for span in spans)
    for span, held in zip(spans, (before, after), strict=True):
        if ledger.averaged and not ledger.entries["weight"][held].sum() > 0:
            raise InputError(f"These rows have no average in {span_name(span, ledger.panel)}. Choose others.")
    either = before | after
    ledger = replace(ledger, entries=ledger.entries[either])
    amount, weight, series = (ledger.entries[name].to_numpy() for name in ("amount", "weight", "series"))
    sums: dict[str, np.ndarray] = {}
    for name, held in (("before", before[either]), ("after", after[either])):
        sums |= {name: amount * _shares(ledger, held), f"weight_{name}": weight * held}
    labels = {name: ledger.labels(name) for name in dict.fromkeys(columns)}
    return SpanCells(
        ledger, pd.DataFrame(sums), pd.Categorical(status)[series], labels, bool(subject.quantity)
    )


def _shares(ledger: Ledger, held: np.ndarray) -> np.ndarray:
    """What each entry counts for in the figure of the span that has `held` some of them."""
    if not ledger.is_level:
        return held
    times, holder, period = (ledger.entries[name] for name in ("time", "holder", "period"))
    periods = np.where(held, 0 if ledger.over_time == "last" else period - period.min(), -1)
    closing = closing_rows(times.factorize(sort=True)[0], holder.to_numpy(), periods)
    return closing / max(len(np.unique(periods[held])), 1)


def _status_of(cells: pd.DataFrame, by: Sequence[str]) -> np.ndarray:
    """A part is new, or closed, if all of its series are."""
    flags = pd.DataFrame({status: cells["status"] == status for status in (NEW, CLOSED)})
    every = flags.groupby(level=list(by), sort=False).all() if by else flags.all().to_frame().T
    return np.select([every[NEW], every[CLOSED]], [NEW, CLOSED], CONTINUING)
