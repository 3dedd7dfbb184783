"""The checks behind an estimated effect, in words, and its tables for people."""

from collections.abc import Iterable

import pandas as pd

from ....notes import Note, Weight, weighing
from ....stats.checks import Check
from ....words import capitalised, counted, named, number, percent, quoted
from ...causes.arithmetic import BY_ARITHMETIC
from ...fit.wording import few_cases_sentence
from ...grading import Finding, observed
from ..checks import UNEVEN
from ..wording import later_words, shown_scale
from .move import LeverMove
from .result import LikeRows
from .segments import rows_words

TOO_WIDE = "The interval is wide: there may be no effect, or one that matters."
_MANY_TIMES = 10
_MOST_STEPS = 5


def checked(result: LikeRows, on_move: Iterable[Note]) -> list[Finding]:
    """The estimate's checks, after that of the move if there is a caveat about it."""
    findings = [Finding(check.status, *_words(result, check)) for check in result.checks]
    if weighing(Weight.CAVEAT, on_move):
        findings.insert(0, Finding("caution", "This move", "The table cannot vouch for a move this large."))
    return findings


def _words(result: LikeRows, check: Check) -> tuple[str, str, str]:
    """The title, what was seen, and what to try."""
    lever = quoted(result.lever.name)
    outcome = quoted(result.outcome.name)
    fine = check.status == "passed"
    notes = {note.kind: str(note) for note in result.notes}
    match check.kind:
        case "direction":
            text = notes["reversed"]
            return "Direction", text, "Swap the two columns, or correct the roles or the graph."
        case "cut_off":
            return (
                "Like rows",
                "Rows on the two sides of a cut-off differ in what decided it, so none is like another.",
                "Filter to the rows just either side of the cut-off, and leave its column out.",
            )
        case "open":
            return "What the table leaves open", notes["open"], "State it in the roles."
        case "formula":
            text = (
                f"What is held fixed gives {outcome} by arithmetic, so nothing is left for {lever} to move."
            )
            return "What is held fixed", text, f"Let the columns that {outcome} is made of change."
        case "part":
            return "Part and whole", BY_ARITHMETIC, f"Take {lever} as the outcome."
        case "consequence":
            text = notes["held_consequence"]
            return "What is held fixed", text, "Let it change, or correct its role on the Data page."
        case "held":
            text = (
                f"It rests on whether {named(check.columns, most=3)} came before {lever}, "
                "which the table cannot tell."
            )
            return (
                "What is held fixed",
                text,
                "Say what came before the lever, and what after.",
            )
        case "overlap":
            remedy = "Hold fewer columns fixed, or change the lever for some cases at random."
            return "Like rows", _overlap(result, check), remedy if check.status == "failed" else ""
        case "cases":
            return "Few cases", few_cases_sentence(result.outcome.name, int(check.value)), "Add rows."
        case "size":
            units = f"groups of {named(check.columns)}" if check.columns else "rows"
            text = (
                f"The answer rests mostly on {'' if fine else 'only '}about "
                f"{number(round(check.value), 2)} {units}."
            )
            return "Amount of data", text, ""
        case "balance":
            return "Balance", _balance(result, check), ""
        case "width":
            return "Precision", _width(result, check), "" if fine else "More rows would narrow it."
        case _:
            found = observed(f"{lever} was", _hidden(result) if check.kind == "hidden" else "")
            if check.kind != "hidden":
                return (
                    found.title,
                    f"As {lever} was not set at random, something that the table lacks could hide an effect.",
                    found.remedy,
                )
            return found.title, found.text, found.remedy


def _overlap(result: LikeRows, check: Check) -> str:
    lever = quoted(result.lever.name)
    if check.status == "failed":
        culprit = named(result.deciders, most=3) or "the columns that are held fixed"
        way_out = " If one of those came after it, say so in the side panel." * (len(result.deciders) > 1)
        return f"{lever} follows almost wholly from {culprit}, so there are no like rows to compare.{way_out}"
    if result.method == "partialling":
        if check.status == "caution":
            return (
                f"Rows that are otherwise alike hardly differ in {lever}: "
                f"only {percent(check.value)} of its variation is left to learn from."
            )
        return (
            f"{percent(check.value)} of the variation in {lever} is left among rows that are otherwise alike."
        )
    if check.status == "caution":
        unmatched = result.rows_asked - result.rows
        return (
            f"It says nothing of the other {counted(unmatched, 'row')}, which "
            f"have no counterparts that differ in {lever}."
        )
    return (
        f"{percent(check.value)} of the rows have counterparts that "
        f"differ in {lever} and are otherwise alike."
    )


def _balance(result: LikeRows, check: Check) -> str:
    column = named(check.columns)
    if result.method == "partialling" and check.value > UNEVEN:
        harm = (
            "No sign was found that this matters."
            if check.status == "passed"
            else "The effect differs between rows."
        )
        return (
            f"The answer leans on the values of {column} at which "
            f"{quoted(result.lever.name)} varies most. {harm}"
        )
    if check.status == "passed":
        return "The rows that are compared are alike in every column that is held fixed."
    return (
        f"The rows that are compared still differ {'widely ' if check.status == 'failed' else ''}in {column}."
    )


def _width(result: LikeRows, check: Check) -> str:
    if any(each.kind == "hidden" for each in result.checks):
        if check.status == "passed":
            return f"The interval reaches {percent(check.value)} either side of the estimate."
        return "The interval is wide: it tells the direction of the effect, but hardly its size."
    if check.status == "passed":
        return f"Any effect is small beside the usual variation in {quoted(result.outcome.name)}."
    return TOO_WIDE


def _hidden(result: LikeRows) -> str:
    """How strong that would have to be, beside the strongest column that is known."""
    sensitivity = result.sensitivity
    if sensitivity.benchmark is None:
        return ""
    known = quoted(sensitivity.benchmark)
    if sensitivity.multiple < 1:
        return f"It need not even matter as much as {known} does."
    times = f"over {_MANY_TIMES}" if sensitivity.multiple > _MANY_TIMES else number(sensitivity.multiple, 2)
    return f"It would have to matter {times} times as much as {known} does."


def _intervals(result: LikeRows, table: pd.DataFrame, heading: str, label: str) -> pd.DataFrame:
    headings = {"estimate": heading, "lower": "Lower end", "upper": "Upper end"}
    return (table * shown_scale(result.outcome)).rename(columns=headings).rename_axis(label).reset_index()


def response_table(result: LikeRows) -> pd.DataFrame:
    return _intervals(result, result.curve, "Average outcome", "Value of the lever")


def delays_table(result: LikeRows, move: LeverMove) -> pd.DataFrame:
    table = move.delays.rename(index=lambda delay: capitalised(later_words(delay, result.period or "")))
    if result.response.fading:
        table = table.rename(index={table.index[-1]: "Later still"})
    table.loc["In total"] = list(move.change)
    return _intervals(result, table, "Effect", "When")


def segments_table(result: LikeRows, move: LeverMove) -> pd.DataFrame:
    table = pd.DataFrame(
        [each.change(result.level) for each in result.segments],
        [rows_words(each.split) for each in result.segments],
    )
    table *= move.units
    ends = table[["lower", "upper"]]
    table = table.assign(lower=ends.min(axis="columns"), upper=ends.max(axis="columns"))
    return _intervals(result, table, "Effect", "Where").assign(Rows=[each.rows for each in result.segments])


def gap_table(result: LikeRows, move: LeverMove) -> pd.DataFrame:
    """From the raw figure to the effect. The rows between them add up to the gap."""
    raw = result.naive * move.units
    parts = -result.gap.head(_MOST_STEPS) * move.units
    rows = [
        ("Raw difference" if result.compared else "Nothing held fixed", raw),
        *((f"Holding {name} fixed", part) for name, part in parts.items()),
        ("All else", move.change.estimate - raw - parts.sum()),
        ("Effect", move.change.estimate),
    ]
    table = pd.DataFrame(rows, columns=["Step", "Change"])
    return table.assign(Change=table["Change"] * shown_scale(result.outcome))
