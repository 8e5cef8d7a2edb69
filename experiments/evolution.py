"""What evolution makes of the bundled minds, over five seeds."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, print_claims

Say = Callable[[str], None]

STAGES = 4
TRIO = {"warriors": [{"warrior": "duellist", "count": 3}], "mind": "random"}
SHAPED = {"reward": {"damage_dealt": 0.02, "damage_taken": -0.01}}
TEAMS = {
    "three duellists against random": ({"factions": {"red": TRIO | SHAPED, "blue": TRIO}}, 100),
    "a band on a map against novice": ("skirmish-3v3-v1", 400),
}
"""Each scenario for running replacement, and its battles in a stage."""


def shown(standing: dict[str, Any]) -> str:
    return "{win_rate:.1%} ({low:.1%} to {high:.1%})".format(**standing)


def fencer(seeds: range, quick: bool, say: Say) -> Iterator[Claim]:
    """Bred against the default fencer alone, and judged on fresh dice against it and others."""
    sizes: dict[str, Any] = {"generations": 40, "population": 30, "battles": 200}
    rows = []
    for seed in seeds:
        found = vbattle.evolve(
            "fencer",
            "duel",
            against="fencer",
            seed=seed,
            strict=True,
            judge_battles=10 if quick else 10_000,
            **dict.fromkeys(sizes, 4) if quick else sizes,
        )
        rows.append(found.judged)
        against = (f"{each['opponent']} {shown(each['champion'])}" for each in found.judged)
        say(f"seed {seed}: the evolved fencer beats {', '.join(against)}\n  {found.options}")
    for column in zip(*rows, strict=True):
        champion, start = (
            fmean(each[who]["win_rate"] for each in column) for who in ("champion", "start")
        )
        say(f"against {column[0]['opponent']}: evolved {champion:.1%}, default {start:.1%}")
    worst = min(judged[0]["champion"]["win_rate"] for judged in rows)
    yield Claim(
        "on every seed, an evolved fencer beats the default at least 65%", worst, worst >= 0.65
    )


def margin(tally: Any) -> float:
    return float(tally.damage_dealt - tally.damage_taken)


def neat(seeds: range, quick: bool, say: Say) -> Iterator[Claim]:
    """Bred by generations against `random`. The mind that it starts as always strikes hard."""
    sizes: dict[str, Any] = {"generations": 30, "population": 40, "battles": 40}
    rates = []
    for seed in seeds:
        found = vbattle.evolve(
            "neat",
            "duel",
            against="random",
            judges=["novice", "fencer"],
            fitness=margin,
            seed=seed,
            strict=True,
            judge_battles=10 if quick else 1000,
            **dict.fromkeys(sizes, 4) if quick else sizes,
        )
        rates.append(found.judged[0]["champion"]["win_rate"])
        for who in ("champion", "start"):
            against = (f"{each['opponent']} {shown(each[who])}" for each in found.judged)
            say(f"seed {seed}: neat's {who} beats {', '.join(against)}")
    worst = min(rates)
    yield Claim("on every seed, a neat champion beats random at least 90%", worst, worst >= 0.9)


def stages(scenario: Any, lifetime: int, battles: int, seed: int) -> list[float]:
    """A team's share of wins in each stage. Every battle has new dice."""
    shares = []
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder, "team.json"))
        for stage in range(STAGES):
            mind = {"use": "neat", "replace": True, "lifetime": lifetime, "save": file}
            changes = {"factions.red.mind": mind | {"load": file if stage else None}, "lanes": 1}
            results = vbattle.run(
                scenario, battles=battles, seed=STAGES * seed + stage, set=changes, strict=True
            )
            shares.append(results.standing("red")["wins"] / battles)
    return shares


def replacement(seeds: range, quick: bool, say: Say) -> Iterator[Claim]:
    """The control has the same first networks and dice, and none lives long enough to be judged."""
    for name, (scenario, battles) in TEAMS.items():
        runs = {
            team: [stages(scenario, lifetime, 2 if quick else battles, seed) for seed in seeds]
            for team, lifetime in (("replacing", 500), ("control", 10**8))
        }
        for team, rows in runs.items():
            means = ", ".join(f"{fmean(stage):.1%}" for stage in zip(*rows, strict=True))
            last = ", ".join(f"{row[-1]:.1%}" for row in rows)
            say(f"{name}, {team}: wins by stage {means}; in the last, by seed, {last}")
        gain = min(one[-1] - other[-1] for one, other in zip(*runs.values(), strict=True))
        yield Claim(
            f"{name}: on every seed, a replacing team ends ahead of its control", gain, gain > 0
        )


PARTS = {"fencer": fencer, "neat": neat, "replacement": replacement}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first; tuning used those over 100")
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--only", choices=PARTS, help="one part of it")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.seeds)
    say: Say = (lambda _: None) if given.json else (lambda text: print(text, flush=True))
    names = [given.only] if given.only else PARTS
    claims = (claim for name in names for claim in PARTS[name](seeds, given.quick, say))
    print_claims(claims, given.json)


if __name__ == "__main__":
    main()
