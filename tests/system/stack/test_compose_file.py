"""docker-compose.yml and the additions to it that we give out, as Compose reads them."""

import json
import re
from pathlib import Path

import pytest

from tests.support.compose import compose_config, manual_overrides
from tests.support.paths import ROOT
from vbattle_runner.local_stack import PYTHON_MIND
from vbattle_runner.scaffold import MIND_FILES, STARTERS, write_project
from vbattle_runner.tournament.loader import load_tournament

CLIENTS = {"engine", "recorder", "viewer", "python-mind", "javascript-mind"}
SET_UP = {"logins", "use-rabbitmq", "use-activemq"}


@pytest.fixture(scope="module")
def everything():
    return compose_config("--profile", "*")  # With no contest's variables.


def volumes_of(service):
    mounts = service.get("volumes", ())
    return {mount["target"]: mount["source"] for mount in mounts if mount["type"] == "volume"}


def assert_is_a_seat(services, name, seat):
    """It mounts only its own volume, and its network has only the broker and other seats."""
    volume = volumes_of(services["logins"])[f"/seats/{seat}"]
    assert volumes_of(services[name]) == {"/seat": volume}
    assert all(mount["read_only"] for mount in services[name]["volumes"])
    assert {each for each in services if volume in volumes_of(services[each]).values()} == {
        name,
        "logins",
    }
    assert services[name]["networks"].keys() == {"default"}
    neighbours = [each for each in services if "default" in services[each].get("networks", ())]
    assert [each for each in neighbours if "/seat" not in volumes_of(services[each])] == [
        "rabbitmq"
    ]
    assert services[name]["command"][-2:] == ["--connection", "/seat/connection.env"]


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
def test_one_broker_starts_after_the_logins_and_before_its_clients(options, variables, kind):
    services = compose_config(*options, **variables)
    assert services.keys() == CLIENTS | {"image", f"use-{kind}", "logins", "postgres", kind}
    assert [each["aliases"] for each in services[kind]["networks"].values()] == [["broker"]] * 2
    logins = services[kind]["depends_on"]["logins"]
    assert (logins["condition"], logins["restart"]) == ("service_completed_successfully", True)
    for name in CLIENTS:
        assert services[name]["depends_on"][kind]["condition"] == "service_healthy"
    assert services[kind]["attach"] is services["postgres"]["attach"] is False
    (mount,) = services[kind]["volumes"]
    assert (mount["type"], mount["volume"]) == ("volume", {"nocopy": True})


def test_one_service_builds_our_image_and_none_pulls_it(everything):
    contexts = {
        name: each["build"]["context"] for name, each in everything.items() if "build" in each
    }
    assert [name for name, context in contexts.items() if context == str(ROOT)] == ["image"]
    ours = [each for each in everything.values() if each.get("image", "").startswith("vbattle")]
    assert {(each["image"], each["pull_policy"]) for each in ours} == {("vbattle:local", "never")}
    assert "FROM vbattle:local\n" in (STARTERS / "python/Dockerfile").read_text()


def test_no_password_is_in_the_file(everything):
    assert not re.search(r"://[^/\s]*@|PASSWORD\"|passcode", json.dumps(everything))


def test_only_the_set_up_is_root_and_nothing_listens_beyond_this_machine(everything):
    for name, service in everything.items():
        dockerfile = Path(service.get("build", {}).get("context", ROOT), "Dockerfile").read_text()
        if "build" in service or service["image"] == "vbattle:local":
            last_stage = dockerfile.rpartition("\nFROM ")[2]
            service = {"user": re.findall(r"(?m)^USER (\S+)", last_stage)[-1]} | service
        assert (service["user"] in ("root", "0")) == (name in SET_UP)
        if name in SET_UP:
            assert (service["cap_drop"], service["network_mode"]) == (["ALL"], "none")
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}


def test_the_settings_of_the_services_agree():
    services = compose_config(VBATTLE_VIEW_PORT=8123)
    postgres = services["postgres"]
    assert postgres["environment"] == {
        "POSTGRES_USER": "vbattle",
        "POSTGRES_PASSWORD_FILE": "/database/password",
        "POSTGRES_DB": "vbattle",
    }
    assert volumes_of(postgres) == {"/var/lib/postgresql/data": "results", "/database": "database"}
    for name in ("engine", "recorder", "viewer", "postgres"):
        assert services[name]["networks"].keys() == {"services"}
    (port,) = services["viewer"]["ports"]
    assert port["published"] == str(port["target"]) == services["viewer"]["command"][-1] == "8123"
    assert PYTHON_MIND in services["python-mind"]["command"]


def test_the_manuals_seat_joins_the_bundled_ones(tmp_path):
    own_seat, *_ = manual_overrides(tmp_path)
    services = compose_config("--file", own_seat)
    command = services["engine"]["command"]
    tournament = load_tournament(command[1], [command[command.index("--set") + 1]]).tournament
    for name in ("alice", "python-mind", "javascript-mind"):
        assert_is_a_seat(services, name, tournament.factions[name.partition("-")[0]].mind.remote)
    assert "alice" not in compose_config("--file", own_seat, "--profile", "contest-rabbitmq")


@pytest.mark.parametrize("language", MIND_FILES)
def test_a_project_s_seat_plays_its_tournament_with_its_image_s_program(tmp_path, language):
    write_project(tmp_path, language)
    services = compose_config("--file", tmp_path / "seat.yaml")
    _, file, _, override, *_ = services["engine"]["command"]
    tournament = load_tournament(file.replace("/alice", str(tmp_path)), [override]).tournament
    assert_is_a_seat(services, "alice", tournament.factions["mine"].mind.remote)

    dockerfile = (tmp_path / "Dockerfile").read_text()
    program = [word for word in json.loads(dockerfile.rpartition("CMD ")[2]) if word != "--stay"]
    assert [word.removeprefix("/alice/") for word in services["alice"]["command"][:-2]] == program
    # Or a checkout that is private to its owner gives files that the image's user cannot read.
    copies = re.findall(r"(?m)^COPY .*", dockerfile.rpartition("\nFROM ")[2])
    assert copies and all("--chown=" in line for line in copies)
