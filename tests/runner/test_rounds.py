"""Matches of several rounds."""

import csv
import json

import pytest

import vbattle
from tests.support.learner_project import summary
from tests.support.runs import tournament
from tests.support.sample_records import make_run
from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, bouts_in
from vbattle_analysis.exports import export_battles
from vbattle_analysis.report import CSV_COLUMNS, Scope, report
from vbattle_analysis.terminal import print_standings
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store
from vbattle_runner.play.series import Series
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.warnings import tournament_warnings
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.errors import InputError
from vbattle_schemas.records.matches import POINT, Scoreboard, round_scores
from vbattle_schemas.records.results import Outcome

DUMMY = {
    "name": "dummy",
    "hp": 100,
    "ep": 1,
    "rest": {"ap": 1, "recover": 1},
    "actions": {"tap": {"kind": "offensive", "ap": 1, "ep": 0, "hit": 1, "damage": {"hp": 10}}},
}


def tapping(*taps):
    """A mind that lands so many taps in each round."""

    class Tapper(vbattle.Mind):
        stateless = True

        def decide(self, view):
            return "tap" if view.tick < taps[view.bout.number % len(taps)] else "wait"

    return Tapper


def scripted(red, blue, db=None, **fields):
    factions = {name: {"warriors": [DUMMY]} for name in ("red", "blue")}
    match = {"rounds": 3, "stop": {"ticks": 20}, "factions": factions} | fields
    return vbattle.run(match, minds={"red": tapping(*red), "blue": tapping(*blue)}, db=db)


def matches_of(row):
    return row["matches_won"], row["matches_lost"], row["matches_drawn"]


@pytest.mark.parametrize(
    ("rounds", "played", "reds", "matches"),
    [
        (3, 1, [75], (0, 0, 0)),
        (3, 2, [75, 50], (0, 0, 0)),
        (2, 2, [75, 50], (1, 0, 0)),
        (3, 3, [75, 50, 20], (0, 1, 0)),
    ],
)
def test_totals_are_the_sum_of_the_rounds(tmp_path, rounds, played, reds, matches):
    db = tmp_path / "v.db"
    results = scripted((3, 0, 1), (1, 0, 4), db, rounds=rounds, battles=played)
    with Store(db) as store:
        stored = store.battles(results.run)
        reported = report(store, store.run()).to_json()["standings"]
    assert [each.scores for each in stored] == [(red, 100 - red) for red in reds]
    assert [each.damage for each in stored] == [(30, 10), (0, 0), (10, 40)][:played]
    red, blue = results.standing("red"), results.standing("blue")
    assert (red["score"], blue["score"]) == (sum(reds), 100 * played - sum(reds))
    assert red["damage"] == sum(each.damage[0] for each in stored)
    assert matches_of(red) == matches
    assert [row | {"faults": 0} for row in reported] == results.standings


def test_the_highest_total_takes_the_match_from_the_winner_of_more_rounds():
    results = scripted((10, 10, 0), (9, 9, 1))
    assert results.standing("red")["wins"] == 2
    assert [row["faction"] for row in results.standings] == ["blue", "red"]
    assert matches_of(results.standings[0]) == (1, 0, 0)


def test_equal_shares_draw_however_they_were_rounded():
    board = Scoreboard(rounds=3)
    for number, damage in enumerate([(1, 2), (1, 2), (5, 1)]):
        board.add(0, number, "ab", damage, round_scores(damage, [False, False]))
    assert board.totals["a"].score != board.totals["b"].score
    assert [record.matches_drawn for record in board.records().values()] == [1, 1]


def test_a_side_that_forfeits_scores_nothing():
    assert round_scores([50, 10, 30], [True, False, False]) == [0, 25 * POINT, 75 * POINT]
    table = SimulatedBroker()
    RawMind(table, "alice", lambda turn, reply: [reply] if turn["turn"] < 5 else [])
    factions = {"red": {"warriors": [DUMMY], "mind": ALICE}}
    factions["blue"] = {"warriors": [DUMMY], "mind": {"use": "script", "actions": ["wait"]}}
    forfeits = {"absent": "forfeit"}
    red = table.play({"rounds": 2, "factions": factions, "time": forfeits}).standing("red")
    assert red["damage"] > 0
    assert (red["score"], red["matches_lost"]) == (0, 1)


@pytest.mark.parametrize("clock", [None, 1000])
@pytest.mark.parametrize("rounds", [1, 3])
def test_every_mind_dead_or_alive_hears_each_round_end_once(rounds, clock):
    class Pacifist(vbattle.Mind):
        def __init__(self):
            self.ends = []

        def decide(self, view):
            return "wait"

        def end(self, bout):
            self.ends.append((bout.number, bout.result, [view.reward for view in bout.views]))

    table, pacifist = SimulatedBroker(), Pacifist()
    killer, victim = (
        RawMind(table, "alice"),
        RawMind(table, "bob", choose=lambda request: "wait"),
    )
    minds = {"killer": ALICE, "victim": {"remote": "bob"}}
    factions = {name: {"warriors": [DUMMY], "mind": mind} for name, mind in minds.items()}
    table.play({"rounds": rounds, "clock": clock, "factions": factions})
    for mind, result, reward in [(killer, "win", 1), (victim, "loss", -1)]:
        ends = [bout["end"] for bout in bouts_in(mind.turns) if "end" in bout]
        heard = [(end["result"], [each["reward"] for each in end["rewards"]]) for end in ends]
        assert heard == [(result, [reward])] * rounds
    local = {"rounds": rounds, "clock": clock, "factions": factions}
    vbattle.run(local, minds={"killer": tapping(1000), "victim": pacifist})
    assert pacifist.ends == [(number, "loss", [-1]) for number in range(rounds)]


def test_a_match_keeps_its_sides_and_a_swapped_one_has_its_seed(tmp_path):
    fields = {"rounds": 2, "battles": 12, "pairing": "round_robin", "swap_sides": True}
    run = vbattle.run(tournament(*["random"] * 3, **fields), db=tmp_path / "v.db").run
    with Store(tmp_path / "v.db") as store:
        lineups = " ".join("".join(each.lineup) for each in store.battles(run))
        dice = [store.replay(run, 0, number).dice for number in range(12)]
    assert lineups == "ab ab ba ba ac ac ca ca bc bc cb cb"
    assert dice == [0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5]


@pytest.mark.parametrize("url", ["sqlite", "postgres_url", "mariadb_url"])
def test_matches_that_are_cut_into_shards_and_resumed_add_up_the_same(request, tmp_path, url):
    db = tmp_path / "v.db" if url == "sqlite" else request.getfixturevalue(url)
    matches = tournament("random", "fencer", "random", rounds=3, battles=60, replays=0)
    with TournamentRunner(load_tournament(matches)) as run:
        run.store_in(db)
        plan, [sink] = run.plan(), run.sinks
        sink.start(run.record)

        def store(batch):
            if batch.first > 40:  # It is stored, and must be dropped before it is replayed.
                batch.checkpoint = None
            sink.write(record_codec.unpack(record_codec.pack(batch)))

        for shard in plan.shards(2)[::2]:
            Series(plan, shard, store).play()
        sink.finish(run.record)
    resumed = vbattle.run(matches, db=db, resume=True)
    assert summary(resumed) == summary(vbattle.run(matches))
    assert [sum(matches_of(row)) for row in resumed.standings] == [20] * 3


def test_scores_reach_frames_exports_and_reports(tmp_path):
    db = tmp_path / "v.db"
    results = scripted((3, 0, 1), (1, 0, 4), db, battles=6)
    sides = vbattle.frame(table="sides", db=db)
    by_match = sides[sides.faction == "red"].groupby("match")
    assert by_match.score.sum().tolist() == [145, 145]
    assert by_match["round"].max().tolist() == [2, 2]
    assert vbattle.frame(table="standings", db=db).score.tolist() == [310, 290]
    with Store(db) as store:
        for name in ("b.csv", "b.json"):
            export_battles(store, results.run, tmp_path / name)
        later = report(store, store.run(), Scope(start=2))
    assert next(csv.DictReader((tmp_path / "b.csv").open()))["scores"] == "75.0|25.0"
    assert json.loads((tmp_path / "b.json").read_text())[2]["damage"] == [10, 40]
    best = dict(zip(CSV_COLUMNS, next(later.csv_rows()), strict=True))
    assert (best["faction"], best["score"], best["matches_won"]) == ("blue", 235, 1)


def test_compare_judges_whole_matches():
    factions = {name: {"warriors": [DUMMY]} for name in ("red", "blue")}
    scenario = {"seed": 1, "rounds": 3, "stop": {"ticks": 20}, "factions": factions}
    found = vbattle.compare(tapping(10, 10, 0), tapping(9, 9, 1), on=scenario)
    assert (found.verdict, found.wins, found.losses) == ("B", 0, found.battles // 3)
    with pytest.raises(InputError, match="a pair of matches is 6 battles"):
        vbattle.compare("random", "fencer", on=scenario, learn=4)


def test_an_unfinished_match_is_warned_of():
    [(place, warning)] = tournament_warnings(load_tournament(tournament(rounds=3)).tournament)
    assert place == ("battles",)
    assert "not a multiple of 3" in warning


def test_equal_records_share_a_place(capsys, monkeypatch):
    outcomes = [Outcome(0, (winner, "d"), 1, 2, 4) for winner in "ab"]
    outcomes.append(Outcome(0, ("c", "d"), 0, 0, 4))
    monkeypatch.setenv("COLUMNS", "200")
    print_standings(outcomes, make_run())
    rows = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    places = ["".join(row) for row in rows if row and row[0].isdigit()]
    assert places == ["1a", "1b", "3c", "4d"] * 2
