"""What happens around every page: start-up, upkeep and errors.

Whatever needs pandas is imported late, so that the browser can load its scripts meanwhile.
"""

import gc
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from core.tables.limits import MAX_BYTES

from .cookie import VisitorCookie

MIDDLEWARE = [Middleware(VisitorCookie)]

_UPKEEP_SECONDS = 30
_FIRST_VISIT_SECONDS, _FIRST_CHART_SECONDS = 15, 4

_first_page_drawn = threading.Event()

# Streamlit asks for this file only when a chart arrives. A test fails if its name changes.
_SCRIPTS = Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
_IMPORTS = ";".join(f"import('./static/js/{script.name}')" for script in _SCRIPTS)
_TAKING_NO_ROOM = "<style>.stElementContainer:has(#preloading) {display: none}</style>"


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Whycast spreads its own work over the cores, and a library's own threads would only spin against that.
    # The variables reach the libraries that are loaded later.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    threadpool_limits(1)
    # An upload beyond this size would pass through a temporary file.
    MultiPartParser.spool_max_size = MAX_BYTES
    stopping = threading.Event()
    threading.Thread(target=_keep_house, args=(stopping,), daemon=True).start()
    yield
    stopping.set()


def _keep_house(stopping: threading.Event) -> None:
    # Warming up must not hold up the first chart, nor the scripts that the browser then fetches to draw it.
    if _first_page_drawn.wait(_FIRST_VISIT_SECONDS):
        stopping.wait(_FIRST_CHART_SECONDS)
    from . import jobs, memory, warming

    warming.warm_up()
    while not stopping.wait(_UPKEEP_SECONDS):
        memory.sweep()
        jobs.RUNNER.sweep()
        gc.collect()  # In place of Streamlit's collection after every rerun, which is costly.


def serve(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · Whycast")
    preload_charts()
    from . import asking, memory, show, undo

    memory.check_in()
    with undo.offered(page.url_path), show.refusal(), asking.in_place():
        try:
            page.run()
        finally:
            _first_page_drawn.set()


def apologise(problem: Exception) -> bool:
    """Stand in for the traceback, which Streamlit writes to the server's log."""
    from . import show

    if isinstance(problem, MemoryError):
        show.error(
            "This computer ran out of memory. Your table is safe: try again with fewer rows or columns."
        )
    else:
        show.error(
            "Whycast ran into a fault of its own on this page. Your table and settings are safe. "
            "Try other settings or columns; the details are in the window where Whycast was started."
        )
    return True


def preload_charts() -> None:
    st.html(
        f'<i id="preloading"></i>{_TAKING_NO_ROOM}<script>{_IMPORTS}</script>', unsafe_allow_javascript=True
    )
