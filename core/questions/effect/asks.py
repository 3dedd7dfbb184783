"""What only the user knows of a lever: which it is, how it was decided, and what came before it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NoReturn

from ...errors import InputError
from ...tables.roles import DESIGN_WORDS, Design, Roles
from ...words import capitalised, named, quoted
from ..asks import Ask, Unsettled, required_outcome
from ..table import ReadyTable
from .proposal import likely_levers, outcomes_in
from .settings import EffectSettings
from .values import can_be_outcome

MOST_ORDERED = 5
_EXAMPLES: dict[Design, str] = {
    "random": "as in an A/B test",
    "rollout": "as a campaign or a law is",
    "observed": "such as by a manager, or by the customers themselves",
}


def outcome_for(table: ReadyTable) -> str:
    """The table's own, unless an effect on it cannot be measured."""
    outcome = required_outcome(table)
    if can_be_outcome(table.prepared.schema[outcome]):
        return outcome
    if not (others := outcomes_in(table.prepared, table.roles)):
        raise InputError(
            "An effect needs an outcome that is a number or has two values. Check the columns' "
            "kinds on the Data page."
        )
    return others[-1]


def required_lever(table: ReadyTable, outcome: str, among: Sequence[str] | None = None) -> str:
    roles = table.roles_about(outcome)
    names = table.run("Listing the levers", likely_levers, table.prepared, roles, outcome)
    names = [name for name in names if among is None or name in among]
    if not names:
        raise InputError(
            "An effect needs two columns: a lever, and an outcome that is a number or has two values."
        )
    if table.roles.lever and table.roles.lever in names:
        return table.roles.lever
    if len(names) == 1 and names[0] not in roles.groups:
        return names[0]
    raise Unsettled(
        Ask(
            "lever",
            tuple(names),
            f"What could you change? The answer will say what that does to {quoted(outcome)}.",
            tuple(map(str, names)),
            lambda roles, place: replace(roles, lever=table.own_name(names[place])),
            table.stated,
            headline="The table does not say which of its columns you could change.",
        )
    )


def ask_design(
    table: ReadyTable, settings: EffectSettings, likely: Design, possible: Sequence[Design]
) -> NoReturn:
    designs = sorted(possible, key=lambda design: design != likely)
    own = table.own_name(settings.lever)
    raise Unsettled(
        Ask(
            "design",
            (own,),
            f"How was {quoted(settings.lever)} decided?",
            tuple(f"{DESIGN_WORDS[design]}, {_EXAMPLES[design]}" for design in designs),
            lambda roles, place: replace(roles, designs={**roles.designs, own: designs[place]}),
            table.stated,
            0,
            f"What {quoted(settings.lever)} does to {quoted(settings.outcome)} depends on how it "
            "was decided.",
        )
    )


def ask_order(table: ReadyTable, lever: str, names: Sequence[str], figures: Sequence[str]) -> NoReturn:
    """An option for each way to place the columns, counted in binary with 1 for after. `figures` are the
    effects if all came before, and if all came after."""
    own, columns = table.own_name(lever), tuple(table.own_name(name) for name in names[:MOST_ORDERED])
    ways = list(product((False, True), repeat=len(columns)))
    options = [
        f"Only {named(name for name, late in zip(columns, way, strict=True) if late)} came after"
        for way in ways
    ]
    every = "" if len(columns) == 1 else "All came "
    options[0], options[-1] = (
        capitalised(f"{every}{word}: the effect is {figure}")
        for word, figure in zip(("before", "after"), figures, strict=True)
    )

    def stated(roles: Roles, place: int) -> Roles:
        return roles.ordered(
            *((own, name) if late else (name, own) for name, late in zip(columns, ways[place], strict=True))
        )

    if len(columns) == 1:
        text = (
            f"Did {named(columns)} come before {quoted(lever)}, or after, so that {quoted(lever)} could "
            "have changed it?"
        )
    else:
        text = f"Which of {named(columns)} came after {quoted(lever)}, so that it could have changed them?"
    headline = f"What {quoted(lever)} does depends on whether {named(columns)} came before it or after."
    raise Unsettled(Ask("order", columns, text, tuple(options), stated, table.stated, 0, headline))
