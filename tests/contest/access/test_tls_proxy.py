"""`vbattle contest enter`, when things go wrong. It meets real brokers in test_contest_brokers."""

import os
import socket
import ssl
import sys
from contextlib import suppress

import pytest

from tests.support.compose import VBATTLE
from tests.support.contest_setup import connection_file_of, make_contest, run_vbattle
from tests.support.starter_projects import running

RECONNECTING_MIND = """
import os, socket, sys, time, urllib.parse
print(os.getpid(), file=sys.stderr, flush=True)
url = urllib.parse.urlsplit(os.environ["VBATTLE_BROKER"])
while True:
    with socket.create_connection((url.hostname, url.port)) as connection:
        connection.sendall(url.password.encode())
        try:
            connection.recv(1)
        except OSError:
            time.sleep(0.05)
"""


@pytest.fixture
def contest(tmp_path):
    return make_contest(tmp_path / "cup", ["Ann"])


def entered_mind(contest):
    file = connection_file_of(contest, "ann")
    return running(
        [*VBATTLE, "contest", "enter", file, sys.executable, "-c", RECONNECTING_MIND], {}
    )


def test_it_waits_for_the_broker_and_stops_its_program_when_it_is_stopped(contest):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", contest.settings.tls_port))
        with entered_mind(contest) as entered:
            pid = int(entered.stderr.readline())
            assert entered.stderr.readline().startswith("waiting for the broker at stomp+ssl://")
            entered.terminate()
            assert (entered.wait(30), entered.stderr.read()) == (0, "")
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_broker_with_another_certificate_is_sent_no_password(contest, tmp_path):
    keys = make_contest(tmp_path / "other", ["Ann"]).folder / "broker"
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / "certificate.pem", keys / "key.pem")
    address = "127.0.0.1", contest.settings.tls_port
    with socket.create_server(address) as server, entered_mind(contest) as entered:
        server.settimeout(30)
        heard = b""
        with (
            suppress(OSError),
            context.wrap_socket(server.accept()[0], server_side=True) as connection,
        ):
            heard = connection.recv(100)
        assert not heard
        assert entered.wait(30) == 1
        assert entered.stderr.read().endswith("Ask your organiser for a new file.\n")


@pytest.mark.parametrize(
    ("command", "status", "complaint"),
    [
        (["./absent"], 2, "cannot run './absent'"),
        ([sys.executable, "-c", "exit(3)"], 1, "exited with status 3"),
        (["--", sys.executable, "-c", "exit(3)"], 1, "exited with status 3"),
    ],
)
def test_a_program_that_fails_is_reported(contest, command, status, complaint):
    done = run_vbattle("contest", "enter", connection_file_of(contest, "ann"), *command)
    assert done.returncode == status and complaint in done.stderr
