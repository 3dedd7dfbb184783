"""What follows from setting columns by hand, in words."""

import math

import pandas as pd

from ....words import listed, named, number, percent, quoted
from ...causes.graph import Graph
from ...grading import Story
from ..values import is_yes_no
from ..wording import size, span, subject, value_words
from .analysis import WhatIf


def value_of(value: float, deviation: float) -> str:
    """A value of a column, to about a hundredth of its standard deviation."""
    return number(round(value, 2 - math.floor(math.log10(deviation))), 12)


def scenario_story(graph: Graph, result: WhatIf) -> Story:
    scenario = result.scenario
    moved = scenario[~scenario["set"]].dropna()
    setting = listed(
        f"{quoted(name)} at {_set_words(graph, str(name), value)}"
        for name, value in scenario["after"][scenario["set"]].items()
    )
    caveats: list[str] = [*result.notes]
    if moved["in_doubt"].any():
        caveats.append(
            f"The change in {named(moved.index[moved['in_doubt']])} rests on uncertain or weak arrows."
        )
    return Story(
        f"With {setting}, {_consequence(graph, result.effect.outcome, scenario, moved)}.", tuple(caveats)
    )


def _set_words(graph: Graph, name: str, value: float) -> str:
    variable = graph.variables[name]
    is_level = value in range(len(variable.levels))
    return value_words(variable, variable.levels[int(value)]) if is_level else number(value, 6)


def _consequence(graph: Graph, name: str, scenario: pd.DataFrame, moved: pd.DataFrame) -> str:
    others = moved.index.drop(name, errors="ignore")
    besides = f", but {named(others)} would move" if len(others) else ""
    if name not in scenario.index:
        return f"{quoted(name)} stays as it is{besides}"
    if name not in moved.index:
        return f"{named(others)} would move" if len(others) else "nothing else is known to move"
    outcome = graph.variables[name]
    row = moved.loc[name].to_dict()
    rise, least, most = (row[key] - row["before"] for key in ("after", "lower", "upper"))
    if not rise:
        return (
            f"{subject(outcome)} shows no clear change (between {span(outcome, least, most, 'and')}){besides}"
        )
    before, after, lower, upper = (
        percent(min(max(row[key], 0), 1)) if is_yes_no(outcome) else value_of(row[key], row["spread"])
        for key in ("before", "after", "lower", "upper")
    )
    what = subject(outcome) if is_yes_no(outcome) else f"the average of {quoted(name)}"
    return (
        f"{what} {'rises' if rise > 0 else 'falls'} by {size(outcome, abs(rise))}, "
        f"from {before} to {after} (between {lower} and {upper})"
    )
