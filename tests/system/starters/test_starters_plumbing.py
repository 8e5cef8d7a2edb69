"""Each starter's link, against a socket that plays the broker badly."""

import json
import socket
import time
from contextlib import ExitStack

import pytest

from tests.support.starter_projects import SLOW_TICK, running
from vbattle_launch.servers import free_port

DUELLIST = {
    "name": "duellist",
    "actions": {
        "épée": {"kind": "offensive", "ap": 4, "hit": 1, "damage": {"hp": 5}, "grants": []}
    },
}
SETUP = {"id": 0, "profiles": [DUELLIST], "seats": [{}, {}], "units": [], "sides": []}


class Link:
    """The broker's end of one connection, which has been sent a CONNECT."""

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

    def admit(self):
        self.socket.sendall(b"CONNECTED\nversion:1.2\n\n\0")
        assert self.read()[1]["destination"] == "/queue/in"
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


@pytest.fixture
def start(program):
    """Starts the mind, and gives it time to find that there is no broker yet."""
    with ExitStack() as stack:

        def started(query=""):
            port = free_port()
            settings = {"VBATTLE_REQUESTS": "/queue/in", "VBATTLE_REPLIES": "/queue/out"}
            settings["VBATTLE_BROKER"] = f"stomp://al%40ice:p+%2Fss@127.0.0.1:{port}/club{query}"
            mind = stack.enter_context(running(program, settings))
            assert f"Waiting for the broker at 127.0.0.1:{port}" in mind.stderr.readline()
            listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
            listener.settimeout(30)

            def accept():
                link = Link(listener)
                stack.callback(link.socket.close)
                return link

            return mind, accept

        yield started


def test_frames_arrive_intact_however_they_are_cut(start):
    mind, accept = start()
    link = accept()
    assert [link.login[key] for key in ("login", "passcode", "host")] == ["al@ice", "p+/ss", "club"]
    hello = link.admit()

    for byte in frame(turn(hello, 1)) + frame(turn(hello, 2), counted=False):
        link.socket.sendall(bytes([byte]))
        time.sleep(0.0001)
    body = json.dumps(turn(hello, 3), ensure_ascii=False).encode()
    cut = body.index("é".encode()) + 1
    link.socket.sendall(
        frame(b"the end of a message", part=2, parts=2)
        + frame(body[:cut], part=1, parts=2)
        + frame(body[cut:], part=2, parts=2)
        + frame(turn(hello, 4))
    )
    for number in (1, 2, 3, 4):
        _, headers, reply = link.read()
        assert (headers["destination"], reply["turn"], verb(reply)) == (
            "/queue/back",
            number,
            "épée",
        )

    # There is no such warrior, so the mind's logic fails, and that is its answer.
    link.socket.sendall(frame(turn(hello, 5, actor=9)))
    assert link.read()[2]["orders"][0]["error"]

    link.socket.sendall(frame({"type": "goodbye", "instance": hello["instance"], "run": "r"}))
    assert link.read()[0] == "DISCONNECT"
    link.socket.close()
    assert mind.wait(30) == 0


def test_it_beats_while_it_thinks_and_leaves_a_silent_broker(start):
    _, accept = start("?heartbeat=1")
    link = accept()
    assert link.login["heart-beat"] == "1000,1000"
    hello = link.admit()
    link.socket.sendall(frame(turn(hello, 1, SLOW_TICK)))
    for _ in range(3):
        time.sleep(0.5)
        link.socket.sendall(b"\n")
    assert verb(link.read()[2]) == "épée"
    assert link.beats >= 2

    assert accept().admit() == hello


def test_it_says_when_it_has_connected(start):
    mind, accept = start()
    accept().admit()
    assert any("Connected to the broker at 127.0.0.1:" in line for line in mind.stderr)


def test_it_gives_up_on_a_login_that_is_refused_again_and_again(start):
    mind, accept = start()
    for _ in range(11):
        link = accept()
        link.socket.sendall(b"ERROR\nmessage:Bad CONNECT\n\nAccess refused for user\0")
        link.socket.close()
    assert mind.wait(30) == 1
    complaint = mind.stderr.read()
    assert "error: the broker refused this mind" in complaint
    assert "p+/ss" not in complaint
