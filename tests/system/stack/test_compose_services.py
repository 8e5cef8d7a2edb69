"""Plays tournaments with the commands, settings, files and health checks in docker-compose.yml."""

import os
import re
import shlex
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg
import pytest

import vbattle
from tests.support.compose import compose_config, fetch, manual_overrides, replaced
from tests.support.compose_processes import Containers
from tests.support.seat_rights import assert_confined
from tests.support.services import database_url, installed, missing
from tests.support.waiting import eventually
from vbattle_broker.transport import BrokerAddress
from vbattle_launch.servers import ActiveMQ, PostgreSQL, RabbitMQ, free_port
from vbattle_recorder.store import Store
from vbattle_runner.scaffold import write_project

pytestmark = pytest.mark.services


def variables_in(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines())


def broker_in(containers, kind, port):
    """A broker, not yet started, that reads the files that its container mounts."""
    name = kind.__name__.lower()
    (mount,) = containers.services[name]["volumes"]

    class Mounted(kind):
        def _spawn(self, command, env=None):
            places = {
                "0.0.0.0:61613": f"127.0.0.1:{port}",
                "/tmp/data": self.folder / "data",
                mount["target"]: self.folder,
            }
            files = containers.file(name, mount["target"]).iterdir()
            self._write({file.name: replaced(file.read_text(), places) for file in files})
            super()._spawn(command, env)

    url = variables_in(containers.file("logins", "/services/host.env"))["VBATTLE_BROKER"]
    return installed(Mounted, port=port, password=BrokerAddress.parse(url).password)


class ResultsVolume(PostgreSQL):
    """PostgreSQL which, once it is given `containers`, starts by its container's entry point."""

    containers = None

    def _spawn(self, command, env=None):
        if self.containers:
            # Its user may not be able to reach the test's own folder.
            password = shutil.copy(
                self.containers.file("postgres", "/database/password"), self.folder
            )
            images_script = self.folder / "docker-entrypoint.sh"
            images_script.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, command))}\n")
            images_script.chmod(0o755)
            path = [str(self.folder), str(Path(command[0]).parent), *os.get_exec_path()]
            env = {"PATH": os.pathsep.join(path), "PGDATA": str(self.folder / "data")}
            entry_point = self.containers.services["postgres"]["entrypoint"]
            command = [word.replace("/database/password", password) for word in entry_point]
        super()._spawn(command, env)


@pytest.fixture(scope="module")
def volume():
    """The results volume of a stack that had a fixed password and was killed, and a run in it."""
    with installed(ResultsVolume, password="vbattle") as server:
        with psycopg.connect(server.url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE vbattle")
        results = vbattle.run("duel", battles=2, db=database_url(server, "vbattle"))
        server.kill()
        yield server, results.run


@pytest.fixture
def play(volume, tmp_path):
    """Runs the stack to its standings, checks on it, and returns the stored run."""
    for program, package in {"node": "nodejs", "pg_isready": "postgresql-client"}.items():
        if not shutil.which(program):
            missing(f"{program} is not on PATH. Install it with: sudo apt install {package}")
    postgres, earlier_run = volume

    def logs():
        return "".join(f"\n--- {log.name}\n{log.read_text()}" for log in tmp_path.glob("*.log"))

    def run(kind, *options, idle=()):
        port, broker_port = free_port(), free_port()
        services = compose_config(
            *options,
            VBATTLE_VIEW_PORT=port,
            VBATTLE_VIEW_TOKEN="sesame",
            VBATTLE_BROKER_PORT=broker_port,
            VBATTLE_DB_PORT=postgres.port,
        )
        places = {
            "@broker:61613": f"@127.0.0.1:{broker_port}",
            "@postgres:5432": f"@127.0.0.1:{postgres.port}",
            "/61613": f"/{broker_port}",
            "--port=5432": f"--port={postgres.port}",
            "/tmp/healthy": tmp_path / "healthy",
            "0.0.0.0": "127.0.0.1",
        }
        postgres.containers = containers = Containers(services, tmp_path, places)
        containers.set_up()
        broker = broker_in(containers, kind, broker_port)
        servers = {"postgres", kind.__name__.lower()}
        ours = {name for name in services if "restart" in services[name]} - servers - set(idle)
        checked = [name for name in services if "healthcheck" in services[name]]

        def printed(name, pattern):
            assert all(process.status is None for process in processes.values()), logs()
            return re.search(pattern, (tmp_path / f"{name}.log").read_text())

        with ExitStack() as stack:
            stack.callback(broker.close)
            stack.callback(postgres.kill)
            assert not any(map(containers.is_healthy, checked))

            # Ours start before the servers that they need, as after a restart of the machine.
            processes = {
                name: stack.enter_context(closing(containers.start(name))) for name in ours
            }
            stack.callback(processes["engine"].stop)
            link = eventually(lambda: printed("viewer", r"http://\S+"), explain=logs)[0]
            broker.start()
            postgres.start()

            key = eventually(lambda: printed("engine", r"Run (\w+), seed"), explain=logs)[1]
            assert link == f"http://127.0.0.1:{port}/?token=sesame"
            eventually(lambda: printed("viewer", f"Watch at {re.escape(link)}"), explain=logs)
            assert "viewer.js" in fetch(link)
            runs = fetch(f"http://127.0.0.1:{port}/api/runs")
            assert key in runs and earlier_run in runs
            eventually(lambda: key in fetch(f"http://127.0.0.1:{port}/api/live"), explain=logs)
            assert key in containers.run("recorder", "vbattle", "report").stdout

            before = broker.log.read_text()
            assert all(map(containers.is_healthy, checked))
            # A check that made the broker complain would fill its log.
            assert not re.search("warn|error", broker.log.read_text().removeprefix(before), re.I)

            assert_confined(
                containers.file("python-mind", "/seat/connection.env"),
                containers.file("logins", "/seats/javascript/host.env"),
            )
            with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
                psycopg.connect(postgres.url)
            from_host = variables_in(containers.file("logins", "/services/host.env"))
            with Store(from_host["VBATTLE_DB"]) as store:
                stored = store.run(key)

        assert processes["engine"].status == 0, logs()
        assert not re.search("Traceback|warning:", logs()), logs()
        return stored

    return run


def test_the_bundled_tournament_on_the_default_broker(play):
    run = play(RabbitMQ)
    assert (run.name, run.status) == ("stack", "finished")
    assert run.factions == ["python", "javascript", "soldier"]


def test_the_manuals_seats_and_tournament_on_the_other_broker(play, tmp_path):
    """Bob has a Python project's seat.yaml, and Alice an image that reads only the variables."""
    write_project(tmp_path / "alice", "javascript")
    write_project(tmp_path / "bob", "python")
    bobs_seat = tmp_path / "bob/seat.yaml"
    bobs_seat.write_text(replaced(bobs_seat.read_text(), {"alice": "bob", "./": f"{tmp_path}/"}))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/cup.yaml").write_text(
        "battles: 2\nfactions:\n"
        "  alice: {warriors: [duellist], mind: {remote: alice}}\n"
        "  bob: {warriors: [duellist], mind: {remote: bob}}\n"
    )
    files = [word for file in (bobs_seat, *manual_overrides(tmp_path)) for word in ("--file", file)]
    run = play(ActiveMQ, *files, "--profile", "activemq", idle=["python-mind", "javascript-mind"])
    assert (run.name, run.status, run.factions) == ("cup", "finished", ["alice", "bob"])
