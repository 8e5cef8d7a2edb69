"""A run that was stored before the tournament file had some of its keys."""

import pytest

from vbattle_runner.resume import find_resumable_run
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.errors import InputError


class Unfinished(list):
    def unfinished(self, name):
        return self


def record(name, **changes):
    return TournamentRunner(load_tournament(name, changes)).record


def without(data, keys):
    if isinstance(data, dict):
        return {key: without(value, keys) for key, value in data.items() if key not in keys}
    return [without(each, keys) for each in data] if isinstance(data, list) else data


def older(run):
    keys = {"rounds", "delay", "clock", "first_defeat", "misses", "reduces_stun"}
    return run.model_copy(update={"tournament": without(run.tournament, keys)})


@pytest.fixture(params=[None, "glade"])
def scenario(request):
    warrior = {"name": "w", "hp": 5, "ep": 5, "rest": {"ap": 1, "recover": 1}}
    warrior["actions"] = {"guard": {"kind": "defensive", "ap": 1, "block": 1, "reduce": 1}}
    army = {"warriors": [warrior], "mind": {"command": "mind", "token": "hush"}}
    return {"seed": 1, "map": request.param, "factions": {"red": army, "blue": army}}


def test_it_goes_on_while_they_have_their_defaults(scenario):
    fresh = record(scenario)
    assert older(fresh).tournament != fresh.tournament
    assert find_resumable_run(Unfinished([older(fresh)]), fresh, True).sitting == 1


def test_setting_one_is_a_change(scenario):
    with pytest.raises(InputError, match=r"changed: delay was 0 and is now 3\."):
        find_resumable_run(Unfinished([older(record(scenario))]), record(scenario, delay=3), True)


def test_a_key_from_a_later_release_is_a_change(scenario):
    fresh = record(scenario)
    later = fresh.model_copy(update={"tournament": fresh.tournament | {"weather": "rain"}})
    with pytest.raises(InputError, match="weather was 'rain' and is now not set"):
        find_resumable_run(Unfinished([later]), fresh, True)
