"""Remote minds against a bare stomp.py echo, and many lanes against one, on each broker.

Every figure is by the wall clock, and is the median over several rounds.
Name a broker (`rabbitmq` or `activemq`) to measure only that one.
"""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

import stomp

import vbattle
from benchmarks.common import HERE, Figures, medians, report, with_ratios
from vbattle_broker.transport import BrokerAddress
from vbattle_launch.mind_process import MindProcess, settings_for
from vbattle_launch.servers import ActiveMQ, RabbitMQ
from vbattle_minds.fencer.mind import Fencer
from vbattle_world.views.view import View

ROUNDS = 5
ECHOES = 600
ECHO_BYTES = 200
ENCODINGS = ("json", "msgpack")
BARE, OURS = "round trips/s: bare stomp.py echo", "round trips/s: vbattle mind, lanes 1"
PING, PONG = "/queue/echo.requests", "/queue/echo.replies"
JAVASCRIPT = Path(str(files("vbattle_minds"))) / "starters/javascript"


class CountingFencer(vbattle.Mind):
    """A fencer that counts its decisions. With one lane, each would be a round trip."""

    def __init__(self) -> None:
        self.fencer, self.decisions = Fencer(), 0

    def decide(self, view: View) -> Any:
        self.decisions += 1
        return self.fencer.decide(view)


def bare_connection(url: str, source: str, on_body: Callable[[Any, bytes], None]) -> Any:
    address = BrokerAddress.parse(url)
    connection = stomp.Connection12([(address.host, address.port)], vhost="/", auto_decode=False)
    listener = stomp.ConnectionListener()
    listener.on_message = lambda frame: on_body(connection, frame.body)
    connection.set_listener("", listener)
    connection.connect(address.user, address.password, wait=True)
    connection.transport.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.subscribe(source, "1")
    return connection


def serve_echo() -> None:
    bare_connection(
        os.environ["VBATTLE_BROKER"], PING, lambda connection, body: connection.send(PONG, body)
    )
    signal.pause()


@contextmanager
def echoing(url: str) -> Iterator[Callable[[], float]]:
    """Yield a function that measures bare round trips per second."""
    replies: SimpleQueue[bytes] = SimpleQueue()
    connection = bare_connection(url, PONG, lambda _, body: replies.put(body))

    def measure() -> float:
        started = time.perf_counter()
        for _ in range(ECHOES):
            connection.send(PING, b"x" * ECHO_BYTES)
            replies.get()
        return ECHOES / (time.perf_counter() - started)

    try:
        yield measure
    finally:
        connection.disconnect()


def duel(url: str, name: str, lanes: int, battles: int) -> Any:
    changes = {"factions.red.mind": {"remote": name}, "lanes": lanes, "replays": 0}
    results = vbattle.run("duel", battles=battles, set=changes, broker=url)
    if results.faults:
        raise SystemExit(f"{name} made faults: {results.faults}")
    return results


def one_round(url: str, echo: Callable[[], float], turns: int) -> Figures:
    figures = {BARE: echo(), OURS: turns / duel(url, "python", 1, 25).seconds}
    for encoding in ENCODINGS:
        for lanes, battles in (1, 25), (512, 4096):
            results = duel(url, encoding, lanes, battles)
            figures[javascript_label(encoding, lanes)] = results.decisions / results.seconds
    return figures


def javascript_label(encoding: str, lanes: int) -> str:
    return f"decisions/s: JavaScript in {encoding}, lanes {lanes}"


def measure_on(url: str) -> Figures:
    programs = {
        "echo": ([sys.executable, "-m", "benchmarks.broker", "--echo"], HERE.parent),
        "python": ([sys.executable, "-m", "vbattle", "mind", "fencer"], HERE),
        "json": (["node", "main.js", "--stay"], JAVASCRIPT),
        "msgpack": (["node", "main.js", "--stay", "--msgpack"], JAVASCRIPT),
    }
    counter = CountingFencer()
    vbattle.run("duel", battles=25, minds={"red": counter})
    with ExitStack() as stack:
        logs = Path(stack.enter_context(TemporaryDirectory()))
        for name, (command, folder) in programs.items():
            stack.enter_context(MindProcess(command, folder, settings_for(url, name), logs / name))
        echo = stack.enter_context(echoing(url))
        one_round(url, echo, counter.decisions)  # A warm-up.
        figures = medians(lambda: one_round(url, echo, counter.decisions), ROUNDS)
    ratios = {"ratio: vbattle mind to bare echo": (OURS, BARE)}
    for encoding in ENCODINGS:
        many, one = javascript_label(encoding, 512), javascript_label(encoding, 1)
        ratios[f"ratio: lanes 512 to lanes 1, in {encoding}"] = many, one
    return with_ratios(figures, ratios)


def main() -> None:
    kinds = {"rabbitmq": RabbitMQ, "activemq": ActiveMQ}
    figures = {}
    for name in [name for name in kinds if name in sys.argv] or kinds:
        with kinds[name]() as broker:
            measured = measure_on(broker.url)
        figures |= {f"{figure} ({name})": value for figure, value in measured.items()}
    report(figures)


if __name__ == "__main__":
    serve_echo() if "--echo" in sys.argv else main()
