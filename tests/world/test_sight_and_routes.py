"""The engine's sight and routes, against the reference geometry and against a mirrored map."""

import itertools
import math
import random

import pytest

from tests.support.golden_battles import SOLDIER
from tests.support.manual_battles import DUMMY, begin, setup_of
from tests.support.random_scenarios import rough_map
from tests.support.reference_geometry import ReferenceMap
from vbattle_world.setup.compile_warrior import HAZARD_DETOUR

STAGGERS = ["odd-r", "even-r", "odd-q", "even-q"]
_THINNED = str.maketrans("#@+&", "....")  # So that some long lines are clear.


def first_view(hexmap, warrior=DUMMY, **more):
    factions = {"red": {"warriors": [warrior]}, "blue": {"warriors": [DUMMY]}}
    battle = begin(setup_of({"map": hexmap, "factions": factions, **more}))
    battle.advance()
    return battle, battle.requests()[0]


@pytest.mark.parametrize("stagger", STAGGERS)
@pytest.mark.parametrize("sight", [1, 5, 16, 30])
def test_sight_is_symmetric_and_follows_the_lines(stagger, sight):
    spec = rough_map(random.Random(sight), 36, 5, stagger)
    spec["grid"] = [row[:3] + row[3:-3].translate(_THINNED) + row[-3:] for row in spec["grid"]]
    _, view = first_view(spec, sight=sight)
    reference = ReferenceMap(view.map)
    pairs = random.Random(1).sample(list(itertools.combinations(view.map.cells, 2)), 4000)
    seen = [view.in_sight(one, other) for one, other in pairs]
    assert seen == [view.in_sight(other, one) for one, other in pairs]
    assert seen == [reference.sees(one, other, sight) for one, other in pairs]
    assert 0 < sum(seen) < len(pairs)


@pytest.mark.parametrize("seed", range(4))
def test_a_mirrored_map_has_mirrored_sight(seed):
    rng = random.Random(seed)
    # Indented rows are a cell shorter, so that the map's outline is its own mirror image.
    rows = [[rng.choice("......Tn^") for _ in range(11 - row % 2)] for row in range(9)]

    def sight_of(rows):
        grid = [" " * (number % 2) + " ".join(row) for number, row in enumerate(rows)]
        _, view = first_view({"grid": grid}, sight=12)
        return {pair for pair in itertools.permutations(view.map.cells, 2) if view.in_sight(*pair)}

    sight = sight_of(rows)
    across = {tuple((10 - y % 2 - x, y) for x, y in pair) for pair in sight}
    upturned = {tuple((x, 8 - y) for x, y in pair) for pair in sight}
    assert sight_of([row[::-1] for row in rows]) == across
    assert sight_of(rows[::-1]) == upturned


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("warrior", [DUMMY, SOLDIER | {"tags": ["foot"]}], ids=["plain", "sapper"])
def test_routes_are_as_cheap_as_dijkstras(seed, warrior):
    rng = random.Random(seed)
    _, view = first_view(rough_map(rng, 16, 12), warrior)
    hexmap, me = view.map, view.me.warrior

    def entry_cost(terrain):
        if not terrain.blocks_movement:
            if set(terrain.only) - set(me.tags):
                return None
            return math.ceil(me.move.ap * terrain.mobility) * (
                HAZARD_DETOUR if terrain.hazard else 1
            )
        for verb, result in ("open", terrain.opens_to), ("breach", terrain.breaches_to):
            if result and verb in me.actions:
                return me.actions[verb].ap + entry_cost(hexmap.terrains[result])
        return None

    cheapest = ReferenceMap(hexmap).cheapest_from(view.me.cell, entry_cost)
    assert len(cheapest) > 6
    for goal in hexmap.cells:
        route = view.route(goal)
        assert (route is not None) == (goal in cheapest)
        if route is not None:
            steps = list(itertools.pairwise([view.me.cell, *route]))
            assert all(hexmap.distance(*step) == 1 for step in steps)
            assert [view.me.cell, *route][-1] == goal
            assert sum(entry_cost(hexmap.terrain(cell)) for cell in route) == cheapest[goal]


@pytest.mark.parametrize("seed", range(6))
def test_a_route_is_the_same_whoever_has_asked_for_its_goal_before(seed):
    def views():
        spec = rough_map(random.Random(seed), 30, 12)
        factions = {name: {"warriors": [{"warrior": DUMMY, "count": 2}]} for name in ("a", "b")}
        battle = begin(setup_of({"map": spec, "factions": factions}))
        battle.advance()
        return battle.requests()

    sharing = views()
    goals = sharing[0].map.cells
    routes = [[view.route(goal) for goal in goals] for view in sharing]
    assert all(any(each) for each in routes)
    assert routes == [
        [view.route(goal) for goal in goals] for view in (views()[i] for i in range(4))
    ]


@pytest.mark.parametrize("seed", range(12))
def test_go_arrives_as_soon_as_the_cheapest_route_allows(seed):
    rng = random.Random(seed)
    spec = rough_map(rng, 16, 12) | {"terrains": {"fire": {"hazard": None}}}
    walker = DUMMY | {"move": {"ap": 4}}
    battle, view = first_view(spec, walker, stop={"ticks": 10_000})

    def entry_cost(terrain):
        return None if terrain.blocks_movement or terrain.only else math.ceil(4 * terrain.mobility)

    reference = ReferenceMap(view.map)
    cheapest = reference.cheapest_from(view.me.cell, entry_cost)
    # The enemy stands still, far enough off to be in nobody's way.
    near = [cell for cell in cheapest if cheapest[cell] < cheapest.get(view.enemy.cell, math.inf)]
    goal = max(near, key=cheapest.get)
    while view.me.cell != goal or view not in battle.requests():
        for each in battle.requests():
            battle.answer(each, ("go", goal) if each is view else ("wait", 10_000))
        assert battle.advance()
    assert view.tick == cheapest[goal]
