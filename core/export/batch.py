"""A saved project run from file to file, with no browser."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from ..errors import InputError
from ..project import ANALYSES, Project
from ..questions.answer import remembering
from ..questions.pins import PinnedAnswer, answer_pin, draft_pins, pins_of
from ..runtime.progress import Progress, Step, part, silent
from ..words import quoted
from .project_file import open_project
from .record import rerun_notes
from .report import report
from .rerun import rerun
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
        if data is not None and out.exists() and out.samefile(data):
            raise InputError(f"Writing {quoted(out)} would overwrite the data. Choose another name.")
        _require_writable(out)
        project = _opened(path, None if data is None else Path(data), progress)
        pinned = _answers(project, part(progress, 0.05, 0.95))
        unanswered = (f"Open: {ask.text}" for each in pinned for ask in each.answer.asks)
        for sentence in (*rerun_notes(project, pinned), *dict.fromkeys(unanswered)):
            progress(Step(0.95, sentence))
        progress(Step(0.95, f"Writing {out.name}"))
        _replace(out.resolve(), write(project, pinned))
    except OSError as error:
        raise InputError(f"{quoted(error.filename or out)} cannot be used: {error.strerror}.") from error


def _require_writable(out: Path) -> None:
    target = out.resolve()
    if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
        raise InputError(f"{quoted(out)} cannot be written to. Choose another name.")
    try:
        TemporaryFile(dir=target.parent).close()
    except OSError as error:
        problem = f"The folder {quoted(target.parent)} cannot be written to: {error.strerror}."
        raise InputError(problem) from error


def _replace(target: Path, content: bytes) -> None:
    """In one step. The draft is made only now, so a run that is killed at its work leaves none behind."""
    partial = target.with_name(f".whycast-{os.urandom(6).hex()}.part")
    try:
        with partial.open("xb") as file:
            file.write(content)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _opened(path: Path, data: Path | None, progress: Progress) -> Project:
    progress(Step(0.0, "Opening the project"))
    project = open_project(path.read_bytes())
    if data is not None:
        progress(Step(0.02, f"Reading {data.name}"))
        return rerun(project, data.name, data.read_bytes())
    if project.dataset is None:
        raise InputError(f"{quoted(path.name)} is a template, without data. Give it a table with --data.")
    return project


def _answers(project: Project, progress: Progress) -> list[PinnedAnswer]:
    share = part(progress, 0, 0)
    run = remembering(lambda label: lambda step: share(Step(step.fraction, label)))
    pins = pins_of(project.choices) or draft_pins(project, run)
    pinned = []
    for position, pin in enumerate(pins):
        share = part(progress, position / len(pins), (position + 1) / len(pins))
        try:
            pinned.append(answer_pin(project, pin, run))
        except InputError as problem:
            raise InputError(f"{pin.title or ANALYSES[pin.question]}: {problem}") from problem
    return pinned
