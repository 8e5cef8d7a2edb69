"""Battles run on real maps, and what cannot be played or verified is refused with its cause."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import vbattle
from tests.support.golden_battles import SOLDIER
from tests.support.manual_battles import DUMMY, begin, replay_of, setup_of
from tests.support.random_scenarios import play_out, random_setup
from tests.support.tiled_maps import REAL_MAPS, TRUTH, needs_real_maps
from vbattle_engine.setup_checks import is_coherent
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas import codes, columns
from vbattle_schemas.battle_setup import Setup


@needs_real_maps
@pytest.mark.parametrize("name", TRUTH)
def test_a_battle_runs_on_each_tiled_map_that_has_room(name):
    side = {"warriors": [SOLDIER]}
    tournament = {
        "map": str(REAL_MAPS / name),
        "fog": True,
        "factions": {"red": side, "blue": side},
    }
    if TRUTH[name]["cells"] < 2:
        with pytest.raises(vbattle.InputError, match=re.escape(Path(name).name)):
            vbattle.run(tournament)
        return
    assert vbattle.run(tournament, battles=3, seed=1, strict=True).decisions > 0
    battle = play_out(begin(setup_of(tournament | {"stop": {"ticks": 100}})), 1)
    assert codes.ARRIVE in battle.events()[:, columns.KIND]
    assert first_difference(replay_of(battle)) is None


REACH = {"kind": "reach", "place": "flag"}
OPENER = DUMMY | {"name": "opener", "actions": {"open": SOLDIER["actions"]["open"]}}
LEADER = {"warrior": DUMMY, "leader": True}
SCOUT = DUMMY | {"name": "scout", "tags": ["foot"]}


@pytest.mark.parametrize(
    ("grid", "red", "cause"),
    [
        (
            "1 1 . 2",
            {"warriors": [DUMMY] * 3},
            "no room to deploy.*'start1'.* 2 free cells.* for 3",
        ),
        ("1 ~ . 2", {"warriors": [{"warrior": DUMMY, "at": [1, 0]}]}, r"cannot start at \[1, 0\]"),
        ("1 . . 2", {"warriors": [{"warrior": DUMMY, "at": [9, 9]}]}, r"cannot start at \[9, 9\]"),
        ("1 + F 2", {"objective": REACH}, r"no warrior of red can get to 'flag', at \[2, 0\]"),
        ("1 & F 2", {"objective": REACH}, "no warrior of red can get to 'flag'"),
        (
            "1 1 & F 2",
            {"warriors": [LEADER, SCOUT], "objective": REACH | {"kind": "escort"}},
            "the leader of red cannot get to 'flag'",
        ),
        ("1 . F 2", {"objective": REACH | {"count": 2}}, "bring 2 warriors.* room for 1"),
        ("1 . F 2", {"objective": REACH | {"place": "flog"}}, "objective.place.*no place 'flog'"),
        ("1 . . 2", {"zone": "north"}, "zone.*no place 'north'"),
        ("1 . . 2", {"objective": "protect"}, "objective.*leader: true"),
        ("1 1 . 2", {"warriors": [LEADER, LEADER]}, "more than one leader"),
        (
            "1 . . 2",
            {"reinforcements": {"warriors": [DUMMY, DUMMY | {"cost": 1}]}},
            "reinforcements.*a name of its own",
        ),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_place_and_cause(tmp_path, grid, red, cause):
    factions = {"red": {"warriors": [DUMMY]} | red, "blue": {"warriors": [DUMMY]}}
    path = tmp_path / "siege.json"
    path.write_text(json.dumps({"map": {"grid": grid}, "factions": factions}, indent=1))
    with pytest.raises(vbattle.InputError, match=rf"siege\.json:\d+.*{cause}"):
        vbattle.run(path)


def test_a_flag_behind_a_door_is_within_reach_of_an_army_that_can_open_it():
    red = {"warriors": [LEADER, OPENER], "objective": REACH | {"kind": "escort"}}
    factions = {"red": red, "blue": {"warriors": [DUMMY]}}
    assert vbattle.run({"map": {"grid": "1 1 + F 2"}, "factions": factions}).battles == 1


@pytest.fixture(scope="module")
def replay():
    stock = {"warriors": [SOLDIER], "points": 10}
    side = {"warriors": [DUMMY], "units": [{"name": "wing", "warriors": [DUMMY]}]}
    factions = {"red": side | {"commander": "random", "reinforcements": stock}, "blue": side}
    setup = setup_of({"map": "glade", "stop": {"ticks": 100}, "factions": factions})
    return replay_of(play_out(begin(setup), 1))


def test_every_setup_that_a_tournament_makes_is_coherent():
    assert all(is_coherent(random_setup(seed)) for seed in range(10))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        *(("sight", value) for value in (0, 10**6)),
        *(("seats.0.side", value) for value in (-1, 1, 7)),
        *(("seats.0.unit", value) for value in (0, 10**6)),
        *(("seats.0.profiles", value) for value in ([], [-1], [99])),
        *(("units.1.parent", value) for value in (0, 25, 10**6)),
        ("units.0.zone", "nowhere"),
        *(("sides.0.team", value) for value in (-1, 1, 5)),
        ("sides.0.unit", 0),
        ("sides.0.objective.kind", "protect"),
        ("sides.0.objective.place", "nowhere"),
        ("sides.0.shop.every", 0),
        ("sides.0.shop.points", 2**40),
        ("sides.0.shop.profiles", []),
        ("sides", []),
        ("changes", [{"terrain": "nothing", "place": "flag"}]),
        ("changes", [{"terrain": "fire", "place": "nowhere"}]),
        ("changes", [{"terrain": "fire", "cells": [[99, 99]]}]),
        ("changes", [{"terrain": "fire", "place": "flag", "side": 9}]),
    ],
)
def test_a_replay_with_a_damaged_setup_is_refused(replay, path, value):
    holder = data = replay.setup.model_dump()
    *keys, last = path.split(".")
    for key in keys:
        holder = holder[int(key) if key.isdigit() else key]
    holder[last] = value
    with pytest.raises(vbattle.InputError, match="damaged: its setup"):
        first_difference(replace(replay, setup=Setup.model_validate(data)))


def test_verifying_finds_a_change_to_any_column_of_any_kind_of_event(replay):
    assert first_difference(replay) is None
    kinds = replay.events[:, columns.KIND].tolist()
    # A commander's orders are inputs, so a changed one may be just as legal.
    for row in {kinds.index(kind) for kind in set(kinds) - {codes.ORDER, codes.WAYPOINT}}:
        for column in range(codes.EVENT_WIDTH):
            events = replay.events.copy()
            events[row, column] = 1_234_567
            try:
                message = first_difference(replace(replay, events=events))
            except vbattle.InputError as error:
                message = str(error)
            assert re.match(r"event \d+ differs|this replay is damaged", message), (row, column)


def test_verifying_notices_a_record_that_is_cut_short_or_has_another_seed(replay):
    for events in replay.events[:-1], replay.events[:0]:
        assert "recorded: nothing" in first_difference(replace(replay, events=events))
    assert "differs" in first_difference(replace(replay, seed=2))
