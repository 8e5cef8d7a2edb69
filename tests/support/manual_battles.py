"""Battles driven by hand, straight on the engine."""

from vbattle_engine.battle import Battle
from vbattle_runner.play.schedule import seed_of_battle
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.setup_builder import build_setup
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.records.results import Replay

DUMMY = {
    "name": "dummy",
    "hp": 10,
    "ep": 10,
    "rest": {"ap": 3, "recover": 5},
    "move": {"ap": 2, "ep": 1},
    "actions": {"jab": {"kind": "offensive", "ap": 2, "ep": 1, "hit": 0.7, "damage": {"hp": 4}}},
}


def setup_of(tournament):
    loaded = load_tournament(tournament)
    return build_setup(loaded, tuple(range(len(loaded.tournament.factions)))).setup


def begin(battle, seed=1, recording=True):
    """Start a battle, or one for a setup, with the rolls of battle 0 of a tournament's seed."""
    if not isinstance(battle, Battle):
        battle = Battle(battle)
    battle.start(seed_of_battle(seed, 0, 0), recording)
    for bout in battle.bouts:
        battle.open_bout(bout.index, 0, 1000 * seed + bout.index)
    return battle


def sightings(battle):
    """For each warrior that has taken the field, a bit for each side that sees it."""
    return {each.seat: each.seen_by for each in battle.warrior_summaries()}


def replay_of(battle, seed=1):
    return Replay("test", 0, 0, 0, RULES_VERSION, battle.setup, battle.events(), seed=seed)
