"""The viewer's ASGI application: the page, the API's routes and the middleware."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from vbattle_broker.transport import Transport
from vbattle_gui import page
from vbattle_gui.access import Access, AccessMiddleware
from vbattle_gui.contest.routes import contest_routes
from vbattle_gui.contest.visitors import AllowListMiddleware, ContestAccess
from vbattle_gui.relay import live_routes
from vbattle_gui.results import page_download, replay_response, result_routes
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import NotFoundError, Replay


def make_app(
    source: ResultsReader | Replay,
    access: Access,
    transport: Transport | None = None,
) -> Starlette:
    """Build the application that serves a database's runs, or one replay.

    With a transport, it also shows the battles that are running. With a ContestAccess it shows that
    contest, and nothing else. Raises VBattleError if the page has not been built.
    """
    page.require_page()
    api: list[BaseRoute]
    if isinstance(access, ContestAccess):
        home, api = "contest", contest_routes(access)
    elif isinstance(source, Replay):
        home = "replay"
        api = [
            Route("/api/replay", lambda request: replay_response(source)),
            Route("/api/replay.html", lambda request: page_download(source)),
        ]
    else:
        home, api = "runs", result_routes(source, access)
        if transport is not None:
            home, api = "live", api + live_routes(transport, source, access)
    index = page.html(
        '<link rel="stylesheet" href="static/viewer.css">',
        f'<script src="static/viewer.js" data-home="{home}"></script>',
    )
    files = [
        Route("/", lambda request: HTMLResponse(index)),
        Mount("/static", StaticFiles(directory=page.STATIC)),
    ]
    app = Starlette(
        routes=[*files, *api],
        exception_handlers={VBattleError: _error_response, HTTPException: _error_response},
    )
    # The last to be added is the first to see a request.
    app.add_middleware(GZipMiddleware, compresslevel=1)
    if home == "contest":
        app.add_middleware(AllowListMiddleware, app.routes, files)
    app.add_middleware(AccessMiddleware, access)
    return app


def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    statuses = {NotFoundError: 404, InputError: 400, VBattleError: 503}
    status = next(status for kind, status in statuses.items() if isinstance(error, kind))
    return JSONResponse({"error": str(error)}, status)
