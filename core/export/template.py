"""Running saved choices on another file."""

from collections.abc import Iterable
from dataclasses import replace

from ..errors import InputError
from ..project import PARTS, Choices, Dataset, Project, read_dataset
from ..tables.settings import Preparation
from ..words import named, quoted


def apply_to_file(choices: Choices, name: str, content: bytes) -> Project:
    """Read a file as `choices` say, and put it under them."""
    # The types are set only once it is known that no column is missing, so that all are named at once.
    if choices.reading.types:
        apply_choices(choices, read_dataset(name, content, replace(choices.reading, types=())))
    return apply_choices(choices, read_dataset(name, content, choices.reading))


def apply_choices(choices: Choices, dataset: Dataset) -> Project:
    """The table under these choices, if it has every column that they name."""
    frame = dataset.table.frame
    prepared = _names_after(choices.preparation, frame.columns)
    remedied = _names_after(choices.remedies, prepared)
    seen = {"preparation": set(frame.columns), "causes": remedied, "what_if": remedied}
    needs = {}
    for field, part in PARTS.items():
        used = getattr(getattr(choices, field), "columns_used", ())
        needs[part] = [name for name in used if name not in seen.get(field, prepared)]
    if missing := list(dict.fromkeys(name for names in needs.values() for name in names)):
        users = ", ".join(user for user, names in needs.items() if names)
        raise InputError(
            f"{quoted(dataset.name)} lacks columns that the project needs: {named(missing, most=50)} "
            f"(used by {users}). Its columns are {named(frame.columns, most=12)}. "
            "Rename or add the columns in the file, and try again."
        )
    return Project(dataset, choices)


def _names_after(steps: Preparation, names: Iterable[str]) -> set[str]:
    """Columns that the steps would make count as present: their missing source is named instead."""
    return {*map(steps.name_of, (*names, *steps.columns_used)), *steps.copies}
