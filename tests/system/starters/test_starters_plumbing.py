"""Each starter's STOMP client, against a fake broker that misbehaves."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.starter_projects import PROGRAMS, SLOW_TICK, running
from vbattle_launch.servers import free_port

DUELLIST = {
    "name": "duellist",
    "actions": {
        "épée": {"kind": "offensive", "ap": 4, "hit": 1, "damage": {"hp": 5}, "grants": []}
    },
}
SETUP = {"id": 0, "profiles": [DUELLIST], "seats": [{}, {}], "units": [], "sides": []}


class FakeBroker:
    """The broker's end of one connection, on which a CONNECT has been read."""

    def __init__(self, listener):
        self.socket, _ = listener.accept()
        self.socket.settimeout(30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.beats = 0
        self.login = self.read()[1]

    def read(self):
        data = b""
        while (byte := self.socket.recv(1)) != b"\0":
            assert byte, "the mind hung up"
            data += byte
        self.beats = len(data) - len(data.lstrip(b"\n"))
        head, body = data.lstrip(b"\n").split(b"\n\n", 1)
        command, *lines = head.decode().split("\n")
        headers = dict(line.split(":", 1) for line in lines)
        assert int(headers.get("content-length", 0)) == len(body)
        return command, headers, json.loads(body or "null")

    def admit(self, heart_beat="0,0"):
        """Accepts the login. Returns the mind's hello, or None if the mind left politely."""
        self.socket.sendall(f"CONNECTED\nversion:1.2\nheart-beat:{heart_beat}\n\n\0".encode())
        command, headers, _ = self.read()
        if command == "DISCONNECT":
            self.socket.sendall(f"RECEIPT\nreceipt-id:{headers['receipt']}\n\n\0".encode())
            return None
        assert headers["destination"] == "/queue/in"
        _, headers, hello = self.read()
        assert headers["destination"] == "/queue/out"
        return hello


def frame(body, counted=True, **headers):
    body = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
    headers |= {"reply-to": "/queue/back"} | ({"content-length": len(body)} if counted else {})
    lines = "".join(f"{name}:{value}\r\n" for name, value in headers.items())
    return f"MESSAGE\r\n{lines}\r\n".encode() + body + b"\0\n"


def turn(hello, number, tick=0, actor=0):
    fighters = [{"id": id, "team": id, "profile": 0, "seen": True} for id in (0, 1)]
    start = {"setup": 0, "side": 0, "team": 0}
    requests = [{"actor": actor, "legal": {"épée": [1]}}]
    bout = {"id": 0, "tick": tick, "start": start, "fighters": fighters, "requests": requests}
    heading = {"type": "turn", "instance": hello["instance"], "run": "r", "turn": number}
    return heading | {"setups": [SETUP], "bouts": [bout]}


def verb(reply):
    [order] = reply["orders"]
    return order if isinstance(order, str) else order["verb"]


@contextmanager
def waiting_mind(program, query=""):
    """Yields a mind that has found no broker yet, and a function that accepts its connection."""
    port = free_port()
    settings = {"VBATTLE_REQUESTS": "/queue/in", "VBATTLE_REPLIES": "/queue/out"}
    settings["VBATTLE_BROKER"] = f"stomp://al%40ice:p+%2Fss@127.0.0.1:{port}/club{query}"
    with running(program, settings) as mind, ExitStack() as stack:
        assert f"Waiting for the broker at 127.0.0.1:{port}" in mind.stderr.readline()
        listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
        listener.settimeout(30)

        def accept():
            broker = FakeBroker(listener)
            stack.callback(broker.socket.close)
            return broker

        yield mind, accept


@pytest.fixture
def started(program):
    with waiting_mind(program) as mind_and_accept:
        yield mind_and_accept


@pytest.fixture
def in_every_language(built):
    """Runs a check that mostly waits on all the starters side by side."""

    def run(check):
        programs = [built(language) for language in PROGRAMS]
        with ThreadPoolExecutor(len(programs)) as pool:
            futures = [pool.submit(check, program) for program in programs]
        for language, future in zip(PROGRAMS, futures, strict=True):
            if error := future.exception():
                raise AssertionError(f"the {language} starter failed") from error

    return run


def test_frames_arrive_intact_however_they_are_cut(started):
    mind, accept = started
    broker = accept()
    assert [broker.login[key] for key in ("login", "passcode", "host")] == [
        "al@ice",
        "p+/ss",
        "club",
    ]
    hello = broker.admit()

    for byte in frame(turn(hello, 1)) + frame(turn(hello, 2), counted=False):
        broker.socket.sendall(bytes([byte]))
        time.sleep(0.0001)
    body = json.dumps(turn(hello, 3), ensure_ascii=False).encode()
    cut = body.index("é".encode()) + 1
    broker.socket.sendall(
        frame(b"the end of a message", part=2, parts=2)
        + frame(body[:cut], part=1, parts=2)
        + frame(body[cut:], part=2, parts=2)
        + frame(turn(hello, 4) | {"padding": "x" * 3_000_000})
    )
    for number in (1, 2, 3, 4):
        _, headers, reply = broker.read()
        assert headers["destination"] == "/queue/back"
        assert (reply["turn"], verb(reply)) == (number, "épée")

    # There is no such warrior, so the mind's logic fails, and that is its answer.
    broker.socket.sendall(frame(turn(hello, 5, actor=9)))
    assert broker.read()[2]["orders"][0]["error"]

    broker.socket.sendall(frame({"type": "goodbye", "instance": hello["instance"], "run": "r"}))
    assert broker.read()[0] == "DISCONNECT"
    broker.socket.close()
    assert mind.wait(30) == 0


def test_a_starter_says_when_it_has_connected(started):
    mind, accept = started
    accept().admit()
    assert any("Connected to the broker at 127.0.0.1:" in line for line in mind.stderr)


def test_a_starter_sends_heart_beats_while_it_thinks_and_leaves_a_silent_broker(in_every_language):
    def check(program):
        with waiting_mind(program, "?heartbeat=1") as (_, accept):
            broker = accept()
            assert broker.login["heart-beat"] == "1000,1000"
            hello = broker.admit("1000,1000")
            if hello is None:  # JavaScript comes back on a thread that can beat.
                broker = accept()
                hello = broker.admit("1000,1000")
            broker.socket.sendall(frame(turn(hello, 1, SLOW_TICK)))
            for _ in range(3):
                time.sleep(0.5)
                broker.socket.sendall(b"\n")
            assert verb(broker.read()[2]) == "épée"
            assert broker.beats >= 2

            assert accept().admit() == hello

    in_every_language(check)


def test_a_starter_gives_up_on_a_login_that_is_refused_again_and_again(in_every_language):
    def check(program):
        with waiting_mind(program) as (mind, accept):
            for _ in range(11):
                broker = accept()
                broker.socket.sendall(b"ERROR\nmessage:Bad CONNECT\n\nAccess refused for user\0")
                broker.socket.close()
            assert mind.wait(30) == 1
            errors = mind.stderr.read()
        assert "error: the broker refused this mind" in errors
        assert "p+/ss" not in errors

    in_every_language(check)
