"""Joins pages to running engines. Each WebSocket is one viewer, with a lease of its own."""

import asyncio
from contextlib import suppress
from time import monotonic

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION, WS_1012_SERVICE_RESTART
from starlette.websockets import WebSocket, WebSocketDisconnect

from vbattle_broker.live import RunDirectory, StreamSubscriber, read_request
from vbattle_broker.transport import BrokerError, Message, Transport
from vbattle_gui.access import Access
from vbattle_gui.api_models import LinkStatus, LiveRuns
from vbattle_gui.results import json_response
from vbattle_gui.stream_filter import StreamFilter
from vbattle_schemas.messages import live

LINGER_SECONDS = 2.0
"""Control outlasts a page by this long, or a reload would let the run finish."""

_BACKLOG = 512


def live_routes(transport: Transport, access: Access) -> list[BaseRoute]:
    directory = RunDirectory(transport)

    def runs(request: Request) -> Response:
        transport.check()
        return json_response(LiveRuns(broker_is_up=transport.is_up, runs=directory.runs()))

    async def follow(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(BrokerError):  # The page tries again, and the list of runs gives the cause.
            await _SocketRelay(socket, transport, access.trusts(socket)).serve()

    return [Route("/api/live", runs), WebSocketRoute("/api/live/{run}", follow)]


class _SocketRelay:
    """Calls to the transport may wait for the broker, so they are made on worker threads."""

    def __init__(self, socket: WebSocket, transport: Transport, trusted: bool) -> None:
        side = socket.query_params.get("side", "")
        self._socket = socket
        self._transport = transport
        self._trusted = trusted
        self._follower = StreamSubscriber(transport, socket.path_params["run"], control=trusted)
        self._screen = StreamFilter(
            trusted=trusted, side=int(side[:3]) if side.isdecimal() else None
        )
        self._loop = asyncio.get_running_loop()
        self._arrived: asyncio.Queue[Message] = asyncio.Queue()

    async def serve(self) -> None:
        await asyncio.to_thread(self._follower.attach, self._deliver)
        showing = asyncio.create_task(self._show())
        try:
            code = await self._listen()
            showing.cancel()
            if self._trusted and code != WS_1012_SERVICE_RESTART:
                await asyncio.sleep(LINGER_SECONDS)
        finally:
            showing.cancel()
            await asyncio.to_thread(self._follower.leave)

    def _deliver(self, message: Message) -> None:
        """A page that cannot keep up loses messages, and then starts again from a snapshot."""
        if self._arrived.qsize() < _BACKLOG and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._arrived.put_nowait, message)

    async def _listen(self) -> int:
        """Pass on the page's requests, and return the code with which its socket closed."""
        while (message := await self._socket.receive())["type"] != "websocket.disconnect":
            if not self._trusted:
                await self._socket.close(WS_1008_POLICY_VIOLATION, "control needs the token")
                return WS_1008_POLICY_VIOLATION
            request = read_request(message.get("text") or "")
            if isinstance(request, live.AskSnapshot | live.Pace | live.Step | live.Answer):
                request.viewer = self._follower.name
                await asyncio.to_thread(self._follower.send, request)
        return int(message.get("code", 0))

    async def _show(self) -> None:
        due = 0.0
        with suppress(WebSocketDisconnect, BrokerError):
            while True:
                if monotonic() >= due:
                    due = monotonic() + live.PULSE_SECONDS
                    link = LinkStatus(broker_is_up=self._transport.is_up, trusted=self._trusted)
                    await self._socket.send_text(link.model_dump_json())
                    await asyncio.to_thread(self._follower.pulse)
                with suppress(TimeoutError):
                    async with asyncio.timeout(due - monotonic()):
                        message = await self._arrived.get()
                    for text in await asyncio.to_thread(self._texts, message):
                        await self._socket.send_text(text)

    def _texts(self, message: Message) -> list[str]:
        report = self._follower.read(message)
        return self._screen.show(report) if report else []
