"""Access control for a contest's site: who a visitor is, and which routes they may use."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vbattle_gui.access import LOOPBACK, REFUSE_WEBSOCKET, Access
from vbattle_gui.contest.contest_info import ORGANISER, ContestActions, ContestInfo
from vbattle_gui.contest.private_pages import MOST_UPLOAD_BYTES, MOST_UPLOAD_FILES
from vbattle_gui.contest.visitor_results import VisitorResults
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.records.results import NotFoundError

log = logging.getLogger(__name__)

Handler = Callable[[VisitorResults, Request], Response]
Audience = Literal["anyone", "entrant", "organiser"]

CHANGE_HEADER = "X-Requested-With"
"""A request that changes something must have it. No form can, and no other site's script."""
_MOST_JSON_BYTES = 10_000
_PART_HEADER_BYTES = 1200
_SILENT_SECONDS = 30


class ContestAccess(Access):
    """The access policy of a contest, in which a token only says who is looking.

    Nobody is trusted to control an engine, even on loopback.
    """

    def __init__(
        self,
        contest_info: ContestInfo,
        actions: ContestActions,
        host: str = LOOPBACK,
        *,
        names: Iterable[str] = (),
    ) -> None:
        super().__init__(host, names=names)
        self.token = None
        self.contest_info, self.actions = contest_info, actions

    def trusts(self, connection: HTTPConnection) -> bool:
        return False

    def cookie_for(self, token: str) -> str:
        """Return a cookie for any token, so that a shared browser forgets the last entrant."""
        return token if token.isascii() and len(token) <= 100 else "unknown"

    def results_for(self, request: Request) -> VisitorResults:
        """Return what the visitor may see. It is not cached, so revocation is immediate.

        The organiser may add `?as=LOGIN`, to see what is that entrant's.
        """
        info, tokens = self.contest_info, self.tokens_in(request)
        holder = info.holder_of(tokens[0]) if tokens else None
        if holder != ORGANISER:
            return VisitorResults(info, holder)
        if (login := request.query_params.get("as")) not in (None, *info.people()):
            raise NotFoundError("there is no such entrant")
        return VisitorResults(info, login, is_organiser=True)


class VisitorRoute(Route):
    """A route for an audience, whose handler is given the results that its visitor may see.

    A route that `takes` a body is a POST. The body is read only once the visitor is known, and only
    up to a limit. Its handler finds it in `request.state.body`.
    """

    def __init__(
        self,
        path: str,
        handler: Handler,
        access: ContestAccess,
        audience: Audience = "anyone",
        takes: Literal["json", "files"] | None = None,
    ) -> None:
        self.audience, self._takes = audience, takes
        self._handler, self._access = handler, access
        self._uploading: set[str | None] = set()
        super().__init__(path, self._answer, methods=["POST" if takes else "GET"])

    async def _answer(self, request: Request) -> Response:
        results = None
        try:
            results = await run_in_threadpool(self._access.results_for, request)
            self._check(results, request)
            if self._takes == "files":
                return await self._take_files(results, request)
            if self._takes:
                request.state.body = await _limited(request, _MOST_JSON_BYTES).body()
            return await run_in_threadpool(self._handler, results, request)
        except ClientDisconnect:
            return Response(status_code=400)
        except InputError:
            raise
        except VBattleError as error:
            if results and results.is_organiser:
                raise
            return _unavailable(error)

    def _check(self, results: VisitorResults, request: Request) -> None:
        if self._takes and CHANGE_HEADER not in request.headers:
            raise HTTPException(403, f"a change needs the header {CHANGE_HEADER}")
        if self.audience == "organiser" and not results.is_organiser:
            raise HTTPException(403, "this needs the organiser's link")
        is_impersonation = bool(self._takes and results.is_organiser)
        if self.audience == "entrant" and (results.visitor is None or is_impersonation):
            raise HTTPException(403, "this needs an entrant's link, which is in their file")

    async def _take_files(self, results: VisitorResults, request: Request) -> Response:
        if results.visitor in self._uploading:
            raise HTTPException(429, "another upload of yours is still arriving")
        self._uploading.add(results.visitor)
        try:
            limited = _limited(request, MOST_UPLOAD_BYTES + MOST_UPLOAD_FILES * _PART_HEADER_BYTES)
            async with limited.form(max_files=MOST_UPLOAD_FILES, max_fields=0) as form:
                request.state.body = form
                return await run_in_threadpool(self._handler, results, request)
        finally:
            self._uploading.discard(results.visitor)


class AllowListMiddleware:
    """ASGI middleware that refuses every request except for a VisitorRoute or the page's files."""

    def __init__(
        self, app: ASGIApp, routes: Sequence[BaseRoute], files: Sequence[BaseRoute]
    ) -> None:
        self._app, self._routes, self._files = app, routes, files

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route(scope)(scope, receive, send)

    def _route(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "websocket":
            return REFUSE_WEBSOCKET
        route = next((each for each in self._routes if each.matches(scope)[0] == Match.FULL), None)
        if isinstance(route, VisitorRoute) or any(route is each for each in self._files):
            return self._app
        return JSONResponse({"error": "a contest's viewer does not offer this"}, 403)


def _limited(request: Request, most: int) -> Request:
    """Return the request with a body that is refused if it is too long, or stops arriving."""
    too_long = HTTPException(413, f"the request is over {most:,} bytes")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_long
    received = 0

    async def receive() -> Message:
        nonlocal received
        try:
            message = await asyncio.wait_for(request.receive(), _SILENT_SECONDS)
        except TimeoutError:
            raise HTTPException(408, "the rest of the request did not arrive") from None
        received += len(message.get("body", b""))
        if received > most:
            raise too_long
        return message

    return Request(request.scope, receive)


def _unavailable(error: VBattleError) -> Response:
    """Log the error and answer without it, since it names the organiser's files and hosts."""
    log.warning("%s", error)
    return JSONResponse({"error": "the contest's records cannot be read just now"}, 503)
