"""A scenario's changes to its map."""

import pytest

import vbattle
from tests.support.manual_battles import begin, replay_of, setup_of
from tests.support.random_scenarios import play_out, random_setup
from tests.support.reference_geometry import reference_map_of, terrain_of
from tests.support.simulated_run import SimulatedBroker
from tests.support.typed_maps import IDLE, at, plain
from vbattle import ForwardModel, InputError
from vbattle_engine.battle import Battle
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.events import describe_all
from vbattle_world.setup.compile_warrior import step_ticks

FIELD = plain() | {"places": {"north": [[7, 0], [8, 0]], "south": [[7, 8], [8, 8]]}}


def scenario(changes, red=((0, 0),), **more):
    factions = {
        "red": {"warriors": [at("swordsman", cell) for cell in red], "mind": IDLE},
        "blue": {"warriors": [at("swordsman", (14, 4))], "mind": IDLE},
    }
    return {"map": FIELD, "changes": changes, "stop": {"ticks": 80}, "factions": factions, **more}


def changed(battle, answer=lambda view: ("wait", 1000)):
    """Plays it out, and gives the tick on which each cell changed."""
    while battle.advance():
        for view in battle.requests():
            assert battle.answer(view, answer(view)) == 0
    events = describe_all(battle.setup, battle.events())
    return {tuple(each["cell"]): each["tick"] for each in events if each["kind"] == "terrain"}


def walking_to(cell):
    return lambda view: ("go", cell) if view.faction == "red" else ("wait", 1000)


def test_a_change_comes_on_its_tick_in_every_battle():
    changes = [
        {"place": "north, south", "terrain": "rock", "tick": 30},
        {"cells": [[3, 3]], "terrain": "forest"},
    ]
    battle = Battle(setup_of(scenario(changes)))
    expected = {(3, 3): 1, (7, 0): 30, (8, 0): 30, (7, 8): 30, (8, 8): 30}
    assert [changed(begin(battle)) for _ in range(2)] == [expected, expected]


@pytest.mark.parametrize(
    ("trigger", "ticks"),
    [({}, {20}), ({"tick": 50}, {50}), ({"count": 2}, set()), ({"side": 2}, set())],
)
def test_a_side_sets_off_only_the_first_place_that_it_comes_near(trigger, ticks):
    change = {"place": ["south", "north"], "terrain": "rock", "side": 1, "within": 2} | trigger
    cells = changed(begin(setup_of(scenario([change]))), walking_to((6, 0)))
    assert set(cells.values()) == ticks
    assert set(cells) == ({(7, 0), (8, 0)} if ticks else set())


@pytest.mark.parametrize(("terrain", "tick"), [("rock", 14), ("fire", 1)])
def test_a_cell_waits_to_be_left_by_one_who_could_not_stand_in_it(terrain, tick):
    def leave_late(view):
        return ("move", (6, 0)) if view.tick == 10 and view.id == 0 else ("wait", 10)

    setup = setup_of(scenario([{"place": "north", "terrain": terrain}], red=[(7, 0)]))
    assert changed(begin(setup), leave_late) == {(8, 0): 1, (7, 0): tick}


def test_under_fog_a_change_is_known_once_it_is_seen():
    known = {}

    def approach(view):
        if view.faction == "red":
            known[view.distance((7, 0))] = view.terrain((7, 0)).blocks_movement
        return walking_to((6, 0))(view)

    setup = setup_of(scenario([{"place": "north", "terrain": "rock"}], fog=True, sight=3))
    changed(begin(setup), approach)
    assert known == {distance: distance <= 3 for distance in range(1, 8)}


def test_a_forward_model_has_past_changes_and_not_those_to_come():
    changes = [
        {"place": "north", "terrain": "rock", "tick": 5},
        {"place": "south", "terrain": "rock", "tick": 20},
    ]
    battle = begin(setup_of(scenario(changes)))
    while battle.advance() and battle.tick < 10:
        for view in battle.requests():
            battle.answer(view, ("wait", 10))
    model = ForwardModel(battle.requests()[0])
    while not model.over:
        for view in model.requests:
            model.apply(view, ("wait", 10))
        model.advance()
    assert [model.view(0).terrain((7, row)).blocks_movement for row in (0, 8)] == [True, False]


class WalksUntilBlocked(vbattle.Mind):
    def decide(self, view):
        return "rest" if view.terrain((7, 0)).blocks_movement else ("go", (6, 0))


def test_a_remote_mind_sees_a_change_and_is_not_told_of_it_before():
    def played_by(mind):
        source = scenario([{"place": "north", "terrain": "rock", "tick": 9}], fog=True, seed=1)
        source["factions"]["red"]["mind"] = mind
        return source

    table, mind = SimulatedBroker(), f"{__file__}:WalksUntilBlocked"
    table.serve("alice", mind)
    remote = table.play(played_by({"remote": "alice"}))
    assert (remote.digest, remote.faults) == (vbattle.run(played_by(mind)).digest, [])
    turns = table.messages("requests", "alice", "turn")
    assert ["changes" in setup for turn in turns for setup in turn.get("setups", [])] == [False]


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 6, 7])
def test_random_battles_with_changes_verify_and_leave_nobody_in_a_wall(seed):
    changes = [
        {"place": "start1", "terrain": "rock", "tick": 3},
        {"place": ["flag", "start2"], "terrain": "wall", "side": 2, "within": 3, "tick": 9},
    ]
    battle = play_out(begin(random_setup(seed, changes=changes)), seed)
    assert first_difference(replay_of(battle)) is None
    terrain = reference_map_of(battle.truth).terrain
    living = [each for each in battle.truth.fighters if each.alive]
    assert all(step_ticks(each.warrior, each.faction, terrain[each.cell]) for each in living)
    assert terrain_of(battle.truth) != terrain_of(begin(battle.setup).truth)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"place": "nort"}, "no place 'nort'.*north"),
        ({"place": "north", "terrain": "rok"}, "no terrain 'rok'.*rock"),
        ({"cells": [[99, 0]]}, r"no cell \(99, 0\)"),
        ({"place": "north", "side": 3}, "only 2 sides"),
        ({"place": "north", "count": 3}, "need a side"),
        ({}, "either a place or cells"),
    ],
)
def test_a_mistaken_change_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        vbattle.run(scenario([{"terrain": "rock"} | change]))


def test_a_change_needs_a_map():
    with pytest.raises(InputError, match="there is no map"):
        vbattle.run("duel", set={"changes": [{"place": "north", "terrain": "rock"}]})
