"""The routes of a contest's site: for anyone, for an entrant, and for the organiser."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from vbattle_gui.contest.contest_info import ContestOptions
from vbattle_gui.contest.leaderboard import BoardCache, ContestPage, Log
from vbattle_gui.contest.own_results import OwnResults
from vbattle_gui.contest.private_pages import OrganiserPage, OwnPage
from vbattle_gui.contest.visitor_results import VisitorResults
from vbattle_gui.contest.visitors import ContestAccess, Handler, VisitorRoute
from vbattle_gui.results import REPLAY_ROUTES, battle_page, download, json_response
from vbattle_schemas.errors import InputError
from vbattle_schemas.records.results import NotFoundError, Replay

_Body = TypeVar("_Body", bound=BaseModel)


class _AliasChange(BaseModel):
    alias: str


class _EntrantChange(BaseModel):
    name: str | None = None
    alias: str | None = None


class _RoundChange(BaseModel):
    name: str | None = None
    published: bool | None = None


def contest_routes(access: ContestAccess) -> list[BaseRoute]:
    """Return the routes of a contest's API."""
    boards = BoardCache(access.contest_info)
    return [
        *_public_routes(access, boards),
        *_entrant_routes(access, boards),
        *_organiser_routes(access),
    ]


def _public_routes(access: ContestAccess, boards: BoardCache) -> list[VisitorRoute]:
    info = access.contest_info

    def contest(results: VisitorResults, request: Request) -> Response:
        is_known = results.visitor is not None or results.is_organiser
        is_refused = not is_known and bool(access.tokens_in(request))
        return json_response(ContestPage.of(info, results, is_refused))

    def board(results: VisitorResults, request: Request) -> Response:
        return json_response(boards.board(results, request.path_params["run"]))

    def meetings(results: VisitorResults, request: Request) -> Response:
        entrant = request.query_params.get("entrant", "")
        return json_response(boards.meetings(results, request.path_params["run"], entrant))

    def standings(results: VisitorResults, request: Request) -> Response:
        shown = boards.board(results, request.path_params["run"])
        content = info.as_csv(shown, is_for_organiser=results.is_organiser)
        return download(content, f"{shown.summary.key}.csv")

    handlers: dict[str, Handler] = {
        "/api/contest": contest,
        "/api/rules": lambda *_: json_response(info.rules()),
        "/api/practice.json": lambda *_: download(info.practice().encode(), "practice.json"),
        "/api/runs/{run}": board,
        "/api/runs/{run}/meetings": meetings,
        "/api/runs/{run}/standings.csv": standings,
        "/api/runs/{run}/log": _own_log,
        "/api/runs/{run}/battles": battle_page,
        **{path: _battle_as(respond) for path, respond in REPLAY_ROUTES.items()},
    }
    return [VisitorRoute(path, handler, access) for path, handler in handlers.items()]


def _entrant_routes(access: ContestAccess, boards: BoardCache) -> list[VisitorRoute]:
    info, actions = access.contest_info, access.actions

    def page(results: VisitorResults, request: Request) -> Response:
        return json_response(OwnPage.of(info, str(results.visitor)))

    def own_results(results: VisitorResults, request: Request) -> Response:
        run = results.run(request.path_params["run"])
        return json_response(OwnResults.of(info, results, run, boards.statistics(results, run)))

    def alias(results: VisitorResults, request: Request) -> Response:
        actions.change_entrant(str(results.visitor), None, _body(request, _AliasChange).alias)
        return _done()

    def hand_in(results: VisitorResults, request: Request) -> Response:
        files = [(each.filename or "", each.file) for _, each in request.state.body.multi_items()]
        actions.hand_in(str(results.visitor), files)
        return _done()

    return [
        VisitorRoute("/api/own", page, access, "entrant"),
        VisitorRoute("/api/runs/{run}/own", own_results, access, "entrant"),
        VisitorRoute("/api/own/alias", alias, access, "entrant", "json"),
        VisitorRoute("/api/own/hand-in", hand_in, access, "entrant", "files"),
    ]


def _organiser_routes(access: ContestAccess) -> list[VisitorRoute]:
    info, actions = access.contest_info, access.actions

    def login_in(request: Request) -> str:
        if (login := request.path_params["login"]) not in info.people():
            raise NotFoundError("there is no such entrant")
        return str(login)

    def page(results: VisitorResults, request: Request) -> Response:
        return json_response(OrganiserPage.of(info, results, actions.grading()))

    def hand_in(results: VisitorResults, request: Request) -> Response:
        return download(info.zipped_hand_in(login := login_in(request)), f"{login}.zip")

    def change_options(results: VisitorResults, request: Request) -> Response:
        actions.change_options(_body(request, ContestOptions))
        return _done()

    def change_entrant(results: VisitorResults, request: Request) -> Response:
        change = _body(request, _EntrantChange)
        actions.change_entrant(login_in(request), change.name, change.alias)
        return _done()

    def change_round(results: VisitorResults, request: Request) -> Response:
        change = _body(request, _RoundChange)
        actions.change_round(request.path_params["run"], change.name, change.published)
        return _done()

    def delete_round(results: VisitorResults, request: Request) -> Response:
        actions.delete_round(request.path_params["run"])
        return _done()

    def grade(results: VisitorResults, request: Request) -> Response:
        actions.start_grading()
        return _done()

    reads: dict[str, Handler] = {"": page, "/hand-ins/{login}.zip": hand_in}
    changes: dict[str, Handler] = {
        "/options": change_options,
        "/entrants/{login}": change_entrant,
        "/runs/{run}": change_round,
        "/runs/{run}/delete": delete_round,
        "/grade": grade,
    }
    return [
        VisitorRoute(
            f"/api/organiser{path}", handler, access, "organiser", None if path in reads else "json"
        )
        for path, handler in (reads | changes).items()
    ]


def _body(request: Request, model: type[_Body]) -> _Body:
    try:
        return model.model_validate_json(request.state.body)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(": ".join([*map(str, problem["loc"]), problem["msg"]])) from None


def _done() -> Response:
    return Response(status_code=204)


def _own_log(results: VisitorResults, request: Request) -> Response:
    return json_response(Log(text=results.log(request.path_params["run"])))


def _battle_as(respond: Callable[[Replay], Response]) -> Handler:
    return lambda results, request: respond(results.replay(**request.path_params))
