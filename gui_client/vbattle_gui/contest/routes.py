"""A contest's routes, and who gets through to them."""

import gzip
import io
import json
import logging
from collections.abc import Callable, Iterable, Sequence

from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from vbattle_analysis.csv_safety import write_csv
from vbattle_gui.access import LOOPBACK, Access
from vbattle_gui.contest.leaderboard import Boards, ContestPage, Log, Place
from vbattle_gui.contest.visitor_results import ContestInfo, VisitorResults
from vbattle_gui.export import page_text
from vbattle_gui.results import battle_page, json_response, replay_response
from vbattle_recorder.replay_files import replay_to_json
from vbattle_schemas.errors import InputError, VBattleError

log = logging.getLogger(__name__)

_BATTLE = "/api/runs/{run}/battles/{series:int}/{number:int}"
_CSV_COLUMNS = ("rank", "name", "login", "elo", "elo_low", "elo_high", "wins", "losses", "draws")


class ContestAccess(Access):
    """Nobody is trusted, even on loopback. A token only says which entrant is looking."""

    def __init__(
        self, contest_info: ContestInfo, host: str = LOOPBACK, *, names: Iterable[str] = ()
    ) -> None:
        super().__init__(host, names=names)
        self.token = None
        self.contest_info = contest_info

    def trusts(self, connection: HTTPConnection) -> bool:
        return False

    def cookie_for(self, token: str) -> str:
        """Any link replaces the last, so that a shared browser never shows an earlier entrant."""
        return token if token.isascii() and len(token) <= 100 else "unknown"

    def visitor(self, connection: HTTPConnection) -> str | None:
        """Asked anew at every request, so that revoking takes effect at once."""
        offers = self.offers(connection)
        return self.contest_info.holder_of(offers[0]) if offers else None


class VisitorRoute(Route):
    """A route that is given only what its visitor may see."""

    def __init__(
        self, path: str, show: Callable[[VisitorResults, Request], Response], access: ContestAccess
    ) -> None:
        def endpoint(request: Request) -> Response:
            try:
                visitor = access.visitor(request)
            except VBattleError as error:
                return _unavailable(error)
            try:
                return show(VisitorResults(access.contest_info, visitor), request)
            except InputError:
                raise
            except VBattleError as error:
                return _unavailable(error)

        super().__init__(path, endpoint)


class ClosedByDefault:
    """Middleware that turns away whatever is not for one of the open routes."""

    def __init__(
        self, app: ASGIApp, routes: Sequence[BaseRoute], files: Sequence[BaseRoute]
    ) -> None:
        self._app, self._routes, self._files = app, routes, files

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route(scope)(scope, receive, send)

    def _route(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "websocket":
            return WebSocketClose(1008)
        route = next((each for each in self._routes if each.matches(scope)[0] == Match.FULL), None)
        if isinstance(route, VisitorRoute) or any(route is each for each in self._files):
            return self._app
        return JSONResponse({"error": "a contest's viewer does not offer this"}, 403)


def contest_routes(access: ContestAccess) -> list[BaseRoute]:
    boards = Boards()

    def contest(gallery: VisitorResults, request: Request) -> Response:
        is_refused = gallery.visitor is None and bool(access.offers(request))
        return json_response(ContestPage.of(gallery, is_refused))

    def board(gallery: VisitorResults, request: Request) -> Response:
        return json_response(boards.board(gallery, request.path_params["run"]))

    def standings(gallery: VisitorResults, request: Request) -> Response:
        shown, names = boards.board(gallery, request.path_params["run"]), gallery.names()
        text = io.StringIO()
        write_csv(text, _CSV_COLUMNS, (_csv_row(place, names) for place in shown.places))
        return _download(text.getvalue().encode("utf-8-sig"), f"{shown.summary.key}.csv")

    shows: dict[str, Callable[[VisitorResults, Request], Response]] = {
        "/api/contest": contest,
        "/api/runs/{run}": board,
        "/api/runs/{run}/standings.csv": standings,
        "/api/runs/{run}/log": _own_log,
        "/api/runs/{run}/battles": battle_page,
        _BATTLE: _battle,
        f"{_BATTLE}.html": _battle_as_page,
        f"{_BATTLE}.vbr": _battle_as_file,
    }
    return [VisitorRoute(path, show, access) for path, show in shows.items()]


def _csv_row(place: Place, names: dict[str, str]) -> list[object]:
    rating, score = place.rating, place.score
    return [
        *(place.rank, names.get(place.entrant, place.entrant), place.entrant),
        *((rating.elo, rating.low, rating.high) if rating else (None, None, None)),
        *((score.wins, score.losses, score.draws) if score else (0, 0, 0)),
    ]


def _own_log(gallery: VisitorResults, request: Request) -> Response:
    return json_response(Log(text=gallery.log(request.path_params["run"])))


def _battle(gallery: VisitorResults, request: Request) -> Response:
    return replay_response(gallery.replay(**request.path_params))


def _battle_as_page(gallery: VisitorResults, request: Request) -> Response:
    replay = gallery.replay(**request.path_params)
    name = f"{replay.run}-{replay.series}-{replay.number}.html"
    return _download(page_text(replay).encode(), name)


def _battle_as_file(gallery: VisitorResults, request: Request) -> Response:
    replay = gallery.replay(**request.path_params)
    name = f"{replay.run}-{replay.series}-{replay.number}.vbr"
    return _download(gzip.compress(json.dumps(replay_to_json(replay)).encode(), 6), name)


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


def _unavailable(error: VBattleError) -> Response:
    """The cause names the organiser's files and hosts, so it goes only to their terminal."""
    log.warning("%s", error)
    return JSONResponse({"error": "the contest's records cannot be read just now"}, 503)
