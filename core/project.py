"""All that a visitor has done: the table and every setting."""

from dataclasses import dataclass, field, replace
from typing import Any

from .causal.effects.settings import WhatIfSettings
from .causal.settings import CausalSettings
from .errors import InputError
from .forecasting.settings import ForecastSettings
from .regression.settings import FitSettings
from .settings import arguments, require_choice
from .tables.reading.reader import Table, read_table
from .tables.reading.settings import ReadSettings
from .tables.roles import Roles
from .tables.settings import Preparation
from .tables.time.settings import PanelSettings

ANALYSES = {"fit": "Fit a curve", "causes": "Find causes", "what_if": "What if", "forecast": "Forecast"}
PARTS = {
    "reading": "Reading",
    "preparation": "Preparation",
    "roles": "Roles",
    "remedies": "Remedies for causes",
    **ANALYSES,
    "panel": "Forecast's table",
}
"""The fields of `Choices` on which results depend, with the names that a reader knows them by."""


@dataclass(frozen=True)
class ReportSettings:
    title: str = ""
    remarks: str = ""
    sections: tuple[str, ...] | None = None
    """Keys of `ANALYSES`. None stands for every analysis that has settings."""

    def __post_init__(self) -> None:
        for section in self.sections or ():
            require_choice("sections", section, ANALYSES)


@dataclass(frozen=True)
class Choices:
    """Every setting. An analysis that has not been opened has None, and its page proposes a start."""

    reading: ReadSettings = field(default_factory=ReadSettings)
    preparation: Preparation = field(default_factory=Preparation)
    roles: Roles | None = None
    fit: FitSettings | None = None
    remedies: Preparation = field(default_factory=Preparation)
    """Further steps on the prepared table, which only the causes and what-ifs see."""
    causes: CausalSettings | None = None
    what_if: WhatIfSettings | None = None
    panel: PanelSettings | None = None
    forecast: ForecastSettings | None = None
    report: ReportSettings = field(default_factory=ReportSettings)


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table as it was read, and where it came from."""

    name: str
    table: Table
    content: bytes | None = None
    """The file itself, while it is at hand to be read again in another way."""
    sample: str | None = None
    """The key in `core.samples`, if this is one."""


@dataclass(frozen=True)
class Project:
    dataset: Dataset | None = None
    choices: Choices = field(default_factory=Choices)

    def choose(self, **changes: Any) -> "Project":
        return replace(self, choices=replace(self.choices, **changes))

    def require_dataset(self) -> Dataset:
        if self.dataset is None:
            raise InputError("The project has no table. Load one first.")
        return self.dataset


def read_dataset(name: str, content: bytes, reading: ReadSettings) -> Dataset:
    return Dataset(name, read_table(content, **arguments(reading)), content)
