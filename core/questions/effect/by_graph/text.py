"""A what-if by the graph in words, and its tables for people."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....stats.intervals import Estimate
from ....words import chance_words, decimals_for, listed, named, number, quoted, unit_step
from ...causes.arithmetic import BY_ARITHMETIC
from ...causes.graph import Graph
from ...causes.knowledge import arrow_name
from ...causes.paths import Effect
from ...grading import Finding, Story, observed
from ..checks import check_width
from ..observed.check_text import TOO_WIDE
from ..values import is_yes_no
from ..wording import later_words, moves_words, size, span, step_words, subject, value_words
from .analysis import WhatIf

ASSUMPTIONS = Note(
    "The graph's answer assumes no feedback within a period, and no common cause outside the table. No check "
    "can prove those: before a costly change, try it on a small scale.",
    "assumptions",
)
_ENDS = {"lower": "Lower end", "upper": "Upper end"}
_IN_DOUBT = {"in_doubt": "Rests on a doubtful arrow"}


def step_of(graph: Graph, name: str) -> float:
    return 1.0 if graph.variables[name].levels else unit_step(graph.model.deviation(name))


def _action(graph: Graph, name: str) -> str:
    cause = graph.variables[name]
    if is_yes_no(cause):
        start, end = (value_words(cause, level) for level in cause.levels)
        return f"changing {quoted(name)} from {start} to {end}"
    return f"raising {quoted(name)} by {step_words(cause, step_of(graph, name))}"


def what_if_story(graph: Graph, result: WhatIf) -> Story:
    checks = [
        _arrows(graph, result.effect),
        *_regression(graph, result.effect),
        *_precision(graph, result.effect),
        observed(f"{quoted(result.effect.cause)} was"),
    ]
    notes = [note for note in result.effect.notes if note.kind != "doubtful_arrows"]
    for note in graph.notes:
        if note.kind == "part" and note.columns == (result.effect.cause, result.effect.outcome):
            notes.append(note)
            checks.insert(0, Finding("caution", "Part and whole", BY_ARITHMETIC))
    if given := [arrow_name(*arrow) for arrow in result.effect.arrows if arrow in graph.knowledge.required]:
        notes.append(Note(f"It takes your word for {listed(given)}.", "required", Weight.CONTEXT))
    return Story(_headline(graph, result.effect), tuple(notes), tuple(checks))


def _headline(graph: Graph, effect: Effect) -> str:
    step = step_of(graph, effect.cause)
    change = Estimate(step * effect.estimate, step * effect.lower, step * effect.upper)
    outcome = graph.variables[effect.outcome]
    doing = _action(graph, effect.cause)
    within = (
        f"{doing} changes {subject(outcome)} by between {span(outcome, change.lower, change.upper, 'and')}"
    )
    if math.isnan(effect.estimate):
        return f"The effect cannot be determined from this graph: {within}."
    if effect.lower == effect.upper == 0:
        return (
            f"By what you know and the columns' roles, {quoted(effect.cause)} "
            f"cannot move {quoted(effect.outcome)}."
        )
    if not effect.paths:
        return f"No clear effect, as no path of arrows leads there: {within}."
    later = f", mostly {later_words(effect.delay, graph.period or 'step')}" if effect.delay else ""
    if change.clear:
        return f"By the graph, {doing} {moves_words(outcome, change, effect.level)}{later}."
    if _turning(graph, effect):
        return (
            f"No one figure says what {quoted(effect.cause)} does to {quoted(effect.outcome)}: "
            "it can go either way."
        )
    likeliest = size(outcome, change.estimate, signed=True)
    return f"The graph cannot tell how large the effect is: {within} (best estimate {likeliest}{later})."


def _turning(graph: Graph, effect: Effect) -> list[str]:
    turns = graph.edges[graph.edges["shape"] == "turning"]
    pairs = dict.fromkeys(zip(turns["cause"], turns["effect"], strict=True))
    return [arrow_name(*pair) for pair in pairs if pair in effect.arrows]


def _arrows(graph: Graph, effect: Effect) -> Finding:
    title = "The arrows behind it"
    remedy = "If you know which way an arrow points, click it under Find causes."
    if math.isnan(effect.estimate):
        return Finding("failed", title, "An edge on the way has no direction.", remedy)
    if turning := _turning(graph, effect):
        text = f"The response rises and falls along {listed(turning, most=2)}, so one slope says little."
        main = {arrow_name(*arrow) for arrow in pairwise(effect.paths[0][0])} if effect.paths else set()
        aside = main.isdisjoint(turning) and effect.lower * effect.upper > 0
        if aside:
            text = (
                f"A lesser path rises and falls, along {listed(turning, most=2)}, and is not fully counted."
            )
        return Finding("caution" if aside else "failed", title, text, "See its curve under Effect.")
    if effect.doubtful:
        (text,) = (note for note in effect.notes if note.kind == "doubtful_arrows")
        return Finding("caution", title, text, remedy)
    if not graph.resamples:
        return Finding("caution", title, "No arrow has been checked.", "Ask for resamples under Find causes.")
    return Finding(
        "passed", title, f"It rests on no arrow that is in doubt after {graph.resamples:,} re-runs."
    )


def _regression(graph: Graph, effect: Effect) -> list[Finding]:
    """The paths beside the regression that needs only the cause's parents. That cannot see a delay."""
    if not effect.paths or effect.delay or graph.model.delayed.any():
        return []
    # The interval's longer side is doubt about the graph, within which anything would agree.
    margin = min(effect.upper - effect.estimate, effect.estimate - effect.lower)
    agrees = abs(effect.adjusted - effect.estimate) <= margin + 2 * effect.adjusted_error
    step = step_of(graph, effect.cause)
    adjusted, by_paths, naive = (
        size(graph.variables[effect.outcome], step * each, signed=True)
        for each in (effect.adjusted, effect.estimate, effect.naive)
    )
    cause = quoted(effect.cause)
    if effect.adjusted_for:
        text = f"A regression gives {naive} alone, and {adjusted} with the causes of {cause} held fixed"
    else:
        text = f"Nothing in the graph causes {cause}, and a plain regression gives {adjusted}"
    verdict = "They agree." if agrees else "They differ, so the graph may lack an arrow."
    return [
        Finding(
            "passed" if agrees else "caution",
            "Without the paths",
            f"{text}, against {by_paths} by the paths. {verdict}",
        )
    ]


def _precision(graph: Graph, effect: Effect) -> list[Finding]:
    """Of an effect that is not clear: no path is an answer only if the interval is narrow."""
    rise = 1.0 if is_yes_no(graph.variables[effect.cause]) else graph.model.deviation(effect.cause)
    change = Estimate(rise * effect.estimate, rise * effect.lower, rise * effect.upper)
    if change.clear or check_width(change, graph.model.deviation(effect.outcome)).status == "passed":
        return []
    return [Finding("caution", "Precision", TOO_WIDE)]


def advice(result: WhatIf) -> str:
    effect = result.effect
    if not effect.paths:
        return f"The graph alone does not show that {quoted(effect.cause)} moves {quoted(effect.outcome)}."
    if through := dict.fromkeys(name for path, _ in effect.paths for name in path[1:-1]):
        return (
            f"When {quoted(effect.cause)} changes, watch {named(through, most=3)}: the effect passes there."
        )
    return f"When {quoted(effect.cause)} changes, expect it to reach {quoted(effect.outcome)} directly."


def paths_table(graph: Graph, result: WhatIf) -> pd.DataFrame:
    effect = result.effect
    step = step_of(graph, effect.cause)
    rows = [
        ("Direct" if len(path) == 2 else "Through " + " → ".join(map(str, path[1:-1])), part)
        for path, part in effect.paths
    ]
    rest = effect.estimate - sum(part for _, part in rows)
    if abs(rest) > 1e-9 * abs(effect.estimate):
        rows.append(
            ("Other paths, and what lingers" if graph.model.delayed.any() else "All other paths", rest)
        )
    if len(rows) > 1:
        rows.append(("Total", effect.estimate))
    return pd.DataFrame(
        [(path, step * part) for path, part in rows], columns=["Path", f"Effect of {number(step)} more"]
    )


def _for_people(table: pd.DataFrame, label: str, headings: dict[str, str]) -> pd.DataFrame:
    return table[list(headings)].rename(columns=headings).rename_axis(label).reset_index()


def drivers_table(result: WhatIf) -> pd.DataFrame:
    headings = {"step": "Typical rise (one standard deviation)", "estimate": "Change in the outcome"}
    return _for_people(result.distinct_drivers, "Driver", headings | _ENDS | _IN_DOUBT)


def scenario_table(result: WhatIf) -> pd.DataFrame:
    headings = {"before": "Average now", "after": "Average then", **_ENDS, "set": "Set by you"}
    return _for_people(result.scenario, "Column", headings | _IN_DOUBT)


def value_of(value: float, deviation: float) -> str:
    """A value of a column, to about a hundredth of its standard deviation."""
    return number(round(value, decimals_for(deviation)), 12)


def scenario_story(graph: Graph, result: WhatIf) -> Story:
    scenario = result.scenario
    moved = scenario[~scenario["set"]].dropna()
    setting = listed(
        f"{quoted(name)} at {_set_words(graph, str(name), value)}"
        for name, value in scenario["after"][scenario["set"]].items()
    )
    outcome, checks = result.effect.outcome, []
    if outcome in scenario.index and np.isnan(scenario["after"][outcome]):
        checks.append(Finding("failed", "The arrows behind it", "An edge on the way has no direction."))
    if moved["in_doubt"].any():
        text = f"The change in {named(moved.index[moved['in_doubt']])} rests on uncertain or weak arrows."
        checks.append(Finding("caution", "The arrows behind it", text, "Correct them under Find causes."))
    checks.append(
        observed(f"{named(scenario.index[scenario['set']])} {'were' if scenario['set'].sum() > 1 else 'was'}")
    )
    return Story(
        f"With {setting}, {_consequence(graph, outcome, scenario, moved)}.", result.notes, tuple(checks)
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
        chance_words(row[key]) if is_yes_no(outcome) else value_of(row[key], row["spread"])
        for key in ("before", "after", "lower", "upper")
    )
    what = subject(outcome) if is_yes_no(outcome) else f"the average of {quoted(name)}"
    return (
        f"{what} {'rises' if rise > 0 else 'falls'} by {size(outcome, abs(rise))}, "
        f"from {before} to {after} (between {lower} and {upper})"
    )
