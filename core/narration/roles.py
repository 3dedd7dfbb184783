"""Roles in words."""

import pandas as pd

from ..tables.roles import Roles, is_series
from ..words import named, quoted

ROLE_WORDS = {
    "outcome": ("Outcome", "What you want to explain, predict or change."),
    "time": ("Time", "A column of dates or steps, or the parts of a date, such as a year and a month."),
    "groups": ("Groups", "What is measured again and again, such as a shop or a person."),
    "levers": (
        "Possible levers",
        "What could be changed to move the outcome: any column with no other role.",
    ),
    "background": ("Background", "What nothing else in the table can change, such as age or the weather."),
    "consequences": ("Consequences", "What follows from the outcome, such as a closing fee. Never a driver."),
    "ignored": ("Ignored", "IDs, free text, and whatever else should play no part."),
}
"""Each role's name and meaning."""


def columns_by_role(frame: pd.DataFrame, roles: Roles) -> dict[str, list[str]]:
    """For each key of `ROLE_WORDS`, its columns."""
    return {
        "outcome": [] if roles.outcome is None else [roles.outcome],
        "time": list(roles.time_columns),
        "groups": list(roles.groups),
        "levers": roles.levers(frame),
        "background": list(roles.background),
        "consequences": list(roles.consequences),
        "ignored": list(roles.ignored),
    }


def roles_sentence(frame: pd.DataFrame, roles: Roles) -> str:
    """What a row is, and what the user cares about."""
    aim = "No outcome is chosen." if roles.outcome is None else f"You care about {quoted(roles.outcome)}."
    return f"{_row_sentence(frame, roles)} {aim}"


def _row_sentence(frame: pd.DataFrame, roles: Roles) -> str:
    groups, time = named(roles.groups), named(roles.time_columns)
    if not time:
        repeated = groups and frame.duplicated(list(roles.groups)).any()
        return f"Each {groups} has several rows." if repeated else "Each row is a separate case."
    if is_series(frame, roles):
        return f"Each row is one {groups} in one {time}." if groups else f"Each row is one {time}."
    whose = f" for one {groups}" if groups else ""
    return f"Each row is one record{whose}, dated by {time}."
