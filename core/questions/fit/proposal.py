"""A first fit for a table, from its roles."""

from ...errors import InputError
from ...tables.roles import Roles
from ...tables.schema import Table
from .settings import MAX_AUTO_INPUTS, FitSettings
from .target import proposed_yes


def propose_fit(table: Table, roles: Roles) -> FitSettings:
    """The outcome, from all that may explain it."""
    if roles.outcome is None:
        raise InputError(
            "A curve needs a column of numbers, or of yes and no, to predict, and this table has none that "
            "varies. If a column should hold numbers, set its type on the Data page."
        )
    frame = table.frame
    wanted = {*roles.inputs(frame), *roles.time_columns, *roles.groups} or set(frame.columns) - {
        roles.outcome
    }
    if not wanted:
        raise InputError(
            "A curve needs two columns, a target and an input, and this table has one. Add another."
        )
    inputs = tuple(name for name in frame.columns if name in wanted)
    return FitSettings(
        roles.outcome, inputs[:MAX_AUTO_INPUTS], "auto", yes=proposed_yes(table, roles.outcome)
    )
