"""A panel as the plain DataFrame of the public API, and back.

What the values cannot tell travels in the frame's `attrs`, which only `as_panel` reads. pandas keeps them
through arithmetic that makes them untrue, so each cell has a checksum, and what is carried about a series
holds only if its values are still those that were written, or all of the frame was put in another unit.
"""

import zlib
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....words import named
from ...clues.measures import named_quantity
from ...measures import Quantity
from ...schema import Declarations
from ...variables import Variable
from ..calendars import ticks
from .arranging import arrange
from .panel import Cell, Key, Overlap, Panel, is_whole
from .rows import Rows

_ATTRIBUTE = "whycast.panel"
_EMPTY, _ZERO, _RESIDUES = 254, 255, 254
_STEPS_A_DOUBLING = 1000


@dataclass(frozen=True)
class _Carried:
    labels: list[str]
    keys: tuple[Key, ...]
    key_names: tuple[str, ...]
    groupings: dict[str, tuple[str, ...]]
    overlaps: tuple[Overlap, ...]
    measures: list[Quantity]
    measure_of: list[int]
    """Each series' place among those."""
    volumes: bytes
    quantity: Quantity | None
    notes: list[tuple[str, str, Weight]]
    unit: str
    times: bytes
    states: bytes
    checksums: bytes
    ended: list[int]
    parts: list[tuple[int, int, float]]
    """The row, the series and the recorded sum of each part period."""


def as_frame(panel: Panel, *, with_zeros: bool = True) -> pd.DataFrame:
    """Without `with_zeros`, a cell that is only taken for a zero stays empty."""
    frame = panel.frame.copy() if with_zeros else panel.frame.mask(panel.states == Cell.ZERO)
    rows, series = np.nonzero(~is_whole(panel.states) & ~np.isnan(panel.recorded))
    measures = {measure: place for place, measure in enumerate(dict.fromkeys(panel.measures))}
    carried = _Carried(
        labels=[str(label) for label in frame.columns],
        keys=panel.keys,
        key_names=panel.key_names,
        groupings=panel.groupings,
        overlaps=panel.overlaps,
        measures=[_with_text_name(measure) for measure in measures],
        measure_of=[measures[measure] for measure in panel.measures],
        volumes=b"" if panel.volumes is None else zlib.compress(panel.volumes.tobytes(), 1),
        quantity=panel.quantity and _with_text_name(panel.quantity),
        notes=[(str(note), note.kind, note.weight) for note in panel.notes],
        unit=panel.unit,
        times=zlib.compress(np.diff(_numbers(frame.index), prepend=0).tobytes(), 1),
        states=zlib.compress(panel.states.tobytes(), 1),
        checksums=_checksums(frame.to_numpy(float)).tobytes(),
        ended=np.flatnonzero(panel.ended).tolist(),
        parts=list(zip(rows.tolist(), series.tolist(), panel.recorded[rows, series].tolist(), strict=True)),
    )
    # As JSON text, since pandas deep-copies `attrs` in every operation and writes them into Parquet files.
    frame.attrs = {_ATTRIBUTE: msgspec.json.encode(carried).decode(), "notes": tuple(map(str, panel.notes))}
    return frame


def as_panel(frame: pd.DataFrame | pd.Series) -> Panel:
    """`wide_panel`, with whatever still holds of what `to_panel` knew."""
    panel = wide_panel(frame)
    try:
        carried = msgspec.json.decode(frame.attrs.get(_ATTRIBUTE, ""), type=_Carried)
    except msgspec.DecodeError:
        return panel
    places = {label: place for place, label in enumerate(carried.labels)}
    series = np.array([places.get(str(label), -1) for label in panel.frame.columns])
    if (series >= 0).all():
        keys = tuple(carried.keys[place] for place in series)
        groupings = {name: tuple(tags[place] for place in series) for name, tags in carried.groupings.items()}
        panel = replace(panel, keys=keys, key_names=carried.key_names, groupings=groupings)
    return _restored(panel, carried, series) if carried.unit == panel.unit else panel


def wide_panel(frame: pd.DataFrame | pd.Series, *, trim: bool = True) -> Panel:
    """A wide frame, indexed by dates, periods or step numbers, on its calendar. Repeats are averaged.

    Without `trim`, stray dates and blank last rows are kept.
    """
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise InputError("A panel is a DataFrame with a row for each period. Make one with to_panel.")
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
    declared = Declarations.decode(frame.attrs)
    columns = [
        replace(
            declared.variables.get(name) or Variable(name, unit=declared.units.get(str(name), "")),
            kind="number",
            levels=(),
        )
        for name in frame.columns
    ]
    panel = arrange(rows, frame.columns, [Quantity(each, "mean") for each in columns], trim=trim)
    return replace(panel, measures=tuple(map(named_quantity, columns)))


def _restored(panel: Panel, carried: _Carried, series: np.ndarray) -> Panel:
    """`series` holds each series' former place, or -1."""
    times = pd.Index(np.frombuffer(zlib.decompress(carried.times), np.int64).cumsum())
    rows = times.get_indexer(_numbers(panel.frame.index))

    def former(cells: bytes, kind: type) -> np.ndarray:
        return np.frombuffer(cells, kind).reshape(len(times), -1)[rows][:, series]

    before, written = former(zlib.decompress(carried.states), np.int8), former(carried.checksums, np.uint8)
    values = panel.values
    known = (rows >= 0)[:, None] & (series >= 0)
    now = _checksums(values)
    sized = known & (np.maximum(now, written) < _RESIDUES)
    rescaled = _is_rescaled(now[sized], written[sized])
    same = known & (now == written) | sized & rescaled
    # A cell that was filled in or emptied says nothing of the others.
    changed = (known & ~same & (written != _EMPTY) & ~np.isnan(values)).any(axis=0)
    unchanged = same.any(axis=0) & ~changed
    holds = same & unchanged & (before != Cell.OBSERVED)
    states = np.where(holds, before, panel.states)
    values = np.where(states == Cell.ZERO, 0.0, values)
    recorded = np.where(is_whole(states), values, np.nan)
    if carried.parts and not rescaled:
        parts = pd.DataFrame(carried.parts).pivot(index=0, columns=1, values=2).reindex(rows, columns=series)
        recorded = np.where(holds & ~is_whole(states), parts, recorded)
    closed_since = np.isin(series, carried.ended) & unchanged & (rows[-1] == len(times) - 1)

    notes = [Note(*note) for note in carried.notes if unchanged.any()]
    if len(
        names := panel.frame.columns[
            changed & (same & (before == Cell.ZERO) & (written == _EMPTY)).any(axis=0)
        ]
    ):
        text = (
            f"The values of {named(names, most=3)} are not those that to_panel gave, so empty cells count as "
            'missing. If they mean zero, give to_panel absent="zero".'
        )
        notes.append(Note(text, "changed_series", Weight.CONTEXT, names))
    return replace(
        panel,
        frame=pd.DataFrame(values, panel.frame.index, panel.frame.columns, copy=False),
        recorded=recorded,
        states=states,
        ended=(states[-1] == Cell.CLOSED) | closed_since,
        overlaps=_renumbered(carried.overlaps, np.where(unchanged, series, -1)),
        # All or none, or a series that was edited would seem to be of another kind than its fellows.
        measures=tuple(
            carried.measures[carried.measure_of[place]] if holding and not changed.any() else own
            for place, holding, own in zip(series, unchanged, panel.measures, strict=True)
        ),
        quantity=carried.quantity if unchanged.all() else None,
        volumes=former(zlib.decompress(carried.volumes), float) * (rows >= 0)[:, None]
        if carried.volumes and unchanged.all()
        else None,
        notes=tuple(dict.fromkeys([*notes, *panel.notes])),
    )


def _checksums(values: np.ndarray) -> np.ndarray:
    """A byte for each value: the last digits of its log, so that a change of unit shifts them all alike."""
    sized = np.isfinite(values) & (values != 0)
    residues = np.round(_STEPS_A_DOUBLING * np.log2(np.abs(np.where(sized, values, 1.0)))) % _RESIDUES
    return np.where(sized, residues, np.where(values == 0, _ZERO, _EMPTY)).astype(np.uint8)


def _is_rescaled(now: np.ndarray, written: np.ndarray) -> bool:
    """Whether these checksums differ, and by one factor, give or take their rounding."""
    shifts = (now.astype(int) - written) % _RESIDUES
    return bool(shifts.any() and ((shifts - shifts[0] + 1) % _RESIDUES <= 2).all())


def _renumbered(overlaps: tuple[Overlap, ...], series: np.ndarray) -> tuple[Overlap, ...]:
    """Those that are left among these series, which are given by their former places."""
    places = {former: place for place, former in enumerate(series.tolist())}
    return tuple(
        Overlap(places[each.whole], parts, each.exact and len(parts) == len(each.parts))
        for each in overlaps
        if each.whole in places and (parts := tuple(places[part] for part in each.parts if part in places))
    )


def _numbers(index: pd.Index) -> np.ndarray:
    """A whole number for each stamp, the same for equal stamps."""
    return (
        ticks(index, wall=False)
        if isinstance(index, pd.DatetimeIndex)
        else index.to_numpy(float).view(np.int64)
    )


def _with_text_name(measure: Quantity) -> Quantity:
    return replace(measure, variable=replace(measure.variable, name=str(measure.name)))
