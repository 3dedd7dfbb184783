"""Whether two spans can fairly be compared: their lengths, their gaps, and the series that came or went."""

from dataclasses import dataclass

import numpy as np

from ...notes import Note, Weight
from ...stats.arrays import ratio
from ...stats.series import average
from ...tables.time.panels.panel import Cell, Panel, is_gap
from ...tables.time.panels.states import between_values, cell_states
from ...tables.time.spans import Span, span_name
from ...words import counted, difference, named, percent
from .choosing import is_labelled, is_whole_span
from .ledger import Ledger
from .splitting import CLOSED, CONTINUING, NEW

_MATTERS = 0.2
"""The share of the change that missing values must be worth, to be warned of."""
_ALIKE = 0.95
"""Spans are alike if the shorter has this share of the other's values."""
_NEGLIGIBLE = 0.005
_STEADY = 0.8
_FEWEST_ACTIVE = 4


@dataclass(frozen=True)
class Coverage:
    periods: tuple[int, int]
    """How many of the table's periods lie in each span."""
    from_length: float
    """The part of the change that is due to one span having more periods."""
    from_gaps: float
    """The same for values that are missing, as estimated from each series' other periods."""
    notes: tuple[Note, ...]


def statuses(panel: Panel, before: Span, after: Span) -> np.ndarray:
    """A series is continuing if it ran throughout both spans."""
    rows = np.r_[before.rows(panel), after.rows(panel)]
    states = panel.states
    if panel.measures[0].adds_up:
        # Many tables write zeros for a shop that is not open. For a slow seller, they are ordinary.
        active = np.nan_to_num(panel.recorded) != 0
        life = between_values(active).sum(axis=0)
        steady = active.sum(axis=0) >= np.maximum(_STEADY * life, _FEWEST_ACTIVE)
        states = np.where(steady, np.maximum(states, cell_states(active, panel.calendar)), states)
    unopened, closed = ((states[rows] == state).sum(axis=0) for state in (Cell.UNOPENED, Cell.CLOSED))
    # In a table of a few periods, a series that has been silent for as long as it ran has closed too.
    seen = ~np.isnan(panel.recorded)
    silence = np.argmax(seen[::-1], axis=0)
    gone = (silence >= seen.sum(axis=0)) & ~seen[after.rows(panel)].any(axis=0)
    return np.select(
        [~is_labelled(panel), (closed > unopened) | gone, unopened > 0], [CONTINUING, CLOSED, NEW], CONTINUING
    )


def coverage(ledger: Ledger, spans: tuple[Span, Span], totals: tuple[float, float], unit: str) -> Coverage:
    panel = ledger.panel
    names = [span_name(span, panel) for span in spans]
    first, second = (len(span.rows(panel)) for span in spans)
    notes = [_part_note(span, panel) for span in spans if len(span.rows(panel)) < len(span.positions(panel))]
    if spans[0].first <= spans[1].last and spans[1].first <= spans[0].last:
        notes.append(Note("The two spans overlap, so some rows count in both.", "overlap", Weight.CAVEAT))
    from_length = 0.0
    listed = np.isnan(panel.recorded).all(axis=1).mean() > 0.5
    quiet = (panel.states == Cell.ZERO).all(axis=1).any() and all(
        is_whole_span(span, panel) for span in spans
    )
    if listed or quiet:
        # Entries that skip days do not show just where the table begins or ends.
        first, second = (len(span.positions(panel)) for span in spans)
        notes = [note for note in notes if note.kind != "part_span"]
    if ledger.is_level:
        return Coverage((first, second), 0.0, 0.0, tuple(notes))
    if first != second and first and second:
        text = f"There are {counted(second, panel.unit)} in {names[1]}, and {first:,} in {names[0]}."
        uneven = min(first, second) < _ALIKE * max(first, second) and not ledger.averaged
        if not ledger.averaged:
            from_length = totals[0] * (second / first - 1)
            text += (
                f" Per {panel.unit}, the change is {_relative(totals[0] / first, totals[1] / second, unit)}."
            )
        notes.append(Note(text, "unequal_spans", Weight.CAVEAT if uneven else Weight.CONTEXT))

    lost = _lost(ledger, spans)
    from_gaps = 0.0 if ledger.averaged else float(lost[0].sum() - lost[1].sum())
    for span, name, worth, total in zip(spans, names, lost, totals, strict=True):
        if worth.any():
            large = np.abs(worth).sum() > max(_MATTERS * abs(totals[1] - totals[0]), _NEGLIGIBLE * abs(total))
            notes.append(_gap_note(ledger, span, name, worth, unit, large))
    return Coverage((first, second), from_length, from_gaps, tuple(notes))


def _relative(before: float, after: float, unit: str) -> str:
    if before <= 0:
        return difference(after - before, unit, signed=True)
    return percent(after / before - 1, signed=True)


def _part_note(span: Span, panel: Panel) -> Note:
    due = counted(len(span.positions(panel)), panel.unit)
    text = f"The table covers only part of {span_name(span, panel)}: {len(span.rows(panel)):,} of {due}."
    return Note(text, "part_span", Weight.CONTEXT if is_whole_span(span, panel) else Weight.CAVEAT)


def _lost(ledger: Ledger, spans: tuple[Span, Span]) -> list[np.ndarray]:
    """For each span, about what each series' missing values would have come to."""
    panel = ledger.panel
    gaps = is_gap(panel.states)
    # A series with more gaps than values only has rows where something happened.
    gaps &= ledger.members & is_labelled(panel) & (gaps.sum(axis=0) < (~np.isnan(panel.recorded)).sum(axis=0))
    if ledger.averaged and ledger.entries.duplicated(["period", "series"]).mean() > 0.1:
        gaps[:] = False  # A list of events has no value where there was no event.
    values = np.where(gaps, np.nan, panel.values)
    # After drilling down by a column that is no key, only some of a series' rows count.
    kept = np.bincount(ledger.entries["series"], ledger.entries["amount"], len(panel.keys))
    share = 1.0 if ledger.averaged else ratio(np.abs(kept), np.abs(np.nansum(panel.recorded, axis=0)), 0.0)
    lost = []
    for rows in (span.rows(panel) for span in spans):
        usual = average(values[rows]) if len(rows) else np.zeros(len(kept))
        usual = np.where(np.isnan(usual), average(values), usual)
        lacking = np.nan_to_num(usual) - np.nan_to_num(panel.recorded[rows])
        lost.append(share * np.where(gaps[rows], lacking, 0.0).sum(axis=0))
    return lost


def _gap_note(ledger: Ledger, span: Span, name: str, worth: np.ndarray, unit: str, large: bool) -> Note:
    panel = ledger.panel
    lacking = np.argsort(-np.abs(worth))[: np.count_nonzero(worth)]
    gaps = is_gap(panel.states[span.rows(panel)][:, lacking])
    where = f" for {named(panel.frame.columns[lacking], most=3)}" if len(panel.keys) > 1 else ""
    periods = f" in {counted(int(gaps.any(axis=1).sum()), panel.unit)}" if len(gaps) > 1 else ""
    text = f"In {name}, values are missing{where}{periods}."
    if ledger.averaged:
        large = gaps.sum() > (1 - _ALIKE) * len(gaps) * ledger.members.sum()
        return Note(f"{text} The average is of the rest.", "gaps", Weight.CAVEAT if large else Weight.DETAIL)
    value = difference(float(f"{worth.sum():.2g}"), unit)
    text += f" They count as nothing here, and may be worth about {value}."
    return Note(text, "gaps", Weight.CAVEAT if large else Weight.DETAIL)
