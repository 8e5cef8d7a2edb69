"""The viewer's HTTP server, which runs in the calling thread or in the background."""

import errno
import socket
import threading
from pathlib import Path
from typing import Self
from urllib.parse import quote

import uvicorn

from vbattle_broker.transport import Transport
from vbattle_gui.access import LOOPBACK, Access
from vbattle_gui.app import make_app
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import Replay

DEFAULT_PORT = 8000


class Viewer:
    """A web server that shows stored runs or one replay and, given a transport, running battles.

    Call `serve`, or use a `with` block to serve from a background thread. The socket listens from
    construction, so the link works at once. Without a `port` it takes 8000, or any free port if
    that one is taken. Raises VBattleError if it cannot listen, or the page has not been built.
    """

    def __init__(
        self,
        source: ResultsReader | Replay,
        access: Access | None = None,
        port: int | None = None,
        *,
        transport: Transport | None = None,
        public_url: str | None = None,
        tls: tuple[Path, Path] | None = None,
    ) -> None:
        """With `tls`, a PEM certificate and its key, it speaks only HTTPS."""
        self.access = access or Access()
        self.app = make_app(source, self.access, transport)
        self._public_url, self._scheme = public_url, "https" if tls else "http"
        self.access.is_secure = (public_url or self._scheme).startswith("https")
        self._socket = _listen(self.access.host, port)
        self.port: int = self._socket.getsockname()[1]
        # No access log, since a request may hold the token.
        config = uvicorn.Config(
            self.app,
            log_config=None,
            access_log=False,
            ssl_certfile=tls[0] if tls else None,
            ssl_keyfile=str(tls[1]) if tls else None,
            lifespan="off",
            timeout_graceful_shutdown=2,
            ws_max_size=1 << 20,
            # A browser that has vanished must not keep an engine paused for long.
            ws_ping_interval=5,
            ws_ping_timeout=10,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self.serve, name="viewer", daemon=True)

    def link(self, run: str | None = None, *, live: bool = False) -> str:
        """Return the URL, with any token, of the first page or of a run's results or battle."""
        host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(self.access.host, self.access.host)
        address = f"[{host}]" if ":" in host else host
        query = f"?token={quote(self.access.token, safe='')}" if self.access.token else ""
        base = (self._public_url or f"{self._scheme}://{address}:{self.port}").rstrip("/")
        page = f"#/{'live' if live else 'runs'}/{quote(run)}" if run else ""
        return f"{base}/{query}{page}"

    def serve(self) -> None:
        """Serve in this thread until interrupted."""
        self._server.run([self._socket])

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        self._socket.close()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted = DEFAULT_PORT if port is None else port
    try:
        listener = socket.create_server((host, wanted), family=family)
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        if is_taken and port is None:
            return _listen(host, 0)
        cause = "the port is taken. Choose another with --port" if is_taken else error.strerror
        raise VBattleError(f"cannot listen on {host!r}, port {wanted}: {cause}") from error
    # Connections inherit this. Without it each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
