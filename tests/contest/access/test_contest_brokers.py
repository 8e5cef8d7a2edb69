"""What a contest's gateway and broker let an entrant do, on RabbitMQ and on ActiveMQ."""

import re
import secrets
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import vbattle
from tests.support.broker_helpers import take
from tests.support.compose import VBATTLE, replaced
from tests.support.contest_setup import (
    StompClient,
    connection_file_of,
    connection_of,
    frame,
    make_contest,
    playing_as,
)
from tests.support.starter_projects import PROGRAMS, perl, running
from tests.support.waiting import eventually
from vbattle_broker import limits
from vbattle_broker.config.settings import MAX_FRAME_BYTES
from vbattle_broker.destinations import Destinations
from vbattle_broker.endpoint.limits import SEAT_CONNECTIONS
from vbattle_broker.protocol import codec
from vbattle_broker.transport import MAX_BODY_BYTES, Inbox, RefusedError, connect
from vbattle_broker.transport.rate_limiter import PREFETCH
from vbattle_contest.admin import entrants, gateway
from vbattle_recorder.store import Store
from vbattle_runner.scaffold import STARTERS

NAMES = Destinations(contest=True)
PRIVATE = {
    "a rival's view": NAMES.requests("bob"),
    "a rival's replies": NAMES.replies("bob"),
    "the recorder's queue": NAMES.recorder,
    "recalled memory": NAMES.recorder_replies("engine"),
    "the live topic": NAMES.live("stream", "run"),
    "the speed controls": NAMES.live("requests", "run"),
}


def spellings(destination, own):
    """Every way that we know of to name a destination, on one broker or the other."""
    _, kind, name = destination.split("/")
    stem = name.rpartition(".")[0]
    names = [name, f"{stem}.*", "vbattle.>", ">", "#", f"{own.rpartition('/')[2]},{name}"]
    return [f"/{kind}/{each}" for each in names] + [
        f"{own},{destination}",
        f"/amq/queue/{name}",
        f"/exchange/amq.topic/{name}",
        f"/exchange/amq.default/{name}",
        f"/exchange//{name}",
    ]


def unique():
    return secrets.token_hex(8).encode()


def duel(red, blue, **fields):
    knight = {"warriors": ["knight"]}
    factions = {"red": knight | {"mind": red}, "blue": knight | {"mind": blue}}
    return {"seed": 1, "battles": 8, "lanes": 4, "factions": factions} | fields


def exchanges_messages(contest, engine, login, connection=None):
    """Whether a request reaches the entrant, and its reply the engine."""
    url, requests, replies = connection or connection_of(contest, login)
    inbox, word = Inbox(), unique()
    subscription = engine.subscribe(NAMES.replies(login), inbox)
    with StompClient(url) as client:
        if works := client.is_logged_in and client.subscribe(requests):
            engine.send(NAMES.requests(login), word)
            works = client.receives(word) and client.send(replies, word)
            works = works and take(inbox)[0].body == word
    engine.unsubscribe(subscription)
    return works


def test_an_entrant_reads_its_own_requests_and_nothing_else(contest, engine):
    login = "services"  # Also the name of the engine's group, which must give it nothing.
    url, requests, _ = connection_of(contest, login)
    for what, destination in PRIVATE.items():
        with ExitStack() as stack:
            listeners = []
            for spelling in spellings(destination, requests):
                client = stack.enter_context(StompClient(url))
                assert client.is_logged_in
                if client.subscribe(spelling):
                    assert spelling != destination, what
                    listeners.append(client)
            # On a queue, messages are dealt out in turn, so each listener would get some.
            words = [unique() for _ in range(2 * len(listeners) + 2)]
            rightful = stack.enter_context(StompClient(contest.broker_url))
            assert rightful.subscribe(destination)
            for word in words:
                engine.send(destination, word)
            assert all(rightful.receives(word) for word in words), what
            for client in listeners:
                client.request("DISCONNECT")
                assert not set(client.messages) & set(words), what
    assert exchanges_messages(contest, engine, login)


def test_an_entrant_writes_its_own_replies_and_nothing_else(contest, engine):
    login = "services"
    url, _, replies = connection_of(contest, login)
    for what, destination in (PRIVATE | {"its own requests": NAMES.requests(login)}).items():
        with StompClient(contest.broker_url) as reader:
            assert reader.subscribe(destination)
            forged, genuine = unique(), unique()
            for spelling in spellings(destination, replies):
                with StompClient(url) as client:
                    assert client.is_logged_in
                    accepted = client.send(spelling, forged)
                    assert not (accepted and spelling == destination), what
            for header in ("destination", "CC", "BCC", "reply-to"):
                with StompClient(url) as client:
                    for value in (destination, destination.rpartition("/")[2]):
                        client.send(replies, forged, f"{header}:{value}")
            engine.send(destination, genuine)
            assert reader.receives(genuine)
            assert reader.request("DISCONNECT")
            assert forged not in reader.messages, what
    assert exchanges_messages(contest, engine, login)


def test_an_entrant_cannot_make_a_destination(contest, engine):
    url, _, replies = connection_of(contest, "eve")
    for login, may in ((url, False), (contest.broker_url, True)):
        for destination in ("/queue/den", "/topic/den"):
            with StompClient(login) as client:
                assert client.send(destination, b"x") == may
    inbox = Inbox()
    engine.subscribe(replies, inbox)
    with StompClient(url) as client:
        assert client.send(replies, b"x", "reply-to:/temp-queue/den")
        assert "reply-to" not in take(inbox)[0].headers
        assert not client.subscribe("/temp-queue/den")


def test_no_header_passes_a_reply_off_as_a_rivals_or_upsets_the_engines_connection(contest, engine):
    url, _, replies = connection_of(contest, "eve")
    inbox, reconnections = Inbox(), []
    engine.on_reconnect(lambda: reconnections.append(engine.last_error))
    bobs = engine.subscribe(NAMES.replies("bob"), inbox)
    engine.subscribe(replies, inbox)
    inner = frame("MESSAGE", f"subscription:{bobs.id}", "ack:1", body=b"forged")
    headers = [
        f"subscription:{bobs.id}",
        f"a:\\nsubscription\\c{bobs.id}",
        f"a:b\rsubscription:{bobs.id}",
        f"a\\nsubscription:{bobs.id}",
        f"subscription :{bobs.id}",
        f" subscription:{bobs.id}",
        *(f"{name}:bob" for name in ("login", "user-id", "JMSXUserID", "ack", "message-id")),
        *(f"{name}:x\\n\\nx\\r\\n\\r\\n" for name in ("a", "type", "content-type", "reply-to")),
        *(f"{name}:1" for name in ("expires", "expiration", "amq-msg-type", "priority", "parts")),
        "a:\\ncontent-length\\c0",
        "content-length\\c0:1",
        " content-length:0",
        "persistent:true",
        "transformation:jms-map-json",
        "amq-msg-type:text",
        b"a:\xff\xfe",
        b"\xff:a",
        b"a:\0",
        ":",
        "a:" + "x" * 9000,
    ]
    for header in headers:
        with StompClient(url) as client:
            client.send(replies, b"\0" + inner, header)
        word = unique()
        with StompClient(url) as client:
            assert client.send(replies, word)
        while (message := take(inbox)[0]).body != word:
            assert message.destination == replies, header
        assert engine.is_up and not reconnections, header
    with StompClient(connection_of(contest, "bob")[0]) as bob:
        assert bob.send(NAMES.replies("bob"), b"mine")
    assert take(inbox)[0].destination == NAMES.replies("bob")


def test_a_frame_may_be_large_but_not_too_large(contest, engine):
    url, _, replies = connection_of(contest, "eve")
    inbox = Inbox()
    engine.subscribe(replies, inbox)
    for size, fits in ((MAX_FRAME_BYTES + 1, False), (MAX_BODY_BYTES, True)):
        with StompClient(url) as client:
            assert client.send(replies, b"x" * size) == fits
    assert len(take(inbox)[0].body) == MAX_BODY_BYTES


@pytest.mark.parametrize(("login", "size"), [("drizzle", 100), ("deluge", 1 << 16)])
def test_a_flood_is_held_to_its_rate_and_the_others_play_on(
    contest, engine, monkeypatch, login, size
):
    # Low enough that even a busy machine can send several times as much.
    monkeypatch.setattr(limits, "MESSAGES_PER_SECOND", 40)
    monkeypatch.setattr(limits, "BYTES_PER_SECOND", 1 << 18)
    url, _, replies = connection_of(contest, login)
    allowed = min(limits.MESSAGES_PER_SECOND, limits.BYTES_PER_SECOND / size)
    burst = frame("SEND", f"destination:{replies}", f"content-length:{size}", body=b"x" * size)
    per_burst = 2 * round(allowed)
    sent, heard, stop = [0], [], threading.Event()

    def flood():
        with StompClient(url) as flooder:
            while not stop.wait(0.02):
                flooder.socket.sendall(burst * per_burst)
                assert flooder.send(replies, b"x" * size)
                sent[0] += per_burst

    def allowance():
        return allowed * (time.monotonic() - began + limits.BURST_SECONDS) + PREFETCH + 1

    began, was_down = time.monotonic(), engine.seconds_down
    engine.subscribe(replies, lambda message: heard.append(len(message.body)))
    with ThreadPoolExecutor() as pool:
        flooding = pool.submit(flood)
        try:
            eventually(lambda: sent[0] > 3 * allowance() or flooding.done())
            # Over the very connection that the flood is meant for.
            assert all(exchanges_messages(contest, engine, "ann") for _ in range(5))
            with playing_as(contest, "ann"), playing_as(contest, "bob"):
                remote = duel({"remote": "ann"}, {"remote": "bob"})
                results = vbattle.run(remote, broker=contest.broker_url, db=None, strict=True)
        finally:
            stop.set()
        flooding.result()
    assert results.digest == vbattle.run(duel("fencer", "fencer"), db=None).digest
    assert allowed <= len(heard) <= allowance() < sent[0]
    assert engine.seconds_down == was_down


def test_the_engine_can_stop_listening_in_the_middle_of_a_flood(contest, engine, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_PER_SECOND", 1e9)  # So that some are always on the way.
    url, _, replies = connection_of(contest, "drizzle")
    was_down = engine.seconds_down
    with StompClient(url) as flooder:
        for _ in range(20):
            inbox = Inbox()
            subscription = engine.subscribe(replies, inbox)
            flooder.socket.sendall(frame("SEND", f"destination:{replies}", body=b"x") * 100)
            take(inbox, 3)
            engine.unsubscribe(subscription)
    assert exchanges_messages(contest, engine, "ann")
    assert engine.seconds_down == was_down


def test_an_entrant_who_never_reads_holds_up_nobody(contest, engine):
    url, requests, _ = connection_of(contest, "services")
    with StompClient(url) as never_reading:
        assert never_reading.subscribe(requests)
        for _ in range(40):  # More than either broker keeps in memory for one entrant.
            assert engine.send(NAMES.requests("services"), b"x" * (1 << 20))
        assert exchanges_messages(contest, engine, "ann")


def test_memory_belongs_to_the_login_whatever_a_message_says(contest, engine, tmp_path):
    def player(login, seen):
        url, requests, replies = connection_of(contest, login)
        transport = stack.enter_context(connect(url, timeout=30))
        claim = {"name": "ann", "faction": "red", "owner": "ann", "instance": "same"}

        def answer(received):
            message = codec.decode(received.body)
            reply = {"type": "hello", "protocol": 1}
            if message["type"] == "turn":
                seen.extend([message["series"]["memory"]] if "series" in message else [])
                orders = ["wait" for bout in message["bouts"] for _ in bout["requests"]]
                reply = {"type": "reply", "turn": message["turn"], "orders": orders}
                reply["store"] = {"secret": f"{login}'s"}
            if message["type"] != "goodbye":
                transport.send(replies, codec.encode(claim | reply)[0][0])

        transport.subscribe(requests, answer)

    anns, eves, db = [], [], tmp_path / "results.db"
    tournament = duel({"remote": "ann"}, {"remote": "eve"}, stop={"ticks": 3})
    with ExitStack() as stack:
        player("ann", anns)
        player("eve", eves)
        for _ in range(2):
            vbattle.run(tournament, broker=contest.broker_url, db=db)
    assert (anns[-1], eves[-1]) == ({"secret": "ann's"}, {"secret": "eve's"})
    with Store(db) as store:
        assert store.recall("ann") == {"secret": "ann's"}


def test_only_a_right_password_gets_in(contest):
    url = connection_of(contest, "ann")[0]
    login = re.search("//(.*?@)", url)[1]
    others = ["", "guest:guest@", "admin:admin@", "vbattle:vbattle@", "ann:@", f"bob{login[3:]}"]
    for other, may in [(login, True), *((other, False) for other in others)]:
        with StompClient(url.replace(login, other)) as client:
            assert client.is_logged_in == may, other


def test_the_public_port_speaks_only_tls_with_the_contests_own_certificate(contest, tmp_path):
    url = connection_of(contest, "ann")[0]
    with StompClient(url) as client:
        assert client.is_logged_in and client.socket.version() in ("TLSv1.2", "TLSv1.3")
    bare = url.partition("?")[0]
    with StompClient(bare.replace("stomp+ssl:", "stomp:")) as client:
        assert not client.is_logged_in
    impostor = connection_of(make_contest(tmp_path / "other", ["Ann"]), "ann")[0].partition("?")[2]
    with pytest.raises(RefusedError, match=r"not trusted.*new connection file"):
        connect(f"{bare}?{impostor}", timeout=30)
    with pytest.raises(ssl.SSLCertVerificationError):
        StompClient(url.replace("@127.0.0.1", "@localhost"))


def test_the_containers_broker_is_set_up_as_this_one_is(served):
    contest, broker = served
    settings = contest.settings
    places = {
        "0.0.0.0": "127.0.0.1",
        "/tmp/data": broker.folder / "data",
        "/etc/rabbitmq/definitions.json": broker.folder / "definitions.json",
    }
    files = set(contest.folder.glob("broker/*")) - set(contest.folder.glob("broker/*.pem"))
    assert files
    for file in files:
        assert replaced(file.read_text(), places) == (broker.folder / file.name).read_text()
    if settings.broker == "rabbitmq":  # Nothing listens for AMQP, so the port is still free.
        socket.create_server(("127.0.0.1", broker.amqp_port)).close()


def test_every_starter_plays_from_its_connection_file_alone(contest, starter, tmp_path):
    commands = {language: starter(language) for language in PROGRAMS}
    commands["python"] = [*VBATTLE, "mind", str(STARTERS / "python/mind.py")]
    factions = {name: {"warriors": ["knight"], "mind": {"remote": name}} for name in commands}
    tournament = {"battles": 6, "lanes": 6, "pairing": "round_robin", "factions": factions}
    with ExitStack() as stack:
        minds = []
        for login, command in commands.items():
            sent = tmp_path / f"{login} (1).env"  # As it may arrive on Windows.
            sent.write_text(
                connection_file_of(contest, login).read_text(), "utf-8-sig", newline="\r\n"
            )
            stale = {"VBATTLE_BROKER": "nonsense", "VBATTLE_REQUESTS": "/queue/elsewhere"}
            minds.append(stack.enter_context(running([*command, "--connection", sent], stale)))
        for _ in range(2):  # They stay after a goodbye.
            results = vbattle.run(tournament, broker=contest.broker_url, db=None, strict=True)
            assert results.battles >= 6
        assert [mind.poll() for mind in minds] == [None] * len(minds)


def test_the_perl_example_plays_through_enter_with_no_tls_of_its_own(contest):
    factions = {
        "perl": {"warriors": ["knight"], "mind": {"remote": "perl"}},
        "fencer": {"warriors": ["knight"], "mind": "fencer"},
    }
    with running(
        [*VBATTLE, "contest", "enter", connection_file_of(contest, "perl"), *perl()], {}
    ) as mind:
        tournament = {"battles": 6, "lanes": 6, "factions": factions}
        assert vbattle.run(tournament, broker=contest.broker_url, db=None, strict=True).battles == 6
        assert mind.wait(30) == 0
        assert mind.stderr.read().startswith("connected to stomp+ssl://")


def test_an_entrant_s_connections_subscriptions_and_transactions_are_limited(contest, engine):
    url, requests, replies = connection_of(contest, "eve")
    with ExitStack() as stack:
        clients = [stack.enter_context(StompClient(url)) for _ in range(SEAT_CONNECTIONS + 2)]
        assert [each.send(replies, b"x") for each in clients] == [False] * 2 + [True] * 8
    with StompClient(url) as client:
        subscribed = [
            client.request("SUBSCRIBE", f"id:{n}", f"destination:{requests}")
            for n in range(gateway.SUBSCRIPTIONS + 1)
        ]
        assert subscribed == [True] * gateway.SUBSCRIPTIONS + [False]
    with StompClient(url) as client:
        assert not client.request("BEGIN", "transaction:1")
    assert exchanges_messages(contest, engine, "eve")


def test_a_flood_reaches_the_broker_no_faster_than_the_gateway_allows(contest, monkeypatch):
    monkeypatch.setattr(gateway, "FRAMES_PER_SECOND", 100)
    url, _, replies = connection_of(contest, "perl")
    began = time.monotonic()
    with StompClient(url) as client:
        client.socket.sendall(frame("SEND", f"destination:{replies}", body=b"x") * 200)
        assert client.send(replies, b"x")
    assert time.monotonic() - began > 200 / 100 - limits.BURST_SECONDS


def test_connections_that_never_log_in_keep_nobody_out(contest, engine, monkeypatch):
    monkeypatch.setattr(gateway, "ANONYMOUS_CONNECTIONS", 5)
    address = "127.0.0.1", contest.settings.tls_port
    with ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(20)]
        assert exchanges_messages(contest, engine, "ann")
        assert [each.recv(1) for each in idle[:15]] == [b""] * 15


def test_adding_revoking_and_renewing_disturb_nobody_else(contest, engine):
    before = {login: connection_of(contest, login) for login in ("ann", "bob", "eve")}
    assert all(exchanges_messages(contest, engine, login) for login in before)
    was_down = engine.seconds_down
    with StompClient(before["eve"][0]) as eve, StompClient(before["ann"][0]) as ann:
        assert eve.subscribe(before["eve"][1]) and ann.subscribe(before["ann"][1])

        entrants.add(contest, "Zoë")
        entrants.revoke(contest, "eve")
        entrants.renew(contest, "bob")
        assert exchanges_messages(contest, engine, "zoe")

        engine.send(NAMES.requests("eve"), b"view")
        engine.send(NAMES.requests("ann"), b"view")
        assert ann.receives(b"view")  # On the connection that she had before.
        assert not eve.receives(b"view")
    assert engine.seconds_down == was_down
    assert connection_of(contest, "ann") == before["ann"]
    assert all(exchanges_messages(contest, engine, login) for login in ("ann", "bob", "zoe"))
    assert not any(
        exchanges_messages(contest, engine, login, before[login]) for login in ("bob", "eve")
    )
