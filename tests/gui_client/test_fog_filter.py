import numpy as np
import pytest

from tests.support.simulated_run import campaign
from tests.support.viewer_battles import field_battle
from vbattle_engine.battle import Battle
from vbattle_gui.fog_filter import FogFilter
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_schemas.events import describe
from vbattle_world.redaction import known_setup


def assign(seen, event):
    """What a page does with an event, for the warriors that it has in sight."""
    kind, actor = event["kind"], event.get("actor")
    if kind == "enter":
        seen[actor] = {}
    if kind in ("sight", "death"):
        del seen[actor]
    elif kind in ("enter", "arrive", "damage", "complete", "cancel"):
        fields = ("cell", "hp", "ep") if kind in ("enter", "arrive") else ("hp", "ep")
        seen[actor] |= {name: event[name] for name in fields if name in event}


@pytest.mark.parametrize("dice", range(4))
def test_a_side_is_shown_exactly_the_warriors_that_its_mind_sees(dice):
    setup = build_setup(load_tournament(field_battle(each=3, fog=True, sight=3)), (0, 1)).setup
    battle, censor = Battle(setup), FogFilter(setup, 0)
    battle.start(dice, True)
    for bout in battle.bouts:
        battle.open_bout(bout.index, 0, dice)
    told, seen, read, sightings = [], {}, 0, set()
    profiles = {actor: setup.profiles[seat.profiles[0]] for actor, seat in enumerate(setup.seats)}
    while battle.advance() and battle.tick < 300:
        integers = censor.events(battle.events(read).ravel().tolist())
        read = battle.event_count
        for row in np.reshape(integers, (-1, 16)).tolist():
            told.append(describe(row, profiles))
            assign(seen, told[-1])
        known = [fighter for fighter in battle.bouts[0].knowledge.fighters if fighter.seen]
        assert seen == {f.id: {"cell": f.cell, "hp": f.hp, "ep": f.ep} for f in known}
        sightings.add(sum(fighter.side == 1 for fighter in known))
        for view in battle.requests():
            wanders = view.dice.below(2)
            battle.answer(view, ("go", (7, 3)) if wanders else view.dice.choice(view.choices))

    assert len(sightings) > 2
    assert any(event["kind"] == "attack" for event in told)
    assert not any("roll" in event or event["seen_by"] > 1 for event in told)
    enemies = [e for e in told if e["kind"] == "declare" and setup.seats[e["actor"]].side == 1]
    assert enemies
    assert not any("goal_column" in event for event in enemies)


def test_a_side_is_not_told_what_will_become_of_the_map():
    changes = [{"place": "keep", "terrain": "rubble", "tick": 30}]
    setup = build_setup(load_tournament("siege", {"changes": changes}), (0, 1)).setup
    assert setup.changes
    assert FogFilter(setup, 0).setup().changes == []


@pytest.mark.parametrize("fog", [False, True])
def test_under_a_delay_a_side_is_shown_its_enemies_as_its_mind_knows_them(fog):
    setup = build_setup(
        load_tournament(field_battle(each=3, fog=fog, sight=4, delay=15)), (0, 1)
    ).setup
    battle, censor = Battle(setup), FogFilter(setup, 0)
    battle.start(1, True)
    for bout in battle.bouts:
        battle.open_bout(bout.index, 0, 1)
    told, seen, read, was_behind = [], {}, 0, False
    profiles = {actor: setup.profiles[seat.profiles[0]] for actor, seat in enumerate(setup.seats)}
    while battle.advance() and battle.tick < 200:
        integers = censor.events(battle.events(read).ravel().tolist(), battle.tick)
        read = battle.event_count
        for row in np.reshape(integers, (-1, 16)).tolist():
            told.append(describe(row, profiles))
            assign(seen, told[-1])
        ours, theirs = (bout.knowledge.fighters for bout in battle.bouts)
        for enemy in (fighter for fighter in ours if fighter.side == 1 and fighter.seen):
            assert seen[enemy.id] == {"cell": enemy.cell, "hp": enemy.hp, "ep": enemy.ep}
            was_behind |= enemy.cell != theirs[enemy.id].cell
        assert all(ours[actor].known for actor in seen)
        for view in battle.requests():
            wanders = view.dice.below(2)
            battle.answer(view, ("go", (7, 3)) if wanders else view.dice.choice(view.choices))
    assert was_behind
    assert [event["tick"] for event in told] == sorted(event["tick"] for event in told)
    reloaded = FogFilter(setup, 0).events(battle.events().ravel().tolist()[: read * 16])
    assert len(reloaded) <= 16 * len(told)


def test_a_person_is_sent_the_setup_that_a_remote_mind_is():
    changes = {"factions.blue.reward": {"kill": 7}, "factions.blue.mind.reaction": 3}
    setup = build_setup(
        load_tournament(campaign("random", {"use": "random"}), changes), (0, 1)
    ).setup
    known = FogFilter(setup, 0).setup()
    assert known.sides[0].shop and setup.sides[1].shop and not known.sides[1].shop
    assert {(seat.reward.kill, seat.reaction) for seat in known.seats if seat.side} == {(0, 0)}
    assert known_setup(known, 0) == known_setup(setup, 0) and known.map is setup.map
