"""Running slow work from a page, with progress and a Stop button."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import platformdirs
import streamlit as st

from core.errors import Cancelled
from core.runtime.jobs import Job, Runner, call_key
from core.runtime.progress import COMPILING
from core.runtime.shelf import Shelf

from . import show

T = TypeVar("T")

_CACHE = os.environ.get("WHYCAST_CACHE") or platformdirs.user_cache_dir("whycast", appauthor=False)
SHELF = Shelf(Path(_CACHE) / "whycast-samples")
RUNNER = Runner(shelf=SHELF)
_QUIET_SECONDS = 0.6
_WAITING = "Waiting for a turn: the server is busy"
_COMPILING = "Building the fast routines for this computer, which happens only on first use"


def run(label: str, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
    """`function(*args, **kwargs)`, computed once and shared: never change what it returns.

    `function` is defined in a module, not in a page's script, and makes no Streamlit call. If the visitor
    stops it, the page ends here.
    """
    key = call_key(function, args, kwargs)
    # Each visitor holds their latest results, so others cannot push those out of the shared cache.
    latest: dict[str, Job[Any]] = st.session_state.setdefault("latest_jobs", {})
    stopped = st.session_state.setdefault("stopped_jobs", set())
    slot = st.empty()
    if label in latest and latest[label].key == key:
        return latest[label].future.result()
    if key in stopped:
        with slot.container(horizontal=True, vertical_alignment="center"):
            show.info(f"Stopped: {label.lower()}. Change a setting, or start again.")
            st.button("Start again", on_click=stopped.discard, args=(key,), icon=":material/play_arrow:")
        st.stop()
    while True:
        job = RUNNER.submit(function, *args, **kwargs)
        job.askers.add(st.session_state.get("visitor"))
        with job.wanted():
            if not job.watch(_QUIET_SECONDS):
                with slot.container():
                    _follow(job, label, lambda: stopped.add(key))
                slot.empty()
        try:
            result = job.future.result()
        except Cancelled:
            continue  # It was abandoned just as this visitor joined it.
        latest[label] = job
        return result


def _follow(job: Job[Any], label: str, stop: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.progress(0.0, show.plain(label))
        st.button("Stop", on_click=stop, icon=":material/stop:", key=f"stop-{job.number}")
    curves, drawn = st.empty(), None
    while not job.watch(0.3):
        step = job.step
        message = _WAITING if job.waiting else _COMPILING if COMPILING else step.message
        # Each Streamlit call is also where a changed control or a closed tab ends this loop.
        bar.progress(
            min(max(step.fraction, 0.0), 1.0), show.plain(f"{label}. {message}" if message else label)
        )
        if step.curves and step is not drawn:
            losses = pd.DataFrame({name: pd.Series(values) for name, values in step.curves.items()})
            curves.line_chart(
                losses, x_label="Round of training", y_label="Error", height=320, alt="Loss curves"
            )
            drawn = step
