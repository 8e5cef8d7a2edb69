"""The starters in real battles, over the embedded endpoint and real brokers."""

import json
import re
import shlex
from contextlib import ExitStack

import pytest

import vbattle as api
from tests.support.services import route_url
from tests.support.starter_projects import init, perl, running, vbattle
from vbattle_broker.protocol.engine_side import name_claims
from vbattle_launch.mind_process import settings_for
from vbattle_launch.servers.supervisor import VBATTLE
from vbattle_runner.conformance.runner import check_conformance
from vbattle_runner.scaffold import MIND_FILES, STARTERS
from vbattle_runner.tournament.loader import load_tournament, locate

PYTHON_MIND = str(STARTERS / "python/mind.py")
SCENARIOS = sorted(path.stem for path in locate("duel", "tournaments").parent.glob("*.yaml"))


@pytest.fixture(autouse=True)
def _logs_go_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_wait_for_objections(monkeypatch):
    """A run waits for other runs to object to its remote names, and here there are none."""
    monkeypatch.setattr(name_claims, "OBJECTION_SECONDS", 0)


@pytest.fixture(params=["endpoint", "rabbitmq-stomp", "activemq"])
def url_or_none(request, broker):
    """Each broker's URL, and None for the embedded endpoint."""
    return None if request.param == "endpoint" else route_url(broker(request.param), request.param)


def duel(mind, broker=None):
    changes = {"factions.red.mind": mind, "lanes": 100}
    return api.run("duel", battles=100, set=changes, broker=broker, strict=True)


def wins_under_fog(mind, broker=None):
    changes = {"factions.red.mind": mind, "factions.blue.mind": "random"}
    changes |= {"fog": True, "sight": 4, "lanes": 4}
    results = api.run("skirmish", battles=4, set=changes, broker=broker, strict=True)
    return results.standing("red")["wins"]


def failures(mind, broker):
    return [each for each in check_conformance(mind, broker, 30) if each.outcome != "passed"]


def test_the_python_mind_beats_random():
    assert duel(PYTHON_MIND).standing("red")["wins"] >= 80
    assert wins_under_fog(PYTHON_MIND) >= 3


def test_each_program_fights_the_same_duels_as_the_python_mind(program, url_or_none):
    assert duel({"command": program}, url_or_none).digest == duel(PYTHON_MIND).digest


def test_each_program_conforms(program, url_or_none):
    assert failures(shlex.join(program), url_or_none) == []


def test_the_python_mind_conforms_and_fights_the_same_duels_when_it_is_served(url_or_none):
    assert failures(PYTHON_MIND, url_or_none) == []
    served = {"command": [*VBATTLE, "mind", PYTHON_MIND, "--once"]}
    assert duel(served, url_or_none).digest == duel(PYTHON_MIND).digest


def test_the_perl_example_conforms_and_always_makes_its_heaviest_attack(url_or_none):
    class Heaviest(api.Mind):
        stateless = True

        def decide(self, view):
            actions = view.me.warrior.actions
            own = sorted(actions.keys() & view.verbs)
            attacks = [verb for verb in own if actions[verb].kind == "offensive"]
            return max(attacks, key=lambda verb: actions[verb].damage.hp, default="rest")

    assert failures(shlex.join(perl()), url_or_none) == []
    results = api.run(
        "duel", battles=10, set={"factions.red.mind": {"command": perl()}}, broker=url_or_none
    )
    assert results.digest == api.run("duel", battles=10, minds={"red": Heaviest}).digest


def test_javascript_conforms_in_msgpack(built, one_broker):
    command = [*built("javascript"), "--msgpack"]
    assert failures(shlex.join(command), one_broker) == []
    assert duel({"command": command}, one_broker).digest == duel(PYTHON_MIND).digest


@pytest.mark.parametrize("language", MIND_FILES)
def test_each_starter_plays_every_scenario_without_a_fault(language, built, one_broker):
    """One process stays for them all, so a duel also comes after a map."""
    with ExitStack() as stack:
        mind, broker = PYTHON_MIND, None
        if language != "python":
            mind, broker = {"remote": "alice"}, one_broker
            stack.enter_context(
                running([*built(language), "--stay"], settings_for(broker, "alice"))
            )
        for name in SCENARIOS:
            first, *others = load_tournament(name).tournament.factions
            changes = {f"factions.{other}.mind": "fencer" for other in others}
            changes |= {f"factions.{first}.{role}": mind for role in ("mind", "commander")}
            changes |= {
                "stop.ticks": 8 if name == "melee" else 100,
                "time": "none",
                "clock": "none",
            }
            changes |= {"pairing": "round_robin"} if name == "paper" else {}
            results = api.run(name, battles=1, series=1, set=changes, broker=broker, strict=True)
            standing = results.standing(first)
            assert standing["wins"] + standing["losses"] + standing["draws"] == 1, name


def test_each_program_finds_and_beats_random_under_fog(program, one_broker):
    assert wins_under_fog({"command": program}, one_broker) >= 3


@pytest.mark.parametrize("language", MIND_FILES)
def test_the_readmes_first_command_plays_without_a_fault(language, tmp_path):
    folder = init(tmp_path / "alice", language)
    command = re.search(r"```sh\nvbattle (.*)\n", (folder / "README.md").read_text())[1]
    played = vbattle(*command.split(), "--battles=20", "--json", cwd=folder)
    assert played.returncode == 0, played.stderr
    results = json.loads(played.stdout)
    assert (results["battles"], results["faults"]) == (20, [])


def test_each_program_speaks_tls(program, broker, certificate):
    rabbitmq = broker("rabbitmq-stomp")
    secure = rabbitmq.url.replace("stomp:", "stomp+ssl:")
    secure = secure.replace(f":{rabbitmq.port}", f":{rabbitmq.tls.stomp_port}")
    with running(program, settings_for(secure, "secure")) as untrusting:
        assert re.search("certif", untrusting.stderr.readline(), re.IGNORECASE)
    settings = settings_for(secure, "secure") | {"VBATTLE_BROKER": f"{secure}?ca={certificate}"}
    with running(program, settings) as mind:
        assert duel({"remote": "secure"}, rabbitmq.url).digest == duel(PYTHON_MIND).digest
        assert mind.wait(30) == 0


def test_a_starter_is_given_its_options(program, one_broker):
    with pytest.raises(api.VBattleError, match="as it was told"):
        duel({"command": program, "fail": "as it was told"}, one_broker)
