"""`vbattle contest serve`, as an organiser uses it."""

import json
import shutil
import signal
import socket
import subprocess

import pytest

from tests.formats.inspection import SAMPLES
from tests.support.compose import VBATTLE, fetch
from tests.support.contest_setup import (
    StompClient,
    connection_of,
    gateway_of,
    make_contest,
    playing_as,
    run_vbattle,
)
from tests.support.services import installed
from tests.support.waiting import eventually
from vbattle_broker.transport import Inbox, connect
from vbattle_contest.admin import entrants
from vbattle_contest.admin.local_stack import broker_for, restart_if_dead
from vbattle_contest.folder import Contest
from vbattle_contest.ladder.files import LadderFiles
from vbattle_launch.servers import ActiveMQ, free_port


@pytest.mark.services
def test_a_contest_from_the_first_pairing_to_a_late_entrant_and_a_revoked_one(tmp_path):
    installed(ActiveMQ).close()
    contest = make_contest(tmp_path / "cup", ["Ann", "Bob"], "activemq")
    contest.scenario.write_text(contest.scenario.read_text().replace(": 100", ": 4"))
    folder, settings, log = contest.folder, contest.settings, tmp_path / "output"
    bobs = connection_of(contest, "bob")[0]

    def shows(*words):
        def has_line():
            assert server.poll() is None, log.read_text()
            return any(all(w in line for w in words) for line in log.read_text().splitlines())

        eventually(has_line, explain=log.read_text)

    with log.open("w") as output:
        command = [*VBATTLE, "contest", "serve", folder, "--rest", "777", "--fresh"]
        server = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        shows("viewer", "http://")
        with playing_as(contest, "ann"):
            with playing_as(contest, "bob"):
                shows("ladder", "ann", "bob")
            shows("ladder", "bob is here")
            assert LadderFiles(folder).status().rest_seconds == 777
            assert "viewer.js" in fetch(f"{contest.viewer_url}/")
            assert (
                "another `vbattle contest serve`" in run_vbattle("contest", "serve", folder).stderr
            )

            assert run_vbattle("contest", "revoke", folder, "Bob").returncode == 0
            shows("there are 1 entrants")
            assert run_vbattle("contest", "add", folder, "Zoë").returncode == 0
            shows("there are 2 entrants")
            with StompClient(bobs) as bob:
                assert not bob.is_logged_in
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
    contest = make_contest(tmp_path / "cup", ["Ann"], "activemq")
    with installed(broker_for, contest=contest) as broker:
        restart_if_dead(broker)
        assert not caplog.text
        broker._processes[-1].end("SIGKILL")
        restart_if_dead(broker)
        with gateway_of(contest), StompClient(connection_of(contest, "ann")[0]) as ann:
            assert ann.is_logged_in and "started again" in caplog.text


@pytest.mark.services
def test_the_connection_files_of_the_first_release_still_work(tmp_path):
    folder = shutil.copytree(SAMPLES / "0.1.0" / "cup", tmp_path / "cup")
    settings = json.loads((folder / "contest.json").read_bytes())
    settings |= {"tls_port": free_port(), "engine_port": free_port()}
    (folder / "contest.json").write_text(json.dumps(settings))
    contest = Contest(folder)
    entrants.update(contest)
    url, requests, replies = connection_of(contest, "ann-lee")
    # As 0.1.0 wrote them.
    assert url.startswith("stomp+ssl://ann-lee:sample-password-of-ann-lee@localhost:")
    assert (requests, replies) == (
        "/amq/queue/vbattle.requests.ann-lee",
        "/topic/vbattle.replies.ann-lee",
    )
    with (
        installed(broker_for, contest=contest),
        gateway_of(contest),
        connect(contest.broker_url) as engine,
        StompClient(url) as ann,
    ):
        engine.subscribe(replies, inbox := Inbox())
        assert ann.subscribe(requests) and ann.send(replies, b"hello")
        assert inbox.get(10).body == b"hello"
        engine.send(engine.destinations.requests("ann-lee"), b"turn")
        assert ann.receives(b"turn")
