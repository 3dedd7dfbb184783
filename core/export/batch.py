"""A saved project run from file to file, with no browser."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from ..answers.answer import Answer
from ..answers.questions import QUESTIONS, chosen_analyses
from ..errors import InputError
from ..jobs import call, call_key
from ..progress import Progress, Step, part, silent
from ..project import ANALYSES, Project
from ..words import quoted
from .project_file import open_project
from .report import report
from .template import apply_to_file
from .workbook import workbook

WRITERS = {".html": report, ".xlsx": workbook}


def run_project(
    path: str | Path, out: str | Path, *, data: str | Path | None = None, progress: Progress = silent
) -> None:
    """Write the project's report (`.html`) or workbook (`.xlsx`), from its own table or from `data`."""
    path, out = Path(path), Path(out)
    if (write := WRITERS.get(out.suffix.lower())) is None:
        raise InputError(f"{quoted(out.name)} must end in .html, for a report, or .xlsx, for a workbook.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {quoted(out.parent)} to write to. Make it, or choose another.")
    try:
        progress(Step(0.0, "Opening the project"))
        project = open_project(path.read_bytes())
        if data is not None:
            data = Path(data)
            if out.exists() and out.samefile(data):
                raise InputError(f"Writing {quoted(out)} would overwrite the data. Choose another name.")
            progress(Step(0.02, f"Reading {data.name}"))
            project = apply_to_file(project.choices, data.name, data.read_bytes())
        elif project.dataset is None:
            raise InputError(f"{quoted(path.name)} is a template, without data. Give it a table with --data.")
        project, answers = _build_all(project, part(progress, 0.05, 0.95))
        progress(Step(0.95, f"Writing {out.name}"))
        out.write_bytes(write(project, answers))
    except OSError as error:
        raise InputError(f"{quoted(error.filename or out)} cannot be used: {error.strerror}.") from error


def _build_all(project: Project, progress: Progress) -> tuple[Project, list[Answer[Any]]]:
    if not (keys := chosen_analyses(project.choices)):
        raise InputError(
            "The project has no analysis to run. Open it in Whycast, choose one, and save it again."
        )
    results: dict[Hashable, Any] = {}
    answers: list[Answer[Any]] = []

    def run(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if (key := call_key(function, args, kwargs)) not in results:
            share = part(progress, len(answers) / len(keys), (len(answers) + 1) / len(keys))
            results[key] = call(function, args, kwargs, lambda step: share(Step(step.fraction, label)))
        return results[key]

    for key in keys:
        try:
            answer = QUESTIONS[key](project, run)
            answer.details  # noqa: B018
        except InputError as problem:
            raise InputError(f"{ANALYSES[key]}: {problem}") from problem
        project = project.choose(**answer.settings)
        answers.append(answer)
    return project, answers
