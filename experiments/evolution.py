"""Three experiments on evolution: the fencer's options, NEAT by generations, and real-time NEAT."""

import tempfile
from argparse import Namespace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import vbattle
from reporting import Claim, Findings, Heading, Parser, differences, plain, report, seeds_of

QUICK_SIZES = {"generations": 4, "population": 4, "battles": 4, "judge_battles": 10}
STAGES = 4
TRIO = {"warriors": [{"warrior": "duellist", "count": 3}], "mind": "random"}
SHAPED = {"reward": {"damage_dealt": 0.02, "damage_taken": -0.01}}
CONTROL_BATTLES = 500
"""The most in a stage for a team that learns nothing."""


class Team(NamedTuple):
    """A trial of running replacement."""

    scenario: Any
    battles: int  # In each stage.
    options: dict[str, int]
    least: float  # The win rate that is claimed for the last stage.


TEAMS = {
    "three duellists against random": Team(
        {"factions": {"red": TRIO | SHAPED, "blue": TRIO}}, 100, {}, least=0.9
    ),
    "three on a map against novice": Team(
        "skirmish-3v3-v1", 25_000, {"population": 64, "lifetime": 4000}, least=0.5
    ),
}


def evolve(options: Namespace, mind: str, **settings: Any) -> list[vbattle.Evolution]:
    """An evolution of the mind in the duel, for each seed."""
    settings |= QUICK_SIZES if options.quick else {}
    return [
        vbattle.evolve(mind, "duel", seed=seed, strict=True, **settings)
        for seed in seeds_of(options)
    ]


def champions(mind: str, evolutions: list[vbattle.Evolution], least: float) -> Findings:
    """The champions' win rates, and the claim that each beats its training opponent by `least`."""
    seeds = [f"Seed {evolution.seed}" for evolution in evolutions]
    yield Heading([f"Duels that {mind} wins against", "Before evolution", *seeds, "Mean"])
    for tests in zip(*(evolution.judged for evolution in evolutions), strict=True):
        opponent = tests[0]["opponent"]
        before, after = ([test[who]["win_rate"] for test in tests] for who in ("start", "champion"))
        yield opponent, plain(fmean(before)), *map(plain, after), plain(fmean(after))
        if tests[0]["trained"]:
            claim = f"on every seed, an evolved {mind} beats {opponent} at least {least:.0%}"
            yield Claim(claim, min(after), min(after) >= least)


def fencer(options: Namespace) -> Findings:
    """Evolves against the default fencer alone, and is then tested against other minds too."""
    sizes = {"generations": 40, "population": 30, "battles": 200, "judge_battles": 10_000}
    evolutions = evolve(options, "fencer", against="fencer", **sizes)
    yield from champions("fencer", evolutions, least=0.65)
    yield Heading(["Evolved option", *(f"Seed {evolution.seed}" for evolution in evolutions)])
    for name in evolutions[0].options:
        yield name, *(plain(evolution.options[name], ".2f") for evolution in evolutions)


def damage_margin(tally: vbattle.Tally) -> float:
    return float(tally.damage_dealt - tally.damage_taken)


def neat(options: Namespace) -> Findings:
    """Evolves by generations against `fencer`. Before evolution, the mind always strikes hard."""
    sizes = {"generations": 60, "population": 100, "battles": 30, "judge_battles": 2000}
    opponents = {"against": "fencer", "judges": ["veteran", "novice", "random"]}
    evolutions = evolve(options, "neat", fitness=damage_margin, **opponents, **sizes)
    yield from champions("neat", evolutions, least=0.55)


def stages(scenario: Any, options: dict[str, int], battles: int, seed: int) -> list[float]:
    """A team's win rate in each stage. It keeps its networks, and each stage has its own seed."""
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "team.json"))
        for stage in range(STAGES):
            mind = {"use": "neat", "replace": True, "save": file, **options}
            changes = {"factions.red.mind": mind | {"load": file if stage else None}, "lanes": 1}
            results = vbattle.run(
                scenario, battles=battles, seed=STAGES * seed + stage, set=changes, strict=True
            )
            rates.append(results.standing("red")["wins"] / battles)
    return rates


def replacement(options: Namespace) -> Findings:
    """The control has the same first networks and seeds, and none gets old enough to replace."""
    titles = [f"Stage {stage + 1}" for stage in range(STAGES)]
    yield Heading(["Team", *titles, *(f"Last stage, seed {seed}" for seed in seeds_of(options))])
    for name, team in TEAMS.items():
        battles = 2 if options.quick else team.battles
        arms = {
            "replacing": (team.options, battles),
            "control": (team.options | {"lifetime": 10**8}, min(battles, CONTROL_BATTLES)),
        }
        last = {}
        for arm, settings in arms.items():
            by_seed = [stages(team.scenario, *settings, seed) for seed in seeds_of(options)]
            by_stage = list(zip(*by_seed, strict=True))
            last[arm] = by_stage[-1]
            yield f"{name}: {arm}", *map(plain, [*map(fmean, by_stage), *last[arm]])
        gain, worst = min(differences(last["replacing"], last["control"])), min(last["replacing"])
        claim = f"{name}: on every seed, a replacing team ends"
        yield Claim(f"{claim} ahead of its control", gain, gain > 0)
        yield Claim(f"{claim} at {team.least:.0%} or more", worst, worst >= team.least)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {"fencer": fencer, "neat": neat, "replacement": replacement})
    parser.add_seeds(5)  # Tuning used the seeds above 100.
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
