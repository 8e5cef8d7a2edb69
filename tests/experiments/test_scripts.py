"""Each experiment at a tiny size: its claims follow from its rows, and its seed decides both."""

import io
import json
import signal
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

import vbattle
from experiments import (
    anytime,
    baselines,
    battlefield,
    delay,
    error_rates,
    evolution,
    fit_paper,
    learning_speed,
    matrix_games,
    mission,
    paper,
    partner,
    search,
    sorcery,
    squad_rules,
    terrain,
    train_partner,
    warbands,
)
from vbattle.cli import program
from vbattle_rl.benchmarks import BENCHMARKS
from vbattle_runner.tournament.loader import load_tournament


@dataclass
class Output:
    """What a script printed with `--json`, and the seeds that it gave to vBattle."""

    claims: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    seeds: set = field(default_factory=set)
    map_seeds: set = field(default_factory=set)
    digests: list = field(default_factory=list)

    def measures(self, name):
        """The values of the first row of that name, by column."""
        row = next(row for row in self.rows if row["name"] == name)
        return {title: measure["value"] for title, measure in row["measures"].items()}

    def column(self, title):
        return [row["measures"][title]["value"] for row in self.rows if title in row["measures"]]

    @property
    def values(self):
        return [claim["value"] for claim in self.claims]

    @property
    def holds(self):
        return [claim["holds"] for claim in self.claims]


def run(script, *flags, ticks=None):
    """Run a script with `--quick`. `ticks` cuts short each battle that it gives `vbattle.run`."""
    output = Output()

    def watched(function):
        def call(*arguments, **settings):
            changes = settings.get("set", {})
            output.seeds.add(settings.get("seed", changes.get("seed")))
            generated = arguments[0].get("map") if isinstance(arguments[0], dict) else None
            if isinstance(generated, dict) or "map.seed" in changes:
                output.map_seeds.add(generated["seed"] if generated else changes["map.seed"])
            if ticks:
                settings["set"] = changes | {"stop.ticks": ticks}
            result = function(*arguments, **settings)
            output.digests.append(getattr(result, "digest", None))
            return result

        return call

    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        for name in ("run", "evolve", "compare", "evaluate"):
            patch.setattr(vbattle, name, watched(getattr(vbattle, name)))
        script.main(["--quick", "--json", *map(str, flags)])
    document = json.loads(printed.getvalue())
    output.claims, output.rows = document["claims"], document["rows"]
    assert output.claims
    assert all(isinstance(holds, bool) for holds in output.holds)
    return output


def run_seeded(script, *flags, **settings):
    """As `run`, and check that its seed repeats it, and that another seed shares nothing."""
    other, first, again = (run(script, *flags, "--seed", seed, **settings) for seed in (50, 1, 1))
    assert again == first
    assert not first.seeds & other.seeds
    assert not first.map_seeds & other.map_seeds
    assert (first.rows, first.claims, first.digests) != (other.rows, other.claims, other.digests)
    return first


@pytest.fixture
def commands_in_process(monkeypatch, tmp_path):
    def vbattle_json(*arguments):
        done = CliRunner().invoke(program, [*map(str, arguments), "--json"], catch_exceptions=False)
        return json.loads(done.stdout)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for module in (paper, fit_paper.paper):  # A script imports its neighbour under another name.
        monkeypatch.setattr(module, "vbattle_json", vbattle_json)


def test_search():
    output = run_seeded(search)
    small, medium, large, _ = output.column("Wins")
    assert output.values == [large, large - small]
    assert output.holds == [large >= 0.65, small < medium < large]


@pytest.mark.parametrize("part", ["pilot", "fencer"])
def test_anytime(part):
    output = run_seeded(anytime, "--only", part, "--seeds", 1)
    short, full, alone, corrected, *_ = output.column("True battles")
    assert alone == 0 < corrected < full
    direct, _, _, nearest, *_, alone, furthest = output.column("Mean")
    assert output.values == [nearest - direct, furthest - alone, corrected / short]


def test_baselines():
    output = run_seeded(baselines, "--only", "duel-v1")
    rates = output.measures("duel-v1")
    assert list(rates) == ["Battles", "priority list", *baselines.MINDS]
    assert output.values[0] == rates["random"] < rates["fencer"] <= output.values[1]
    assert rates["priority list"] > rates["random"]


def test_baselines_that_are_trained(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch", reason="examples/requirements.txt is not installed")
    monkeypatch.setitem(BENCHMARKS["skirmish-3v3-v2"].seeds, "held-out", range(1001, 1003))
    flags = "--only", "skirmish-3v3-v2", "--seeds", 1, "--keep", tmp_path, "--curves", tmp_path
    output = run(baselines, *flags)
    torch.set_float32_matmul_precision("highest")
    rates = output.measures("skirmish-3v3-v2")
    assert output.values[2:4] == [max(map(rates.get, baselines.MASK_ONLY)), rates["MAPPO"]]
    assert (tmp_path / "baselines-skirmish-3v3-v2.png").exists()
    [blind] = tmp_path.glob("*mask-only*.npz")
    actions = vbattle.gym_env("skirmish-3v3-v2", maps=[{"generate": "field"}]).layout.actions
    assert np.load(blind)["1.weight"].shape[1] == len(actions)


def test_battlefield(monkeypatch):
    monkeypatch.setattr(battlefield, "PRICES", {"swordsman": 10, "knight": 20})
    monkeypatch.setattr(battlefield, "TRAINEES", 1)
    output = run_seeded(battlefield, "--training", 2, ticks=100)
    assert len(output.claims) == 12
    *grades, balance, lives = output.values[:8]
    assert all(0 <= rate <= 1 for rate in grades)
    assert output.holds[6:] == [balance < 0.5, lives > 1, *(v >= 0.25 for v in output.values[8:])]


def test_delay(monkeypatch):
    output = run_seeded(delay, "--seeds", 1, ticks=600)
    damage = output.column("HP lost a second")[: len(delay.DELAYS) + 1]  # Against the boxer.
    assert damage == sorted(damage)
    assert damage[-2] == damage[-1]  # With the longest delay, it might as well never block.
    assert output.values[1] == damage[delay.DELAYS.index(15)] / damage[0] > 2
    assert output.seeds == {1}


def test_error_rates():
    worst, coverage = run_seeded(error_rates, "--only", "ratings").values
    assert 2 < worst < 60  # 2,000 battles are too few for the claim.
    assert coverage >= 0.8
    assert run(error_rates, "--only", "comparisons", "--seeds", 1).values == [0, 0, 0]


@pytest.mark.parametrize("part", ["fencer", "neat"])
def test_evolution_by_generations(part):
    output = run_seeded(evolution, "--only", part, "--seeds", 1)
    rates = output.measures("fencer")
    assert output.values == [rates["Seed 1"]] == [rates["Mean"]]
    assert output.measures("random")["Before evolution"] > 0


def test_evolution_by_replacement(monkeypatch):
    monkeypatch.setattr(evolution, "STAGES", 2)
    monkeypatch.delitem(evolution.TEAMS, "three on a map against novice")
    output = run_seeded(evolution, "--only", "replacement", "--seeds", 1, ticks=60)
    replacing, control = output.column("Stage 2")
    assert output.values == [replacing - control, replacing]
    assert output.seeds == {2, 3}  # One for each stage, shared with the control.


def test_learning_speed(monkeypatch):
    monkeypatch.setattr(learning_speed, "SPEEDS", (16, 32, 1024))
    output = run_seeded(learning_speed, "--only", "sweep", "--seeds", 1)
    assert output.column("Ticks late") == [0, 20]
    slow, fast = output.measures("16, 32"), output.measures("1024")
    assert slow["First generation"] > fast["First generation"]
    slow_gain, fast_gain = (row["Last"] - row["First generation"] for row in (slow, fast))
    tested = slow["Tested at 16"] - fast["Tested at 16"]
    assert output.values == approx([slow_gain - fast_gain, tested])
    assert output.holds == [False, False]  # One seed gives no interval.


def test_learning_speed_in_lockstep_is_the_same_at_any_pace(monkeypatch):
    monkeypatch.setattr(learning_speed, "LATENCY", 0.001)
    monkeypatch.setitem(learning_speed.BRIEF, "generations", 1)
    monkeypatch.setitem(learning_speed.BRIEF, "population", 4)
    output = run(learning_speed, "--only", "lockstep")
    assert output.measures("Lockstep at 1,024")["Same as the unpaced evolution"] == 1
    assert output.holds[0]


def test_matrix_games():
    output = run_seeded(matrix_games)
    least, greatest = output.column("Least error"), output.column("Greatest error")
    assert all(0 < low <= high < 1 for low, high in zip(least, greatest, strict=True))
    assert output.values == [least[0], greatest[1], least[2], greatest[3]]


def test_mission(monkeypatch):
    monkeypatch.setattr(mission, "OTHER_COMMANDERS", {"none": None})
    monkeypatch.delitem(mission.COMPANIES, "five platoons, five ways")
    monkeypatch.setattr(mission, "MISSIONS", mission.MISSIONS[2:4])
    output = run_seeded(mission, "--only", "assault", ticks=10)
    assert output.map_seeds == {101}
    assert output.values == [0] and output.holds == [False]  # No keep falls in ten ticks.

    output = run(mission, "--only", "closing")
    spare = output.measures(mission.WAYS_TO_SPARE)
    assert spare == {"Planning again": 1, "Keeping the plan": 0, "Gain": 1}
    assert output.values == output.column("Gain")

    output = run(mission, "--only", "missions", ticks=10)
    assert (len(output.rows), len(output.claims)) == (2, 1)


def test_paper(commands_in_process, tmp_path):
    output = run_seeded(paper)
    one, other = "TERSQ-A", "WoLF-B"
    assert output.measures(one)[other] + output.measures(other)[one] == approx(100)
    assert output.values[-1] == approx(fmean(output.column("Mean error")))
    assert (tmp_path / "paper.png").read_bytes().startswith(b"\x89PNG")


def test_paper_reads_the_json_of_a_real_command():
    results = paper.vbattle_json("run", "duel", "--battles", 3, "--db", "none")
    assert results["digest"] == vbattle.run("duel", battles=3).digest


def test_fit_paper(commands_in_process):
    output = run_seeded(fit_paper, "--trials", 1)
    assert output.measures("1")["Loss"] >= output.values[-1]  # The mean error, and any penalty.
    factions = load_tournament("paper.yaml").tournament.factions
    epsilon = factions["PHC-A"].mind.model_dump()["epsilon"]
    assert epsilon == approx(output.column("epsilon")[0], rel=0.005)


def test_fit_paper_nears_the_published_tables_where_the_cells_are_linear(monkeypatch, tmp_path):
    published = [table[pair] for table in paper.PUBLISHED for pair in paper.PAIRS]
    slopes = np.random.default_rng(1).normal(0, 2, (len(fit_paper.SETTINGS), len(published)))
    monkeypatch.setattr(fit_paper, "play", lambda point, *_: published + (point - 1) @ slopes)
    output = run(fit_paper, "--trials", 20, "--rounds", 2, "--output", tmp_path / "paper.yaml")
    assert output.values[-1] < 1 < 4 < np.abs(slopes.sum(axis=0)).mean()


def test_partner_defence(monkeypatch):
    monkeypatch.setattr(partner, "FOUR_MAPS", {"one": partner.FOUR_MAPS["river, even"]})
    output = run_seeded(partner, "--only", "defence", ticks=10)
    assert output.map_seeds == {2}
    assert output.column("Survival") == [1] * 4  # Nobody falls in ten ticks.


def test_partner_ablation(monkeypatch):
    monkeypatch.setattr(partner, "BEHAVIOURS", {"paper": partner.PAPER, "partner": "partner"})
    output = run(partner, "--only", "ablation", ticks=250)
    theirs, ours = (output.measures(f"in full view: {name}") for name in partner.BEHAVIOURS)
    assert ours["Survival gained"] == approx(ours["Survival"] - theirs["Survival"])
    assert ours["Losses changed"] == approx(ours["Ally's losses"] - theirs["Ally's losses"])
    assert output.values[:2] == [ours["Survival gained"], ours["Losses changed"]]
    assert ours["Losses changed"] < 0


def test_partner_wins_on_maps_that_follow_the_seed():
    output = run(partner, "--only", "wins", "--seed", 2, ticks=10)
    assert output.map_seeds == {10_101, 10_102}
    assert output.column("Its team wins") == [0] * 6  # Nobody wins in ten ticks.
    assert output.holds == [False] * 4


def test_partner_scores_0_for_a_change_of_style_that_it_has_not_followed():
    output = run(partner, "--only", "style", ticks=10)
    assert output.column("By style") == [0] * 10
    assert output.holds == [False]


def test_sorcery():
    output = run_seeded(sorcery, "--seeds", 1, "--stride", 5000, ticks=60)
    highs = [row["measures"]["Its wins"]["high"] for row in output.rows[:4]]
    assert output.values[:4] == highs
    assert output.holds[:4] == [high < 0.35 for high in highs]
    assert len(output.column("Wins in all its duels")) == len(sorcery.MINDS)
    assert output.values[-1] == output.column("Wins against `fencer`")[-1]


def test_squad_rules(tmp_path):
    run_seeded(squad_rules, "--seeds", 1, ticks=10)
    output = run(squad_rules, "--seeds", 1, "--out", tmp_path)
    evolved = output.measures("evolved, against default rules")
    default = output.measures("default, against no commander")
    assert output.values == [evolved["Seed 11"], default["Seed 11"]]
    assert "rules:" in (tmp_path / "11" / "champion.txt").read_text("utf-8")


def test_terrain(tmp_path):
    terrain.main(["--output", str(tmp_path / "fort.png")])
    assert (tmp_path / "fort.png").read_bytes().startswith(b"\x89PNG")


def test_train_partner():
    output = run_seeded(train_partner)
    accuracies, baselines = output.column("Accuracy"), output.column("Baseline")
    assert output.values == [a - b for a, b in zip(accuracies, baselines, strict=True)]
    assert output.measures("tree")["Held-out examples"] == 200
    assert output.holds[0]


def test_warbands_at_a_size_that_tests_its_claims():
    output = run(warbands, "--only", "grades", "--battles", 400)
    assert output.values == [min(output.measures(row["name"]).values()) for row in output.rows]
    assert output.holds == [True, True]

    output = run(warbands, "--only", "balance", "--battles", 30)
    assert output.values == [max(min(output.measures(kind).values()) for kind in warbands.KINDS)]
    assert output.holds == [True]
