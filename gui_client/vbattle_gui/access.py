"""Access control: who may reach the viewer, and who may do more than read results."""

import ipaddress
import secrets
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from vbattle_gui.page import BASE_POLICY

LOOPBACK = "127.0.0.1"
REFUSE_WEBSOCKET = WebSocketClose(WS_1008_POLICY_VIOLATION)
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        f"{BASE_POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Access:
    """A viewer's access policy: the host names that it answers to, and its token.

    On loopback everyone is trusted. On any other address, only those who hold the token are.
    `names` are further host names by which browsers may reach the viewer.
    """

    def __init__(
        self, host: str = LOOPBACK, *, names: Iterable[str] = (), token: str | None = None
    ) -> None:
        address = _ip_address(host)
        self.host = host
        self.is_secure = False
        """Whether browsers come over HTTPS, and so must never send their cookie without it."""
        self.origins: set[str] = set()
        """Where a proxy that rewrites the Host header serves the page."""
        self.is_local = address.is_loopback if address else host == "localhost"
        self._names = {name.lower() for name in ("localhost", host, *names)}
        if not self.is_local:
            self._names.add(socket.gethostname().lower())
        # Further names mean a proxy, through which others reach even a viewer on loopback.
        is_private = self.is_local and self._names <= {"localhost", host}
        self.token = token or (None if is_private else secrets.token_urlsafe(16))

    def trusts(self, connection: HTTPConnection) -> bool:
        """Whether a request or WebSocket may pace an engine, play, or watch a running battle."""
        return self.token is None or any(map(self._is_own_token, self.tokens_in(connection)))

    def tokens_in(self, connection: HTTPConnection) -> list[str]:
        """Return the tokens in a request's query, bearer header and cookie, in that order."""
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        tokens = [
            connection.query_params.get("token", ""),
            bearer if scheme.lower() == "bearer" else "",
            connection.cookies.get(_cookie_name(connection), ""),
        ]
        return [token for token in tokens if token]

    def cookie_for(self, token: str) -> str | None:
        """Return the cookie to set when a browser opens a link with this token, if any."""
        return token if self._is_own_token(token) else None

    def _is_own_token(self, token: str) -> bool:
        own = self.token
        return own is not None and secrets.compare_digest(token.encode(), own.encode())

    def refusal_reason(self, connection: HTTPConnection) -> str | None:
        """Return why a request looks like a cross-site one, or None if it may be served."""
        host = connection.headers.get("host", "").lower()
        origin = connection.headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # DNS rebinding lets another site point its name at this server, but needs a name.
        if name not in self._names and _ip_address(name) is None:
            return "This viewer does not answer to that host name. Start it with --allow-host NAME."
        own_origins = {f"http://{host}", f"https://{host}", *self.origins}
        if origin is not None and origin.lower() not in own_origins:
            return "This viewer does not answer other sites."
        return None


class AccessMiddleware:
    """ASGI middleware that applies an Access, and adds security headers to every response."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        app = self._app if scope["type"] == "lifespan" else self._route(HTTPConnection(scope))
        await app(scope, receive, send_with_headers)

    def _route(self, connection: HTTPConnection) -> ASGIApp:
        is_http = connection.scope["type"] == "http"
        if reason := self._access.refusal_reason(connection):
            return PlainTextResponse(reason, 403) if is_http else REFUSE_WEBSOCKET
        if is_http and connection.scope["path"] == "/" and "token" in connection.query_params:
            return self._move_token_to_cookie(connection)
        return self._app

    def _move_token_to_cookie(self, connection: HTTPConnection) -> Response:
        """Redirect to an address without the token, so that users can safely share its links."""
        token = self._access.cookie_for(connection.query_params["token"])
        response = RedirectResponse("./", 303)
        if token is not None:
            response.set_cookie(
                _cookie_name(connection),
                token,
                secure=self._access.is_secure,
                httponly=True,
                samesite="strict",
            )
        return response


def _cookie_name(connection: HTTPConnection) -> str:
    """Return a name with the port in it, as a browser shares cookies among a host's ports."""
    _, port = connection.scope.get("server") or ("", "")
    return f"vbattle-token-{port}"


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
