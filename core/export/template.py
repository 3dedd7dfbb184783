"""Running saved choices on another file."""

from dataclasses import replace

from ..errors import InputError
from ..project import PARTS, Choices, Dataset, Project, read_dataset
from ..words import named, quoted


def apply_to_file(choices: Choices, name: str, content: bytes) -> Project:
    """Read a file as `choices` say, and put it under them."""
    # The types are set only once it is known that no column is missing, so that all are named at once.
    if choices.reading.types:
        apply_choices(choices, read_dataset(name, content, replace(choices.reading, types=())))
    return apply_choices(choices, read_dataset(name, content, choices.reading))


def apply_choices(choices: Choices, dataset: Dataset) -> Project:
    """The table under these choices, if it has every column that they name."""
    frame, steps = dataset.table.frame, choices.preparation
    sources = (*frame.columns, *steps.columns_used)
    # Columns that the preparation would make count as present: their missing source is named instead.
    prepared = {*map(steps.name_of, sources), *steps.copies}
    needs = {}
    for field, part in PARTS.items():
        present = frame.columns if field == "preparation" else prepared
        used = getattr(getattr(choices, field), "columns_used", ())
        needs[part] = [name for name in used if name not in present]
    if missing := list(dict.fromkeys(name for names in needs.values() for name in names)):
        users = ", ".join(user for user, names in needs.items() if names)
        raise InputError(
            f"{quoted(dataset.name)} lacks columns that the project needs: {named(missing, most=50)} "
            f"(used by {users}). Its columns are {named(frame.columns, most=12)}. "
            "Rename or add the columns in the file, and try again."
        )
    return Project(dataset, choices)
