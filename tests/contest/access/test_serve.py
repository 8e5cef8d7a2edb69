"""`vbattle contest serve`, as an organiser uses it."""

import signal
import socket
import subprocess

import pytest

from tests.support.compose import VBATTLE, eventually, fetch
from tests.support.contest_setup import Client, found, playing_as, seat_of, vbattle
from tests.support.services import installed
from vbattle_contest.admin.local_stack import broker_for, revive
from vbattle_launch.servers import ActiveMQ


@pytest.mark.services
def test_a_term_from_the_first_pairing_to_a_late_entrant_and_a_revoked_one(tmp_path):
    installed(ActiveMQ).close()
    contest = found(tmp_path / "cup", ["Ann", "Bob"], "activemq")
    contest.scenario.write_text(contest.scenario.read_text().replace(": 100", ": 4"))
    folder, settings, log = contest.folder, contest.settings, tmp_path / "output"
    bobs = seat_of(contest, "bob")[0]

    def shows(*words):
        def has_line():
            assert server.poll() is None, log.read_text()
            return any(all(w in line for w in words) for line in log.read_text().splitlines())

        eventually(has_line, log.read_text)

    with log.open("w") as output:
        command = [*VBATTLE, "contest", "serve", folder]
        server = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        shows("viewer", "http://")
        with playing_as(contest, "ann"):
            with playing_as(contest, "bob"):
                shows("ladder", "ann", "bob")
            shows("ladder", "bob is here")
            assert "viewer.js" in fetch(f"{contest.viewer_url}/")
            assert "another `vbattle contest serve`" in vbattle("contest", "serve", folder).stderr

            assert vbattle("contest", "revoke", folder, "Bob").returncode == 0
            shows("is back, with 1 ")
            assert vbattle("contest", "add", folder, "Zoë").returncode == 0
            shows("is back, with 2 ")
            with Client(bobs) as bob:
                assert not bob.is_in
            with playing_as(contest, "zoe"):
                shows("ladder", "ann", "zoe")
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait(60)

    assert server.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()
    secrets = [settings.engine_password, *(e.password for e in settings.entrants)]
    assert not any(secret in log.read_text() for secret in secrets)
    for port in (settings.tls_port, settings.engine_port, settings.viewer_port):
        socket.create_server(("127.0.0.1", port)).close()


@pytest.mark.services
def test_a_broker_that_dies_is_started_again(tmp_path, caplog):
    contest = found(tmp_path / "cup", ["Ann"], "activemq")
    with installed(broker_for, contest=contest) as broker:
        revive(broker)
        assert not caplog.text
        broker._children[-1].end("SIGKILL")
        revive(broker)
        with Client(seat_of(contest, "ann")[0]) as ann:
            assert ann.is_in and "started again" in caplog.text
