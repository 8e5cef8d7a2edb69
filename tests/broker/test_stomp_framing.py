"""The client against a scripted server, which controls how bytes are cut into writes."""

import socket
import time

import pytest

from tests.support.broker_helpers import take
from tests.support.waiting import eventually
from vbattle_broker.transport import BrokerError, Inbox, connect
from vbattle_broker.transport.stomp_frames import FrameSplitter

BODIES = [b"\none\n\ntwo\r\n", b"nul\0inside\0\n\ncontent-length:1\n\n", b""]


def frame(body, with_length=True):
    length = b"content-length:%d\n" % len(body) if with_length else b""
    return b"MESSAGE\nsubscription:s0\n" + length + b"\n" + body + b"\0"


STREAM = b"\n\n".join([b"", *map(frame, BODIES), frame(b"no\n\nlength", with_length=False)])


def read_frame(peer):
    data = b""
    while not data.endswith(b"\0"):
        byte = peer.recv(1)
        assert byte
        data += byte
    return data


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(20)
        yield listener


def url_of(server):
    return f"stomp://127.0.0.1:{server.getsockname()[1]}?heartbeat=1"


def greet(server, heartbeat=b"0,0"):
    peer, _ = server.accept()
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    assert b"\nhost:/\n" in read_frame(peer)
    peer.sendall(b"CONNECTED\nversion:1.2\nheart-beat:%s\n\n\0" % heartbeat)
    assert read_frame(peer).startswith(b"SUBSCRIBE")
    peer.sendall(b"RECEIPT\nreceipt-id:s0\n\n\0")
    return peer


def test_frames_arrive_once_and_intact_however_they_are_cut(server):
    inbox = Inbox()
    with connect(url_of(server), wait=False) as transport:
        transport.subscribe("/queue/a", inbox)
        with greet(server) as peer:
            for byte in STREAM:
                peer.sendall(bytes([byte]))
                time.sleep(0.001)
            peer.sendall(STREAM)
            assert [each.body for each in take(inbox, 8)] == [*BODIES, b"no\n\nlength"] * 2
            assert inbox.get(0.1) is None


def test_a_stream_may_be_cut_anywhere():
    for cut in range(len(STREAM)):
        splitter, frames = FrameSplitter(), []
        for piece in (STREAM[:cut], STREAM[cut:]):
            splitter.feed(piece)
            frames += iter(splitter.take, None)
        assert b"\n\n".join([b"", *frames]) == STREAM
        assert len(frames) == 4


def test_an_error_frame_ends_the_connection_and_a_new_one_resubscribes(server, caplog):
    with connect(url_of(server), wait=False) as transport:
        transport.subscribe("/queue/a", Inbox())
        with greet(server) as first:
            first.sendall(b"ERROR\nmessage:out of \x1b[0m sorts\n\n\0")
            with greet(server):
                assert transport.wait_until_up(20)
    assert "out of [0m sorts" in caplog.text


def test_a_broker_that_falls_silent_is_left(server):
    with connect(url_of(server), wait=False) as transport:
        transport.subscribe("/queue/a", Inbox())
        with greet(server, heartbeat=b"1000,1000"):
            assert transport.wait_until_up(20)
            eventually(lambda: not transport.is_up, seconds=20)
        server.close()


@pytest.mark.parametrize("scheme", ["stomp", "amqp"])
def test_waiting_names_the_broker_and_not_the_password(scheme, caplog):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(BrokerError, match=r"could not reach .* refused"):
            connect(f"{scheme}://al:secret@{place}", timeout=1)
    assert caplog.text.count(f"waiting for the broker at {scheme}://{place}") == 1
    assert "secret" not in caplog.text
