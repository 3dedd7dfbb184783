"""A budget's split in words."""

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.intervals import Estimate
from ...words import (
    amount,
    chance_words,
    counted,
    gain_words,
    listed,
    named,
    number,
    percent,
    quoted,
    rounded_amount,
    significant,
)
from ..grading import Finding, observed
from .analysis import BudgetSplit, Paybacks, interval

_NAMED = 4
_SLIGHT = 0.01  # Of the budget.
_ECHO = 0.9


def spend_words(fitted: Paybacks, value: float) -> str:
    return amount(significant(value, 3) * (value > 1e-6 * fitted.spends.sum()), fitted.levers[0].unit)


def _each(fitted: Paybacks) -> str:
    period = fitted.study.period
    return f"a {period}" if period in ("day", "week", "month", "quarter", "year") else f"per {period}"


def _echoes(fitted: Paybacks) -> bool:
    """Whether the outcome rises in full proportion to the spending, as if nothing else brought any."""
    mix, y = fitted.mix, fitted.study.y
    return np.nanmin(y) >= 0 and np.median(mix.brought(mix.spends, 1) @ mix.spends) > _ECHO * np.nanmean(y)


def _known(split: BudgetSplit) -> list[int]:
    """The bundles that clearly bring something, the best payback first."""
    paybacks = [interval(each) for each in split.fitted.mix.paybacks.T]
    steady = set(split.fitted.study.bundles[split.fitted.study.steady])
    clear = [code for code, each in enumerate(paybacks) if each.clear and code not in steady]
    return sorted(clear, key=lambda code: -paybacks[code].estimate)


def _moved(split: BudgetSplit, way: int) -> list[str]:
    changes = way * (split.proposed - split.fitted.spends)
    changes = np.where(changes > min(_SLIGHT * split.proposed.sum(), changes.max() / 2), changes, 0)
    return [
        split.settings.levers[k] for k in np.argsort(-changes) if changes[k] > 1e-6 * split.proposed.sum()
    ]


def headline(split: BudgetSplit) -> str:
    fitted, outcome = split.fitted, quoted(split.fitted.outcome.name)
    if not _known(split) or _echoes(fitted):
        return f"The table cannot tell what any of this spending brings in {outcome}."
    more, less = (named(_moved(split, way), most=_NAMED) for way in (1, -1))
    if not more and not less:
        if len(fitted.mix.spends) == 1:
            return _payback(split, 0)
        return f"No other split clearly beats the present one. {_payback(split, _known(split)[0])}"
    gain = Estimate(split.gain, split.lower, split.upper)
    size, ends = gain_words(*gain, fitted.outcome.unit)
    verb = f"{'should' if gain.clear else 'may'} {'raise' if gain.estimate >= 0 else 'lower'}"
    does = f"{verb} {outcome} by about {size} {_each(fitted)} (95% interval: {ends})"
    today, budget = fitted.spends.sum(), split.proposed.sum()
    if np.isclose(today, budget, rtol=1e-3):
        moved = spend_words(fitted, np.abs(split.proposed - fitted.spends).sum() / 2)
        return f"Moving {moved} {_each(fitted)} from {less} to {more} {does}, for the same total."
    how = listed(f"{way} on {names}" for way, names in (("more", more), ("less", less)) if names)
    return (
        f"Spending {spend_words(fitted, budget)} {_each(fitted)} in place of "
        f"{spend_words(fitted, today)}, with {how}, {does}."
    )


def _payback(split: BudgetSplit, code: int) -> str:
    fitted = split.fitted
    size, ends = gain_words(*interval(fitted.mix.paybacks[:, code]), fitted.outcome.unit)
    return (
        f"Each {amount(1, fitted.levers[0].unit)} spent on {named(fitted.bundle(code))} has brought about "
        f"{size} of {quoted(fitted.outcome.name)} (95% interval: {ends})."
    )


def notes(split: BudgetSplit) -> list[Note]:
    fitted, study = split.fitted, split.fitted.study
    calendar = ["the trend", "any seasons"] * bool(study.longest)
    found = []
    if held := [*calendar, *map(quoted, study.held)]:
        found.append(Note(f"Held fixed: {listed(held, most=5)}.", "held", Weight.CONTEXT, study.held))
    if len(fitted.present) < len(study.y):
        last = counted(len(fitted.present), study.period)
        text = f"Spending has changed, so the split starts from the last {last}."
        found.append(Note(text, "recent", Weight.CONTEXT))
    if split.moving.estimate:
        text = (
            "The chance that this split beats one in the present proportions is "
            f"{chance_words(min(split.chance, 0.999))}."
        )
        found.append(Note(text, "chance", Weight.CONTEXT))
    text = (
        "Each spend keeps its pattern over time. It is kept within half to twice what it is now, and "
        "within what was seen."
    )
    return [*found, Note(text, "near")]


def findings(split: BudgetSplit) -> list[Finding]:
    fitted, study = split.fitted, split.fitted.study
    y, outcome = study.y[~np.isnan(study.y)], quoted(fitted.outcome.name)
    found = []
    if not _known(split):
        text = "For every one of these spends, the table allows that it brings nothing."
        found.append(Finding("failed", "Precision", text, "Add periods, or vary each spend on purpose."))
    brought = np.median(fitted.mix.paybacks @ fitted.mix.spends)
    if _echoes(fitted):
        text = f"{outcome} rises in full proportion to the spending, as if that were set as a share of it."
        found.append(
            Finding("failed", "Too good", text, "Leave out commissions, and whatever follows from sales.")
        )
    if all(fitted.roles.designs.get(name) == "random" for name in split.settings.levers):
        found.append(
            Finding(
                "passed",
                "An experiment",
                "The spending was set at random, so nothing else goes with it but by chance.",
            )
        )
    else:
        found.append(observed("the spending was"))
    explained = 1 - np.var(y - fitted.mix.fitted) / y.var()
    text = (
        f"The fit follows {percent(min(explained, 0.99))} of the variation, and credits the spending with "
        f"{number(significant(brought, 2))} {_each(fitted)}."
    )
    return [*found, Finding("passed", "The fit", text, aside=True)]


def advice(split: BudgetSplit) -> str:
    if split.moving.estimate:
        return (
            "Move part of the way first, in some regions or periods chosen at random, and see whether "
            "the gain shows."
        )
    if len(split.fitted.mix.spends) == 1:
        return "More pays only while the payback on the next unit, times your margin, is above 1."
    return (
        "Keep the present proportions. To learn more, raise and lower each spend on its own for some periods."
    )


def spend_table(split: BudgetSplit) -> pd.DataFrame:
    """`split.table`, for a workbook."""
    titles = {
        "lever": "Spend",
        "spend": f"Now, per {split.fitted.study.period}",
        "proposed": "Proposed",
        "payback": "Payback so far",
        "lower": "So far, lower 95%",
        "upper": "So far, upper 95%",
        "marginal": "Payback on the next unit",
        "marginal_lower": "Next unit, lower 95%",
        "marginal_upper": "Next unit, upper 95%",
        "lag": "Average delay (periods)",
    }
    table = split.table
    return (
        table[list(titles)]
        .rename(columns=titles)
        .assign(**{"Moved together with": table["together_with"].map(listed)})
    )


def brief_table(split: BudgetSplit) -> pd.DataFrame:
    """The same, to be read."""

    def ranged(*figure: float) -> str:
        middle, lower, upper = (rounded_amount(each, figure[2] - figure[1]) for each in figure)
        # Where it may be nothing, the middle is mostly the prior's.
        return f"{middle} ({lower} to {upper})" if figure[1] > 0 else f"Anywhere from 0 to {upper}"

    fitted = split.fitted
    return pd.DataFrame(
        {
            "Spend": str(line.lever),
            f"Now, per {fitted.study.period}": spend_words(fitted, line.spend),
            "Proposed": spend_words(fitted, line.proposed),
            "Payback so far": "Cannot tell" if steady else ranged(line.payback, line.lower, line.upper),
            "On the next unit": "Cannot tell"
            if steady
            else ranged(line.marginal, line.marginal_lower, line.marginal_upper),
        }
        for line, steady in zip(split.table.itertuples(), fitted.study.steady, strict=True)
    )
