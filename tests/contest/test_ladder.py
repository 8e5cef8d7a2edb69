"""The ladder, with entrants on a broker in memory."""

import json
import threading
import time
from collections import Counter

import pytest

from tests.support.fake_entrants import BATTLES, FakeEntrant, SharedBroker, duels, playing
from tests.support.waiting import eventually
from vbattle_analysis.captions import headline
from vbattle_analysis.report import report
from vbattle_analysis.scores import pairwise, standings
from vbattle_contest.ladder import ladder as ladders
from vbattle_contest.ladder import matchmaker, presence
from vbattle_contest.ladder.files import LadderFiles
from vbattle_contest.ladder.ladder import Ladder, ladder_lock
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.records.results import BattleFilter

SHORT_TURNS = {"turn": 0.5, "bank": 0}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(ladders, "QUIET_SECONDS", 0.2)
    monkeypatch.setattr(ladders, "JOIN_SECONDS", 0.5)
    monkeypatch.setattr(ladders, "_ROSTER_SECONDS", 0.05)
    monkeypatch.setattr(presence, "_CALL_SECONDS", 0.2)
    monkeypatch.setattr(matchmaker, "_FIRST_WAIT_SECONDS", 0.01)


class FakeContest:
    """A database, a broker and a roster, on which ladders can be started one after another."""

    def __init__(self, store):
        self.store, self.broker = store, SharedBroker()
        self.roster = ["ann", "bob", "cat", "dan"]
        self.engine, self.files = None, LadderFiles(store.file.parent)

    def connect(self, name, *mind):
        return FakeEntrant(self.broker, name, *mind).open()

    def ladder(self, scenario=None, **options):
        if self.engine:
            self.engine.close()
        engine = self.engine = SharedSubscriptions(self.broker.connect())
        scenario = scenario or duels()
        return Ladder("t", scenario, lambda: self.roster, engine, self.store, self.files, **options)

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
def contest(tmp_path):
    with Store(tmp_path / "results.db").open() as store:
        yield FakeContest(store)


def test_the_connected_meet_from_both_sides_and_the_absent_lose_nothing(contest):
    ann = contest.connect("ann")
    contest.connect("bob", "random")
    contest.connect("cat", "random")
    contest.connect("stranger")
    contest.play_once()
    assert contest.meetings() == dict.fromkeys([("ann", "bob"), ("ann", "cat"), ("bob", "cat")], 10)
    assert set(Counter(battle.lineup for battle in contest.battles()).values()) == {BATTLES // 2}
    assert next(iter(standings(contest.outcomes()))) == "ann"
    assert (contest.run.status, contest.run.factions) == ("stopped", contest.roster)
    assert "goodbye" not in {message["type"] for message in ann.messages}


def test_it_says_who_is_here_and_who_only_says_hello(contest, caplog):
    caplog.set_level("INFO")
    contest.connect("ann")
    contest.connect("bob").accepts = lambda message: message["type"] == "call"
    with playing(contest.ladder()):
        eventually(lambda: "bob said hello, but did not answer" in caplog.text)
    assert caplog.messages.count("ann is here") == 1
    assert "cat" not in caplog.text


def test_its_report_names_no_seed_and_counts_pairings(contest):
    for name in ("ann", "bob", "cat"):
        contest.connect(name)
    contest.play_once()
    summary = report(contest.store, contest.run)
    assert headline(summary) == f"run {contest.run.key}, 30 battles in 3 pairings"
    assert summary.to_json()["seed"] is None


def test_each_pairing_has_its_own_seed_and_its_replays_verify(contest):
    for name in ("ann", "bob", "cat"):
        contest.connect(name)
    contest.play_once()
    replays = [
        contest.store.replay(contest.run.key, *b.key) for b in contest.battles(has_replay=True)
    ]
    assert len({replay.seed for replay in replays} - {contest.run.seed}) == 3
    assert [first_difference(replay) for replay in replays] == [None] * 12


def test_others_play_on_while_one_mind_thinks(contest):
    for name in ("bob", "cat", "dan"):
        contest.connect(name)
    contest.connect("ann").accepts = lambda message: not message.get("bouts")
    with playing(contest.ladder(duels(time={"bank": 1000}))):
        eventually(lambda: contest.meetings() == {("cat", "dan"): BATTLES})
    assert contest.run.contest.departures == {}


def test_a_restarted_ladder_continues_its_leaderboard_and_a_fresh_one_does_not(contest):
    contest.connect("ann")
    contest.connect("bob")
    contest.play_once()
    contest.play_once()
    assert (len(contest.store.runs()), contest.meetings()) == (1, {("ann", "bob"): 2 * BATTLES})
    contest.play_once(fresh=True)
    assert (len(contest.store.runs()), contest.meetings()) == (2, {("ann", "bob"): BATTLES})


def test_a_changed_scenario_starts_a_new_ladder_and_says_so(contest, caplog):
    contest.connect("ann")
    contest.connect("bob")
    contest.play_once()
    old = contest.run
    contest.play_once(duels(description="new", lanes=2, replays=1, time={"bank": 99}))
    assert (contest.run.key, contest.meetings()) == (old.key, {("ann", "bob"): 2 * BATTLES})
    assert "has changed" not in caplog.text

    contest.play_once(duels(**{"factions.red.warriors.0.hp": 50}))
    assert contest.run.key != old.key
    assert contest.meetings() == {("ann", "bob"): BATTLES}
    assert f"changed in sides, so a new ladder starts. The old one is run {old.key}" in caplog.text
    assert contest.run.contest.changed == ["sides"]
    assert contest.store.run(old.key).tournament["sides"] == old.tournament["sides"]


def test_a_ladder_with_one_entrant_and_no_results_is_continued(contest):
    contest.roster = ["ann"]
    for _ in range(2):
        contest.ladder()
    assert len(contest.store.runs()) == 1


@pytest.mark.parametrize("name", ["bridge", "flag", "company", "escort"])
def test_a_stored_scenario_differs_only_where_it_was_changed(name):
    scenario = ContestScenario(load_tournament(name))
    stored = scenario.seat_entrants(["ann", "bob", "cat"]).tournament.model_dump_json()
    assert ContestScenario(load_tournament(name)).changes_since(json.loads(stored)) == []
    changed = ContestScenario(load_tournament(name, {"delay": 2, "stop.ticks": 77}))
    assert changed.changes_since(json.loads(stored)) == ["delay", "stop"]


def test_leaving_costs_no_loss_erases_none_and_is_owed_across_a_restart(contest):
    contest.connect("ann")
    bob = contest.connect("bob", "random")
    bob.accepts = lambda _: len(bob.ends) < 3
    contest.play_once(duels(time=SHORT_TURNS))
    seen = Counter(end["result"] for end in bob.ends if end["reason"] != "forfeit")
    score = standings(contest.outcomes())["bob"]
    assert seen["loss"] >= 1
    assert seen.total() <= score.battles < BATTLES
    assert score.losses >= seen["loss"]
    assert not contest.battles(reason="forfeit")
    assert (contest.run.contest.departures, contest.run.contest.owed) == (
        {"bob": 1},
        {"bob": ["ann"]},
    )

    bob.accepts = lambda _: True
    contest.connect("cat")
    contest.play_once()
    next_pairing = min(battle.series for battle in contest.battles() if battle.series)
    assert set(contest.battles(series=next_pairing)[0].lineup) == {"ann", "bob"}
    assert (contest.run.contest.departures, contest.run.contest.owed) == ({"bob": 1}, {})


def test_a_mind_cannot_sit_out_some_battles_and_play_the_rest(contest):
    contest.connect("ann")
    bob = contest.connect("bob")
    first_with_bouts = lambda: next((m for m in bob.messages if m.get("bouts")), None)  # noqa: E731
    bob.accepts = lambda message: message is not first_with_bouts()
    with playing(contest.ladder(duels(time=SHORT_TURNS))):
        eventually(lambda: contest.meetings() == {("ann", "bob"): BATTLES})
    assert not contest.battles(series=0)
    assert contest.run.contest.departures == {"bob": 1}


def test_saying_hello_and_no_more_is_no_departure(contest):
    contest.connect("ann")
    bob = contest.connect("bob")
    bob.accepts = lambda message: message["type"] == "call"
    with playing(contest.ladder()):
        eventually(lambda: len({m["run"] for m in bob.messages if "run" in m}) > 1)
    assert (contest.outcomes(), contest.run.contest.departures) == ([], {})


def test_a_pairing_outlasts_the_broker_and_a_restart_of_its_mind(contest):
    contest.connect("ann")
    bob = contest.connect("bob")
    bob.accepts = lambda _: not bob.ends
    with playing(contest.ladder(duels(time={"bank": 3}))):
        eventually(lambda: bob.ends)
        contest.broker.kill()
        bob.transport.close()
        time.sleep(0.3)
        contest.broker.start()
        contest.connect("bob")
        eventually(lambda: contest.meetings() == {("ann", "bob"): BATTLES})
    assert len(contest.battles(series=0, has_faults=False)) == BATTLES
    assert contest.run.contest.departures == {}


def test_the_roster_may_change_while_it_runs(contest):
    for name in ("ann", "bob", "eve"):
        contest.connect(name)
    with playing(contest.ladder()):
        eventually(contest.meetings)
        contest.roster = ["ann", "eve"]
        eventually(lambda: len(contest.meetings()) > 1)
    assert contest.meetings().keys() == {("ann", "bob"), ("ann", "eve")}
    assert "eve" in contest.run.factions


def test_memory_lasts_from_one_pairing_to_the_next(contest, tmp_path):
    (tmp_path / "diary.py").write_text(
        "import vbattle\n"
        "class Diary(vbattle.Mind):\n"
        "    def decide(self, view): return 'rest'\n"
        "    def end(self, bout): self.memory['battles'] = self.memory.get('battles', 0) + 1\n"
    )
    contest.connect("ann", "diary.py", tmp_path)
    contest.connect("bob")
    contest.connect("cat")
    contest.play_once()
    assert (contest.store.recall("ann"), contest.store.recall("bob")) == (
        {"battles": 2 * BATTLES},
        {},
    )


def test_the_battle_of_each_kind_of_fault_is_kept_beside_the_sample(contest, tmp_path):
    (tmp_path / "faulty.py").write_text(
        "import vbattle\n"
        "class Faulty(vbattle.Mind):\n"
        "    def decide(self, view):\n"
        "        assert view.bout.number != 6\n"
        "        return 'fly' if view.bout.number in (3, 8) else 'rest'\n"
    )
    contest.connect("ann", "faulty.py", tmp_path)
    contest.connect("bob")
    contest.play_once(duels(replays=2, lanes=1))
    kept = contest.battles(has_replay=True)
    assert [battle.number for battle in kept] == [0, 3, 6, 9]
    assert {fault.battle for fault in contest.store.faults(contest.run.key)} == {3, 6}
    replays = [contest.store.replay(contest.run.key, *battle.key) for battle in kept]
    assert [first_difference(replay) for replay in replays] == [None] * 4


def test_entrants_command_the_armies_of_a_battlefield(contest):
    contest.connect("ann", "random")
    contest.connect("bob", "random")
    contest.play_once(ContestScenario(load_tournament("bridge", {"battles": 2, "stop.ticks": 40})))
    assert [battle.lineup for battle in contest.battles()] == [("ann", "bob"), ("bob", "ann")]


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
    with ladder_lock(tmp_path), pytest.raises(VBattleError, match="already running"):
        ladder_lock(tmp_path).__enter__()
    with ladder_lock(tmp_path):
        pass


def test_a_contest_fields_the_armies_that_its_scenario_does():
    side = {"units": [{"name": "guard", "warriors": ["knight"]}]}
    factions = {"one": {"warriors": ["archer"]}, "other": {}}
    loaded = load_tournament({"battles": 2, "sides": [side, side], "factions": factions})
    seated = ContestScenario(loaded).seat({name: MindSpec(remote=name) for name in ("ann", "bob")})
    for each in (loaded, seated):
        assert [seat.name for seat in build_setup(each, (0, 1)).setup.seats] == ["archer", "knight"]
