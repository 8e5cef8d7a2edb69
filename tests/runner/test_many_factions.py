"""Lineups share what they can of their compiled setups and battles, and play as if they did not."""

import gc
from itertools import cycle

import pytest

import vbattle
from tests.support.random_scenarios import MAGE, QUICK_MAGE, WITCH
from tests.support.runs import BRAWLER, tournament, vbattle_command, write
from tests.support.simulated_run import BatchList
from vbattle_recorder.store import Store
from vbattle_runner.play import lane_builder, setup_cache
from vbattle_runner.play.lane import Lane
from vbattle_runner.tournament import setup_builder
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_world.setup import compiler

MOAT = {
    "grid": "1 . x . 2\n 1 . x . 2",
    "legend": {"x": "moat"},
    "terrains": {"moat": {"only": ["b"]}},
}


def league(*minds, **fields):
    return tournament(*minds, **{"pairing": "round_robin", "swap_sides": True} | fields)


def played(fields):
    with TournamentRunner(load_tournament(fields)) as runner:
        runner.sinks.append(batches := BatchList())
        runner.play()
    return runner.results.digest, batches


def counting(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or function(*given))
    return calls


@pytest.mark.parametrize(
    "fields",
    [
        league("wolf", "fencer", "q", {"use": "mcts", "rollouts": 5}, "wolf", lanes=3),
        league("random", {"use": "random", "reaction": 3}, "random", "fencer"),
        league(*["soldier"] * 4, map=MOAT, stop={"ticks": 100}),
        league(
            *["random"] * 4,
            stop={"action": {"faction": "c", "warrior": "brawler", "action": "guard"}},
        ),
    ],
    ids=["learners and search", "a reaction", "a terrain for one faction", "one faction's stop"],
)
def test_sharing_changes_no_battle_and_no_replay(fields, monkeypatch):
    digest, batches = played(fields)
    loaded = load_tournament(fields)
    for replay in batches.replays:
        lineup = tuple("abcde".index(side.faction) for side in replay.setup.sides)
        assert replay.setup == build_setup(loaded, lineup).setup
    assert len({replay.setup.model_dump_json() for replay in batches.replays}) >= 12
    monkeypatch.setattr(setup_cache, "_first_alike", lambda each: range(len(each.factions)))
    assert played(fields)[0] == digest


def test_a_mind_is_told_the_names_in_its_own_battle():
    told = set()

    class Gossip(vbattle.Mind):
        def decide(self, view):
            model = vbattle.ForwardModel(view)
            names = {each.faction for each in model.requests}
            assert names <= {view.faction, view.enemy.faction}
            told.add((view.faction, view.me.faction, view.enemy.faction, *view.bout.opponents))
            return view.verbs[0]

    vbattle.run(league(*["random"] * 4, battles=12), minds={"c": Gossip}, strict=True)
    assert told == {("c", "c", other, other) for other in "abd"}


def test_a_setup_is_built_for_each_pair_of_armies_and_a_lane_for_each_lineup(monkeypatch):
    fields = league(*["random"] * 20, battles=3 * 380)
    fields["factions"]["a"]["warriors"] = [BRAWLER | {"hp": 20}]
    setups = counting(monkeypatch, setup_cache.CompiledSetups, "_compile")
    lanes = counting(monkeypatch, lane_builder, "Lane")
    vbattle.run(fields)
    assert (len(setups), len(lanes)) == (3, 380)


def unlike_armies(**fields):
    """Armies of different sizes, some with warriors in common, and some with units or a shop."""
    fields = league(*["random"] * 5, battles=20, **fields)
    giant, archer = BRAWLER | {"name": "giant", "hp": 40}, "archer"
    armies = [
        {"warriors": [giant]},
        {"warriors": [BRAWLER | {"hp": 20}, giant]},
        {"units": [{"name": "wing", "warriors": [archer, BRAWLER]}]},
        {"warriors": [archer], "reinforcements": {"warriors": [giant], "points": 10, "limit": 1}},
        {"warriors": [BRAWLER]},
    ]
    for name, army in zip("abcde", armies, strict=True):
        fields["factions"][name] = army | {"mind": "random"}
    return fields


@pytest.mark.parametrize("fields", [{}, {"map": {"grid": "1 1 . 2 2\n 1 1 . 2 2"}}])
def test_shared_armies_and_profiles_change_no_battle_and_no_replay(fields, monkeypatch):
    fields = unlike_armies(stop={"ticks": 200}, **fields)
    digest, batches = played(fields)
    monkeypatch.setattr(setup_builder, "_MOST_ARMIES", 0)
    monkeypatch.setattr(compiler, "_MOST_PROFILES", 0)
    unshared_digest, unshared = played(fields)
    assert digest == unshared_digest
    assert len(batches.replays) == 20
    assert [each.setup for each in batches.replays] == [each.setup for each in unshared.replays]


def test_an_army_is_built_for_each_side_and_not_for_each_pair(monkeypatch):
    fields = league(*["random"] * 20, battles=380)
    for hp, faction in enumerate(fields["factions"].values(), 10):
        faction["warriors"] = [BRAWLER | {"hp": hp}]
    armies = counting(monkeypatch, setup_builder._Army, "_gather")
    vbattle.run(fields)
    assert len(armies) == 2 * 2 * 20  # Once to be validated, and once to be played.


GIANT = BRAWLER | {"name": "giant", "hp": 40}
WARRIORS = [BRAWLER, "duellist", "boxer", MAGE, GIANT, WITCH, "kicker", QUICK_MAGE]
MINDS = ["fencer", "q", "soldier", {"use": "mcts", "rollouts": 3}, "random", "wolf"]
ARENA = {"grid": "1 1 . . 2 2\n 1 1 . . 2 2"}
SHOP = {"reinforcements": {"warriors": [GIANT], "points": 10, "limit": 1}}


def mixed_league(warriors=WARRIORS, minds=MINDS, army=None, **fields):
    fields = league(*["random"] * 8, **{"battles": 112, "stop": {"ticks": 80}} | fields)
    for name, warrior, mind in zip(fields["factions"], cycle(warriors), cycle(minds)):
        fields["factions"][name] = {"warriors": [warrior], "mind": mind} | (army or {})
    return fields


def all_of(fields):
    digest, batches = played(fields)
    replays = [(each.setup, each.events.tolist(), each.notes) for each in batches.replays]
    return digest, [batch.lineups[row[1]] for batch in batches for row in batch.results], replays


@pytest.mark.parametrize(
    "fields",
    [
        mixed_league(),
        mixed_league(replays=2),
        mixed_league(delay=4),
        mixed_league(army=SHOP),
        mixed_league([{"pool": [GIANT, each]} for each in WARRIORS], ["fencer", "random"]),
        mixed_league([{"warrior": each, "count": 2} for each in WARRIORS], ["soldier", "random"]),
        mixed_league(minds=["soldier"], army={"commander": "random"}),
        mixed_league(stop={"ticks": 80, "action": {"warrior": "giant", "action": "guard"}}),
        mixed_league([MAGE, GIANT], ["soldier", "random", "soldier"], map=ARENA, fog=True),
    ],
    ids=["duels", "unkept", "delay", "shops", "pools", "pairs", "commanders", "stop", "map"],
)
def test_shared_outlines_and_battles_change_no_battle_and_no_replay(fields, monkeypatch):
    monkeypatch.setattr(lane_builder, "_MOST_UNSHARED", 0)
    shared = all_of(fields)
    monkeypatch.setattr(lane_builder, "_MOST_SHARED", 0)
    monkeypatch.setattr(compiler, "_MOST_PROFILES", 0)  # Then no outline is used twice.
    assert shared == all_of(fields)


def own_warriors(**fields):
    fields = league(*["random"] * 20, battles=2 * 380, **fields)
    for hp, faction in enumerate(fields["factions"].values(), 10):
        faction["warriors"] = [BRAWLER | {"name": f"brawler of {hp}", "hp": hp}]
    return fields


def test_lineups_of_one_outline_need_no_setup_and_few_battles(monkeypatch):
    setups = counting(monkeypatch, setup_builder.SetupBuilder, "setup")
    battles = counting(monkeypatch, lane_builder, "Battle")
    vbattle.run(own_warriors())
    assert (len(setups), len(battles)) == (1, lane_builder._MOST_UNSHARED + 1)


def test_kept_views_go_on_showing_their_own_lineup():
    kept = {}

    class Hoarder(vbattle.Mind):
        def decide(self, view):
            kept[view] = view.faction, view.enemy.faction, view.enemy.name, view.enemy.warrior.hp
            return view.verbs[0]

    vbattle.run(own_warriors(), minds={"t": Hoarder}, strict=True)
    gc.collect()
    assert len(kept) == 2 * 19
    for view, seen in kept.items():
        enemy = view.knowledge.fighters[1 - view.id]
        assert (view.faction, enemy.faction, enemy.name, enemy.warrior.hp) == seen
        assert enemy.name == f"brawler of {enemy.warrior.hp}"


def test_with_more_lineups_than_room_the_first_keep_their_lanes(monkeypatch):
    fields = league(*["random"] * 20, battles=3 * 380)
    digest = vbattle.run(fields).digest
    monkeypatch.setattr(lane_builder, "_IDLE_BYTES", 300 * 2 * lane_builder._BYTES_PER_WARRIOR)
    lanes = counting(monkeypatch, lane_builder, "Lane")
    assert vbattle.run(fields).digest == digest
    assert len(lanes) == 380 + 2 * 80


def test_a_batch_lists_only_its_own_lineups(monkeypatch):
    monkeypatch.setattr("vbattle_runner.play.series._BATCH_SECONDS", 0)
    _, batches = played(league(*["random"] * 20, battles=380))
    assert len(batches) > 3
    assert sum(len(batch.lineups) for batch in batches) == 380
    met = {batch.lineups[row[1]] for batch in batches for row in batch.results.tolist()}
    assert len(met) == 380


def test_a_run_counts_many_lineups_as_its_database_does(monkeypatch, tmp_path):
    monkeypatch.setattr("vbattle_runner.play.series._BATCH_SECONDS", 0)
    fields = league(*["random"] * 20, battles=2000, series=2, replays=0)
    with TournamentRunner(load_tournament(fields)) as runner:
        runner.store_in(tmp_path / "a.db")
        runner.play()
    with Store(tmp_path / "a.db") as store:
        assert runner.totals.counts.outcomes == sorted(store.outcomes(runner.record.key))
    assert len(runner.totals.counts.outcomes) > 1000


def test_a_series_of_built_in_minds_leaves_no_views_for_the_collector():
    def count():
        return sum(isinstance(each, Lane | vbattle.View) for each in gc.get_objects())

    gc.collect()
    before = count()
    vbattle.run(tournament(lanes=50, series=3))
    assert count() == before


@pytest.mark.parametrize("threshold", [0, 500])
def test_a_series_leaves_the_collector_as_it_found_it(threshold):
    before = gc.get_threshold()
    gc.set_threshold(threshold)
    try:
        vbattle.run(tournament())
        assert gc.get_threshold() == (threshold, *before[1:])
    finally:
        gc.set_threshold(*before)


def test_the_terminal_pairs_only_the_leaders(tmp_path):
    file = write(tmp_path, league(*["random"] * 26, battles=650))
    printed = vbattle_command("run", file, cwd=tmp_path, COLUMNS="300").stdout
    assert "Only the first 12 are paired" in printed
    assert len(printed.splitlines()) < 26 + 2 * 12 + 20
    rows = vbattle_command("report", "--csv", cwd=tmp_path).stdout.splitlines()
    assert len(rows) == 1 + 26 + 650
