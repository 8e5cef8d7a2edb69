"""The gateway: the contest's public STOMP port, which admits entrants and holds each to its limits.

Brokers read their logins only as they start, and cannot limit one login's subscriptions or
transactions. So the gateway checks the passwords, and passes on only an entrant's own frames.
"""

import asyncio
import hmac
import logging
import signal
import socket
import ssl
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from math import inf
from time import monotonic

from vbattle_broker import limits as entrant_limits
from vbattle_broker.config.settings import MAX_FRAME_BYTES
from vbattle_broker.destinations import Destinations
from vbattle_broker.endpoint import limits
from vbattle_broker.transport.frame_filter import FrameFilter
from vbattle_broker.transport.stomp_frames import FrameError, FrameSplitter, parse, write
from vbattle_contest.admin.tls_proxy import copy_stream
from vbattle_contest.folder import SETTINGS_FILE, Contest
from vbattle_schemas.errors import InputError, VBattleError

log = logging.getLogger(__name__)

ANONYMOUS_CONNECTIONS = 256
"""Of those that have yet to log in. One more closes the oldest from the busiest address."""
SUBSCRIPTIONS = 16
"""In the whole life of a connection."""
FRAMES_PER_SECOND = 1000
BYTES_PER_SECOND = 2 * entrant_limits.BYTES_PER_SECOND
"""For each entrant. Both are above what the ladder reads, so that they slow only a flood."""

_FRAMES_PER_LOGIN = 20  # A login costs the broker far more than a message does.
_REFRESH_SECONDS = 0.25
_CLOSE_SECONDS = 2
_OPEN_FILES = 20_000
_CHUNK_BYTES = 1 << 16
_NAMES = Destinations(contest=True)

Task = asyncio.Task[None]


class Gateway:
    """A TLS server in front of a contest's broker. It follows changes to the entrants."""

    def __init__(self, contest: Contest, host: str) -> None:
        """Listen at once. Raises VBattleError if it cannot, or if the certificate is unreadable."""
        self._contest = contest
        folder, port = contest.folder / "broker", contest.settings.tls_port
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            self._tls.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
        except OSError as error:
            advice = f"Run: vbattle contest update {contest.folder}"
            raise VBattleError(f"cannot read the key in {folder}: {error}. {advice}") from None
        try:
            self._listener = socket.create_server((host, port), backlog=socket.SOMAXCONN)
        except OSError as error:
            raise VBattleError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
        self._listener.setblocking(False)
        self._settings_read: bytes | None = None
        self._passwords = {each.login: each.password for each in contest.entrants}
        self._anonymous: dict[Task, str] = {}  # Oldest first, with each one's address.
        self._admitted: dict[str, list[Task]] = defaultdict(list)  # By login, oldest first.
        self._paid_at: dict[str, float] = {}

    async def serve_until(self, stop_signals: Iterable[int]) -> None:
        """Serve until one of the signals arrives."""
        loop, serving = asyncio.get_running_loop(), asyncio.create_task(self.serve())
        for number in stop_signals:  # A KeyboardInterrupt could land in any task.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(serving.cancel))
        with suppress(asyncio.CancelledError):
            await serving

    async def serve(self) -> None:
        """Serve until cancelled."""
        with self._listener:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._accept(tasks))
                while True:
                    self._refresh()
                    await asyncio.sleep(_REFRESH_SECONDS)

    def _refresh(self) -> None:
        """Read the logins if they have changed, and close the connections of those that ended."""
        try:
            content = (self._contest.folder / SETTINGS_FILE).read_bytes()
            if content == self._settings_read:
                return
            self._settings_read = content
            self._contest.refresh()
        except OSError:
            return
        except InputError as error:  # A typo in contest.json must not end the contest.
            log.warning("the logins stay as they were: %s", error)
            return
        passwords = {each.login: each.password for each in self._contest.entrants}
        if passwords != self._passwords:
            for login, _ in self._passwords.items() - passwords.items():
                for task in self._admitted[login]:
                    task.cancel()
            self._passwords = passwords
            log.info("the logins have changed: there are %d entrants", len(passwords))

    async def _accept(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            try:
                client, (address, _) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # Such as too many open files.
                await asyncio.sleep(_REFRESH_SECONDS)
                continue
            task = tasks.create_task(self._serve_apart(client))
            task.add_done_callback(lambda done: self._anonymous.pop(done, None))
            self._anonymous[task] = address
            await asyncio.sleep(0)  # The task now owns the socket, and others get their turn.
            if len(self._anonymous) > ANONYMOUS_CONNECTIONS:
                [(busiest, _)] = Counter(self._anonymous.values()).most_common(1)
                oldest = next(each for each, at in self._anonymous.items() if at == busiest)
                del self._anonymous[oldest]
                oldest.cancel()

    async def _serve_apart(self, client: socket.socket) -> None:
        """Keep an error from the task group, which would end every other connection."""
        try:
            await self._serve_client(client)
        except (OSError, EOFError):
            pass
        except Exception:
            log.exception("a connection failed")

    async def _serve_client(self, client: socket.socket) -> None:
        frames = FrameSplitter(MAX_FRAME_BYTES)
        with ExitStack() as stack:
            async with asyncio.timeout(limits.LOGIN_SECONDS):
                from_mind, to_mind = await self._handshake(client)
                stack.enter_context(closing(to_mind))
                try:
                    first = await _first_frame(from_mind, frames)
                    login = self._log_in(first, stack)
                except FrameError as error:
                    to_mind.write(_refusal(error))
                    return
            await self._pay(login, 0, _FRAMES_PER_LOGIN)
            await self._relay(login, first, frames, from_mind, to_mind)

    async def _handshake(
        self, client: socket.socket
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        transport, protocol = await loop.connect_accepted_socket(
            lambda: asyncio.StreamReaderProtocol(reader),
            client,
            ssl=self._tls,
            ssl_shutdown_timeout=_CLOSE_SECONDS,
        )
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)

    def _log_in(self, frame: bytes, stack: ExitStack) -> str:
        """Count this task as the entrant's until `stack` closes. Raises FrameError."""
        command, headers, _ = parse(frame)
        login, passcode = headers.get("login", ""), headers.get("passcode", "").encode()
        if command not in ("CONNECT", "STOMP"):
            raise FrameError("the first frame must be CONNECT")
        self._refresh()
        password = self._passwords.get(login)
        if password is None or not hmac.compare_digest(passcode, password.encode()):
            raise FrameError("the login or the passcode is wrong")
        task, own = asyncio.current_task(), self._admitted[login]
        assert task
        self._anonymous.pop(task, None)
        own.append(task)
        stack.callback(own.remove, task)
        for oldest in own[: -limits.SEAT_CONNECTIONS]:  # So a dead link never locks anyone out.
            oldest.cancel()
        return login

    async def _relay(
        self,
        login: str,
        first: bytes,
        frames: FrameSplitter,
        from_mind: asyncio.StreamReader,
        to_mind: asyncio.StreamWriter,
    ) -> None:
        """While the broker is down the connection just closes, and the mind tries again."""
        allowed = FrameFilter(
            {
                "VBATTLE_BROKER": self._contest.broker_url,
                "VBATTLE_REQUESTS": _NAMES.requests(login),
                "VBATTLE_REPLIES": _NAMES.replies(login),
            },
            most_subscriptions=SUBSCRIPTIONS,
        )
        broker = allowed.address
        from_broker, to_broker = await asyncio.open_connection(broker.host, broker.port)
        answering = asyncio.create_task(copy_stream(from_broker, to_mind))
        try:
            to_broker.write(allowed.rewrite(first))
            while True:
                while frame := frames.take():
                    await self._pay(login, 0, 1)
                    to_broker.write(allowed.rewrite(frame))
                    await to_broker.drain()
                if not (data := await from_mind.read(_CHUNK_BYTES)):
                    break
                frames.feed(data)
                await self._pay(login, len(data), 1)
                if not data.endswith(b"\0"):
                    to_broker.write(b"\n")  # Any byte from the mind is a heart-beat.
                    await to_broker.drain()
        except FrameError as error:
            to_mind.write(_refusal(error))
        finally:
            answering.cancel()
            to_broker.close()

    async def _pay(self, login: str, size: int, frames: int) -> None:
        """Wait until the entrant's allowance, which all their connections share, covers this."""
        now = monotonic()
        paid_at = max(self._paid_at.get(login, -inf), now - entrant_limits.BURST_SECONDS)
        cost = max(size / BYTES_PER_SECOND, frames / FRAMES_PER_SECOND)
        # An entrant whose logins are cut short by newer ones must not build up a debt.
        paid_at = self._paid_at[login] = min(paid_at + cost, now + entrant_limits.BURST_SECONDS)
        if paid_at > now:
            await asyncio.sleep(paid_at - now)


def allow_many_connections() -> None:
    """Raise this process's limit on open files, which is often less than a large class needs."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


async def _first_frame(stream: asyncio.StreamReader, frames: FrameSplitter) -> bytes:
    size = 0
    while not (frame := frames.take()):
        data = await stream.read(limits.LOGIN_BYTES - size)
        if not data:
            raise EOFError
        size += len(data)
        frames.feed(data)
    return frame


def _refusal(error: FrameError) -> bytes:
    return write("ERROR", {"message": "access refused"}, f"access refused: {error}\n".encode())
