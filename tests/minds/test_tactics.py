"""`veteran` on small maps: how it follows each order, uses terrain and plays objectives."""

import pytest

import vbattle
from tests.support.typed_maps import at, fight, plain
from vbattle import Order

FAR_ENEMY = [at("swordsman", (14, 8))]
STRIKES = ("slash", "cleave")
BARRIER = [(7, row) for row in range(9)]


def steps(hexmap, one, other):
    return vbattle.load_map(hexmap).distance(one, other)


def test_move_follows_its_route_and_then_stays():
    route = [(1, 7), (8, 1)]
    mind, _ = fight(plain(), [at("swordsman", (0, 0))], FAR_ENEMY, Order("move", cells=route))
    path = mind.path()
    assert min(steps(plain(), cell, route[0]) for cell in path) <= 1
    assert steps(plain(), path[-1], route[1]) <= 1


def test_attack_passes_a_nearer_enemy_for_its_target():
    blue = [at("swordsman", (3, 0)), at("swordsman", (12, 7))]
    mind, won = fight(plain(), [at("swordsman", (0, 4))], blue, Order("attack", 3))
    assert mind.targets(*STRIKES)[0] == 3
    assert won


@pytest.mark.parametrize(("enemy", "fights"), [((4, 4), True), ((10, 4), False)])
def test_hold_fights_only_those_who_come_near(enemy, fights):
    mind, won = fight(plain(), [at("swordsman", (2, 4))], [at("archer", enemy)], Order("hold"))
    assert won == fights
    assert max(steps(plain(), cell, (2, 4)) for cell in mind.path()) <= 2


@pytest.mark.parametrize("wood", [(3, 4), (0, 4), (2, 2)])
def test_cover_finds_the_wood(wood):
    mind, _ = fight(plain(forest=[wood]), [at("swordsman", (2, 4))], FAR_ENEMY, Order("cover"))
    assert mind.path()[-1] == wood


def test_support_follows_its_ward():
    red = [at("swordsman", (0, 0)), at("healer", (0, 8))]
    orders = [Order("move", (12, 0), to=0), Order("support", 0, to=1)]
    mind, _ = fight(plain(), red, FAR_ENEMY, orders)
    assert steps(plain(), mind.path(1)[-1], (12, 0)) <= 3


def test_withdraw_breaks_off_a_fight():
    red, blue = [at("swordsman", (10, 4))], [at("swordsman", (11, 4))]
    mind, won = fight(plain(), red, blue, Order("withdraw"))
    assert not won
    assert mind.path()[-1][0] <= 3


def test_fire_is_focused_on_one_enemy_at_a_time():
    red = [at("archer", (2, row)) for row in (3, 4, 5)]
    mind, won = fight(plain(), red, [at("sapper", (6, row)) for row in (3, 4, 5)], stop={})
    assert won
    assert len(set(mind.targets("shoot")[:6])) == 1


def test_an_archer_steps_back_to_shoot():
    mind, won = fight(plain(), [at("archer", (5, 4))], [at("spearman", (6, 4))])
    assert won
    assert not mind.targets("stab")


def test_a_crossbowman_reloads():
    mind, won = fight(plain(), [at("crossbowman", (0, 4))], [at("knight", (6, 4))])
    assert won
    assert [deed.verb for deed in mind.decisions[:3]] == ["shoot", "load", "shoot"]


def test_a_warrior_walks_round_a_fire():
    mind, won = fight(plain(fire=BARRIER[:-1]), [at("swordsman", (5, 2))], [at("archer", (9, 2))])
    assert won
    assert not set(mind.path()) & set(BARRIER[:-1])


def test_a_warrior_crosses_a_fire_when_there_is_no_way_round():
    _, won = fight(plain(fire=BARRIER), [at("swordsman", (5, 2))], [at("archer", (12, 2))])
    assert won


def test_a_warrior_steps_out_of_a_fire_to_fight():
    mind, won = fight(plain(fire=[(5, 4)]), [at("archer", (5, 4))], [at("archer", (9, 4))])
    assert won
    assert mind.decisions[0].verb == "move"


def test_a_healer_heals():
    red = [at("swordsman", (5, 4)), at("healer", (0, 4))]
    mind, _ = fight(plain(), red, [at("swordsman", (6, 4))], enemy="novice")
    assert 0 in mind.targets("heal")


@pytest.mark.parametrize(
    ("warrior", "terrain", "verb"), [("swordsman", "door", "open"), ("sapper", "wall", "breach")]
)
def test_a_warrior_clears_its_way(warrior, terrain, verb):
    mind, won = fight(plain(**{terrain: BARRIER}), [at(warrior, (2, 4))], [at("archer", (12, 4))])
    assert won
    assert len(mind.targets(verb)) == 1


def test_a_sapper_lays_smoke_against_archers():
    mind, _ = fight(plain(), [at("sapper", (2, 4))], [at("archer", (8, 4))], enemy="soldier")
    assert mind.targets("smoke")


def test_an_archer_shoots_across_water_that_nobody_can_cross():
    _, won = fight(plain(water=BARRIER), [at("archer", (0, 4))], [at("swordsman", (11, 4))])
    assert won


@pytest.mark.parametrize("hideout", [(0, 0), (12, 14), (24, 0)])
def test_a_warrior_finds_an_enemy_hidden_by_fog(hideout):
    red, blue = [at("knight", (0, 14))], [at("archer", hideout)]
    _, won = fight(plain(25, 15), red, blue, fog=True, sight=3, stop={"ticks": 1000})
    assert won


@pytest.mark.parametrize(
    "objective",
    [
        {"kind": "reach", "place": "camp", "count": 3},
        {"kind": "hold", "place": "camp", "ticks": 50},
        {"kind": "escort", "place": "camp"},
        {"kind": "defend", "place": "camp", "ticks": 200},
        {"kind": "protect", "ticks": 200},
        {"kind": "survive", "ticks": 200},
    ],
    ids=lambda objective: objective["kind"],
)
def test_a_warrior_plays_its_objective_instead_of_hunting(objective):
    hexmap = plain(25) | {"places": {"camp": [[8, 0], [9, 0], [10, 0]]}}
    red = [at("lord", (0, 4), leader=True), at("swordsman", (1, 4)), at("swordsman", (1, 5))]
    mind, won = fight(hexmap, red, [at("archer", (24, 8))], side={"objective": objective})
    assert won
    assert not mind.targets(*STRIKES)
