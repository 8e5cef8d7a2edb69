"""The replays that a run keeps for the sake of their faults."""

import pytest

import vbattle
from tests.support.live_run import duels
from tests.support.rarely_wrong import RarelyWrong
from vbattle_recorder.store import Store
from vbattle_runner.play import plan
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas import codes, columns
from vbattle_schemas.records.results import BattleFilter


def kept_battles(db, **changes):
    results = vbattle.run(duels(**{"replays": 2} | changes), minds={"red": RarelyWrong}, db=db)
    with Store(db) as store:
        kept = store.battles(results.run, BattleFilter(has_replay=True))
        replays = {each.number: store.replay(results.run, *each.key) for each in kept}
        return replays, store.faults(results.run)


@pytest.mark.parametrize("lanes", [1, 8])
def test_the_first_battle_with_each_kind_of_fault_is_kept_whole(tmp_path, lanes):
    replays, faults = kept_battles(tmp_path / "results.db", lanes=lanes)
    assert list(replays) == [0, 37, 71, 299]
    assert {fault.kind: fault.battle for fault in faults} == {"raised": 37, "illegal": 71}
    for fault in faults:
        events = replays[fault.battle].events
        assert events[events[:, columns.KIND] == codes.REFUSE][0, columns.TICK] == fault.tick
        assert first_difference(replays[fault.battle]) is None


def test_none_is_kept_if_none_is_wanted(tmp_path):
    assert kept_battles(tmp_path / "results.db", replays=0)[0] == {}


def test_a_battle_whose_log_was_cut_short_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_STANDBY_EVENTS", 5)
    assert list(kept_battles(tmp_path / "results.db")[0]) == [0, 299]


def test_the_first_is_the_lowest_battle_even_if_another_lane_faults_sooner(tmp_path):
    class LaterInEarlierBattles(vbattle.Mind):
        def decide(self, view):
            since = {3: 20, 5: 1}.get(view.bout.number)
            return "fly" if since and since <= view.tick < since + 10 else "guard"

    tournament = duels(battles=8, lanes=8, replays=1, stop={"ticks": 40})
    results = vbattle.run(tournament, minds={"red": LaterInEarlierBattles}, db=tmp_path / "r.db")
    with Store(tmp_path / "r.db") as store:
        [fault], battles = store.faults(results.run), store.battles(results.run)
    assert fault.battle == 3 and battles[3].has_replay
    assert fault.count == battles[3].faults + battles[5].faults > battles[3].faults
