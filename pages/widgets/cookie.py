"""The random cookie by which a browser is known."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "whycast_visitor"
_TOKEN_LENGTH = 64


def is_token(value: object) -> bool:
    return isinstance(value, str) and len(value) == _TOKEN_LENGTH


class VisitorCookie:
    """Middleware that gives a new browser its cookie: with the page, never with a cacheable file."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_token(HTTPConnection(scope).cookies.get(COOKIE)):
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
