"""docker-compose.yml and the manual's additions to it, as Compose reads them."""

import re
import runpy
from pathlib import Path

import pytest

from tests.support.compose import compose_config, manual_overrides
from tests.support.paths import ROOT
from vbattle_broker.destinations import Destinations
from vbattle_runner.local_stack import PYTHON_MIND
from vbattle_runner.tournament.loader import load_tournament

SERVICES = {"engine", "recorder", "viewer", "python-mind", "javascript-mind", "postgres"}


@pytest.mark.parametrize(
    ("options", "variables", "kind"),
    [
        ([], {}, "rabbitmq"),
        (["--profile", "rabbitmq"], {}, "rabbitmq"),
        (["--profile", "activemq"], {}, "activemq"),
        ([], {"COMPOSE_PROFILES": "activemq"}, "activemq"),
    ],
    ids=["default", "first profile", "second profile", "variable"],
)
def test_one_broker_runs_under_the_name_that_the_others_use(options, variables, kind):
    services = compose_config(*options, **variables)
    assert services.keys() == SERVICES | {kind}
    assert services[kind]["networks"]["default"]["aliases"] == ["broker"]
    for service in services.values():
        assert "build" not in service or "@broker:" in service["environment"]["VBATTLE_BROKER"]


def test_nothing_runs_as_root_or_listens_beyond_this_machine():
    for service in compose_config("--profile", "*").values():  # With no contest's variables.
        if "build" in service:
            dockerfile = Path(service["build"]["context"], "Dockerfile").read_text()
            user = re.findall(r"(?m)^USER (\S+)", dockerfile.rpartition("\nFROM ")[2])[-1]
        else:
            user = service["user"]
        assert user not in ("root", "0")
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}


def test_the_settings_of_the_services_agree():
    services = compose_config(VBATTLE_VIEW_PORT=8123)
    postgres = services["postgres"]["environment"]
    url = "postgresql://{POSTGRES_USER}:{POSTGRES_PASSWORD}@postgres:5432/{POSTGRES_DB}"
    for name in ("recorder", "viewer"):
        assert services[name]["environment"]["VBATTLE_DB"] == url.format(**postgres)
    (port,) = services["viewer"]["ports"]
    assert port["published"] == str(port["target"]) == services["viewer"]["command"][-1] == "8123"
    assert PYTHON_MIND in services["python-mind"]["command"]


def test_the_manuals_seat_joins_the_bundled_tournament(tmp_path):
    own_seat, _ = manual_overrides(tmp_path)
    services = compose_config("--file", own_seat)
    command = services["engine"]["command"]
    tournament = load_tournament(command[1], [command[command.index("--set") + 1]]).tournament
    seat = tournament.factions["alice"].mind.remote
    assert services["alice"]["environment"]["VBATTLE_REQUESTS"] == Destinations().requests(seat)
    assert services["alice"]["environment"]["VBATTLE_REPLIES"] == Destinations().replies(seat)


def test_the_brokers_files_are_current():
    wanted = runpy.run_path(str(ROOT / "deploy/write_configs.py"))["configs"]()
    committed = {path: path.read_text() for path in ROOT.glob("deploy/*mq/*")}
    assert committed == wanted, "run: python deploy/write_configs.py"
