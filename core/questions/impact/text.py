"""An event's impact, in words."""

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.checks import Status
from ...tables.time.calendars import period_days
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.slips import slip_cells
from ...tables.time.spans import Span, local, span_name, span_of_rows
from ...words import amount, counted, difference, listed, named, percent, quoted, significant
from ..grading import Finding, Story
from .placebos import MANY_CONTROLS
from .result import Impact

METHOD_WORDS = {
    "did_levels": "Synthetic difference-in-differences",
    "did_logs": "The same, in logs",
    "ridge_matched": "Ridge regression, level from similar periods",
    "ridge_recent": "Ridge regression, level from the latest periods",
    "ridge_lasting": "Ridge regression, level from a long stretch",
    "trmf": "Shared patterns (TRMF)",
}
_FEW_CONTROLS = 3
_NAMED = 4
SHORT_HISTORY = 12
_ODD_NOISE = 3.0
"""So many times the placebos' typical miss marks a series that the others do not track."""
_VAGUE = 0.1
_USELESS = 0.6
"""Half the interval, as a share of the series' size."""


def unit_of(result: Impact) -> str:
    panel = result.panel
    return panel.measures[panel.frame.columns.get_loc(result.treated[0])].variable.unit


def subject_of(result: Impact) -> str:
    count, quantity = len(result.treated), result.panel.quantity
    together = "average" if result.averaged else "total"
    if count > 1 and (key := _common_key(result)):
        who = quoted(key)
    elif len(result.units) <= _NAMED and count < len(result.panel.keys):
        who = named(result.units if len(result.units) < count else result.treated)
    elif count > 2:
        who = f"{'all ' if count == len(result.panel.keys) else 'the '}{count:,} series"
    else:
        who = named(result.treated)
    if quantity:
        return (
            f"{quoted(quantity.name)} for {who}"
            if count == 1
            else f"{together} {quoted(quantity.name)} for {who}"
        )
    return who if count == 1 else f"the {together} of {who}"


def _common_key(result: Impact) -> str | None:
    """A key, such as a region, that the treated series have and no other."""
    panel = result.panel
    treated = panel.frame.columns.isin(result.treated)
    own = panel.keys[treated.argmax()]
    return next((name for name in own if [name in key for key in panel.keys] == treated.tolist()), None)


def _rounded(result: Impact, value: float, *, signed: bool = False) -> str:
    """An estimate has no more digits than its interval bears out."""
    value = value if abs(value) > 1e-9 * float(result.actual.abs().mean()) else 0.0
    return difference(significant(value, 3), unit_of(result), signed=signed)


def _has_percent(result: Impact) -> bool:
    unit = unit_of(result)
    return np.isfinite(result.relative) and unit != "%" and "°" not in unit


def interval_words(result: Impact, periods: int = 1) -> str:
    low, high = (_rounded(result, periods * end, signed=True) for end in (result.lower, result.upper))
    return f"{low} to {high}"


def _during(span: Span, panel: Panel) -> str:
    name = span_name(span, panel)
    return f"{'From' if ' to ' in name and period_days(panel.calendar) else 'In'} {name}"


def headline(result: Impact) -> str:
    rows = result.panel.rows(result.actual.dropna().index[[0, -1]])
    during = _during(span_of_rows(result.panel, *rows), result.panel)
    each = "on average" if result.averaged else f"per {result.panel.unit}"
    interval = f"{percent(result.level)} range {interval_words(result)}"
    share = f"{percent(abs(result.relative))}; " if _has_percent(result) else ""
    if not result.clear:
        share = share and f"{'+' if result.estimate >= 0 else '−'}{share}"
        return (
            f"{during}, the event had no clear effect on {subject_of(result)}. The best estimate is "
            f"{_rounded(result, result.estimate, signed=True)} {each} ({share}{interval})."
        )
    text = (
        f"{during}, {subject_of(result)} was {_rounded(result, abs(result.estimate))} "
        f"{'higher' if result.estimate > 0 else 'lower'} {each} than expected without the event "
        f"({share}{interval})."
    )
    measure = result.panel.measures[result.panel.frame.columns.get_loc(result.treated[0])]
    if result.averaged or result.periods == 1 or not measure.is_amount:
        return text
    total = _rounded(result, result.total, signed=True)
    return f"{text} In all, that is {total} ({interval_words(result, result.periods)})."


def basis_note(result: Impact) -> Note:
    """What the comparison leans on, and so what must be true."""
    shares = result.controls[result.controls > 0]
    if not len(result.controls):
        text = "What was expected is a forecast from before the event."
    elif len(result.controls) <= _FEW_CONTROLS:
        them = "it" if len(result.controls) == 1 else "them"
        text = (
            f"The comparison is with {named(result.controls.index)}. The event must not have touched {them}."
        )
    else:
        ahead = shares[shares > 1.1 / len(result.controls)].iloc[:3]
        leaders = listed(f"{quoted(name)} ({percent(share)})" for name, share in ahead.items())
        most = f", most of all {leaders}" if leaders else ""
        text = (
            f"The comparison leans on {len(result.controls):,} other series{most}. The event must not have "
            "touched them."
        )
    return Note(text, "basis", Weight.CONTEXT)


def impact_story(result: Impact) -> Story:
    checks = (_precision(result), _drift(result), _comparison(result), _fit(result), *_far_values(result))
    return Story(headline(result), (), checks)


def sound_reason(result: Impact) -> str:
    return f"{_fit(result).text} {placebo_sentence(result)}"


def placebo_sentence(result: Impact) -> str:
    count = len(result.counterfactual.placebos)
    found = "none" if not result.as_large else f"{result.as_large:,}"
    return f"Of {count:,} trials where nothing happened, {found} showed a difference as large."


def _miss(result: Impact, miss: float) -> str:
    logged = result.counterfactual.scale.logged[0]
    return percent(np.expm1(abs(miss))) if logged else amount(abs(miss), unit_of(result), 2)


def _fit(result: Impact) -> Finding:
    title, noise = "It tracked the affected series before the event", result.counterfactual.noise
    text = (
        f"Before the event, each {result.panel.unit} was predicted to within about {_miss(result, noise[0])}."
    )
    if result.start < SHORT_HISTORY and len(result.controls) < MANY_CONTROLS:
        text = f"There are only {counted(result.start, result.panel.unit)} before the event to learn from."
        return Finding("caution", title, text, "Add earlier rows.")
    if len(noise) > _FEW_CONTROLS and noise[0] > _ODD_NOISE * np.median(noise[1:]):
        text = (
            f"Even before the event the other series tracked this one loosely, missing a {result.panel.unit} "
            f"by about {_miss(result, noise[0])}."
        )
        return Finding("caution", title, text, "Add unaffected series that are more like it.")
    return Finding("passed", title, text)


def _drift(result: Impact) -> Finding:
    """The same question, asked of the stretch just before the event, should find nothing."""
    title, found = "Nothing was already happening", result.counterfactual
    miss, effect = found.earlier[0, 0], found.later[0]
    since = result.panel.when(result.path.index[found.windows[0].start])
    if result.clear and miss * effect > 0 and abs(miss) > max(found.margin(0.9), abs(effect) / 2):
        text = (
            f"From {since}, before the event, it was already {_miss(result, miss)} "
            f"{'higher' if miss > 0 else 'lower'} than expected, so something else may be at work."
        )
        status: Status = "failed" if abs(miss) > abs(effect) else "caution"
        return Finding(status, title, text, "Check the start: the event may have been felt earlier.")
    return Finding("passed", title, f"A pretended event on {since} shows a gap of {_miss(result, miss)}.")


def _comparison(result: Impact) -> Finding:
    title, count = "There are enough series to compare with", len(result.controls)
    unused = len(result.panel.keys) > count + len(result.treated) and len(result.units) == len(result.treated)
    remedy = f"{'Under “Compare with”, choose' if unused else 'Add'} series that the event did not touch."
    if not count:
        text = (
            "With no unaffected series to compare with, anything else that happened at that time counts as "
            "the event's effect."
        )
        unseen = any(result.start < season < 2 * len(result.path) for season in result.panel.calendar.seasons)
        if len(result.actual) > result.start or (unseen and result.panel.unit not in ("day", "hour")):
            text = "With no unaffected series, it rests on a forecast from too little history."
            return Finding("failed", title, text, f"{remedy} Or give the event an earlier end.")
        return Finding("caution", title, text, remedy)
    if count < _FEW_CONTROLS:
        text = (
            f"It rests on only {counted(count, 'unaffected series', 'unaffected series')}, so anything else "
            f"that moved {'it' if count == 1 else 'them'} at the time counts as the event's effect."
        )
        return Finding("caution", title, text, remedy)
    return Finding("passed", title, placebo_sentence(result))


def _far_values(result: Impact) -> list[Finding]:
    """Those of the affected series, whether they were left out or stayed as the event's likely effect."""
    panel = result.panel
    far = {name for note in panel.notes if note.kind == "wild" for name in note.columns}
    far.update(panel.frame.columns[slip_cells(panel).any(axis=0)])
    if not (names := [name for name in result.treated if name in far]):
        return []
    text = f"The answer depends on whether a far value of {named(names, most=3)} is real, or a slip."
    return [Finding("caution", "No value looks like a slip", text, "Check that value in the file.")]


def _precision(result: Impact) -> Finding:
    title = "An effect that matters would show"
    margin = result.interval.margin
    size = max(float(result.expected.abs().mean()), float(result.path["actual"].std()))
    if not result.clear and margin > _VAGUE * size:
        text = f"These series vary so much that even an effect of {_rounded(result, margin)} could hide."
        remedy = "Take several affected series together, or a longer stretch."
        return Finding("failed" if margin > _USELESS * size else "caution", title, text, remedy)
    each = "" if result.averaged else f" per {result.panel.unit}"
    text = f"An effect of about {_rounded(result, margin)}{each} or more can be told from chance."
    return Finding("passed", title, text)


def advice(result: Impact) -> str:
    if not result.clear:
        return "Do not count on an effect. One within the range given is still possible."
    periods = 1 if result.averaged else result.periods
    least = _rounded(result, periods * min(abs(result.lower), abs(result.upper)))
    move = "rise" if result.estimate > 0 else "fall"
    over = "on average" if result.averaged else "in all"
    return f"To be careful, count on a {move} of {least} {over}, the near end of the range."


def period_table(result: Impact) -> pd.DataFrame:
    path = result.path.iloc[result.start :]
    differences = path["actual"] - path["expected"]
    table = {
        "Period": local(path.index),
        "What happened": path["actual"],
        "Without the event": path["expected"],
        "From": path["lower"],
        "To": path["upper"],
        "Difference": differences,
    }
    running = {} if result.averaged else {"So far": differences.cumsum()}
    return pd.DataFrame(table | running).reset_index(drop=True)


def control_table(result: Impact) -> pd.DataFrame:
    shares = 100 * result.controls[result.controls > 0].round(3)
    return pd.DataFrame({"Series": shares.index.map(str), "Share of the comparison (%)": shares.to_numpy()})


def method_table(result: Impact) -> pd.DataFrame:
    shares = 100 * result.blend.round(3)
    return pd.DataFrame({"Method": shares.index.map(METHOD_WORDS), "Share (%)": shares.to_numpy()})
