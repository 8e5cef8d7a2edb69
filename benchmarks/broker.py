"""Remote minds against a bare stomp.py echo, and many lanes against one, on each broker.

Every figure is by the wall clock, and each ratio is the median over rounds that alternate.
Name a broker (`rabbitmq` or `activemq`) to measure only that one.
"""

import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from queue import SimpleQueue
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import stomp

import vbattle
from benchmarks.common import HERE, report
from vbattle_broker.transport import BrokerAddress
from vbattle_launch.mind_process import MindProcess, settings_for
from vbattle_launch.servers import ActiveMQ, RabbitMQ
from vbattle_world.views.view import View

ROUNDS = 5
ECHOES = 600
ECHO_BYTES = 200
PING, PONG = "/queue/echo.requests", "/queue/echo.replies"
JAVASCRIPT = Path(str(files("vbattle_minds"))) / "starters/javascript"


class Tally(vbattle.Mind):
    """Plays as the fencer does. With one lane, each of its decisions would be a round trip."""

    def __init__(self) -> None:
        from vbattle_minds.fencer.mind import Fencer

        self.fencer, self.decisions = Fencer(), 0

    def decide(self, view: View) -> Any:
        self.decisions += 1
        return self.fencer.decide(view)


def bare_link(url: str, source: str, on_body: Callable[[Any, bytes], None]) -> Any:
    address = BrokerAddress.parse(url)
    link = stomp.Connection12([(address.host, address.port)], vhost="/", auto_decode=False)
    listener = stomp.ConnectionListener()
    listener.on_message = lambda frame: on_body(link, frame.body)
    link.set_listener("", listener)
    link.connect(address.user, address.password, wait=True)
    link.transport.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.subscribe(source, "1")
    return link


def serve_echo() -> None:
    import os
    import signal

    bare_link(os.environ["VBATTLE_BROKER"], PING, lambda link, body: link.send(PONG, body))
    signal.pause()


@contextmanager
def echoing(url: str) -> Iterator[Callable[[], float]]:
    """Gives a way to measure bare round trips per second."""
    replies: SimpleQueue[bytes] = SimpleQueue()
    link = bare_link(url, PONG, lambda _, body: replies.put(body))

    def measure() -> float:
        started = time.perf_counter()
        for _ in range(ECHOES):
            link.send(PING, b"x" * ECHO_BYTES)
            replies.get()
        return ECHOES / (time.perf_counter() - started)

    try:
        yield measure
    finally:
        link.disconnect()


def duel(url: str, name: str, lanes: int, battles: int) -> Any:
    changes = {"factions.red.mind": {"remote": name}, "lanes": lanes, "replays": 0}
    results = vbattle.run("duel", battles=battles, set=changes, broker=url)
    if results.faults:
        raise SystemExit(f"{name} made faults: {results.faults}")
    return results


def one_round(url: str, echo: Callable[[], float], turns: int) -> dict[str, float]:
    bare = echo()
    ours = turns / duel(url, "python", 1, 25).seconds
    figures = {
        "round trips/s: bare stomp.py echo": bare,
        "round trips/s: vbattle mind, lanes 1": ours,
        "ratio: vbattle mind to bare echo": ours / bare,
    }
    for encoding in ("json", "msgpack"):
        one, many = duel(url, encoding, 1, 25), duel(url, encoding, 512, 4096)
        narrow, wide = one.decisions / one.seconds, many.decisions / many.seconds
        figures[f"decisions/s: JavaScript in {encoding}, lanes 1"] = narrow
        figures[f"decisions/s: JavaScript in {encoding}, lanes 512"] = wide
        figures[f"ratio: lanes 512 to lanes 1, in {encoding}"] = wide / narrow
    return figures


def measure_on(url: str) -> dict[str, float]:
    programs = {
        "echo": ([sys.executable, "-m", "benchmarks.broker", "--echo"], HERE.parent),
        "python": ([sys.executable, "-m", "vbattle", "mind", "fencer"], HERE),
        "json": (["node", "main.js", "--stay"], JAVASCRIPT),
        "msgpack": (["node", "main.js", "--stay", "--msgpack"], JAVASCRIPT),
    }
    tally = Tally()
    vbattle.run("duel", battles=25, minds={"red": tally})
    with ExitStack() as stack:
        logs = Path(stack.enter_context(TemporaryDirectory()))
        for name, (command, folder) in programs.items():
            stack.enter_context(MindProcess(command, folder, settings_for(url, name), logs / name))
        echo = stack.enter_context(echoing(url))
        _warm_up, *rounds = [one_round(url, echo, tally.decisions) for _ in range(ROUNDS + 1)]
    return {figure: median(each[figure] for each in rounds) for figure in rounds[0]}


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
