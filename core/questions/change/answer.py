"""Why is it up or down?"""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...project import Project
from ...settings import given
from ...tables.lexicon import mentions
from ...tables.schema import Table
from ...tables.tidy import as_names, has_repeats
from ...tables.time.across import dated_columns
from ...tables.time.panels.proposal import value_columns
from ...tables.time.settings import PanelSettings
from ...tables.time.structure import is_list
from ...words import capitalised
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import Figure, settle_sums
from ..forecast.planning import shared_holidays
from ..forecast.settings import PlanSettings
from ..panel import followed, proposed_settings, ready_panel, shows_total
from ..table import FRAME, ReadyTable, ready_table
from . import text as words
from .analysis import NO_DATES, ChangeInputs, bare_totals, compare, read_inputs
from .charts import effect_bars, explained_bars, own_changes, part_bars, side_by_side, waterfall
from .choosing import lengths
from .result import ExplainedChange
from .settings import ChangeSettings
from .tables import parts_table
from .text import headline

MOST_DRIVERS = 6
_MOSTLY = 0.9
_BRIEF_ROWS = 12


def change_answer(project: Project, run: Run) -> Answer[ExplainedChange]:
    table = ready_table(project, run)
    settings = project.choices.change or ChangeSettings()
    layout = dated_layout(table, settings.value or as_names(settings.price))
    settings = replace(
        settings, value=settings.value or (() if settings.price else usual_value(table, layout))
    )
    if settings.drivers is None:
        settings = replace(settings, drivers=usual_drivers(table, layout, settings))
    inputs = change_inputs(table, layout, settings)
    # The period that is proposed for a forecast need not be the one that people report.
    if (
        settings.period is None
        and layout.period in lengths(inputs.ledger.panel)
        and not (layout.period in ("day", "week") and is_list(table.prepared))
    ):
        settings = replace(settings, period=layout.period)
    names = () if inputs.subject.settled else inputs.subject.columns or tuple(dated_columns(table.frame))
    settle_sums(
        table,
        names,
        _figure,
        layout,
        settings if settings.price else replace(settings, value=inputs.subject.columns),
    )
    plan = {"holidays": shared_holidays(table), "events": (project.choices.plan or PlanSettings()).events}
    try:
        change = run("Splitting the change", compare, inputs, settings, plan)
    except InputError:
        if not settings.drivers or (project.choices.change or ChangeSettings()).drivers:
            raise
        # Columns that were only proposed to explain it, and are too gappy for that, must not cost the answer.
        return change_answer(project.choose(change=replace(settings, drivers=())), run)

    def details() -> Details:
        parts = parts_table(change)
        tables = {"Parts of the change": parts}
        return Details(further_charts(change), tables, parts.head(_BRIEF_ROWS) if change.by else None)

    keywords = given(settings) | {"within": {step.column: step.label for step in settings.within} or None}
    keywords |= {
        "time": layout.time,
        "series": layout.series,
        "across": layout.across,
        "absent": layout.absent,
    }
    keywords |= {"combine": settings.combine or layout.combine, "by": change.by, **plan, **table.script_roles}
    if not settings.price:
        keywords["value"] = change.subject.columns
    used = (*layout.columns_used, *settings.columns_used, *change.by)
    return Answer(
        question="Why is it up or down?",
        headline=headline(change),
        chart=first_chart(change),
        sound=words.sound_reason(change),
        notes=(*change.notes, *words.context_notes(change), *table.notes_on(used)),
        checks=(words.spans_check(change),),
        follows=words.advice(change),
        result=change,
        settings={"panel": layout, "plan": project.choices.plan, "change": settings},
        calls=(*table.calls, Call("change", "explain_change", [FRAME], keywords)),
        printed=("change.before", "change.after", "change.total", "change.parts"),
        elaborate=details,
    )


def _figure(table: Table, layout: PanelSettings, settings: ChangeSettings) -> Figure:
    span, unit, totals = bare_totals(table, layout, settings)
    return Figure(f"for {span}", unit, totals)


def dated_layout(table: ReadyTable, value: Sequence[str] = ()) -> PanelSettings:
    layout = table.project.choices.panel or proposed_settings(table, value)
    if layout.time is None:
        raise InputError(NO_DATES)
    return layout


def usual_value(table: ReadyTable, layout: PanelSettings) -> tuple[str, ...]:
    """The outcome, unless the series are of one thing already."""
    outcome = table.roles.outcome
    free = outcome not in (*(layout.time or ()), *layout.series) and not layout.across
    kind = table.prepared.schema[outcome].kind if outcome is not None and free else None
    if outcome is None and len(layout.value) != 1 and not layout.across:
        ready = ready_panel(table, layout)
        names = layout.value or value_columns(table.frame, layout.columns_used)
        return () if shows_total(table, ready.panel) else (followed(table, names, ready.panel),)
    if outcome is None or kind not in ("number", "yes_no"):
        return ()
    if table.project.choices.panel is None and kind == "yes_no":
        return (outcome,)
    if layout.value and (len(layout.value) == 1 or outcome not in layout.value):
        return ()
    return () if shows_total(table, ready_panel(table, layout).panel) else (outcome,)


def usual_drivers(table: ReadyTable, layout: PanelSettings, settings: ChangeSettings) -> tuple[str, ...]:
    """The forecast's drivers, or else what is plainly set or given. Any other column may follow the value."""
    plan, roles, frame = table.project.choices.plan, table.roles, table.prepared.frame
    value = settings.value or layout.value
    if plan and plan.drivers:
        return tuple(name for name in plan.drivers if name not in value)
    events = layout.time and has_repeats(frame, [*layout.time, *layout.series])
    if layout.across or events or settings.price or value != (roles.outcome,):
        return ()
    earlier = {*roles.order_around(value[0])[0], *roles.designs, roles.lever}
    levers = (
        name
        for name in roles.levers(frame)
        if name in earlier or mentions(name, "lever") or table.prepared.schema[name].kind == "yes_no"
    )
    names = dict.fromkeys((*roles.background, *levers))
    free = (
        name for name in names if name not in (*roles.suspected, *layout.columns_used, *settings.columns_used)
    )
    filled = (name for name in free if frame[name].notna().mean() > _MOSTLY)
    return tuple(name for name in filled if table.prepared.schema[name].kind in ("number", "yes_no"))[
        :MOST_DRIVERS
    ]


def change_inputs(table: ReadyTable, layout: PanelSettings, settings: ChangeSettings) -> ChangeInputs:
    """Kept while only the spans or the split change."""
    measure = replace(settings, before=None, after=None, period=None, against=None, by=None, within=())
    return table.run("Reading the rows", read_inputs, table.prepared, layout, measure)


def first_chart(change: ExplainedChange) -> Chart | None:
    before, after = change.names
    if change.subject.apart:
        return Chart(f"From {before} to {after}, each apart", own_changes(change))
    if len(change.parts) > 1:
        return Chart(f"From {before} to {after}, part by part", waterfall(change, part_bars(change)))
    if by_cause := _by_cause(change):
        return by_cause[0]
    if min(change.coverage.periods) > 1:
        return Chart(f"{capitalised(after)} beside {before}", side_by_side(change))
    return Chart(f"From {before} to {after}", waterfall(change, part_bars(change)))


def further_charts(change: ExplainedChange) -> list[Chart]:
    return [] if change.subject.apart else _by_cause(change)[0 if len(change.parts) > 1 else 1 :]


def _by_cause(change: ExplainedChange) -> list[Chart]:
    charts = []
    if change.like_prices:
        caption = (
            "Price: the same things sold for more or less. Volume: more or fewer units in all. Mix: a shift "
            "between dearer and cheaper ones."
        )
        charts.append(Chart("Price, volume and mix", waterfall(change, effect_bars(change)), caption))
    elif "rate" in change.effects and len(change.parts) > 1:
        caption = "Mix is what the average would have done if only the groups' shares had changed."
        charts.append(Chart("Rate and mix", waterfall(change, effect_bars(change)), caption))
    if words.explains_much(change):
        caption = "Estimated from how the values went with these in the past. That is no proof of a cause."
        title = "What may explain it"
        charts.append(Chart(title, waterfall(change, explained_bars(change)), caption))
    return charts
