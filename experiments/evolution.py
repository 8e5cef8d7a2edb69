"""Three experiments on evolution: the fencer's options, NEAT by generations, and real-time NEAT."""

import tempfile
from argparse import Namespace
from pathlib import Path
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, Findings, Heading, Parser, differences, plain, report, seeds_of

QUICK_SIZES = {"generations": 4, "population": 4, "battles": 4, "judge_battles": 10}
STAGES = 4
TRIO = {"warriors": [{"warrior": "duellist", "count": 3}], "mind": "random"}
SHAPED = {"reward": {"damage_dealt": 0.02, "damage_taken": -0.01}}
TEAMS = {
    "three duellists against random": ({"factions": {"red": TRIO | SHAPED, "blue": TRIO}}, 100),
    "three on a map against novice": ("skirmish-3v3-v1", 400),
}
"""Each scenario for running replacement, and its battles in a stage."""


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
    """Evolves by generations against `random`. Before evolution, the mind always strikes hard."""
    sizes = {"generations": 30, "population": 40, "battles": 40, "judge_battles": 1000}
    opponents = {"against": "random", "judges": ["novice", "fencer"]}
    evolutions = evolve(options, "neat", fitness=damage_margin, **opponents, **sizes)
    yield from champions("neat", evolutions, least=0.9)


def stages(scenario: Any, lifetime: int, battles: int, seed: int) -> list[float]:
    """A team's win rate in each stage. It keeps its networks, and each stage has its own seed."""
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "team.json"))
        for stage in range(STAGES):
            mind = {"use": "neat", "replace": True, "lifetime": lifetime, "save": file}
            changes = {"factions.red.mind": mind | {"load": file if stage else None}, "lanes": 1}
            results = vbattle.run(
                scenario, battles=battles, seed=STAGES * seed + stage, set=changes, strict=True
            )
            rates.append(results.standing("red")["wins"] / battles)
    return rates


def replacement(options: Namespace) -> Findings:
    """The control has the same first networks and seeds, and none gets old enough to replace."""
    titles = [f"Stage {stage + 1}" for stage in range(STAGES)]
    yield Heading(["Team", *titles, "Last stage, worst seed", "Last stage, best seed"])
    for name, (scenario, battles) in TEAMS.items():
        battles = 2 if options.quick else battles
        last = {}
        for team, lifetime in (("replacing", 500), ("control", 10**8)):
            by_seed = [stages(scenario, lifetime, battles, seed) for seed in seeds_of(options)]
            by_stage = list(zip(*by_seed, strict=True))
            last[team] = by_stage[-1]
            rates = [*map(fmean, by_stage), min(last[team]), max(last[team])]
            yield f"{name}: {team}", *map(plain, rates)
        gain = min(differences(last["replacing"], last["control"]))
        claim = f"{name}: on every seed, a replacing team ends ahead of its control"
        yield Claim(claim, gain, gain > 0)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {"fencer": fencer, "neat": neat, "replacement": replacement})
    parser.add_seeds(5)  # Tuning used the seeds above 100.
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
