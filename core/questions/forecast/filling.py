"""`fill_gaps`, and a closer look at a panel's gaps and oddities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...notes import Note
from ...runtime.progress import Progress, part, silent
from ...runtime.threads import one_blas_thread
from ...settings import MAX_SEED, require_range
from ...stats.anomalies import Screen, screen
from ...stats.series import interpolated, relative_error
from ...tables.time.panels.frames import wide_panel
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.states import between_values
from ...words import counted, named
from .history.seasons import find_seasons
from .imputation import hide_like_gaps, imputed, seasonal_mean
from .inputs import usable_values

_MOST_ODDITIES = 50
_NOTABLE = 3.0


@dataclass(frozen=True, eq=False)
class Gaps:
    observed: pd.DataFrame
    """The panel on its calendar."""
    filled: pd.DataFrame
    errors: pd.Series
    """ND on known cells that were hidden for the test, for fill_gaps, interpolation and seasonal_mean."""
    hidden: int
    oddities: pd.DataFrame
    """The furthest first: time, series, value, expected, and the distance in usual deviations."""
    unit: str
    notes: tuple[str, ...]


@one_blas_thread()
def fill_gaps(panel: pd.DataFrame, seed: int = 0, *, progress: Progress = silent) -> pd.DataFrame:
    """`panel` with an estimate in each empty cell and all else untouched. Notes are in `.attrs["notes"]`."""
    require_range("seed", seed, 0, MAX_SEED)
    arranged = wide_panel(panel, trim=False)
    values = usable_values(arranged, fewest=2)
    filled = imputed(values, find_seasons(values, arranged.calendar.seasons), seed, progress)
    result = pd.DataFrame(panel, copy=True)
    cells = result.to_numpy(float, na_value=np.nan, copy=True)
    dated = np.asarray(result.index.notna())
    empty = ~np.isfinite(cells)
    cells[dated] = np.where(empty[dated], filled[arranged.rows(result.index[dated])], cells[dated])
    changed = np.flatnonzero(empty.any(axis=0))
    if len(changed):
        result.isetitem(changed.tolist(), cells[:, changed])
    result.attrs["notes"] = tuple(map(str, (*arranged.notes, *_notes(arranged.frame, filled))))
    return result


def inspect_gaps(panel: pd.DataFrame, seed: int = 0, *, progress: Progress = silent) -> Gaps:
    """Fill the gaps, measure how well that works here, and find the values furthest from expectation."""
    require_range("seed", seed, 0, MAX_SEED)
    return inspect_panel(wide_panel(panel, trim=False), seed, progress, ends=True)


@one_blas_thread()
def inspect_panel(panel: Panel, seed: int = 0, progress: Progress = silent, *, ends: bool = False) -> Gaps:
    """Without `ends`, nothing is filled before a series' first value or after its last."""
    values = usable_values(panel)
    frame = panel.frame
    inside = between_values(~np.isnan(values)) | ends
    seasons = find_seasons(values, panel.calendar.seasons)
    filled = np.where(inside, imputed(values, seasons, seed, part(progress, 0, 0.5)), np.nan)

    hidden = hide_like_gaps(values, np.random.default_rng([seed, 1]), inside)
    masked = np.where(hidden, np.nan, values)
    truth = np.where(hidden, values, np.nan)

    def error(estimate: np.ndarray) -> float:
        return float(relative_error(estimate - truth, truth))

    errors = {
        "fill_gaps": error(
            imputed(masked, find_seasons(masked, panel.calendar.seasons), seed, part(progress, 0.5, 1))
        ),
        "interpolation": error(interpolated(masked)),
        "seasonal_mean": min(error(seasonal_mean(masked, season)) for season in seasons or (1,)),
    }
    return Gaps(
        frame,
        pd.DataFrame(filled, frame.index, frame.columns),
        pd.Series(errors),
        int(hidden.sum()),
        _oddities(frame, values, screen(values, seasons, panel.calendar.seasons)),
        panel.unit,
        (*panel.notes, *_notes(frame, filled)),
    )


def _oddities(frame: pd.DataFrame, values: np.ndarray, screened: Screen) -> pd.DataFrame:
    expected, distance = screened
    steps, series = np.nonzero(np.abs(distance) > _NOTABLE)
    order = np.argsort(-np.abs(distance[steps, series]), kind="stable")[:_MOST_ODDITIES]
    cells = steps[order], series[order]
    return pd.DataFrame(
        {
            "time": frame.index[cells[0]],
            "series": frame.columns[cells[1]],
            "value": values[cells],
            "expected": expected[cells],
            "distance": distance[cells],
        }
    )


def _notes(frame: pd.DataFrame, filled: np.ndarray) -> list[Note]:
    seen = frame.notna().to_numpy()
    notes = []
    if len(blank := frame.columns[~seen.any(axis=0)]):
        notes.append(
            Note(f"No values at all in {named(blank, most=3)}, so nothing was filled there.", "blank")
        )
    if outside := int((~between_values(seen) & ~np.isnan(filled)).sum()):
        text = (
            f"Filled {counted(outside, 'cell')} before a series starts or after it ends. "
            "Those are less sure, and mean nothing if it did not exist then."
        )
        notes.append(Note(text, "outside_life"))
    return notes
