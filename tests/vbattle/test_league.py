"""The bundled league, unpaced."""

from itertools import permutations

import vbattle
from vbattle_runner.tournament.loader import load_tournament


def test_it_has_the_settings_of_fightingice():
    league = load_tournament("league").tournament
    assert (league.clock, league.delay, league.rounds) == (60, 15, 3)
    assert league.stop.ticks == 60 * league.clock


def test_unpaced_each_entrant_plays_a_match_against_each_other():
    results = vbattle.run("league", set=["clock=none"], strict=True)
    rounds = {
        (pair["faction"], pair["opponent"]): pair["wins"] + pair["losses"] + pair["draws"]
        for pair in results.pairwise
    }
    assert rounds == dict.fromkeys(permutations(["boxer", "kicker", "rookie"], 2), 3)
    assert [row["matches_won"] for row in results.standings] == [2, 1, 0]
    assert results.standings[-1]["faction"] == "rookie"
    assert round(sum(row["score"] for row in results.standings)) == 900
