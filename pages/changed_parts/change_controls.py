"""The controls of a comparison: what is measured, and over which spans."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError
from core.questions.change.answer import change_inputs, dated_layout, usual_drivers, usual_value
from core.questions.change.choosing import chosen_spans, lengths
from core.questions.change.measure import priced_pair
from core.questions.change.settings import ChangeSettings
from core.questions.forecast.settings import MAX_DRIVERS
from core.tables.tidy import number_columns
from core.tables.time.panels.panel import Panel
from core.tables.time.settings import PanelSettings
from pages.widgets import controls, state

from .common import moment

_PERIODS: dict[Any, str] = {
    "day": "The latest day",
    "week": "The latest whole week",
    "month": "The latest whole month",
    "quarter": "The latest whole quarter",
    "year": "The latest whole year",
    "year_to_date": "The year so far",
    "own": "Two spans that I choose",
}
_WEEKS = {"month": "The latest 4 weeks", "quarter": "The latest 13 weeks", "year": "The latest 52 weeks"}
_AGAINST = {"year": "A year before", "previous": "The one just before"}
_COMBINE = {"sum": "The total", "mean": "The average"}
_MOST_OFFERED = 200


def change_controls(work: state.Workspace) -> ChangeSettings:
    start, layout = work.choices.change or ChangeSettings(), dated_layout(work.table)
    if not set(start.columns_used) <= set(work.frame.columns):
        start = ChangeSettings()
    taken = (*(layout.time or ()), *layout.series)
    numbers = [] if layout.across else [name for name in number_columns(work.frame) if name not in taken]
    settings = _measure(work, layout, start, numbers)
    span_slot = st.container()
    with st.expander("Advanced", icon=":material/tune:"):
        settings = _advanced(work, layout, settings, numbers)
    drivers = usual_drivers(work.table, layout, settings) if settings.drivers is None else settings.drivers
    value = settings.value or (() if settings.price else usual_value(work.table, layout))
    inputs = change_inputs(work.table, layout, replace(settings, value=value, drivers=drivers))
    with span_slot:
        settings = _spans(inputs.ledger.panel, settings)
        within = tuple(step for step in settings.within if step.column in inputs.candidates)
        open_columns = [name for name in inputs.candidates if name not in {step.column for step in within}]
        by = None
        if len(open_columns) > 1:
            by = controls.choose_or_none(
                "Split by",
                open_columns,
                next(iter(settings.by or ()), ""),
                key="change-by",
                none="Whichever shows it best",
                help="Whycast picks the column in which one part stands out most from the rest.",
            )
    return replace(settings, by=(by,) if by else None, within=within)


def _measure(
    work: state.Workspace, layout: PanelSettings, start: ChangeSettings, numbers: list[str]
) -> ChangeSettings:
    frame = work.frame
    usual = usual_value(work.table, layout) or (layout.value if len(layout.value) == 1 else ())
    words = (name for name in frame.columns[:_MOST_OFFERED] if name not in (*numbers, *layout.columns_used))
    columns = [*numbers, *(name for name in words if work.prepared.schema[name].kind == "yes_no")]
    # An option is the columns of values, and then a price and a quantity whose product stands in for them.
    options: dict[tuple[Any, ...], str] = {((), None): usual[0] if usual else "All the series together"}
    options |= {((name,), None): name for name in columns if (name,) != usual}
    if not layout.across and (pair := priced_pair(frame)):
        options[(), pair] = " × ".join(pair)
    saved = (
        start.value if start.value != usual else (),
        (start.price, start.quantity) if start.price else None,
    )
    value, product = controls.choose(
        "Measure",
        options,
        saved,
        key="change-measure",
        help="Amounts are added up. Levels, such as prices, are averaged, and a yes/no column gives a share.",
        disabled=len(options) == 1,
    )
    if (value, product) != saved:
        # What was said of another measure, such as its quantity, does not hold for this one.
        price, quantity = product or (None, None)
        cleared = replace(start, combine=None, weight=None, drivers=None)
        state.override(change=replace(cleared, value=value, price=price, quantity=quantity))
    return start


def _advanced(
    work: state.Workspace, layout: PanelSettings, settings: ChangeSettings, numbers: list[str]
) -> ChangeSettings:
    value = settings.value or usual_value(work.table, layout) or layout.value
    if settings.price:
        return settings
    others = [name for name in numbers if name not in value] if len(value) == 1 else []
    combine = controls.choose_or_none(
        "Compare",
        _COMBINE,
        settings.combine,
        key="change-combine",
        help="The change in an average is split into that within each group, and that of their mix.",
    )
    settings = replace(settings, combine=combine)
    if not others:
        return settings
    weight = controls.choose_or_none(
        "Weigh the average by",
        others,
        settings.weight,
        key="change-weight",
        none="Nothing: each row counts once",
        help="For a price, the units sold. For a rate, how many cases it is the rate of.",
        disabled=combine == "sum",
    )
    quantities: dict[Any, str] = {0: "Automatic", "": "None"} | {name: name for name in others}
    quantity = controls.choose(
        "Quantity sold",
        quantities,
        settings.quantity,
        key="change-quantity",
        help="With the units behind an amount of money, the change is split into price, volume and mix.",
    )
    weight = None if combine == "sum" else weight
    settings = replace(settings, weight=weight, quantity=None if quantity == 0 else quantity)
    usual = usual_drivers(work.table, layout, replace(settings, value=value))
    drivers = controls.choose_many(
        "Drivers",
        (*others, *usual),
        usual if settings.drivers is None else settings.drivers,
        key="change-drivers",
        max_selections=MAX_DRIVERS,
        placeholder="None",
        help="Columns, such as the weather or advertising, that may explain some of the change.",
    )
    return replace(settings, drivers=None if drivers == usual else drivers)


def _spans(panel: Panel, settings: ChangeSettings) -> ChangeSettings:
    names = _PERIODS | (_WEEKS if panel.unit == "week" else {})
    period = controls.choose_or_none(
        "Look at",
        {name: names[name] for name in (*lengths(panel), "own")},
        "own" if settings.after else settings.period,
        key="change-period",
        none="The latest whole period",
        help="A period that the table covers only in part is passed over, since it would look like a slump.",
    )
    if period != "own":
        against = controls.choose_or_none(
            "Against",
            _AGAINST,
            settings.against,
            key="change-against",
            none="A year before, if possible",
            help="A year before has the same season. With less history, the period just before is used.",
            disabled=period == "year_to_date" or not lengths(panel),
        )
        return replace(settings, before=None, after=None, period=period, against=against)
    try:
        spans: tuple[Any, ...] = tuple(span.ends for span in chosen_spans(panel, settings)[:2])
    except InputError:
        spans = (settings.before or (None, None), settings.after or (None, None))
    before, after = (_span(name, panel, ends) for name, ends in zip(("Earlier", "Later"), spans, strict=True))
    return replace(settings, before=before, after=after, period=None, against=None)


def _span(name: str, panel: Panel, ends: tuple[str | None, str | None]) -> tuple[str, str]:
    help = "Both ends count."
    first = moment(f"{name} span, from", panel, ends[0], key=f"change-{name}-from", help=help)
    last = moment(f"{name} span, to", panel, ends[1], key=f"change-{name}-to", help=help, last=True)
    return str(first), str(last)
