"""The files in deploy/, on the real brokers."""

import re
import runpy

import pytest

from tests.services import installed
from tests.stack.composing import ROOT, compose_config, is_healthy, replaced
from vbattle_arena.launchers import ActiveMQ, RabbitMQ
from vbattle_broker.transport import Inbox, RefusedError, connect


def test_the_committed_files_are_current():
    wanted = runpy.run_path(str(ROOT / "deploy/write_configs.py"))["configs"]()
    committed = {path: path.read_text() for path in ROOT.glob("deploy/*mq/*")}
    assert committed == wanted, "run: python deploy/write_configs.py"


def with_mounted_files(kind, service):
    """A launcher that writes the files that the container mounts, instead of its own."""
    (mount,) = service["volumes"]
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

    return Mounted


@pytest.mark.services
@pytest.mark.parametrize("kind", [RabbitMQ, ActiveMQ])
def test_a_broker_takes_its_files_and_passes_its_health_check(kind):
    name = kind.__name__.lower()
    services = compose_config("--profile", name)
    url = services["engine"]["environment"]["VBATTLE_BROKER"]
    password = re.search(r":(\w+)@", url)[1]
    server = installed(with_mounted_files(kind, services[name]), password=password)
    port = {"61613": server.port}
    url = url.replace("broker:61613", f"127.0.0.1:{server.port}")

    assert not is_healthy(services[name], port)
    with server:
        before = server.log.read_text()
        assert is_healthy(services[name], port)
        with connect(url, timeout=30) as transport:
            inbox = Inbox()
            transport.subscribe(transport.destinations.requests("python"), inbox)
            transport.send(transport.destinations.requests("python"), b"hello")
            assert inbox.get(30).body == b"hello"
        # A check that made the broker complain would fill the terminal, every five seconds.
        assert not re.search("warn|error", server.log.read_text().removeprefix(before), re.I)

        assert not is_healthy(services[name], port | {f"passcode:{password}": "passcode:wrong"})
        with pytest.raises(RefusedError):
            connect(url.replace(f":{password}@", ":wrong@"), timeout=30)
