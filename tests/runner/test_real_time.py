"""The real-time clock. Its time is simulated, but for the few tests that say otherwise."""

import sys
import threading
import time
from types import SimpleNamespace

import pytest

import vbattle
from tests.support.fake_entrants import FakeEntrant, SharedBroker
from tests.support.fake_entrants import duels as contest_of
from tests.support.live_run import broadcasting, duels
from tests.support.runs import tournament, vbattle_command, write
from tests.support.services import route_url
from tests.support.simulated_run import (
    ALICE,
    RawMind,
    SimulatedBroker,
    bouts_in,
    duel,
    full_scenario,
)
from vbattle.commands._live import go_live
from vbattle_broker.protocol.engine_side.name_claims import OBJECTION_SECONDS
from vbattle_broker.transport.local import LocalTopics
from vbattle_contest.ladder.files import LadderFiles
from vbattle_contest.ladder.ladder import Ladder
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_recorder.store import Store
from vbattle_runner.play.realtime import answer_queues, driver
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.messages import live
from vbattle_world.mind import BatchedMind

RATE = 64
TICK = 1 / RATE
BOB = {"remote": "bob"}
PUNCHER = {
    "name": "puncher",
    "hp": 1000,
    "ep": 1,
    "rest": {"ap": 1, "recover": 1},
    "actions": {
        "tap": {"kind": "offensive", "ap": 2, "ep": 0, "hit": 1, "damage": {"hp": 1}},
        "daze": {"kind": "offensive", "ap": 2, "ep": 0, "hit": 1, "damage": {"stun": 1}},
    },
}
TAPPER = {"use": "script", "actions": ["tap"]}


class SlowMind(vbattle.Mind):
    """Takes so many ticks over each order."""

    think = staticmethod(time.sleep)

    def __init__(self, ticks=0, verb=None):
        self.seconds, self.verb = ticks * TICK, verb

    def decide(self, view):
        self.think(self.seconds)
        return self.verb or view.dice.choice(view.choices)

    def command(self, view):
        self.think(self.seconds)
        return view.dice.choice(view.choices)


def slow_mind(ticks, verb=None):
    return {"use": f"{__name__}:SlowMind", "ticks": ticks, "verb": verb}


@pytest.fixture
def table(monkeypatch):
    table = SimulatedBroker()
    now, wait = table.timeline.now, table.timeline.wait
    monkeypatch.setattr(driver, "time", SimpleNamespace(monotonic=now, sleep=wait))
    monkeypatch.setattr(answer_queues, "perf_counter", now)
    monkeypatch.setattr("vbattle_runner.play.lane.perf_counter", now)
    monkeypatch.setattr(SlowMind, "think", staticmethod(wait))
    return table


def delay_replies(table, **ticks):
    """Each of these minds' replies takes so many ticks to come."""

    def delay(sent):
        *_, direction, name = sent.destination.split(".")
        return ticks.get(name, 0) * TICK if direction == "replies" else 0

    table.delay = delay


def timed_duel(red, blue, count=1, **fields):
    warriors = [{"warrior": PUNCHER, "count": count}]
    factions = {"red": {"warriors": warriors, "mind": red}}
    factions["blue"] = {"warriors": [PUNCHER], "mind": blue}
    return {"seed": 1, "clock": RATE, "stop": {"ticks": 20}, "factions": factions} | fields


def declared(table, actor, battle=0):
    """The ticks on which this warrior's orders took effect."""
    events = table.batches.replays[battle].events.tolist()
    return [row[0] for row in events if row[1:3] == [codes.DECLARE, actor]]


def tap(request):
    return "tap"


def test_minds_that_answer_within_the_tick_fight_the_lockstep_battle(table):
    table.serve("alice", "wolf")
    delay_replies(table, alice=0.9)
    paced = table.play(duel(ALICE, clock=RATE))
    assert paced.digest == vbattle.run(duel("wolf")).digest
    assert not paced.faults


def test_a_slow_mind_holds_up_nobody(table):
    RawMind(table, "alice", choose=tap)
    RawMind(table, "bob", choose=tap)
    delay_replies(table, alice=3.5)
    table.play(timed_duel(ALICE, BOB))
    assert declared(table, 0) == [3, 8, 13, 18]
    assert declared(table, 1) == list(range(0, 20, 2))
    # With its greetings, which take 3.5 ticks each.
    assert table.timeline.time < OBJECTION_SECONDS + 40 * TICK


def test_the_clock_keeps_time(table):
    RawMind(table, "alice", choose=tap)
    delay_replies(table, alice=3.5)
    table.play(timed_duel(ALICE, slow_mind(2.5), stop={"ticks": 10 * RATE}))
    assert 10 < table.timeline.time < 11.5


def test_a_mind_in_this_process_is_as_late_as_a_remote_one_and_slows_no_other(table):
    RawMind(table, "bob", choose=tap)
    delay_replies(table, bob=0.9)
    table.play(timed_duel(slow_mind(3.5, "tap"), BOB))
    assert declared(table, 0) == [3, 8, 13, 18]
    assert declared(table, 1) == list(range(0, 20, 2))
    [seconds] = {note.seconds for note in table.batches.replays[0].notes if note.actor == 0}
    assert seconds == pytest.approx(3.5 * TICK)


def test_one_mind_thinks_of_one_warrior_at_a_time(table):
    table.play(timed_duel(slow_mind(2.25, "tap"), TAPPER, count=3))
    assert [declared(table, actor)[0] for actor in range(3)] == [2, 4, 6]


@pytest.mark.parametrize("red", [ALICE, slow_mind(4.5, "tap")], ids=["remote", "local"])
def test_a_late_answer_never_counts_for_a_later_request(table, red):
    """Red is stunned on tick 2 and asked again on 3, before its first answer comes on 4."""
    RawMind(table, "alice", choose=tap)
    delay_replies(table, alice=4.5)
    blue = {"use": "script", "actions": ["daze", *["tap"] * 20]}
    results = table.play(timed_duel(red, blue))
    assert declared(table, 0)[0] in (8, 9)
    assert not results.faults


def test_an_answer_that_outlasts_its_battle_is_not_taken_in_the_next(table):
    alice = RawMind(table, "alice", choose=tap)
    delay_replies(table, alice=12.5)
    table.play(timed_duel(ALICE, TAPPER, battles=2))
    assert declared(table, 0, battle=0) == declared(table, 0, battle=1) == [12]
    assert [bout["tick"] for bout in bouts_in(alice.turns) if bout["requests"]] == [0, 14] * 2
    assert [note.tick for note in table.batches.replays[1].notes if note.actor == 0] == [0, 14]


def test_a_silent_mind_still_forfeits(table):
    RawMind(table, "alice", lambda turn, reply: [] if reply["orders"] else [reply])
    time = {"turn": 0.25, "bank": 0, "misses": 2, "absent": "forfeit"}
    fields = {"time": time, "stop": {"ticks": 100}}
    results = table.play(timed_duel(ALICE, TAPPER, **fields))
    assert results.standing("red")["losses"] == 1
    assert len(declared(table, 1)) in (17, 18)
    assert first_difference(table.batches.replays[0]) is None


def test_by_default_a_battle_that_a_dead_mind_sat_out_does_not_count(table):
    alice = RawMind(table, "alice", choose=tap)
    table.timeline.after(OBJECTION_SECONDS + 5 * TICK, alice.transport.close)
    with pytest.raises(vbattle.VBattleError, match="alice has not answered"):
        table.play(timed_duel(ALICE, TAPPER))
    assert not table.batches


class FailsAtTickZero(vbattle.Mind):
    def decide(self, view):
        return "wait" if view.tick else 1 / 0


def test_mistakes_are_still_faults_and_are_explained(table):
    orders = iter(["fireball"])
    RawMind(table, "alice", choose=lambda _: next(orders, "wait"))
    delay_replies(table, alice=2.5)
    results = table.play(timed_duel(ALICE, {"use": f"{__name__}:FailsAtTickZero"}))
    assert {(each["faction"], each["kind"]) for each in results.faults} == {
        ("red", "illegal"),
        ("blue", "raised"),
    }
    assert "'fireball' was refused" in table.errors("alice")[0]["message"]
    assert first_difference(table.batches.replays[0]) is None


@pytest.mark.parametrize("delay", [0, 4])
def test_late_warriors_and_commanders_on_a_map_commit_no_fault_and_can_be_verified(table, delay):
    table.serve("alice", "random")
    delay_replies(table, alice=3.5)
    results = table.play(full_scenario(ALICE, slow_mind(0.7), clock=RATE, delay=delay))
    assert not results.faults
    kinds = {kind for replay in table.batches.replays for kind in replay.events[:, 1].tolist()}
    assert {codes.ORDER, codes.REFUSE, codes.DAMAGE} <= kinds
    assert [first_difference(replay) for replay in table.batches.replays] == [None] * 6


def test_a_reaction_time_is_what_a_steady_lateness_comes_to(table):
    late = table.play(timed_duel(slow_mind(3.5), TAPPER))
    reacting = table.play(timed_duel(slow_mind(0) | {"reaction": 3}, TAPPER, clock=None))
    prompt = table.play(timed_duel(slow_mind(0), TAPPER, clock=None))
    assert late.digest == reacting.digest != prompt.digest


def test_a_batched_mind_answers_for_all_its_warriors_at_once(table):
    class Batcher(BatchedMind):
        def __init__(self):
            self.asked = []

        def ask(self, view):
            self.asked.append("tap")

        def collect(self):
            table.timeline.wait(2.5 * TICK)
            answers, self.asked = self.asked, []
            return answers

    with TournamentRunner(
        load_tournament(timed_duel("random", TAPPER, 3)), given={"red": Batcher}
    ) as runner:
        runner.sinks.append(table.batches)
        runner.play()
    assert [declared(table, actor)[:2] for actor in range(3)] == [[2, 6]] * 3


def test_a_run_on_the_clock_is_resumed(table, tmp_path):
    paced, db = duel("wolf", clock=RATE, battles=4), tmp_path / "v.db"
    with TournamentRunner(load_tournament(paced)) as runner, pytest.raises(KeyboardInterrupt):
        runner.store_in(db)
        runner.on_series = lambda series: series.driver.at_end.append(_interrupt_the_third)
        runner.play()
    assert runner.totals.battles < 4
    assert vbattle.run(paced, db=db, resume=True).digest == vbattle.run(paced).digest


def _interrupt_the_third(lane):
    if lane.number == 2:
        raise KeyboardInterrupt


def test_a_person_is_refused():
    runner = TournamentRunner(load_tournament(duel("human", clock=60)))
    with pytest.raises(InputError, match="the battle waits for a person"):
        go_live(runner, None, view=True)


def test_several_lanes_are_refused():
    with pytest.raises(InputError, match="set lanes=1 or clock=none"):
        vbattle.run(duel("random", clock=60, lanes=2))


def test_a_contest_with_rounds_is_refused():
    with pytest.raises(InputError, match="single battles"):
        contest_of(rounds=2)


def test_entrants_have_the_reaction_of_the_contests_scenario():
    slow = [f"factions.{name}.mind.reaction=3" for name in ("red", "blue")]
    seated = ContestScenario(load_tournament("duel", slow)).seat({"ann": MindSpec(remote="ann")})
    assert seated.tournament.factions["ann"].mind == MindSpec(remote="ann", reaction=3)
    with pytest.raises(InputError, match="the same reaction"):
        ContestScenario(load_tournament("duel", slow[:1]))


# In real time


def test_a_viewer_sees_the_clocks_speed_and_can_pause_it_but_not_hurry_it():
    paced = duels("random", battles=1, clock=200, stop={"ticks": 60})
    with broadcasting(paced, LocalTopics()) as run:
        viewer = run.viewer()
        viewer.send(live.Pace, speed=None, paused=True)
        assert viewer.until(live.Status, lambda status: status.paused).speed == 200
        run.start()
        viewer.until(live.Snapshot)
        time.sleep(0.4)
        resumed = time.monotonic()
        viewer.send(live.Pace, speed=100_000)
        viewer.until_the_end()
        watched = time.monotonic() - resumed
        viewer.subscriber.leave()
        run.finish()
    replay = run.replay(0)
    assert watched >= (replay.events[-1, 0] - 2) / 200 > 0.05
    assert first_difference(replay) is None


def test_a_contest_plays_on_the_clock(tmp_path):
    broker = SharedBroker()
    names = ["ann", "bob", "cat"]
    for name in names:
        FakeEntrant(broker, name).open()
    scenario = contest_of(battles=2, lanes=1, clock=400, stop={"ticks": 40})
    with Store(tmp_path / "v.db").open() as store:
        subscriptions = SharedSubscriptions(broker.connect())
        Ladder(
            "t", scenario, lambda: names, subscriptions, store, LadderFiles(tmp_path), once=True
        ).play(threading.Event())
        run = store.run()
        battles = store.battles(run.key)
        assert [(each.ticks, each.faults) for each in battles] == [(40, 0)] * 6
        assert first_difference(store.replay(run.key, *battles[-1].key)) is None


def test_a_run_on_the_clock_is_shared_among_jobs():
    results = vbattle.run(tournament(battles=4, clock=2000), jobs=2)
    assert results.battles == 4


SLEEPING_MIND = """
import time, vbattle

class SleepingMind(vbattle.Mind):
    def decide(self, view):
        time.sleep(0.02)
        return "tap"
"""


@pytest.mark.parametrize("route", ["rabbitmq-stomp", "activemq"])
def test_a_battle_over_a_real_broker_passes_verify(route, broker, tmp_path):
    (tmp_path / "sleeping.py").write_text(SLEEPING_MIND)
    red = {"command": [sys.executable, "-m", "vbattle", "mind", "sleeping.py"]}
    file = write(tmp_path, timed_duel(red, TAPPER, clock=200, stop={"ticks": 200}))
    db = tmp_path / "vbattle.db"
    results = vbattle.run(file, broker=route_url(broker(route), route), db=db)
    with Store(db) as store:
        events = store.replay(results.run, 0, 0).events.tolist()
    ticks = [row[0] for row in events if row[1:3] == [codes.DECLARE, 0]]
    assert results.seconds >= 1
    assert min(after - before for before, after in zip([-2, *ticks], ticks, strict=False)) >= 6
    assert "1 of 1 battles match" in vbattle_command("verify", cwd=tmp_path).stdout
