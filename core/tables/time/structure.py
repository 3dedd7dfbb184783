"""Finding what orders a table's rows in time, and what parts them into groups such as shops or machines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from ...errors import InputError
from ..lexicon import ends_with, is_called, means, mentions, name_words
from ..limits import COINCIDENCES, MOST_REPEATS
from ..roles import Roles
from ..schema import Table, fact
from ..tidy import has_repeats, is_identifier, is_named_code
from ..variables import Variable
from .calendar_inference import infer_calendar
from .period_parts import PER_YEAR, fill_the_calendar, label_units, turn_with_the_years
from .timeline import uncounted
from .times import as_dates, counted_part, part_of, part_values, possible_part, row_times

_ALL_BUT = 0.99
# Counts that arise by chance have a variance near their mean.
_STEADY = 0.4
# The most different values that a key can have, as a share of the rows.
_MOST_SERIES = 0.7
# The share of all times that the average series must have, and its fewest rows.
_LABELLED_FILL = 0.05
_NUMBERED_FILL = 0.4
_SHORTEST_SERIES = 1.2
_LEAST_GAIN = 1.02

_FEWEST_STEPS = 12
_FEWEST_UNITS = 8
# Series fill at least this share of their grid of times. Orders and other events do not.
_FILLED = 0.3
_FULL = 0.8

_MOST_TRIED = 5


@dataclass(frozen=True)
class Structure:
    time: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


@fact
def structure_of(table: Table) -> Structure:
    """The stated time, or else the found one, with the groups that have a row a period. A list has none."""
    frame, roles = table.frame, table.stated
    if not roles.time or not set(roles.time_columns) <= set(frame.columns):
        found = find_structure(table)
        return found if found.time else Structure()
    time, groups = roles.time_columns, tuple(name for name in roles.groups if name in frame)
    if groups and not lists_events(frame, time, groups):
        return Structure(time, groups)
    return Structure(time, _series(frame, time) or ())


@fact
def is_list(table: Table) -> bool:
    """Whether the rows are dated events, such as orders, and not one for each period of a series."""
    found = structure_of(table)
    return bool(found.time) and lists_events(table.frame, found.time, found.groups)


def lists_events(frame: pd.DataFrame, time: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether rows fall on their times by chance. Series may be sparse too, but theirs never coincide."""
    keys = [*time, *groups]
    frame = frame[keys].dropna(subset=list(time))
    if has_repeats(frame, keys, max(MOST_REPEATS * len(frame), 1)):
        return True
    try:
        times = row_times(frame, time)[0].dropna().unique().sort_values()
    except InputError:
        return False
    if not isinstance(times, pd.DatetimeIndex) or len(times) < _FEWEST_STEPS:
        return False
    calendar = infer_calendar(times)
    series = frame.groupby(list(groups), dropna=False).ngroups if groups else 1
    filled = len(frame) / (series * (np.ptp(calendar.positions(times[[0, -1]])) + 1))
    if series > 1 and len(frame) >= _FULL * series * len(times):
        return False
    expected = len(frame) * filled / 2
    return bool(
        calendar.floor or (filled < _FILLED and expected < max(COINCIDENCES, 5 * frame.duplicated().sum()))
    )


def is_series(frame: pd.DataFrame, roles: Roles) -> bool:
    """Whether the time puts each group's rows in order. Events, such as orders, share their times."""
    keys = [*roles.time_columns, *roles.groups]
    return bool(roles.time) and bool(frame.dropna(subset=keys).duplicated(keys).mean() <= MOST_REPEATS)


def find_groups(frame: pd.DataFrame, time: tuple[str, ...]) -> tuple[str, ...]:
    """The fewest columns that tell apart the rows of one time."""
    when = row_times(frame, time)[0].factorize()[0]
    frame, when = frame[when >= 0], when[when >= 0]
    if len(frame) < 2 or when.max() + 1 == len(frame):
        return ()
    labels: dict[str, np.ndarray] = {}
    numbered: dict[str, np.ndarray] = {}
    for name, column in frame.iloc[:, :200].items():
        if name in time or column.dtype.kind in "Mm" or part_of(column):
            continue
        label = column.dtype.kind in "Ob" or is_identifier(column)
        label = label or ends_with(name, "person", "place", "product")
        if label or column.dtype.kind in "iu":
            codes, distinct = column.factorize(use_na_sentinel=False)
            if 1 < len(distinct) <= len(frame) * _MOST_SERIES:
                (labels if label else numbered)[name] = codes
    groups, cells = _separating(when, labels)
    if cells < _ALL_BUT * len(frame):
        # Plain numbers label series only if they recur at every time, which a measurement would not.
        recurring = [name for name, codes in numbered.items() if _recurs(when, codes)]
        recurring.sort(key=lambda name: float(frame[name].max()) - float(frame[name].min()))
        wider, cells = _separating(
            when, labels | {name: numbered[name] for name in recurring}, _NUMBERED_FILL
        )
        if cells >= _ALL_BUT * len(frame):
            return tuple(name for name in frame.columns if name in wider)
    return groups


def _recurs(when: np.ndarray, codes: np.ndarray) -> bool:
    """Whether each code has about as many rows at one time as at another. Chance would scatter them more."""
    times = int(when.max()) + 1
    cells, counts = np.unique(codes * times + when, return_counts=True)
    mean = np.bincount(codes) / times
    variance = np.bincount(cells // times, counts**2) / times - mean**2
    return bool(len(cells) >= _ALL_BUT * len(codes) or variance.sum() <= _STEADY * mean.sum())


def _separating(
    when: np.ndarray, keys: dict[str, np.ndarray], fill: float = _LABELLED_FILL
) -> tuple[tuple[str, ...], int]:
    """Keys, added while they part rows of the same time into series that are not mostly empty."""
    chosen: list[str] = []
    series, times = np.zeros_like(when), int(when.max()) + 1
    cells, shortest = times, max(fill * times, _SHORTEST_SERIES)
    while cells < len(when):
        trials = {}
        for name, codes in keys.items():
            # No key of more values than this leaves the series long enough.
            if name not in chosen and codes.max() < len(when) / shortest:
                joined = pd.factorize(series * (int(codes.max()) + 1) + codes)[0]
                count = _distinct(joined * times + when) if joined.max() < len(when) / shortest else 0
                if count > _LEAST_GAIN * cells and count / (joined.max() + 1) >= shortest:
                    trials[name] = (count, -joined.max(), joined)
        if not trials:
            break
        best = max(trials, key=lambda name: trials[name][:2])
        cells, _, series = trials[best]
        chosen.append(best)
    return tuple(name for name in keys if name in chosen), cells


def _distinct(cells: np.ndarray) -> int:
    """How many of a grid's cells are filled. Marking them is far quicker than hashing."""
    filled = np.zeros(cells.max() + 1, bool)
    filled[cells] = True
    return int(np.count_nonzero(filled))


@fact
def find_structure(table: Table) -> Structure:
    """Events, such as orders, have a time and no groups. Repeated measurements may have groups alone."""
    frame, variables = table.frame, table.schema
    timely = [
        name for name in frame if frame[name].count() >= 0.9 * len(frame) and not mentions(name, "birth")
    ]
    time = find_time(frame[timely])
    if time and (groups := _series(frame, time)) is not None:
        return Structure(time, groups)
    if len(time) > 1 or (time and frame[time[0]].dtype.kind not in "iuf"):
        return Structure(time)
    return _counted_time(frame, variables) or Structure((), _repeated_units(frame, variables))


def _series(frame: pd.DataFrame, time: tuple[str, ...]) -> tuple[str, ...] | None:
    """The groups within which `time` orders the rows, or None if there are none."""
    dated = frame.dropna(subset=list(time))
    if len(dated) and not has_repeats(dated, time, MOST_REPEATS * len(dated)):
        return ()
    whole = {name: "Int64" for name in dated if dated[name].dtype.kind == "f" and is_whole(dated[name])}
    try:
        groups = find_groups(dated.astype(whole), time)
    except InputError:
        return None
    if not groups:
        return None
    keys, series = dated[list(time)].copy(), groups[:1]  # Numbered once, since comparing text is slow.
    keys[series[0]] = dated.groupby(list(groups), dropna=False, sort=False, observed=True).ngroup().to_numpy()
    return groups if _is_grid(keys, time, series, _FILLED) and not lists_events(keys, time, series) else None


def _is_grid(frame: pd.DataFrame, time: tuple[str, ...], groups: tuple[str, ...], filled: float) -> bool:
    if has_repeats(frame, [*time, *groups], MOST_REPEATS * len(frame)):
        return False
    times, series = (frame.groupby(list(keys), dropna=False).ngroups for keys in (time, groups))
    return bool(len(frame) >= filled * times * series)


def is_whole(column: pd.Series) -> bool:
    if column.dtype.kind not in "iuf" or (column.iloc[:50] % 1 > 0).any():
        return False
    known = column.dropna()
    return len(known) > 0 and bool((known % 1 == 0).all() and known.abs().max() < 2**53)


def _counted_time(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> Structure | None:
    """Years or numbered steps, whatever they are called: a count that each series goes through once."""
    found = []
    for name, column in frame.items():
        if variables[name].kind != "number" or not is_whole(column):
            continue
        steps = column.nunique()
        years = column.min() >= 1900 and column.max() <= 2100
        unbroken = steps >= 0.9 * (column.max() - column.min() + 1)
        timely = years or is_called(uncounted(name), "period", "year", "quarter", "month", "week", "day")
        other = mentions(name, "scale", "person", "place") or is_named_code(name)
        if not unbroken or steps < (5 if years else _FEWEST_STEPS) or (other and not timely):
            continue
        groups = _series(frame, (name,))
        if groups is None or not (_is_grid(frame, (name,), groups, _FULL) if groups else years):
            continue
        if frame.shape[1] > len(groups) + 1:
            found.append((timely, _persistence(frame, name, groups), steps, Structure((name,), groups)))
    found = [each for each in found if each[0] or each[1]]
    return max(found, key=lambda each: each[:3])[3] if found else None


def _persistence(frame: pd.DataFrame, time: str, groups: tuple[str, ...]) -> float:
    """How much a series' numbers resemble those one step before. It tells a week from a shop's number."""
    rows = frame.sort_values(time)
    numbers = rows.drop(columns=[time, *groups]).select_dtypes("number", exclude="timedelta").astype(float)
    series = numbers.groupby([rows[name].to_numpy() for name in groups] or np.zeros(len(rows)))
    likeness = 1 - (series.diff() ** 2).mean() / (2 * series.var().mean())
    return round(float(likeness.clip(0).fillna(0).mean()) * 4) / 4 if len(likeness) else 0.0


def _repeated_units(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> tuple[str, ...]:
    """The people or things that have several rows each, in a table without a time."""
    for name, column in frame.items():
        coded = is_whole(column) and not mentions(name, "scale")
        if not coded and variables[name].kind not in ("category", "text"):
            continue
        codes, units = column.factorize()
        if not 3 <= len(units) <= len(frame) / 2 or frame.shape[1] < 3:
            continue
        sizes = np.bincount(codes[codes >= 0])
        many = len(units) >= _FEWEST_UNITS
        in_equal_blocks = np.ptp(sizes) == 0 and np.count_nonzero(np.diff(codes)) == len(units) - 1
        numbered = not coded or units.max() - units.min() + 1 == len(units)
        plural = name_words(name).endswith("s")  # "Persons" counts them.
        named = means(name, "person", "place") and not plural
        if named and (many or coded) and (numbered or sizes.min() > 2):
            return (name,)
        if many and numbered and in_equal_blocks and frame.shape[1] > 3:
            return (name,)
        if many and (numbered or variables[name].levels) and _has_own_traits(frame, name):
            return (name,)
    return ()


def _has_own_traits(frame: pd.DataFrame, name: str) -> bool:
    """Whether several numbers belong to the label and not to the row, as a school's size does."""
    numbers = frame.drop(columns=name).select_dtypes("number", exclude="timedelta")
    varied = numbers.loc[:, numbers.nunique() > 2]
    fixed = varied.groupby(frame[name]).nunique().max() == 1
    return bool(fixed.sum() >= 2 and not fixed.all())


def find_time(frame: pd.DataFrame) -> tuple[str, ...]:
    columns = dict(frame.iloc[:, :200].items())
    parts: dict[str | None, str] = {}
    part_by_name = {name: part_of(column) for name, column in columns.items()}
    for name, part in part_by_name.items():
        parts.setdefault(part, name)
    hour = (parts["hour"],) if "hour" in parts else ()
    dated = [
        name for name, column in columns.items() if part_by_name[name] != "year" and _holds_dates(column)
    ]
    if dated:
        counts = {name: columns[name].nunique() for name in dated}
        best = next(name for name in dated if 2 * counts[name] >= max(counts.values()))
        dates = as_dates(columns[best]).dropna()
        whole_days_repeat = dates.has_duplicates and (dates == dates.normalize()).all()
        return (best, *hour) if whole_days_repeat else (best,)
    if "year" in parts:
        parts = {
            part: name for part, name in parts.items() if _divides_years(frame, parts["year"], name, part)
        }
    if not ("year" in parts and parts.keys() & {"month", "week"}):
        parts |= _paired_by_values(frame.iloc[:, :200])
    for pattern in map(str.split, ("year month day", "year week", "year month", "year quarter", "year")):
        if all(part in parts for part in pattern):
            return (*(parts[part] for part in pattern), *(hour if "day" in pattern else ()))
    for position, (name, column) in enumerate(columns.items()):
        if column.dtype.kind not in "iuf":
            continue
        like_years = position == 0 and column.dropna().between(1800, 2100).all() and column.nunique() > 4
        named = is_called(uncounted(name), "date", "period", "quarter", "month", "week", "day", "hour")
        if (named or (like_years and not is_identifier(column, by_name=True))) and _evenly_spaced(column):
            return (name,)
    return ()


def _paired_by_values(frame: pd.DataFrame) -> dict[str | None, str]:
    """The columns of a year and of its month or week, where the names do not settle them."""
    parts = {name: possible_part(column) or counted_part(column) for name, column in frame.items()}
    years = [name for name, part in parts.items() if part == "year"]
    periods = [(name, part) for name, part in parts.items() if part in ("month", "week")]
    for year, (name, part) in product(years[:_MOST_TRIED], periods[:_MOST_TRIED]):
        if part and _divides_years(frame, year, name, part):
            return {"year": year, part: name}
    return {}


def _divides_years(frame: pd.DataFrame, year: str, name: str, part: str | None) -> bool:
    """A plain name is believed, unless each year has one row. Any other must be borne out by the values."""
    if part is None or part not in PER_YEAR:
        return True
    if possible_part(frame[name]) and (frame[name].dtype.kind == "O" or is_called(uncounted(name), part)):
        return len(frame) < _FEWEST_STEPS or not frame[year].is_unique
    years, periods = part_values(frame[year], "year"), part_values(frame[name], part)
    if possible_part(frame[name]):
        return turn_with_the_years(years, periods, part) or fill_the_calendar(years, periods, part)
    if not turn_with_the_years(years, periods, part):
        return False
    # A record that starts or ends within a year is one of time. Whole years could list shops.
    if periods.groupby(years).nunique().nunique() > 1:
        return True
    named_as_unit = mentions(name, "person", "place") or is_identifier(frame[name], by_name=True)
    return not (named_as_unit or label_units(periods, frame.drop(columns=[year, name])))


def _evenly_spaced(column: pd.Series) -> bool:
    gaps = np.diff(np.unique(column.dropna()))
    return len(gaps) > 1 and bool(np.mean(np.isclose(gaps, gaps.min(), rtol=0.05)) >= 0.7)


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return bool(column.notna().any())
    head = column.iloc[:5000].dropna().drop_duplicates()[:30] if column.dtype.kind == "O" else column.iloc[:0]
    return len(head) > 0 and not head.astype(str).str.isdecimal().any() and bool(as_dates(head).notna().all())
