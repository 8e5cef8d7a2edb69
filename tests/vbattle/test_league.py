"""The bundled league, unpaced, and the experiment on learning at speed."""

import json
import subprocess
import sys

import vbattle
from tests.support.paths import ROOT
from vbattle_runner.tournament.loader import load_tournament

EXPERIMENT = ROOT / "experiments" / "learning_speed.py"


def test_it_has_the_settings_of_fightingice():
    league = load_tournament("league").tournament
    assert (league.clock, league.delay, league.rounds) == (60, 15, 3)
    assert league.stop.ticks == 60 * league.clock


def test_unpaced_each_entrant_plays_a_match_against_each_other():
    results = vbattle.run("league", set=["clock=none"], strict=True)
    assert [row["matches_won"] for row in results.standings] == [2, 1, 0]
    assert round(sum(row["score"] for row in results.standings)) == 900


def test_the_experiment_runs():
    command = [sys.executable, EXPERIMENT, "--only", "sweep", "--quick", "--json"]
    claims = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["claims"]
    assert [sorted(claim) for claim in claims] == [["claim", "holds", "value"]] * 2
