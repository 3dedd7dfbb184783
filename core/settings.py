"""What every settings class shares.

A settings class is a frozen dataclass of JSON-like values, whose fields are the keyword arguments of one
public function. It checks its own ranges in `__post_init__`, so a value meets the same limits whether it
comes from a page, a URL, a project file or a program.
"""

from collections.abc import Collection, Mapping
from dataclasses import Field, fields, is_dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin

from .errors import InputError
from .words import named, quoted

MAX_SEED = 2**32 - 1


def arguments(settings: Any) -> dict[str, Any]:
    """The keyword arguments that these settings stand for."""
    return {field.name: getattr(settings, field.name) for field in fields(settings)}


def given(settings: Any) -> dict[str, Any]:
    """The settings that say something: all but those left at a default of None, False or nothing."""
    return {
        field.name: value
        for field in fields(settings)
        if (value := getattr(settings, field.name)) != field.default or value or type(value) in (int, float)
    }


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not any(value == choice for choice in choices):
        options = named(choices, most=20, joiner="or")
        raise InputError(f"The setting {quoted(name)} cannot be {quoted(value)}. Choose {options}.")


def require_range(name: str, value: Any, low: float, high: float) -> None:
    """Hold `value` between the bounds, both included. With whole bounds it must be whole too."""
    whole = isinstance(low, int) and isinstance(high, int)
    numeric = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (numeric and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"The setting {quoted(name)} is {value}. Choose {kind} from {low:,} to {high:,}.")


def with_columns_renamed(settings: Any, renames: Mapping[str, str]) -> Any:
    """The settings with each of these columns called by its new name, at any depth."""
    if isinstance(settings, str):
        return renames.get(settings, settings)
    if isinstance(settings, tuple):
        return tuple(with_columns_renamed(each, renames) for each in settings)
    if isinstance(settings, dict):
        return {renames.get(name, name): value for name, value in settings.items()}
    if is_dataclass(settings) and not isinstance(settings, type):
        columns = (field.name for field in fields(settings) if not _is_option(field))
        renamed = {name: with_columns_renamed(getattr(settings, name), renames) for name in columns}
        return replace(settings, **renamed)
    return settings


def _is_option(field: Field[Any]) -> bool:
    """Whether it holds one of a few words, such as "sum", which may be a column's name too."""
    kinds = (field.type, *get_args(field.type))
    return isinstance(field.default, str) or any(get_origin(kind) is Literal for kind in kinds)
