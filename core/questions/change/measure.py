"""What is compared: which columns, whether they add up, and whether a price and a quantity make them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from ...errors import InputError
from ...tables.clues.identities import find_identities
from ...tables.clues.measures import measure_of, named_quantity, once_per
from ...tables.clues.outcome import plain_amount
from ...tables.clues.units import unit_column
from ...tables.lexicon import head_sense, mentions
from ...tables.measures import Measured
from ...tables.schema import Table
from ...tables.tidy import require_columns
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.proposal import value_columns
from ...tables.time.panels.source import Arranged
from ...tables.time.panels.totals import has_total
from ...tables.time.settings import PanelSettings
from ...words import FRACTION, named, quoted
from .ledger import Ledger, fine_panel, ledger_of
from .settings import ChangeSettings


@dataclass(frozen=True)
class Subject:
    columns: tuple[str, ...]
    """The table's columns of values."""
    name: str | None
    """None for a wide table's several series."""
    unit: str
    averaged: bool
    yes: str | None = None
    """The level whose share this is, for a yes/no column."""
    weight: str | None = None
    quantity: str | None = None
    told_as: Literal["last", "average level", "rise", "ratio", "single"] | None = None
    """What it is, if not a plain total or average of several rows."""
    apart: str | None = None
    """The column of currencies or units, across which nothing is added."""
    settled: bool = True

    @property
    def has_percent(self) -> bool:
        """A per cent of a percentage, or of a temperature, misleads."""
        heat = "°" in self.unit or mentions(self.name, "temperature")
        return not (heat or self.unit in ("%", FRACTION) or self.yes is not None)


def measured(table: Table, layout: PanelSettings, settings: ChangeSettings) -> tuple[Subject, Ledger]:
    require_columns(table.frame, (*settings.value, *filter(None, (settings.price, settings.quantity))))
    combine, yes = settings.combine, None
    if settings.price and not settings.value:
        table, product = _with_product(table, settings.price, settings.quantity)
        layout, combine = replace(layout, value=(product,)), "sum"
    elif settings.value and settings.value != layout.value and not layout.across:
        layout = replace(layout, value=settings.value, combine=None)
    if len(layout.value) == 1 and (variable := table.schema[layout.value[0]]).kind == "yes_no":
        table = table.assign({variable.name: table.numbers(variable.name)})
        combine, yes = combine or layout.combine or "mean", str(variable.levels[1])
    combine = "mean" if settings.weight else combine or layout.combine
    level_mean = combine == "mean" and not settings.weight and _are_levels(table, layout)
    layout = replace(layout, combine=None if level_mean else combine)
    layout, panel, rows = _alike(table, layout, chosen=bool(settings.value))
    first = panel.measures[0]
    single = rows is not None and len(layout.value) == 1
    quantity, apart = settings.quantity, None
    if rows and single:
        apart = unit_column(rows.table, rows.settings.value[0])
        if quantity is None and first.adds_up and not first.derived and not once_per(table, layout.value[0]):
            quantity = proposed_quantity(table, layout.value[0])
    ledger = ledger_of(
        panel, rows, settings.weight or (quantity if first.adds_up else None) or None, level_mean=level_mean
    )
    subject = Subject(
        layout.value,
        str(first.name) if single else None,
        "" if apart else first.variable.unit,
        first.averaged,
        yes if first.averaged else None,
        settings.weight,
        (quantity or None) if first.adds_up else None,
        ledger.over_time if ledger.is_level else None if settings.weight else first.derived,  # type: ignore[arg-type]
        apart,
        all(each.settled for each in panel.measures),
    )
    return subject, ledger


def _are_levels(table: Table, layout: PanelSettings) -> bool:
    return (
        bool(layout.value)
        and not layout.across
        and all(measure_of(table, name) == Measured("level") for name in layout.value)
    )


def _with_product(table: Table, price: str, quantity: str | None) -> tuple[Table, str]:
    frame = table.frame
    if not quantity:
        raise InputError(f"{quoted(price)} is given as the price. Name the column of quantities too.")
    if words := [name for name in (price, quantity) if not pd.api.types.is_numeric_dtype(frame[name])]:
        raise InputError(f"{named(words)} must hold numbers to be a price or a quantity. Choose another.")
    name = f"{price} × {quantity}"
    product = table.assign({name: frame[price].astype(float) * frame[quantity].astype(float)})
    product = product.declare(units={name: table.schema[price].unit})
    return product.stating(replace(table.stated, measures={**table.stated.measures, name: "amount"})), name


def _alike(table: Table, layout: PanelSettings, chosen: bool) -> tuple[PanelSettings, Panel, Arranged | None]:
    """The layout with columns that can be taken together. Of unlike ones, only the likeliest stays."""
    if not layout.across and not layout.value:
        layout = replace(
            layout, value=tuple(value_columns(table.frame, (*(layout.time or ()), *layout.series)))
        )
    panel, rows = fine_panel(table, layout)
    if layout.across or len(layout.value) == 1:
        return layout, panel, rows
    if chosen and len({(measure.over_time, measure.variable.unit) for measure in panel.measures}) > 1:
        raise InputError(f"{named(layout.value)} are of different kinds or units. Compare one at a time.")
    if chosen or has_total(panel):
        return layout, panel, rows
    layout = replace(layout, value=(plain_amount(table, layout.value) or layout.value[0],))
    return layout, *fine_panel(table, layout)


def proposed_quantity(table: Table, value: str) -> str | None:
    """The column that a price multiplies to give `value`, or that is named like the units of some money."""
    numbers = table.frame.select_dtypes("number").astype(float)
    if value not in numbers:
        return None
    for identity in find_identities(numbers[[value, *numbers.columns.drop(value)]]):
        if identity.operation == "product" and identity.whole == value:
            counts = [name for name in identity.parts if named_quantity(table.schema[name]).adds_up]
            if len(counts) == 1:
                return counts[0]
    is_money = head_sense(value, "sales", "money", "quantity") in ("sales", "money") and not mentions(
        value, "quantity"
    )
    return _quantity_in(numbers.columns.drop(value)) if is_money else None


def _quantity_in(names: Iterable[str]) -> str | None:
    return next(
        (
            name
            for name in names
            if mentions(name, "quantity") and not mentions(name, "price", "money", "rate", "level")
        ),
        None,
    )


def priced_pair(frame: pd.DataFrame) -> tuple[str, str] | None:
    """A price and a quantity, by their names."""
    numbers = frame.select_dtypes("number").columns
    price, quantity = next((name for name in numbers if mentions(name, "price")), None), _quantity_in(numbers)
    return (price, quantity) if price and quantity else None
