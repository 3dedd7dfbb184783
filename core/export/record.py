"""What a report and a workbook record about how their answers were made."""

from collections.abc import Sequence
from dataclasses import is_dataclass

from ..project import PARTS, Choices, Dataset, Project
from ..questions.forecast.settings import ForecastView
from ..questions.pins import PinnedAnswer
from ..settings import given
from ..tables.measures import OncePer, Ratio, measure_words
from ..words import counted, listed, named, quoted
from .moved import moved_figures, moved_words


def title_of(project: Project) -> str:
    return project.choices.report.title.strip() or f"Findings from {project.require_dataset().name}"


def advice(pinned: Sequence[PinnedAnswer]) -> list[tuple[int, str]]:
    """What follows from the findings, each with its number: just what their pages show."""
    waiting = "Open this project in Whycast and answer its question, before acting on it."
    sentences = (each.advice or (waiting if each.answer.asks else "") for each in pinned)
    return [(number, sentence) for number, sentence in enumerate(sentences, 1) if sentence]


def data_notes(project: Project) -> list[str]:
    dataset = project.require_dataset()
    return list(dict.fromkeys([f"{_size(dataset)}.", *dataset.table.doubts, *dataset.table.notes]))


def _size(dataset: Dataset) -> str:
    rows, columns = dataset.table.frame.shape
    return f"{quoted(dataset.name)} has {counted(rows, 'row')} and {counted(columns, 'column')}"


def source_words(dataset: Dataset) -> str:
    """The file, with its sheet if it has several."""
    table = dataset.table
    return f"{dataset.name}, sheet {table.found.sheet}" if len(table.sheets) > 1 else dataset.name


def column_notes(project: Project) -> list[str]:
    """The columns that have come or gone since the settings were made."""
    now = project.require_dataset().table.frame.columns
    then = project.earlier.table.frame.columns if project.earlier else now
    changes = {
        "New in this table": now.difference(then, False),
        "No longer in the table": then.difference(now, False),
    }
    return [f"{words}: {named(names)}." for words, names in changes.items() if len(names) and len(then)]


def rerun_notes(project: Project, pinned: Sequence[PinnedAnswer], *, figures: bool = True) -> list[str]:
    """How this table and its answers differ from those that the settings were saved with."""
    if (earlier := project.earlier) is None:
        return []
    dataset = project.require_dataset()
    notes: list[str] = [doubt for doubt in dataset.table.doubts if doubt not in earlier.table.doubts]
    if then := len(earlier.table.frame):
        now = counted(len(dataset.table.frame), "row")
        notes.append(f"Run again on {now}, where {quoted(source_words(earlier))} had {then:,}.")
    notes += column_notes(project)
    moves = dict(enumerate(map(moved_figures, pinned), 1))
    if changed := [number for number, each in enumerate(pinned, 1) if each.changed or len(moves[number])]:
        findings = "finding" if len(changed) == 1 else "findings"
        notes.append(f"Different from the saved answers: {findings} {listed(changed, most=len(changed))}.")
        notes += [
            f"In finding {number}, {moved_words(moved)}."
            for number, moved in moves.items()
            if figures and len(moved)
        ]
    elif any(each.before for each in pinned):
        which = "answer" if all(each.before for each in pinned) else "answer that the saved table can give"
        notes.append(f"Every {which} is the same as the saved one.")
    return notes


def settings_rows(choices: Choices) -> list[tuple[str, str, str]]:
    """Part, setting and value, for every setting that is not left to Whycast."""
    rows = []
    for field, part in PARTS.items():
        settings = getattr(choices, field)
        if settings == ForecastView(()):
            rows.append((part, "series", "the total"))
        elif settings is not None and settings != getattr(Choices(), field):
            rows += [(part, name, _spell(value)) for name, value in _given(settings) if name != "earlier"]
    if choices.roles and (pairs := choices.roles.earlier):
        rows.append((PARTS["roles"], "order", "; ".join(f"{first} before {then}" for first, then in pairs)))
    return rows


def _given(settings: object) -> list[tuple[str, object]]:
    unused = ("size", "method", "width", "penalty") if getattr(settings, "basis", None) == "auto" else ()
    said = given(settings).items()
    return [
        (name.replace("_", " "), value)
        for name, value in said
        if name not in unused and value not in ({}, "")
    ]


def _spell(value: object, *, nested: bool = False) -> str:
    if is_dataclass(value):
        text = "; ".join(f"{name}: {_spell(each)}" for name, each in _given(value)) or "none"
    elif isinstance(value, tuple):
        text = ", ".join(_spell(each, nested=True) for each in value) or "none"
    elif isinstance(value, dict):
        text = "; ".join(f"{name}: {_spell(each)}" for name, each in value.items())
    elif isinstance(value, Ratio | OncePer):
        return measure_words(value)
    elif isinstance(value, float):
        return f"{value:.15g}"
    else:
        return "yes" if value is True else "no" if value is False else str(value)
    return f"({text})" if nested else text
