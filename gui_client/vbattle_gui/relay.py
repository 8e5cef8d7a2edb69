"""The relay between pages' WebSockets and running engines' live messages."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION, WS_1012_SERVICE_RESTART
from starlette.websockets import WebSocket, WebSocketDisconnect

from vbattle_broker.live import RunDirectory, StreamSubscriber, read_request
from vbattle_broker.transport import BrokerError, Message, Transport
from vbattle_gui.access import Access
from vbattle_gui.api_models import LinkStatus, LiveRuns, Receipt
from vbattle_gui.backlog import Backlog
from vbattle_gui.results import json_response
from vbattle_gui.stream_filter import StreamFilter
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.messages import live

LINGER_SECONDS = 2.0
"""How long a page keeps control after it closes, so that a reload does not unpause the run."""

_MAX_QUEUED = 512


def live_routes(transport: Transport, source: ResultsReader, access: Access) -> list[BaseRoute]:
    """Return the routes under /api/live: the list of active runs, and a WebSocket for each."""
    directory = RunDirectory(transport)

    def runs(request: Request) -> Response:
        transport.check()
        return json_response(LiveRuns(broker_is_up=transport.is_up, runs=directory.runs()))

    def link_status(run: str, trusted: bool) -> LinkStatus:
        link = LinkStatus(broker_is_up=transport.is_up, trusted=trusted)
        if link.broker_is_up and all(status.run != run for status in directory.runs()):
            with suppress(VBattleError):  # The run is not stored, or the database is away.
                status = source.run(run).status
                link.ended = None if status == "running" else status
        return link

    async def relay(socket: WebSocket) -> None:
        await socket.accept()
        trusted = access.trusts(socket)
        link = partial(link_status, socket.path_params["run"], trusted)
        with suppress(BrokerError):  # The page tries again, and the list of runs gives the cause.
            await _SocketRelay(socket, transport, trusted, link).serve()

    return [Route("/api/live", runs), WebSocketRoute("/api/live/{run}", relay)]


class _SocketRelay:
    """The relay for one WebSocket, which the engine sees as one viewer with its own lease.

    Calls to the transport may wait for the broker, so they are made on worker threads.
    """

    def __init__(
        self,
        socket: WebSocket,
        transport: Transport,
        trusted: bool,
        link_status: Callable[[], LinkStatus],
    ) -> None:
        side = socket.query_params.get("side", "")
        self._socket = socket
        self._link_status = link_status
        self._trusted = trusted
        self._subscriber = StreamSubscriber(transport, socket.path_params["run"], control=trusted)
        self._filter = StreamFilter(
            trusted=trusted,
            faction=socket.query_params.get("faction"),
            side=int(side[:3]) if side.isdecimal() else None,
        )
        self._backlog = Backlog()
        self._must_restart = False
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[Message] = asyncio.Queue()

    async def serve(self) -> None:
        """Relay in both directions until the socket closes."""
        await asyncio.to_thread(self._subscriber.attach, self._enqueue)
        forwarding = asyncio.create_task(self._forward_reports())
        try:
            code = await self._forward_requests()
            forwarding.cancel()
            if self._trusted and code != WS_1012_SERVICE_RESTART:
                await asyncio.sleep(LINGER_SECONDS)
        finally:
            forwarding.cancel()
            await asyncio.to_thread(self._subscriber.leave)

    def _enqueue(self, message: Message) -> None:
        """Queue a message, from any thread. A page that lags loses some, and gets a snapshot."""
        if self._queue.qsize() < _MAX_QUEUED and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._queue.put_nowait, message)

    async def _forward_requests(self) -> int:
        """Pass on the page's requests, and return the code with which its socket closed."""
        while (message := await self._socket.receive())["type"] != "websocket.disconnect":
            text = message.get("text") or ""
            if _is_receipt(text):
                self._must_restart |= self._backlog.confirm()
                continue
            if not self._trusted:
                await self._socket.close(WS_1008_POLICY_VIOLATION, "control needs the token")
                return WS_1008_POLICY_VIOLATION
            request = read_request(text)
            if isinstance(request, live.AskSnapshot | live.Pace | live.Step | live.Answer):
                request.viewer = self._subscriber.name
                await asyncio.to_thread(self._subscriber.send, request)
        return int(message.get("code", 0))

    async def _forward_reports(self) -> None:
        """Send the engine's reports to the page, and renew the lease at every pulse."""
        pulse_due = 0.0
        with suppress(WebSocketDisconnect, BrokerError):
            while True:
                if monotonic() >= pulse_due:
                    pulse_due = monotonic() + live.PULSE_SECONDS
                    await self._pulse()
                with suppress(TimeoutError):
                    async with asyncio.timeout(pulse_due - monotonic()):
                        message = await self._queue.get()
                    await self._forward(message)

    async def _pulse(self) -> None:
        await asyncio.to_thread(self._subscriber.renew)
        link = await asyncio.to_thread(self._link_status)
        self._backlog.pulse()
        await self._socket.send_text(link.model_dump_json())

    async def _forward(self, message: Message) -> None:
        is_skipping = self._backlog.is_skipping
        if self._must_restart:
            self._must_restart = False
            await asyncio.to_thread(self._subscriber.restart)
        report = await asyncio.to_thread(self._subscriber.read, message)
        if report is None or (is_skipping and isinstance(report, live.Streamed)):
            return
        for text in await asyncio.to_thread(self._filter.texts_for, report):
            # A snapshot does not count, or a large one would only lead to another.
            self._backlog.add(len(text) if isinstance(report, live.Events) else 0)
            await self._socket.send_text(text)


def _is_receipt(text: str) -> bool:
    try:
        Receipt.model_validate_json(text)
    except ValidationError:
        return False
    return True
