"""The orders `breach` and `smoke`, and what a commander is shown of the sides."""

import pytest

import vbattle
from tests.support.manual_battles import begin, setup_of
from tests.support.random_scenarios import random_play
from tests.support.typed_maps import IDLE, at, fight, plain
from vbattle import Order
from vbattle_minds.tactics.warrior_minds import Soldier
from vbattle_schemas import codes

MIDDLE_COLUMN = [(7, row) for row in range(9)]
FAR_ENEMY = [at("swordsman", (14, 8))]


def test_a_sapper_breaches_the_cells_that_it_is_told_to_and_no_others():
    red = [at("sapper", (1, 4)), at("swordsman", (2, 4))]
    order = Order("breach", cells=[(3, 0), (7, 1), (7, 7)])
    mind, _ = fight(plain(wall=MIDDLE_COLUMN), red, FAR_ENEMY, order)
    assert mind.targets("breach") == [(7, 1), (7, 7)]
    assert min(row for _, row in mind.path(0)) <= 1
    assert mind.path(1)[-1][1] in (3, 4)  # The swordsman went along, and stood well back.


def test_anyone_who_can_opens_a_door():
    field = plain(rock=MIDDLE_COLUMN[1:], door=MIDDLE_COLUMN[:1])
    mind, _ = fight(field, [at("swordsman", (1, 4))], FAR_ENEMY, Order("breach", (7, 0)))
    assert mind.targets("open") == [(7, 0)]


@pytest.mark.parametrize("fog", [False, True])
def test_smoke_is_laid_from_a_distance_again_and_again(fog):
    red = [at("sapper", (0, 4))]
    mind, _ = fight(plain(), red, [at("swordsman", (14, 0))], Order("smoke", (6, 4)), fog=fog)
    assert set(mind.targets("smoke")) == {(6, 4)}
    assert len(mind.targets("smoke")) >= 7
    assert max(column for column, _ in mind.path()) <= 4


class OneOrderCommander(Soldier):
    """A commander that gives one order to the innermost unit, and notes when it sees that done."""

    def __init__(self, verb):
        super().__init__()
        self.verb, self.seen = verb, []

    def command(self, view):
        squad = view.unit.units[0].units[0]
        self.seen.append((squad.done, view.terrain((7, 4)).blocks_movement, view.smoky((7, 4))))
        return Order(self.verb, (7, 4), to=squad) if "start" in view.alerts else None


@pytest.mark.parametrize(
    ("verb", "after"), [("breach", (True, False, False)), ("smoke", (True, True, True))]
)
def test_the_top_unit_hears_when_the_work_is_done(verb, after):
    squad = {"name": "squad", "warriors": [at("sapper", (1, 4))]}
    red = {"units": [{"name": "platoon", "units": [squad]}]}
    red["reinforcements"] = {"warriors": ["sapper"], "limit": 1}  # So that its mind commands.
    factions = {"red": red, "blue": {"warriors": FAR_ENEMY, "mind": IDLE}}
    source = {"map": plain(wall=MIDDLE_COLUMN), "stop": {"ticks": 60}, "factions": factions}
    commander = OneOrderCommander(verb)
    vbattle.run(source, seed=1, minds={"red": commander}, strict=True)
    assert commander.seen == [(False, True, False), after]


def commanders_view():
    stock = {"warriors": ["archer", "knight"], "points": 10}
    factions = {
        "red": {"warriors": ["lord"], "alliance": "us", "reinforcements": stock},
        "gold": {"warriors": ["archer", "healer"], "alliance": "us"},
        "blue": {"warriors": ["knight"], "objective": {"kind": "survive", "ticks": 50}},
    }
    battle = begin(setup_of({"map": "crossroads", "fog": True, "sight": 3, "factions": factions}))
    battle.advance()
    return battle, next(view for view in battle.requests() if isinstance(view, vbattle.UnitView))


@pytest.mark.parametrize("verb", ["breach", "smoke"])
def test_work_needs_a_cell(verb):
    battle, view = commanders_view()
    assert battle.answer(view, Order(verb)) == codes.BAD_CELL


def test_a_commander_knows_the_sides_and_the_shop():
    _, view = commanders_view()
    red, gold, blue = view.sides
    assert (red.hostile, gold.hostile, blue.hostile, blue.faction) == (False, False, True, "blue")
    assert [each.warrior.name for each in gold.members] == ["archer", "healer"]
    assert (red.cell, gold.losses) == (view.unit.cell, [])
    assert (blue.members, blue.losses, blue.cell, blue.objective.ticks) == ([], [], None, 50)
    assert [warrior.name for warrior in blue.roster] == ["knight"]
    assert red.home in red.zone and list(blue.zone) == view.map.places["start3"]
    assert (len(view.shop), len(view.recruits), view.sight, view.last_tick) == (2, 1, 3, 1000)


def test_a_hostile_side_has_those_in_sight_as_members_and_no_ghost_as_a_loss():
    red = {"warriors": [at("knight", (x, 4)) for x in (5, 6)], "commander": "random"}
    blue = {"warriors": [at("archer", (7, y)) for y in (3, 4, 5)]}
    scenario = {"map": plain(), "fog": True, "sight": 1, "stop": {"ticks": 150}}
    battle, ghosts = begin(setup_of(scenario | {"factions": {"red": red, "blue": blue}})), 0
    view = battle.views[5]
    for _ in random_play(battle, 1):
        assert view.sides[1].members == view.enemies
        assert not any(each.alive for each in view.sides[1].losses)
        ghosts += len(view.ghosts)
    assert ghosts
