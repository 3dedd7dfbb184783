"""What only the user knows. It is asked when an answer depends on it, in the user's own numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from ..errors import InputError
from ..settings import require_choice
from ..tables.adding import in_own_units
from ..tables.cases import name_rows
from ..tables.clues.counts import count_of
from ..tables.clues.measures import measure_of
from ..tables.clues.outcome import possible_outcomes
from ..tables.clues.repeats import RepeatedRows, repeated_rows
from ..tables.measures import Measure, Plain, measure_words
from ..tables.role_proposal import IF_AFTERWARDS, roles_about
from ..tables.roles import Roles
from ..tables.schema import Table
from ..words import amount, counted, listed, number, quoted, uncapitalised
from .table import ReadyTable, kept_table

AskKind = Literal["outcome", "measure", "timing", "repeats", "count", "lever", "design", "order", "region"]

_AGREE = 0.005
"""Figures within this share of each other give the same answer."""
_READINGS = {
    "amount": "added up, like sales",
    "level": "as it stood at the end, like stock",
    "average": "averaged, like a price",
    "running": "the rise in a running total",
}


@dataclass(frozen=True, eq=False)
class Ask:
    kind: AskKind
    columns: tuple[str, ...]
    text: str
    options: tuple[str, ...]
    stating: Callable[[Roles, int], Roles] = field(repr=False)
    """Gives some roles with an option, by its place, stated in them."""
    roles: Roles = field(repr=False)
    """Those under which it was asked."""
    meanwhile: int | None = None
    """The option under which the answer is worked out until there is a reply, if it can be."""
    headline: str = ""
    """What can be said until then. Empty if that answer's own headline is true either way."""

    def reply(self, option: int | str) -> Roles:
        """The roles with which to ask again. `option` is one of `options`, or its place among them."""
        require_choice("option", option, (*self.options, *range(len(self.options))))
        return self.stating(self.roles, self.options.index(option) if isinstance(option, str) else option)


class Unsettled(InputError):
    """Ends the work on an answer. A page shows the ask in its place, and `asking.ask` returns it."""

    def __init__(self, ask: Ask) -> None:
        super().__init__(ask.text)
        self.ask = ask


class Figure(NamedTuple):
    """What an answer comes to under one reading of the table."""

    where: str
    """Such as "for March 2024"."""
    unit: str
    values: tuple[float, ...]
    """The first is shown. All are compared."""

    def __str__(self) -> str:
        return amount(self.values[0], self.unit, 4)


def _agree(figures: Sequence[Figure]) -> bool:
    first = figures[0].values
    return all(
        len(each.values) == len(first)
        and np.allclose(each.values, first, rtol=_AGREE, atol=0, equal_nan=True)
        for each in figures[1:]
    )


def required_outcome(table: ReadyTable, among: Sequence[str] | None = None, *, alike: bool = False) -> str:
    """The number that matters, or an ask for it. Of columns that look `alike`, it may be their total."""
    if table.roles.outcome is not None:
        return table.roles.outcome
    kept, roles = kept_table(table.project, table.run), table.stated
    names = table.run("Listing the outcomes", possible_outcomes, kept, roles)
    names = [
        name for name in names if among is None or table.project.choices.preparation.name_of(name) in among
    ]
    if not names:
        raise InputError(
            "This question needs an outcome that varies, such as a column of numbers or of yes and no, and "
            "the table has none. If a column should hold numbers, set its type on the Data page."
        )
    if len(names) == 1:
        return table.project.choices.preparation.name_of(names[0])
    totals: tuple[Plain, ...] = ("amount", "level") if alike else ()

    def stated(roles: Roles, place: int) -> Roles:
        if place < len(totals):
            return replace(roles, measures={**roles.measures, **dict.fromkeys(names, totals[place])})
        return roles_about(kept, roles, names[place - len(totals)])

    raise Unsettled(
        Ask(
            "outcome",
            tuple(names),
            "Which number matters to you? The answer will be about that one.",
            (*(f"Their total, {_READINGS[each]}" for each in totals), *map(str, names)),
            stated,
            roles,
            headline="The table does not say which of its columns matters.",
        )
    )


def settle_timing(table: ReadyTable, roles: Roles, used: Iterable[str]) -> None:
    """Ask about a column among `used` that nearly decides the outcome."""
    used = set(used)
    if not (
        note := next(
            (each for each in roles.suspects if each.kind == "timing" and each.columns[0] in used), None
        )
    ):
        return
    pair = table.own_name(note.columns[0]), table.own_name(roles.outcome)
    name, outcome = map(quoted, pair)
    raise Unsettled(
        Ask(
            "timing",
            pair[:1],
            f"Was {name} known before {outcome} was? {note.removesuffix(IF_AFTERWARDS)}",
            ("Yes, before: it may be a cause", "No, only then or afterwards: leave it out"),
            lambda roles, place: replace(
                roles, earlier=(*roles.earlier, (pair[1], pair[0]) if place else pair)
            ),
            table.stated,
            1,
            f"The answer depends on whether {name} was known before {outcome}.",
        )
    )


def settle_rows(
    table: ReadyTable, outcome: str | None, lever: str | None = None, *, repeats: bool = True
) -> None:
    """Ask what a model must know of its rows: whether one is many cases, and whether many are one."""
    count, is_open = table.run("Looking for counts", count_of, table.prepared, outcome)
    if count and is_open and count != lever:
        rows, cases = len(table.frame), number(np.nansum(table.prepared.numbers(count)))
        raise Unsettled(
            Ask(
                "count",
                (count,),
                f"Does {quoted(count)} say how many cases each row stands for?",
                (f"Yes: the table is about {cases} cases", f"No: it is about {rows:,}, one to a row"),
                lambda roles, place: replace(roles, count="" if place else table.own_name(count)),
                table.stated,
                0,
                f"The answer depends on whether a row stands for {quoted(count)} cases.",
            )
        )
    found = table.run("Looking for repeats", repeated_rows, table.prepared)
    # Fewer repeats than this hardly move a model, or its doubt.
    if repeats and found.verdict is None and len(found.rows) >= 0.05 * len(table.frame):
        _ask_repeats(table, found, [counted(len(table.frame) - less, "row") for less in (0, len(found.rows))])


def _ask_repeats(table: ReadyTable, found: RepeatedRows, figures: Sequence[str]) -> NoReturn:
    raise Unsettled(
        Ask(
            "repeats",
            (),
            f"{name_rows(table.prepared, found.rows)} repeat earlier ones in every column. Are they "
            "real, or copies?",
            (f"Real, so count them all: {figures[0]}", f"Copies, so count each once: {figures[1]}"),
            lambda roles, place: replace(roles, repeats="copies" if place else "real"),
            table.stated,
            0,
            "The answer depends on whether "
            f"{counted(len(found.rows), 'repeated row is', 'repeated rows are')} real.",
        )
    )


def settle_sums(table: ReadyTable, names: Sequence[str], figure: Callable[..., Figure], *args: Any) -> None:
    """Work `figure(table, *args)` out under each reading of the rows and of these columns, and ask if they
    differ."""

    def under(label: str, **facts: Any) -> Figure:
        return table.run(f"Working it out {label}", figure, table.supposing(label, **facts), *args)

    found = table.run("Looking for repeats", repeated_rows, table.prepared)
    if found.verdict is None:
        # While it is open the rows are all kept, and much is already known of that table.
        as_real = table.run("Working it out with real rows", figure, table.prepared, *args)
        figures = [as_real, under("with copies rows", repeats="copies")]
        if not _agree(figures):
            _ask_repeats(table, found, [f"{each} {each.where}" for each in figures])
    own, readings = table.run("Looking at how it adds up", _open_measures, table.prepared, tuple(names))
    if not own:
        return

    def stated(roles: Roles, place: int) -> Roles:
        return replace(roles, measures={**roles.measures, **dict.fromkeys(own, readings[place])})

    figures = [
        under(f"as {each}", measures=stated(table.roles, place).measures)
        for place, each in enumerate(readings)
    ]
    if _agree(figures):
        return
    subject = quoted(own[0]) if len(own) == 1 else "the figure for the whole table"
    words = _READINGS | ({"average": "averaged, or not amounts of one thing"} if len(own) > 1 else {})
    options = (
        f"{each}: {words.get(str(reading)) or uncapitalised(measure_words(reading))}"
        for each, reading in zip(figures, readings, strict=True)
    )
    numbers = listed(dict.fromkeys(map(str, figures)), joiner="or")
    text = f"What is {subject} {figures[0].where}: {numbers}? That depends on whether it can be added up."
    raise Unsettled(
        Ask("measure", own, text, tuple(options), stated, table.stated, readings.index("average"))
    )


def _open_measures(table: Table, names: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[Measure, ...]]:
    """The columns, by their own names, whose measure is open, and what it could be for the first."""
    table, own, _ = in_own_units(table, names)
    found = {
        table.schema[name].source or name: each for name in own if (each := measure_of(table, name)).is_open
    }
    return tuple(found), next((each.readings for each in found.values()), ())
