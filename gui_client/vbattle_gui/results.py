"""The routes that serve stored runs and their battles."""

import gzip
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from vbattle_gui.access import Access
from vbattle_gui.api_models import BattlePage, BattleRow, RunPage, RunSummary, replay_json
from vbattle_gui.export import page_text
from vbattle_recorder.replay_files import replay_to_json
from vbattle_schemas.errors import InputError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import BattleFilter, NotFoundError, Replay

MAX_RUNS = 200
PAGE_SIZE = 20


class _Paging(BaseModel):
    """The query of a request for a page of battles."""

    where: BattleFilter
    after_series: int = 0
    after_number: int | None = None
    latest_first: bool = False


def replay_response(replay: Replay) -> Response:
    return Response(replay_json(replay), media_type="application/json")


def page_download(replay: Replay) -> Response:
    return download(page_text(replay).encode(), f"{_file_stem(replay)}.html")


def _file_download(replay: Replay) -> Response:
    content = gzip.compress(json.dumps(replay_to_json(replay)).encode(), 6)
    return download(content, f"{_file_stem(replay)}.vbr")


def _file_stem(replay: Replay) -> str:
    return f"{quote(replay.run, safe='')}-{replay.series}-{replay.number}"


def download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


_BATTLE = "/api/runs/{run}/battles/{series:int}/{number:int}"
REPLAY_ROUTES = {
    _BATTLE: replay_response,
    f"{_BATTLE}.html": page_download,
    f"{_BATTLE}.vbr": _file_download,
}
"""Each path of a stored battle, with the function that answers with its replay."""


def result_routes(source: ResultsReader, access: Access) -> list[BaseRoute]:
    """Return the routes under /api/runs.

    Starlette calls each on a worker thread, so a slow query holds up no other.
    """

    def shows_seed(request: Request) -> bool:
        """Whether to send the seed, which predicts every roll of the battles still to come."""
        return access.trusts(request) or source.run(request.path_params["run"]).status == "finished"

    def runs(request: Request) -> Response:
        try:
            stored = source.runs()[:MAX_RUNS]
        except NotFoundError:  # The recorder has yet to make the database.
            stored = []
        summaries = [RunSummary.of(source, run) for run in stored]
        return JSONResponse([summary.model_dump(mode="json") for summary in summaries])

    def run(request: Request) -> Response:
        found = source.run(request.path_params["run"])
        return json_response(RunPage.of(source, found, shows_seed=shows_seed(request)))

    def battle(respond: Callable[[Replay], Response], request: Request) -> Response:
        replay = source.replay(**request.path_params)
        return respond(replay if shows_seed(request) else replace(replay, seed=None))

    return [
        Route("/api/runs", runs),
        Route("/api/runs/{run}", run),
        Route("/api/runs/{run}/battles", lambda request: battle_page(source, request)),
        *(Route(path, partial(battle, respond)) for path, respond in REPLAY_ROUTES.items()),
    ]


def battle_page(source: ResultsReader, request: Request) -> Response:
    """Answer a request for a page of battles. Raises InputError if its query is invalid."""
    query = dict(request.query_params)
    try:
        paging = _Paging.model_validate({**query, "where": query})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][-1]}: {problem['msg']}") from error
    after = None if paging.after_number is None else (paging.after_series, paging.after_number)
    key = request.path_params["run"]
    found = source.battles(
        key, paging.where, after=after, limit=PAGE_SIZE + 1, descending=paging.latest_first
    )
    rows = [BattleRow(**result._asdict()) for result in found[:PAGE_SIZE]]
    return json_response(BattlePage(battles=rows, more=len(found) > PAGE_SIZE))


def json_response(document: BaseModel) -> Response:
    return Response(document.model_dump_json(), media_type="application/json")
