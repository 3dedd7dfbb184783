"""A panel as the plain DataFrame of the public API, and back.

What the values cannot tell travels in the frame's `attrs`. The frame may have been sliced, rescaled or edited
on the way, so each fact is matched by label and date, and holds only while the cell still agrees with it.
"""

import zlib
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....words import named
from ..calendars import ticks
from .arranging import arrange
from .measures import proposed_combine, value_variables
from .panel import Cell, Key, Measure, Overlap, Panel, is_whole
from .rows import Rows

_ATTRIBUTE = "whycast.panel"


@dataclass(frozen=True)
class _Carried:
    labels: list[str]
    keys: tuple[Key, ...]
    key_names: tuple[str, ...]
    measures: list[Measure]
    """One for each column of values: they repeat along the labels."""
    quantity: Measure | None
    notes: list[tuple[str, str, Weight]]
    unit: str
    times: bytes
    states: bytes
    ended: list[int]
    parts: list[tuple[int, int, float]]
    """The row, the series and the recorded sum of each part period."""
    sizes: list[float]
    """Each series' sum of absolute values, which shows whether it was changed."""
    groupings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    overlaps: tuple[Overlap, ...] = ()


def as_frame(panel: Panel, *, with_zeros: bool = True) -> pd.DataFrame:
    """Without `with_zeros`, a cell that is only taken for a zero stays empty."""
    frame = panel.frame.copy() if with_zeros else panel.frame.mask(panel.states == Cell.ZERO)
    rows, series = np.nonzero(~is_whole(panel.states) & ~np.isnan(panel.recorded))
    carried = _Carried(
        labels=[str(label) for label in frame.columns],
        keys=panel.keys,
        key_names=panel.key_names,
        measures=[_with_text_name(measure) for measure in dict.fromkeys(panel.measures)],
        quantity=panel.quantity and _with_text_name(panel.quantity),
        notes=[(str(note), note.kind, note.weight) for note in panel.notes],
        unit=panel.unit,
        times=zlib.compress(np.diff(_numbers(frame.index), prepend=0).tobytes(), 1),
        states=zlib.compress(panel.states.tobytes(), 1),
        ended=np.flatnonzero(panel.ended).tolist(),
        parts=list(zip(rows.tolist(), series.tolist(), panel.recorded[rows, series].tolist(), strict=True)),
        sizes=_sizes(panel).tolist(),
        groupings=panel.groupings,
        overlaps=panel.overlaps,
    )
    # As JSON text, since pandas deep-copies `attrs` in every operation and writes them into Parquet files.
    frame.attrs = {_ATTRIBUTE: msgspec.json.encode(carried).decode(), "notes": tuple(map(str, panel.notes))}
    return frame


def as_panel(frame: pd.DataFrame | pd.Series, *, as_it_stands: bool = False) -> Panel:
    """A wide frame, indexed by dates, periods or step numbers, on its calendar. Repeats are averaged.

    `as_it_stands` keeps stray dates and blank last rows, and takes every empty cell for a gap.
    """
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise InputError("A panel is a DataFrame with a row for each period. Make one with to_panel.")
    attrs = frame.attrs
    frame = frame.to_frame() if isinstance(frame, pd.Series) else frame
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise InputError(f"More than one series is called {named(repeated)}. Give each its own name.")
    if unusable := [name for name, dtype in frame.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype)]:
        raise InputError(
            f"A panel holds only numbers, but {named(unusable)} does not. Arrange the table with "
            "to_panel first."
        )
    rows = Rows(frame.index, frame.to_numpy(float, na_value=np.nan), np.zeros(len(frame), np.int64))
    columns = value_variables(frame, frame.columns)
    panel = arrange(rows, frame.columns, [Measure(each, "mean") for each in columns], trim=not as_it_stands)
    panel = replace(panel, measures=tuple(Measure(each, proposed_combine(each)) for each in columns))
    if as_it_stands or _ATTRIBUTE not in attrs:
        return panel
    return _restored(panel, msgspec.json.decode(attrs[_ATTRIBUTE], type=_Carried))


def _restored(panel: Panel, carried: _Carried) -> Panel:
    places = {label: place for place, label in enumerate(carried.labels)}
    series = np.array([places.get(str(label), -1) for label in panel.frame.columns])
    if (series < 0).all():
        return panel
    measures = tuple(
        carried.measures[place % len(carried.measures)] if place >= 0 else own
        for place, own in zip(series, panel.measures, strict=True)
    )
    panel = replace(panel, measures=measures, overlaps=_renumbered(carried.overlaps, series))
    if (series >= 0).all():
        keys = tuple(carried.keys[place] for place in series)
        groupings = {name: tuple(tags[place] for place in series) for name, tags in carried.groupings.items()}
        panel = replace(
            panel, keys=keys, key_names=carried.key_names, groupings=groupings, quantity=carried.quantity
        )
    if carried.unit != panel.unit:
        return panel
    notes = [Note(*note) for note in carried.notes]
    return replace(_with_states(panel, carried, series), notes=tuple(dict.fromkeys([*notes, *panel.notes])))


def _renumbered(overlaps: tuple[Overlap, ...], series: np.ndarray) -> tuple[Overlap, ...]:
    """Those that are left among these series, which are given by their former places."""
    places = {former: place for place, former in enumerate(series.tolist())}
    return tuple(
        Overlap(places[each.whole], parts, each.exact and len(parts) == len(each.parts))
        for each in overlaps
        if each.whole in places and (parts := tuple(places[part] for part in each.parts if part in places))
    )


def _with_states(panel: Panel, carried: _Carried, series: np.ndarray) -> Panel:
    times = pd.Index(np.frombuffer(zlib.decompress(carried.times), np.int64).cumsum())
    rows = times.get_indexer(_numbers(panel.frame.index))
    before = np.frombuffer(zlib.decompress(carried.states), np.int8).reshape(len(times), -1)[rows][:, series]
    values = panel.values
    empty = np.isnan(values)
    unchanged = (series >= 0) & np.isclose(_sizes(panel), np.take(carried.sizes, series), rtol=1e-12, atol=0)
    still_holds = unchanged | empty | (values == 0)
    holds = (rows >= 0)[:, None] & (series >= 0) & (before != Cell.OBSERVED) & still_holds
    states = np.where(holds, before, panel.states)
    values = np.where(states == Cell.ZERO, 0.0, values)

    recorded = np.where(is_whole(states), values, np.nan)
    if carried.parts:
        parts = pd.DataFrame(carried.parts).pivot(index=0, columns=1, values=2).reindex(rows, columns=series)
        recorded = np.where(holds & unchanged & ~is_whole(states), parts, recorded)
    closed_since = np.isin(series, carried.ended) & unchanged & (rows[-1] == len(times) - 1)
    return replace(
        panel,
        frame=pd.DataFrame(values, panel.frame.index, panel.frame.columns, copy=False),
        recorded=recorded,
        states=states,
        ended=(states[-1] == Cell.CLOSED) | closed_since,
    )


def _numbers(index: pd.Index) -> np.ndarray:
    """A whole number for each stamp, the same for equal stamps."""
    return (
        ticks(index, wall=False)
        if isinstance(index, pd.DatetimeIndex)
        else index.to_numpy(float).view(np.int64)
    )


def _sizes(panel: Panel) -> np.ndarray:
    return np.nansum(np.abs(panel.values), axis=0)


def _with_text_name(measure: Measure) -> Measure:
    return replace(measure, variable=replace(measure.variable, name=str(measure.name)))
