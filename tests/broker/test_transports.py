"""What every transport promises, on the real brokers and on the one in memory."""

import random
import socket
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from tests.support.broker_helpers import take
from tests.support.memory_broker import MemoryBroker
from tests.support.services import amqp_url, route_url, unique_name
from tests.support.waiting import eventually
from vbattle_broker.transport import (
    MAX_BODY_BYTES,
    BrokerAddress,
    BrokerError,
    Inbox,
    RefusedError,
    connect,
    reconnecting,
    stomp_connection,
)

HEADERS = {
    "content-type": "application/msgpack",
    "reply-to": "/queue/a.b",
    "correlation-id": "7",
    "note": "Peña: a\\b\nc",
}


@pytest.fixture(params=["in-memory", "rabbitmq-stomp", "rabbitmq-amqp", "activemq"])
def new_transport(request):
    if request.param == "in-memory":
        return MemoryBroker().connect
    server = request.getfixturevalue("broker")(request.param)
    return partial(connect, route_url(server, request.param), timeout=30)


def test_bodies_and_headers_arrive_intact_and_in_order(new_transport):
    bodies = [b"", b"\0\xff\n\n", random.Random(1).randbytes(MAX_BODY_BYTES), b"last"]
    inbox = Inbox()
    with new_transport() as sender:
        queue = sender.destinations.requests("Peña, a/b")
        for body in bodies:
            assert sender.send(queue, body, HEADERS)
    with new_transport() as receiver:
        receiver.subscribe(queue, inbox)
        messages = take(inbox, len(bodies))
    assert [each.body for each in messages] == bodies
    assert all(each.destination == queue for each in messages)
    assert all(each.headers.items() >= HEADERS.items() for each in messages)


def test_what_no_broker_could_carry_is_refused_at_once(new_transport):
    with new_transport() as transport:
        with pytest.raises(BrokerError, match="over the limit"):
            transport.send(transport.destinations.recorder, bytes(MAX_BODY_BYTES + 1))
        with pytest.raises(BrokerError, match="not a destination"):
            transport.send("/queue/a,b", b"")
        assert transport.is_up
    with pytest.raises(BrokerError, match="closed"):
        transport.send(transport.destinations.recorder, b"")


def test_prefetch_holds_messages_back_and_the_unacknowledged_come_again(new_transport):
    inbox = Inbox()
    with new_transport() as first:
        queue = first.destinations.recorder
        for body in (b"0", b"1", b"2", b"3"):
            first.send(queue, body, persistent=True)
        first.subscribe(queue, inbox, manual_ack=True, prefetch=2)
        zero, one = take(inbox, 2)
        assert inbox.get(0.2) is None
        first.ack(one)
        first.ack(one)
        assert take(inbox)[0].body == b"2"
    first.ack(zero)
    with new_transport() as second:
        second.subscribe(queue, inbox)
        assert sorted(each.body for each in take(inbox, 3)) == [b"0", b"2", b"3"]


def test_a_topic_reaches_each_subscriber_until_it_leaves(new_transport):
    one_run, all_runs = Inbox(), Inbox()
    with new_transport() as transport:
        live = transport.destinations.live
        leaving = transport.subscribe(live("events", "a"), one_run)
        transport.subscribe(live("events", None), all_runs)
        transport.send(live("events", "a"), b"1")
        assert take(one_run)[0].body == b"1"
        transport.unsubscribe(leaving)
        transport.send(live("events", "a"), b"2")
        transport.send(live("events", "b"), b"3")
        received = [each.headers["destination"] for each in take(all_runs, 3)]
        assert received == [live("events", run) for run in "aab"]
        assert one_run.get(0) is None


def test_an_expired_message_is_not_delivered(new_transport):
    inbox = Inbox()
    with new_transport() as transport:
        queue = transport.destinations.requests("al")
        transport.send(queue, b"stale", expires_seconds=0.05)
        transport.send(queue, b"fresh", expires_seconds=60)
        time.sleep(0.5)
        transport.subscribe(queue, inbox)
        assert take(inbox)[0].body == b"fresh"


def test_a_message_lasts_its_time_though_the_sender_s_clock_is_behind(broker_url, monkeypatch):
    monkeypatch.setattr(stomp_connection, "time", SimpleNamespace(time=lambda: time.time() - 3600))
    inbox = Inbox()
    with connect(broker_url) as transport:
        queue = transport.destinations.requests("al")
        transport.subscribe(queue, inbox)
        transport.send(queue, b"fresh", expires_seconds=60)
        assert take(inbox)[0].body == b"fresh"


def test_an_idle_link_beats_sooner_than_it_promised():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)
        url = f"stomp://al:secret@127.0.0.1:{server.getsockname()[1]}?heartbeat=1"
        with connect(url, wait=False), server.accept()[0] as link:
            link.settimeout(20)
            assert b"heart-beat:1000," in link.recv(4096)
            link.sendall(b"CONNECTED\nversion:1.2\nheart-beat:0,1000\n\n\0")
            times = [time.monotonic() for _ in range(3) if link.recv(1) == b"\n"]
    assert times[2] - times[0] < 1.9


def test_activemq_keeps_a_link_whose_beat_is_late(activemq):
    activemq.start()
    login = f"login:vbattle\npasscode:{activemq.password}\nheart-beat:1000,0"
    with socket.create_connection(("127.0.0.1", activemq.port), 20) as link:
        link.sendall(f"CONNECT\naccept-version:1.2\nhost:/\n{login}\n\n\0".encode())
        assert link.recv(4096).startswith(b"CONNECTED")
        time.sleep(
            3.2
        )  # With no grace it is dropped by now, at the second check that hears nothing.
        link.sendall(b"DISCONNECT\nreceipt:0\n\n\0")
        assert b"RECEIPT" in link.recv(4096)


def test_a_callback_may_reply_and_may_fail(any_broker_url, caplog):
    inbox = Inbox()
    with connect(any_broker_url) as transport:
        names = transport.destinations
        transport.subscribe(names.replies("al"), inbox)
        transport.subscribe(
            names.requests("al"),
            lambda message: transport.send(names.replies("al"), b"%d" % int(message.body)),
        )
        transport.send(names.requests("al"), b"not a number")
        transport.send(names.requests("al"), b"5")
        assert take(inbox)[0].body == b"5"
    assert "a callback failed" in caplog.text


def test_amqp_and_stomp_exchange_messages(rabbitmq):
    query = f"?prefix={unique_name()}"
    with connect(rabbitmq.url + query) as stomp, connect(amqp_url(rabbitmq) + query) as amqp:
        for name, sender, receiver in [("a", stomp, amqp), ("b", amqp, stomp)]:
            for destination in (
                stomp.destinations.requests(name),
                stomp.destinations.live(name, "r"),
            ):
                inbox = Inbox()
                receiver.subscribe(destination, inbox)
                sender.send(destination, b"\0\xff", HEADERS)
                (message,) = take(inbox)
                assert message.body == b"\0\xff"
                assert message.headers.items() >= HEADERS.items()


def test_a_wrong_password_is_fatal(any_broker_url, monkeypatch, caplog):
    monkeypatch.setattr(reconnecting, "REFUSAL_SECONDS", 0.1)
    url = any_broker_url.replace(BrokerAddress.parse(any_broker_url).password, "wrong-secret")
    with pytest.raises(RefusedError, match="refused the user 'vbattle'") as caught:
        connect(url, timeout=30)
    assert "wrong-secret" not in caplog.text + str(caught.value)


@pytest.mark.parametrize("scheme", ["stomp+ssl", "amqps"])
def test_tls_needs_a_trusted_certificate(rabbitmq, certificate, scheme):
    port = rabbitmq.tls.amqp_port if scheme == "amqps" else rabbitmq.tls.stomp_port
    url = f"{scheme}://vbattle:{rabbitmq.password}@127.0.0.1:{port}?prefix={unique_name()}"
    with pytest.raises(RefusedError, match=r"certificate .* is not trusted"):
        connect(url, timeout=30)
    inbox, bodies = Inbox(), [random.Random(n).randbytes(1 << 20) for n in range(8)]
    with connect(f"{url}&ca={certificate}", timeout=30) as transport:
        transport.subscribe(transport.destinations.recorder, inbox)
        for body in bodies:
            transport.send(transport.destinations.recorder, body)
        assert [each.body for each in take(inbox, 8)] == bodies


def test_closing_leaves_no_threads(any_broker_url):
    before = set(threading.enumerate())
    for _ in range(3):
        with connect(any_broker_url) as transport:
            transport.subscribe(transport.destinations.recorder, Inbox())
    eventually(lambda: set(threading.enumerate()) <= before, seconds=10)


def test_a_stalled_subscriber_holds_up_no_publisher(broker_url):
    address, count, inbox = BrokerAddress.parse(broker_url), 4000, Inbox()
    topic = address.destinations.live("events", "r")
    with socket.create_connection((address.host, address.port), 20) as stalled:
        for frame in (
            f"CONNECT\naccept-version:1.2\nhost:/\nlogin:vbattle\npasscode:{address.password}",
            f"SUBSCRIBE\nid:0\ndestination:{topic}\nexclusive:true\nreceipt:0",
        ):
            stalled.sendall(f"{frame}\n\n\0".encode())
            assert not stalled.recv(4096).startswith(b"ERROR")
        with connect(broker_url) as publisher:
            publisher.subscribe(address.destinations.recorder, inbox)
            for _ in range(count):  # 400 MB, more than ActiveMQ allows itself.
                assert publisher.send(topic, bytes([1]) * 100_000)
            publisher.send(topic, b"\2")
            publisher.send(address.destinations.recorder, b"through")
            assert take(inbox)[0].body == b"through"
        kept, data = 0, b""
        while b"\2" not in data:
            data = stalled.recv(1 << 20)
            assert data
            kept += data.count(0)
    assert 0 < kept < count / 2


def test_the_memory_broker_counts_time_down_and_keeps_only_the_persistent():
    now, inbox, reconnects = [0.0], Inbox(), []
    broker = MemoryBroker(lambda: now[0])
    transport = broker.connect()
    transport.on_reconnect(lambda: reconnects.append(now[0]))
    transport.send("/queue/a", b"lost")
    transport.send("/queue/a", b"kept", persistent=True)
    broker.kill()
    transport.subscribe("/queue/a", inbox)
    assert not transport.send("/queue/a", b"dropped")
    now[0] = 3
    broker.start()
    assert (transport.seconds_down, reconnects) == (3, [3])
    assert [each.body for each in iter(lambda: inbox.get(0), None)] == [b"kept"]
