"""Whom to call."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ....charts import GREY, ORANGE, canvas, dots, line
from ....notes import Note, Weight
from ....project import Project
from ....settings import arguments, given
from ....words import amount, counted, number, percent, quoted, significant
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...fit.wording import is_plain_yes, name_of
from ...grading import Finding
from ...table import FRAME, ready_table
from ..answer import drivers_answer
from ..settings import ShortlistSettings
from .analysis import Shortlist, held_out, shortlist, started

_POINTS = 200
_ADVICE = (
    "Being likely is not being persuadable: a call may change nothing for these. To find out, leave some of "
    "the list uncalled, chosen at random, and compare the two on What if."
)


def shortlist_answer(project: Project, run: Run, new: pd.DataFrame | None = None) -> Answer[Shortlist]:
    under = drivers_answer(project, run)
    drivers, table = under.result, ready_table(project, run).prepared
    saved = project.choices.shortlist or ShortlistSettings()
    settings = started(drivers, table, saved)
    held = run("Judging each case by the others", held_out, drivers, table, settings.label)
    found = run("Ranking the cases", shortlist, drivers, table, held, new, **arguments(settings))
    notes = [*found.notes, *under.caveats, *map(str, (*under.context, *under.folded))]
    if new is None and settings.among == "all":
        text = "The counts look as far ahead as the outcome was followed, if like cases go on alike."
        notes.append(Note(text, "ahead", Weight.CONTEXT))
    check = Finding("passed", "The order", "On held-out rows, it happened more often to those ranked higher.")
    if not found.ranks:
        text = "On held-out rows, this order does no better than picking at random, beyond chance."
        check = Finding("failed", "The order", text, "Look for columns that the table lacks.")
    listed = list_table(found)
    keywords = given(settings)
    return replace(
        cast(Answer[Shortlist], under),
        question=f"Which cases are likeliest to have {_event(found)}?",
        headline=_headline(
            found, table.schema[settings.value].unit if settings.value else "", new is not None
        ),
        chart=Chart("What a list of each length should catch", _figure(found)),
        notes=notes,
        checks=(check, *under.checks),
        sound="Each chance comes from a fit that did not see the case, and the order holds up beyond chance.",
        follows=_ADVICE,
        result=found,
        settings={**under.settings, "shortlist": saved},
        calls=(*under.calls, Call("cases", "rank_cases", [Code("found"), FRAME], keywords)),
        printed=("cases.table", "cases.catch, cases.expected"),
        elaborate=lambda: Details(tables={"Whom to call": listed}, brief=listed),
    )


def _event(found: Shortlist) -> str:
    target = found.drivers.fit.target
    if not found.settings.opposite:
        return name_of(target) + ("" if is_plain_yes(target.yes) else f" at {quoted(target.yes)}")
    return (
        f"no {name_of(target)}"
        if is_plain_yes(target.yes)
        else f"{name_of(target)} not at {quoted(target.yes)}"
    )


def _count(value: float) -> str:
    return number(round(significant(value, 3)))


def _headline(found: Shortlist, unit: str, uploaded: bool) -> str:
    length, catch, event = len(found.table), found.catch, _event(found)
    which = "uploaded" if uploaded else "open"
    everyone = counted(found.open_cases, f"{which} case")
    if not found.ranks:
        return f"The table cannot tell which of the {everyone} are likeliest to have {event}."
    ends = f"{np.floor(catch.lower):,.0f} to {np.ceil(catch.upper):,.0f}"
    if length == found.open_cases:
        text = f"Of the {everyone}, about {_count(catch.estimate)} ({ends}) should come to have {event}."
    else:
        text = (
            f"Of the {everyone}, the top {length:,} should hold about {_count(catch.estimate)} ({ends}) "
            f"of the next {_count(found.expected)} with {event}. As many picked at random "
            f"would hold {_count(found.expected * length / found.open_cases)}."
        )
    if found.at_stake and found.at_stake[1] > 0:
        own, whole = found.at_stake
        text += (
            f" The list carries about {amount(significant(own, 2), unit)} of {quoted(found.settings.value)} "
            f"at stake, which is {percent(own / whole)} of all."
        )
    return text


def list_table(found: Shortlist) -> pd.DataFrame:
    """`found.table`, for people."""
    table, settings = found.table.reset_index(drop=True), found.settings
    columns = [
        pd.Series(table.index + 1, name="Rank"),
        table["label"].rename(settings.label or "Row"),
        (100 * table["chance"]).round(1).rename("Chance (%)"),
    ]
    if settings.value:
        columns += [table["value"].rename(settings.value), table["at_stake"].rename("At stake")]
    columns.append(table["reasons"].rename("Main reasons"))
    shown = pd.concat(columns, axis="columns")
    again = shown.columns.duplicated()
    return shown.set_axis(
        [f"{name} (2)" if twice else name for name, twice in zip(shown, again, strict=True)], axis="columns"
    )


def _figure(found: Shortlist) -> go.Figure:
    length, count = len(found.table), found.open_cases
    lengths = np.union1d(np.linspace(0, count, _POINTS).astype(int), [length])
    traces = [
        line(lengths, np.r_[0, found.curve][lengths], "From the top of the list"),
        line([0, count], [0, found.expected], "At random", GREY, 2, "dash"),
        dots([length], [found.catch.estimate], "This list", ORANGE, 14, "diamond"),
    ]
    return canvas("Cases called", "Cases caught", height=300, traces=traces)
