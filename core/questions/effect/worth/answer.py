"""Is it worth it?"""

from dataclasses import replace
from typing import cast

import pandas as pd
import plotly.graph_objects as go

from ....charts import by_sign, canvas, faded, literal, row_axis, row_bars
from ....notes import Note, Weight
from ....project import Project
from ....settings import arguments, given
from ....stats.intervals import Estimate
from ....tables.lexicon import mentions
from ....words import (
    FRACTION,
    amount,
    capitalised,
    chance_words,
    counted,
    gain_words,
    is_money,
    listed,
    named,
    percent,
    quoted,
    rounded_amount,
    significant,
    unquoted,
)
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...table import ready_table
from ..answer import effect_answer
from ..charts import errors_of
from ..experiment.result import Experiment
from ..observed.move import action
from ..result import EffectEstimate
from ..rollout.result import Rollout
from ..settings import WorthSettings
from ..values import is_yes_no
from ..wording import value_words
from .analysis import NetGain, net_gain

_LIKELY = 0.8


def worth_answer(project: Project, run: Run) -> Answer[NetGain]:
    under = effect_answer(project, run)
    effect, move = under.result, under.settings["effect"].move
    settings = saved = project.choices.worth or WorthSettings()
    if settings.value is None:
        lower = ready_table(project, run).roles_about(effect.outcome.name).better == "lower"
        settings = replace(settings, value=(-1.0 if lower else 1.0) / one_unit(effect)[1])
    found = net_gain(effect, **arguments(settings), move=move)
    if (
        not move
        and getattr(effect, "by", None)
        and effect.compared != (best := (found.move.start, found.move.end))
    ):
        # What is said of the split must be about the arm that is weighed.
        return worth_answer(project.choose(effect=replace(under.settings["effect"], move=best)), run)
    priced = settings.cost is not None
    tables = {"Gain": _overview(found)}
    charts: list[Chart] = []
    if len(found.arms) > 1:
        tables["Gain by arm"] = _gains(found.arms, str(effect.lever.name))
    if priced and len(found.segments):
        tables["Gain by segment"] = by_segment = _gains(found.segments, getattr(effect, "by", "Where"))
        charts.append(Chart("For whom it pays", _figure(by_segment, priced), _for_whom(found)))
    drawn = tables.get("Gain by arm", _gains(_line(found), ""))
    headline = _headline(found) if priced else _break_even(found)
    follows = _advice(found) if priced else "Give the cost for one case, to see the gain."
    if found.break_even.upper <= 0:
        follows = "On these figures, do not do it."
    elif found.cost > 0 < found.break_even.lower and not (
        saved.value or mentions(effect.outcome.name, "profit")
    ):
        headline, follows = (
            _needed_value(found),
            "Give what that is worth to you. For sales, it is the margin.",
        )
    chart: Chart | None = Chart("The gain for one case", _figure(drawn, priced))
    if under.grade == "poor":
        headline, chart, charts = f"The table cannot tell whether {_action(found)} is worth it.", None, []
    keywords = given(settings) | ({"move": move} if move else {})
    return replace(
        cast(Answer[NetGain], under),
        question=f"Is {_action(found)} worth it?",
        headline=headline,
        chart=chart,
        notes=(*_notes(found, priced), *under.caveats, *map(str, (*under.context, *under.folded))),
        follows=follows,
        result=found,
        settings={**under.settings, "worth": saved},
        calls=(*under.calls, Call("gain", "net_gain", [Code("effect")], keywords)),
        printed=["gain.per_case, gain.total, gain.chance, gain.break_even", *["gain.segments"] * len(charts)],
        elaborate=lambda: Details(charts, tables, tables["Gain"]),
    )


def one_unit(effect: EffectEstimate) -> tuple[str, float]:
    """What the user puts a value on, and how much of the outcome that is."""
    outcome = effect.outcome
    name = quoted(outcome.name)
    if is_yes_no(outcome):
        return f"one more {quoted(outcome.levels[1])} in {name}" if isinstance(
            outcome.levels[1], str
        ) else f"one more {name}", 1.0
    if isinstance(effect, Experiment) and effect.trial.per and not effect.trial.is_rate:
        return f"one more of {name}", 1.0
    if outcome.unit in ("%", FRACTION):
        return f"one more percentage point of {name}", 0.01 if outcome.unit == FRACTION else 1.0
    if outcome.kind == "scale":
        return f"one more step of {name}", 1.0
    return f"{amount(1, outcome.unit)} more of {name}", 1.0


def one_case(effect: EffectEstimate) -> str:
    if isinstance(effect, Experiment) and effect.trial.per:
        return f"one of the {quoted(effect.trial.per)}"
    if isinstance(effect, Rollout):
        plan = effect.schedule
        if len(plan.series) == len(set(zip(plan.units, plan.periods, strict=True))):
            return f"one {named(plan.unit_columns)} for one {effect.period}"
    return "one row of the table"


def _action(found: NetGain) -> str:
    if found.move.end is True:
        return quoted(found.effect.lever.name)
    return action(found.effect, found.move)


def _currency(found: NetGain) -> str:
    return unit if is_money(unit := found.effect.outcome.unit) else ""


def _size(found: NetGain, figure: Estimate) -> str:
    return gain_words(*figure, _currency(found))[0]


def _ranged(found: NetGain, figure: Estimate, what: str) -> str:
    size, ends = gain_words(*figure, _currency(found))
    return f"{size} {what} ({percent(found.effect.level)} interval: {ends})"


def _break_even(found: NetGain) -> str:
    even, doing = found.break_even, capitalised(_action(found))
    if even.upper <= 0:
        return f"{doing} does not pay even if it is free: it loses {_ranged(found, even, 'a case')}."
    if even.lower <= 0:
        ends = gain_words(*even, _currency(found))[1]
        return f"{doing} may not pay even if it is free: for one case, the table allows anything {ends}."
    return f"{doing} breaks even at a cost of {_ranged(found, even, 'a case')}."


def _needed_value(found: NetGain) -> str:
    """Takings are not profit, so until a unit has a value the answer is the value at which it pays."""
    unit, size = one_unit(found.effect)
    middle, most, least = (
        amount(significant(found.cost * abs(found.value) * size / each, 2), _currency(found))
        for each in found.break_even
    )
    return (
        f"At {amount(found.cost, _currency(found), 12)} a case, {_action(found)} pays if {unit} "
        f"{'earns' if found.value > 0 else 'costs'} you over {middle} "
        f"({percent(found.effect.level)} interval: {least} to {most})."
    )


def _headline(found: NetGain) -> str:
    gain, chance = found.per_case, found.chance
    way = 1 if gain.estimate > 0 else -1
    if gain.clear:
        verdict = "pays" if way > 0 else "does not pay"
    elif max(chance, 1 - chance) >= _LIKELY:
        verdict = "probably pays" if way > 0 else "probably does not pay"
    else:
        verdict = "may or may not pay"
    verb = ("gains" if way > 0 else "loses") + ("" if gain.clear else " about")
    even = f", and it breaks even at a cost of {_size(found, found.break_even)}"
    return (
        f"At {amount(found.cost, _currency(found), 12)} a case, {_action(found)} {verdict}: it {verb} "
        f"{_ranged(found, gain, 'a case')}, or {_size(found, found.total)} over "
        f"{counted(found.cases, 'case')}. The chance that it pays is "
        f"{chance_words(min(max(chance, 1e-9), 1 - 1e-9))}{even if found.break_even.estimate > 0 else ''}."
    )


def _where(found: NetGain) -> str:
    paying = found.segments.index[found.segments["gain"] > 0]
    by = getattr(found.effect, "by", None)
    return f"where {quoted(by)} is {named(paying, most=12, joiner='or')}" if by else f"where {listed(paying)}"


def _targets(found: NetGain) -> bool:
    return bool(found.targeting and found.targeting.lower > 0 and (found.segments["gain"] > 0).nunique() > 1)


def _for_whom(found: NetGain) -> str:
    assert found.targeting
    blanket = "doing it everywhere" if found.per_case.estimate > 0 else "doing nothing"
    if not _targets(found):
        return f"On held-out rows, picking among these segments does not clearly beat {blanket}."
    more = _ranged(found, found.targeting.times(found.cases), "more in all")
    return f"It pays {_where(found)}. On held-out rows, doing it only there gains {more} than {blanket}."


def _notes(found: NetGain, priced: bool) -> list[Note]:
    unit, size = one_unit(found.effect)
    worth = amount(abs(found.value) * size, _currency(found), 12)
    texts = [
        f"A case is {one_case(found.effect)}.",
        f"The gain supposes that {unit} {'earns' if found.value > 0 else 'costs'} {worth}.",
    ]
    if len(found.arms) > 1 and found.arms["gain"].max() == found.per_case.estimate:
        best = value_words(found.effect.lever, found.move.end)
        texts.append(f"At one cost for every arm, {best} did best, which may be partly luck.")
    if priced and _targets(found):
        texts.append(_for_whom(found))
    return [Note(text, "worth", Weight.CONTEXT) for text in texts]


def _advice(found: NetGain) -> str:
    gain = found.per_case
    if _targets(found):
        text = f"On these figures, do it only {_where(found)}."
    elif gain.clear:
        text = f"On these figures, {'go ahead' if gain.lower > 0 else 'do not do it'}."
    else:
        least = rounded_amount(found.break_even.lower, 2 * gain.margin, _currency(found))
        sure = f" It clearly pays at a cost under {least} a case."
        return "At this cost the table allows both a gain and a loss." + sure * (found.break_even.lower > 0)
    untested = found.effect.design == "observed" and (gain.lower > 0 or _targets(found))
    return text + " Try it first on some cases chosen at random." * untested


def _line(found: NetGain) -> pd.DataFrame:
    label = unquoted(capitalised(_action(found)))
    return pd.DataFrame([[*found.per_case, found.chance]], [label], ["gain", "lower", "upper", "chance"])


def _overview(found: NetGain) -> pd.DataFrame:
    lines = {
        "Gain for one case": found.per_case,
        f"Gain over {counted(found.cases, 'case')}": found.total,
        "Cost for one case that breaks even": found.break_even,
    }
    return pd.DataFrame(
        [(name, *each) for name, each in lines.items()], columns=["Figure", "Estimate", "Lower", "Upper"]
    )


def _gains(table: pd.DataFrame, title: str) -> pd.DataFrame:
    titles = {
        "gain": "Gain for one case",
        "lower": "Lower",
        "upper": "Upper",
        "chance": "Chance that it pays (%)",
        "share": "Share of the cases (%)",
    }
    shown = table.assign(**{name: 100 * table[name] for name in ("chance", "share") if name in table})
    return shown.rename(columns=titles, index=str).reset_index(names=title, allow_duplicates=True)


def _figure(table: pd.DataFrame, priced: bool) -> go.Figure:
    gains = table.iloc[:, 1]
    colours = [faded(each, 0.5) for each in by_sign(gains)]
    trace = row_bars(gains, "", colours, width=0.5, error_x=errors_of(table.iloc[:, 1:]), hoverinfo="x")
    return canvas(
        f"Gain for one case, {'after' if priced else 'before'} its cost",
        table.columns[0],
        height=110 + 44 * len(table),
        traces=[trace],
        xaxis={"zeroline": True},
        yaxis=row_axis(list(map(literal, table.iloc[:, 0]))),
    )
