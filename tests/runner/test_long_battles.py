"""A run's replays stay within a budget of memory, however long its battles are."""

import pytest

import vbattle
from tests.support.runs import BRAWLER, tournament
from tests.support.simulated_run import BatchList
from vbattle_runner.play import plan
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_runner.verify_replay import first_difference
from vbattle_world.views.base_view import MOST_NOTES


def endless(ticks, **fields):
    fields = tournament(stop={"ticks": ticks}, **{"battles": 2} | fields)
    for faction in fields["factions"].values():
        faction["warriors"] = [BRAWLER | {"hp": 1_000_000}]
    return fields


def play(fields, **minds):
    """The results, the replays, and how many events each battle had logged at its end."""
    logged = []

    def watch(series):
        series.driver.at_end.append(lambda lane: logged.append(lane.battle.event_count))

    with TournamentRunner(load_tournament(fields), given=minds, strict=True) as runner:
        runner.sinks.append(batches := BatchList())
        runner.on_series = watch
        runner.play()
    return runner.results, batches.replays, logged


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(plan, "MOST_EVENTS", 1000)
    monkeypatch.setattr(plan, "_LEAST_SHARE_OF_EVENTS", 100)


def test_a_replay_is_given_up_at_the_limit_and_named_once(low_limit, caplog):
    results, replays, logged = play(endless(5000))
    assert (results.battles, replays) == (2, [])
    assert all(1000 <= count < 1010 for count in logged)
    (warning,) = caplog.messages
    assert warning.startswith("battle 0:0 reached the limit of 1,000 events")
    assert results.digest == play(endless(5000, replays=0))[0].digest


def test_lanes_share_the_limit_unless_replays_were_asked_for(low_limit):
    assert len(play(endless(200, battles=8))[1]) == 8
    assert len(play(endless(200, battles=8, lanes=8))[1]) == 0
    assert len(play(endless(200, battles=8, lanes=8, replays="all"))[1]) == 8


def test_a_mind_hears_the_whole_of_a_battle_that_is_too_long_to_keep(low_limit):
    class Listener(vbattle.Mind):
        def decide(self, view):
            return view.verbs[-1]

        def feedback(self, view, event):
            self.last_heard = event.tick

    _, replays, _ = play(endless(3000, battles=1), a=(listener := Listener()))
    assert replays == [] and listener.last_heard > 2990


@pytest.mark.parametrize("fields", [{}, {"replays": "all"}])
def test_a_run_that_stores_nothing_logs_only_if_it_asks_to(fields):
    class Witness(vbattle.Mind):
        def decide(self, view):
            assert view.noting == bool(fields)
            return view.verbs[0]

    assert vbattle.run(tournament(**fields), minds={"a": Witness}, strict=True).battles == 50


def test_a_minds_notes_in_one_battle_are_limited():
    class Chatterbox(vbattle.Mind):
        def decide(self, view):
            for _ in range(30_000):
                view.note()
            return "wait"

    _, (replay,), _ = play(endless(5, battles=1), a=Chatterbox)
    assert len(replay.notes) == MOST_NOTES


def test_a_long_replay_is_whole():
    _, (replay,), (logged,) = play(endless(30_000, battles=1))
    assert len(replay.events) == logged > 40_000
    assert first_difference(replay) is None
