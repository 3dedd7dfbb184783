"""A visitor's earlier projects."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields

from core.project import Project

MOST_STEPS = 100
MOST_TABLES = 4


@dataclass
class UndoHistory:
    past: list[Project] = field(default_factory=list)
    future: list[Project] = field(default_factory=list)
    proposals: dict[str, object] = field(default_factory=dict)
    """By field of `Choices`: what a page started from, before the visitor had chosen anything."""
    _widgets: object = None
    _views: dict[str, str] = field(default_factory=dict)
    _fresh: bool = False
    _stepped: bool | None = None
    """Whether the page that is being drawn has taken a step. None between drawings."""

    @contextmanager
    def drawing(self, widgets: object) -> Iterator[None]:
        """Widgets that are drawn for the first time only report their defaults, which is no step."""
        self._fresh = widgets != self._widgets
        self._widgets = widgets
        self._stepped = False
        try:
            yield
        finally:
            self._fresh = False
            self._stepped = None

    def viewing(self, key: str, view: str) -> None:
        """A view that has just been opened draws its widgets for the first time, too."""
        self._fresh |= self._views.get(key) != view
        self._views[key] = view

    def reported(self, before: Project, after: Project) -> None:
        """Widgets have changed the project."""
        if not self._fresh:
            self.step(before)
            return
        for each in fields(after.choices):
            if getattr(before.choices, each.name) is None:
                self.proposals[each.name] = getattr(after.choices, each.name)

    def step(self, before: Project) -> None:
        if self._stepped:
            return
        if self._stepped is not None:
            self._stepped = True
        self.past.append(before)
        self.future.clear()
        while len(self.past) > MOST_STEPS or len({id(each.dataset) for each in self.past}) > MOST_TABLES:
            del self.past[0]
