"""How a column of numbers adds up, over series and over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import msgspec

from ..errors import InputError
from ..notes import Note, open_note
from ..words import named, quoted
from .variables import Variable


class Ratio(msgspec.Struct, frozen=True, tag_field="kind", tag="ratio"):
    """One column over another, such as a click rate: over many rows it is the sum of one over that of the
    other."""

    above: str
    below: str


class OncePer(msgspec.Struct, frozen=True, tag_field="kind", tag="once_per"):
    """An amount that belongs to a key, as an order's total does, however many rows the key has."""

    key: str


Plain = Literal["amount", "level", "average", "running"]
Measure = Plain | Ratio | OncePer

PLAIN_WORDS: dict[Plain, str] = {
    "amount": "Added up, like sales",
    "level": "As it stands at the end, like stock",
    "average": "Averaged, like a price",
    "running": "A running total",
}


def measure_words(measure: Measure) -> str:
    if isinstance(measure, Ratio):
        return f"From all {quoted(measure.above)} over all {quoted(measure.below)}"
    return f"Once for each {quoted(measure.key)}" if isinstance(measure, OncePer) else PLAIN_WORDS[measure]


def open_measure_note(names: Sequence[str]) -> Note:
    text = (
        f"The table does not say whether {named(names, most=3)} can be added up, as sales can and a price "
        "cannot. This is the likelier reading: state the measure in the roles."
    )
    return open_note(text, names)


def require_measure(name: str, measure: object) -> None:
    if not isinstance(measure, Ratio | OncePer) and measure not in get_args(Plain):
        raise InputError(
            f"The measure of {quoted(name)} cannot be {quoted(measure)}. Choose "
            f"{named(get_args(Plain), joiner='or')}, a Ratio or a OncePer."
        )


@dataclass(frozen=True)
class Measured:
    """What is known of a column's measure."""

    measure: Measure
    """The likeliest, if it is open."""
    readings: tuple[Measure, ...] = ()
    """All that it could be. Empty if the values, the name or the user have settled it."""

    @property
    def is_open(self) -> bool:
        return bool(self.readings)


@dataclass(frozen=True)
class Quantity:
    """What a series or a total holds, once its rows are ready to be combined."""

    variable: Variable
    over_time: Literal["sum", "mean", "last"]
    """Over series it is averaged with "mean", and otherwise added."""
    settled: bool = True
    derived: Literal["rise", "ratio"] | None = None
    """Whether it is the rise in a running total, or a sum over a sum."""

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def adds_up(self) -> bool:
        return self.over_time == "sum"

    @property
    def averaged(self) -> bool:
        return self.over_time == "mean"

    @property
    def is_amount(self) -> bool:
        """Whether its sum over time is known to mean something."""
        return self.adds_up and self.settled
