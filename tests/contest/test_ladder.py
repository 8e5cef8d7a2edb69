import threading
import time
from collections import Counter

import pytest

from tests.support.fake_entrants import BATTLES, Laptop, SharedBroker, duels, playing, wait_for
from vbattle_analysis.captions import headline
from vbattle_analysis.report import report
from vbattle_analysis.scores import pairwise, standings
from vbattle_contest.ladder import ladder as ladders
from vbattle_contest.ladder import matchmaker, presence
from vbattle_contest.ladder.ladder import Ladder, only_ladder
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.records.results import BattleFilter

HASTY = {"turn": 0.5, "bank": 0}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(ladders, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(ladders, "JOIN_SECONDS", 0.5)
    monkeypatch.setattr(ladders, "_ROSTER_SECONDS", 0.05)
    monkeypatch.setattr(presence, "_CALL_SECONDS", 0.2)
    monkeypatch.setattr(matchmaker, "_FIRST_WAIT_SECONDS", 0.01)


class Term:
    def __init__(self, store):
        self.store, self.broker = store, SharedBroker()
        self.roster = ["ann", "bob", "cat", "dan"]
        self.engine = None

    def connect(self, name, *mind):
        return Laptop(self.broker, name, *mind).open()

    def ladder(self, scenario=None, **options):
        if self.engine:
            self.engine.close()
        engine = self.engine = SharedSubscriptions(self.broker.connect())
        return Ladder("t", scenario or duels(), lambda: self.roster, engine, self.store, **options)

    def play_once(self, scenario=None, **options):
        self.ladder(scenario, once=True, **options).play(threading.Event())

    @property
    def run(self):
        return self.store.run()

    def outcomes(self):
        return self.store.outcomes(self.run.key)

    def battles(self, **where):
        return self.store.battles(self.run.key, BattleFilter(**where), limit=1000)

    def meetings(self):
        return {p: s.battles for p, s in pairwise(self.outcomes()).items() if p[0] < p[1]}


@pytest.fixture
def term(tmp_path):
    with Store(tmp_path / "results.db").open() as store:
        yield Term(store)


def test_the_connected_meet_from_both_sides_and_the_absent_lose_nothing(term):
    ann = term.connect("ann")
    term.connect("bob", "random")
    term.connect("cat", "random")
    term.connect("stranger")
    term.play_once()
    assert term.meetings() == dict.fromkeys([("ann", "bob"), ("ann", "cat"), ("bob", "cat")], 10)
    assert set(Counter(battle.lineup for battle in term.battles()).values()) == {BATTLES // 2}
    assert next(iter(standings(term.outcomes()))) == "ann"
    assert (term.run.status, term.run.factions) == ("stopped", term.roster)
    assert "goodbye" not in {message["type"] for message in ann.messages}


def test_it_says_who_is_here_and_who_only_says_hello(term, caplog):
    caplog.set_level("INFO")
    term.connect("ann")
    term.connect("bob").hears = lambda message: message["type"] == "call"
    with playing(term.ladder()):
        wait_for(lambda: "bob said hello, but did not answer" in caplog.text)
    assert caplog.messages.count("ann is here") == 1
    assert "cat" not in caplog.text


def test_its_report_names_no_seed_and_counts_pairings(term):
    for name in ("ann", "bob", "cat"):
        term.connect(name)
    term.play_once()
    made = report(term.store, term.run)
    assert headline(made) == f"run {term.run.key}, 30 battles in 3 pairings"
    assert made.to_json()["seed"] is None


def test_each_pairing_has_its_own_seed_and_its_replays_verify(term):
    for name in ("ann", "bob", "cat"):
        term.connect(name)
    term.play_once()
    replays = [term.store.replay(term.run.key, *b.key) for b in term.battles(has_replay=True)]
    assert len({replay.seed for replay in replays} - {term.run.seed}) == 3
    assert [first_difference(replay) for replay in replays] == [None] * 12


def test_others_play_on_while_one_mind_thinks(term):
    for name in ("bob", "cat", "dan"):
        term.connect(name)
    term.connect("ann").hears = lambda message: not message.get("bouts")
    with playing(term.ladder(duels(time={"bank": 1000}))):
        wait_for(lambda: term.meetings() == {("cat", "dan"): BATTLES})
    assert term.run.contest.departures == {}


def test_a_restarted_ladder_goes_on_with_its_board_and_a_fresh_one_does_not(term):
    term.connect("ann")
    term.connect("bob")
    term.play_once()
    term.play_once()
    assert (len(term.store.runs()), term.meetings()) == (1, {("ann", "bob"): 2 * BATTLES})
    term.play_once(fresh=True)
    assert (len(term.store.runs()), term.meetings()) == (2, {("ann", "bob"): BATTLES})


def test_leaving_costs_no_loss_erases_none_and_is_owed_across_a_restart(term):
    term.connect("ann")
    bob = term.connect("bob", "random")
    bob.hears = lambda _: len(bob.ends) < 3
    term.play_once(duels(time=HASTY))
    seen = Counter(end["result"] for end in bob.ends if end["reason"] != "forfeit")
    score = standings(term.outcomes())["bob"]
    assert seen["loss"] >= 1
    assert seen.total() <= score.battles < BATTLES
    assert score.losses >= seen["loss"]
    assert not term.battles(reason="forfeit")
    assert (term.run.contest.departures, term.run.contest.owed) == ({"bob": 1}, {"bob": ["ann"]})

    bob.hears = lambda _: True
    term.connect("cat")
    term.play_once()
    next_pairing = min(battle.series for battle in term.battles() if battle.series)
    assert set(term.battles(series=next_pairing)[0].lineup) == {"ann", "bob"}
    assert (term.run.contest.departures, term.run.contest.owed) == ({"bob": 1}, {})


def test_a_mind_cannot_sit_out_some_battles_and_play_the_rest(term):
    term.connect("ann")
    bob = term.connect("bob")
    first_with_bouts = lambda: next((m for m in bob.messages if m.get("bouts")), None)  # noqa: E731
    bob.hears = lambda message: message is not first_with_bouts()
    with playing(term.ladder(duels(time=HASTY))):
        wait_for(lambda: term.meetings() == {("ann", "bob"): BATTLES})
    assert not term.battles(series=0)
    assert term.run.contest.departures == {"bob": 1}


def test_saying_hello_and_no_more_is_no_departure(term):
    term.connect("ann")
    bob = term.connect("bob")
    bob.hears = lambda message: message["type"] == "call"
    with playing(term.ladder()):
        wait_for(lambda: len({m["run"] for m in bob.messages if "run" in m}) > 1)
    assert (term.outcomes(), term.run.contest.departures) == ([], {})


def test_a_pairing_outlasts_the_broker_and_a_restart_of_its_mind(term):
    term.connect("ann")
    bob = term.connect("bob")
    bob.hears = lambda _: not bob.ends
    with playing(term.ladder(duels(time={"bank": 3}))):
        wait_for(lambda: bob.ends)
        term.broker.kill()
        bob.transport.close()
        time.sleep(0.3)
        term.broker.start()
        term.connect("bob")
        wait_for(lambda: term.meetings() == {("ann", "bob"): BATTLES})
    assert len(term.battles(series=0, has_faults=False)) == BATTLES
    assert term.run.contest.departures == {}


def test_the_roster_may_change_while_it_runs(term):
    for name in ("ann", "bob", "eve"):
        term.connect(name)
    with playing(term.ladder()):
        wait_for(term.meetings)
        term.roster = ["ann", "eve"]
        wait_for(lambda: len(term.meetings()) > 1)
    assert term.meetings().keys() == {("ann", "bob"), ("ann", "eve")}
    assert "eve" in term.run.factions


def test_memory_lasts_from_one_pairing_to_the_next(term, tmp_path):
    (tmp_path / "diary.py").write_text(
        "import vbattle\n"
        "class Diary(vbattle.Mind):\n"
        "    def decide(self, view): return 'rest'\n"
        "    def end(self, bout): self.memory['battles'] = self.memory.get('battles', 0) + 1\n"
    )
    term.connect("ann", "diary.py", tmp_path)
    term.connect("bob")
    term.connect("cat")
    term.play_once()
    assert (term.store.recall("ann"), term.store.recall("bob")) == ({"battles": 2 * BATTLES}, {})


def test_entrants_command_the_armies_of_a_battlefield(term):
    term.connect("ann", "random")
    term.connect("bob", "random")
    term.play_once(ContestScenario(load_tournament("bridge", {"battles": 2, "stop.ticks": 40})))
    assert [battle.lineup for battle in term.battles()] == [("ann", "bob"), ("bob", "ann")]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"battles": 5}, "must be even"),
        ({"time": "none"}, "needs a limit"),
        ({"stop.action": {"warrior": "x", "action": "rest", "faction": "first"}}, "its entrants"),
        ({"factions.green": {"warriors": ["duellist"]}}, "two sides"),
        (
            {"factions.red.warriors": [{"warrior": "duellist", "mind": {"remote": "x"}}]},
            "only entrants",
        ),
    ],
)
def test_a_scenario_that_suits_no_contest_is_refused(changes, complaint):
    with pytest.raises(InputError, match=complaint):
        duels(**changes)


def test_a_folder_has_one_ladder_at_a_time(tmp_path):
    with only_ladder(tmp_path), pytest.raises(VBattleError, match="already running"):
        only_ladder(tmp_path).__enter__()
    with only_ladder(tmp_path):
        pass


def test_a_contest_fields_the_armies_that_its_scenario_does():
    side = {"units": [{"name": "guard", "warriors": ["knight"]}]}
    factions = {"one": {"warriors": ["archer"]}, "other": {}}
    loaded = load_tournament({"battles": 2, "sides": [side, side], "factions": factions})
    seated = ContestScenario(loaded).seat({name: MindSpec(remote=name) for name in ("ann", "bob")})
    for each in (loaded, seated):
        assert [seat.name for seat in build_setup(each, (0, 1)).setup.seats] == ["archer", "knight"]
