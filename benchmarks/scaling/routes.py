"""The jobs of `vbattle view`, and of its routes outside a contest, each fetched over loopback."""

import json
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tenacity import retry, stop_after_delay, wait_fixed
from websockets.sync.client import connect

from benchmarks.scaling import inputs
from benchmarks.scaling.commands import vbattle
from benchmarks.scaling.inputs import Fields, stored
from benchmarks.scaling.jobs import Action, job
from vbattle_broker.transport.local import LocalTopics
from vbattle_gui.server import Viewer
from vbattle_launch.servers import free_port
from vbattle_recorder.store import Store
from vbattle_runner.live.broadcast import Broadcast
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner

RUN = "/api/runs/{run}"
BATTLE = RUN + "/battles/{series:int}/{number:int}"
FILE_ROUTES = ("/", "/static", "/api/replay", "/api/replay.html")


def fetch(port: int, path: str, body: bytes | None = None, kind: str = "application/json") -> None:
    """Get a path, or post a body to it."""
    headers = {"Accept-Encoding": "gzip", "Content-Type": kind, "X-Requested-With": "benchmark"}
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        answer = response.read()
    if response.status >= 300:
        raise RuntimeError(f"{path} gave {response.status}: {answer[:200]!r}")


def path_of(route: str, store: Store) -> str:
    """A route's path for the latest run, its first battle and a contest's first entrant."""
    path = route.replace("{run}", store.run().key).replace("{login}", "e0")
    return path.replace("{series:int}/{number:int}", "0/0")


def add(
    route: str,
    usual: int,
    unit: str,
    database: Callable[[int], str],
    query: str = "",
    times: int = 5,
) -> None:
    @job(f"viewer: {route}", usual, unit, query)
    def steps(size: int) -> Iterator[Action]:
        with Store(database(size)) as store, Viewer(store, port=0) as viewer:
            fetch(viewer.port, "/")  # By now the server has started.
            path = path_of(route + query, store)
            yield lambda: [fetch(viewer.port, path) for _ in range(times)]


def of(fields_for: Callable[[int], Fields]) -> Callable[[int], str]:
    return lambda size: stored(fields_for(size))


add("/api/runs", 10, "runs", lambda n: stored(inputs.duels(2), runs=n))
add(RUN, 20_000, "battles", of(inputs.duels))
add(RUN, 20, "series", of(inputs.learning))
add(RUN, 500, "pairs", of(inputs.pairs), times=1)
add(RUN + "/battles", 20_000, "battles", of(inputs.duels))
add(RUN + "/battles", 20_000, "battles", of(inputs.duels), "?has_faults=true")
add(RUN + "/battles", 500, "pairs", of(inputs.pairs), "?winner=e1")
for suffix in ("", ".html", ".vbr"):
    add(BATTLE + suffix, 500, "warriors", of(inputs.armies), times=1)
add(BATTLE, 20_000, "ticks", of(inputs.long_duel), times=1)


@job(("vbattle view", *(f"replay viewer: {path}" for path in FILE_ROUTES)), 500, "warriors", "FILE")
def view_file(warriors: int) -> Iterator[Action]:
    vbattle(f"export --db {stored(inputs.armies(warriors))} --battle 0 -o battle.vbr")
    port = free_port()

    def visit_and_stop() -> None:
        try:
            retry(wait=wait_fixed(0.2), stop=stop_after_delay(60))(fetch)(port, "/")
            for path in FILE_ROUTES:
                fetch(port, path.replace("/static", "/static/viewer.js"))
            Path("visited").touch()
        finally:
            os.kill(os.getpid(), signal.SIGTERM)

    yield lambda: (
        threading.Thread(target=visit_and_stop).start(),
        vbattle(f"view battle.vbr --port {port}"),
    )
    assert Path("visited").exists()


@job(("live viewer: /api/live/{run}", "live viewer: /api/live"), 300, "warriors")
def live(warriors: int) -> Iterator[Action]:
    topics, kinds = LocalTopics(), []
    with (
        Store(stored(inputs.duels(2))) as store,
        Viewer(store, port=0, transport=topics) as viewer,
        TournamentRunner(load_tournament(inputs.armies(warriors))) as runner,
        connect(
            f"ws://127.0.0.1:{viewer.port}/api/live/{runner.record.key}", proxy=None, max_size=None
        ) as page,
    ):

        def read_until(field: str, value: object) -> None:
            while (message := json.loads(page.recv(60))).get(field) != value:
                kinds.append(message["type"])

        def watch() -> None:
            reader = threading.Thread(target=read_until, args=("phase", "over"))
            with Broadcast(runner, topics) as broadcast:
                runner.on_series = broadcast.watch
                page.send(json.dumps({"type": "pace", "viewer": "page", "speed": 1000}))
                read_until("speed", 1000)
                reader.start()
                runner.play()
                fetch(viewer.port, "/api/live")
            reader.join()

        yield watch
    assert {"snapshot", "events"} <= set(kinds), kinds
