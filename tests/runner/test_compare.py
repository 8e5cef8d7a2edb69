"""`vbattle compare`: its error rates, its verdicts and its arguments."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from experiments import error_rates
from experiments.error_rates import Backwards, Forwards, archer, shooting
from vbattle import InputError, Mind, compare, run
from vbattle_analysis.intervals import Z
from vbattle_analysis.sequential_test import SequentialTest, SequentialTestSettings

ARMY = {"warriors": [archer(100, 0)]}
RANGE = {"battles": 50, "factions": {"left": ARMY, "right": ARMY}}
STRONG, WEAK = shooting(0), shooting(1)


def test_equal_minds_get_a_winner_no_more_often_than_stated():
    assert 0 < error_rates.false_winners(range(100), cap=400, alpha=0.3) <= 0.3


def test_equal_learners_get_a_winner_no_more_often_than_stated():
    assert error_rates.false_winners_among_learners(range(30), series=30, alpha=0.3) <= 0.3


def test_the_equal_minds_do_not_just_mirror_each_other():
    found = compare(Forwards, Backwards, RANGE, seed=1, margin=1, max_battles=400)
    assert found.wins != found.losses


def test_minds_a_margin_apart_are_seldom_called_even():
    found = error_rates.at_the_margin(range(40))
    assert found["A"] >= 38
    assert not found["B"]


def test_ratings_of_real_battles_cover_the_known_strengths():
    errors, covered = error_rates.rating_errors(range(40))
    assert 0.9 <= covered < 1
    assert abs(np.mean(errors[::5])) < 8  # The strongest is not shrunk towards the rest.


def test_looking_after_every_pair_misleads_a_fixed_test_but_not_this_one():
    scores = np.random.default_rng(1).integers(0, 2, (200, 300))
    seen = np.arange(1, 301)
    peeking = np.abs(scores.cumsum(axis=1) - seen / 2) > Z * np.sqrt(seen) / 2

    def calls_a_winner(row):
        test = SequentialTest(SequentialTestSettings(margin=1))
        return any(test.add(score) or test.verdict != "undecided" for score in row)

    assert peeking.any(axis=1).mean() > 0.3
    assert np.mean([calls_a_winner(row) for row in scores.tolist()]) <= 0.05


def test_the_verdict_follows_the_stronger_mind_and_the_interval_holds_the_gap():
    found = compare(WEAK, STRONG, RANGE, seed=1, min_battles=10_000)
    assert (found.verdict, found.battles, found.unit) == ("B", 10_000, "pair")
    assert -115 < found.low < -100 < found.high < -85
    assert compare(STRONG, WEAK, RANGE, seed=1).verdict == "A"


def test_a_stronger_army_is_not_taken_for_a_stronger_mind():
    lopsided = {"factions": {"left": {"warriors": [archer(300)]}, "right": ARMY}, "battles": 200}
    found = compare(STRONG, STRONG, lopsided, seed=1)
    assert (found.verdict, found.score) == ("even", 0.5)
    assert -found.margin <= found.low < 0 < found.high <= found.margin


def test_the_cap_leaves_it_undecided_and_the_battles_are_those_of_a_run():
    found = compare(STRONG, WEAK, RANGE, seed=3, max_battles=25)
    factions = {"A": {"mind": STRONG}, "B": {"mind": WEAK}}
    same = run({"sides": [ARMY] * 2, "factions": factions, "swap_sides": True}, battles=24, seed=3)
    assert (found.verdict, found.battles) == ("undecided", 24)
    assert (found.wins, found.losses) == (same.standing("A")["wins"], same.standing("A")["losses"])


def test_jobs_do_not_change_the_result():
    alone, shared = (compare(STRONG, WEAK, RANGE, seed=2, learn=10, jobs=jobs) for jobs in (1, 2))
    assert alone == shared


class SlowLearner(Mind):
    """Shoots badly for its first 40 battles, and well after them."""

    fought = 0

    def decide(self, view):
        self.fought += view.tick == 0
        return "shot0" if self.fought > 40 else "shot2"


def test_a_learner_starts_each_series_afresh_and_is_judged_after_its_warmup():
    army = {"warriors": [archer(250, 0, -250)]}
    scenario = {"battles": 50, "seed": 1, "factions": {"left": army, "right": army}}
    whole, late = (compare(SlowLearner, WEAK, scenario, warmup=warmup) for warmup in (0, 40))
    assert (whole.verdict, late.verdict) == ("B", "A")
    assert (late.unit, late.learners, late.battles) == ("series", ["A"], 50 * late.observations)
    assert late.wins + late.losses + late.draws == 10 * late.observations
    with pytest.raises(InputError, match="afresh"):
        compare(SlowLearner(), WEAK, scenario)


def test_the_command_takes_files_options_and_factions(vbattle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scenes").mkdir()
    factions = {"left": ARMY | {"mind": WEAK}, "right": ARMY}
    Path("scenes/range.json").write_text(json.dumps(RANGE | {"seed": 1, "factions": factions}))
    Path("keen.py").write_text(
        "import vbattle\nclass Keen(vbattle.Mind):\n    stateless = True\n"
        "    def decide(self, view):\n        print('noise')\n        return 'shot0'\n"
    )
    found = json.loads(vbattle("compare --on scenes/range.json --json keen.py left"))
    same = asdict(compare(STRONG, WEAK, "scenes/range.json"))
    assert found == same | {"a": "keen.py", "b": "left"}
    assert math.isclose(found["score"], (found["wins"] + found["draws"] / 2) / found["battles"])
    text = vbattle("compare --on scenes/range.json left", "{use: script, actions: [shot0]}")
    assert text.startswith("{use: script, actions: [shot0]} is stronger than left.")
    assert not list(Path().glob("*.db"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fencr random", "mind A: factions.A.mind: there is no mind 'fencr'"),
        ("random {use:", "mind B: close the bracket"),
        ("random {}", "give exactly one"),
        ("random absent.py", "no file"),
        ("a b --on alliances", "two sides"),
        ("a b --alpha 0", "alpha"),
        ("a b --beta nan", "beta"),
        ("a b --margin 0", "margin"),
        ("a b --learn 7", "even"),
        ("a b --warmup 1000", "below the 1,000"),
        ("a b --max-battles 1", "at least 2"),
        ("a b --min-battles 9 --max-battles 8", "--min-battles"),
        ("wolf random --learn 20 --max-battles 10", "whole series of 20"),
    ],
)
def test_bad_input_names_its_cause(vbattle, words, cause):
    assert cause in vbattle(f"compare {words}", status=2)
