"""The parts of a change, and the odd periods, as tables to read."""

import pandas as pd

from ...words import amount, capitalised, difference
from .odd import OddPeriods
from .result import ExplainedChange
from .text import scale_of

_AMOUNTS = {
    "before": "Before",
    "after": "After",
    "contribution": "Part of the change",
    "like_for_like": "Like for like",
    "new": "New",
    "closed": "Closed",
    "rate": "From its own average",
    "price": "From price",
    "volume": "From volume",
    "mix": "From mix",
}
_SHARES = {"share_before": "Weight before (%)", "share_after": "Weight after (%)"}


def parts_table(change: ExplainedChange) -> pd.DataFrame:
    parts = change.parts.reset_index(drop=True)
    if not (change.new or change.closed):
        parts = parts.drop(columns=["like_for_like", "new", "closed"])
    factor = scale_of(change)[0]
    table = {"Part": parts["part"]}
    table |= {title: factor * parts[name] for name, title in _AMOUNTS.items() if name in parts}
    table |= {title: 100 * parts[name] for name, title in _SHARES.items() if name in parts}
    if not change.subject.averaged:
        table["Its own change (%)"] = 100 * parts["contribution"] / parts["before"].where(parts["before"] > 0)
    return pd.DataFrame(table)


def odd_table(found: OddPeriods) -> pd.DataFrame:
    odd = found.table
    return pd.DataFrame(
        {
            "When": odd["when"],
            "Series": [found.who(series) for series in odd["series"]],
            "What happened": odd["actual"],
            "Expected": odd["expected"],
            "Difference": odd["difference"],
        }
    )


def odd_headline(found: OddPeriods) -> str:
    if found.table.empty:
        return f"No {found.panel.unit} stands out from what was expected by more than chance would allow."
    top = next(found.table.itertuples())
    unit = found.panel.measures[0].variable.unit
    count = "One period stands" if found.count == 1 else f"{found.count:,} periods stand"
    miss = difference(float(f"{abs(top.difference):.2g}"), unit)
    return (
        f"{count} out. {'It' if found.count == 1 else 'The largest'} is {top.when}, when "
        f"{found.who(top.series, quote=True)} came to {amount(top.actual, unit)}: about {miss} "
        f"{'more' if top.difference > 0 else 'less'} than expected."
    )


def odd_line(found: OddPeriods, row: int) -> str:
    odd = found.table.iloc[row]
    unit = found.panel.measures[0].variable.unit
    when = capitalised(odd["when"])
    return (
        f"{when}, {found.who(odd['series'], quote=True)}: {amount(odd['actual'], unit)} against about "
        f"{amount(float(f'{odd.expected:.3g}'), unit)} expected."
    )
