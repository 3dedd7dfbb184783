"""Getting ready what the pages open on, once for everyone."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from core import samples
from core.project import Choices
from core.questions.asking import ask
from core.runtime.jobs import call
from core.runtime.progress import silent

from . import jobs

_OPENINGS = (
    ("summary", "shops"),
    ("drivers", "staff"),
    ("fit", "cars"),
    ("causes", "factory"),
    ("effect", "factory"),
    ("forecast", "pedestrians"),
    ("change", "campaign"),
    ("fit", "factory"),
    ("what_if", "factory"),
)
"""The questions that the pages open on, each with the sample that its page falls back on."""


def warm_up() -> None:
    """Shelve the samples' results for the next start, load the libraries and compile the kernels."""
    skipped: list[tuple[Callable[..., Any], Any, Any]] = []

    def run(label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        job = jobs.RUNNER.submit(function, *args, **kwargs)
        is_new = "everyone" not in job.askers
        job.askers.add("everyone")
        with job.wanted():
            result = job.future.result()
        if is_new and job.from_shelf:
            skipped.append((function, args, kwargs))
        elif is_new:
            jobs.SHELF[job.key] = result
        return result

    for question, sample in _OPENINGS:
        ask(question, samples.overlay(Choices(), sample), run)
    for function, args, kwargs in skipped:  # Or a visitor's first analysis would have to load them.
        call(function, args, kwargs, silent)
    import_module("causallearn.search.ScoreBased.GES")  # Seconds that PC, GES and a lesson would wait for.
