"""The summary of a run suggests lanes when they would make a remote mind faster."""

import pytest

from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, duel
from vbattle.commands import _run_output
from vbattle_runner.tournament_runner import TournamentRunner


@pytest.mark.parametrize(
    ("mind", "fields", "advice"),
    [
        (ALICE, {"battles": 20}, "--set lanes=20."),
        (ALICE, {"battles": 300}, "--set lanes=250."),
        (ALICE, {"battles": 20, "lanes": 2}, None),
        (ALICE, {"battles": 20, "lanes": 1}, None),
        (ALICE, {"battles": 1, "series": 20}, None),
        (ALICE, {"battles": 2}, None),
        ("random", {"battles": 20}, None),
    ],
)
def test_lanes_are_suggested_only_where_they_would_help(mind, fields, advice, capsys, monkeypatch):
    play = TournamentRunner.play

    def play_and_print(runner):
        play(runner)
        _run_output.print_results(runner, as_json=False)

    monkeypatch.setattr(TournamentRunner, "play", play_and_print)
    table = SimulatedBroker()
    RawMind(table, "alice")
    table.play(duel(mind, stop={"ticks": 1}, **fields))
    summary = " ".join(capsys.readouterr().out.split())
    assert "decisions/s" in summary
    assert advice in summary if advice else "lanes" not in summary
