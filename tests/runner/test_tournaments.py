"""Pairing, pools, series, lanes and what a run keeps."""

import json
from collections import Counter

import pytest

import vbattle
from tests.support.runs import BRAWLER, tournament, vbattle_command, write
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.records.results import BattleFilter


def stored(tmp_path, fields, where=None):
    results = vbattle.run(fields, db=tmp_path / "v.db")
    with Store(tmp_path / "v.db") as store:
        return store.battles(results.run, where, limit=100_000)


def test_by_default_every_faction_is_in_every_battle(tmp_path):
    battles = stored(tmp_path, tournament("random", "random", "random"))
    assert {battle.lineup for battle in battles} == {("a", "b", "c")}


def test_a_round_robin_meets_each_pair_equally_often_from_each_side(tmp_path):
    fields = tournament(*["random"] * 4, pairing="round_robin", swap_sides=True, battles=36)
    lineups = Counter(battle.lineup for battle in stored(tmp_path, fields))
    assert len(lineups) == 12
    assert set(lineups.values()) == {3}


def test_random_pairing_is_even(tmp_path):
    fields = tournament(*["random"] * 3, pairing="random", battles=6000, replays=0)
    lineups = Counter(battle.lineup for battle in stored(tmp_path, fields))
    assert len(lineups) == 6
    assert all(880 < count < 1120 for count in lineups.values())  # Four standard deviations.


def test_a_side_swapped_pair_shares_its_seed(tmp_path):
    jabs = {"use": "script", "actions": ["jab"]}
    battles = stored(tmp_path, tournament(jabs, jabs, swap_sides=True))
    digests = [battle.digest for battle in battles]
    assert digests[0::2] == digests[1::2]
    assert len(set(digests)) > 10


def test_a_pool_is_drawn_from_anew_for_each_battle():
    met = Counter()

    class WarriorCounter(vbattle.Mind):
        def begin(self, bout):
            met[bout.views[0].me.warrior.name] += 1

        def decide(self, view):
            return "jab"

    fields = tournament(battles=400)
    fields["factions"]["a"]["warriors"] = [{"pool": [BRAWLER, BRAWLER | {"name": "twin"}]}]
    vbattle.run(fields, minds={"a": WarriorCounter})
    assert met.keys() == {"brawler", "twin"}
    assert min(met.values()) > 160


def test_each_series_has_fresh_minds_and_a_fresh_seed(tmp_path):
    made = []

    class Counting(vbattle.Mind):
        def __init__(self):
            self.battles = 0
            made.append(self)

        def decide(self, view):
            return "jab"

        def end(self, bout):
            self.battles += 1

    results = vbattle.run(tournament(series=3), minds={"a": Counting}, db=tmp_path / "v.db")
    assert [mind.battles for mind in made if mind.battles] == [50, 50, 50]
    with Store(tmp_path / "v.db") as store:
        openers = store.battles(results.run, BattleFilter(stop=1))
    assert len({battle.digest for battle in openers}) == 3


def test_lanes_keep_that_many_battles_in_flight():
    in_flight, most = set(), []

    class Watching(vbattle.Mind):
        def begin(self, bout):
            in_flight.add(bout.number)
            most.append(len(in_flight))

        def decide(self, view):
            return "jab"

        def end(self, bout):
            in_flight.remove(bout.number)

    vbattle.run(tournament(lanes=8), minds={"a": Watching})
    assert max(most) == 8
    assert not in_flight


def test_the_standings_are_the_sum_of_the_battles(tmp_path):
    fields = tournament("fencer", "random", series=2)
    battles = stored(tmp_path, fields)
    results = vbattle.run(fields)
    assert results.battles == len(battles) == 100
    assert results.decisions == sum(battle.decisions for battle in battles)
    assert results.standing("a")["wins"] == sum(battle.winners == 1 for battle in battles)
    assert results.standing("a")["losses"] == results.standing("b")["wins"]


@pytest.mark.parametrize(
    ("battles", "replays", "kept"),
    [(50, None, 50), (6000, None, 200), (50, 0, 0), (50, 1, 1), (50, 7, 7), (50, 99, 50)],
)
def test_small_runs_keep_every_replay_and_large_ones_a_sample(tmp_path, battles, replays, kept):
    fields = tournament(battles=battles, replays=replays)
    numbers = [each.number for each in stored(tmp_path, fields, BattleFilter(has_replay=True))]
    assert len(numbers) == kept
    assert kept < 2 or (numbers[0], numbers[-1]) == (0, battles - 1)


def test_a_run_stores_its_resolved_tournament_which_gives_the_same_battles(tmp_path):
    changes = {"factions.red.mind.caution": 2, "seed": None}
    results = vbattle.run("duel", battles=20, set=changes, db=tmp_path / "v.db")
    with Store(tmp_path / "v.db") as store:
        run = store.run()
    assert (run.status, run.digest) == ("finished", results.digest)
    assert run.tournament["factions"]["red"]["warriors"][0]["warrior"]["hp"] > 0
    assert vbattle.run(run.tournament).digest == results.digest
    assert load_tournament(run.tournament).tournament.factions["red"].mind.options["caution"] == 2


def test_the_wall_clock_stops_a_battle_that_can_still_be_verified(tmp_path):
    idle = {"use": "script", "actions": ["wait"]}
    fields = tournament(idle, idle, battles=1, stop={"ticks": 10**8, "seconds": 0.002})
    results = vbattle.run(fields, db=tmp_path / "v.db")
    with Store(tmp_path / "v.db") as store:
        assert store.battles(results.run)[0].reason == "clock"
        assert first_difference(store.replay(results.run, 0, 0)) is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"factions.a.warriors": []}, "factions.a: has no warriors"),
        ({"factions.a.mind": "wolff"}, "Did you mean 'wolf'"),
        ({"factions.a.mind": {"use": "wolf", "alpah": 1}}, "Did you mean 'alpha'"),
        ({"factions.a.mind": {"use": "script", "actions": ["jabb"]}}, "Did you mean 'jab'"),
        ({"factions.a.mind": "missing.py:Mind"}, "there is no file"),
        ({"factions.a.objective": "protect"}, "leader: true"),
        ({"factions.a.zone": "north"}, "there is no map"),
        ({"factions.a.alliance": "x", "factions.b.alliance": "x"}, "no enemy"),
        ({"stop.action": {"warrior": "brawler", "action": "gard"}}, "Did you mean 'guard'"),
    ],
)
def test_a_tournament_that_cannot_be_played_is_refused_before_it_starts(changes, message):
    with pytest.raises(vbattle.InputError, match=message):
        vbattle.run(tournament(), set=changes)


def test_run_warns_of_what_was_assumed_in_reading_the_map(tmp_path):
    (tmp_path / "yard.txt").write_text(". . . .\n . . . .\n. . . .\n")
    file = write(tmp_path, tournament(map="yard.txt", battles=2))
    checked = json.loads(vbattle_command("check", file, "--json", cwd=tmp_path).stdout)
    [notice] = checked["notices"]
    assert "no start zones are marked" in notice and checked["warnings"] == []
    assert vbattle_command("run", file, cwd=tmp_path).stderr.count(notice) == 1
