"""Which columns are amounts that add up, and which are levels such as a price."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from ...schema import Declarations
from ...tidy import name_words
from ...variables import Variable
from ..settings import Combine
from .panel import Measure, Panel

_LEVEL_NAME = re.compile(
    r"%|\b(?:temp|temperature|price|rate|ratio|share|percent|pct|mean|average|avg|pressure|discount)\b"
    r"|\b(?:index|score|rating|humidity|speed|median|age|utili[sz]ation|nps)\b"
    r"|\bper (?!(?:hour|day|week|month|quarter|year)\b)"
)
_MONEY_NAME = re.compile(r"\b(?:sales|revenue|turnover|demand|amount)\b")
_COUNT_NAME = re.compile(r"\b(?:units|quantity|qty|count|sold|orders)\b")
_PLAIN_NAME = re.compile(r"\b(?:value|y)\b")
_FEW_SERIES = 8
_UNEQUAL = 100


def is_level(name: object) -> bool:
    """Whether a name suggests a price, a rate or the like, which it makes no sense to add up."""
    return bool(_LEVEL_NAME.search(name_words(name).replace("%", "% ")))


def is_amount(measure: Measure) -> bool:
    """Whether it is plainly something like sales, whose sum over time means something."""
    words = name_words(measure.name)
    return measure.adds_up and bool(_MONEY_NAME.search(words) or _COUNT_NAME.search(words))


def likeliest_amount(names: Sequence[Any]) -> Any:
    """The column that somebody would most likely want to forecast: by its name, or else the first."""
    amounts = (
        name
        for kind in (_MONEY_NAME, _PLAIN_NAME, _COUNT_NAME)
        for name in names
        if kind.search(name_words(name)) and not is_level(name)
    )
    return next(amounts, names[0])


def value_variables(declared: Declarations, names: Sequence[Any]) -> list[Variable]:
    """These columns as numbers, with what is declared of them. A yes counts as 1."""

    variables = (declared.variables.get(name) or Variable(name) for name in names)
    return [
        replace(each, kind="number", levels=(), unit=each.unit or declared.units.get(str(each.name), ""))
        for each in variables
    ]


def proposed_combine(variable: Variable) -> Combine:
    level = (
        is_level(variable.name)
        or variable.unit == "%"
        or "°" in variable.unit
        or "log" in variable.transforms
    )
    return "mean" if level else "sum"


def has_total(panel: Panel) -> bool:
    """Whether there are several series, and they are amounts of one thing."""
    members = panel.members()
    if members.sum() < 2:
        return False
    if panel.quantity:
        return panel.quantity.adds_up and not is_level(panel.quantity.name)
    measures = set(compress(panel.measures, members))
    if len(panel.key_names) > 1 or len({measure.variable.unit for measure in measures}) > 1:
        return False
    levels = sum(not measure.adds_up or is_level(measure.name) for measure in measures)
    if len(measures) > _FEW_SERIES:
        # Among many places, one may well be called Price Street.
        return 5 * levels < len(measures)
    kinds = {_amount_words(measure.name) for measure in measures}
    sizes = panel.frame.loc[:, members].abs().mean().to_numpy()
    unequal = np.fmax.reduce(sizes) > _UNEQUAL * np.fmin.reduce(sizes) > 0
    return not levels and len(kinds) == 1 and not unequal


def _amount_words(name: object) -> frozenset[str]:
    """ "Sales North" and "Sales South" are of one kind. "Sales", "Units" and "Staff" are of three."""
    words = name_words(name)
    return frozenset((*_MONEY_NAME.findall(words), *_COUNT_NAME.findall(words)))
