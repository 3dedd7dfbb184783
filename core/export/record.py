"""What a report and a workbook record about how their results were made."""

from dataclasses import is_dataclass

from ..project import PARTS, Project
from ..settings import arguments, given
from ..tables.preparing import prepare
from ..version import VERSION
from ..words import counted, quoted


def title_of(project: Project) -> str:
    return project.choices.report.title.strip() or f"Findings from {project.require_dataset().name}"


def data_notes(project: Project) -> list[str]:
    dataset = project.require_dataset()
    rows, columns = dataset.table.frame.shape
    size = f"{quoted(dataset.name)} has {counted(rows, 'row')} and {counted(columns, 'column')}."
    prepared = prepare(dataset.table.frame, **arguments(project.choices.preparation))
    return list(dict.fromkeys([size, *dataset.table.doubts, *dataset.table.notes, *prepared.notes]))


def settings_rows(project: Project) -> list[tuple[str, str, str]]:
    """Part, setting and value, for every setting that is not left to Whycast."""
    rows = []
    for field, part in PARTS.items():
        settings = getattr(project.choices, field)
        if settings is not None and settings != getattr(type(project.choices)(), field):
            rows += [(part, name, _spell(value)) for name, value in _given(settings)]
    return [*rows, ("Whycast", "version", VERSION)]


def _given(settings: object) -> list[tuple[str, object]]:
    return [(name.replace("_", " "), value) for name, value in given(settings).items()]


def _spell(value: object, *, nested: bool = False) -> str:
    if is_dataclass(value):
        text = "; ".join(f"{name}: {_spell(each)}" for name, each in _given(value)) or "none"
    elif isinstance(value, tuple):
        text = ", ".join(_spell(each, nested=True) for each in value) or "none"
    else:
        return "yes" if value is True else str(value)
    return f"({text})" if nested else text
