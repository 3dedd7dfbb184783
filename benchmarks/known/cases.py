"""What a table with a known answer is, and the untidiness that real ones come with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from core import read_table
from core.questions.answer import Answer

Random = np.random.Generator


class Mark(NamedTuple):
    right: bool
    wrong_sign: bool = False
    covered: float = np.nan
    """The share of the true values that lie within the intervals."""
    level: float = np.nan
    """What the intervals state."""


@dataclass(frozen=True)
class Case:
    frame: pd.DataFrame
    question: str
    mark: Callable[[Answer[Any]], Mark]
    settings: Mapping[str, Any] = field(default_factory=dict)
    replies: Mapping[str, str] = field(default_factory=dict)
    answerable: bool = True
    """False where the table is too small or too tangled for any method to be sure."""
    design: str = ""


KINDS: dict[str, Callable[[Random], Case]] = {}


def kind(make: Callable[[Random], Case]) -> Callable[[Random], Case]:
    KINDS[make.__name__] = make
    return make


def as_saved(
    frame: pd.DataFrame, random: Random, *, money: str = "", gappy: tuple[str, ...] = (), total: str = ""
) -> pd.DataFrame:
    """Through a file: in any order, under a title, with notes, blanks, currency signs and a total row."""
    rows = frame.sample(frac=1, random_state=random) if random.random() < 0.5 else frame.copy()
    rows = rows.reset_index(drop=True)
    for name in gappy:
        rows[name] = rows[name].mask(random.random(len(rows)) < 0.02)
    if random.random() < 0.5:
        rows["Export"] = "v2"
    if total and random.random() < 0.5:
        rows = pd.concat(
            [
                rows.astype(object),
                pd.DataFrame({rows.columns[0]: ["Total"], total: rows[total].sum().round(2)}),
            ]
        )
    if money:
        rows[money] = rows[money].map("${:,.2f}".format)
    title = "Export of the reporting tool\n\n" if random.random() < 0.5 else ""
    return read_table((title + rows.to_csv(index=False)).encode()).frame


def exact(found: Any, truth: Any) -> Mark:
    return Mark(bool(np.shape(found) == np.shape(truth) and np.allclose(found, truth, rtol=1e-9, atol=1e-6)))


def interval(estimate: float, lower: float, upper: float, truth: float, level: float) -> Mark:
    covered = lower <= truth <= upper
    return Mark(covered, (lower > 0 > truth) or (upper < 0 < truth), float(covered), level)


def wandering(random: Random, count: int, memory: float, width: int | None = None) -> np.ndarray:
    """Noise of deviation 1 that remembers the period before."""
    shocks = random.normal(size=(count + 50, width or 1))
    paths = lfilter([np.sqrt(1 - memory**2)], [1, -memory], shocks, axis=0)[50:]
    return paths if width else paths[:, 0]


def long_form(wide: np.ndarray, dates: pd.DatetimeIndex, value: str, time: str = "Date") -> pd.DataFrame:
    """A column of `wide` for each shop."""
    shops = [f"Shop {number + 1}" for number in range(wide.shape[1])]
    index = pd.MultiIndex.from_product([dates, shops], names=[time, "Shop"])
    return pd.DataFrame({value: wide.ravel()}, index).reset_index()
