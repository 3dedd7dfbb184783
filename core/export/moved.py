"""The figures of an answer that differ from those on the earlier table."""

import math

import pandas as pd

from ..errors import InputError
from ..questions.answer import Answer
from ..questions.pins import PinnedAnswer
from ..tables.time.timeline import when
from ..words import decimals_for, listed, number, quoted
from .text import flat

_DIGITS = 4
_DUST = 8  # Decimals beyond which a figure is only the error of its arithmetic.
_MOST_TOLD = 3


def moved_figures(pinned: PinnedAnswer) -> pd.DataFrame:
    """Those of its main table, column by column and the largest move first. A blank is a row new or gone."""
    before: dict[tuple[str, str], float] = {}
    # Left to itself, a summary may go by days on one table and by weeks on the other.
    if pinned.before and pinned.before.question == pinned.answer.question:
        before = _figures(pinned.before)
    now = _figures(pinned.answer) if before else {}
    keys = now | before if now.keys() & before.keys() else {}
    rows = [(*key, before.get(key), now.get(key)) for key in keys]
    table = pd.DataFrame(rows, columns=["For", "Figure", "Before", "Now"]).astype(
        {"Before": float, "Now": float}
    )
    table = table[table["Before"].map(_said) != table["Now"].map(_said)]
    table = table.assign(Change=table["Now"] - table["Before"])
    table[["Before", "Now", "Change"]] = table[["Before", "Now", "Change"]].map(_rounded)
    order = table.assign(place=table["Figure"].factorize()[0], size=-table["Change"].abs())
    return table.loc[order.sort_values(["place", "size"]).index].reset_index(drop=True)


def moved_words(moved: pd.DataFrame) -> str:
    """The first few moves in the main column, as the end of a sentence."""
    figure = moved["Figure"].iloc[0]
    moves = [
        f"{label} ({_said(before)} to {_said(now)})"
        for label, _, before, now, _ in moved[moved["Figure"] == figure].itertuples(index=False)
    ]
    return f"{quoted(figure)} moved for {listed(moves, most=_MOST_TOLD)}"


def _rounded(value: float) -> float:
    return round(value, max(0, decimals_for(value, _DIGITS))) if 0 < abs(value) < math.inf else value


def _said(value: float) -> str:
    return "none" if pd.isna(value) else number(value, _DIGITS)


def _figures(answer: Answer[object]) -> dict[tuple[str, str], float]:
    """By row and column. A row is known by its first column and the labels that follow it."""
    try:
        table = flat(next(iter(answer.details.tables.values()), pd.DataFrame()))
    except InputError:
        return {}
    numeric = [place for place, dtype in enumerate(table.dtypes) if place and dtype.kind in "iuf"]
    if not numeric:
        return {}
    labels = [" · ".join(map(_label, row)) for row in table.iloc[:, : numeric[0]].itertuples(index=False)]
    return {
        (label, str(table.columns[place])): value
        for place in numeric
        for label, value in zip(labels, table.iloc[:, place].astype(float).round(_DUST), strict=True)
    }


def _label(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return when(value)
    return f"{value:.6g}" if isinstance(value, float) else str(value)
