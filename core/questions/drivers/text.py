"""The drivers of an outcome in words. They say "goes with", and never "causes"."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...words import capitalised, counted, listed, named, percent, quoted
from ..fit.check_text import average_check, extreme_rows, restatement_checks, rows_check
from ..fit.classes import BLANK
from ..fit.predictions import own_target, unlogged
from ..fit.wording import accuracy_sentence, is_plain_yes, name_of, outcome_value, own_levels, scale_note
from ..grading import Finding, Story
from .analysis import FAINT
from .result import Driver, Drivers

HOW_TO_READ = (
    "Each bar is the share of the variation that goes with a column once the others are known, on rows that "
    "the fit had not seen, with its 95% interval. Going with is not causing."
)
_NAMED = 3
_WORTH_NAMING = 0.03  # Of the first driver's importance.
_SMALL = 0.05  # Of the variation: what "no driver" must rule out.
_DETECTABLE = 2.8  # In standard errors of a correlation: found four times in five.
_MUCH = 0.25
_A_LEAD = 0.5  # Of the 95% margin, so about one standard error.
_ODD_EXCESS = 0.1


def drivers_story(found: Drivers) -> Story:
    return Story(_of_leaders(found) if found.leaders else _of_none(found), (), _checks(found))


def _names(found: Drivers, drivers: Sequence[Driver], joiner: str = "and") -> str:
    return named((found.own_name(each.column) for each in drivers), most=_NAMED, joiner=joiner)


def _of_none(found: Drivers) -> str:
    outcome, count = name_of(found.fit.target), len(found.drivers)
    doubtful = _not_ruled_out(found)
    if count == 1:
        but = ", but these rows cannot rule that out" if doubtful else ""
        return f"{_names(found, found.drivers)} does not clearly go with {outcome}{but}."
    which = "them out" if len(doubtful) == count else f"out {_names(found, doubtful, 'or')}"
    but = f", but these rows cannot rule {which}" if doubtful else ""
    return f"None of the {count:,} columns clearly goes with {outcome}{but}."


def _at_most(found: Drivers, driver: Driver) -> float:
    """The share that a column which is not clear may hold. A fit that ignores it does not show that it is
    idle."""
    unseen = (driver.importance**0.5 + _DETECTABLE / len(found.fit.observed) ** 0.5) ** 2
    return max(driver.ends[1], min(unseen, 1.0) * min(1 - found.fit.explained, 1.0))


def _of_leaders(found: Drivers) -> str:
    """A driver is put first only if it is ahead beyond chance."""
    first = found.leaders[0]
    told = [each for each in found.leaders[:_NAMED] if each.importance >= _WORTH_NAMING * first.importance]
    level = [
        each
        for each in told
        if first.importance - each.importance <= _A_LEAD * np.hypot(first.margin, each.margin)
    ]
    then = f", then {_names(found, told[len(level) :])}" if len(told) > len(level) else ""
    most = "clearly " if _not_ruled_out(found) else "most " if len(found.drivers) > len(level) else ""
    contrast = driver_sentence(found, first, outcome_named=True)
    return (
        f"{name_of(found.fit.target)} goes {most}with {_names(found, told[: len(level)])}{then}. {contrast}"
    )


def _not_ruled_out(found: Drivers) -> list[Driver]:
    """The columns that are not clear, yet may matter: more than the first driver does, if there is one."""
    unclear = [each for each in found.drivers if each.leads and not each.clear]
    if found.leaders:
        return [each for each in unclear if each.importance > found.leaders[0].importance]
    # Where groups are held fixed, their own levels are no part of what a column could explain.
    levels = own_levels(found.fit)
    small = _SMALL * (1 - levels[1] if levels else 1)
    return [each for each in unclear if _at_most(found, each) > small]


def _checks(found: Drivers) -> tuple[Finding, ...]:
    fit = found.fit
    checks = [rows_check(fit)]
    clear = {each.column for each in found.drivers if each.clear}
    checks += restatement_checks(found.roles, fit.inputs, clear)
    if not fit.target.is_chance and extreme_rows(fit)[1] * (1 - fit.explained) > _MUCH:
        text = "A few extreme rows make up much of the variation, and the averages lean on them."
        checks.append(Finding("caution", "Odd rows", text, "Look for typing errors among them."))
    if clear and sum(each.importance for each in found.leaders) < FAINT and not found.held:
        text = (
            f"The clear drivers go with under {percent(FAINT)} of the variation, which is too faint to "
            "build on."
        )
        checks.append(Finding("caution", "Faint drivers", text, "Look for columns that the table lacks."))
    if doubtful := _not_ruled_out(found):
        most = max(_at_most(found, each) for each in doubtful)
        text = (
            f"{_names(found, doubtful, 'or')} may go with up to {percent(most)} of the variation, but these "
            "rows cannot tell that from chance."
        )
        checks.append(Finding("caution", "Precision", text, "Add rows, groups or periods."))
    if (
        found.held
        and pd.Series(fit.observed)
        .groupby(
            [fit.values[fit.inputs.index(name)] for name in found.held if name in fit.inputs]
            or np.zeros(len(fit.observed))
        )
        .nunique()
        .max()
        == 1
    ):
        text = (
            f"{name_of(fit.target)} never changes within one {named(found.held)}, and those are too few "
            "to compare."
        )
        checks.append(Finding("failed", "Few groups", text, "Add groups."))
    if clear:
        checks.append(average_check(fit))
    elif untested := [each for each in found.drivers if not each.verdict.testable]:
        text = f"There are too few groups or periods to judge {_names(found, untested)}."
        checks.append(Finding("caution", "Few groups", text, "Add groups or periods."))
    return tuple(checks)


def sound_reason(found: Drivers) -> str:
    """The reason for the grade, if every check passed."""
    if not found.leaders:
        largest = max(_at_most(found, each) for each in found.drivers)
        return (
            f"On unseen rows, no column goes with more than {percent(max(largest, 0.01))} of the variation."
        )
    clear = counted(len(found.leaders), "driver holds", "drivers hold")
    return f"{clear} up beyond chance. {accuracy_sentence(found.fit)}"


def drivers_advice(found: Drivers) -> str:
    """Which column is a lever, only the user knows."""
    outcome = name_of(found.fit.target)
    if not found.leaders:
        if _not_ruled_out(found):
            return "Do not rule these columns out: it takes more rows to tell."
        return f"To explain {outcome}, look for columns that the table lacks."
    if all(each.column in found.roles.suspected for each in found.leaders):
        return f"These may only restate {outcome}. Leave them out to see what lies behind it."
    if found.strongest_lever is None:
        return f"The clear drivers cannot be changed: use them to anticipate {outcome}."
    return "Going with is not causing: estimate or test the effect of a change before making it."


def drivers_notes(found: Drivers) -> list[Note]:
    notes = []
    if text := scale_note(found.fit.target):
        notes.append(Note(text, "scale", Weight.CONTEXT, [found.outcome]))
    if untested := [each.column for each in found.drivers if not each.verdict.testable]:
        names = named(map(found.own_name, untested))
        text = f"Cannot be judged, as they differ only between a few groups or periods: {names}."
        notes.append(Note(text, "untestable", Weight.CONTEXT, untested))
    if found.leaders and found.leaders[0].importance > found.fit.explained + _ODD_EXCESS:
        text = (
            "A bar can exceed what the whole fit explains: columns can offset one another, and the most "
            "extreme rows count for less in the bars."
        )
        notes.append(Note(text, "excess"))
    return notes


def _average(found: Drivers, value: float) -> str:
    """An average of the outcome as the file has it. A few huge rows must not cost it its digits."""
    observed = unlogged(found.fit.target.variable, found.fit.observed)
    size = value if value > 0 and observed.min() >= 0 else np.abs(observed).mean()
    largest = min(np.ptp(observed), 30 * size)
    return outcome_value(own_target(found.fit.target), value, np.array([0, largest]))


def driver_sentence(found: Drivers, driver: Driver, *, outcome_named: bool = False) -> str:
    """Its highest class against its lowest: by the rows' own averages, unless those mislead."""
    contrast = driver.contrast
    column = "adjusted" if contrast.is_misleading else "average"
    high, low = contrast.ends(column)
    top, bottom = (_average(found, contrast.classes.at[each, column]) for each in (high, low))
    here, there = _places(found, driver, high, low)
    measure = _measure(found, outcome_named)
    if contrast.is_misleading:
        return (
            f"With the other columns held fixed, {measure} is about {top} {here}, and {bottom} {there}; "
            "the plain averages hide this."
        )
    return f"{capitalised(measure)} is {top} {here}, and {bottom} {there}."


def _places(found: Drivers, driver: Driver, high: str, low: str) -> tuple[str, str]:
    """The rows of two of a driver's classes. The second phrase leans on the first."""
    contrast = driver.contrast
    name = quoted(found.own_name(driver.column))
    if found.fit.terms[driver.position].variable.kind == "yes_no" and BLANK not in (high, low):
        if is_plain_yes(high):
            return f"with {name}", "without"
        if is_plain_yes(low):
            return f"without {name}", "with it"
    high, low = (each if contrast.is_banded or each == BLANK else quoted(each) for each in (high, low))
    scope = f" for its {listed(map(quoted, found.held))}" if contrast.is_relative else ""
    return f"where {name} is {high}{scope}", f"where it is {low}"


def _measure(found: Drivers, outcome_named: bool = False) -> str:
    """What is averaged. The outcome's name is left out if it has just been said."""
    target = found.fit.target
    name = name_of(found.fit.target)
    if target.is_chance and not is_plain_yes(target.yes):
        return f"the share of {quoted(target.yes)}" + ("" if outcome_named else f" in {name}")
    measure = "the rate" if target.is_chance else "the average"
    return measure if outcome_named else f"{measure} of {name}"


def cluster_sentence(found: Drivers, driver: Driver) -> str:
    others = [found.own_name(name) for name in driver.cluster if name != driver.column]
    if not others:
        return ""
    return f"It carries much the same information as {named(others)}, so they are ranked together."


def segment_sentences(found: Drivers) -> list[str]:
    overall = _average(found, unlogged(found.fit.target.variable, found.fit.observed).mean())
    return [
        f"Where {line.rule} ({counted(line.rows, 'row')}), {_measure(found)} is "
        f"{_average(found, line.average)}, against {overall} overall."
        for line in found.segments.itertuples()
    ]


def driver_table(found: Drivers) -> pd.DataFrame:
    """`found.table`, for people."""
    table = found.table
    return pd.DataFrame(
        {
            "Column": [str(found.own_name(name)) for name in table["column"]],
            "Importance (%)": 100 * table["importance"],
            "Lower 95%": 100 * table["lower"],
            "Upper 95%": 100 * table["upper"],
            "Clear": np.where(table["clear"], "Yes", "No"),
            "Ranked together with": [
                ", ".join(str(found.own_name(name)) for name in names) for names in table["together_with"]
            ],
            "In words": [driver_sentence(found, each) if each.clear else "" for each in found.drivers],
        }
    )


def segment_table(found: Drivers) -> pd.DataFrame:
    """`found.segments`, for people."""
    table = found.segments
    target = found.fit.target
    name = found.own_name(found.outcome)
    title, factor = (f"{name}: {target.yes} (%)", 100) if target.is_chance else (f"Average {name}", 1)
    return pd.DataFrame(
        {
            "Where": table["rule"].map(capitalised),
            "Rows": table["rows"],
            "Of all rows (%)": 100 * table["share"],
            title: factor * table["average"],
            "The same, in the half that checked the rule": factor * table["held_out_average"],
        }
    )
