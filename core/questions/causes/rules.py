"""What the user knows, the roles and the order of time, as matrices that bind the search."""

from collections.abc import Iterable, Mapping

import numpy as np

from ...errors import InputError
from ...methods.order_search.design import Rules
from ...notes import Note, Weight
from ...stats.graphs import reachable
from ...tables.roles import Roles
from ...tables.variables import Variable
from ...words import named
from .knowledge import Arrow, Knowledge, arrow_name

_BACKGROUND, _LEVER, _CONSEQUENCE = range(3)


def rules_for(
    variables: Mapping[str, Variable], knowledge: Knowledge, roles: Roles | None, notes: list[Note]
) -> Rules:
    names = list(variables)
    knowledge = knowledge.about(names)
    past = np.array([variable.delay > 0 for variable in variables.values()])
    past &= ~past.all()
    if past.any():
        text = "The earlier values form a first tier, and are taken as given: no arrow leads into them."
        notes.append(Note(text, "lagged_copies"))

    def matrix(arrows: Iterable[Arrow]) -> np.ndarray:
        marks = np.zeros((len(names), len(names)), dtype=bool)
        for cause, effect in arrows:
            marks[names.index(cause), names.index(effect)] = True
        return marks

    for arrow in knowledge.required:
        if past[names.index(arrow[1])]:
            raise InputError(f"{arrow_name(*arrow)} leads into the past. Remove the requirement.")
    tier = np.full(len(names), np.nan)
    for level, members in enumerate(knowledge.tiers):
        tier[[names.index(name) for name in members]] = level
    tier[past] = np.nan
    required = matrix(knowledge.required)
    forbidden = matrix(knowledge.forbidden)
    known = reachable(required | (tier[:, None] < tier))
    # The order that was stated on other pages counts too, unless the tiers say otherwise.
    for first, then in (pair for pair in (roles or Roles()).earlier if set(pair) <= set(names)):
        if not known[names.index(then), names.index(first)]:
            known = reachable(known | matrix([(first, then)]))
    rank = _ranks(names, roles or Roles(), known & ~past[:, None], required, notes)
    rank[past] = _BACKGROUND - 1
    given = rank <= _BACKGROUND
    return Rules(known | (rank[:, None] < rank), required, forbidden | given, known | forbidden.T, given)


def _ranks(
    names: list[str], roles: Roles, known: np.ndarray, required: np.ndarray, notes: list[Note]
) -> np.ndarray:
    """Each column's tier by its role. Where the user's knowledge says otherwise, the column moves later."""
    of_role = dict.fromkeys(roles.background, _BACKGROUND) | dict.fromkeys(roles.consequences, _CONSEQUENCE)
    proposed = np.array([of_role.get(name, _LEVER) for name in names])
    rank = np.where(required.any(axis=0), np.maximum(proposed, _LEVER), proposed)
    rank = np.maximum(rank, (known * rank[:, None]).max(axis=0))
    if moved := [name for name, was, now in zip(names, proposed, rank, strict=True) if was != now]:
        text = f"What you know places {named(moved)} later than the roles do, and was followed."
        notes.append(Note(text, "roles_overruled", Weight.CONTEXT, moved))
    return rank
