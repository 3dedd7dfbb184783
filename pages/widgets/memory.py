"""Each browser's latest project, kept in the server's memory so that a refresh does not lose it.

A browser is known by a random cookie. Nothing is written to disk, and nothing about it is in the URL, so
a shared link gives nobody access.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakSet

import streamlit as st
from cachetools import TTLCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.project import Project

from . import jobs
from .cookie import COOKIE, is_token

KEEP_SECONDS = 12 * 3600
KEEP_BYTES = 512 * 2**20


def _size(project: Project) -> int:
    """Roughly the bytes held. The largest table counts as the whole allowance, so it is still kept."""
    size = 2**14
    for dataset in (project.dataset, project.earlier):
        if dataset is not None and dataset.sample is None:
            size += len(dataset.content or b"") + int(dataset.table.frame.memory_usage().sum())
    return min(size, KEEP_BYTES)


_projects: TTLCache[str, Project] = TTLCache(KEEP_BYTES, KEEP_SECONDS, getsizeof=_size)
_lock = threading.Lock()


@dataclass(eq=False)
class _Tab:
    """One open tab, as another tab of the same browser needs to know it to forget everything."""

    token: str
    drop_uploads: Callable[[], None]
    forgotten: bool = False


_tabs: WeakSet[_Tab] = WeakSet()


def recall() -> Project:
    with _lock:
        return _projects.get(st.context.cookies.get(COOKIE, "")) or Project()


def keep(project: Project) -> None:
    tab = st.session_state.tab
    if is_token(tab.token) and not tab.forgotten:
        with _lock:
            _projects[tab.token] = project


def check_in() -> None:
    """Starts every run of a page. A tab whose browser has been forgotten starts afresh."""
    tab = st.session_state.get("tab")
    if tab is not None and not tab.forgotten:
        return
    if tab is not None:
        # A new edition gives the widgets new keys, or the browser would send their old values again.
        edition = st.session_state.get("edition", 0) + 1
        st.session_state.clear()
        st.session_state.edition = edition
    token = st.context.cookies.get(COOKIE)
    # Streamlit has no public way to drop uploads. A test fails if this one stops working.
    context: Any = get_script_run_ctx()
    drop_uploads = partial(context.uploaded_file_mgr.remove_session_files, context.session_id)
    st.session_state.tab = tab = _Tab(str(token) if is_token(token) else context.session_id, drop_uploads)
    st.session_state.visitor = tab.token
    with _lock:
        _tabs.add(tab)


def forget() -> None:
    """Drop this browser's table, settings, uploads and results, in all its tabs."""
    this = st.session_state.tab
    with _lock:
        _projects.pop(this.token, None)
        tabs = [tab for tab in _tabs if tab.token == this.token]
    for tab in tabs:
        tab.forgotten = True
        tab.drop_uploads()
    jobs.RUNNER.forget(this.token)


def sweep() -> None:
    """Drop what has expired, which the cache otherwise does only when it is next written to."""
    with _lock:
        _projects.expire()
