"""Where it started, in words."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.checks import status_of
from ...tables.settings import Filter
from ...tables.time.timeline import when
from ...words import amount, capitalised, counted, decimals_for, named, number, percent, quoted, significant
from ..causes.trust import has_head
from ..grading import Finding
from .result import Source

if TYPE_CHECKING:
    import networkx as nx

_AS_LIKELY, _NOTABLE = 0.6, 0.2
"""Of the first column's score."""
_FAINT = 0.1
_ENOUGH_USUAL, _ENOUGH_ODD, _LONGEST = 100, 10, 0.25
_UNDATED = "The table has no time, so the stretch may only come from how its rows are sorted."
_KIND_WORDS = {"level": "Its level", "spread": "Its spread", "relationship": "How it follows its causes"}


def suspects(found: Source) -> list[str]:
    """The source, and the columns that cannot be told apart from it. Empty if nothing broke."""
    clear = found.table[found.table["clear"]]
    if clear.empty or found.graph is None:
        return []
    first, edges = clear["column"].iloc[0], found.graph.edges
    loose = edges[~has_head(edges) & ((edges["cause"] == first) | (edges["effect"] == first))]
    bar = np.where(clear["column"].isin([*loose["cause"], *loose["effect"]]), _NOTABLE, _AS_LIKELY)
    return clear["column"][clear["score"] >= bar * clear["score"].iloc[0]].tolist()


def arrows(found: Source) -> "nx.DiGraph":
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_nodes_from(found.table["column"])
    graph.add_edges_from(found.graph.edges[["cause", "effect"]].to_numpy() if found.graph else ())
    return graph


def routes(found: Source) -> dict[str, list[str]]:
    """The shortest path from the source to each column that it can have moved, itself among them."""
    import networkx as nx

    return nx.single_source_shortest_path(arrows(found), names[0]) if (names := suspects(found)) else {}


def followers(found: Source) -> list[str]:
    table = found.table
    return table["column"][table["moved"] & ~table["clear"]].tolist()


def rows_words(found: Source, batch: Filter | None) -> str:
    """What follows "In"."""
    count, steps = int(found.odd.sum()), found.places[found.odd]
    if batch and batch.values:
        return (
            f"the {counted(count, 'row')} where {quoted(batch.column)} is "
            f"{'not ' * batch.exclude}{named(batch.values, most=3, joiner='or')}"
        )
    if not found.group and (
        found.places.dtype.kind not in "iufM"
        or ((found.places >= steps.min()) & (found.places <= steps.max())).sum() > count
    ):
        return f"the {counted(count, 'chosen row')}"
    whose = f" of {quoted(found.group[-1])}" if found.group else ""
    if not found.period:  # Rows are labelled from 0, and counted from 1.
        first, last = found.start + 1, found.end + 1
        return f"row {first:,}" if count == 1 else f"rows {first:,} to {last:,}{whose}"
    unit = found.period if " " not in found.period else "step"
    first, last = when(found.start, unit), when(found.end, unit)
    if first == last:
        return f"the {'row' if count == 1 else 'rows'}{whose} {'in' if whose else 'of'} {first}"
    if isinstance(found.end, pd.Timestamp) and found.start.date() == found.end.date():
        last = last.split(" ")[-1]
    return f"the rows{whose} from {first} to {last}"


def headline(found: Source, batch: Filter | None) -> str:
    if found.start is None:
        return (
            f"No stretch of the {counted(len(found.odd), 'row')} stands out, in any of the "
            f"{len(found.table)} columns."
        )
    rows, names = rows_words(found, batch), suspects(found)
    if not names:
        return f"In {rows}, no column clearly broke from what its causes predict."
    if len(names) == 1:
        return f"In {rows}, it started in {quoted(names[0])}. {change_words(found, names[0], 'It')}"
    return (
        f"In {rows}, it started in {named(names, most=3, joiner='or')}: these cannot be told apart. "
        f"{change_words(found, names[0], quoted(names[0]))}"
    )


def change_words(found: Source, name: str, subject: str) -> str:
    row = found.table.set_index("column").loc[name]
    edges = found.graph.edges if found.graph else pd.DataFrame(columns=["cause", "effect"])
    causes = edges["cause"][edges["effect"] == name].unique().tolist()
    variable = found.cases.schema[name]
    if row["kind"] == "relationship":
        return f"{subject} no longer followed {named(causes, most=3) or 'its own past'} as it usually does."
    if row["kind"] == "spread" and not variable.levels and np.isfinite(row["spread"]) and found.odd.sum() > 2:
        beyond = ", beyond what its causes explain" if causes else ""
        if row["spread"] < 1:
            return f"{subject} hardly varied{beyond}."
        return f"{subject} varied {number(row['spread'], 2)} times as much as usual{beyond}."
    # A prediction from its own past would follow it wherever it went.
    remembers = bool(found.graph and name in found.graph.model.names and _remembers(found, name))
    against = row["usual"] if remembers else row["expected"]
    how = (
        "against the usual"
        if remembers or np.isclose(against, row["usual"])
        else "where its causes predict"
        if causes
        else "against an expected"
    )
    if name in found.levels or len(variable.levels) == 2:
        level = found.levels.get(name, variable.levels[-1])
        return (
            f"{subject} was {quoted(level)} in {percent(row['actual'])} of them, against the usual "
            f"{percent(row['usual'])}."
        )
    gap, largest = abs(row["actual"] - against), max(abs(row["actual"]), abs(against))
    decimals = decimals_for(gap, 2) if gap else 3
    digits = max(3, 3 + decimals - decimals_for(largest)) if largest else 3
    actual, expected = (
        amount(round(each, decimals + 1), variable.unit, digits) for each in (row["actual"], against)
    )
    return f"{subject} {'averaged' if found.odd.sum() > 1 else 'was'} {actual}, {how} {expected}."


def _remembers(found: Source, name: str) -> bool:
    assert found.graph
    at = found.graph.model.names.index(name)
    return bool(found.graph.model.delayed[:, at, at].any())


def notes(found: Source, outcome: str | None) -> list[Note]:
    told, names = [], suspects(found)
    if names and (later := followers(found)):
        whose = "their" if len(later) > 1 else "its"
        told.append(f"{named(later, most=4)} moved too, but only as far as {whose} causes explain.")
    if others := [name for name in found.table["column"][found.table["clear"]] if name not in names]:
        told.append(
            f"{capitalised(named(others, most=3))} also broke from the usual pattern, later or less clearly."
        )
    if names and outcome in found.values and outcome not in names and outcome not in routes(found):
        told.append(f"No path of arrows leads from there to {quoted(outcome)}.")
    return [Note(text, "source", Weight.CONTEXT) for text in told]


def findings(found: Source) -> list[Finding]:
    usual, odd, names = int(found.usual.sum()), int(found.odd.sum()), suspects(found)
    few = usual < max(_ENOUGH_USUAL, 5 * len(found.table))
    size = Finding(
        status_of(caution=few),
        "Usual rows",
        f"What is usual was learnt from {'only ' * few}{counted(usual, 'row')}, for {len(found.table)} "
        "columns.",
        "Add rows from normal times." * few,
    )
    if found.start is None:
        text = (
            "Every stretch of five rows or more was tried. A faint or a brief fault shows better if you "
            "name its rows."
        )
        return [Finding("passed", "The search", text), size]
    if not names:
        hidden = odd < _ENOUGH_ODD or found.sought or bool(followers(found))
        text = (
            "A small fault could hide in these rows."
            if hidden
            else "Each column stayed within what chance gives, about what its causes predict."
        )
        return [Finding(status_of(caution=hidden), "Odd rows", text), size]
    scores = found.table["score"][found.table["clear"]]
    rivals = len(names) > 1 or bool((scores.iloc[1:] > _NOTABLE * scores.iloc[0]).any())
    text = (
        (
            "Several columns broke at about the same time, so any of them, or something outside the "
            "table, may have come first."
        )
        if rivals
        else (
            "No other column broke from its causes nearly as clearly. Whatever acted on "
            f"{quoted(names[0])} is not in the table."
        )
    )
    if faint := not rivals and scores.iloc[0] < _FAINT:
        text = f"{quoted(names[0])} broke from its causes, but only just beyond what chance gives."
    long = found.sought and odd > _LONGEST * len(found.odd)
    span = (
        f"The stretch is {percent(odd / len(found.odd))} of the table, so it may be a phase of it, and no "
        "fault."
    )
    return [
        Finding(status_of(caution=rivals or faint), "One source", text),
        size,
        *[Finding("caution", "The span", span)] * long,
        *[Finding("caution", "The rows' order", _UNDATED)] * (found.sought and not found.period),
    ]


def advice(found: Source) -> str:
    names = suspects(found)
    return (
        (
            f"Look first at what happened to {named(names, most=3)} then, and check how "
            f"{'it is' if len(names) == 1 else 'they are'} measured."
        )
        if names
        else ""
    )


def suspects_table(found: Source) -> pd.DataFrame:
    table = found.table
    figures = table[["usual", "actual", "expected"]].map(lambda each: significant(each, 5))
    return pd.DataFrame(
        {
            "Column": [
                f"{name} (share of {found.levels[name]})" if name in found.levels else name
                for name in table["column"]
            ],
            "Share of the evidence (%)": (100 * table["score"]).round(),
            "What changed": table["kind"]
            .map(_KIND_WORDS)
            .fillna(table["moved"].map({True: "It only followed", False: "Nothing clear"})),
            "Usual average": figures["usual"],
            "In the odd rows": figures["actual"],
            "Predicted from its causes": figures["expected"],
        }
    )
