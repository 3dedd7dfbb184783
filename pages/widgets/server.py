"""What happens around every page: start-up, and errors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from core.errors import InputError

from . import memory, show

MIDDLEWARE = [Middleware(memory.VisitorCookie)]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    yield


def serve(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · Whycast")
    try:
        page.run()
    except InputError as problem:
        show.error(str(problem))


def apologise(problem: Exception) -> bool:
    """Stand in for the traceback, which Streamlit writes to the server's log."""
    show.error(
        "Whycast ran into a fault of its own on this page. Your table and settings are safe. "
        "Try other settings or columns; the details are in the window where Whycast was started."
    )
    return True
