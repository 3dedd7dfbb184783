"""Odd periods in words."""

from typing import Any

import pandas as pd

from ....stats.checks import status_of
from ....tables.time.spans import local
from ....words import amount, capitalised, counted, decimals_for, difference, significant
from ...grading import Finding
from .analysis import OddPeriods

_ENOUGH_PERIODS = 24


def _unit(found: OddPeriods, odd: Any) -> str:
    measures = found.panel.measures
    return measures[found.panel.frame.columns.get_loc(odd["series"][0]) % len(measures)].variable.unit


def _figures(found: OddPeriods, odd: Any) -> list[str]:
    """What happened and what was expected, with enough digits to tell them apart. A shift's are for one
    period."""
    each = odd["periods"] if odd["lasting"] and found.summed else 1
    actual, expected = odd["actual"] / each, odd["expected"] / each
    decimals = decimals_for(abs(actual - expected) or 1, 2)
    digits = max(3, 3 + decimals - decimals_for(max(abs(actual), abs(expected)) or 1))
    return [
        amount(round(actual, max(decimals, 0) + 2), _unit(found, odd), digits),
        amount(significant(expected, digits), _unit(found, odd), digits),
    ]


def goes_on(found: OddPeriods, odd: Any) -> bool:
    last = found.panel.frame[list(odd["series"])].dropna(how="all").index
    return bool(odd["lasting"] and odd["end"] >= local(last)[-2 - int(odd["periods"]) // 20])


def _shift_words(found: OddPeriods, odd: Any) -> str:
    actual, expected = _figures(found, odd)
    who, start = found.who(odd["series"], quote=True), found.panel.when(odd["start"])
    together = " together" * (len(odd["series"]) > 1 and found.summed)
    each = f" per {found.panel.unit}" * (
        found.summed and " " not in found.panel.unit and found.panel.measures[0].is_amount
    )
    if goes_on(found, odd):
        return f"since {start}, {who}{together} averaged {actual}{each}, against the usual {expected}"
    return (
        f"from {start} to {found.panel.when(odd['end'])}, {who}{together} averaged {actual}{each}, against "
        f"the usual {expected}"
    )


def headline(found: OddPeriods) -> str:
    if found.table.empty:
        return (
            f"No {found.panel.unit} stands out from what was expected, and no level shifted, by more than "
            "chance would allow."
        )
    top = found.table.iloc[0]
    if top["lasting"]:
        told = f"{capitalised(_shift_words(found, top))}."
        ending = "It has not come back." if goes_on(found, top) else "It then came back."
        more = f" {counted(found.count - 1, 'other stretch stands', 'other stretches stand')} out." * (
            found.count > 1
        )
        return f"{told} {ending}{more}"
    count = "One period stands" if found.count == 1 else f"{found.count:,} periods stand"
    miss = difference(significant(abs(top["difference"]), 2), _unit(found, top))
    return (
        f"{count} out. {'It' if found.count == 1 else 'The largest'} is {top['when']}, when "
        f"{found.who(top['series'], quote=True)} came to {_figures(found, top)[0]}: about {miss} "
        f"{'more' if top['difference'] > 0 else 'less'} than expected."
    )


def line(found: OddPeriods, row: int) -> str:
    odd = found.table.iloc[row]
    if odd["lasting"]:
        return f"{capitalised(_shift_words(found, odd))}."
    actual, expected = _figures(found, odd)
    return (
        f"{capitalised(odd['when'])}, {found.who(odd['series'], quote=True)}: {actual} against about "
        f"{expected} expected."
    )


def findings(found: OddPeriods) -> list[Finding]:
    periods = len(found.panel.frame)
    few = periods < _ENOUGH_PERIODS
    history = Finding(
        status_of(caution=few),
        "History",
        f"What is usual was learnt from {'only ' * few}{counted(periods, 'period')}.",
    )
    if found.table.empty:
        return [history]
    sure = bool(found.table["sure"].iloc[0])
    text = (
        (
            "Chance would hardly give so large a gap anywhere in the table. Why it happened, the table "
            "does not say."
        )
        if sure
        else "A series that only wanders can now and then show a shift like this."
    )
    return [Finding(status_of(caution=not sure), "Beyond chance", text), history]


def odd_table(found: OddPeriods) -> pd.DataFrame:
    odd = found.table
    return pd.DataFrame(
        {
            "When": odd["when"],
            "Series": [found.who(series) for series in odd["series"]],
            "Kind": odd["lasting"].map({True: "Lasting shift", False: "Blip"}),
            "What happened": odd["actual"],
            "Expected": odd["expected"],
            "Difference": odd["difference"],
        }
    )
