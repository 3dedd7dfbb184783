"""Each browser's latest project, kept in the server's memory so that a refresh does not lose it.

A browser is known by a random cookie. Nothing is written to disk, and nothing about it is in the URL, so
a shared link gives nobody access.
"""

import secrets
import threading

import streamlit as st
from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.project import Project

COOKIE = "whycast_visitor"
KEEP_SECONDS = 12 * 3600
KEEP_BYTES = 512 * 2**20
_TOKEN_LENGTH = 64


def _size(project: Project) -> int:
    """Roughly the bytes held. The largest table counts as the whole allowance, so it is still kept."""
    dataset, size = project.dataset, 2**14
    if dataset is not None and dataset.sample is None:
        size += len(dataset.content or b"") + int(dataset.table.frame.memory_usage().sum())
    return min(size, KEEP_BYTES)


_projects: TTLCache[str, Project] = TTLCache(KEEP_BYTES, KEEP_SECONDS, getsizeof=_size)
_lock = threading.Lock()


def _is_token(value: object) -> bool:
    return isinstance(value, str) and len(value) == _TOKEN_LENGTH


def recall() -> Project:
    with _lock:
        return _projects.get(st.context.cookies.get(COOKIE, "")) or Project()


def keep(project: Project) -> None:
    if _is_token(token := st.context.cookies.get(COOKIE)):
        with _lock:
            _projects[str(token)] = project


def sweep() -> None:
    """Drop what has expired, which the cache otherwise does only when it is next written to."""
    with _lock:
        _projects.expire()


class VisitorCookie:
    """Middleware that gives a new browser its cookie: with the page, never with a cacheable file."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _is_token(HTTPConnection(scope).cookies.get(COOKIE)):
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if message["status"] == 304 or headers.get("content-type", "").startswith("text/html"):
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    token = secrets.token_hex(_TOKEN_LENGTH // 2)
                    headers.append("set-cookie", f"{COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax{secure}")
                    headers["cache-control"] = "no-store"
            await send(message)

        return await self.app(scope, receive, send_with_cookie)
