"""The viewer as a web application."""

from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from vbattle_broker.transport import Transport
from vbattle_gui import page
from vbattle_gui.access import Access, Guard
from vbattle_gui.contest.routes import ClosedByDefault, ContestAccess, contest_routes
from vbattle_gui.relay import live_routes
from vbattle_gui.results import replay_response, result_routes
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import NotFoundError, Replay


def make_app(
    shown: ResultsReader | Replay,
    access: Access,
    routes: Sequence[BaseRoute] = (),
    transport: Transport | None = None,
) -> Starlette:
    """Serves the page, with a database's runs or one replay. `routes` get the same guard.

    With a transport, it also shows the battles that are running. With a ContestAccess it shows
    that contest, and nothing else.
    """
    page.require_page()
    data: Sequence[BaseRoute]
    if isinstance(access, ContestAccess):
        home, data = "contest", contest_routes(access)
    elif isinstance(shown, Replay):
        home, data = "replay", [Route("/api/replay", lambda request: replay_response(shown))]
    else:
        home, data = "runs", result_routes(shown, access)
    if transport is not None and home != "contest":
        home, routes = "live", [*routes, *live_routes(transport, access)]
    index = page.html(
        '<link rel="stylesheet" href="static/viewer.css">',
        f'<script src="static/viewer.js" data-home="{home}"></script>',
    )
    files = [
        Route("/", lambda request: HTMLResponse(index)),
        Mount("/static", StaticFiles(directory=page.STATIC)),
    ]
    app = Starlette(
        routes=[*files, *data, *routes],
        exception_handlers={VBattleError: _explain, HTTPException: _explain},
    )
    # The last to be added is the first to see a request.
    app.add_middleware(GZipMiddleware, compresslevel=1)
    if home == "contest":
        app.add_middleware(ClosedByDefault, app.routes, files)
    app.add_middleware(Guard, access)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    statuses = {NotFoundError: 404, InputError: 400, VBattleError: 503}
    status = next(status for kind, status in statuses.items() if isinstance(error, kind))
    return JSONResponse({"error": str(error)}, status)
