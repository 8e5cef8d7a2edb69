"""`vbattle up`, on the installed programs."""

import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from tests.support.compose import VBATTLE, fetch
from tests.support.seat_rights import assert_confined
from tests.support.services import installed, missing
from tests.support.waiting import eventually
from vbattle_launch.servers import ActiveMQ, MissingProgramError, PostgreSQL, RabbitMQ
from vbattle_launch.services import Service
from vbattle_runner import local_stack
from vbattle_schemas.errors import InputError

SHORT = ["--port", "0", "--set", "battles=6"]


@pytest.fixture
def home(tmp_path):
    for kind in (ActiveMQ, RabbitMQ, PostgreSQL):
        installed(kind).close()
    if not shutil.which("node"):
        missing("Node.js is not installed. Install it with: sudo apt install nodejs")
    yield tmp_path
    shutil.rmtree((tmp_path / "vbattle-stack/postgresql").resolve(), ignore_errors=True)


@contextmanager
def up(home, *arguments):
    """Gives the process, and a function that waits for it to print something."""
    output = home / "output"

    def printed(pattern):
        def found():
            has_ended = process.poll() is not None
            match = re.search(pattern, output.read_text(), re.M)
            assert match or not has_ended, output.read_text()
            return match

        return eventually(found, explain=output.read_text)

    with output.open("w") as file:
        process = subprocess.Popen([*VBATTLE, "up", *arguments], cwd=home, stdout=file, stderr=file)
    try:
        yield process, printed
    finally:
        process.terminate()
        process.wait(60)


@pytest.mark.services
def test_it_plays_shows_confines_seats_stops_and_keeps_the_results(home):
    seats = home / "vbattle-stack/seats"
    with up(home, "--profile", "activemq", *SHORT) as (process, printed):
        link = printed(r"^Watch at (http://\S+)")[1]
        key = printed(r"^engine +\| Run (\w+), seed")[1]
        for faction in ("python", "javascript", "soldier"):
            printed(rf"^engine +\|.* {faction} .*\d")
        assert "viewer.js" in fetch(link)
        assert_confined(seats / "python.env", seats / "javascript.env")

        report = subprocess.run(
            ["sh", "-c", '. vbattle-stack/env; "$@" --db "$VBATTLE_DB"', "-", *VBATTLE, "report"],
            cwd=home,
            capture_output=True,
            text=True,
        )
        assert key in report.stdout, report.stderr
        rival = subprocess.run([*VBATTLE, "up"], cwd=home, capture_output=True, text=True)
        assert rival.returncode == 2
        assert "another `vbattle up` is using" in rival.stderr

        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    output = (home / "output").read_text()
    assert "Traceback" not in output
    env = home / "vbattle-stack/env"
    for file in (env, *seats.iterdir()):
        assert file.stat().st_mode & 0o077 == 0
        assert not any(word in output for word in re.findall(r":(\w+)@", file.read_text()))
    ports = re.findall(r"127\.0\.0\.1:(\d+)", env.read_text() + link)
    assert len(ports) == 3
    for port in ports:
        socket.create_server(("127.0.0.1", int(port))).close()

    # One seat has the name of the services' own user, which must give it nothing.
    (home / "cup.yaml").write_text(
        "factions:\n"
        "  a: {warriors: [duellist], mind: {remote: vbattle}}\n"
        "  b: {warriors: [duellist], mind: {remote: bob}}\n"
    )
    with up(home, "cup.yaml", "--once", "--profile", "rabbitmq", *SHORT) as (process, printed):
        file = printed(r"the seat vbattle is yours.*--connection (\S+)")[1]
        link = printed(r"^viewer +\| (http://[\d.:]+)")[1]
        eventually(lambda: key in fetch(f"{link}/api/runs"))
        assert {path.name for path in seats.iterdir()} == {"vbattle.env", "bob.env"}
        assert_confined(file, seats / "bob.env")

        broker = {"VBATTLE_BROKER": re.search(r"stomp://[^'\s]+", env.read_text())[0]}
        mind = [*VBATTLE, "mind", "fencer"]
        with (
            closing(Service("a", [*mind, "--connection", file], {}, home)),
            closing(Service("b", [*mind, "--as", "bob"], broker, home)),  # As the owner may.
        ):
            printed(r"^engine +\| Run \w+, seed")
            assert process.wait(60) == 0


def test_one_error_names_all_that_is_missing(tmp_path, monkeypatch):
    for module in ("process", "servers.brokers"):
        monkeypatch.setattr(f"vbattle_launch.{module}.candidates", lambda *_: iter(()))
    monkeypatch.delenv("ACTIVEMQ_HOME", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(MissingProgramError) as error:
        local_stack.Stack("stack", [], tmp_path / "data")
    for line in ("apt install rabbitmq-server", "apt install postgresql", "brew install node"):
        assert line in str(error.value)
    assert 'pip install ".[postgres]"' in str(error.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("tournament", "overrides", "profile", "message"),
    [
        ("stak", [], None, "Did you mean 'stack'"),
        ("stack", ["battles=lots"], None, "battles"),
        ("stack", ["factions.soldier.mind=solder"], None, "solder"),
        ("stack", [], "kafka", "rabbitmq or activemq"),
    ],
    ids=["name", "number", "mind", "profile"],
)
def test_bad_input_is_refused_before_anything_starts(
    tmp_path, tournament, overrides, profile, message
):
    with pytest.raises(InputError, match=message):
        local_stack.Stack(tournament, overrides, tmp_path / "data", profile)
    assert not list(tmp_path.iterdir())
