"""The world that a visitor is building: in their session, in the address, and under its controls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.lessons.exercises.catalogue import OF_A_WORLD, exercise_for
from core.lessons.sandbox.address import DAMAGED, decoded, encoded
from core.lessons.sandbox.graph import Drawing
from core.lessons.sandbox.points import Points
from core.lessons.sandbox.series import Mixture
from pages.widgets import show

from .. import common
from .pad import pad

W = TypeVar("W", Points, Drawing, Mixture)


class Bench(Generic[W]):
    def __init__(self, kind: type[W]) -> None:
        self.kind: type[W] = kind
        self.name = f"sandbox-{kind.__name__}"
        st.session_state.setdefault(self.name, kind())
        # A quick second click still carries an earlier address, which must not undo the first.
        known = st.session_state.setdefault("sandbox-addresses", set())
        if (code := st.query_params.get(common.DRAWN)) and code not in known:
            known.add(code)
            self.edit(lambda _: self._of_address(code))
        known.add(code := encoded(self.world))
        if self.world == kind():
            st.query_params.pop(common.DRAWN, None)
        elif st.query_params.get(common.DRAWN) != code:
            st.query_params[common.DRAWN] = code

    def _of_address(self, code: str) -> W:
        world = decoded(code)
        if not isinstance(world, self.kind):
            raise InputError(DAMAGED)
        return world

    @property
    def world(self) -> W:
        return st.session_state[self.name]

    def edit(self, change: Callable[[W], W]) -> None:
        """A change that is refused leaves the world as it was."""
        try:
            st.session_state[self.name] = change(self.world)
        except InputError as problem:
            st.session_state["sandbox-refusal"] = str(problem)

    def control(
        self,
        widget: Callable[..., Any],
        label: str,
        value: Any,
        change: Callable[[W, Any], W],
        *args: Any,
        **options: Any,
    ) -> None:
        """A widget that always shows the world's `value`, whatever else has changed it."""
        key = f"{self.name}-{options.pop('key', label)}"
        if st.session_state.get(key) != value:
            st.session_state[key] = value
        widget(
            label,
            *args,
            key=key,
            on_change=lambda: self.edit(lambda world: change(world, st.session_state[key])),
            **options,
        )

    def field(self, widget: Callable[..., Any], label: str, name: str, *args: Any, **options: Any) -> None:
        self.control(
            widget,
            label,
            getattr(self.world, name),
            lambda world, value: replace(world, **{name: value}),
            *args,
            **options,
        )

    def button(self, label: str, change: Callable[[W], W], **options: Any) -> None:
        st.button(label, on_click=self.edit, args=(change,), **options)

    def present(
        self,
        view: Callable[..., tuple[str, list[go.Figure]]],
        *options: Any,
        cells: Callable[[], Sequence[DeltaGenerator]],
        alts: Sequence[str],
        clicked: Callable[[float, float], None] | None = None,
        steps: tuple[int, int] = (21, 21),
        hint: str = "",
    ) -> None:
        """With `clicked`, the first chart takes clicks. The sentence stands under it, or the chart would
        move."""
        with common.stage():
            summary, figures = common.simulate(view, self.world, *options)
            if not clicked:
                show.headline(summary)
            for place, (cell, figure, alt) in enumerate(zip(cells(), figures, alts, strict=False)):
                with cell:
                    if clicked and not place:
                        pad(figure, f"{alt}. {hint}", clicked, steps)
                    else:
                        show.chart(figure, alt, key=f"lesson-chart-{place}")
            if problem := st.session_state.pop("sandbox-refusal", None):
                show.error(problem)
            if clicked:
                show.headline(summary)
            show.caption(hint)

    def for_teachers(self, seed: int) -> None:
        world = self.world
        with st.expander(
            "For teachers: make this an exercise", icon=":material/school:", on_change="rerun", key="teaching"
        ) as folded:
            if folded.open:
                with show.refusal():
                    exercise = common.simulate(exercise_for, world, seed)
                    query = {
                        "lesson": "Exercises",
                        "exercise": OF_A_WORLD,
                        "seed": seed,
                        common.DRAWN: encoded(world),
                    }
                    address = f"{st.context.url or 'learn'}?{urlencode(query)}"
                    show.text(f"Students who open this address are asked: {exercise.question}")
                    st.code(address, language=None)
                    show.caption(common.FOR_PRACTICE)
                    with st.container(horizontal=True):
                        st.link_button("Open it", address, icon=":material/open_in_new:")
                        show.download("Its data", exercise.table, "exercise")
                        show.file("Its key", lambda: exercise.key.encode("utf-8-sig"), "exercise-key.txt")
