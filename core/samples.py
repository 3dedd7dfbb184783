"""The sample tables that come with Whycast."""

from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path

import msgspec

from .project import Choices, Project, read_dataset

FOLDER = Path(__file__).resolve().parents[1] / "data"


@dataclass(frozen=True)
class Sample:
    title: str
    summary: str
    story: str
    source: str
    licence: str
    credit: str
    truth: tuple[tuple[str, str], ...] = ()
    """The known arrows, as (cause, effect)."""
    choices: Choices = field(default_factory=Choices)


SAMPLES = msgspec.toml.decode((FOLDER / "samples.toml").read_bytes(), type=dict[str, Sample])
EXAMPLES = {
    "staff": "Why do people leave?",
    "factory": "What causes defects on a factory line?",
    "shops": "Do price and advertising move sales?",
    "cars": "What sets a car's fuel economy?",
    "pedestrians": "How busy will Auckland be next week?",
    "cafes": "How many cups will the cafés sell over Christmas?",
    "campaign": "Did the campaign work?",
}
_RESTS_ON = {
    "forecast": "panel",
    "forecast_view": "panel",
    "plan": "panel",
    "odd": "panel",
    "impact": "panel",
    "shortlist": "drivers",
    "best": "fit",
    "worth": "effect",
}
"""Settings that may name no column, and belong with the settings that do."""


@cache
def open_sample(key: str) -> Project:
    """The sample's table, with the settings that show it best."""
    sample = SAMPLES[key]
    dataset = read_dataset(f"{key}.csv", (FOLDER / f"{key}.csv").read_bytes(), sample.choices.reading)
    return Project(replace(dataset, sample=key), sample.choices)


def overlay(choices: Choices, key: str) -> Project:
    """The sample, under those of a visitor's settings that can apply to it."""
    project = open_sample(key)
    columns = set(project.require_dataset().table.frame.columns)
    made = {each.name: getattr(choices, each.name) for each in fields(choices) if each.default is None}
    fitting = {
        name: settings
        for name, settings in made.items()
        if settings is not None and columns.issuperset(getattr(settings, "columns_used", ()))
    }
    fitting = {name: settings for name, settings in fitting.items() if _RESTS_ON.get(name, name) in fitting}
    return project.choose(**fitting)


def example_files() -> dict[str, Path]:
    """The example projects, by title."""
    return {title: FOLDER / f"{key}.whycast" for key, title in EXAMPLES.items()}
