"""Plays tournaments with the commands, settings, files and health checks in docker-compose.yml."""

import re
import shutil
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.support.compose import (
    as_process,
    compose_config,
    fetch,
    is_healthy,
    manual_overrides,
    replaced,
)
from tests.support.paths import ROOT
from tests.support.services import installed, missing
from tests.support.waiting import eventually
from vbattle_launch.servers import ActiveMQ, RabbitMQ, free_port
from vbattle_recorder.store import Store
from vbattle_runner.scaffold import write_project


def mounted(kind, services):
    """A broker, not yet started, that reads the files that its container mounts."""
    (mount,) = services[kind.__name__.lower()]["volumes"]
    source = ROOT / mount["source"]

    class Mounted(kind):
        def _spawn(self, command, env=None):
            places = {
                "0.0.0.0:61613": f"127.0.0.1:{self.port}",
                "0.0.0.0:5672": f"127.0.0.1:{getattr(self, 'amqp_port', '')}",
                "/opt/apache-activemq" if source.is_file() else mount["target"]: self.folder,
            }
            files = [source] if source.is_file() else source.iterdir()
            self._write({file.name: replaced(file.read_text(), places) for file in files})
            super()._spawn(command, env)

    url = services["engine"]["environment"]["VBATTLE_BROKER"]
    return installed(Mounted, password=urlsplit(url).password)


@pytest.fixture
def play(postgres, postgres_url, tmp_path):
    """Runs the stack to its standings, checks on it, and returns the stored run."""
    for program, package in {"node": "nodejs", "pg_isready": "postgresql-client"}.items():
        if not shutil.which(program):
            missing(f"{program} is not on PATH. Install it with: sudo apt install {package}")

    def logs():
        return "".join(f"\n--- {log.name}\n{log.read_text()}" for log in tmp_path.glob("*.log"))

    def run(kind, *options):
        port = free_port()
        services = compose_config(*options, VBATTLE_VIEW_PORT=port, VBATTLE_VIEW_TOKEN="sesame")
        ours = {name: service for name, service in services.items() if "build" in service}
        checked = [service for service in services.values() if "healthcheck" in service]
        broker = mounted(kind, services)
        places = {
            "@broker:61613": f"@127.0.0.1:{broker.port}",
            "/61613": f"/{broker.port}",
            services["recorder"]["environment"]["VBATTLE_DB"]: postgres_url,
            "--port=5432": f"--port={postgres.port}",
            "/tmp/healthy": tmp_path / "healthy",
            "/mine/": f"{tmp_path}/mine/",
            "0.0.0.0": "127.0.0.1",
        }

        def printed(name, pattern):
            assert all(process.status is None for process in processes.values()), logs()
            return re.search(pattern, (tmp_path / f"{name}.log").read_text())

        with ExitStack() as stack:
            stack.callback(broker.close)
            stack.callback(postgres.start)
            postgres.stop()
            assert not any(is_healthy(service, places) for service in checked)

            # Ours start before the servers that they need, as they do under Docker.
            processes = {
                name: stack.enter_context(closing(as_process(name, service, places, tmp_path)))
                for name, service in ours.items()
            }
            stack.callback(processes["engine"].stop)
            link = eventually(lambda: printed("viewer", r"http://\S+"), explain=logs)[0]
            broker.start()
            postgres.start()

            key = eventually(lambda: printed("engine", r"Run (\w+), seed"), explain=logs)[1]
            assert link == f"http://127.0.0.1:{port}/?token=sesame"
            assert "viewer.js" in fetch(link)
            assert key in fetch(f"http://127.0.0.1:{port}/api/runs")
            eventually(lambda: key in fetch(f"http://127.0.0.1:{port}/api/live"), explain=logs)

            before = broker.log.read_text()
            assert all(is_healthy(service, places) for service in checked)
            # A check that made the broker complain would fill the terminal.
            assert not re.search("warn|error", broker.log.read_text().removeprefix(before), re.I)
            wrong = places | {"passcode:": "passcode:wrong"}
            assert not is_healthy(services[kind.__name__.lower()], wrong)

        assert processes["engine"].status == 0, logs()
        assert not re.search("Traceback|warning:", logs()), logs()
        with Store(postgres_url) as store:
            return store.run(key)

    return run


def test_the_bundled_tournament_on_the_default_broker(play):
    run = play(RabbitMQ)
    assert (run.name, run.status) == ("stack", "finished")
    assert run.factions == ["python", "javascript", "soldier"]


def test_the_manuals_seat_and_tournament_on_the_other_broker(play, tmp_path):
    write_project(tmp_path / "alice", "javascript")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/cup.yaml").write_text(
        "battles: 2\nfactions:\n"
        "  alice: {warriors: [duellist], mind: {remote: alice}}\n"
        "  python: {warriors: [duellist], mind: {remote: python}}\n"
    )
    own_seat, own_tournament = manual_overrides(tmp_path)
    run = play(ActiveMQ, "--file", own_seat, "--file", own_tournament, "--profile", "activemq")
    assert (run.name, run.status, run.factions) == ("cup", "finished", ["alice", "python"])
