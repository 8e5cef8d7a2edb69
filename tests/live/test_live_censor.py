import numpy as np
import pytest

from tests.viewer.battles import field_battle
from vbattle_engine.battle import Battle
from vbattle_gui.censor import Censor
from vbattle_runner.tournament.casting import cast
from vbattle_runner.tournament.loading import load_tournament
from vbattle_schemas.events import describe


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
    setup = cast(load_tournament(field_battle(each=3, fog=True, sight=3)), (0, 1)).setup
    battle, censor = Battle(setup), Censor(setup, 0)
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
    setup = cast(load_tournament("siege", {"changes": changes}), (0, 1)).setup
    assert setup.changes
    assert Censor(setup, 0).setup().changes == []
