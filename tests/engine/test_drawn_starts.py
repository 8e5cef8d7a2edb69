"""What a battle draws as it starts: the cells of scattered warriors, and warriors from pools."""

from collections import Counter

import pytest

import vbattle
from tests.support.manual_battles import DUMMY, begin, replay_of, setup_of
from vbattle_engine.battle import Battle
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas import codes, columns

GRID = ["1 1 . . 2 2", " 1 1 . . 2 2", "1 1 . . 2 2"]
POOL = [DUMMY | {"name": name, "hp": hp} for name, hp in (("a", 10), ("b", 11), ("c", 12))]


def tournament(red, blue, places=None, **rules):
    factions = {"red": red, "blue": blue}
    hexmap = {"grid": GRID, "places": places or {}}
    return {"map": hexmap, "deployment": "scattered", "factions": factions} | rules


def army(count, **keys):
    return {"warriors": [{"pool": POOL, "count": count}]} | keys


def starts(source, battles):
    """For each battle, the cell and the HP of each warrior as it enters."""
    battle = Battle(setup_of(source))
    for seed in range(battles):
        rows = [row for row in begin(battle, seed).events().tolist() if row[1] == codes.ENTER]
        cells = [(row[columns.COLUMN], row[columns.ROW]) for row in rows]
        yield cells, [row[columns.ENTER_HP] for row in rows]


def test_each_warrior_is_as_likely_to_start_in_any_cell_of_its_zone():
    source = tournament(army(4), army(6))
    places = setup_of(source).map.places
    drawn = [cells for cells, _ in starts(source, 1200)]
    assert all(len(set(cells)) == 10 for cells in drawn)
    for seat, cells in enumerate(zip(*drawn, strict=True)):
        counts = Counter(cells)
        assert set(counts) == set(places["start1" if seat < 4 else "start2"])
        assert 150 < min(counts.values()) <= max(counts.values()) < 250


def test_a_warrior_with_a_cell_of_its_own_keeps_it():
    red = {"warriors": [{"warrior": DUMMY, "count": 5}, {"warrior": DUMMY, "at": [0, 0]}]}
    for cells, _ in starts(tournament(red, army(1)), 20):
        assert cells.index((0, 0)) == 5 and len(set(cells)) == 7


def test_sides_may_be_scattered_over_one_zone():
    for cells, _ in starts(tournament(army(3), army(3, zone="start1")), 20):
        assert len(set(cells)) == 6 and all(column < 2 for column, _ in cells)


def test_a_zone_that_others_might_fill_is_refused():
    places = {"corner": [[0, 0], [1, 0]], "all": {"from": [0, 0], "to": [5, 2]}}
    source = tournament(army(2, zone="all"), army(1, zone="corner"), places)
    vbattle.run(source | {"deployment": "formation"})
    with pytest.raises(vbattle.InputError, match=r"'corner'.* has 2 free cells .* for 3"):
        vbattle.run(source)


@pytest.mark.parametrize(
    ("pools", "alike"), [("mirrored", range(100, 101)), ("independent", range(12))]
)
def test_only_mirrored_pools_give_the_sides_the_same_army(pools, alike):
    armies = [tuple(hp) for _, hp in starts(tournament(army(3), army(3), pools=pools), 100)]
    assert sum(each[:3] == each[3:] for each in armies) in alike
    assert len({each[:3] for each in armies}) > 20


def test_a_replay_verifies_only_with_its_deployment():
    battle = begin(setup_of(tournament(army(3), army(3), pools="mirrored")))
    while battle.advance():
        for view in battle.requests():
            battle.answer(view, view.choices[-1])
    replay = replay_of(battle)
    assert first_difference(replay) is None
    replay.setup = replay.setup.model_copy(update={"deployment": "formation"})
    assert first_difference(replay) is not None
