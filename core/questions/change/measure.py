"""What is compared: which columns, whether they add up, and whether a price and a quantity make them."""

from dataclasses import dataclass, replace

import pandas as pd

from ...errors import InputError
from ...tables.clues.identities import find_identities
from ...tables.schema import Table
from ...tables.tidy import name_words, require_columns
from ...tables.time.panels.measures import has_total, is_level, likeliest_amount
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.proposal import value_columns
from ...tables.time.settings import PanelSettings
from ...words import named, quoted
from .ledger import Ledger, fine_panel, ledger_of
from .settings import ChangeSettings

_MONEY_WORDS = {"sales", "revenue", "turnover", "takings", "amount", "cost", "spend"}
_QUANTITY_NAMES = {"units", "quantity", "qty", "volume", "units sold", "quantity sold", "order quantity"}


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

    @property
    def has_percent(self) -> bool:
        """A per cent of a percentage, or of a temperature, misleads."""
        heat = "°" in self.unit or not {"temp", "temperature"}.isdisjoint(name_words(self.name).split())
        return not (heat or self.unit == "%" or self.yes is not None)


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
    layout = replace(layout, combine="mean" if settings.weight else combine or layout.combine)
    layout, panel = _alike(table, layout, chosen=bool(settings.value))

    first = panel.measures[0]
    averaged = not first.adds_up
    single = len(layout.value) == 1 and not layout.across
    quantity = settings.quantity
    if quantity is None and single and not averaged:
        quantity = proposed_quantity(table.frame, layout.value[0])
    quantity = None if averaged else quantity or None
    name = str(first.name) if single else None
    yes = yes if averaged else None
    subject = Subject(layout.value, name, first.variable.unit, averaged, yes, settings.weight, quantity)
    return subject, ledger_of(table, layout, panel, settings.weight or quantity, averaged)


def _with_product(table: Table, price: str, quantity: str | None) -> tuple[Table, str]:
    frame = table.frame
    if not quantity:
        raise InputError(f"{quoted(price)} is given as the price. Name the column of quantities too.")
    if words := [name for name in (price, quantity) if not pd.api.types.is_numeric_dtype(frame[name])]:
        raise InputError(f"{named(words)} must hold numbers to be a price or a quantity. Choose another.")
    name = f"{price} × {quantity}"
    product = table.assign({name: frame[price].astype(float) * frame[quantity].astype(float)})
    return product.declare(units={name: table.schema[price].unit}), name


def _alike(table: Table, layout: PanelSettings, chosen: bool) -> tuple[PanelSettings, Panel]:
    """The layout with columns that can be taken together. Of unlike ones, only the likeliest stays."""
    if not layout.across and not layout.value:
        layout = replace(
            layout, value=tuple(value_columns(table.frame, (*(layout.time or ()), *layout.series)))
        )
    panel = fine_panel(table, layout)
    kinds = {(measure.adds_up, measure.variable.unit) for measure in panel.measures}
    if len(kinds) > 1 and chosen:
        raise InputError(f"{named(layout.value)} are of different kinds or units. Compare one at a time.")
    if layout.across or len(layout.value) == 1 or chosen or has_total(panel):
        return layout, panel
    layout = replace(layout, value=(likeliest_amount(layout.value),))
    return layout, fine_panel(table, layout)


def proposed_quantity(frame: pd.DataFrame, value: str) -> str | None:
    """The column that a price multiplies to give `value`, or that is named like the units of some money."""
    numbers = frame.select_dtypes("number").astype(float)
    if value not in numbers:
        return None
    for identity in find_identities(numbers[[value, *numbers.columns.drop(value)]]):
        counts = [name for name in identity.parts if not is_level(name)]
        if identity.operation == "product" and identity.whole == value and len(counts) == 1:
            return counts[0]
    if _MONEY_WORDS.isdisjoint(name_words(value).split()):
        return None
    return next((name for name in numbers if name_words(name) in _QUANTITY_NAMES), None)


def priced_pair(frame: pd.DataFrame) -> tuple[str, str] | None:
    """A price and a quantity, by their names."""
    numbers = frame.select_dtypes("number").columns
    price = next((name for name in numbers if "price" in name_words(name).split()), None)
    quantity = next((name for name in numbers if name_words(name) in _QUANTITY_NAMES), None)
    return (price, quantity) if price and quantity else None
