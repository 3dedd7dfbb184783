"""The column that says in which currency or unit each row's amount is given."""

import re

import numpy as np

from ..lexicon import ends_with, head_sense, means, mentions, name_words
from ..numerals import CURRENCY
from ..reading.units import unit_in_cell
from ..schema import Table, fact

_MOST_UNITS = 200


@fact
def unit_column(table: Table, name: str) -> str | None:
    """None unless the rows' units differ."""
    variable = table.schema[name]
    if variable.kind != "number" or variable.unit or not (labels := _unit_columns(table)):
        return None
    words = set(name_words(name).split())
    money = head_sense(name, "sales", "profit", "money", "total", "price", "quantity", "events", "count")
    counts = money in ("quantity", "events", "count") or mentions(name, "reading", "rate")
    converted = mentions(name, "converted") or any(map(_is_currency, words))
    fitting = [each for each, currency in labels.items() if (not counts if currency else counts or not money)]

    def closeness(label: str) -> tuple[int, int]:
        own, columns = set(name_words(label).split()), list(table.frame.columns)
        return len(own & words) - len(own - words), -abs(columns.index(label) - columns.index(name) - 1)

    label = max(fitting, key=closeness, default=None)
    if label is None or (converted and not words & set(name_words(label).split())):
        return None
    return label if table.frame[label][table.frame[name].notna()].nunique() > 1 else None


@fact
def _unit_columns(table: Table) -> dict[str, bool]:
    """Each with whether it holds currencies."""
    found = {}
    for name, column in (
        table.frame.iloc[:, :200].select_dtypes(exclude=["number", "datetime", "timedelta"]).items()
    ):
        values = [str(value) for value in column.head(2000).dropna().unique()]
        if not 0 < len(values) <= _MOST_UNITS:
            continue
        if (
            ends_with(name, "currency")
            or means(name, "currency")
            or np.mean([*map(_is_currency, values)]) > 0.5
        ):
            found[name] = True
        elif ends_with(name, "uom") and np.mean([bool(unit_in_cell(value)) for value in values]) >= 0.5:
            found[name] = False
    return found


def _is_currency(text: str) -> bool:
    return bool(re.fullmatch(CURRENCY, text, re.IGNORECASE))
