"""The terrain analysis, on drawn maps and, against brute force, on random ones."""

import heapq
import itertools
import random

import pytest

from tests.support.manual_battles import DUMMY, begin, setup_of
from tests.support.random_scenarios import random_play, random_setup, rough_map
from tests.support.typed_maps import at, plain
from vbattle import Survey, load_map
from vbattle_world.setup.compile_warrior import step_ticks
from vbattle_world.setup.compiled_setup import CompiledSetup

MIDDLE_COLUMN = [(7, row) for row in range(9)]
MAPS = [
    *({"generate": name, "seed": 3, "width": 41} for name in ("fort", "ruins", "river")),
    *(rough_map(random.Random(seed), 14, 11) for seed in range(5)),
]
on_every_map = pytest.mark.parametrize("hexmap", MAPS, ids=range(len(MAPS)))


def first_view(hexmap, red, blue, **more):
    factions = {"red": {"warriors": red}, "blue": {"warriors": blue}}
    battle = begin(setup_of({"map": hexmap, "factions": factions, **more}))
    battle.advance()
    return battle.requests()[0]


def survey_of(field, *blue, me="swordsman", **more):
    blue = list(blue) or [at("swordsman", (14, 8))]
    return Survey(first_view(field, [at(me, (0, 4))], blue, **more))


def among_enemies(hexmap, me="swordsman"):
    """A view with enemies strewn over the map, and the ticks to enter each cell that it can."""
    hexmap, rng = load_map(hexmap), random.Random(1)
    plains = [cell for cell, name in hexmap.cells.items() if name == "plain"]
    mine, *theirs = rng.sample(plains, 7)
    blue = [at(rng.choice(["archer", "spearman"]), cell) for cell in theirs]
    view = first_view(hexmap.model_dump(), [at(me, mine)], blue)
    ticks = {cell: step_ticks(view.me.warrior, "red", view.terrain(cell)) for cell in hexmap.cells}
    return view, {cell: time for cell, time in ticks.items() if time}


def least_costs(hexmap, start, costs):
    found, heap = {}, [(0, start)]
    while heap:
        cost, cell = heapq.heappop(heap)
        if cell not in found:
            found[cell] = cost
            for step in hexmap.neighbours(cell):
                if step in costs:
                    heapq.heappush(heap, (cost + costs[step], step))
    return found


def test_gaps_doors_and_walls_are_found_between_the_same_two_regions():
    field = plain(rock=[(7, row) for row in (0, 3, 5, 8)], door=[(7, 4)], wall=[(7, 6), (7, 7)])
    survey = survey_of(field)
    door, gap, wall = survey.passages
    assert (door.kind, door.cells) == ("door", ((7, 4),))
    assert (wall.kind, wall.cells) == ("wall", ((7, 6), (7, 7)))
    assert survey.chokepoints == [gap] and len(gap.cells) == 2
    assert (survey.region((0, 0)).id, survey.region((7, 2)), survey.region((9, 0)).id) == (
        0,
        None,
        1,
    )


@pytest.mark.parametrize(("width", "count"), [(1, 1), (4, 1), (6, 0)])
def test_only_a_narrow_gap_is_a_chokepoint(width, count):
    assert (
        len(survey_of(plain(rock=MIDDLE_COLUMN[:2] + MIDDLE_COLUMN[2 + width :])).chokepoints)
        == count
    )


@on_every_map
def test_regions_are_connected_and_passages_join_them(hexmap):
    view, ticks = among_enemies(hexmap)
    survey, hexmap = Survey(view), view.map
    for region in survey.regions:
        inside = dict.fromkeys(region.cells, 1)
        assert least_costs(hexmap, region.middle, inside).keys() == region.cells
        assert region.cells <= ticks.keys() and len(region.cells) <= 160
        assert all(survey.region(cell) is region for cell in region.cells)
    for passage in survey.passages:
        assert tuple(survey.region(end).id for end in passage.ends) == passage.regions
        assert all(hexmap.distance(passage.middle, end) <= 1 for end in passage.ends)


@on_every_map
def test_chokepoints_separate_their_regions(hexmap):
    view, ticks = among_enemies(hexmap)
    survey = Survey(view)
    shut = {cell for passage in survey.chokepoints for cell in passage.cells}
    beyond = {cell: 1 for cell in ticks if cell not in shut and survey.region(cell)}
    assert survey.chokepoints or "grid" in hexmap  # Ground that is narrow all over has none.
    for passage in survey.chokepoints:
        assert passage.ends[1] not in least_costs(view.map, passage.ends[0], beyond)
        assert passage.ends[1] in least_costs(view.map, passage.ends[0], ticks)


@on_every_map
def test_routes_are_the_cheapest_and_more_caution_never_adds_danger(hexmap):
    view, ticks = among_enemies(hexmap, me="knight")  # It neither opens nor breaches.
    survey, start = Survey(view), view.me.cell
    cautions = (0, 0.3, 2, 50)
    best = [
        least_costs(
            view.map, start, {c: t * (1 + each * survey.threat(c)) for c, t in ticks.items()}
        )
        for each in cautions
    ]
    for goal in random.Random(2).sample(sorted(view.map.cells), 12):
        routes = [survey.route(start, goal, caution) for caution in cautions]
        if goal not in best[0]:
            assert routes == [None] * 4 and start not in survey.times(goal)
            continue
        assert routes[0].ticks == best[0][goal] == survey.times(goal)[start]
        for route, caution, least in zip(routes, cautions, best, strict=True):
            steps = list(itertools.pairwise([start, *route.cells]))
            assert all(view.map.distance(*step) == 1 for step in steps)
            assert (start, *route.cells)[-1] == goal
            assert route.ticks + caution * route.danger == pytest.approx(least[goal], rel=1e-4)
        assert all(a.danger >= b.danger - 1e-3 for a, b in itertools.pairwise(routes))


@pytest.mark.parametrize("seed", range(6))
def test_the_ways_into_a_fort_are_its_passages_from_outside_to_inside(seed):
    view = first_view({"generate": "fort", "seed": seed}, ["sapper"], ["archer"])
    places, inside = view.map.places, set(view.map.places["start2"])
    ways = [set(cells) for name, cells in places.items() if name.startswith("way")]
    passages = Survey(view).passages
    crossings = [each for each in passages if len(inside.intersection(each.ends)) == 1]
    assert all(each in crossings for each in passages if each.kind in ("door", "wall"))
    assert {cell for each in crossings for cell in each.cells} == set.union(*ways)


def test_caution_takes_the_long_way_round_an_archer():
    survey = survey_of(plain(25, 19), at("archer", (12, 4)))
    rash, wary = (survey.route((0, 4), (24, 4), caution) for caution in (0, 100))
    assert (rash.ticks, wary.danger) == (96, 0)
    assert rash.danger > 50 and wary.ticks > rash.ticks
    assert survey.route((0, 4), (24, 4), 100, threats={}).ticks == 96
    assert (3, 4) not in survey.route((0, 4), (24, 4), 1, threats={(3, 4): 9}).cells


def test_a_route_goes_through_what_the_walker_can_clear_and_not_what_it_avoids():
    field = plain(wall=MIDDLE_COLUMN)
    assert survey_of(field).route((0, 4), (9, 4)) is None
    sapper = survey_of(field, me="sapper")
    assert sapper.route((0, 4), (9, 4)).ticks == 8 * 4 + 14 + 6
    assert MIDDLE_COLUMN[0] in sapper.route((0, 4), (9, 4), avoid=MIDDLE_COLUMN[1:]).cells
    assert sapper.route((0, 4), (7, 4), avoid=(7, 4)) is None


def test_threat_counts_range_sight_cover_and_hazards():
    field = plain(
        forest=[(8, 4)], fire=[(0, 0)], water=[(x, y) for x in (10, 11) for y in range(9)]
    )
    survey, shot = survey_of(field, at("archer", (12, 4))), 12 * 0.7 / 6
    along = [survey.threat((column, 4)) for column in (9, 8, 7)]
    assert along == pytest.approx([shot, 0.7 * shot, 0])
    assert [survey.threat((column, 2)) for column in (7, 6)] == pytest.approx([shot, 0])
    assert survey.threats()[0, 0] == 0.6
    assert survey.threat(survey.cover((9, 4), steps=2)[0]) == 0
    assert survey.cover((9, 4), steps=1)[0] == (8, 4)


def test_a_recovery_slows_a_threat_but_a_route_costs_what_it_does_for_go():
    slow = {"ap": 2, "recovery": 8}
    actions = {
        "jab": {"kind": "offensive", "hit": 1, "damage": {"hp": 5}, **slow},
        "pry": {"kind": "misc", "opens": True, **slow},
    }
    slow_warrior = DUMMY | {"actions": actions}
    survey = survey_of(plain(door=MIDDLE_COLUMN), at(slow_warrior, (14, 8)), me=slow_warrior)
    assert survey.threat((13, 8)) == pytest.approx(5 / 10)
    assert survey.route((0, 4), (9, 4)).ticks == 9 * 2 + 2


def test_firing_positions_can_hit_the_place_and_the_best_is_covered():
    view = first_view(plain(forest=[(3, 4)]), [at("archer", (0, 0))], [at("lord", (14, 8))])
    positions = Survey(view).firing_positions((7, 4))
    cells = [cell for cell in view.map.cells if 2 <= view.map.distance(cell, (7, 4)) <= 6]
    assert set(positions) == {cell for cell in cells if view.in_sight(cell, (7, 4))}
    assert positions[0] == (3, 4)


def findings(survey):
    route = survey.route((0, 4), (14, 4), 5)
    return survey.threats(), survey.passages, route, survey.firing_positions((9, 4))


def test_nothing_that_fog_hides_makes_a_difference():
    def found(cell, changes, fog):
        factions = {"red": [at("archer", (0, 4))], "blue": [at("archer", cell)]}
        source = {"factions": {name: {"warriors": each} for name, each in factions.items()}}
        source |= {"map": plain(), "fog": fog, "sight": 4, "changes": changes}
        battle = begin(setup_of(source))
        while battle.advance() and battle.tick < 2:
            for view in battle.requests():
                battle.answer(view, "wait")
        survey = Survey(battle.requests()[0])
        survey.suspect([(12, 2), (12, 6), (1, 4)])
        return findings(survey)

    collapse = [{"cells": MIDDLE_COLUMN[1:], "terrain": "rock"}]
    for other in ((12, 7), []), ((10, 1), collapse):
        assert found((10, 1), [], True) == found(*other, True)
        assert found((10, 1), [], False) != found(*other, False)


def test_the_unseen_are_suspected_only_where_nobody_is_looking():
    survey = survey_of(plain(), at("archer", (14, 0)), fog=True, sight=4)
    assert survey.threats() == {}
    survey.suspect([(14, 8), (1, 4)])
    assert (survey.threat((10, 8)), survey.threat((3, 4))) == (pytest.approx(1.4), 0)


def test_a_ghost_fades():
    factions = {
        "red": {"warriors": [at("lord", (3, 4))]},
        "blue": {"warriors": [at("archer", (7, 4))]},
    }
    battle = begin(setup_of({"map": plain(), "fog": True, "sight": 4, "factions": factions}))
    threats, survey = {}, Survey(battle.views[0])
    while battle.advance() and battle.tick <= 105:
        threats[battle.tick] = survey.threat((10, 4))
        for view in battle.requests():
            leaves = view.id == 0 and view.tick == 0
            battle.answer(view, ("move", (2, 4)) if leaves else ("wait", 100))
    assert [threats[tick] for tick in (0, 5, 105)] == pytest.approx([1.4, 1.4, 0.7])


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_a_kept_survey_follows_the_battle(seed):
    battle = begin(random_setup(seed, changes=[{"place": "flag", "terrain": "wall", "tick": 20}]))
    kept, layouts = Survey(battle.views[0]), set()
    for _ in itertools.islice(random_play(battle, seed), 0, None, 5):
        view, fresh = battle.views[0], Survey(battle.views[0])
        assert (kept.threats(), kept.passages) == (fresh.threats(), fresh.passages)
        assert not any(view.terrain(c).blocks_movement for each in kept.regions for c in each.cells)
        layouts.add(kept.regions)
    assert len(layouts) > 1


def test_battles_on_one_map_share_their_regions():
    setup = CompiledSetup(random_setup(1))
    one, other = (Survey(begin(setup, seed).views[0]) for seed in (1, 2))
    assert one.regions is other.regions


@pytest.mark.parametrize(
    ("ask", "error"),
    [
        (lambda survey: survey.threat((99, 0)), KeyError),
        (lambda survey: survey.firing_positions("nowhere"), KeyError),
        (lambda survey: survey.route((0, 0), (1, 1), -1), ValueError),
        (lambda survey: survey.route((0, 0), (1, 1), float("nan")), ValueError),
        (lambda survey: survey.route((0, 0), (1, 1), 1, threats={(0, 0): -1}), ValueError),
        (lambda survey: Survey(None), TypeError),
        (lambda survey: Survey(first_view(None, ["archer"], ["archer"])), ValueError),
    ],
)
def test_a_bad_question_raises(ask, error):
    with pytest.raises(error):
        ask(survey_of(plain()))
