"""An experiment in words."""

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....stats.checks import Check
from ....tables.roles import Better
from ....words import (
    FRACTION,
    amount,
    capitalised,
    listed,
    named,
    number,
    percent,
    quoted,
    significant,
)
from ...fit.wording import few_cases_sentence
from ...grading import Finding
from ..settings import Value
from ..values import is_yes_no
from ..wording import shown_scale, size, span, subject, value_words
from .result import Experiment

_TOLD = 2
_ROUNDING = 1e-6
_POWER = 2.8 / 1.96  # An effect of so many margins is found four times in five.
_WITHIN_REACH = 30


def arm_words(result: Experiment, arm: Value) -> str:
    """A name such as “New checkout” speaks for itself. A yes, a code or a number needs its column."""
    telling = isinstance(arm, str) and len(arm) > 3 and arm.lower() not in ("true", "false")
    return quoted(arm) if telling else f"{quoted(result.lever.name)} at {value_words(result.lever, arm)}"


def _measure(result: Experiment) -> str:
    trial = result.trial
    if is_yes_no(result.outcome):
        return subject(result.outcome)
    if trial.per and not trial.is_rate:
        return f"{quoted(result.outcome.name)} over {quoted(trial.per)}"
    return quoted(result.outcome.name) if trial.is_rate else f"average {quoted(result.outcome.name)}"


def average_words(result: Experiment, value: float) -> str:
    value *= abs(value) > _ROUNDING * result.change.margin
    if is_yes_no(result.outcome):
        return amount(100 * value, "%", 3)
    return amount(value, "" if result.outcome.transforms else result.outcome.unit_of_numbers, 3)


def _lift_words(result: Experiment, row: pd.Series) -> str:
    share = "" if pd.isna(row["relative"]) else f", or {percent(row['relative'], signed=True)}"
    ends = span(result.outcome, row["lower"], row["upper"]).removesuffix(" percentage points")
    return (
        f"{size(result.outcome, row['lift'], signed=True)} ({percent(result.level)} interval: {ends}){share}"
    )


def _told(result: Experiment) -> pd.DataFrame:
    """The arms but the control: the clear ones first, and the largest lift first."""
    arms = result.arms.iloc[1:]
    return arms.iloc[np.lexsort((-arms["lift"].abs(), ~arms["clear"]))]


def headline(result: Experiment) -> str:
    control, arms = result.arms.iloc[0], _told(result)
    against = f"{average_words(result, control['average'])} with {arm_words(result, result.arms.index[0])}"
    first, name = arms.iloc[0], arm_words(result, arms.index[0])
    if not first["clear"]:
        ends = span(result.outcome, arms["lower"].min(), arms["upper"].max(), "or above")
        which = "" if len(arms) == 1 else f", the furthest of {len(arms)} arms"
        return (
            f"No clear effect of {quoted(result.lever.name)}: {_measure(result)} was "
            f"{average_words(result, first['average'])} with "
            f"{name}{which}, against {against}. The test rules out a change below {ends}."
        )
    verb = "raised" if first["lift"] > 0 else "lowered"
    sentences = [
        f"{capitalised(name)} {verb} {_measure(result)} to "
        f"{average_words(result, first['average'])}, from {against}: "
        f"{_lift_words(result, first)}."
    ]
    for arm, row in arms.iloc[1:_TOLD].iterrows():
        doubt = "" if row["clear"] else ", which could be chance"
        sentences.append(f"{capitalised(arm_words(result, arm))} gave {_lift_words(result, row)}{doubt}.")
    return " ".join(sentences)


def notes(result: Experiment) -> list[Note]:
    trial, told = result.trial, []
    sizes = listed(
        (f"{size:,} with {arm_words(result, arm)}" for arm, size in result.arms["size"].items()), most=4
    )
    what = trial.unit or trial.per
    told.append(
        Note(f"{f'Counted by {quoted(what)}' if what else 'Rows'}: {sizes}.", "sizes", Weight.CONTEXT)
    )
    if trial.unit:
        text = (
            "The averages are per row, and the intervals allow for the rows of one "
            f"{quoted(trial.unit)} being alike."
        )
        told.append(Note(text, "units", Weight.CONTEXT))
    if result.adjusted_for:
        text = (
            f"The lifts allow for chance differences in {named(result.adjusted_for, most=3)}, so they "
            "are not quite the gaps between the averages."
        )
        told.append(Note(text, "held", Weight.CONTEXT))
    if not result.arms["clear"].any():
        told.append(Note(_more_rows(result), "more_rows", Weight.CONTEXT))
    if result.by:
        told.append(Note(segments_sentence(result), "segments", Weight.CONTEXT))
    return told


def _more_rows(result: Experiment) -> str:
    row, cases = _told(result).iloc[0], result.trial.sizes.sum()
    what = f"more of {quoted(name)}" if (name := result.trial.unit or result.trial.per) else "more rows"
    times = (_POWER * (row["upper"] - row["lower"]) / 2 / (abs(row["lift"]) + 1e-150)) ** 2
    if times > _WITHIN_REACH:
        return f"About {number(significant(3 * cases, 2))} {what} would halve that range."
    lift = size(result.outcome, row["lift"], signed=True)
    return (
        f"If the real change is {lift}, as seen, about "
        f"{number(significant(max(times - 1, 0.25) * cases, 2))} {what} would settle it."
    )


def segments_sentence(result: Experiment) -> str:
    assert result.compared
    lifts = result.by_segment["lift"]
    high, low = (
        f"{size(result.outcome, lifts[each], signed=True)} for {quoted(each)}"
        for each in (lifts.idxmax(), lifts.idxmin())
    )
    seen = (
        f"By {quoted(result.by)}, the effect of {arm_words(result, result.compared[1])} runs from {low} "
        f"to {high}"
    )
    if result.segments_differ:
        return f"{seen}: more than chance explains, unless you tried many columns to find it."
    return f"{seen}, which chance could explain. Take the overall effect for all of them."


def findings(result: Experiment) -> list[Finding]:
    return [Finding(check.status, *_words(result, check)) for check in result.checks]


def _words(result: Experiment, check: Check) -> tuple[str, str, str]:
    fine = check.status == "passed"
    match check.kind:
        case "size":
            units = f"groups of {named(check.columns)}" if check.columns else "cases"
            return (
                "Amount of data",
                f"The smallest arm has {'' if fine else 'only '}{number(check.value / 2)} {units}.",
                "",
            )
        case "cases":
            return (
                "Few cases",
                few_cases_sentence(result.outcome.name, int(check.value)),
                "Run the test for longer.",
            )
        case "tails":
            text = f"A few very large values of {quoted(result.outcome.name)} make up most of the doubt."
            return "Long tail", text, "Check them, or ask about a yes/no outcome too."
        case "width" if result.arms["clear"].any():
            return (
                "Precision",
                "The interval tells the direction and the size."
                if fine
                else "The test shows the direction of the effect, but hardly its size.",
                "",
            )
        case "width":
            return (
                "Precision",
                "Any effect is small."
                if fine
                else "The test is too small to rule out an effect that matters.",
                "",
            )
    return "The draw", next(str(note) for note in result.notes if note.kind == check.kind), ""


def sound_reason(result: Experiment) -> str:
    return (
        f"As {quoted(result.lever.name)} was set at random, the arms differ only by it and by chance, "
        "which the interval allows for."
    )


def advice(result: Experiment, better: Better | None) -> str:
    arms = result.arms
    if not arms["clear"].any():
        settled = result.checks[-1].status == "passed"
        return (
            "Choose between the arms on other grounds, such as cost."
            if settled
            else "Run the test for longer before choosing."
        )
    if better is None:
        return ""
    gains = arms["lift"].where(arms["clear"], 0.0) * (1 if better == "higher" else -1)
    if gains.max() <= 0:
        return f"Keep {arm_words(result, arms.index[0])}: no other arm did clearly better."
    best = gains.idxmax()
    rivals = [arm for arm in arms.index[1:] if arm != best and not result.between(arm, best).clear]
    close = (
        f" It is not clearly ahead of {listed(arm_words(result, arm) for arm in rivals)}." if rivals else ""
    )
    expected = size(result.outcome, significant(arms["lift"][best], 2), signed=True)
    return f"Choose {arm_words(result, best)}, and expect about {expected} in {_measure(result)}.{close}"


def arms_table(result: Experiment) -> pd.DataFrame:
    arms, scale = result.arms, percent_scale(result)
    own, gap = (" (%)", " (points)") if scale > 1 else ("", "")
    others = arms.iloc[1:].reindex(arms.index)
    columns = {
        "Arm": arms.index.map(str),
        "Size": arms["size"],
        f"Average{own}": scale * arms["average"],
        f"Lift{gap}": scale * others["lift"],
        "From": scale * others["lower"],
        "To": scale * others["upper"],
        "Lift (%)": 100 * others["relative"],
        "From (%)": 100 * others["relative_lower"],
        "To (%)": 100 * others["relative_upper"],
        "Clear": ["Control", *arms["clear"].iloc[1:].map({True: "Yes", False: "No"})],
    }
    return pd.DataFrame(columns).dropna(axis="columns", how="all").reset_index(drop=True)


def segments_table(result: Experiment) -> pd.DataFrame:
    table = result.by_segment
    lifts = table[["lift", "lower", "upper"]].set_axis(
        ["Effect", "From", "To"], axis="columns"
    ) * percent_scale(result)
    return (
        lifts.assign(Size=table["size"], Clear=table["clear"].map({True: "Yes", False: "No"}))
        .rename_axis("Part")
        .reset_index()
    )


def percent_scale(result: Experiment) -> float:
    return 100.0 if result.outcome.unit == FRACTION else shown_scale(result.outcome)
