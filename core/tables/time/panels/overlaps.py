"""The series that contain others, such as "Food" beside "Bread", so that no total counts an amount twice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd

from ....notes import Note, Weight
from ....stats.identities import rounding_step
from ....words import named, quoted
from ...clues.identities import total_columns
from .panel import Key, Overlap, Panel

_FEWEST_ROWS = 8
_MOST_STRETCHES = 12
_NEIGHBOURS = 20
_GROUPS_TRIED = 2
_FEWEST_EXAMPLES = 2
_LEAST_AGREEING = 0.95


def find_overlaps(values: np.ndarray, labels: Sequence[str], keys: Sequence[Key] = ()) -> tuple[Overlap, ...]:
    """`values` are rows x series. Arithmetic shows an overlap, and names only say where else to look."""
    found = dict.fromkeys(
        Overlap(whole, parts, exact=True)
        for among in (np.arange(len(labels)), *_differing_in_one_key(keys))
        for whole, parts in _sums(values, among)
    )
    found |= dict.fromkeys(_in_some_rows(values, {each.whole for each in found}))
    known = {(each.whole, part) for each in found for part in each.parts}
    alike = (
        _judged(values, whole, parts)
        for whole, parts in _named_alike(list(found), labels)
        if not any((whole, part) in known for part in parts)
    )
    return (*found, *filter(None, alike))


def _sums(values: np.ndarray, among: np.ndarray) -> Iterator[tuple[int, tuple[int, ...]]]:
    for whole, parts in total_columns(pd.DataFrame(values[:, among], columns=among)).items():
        yield int(whole), tuple(map(int, parts))


def _differing_in_one_key(keys: Sequence[Key]) -> Iterator[np.ndarray]:
    """A few groups, such as one product in every shop, whose series may lie far apart in the table."""
    table = pd.DataFrame(list(keys))
    for column in table.columns if table.shape[1] > 1 else ():
        groups = table.groupby(list(table.columns.drop(column)), sort=False).indices.values()
        yield from sorted(groups, key=len, reverse=True)[:_GROUPS_TRIED]


def _in_some_rows(values: np.ndarray, wholes: set[int]) -> Iterator[Overlap]:
    """The sums that show only in the rows where a part with many blanks has its values."""
    seen = ~np.isnan(values)
    counts = seen.sum(axis=0)
    patchy = np.flatnonzero((counts >= _FEWEST_ROWS) & (counts < _LEAST_AGREEING * len(values)))
    largest_first = patchy[np.argsort(-np.nanmean(np.abs(values[:, patchy]), axis=0), kind="stable")]
    stretches: dict[bytes, int] = {}
    for series in largest_first.tolist():
        stretches.setdefault(seen[:, series].tobytes(), series)
    for series in list(stretches.values())[:_MOST_STRETCHES]:
        near = np.arange(max(0, series - _NEIGHBOURS), min(series + _NEIGHBOURS, len(counts)))
        rows = values[seen[:, series]]
        # Among slow sellers, a few small counts add up by chance.
        busy = near[(np.nan_to_num(rows[:, near]) != 0).mean(axis=0) >= _LEAST_AGREEING]
        for whole, parts in _sums(rows, np.setdiff1d(busy, list(wholes))):
            if overlap := _judged(values, whole, parts):
                wholes.add(whole)
                yield overlap


def _named_alike(found: Sequence[Overlap], labels: Sequence[str]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """If "Food" holds "Bread" in the north and in the south, it may do so in the west."""
    examples = Counter(_differences([labels[each] for each in (one.whole, *one.parts)]) for one in found)
    places = {label: place for place, label in enumerate(labels)}
    for (whole, *parts), count in examples.items():
        for label in places if count >= _FEWEST_EXAMPLES and whole else ():
            before, held, after = label.partition(whole)
            if held and (
                own := [places[name] for part in parts if (name := before + part + after) in places]
            ):
                yield places[label], tuple(own)


def _differences(names: list[str]) -> tuple[str, ...]:
    """The names without the beginning and the end that they share."""
    for _ in range(2):
        shared = list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False)))
        names = [name[len(shared) :][::-1] for name in names]
    return (names[0], *sorted(names[1:]))


def _judged(values: np.ndarray, whole: int, parts: tuple[int, ...]) -> Overlap | None:
    """None unless the whole has room for the parts throughout."""
    rest = values[:, whole] - np.nansum(values[:, parts], axis=1)
    stated = ~np.isnan(rest)
    rest = rest[stated]
    # Parts and their whole are often rounded apart.
    slack = rounding_step(values[:, [whole, *parts]]) * (len(parts) + 1) / 2 + 1e-6 * np.abs(
        values[stated, whole]
    )
    if not stated.any() or np.mean(rest >= -slack) < _LEAST_AGREEING:
        return None
    return Overlap(whole, parts, exact=bool(np.mean(np.abs(rest) <= slack) >= _LEAST_AGREEING))


def overlap_notes(panel: Panel) -> list[Note]:
    left_out = panel.frame.columns[~panel.members()]
    if left_out.empty:
        return []
    which = (
        named(left_out) if len(left_out) < 3 else f"{len(left_out):,} series, such as {quoted(left_out[0])}"
    )
    text = f"Some series contain others. So that nothing counts twice, the total leaves out {which}."
    return [Note(text, "overlaps", Weight.CONTEXT, left_out)]
