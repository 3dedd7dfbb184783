"""A what-if in words, and its tables for people."""

import math

import pandas as pd

from ..causal.effects.paths import Effect
from ..causal.effects.what_if import WhatIf
from ..causal.graph import Graph
from ..causal.knowledge import arrow_name
from ..words import listed, named, number, percent, quoted
from .causal_checks import suitability
from .story import Finding, Story


def step_of(graph: Graph, name: str) -> float:
    """The change to speak of: one unit, unless that is far too small or too large for the column."""
    spread = graph.model.summary["spread"].loc[name]
    return 1.0 if 0.2 <= spread < 100 else 10.0 ** round(math.log10(spread))


def value_of(value: float, spread: float) -> str:
    """A value of a column, to about a hundredth of its spread."""
    return number(round(value, 2 - math.floor(math.log10(spread))), 12)


def change_words(name: str, change: float) -> str:
    return f"{'raises' if change > 0 else 'lowers'} {quoted(name)} by {number(abs(change))}"


def what_if_story(graph: Graph, result: WhatIf) -> Story:
    effect, verdict = result.effect, suitability(graph)
    step, cause, outcome = step_of(graph, effect.cause), quoted(effect.cause), quoted(effect.outcome)
    ends = step * effect.lower, step * effect.upper
    if ends[1] < 0:  # The sentence already says "lowers".
        ends = -ends[1], -ends[0]
    signs = "+" if ends[0] <= 0 < ends[1] else ""
    interval = f"{percent(effect.level)} interval: {number(ends[0])} to {signs}{number(ends[1])}"
    caveats = list(effect.notes)
    if math.isnan(effect.estimate):
        answer = f"The effect of {cause} on {outcome} cannot be determined from this graph."
    elif effect.paths:
        answer = (
            f"Raising {cause} by {number(step)} "
            f"{change_words(effect.outcome, step * effect.estimate)} ({interval})."
        )
        if effect.lower <= 0 <= effect.upper:
            caveats.append("The interval includes zero: there may be no effect at all.")
    else:
        answer = f"Changing {cause} does not move {outcome}: no path of arrows leads there."
        if effect.doubtful:
            answer = (
                f"It is unclear whether {cause} moves {outcome}. No path leads there, but an arrow in doubt "
                "may point the wrong way: if you know, click it under Find causes."
            )
        if effect.lower < effect.upper:
            caveats.append(f"Some resamples do find a path. For a rise of {number(step)}, the {interval}.")
    if not math.isnan(effect.estimate):
        naive = f"a {'rise' if effect.naive > 0 else 'fall'} of {number(abs(step * effect.naive))}"
        answer += f" Their plain correlation ({number(effect.correlation, 2)}) suggests {naive}."
    if given := [arrow_name(*arrow) for arrow in effect.arrows if arrow in graph.knowledge.required]:
        caveats.append(f"It takes your word for {listed(given)}.")
    if verdict.status != "passed" and graph.checks:
        caveats.append(f"{verdict.title}: see the checks under Find causes.")
    return Story(answer, tuple(caveats), (*_comparisons(effect, step), _assumptions(graph)))


def _comparisons(effect: Effect, step: float) -> list[Finding]:
    """The effect beside the naive slope, and beside the regression that needs only the cause's parents."""
    cause, outcome = quoted(effect.cause), quoted(effect.outcome)
    slope = step * effect.naive
    seen = (
        f"Rows with {number(step)} more {cause} have {number(abs(slope))} {'more' if slope > 0 else 'less'} "
        f"{outcome} (correlation {number(effect.correlation, 2)})."
    )
    if math.isnan(effect.estimate):
        return [Finding("caution", "What the correlation says", f"{seen} That need not be an effect.")]
    # A slope from the rows has noise of its own, which the graph's interval does not hold.
    # The interval's longer side is doubt about the graph, within which anything would agree.
    margin = min(effect.upper - effect.estimate, effect.estimate - effect.lower)

    def agrees(other: float) -> bool:
        return abs(other - effect.estimate) <= margin + 2 * effect.adjusted_error

    naive = (
        "That is close to the effect."
        if agrees(effect.naive)
        else "Taken for the effect, that would mislead."
    )
    held = (
        f"Holding fixed the causes of {cause} ({named(effect.adjusted_for)})"
        if effect.adjusted_for
        else f"Nothing in the graph causes {cause}, so nothing needs holding fixed. On its own"
    )
    findings = [
        Finding(
            "passed" if agrees(effect.naive) else "caution", "What the correlation says", f"{seen} {naive}"
        )
    ]
    if effect.paths:
        fine = agrees(effect.adjusted)
        text = (
            f"{held}, a regression gives {number(step * effect.adjusted)}, "
            f"against {number(step * effect.estimate)} by the paths."
        )
        text += " They agree." if fine else " They differ, so the graph may lack an arrow."
        findings.append(Finding("passed" if fine else "caution", "What was adjusted for", text))
    return findings


def _assumptions(graph: Graph) -> Finding:
    doubt = f"The interval comes from refitting the whole graph on {graph.resamples:,} resamples. " * bool(
        graph.resamples
    )
    return Finding(
        "caution",
        "What this assumes",
        f"{doubt}It assumes straight-line effects, no feedback, and no common cause outside the table. "
        "No check can prove those: before a costly change, try it on a small scale.",
    )


def drivers_sentence(result: WhatIf) -> str:
    outcome, known = result.effect.outcome, result.drivers.dropna()
    unknown = result.drivers.index.difference(known.index, sort=False)
    rest = f" The effect of {named(unknown)} depends on an undirected edge." if len(unknown) else ""
    if known.empty:
        return f"The graph shows no {'definite ' * bool(rest)}cause of {quoted(outcome)}.{rest}"
    top = known.iloc[0]
    return (
        f"The strongest driver is {quoted(known.index[0])}: "
        f"a typical rise ({number(top['step'])}, one standard deviation) "
        f"{change_words(outcome, top['estimate'])}{', by arrows in doubt' * bool(top['in_doubt'])}.{rest}"
    )


def scenario_story(result: WhatIf) -> Story:
    scenario, outcome = result.scenario, result.effect.outcome
    chosen, moved = scenario[scenario["set"]], scenario[~scenario["set"]].dropna()
    setting = "With " + listed(
        f"{quoted(name)} at {number(value, 6)}" for name, value in chosen["after"].items()
    )
    caveats = list(result.notes)
    if moved["in_doubt"].any():
        caveats.append(
            f"The change in {named(moved.index[moved['in_doubt']])} rests on uncertain or weak arrows."
        )
    if outcome in moved.index:
        row = moved.loc[outcome]
        before, after, lower, upper = (
            value_of(row[key], row["spread"]) for key in ("before", "after", "lower", "upper")
        )
        move = row["after"] - row["before"]
        change = (
            f"the average of {quoted(outcome)} {'rises' if move > 0 else 'falls'} by {number(abs(move))}, "
            f"from {before} to {after} (between {lower} and {upper})"
        )
    elif outcome in scenario.index:
        change = f"{named(moved.index)} would move" if len(moved) else "nothing else is known to move"
    else:
        change = f"{quoted(outcome)} stays as it is" + (
            f", but {named(moved.index)} would move" if len(moved) else ""
        )
    return Story(f"{setting}, {change}.", tuple(caveats))


def paths_table(graph: Graph, result: WhatIf) -> pd.DataFrame:
    effect = result.effect
    step = step_of(graph, effect.cause)
    rows = [
        ("Direct" if len(path) == 2 else "Through " + " → ".join(map(str, path[1:-1])), part)
        for path, part in effect.paths
    ]
    rest = effect.estimate - sum(part for _, part in rows)
    if abs(rest) > 1e-9 * abs(effect.estimate):
        rows.append(("All other paths", rest))
    rows += [("Total", effect.estimate)] * (len(rows) > 1)
    return pd.DataFrame(
        [(path, step * part) for path, part in rows], columns=["Path", f"Effect of {number(step)} more"]
    )


def drivers_table(result: WhatIf) -> pd.DataFrame:
    headings = {
        "step": "Typical rise (one standard deviation)",
        "estimate": "Change in the outcome",
        "lower": "Lower end",
        "upper": "Upper end",
        "in_doubt": "Rests on a doubtful arrow",
    }
    return result.drivers[list(headings)].rename(columns=headings).rename_axis("Driver").reset_index()


def scenario_table(result: WhatIf) -> pd.DataFrame:
    headings = {
        "before": "Average now",
        "after": "Average then",
        "lower": "Lower end",
        "upper": "Upper end",
        "set": "Set by you",
        "in_doubt": "Rests on a doubtful arrow",
    }
    return result.scenario[list(headings)].rename(columns=headings).rename_axis("Column").reset_index()
