"""The routes of a contest's viewer, and the access control in front of them."""

import io
import logging
from collections.abc import Callable, Iterable, Sequence

from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from vbattle_analysis.csv_safety import write_csv
from vbattle_gui.access import LOOPBACK, REFUSE_WEBSOCKET, Access
from vbattle_gui.contest.leaderboard import BoardCache, ContestPage, Log, Place
from vbattle_gui.contest.visitor_results import ContestInfo, VisitorResults
from vbattle_gui.results import REPLAY_ROUTES, battle_page, download, json_response
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.records.results import Replay

log = logging.getLogger(__name__)

_Handler = Callable[[VisitorResults, Request], Response]

_CSV_COLUMNS = ("rank", "name", "login", "elo", "elo_low", "elo_high", "wins", "losses", "draws")


class ContestAccess(Access):
    """The access policy of a contest, in which a token only says which entrant is looking.

    Nobody is trusted, even on loopback.
    """

    def __init__(
        self, contest_info: ContestInfo, host: str = LOOPBACK, *, names: Iterable[str] = ()
    ) -> None:
        super().__init__(host, names=names)
        self.token = None
        self.contest_info = contest_info

    def trusts(self, connection: HTTPConnection) -> bool:
        return False

    def cookie_for(self, token: str) -> str:
        """Return a cookie for any token, so that a shared browser forgets the last entrant."""
        return token if token.isascii() and len(token) <= 100 else "unknown"

    def visitor(self, connection: HTTPConnection) -> str | None:
        """Return the visitor's faction, or None. It is not cached, so revocation is immediate."""
        tokens = self.tokens_in(connection)
        return self.contest_info.holder_of(tokens[0]) if tokens else None


class VisitorRoute(Route):
    """A route whose handler is given only the results that its visitor may see."""

    def __init__(self, path: str, handler: _Handler, access: ContestAccess) -> None:
        def endpoint(request: Request) -> Response:
            try:
                visitor = access.visitor(request)
            except VBattleError as error:
                return _unavailable(error)
            try:
                return handler(VisitorResults(access.contest_info, visitor), request)
            except InputError:
                raise
            except VBattleError as error:
                return _unavailable(error)

        super().__init__(path, endpoint)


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


def contest_routes(access: ContestAccess) -> list[BaseRoute]:
    """Return the routes of a contest's API."""
    boards = BoardCache()

    def contest(results: VisitorResults, request: Request) -> Response:
        is_refused = results.visitor is None and bool(access.tokens_in(request))
        return json_response(ContestPage.of(results, is_refused))

    def board(results: VisitorResults, request: Request) -> Response:
        return json_response(boards.board(results, request.path_params["run"]))

    def standings(results: VisitorResults, request: Request) -> Response:
        shown, names = boards.board(results, request.path_params["run"]), results.names()
        text = io.StringIO()
        write_csv(text, _CSV_COLUMNS, (_csv_row(place, names) for place in shown.places))
        return download(text.getvalue().encode("utf-8-sig"), f"{shown.summary.key}.csv")

    handlers: dict[str, _Handler] = {
        "/api/contest": contest,
        "/api/runs/{run}": board,
        "/api/runs/{run}/standings.csv": standings,
        "/api/runs/{run}/log": _own_log,
        "/api/runs/{run}/battles": battle_page,
        **{path: _battle_as(respond) for path, respond in REPLAY_ROUTES.items()},
    }
    return [VisitorRoute(path, handler, access) for path, handler in handlers.items()]


def _csv_row(place: Place, names: dict[str, str]) -> list[object]:
    rating, score = place.rating, place.score
    return [
        *(place.rank, names.get(place.entrant, place.entrant), place.entrant),
        *((rating.elo, rating.low, rating.high) if rating else (None, None, None)),
        *((score.wins, score.losses, score.draws) if score else (0, 0, 0)),
    ]


def _own_log(results: VisitorResults, request: Request) -> Response:
    return json_response(Log(text=results.log(request.path_params["run"])))


def _battle_as(respond: Callable[[Replay], Response]) -> _Handler:
    return lambda results, request: respond(results.replay(**request.path_params))


def _unavailable(error: VBattleError) -> Response:
    """Log the error and answer without it, since it names the organiser's files and hosts."""
    log.warning("%s", error)
    return JSONResponse({"error": "the contest's records cannot be read just now"}, 503)
