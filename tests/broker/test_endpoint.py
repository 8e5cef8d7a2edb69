"""The embedded endpoint, as clients meet it on its socket."""

import socket
import threading
import time
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as open_websocket

from tests.support.waiting import eventually
from vbattle_broker.destinations import Destinations
from vbattle_broker.endpoint import limits
from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_broker.transport import MAX_BODY_BYTES, BrokerAddress, Inbox, connect
from vbattle_broker.transport.stomp_frames import FrameSplitter, parse, write

NAMES = Destinations()


@pytest.fixture
def endpoint():
    with StompEndpoint() as opened:
        yield opened


class RawClient:
    def __init__(self, endpoint):
        self.endpoint, self.frames = endpoint, FrameSplitter()
        self.socket = socket.create_connection(("127.0.0.1", endpoint.port), timeout=30)

    def send(self, command, body=b"", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.socket.sendall(write(command, named, body))

    def read(self):
        """The next frame, or None once the endpoint has closed the connection."""
        while not (frame := self.frames.take()):
            try:
                data = self.socket.recv(1 << 20)
            except ConnectionResetError:
                return None
            if not data:
                return None
            self.frames.feed(data)
        return parse(frame)

    def log_in(self, name, **headers):
        address = BrokerAddress.parse(self.endpoint.settings_for(name)["VBATTLE_BROKER"])
        self.send("CONNECT", login=address.user, passcode=address.password, **headers)
        command, self.connected, _ = self.read()
        assert command == "CONNECTED"
        return self

    def join(self, name):
        self.log_in(name, accept_version="1.2")
        self.send("SUBSCRIBE", id="7", destination=NAMES.requests(name), receipt="in")
        assert self.read()[:2] == ("RECEIPT", {"receipt-id": "in"})
        return self

    def refusal(self):
        command, headers, _ = self.read()
        assert (command, self.read()) == ("ERROR", None)
        return headers["message"]


@pytest.fixture
def client(endpoint):
    with ExitStack() as stack:

        def opened():
            made = RawClient(endpoint)
            stack.enter_context(made.socket)
            return made

        yield opened


def replies_of(endpoint, name):
    inbox = Inbox()
    endpoint.subscribe(NAMES.replies(name), inbox)
    return inbox


def test_the_largest_message_goes_each_way_through_our_own_client(endpoint):
    body, requests = bytes(range(256)) * (MAX_BODY_BYTES // 256), Inbox()
    replies = replies_of(endpoint, "Peña")
    with connect(endpoint.settings_for("Peña")["VBATTLE_BROKER"]) as mind:
        mind.subscribe(NAMES.requests("Peña"), requests)
        for part in "123":
            endpoint.send(NAMES.requests("Peña"), body, {"part": part})
            mind.send(NAMES.replies("Peña"), body, {"part": part})
        for inbox in (requests, replies):
            taken = [inbox.get(30) for _ in range(3)]
            assert [(each.headers["part"], each.body == body) for each in taken] == [
                (part, True) for part in "123"
            ]


@pytest.mark.parametrize(
    ("command", "destination"),
    [
        ("SUBSCRIBE", NAMES.requests("bob")),
        ("SUBSCRIBE", NAMES.replies("bob")),
        ("SUBSCRIBE", NAMES.recorder),
        ("SUBSCRIBE", NAMES.live("stream", None)),
        ("SEND", NAMES.replies("bob")),
        ("SEND", NAMES.requests("bob")),
        ("SEND", NAMES.recorder),
        ("SEND", NAMES.live("control", "run")),
    ],
)
def test_a_login_reaches_only_its_own_two_destinations(endpoint, client, command, destination):
    bob, inbox = client().join("bob"), Inbox()
    endpoint.subscribe(destination, inbox)
    alice = client().join("alice")
    alice.send(command, b"forged" * (command == "SEND"), id="8", destination=destination)
    assert "access refused" in alice.refusal()
    endpoint.send(NAMES.requests("bob"), b"his")
    assert (bob.read()[2], inbox.get(0)) == (b"his", None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"CONNECT\nlogin:alice\npasscode:vbattle\n\n\0", "passcode is wrong"),
        ("CONNECT\nlogin:alice\npasscode:é\n\n\0".encode(), "passcode is wrong"),
        (b"CONNECT\n\n\0", "passcode is wrong"),
        (b"SEND\ndestination:/queue/vbattle.replies.alice\n\n\0", "must be CONNECT"),
        (b"CONNECT\n" + b"a" * 20_000, "headers are limited"),
        (b"CONNECT\ncontent-length:99999999999\n\n", "in parts"),
    ],
    ids=range(6),
)
def test_a_stranger_is_told_why_it_is_refused(endpoint, client, data, cause):
    endpoint.settings_for("alice")
    stranger = client()
    stranger.socket.sendall(data)
    assert cause in stranger.refusal()


def test_no_two_logins_or_endpoints_share_a_password(endpoint):
    with StompEndpoint(endpoint.port) as second:
        urls = [
            each.settings_for(name)["VBATTLE_BROKER"]
            for each in (endpoint, second)
            for name in "ab"
        ]
        assert second.port != endpoint.port
    assert len({BrokerAddress.parse(url).password for url in urls}) == 4


def test_a_queue_waits_for_a_subscriber_and_then_takes_turns(endpoint, client):
    first, queue = client().log_in("alice"), NAMES.requests("alice")
    assert first.connected["version"] == "1.0"
    endpoint.send(queue, b"stale", expires_seconds=0)
    endpoint.send(queue, b"early")
    first.send("SUBSCRIBE", destination=queue)
    assert first.read()[2] == b"early"
    second = client().join("alice")
    for body in (b"one", b"two"):
        endpoint.send(queue, body)
    assert {first.read()[2], second.read()[2]} == {b"one", b"two"}
    second.send("DISCONNECT", receipt="bye")
    assert (second.read()[0], second.read()) == ("RECEIPT", None)
    for body in (b"three", b"four"):
        endpoint.send(queue, body)
        assert first.read()[2] == body


def test_it_sends_heart_beats_and_needs_none(client):
    alice = client().log_in("alice", accept_version="1.1,1.2", heart_beat="100,100")
    assert (alice.connected["version"], alice.connected["heart-beat"]) == ("1.2", "100,0")
    assert {alice.socket.recv(1) for _ in range(6)} == {b"\n"}


def test_a_client_that_stalls_or_floods_holds_up_no_other(endpoint, client, monkeypatch):
    monkeypatch.setattr(limits, "UNREAD_BYTES", 32 << 20)
    client().socket.sendall(b"CONN")
    stalled, flooding, honest = (client().join(name) for name in ("stalled", "flooding", "honest"))
    stalled.socket.sendall(b"SEND\ncontent-length:1000\n\nhalf")
    flood, replies = replies_of(endpoint, "flooding"), replies_of(endpoint, "honest")
    burst = write("SEND", {"destination": NAMES.replies("flooding")}, b"x") * 1000

    def send_for_ever():
        with suppress(OSError):
            while True:
                flooding.socket.sendall(burst)

    started = time.monotonic()
    threading.Thread(target=send_for_ever, daemon=True).start()
    for turn in range(1000):
        endpoint.send(NAMES.requests("stalled"), bytes(64 << 10))
        endpoint.send(NAMES.requests("honest"), b"%d" % turn)
        honest.send("SEND", honest.read()[2], destination=NAMES.replies("honest"))
        assert replies.get(30).body == b"%d" % turn
    flooded = len(list(iter(lambda: flood.get(0), None)))
    allowed = limits.FRAMES_PER_SECOND * (time.monotonic() - started + limits.BURST_SECONDS)
    assert 0 < flooded <= allowed + 1
    assert len(list(iter(stalled.read, None))) < 1000  # It was closed.
    flooding.socket.shutdown(socket.SHUT_RDWR)


def test_a_client_that_is_held_back_loses_nothing(endpoint, client, monkeypatch):
    monkeypatch.setattr(limits, "BURST_SECONDS", 0.05)
    alice, replies = client().join("alice"), replies_of(endpoint, "alice")
    for number in range(50):
        alice.send("SEND", b"%d" % number, destination=NAMES.replies("alice"))
    assert [int(replies.get(30).body) for _ in range(50)] == list(range(50))


def test_connections_are_limited_and_strangers_cannot_crowd_a_mind_out(endpoint, client):
    playing = client().join("alice")
    strangers = [client() for _ in range(limits.ANONYMOUS_CONNECTIONS + 1)]
    assert strangers[0].read() is None
    bobs = [client().join("bob") for _ in range(limits.SEAT_CONNECTIONS + 1)]
    assert bobs[0].read() is None
    endpoint.send(NAMES.requests("alice"), b"turn")
    assert playing.read()[2] == b"turn"


def test_a_connection_that_never_logs_in_is_closed(client, monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0.1)
    assert client().read() is None


@pytest.mark.parametrize("origin", [None, "http://localhost:5173", "http://127.0.0.1"])
def test_a_websocket_carries_text_and_binary(endpoint, origin):
    address = BrokerAddress.parse(endpoint.settings_for("alice")["VBATTLE_BROKER"])
    url = f"ws://127.0.0.1:{endpoint.port}/ws"
    with open_websocket(url, origin=origin, subprotocols=["v12.stomp"], proxy=None) as page:
        assert page.subprotocol == "v12.stomp"
        page.send(["CONNECT\nlogin:alice\n", f"passcode:{address.password}\n\n\0"])
        assert page.recv(30).startswith("CONNECTED")
        page.send(write("SUBSCRIBE", {"id": "0", "destination": NAMES.requests("alice")}))
        for body in (b"{}", b"\xff"):
            endpoint.send(NAMES.requests("alice"), body)
        assert page.recv(30).endswith("{}\0") and page.recv(30).endswith(b"\xff\0")


@pytest.mark.parametrize("origin", ["https://example.org", "http://localhost.example.org", "null"])
def test_a_page_from_elsewhere_is_refused(endpoint, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_websocket(f"ws://127.0.0.1:{endpoint.port}/", origin=origin, proxy=None)


def test_closing_frees_the_port_and_the_thread():
    threads = threading.active_count()
    with StompEndpoint() as endpoint, RawClient(endpoint).join("alice").socket:
        pass
    eventually(lambda: threading.active_count() <= threads)
    with StompEndpoint(endpoint.port) as again:
        assert again.port == endpoint.port
