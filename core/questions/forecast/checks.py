"""How far a forecast can be relied on: its grade, its caveats and the checks behind them."""

from collections.abc import Hashable

import numpy as np

from ...methods.neural.support import outlook
from ...notes import Note, Weight
from ...stats.checks import Status
from ...tables.time.panels.panel import is_sum
from ...tables.time.panels.totals import has_whole
from ...words import counted, named, percent
from ..grading import Finding
from .comparison import compared_rows
from .engine.running import BASELINES, METHODS
from .notes import series_notes
from .result import Forecast

GOOD = 0.1
FAIR = 0.3
"""An error under `GOOD` is graded good, and one of `FAIR` or more poor."""
_SWAMPED = 0.6
"""Beyond this error in single periods, not even their average is trusted."""
_FAIR_AVERAGE = 0.2
_NOTABLE_SHARE = 0.1
"""What holds for less than this share of a total is a detail."""
_LOSS = 0.1
_LEAST_LOSS = 0.005
"""A baseline beats the forecast if it errs less by a tenth, and by half a point."""

_SERIES_WEIGHTS = {
    "young": Weight.CAVEAT,
    "few_values": Weight.CAVEAT,
    "late": Weight.CAVEAT,
    "sporadic": Weight.CONTEXT,
    "constant": Weight.CONTEXT,
    "closed": Weight.CONTEXT,
    "wild": Weight.CAVEAT,
}
_DOUBTS = {
    "young": "some of the history is too short to try",
    "few_values": "some of the history is too short to try",
    "far_ahead": "those trials were shorter",
    "baseline": "that can be bettered",
    "wild": "a far value was left out",
    "odd_last": "those trials left unusual values out",
    "unlike": "that says nothing of whether the total means anything",
}
"""The kinds of caveat under which a forecast is no better than fair, and why the trials do not settle it."""


def off(error: float) -> str:
    return percent(round(error, 4))


def series_grades(result: Forecast) -> list[str]:
    """A word for each series, by its own past error."""
    panel = result.panel
    errors = result.trials.by_series.to_numpy()
    young = np.isin(np.arange(len(errors)), result.run.past.borrowed.series)
    cases = [panel.ended, np.isnan(errors), errors >= FAIR, (errors >= GOOD) | young]
    return np.select(cases, ["Closed", "Untested", "Poor", "Fair"], "Good").tolist()


def track_record(result: Forecast, series: Hashable | None, notes: list[Note]) -> Finding:
    """Of the answer about one series or the total."""
    status, text = _track_record(result, series, notes)
    return Finding(status, "Past trials", text, "Try a longer period, such as months, or a wider total.")


def _track_record(result: Forecast, series: Hashable | None, notes: list[Note]) -> tuple[Status, str]:
    panel = result.panel
    members = panel.members(series) & panel.running
    if not members.any():
        return "caution", "That is judged from the missing values alone."
    error, of_average = result.together(series).past_errors()
    if np.isnan(error):
        return "caution", "It could not be tried on the past: there are too few values, or only zeros."
    record = f"In past trials a single {result.unit} was typically off by {off(error)}"
    if error >= FAIR:
        if error < _SWAMPED and of_average < _FAIR_AVERAGE:
            span = counted(len(result.mean), result.unit)
            return "caution", f"{record}, but the average of {span} by only {off(of_average)}."
        if guessed := [each.name for each in result.adjusted.adjustment.guessed]:
            remedy = f"Give the planned values of {named(guessed, most=3)} under Plans"
            return "failed", f"{record}. {remedy}: as it is, they have to be guessed."
        return "failed", f"{record}: the past says little about what comes next."
    doubts = [_DOUBTS[note.kind] for note in notes if note.kind in _DOUBTS and note.weight == Weight.CAVEAT]
    if doubts:
        return "caution", f"{record}, but {doubts[0]}."
    return "passed" if error < GOOD else "caution", f"{record}."


def answer_notes(result: Forecast, series: Hashable | None) -> list[Note]:
    """What bears on the answer about one series or the total, weighted by how much of it that touches."""
    panel = result.panel
    members = panel.members(series)
    sizes = result.history.loc[:, members].abs().mean().fillna(0.0)
    notes = []
    wild = (note for note in panel.notes if note.kind == "wild")
    for note in (*wild, *series_notes(panel, result.run, members)):
        notable = sizes[sizes.index.isin(note.columns)].sum() >= _NOTABLE_SHARE * sizes.sum()
        if notable and note.kind in _SERIES_WEIGHTS and (is_sum(series) or note.kind != "closed"):
            notes.append(Note(note, note.kind, _SERIES_WEIGHTS[note.kind], note.columns))
    if not (members & panel.running).any():
        return notes
    caveats = _history_caveats(result)
    odd = result.set_aside[result.set_aside["series"].isin(sizes.index)]
    last = odd["series"][odd["time"] == result.history.index[-1]]
    if len(last) and sizes[last].sum() >= _NOTABLE_SHARE * sizes.sum():
        caveats["odd_last"] = (
            f"The latest value of {named(last, most=3)} ({panel.when(result.history.index[-1])}) is unusual, "
            "and was taken for a passing oddity. If it marks a lasting change, the forecast misses that."
        )
    compared = result.history.index[compared_rows(result)]
    if odd["time"].isin(compared).sum() > 0.2 * len(compared) * len(sizes):
        caveats["odd_stretch"] = (
            "The stretch that it is compared with was unusual, so the change may mislead."
        )
    if series is None and not has_whole(panel):
        caveats["unlike"] = (
            "These series do not look like amounts of one thing, so their total may mean nothing."
        )
    return [*notes, *(Note(text, kind, Weight.CAVEAT) for kind, text in caveats.items())]


def _history_caveats(result: Forecast) -> dict[str, str]:
    trials = result.trials
    steps = len(result.history)
    caveats = {}
    if _baseline_wins(result):
        caveats["baseline"] = (
            f"Simply repeating {_baseline(result)} did better in past trials: off by "
            f"{off(trials.baseline_error)}, against {off(trials.error)}."
        )
    if 2 * len(result.mean) > steps:
        caveats["far_ahead"] = (
            f"With {counted(steps, result.unit)} of history, a forecast this far ahead could not be "
            "tried, and its far end is a guess."
        )
    elif result.seasons and steps < 2 * result.seasons[0]:
        caveats["rough_season"] = (
            "The history is shorter than two seasons, so the seasonal shape is only roughly known."
        )
    if METHODS[result.settings.method].slow:
        caveats["neural"] = outlook(steps)
    return caveats


def _baseline_wins(result: Forecast) -> bool:
    trials = result.trials
    margin = max(_LOSS * trials.baseline_error, _LEAST_LOSS)
    return result.settings.method not in BASELINES and trials.error > trials.baseline_error + margin


def _baseline(result: Forecast) -> str:
    return "the last value" if result.trials.baseline == "naive" else "the last season"


def checks(result: Forecast) -> list[Finding]:
    trials = result.trials
    if np.isnan(trials.error):
        return [Finding("caution", "Past trials", "No past error could be measured.", "Add older rows.")]
    several = len(trials.by_series) > 1
    title = f"Against repeating {_baseline(result)}"
    subject = "single series were" if several else "it was"
    text = (
        f"Tried from {counted(trials.windows, 'earlier cut-off')}, {subject} off by {off(trials.error)}; "
        f"repeating {_baseline(result)} was off by {off(trials.baseline_error)}. "
        "These trials also tuned the forecast."
    )
    if _baseline_wins(result):
        found = [Finding("failed", title, text, "Choose the simpler method.")]
    else:
        found = [Finding("passed" if trials.error < FAIR else "caution", title, text)]
    poor = trials.by_series[(trials.by_series >= FAIR) & result.panel.running].sort_values(ascending=False)
    if len(poor) and several:
        worst = named(poor.index, most=3)
        text = f"Past errors reached {percent(FAIR)} in {len(poor):,} of the series: {worst}."
        found.append(Finding("caution", "Series that are hard to forecast", text, "Plan on their bands."))
    return found
